//! Client-side prediction and rollback, with two worlds. The verified world steps each sealed tick
//! once, and the predicted world runs ahead on predicted input.
//!
//! On a misprediction, the verified world is copied into the predicted one, which simulates the
//! later ticks again. So unlike GGPO there is no ring of saved states to roll back to, only a ring
//! of inputs.
//!
//! A prediction from which objects were culled is never kept, even if its input was right. Those
//! objects would grow stale, and the events of its ticks are not the verified ones.

use alloc::vec::Vec;

use super::culling::Culling;
use super::local_players::LocalPlayers;
use crate::net::endpoint::budget::PredictionCost;
use crate::net::input::Extrapolator;
use crate::net::input::InputWorlds;
use crate::net::{Endpoint, Observer, OwnPlayers, Stats};
use crate::profile::Zone;
use crate::world::{
    Game, MAX_PLAYERS, ObjectId, OnFailure, OwnerKey, PlayerId, Snapshot, TickError, TickInput,
    World, debug,
};

pub(crate) struct RollbackWorlds {
    verified: World,
    predicted: World,
    extrapolator: Extrapolator,
    /// What each predicted tick was stepped with, by tick modulo the prediction limit.
    predicted_inputs: Vec<TickInput>,
    scratch: TickInput,
    prediction: Prediction,
    culling: Culling,
    /// Whether the verified world has changed since the last prediction.
    has_verified: bool,
    /// Whether the next snapshot is of a match that has started again from a save.
    pub(super) expects_reset: bool,
    /// For the roster of each snapshot that arrives, so that a save says whose it is.
    pub(super) own_key: Option<OwnerKey>,
}

/// Whether the predicted world still follows from what is now known.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prediction {
    Valid,
    /// The sealed ticks were as predicted, but they may change the inputs predicted after them.
    Recheck,
    /// A rollback is needed, and the observer has been told.
    Invalid,
    /// A rollback is needed, and the observer has yet to be told.
    InvalidUnreported,
}

impl RollbackWorlds {
    pub(super) fn new(game: &Game, endpoint: &Endpoint) -> Result<Self, TickError> {
        let roomy_input = || {
            let mut input = TickInput::new(game);
            input.input_mut(PlayerId::from_seat(MAX_PLAYERS - 1));
            input
        };
        let limit = endpoint.rate.ticks_in(endpoint.settings.max_prediction_us);
        let verified = World::new_with(game, 0, OnFailure::Skip)?;
        Ok(Self {
            predicted: World::from_snapshot(&verified),
            verified,
            extrapolator: Extrapolator::new(game),
            predicted_inputs: (0..limit).map(|_| roomy_input()).collect(),
            scratch: roomy_input(),
            prediction: Prediction::Valid,
            culling: Culling::default(),
            has_verified: false,
            expects_reset: false,
            own_key: None,
        })
    }

    pub(crate) fn verified(&self) -> &Snapshot {
        &self.verified
    }

    pub(crate) fn predicted(&self) -> &Snapshot {
        &self.predicted
    }

    /// The objects to draw predicted, unless that is all.
    pub(crate) fn nearby(&self) -> Option<impl Iterator<Item = ObjectId> + Clone> {
        self.culling.nearby()
    }

    /// The predicted world, for queries, which may first have to bring a cache up to date.
    pub(crate) fn predicted_mut(&mut self) -> &mut World {
        &mut self.predicted
    }

