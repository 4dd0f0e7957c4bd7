//! The capsule that bounds an object, for cameras, markers and picking.

use lockstride::__private::{collider_of, trigger_of};
use lockstride::character::{Character, CharacterShape};
use lockstride::math::Vec3;
use lockstride::view::Shown;
use lockstride::world::{Hitbox, HitboxShape, Snapshot};
use macroquad::math::DVec3;

use super::units::{float, floats, transform};

/// A character's shape where it is drawn, or a rough one for another object.
#[derive(Clone, Copy)]
pub(crate) struct BoundingCapsule {
    pub(crate) centre: DVec3,
    pub(crate) radius: f64,
    pub(crate) height: f64,
    pub(crate) up: DVec3,
}

impl BoundingCapsule {
    pub(crate) fn new(character: &Character, position: Vec3) -> Self {
        let (settings, height) = (character.settings(), float(character.height()));
        let rise = if settings.shape == CharacterShape::Sphere { 0.0 } else { height / 2.0 };
        let (centre, up) = (floats(position) + DVec3::Y * rise, floats(character.up()));
        Self { centre, radius: float(settings.radius), height, up }
    }

    pub(crate) fn of(world: &Snapshot, shown: &Shown) -> Option<Self> {
        if let Some(character) = world.character(shown.id) {
            return Some(Self::new(&character, shown.pose.position));
        }
        let part = collider_of(world, shown.id).or(trigger_of(world, shown.id));
        let bounds = part.map(|part| part.parts().summary()).map(|it| [it.min, it.max].map(floats));
        let [min, max] = bounds.unwrap_or([-0.25, 0.25].map(DVec3::splat));
        let place = transform(shown.pose);
        let centre = place.transform_point3((min + max) / 2.0);
        // Of the upright box around it.
        let size = DVec3::AXES.map(|axis| (place.matrix3 * (axis * (max - min))).abs());
        let size: DVec3 = size.iter().sum();
        Some(Self { centre, radius: size.x.max(size.z) / 2.0, height: size.y, up: DVec3::Y })
    }

    pub(crate) fn of_hitbox(hitbox: Hitbox) -> Self {
        let (radius, height) = match hitbox.shape {
            HitboxShape::Sphere { radius } => (radius, radius * 2),
            HitboxShape::Capsule { radius, height } => (radius, height),
            HitboxShape::Cuboid { size } => (size.x.max(size.z) / 2, size.y),
            _ => Default::default(),
        };
        let (centre, up) = (floats(hitbox.pose.position), floats(hitbox.pose.rotation * Vec3::UP));
        Self { centre, radius: float(radius), height: float(height), up }
    }

    pub(crate) fn feet(&self) -> DVec3 {
        self.centre - self.up * self.height / 2.0
    }

    /// About how far along a ray it is, if the ray meets it. `direction` has length one.
    pub(crate) fn along(&self, from: DVec3, direction: DVec3) -> Option<f64> {
        let half = self.up * (self.height / 2.0 - self.radius).max(0.0);
        let mut spine =
            [0.0, -0.5, 0.5, -1.0, 1.0].map(|it| self.centre + half * it - from).into_iter();
        let near = spine.find(|it| it.reject_from_normalized(direction).length() <= self.radius)?;
        Some(near.dot(direction) - self.radius).filter(|&range| range > 0.0)
    }
}
