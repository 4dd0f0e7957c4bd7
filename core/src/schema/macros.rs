//! [`schema!`](crate::schema!), which declares a struct and its [`Data`] at once.

use super::builder::MAX_STRUCT_BYTES;
use super::{Data, Field, FieldType, Schema};

/// Works out offsets for the code that [`schema!`](crate::schema!) writes.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    end: usize,
    pub align: usize,
}

impl Layout {
    pub const EMPTY: Self = Self { end: 0, align: 1 };

    /// Returns the offset of a next field of type `T`.
    #[inline(always)]
    pub const fn next<T: Data>(&mut self) -> usize {
        let offset = self.end.next_multiple_of(T::ALIGN);
        self.end = offset + T::SIZE;
        if T::ALIGN > self.align {
            self.align = T::ALIGN;
        }
        offset
    }

    pub const fn with<T: Data>(mut self) -> Self {
        self.next::<T>();
        self
    }

    pub const fn size(self) -> usize {
        assert!(self.end <= MAX_STRUCT_BYTES, "a struct in `schema!` is limited to 4 MiB");
        self.end.next_multiple_of(self.align)
    }

    #[inline(always)]
    pub fn named<T: Data>(mut value: T, field: &'static str) -> T {
        value.name_field(field);
        value
    }

    pub fn describe(name: &str, size: usize, fields: &[Field]) -> FieldType {
        FieldType::Struct(Schema::from_checked_fields(name, size, fields.to_vec()))
    }
}

/// Declares structs and enums that the world can save, hash, send and compare by field name.
///
/// Each gets `Clone`, `Copy`, `Debug`, `PartialEq`, `Eq`, `Default` and [`Data`]. A field of an
/// INPUT struct that ends in `=> keep` holds its value when extrapolation ends. An enum has no
/// fields, takes one byte and defaults to its first variant. A field may be an array, an `Option`, or
/// a [`List`](super::List), [`Text`](super::Text), [`Map`](super::Map) or [`Set`](super::Set).
///
/// ```
/// use lockstride::world::{Angle, Axis, Press};
///
/// lockstride::schema! {
///     pub enum Weapon { Fists, Bow }
///     pub struct Controls {
///         pub walk: [Axis; 2],
///         pub yaw: Angle,
///         pub fire: Press,
///         pub weapon: Weapon => keep,
///     }
/// }
/// ```
///
/// A float is refused where it is written:
///
/// ```compile_fail,E0277
/// lockstride::schema! { struct Health { points: f32 } }
/// ```
#[macro_export]
macro_rules! schema {
    ($($(#[$attribute:meta])* $visibility:vis $keyword:ident $name:ident $body:tt)*) => {
        $($crate::__schema_item! { $(#[$attribute])* $visibility $keyword $name $body })*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __schema_item {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident;) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        $visibility struct $name;

        $crate::__schema_fields! { $name {} }
    };
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty
            $(=> $mark:ident)?),* $(,)?
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility struct $name {
            $($(#[$field_attribute])* $field_visibility $field: $type),*
        }

        impl ::core::default::Default for $name {
            fn default() -> Self {
                <Self as $crate::world::Data>::blank()
            }
        }

        $crate::__schema_fields! { $name { $($field: $type $(=> $mark)?),* } }
    };
    ($(#[$attribute:meta])* $visibility:vis enum $name:ident {
        $(#[$first_attribute:meta])* $first:ident
        $(, $(#[$variant_attribute:meta])* $variant:ident)* $(,)?
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[repr(u8)]
        $visibility enum $name {
            $(#[$first_attribute])* #[default] $first,
            $($(#[$variant_attribute])* $variant),*
        }

        impl $crate::world::Data for $name {
            const SIZE: usize = 1;
            const ALIGN: usize = 1;

            fn field_type() -> $crate::world::FieldType {
                <u8 as $crate::world::Data>::field_type()
            }

            fn blank() -> Self {
                Self::$first
            }

            #[inline]
            fn read(bytes: &[u8]) -> Self {
                let variants = [Self::$first, $(Self::$variant),*];
                variants.get(usize::from(bytes[0])).copied().unwrap_or(Self::$first)
            }

            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                bytes[0] = *self as u8;
            }

            fn key_order(&self, other: &Self) -> ::core::cmp::Ordering {
                ::core::cmp::Ord::cmp(&(*self as u8), &(*other as u8))
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __schema_fields {
    ($name:ident { $($field:ident: $type:ty $(=> $mark:ident)?),* }) => {
        #[allow(unused_mut, unused_variables)]
        impl $crate::world::Data for $name {
            const SIZE: usize = $crate::__private::Layout::EMPTY$(.with::<$type>())*.size();
            const ALIGN: usize = $crate::__private::Layout::EMPTY$(.with::<$type>())*.align;

            fn field_type() -> $crate::world::FieldType {
                let mut layout = $crate::__private::Layout::EMPTY;
                $crate::__private::Layout::describe(stringify!($name), Self::SIZE, &[$(
                    $crate::world::Field::new(
                        stringify!($field),
                        layout.next::<$type>(),
                        <$type as $crate::world::Data>::field_type(),
                    )$(.$mark())?
                ),*])
            }

            fn blank() -> Self {
                Self {
                    $($field: $crate::__private::Layout::named(
                        <$type as $crate::world::Data>::blank(),
                        concat!(stringify!($name), ".", stringify!($field)),
                    )),*
                }
            }

            #[inline]
            fn read(bytes: &[u8]) -> Self {
                let (bytes, mut layout) = (&bytes[..Self::SIZE], $crate::__private::Layout::EMPTY);
                Self {
                    $($field: $crate::__private::Layout::named(
                        $crate::world::Data::read(&bytes[layout.next::<$type>()..]),
                        concat!(stringify!($name), ".", stringify!($field)),
                    )),*
                }
            }

            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                let (bytes, mut layout) = (&mut bytes[..Self::SIZE], $crate::__private::Layout::EMPTY);
                $($crate::world::Data::write(&self.$field, &mut bytes[layout.next::<$type>()..]);)*
            }

            fn key_order(&self, other: &Self) -> ::core::cmp::Ordering {
                ::core::cmp::Ordering::Equal
                    $(.then_with(|| $crate::world::Data::key_order(&self.$field, &other.$field)))*
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use alloc::{format, vec::Vec};

    use crate::math::{Quat, Vec3};
    use crate::schema::{Angle, Axis, Data};

    schema! {
        enum Weapon { Fists, Bow }
        struct Slot { weapon: Weapon => keep, ammo: i32 }
        struct Kit { ready: bool, aim: Vec3, slots: [Slot; 2], yaw: Angle, lean: Axis, facing: Quat }
    }

    #[test]
    fn the_macro_lays_out_names_and_marks_nested_fields() {
        let schema = Kit::schema();
        assert_eq!((schema.name(), schema.size(), schema.packed_size()), ("Kit", 88, 71));
        let rows: Vec<_> = (schema.leaves().iter().take(10))
            .map(|leaf| {
                format!(
                    "{}@{}{}",
                    schema.path_at("", &[0; Kit::SIZE], leaf.offset as usize),
                    leaf.offset,
                    if leaf.keep { "k" } else { "" }
                )
            })
            .collect();
        assert_eq!(
            rows.join(" "),
            "ready@0 aim.x@8 aim.y@16 aim.z@24 slots[0].weapon@32k slots[0].ammo@36 \
             slots[1].weapon@40k slots[1].ammo@44 yaw@48k lean@50"
        );
        assert_eq!(Kit::default().facing, Quat::IDENTITY);
    }
}
