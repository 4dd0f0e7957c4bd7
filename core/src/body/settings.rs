//! A body's shape, mass and material.

use core::ops::{BitOr, BitOrAssign};

use crate::character::{SettingError, within};
use crate::collision::{Shape, Surface};
use crate::math::{Fx, Quat, Vec3};

// With these limits, all that a contact looks at lies within 512 m, as the narrow phase requires.
pub(super) const MIN_SIZE: Fx = Fx::from_ratio(2, 100);
pub(super) const MAX_SIZE: Fx = Fx::from_int(40);
pub(super) const MIN_MASS: Fx = Fx::from_ratio(1, 100);
pub(super) const MAX_MASS: Fx = Fx::from_int(1_000_000);
pub(super) const MAX_FRICTION: Fx = Fx::from_int(10);
pub(super) const MAX_BOUNCE_THRESHOLD: Fx = Fx::from_int(500);
const MIN_SCALE: Fx = Fx::from_ratio(1, 1000);
const MAX_SCALE: Fx = Fx::from_int(1000);
pub(super) const MAX_DRAG: Fx = Fx::from_int(1000);

/// The shape of a body, around its object's position. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyShape {
    /// A ball.
    Sphere {
        /// From 0.01 to 20.
        radius: Fx,
    },
    /// A capsule along its own y axis.
    Capsule {
        /// From 0.01 to 20.
        radius: Fx,
        /// Caps included. From twice the radius to 40.
        height: Fx,
    },
    /// A box.
    Cuboid {
        /// Its full size: from 0.02 to 40 on each axis.
        size: Vec3,
    },
    /// The shapes of the prefab's [collider](crate::world::Prefab::collider): a convex hull, or a
    /// compound of up to 1,024 spheres, capsules, boxes and hulls, each at its own pose.
    #[doc(alias("compound", "convex hull"))]
    Collider,
}

impl BodyShape {
    /// The size of the box around it. Zero for [`Collider`](Self::Collider), which has none of its own.
    pub fn size(self) -> Vec3 {
        match self {
            Self::Sphere { radius } => Vec3::splat(radius * 2),
            Self::Capsule { radius, height } => Vec3::new(radius * 2, height, radius * 2),
            Self::Cuboid { size } => size,
            Self::Collider => Vec3::ZERO,
        }
    }

    fn check(self) -> Result<(), SettingError> {
        let check_radius = |radius| {
            within("radius", radius, Fx::from_ratio(1, 100)..=MAX_SIZE / 2, "from 0.01 to 20 m")
        };
        match self {
            Self::Sphere { radius } => check_radius(radius).map(drop),
            Self::Capsule { radius, height } => {
                // A height written as exactly twice the radius may round one step lower.
                let least = check_radius(radius)? * 2 - Fx::EPSILON;
                within("height", height, least..=MAX_SIZE, "from twice the radius to 40 m")
                    .map(drop)
            }
            Self::Cuboid { size } => size.to_array().into_iter().try_for_each(|side| {
                within("size", side, MIN_SIZE..=MAX_SIZE, "from 0.02 to 40 m on each axis")
                    .map(drop)
            }),
            Self::Collider => Ok(()),
        }
    }

    /// For a shape that has been checked. `None` if the prefab's collider has the geometry.
    pub(super) fn solid(self) -> Option<Shape> {
        match self {
            Self::Sphere { radius } => Shape::sphere(radius).ok(),
            Self::Capsule { radius, height } => Shape::capsule(radius, height.max(radius * 2)).ok(),
            Self::Cuboid { size } => Shape::cuboid(size).ok(),
            Self::Collider => None,
        }
    }
}

/// The world's axes along which a body may not move, and about which it may not turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(alias("LockedAxes", "AllowedDofs"))]
pub struct Locks(pub(super) u8);

impl Locks {
    /// Nothing is locked.
    pub const NONE: Self = Self(0);
    /// No movement along x.
    pub const MOVE_X: Self = Self(1);
    /// No movement along y.
    pub const MOVE_Y: Self = Self(2);
    /// No movement along z.
    pub const MOVE_Z: Self = Self(4);
    /// No turn about x.
    pub const TURN_X: Self = Self(8);
    /// No turn about y.
    pub const TURN_Y: Self = Self(16);
    /// No turn about z.
    pub const TURN_Z: Self = Self(32);
    /// No movement at all.
    pub const MOVE: Self = Self(7);
    /// No turn at all.
    pub const TURN: Self = Self(56);

    /// Whether all of `locks` are set.
    pub const fn contains(self, locks: Self) -> bool {
        self.0 & locks.0 == locks.0
    }

    /// The locks as one number.
    pub const fn bits(self) -> u32 {
        self.0 as u32
    }

    /// The reverse of [`bits`](Self::bits). `None` if a bit stands for no lock.
    pub const fn from_bits(bits: u32) -> Option<Self> {
        if bits < 64 { Some(Self(bits as u8)) } else { None }
    }

    pub(super) fn moves(self) -> [bool; 3] {
        [Self::MOVE_X, Self::MOVE_Y, Self::MOVE_Z].map(|lock| !self.contains(lock))
    }

    pub(super) fn turns(self) -> [bool; 3] {
        [Self::TURN_X, Self::TURN_Y, Self::TURN_Z].map(|lock| !self.contains(lock))
    }
}

