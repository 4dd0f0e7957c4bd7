//! Stamps a local player's input with the times that their view was drawing, in a game that rewinds.
//!
//! Frames and ticks do not line up, so the exact lag differs from tick to tick. Sent every time, it
//! would make an idle player cost bits, and a rollback on every other machine. So input that has not
//! changed keeps its last lag while that is nearly right.

use alloc::vec;
use alloc::vec::Vec;

use super::accumulator::InputAccumulator;
use super::sampler::Sample;
use super::{count_presses, presses};
use crate::net::endpoint::timeline::TickRate;
use crate::world::{Game, SUBTICKS, Scalar, TickTime, ViewLag};

/// How wrong the lag of unchanged input may be: a frame at 40 a second, and at least a tick.
const SLACK_US: u64 = 25_000;

/// What a player was looking at.
pub(super) struct Seen {
    /// Of the predicted and the verified timeline.
    pub(super) times: [TickTime; 2],
    /// A bit for the seat of each other player who shares the view.
    pub(super) partners: u64,
}

/// What a callback has changed. The callback with the greatest change is taken to have aimed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Nothing,
    Press,
    /// A held button or an axis, which more often moves than aims.
    Control,
    /// Any other value, such as an angle or a direction.
    Value,
}

impl Change {
    fn of(kind: Scalar) -> Self {
        match kind {
            Scalar::Press => Self::Press,
            Scalar::Bool | Scalar::Axis => Self::Control,
            _ => Self::Value,
        }
    }
}

pub(super) struct ViewStamper {
    game: Game,
    /// The input of the last tick.
    last: Vec<u8>,
    /// Whether a callback has changed the input on this frame, and since the last tick.
    has_frame_changed: bool,
    has_tick_changed: bool,
    /// The most that the callback of the last press changed.
    press_change: Change,
}

impl ViewStamper {
    pub(super) fn new(game: &Game) -> Self {
        Self {
            game: game.clone(),
            last: vec![0; game.input_schema().size()],
            has_frame_changed: false,
            has_tick_changed: false,
            press_change: Change::Nothing,
        }
    }

    /// Stamps `row`, which a callback has made from the accumulator's.
    pub(super) fn handle_sample(
        &mut self,
        sample: Sample,
        row: &mut [u8],
        seen: &Seen,
        accumulator: &mut InputAccumulator,
    ) {
        let (schema, old) = (self.game.input_schema(), &accumulator.row[..]);
        schema.canonicalize(row);
        let changed = schema.leaves().iter().filter(|it| it.read(old) != it.read(row));
        let change = changed.map(|it| Change::of(it.kind)).fold(Change::Nothing, Change::max);
        let has_changed = change > Change::Nothing;
        match sample {
            Sample::Frame => self.has_frame_changed = false,
            // The time must be that of the aim, which in some games `get_final_input` sets.
            Sample::Tick if change > self.press_change => accumulator.latch.cancel(),
            Sample::Tick => accumulator.latch.amend(schema, [old, row]),
        }
        if presses(schema).any(|it| it.read(row) != 0) {
            self.press_change = change;
        }
        if has_changed || !self.has_tick_changed {
            let tick = seen.times[0].tick + 1;
            self.game.set_view_lag(row, ViewLag::new(seen.times, tick, seen.partners));
            accumulator.row_tick = tick;
        }
        self.has_frame_changed |= has_changed;
        self.has_tick_changed |= has_changed;
    }

    /// Gives a tick's input the last tick's lag, if nothing else has changed.
    pub(super) fn handle_tick(&mut self, row: &mut [u8]) {
        let game = &self.game;
        let [exact, last] = [&*row, &self.last].map(|row| game.view_lag(row));
        let slack_ticks = TickRate::new(game.tick_rate()).ticks_in(SLACK_US).max(1);
        let is_near =
            |(a, b): (u32, u32)| u64::from(a.abs_diff(b)) <= slack_ticks * u64::from(SUBTICKS);
        game.set_view_lag(&mut self.last, exact);
        if !self.has_frame_changed
            && *row == self.last
            && count_presses(game, row) == 0
            && exact.partners == last.partners
            && exact.both().into_iter().zip(last.both()).all(is_near)
        {
            game.set_view_lag(row, last);
        }
        self.last.copy_from_slice(row);
        self.has_tick_changed = false;
    }
}
