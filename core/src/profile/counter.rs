//! What is measured: the phases of a frame, and the game's callbacks.

use alloc::string::String;
use alloc::vec::Vec;

use crate::schema::BehaviourId;

/// What one phase, or the callbacks of one behaviour, have cost since profiling was switched on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("zone", "sample"))]
pub struct Counter {
    /// The phase's name, such as "Simulate", or the behaviour's.
    pub name: String,
    /// How many phases it lies within. Behaviours and "Rules" run in many phases, and have 0.
    pub depth: u32,
    /// `None` for a phase, and for "Rules".
    pub behaviour: Option<BehaviourId>,
    /// How often it has run, rollbacks included.
    pub calls: u64,
    /// Its inclusive time.
    pub total_ns: u64,
    /// That time, less the phases and callbacks that ran within it.
    pub self_ns: u64,
}

macro_rules! zones {
    ($($zone:ident $depth:literal,)*) => {
        /// The index of a counter that every game has.
        #[derive(Clone, Copy)]
        pub(crate) enum Zone { $($zone),* }

        const ZONES: &[(&str, u32)] = &[$((stringify!($zone), $depth)),*];
    };
}

// Each phase follows the one that it lies within. The behaviours' counters follow the last.
zones! {
    Update 0,
    Input 1,
    Rollback 1,
    Tick 1,
    Prepare 2,
    Players 2,
    Create 2,
    Conveyors 2,
    Simulate 2,
    Physics 2,
    WakeBodies 3,
    FindContacts 3,
    Solve 3,
    StoreBodies 3,
    PushCharacters 3,
    ContactCallbacks 2,
    LateSimulate 2,
    Depenetration 2,
    Triggers 2,
    Delete 2,
    Finish 2,
    Recording 1,
    View 1,
    Rules 0,
}

impl Zone {
    pub(super) fn depth(self) -> usize {
        ZONES[self as usize].1 as usize
    }
}

pub(super) fn index_of(behaviour: Option<BehaviourId>) -> usize {
    behaviour.map_or(Zone::Rules as usize, |id| ZONES.len() + id.index())
}

/// `behaviours` are the names of a game's, in order of id.
pub(super) fn list<'a>(behaviours: impl Iterator<Item = &'a str>) -> Vec<Counter> {
    let counter = |name: &str, depth, behaviour| Counter {
        name: name.into(),
        depth,
        behaviour,
        calls: 0,
        total_ns: 0,
        self_ns: 0,
    };
    let ids = (0..).map(BehaviourId::from_index);
    (ZONES.iter().map(|&(name, depth)| counter(name, depth, None)))
        .chain(behaviours.zip(ids).map(|(name, id)| counter(name, 0, Some(id))))
        .collect()
}
