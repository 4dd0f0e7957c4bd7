//! Two-way coupling between characters and bodies: finds the pairs, and runs the parts in order.
//!
//! A character has made its move when the bodies step, and they were solid to it. The solver then
//! goes over the same tick with the character as a point mass: `character_support` rests it on the
//! body that it rides, and `character_contacts` has it meet all others. Last, the bodies sweep to
//! their new poses while the character makes whatever is left of its move. That pushes the character
//! as a kinematic collider would, so the level always wins.

use alloc::vec::Vec;

use super::active_set::ActiveSet;
use super::character_contacts::{CharacterMass, Push, SideContacts, Touch};
use super::character_motion::{CoupledCharacter, lookahead, shape_of, with_motor};
use super::character_support::Support;
use super::contact_cache::ContactCache;
use super::context::StepContext;
use super::roles::Role;
use crate::body::{RelativeSweep, SPECULATIVE_DISTANCE};
use crate::collision::{CatchUp, CharacterProxy, ColliderId};
use crate::math::Vec3;
use crate::math::units::{METRE, Point, length_of, metres_of};
use crate::schema::ObjectId;
use crate::world::state::{ContactKey, Entry, Snapshot};

/// A body that could move a character by less in a tick wakes nothing beyond the character.
const LEAST_SHOVE: i64 = METRE / 1000;
/// Bounds how far around a character bodies are looked for: 480 m/s at 60 ticks a second.
const MAX_SHOVE: i64 = 8 * METRE;

/// An awake body near a character.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    character: ObjectId,
    body: u32,
    /// How far the body could carry or shove the character in this tick.
    shove: i64,
}

/// What the solver holds of one character.
struct Coupling {
    entry: Entry,
    support: Option<Support>,
    mass: Option<CharacterMass>,
    /// The ride that it has missed by leaving a body before that moved.
    owed: Point,
    /// Set if it has ridden a body in this tick: the downward velocity to keep if it now falls.
    descent: Option<Vec3>,
}

#[derive(Default)]
pub(super) struct CharacterCoupling {
    /// How far any character can be from where bodies will meet it, or reach beyond.
    margin: i64,
    /// How many awake bodies have been paired.
    paired: usize,
    pairs: Vec<Pair>,
    touches: Vec<Touch>,
    couplings: Vec<Coupling>,
    pushes: Vec<Push>,
}

impl CharacterCoupling {
    /// Queues the sleeping bodies that a moving character has just left, or is about to touch.
    pub(super) fn begin(&mut self, step: &StepContext<'_>, active: &mut ActiveSet) {
        (self.margin, self.paired) = (0, 0);
        self.pairs.clear();
        let leads = step.space.body_lag().leads();
        if !active.has_sleepers() || (step.intents.is_empty() && leads.is_empty()) {
            return;
        }
        for key in step.state.contacts.active.iter().map(|contact| contact.key) {
            if key.part == ContactKey::CHARACTER && step.has_moved(key.other) {
                active.wake(step.state, key.body);
            }
        }
        for intent in step.intents {
            wake_near(step, active, intent.id, lookahead(intent, &step.timing));
        }
        for id in leads.iter().map(|&(id, _)| ObjectId::from_raw(id)) {
            if step.intent_of(id).is_none() {
                wake_near(step, active, id, 0);
            }
        }
    }

    /// Pairs the bodies that have just woken with the characters near them, and queues the sleepers
    /// that those characters could be carried or shoved into.
    pub(super) fn pair_woken(&mut self, step: &StepContext<'_>, active: &mut ActiveSet) {
        let (broad_phase, first) = (step.space.broad_phase(), self.pairs.len());
        if !broad_phase.has_characters() || self.paired == active.bodies.len() {
            return;
        } else if self.paired == 0 {
            let ahead = step.intents.iter().map(|it| lookahead(it, &step.timing)).max();
            let lead = step.space.body_lag().leads().iter().map(|it| it.1.max_abs()).max();
            self.margin = ahead.unwrap_or(0) + lead.unwrap_or(0) + SPECULATIVE_DISTANCE;
        }
        for (index, body) in (0..).zip(&active.bodies).skip(self.paired) {
            let aabb = body.aabb.grown(Point::splat(self.margin));
            broad_phase.characters_in(&aabb, body.mask, |id, proxy| {
                let character = ObjectId::from_raw(id);
                if body.surface.is_in(proxy.mask)
                    && !step.state.is_collision_ignored(body.entry.id, character)
                {
                    let shove = shove_of(step, active, index, character);
                    self.pairs.push(Pair { character, body: index, shove });
                }
            });
        }
        self.paired = active.bodies.len();
        for pair in self.pairs[first..].iter().filter(|pair| pair.shove > 0) {
            wake_near(step, active, pair.character, pair.shove);
        }
    }

    pub(super) fn add_contacts(
        &mut self,
        step: &mut StepContext<'_>,
        active: &mut ActiveSet,
        cache: &mut ContactCache,
    ) {
        self.couplings.clear();
        self.pushes.clear();
        if active.bodies.is_empty() {
            return;
        }
        self.complete_pairs(step, active);
        for pairs in self.pairs.chunk_by(|a, b| a.character == b.character) {
            let Some(mut coupled) = CoupledCharacter::new(step, active, pairs[0].character) else {
                continue;
            };
            let others = pairs.iter().map(|pair| pair.body);
            let support = Support::add(step, active, cache, &mut coupled, others.clone());
            let shove = pairs.iter().map(|pair| pair.shove).max().unwrap_or(0);
            self.touches.clear();
            for body in others.filter(|&body| Some(body) != coupled.ground_body()) {
                Touch::find(step, active, &coupled, (body, shove), &mut self.touches);
            }
            let (pushes, weight) = (&mut self.pushes, support.as_ref().map(Support::weight));
            let contacts = SideContacts { step, active, cache, coupled: &coupled, pushes, weight };
            let mass = contacts.add(&self.touches);
            let (owed, descent) = (coupled.owed(&step.timing), coupled.descent());
            self.couplings.push(Coupling { entry: coupled.entry, support, mass, owed, descent });
        }
    }

