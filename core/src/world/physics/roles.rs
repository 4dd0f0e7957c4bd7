//! What each object is to the physics step. The table lasts from step to step, so that only the
//! objects that have changed are looked at.

use alloc::vec::Vec;

use crate::stamps::RowStamps;
use crate::world::state::{CulledSet, Snapshot};

/// What an object is in this step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    None,
    /// With its index in `ActiveSet::bodies`.
    Awake(u32),
    Sleeping,
    /// A kinematic collider that stands still, or any collider that a client has culled.
    IdleKinematic,
    /// With its index in `ActiveSet::kinematics`.
    MovingKinematic(u32),
}

#[derive(Default)]
pub(super) struct Roles {
    seen: RowStamps,
    seen_culled: CulledSet,
    /// By the index of the object.
    roles: Vec<Role>,
    /// Likewise: the island of a sleeping body, or zero.
    islands: Vec<u64>,
    sleepers: usize,
    idle_kinematics: usize,
}

impl Roles {
    /// Lists the objects that need a role, in order.
    pub(super) fn list_changed(&mut self, state: &mut Snapshot, changed: &mut Vec<u32>) {
        let count = state.objects.entries.len();
        (count..self.roles.len()).for_each(|index| self.set(index, Role::None, 0));
        self.roles.resize(count, Role::None);
        self.islands.resize(count, 0);
        state.objects.stamp_changes();
        self.seen_culled.catch_up(&state.objects.culled, |index| self.seen.forget(index));
        changed.clear();
        state.objects.visit_changes(&mut self.seen, |index| changed.push(index as u32));
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Role {
        self.roles[index]
    }

    /// The role holds until the object changes, or is [`unsettled`](Self::unsettle).
    pub(super) fn set(&mut self, index: usize, role: Role, island: u64) {
        let old = core::mem::replace(&mut self.roles[index], role);
        let recount =
            |count, counted| count + usize::from(role == counted) - usize::from(old == counted);
        self.sleepers = recount(self.sleepers, Role::Sleeping);
        self.idle_kinematics = recount(self.idle_kinematics, Role::IdleKinematic);
        self.islands[index] = island;
    }

    /// Has the next step look at the object again.
    pub(super) fn unsettle(&mut self, index: usize) {
        self.seen.forget(index);
    }

    pub(super) const fn has_sleepers(&self) -> bool {
        self.sleepers > 0
    }

    pub(super) const fn has_idle_kinematics(&self) -> bool {
        self.idle_kinematics > 0
    }

    /// The indices of the bodies that sleep in these islands, which are sorted and not zero.
    pub(super) fn sleepers_in(&self, islands: &[u64]) -> impl Iterator<Item = u32> {
        let found = (0..).zip(&self.islands).filter(|(_, it)| islands.binary_search(it).is_ok());
        found.map(|(index, _)| index)
    }
}
