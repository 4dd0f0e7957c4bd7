//! A character against the bodies that it does not stand on. Each gets up to three constraints:
//!
//! - the legs, which push or hold with no more than `push_force`;
//! - the mass, which brings the momentum of a jump, a fall or a knock, and takes that of a blow;
//! - the backing, which stops the body once the character has no more room, or drives it on.
//!
//! Normals lead from the character to the body. Velocities are in steps of 2^-24 m/s.

use alloc::vec::Vec;

use super::active_set::ActiveSet;
use super::character_backing::Backing;
use super::character_motion::{CoupledCharacter, lookahead, shape_of, with_motor};
use super::contact_cache::ContactCache;
use super::context::StepContext;
use crate::body::{
    ContactConstraintDef, ContactManifold, RelativeSweep, SPECULATIVE_DISTANCE, SolverBody,
};
use crate::math::units::{METRE, Point, Unit, div_ratio, metres_of};
use crate::math::{Fx, Vec3};
use crate::world::state::Entry;

/// A body within 45 degrees of straight above or below cannot move a grounded character aside.
pub(super) const END_ON: Fx = Fx::from_ratio(7, 10);
/// A move that ends within its radius divided by this of a body may have been stopped by it. The
/// controller stops a little short under a corner.
const TOUCHING_SHARE: i64 = 16;
/// A smaller loss of speed is rounding, and not a blocked move.
const LEAST_LOSS: i64 = METRE / 100;
/// The backing is sought at least this far, for a body that is struck during the tick.
const LEAST_CLOSING: i64 = METRE / 8;
/// The most that legs give a body in the first tick of a push, in m/s².
const FIRST_ACCELERATION: i32 = 1000;
/// How many times their force may grow in each tick after that.
const FORCE_GROWTH: i32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    /// Anywhere on a character in the air.
    Beside,
    Overhead,
    Underfoot,
}

/// A body's manifold with a character, where that has ended its moves.
pub(super) struct Touch {
    body: u32,
    manifold: ContactManifold,
    side: Side,
    /// How much nearer the body could come in this tick.
    closing: i64,
}

impl Touch {
    /// `shove` is how far other bodies could move the character.
    pub(super) fn find(
        step: &StepContext<'_>,
        active: &ActiveSet,
        coupled: &CoupledCharacter,
        (body, shove): (u32, i64),
        touches: &mut Vec<Self>,
    ) {
        let (awake, proxy) = (&active.bodies[body as usize], &coupled.proxy);
        if !awake.collides_with(proxy.surface, proxy.mask)
            || step.state.is_collision_ignored(awake.entry.id, coupled.entry.id)
        {
            return;
        }
        let own = awake.sweep();
        let sweep = RelativeSweep {
            travel: own.travel - step.timing.travel(coupled.base),
            margin: own.margin + shove + lookahead(&coupled.intent, &step.timing),
            ..own
        };
        awake.placed.collide_shape(&shape_of(proxy), &sweep, |_, manifold| {
            let mut manifold = manifold.clone();
            // The point that is solved first takes most of a limited force. A high one would tip a
            // crate that should slide, so the one with the least leverage leads.
            let normal = manifold.normal;
            manifold.points.sort_unstable_by_key(|point| {
                let lever = point.arm - normal.times(point.arm.along(normal));
                (lever.dot(lever), point.arm.to_array())
            });
            let rise = manifold.normal.vector().dot(coupled.up.vector());
            let side = match rise.abs() > END_ON && coupled.character.is_grounded() {
                true if rise > Fx::ZERO => Side::Overhead,
                true => Side::Underfoot,
                false => Side::Beside,
            };
            let closing = (-sweep.travel.along(manifold.normal)).max(0) + own.margin;
            touches.push(Self { body, manifold, side, closing });
        });
    }

    /// The manifold with every separation wider by `extra`.
    fn widened(&self, extra: i64) -> ContactManifold {
        let mut manifold = self.manifold.clone();
        manifold.points.iter_mut().for_each(|point| point.separation += extra);
        manifold
    }
}

