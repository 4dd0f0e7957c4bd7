//! The contact cache: matches this step's manifolds with the last step's, for warm starting and for
//! the events of contacts that begin and end.

use alloc::vec::Vec;

use super::active_set::ActiveSet;
use super::contact_directory::Directory;
use super::context::StepContext;
use super::roles::Role;
use crate::body::{ContactConstraintDef, SPECULATIVE_DISTANCE, Solver};
use crate::math::Fx;
use crate::math::units::{METRE, ONE};
use crate::sorted::insert_sorted;
use crate::world::state::{ContactBatch, ContactKey, MAX_CONTACTS, PersistentContact, Snapshot};

/// A contact whose normal has turned further since the last tick gets no warm start: 25 degrees.
const SAME_CONTACT: i64 = ONE / 10 * 9;
/// With one threshold a resting contact would flicker. So two things begin to touch within a
/// millimetre, and part beyond a centimetre.
const TOUCHING: [i64; 2] = [METRE / 1000, SPECULATIVE_DISTANCE / 2];

#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactEvent {
    pub(crate) contact: PersistentContact,
    /// Otherwise it has ended.
    pub(crate) has_begun: bool,
}

/// A constraint in the solver that is to become a persistent contact.
#[derive(Clone, Copy)]
struct NewContact {
    constraint: u32,
    key: ContactKey,
    was_touching: bool,
    can_warm_start: bool,
}

#[derive(Default)]
pub(super) struct ContactCache {
    added: Vec<NewContact>,
    sorted: Vec<NewContact>,
    /// Of the old contacts, and later of the new ones.
    directory: Directory,
    /// By old contact: whether a new one has taken its impulses.
    is_matched: Vec<bool>,
    solved: Vec<PersistentContact>,
    /// Those of sleeping bodies that stay in the active list.
    kept: Vec<PersistentContact>,
    batch: ContactBatch,
    events: Vec<ContactEvent>,
}

impl ContactCache {
    pub(super) fn begin(&mut self, state: &mut Snapshot, active: &ActiveSet) {
        state.contacts.activate(active.bodies.iter().map(|it| it.entry.id), &mut self.batch);
        self.directory.count(state.contacts.active.iter().map(|it| it.key));
        self.added.clear();
        self.is_matched.clear();
        self.is_matched.resize(state.contacts.active.len(), false);
    }

    /// Gives the solver a contact, warm started from the most similar of its key's old ones.
    pub(super) fn add(
        &mut self,
        solver: &mut Solver,
        old: &[PersistentContact],
        key: ContactKey,
        def: ContactConstraintDef<'_>,
    ) {
        let (range, manifold) = (self.directory.find(key, old), def.manifold);
        let was_touching = is_touching(&old[range.clone()]);
        let (extent, has_choice) = (&solver.bodies[def.first as usize].extent, range.len() > 1);
        let is_usable = |&index: &usize| {
            old[index].can_warm_start != 0
                && !self.is_matched[index]
                && old[index].warm_start.normal_cosine(manifold.normal) > SAME_CONTACT
        };
        let mismatch = |&index: &usize| {
            if has_choice { old[index].warm_start.mismatch(manifold, extent) } else { 0 }
        };
        let warm_start = range.filter(is_usable).min_by_key(mismatch).map(|index| {
            self.is_matched[index] = true;
            &old[index].warm_start
        });
        let constraint = solver.add_contact(&ContactConstraintDef { warm_start, ..def });
        self.added.push(NewContact { constraint, key, was_touching, can_warm_start: true });
    }

    /// The same with no warm start: the contact is kept only to be reported.
    pub(super) fn add_cold(
        &mut self,
        solver: &mut Solver,
        old: &[PersistentContact],
        key: ContactKey,
        def: ContactConstraintDef<'_>,
    ) {
        let was_touching = is_touching(&old[self.directory.find(key, old)]);
        let constraint = solver.add_contact(&def);
        self.added.push(NewContact { constraint, key, was_touching, can_warm_start: false });
    }

    pub(super) fn events(&self) -> &[ContactEvent] {
        &self.events
    }

