//! Rust values that the world can keep as plain bytes.

use alloc::{boxed::Box, vec, vec::Vec};
use core::cmp::Ordering;

use super::macros::Layout;
use super::{Angle, Axis, Field, FieldType, ObjectId, PlayerId, PrefabId, Press, Scalar, Schema};
use crate::math::{Fx, Pose, Quat, Rng, Vec3};

/// A type that can be STATE, INPUT, CONFIG, an event, or a field of one.
///
/// Its bytes are laid out as a 64-bit C compiler would lay them out, on every target, and any bytes
/// can be read.
///
/// Declare your own with [`schema!`](crate::schema!), never by hand: the trait has hidden items,
/// which any release may change.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of the simulation",
    label = "this type has no schema",
    note = "floats differ between machines: use `Fx`, `Axis` or `Angle`",
    note = "pointers and `usize` cannot be saved: use ids and `u32`",
    note = "a collection needs a capacity: use `List`, `Text`, `Map` or `Set` of `lockstride::world`",
    note = "declare your own structs and enums inside `lockstride::schema!`"
)]
pub trait Data: Copy + Send + Sync + 'static {
    /// Bytes in the world's memory, with padding.
    const SIZE: usize;
    /// What its offset in a struct is a multiple of.
    #[doc(hidden)]
    const ALIGN: usize;

    /// Its type as a field of a struct.
    fn field_type() -> FieldType;

    /// Zero, false, none or no rotation.
    #[doc(hidden)]
    fn blank() -> Self;

    /// Reads it from the first [`SIZE`](Self::SIZE) bytes. Panics if there are fewer.
    fn read(bytes: &[u8]) -> Self;

    /// Writes it to the first [`SIZE`](Self::SIZE) bytes. Panics if there are fewer.
    fn write(&self, bytes: &mut [u8]);

    /// The order of a map's keys.
    #[doc(hidden)]
    fn key_order(&self, other: &Self) -> Ordering;

    /// Tells the collections in it what their errors should call them.
    #[doc(hidden)]
    #[inline(always)]
    fn name_field(&mut self, field: &'static str) {
        let _ = field;
    }

    /// Its fields. A type that is not a struct has one, called `value`.
    fn schema() -> Schema {
        match Self::field_type() {
            FieldType::Struct(schema) => schema,
            other => {
                Schema::from_checked_fields("", Self::SIZE, vec![Field::new("value", 0, other)])
            }
        }
    }
}

/// The packed bytes of `value`, for a command, a join's payload or a placement's CONFIG.
pub fn pack<T: Data>(value: &T) -> Vec<u8> {
    let mut packed = Vec::new();
    T::schema().pack(&bytes_of(value), &mut packed);
    packed
}

/// Reads what [`pack`] wrote. Any bytes are safe: others give `None`.
pub fn unpack<T: Data>(packed: &[u8]) -> Option<T> {
    T::schema().unpacked(packed).ok().map(|bytes| T::read(&bytes))
}

pub(crate) fn bytes_of<T: Data>(value: &T) -> Vec<u8> {
    let mut bytes = vec![0; T::SIZE];
    value.write(&mut bytes);
    bytes
}

/// `type: scalar, the integer that stores it, from that integer, to that integer;`
macro_rules! scalars {
    ($($type:ty: $scalar:ident, $integer:ty, $from:expr, $to:expr;)*) => {$(
        impl Data for $type {
            const SIZE: usize = size_of::<$integer>();
            const ALIGN: usize = Self::SIZE;

            fn field_type() -> FieldType {
                FieldType::Scalar(Scalar::$scalar)
            }

            fn blank() -> Self {
                $from(<$integer>::default())
            }

            #[inline]
            fn read(bytes: &[u8]) -> Self {
                $from(bytemuck::pod_read_unaligned::<$integer>(&bytes[..Self::SIZE]))
            }

            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                bytes[..Self::SIZE].copy_from_slice(&$to(*self).to_le_bytes());
            }

            #[inline]
            fn key_order(&self, other: &Self) -> Ordering {
                $to(*self).cmp(&$to(*other))
            }
        }
    )*};
}

