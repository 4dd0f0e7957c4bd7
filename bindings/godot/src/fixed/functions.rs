//! `Fx`, the arithmetic for which GDScript has no operator.

use godot::prelude::*;
use lockstride::math::{Quat, Vec3};

use super::{
    Number, Rotation, Vector, from_float, from_vector3, narrow, narrow_rotation, narrow_vector,
    to_float, to_quaternion, to_vector3,
};

/// Fixed-point arithmetic, which gives the same bits on every machine.
///
/// A number is an `int` in which `Fx.ONE` stands for 1. A vector is a `Vector3i` of such numbers, and
/// a rotation is a quaternion in a `Vector4i`. Angles are in radians.
///
/// Add, subtract and compare them with GDScript's operators, multiply them by whole numbers, and use
/// `absi`, `mini`, `maxi` and `clampi`. All else is here. A float in place of a number is an error.
#[derive(GodotClass)]
#[class(no_init, base = Object, rename = Fx)]
struct Functions;

#[godot_api]
impl Functions {
    /// The number 1.
    #[constant]
    const ONE: i64 = super::ONE;
    /// The number 0.5.
    #[constant]
    const HALF: i64 = super::ONE / 2;
    /// Half a turn.
    #[constant]
    const PI: i64 = 205_887;
    /// A whole turn.
    #[constant]
    const TAU: i64 = 411_775;

    /// The number nearest to a float or a whole number. In the simulation, give it only constants
    /// and exported values.
    #[func]
    fn of(value: f64) -> i64 {
        narrow(from_float(value))
    }

    /// The vector nearest to three floats, on the terms of `of`.
    #[func]
    fn vector(x: f64, y: f64, z: f64) -> Vector3i {
        narrow_vector(Vec3::from_array([x, y, z].map(from_float)))
    }

    /// The vector nearest to a `Vector3`, on the terms of `of`.
    #[func]
    fn of_vector(vector: Vector3) -> Vector3i {
        narrow_vector(from_vector3(vector))
    }

    /// A number as a float, for drawing.
    #[func]
    fn to_float(value: Number) -> f64 {
        to_float(value.0)
    }

    /// A vector as a `Vector3`, for drawing.
    #[func]
    fn to_vector3(vector: Vector) -> Vector3 {
        to_vector3(vector.0)
    }

    /// A rotation as a `Quaternion`, for drawing.
    #[func]
    fn to_quaternion(rotation: Rotation) -> Quaternion {
        to_quaternion(rotation.0)
    }

    /// The nearest whole number.
    #[func]
    fn to_int(value: Number) -> i32 {
        value.0.round_to_int()
    }
}

/// Registers functions whose result is narrowed by `$narrow`.
macro_rules! functions {
    ($narrow:ident -> $result:ident:
        $($(#[$($doc:tt)*])* $name:ident($($argument:ident: $kind:ident),*) = $body:expr;)*
    ) => {
        #[godot_api(secondary)]
        impl Functions {
            $(
                $(#[$($doc)*])*
                #[func]
                fn $name($($argument: $kind),*) -> $result {
                    $(let $argument = $argument.0;)*
                    $narrow($body)
                }
            )*
        }
    };
}

functions! { narrow -> i64:
    /// `a` times `b`.
    mul(a: Number, b: Number) = a * b;
    /// `a` divided by `b`.
    div(a: Number, b: Number) = a / b;
    /// The square root, or 0 for a negative number.
    sqrt(value: Number) = value.sqrt();
    /// `base` to the power of `exponent`.
    pow(base: Number, exponent: Number) = base.pow(exponent);
    /// The number e to the power of `value`.
    exp(value: Number) = value.exp();
    /// The natural logarithm.
    log(value: Number) = value.ln();
    /// The sine.
    sin(angle: Number) = angle.sin();
    /// The cosine.
    cos(angle: Number) = angle.cos();
    /// The tangent.
    tan(angle: Number) = angle.tan();
    /// The angle that has this sine.
    asin(value: Number) = value.asin();
    /// The angle that has this cosine.
    acos(value: Number) = value.acos();
    /// The angle of the point `(x, y)`.
    atan2(y: Number, x: Number) = y.atan2(x);
    /// Degrees as radians.
    deg_to_rad(degrees: Number) = degrees.to_radians();
    /// `from` at a `weight` of 0, and `to` at `Fx.ONE`.
    lerp(from: Number, to: Number, weight: Number) = from.lerp_unclamped(to, weight);
    /// `from`, moved by `delta` toward `to` and no further.
    move_toward(from: Number, to: Number, delta: Number) = from.move_towards(to, delta);
    /// The length of a vector.
    length(vector: Vector) = vector.length();
    /// The distance between two points.
    distance(from: Vector, to: Vector) = from.distance(to);
    /// The dot product.
    dot(a: Vector, b: Vector) = a.dot(b);
    /// The angle between two vectors.
    angle_between(a: Vector, b: Vector) = a.angle_to(b);
    /// How far a rotation turns about the y axis.
    get_yaw(rotation: Rotation) = rotation.yaw();
}

functions! { narrow_vector -> Vector3i:
    /// A vector times a number.
    scale(vector: Vector, factor: Number) = vector * factor;
    /// The vector of length one in the same direction, or zero for zero.
    normalized(vector: Vector) = vector.normalize();
    /// The same vector, shortened to `length` if it is longer.
    limit_length(vector: Vector, length: Number) = vector.clamp_magnitude(length);
    /// The vector of length one that points from one point to another.
    direction(from: Vector, to: Vector) = (to - from).normalize();
    /// The cross product.
    cross(a: Vector, b: Vector) = a.cross(b);
    /// A vector without its part along `normal`.
    slide(vector: Vector, normal: Vector) = vector.project_on_plane(normal);
    /// A vector that has bounced off a surface with this `normal`.
    bounce(vector: Vector, normal: Vector) = vector.reflect(normal);
    /// `lerp` for vectors.
    lerp_vector(from: Vector, to: Vector, weight: Number) = from.lerp_unclamped(to, weight);
    /// `move_toward` for vectors.
    move_vector_toward(from: Vector, to: Vector, delta: Number) = from.move_towards(to, delta);
    /// A vector turned by a rotation.
    rotated(vector: Vector, rotation: Rotation) = rotation * vector;
    /// Where a rotation turns -z.
    forward(rotation: Rotation) = rotation * Vec3::from_ints(0, 0, -1);
}

functions! { narrow_rotation -> Vector4i:
    /// A turn about the y axis.
    from_yaw(angle: Number) = Quat::from_yaw(angle);
    /// The rotation with these angles, in the order YXZ of `Node3D.rotation`.
    from_euler(angles: Vector) = Quat::from_euler(angles);
    /// A turn about an axis.
    from_axis_angle(axis: Vector, angle: Number) = Quat::from_axis_angle(axis, angle);
    /// The upright rotation that turns -z to `direction`.
    looking_at(direction: Vector) = Quat::look_rotation(-direction, Vec3::UP);
    /// The rotation `b` and then `a`, as `a * b` is for a `Quaternion`.
    compose(a: Rotation, b: Rotation) = a * b;
    /// The rotation that undoes this one.
    inverse(rotation: Rotation) = rotation.inverse();
    /// `lerp` for rotations, at a steady rate.
    slerp(from: Rotation, to: Rotation, weight: Number) = from.slerp(to, weight);
    /// `from`, turned by `angle` toward `to` and no further.
    rotate_toward(from: Rotation, to: Rotation, angle: Number) = from.rotate_towards(to, angle);
}