    /// Replaces the contacts of all that is awake, and lists the events.
    pub(super) fn store(&mut self, step: &mut StepContext<'_>, active: &ActiveSet) {
        self.events.clear();
        self.read_solver(step.solver);
        let state = &*step.state;
        debug_assert!(
            state.has_culled()
                || state.contacts.iter().filter(|it| !is_asleep(it, state, active)).count()
                    == state
                        .contacts
                        .active
                        .iter()
                        .filter(|it| !is_asleep(it, state, active))
                        .count()
        );
        self.make_room(state, active);
        self.kept.clear();
        self.batch.contacts.clear();
        let (mut old, mut new) = (&state.contacts.active[..], &self.solved[..]);
        loop {
            let key = match (old.first(), new.first()) {
                (Some(old), Some(new)) if old.key <= new.key => old.key,
                (_, Some(only)) | (Some(only), None) => only.key,
                (None, None) => break,
            };
            let (before, now) = (take_run(&mut old, key), take_run(&mut new, key));
            if now.is_empty() && is_asleep(&before[0], state, active) {
                let is_settled = is_settled(key, state, active);
                if is_settled { &mut self.batch.contacts } else { &mut self.kept }.extend(before);
            } else if is_touching(before) != is_touching(now) {
                self.events.extend(event_between(before, now));
            }
        }
        insert_sorted(&mut self.solved, &self.kept);
        core::mem::swap(&mut step.state.contacts.active, &mut self.solved);
        step.state.contacts.set_aside(&mut self.batch);
    }

    /// A state holds only so many contacts. The rest have been solved, and are forgotten: first those
    /// that do not touch.
    fn make_room(&mut self, state: &Snapshot, active: &ActiveSet) {
        if self.solved.len() + state.contacts.len() > MAX_CONTACTS {
            let asleep = state.contacts.iter().filter(|it| is_asleep(it, state, active)).count();
            if self.solved.len() + asleep > MAX_CONTACTS {
                self.solved.retain(|contact| contact.is_touching != 0);
                self.solved.truncate(MAX_CONTACTS - asleep);
            }
        }
    }

    /// Fills `solved`, in order of key.
    fn read_solver(&mut self, solver: &Solver) {
        self.solved.clear();
        self.directory.sort(&self.added, &mut self.sorted, |added| (added.key, added.constraint));
        for (place, added) in self.sorted.iter().enumerate() {
            self.sorted.get(place + 4).inspect(|later| solver.prefetch_contact(later.constraint));
            let (key, result) = (added.key, solver.result(added.constraint));
            let is_near = result.separation <= TOUCHING[usize::from(added.was_touching)];
            let before = self.solved.last_mut().filter(|contact| contact.key == key);
            let contact = PersistentContact {
                key,
                ordinal: before.as_ref().map_or(0, |contact| contact.ordinal + 1),
                is_touching: (result.has_pushed || is_near).into(),
                can_warm_start: added.can_warm_start.into(),
                speed: result.speed,
                impulse: result.impulse,
                warm_start: solver.warm_start(added.constraint),
            };
            match before.filter(|_| key.part == ContactKey::CHARACTER) {
                Some(whole) => whole.include(&contact),
                None => self.solved.push(contact),
            }
        }
    }
}

fn is_touching(contacts: &[PersistentContact]) -> bool {
    contacts.iter().fold(0, |any, contact| any | contact.is_touching) != 0
}

/// Splits off the contacts at the start that have this key.
#[inline]
fn take_run<'a>(
    contacts: &mut &'a [PersistentContact],
    key: ContactKey,
) -> &'a [PersistentContact] {
    let count = contacts.iter().take_while(|contact| contact.key == key).count();
    contacts.split_off(..count).unwrap_or_default()
}

/// From one key's contacts before and after the step.
fn event_between(before: &[PersistentContact], now: &[PersistentContact]) -> Option<ContactEvent> {
    let is_touching = |contact: &&PersistentContact| contact.is_touching != 0;
    let [mut before, now] = [before, now].map(|contacts| contacts.iter().filter(is_touching));
    match (before.next(), now.clone().max_by_key(|contact| contact.impulse)) {
        (Some(&last), None) => {
            let contact = PersistentContact { speed: Fx::ZERO, impulse: Fx::ZERO, ..last };
            Some(ContactEvent { contact, has_begun: false })
        }
        (None, Some(&hardest)) => {
            let impulse = now.map(|contact| contact.impulse).sum();
            Some(ContactEvent {
                contact: PersistentContact { impulse, ..hardest },
                has_begun: true,
            })
        }
        _ => None,
    }
}

/// Whether the contact belongs to a sleeping body, and so stays as it is.
fn is_asleep(contact: &PersistentContact, state: &Snapshot, active: &ActiveSet) -> bool {
    let ContactKey { body, other, .. } = contact.key;
    active.role_of(state, body) == Role::Sleeping
        && (other.is_none() || !matches!(active.role_of(state, other), Role::Awake(_)))
}

/// Whether a sleeping contact can be set aside. One with a character is needed when that moves.
fn is_settled(key: ContactKey, state: &Snapshot, active: &ActiveSet) -> bool {
    key.part != ContactKey::CHARACTER
        && (key.other.is_none()
            || matches!(active.role_of(state, key.other), Role::Sleeping | Role::IdleKinematic))
}
