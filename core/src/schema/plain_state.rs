//! [`plain_state!`], which declares the built-in structs that snapshots store.

use super::Schema;

/// A built-in struct that is read in place: it has no padding, and any bytes are valid.
pub(crate) trait PlainState: bytemuck::Pod {
    /// Its fields, under their stored names.
    fn schema() -> Schema;

    /// Zero, none or no rotation in each field.
    fn blank() -> Self;
}

/// Declares a [`PlainState`].
///
/// Files are loaded by the fields' stored names, so those can never change. A field's stored name
/// is its own, unless `#[stored = "name"]` after its comment gives another: add that to rename one.
macro_rules! plain_state {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $(
                $(#[doc = $doc:literal])*
                $(#[stored = $stored:literal])?
                $field_visibility:vis $field:ident: $type:ty,
            )*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        $visibility struct $name {
            $($(#[doc = $doc])* $field_visibility $field: $type,)*
        }

        impl $crate::schema::PlainState for $name {
            fn schema() -> $crate::schema::Schema {
                let fields = alloc::vec![$($crate::schema::Field::new(
                    [$($stored,)? stringify!($field)][0],
                    core::mem::offset_of!($name, $field),
                    <$type as $crate::schema::Data>::field_type(),
                )),*];
                let name = stringify!($name);
                $crate::schema::Schema::from_checked_fields(name, size_of::<Self>(), fields)
            }

            fn blank() -> Self {
                Self { $($field: <$type as $crate::schema::Data>::blank()),* }
            }
        }
    };
}

pub(crate) use plain_state;

#[cfg(test)]
mod tests {
    use super::*;

    plain_state! {
        struct Released {
            crept: u32,
            ticks: u32,
        }
    }

    plain_state! {
        struct Renamed {
            /// A comment may come first.
            #[stored = "crept"]
            drift: u32,
            ticks: u32,
        }
    }

    plain_state! {
        struct Broken {
            drift: u32,
            ticks: u32,
        }
    }

    #[test]
    fn a_stored_name_keeps_the_hash_of_a_renamed_field() {
        assert_eq!(Renamed::schema().hash(), Released::schema().hash());
        assert_eq!(Renamed::schema().path_at("", &[0; 8], 0), "crept");
        assert_ne!(Broken::schema().hash(), Released::schema().hash());
    }
}
