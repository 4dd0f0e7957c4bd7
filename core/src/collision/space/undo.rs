//! An undo log for a space's kinematic colliders. The world cannot restore them by itself, since
//! only the space knows where a pending move starts.

use alloc::vec::Vec;

use super::Space;
use crate::collision::scene::KinematicCollider;
use crate::collision::shapes::Collider;
use crate::math::Pose;
use crate::math::units::Point;

/// Where a collider is, and where its pending move ends.
#[derive(Clone, Copy, Debug)]
struct PoseState {
    now: Pose,
    next: Option<Pose>,
}

impl PoseState {
    fn of(kinematic: &KinematicCollider) -> Self {
        Self { now: kinematic.now.pose, next: kinematic.next.as_ref().map(|next| next.pose) }
    }
}

/// What was under an id before a change.
#[derive(Clone, Debug)]
enum Previous {
    Nothing,
    Same(PoseState),
    Other(Collider, PoseState),
    /// The id is a character's, which had this lead over the bodies.
    Lead(Point),
}

#[derive(Clone, Debug, Default)]
pub(super) struct UndoLog {
    is_on: bool,
    changes: Vec<(u64, Previous)>,
}

impl UndoLog {
    /// Call this before changing a collider's pose or its pending move.
    #[inline]
    pub(super) fn note_move(&mut self, id: u64, kinematic: &KinematicCollider) {
        if self.is_on {
            self.changes.push((id, Previous::Same(PoseState::of(kinematic))));
        }
    }

    /// Call this before changing a character's lead.
    pub(super) fn note_lead(&mut self, character: u64, lead: Point) {
        if self.is_on {
            self.changes.push((character, Previous::Lead(lead)));
        }
    }

    /// Call this after adding, replacing or removing a collider. `old` is what was there.
    #[inline]
    pub(super) fn note_swap(&mut self, id: u64, old: Option<KinematicCollider>) {
        if self.is_on {
            let previous = old.map(|old| (PoseState::of(&old), old.collider));
            let previous =
                previous.map_or(Previous::Nothing, |(state, it)| Previous::Other(it, state));
            self.changes.push((id, previous));
        }
    }
}

impl Space {
    /// From now on, adding, moving and removing colliders can be undone.
    #[inline(always)]
    pub(crate) fn begin_changes(&mut self) {
        self.undo_log.is_on = true;
    }

    /// Keeps what has changed since [`begin_changes`](Self::begin_changes).
    #[inline(always)]
    pub(crate) fn keep_changes(&mut self) {
        self.undo_log.is_on = false;
        if !self.undo_log.changes.is_empty() {
            self.undo_log.changes.clear();
        }
    }

    /// Puts the colliders and their pending moves back as they were then.
    pub(crate) fn undo_changes(&mut self) {
        self.undo_log.is_on = false;
        while let Some((id, previous)) = self.undo_log.changes.pop() {
            let state = match previous {
                Previous::Nothing => {
                    self.remove_collider(id);
                    continue;
                }
                Previous::Lead(lead) => {
                    self.scene.body_lag.set_lead(id, lead);
                    continue;
                }
                Previous::Same(state) => {
                    self.place_collider(id, state.now);
                    state
                }
                Previous::Other(collider, state) => {
                    self.set_collider(id, &collider, state.now);
                    state
                }
            };
            self.move_collider(id, state.next.unwrap_or(state.now));
        }
    }
}
