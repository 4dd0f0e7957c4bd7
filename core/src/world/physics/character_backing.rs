//! What is behind a character that a body presses on, and so stops that body in the end.

use super::active_set::ActiveSet;
use super::character_motion::CoupledCharacter;
use super::context::StepContext;
use super::roles::Role;
use crate::collision::{CharacterProxy, ColliderId};
use crate::math::Fx;
use crate::math::units::{ONE, Point, Unit, length_of, times};
use crate::schema::ObjectId;

/// The longest row of characters that is followed. A longer one counts as open at its end.
const MAX_ROW: u32 = 8;

/// The level or a kinematic collider, behind a character or a row of them.
#[derive(Clone, Copy)]
pub(super) struct Backing {
    /// How far the character can give way from where it is now, in 2^-24 m.
    pub(super) room: i64,
    /// In steps of 2^-24 m/s.
    pub(super) velocity: Point,
}

impl Backing {
    /// Looks along `away`, far enough for a body that comes `closing` nearer in this tick. Other
    /// bodies do not count, since the solver has the character's mass meet those.
    pub(super) fn find(
        step: &StepContext<'_>,
        active: &ActiveSet,
        coupled: &CoupledCharacter,
        away: Unit,
        closing: i64,
    ) -> Option<Self> {
        let (ground, mut direction) = (coupled.character.ground_normal(), away.vector());
        if coupled.character.is_grounded() && direction.dot(ground) < Fx::ZERO {
            direction = direction.project_on_plane(ground);
        }
        let (direction, broad_phase) = (Unit::of(direction)?, step.space.broad_phase());
        let (mut id, mut room) = (coupled.entry.id.raw(), 0);
        for _ in 0..MAX_ROW {
            let proxy: &CharacterProxy = broad_phase.character(id)?;
            let reach = 2 * (closing + proxy.skin) - room;
            let hit = step.space.cast_past_bodies((id, proxy), direction, reach.max(0))?;
            // A character slides along what it meets at a slant.
            let facing = Some(-Unit::of(hit.normal)?.dot(direction)).filter(|&it| it >= ONE / 2)?;
            room += (length_of(hit.distance) - proxy.skin * ONE / facing).max(0);
            let velocity = match hit.collider {
                ColliderId::Character(next) => {
                    id = next;
                    continue;
                }
                ColliderId::Moving(id) => {
                    match active.role_of(step.state, ObjectId::from_raw(id)) {
                        Role::MovingKinematic(index) => active.kinematics[index as usize]
                            .velocity_at(Point::of(hit.point), &step.timing),
                        _ => Point::ZERO,
                    }
                }
                ColliderId::Level(_) | ColliderId::Hitbox(_) => Point::ZERO,
            };
            return Some(Self { room: times(room, direction.dot(away).max(0)), velocity });
        }
        None
    }
}
