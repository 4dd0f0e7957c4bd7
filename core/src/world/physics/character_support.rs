//! A character that rides a body: a point mass whose foot grips the body.
//!
//! The mass gives the body the character's weight, and its inertia too, without which a light body
//! would spin up under the weight and fling its rider. Velocities are in steps of 2^-24 m/s.

use super::active_set::ActiveSet;
use super::awake_body::AwakeBody;
use super::character_contacts::END_ON;
use super::character_motion::{CoupledCharacter, shape_of, with_motor};
use super::contact_cache::ContactCache;
use super::context::StepContext;
use super::roles::Role;
use crate::body::{
    ContactConstraintDef, ContactManifold, ContactPoint, RelativeSweep, SPECULATIVE_DISTANCE,
    SolverBody,
};
use crate::character::Character;
use crate::collision::{CatchUp, CharacterProxy};
use crate::math::units::{METRE, Point, Unit, length_of, metres_of};
use crate::math::{Fx, Vec3};
use crate::world::state::{ContactKey, Entry};

/// In steps of 2^-24. A character never slips on its ground, so its mass hardly may.
const FOOT_FRICTION: i64 = 2 << 24;
/// A character rests on a body with at most this many times the mass of that, or of what that lies
/// on. More would hold the body down no better, and would squeeze it out from underfoot.
const MAX_MASS_RATIO: i32 = 100;
/// A body that lies on something takes a landing with at most this many times its own mass. With
/// more it would skitter on the floor.
const LANDING_RATIO: i32 = 4;
/// How fast a foot treads down a small body that it meets in mid-air.
const TREAD_SPEED: i64 = 2 * METRE;

pub(super) struct Support {
    /// The indices of the two solver bodies.
    ground: u32,
    weight: u32,
    /// From the ground's centre to the foot.
    arm: Point,
    up: Unit,
    /// In m/s², against `up`.
    gravity: Fx,
    /// Whether the body is light and smaller than the foot. The character then goes as its own mass
    /// does, whatever the body does under it.
    is_underfoot: bool,
    head_start: HeadStart,
    /// How far above the foot the point mass began, in 2^-24 m.
    separation: i64,
}

/// How far a character has already gone with its surroundings in this tick, which its ride must not
/// repeat.
#[derive(Clone, Copy)]
struct HeadStart {
    /// Taken back in full: the lead of a character that has stepped from a platform onto the body.
    whole: Point,
    /// Taken back as far as the ride goes the same way.
    shared: Point,
}

impl HeadStart {
    fn rest_of(&self, ride: Point) -> Point {
        let shared = self.shared.direction_and_length().map_or(Point::ZERO, |(way, length)| {
            way.times_far(ride.along_far(way).clamp(0, length))
        });
        ride - self.whole - shared
    }
}

