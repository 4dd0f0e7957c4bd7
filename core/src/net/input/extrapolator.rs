//! Input prediction: a missing input is the player's last one repeated, without its presses, and
//! neutral after a cap. The authority and its clients use the same rule, and the manual calls the
//! result a stand-in.
//!
//! The cap counts only input that the authority has lacked. A client cannot know of any past its
//! verified tick, so all its predicted ticks take the stand-in for the first of them.

use alloc::vec::Vec;

use super::presses;
use crate::net::wire::tick_codec::seat_of;
use crate::world::{AlignedBytes, Game, MAX_PLAYERS, Outcome, PlayerId, Snapshot, TickInput};

#[derive(Clone)]
struct LastInput {
    /// The last real input, and its tick.
    last: AlignedBytes,
    tick: Option<u64>,
    /// The stand-ins up to the cap and past it. A rollback asks for them on each of its ticks, so
    /// they are worked out once.
    repeated: AlignedBytes,
    neutral: AlignedBytes,
    are_current: bool,
}

pub(crate) struct Extrapolator {
    game: Game,
    seats: Vec<LastInput>,
}

impl Extrapolator {
    pub(crate) fn new(game: &Game) -> Self {
        let [last, repeated, neutral] = [game.input_schema().size(); 3].map(AlignedBytes::zeroed);
        let seat = LastInput { last, tick: None, repeated, neutral, are_current: false };
        Self { game: game.clone(), seats: alloc::vec![seat; MAX_PLAYERS] }
    }

    /// Learns from the sealed tick that `world` has just stepped.
    pub(crate) fn observe(&mut self, input: &TickInput, world: &Snapshot) {
        input.leaves().for_each(|player| self.seats[seat_of(player)].tick = None);
        for player in world.players() {
            let seat = &mut self.seats[seat_of(player)];
            let is_real = !input.is_stand_in(player);
            // A newcomer never saw a silent player's last input, but the stand-in holds its aim.
            if is_real || seat.tick.is_none() {
                seat.last.copy_from_slice(input.input(player));
                seat.tick = is_real.then_some(world.tick());
                seat.are_current = false;
            }
        }
    }

    /// Writes the stand-in for the tick after `sealed_tick`. If a callback fails, it is neutral.
    pub(crate) fn predict(
        &mut self,
        player: PlayerId,
        sealed_tick: u64,
        out: &mut [u8],
    ) -> Outcome {
        let seat = &mut self.seats[seat_of(player)];
        let outcome = if seat.are_current { Ok(()) } else { seat.prepare(&self.game, player) };
        let age = seat.tick.map_or(u64::MAX, |last| sealed_tick + 1 - last);
        for kind in self.game.input_types() {
            let is_repeated = age <= u64::from(kind.extrapolation_ticks());
            let row = if is_repeated { &seat.repeated } else { &seat.neutral };
            out[kind.range()].copy_from_slice(&row[kind.range()]);
        }
        self.game.set_view_lag(out, self.game.view_lag(&seat.last));
        outcome
    }
}

impl LastInput {
    fn prepare(&mut self, game: &Game, player: PlayerId) -> Outcome {
        let schema = game.input_schema();
        let release = |row: &mut [u8]| presses(schema).for_each(|leaf| leaf.write(row, 0));
        release(&mut self.last);
        self.neutral.clone_from(&self.last);
        for leaf in schema.leaves().iter().filter(|leaf| !leaf.keep) {
            leaf.write(&mut self.neutral, 0);
        }
        self.repeated.clone_from(&self.last);
        // A callback that fails would fail again on every tick, so the player stays neutral
        // instead.
        self.are_current = true;
        let mut kinds = game.input_types().iter().filter(|kind| kind.extrapolation_ticks() > 0);
        let outcome = kinds.try_for_each(|kind| {
            kind.modify_extrapolated(player, &mut self.repeated[kind.range()])
        });
        if outcome.is_err() {
            self.repeated.clone_from(&self.neutral);
        }
        release(&mut self.repeated);
        outcome
    }
}
