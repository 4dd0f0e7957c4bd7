//! Two-way coupling between characters and bodies.
//!
//! A character has made its move when the bodies step, and they were solid to it. Where it meets a
//! body, the solver gets up to three contact constraints:
//!
//! - its legs, which push or hold with no more than its `push_force`;
//! - its mass, which takes the rest of an impact and is shoved by it;
//! - whatever is behind it, which stops the body once the character has no more room.
//!
//! The body's move then pushes the character as a kinematic collider's would, so the level wins.

use alloc::vec::Vec;

use super::active_set::{ActiveSet, Role};
use super::character_impulses::{CharacterImpulse, CharacterImpulses};
use super::contact_cache::ContactCache;
use super::context::StepContext;
use crate::body::{
    ContactConstraintDef, ContactManifold, ContactPoint, PlacedShape, RelativeSweep,
    SPECULATIVE_DISTANCE, SolverBody, StepTiming,
};
use crate::character::Character;
use crate::collision::{CharacterProxy, ColliderId, Filter};
use crate::math::units::{METRE, ONE, Point, Unit, length_of, metres_of, times};
use crate::math::{Fx, Vec3};
use crate::schema::ObjectId;
use crate::world::sim::CharacterIntent;
use crate::world::state::{ContactKey, Entry};

/// A body that presses down within 45 degrees of straight cannot move a grounded character aside.
const OVERHEAD: i64 = ONE / 10 * 7;
/// In steps of 2^-24.
const FOOT_FRICTION: i64 = 1 << 24;
/// Bounds how far around each body characters are looked for.
const MAX_LOOKAHEAD: i64 = 2 * METRE;

#[derive(Default)]
pub(super) struct CharacterCoupling {
    /// The characters near one body.
    near: Vec<(ObjectId, CharacterProxy)>,
}

struct NearbyCharacter {
    entry: Entry,
    character: Character,
    proxy: CharacterProxy,
    intent: CharacterIntent,
}

fn shape_of(proxy: &CharacterProxy) -> PlacedShape<'static> {
    PlacedShape::upright(proxy.centre, proxy.length, metres_of(proxy.radius + proxy.skin))
}

/// How far ahead of a character its legs reach.
fn lookahead(intent: &CharacterIntent, timing: &StepTiming) -> i64 {
    timing.travel(intent.wanted).length().min(MAX_LOOKAHEAD)
}

/// Queues the sleeping bodies that a moving character has just left, or is about to touch.
pub(super) fn wake_touched_by_characters(step: &StepContext<'_>, active: &mut ActiveSet) {
    if step.intents.is_empty() {
        return;
    }
    for key in step.state.contacts.iter().map(|contact| contact.key) {
        if key.part == ContactKey::CHARACTER && step.intent_of(key.other).is_some() {
            active.wake(step.state, key.body);
        }
    }
    for intent in step.intents {
        let Some(proxy) = step.space.broad_phase().character(intent.id.raw()) else { continue };
        let margin = lookahead(intent, &step.timing) + SPECULATIVE_DISTANCE;
        active.wake_touched(step, &proxy.aabb(margin), |body, surface, mask| {
            let sweep = RelativeSweep { travel: Point::ZERO, margin, slop: body.shape.slop() };
            surface.is_in(proxy.mask)
                && proxy.surface.is_in(mask)
                && body.touches_shape(&shape_of(proxy), &sweep)
        });
    }
}

impl CharacterCoupling {
    pub(super) fn add_contacts(
        &mut self,
        step: &mut StepContext<'_>,
        active: &mut ActiveSet,
        cache: &mut ContactCache,
        impulses: &mut CharacterImpulses,
    ) {
        if !step.space.broad_phase().has_characters() || active.bodies.is_empty() {
            return;
        }
        let ahead = step.intents.iter().map(|it| lookahead(it, &step.timing)).max().unwrap_or(0);
        for index in 0..active.bodies.len() {
            let body = &active.bodies[index];
            // A character on a platform has been carried, and the body beside it has not yet.
            let margin = Point::splat(ahead + SPECULATIVE_DISTANCE) + body.travel.map(i64::abs);
            self.near.clear();
            let aabb = body.aabb.grown(margin);
            step.space.broad_phase().characters_in(&aabb, body.mask, |id, proxy| {
                let id = ObjectId::from_raw(id);
                if body.surface.is_in(proxy.mask)
                    && !step.state.is_collision_ignored(body.entry.id, id)
                {
                    self.near.push((id, *proxy));
                }
            });
            self.near.sort_unstable_by_key(|it| it.0);
            for &(id, proxy) in &self.near {
                let Some(entry) = step.state.find_live(id) else { continue };
                let Some(&character) = step.state.character_of(entry) else { continue };
                let intent = step.intent_of(id).unwrap_or_default();
                let nearby = NearbyCharacter { entry, character, proxy, intent };
                ConstraintBuilder { step, active, cache, impulses }.add(index as u32, &nearby);
            }
        }
    }
}