    /// Adds the bodies that characters have left or could be shoved into, and sorts the pairs.
    fn complete_pairs(&mut self, step: &StepContext<'_>, active: &ActiveSet) {
        let broad_phase = step.space.broad_phase();
        for intent in step.intents.iter().filter(|intent| !intent.ground.is_none()) {
            if let Role::Awake(body) = active.role_of(step.state, intent.ground) {
                self.pairs.push(Pair { character: intent.id, body, shove: 0 });
            }
        }
        self.sort_pairs();
        let (count, mut start) = (self.pairs.len(), 0);
        while start < count {
            let character = self.pairs[start].character;
            let own = self.pairs[start..count].iter().take_while(|it| it.character == character);
            let shove = own.clone().map(|pair| pair.shove).max().unwrap_or(0);
            start += own.count();
            let Some(proxy) = broad_phase.character(character.raw()).filter(|_| shove > 0) else {
                continue;
            };
            broad_phase.colliders_in(&proxy.aabb(shove + self.margin), |id| {
                if let Role::Awake(body) = active.role_of(step.state, ObjectId::from_raw(id)) {
                    self.pairs.push(Pair { character, body, shove: 0 });
                }
            });
        }
        self.sort_pairs();
    }

    /// Of two equal pairs, the one that knows its shove stays.
    fn sort_pairs(&mut self) {
        self.pairs.sort_unstable_by_key(|pair| (pair.character, pair.body, -pair.shove));
        self.pairs.dedup_by_key(|pair| (pair.character, pair.body));
    }

    /// After the bodies have been given their moves: passes what the solver found on to the motors,
    /// and tells the space what each character does while the bodies catch up.
    pub(super) fn store(&mut self, step: &mut StepContext<'_>, active: &ActiveSet) {
        self.pushes.iter().for_each(|push| push.keep_up(step));
        for coupling in &mut self.couplings {
            let mut catch_up = CatchUp::default();
            if let Some(support) = &coupling.support {
                catch_up = support.finish(step, active, coupling.entry);
                coupling.descent = catch_up.carried.map(|_| support.descent(step));
            }
            let rest = coupling.mass.as_ref().and_then(|mass| mass.finish(step, coupling.entry));
            let rest = rest.unwrap_or(coupling.owed);
            if rest != Point::ZERO {
                catch_up.shift = Some(catch_up.shift.unwrap_or_default() + rest);
            }
            let (id, lag) = (coupling.entry.id.raw(), step.space.body_lag_mut());
            let has_ride = catch_up.shift.is_some_and(|shift| shift != Point::ZERO);
            if has_ride || catch_up.underfoot.is_some() || lag.lead_of(id) != Point::ZERO {
                lag.set_catch_up(id, catch_up);
            }
        }
    }

    /// After the bodies have caught up. A rider that has come off a body goes on as that did: it
    /// would otherwise hang for a moment below whatever it had landed on in mid-air.
    pub(super) fn release_riders(&self, state: &mut Snapshot, tick_rate: u32) {
        for coupling in &self.couplings {
            let (entry, Some(descent)) = (coupling.entry, coupling.descent) else { continue };
            let Some(character) = state.character_of(entry).filter(|it| !it.is_grounded()) else {
                continue;
            };
            let (has_left, up) = (coupling.support.is_none(), character.up());
            let carried = (character.carried() * tick_rate as i32).project_on_plane(up);
            with_motor(state, entry, |motor| {
                if !has_left {
                    motor.inherit(carried);
                }
                motor.add_impulse(descent);
            });
        }
    }
}

/// Queues the sleeping bodies within `reach` of the way that its surroundings have taken a character.
fn wake_near(step: &StepContext<'_>, active: &mut ActiveSet, id: ObjectId, reach: i64) {
    let proxy = step.space.broad_phase().character(id.raw());
    let Some(proxy) = proxy.filter(|_| active.has_sleepers()) else { return };
    let (lead, margin) = (step.lead_of(id), reach + SPECULATIVE_DISTANCE);
    let start = CharacterProxy { centre: proxy.centre - lead, ..*proxy };
    active.wake_touched(step, &proxy.aabb(margin + lead.max_abs()), |body, surface, mask| {
        let sweep = RelativeSweep { travel: -lead, margin, slop: body.shape.slop() };
        surface.is_in(proxy.mask)
            && proxy.surface.is_in(mask)
            && body.touches_shape(&shape_of(&start), &sweep)
    });
}

/// A body takes its rider all of its way, and anyone else by its share of the two masses.
fn shove_of(step: &StepContext<'_>, active: &ActiveSet, index: u32, id: ObjectId) -> i64 {
    let body = &active.bodies[index as usize];
    let travel = (body.travel - step.lead_of(id)).length() + body.sweep_margin;
    let character = step.state.find_live(id).and_then(|entry| step.state.character_of(entry));
    let (Some(character), Some((own, _))) = (character, step.state.body_of(body.entry)) else {
        return 0;
    };
    let is_ridden = character.ground_collider() == Some(ColliderId::Moving(body.entry.id.raw()));
    let share = own.mass() / (own.mass() + character.settings().mass.abs());
    let shove = if is_ridden { travel } else { length_of(metres_of(travel) * share) };
    if shove < LEAST_SHOVE { 0 } else { shove.min(MAX_SHOVE) }
}