/// The point mass that the bodies beside a character share.
pub(super) struct CharacterMass {
    body: u32,
    /// What it began with.
    velocity: Point,
    /// Its velocity on top of the character's base.
    own: Point,
    /// The part of `own` that the character's moves have already made.
    done: Point,
    /// The up direction of a grounded character, along which no blow moves it.
    grounded_up: Option<Unit>,
    /// If a body cut the character's flight short: what its motor would have kept of its momentum,
    /// and of its platform's velocity.
    interrupted: Option<[Point; 2]>,
}

impl CharacterMass {
    /// Gives the motor what the solver did to the mass. If the move was cut short, returns the rest.
    pub(super) fn finish(&self, step: &mut StepContext<'_>, entry: Entry) -> Option<Point> {
        let (body, timing) = (&step.solver.bodies[self.body as usize], &step.timing);
        let flat = |vector: Point| {
            self.grounded_up.map_or(vector, |up| vector - up.times_far(vector.along_far(up)))
        };
        let change = flat(timing.limited(body.velocity()) - self.velocity);
        let made = timing.travel(self.velocity - self.own + self.done);
        let rest = flat(body.displacement().shift - made);
        with_motor(step.state, entry, |motor| {
            if let Some([momentum, platform]) = self.interrupted {
                motor.resume(momentum.metres(), platform.metres());
            }
            motor.absorb(change.metres());
        });
        self.interrupted.map(|_| rest)
    }
}

/// A character that walks into a body.
pub(super) struct Push {
    entry: Entry,
    body: u32,
    arm: Point,
    normal: Unit,
    /// The sideways direction of the normal, and the cosine between the two.
    heading: (Unit, i64),
    /// The character's speed along the normal without its walk.
    coasting: i64,
    /// The speed of its walk along the heading.
    pace: i64,
}

impl Push {
    /// Lets the walk keep as much of its pace as the body has given way.
    pub(super) fn keep_up(&self, step: &mut StepContext<'_>) {
        let (body, (heading, cosine)) = (&step.solver.bodies[self.body as usize], self.heading);
        let retreat = body.velocity_at(self.arm).along_far(self.normal) - self.coasting;
        let speed = metres_of(div_ratio(retreat.max(0), cosine).min(self.pace));
        with_motor(step.state, self.entry, |motor| motor.keep_up(heading.vector(), speed));
    }
}

/// Makes the constraints of one character.
pub(super) struct SideContacts<'a, 'step> {
    pub(super) step: &'a mut StepContext<'step>,
    pub(super) active: &'a mut ActiveSet,
    pub(super) cache: &'a mut ContactCache,
    pub(super) coupled: &'a CoupledCharacter,
    pub(super) pushes: &'a mut Vec<Push>,
    /// The point mass that rests on the body that it rides.
    pub(super) weight: Option<u32>,
}

impl SideContacts<'_, '_> {
    pub(super) fn add(mut self, touches: &[Touch]) -> Option<CharacterMass> {
        let beside = touches.iter().filter(|touch| touch.side == Side::Beside);
        let mass = beside.clone().next().map(|_| self.add_mass(beside));
        for touch in touches {
            self.active.bodies[touch.body as usize].must_stay_awake |= self.coupled.has_moved;
            match (touch.side, &mass) {
                (Side::Beside, Some(mass)) => self.add_beside(touch, mass),
                _ => self.add_end_on(touch),
            }
        }
        mass
    }

