//! Arguments that refuse floats. Godot would quietly truncate a float for a parameter declared as
//! `int` or `Vector3i`, so these are declared as `Variant`.

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use lockstride::math::{Fx, Quat, Vec3};

use super::{narrow, narrow_rotation, narrow_vector, widen};
use crate::failure;

macro_rules! argument {
    ($name:ident($core:ty) from $script:ty, $wanted:literal, $widen:expr, $narrow:expr) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(pub(crate) $core);

        impl GodotConvert for $name {
            type Via = Variant;

            fn godot_shape() -> GodotShape {
                GodotShape::Variant
            }
        }

        impl FromGodot for $name {
            fn try_from_godot(value: Variant) -> Result<Self, ConvertError> {
                Self::try_from_variant(&value)
            }

            fn try_from_variant(value: &Variant) -> Result<Self, ConvertError> {
                // An error here would reach the script as "Invalid call error code 1337".
                let typed = value.try_to::<$script>().inspect_err(|_| refuse(value, $wanted));
                Ok(Self($widen(typed.unwrap_or_default())))
            }
        }

        impl ToGodot for $name {
            type Pass = ByValue;

            fn to_godot(&self) -> Variant {
                $narrow(self.0).to_variant()
            }
        }
    };
}

argument!(Number(Fx) from i64, "a fixed-point int, such as Fx.of(0.5)", widen, narrow);
argument!(
    Vector(Vec3) from Vector3i,
    "a fixed-point Vector3i, such as Fx.vector(0, 0.5, 0)",
    |vector: Vector3i| Vec3::from_array(vector.to_array().map(widen)),
    narrow_vector
);
argument!(
    Rotation(Quat) from Vector4i,
    "a fixed-point Vector4i, such as Fx.from_yaw(angle)",
    |rotation: Vector4i| Quat::from_array(rotation.to_array().map(widen)).normalize(),
    narrow_rotation
);

// SAFETY: a script sees it as a `Vector4i`, which is a value.
unsafe impl GodotImmutable for Rotation {}

fn refuse(value: &Variant, wanted: &str) {
    let found = godot::global::type_string(value.get_type().ord().into());
    failure::fail(&format!("the {found} {value} was given in place of {wanted}"));
}
