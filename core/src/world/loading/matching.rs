//! Finds stored levels, placements and colliders among the present ones.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::{vec, vec::Vec};

use crate::collision::StableKey;

/// What a thing is known by.
#[derive(Clone, Copy)]
pub(super) struct Identity {
    /// Only things of one kind match: for a placement, its prefab.
    pub(super) kind: u64,
    pub(super) key: StableKey,
    /// A hash that an edit of the thing itself changes.
    pub(super) content: u64,
    pub(super) index: u64,
}

/// What two things must share, besides their kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Evidence {
    Everything,
    KeyAndContent,
    Key,
    Content,
    /// This and the next are guesses, so they are not made between two things that both have keys.
    Index,
    /// Nothing: those that are left pair up in order.
    Order,
}

impl Evidence {
    /// From the surest to the least sure.
    pub(super) const ALL: [Self; 6] =
        [Self::Everything, Self::KeyAndContent, Self::Key, Self::Content, Self::Index, Self::Order];

    fn of(self, it: &Identity) -> Option<[u64; 4]> {
        let [key, content, index] = match self {
            Self::Everything => [it.key.raw(), it.content, it.index],
            Self::KeyAndContent => [it.key.raw(), it.content, 0],
            Self::Key if it.key.is_none() => return None,
            Self::Key => [it.key.raw(), 0, 0],
            Self::Content => [0, it.content, 0],
            Self::Index => [0, 0, it.index],
            Self::Order => [0; 3],
        };
        Some([it.kind, key, content, index])
    }
}

/// For each of `old`, its place in `new`. No place is given twice.
pub(super) fn match_up(
    old: &[Identity],
    new: &[Identity],
    passes: &[Evidence],
) -> Vec<Option<u32>> {
    let (mut places, mut is_taken) = (vec![None; old.len()], vec![false; new.len()]);
    for &evidence in passes {
        let is_guess = matches!(evidence, Evidence::Index | Evidence::Order);
        // Those with no key, and those with one.
        let mut waiting: BTreeMap<[u64; 4], [VecDeque<usize>; 2]> = BTreeMap::new();
        for (index, it) in old.iter().enumerate().filter(|&(index, _)| places[index].is_none()) {
            if let Some(shared) = evidence.of(it) {
                waiting.entry(shared).or_default()[usize::from(!it.key.is_none())].push_back(index);
            }
        }
        for (place, it) in new.iter().enumerate() {
            let queues = evidence.of(it).filter(|_| !is_taken[place]);
            let Some([unkeyed, keyed]) = queues.and_then(|it| waiting.get_mut(&it)) else {
                continue;
            };
            let may_be_keyed = !is_guess || it.key.is_none();
            if let Some(index) =
                unkeyed.pop_front().or_else(|| may_be_keyed.then(|| keyed.pop_front())?)
            {
                (places[index], is_taken[place]) = (Some(place as u32), true);
            }
        }
    }
    places
}
