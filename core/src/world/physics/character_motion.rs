//! A character's motion over the tick, as bodies meet it. Velocities are in steps of 2^-24 m/s.

use super::active_set::ActiveSet;
use super::context::StepContext;
use super::roles::Role;
use crate::body::{PlacedShape, StepTiming};
use crate::character::{Character, Motor};
use crate::collision::{CharacterProxy, ColliderId};
use crate::math::units::{METRE, Point, Unit, metres_of};
use crate::math::{Fx, Vec3};
use crate::schema::ObjectId;
use crate::world::game::NEEDS_DEPENETRATION;
use crate::world::sim::CharacterIntent;
use crate::world::state::{ContactKey, Entry, Snapshot};

/// Bounds how far around each body characters are looked for.
const MAX_LOOKAHEAD: i64 = 2 * METRE;

/// A character that takes part in the step.
pub(super) struct CoupledCharacter {
    pub(super) entry: Entry,
    pub(super) character: Character,
    /// Where bodies meet it: after its own moves, but without its lead.
    pub(super) proxy: CharacterProxy,
    /// How far platforms have carried and pushed it in this tick.
    pub(super) lead: Point,
    pub(super) up: Unit,
    pub(super) intent: CharacterIntent,
    /// Whether it or its surroundings have moved it, so that what it touches may not sleep.
    pub(super) has_moved: bool,
    /// The velocity that its surroundings give it.
    pub(super) base: Point,
    ground: Role,
    /// Whether it began the tick on a body and is now on none.
    has_left_a_body: bool,
}

/// The capsule, skin included.
pub(super) fn shape_of(proxy: &CharacterProxy) -> PlacedShape<'static> {
    PlacedShape::upright(proxy.centre, proxy.length, metres_of(proxy.radius + proxy.skin))
}

/// How far a character may reach beyond where it is: its legs by a stride, and its mass by what is
/// left of its move.
pub(super) fn lookahead(intent: &CharacterIntent, timing: &StepTiming) -> i64 {
    let mut speed = intent.walk.length();
    if intent.free != Point::ZERO {
        speed += (intent.walk + intent.free - intent.achieved).max_abs();
    }
    (speed / timing.tick_rate).min(MAX_LOOKAHEAD)
}

impl StepContext<'_> {
    /// Within the speed limit, which keeps it inside the narrow phase's bit budget.
    pub(super) fn lead_of(&self, id: ObjectId) -> Point {
        let lead = self.space.body_lag().lead_of(id.raw());
        if lead.is_within(METRE / 64) {
            lead
        } else {
            self.timing.travel(self.timing.velocity(lead))
        }
    }

    pub(super) fn has_moved(&self, id: ObjectId) -> bool {
        self.intent_of(id).is_some() || self.lead_of(id) != Point::ZERO
    }
}

impl CoupledCharacter {
    pub(super) fn new(step: &StepContext<'_>, active: &ActiveSet, id: ObjectId) -> Option<Self> {
        let entry = step.state.find_live(id)?;
        let character = *step.state.character_of(entry)?;
        let (proxy, lead) = (*step.space.broad_phase().character(id.raw())?, step.lead_of(id));
        let ground_id = match character.ground_collider() {
            Some(ColliderId::Moving(id)) if character.is_grounded() => ObjectId::from_raw(id),
            _ => ObjectId::NONE,
        };
        // The moves of a character that has since been put elsewhere say nothing about where it is.
        let was_put = step.state.objects.header(entry).part_flags & NEEDS_DEPENETRATION != 0
            && !character.is_settled();
        let intent = step.intent_of(id).filter(|_| !was_put);
        let intent = intent.unwrap_or_else(|| CharacterIntent::standing(id, ground_id));
        let [ground, before] = [ground_id, intent.ground].map(|id| active.role_of(step.state, id));
        let up = Unit::of(character.up()).unwrap_or(Unit::UP);
        let base = match ground {
            // The platform moved after the last step, and so gave no lead.
            Role::MovingKinematic(index) if lead == Point::ZERO && before == ground => {
                active.kinematics[index as usize].velocity_at(proxy.centre, &step.timing)
            }
            _ => step.timing.velocity(lead),
        };
        Some(Self {
            entry,
            character,
            proxy: CharacterProxy { centre: proxy.centre - lead, ..proxy },
            lead,
            up,
            intent,
            has_moved: step.has_moved(id),
            base,
            ground,
            has_left_a_body: matches!(before, Role::Awake(_)) && !matches!(ground, Role::Awake(_)),
        })
    }

    /// The index of the awake body that it stands on.
    pub(super) const fn ground_body(&self) -> Option<u32> {
        if let Role::Awake(index) = self.ground { Some(index) } else { None }
    }

    pub(super) const fn key(&self, body: ObjectId) -> ContactKey {
        ContactKey { body, other: self.entry.id, part: ContactKey::CHARACTER }
    }

    pub(super) fn sideways(&self, vector: Point) -> Point {
        vector - self.up.times_far(vector.along_far(self.up))
    }

    /// What the body that it has left would have added to its velocity, had that moved first as a
    /// platform does.
    pub(super) fn missed_ride(&self) -> Point {
        let CharacterIntent { drift, free, lift, .. } = self.intent;
        if !self.has_left_a_body {
            Point::ZERO
        } else if self.character.is_grounded() || free.along_far(self.up) > 0 {
            self.sideways(drift) + self.up.times_far(lift)
        } else {
            drift
        }
    }

    /// The way that goes with [`missed_ride`](Self::missed_ride). A jump has had its lift already.
    pub(super) fn owed(&self, timing: &StepTiming) -> Point {
        if !self.has_left_a_body {
            return Point::ZERO;
        }
        timing.travel(self.missed_ride() - self.up.times_far(self.intent.lift))
    }

    /// The downward velocity of the body that it has left, if it has left one.
    pub(super) fn descent(&self) -> Option<Vec3> {
        let speed = self.missed_ride().along_far(self.up).min(0);
        self.has_left_a_body.then(|| self.up.times_far(speed).metres())
    }

    /// Its walk, tilted to follow its ground.
    pub(super) fn stride(&self) -> Point {
        let (walk, normal) = (self.intent.walk.metres(), self.character.ground_normal());
        let rise = normal.dot(self.up.vector());
        if !self.character.is_grounded() || rise < Fx::from_ratio(1, 16) {
            return self.intent.walk;
        }
        Point::of(walk - self.up.vector() * (walk.dot(normal) / rise))
    }
}

pub(super) fn with_motor(state: &mut Snapshot, entry: Entry, change: impl FnOnce(&mut Motor)) {
    if let Some(offset) = state.prefab_type(entry).parts.motor {
        change(state.objects.part_mut(entry, offset));
    }
}