impl Support {
    /// Rests a character on the body that it stands on, if any, and adds that body's velocity to the
    /// character's base. `near` lists the other bodies that it may be pushing.
    pub(super) fn add(
        step: &mut StepContext<'_>,
        active: &mut ActiveSet,
        cache: &mut ContactCache,
        coupled: &mut CoupledCharacter,
        near: impl Iterator<Item = u32>,
    ) -> Option<Self> {
        let ground = coupled.ground_body()?;
        active.bodies[ground as usize].must_stay_awake |= coupled.has_moved;
        let (awake, timing, up) = (&active.bodies[ground as usize], step.timing, coupled.up);
        let (body, _) = step.state.body_of(awake.entry)?;
        let (intent, settings) = (coupled.intent, coupled.character.settings());
        let gravity = match step.state.motor(coupled.entry.id) {
            Some(motor) => motor.settings().gravity * motor.gravity_scale(),
            None => -body.gravity().dot(up.vector()),
        };
        let arm = foot_arm(awake, coupled);
        let (is_light, shape) = (body.mass() < settings.mass, &awake.placed.shape);
        let is_underfoot = is_light && shape.outer_radius < coupled.proxy.radius;
        let has_arrived = intent.ground != awake.entry.id;

        let foot = timing.limited(step.solver.bodies[ground as usize].velocity_at(arm));
        // A standing foot has moved with its spot. A walking one must not take on a new spot's spin.
        let centre = step.solver.bodies[ground as usize].velocity();
        let rise = if intent.walk == Point::ZERO { foot } else { centre }.along_far(up);
        let floor =
            if is_light { Floor::under(step, active, awake, body.mass()) } else { Floor::NONE };
        let (mut velocity, mut acceleration, mut separation) = (foot, up.vector() * -gravity, 0);
        if has_arrived {
            let fall = if intent.ground.is_none() { intent.free.along_far(up).min(0) } else { 0 };
            velocity = intent.drift + up.times_far(fall);
            let impact = (velocity - foot).along_far(up).min(0);
            let share = body.mass() * LANDING_RATIO / settings.mass;
            if floor.is_touched && share < Fx::ONE {
                velocity =
                    velocity - up.times_far(length_of(metres_of(impact) * (Fx::ONE - share)));
            } else if is_underfoot && !floor.is_touched && fall == 0 {
                // A walker would otherwise ride on litter that it had kicked into the air.
                velocity = coupled.sideways(velocity)
                    + up.times_far(rise.min(velocity.along_far(up)) - TREAD_SPEED);
            } else if fall < 0 {
                // The mass starts where the character did, or the fall would count twice.
                separation = -timing.travel(intent.achieved).along_far(up).min(0);
            }
        } else if is_underfoot || (is_light && shape.can_roll()) {
            // Such a body would roll away and take the character with it, so the foot holds it still.
            velocity = coupled.sideways(floor.velocity) + up.times_far(rise);
        } else {
            let others = near.filter(|&it| it != ground).map(|it| &active.bodies[it as usize]);
            let force = reaction(step, coupled, others);
            acceleration += (force / settings.mass).clamp_magnitude(gravity.abs());
        }

        let inherited =
            if intent.ground.is_none() { timing.travel(intent.drift) } else { Point::ZERO };
        let head_start = if has_arrived {
            HeadStart { whole: coupled.lead, shared: inherited }
        } else {
            HeadStart { whole: Point::ZERO, shared: coupled.lead }
        };
        if settings.rides_platforms {
            let ride = timing.travel(if is_underfoot { velocity } else { foot });
            coupled.base = timing.limited(coupled.base + timing.velocity(head_start.rest_of(ride)));
        }

        let mass = settings.mass.min(body.mass().max(floor.mass) * MAX_MASS_RATIO);
        let mass = SolverBody::point_mass(mass, velocity, acceleration, &timing);
        let weight = step.solver.add_body(mass);
        let manifold = ContactManifold::single(-up, ContactPoint { arm, separation });
        let def = ContactConstraintDef {
            second: Some((weight, Point::ZERO)),
            friction: FOOT_FRICTION,
            is_rigid: true,
            ..ContactConstraintDef::new(&manifold, ground)
        };
        cache.add(step.solver, &step.state.contacts.active, coupled.key(awake.entry.id), def);
        Some(Self { ground, weight, arm, up, gravity, is_underfoot, head_start, separation })
    }

    /// The index of the character's point mass.
    pub(super) const fn weight(&self) -> u32 {
        self.weight
    }

    /// After the solve: the downward part of the point mass's velocity.
    pub(super) fn descent(&self, step: &StepContext<'_>) -> Vec3 {
        let velocity = step.timing.limited(step.solver.bodies[self.weight as usize].velocity());
        self.up.times_far(velocity.along_far(self.up).min(0)).metres()
    }

    /// After the body has been given its move: how the character rides it, or flies off it.
    pub(super) fn finish(
        &self,
        step: &mut StepContext<'_>,
        active: &ActiveSet,
        entry: Entry,
    ) -> CatchUp {
        let awake = &active.bodies[self.ground as usize];
        let (id, weight) = (awake.entry.id.raw(), &step.solver.bodies[self.weight as usize]);
        let underfoot = self.is_underfoot.then_some(id);
        let own_way = weight.displacement().shift + self.up.times_far(self.separation);
        let velocity = step.timing.limited(weight.velocity()).metres();
        let Some(character) =
            step.state.character_of(entry).filter(|it| it.settings().rides_platforms)
        else {
            return CatchUp { underfoot, ..CatchUp::default() };
        };
        let inherits =
            step.state.motor(entry.id).is_some_and(|it| it.settings().inherits_platform_velocity);
        if inherits && self.is_thrown(step, character) {
            step.state.character_mut(entry).map(Character::leave_ground);
            with_motor(step.state, entry, |motor| {
                let vertical = velocity.project(self.up.vector());
                motor.inherit(velocity - vertical);
                motor.add_impulse(vertical);
            });
            let shift = Some(self.head_start.rest_of(own_way));
            return CatchUp { shift, carried: Some(Point::ZERO), underfoot };
        }
        // The foot follows a point of the body. The capsule's centre would swing much further on a
        // body that tips.
        let foot_way = step.space.broad_phase().kinematic(id).and_then(|collider| {
            let (from, to) = (&collider.now.transform, collider.next?.transform);
            let local = from.point_in(awake.placed.centre + self.arm);
            Some(to.point_out(local) - from.point_out(local))
        });
        let way = if self.is_underfoot { own_way } else { foot_way.unwrap_or_default() };
        CatchUp { shift: Some(self.head_start.rest_of(way)), carried: Some(way), underfoot }
    }

