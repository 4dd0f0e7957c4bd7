//! What a [`View`] tells the game about one object.

use super::View;
use crate::math::Pose;
use crate::world::{Behaviour, ObjectId, PlayerId, PrefabId, Snapshot, TickTime};

/// An object's render state: how it is drawn on this frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "render state")]
pub struct Shown {
    /// The object.
    pub id: ObjectId,
    /// What to draw for it.
    pub prefab: PrefabId,
    /// Where to draw it.
    pub pose: Pose,
    /// The player who controls it, or nobody.
    pub owner: PlayerId,
    /// Whether that player is on this machine.
    pub is_owner: bool,
}

/// What `UpdateView` works with: a [`Shown`] object, to which it dereferences, and its state.
#[derive(Clone, Copy, Debug)]
pub struct ViewObject<'a> {
    pub(super) view: &'a View,
    pub(super) shown: &'a Shown,
    pub(super) predicted: &'a Snapshot,
    pub(super) verified: &'a Snapshot,
}

impl ViewObject<'_> {
    /// The time at which it is drawn: see [`View::time`].
    pub fn time(&self) -> TickTime {
        self.view.time(self.id).unwrap_or_default()
    }

    /// The STATE of its behaviour `B` that belongs with its pose: see [`View::state`].
    pub fn state<B: Behaviour>(&self) -> Option<B::State> {
        self.view.state::<B>(self.id)
    }

    /// The same, blended between ticks: see [`View::blended_state`].
    pub fn blended_state<B: Behaviour>(&self) -> Option<B::State> {
        self.view.blended_state::<B>(self.id)
    }

    /// The STATE of its behaviour `B` at the latest tick. `None` if it does not exist there.
    pub fn predicted<B: Behaviour>(&self) -> Option<B::State> {
        self.predicted.get::<B>(self.id)
    }

    /// The same at the last verified tick.
    pub fn verified<B: Behaviour>(&self) -> Option<B::State> {
        self.verified.get::<B>(self.id)
    }
}

impl core::ops::Deref for ViewObject<'_> {
    type Target = Shown;

    fn deref(&self) -> &Shown {
        self.shown
    }
}