scalars! {
    u8: U8, u8, u8::from, u8::from;
    i8: I8, i8, i8::from, i8::from;
    u16: U16, u16, u16::from, u16::from;
    i16: I16, i16, i16::from, i16::from;
    u32: U32, u32, u32::from, u32::from;
    i32: I32, i32, i32::from, i32::from;
    u64: U64, u64, u64::from, u64::from;
    i64: I64, i64, i64::from, i64::from;
    bool: Bool, u8, |byte| byte != 0, u8::from;
    Press: Press, u8, |byte| Press(byte != 0), |press: Press| u8::from(press.0);
    Axis: Axis, i16, Axis::from_raw, Axis::raw;
    Angle: Angle, u16, Angle::from_raw, Angle::raw;
    Fx: Fx, i64, Fx::from_raw, Fx::raw;
    ObjectId: Object, u64, ObjectId::from_raw, ObjectId::raw;
    PlayerId: Player, u32, PlayerId::from_raw, PlayerId::raw;
    PrefabId: Prefab, u64, PrefabId::from_raw, PrefabId::raw;
}

/// Structs of 64-bit fields, whose bytes are already in the world's layout.
macro_rules! plain_structs {
    ($($name:ident = $blank:expr, { $($field:ident: $type:ty),* })*) => {$(
        impl Data for $name {
            const SIZE: usize = size_of::<Self>();
            const ALIGN: usize = 8;

            fn field_type() -> FieldType {
                let mut layout = Layout::EMPTY;
                let fields =
                    [$(Field::new(stringify!($field), layout.next::<$type>(), <$type>::field_type())),*];
                Layout::describe(stringify!($name), Self::SIZE, &fields)
            }

            fn blank() -> Self {
                $blank
            }

            #[inline]
            fn read(bytes: &[u8]) -> Self {
                bytemuck::pod_read_unaligned(&bytes[..Self::SIZE])
            }

            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                bytes[..Self::SIZE].copy_from_slice(bytemuck::bytes_of(self));
            }

            fn key_order(&self, other: &Self) -> Ordering {
                let [a, b] = [self, other].map(bytemuck::bytes_of);
                let mut layout = Layout::EMPTY;
                Ordering::Equal$(.then({
                    let at = layout.next::<$type>();
                    <$type>::read(&a[at..]).key_order(&<$type>::read(&b[at..]))
                }))*
            }
        }

        const _: () = assert!(Layout::EMPTY$(.with::<$type>())*.size() == size_of::<$name>());
    )*};
}

plain_structs! {
    Vec3 = Vec3::ZERO, { x: Fx, y: Fx, z: Fx }
    Quat = Quat::IDENTITY, { x: Fx, y: Fx, z: Fx, w: Fx }
    Pose = Pose::IDENTITY, { position: Vec3, rotation: Quat }
    Rng = Rng::new(0), { state: u64 }
}

impl Data for () {
    const SIZE: usize = 0;
    const ALIGN: usize = 1;

    fn field_type() -> FieldType {
        FieldType::Struct(Schema::empty())
    }

    fn blank() {}

    #[inline]
    fn read(_: &[u8]) {}

    #[inline]
    fn write(&self, _: &mut [u8]) {}

    fn key_order(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl<T: Data, const COUNT: usize> Data for [T; COUNT] {
    const SIZE: usize = T::SIZE * COUNT;
    const ALIGN: usize = T::ALIGN;

    fn field_type() -> FieldType {
        FieldType::Array(Box::new(T::field_type()), COUNT)
    }

    fn blank() -> Self {
        [T::blank(); COUNT]
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        let bytes = &bytes[..Self::SIZE];
        core::array::from_fn(|index| T::read(&bytes[index * T::SIZE..]))
    }

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        let bytes = &mut bytes[..Self::SIZE];
        for (index, element) in self.iter().enumerate() {
            element.write(&mut bytes[index * T::SIZE..]);
        }
    }

    fn key_order(&self, other: &Self) -> Ordering {
        let mut orders = self.iter().zip(other).map(|(a, b)| a.key_order(b));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    #[inline(always)]
    fn name_field(&mut self, field: &'static str) {
        self.iter_mut().for_each(|element| element.name_field(field));
    }
}