    pub(super) fn for_input(&mut self) -> InputWorlds<'_> {
        InputWorlds { predicted: &mut self.predicted, verified: Some(&self.verified) }
    }

    /// The last tick that may be predicted.
    pub(super) fn limit(&self) -> u64 {
        self.verified.tick() + self.predicted_inputs.len() as u64
    }

    /// What a tick after the verified one, and up to the predicted one, was stepped with.
    pub(crate) fn predicted_input(&self, tick: u64) -> &TickInput {
        &self.predicted_inputs[self.slot(tick)]
    }

    fn slot(&self, tick: u64) -> usize {
        (tick % self.predicted_inputs.len() as u64) as usize
    }

    pub(super) fn take_extrapolator(&mut self) -> Extrapolator {
        core::mem::replace(&mut self.extrapolator, Extrapolator::new(self.verified.game()))
    }

    pub(super) fn load(&mut self, snapshot: &Snapshot, observer: &mut dyn Observer) {
        self.set(snapshot);
        observer.loaded(&self.verified);
    }

    /// Replaces both worlds with one that the observer has seen already.
    pub(super) fn set(&mut self, snapshot: &Snapshot) {
        restore(&mut self.verified, snapshot);
        restore(&mut self.predicted, &self.verified);
        self.extrapolator = Extrapolator::new(snapshot.game());
        (self.prediction, self.has_verified) = (Prediction::Valid, true);
        self.culling.handle_restore();
    }

    /// Replaces the verified world with a repaired one of the same tick.
    pub(super) fn repair(&mut self, snapshot: &Snapshot) {
        restore(&mut self.verified, snapshot);
        (self.prediction, self.has_verified) = (Prediction::InvalidUnreported, true);
    }

    pub(crate) fn flip_bit(&mut self, object: ObjectId, field: &str) -> bool {
        let mut damaged = self.verified().clone();
        let is_flipped = debug::flip_bit(&mut damaged, object, field);
        self.repair(&damaged);
        is_flipped
    }

    fn discard_prediction(&mut self, stats: &mut Stats, tick: u64, observer: &mut dyn Observer) {
        if self.prediction != Prediction::Invalid {
            self.prediction = Prediction::Invalid;
            stats.rollbacks += u64::from(self.predicted.tick() > tick);
            observer.rewound(tick);
        }
    }

    pub(super) fn verify(
        &mut self,
        endpoint: &mut Endpoint,
        sealed: &TickInput,
        observer: &mut dyn Observer,
    ) -> Result<(), TickError> {
        self.verified.step_probed(sealed, endpoint.settings.on_failure(), observer.probe())?;
        self.extrapolator.observe(sealed, &self.verified);
        let tick = self.verified.tick();
        endpoint.history.push(endpoint.rate, sealed, tick);
        self.has_verified = true;
        let was_predicted = matches!(self.prediction, Prediction::Valid | Prediction::Recheck)
            && tick <= self.predicted.tick()
            && !self.predicted.has_culled()
            && self.predicted_inputs[self.slot(tick)] == *sealed;
        if was_predicted {
            self.prediction = Prediction::Recheck;
        } else {
            self.discard_prediction(&mut endpoint.stats, tick - 1, observer);
        }
        observer.verified(&self.verified, was_predicted);
        observer.sealed(sealed, &self.verified);
        Ok(())
    }

    /// Drops whatever was predicted past the verified tick.
    pub(super) fn drop_prediction(&mut self, observer: &mut dyn Observer) {
        observer.rewound(self.verified.tick());
        self.restore_predicted(observer);
        observer.snapped(&self.verified);
    }

    /// Keeps the predicted world from lagging the verified one, when an update stops between
    /// verifying and predicting.
    pub(super) fn catch_up_prediction(&mut self, stats: &mut Stats, observer: &mut dyn Observer) {
        if self.predicted.tick() < self.verified.tick() {
            self.discard_prediction(stats, self.verified.tick(), observer);
            self.restore_predicted(observer);
        }
    }

    fn restore_predicted(&mut self, observer: &mut dyn Observer) {
        observer.probe().enter(Zone::Rollback);
        restore(&mut self.predicted, &self.verified);
        observer.probe().leave(Zone::Rollback);
        self.prediction = Prediction::Valid;
        self.culling.handle_restore();
        observer.restored(&self.predicted);
    }

    /// Rolls back if need be, and predicts up to `target`, but never past the limit or backwards.
    pub(super) fn predict(
        &mut self,
        endpoint: &mut Endpoint,
        players: &LocalPlayers,
        target: u64,
        observer: &mut dyn Observer,
    ) {
        let reached = self.predicted.tick();
        let has_verified = core::mem::take(&mut self.has_verified);
        let worlds = (&mut self.verified, self.predicted.snapshot());
        let must_cull =
            has_verified && self.culling.choose(endpoint, players.local_seats(), worlds, observer);
        if self.prediction == Prediction::Recheck
            && !must_cull
            && self.are_inputs_still_valid(endpoint, players)
        {
            self.prediction = Prediction::Valid;
        }
        if self.prediction != Prediction::Valid {
            self.discard_prediction(&mut endpoint.stats, self.verified.tick(), observer);
            self.restore_predicted(observer);
        }
        if must_cull {
            self.culling.cull(&mut self.predicted);
        }
        let (first, began_ns) = (self.predicted.tick(), endpoint.budget_clock_ns());
        for tick in first + 1..=target.max(reached).min(self.limit()) {
            self.predict_input(endpoint, players, tick);
            // Mispredicted input may be the cause. If not, the authority fails too, and says why.
            if self.predicted.step_probed(&self.scratch, OnFailure::Skip, observer.probe()).is_err()
            {
                break;
            }
            let slot = self.slot(tick);
            core::mem::swap(&mut self.scratch, &mut self.predicted_inputs[slot]);
            endpoint.stats.resimulated_ticks += u64::from(tick <= reached);
            self.culling.cull_created(&mut self.predicted, self.verified.tick(), observer);
            observer.predicted(&self.predicted);
        }
        if let Some((began_ns, now_ns)) = began_ns.zip(endpoint.budget_clock_ns()) {
            let (ticks, time_ns) = (self.predicted.tick() - first, now_ns.saturating_sub(began_ns));
            endpoint.budget.prediction = PredictionCost { ticks, time_ns, has_verified };
        }
    }

    /// Whether each predicted tick would still get the same input. A correctly predicted tick can
    /// change those after it, as when it is the stand-in that brings a silent player to the
    /// extrapolation cap.
    fn are_inputs_still_valid(&mut self, endpoint: &mut Endpoint, players: &LocalPlayers) -> bool {
        (self.verified.tick() + 1..=self.predicted.tick()).all(|tick| {
            self.predict_input(endpoint, players, tick);
            self.scratch == self.predicted_inputs[self.slot(tick)]
        })
    }

    fn predict_input(&mut self, endpoint: &mut Endpoint, players: &LocalPlayers, tick: u64) {
        self.scratch.clear();
        for player in self.verified.players() {
            let row = self.scratch.input_mut(player);
            if !players.predict(player, self.verified.tick(), tick, row) {
                endpoint.record_input_failure(self.extrapolator.predict(
                    player,
                    self.verified.tick(),
                    row,
                ));
            }
        }
    }
}

fn restore(world: &mut World, snapshot: &Snapshot) {
    world.restore(snapshot).expect("a session's worlds and snapshots are all of one game");
}
