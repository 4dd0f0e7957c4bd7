//! Materials: a collider's friction, restitution, surface velocity and sidedness.

use alloc::vec::Vec;

use super::error::{LevelError, require};
use super::level::{Level, LevelBuilder};
use super::level_file::OptionalSection;
use crate::file::{Content, put};
use crate::math::{Fx, Vec3};

/// As for a body.
const MAX_FRICTION: Fx = Fx::from_int(10);
/// In m/s, along each axis.
const MAX_SURFACE_SPEED: Fx = Fx::from_int(100);

/// How a collider's friction or restitution joins a body's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)]
#[doc(alias("PhysicMaterialCombine"))]
pub enum CombineMode {
    /// The square root of their product, as for the friction between two bodies.
    GeometricMean,
    /// Half their sum.
    Average,
    /// The smaller.
    Minimum,
    /// Their product.
    Multiply,
    /// The larger, as for the restitution between two bodies.
    Maximum,
}

impl CombineMode {
    /// In order of their stored codes.
    const ALL: [Self; 5] =
        [Self::GeometricMean, Self::Average, Self::Minimum, Self::Multiply, Self::Maximum];

    fn combine(self, collider: Option<Fx>, body: Fx) -> Fx {
        collider.map_or(body, |collider| match self {
            Self::GeometricMean => (collider * body).sqrt(),
            Self::Average => (collider + body) / 2,
            Self::Minimum => collider.min(body),
            Self::Multiply => collider * body,
            Self::Maximum => collider.max(body),
        })
    }
}

/// How a collider of the level, or a kinematic one, acts on what touches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("PhysicMaterial", "PhysicsMaterial", "SurfaceMaterial"))]
pub struct Material {
    /// From 0 to 10. With none, the default, each body's own friction holds.
    pub friction: Option<Fx>,
    /// From 0 to 1. With none, the default, each body's own restitution holds.
    #[doc(alias("bounciness"))]
    pub restitution: Option<Fx>,
    /// The geometric mean by default.
    pub friction_combine: CombineMode,
    /// The maximum by default.
    pub restitution_combine: CombineMode,
    /// The velocity of a conveyor's belt, in the collider's own axes: up to 100 m/s along each. Its
    /// part along a face carries the characters that stand there, and drags bodies by friction.
    #[doc(alias("conveyor", "tangent velocity"))]
    pub surface_velocity: Vec3,
    /// Whether the collider blocks only what comes at its front.
    ///
    /// The front of a mesh's triangle `a`, `b`, `c` faces along `(b - a) × (c - a)`, and that of a
    /// heightfield is its top. A box or a hull becomes a jump-through platform: only the faces toward
    /// its own +y are left. A sphere or a capsule cannot be one-sided.
    #[doc(alias("one-way", "jump-through", "back face"))]
    pub is_one_sided: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Material {
    /// What a collider has until it is given another.
    pub const DEFAULT: Self = Self {
        friction: None,
        restitution: None,
        friction_combine: CombineMode::GeometricMean,
        restitution_combine: CombineMode::Maximum,
        surface_velocity: Vec3::ZERO,
        is_one_sided: false,
    };

    /// The same with this [`friction`](Self::friction).
    #[must_use]
    pub const fn with_friction(self, friction: Fx) -> Self {
        Self { friction: Some(friction), ..self }
    }

    /// The same with this [`restitution`](Self::restitution).
    #[must_use]
    pub const fn with_restitution(self, restitution: Fx) -> Self {
        Self { restitution: Some(restitution), ..self }
    }

    /// The same with this [`surface_velocity`](Self::surface_velocity).
    #[must_use]
    pub const fn with_surface_velocity(self, surface_velocity: Vec3) -> Self {
        Self { surface_velocity, ..self }
    }

    /// The same, but [one-sided](Self::is_one_sided).
    #[must_use]
    pub const fn one_sided(self) -> Self {
        Self { is_one_sided: true, ..self }
    }

    /// The friction of a contact with a body that has `friction`.
    pub fn combined_friction(&self, friction: Fx) -> Fx {
        self.friction_combine.combine(self.friction, friction).min(MAX_FRICTION)
    }

    /// The restitution of a contact with a body that has `restitution`.
    pub fn combined_restitution(&self, restitution: Fx) -> Fx {
        self.restitution_combine.combine(self.restitution, restitution)
    }

    fn check(&self) -> Result<(), LevelError> {
        let is_within =
            |value: Option<Fx>, most| value.is_none_or(|it| (Fx::ZERO..=most).contains(&it));
        require(is_within(self.friction, MAX_FRICTION), "friction", "from 0 to 10")?;
        require(is_within(self.restitution, Fx::ONE), "restitution", "from 0 to 1")?;
        let speeds = -MAX_SURFACE_SPEED..=MAX_SURFACE_SPEED;
        let is_modest = self.surface_velocity.to_array().iter().all(|it| speeds.contains(it));
        require(is_modest, "surface_velocity", "from -100 to 100 m/s on each axis")
    }
}

impl LevelBuilder {
    /// Sets the material of the collider with this index. A refusal changes nothing.
    pub fn set_material(&mut self, collider: u32, material: Material) -> Result<(), LevelError> {
        let Some(instance) = self.instances.get(collider as usize) else {
            let allowed = "the index of a collider that has been added";
            return Err(LevelError::OutOfRange { name: "collider", allowed });
        };
        material.check()?;
        require(
            !material.is_one_sided || self.shapes[instance.shape as usize].can_be_one_sided(),
            "one_sided",
            "off for a sphere, a capsule, or a box or a hull with no face toward its own +y",
        )?;
        if material == Material::DEFAULT {
            self.materials.remove(&collider);
        } else {
            self.materials.insert(collider, material);
        }
        Ok(())
    }
}

impl Level {
    /// Whether any collider's material is not the default.
    pub(crate) fn has_materials(&self) -> bool {
        !self.0.source.materials.is_empty()
    }

