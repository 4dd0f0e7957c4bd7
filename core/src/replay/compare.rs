//! Finds the first divergence of two recordings, through their schemas and without the game.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use super::cursor::{Cursor, Entry};
use super::stored_tick::StoredTick;
use super::{MAX_REPLAY_BYTES, Replay, ReplayError};
use crate::FileError;
use crate::world::{Difference, MAX_PLAYERS, PackedState, PlayerId, StoredSchema};

/// How two recordings compare. "Here" and `ours` are the replay that was asked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// What differs between the two games, in words: revision, build id, schemas, CONFIG, levels.
    pub setup: Vec<String>,
    /// How many ticks both hold and agree on, before any parting.
    pub agreed_ticks: u64,
    /// `None` if they agree on every tick that both hold.
    pub parting: Option<Parting>,
}

/// The first divergence of two recordings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "first divergence")]
pub struct Parting {
    /// The first tick whose input or hash differs.
    pub tick: u64,
    /// What differs in that tick's input, in words. If nothing does, the simulation is at fault.
    pub inputs: Vec<String>,
    /// The first tick from there on of which both states are stored. `None` if the two agree again
    /// or end before there is one.
    pub state_tick: Option<u64>,
    /// The fields that differ at `state_tick`.
    pub differences: Vec<Difference>,
}

impl Replay {
    /// Compares with another recording of the same match, and lists up to `limit` differences of
    /// each kind. The two may start and end at different ticks.
    pub fn compare(&self, other: &Replay, limit: usize) -> Result<Comparison, ReplayError> {
        let mut setup = self.0.game.differences(&other.0.game, limit);
        let [ours, theirs] = [self, other].map(|replay| &replay.info().levels);
        let levels = (0..ours.len().max(theirs.len())).filter(|&at| ours.get(at) != theirs.get(at));
        setup.extend(levels.take(limit).map(|index| format!("level {index} differs")));
        setup.truncate(limit);

        let mut pair = Pair([self, other].map(Cursor::new));
        let input = Some(&self.0.game.input).filter(|&input| *input == other.0.game.input);
        let mut agreed_ticks = 0;
        while let Some([ours, theirs]) = pair.align()? {
            // Even with a limit of 0, one difference is needed to tell whether the inputs diverge.
            let mut inputs = pair.input_differences(input, limit.max(1))?;
            if ours.digest.differs_from(theirs.digest) == Some(true) || !inputs.is_empty() {
                inputs.truncate(limit);
                let (state_tick, differences) = pair.first_stored_difference(limit)?.unzip();
                let differences = differences.unwrap_or_default();
                let parting = Some(Parting { tick: ours.tick, inputs, state_tick, differences });
                return Ok(Comparison { setup, agreed_ticks, parting });
            }
            agreed_ticks += 1;
            pair.pass(ours.tick)?;
        }
        Ok(Comparison { setup, agreed_ticks, parting: None })
    }
}

struct Pair([Cursor; 2]);

impl Pair {
    /// Moves both cursors to the next tick that both hold.
    fn align(&mut self) -> Result<Option<[Entry; 2]>, FileError> {
        while let [Some(ours), Some(theirs)] = self.0.each_ref().map(Cursor::entry) {
            if ours.tick == theirs.tick {
                return Ok(Some([ours, theirs]));
            }
            self.pass(ours.tick.min(theirs.tick))?;
        }
        Ok(None)
    }

    fn pass(&mut self, tick: u64) -> Result<(), FileError> {
        for cursor in &mut self.0 {
            while cursor.entry().is_some_and(|entry| entry.tick <= tick) {
                cursor.advance()?;
            }
        }
        Ok(())
    }

    /// `schema` is the input's, if both have the same.
    fn input_differences(
        &mut self,
        schema: Option<&StoredSchema>,
        limit: usize,
    ) -> Result<Vec<String>, FileError> {
        let [ours, theirs] = &mut self.0;
        Ok(match (schema, ours.sealed()?, theirs.sealed()?) {
            (Some(schema), Some(ours), Some(theirs)) => compare(schema, [ours, theirs], limit),
            _ => Vec::new(),
        })
    }

    fn first_stored_difference(
        &mut self,
        limit: usize,
    ) -> Result<Option<(u64, Vec<Difference>)>, ReplayError> {
        let replays = self.0.each_ref().map(|cursor| cursor.replay.clone());
        let mut has_differed = false;
        while let Some(entries @ [Entry { tick, .. }, _]) = self.align()? {
            let Some(differs) = entries[0].digest.differs_from(entries[1].digest) else {
                self.pass(tick)?;
                continue;
            };
            if has_differed && !differs {
                break;
            }
            has_differed = differs;
            // A state is known by its digest, so either file can supply it. A client that was
            // repaired has both.
            let find = |entry: Entry| {
                replays.iter().find_map(|it| Some((it, it.keyframe(tick, entry.digest)?)))
            };
            if differs && let [Some(ours), Some(theirs)] = entries.map(find) {
                let most = MAX_REPLAY_BYTES as usize;
                let bytes = [ours.0.unpack(ours.1, most)?, theirs.0.unpack(theirs.1, most)?];
                let unusable = |cause| ReplayError::Keyframe { tick, cause };
                let ours = PackedState::new(&ours.0.0.game, &bytes[0]).map_err(unusable)?;
                let theirs = PackedState::new(&theirs.0.0.game, &bytes[1]).map_err(unusable)?;
                return Ok(Some((tick, ours.differences(&theirs, limit))));
            }
            self.pass(tick)?;
        }
        Ok(None)
    }
}

fn compare(schema: &StoredSchema, ticks: [&StoredTick; 2], limit: usize) -> Vec<String> {
    let mut found = Vec::new();
    if ticks[0].messages != ticks[1].messages {
        found.push("the joins, leaves or commands differ".into());
    }
    for seat in 0..MAX_PLAYERS {
        let (player, records) = (PlayerId::from_seat(seat), ticks.map(|tick| tick.record(seat)));
        for (field, [ours, theirs]) in schema.differences(records, limit - found.len()) {
            found.push(format!("input `{field}` of {player} is {ours} here and {theirs} there"));
        }
    }
    found
}

/// The report that `lockstride replay diff` prints, a line for each finding.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let agreed = self.agreed_ticks;
        match &self.parting {
            Some(Parting { tick, inputs, state_tick, differences }) => {
                write!(f, "The recordings part at tick {tick}.")?;
                inputs.iter().try_for_each(|line| write!(f, "\n  {line}"))?;
                match state_tick {
                    Some(tick) => write!(f, "\nAt tick {tick}:")?,
                    None => f.write_str("\nNo keyframe shows the difference; record with more.")?,
                }
                differences.iter().try_for_each(|line| write!(f, "\n  {line}"))?;
            }
            None if agreed == 0 => f.write_str("The recordings have no tick in common.")?,
            None => write!(f, "The recordings agree on every tick that both hold: {agreed}.")?,
        }
        if !self.setup.is_empty() {
            f.write_str("\nThe games differ:")?;
        }
        self.setup.iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}
