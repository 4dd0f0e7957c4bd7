//! Platform carry: takes one character through the kinematic colliders' pending moves.
//!
//! The moves are cut into substeps too short to tunnel through the character. After each, a rider
//! is carried, and any character is depenetrated.

use crate::character::controller::{CharacterMover, Clearance};
use crate::character::state::Character;
use crate::collision::{CharacterFilter, KinematicCollider, ObstacleFilter, Space, Substep};
use crate::math::units::Point;

/// Bounds the time. A collider that travels more than 1,024 radii in one move may tunnel.
const MAX_STEPS: i64 = 4096;

/// What the colliders did to a character.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PlatformCarry {
    carried: Point,
    pub(super) was_pushed: bool,
    pub(super) was_crushed: bool,
}

impl Character {
    /// `carrier` is the collider that the character rides, if that has a move pending. Other
    /// characters are ignored, since they may not have been carried yet.
    pub(super) fn carry(&mut self, space: &mut Space, carrier: Option<u64>) -> PlatformCarry {
        let carry = self.with_mover(space, |mover, character| {
            let start = mover.centre;
            mover.begin_trace();
            let carry = mover.carry(carrier.and_then(|id| mover.query.kinematic(id)));
            mover.keep_trace_as_carry(character.id, start);
            carry
        });
        if carrier.is_some() {
            self.carried = self.conveyed() + carry.carried.metres();
        }
        self.was_crushed = carry.was_crushed.into();
        self.set_crushed(carry.was_crushed);
        carry
    }
}

impl CharacterMover<'_> {
    fn carry(&mut self, mut carrier: Option<&KinematicCollider>) -> PlatformCarry {
        let (steps, reach) = (self.steps_for(carrier), self.dimensions.outer_radius);
        let mut carry = PlatformCarry::default();
        for step in 1..=steps {
            let before = self.centre;
            if let Some(carrier) = carrier {
                // Carrying by velocity would drift off a turntable, so a point fixed in the
                // platform's frame is followed.
                let [from, to] =
                    [step - 1, step].map(|step| carrier.transform_at(Substep { step, steps }));
                let local = from.point_in(self.in_world(before));
                let shift = to.point_out(local) - from.point_out(local);
                let centre = before + self.local_offset(shift);
                let is_short = shift.max_abs() <= 2 * self.dimensions.max_substep();
                if is_short && self.position_at(centre).is_in_world() {
                    self.centre = centre;
                    carry.carried = carry.carried + shift;
                }
            }
            let carried_to = self.centre;
            self.query.set_filter(ObstacleFilter {
                kinematics: Some(Substep { step, steps }),
                characters: CharacterFilter::None,
            });
            self.dimensions.outer_radius = reach;
            if self.depenetrate() == Clearance::Stuck {
                // Crushed against the level. The previous pose was clear of it, so the character
                // stays there.
                (self.centre, carrier) = (before, None);
                carry.was_crushed = true;
            }
            carry.was_pushed |= self.centre != carried_to;
            self.record_waypoint();
            self.update_viewpoint();
        }
        carry
    }

    /// Enough substeps that nothing nearby moves further in one than the character itself may.
    fn steps_for(&self, carrier: Option<&KinematicCollider>) -> i64 {
        let centre = self.in_world(self.centre);
        let size = self.dimensions.length + 2 * self.dimensions.outer_radius;
        let travel_of = |kinematic: &KinematicCollider, slack: i64| {
            kinematic.travel((centre - kinematic.now.transform.origin).length() + size + slack)
        };
        let mut travel = carrier.map_or(0, |carrier| travel_of(carrier, 0));
        // Two passes, since a collider can push the character to where others are moving.
        for _ in 0..2 {
            let slack = travel;
            self.query.blockers_near(&self.query.proxy.aabb(slack), |kinematic| {
                travel = travel.max(travel_of(kinematic, slack));
            });
        }
        (travel / self.dimensions.max_substep() + 1).min(MAX_STEPS)
    }
}
