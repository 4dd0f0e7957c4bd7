//! Body settings
//!
//! Metres, kilograms and seconds. A setting that is out of range is refused by name.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use lockstride::body::{BodySettings, BodyShape, Locks};
use lockstride::math::Vec3;

use crate::boundary::calling::LksBool;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{
    Failure, Growable, Result, check_reserved, guard, read_growable, write_default,
};
use crate::collision::level::{LksSurface, read_surface};
use crate::math::fx::{LksFx, fx};
use crate::math::quat::LksQuat;
use crate::math::vec3::LksVec3;

/// One of the `LKS_BODY_` constants.
pub type LksBodyShape = u32;

/// A ball of `radius`.
pub const LKS_BODY_SPHERE: LksBodyShape = 0;
/// A capsule of `radius` and `height`, along its own y axis.
pub const LKS_BODY_CAPSULE: LksBodyShape = 1;
/// A box of `box_size`.
pub const LKS_BODY_BOX: LksBodyShape = 2;
/// The shapes of the prefab's `collider`: a convex hull, or a compound of up to 1,024 spheres,
/// capsules, boxes and hulls.
pub const LKS_BODY_COLLIDER: LksBodyShape = 3;

/// Any of the `LKS_LOCK_` bits. The axes are the world's.
pub type LksLocks = u32;

/// No movement along x.
pub const LKS_LOCK_MOVE_X: LksLocks = 1;
/// No movement along y.
pub const LKS_LOCK_MOVE_Y: LksLocks = 2;
/// No movement along z.
pub const LKS_LOCK_MOVE_Z: LksLocks = 4;
/// No turn about x.
pub const LKS_LOCK_TURN_X: LksLocks = 8;
/// No turn about y.
pub const LKS_LOCK_TURN_Y: LksLocks = 16;
/// No turn about z.
pub const LKS_LOCK_TURN_Z: LksLocks = 32;
const _: () = assert!(LKS_LOCK_MOVE_X == Locks::MOVE_X.bits());
const _: () = assert!(LKS_LOCK_TURN_Z == Locks::TURN_Z.bits());

/// A body's shape, mass and material.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksBodySettings {
    /// Set by `lks_body_settings_default`.
    pub size: u32,
    /// Around the object's position; a sphere by default. It is the prefab's for good, as are its
    /// measurements and `surface`.
    pub shape: LksBodyShape,
    /// None by default.
    pub locks: LksLocks,
    /// Whether it stops being simulated while it and all that it touches are still. True by default.
    pub can_sleep: LksBool,
    /// A bit for each layer that it meets; all by default. It meets another body or a character
    /// only if each has the other's layer in its mask.
    pub mask: u32,
    /// Must be 0.
    pub reserved: u32,
    /// Its own layer and tag.
    pub surface: LksSurface,
    /// Of a sphere or a capsule, from 0.01 to 20; 0.5 by default.
    pub radius: LksFx,
    /// Of a capsule, caps included, from twice the radius to 40; 2 by default.
    pub height: LksFx,
    /// The full size of a box, from 0.02 to 40 on each axis; 1 by default.
    pub box_size: LksVec3,
    /// From 0.01 to 1,000,000; 1 by default. A body sinks into one under it that is some hundred
    /// times lighter.
    pub mass: LksFx,
    /// The principal moments about the centre of mass, each above 0. The default, all zeros, stands
    /// for those of its shape at uniform density.
    pub inertia: LksVec3,
    /// From 0 to 10; 0.5 by default. Two bodies use the geometric mean of theirs.
    pub friction: LksFx,
    /// The share of its speed that a bounce keeps, from 0, the default, to 1. Two bodies use the
    /// greater of theirs.
    pub restitution: LksFx,
    /// The rate at which its velocity fades, per second, from 0, the default, to 1,000.
    pub drag: LksFx,
    /// The same for its spin.
    pub angular_drag: LksFx,
    /// What the game's gravity is multiplied by, from -100 to 100; 1 by default.
    pub gravity_scale: LksFx,
    /// Stretches the shape and `centre_of_mass` along the body's own axes, by 0.001 to 1,000; 1 by
    /// default. A radius grows by the greatest of the scales across it. The mass stays as it is.
    pub scale: LksVec3,
    /// In its own coordinates, if `has_centre_of_mass`.
    pub centre_of_mass: LksVec3,
    /// Turns the axes of a given `inertia` away from the body's own. None by default.
    pub inertia_rotation: LksQuat,
    /// The least speed that bounces, from 0 to 500; 1 by default. Two bodies use that of the one with
    /// the greater restitution.
    pub bounce_threshold: LksFx,
    /// The force that slows its rolling, as a share of the force that it presses with: from 0, the
    /// default, to 1. Two bodies use the greater of theirs.
    pub rolling_resistance: LksFx,
    /// False, the default, for the centre of mass of its shape at uniform density.
    pub has_centre_of_mass: LksBool,
    /// Must be 0.
    pub reserved_2: u32,
}

