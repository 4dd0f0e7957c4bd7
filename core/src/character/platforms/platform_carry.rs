//! Platform carry: takes one character through the kinematic colliders' pending moves.
//!
//! The moves are cut into substeps too short to tunnel through the character. After each, a rider
//! is carried, and any character is depenetrated.

use crate::character::controller::{CharacterMover, Clearance};
use crate::character::state::Character;
use crate::collision::{
    CatchUp, CharacterFilter, KinematicCollider, ObstacleFilter, Space, Substep,
};
use crate::math::units::Point;

/// Bounds the time. A collider that travels more than 1,024 radii in one move may tunnel.
const MAX_STEPS: i64 = 4096;

/// What the colliders did to a character.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PlatformCarry {
    pub(super) carried: Point,
    pub(super) was_pushed: bool,
    pub(super) was_crushed: bool,
}

/// What moves a character of itself, before anything pushes it.
#[derive(Clone, Copy)]
enum Ride<'a> {
    Platform(&'a KinematicCollider),
    /// A straight line, in the world.
    Line(Point),
}

impl Character {
    /// `carrier` is the collider that the character rides, if that has a move pending. Other
    /// characters are ignored, since they may not have been carried yet.
    pub(super) fn carry(
        &mut self,
        space: &mut Space,
        carrier: Option<u64>,
        catch_up: Option<CatchUp>,
    ) -> PlatformCarry {
        let lead = catch_up.map_or(0, |_| space.body_lag().lead_of(self.id).length());
        let CatchUp { shift, carried, .. } = catch_up.unwrap_or_default();
        let carry = self.with_mover(space, |mover, character| {
            let start = mover.centre;
            mover.begin_trace();
            let platform = carrier.and_then(|id| mover.query.kinematic(id)).map(Ride::Platform);
            let carry = mover.carry(shift.map(Ride::Line).or(platform), lead);
            mover.keep_trace_as_carry(character.id, start);
            carry
        });
        if let Some(carried) = carried.or(carrier.map(|_| carry.carried)) {
            self.carried = self.conveyed() + carried.metres();
        }
        self.was_crushed = carry.was_crushed.into();
        self.set_crushed(carry.was_crushed);
        carry
    }
}

impl CharacterMover<'_> {
    /// `lead` is how far the bodies sweep on top of their own moves, as they catch up.
    fn carry(&mut self, mut ride: Option<Ride<'_>>, lead: i64) -> PlatformCarry {
        let (steps, reach) = (self.steps_for(ride, lead), self.dimensions.outer_radius);
        let mut carry = PlatformCarry::default();
        for step in 1..=steps {
            let before = self.centre;
            if let Some(ride) = ride {
                let shift = match ride {
                    // Carrying by velocity would drift off a turntable, so a point fixed in the
                    // platform's frame is followed.
                    Ride::Platform(carrier) => {
                        let [from, to] = [step - 1, step]
                            .map(|step| carrier.transform_at(Substep { step, steps }));
                        let local = from.point_in(self.in_world(before));
                        to.point_out(local) - from.point_out(local)
                    }
                    Ride::Line(line) => line.share(step, steps) - line.share(step - 1, steps),
                };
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
                (self.centre, ride) = (before, None);
                carry.was_crushed = true;
            }
            carry.was_pushed |= self.centre != carried_to;
            self.record_waypoint();
            self.update_viewpoint();
        }
        carry
    }

    /// Enough substeps that nothing nearby moves further in one than the character itself may.
    fn steps_for(&self, ride: Option<Ride<'_>>, lead: i64) -> i64 {
        let centre = self.in_world(self.centre);
        let size = self.dimensions.length + 2 * self.dimensions.outer_radius;
        let travel_of = |kinematic: &KinematicCollider, slack: i64| {
            kinematic.travel((centre - kinematic.now.transform.origin).length() + size + slack)
        };
        let mut travel = ride.map_or(0, |ride| match ride {
            Ride::Platform(carrier) => travel_of(carrier, 0),
            Ride::Line(line) => line.length(),
        });
        // Two passes, since a collider can push the character to where others are moving.
        for _ in 0..2 {
            let slack = travel;
            self.query.blockers_near(&self.query.proxy.aabb(slack), |kinematic| {
                travel = travel.max(travel_of(kinematic, slack));
            });
        }
        ((travel + lead) / self.dimensions.max_substep() + 1).min(MAX_STEPS)
    }
}
