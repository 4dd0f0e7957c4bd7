//! Describes the fields of plain state, for the world's schemas.

use crate::math::{Fx, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FieldKind {
    U8,
    U16,
    U32,
    U64,
    Fx,
    Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct StateField {
    pub(crate) name: &'static str,
    pub(crate) offset: usize,
    pub(crate) kind: FieldKind,
}

pub(crate) trait HasKind {
    const KIND: FieldKind;
}

macro_rules! kinds {
    ($($type:ty => $kind:ident),*) => {
        $(impl HasKind for $type {
            const KIND: FieldKind = FieldKind::$kind;
        })*
    };
}

kinds!(u8 => U8, u16 => U16, u32 => U32, u64 => U64, Fx => Fx, Vec3 => Vec3);

/// Declares a struct with no padding, in which any bytes are valid, and its `FIELDS`.
macro_rules! plain_state {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub struct $name {
            $($(#[$field_meta])* pub(super) $field: $type,)*
        }

        impl $name {
            pub(crate) const FIELDS: &[super::fields::StateField] = &[$(super::fields::StateField {
                name: stringify!($field),
                offset: core::mem::offset_of!($name, $field),
                kind: <$type as super::fields::HasKind>::KIND,
            },)*];
        }
    };
}

pub(crate) use plain_state;
