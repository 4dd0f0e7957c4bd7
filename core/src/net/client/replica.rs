//! A client's two worlds: the verified one steps each sealed tick once, and the predicted one runs
//! ahead on guesses.
//!
//! A rollback copies the first into the second and steps forward again. Nothing is saved on the
//! way, so it costs its ticks and one copy.

use alloc::vec::Vec;

use super::players::LocalPlayers;
use crate::net::input::Extrapolator;
use crate::net::{Endpoint, Observer, Stats};
use crate::world::{
    Game, MAX_PLAYERS, ObjectId, OnFailure, PlayerId, Snapshot, TickError, TickInput, World, debug,
};

pub(crate) struct Replica {
    verified: World,
    predicted: World,
    extrapolator: Extrapolator,
    /// What each predicted tick was stepped with, by tick modulo the prediction limit.
    guesses: Vec<TickInput>,
    scratch: TickInput,
    trust: Trust,
}

/// How the predicted world stands against what is now known.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trust {
    Sound,
    /// The sealed ticks were as guessed, but they may change the guesses that follow them.
    Unchecked,
    /// It has to be restored, and the observer has been told.
    Void,
    /// It has to be restored, and the observer has yet to be told.
    Undermined,
}

impl Replica {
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
            guesses: (0..limit).map(|_| roomy_input()).collect(),
            scratch: roomy_input(),
            trust: Trust::Sound,
        })
    }

    pub(crate) fn verified(&self) -> &Snapshot {
        &self.verified
    }

    pub(crate) fn predicted(&self) -> &Snapshot {
        &self.predicted
    }

    /// For its queries, which may first have to bring a cache up to date.
    pub(crate) fn predicted_mut(&mut self) -> &mut World {
        &mut self.predicted
    }

    /// The last tick that may be predicted.
    pub(super) fn limit(&self) -> u64 {
        self.verified.tick() + self.guesses.len() as u64
    }

    fn slot(&self, tick: u64) -> usize {
        (tick % self.guesses.len() as u64) as usize
    }

    pub(super) fn load(&mut self, snapshot: &Snapshot, observer: &mut dyn Observer) {
        restore(&mut self.verified, snapshot);
        restore(&mut self.predicted, snapshot);
        self.extrapolator = Extrapolator::new(snapshot.game());
        self.trust = Trust::Sound;
        observer.loaded(&self.verified);
    }

    /// Replaces the verified world with a mended one of the same tick.
    pub(super) fn mend(&mut self, snapshot: &Snapshot) {
        restore(&mut self.verified, snapshot);
        self.trust = Trust::Undermined;
    }

    pub(crate) fn flip_bit(&mut self, object: ObjectId, field: &str) -> bool {
        let mut damaged = self.verified().clone();
        let is_flipped = debug::flip_bit(&mut damaged, object, field);
        self.mend(&damaged);
        is_flipped
    }

    fn discard_prediction(&mut self, stats: &mut Stats, tick: u64, observer: &mut dyn Observer) {
        if self.trust != Trust::Void {
            self.trust = Trust::Void;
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
        self.verified.step_with(sealed, endpoint.settings.on_failure())?;
        self.extrapolator.observe(sealed, &self.verified);
        let tick = self.verified.tick();
        let was_predicted = matches!(self.trust, Trust::Sound | Trust::Unchecked)
            && tick <= self.predicted.tick()
            && self.guesses[self.slot(tick)] == *sealed;
        if was_predicted {
            self.trust = Trust::Unchecked;
        } else {
            self.discard_prediction(&mut endpoint.stats, tick - 1, observer);
        }
        observer.verified(&self.verified, was_predicted);
        observer.sealed(sealed, &self.verified);
        Ok(())
    }

    /// Drops whatever was predicted past the verified tick.
    pub(super) fn settle(&mut self, observer: &mut dyn Observer) {
        observer.rewound(self.verified.tick());
        self.restore_predicted(observer);
        observer.snapped(&self.verified);
    }

    /// For an update that has stopped between verifying and predicting.
    pub(super) fn keep_up(&mut self, stats: &mut Stats, observer: &mut dyn Observer) {
        if self.predicted.tick() < self.verified.tick() {
            self.discard_prediction(stats, self.verified.tick(), observer);
            self.restore_predicted(observer);
        }
    }

    fn restore_predicted(&mut self, observer: &mut dyn Observer) {
        restore(&mut self.predicted, &self.verified);
        self.trust = Trust::Sound;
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
        if self.trust == Trust::Unchecked && self.guesses_stand(endpoint, players) {
            self.trust = Trust::Sound;
        }
        if self.trust != Trust::Sound {
            self.discard_prediction(&mut endpoint.stats, self.verified.tick(), observer);
            self.restore_predicted(observer);
        }
        for tick in self.predicted.tick() + 1..=target.max(reached).min(self.limit()) {
            self.guess(endpoint, players, tick);
            // The guess may be to blame. If it is not, the authority will fail too, and say why.
            if self.predicted.step_with(&self.scratch, OnFailure::Skip).is_err() {
                break;
            }
            let slot = self.slot(tick);
            core::mem::swap(&mut self.scratch, &mut self.guesses[slot]);
            endpoint.stats.resimulated_ticks += u64::from(tick <= reached);
            observer.predicted(&self.predicted);
        }
    }

    /// A tick that was sealed as guessed can still change the guesses after it, as when it is the
    /// stand-in that brings a silent player to the extrapolation cap.
    fn guesses_stand(&mut self, endpoint: &mut Endpoint, players: &LocalPlayers) -> bool {
        (self.verified.tick() + 1..=self.predicted.tick()).all(|tick| {
            self.guess(endpoint, players, tick);
            self.scratch == self.guesses[self.slot(tick)]
        })
    }

    fn guess(&mut self, endpoint: &mut Endpoint, players: &LocalPlayers, tick: u64) {
        self.scratch.clear();
        for player in self.verified.players() {
            let row = self.scratch.input_mut(player);
            if !players.predict(player, self.verified.tick(), tick, row) {
                endpoint.note_input(self.extrapolator.guess(player, self.verified.tick(), row));
            }
        }
    }
}

fn restore(world: &mut World, snapshot: &Snapshot) {
    world.restore(snapshot).expect("a session's worlds and snapshots are all of one game");
}
