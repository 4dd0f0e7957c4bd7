//! The input pipeline, from a device to a sealed (confirmed) tick: sampling, the jitter buffer,
//! sanitizing, and input prediction.
//!
//! A row is one player's input record: a value of every INPUT type.

mod accumulator;
mod extrapolator;
mod jitter_buffer;
mod late_presses;
mod press_latch;
mod ring;
mod sampler;
mod view_stamp;

pub(crate) use extrapolator::Extrapolator;
pub(crate) use jitter_buffer::JitterBuffer;
pub(crate) use late_presses::LatePresses;
pub(crate) use ring::InputRing;
pub(crate) use sampler::{InputWorlds, Sample, Sampler, Samplers};

use crate::world::{Game, Leaf, Outcome, PlayerId, Scalar, Schema};

fn presses(schema: &Schema) -> impl Iterator<Item = &Leaf> {
    schema.leaves().iter().filter(|leaf| leaf.kind == Scalar::Press)
}

pub(crate) fn count_presses(game: &Game, row: &[u8]) -> u64 {
    presses(game.input_schema()).map(|leaf| leaf.read(row)).sum()
}

/// Runs `SanitizeInput` on each value in a row. A row that a callback fails on becomes neutral.
pub(crate) fn sanitize(game: &Game, player: PlayerId, row: &mut [u8]) -> Outcome {
    let mut kinds = game.input_types().iter();
    kinds
        .try_for_each(|kind| kind.sanitize(player, &mut row[kind.range()]))
        .inspect_err(|_| row.fill(0))
}