/// Makes the constraints between one body and one character.
struct ConstraintBuilder<'a, 'step> {
    step: &'a mut StepContext<'step>,
    active: &'a mut ActiveSet,
    cache: &'a mut ContactCache,
    impulses: &'a mut CharacterImpulses,
}

impl ConstraintBuilder<'_, '_> {
    fn add_cold(&mut self, key: ContactKey, def: ContactConstraintDef<'_>) {
        self.cache.add_cold(self.step.solver, &self.step.state.contacts, key, def);
    }

    /// The second side of a contact with something that moves and does not give way.
    fn moving_at(&mut self, velocity: Point) -> Option<(u32, Point)> {
        let body = SolverBody::kinematic(velocity, &self.step.timing);
        Some((self.step.solver.add_body(body), Point::ZERO))
    }

    fn add(&mut self, index: u32, nearby: &NearbyCharacter) {
        let (awake, character) = (&self.active.bodies[index as usize], &nearby.character);
        let (mut shape, mut base) = (shape_of(&nearby.proxy), Point::ZERO);
        if let Some(ColliderId::Moving(id)) = character.ground_collider()
            && character.is_grounded()
        {
            let feet = nearby.proxy.centre;
            match self.active.role_of(self.step.state, ObjectId::from_raw(id)) {
                Role::Awake(ground) if ground == index => return self.add_weight(index, nearby),
                Role::Awake(ground) => {
                    let arm = feet - self.active.bodies[ground as usize].placed.centre;
                    base = self
                        .step
                        .timing
                        .limited(self.step.solver.bodies[ground as usize].velocity_at(arm));
                }
                Role::MovingKinematic(ground) => {
                    base = self.active.kinematics[ground as usize]
                        .velocity_at(feet, &self.step.timing);
                    shape.centre = shape.centre - self.step.timing.travel(base);
                }
                _ => {}
            }
        }
        let sweep = awake.sweep();
        let travel = sweep.travel - self.step.timing.travel(base);
        let sweep = RelativeSweep {
            travel,
            margin: sweep.margin + lookahead(&nearby.intent, &self.step.timing),
            ..sweep
        };
        awake.placed.clone().collide_shape(&shape, &sweep, |_, manifold| {
            self.add_side_contacts(index, nearby, manifold.clone(), base);
        });
    }

    /// `base` is the velocity of the character's ground.
    fn add_side_contacts(
        &mut self,
        index: u32,
        nearby: &NearbyCharacter,
        mut manifold: ContactManifold,
        base: Point,
    ) {
        let (entry, character, normal) = (nearby.entry, &nearby.character, manifold.normal);
        let (settings, rate) = (character.settings(), self.step.timing.tick_rate);
        let awake = &mut self.active.bodies[index as usize];
        awake.must_stay_awake |= nearby.intent.id == entry.id;
        let key = ContactKey { body: awake.entry.id, other: entry.id, part: ContactKey::CHARACTER };
        let (restitution, is_grounded) = (awake.restitution, character.is_grounded());
        let up = Unit::of(character.up()).unwrap_or(Unit::UP);
        let is_overhead = is_grounded && normal.dot(up) > OVERHEAD;
        let wanted = nearby.intent.wanted.along(normal).max(0);
        let retreat =
            (-nearby.intent.achieved.along(normal)).min(manifold.min_separation() * rate).max(0);

        if retreat == 0 && !is_overhead && (is_grounded || wanted > 0) {
            let velocity = base + normal.times(wanted);
            let (second, max_force) = (self.moving_at(velocity), Some(settings.push_force));
            let legs = ContactConstraintDef {
                second,
                restitution,
                max_force,
                ..ContactConstraintDef::new(&manifold, index)
            };
            self.add_cold(key, legs);
            if wanted > 0 {
                let base = base.along_far(normal);
                let push =
                    CharacterImpulse::Push { entry, body: index, direction: normal, base, wanted };
                self.impulses.push(push);
            }
        }
        let room = if is_overhead { Some(0) } else { self.room_behind(nearby, -normal) };
        let mut stop = manifold.clone();
        if !is_overhead {
            // A character that is backing away meets the body as it was before its move.
            manifold.points.iter_mut().for_each(|point| point.separation -= retreat / rate);
            let velocity = self.step.timing.limited(base - normal.times(retreat));
            let mass =
                SolverBody::point_mass(settings.mass, velocity, Vec3::ZERO, &self.step.timing);
            let is_pressed_down = is_grounded && up == Unit::UP && normal.y() > 0;
            let body = self.step.solver.add_body(if is_pressed_down {
                mass.with_locked_height()
            } else {
                mass
            });
            let second = Some((body, Point::ZERO));
            let def = ContactConstraintDef {
                second,
                restitution,
                ..ContactConstraintDef::new(&manifold, index)
            };
            self.add_cold(key, def);
            self.impulses.push(CharacterImpulse::Contact { entry, body, velocity });
        }
        if let Some(room) = room {
            stop.points.iter_mut().for_each(|point| point.separation += room);
            let (second, friction) =
                (self.moving_at(base), self.active.bodies[index as usize].friction);
            let friction = if is_overhead { friction } else { 0 };
            let def = ContactConstraintDef {
                second,
                friction,
                restitution,
                ..ContactConstraintDef::new(&stop, index)
            };
            self.cache.add(self.step.solver, &self.step.state.contacts, key, def);
        }
    }

