//! The sync test, as GGPO calls it: runs each tick again in the ways that a network would, and
//! compares the result with the first.

use alloc::{boxed::Box, collections::VecDeque, format, string::String, vec::Vec};
use core::fmt;

use crate::world::{Difference, Events, Fault, OnFailure, Snapshot, TickInput, World};

/// A tick that gave another result when the sync test ran it again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyncFailure {
    /// The tick.
    pub tick: u64,
    /// The first field of the state or of an event that differs: `ours` is from the first run and
    /// `theirs` from the later one. `None` if a callback failed in only one of them.
    pub difference: Option<Difference>,
    rerun: Rerun,
    outcome: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rerun {
    Fresh,
    Rewound { ticks: usize },
}

impl fmt::Display for SyncFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the sync test ran tick {} again ", self.tick)?;
        match self.rerun {
            Rerun::Fresh => f.write_str("in a fresh world")?,
            Rerun::Rewound { ticks } => write!(f, "after a rewind by {ticks}")?,
        }
        write!(f, ", and {}; does the game keep state outside STATE?", self.outcome)
    }
}

impl core::error::Error for SyncFailure {}

/// A tick as it first ran.
struct Original {
    input: TickInput,
    state: Snapshot,
    hash: u64,
    events: Events,
    faults: Vec<Fault>,
}

pub(crate) struct SyncTest {
    depth_ticks: usize,
    /// The state that the oldest of `ticks` started from.
    start: Snapshot,
    ticks: VecDeque<Original>,
    /// The world that is rolled back. It is kept from tick to tick like a client's predicted world,
    /// so that stale caches show.
    rewound: World,
}

impl SyncTest {
    pub(crate) fn new(world: &Snapshot, depth_ticks: usize) -> Self {
        let (start, rewound) = (world.clone(), World::from_snapshot(world));
        Self { depth_ticks, start, ticks: VecDeque::new(), rewound }
    }

    /// `world` has been loaded, so no earlier tick leads to it.
    pub(crate) fn handle_jump(&mut self, world: &Snapshot) {
        self.start.clone_from(world);
        self.ticks.clear();
    }

    /// `world` has stepped `input`.
    pub(crate) fn check(
        &mut self,
        input: &TickInput,
        world: &World,
    ) -> Result<(), Box<SyncFailure>> {
        let (state, events) = (world.snapshot().clone(), world.events().clone());
        let (hash, faults) = (world.hash(), world.faults().to_vec());
        let latest = Original { input: input.clone(), state, hash, events, faults };

        // As a late joiner gets it: through bytes, with no cache and nothing else left over.
        let before = self.ticks.back().map_or(&self.start, |tick| &tick.state);
        let loaded =
            Snapshot::from_bare_bytes(before.game(), &before.to_bare_bytes()).map_err(|cause| {
                latest.failure(
                    Rerun::Fresh,
                    None,
                    format!("the state before did not load: {cause}"),
                )
            })?;
        latest.run_again(&mut World::from_snapshot(&loaded), Rerun::Fresh)?;

        if self.ticks.len() == self.depth_ticks
            && let Some(oldest) = self.ticks.pop_front()
        {
            self.start = oldest.state;
        }
        self.ticks.push_back(latest);
        self.rewound.restore(&self.start).expect("a session's worlds are all of one game");
        let rerun = Rerun::Rewound { ticks: self.ticks.len() };
        self.ticks.iter().try_for_each(|tick| tick.run_again(&mut self.rewound, rerun))
    }
}

impl Original {
    fn run_again(&self, world: &mut World, rerun: Rerun) -> Result<(), Box<SyncFailure>> {
        if let Err(error) = world.step_with(&self.input, OnFailure::Skip) {
            return Err(self.failure(rerun, None, format!("this time {error}")));
        }
        let runs = [("this time", world.faults()), ("only the first time", &self.faults)];
        for [(when, ours), (_, theirs)] in [runs, [runs[1], runs[0]]] {
            if let Some(fault) = ours.iter().find(|it| !it.is_among(theirs)) {
                let error = fault.describe(world.game());
                return Err(self.failure(rerun, None, format!("{when} {error}")));
            }
        }
        let difference = match world.hash() == self.hash {
            true => self.state.event_difference(&self.events, world.events()),
            false => self.state.differences(world, 1).pop(),
        };
        let Some(difference) = difference else { return Ok(()) };
        let Difference { ours, theirs, .. } = &difference;
        let outcome = format!("{} was {theirs} instead of {ours}", difference.subject());
        Err(self.failure(rerun, Some(difference), outcome))
    }

    fn failure(
        &self,
        rerun: Rerun,
        difference: Option<Difference>,
        outcome: String,
    ) -> Box<SyncFailure> {
        Box::new(SyncFailure { tick: self.state.tick(), difference, rerun, outcome })
    }
}
