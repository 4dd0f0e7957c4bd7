//! What the game has asked a client to predict. It outlasts a change of role.

use alloc::vec::Vec;

use crate::math::Fx;
use crate::net::PredictionMode;
use crate::world::{Game, PrefabId, Reach, RewindMode};

#[derive(Default)]
pub(crate) struct PredictionScope {
    /// In metres, or zero for no limit.
    pub radius: Fx,
    /// Those that are not `Near`.
    modes: Vec<(PrefabId, PredictionMode)>,
}

impl PredictionScope {
    pub(crate) fn set_mode(&mut self, prefab: PrefabId, mode: PredictionMode) {
        self.modes.retain(|&(other, _)| other != prefab);
        self.modes.extend((mode != PredictionMode::Near).then_some((prefab, mode)));
    }

    pub(crate) fn may_cull(&self) -> bool {
        self.radius > Fx::ZERO || self.modes.iter().any(|it| it.1 == PredictionMode::OnContact)
    }

    /// That of each prefab in order, with `share` of the radius.
    pub(crate) fn reaches(&self, game: &Game, share: Fx) -> impl Iterator<Item = Reach> {
        game.prefab_ids().map(move |prefab| {
            match self.modes.iter().find(|it| it.0 == prefab).map(|it| it.1).unwrap_or_default() {
                PredictionMode::OnContact => Reach::Nowhere,
                PredictionMode::Near
                    if self.radius > Fx::ZERO
                        && game.rewind_mode(prefab) != RewindMode::Predicted =>
                {
                    Reach::Within(self.radius * share)
                }
                PredictionMode::Near | PredictionMode::Always => Reach::Anywhere,
            }
        })
    }
}