    /// The material of the collider with this index. The default if there is no such collider.
    pub fn material(&self, collider: u32) -> Material {
        self.0.material(collider).copied().unwrap_or_default()
    }
}

const HAS_FRICTION: u8 = 1;
const HAS_RESTITUTION: u8 = 2;
const IS_ONE_SIDED: u8 = 4;

pub(super) const MATERIALS: OptionalSection = OptionalSection {
    tag: *b"MATL",
    is_used: |level| !level.materials.is_empty(),
    write: write_materials,
    read: read_materials,
};

fn write_materials(level: &LevelBuilder, bytes: &mut Vec<u8>) {
    put(bytes, level.materials.len() as u32);
    for (&collider, material) in &level.materials {
        let flags = material.friction.map_or(0, |_| HAS_FRICTION)
            | material.restitution.map_or(0, |_| HAS_RESTITUTION)
            | if material.is_one_sided { IS_ONE_SIDED } else { 0 };
        put(bytes, collider);
        put(bytes, [flags, material.friction_combine as u8, material.restitution_combine as u8]);
        put(bytes, [material.friction, material.restitution].map(Option::unwrap_or_default));
        put(bytes, material.surface_velocity);
    }
}

fn read_materials(level: &mut LevelBuilder, content: &mut Content<'_>) -> Result<(), LevelError> {
    let mut previous = None;
    for _ in 0..content.take::<u32>()? {
        let collider = content.take()?;
        if previous.replace(collider) >= Some(collider) {
            return Err(content.malformed("the materials are out of order").into());
        }
        let [flags, modes @ ..] = content.take::<[u8; 3]>()?;
        let modes = modes.map(|code| CombineMode::ALL.get(usize::from(code)).copied());
        let ([Some(friction_combine), Some(restitution_combine)], 0) =
            (modes, flags & !(HAS_FRICTION | HAS_RESTITUTION | IS_ONE_SIDED))
        else {
            return Err(content.malformed("a material has an unknown flag or combine mode").into());
        };
        let [friction, restitution] = content.take::<[Fx; 2]>()?;
        let material = Material {
            friction: (flags & HAS_FRICTION != 0).then_some(friction),
            restitution: (flags & HAS_RESTITUTION != 0).then_some(restitution),
            friction_combine,
            restitution_combine,
            surface_velocity: content.take()?,
            is_one_sided: flags & IS_ONE_SIDED != 0,
        };
        level.set_material(collider, material)?;
    }
    Ok(())
}