// SAFETY: it is `Pod`.
unsafe impl Growable for LksBodySettings {
    const FIRST_SIZE: usize = offset_of!(Self, gravity_scale) + size_of::<LksFx>();

    fn defaults() -> Self {
        BodySettings::default().into()
    }
}

impl From<BodySettings> for LksBodySettings {
    fn from(core: BodySettings) -> Self {
        let (half, two) = (lockstride::math::Fx::HALF, 2.into());
        let (shape, radius, height, box_size) = match core.shape {
            BodyShape::Sphere { radius } => (LKS_BODY_SPHERE, radius, two, Vec3::ONE),
            BodyShape::Capsule { radius, height } => (LKS_BODY_CAPSULE, radius, height, Vec3::ONE),
            BodyShape::Cuboid { size } => (LKS_BODY_BOX, half, two, size),
            BodyShape::Collider => (LKS_BODY_COLLIDER, half, two, Vec3::ONE),
            _ => unreachable!("{:?} has no constant in the C ABI", core.shape),
        };
        Self {
            size: 0,
            shape,
            locks: core.locks.bits(),
            can_sleep: core.can_sleep.into(),
            mask: core.mask,
            reserved: 0,
            surface: LksSurface {
                layer: core.surface.layer.into(),
                tag: core.surface.tag,
                ..Zeroable::zeroed()
            },
            radius: radius.raw(),
            height: height.raw(),
            box_size: box_size.into(),
            mass: core.mass.raw(),
            inertia: core.inertia.unwrap_or(Vec3::ZERO).into(),
            friction: core.friction.raw(),
            restitution: core.restitution.raw(),
            drag: core.drag.raw(),
            angular_drag: core.angular_drag.raw(),
            gravity_scale: core.gravity_scale.raw(),
            scale: core.scale.into(),
            centre_of_mass: core.centre_of_mass.unwrap_or(Vec3::ZERO).into(),
            inertia_rotation: core.inertia_rotation.into(),
            bounce_threshold: core.bounce_threshold.raw(),
            rolling_resistance: core.rolling_resistance.raw(),
            has_centre_of_mass: core.centre_of_mass.is_some().into(),
            reserved_2: 0,
        }
    }
}

pub(crate) unsafe fn read_settings(settings: *const LksBodySettings) -> Result<BodySettings> {
    let given = read_growable(settings, "settings")?;
    check_reserved(&[given.reserved, given.reserved_2], "settings")?;
    let (radius, height) = (fx(given.radius), fx(given.height));
    let mut core = BodySettings::new(match given.shape {
        LKS_BODY_SPHERE => BodyShape::Sphere { radius },
        LKS_BODY_CAPSULE => BodyShape::Capsule { radius, height },
        LKS_BODY_BOX => BodyShape::Cuboid { size: given.box_size.core() },
        LKS_BODY_COLLIDER => BodyShape::Collider,
        other => return Err(Failure::bad_constant("shape", other)),
    });
    core.locks =
        Locks::from_bits(given.locks).ok_or_else(|| Failure::bad_constant("locks", given.locks))?;
    core.can_sleep = given.can_sleep != 0;
    core.mask = given.mask;
    core.surface = read_surface(&given.surface)?;
    core.mass = fx(given.mass);
    core.inertia = Some(given.inertia.core()).filter(|&inertia| inertia != Vec3::ZERO);
    core.friction = fx(given.friction);
    core.restitution = fx(given.restitution);
    core.drag = fx(given.drag);
    core.angular_drag = fx(given.angular_drag);
    core.gravity_scale = fx(given.gravity_scale);
    core.scale = given.scale.core();
    core.centre_of_mass = (given.has_centre_of_mass != 0).then(|| given.centre_of_mass.core());
    core.inertia_rotation = given.inertia_rotation.core();
    core.bounce_threshold = fx(given.bounce_threshold);
    core.rolling_resistance = fx(given.rolling_resistance);
    Ok(core)
}

/// A ball of 1 kg, 1 m across.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_body_settings_default(
    settings: *mut LksBodySettings,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || write_default(settings, size, "settings"))
}