impl BitOr for Locks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Locks {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// A body's shape, mass and material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BodySettings {
    /// A sphere 1 m across by default. It is the prefab's for good.
    pub shape: BodyShape,
    /// Stretches the shape and a given centre of mass along the body's own axes, by 0.001 to 1,000; 1 by
    /// default. A radius grows by the greatest of the scales across it. The mass stays as it is.
    pub scale: Vec3,
    /// In kilograms, from 0.01 to 1,000,000; 1 by default. A body sinks into one under it that is
    /// some hundred times lighter.
    pub mass: Fx,
    /// In its own coordinates. By default that of its shape at uniform density. A low one keeps a car
    /// from rolling over.
    pub centre_of_mass: Option<Vec3>,
    /// The principal moments about the centre of mass, in kg m², each above 0. By default those of its
    /// shape at uniform density. Either is raised to at least `mass` x (the distance from the centre
    /// of mass to its furthest point / 16)², or a needle would spin up at a touch.
    pub inertia: Option<Vec3>,
    /// Turns the axes of a given `inertia` away from the body's own. None by default.
    pub inertia_rotation: Quat,
    /// From 0 to 10; 0.5 by default. Two bodies use the geometric mean of theirs.
    pub friction: Fx,
    /// The share of its speed that a bounce keeps, from 0, the default, to 1. Two bodies use the
    /// greater of theirs.
    pub restitution: Fx,
    /// The least speed that bounces, from 0 to 500 m/s; 1 by default. Two bodies use that of the one
    /// with the greater restitution. If it is too low, a bouncy body never comes to rest.
    #[doc(alias("restitution threshold"))]
    pub bounce_threshold: Fx,
    /// The force that slows its rolling, as a share of the force that it presses with: from 0, the
    /// default, to 1. A tyre on a road has about 0.01. Two bodies use the greater of theirs.
    pub rolling_resistance: Fx,
    /// The rate at which its velocity fades, per second, from 0, the default, to 1,000.
    pub drag: Fx,
    /// The same for its spin.
    pub angular_drag: Fx,
    /// What the game's gravity is multiplied by, from -100 to 100; 1 by default.
    pub gravity_scale: Fx,
    /// None by default.
    pub locks: Locks,
    /// Whether it stops being simulated while it and all that it touches are still. True by default.
    pub can_sleep: bool,
    /// Its own layer and tag. They are the prefab's for good.
    pub surface: Surface,
    /// A bit for each layer that it meets; all by default. It meets another body or a character
    /// only if each has the other's layer in its mask.
    pub mask: u32,
}

impl Default for BodySettings {
    fn default() -> Self {
        Self::new(BodyShape::Sphere { radius: Fx::HALF })
    }
}

impl BodySettings {
    /// The defaults, with this shape.
    pub const fn new(shape: BodyShape) -> Self {
        Self {
            shape,
            mass: Fx::ONE,
            scale: Vec3::ONE,
            centre_of_mass: None,
            inertia: None,
            inertia_rotation: Quat::IDENTITY,
            bounce_threshold: Fx::ONE,
            rolling_resistance: Fx::ZERO,
            friction: Fx::HALF,
            restitution: Fx::ZERO,
            drag: Fx::ZERO,
            angular_drag: Fx::ZERO,
            gravity_scale: Fx::ONE,
            locks: Locks::NONE,
            can_sleep: true,
            surface: Surface { layer: 0, tag: 0 },
            mask: u32::MAX,
        }
    }

    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<(), SettingError> {
        let (zero, hundred) = (Fx::ZERO, Fx::from_int(100));
        self.shape.check()?;
        for each in self.scale.to_array() {
            within("scale", each, MIN_SCALE..=MAX_SCALE, "from 0.001 to 1000 on each axis")?;
        }
        for each in self.centre_of_mass.into_iter().flat_map(Vec3::to_array) {
            within("centre_of_mass", each, -MAX_SIZE..=MAX_SIZE, "within 40 m on each axis")?;
        }
        within("mass", self.mass, MIN_MASS..=MAX_MASS, "from 0.01 to 1000000 kg")?;
        for moment in self.inertia.into_iter().flat_map(Vec3::to_array) {
            within("inertia", moment, Fx::EPSILON..=Fx::MAX, "above 0 on each axis")?;
        }
        within("friction", self.friction, zero..=MAX_FRICTION, "from 0 to 10")?;
        within("restitution", self.restitution, zero..=Fx::ONE, "from 0 to 1")?;
        within(
            "bounce_threshold",
            self.bounce_threshold,
            zero..=MAX_BOUNCE_THRESHOLD,
            "from 0 to 500 m/s",
        )?;
        within("rolling_resistance", self.rolling_resistance, zero..=Fx::ONE, "from 0 to 1")?;
        within("drag", self.drag, zero..=MAX_DRAG, "from 0 to 1000")?;
        within("angular_drag", self.angular_drag, zero..=MAX_DRAG, "from 0 to 1000")?;
        within("gravity_scale", self.gravity_scale, -hundred..=hundred, "from -100 to 100")?;
        let layer = Fx::from_int(self.surface.layer.into());
        within("layer", layer, zero..=Fx::from_int(31), "from 0 to 31").map(drop)
    }
}