    /// The mass goes over the character's moves again, and on through what a body blocked of them.
    /// It leaves any walk into a body to the legs, or walking would push without limit.
    fn add_mass<'t>(&mut self, touches: impl Iterator<Item = &'t Touch> + Clone) -> CharacterMass {
        let (coupled, timing) = (self.coupled, self.step.timing);
        let (intent, is_grounded) = (&coupled.intent, coupled.character.is_grounded());
        let flat = |vector| if is_grounded { coupled.sideways(vector) } else { vector };
        let (free, lift) = (flat(intent.free), coupled.up.times_far(intent.lift));
        let mut done = flat(intent.achieved);
        let is_blocked = touches.clone().any(|Touch { manifold, .. }| {
            manifold.min_separation() < coupled.proxy.radius / TOUCHING_SHARE
                && free.along_far(manifold.normal) > LEAST_LOSS
                && (intent.walk + free + lift - done).along_far(manifold.normal) > LEAST_LOSS
        });
        let mut own =
            coupled.missed_ride() + if is_blocked { intent.walk + free } else { done - lift };
        for Touch { manifold, .. } in touches {
            let normal = manifold.normal;
            let walked = intent.walk.along_far(normal).min(own.along_far(normal)).max(0);
            own = own - flat(normal.times_far(walked));
            done = done - flat(normal.times_far((done - own).along_far(normal).clamp(0, walked)));
        }
        let velocity = timing.limited(coupled.base + own);
        let mass = SolverBody::point_mass(
            coupled.character.settings().mass,
            velocity,
            Vec3::ZERO,
            &timing,
        );
        let stays_down = is_grounded && coupled.up == Unit::UP;
        let body =
            self.step.solver.add_body(if stays_down { mass.with_locked_height() } else { mass });
        let platform = if is_grounded { Point::ZERO } else { coupled.sideways(intent.drift) };
        CharacterMass {
            body,
            velocity,
            own,
            done,
            grounded_up: is_grounded.then_some(coupled.up),
            interrupted: is_blocked.then_some([flat(intent.momentum), platform]),
        }
    }

    fn add_beside(&mut self, touch: &Touch, mass: &CharacterMass) {
        let (coupled, normal, timing) = (self.coupled, touch.manifold.normal, self.step.timing);
        // The mass starts where the character did. On a curved way that may seem to be inside the
        // body, which it was not.
        let back =
            timing.travel(mass.done).along(normal).max(-touch.manifold.min_separation().max(0));
        let at_start = touch.widened(back);

        let closing = touch.closing.max(LEAST_CLOSING);
        let backing = Backing::find(self.step, self.active, coupled, -normal, closing);
        let is_backed = backing.is_some_and(|it| it.room < SPECULATIVE_DISTANCE / 2);
        if let Some(Backing { room, velocity }) = backing {
            // The backing has made its move, so the plane starts a tick's travel short of it.
            let stop = touch.widened(room + (timing.travel(velocity) - coupled.lead).along(normal));
            self.add_moving(
                touch,
                &stop,
                normal.times_far(velocity.along_far(normal)),
                Grip::Firm(0),
                is_backed,
            );
        }
        let pace = coupled.stride().along_far(normal).max(0);
        let coasting = mass.own.along_far(normal);
        let has_legs = coasting >= -LEAST_LOSS && (coupled.character.is_grounded() || pace > 0);
        if has_legs {
            self.add_legs(touch, &at_start, mass.velocity, !is_backed);
        }
        self.add_with_mass(touch, &at_start, (mass.body, 0), !is_backed && !has_legs);
    }

    /// For a body on the head or under the foot of a grounded character.
    fn add_end_on(&mut self, touch: &Touch) {
        let (coupled, manifold) = (self.coupled, &touch.manifold);
        let is_overhead = touch.side == Side::Overhead;
        let friction =
            if is_overhead { self.active.bodies[touch.body as usize].friction } else { 0 };
        // A rider does not kick the next plank of its bridge.
        let has_legs = coupled.stride().along_far(manifold.normal) > 0
            && (is_overhead || self.weight.is_none());
        if has_legs {
            self.add_legs(touch, manifold, coupled.base, !is_overhead);
        }
        match self.weight {
            Some(weight) => self.add_with_mass(touch, manifold, (weight, friction), true),
            None if is_overhead => {
                self.add_moving(touch, manifold, coupled.base, Grip::Firm(friction), true);
            }
            None => {
                let (mass, timing) = (coupled.character.settings().mass, &self.step.timing);
                let mass = SolverBody::point_mass(mass, coupled.base, Vec3::ZERO, timing);
                let body = self.step.solver.add_body(mass);
                self.add_with_mass(touch, manifold, (body, 0), !has_legs);
            }
        }
    }

    /// The legs push the body a stride ahead, so that the next move finds room. `coasting` is the
    /// character's velocity without its walk.
    fn add_legs(
        &mut self,
        touch: &Touch,
        manifold: &ContactManifold,
        coasting: Point,
        is_warm: bool,
    ) {
        let (coupled, normal) = (self.coupled, manifold.normal);
        let velocity = coasting + normal.times_far(coupled.stride().along_far(normal).max(0));
        let force = Grip::Limited(self.leg_force(touch.body));
        self.add_moving(touch, manifold, velocity, force, is_warm);
        let heading = coupled.sideways(normal.as_point()).direction_and_length();
        let nearest = manifold.points.iter().min_by_key(|point| point.separation);
        if let (Some(heading), Some(point)) = (heading, nearest) {
            let pace = coupled.intent.walk.along_far(heading.0);
            let (entry, coasting) = (coupled.entry, coasting.along_far(normal));
            let push =
                Push { entry, body: touch.body, arm: point.arm, normal, heading, coasting, pace };
            self.pushes.extend((pace > 0).then_some(push));
        }
    }

    /// The whole `push_force` at once would drive a very light body into a wall before its contacts
    /// had stiffened. So against such a body the force builds up over a few ticks.
    fn leg_force(&self, body: u32) -> Fx {
        let (state, entry) = (&*self.step.state, self.active.bodies[body as usize].entry);
        let most = self.coupled.character.settings().push_force;
        let least = state.body_of(entry).map_or(most, |it| it.0.mass() * FIRST_ACCELERATION);
        if least >= most {
            return most;
        }
        let old = &state.contacts.active[self.coupled.key(entry.id).find(&state.contacts.active)];
        let last = old.first().map_or(Fx::ZERO, |it| it.impulse * self.step.game.tick_rate as i32);
        (last * FORCE_GROWTH).clamp(least, most)
    }

    /// A contact with something that keeps its velocity.
    fn add_moving(
        &mut self,
        touch: &Touch,
        manifold: &ContactManifold,
        velocity: Point,
        grip: Grip,
        is_warm: bool,
    ) {
        let (friction, max_force) = match grip {
            Grip::Firm(friction) => (friction, None),
            Grip::Limited(force) => (0, Some(force)),
        };
        let surface = SolverBody::kinematic(velocity, &self.step.timing);
        let def = ContactConstraintDef {
            second: Some((self.step.solver.add_body(surface), Point::ZERO)),
            friction,
            max_force,
            ..ContactConstraintDef::new(manifold, touch.body)
        };
        self.add_constraint(def, is_warm);
    }

    /// A contact with a point mass, given with its friction.
    fn add_with_mass(
        &mut self,
        touch: &Touch,
        manifold: &ContactManifold,
        (mass, friction): (u32, i64),
        is_warm: bool,
    ) {
        let def = ContactConstraintDef {
            second: Some((mass, Point::ZERO)),
            friction,
            ..ContactConstraintDef::new(manifold, touch.body)
        };
        self.add_constraint(def, is_warm);
    }

    /// A pair keeps one contact between ticks, so only the constraint that bears most is warm started.
    fn add_constraint(&mut self, def: ContactConstraintDef<'_>, is_warm: bool) {
        let body = &self.active.bodies[def.first as usize];
        let def = ContactConstraintDef { restitution: body.restitution, ..def };
        let (step, key) = (&mut *self.step, self.coupled.key(body.entry.id));
        if is_warm {
            self.cache.add(step.solver, &step.state.contacts.active, key, def);
        } else {
            self.cache.add_cold(step.solver, &step.state.contacts.active, key, def);
        }
    }
}

/// How a contact with something that keeps its velocity holds the body.
#[derive(Clone, Copy)]
enum Grip {
    /// With any force, and this friction.
    Firm(i64),
    /// With up to this many newtons, and no friction.
    Limited(Fx),
}