    /// Whether the body has slowed under a rising character, which would fly higher than it snaps to
    /// the ground. A slower one stays on, as on a lift that reverses or a bridge that bounces.
    fn is_thrown(&self, step: &StepContext<'_>, character: &Character) -> bool {
        let bodies = &step.solver.bodies;
        let speed = bodies[self.weight as usize].velocity().along_far(self.up);
        let parting = speed - bodies[self.ground as usize].velocity_at(self.arm).along_far(self.up);
        let gravity = self.gravity.max(Fx::ZERO);
        let (speed, snap) = (metres_of(speed), character.settings().snap_distance);
        speed > Fx::ZERO
            && speed * speed > gravity * snap * 2
            && parting > length_of(gravity) / (2 * step.timing.tick_rate)
    }
}

/// From a body's centre to where the foot touches it. On an edge that is not below the capsule.
fn foot_arm(body: &AwakeBody, coupled: &CoupledCharacter) -> Point {
    let (proxy, up) = (&coupled.proxy, coupled.up);
    let foot = shape_of(&CharacterProxy { length: 0, ..*proxy });
    let sweep = RelativeSweep { travel: Point::ZERO, margin: SPECULATIVE_DISTANCE, ..body.sweep() };
    // Of a compound's parts that touch the foot, the one that is most squarely under it.
    let mut best = None;
    body.placed.collide_shape(&foot, &sweep, |_, manifold| {
        let rise = manifold.normal.dot(up);
        if let Some(point) = manifold.points.first().filter(|_| rise < 0) {
            let rank = (point.separation > SPECULATIVE_DISTANCE / 8, rise);
            if best.is_none_or(|(best, _)| rank < best) {
                best = Some((rank, point.arm));
            }
        }
    });
    best.map(|(_, arm)| arm).unwrap_or_else(|| {
        let normal = Unit::of(coupled.character.ground_normal()).unwrap_or(up);
        proxy.centre - normal.times(proxy.radius + proxy.skin) - body.placed.centre
    })
}

/// What a light body touched in the last step, apart from characters.
struct Floor {
    is_touched: bool,
    /// Of the platform or the much heavier body that bore most of it. Else zero.
    velocity: Point,
    /// Of the heaviest body.
    mass: Fx,
}

impl Floor {
    const NONE: Self = Self { is_touched: false, velocity: Point::ZERO, mass: Fx::ZERO };

    fn under(step: &StepContext<'_>, active: &ActiveSet, body: &AwakeBody, own_mass: Fx) -> Self {
        let (state, centre) = (&*step.state, body.placed.centre);
        let (mut floor, mut greatest) = (Self::NONE, Fx::MIN);
        for contact in
            state.contacts.active.iter().filter(|it| it.key.part != ContactKey::CHARACTER)
        {
            let partner = contact.partner_of(body.entry.id).filter(|_| contact.is_touching != 0);
            let Some(partner) = partner else { continue };
            floor.is_touched = true;
            let velocity = match active.role_of(state, partner) {
                Role::MovingKinematic(index) => {
                    active.kinematics[index as usize].velocity_at(centre, &step.timing)
                }
                Role::Awake(index) => {
                    let other = &active.bodies[index as usize];
                    let mass = state.body_of(other.entry).map_or(Fx::ZERO, |it| it.0.mass());
                    floor.mass = floor.mass.max(mass);
                    if mass < own_mass * 8 {
                        continue;
                    }
                    step.solver.bodies[index as usize].velocity_at(centre - other.placed.centre)
                }
                _ => Point::ZERO,
            };
            if contact.impulse > greatest {
                (floor.velocity, greatest) = (step.timing.limited(velocity), contact.impulse);
            }
        }
        floor
    }
}

/// The sideways force, in newtons, with which the bodies that a character pushed in the last step
/// pushed back. Without it, pushing a crate on a raft would drive the raft.
fn reaction<'a>(
    step: &StepContext<'_>,
    coupled: &CoupledCharacter,
    bodies: impl Iterator<Item = &'a AwakeBody>,
) -> Vec3 {
    let (old, up) = (&step.state.contacts.active, coupled.up.vector());
    let contacts = bodies.flat_map(|body| &old[coupled.key(body.entry.id).find(old)]);
    let forces = contacts.filter_map(|contact| {
        let normal = contact.warm_start.normal();
        let is_beside = normal.dot(up).abs() <= END_ON;
        is_beside
            .then(|| -normal.project_on_plane(up) * contact.impulse * step.game.tick_rate as i32)
    });
    let most = coupled.character.settings().push_force.max(Fx::ZERO);
    forces.fold(Vec3::ZERO, |sum, force| sum + force).clamp_magnitude(most)
}
