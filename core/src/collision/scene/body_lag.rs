//! Body lag: how characters meet bodies, which move later in a tick than they do.
//!
//! A train carries its rider before the crate beside the rider has moved. Met where it is, the crate
//! would be a wall that sweeps backward at the train's speed. So the scene keeps each character's
//! *lead*, which is how far platforms have taken it in this tick, and the character meets every body
//! shifted by that lead. When the bodies have been solved they catch up: each sweeps from its
//! shifted pose to its new one, and pushes the character only if it has not kept pace.

use alloc::vec::Vec;

use super::{CharacterProxy, ClosestHit, Hit, HitCollector, HitQuery, Scene, ShapeCast, Substep};
use crate::collision::narrow_phase::{Capsule, Primitive};
use crate::math::units::{Point, Unit};

/// Where the bodies are in the tick, compared with the characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BodyPhase {
    /// The bodies have moved, or there are none.
    #[default]
    InStep,
    /// The bodies have yet to move.
    Behind,
    /// The same while platforms move characters. Bodies go along with a character's lead, so none is
    /// in its way.
    Hidden,
    /// The bodies' moves are pending, and each lead fades over them.
    CatchingUp,
}

/// What a character does while the bodies catch up. Lengths are in 2^-24 m.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CatchUp {
    /// How far the character goes, in a straight line. With `None` it follows its carrier, if any.
    pub(crate) shift: Option<Point>,
    /// What it reports as carried, if it rides a body.
    pub(crate) carried: Option<Point>,
    /// A body under its feet that neither pushes nor turns it.
    pub(crate) underfoot: Option<u64>,
}

/// How one character meets bodies at one time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BodyView {
    /// Added to each body's position.
    pub(crate) offset: Point,
    is_hidden: bool,
    underfoot: Option<u64>,
}

impl BodyView {
    pub(crate) fn shows(&self, body: u64) -> bool {
        !self.is_hidden && self.underfoot != Some(body)
    }
}

/// Lasts from the start of a tick until the bodies have caught up, so none of it is state.
#[derive(Clone, Debug, Default)]
pub(crate) struct BodyLag {
    pub(crate) phase: BodyPhase,
    /// In order of the character's id, as are the catch-ups.
    leads: Vec<(u64, Point)>,
    catch_ups: Vec<(u64, CatchUp)>,
}

fn find<T: Copy>(sorted: &[(u64, T)], id: u64) -> Option<T> {
    sorted.binary_search_by_key(&id, |each| each.0).ok().map(|index| sorted[index].1)
}

fn set<T>(sorted: &mut Vec<(u64, T)>, id: u64, value: T) {
    match sorted.binary_search_by_key(&id, |each| each.0) {
        Ok(index) => sorted[index].1 = value,
        Err(index) => sorted.insert(index, (id, value)),
    }
}

impl BodyLag {
    /// Forgets all leads and catch-ups.
    pub(crate) fn reset(&mut self, phase: BodyPhase) {
        self.phase = phase;
        self.leads.clear();
        self.catch_ups.clear();
    }

    pub(crate) fn leads(&self) -> &[(u64, Point)] {
        &self.leads
    }

    pub(crate) fn lead_of(&self, character: u64) -> Point {
        find(&self.leads, character).unwrap_or_default()
    }

    pub(crate) fn set_lead(&mut self, character: u64, lead: Point) {
        set(&mut self.leads, character, lead);
    }

    pub(crate) fn catch_ups(&self) -> &[(u64, CatchUp)] {
        &self.catch_ups
    }

    pub(crate) fn catch_up_of(&self, character: u64) -> Option<CatchUp> {
        find(&self.catch_ups, character)
    }

    pub(crate) fn set_catch_up(&mut self, character: u64, catch_up: CatchUp) {
        set(&mut self.catch_ups, character, catch_up);
    }

    pub(crate) fn view(&self, character: u64, Substep { step, steps }: Substep) -> BodyView {
        let in_place = BodyView::default();
        match self.phase {
            BodyPhase::InStep => in_place,
            BodyPhase::Behind => BodyView { offset: self.lead_of(character), ..in_place },
            BodyPhase::Hidden => BodyView { is_hidden: true, ..in_place },
            BodyPhase::CatchingUp => self.catch_up_of(character).map_or(in_place, |it| BodyView {
                offset: self.lead_of(character).share(steps - step, steps),
                underfoot: it.underfoot,
                ..in_place
            }),
        }
    }
}

impl Scene {
    /// The first thing other than a body that the character `id` would meet along `direction`,
    /// within `distance`, if it had no skin.
    pub(crate) fn cast_past_bodies(
        &self,
        (id, proxy): (u64, &CharacterProxy),
        direction: Unit,
        distance: i64,
    ) -> Option<Hit> {
        let Capsule { axis, radius, .. } = proxy.capsule();
        let (cast, mut closest) =
            (ShapeCast { segment: axis, radius, direction }, ClosestHit::new(distance));
        closest.search(&cast, &self.level_colliders(), proxy.mask);
        let aabb = cast.aabb(closest.limit());
        self.kinematics.overlapping(&aabb, |slot| {
            let kinematic = &self.kinematics[slot];
            if kinematic.blocks(proxy.mask)
                && kinematic.collider.body_mask.is_none()
                && self.kinematics.id(slot) != id
                && !self.ignores(id, self.kinematics.id(slot))
            {
                closest.search(&cast, &self.kinematic_colliders(slot, Substep::START), proxy.mask);
            }
        });
        self.characters_near(&aabb, proxy.mask, |slot| {
            let (other, other_id) = (self.proxy(slot), self.characters.id(slot));
            if other_id != id && proxy.collides_with(other) && !self.ignores(id, other_id) {
                let capsule = other.capsule();
                closest.consider(&cast, self.character_owner(slot), Primitive::Capsule(&capsule));
            }
        });
        closest.hit()
    }
}