    /// How far a character can give way along `away`, if something is near enough to matter.
    fn room_behind(&self, nearby: &NearbyCharacter, away: Unit) -> Option<i64> {
        let (character, proxy) = (&nearby.character, &nearby.proxy);
        let (ground, mut direction) = (character.ground_normal(), away.vector());
        if character.is_grounded() && direction.dot(ground) < Fx::ZERO {
            direction = direction.project_on_plane(ground);
        }
        let ends = [proxy.centre, proxy.centre.raised(proxy.length)].map(Point::metres);
        let filter = Filter::ALL.layers(proxy.mask).ignoring(nearby.entry.id.raw());
        let (radius, distance) = (metres_of(proxy.radius), metres_of(MAX_LOOKAHEAD));
        let hit = self.step.space.cast_capsule(ends, radius, direction, distance, filter)?;
        let direction = Unit::of(direction)?;
        let facing = -Unit::of(hit.normal)?.dot(direction);
        let object =
            self.step.state.object_of(hit.collider).and_then(|id| self.step.state.find_live(id));
        let body = object.and_then(|entry| self.step.state.body_of(entry));
        // A character slides along what it meets at a slant, and sweeps a lighter body along with it.
        if facing < ONE / 2 || body.is_some_and(|it| it.0.mass() < character.settings().mass) {
            return None;
        }
        let room = (length_of(hit.distance) - proxy.skin * ONE / facing).max(0);
        Some(times(room, direction.dot(away).max(0)))
    }

    /// A character that stands on a body is a mass that rests on it.
    fn add_weight(&mut self, index: u32, nearby: &NearbyCharacter) {
        let (character, proxy) = (&nearby.character, &nearby.proxy);
        let awake = &mut self.active.bodies[index as usize];
        awake.must_stay_awake |= nearby.intent.id == nearby.entry.id;
        let up = Unit::of(character.up()).unwrap_or(Unit::UP);
        let ground = Unit::of(character.ground_normal()).unwrap_or(up);
        let arm = proxy.centre - ground.times(proxy.radius + proxy.skin) - awake.placed.centre;
        let key = ContactKey {
            body: awake.entry.id,
            other: nearby.entry.id,
            part: ContactKey::CHARACTER,
        };

        let motor = self.step.state.motor(nearby.entry.id);
        let gravity = match (motor, self.step.state.body_of(awake.entry)) {
            (Some(it), _) => -character.up() * (it.settings().gravity * it.gravity_scale()),
            (None, body) => body.map_or(Vec3::ZERO, |it| it.0.gravity()),
        };
        let mut velocity =
            self.step.timing.limited(self.step.solver.bodies[index as usize].velocity_at(arm));
        // A light body that can roll or flip would spin up under the weight, and fling the character
        // as a turning platform does. So the foot holds it still, with friction.
        let (awake, mass) = (&self.active.bodies[index as usize], character.settings().mass);
        let own_mass = self.step.state.body_of(awake.entry).map_or(mass, |it| it.0.mass());
        let shape = awake.placed.shape;
        let is_pinned = own_mass < mass && (shape.can_roll() || shape.outer_radius < proxy.radius);
        self.active.bodies[index as usize].is_underfoot |=
            is_pinned && shape.outer_radius < proxy.radius;
        if is_pinned {
            velocity = up.times_far(velocity.along_far(up));
        }
        if nearby.intent.rise < 0 {
            // A much lighter body would skitter on the floor, so it takes only part of a landing.
            let fall = metres_of((nearby.intent.rise - velocity.along_far(up)).min(0));
            let share = (own_mass * 4 / mass).clamp(Fx::ZERO, Fx::ONE);
            velocity = velocity + up.times_far(length_of(fall * share));
        }
        let weight = SolverBody::point_mass(mass, velocity, gravity, &self.step.timing);
        let second = Some((self.step.solver.add_body(weight), Point::ZERO));
        let friction = if is_pinned { FOOT_FRICTION } else { 0 };
        let manifold = ContactManifold::single(-up, ContactPoint { arm, separation: 0 });
        self.cache.add(
            self.step.solver,
            &self.step.state.contacts,
            key,
            ContactConstraintDef {
                second,
                friction,
                ..ContactConstraintDef::new(&manifold, index)
            },
        );
    }
}
