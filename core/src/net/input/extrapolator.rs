//! Stands in for missing input. The authority and its clients use the same rule, so a client
//! predicts a silent player exactly.

use core::ops::Range;

use super::presses;
use crate::net::wire::sealed::seat_of;
use crate::world::{AlignedBytes, Game, MAX_PLAYERS, Outcome, PlayerId, Snapshot, TickInput};

pub(crate) struct Extrapolator {
    game: Game,
    /// Each seat's last real input, and its tick.
    rows: AlignedBytes,
    ticks: [Option<u64>; MAX_PLAYERS],
}

impl Extrapolator {
    pub(crate) fn new(game: &Game) -> Self {
        let rows = AlignedBytes::zeroed(game.input_schema().size() * MAX_PLAYERS);
        Self { game: game.clone(), rows, ticks: [None; MAX_PLAYERS] }
    }

    fn row(&self, player: PlayerId) -> Range<usize> {
        let size = self.game.input_schema().size();
        seat_of(player) * size..(seat_of(player) + 1) * size
    }

    /// Learns from the sealed tick that `world` has just stepped.
    pub(crate) fn observe(&mut self, input: &TickInput, world: &Snapshot) {
        for player in input.leaves() {
            let row = self.row(player);
            self.rows[row].fill(0);
            self.ticks[seat_of(player)] = None;
        }
        for player in world.players() {
            let (row, tick) = (self.row(player), &mut self.ticks[seat_of(player)]);
            let is_real = !input.is_stand_in(player);
            // A newcomer never saw a silent player's last input, but the stand-in holds its aim.
            if is_real || tick.is_none() {
                self.rows[row].copy_from_slice(input.input(player));
                *tick = is_real.then_some(world.tick());
            }
        }
    }

    /// Writes the stand-in for `tick`; neutral, if a callback fails.
    pub(crate) fn guess(&self, player: PlayerId, tick: u64, out: &mut [u8]) -> Outcome {
        let age = self.ticks[seat_of(player)].map_or(u64::MAX, |last| tick - last);
        out.copy_from_slice(&self.rows[self.row(player)]);
        let outcome = self.game.input_types().iter().try_for_each(|kind| {
            let value = &mut out[kind.range()];
            let release = |value: &mut [u8]| presses(kind.schema()).for_each(|l| l.write(value, 0));
            if age <= u64::from(kind.extrapolation_ticks()) {
                release(value);
                kind.modify_extrapolated(player, value)?;
            } else {
                let fleeting = kind.schema().leaves().iter().filter(|leaf| !leaf.keep);
                fleeting.for_each(|leaf| leaf.write(value, 0));
            }
            release(value);
            Ok(())
        });
        outcome.inspect_err(|_| out.fill(0))
    }
}
