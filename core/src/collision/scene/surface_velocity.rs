//! The velocity of a conveyor's belt, in the world.

use super::Scene;
use super::character_proxy::CharacterProxy;
use super::collider_set::ColliderSet;
use super::hit::Owner;
use super::kinematic_collider::Substep;
use crate::collision::broad_phase::QuantizedAabb;
use crate::collision::narrow_phase::Capsule;
use crate::collision::shapes::ColliderId;
use crate::math::units::{Point, Unit};
use crate::math::{Fx, Vec3};

/// A surface velocity may be multiplied by up to this, either way.
pub(crate) const MAX_SURFACE_VELOCITY_SCALE: Fx = Fx::from_int(10);

impl ColliderSet<'_> {
    /// A collider's surface velocity in the world's axes, times `scale`, in 2^-24 m/s.
    pub(crate) fn surface_velocity(&self, collider: u32, scale: Fx) -> Point {
        let scale = scale.clamp(-MAX_SURFACE_VELOCITY_SCALE, MAX_SURFACE_VELOCITY_SCALE);
        self.transform.offset_out(Point::of(self.parts.surface_velocity(collider) * scale))
    }

    /// The part with this tag that a character's lower cap rests on. A character stores only the id
    /// of a compound.
    fn part_under(&self, proxy: &CharacterProxy, up: Unit, tag: u64) -> Option<u32> {
        let (geometry, centre) = (&self.parts.geometry, self.transform.point_in(proxy.centre));
        let (foot, mut nearest) = (Capsule::upright(centre, 0, 0).axis, None);
        let aabb = QuantizedAabb::of_line(centre, centre, 2 * (proxy.radius + proxy.skin));
        geometry.overlapping(&aabb, |item| {
            let mut buffer = None;
            let primitive = geometry.primitive(item, &mut buffer);
            let part = primitive.collider();
            if self.has(part, proxy.mask) && self.owner(part).tag == tag {
                let closest = primitive.closest_points(&foot);
                // A rail that the character leans on is as near as the belt, so the flatter wins.
                let is_apart = closest.distance > proxy.radius + proxy.skin + proxy.radius / 64;
                let rise = self.transform.unit_out(closest.contact.normal).dot(up);
                let rank = (is_apart, -rise, closest.distance, part);
                nearest = Some(nearest.map_or(rank, |other| rank.min(other)));
            }
        });
        nearest.map(|(.., part)| part)
    }
}

impl Scene {
    /// The surface velocity of a character's ground.
    pub(crate) fn surface_velocity_under(
        &self,
        proxy: &CharacterProxy,
        up: Unit,
        ground: Owner,
    ) -> Option<Vec3> {
        let (colliders, part, scale) = match ground.id {
            ColliderId::Level(index) if self.level.0.has_conveyors => {
                (self.level_colliders(), index, Fx::ONE)
            }
            ColliderId::Moving(id) => {
                let slot = self.kinematics.slot(id)?;
                let kinematic = &self.kinematics[slot];
                if !(kinematic.parts().has_conveyors && kinematic.blocks(proxy.mask)) {
                    return None;
                }
                let colliders = self.kinematic_colliders(slot, Substep::START);
                let part = colliders.part_under(proxy, up, ground.tag)?;
                (colliders, part, kinematic.surface_velocity_scale)
            }
            ColliderId::Level(_) | ColliderId::Character(_) | ColliderId::Hitbox(_) => return None,
        };
        let velocity = colliders.surface_velocity(part, scale);
        (velocity != Point::ZERO && colliders.has(part, proxy.mask)).then(|| velocity.metres())
    }
}
