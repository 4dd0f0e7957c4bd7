//! Peer numbers for addresses, in bounded memory: a cache with second-chance (clock) eviction.
//!
//! Anyone can send from any number of forged addresses, and each needs an entry until it has been
//! answered. So old entries give way, but never one that was dialled or that has a connection.

use std::collections::{HashMap, VecDeque};
use std::hash::BuildHasher;
use std::net::{IpAddr, SocketAddr};

use lockstride::net::Peer;

/// Several times what one frame receives, on top of the most connections that a session has.
const CAPACITY: usize = 16_384;
/// An entry is safe from eviction for this long after a connection has sent to it. An open
/// connection sends several times a second.
const PROTECTED_US: u64 = 5_000_000;
/// The most that one gap between sends counts for. A machine that wakes from a long freeze receives
/// before it sends, and would otherwise find every connection unprotected.
const MAX_SEND_GAP_US: u64 = 1_000_000;
/// How many protected entries one eviction passes over before it gives up.
const MAX_SECOND_CHANCES: usize = 64;
/// Set in the number of every peer that was heard from. Dialled peers count from 0.
pub(crate) const HEARD: Peer = 1 << 63;

/// The two ends of a datagram, apart from the local port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Path {
    pub remote: SocketAddr,
    /// The address that the other end dialled, which an answer must come from. With `None`, the
    /// operating system chooses.
    pub local: Option<IpAddr>,
}

struct Entry {
    path: Path,
    /// On the send clock.
    protected_until_us: u64,
}

#[derive(Default)]
pub(crate) struct PeerTable {
    entries: HashMap<Peer, Entry>,
    /// The peers that were heard from, with the next to evict first.
    queue: VecDeque<Peer>,
    dialled: HashMap<SocketAddr, Peer>,
    /// The send clock, which runs only while connections send, and the real time of its last step.
    send_clock_us: u64,
    sent_us: u64,
}

impl PeerTable {
    /// Keeps `remote` for good. An address that is already known keeps its number.
    pub(crate) fn dial(&mut self, remote: SocketAddr) -> Peer {
        let known = self.entries.iter().filter(|(_, entry)| entry.path.remote == remote);
        let known = known.max_by_key(|(_, entry)| entry.protected_until_us).map(|(&peer, _)| peer);
        let peer = known.unwrap_or(self.dialled.len() as Peer);
        let path = self.path(peer).unwrap_or(Path { remote, local: None });
        self.entries.insert(peer, Entry { path, protected_until_us: u64::MAX });
        self.queue.retain(|&other| other != peer);
        self.dialled.insert(remote, peer);
        peer
    }

    /// A limit for the addresses that other players give, since a dialled one is never evicted.
    pub(crate) fn can_dial_more(&self) -> bool {
        self.dialled.len() < CAPACITY
    }

    /// The number of a datagram's sender, or `None` if no entry could be freed for it.
    ///
    /// The number is a keyed hash, so it is the same after an eviction, and nobody can choose an
    /// address that has another's. The local address is hashed too, or one forged datagram could
    /// change where a live peer's answers come from.
    pub(crate) fn peer_of(&mut self, path: Path) -> Option<Peer> {
        if let Some(&peer) = self.dialled.get(&path.remote) {
            return Some(peer);
        }
        let peer = self.entries.hasher().hash_one(path) | HEARD;
        if !self.entries.contains_key(&peer) {
            if self.queue.len() == CAPACITY {
                self.evict()?;
            }
            self.entries.insert(peer, Entry { path, protected_until_us: 0 });
            self.queue.push_back(peer);
        }
        Some(peer)
    }

    fn evict(&mut self) -> Option<()> {
        for _ in 0..MAX_SECOND_CHANCES {
            let peer = self.queue.pop_front()?;
            if self.entries[&peer].protected_until_us <= self.send_clock_us {
                return self.entries.remove(&peer).map(drop);
            }
            self.queue.push_back(peer);
        }
        None
    }

    pub(crate) fn path(&self, peer: Peer) -> Option<Path> {
        self.entries.get(&peer).map(|entry| entry.path)
    }

    /// Notes that an open connection sends to `peer`.
    pub(crate) fn protect(&mut self, peer: Peer, now_us: u64) {
        let gap_us = now_us - std::mem::replace(&mut self.sent_us, now_us);
        self.send_clock_us += gap_us.min(MAX_SEND_GAP_US);
        if let Some(Entry { protected_until_us, .. }) = self.entries.get_mut(&peer) {
            *protected_until_us = (self.send_clock_us + PROTECTED_US).max(*protected_until_us);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    fn path(index: usize) -> Path {
        let ip = Ipv4Addr::from_bits(Ipv4Addr::LOCALHOST.to_bits() + index as u32);
        Path { remote: (ip, 9).into(), local: None }
    }

    fn flood(table: &mut PeerTable) {
        (100..3 * CAPACITY).for_each(|index| assert!(table.peer_of(path(index)).is_some()));
    }

    #[test]
    fn a_flood_evicts_only_strangers_and_they_keep_their_numbers() {
        let mut table = PeerTable::default();
        let dialled = table.dial(path(0).remote);
        let [live, stranger] = [1, 2].map(|index| table.peer_of(path(index)).unwrap());
        table.protect(live, 0);
        flood(&mut table);
        assert_eq!((dialled, table.entries.len()), (0, CAPACITY + 1));
        let paths = [dialled, live, stranger].map(|peer| table.path(peer));
        assert_eq!(paths, [Some(path(0)), Some(path(1)), None]);
        assert_eq!(table.peer_of(path(2)), Some(stranger));
    }

    #[test]
    fn protection_outlasts_a_freeze_and_ends_with_its_connection() {
        let mut table = PeerTable::default();
        let [first, second] = [1, 2].map(|index| table.peer_of(path(index)).unwrap());
        table.protect(first, 0);
        table.protect(second, 60_000_000);
        flood(&mut table);
        assert!(table.path(first).is_some());
        (61..70).for_each(|seconds| table.protect(second, seconds * 1_000_000));
        flood(&mut table);
        assert!(table.path(first).is_none() && table.path(second).is_some());
    }

    #[test]
    fn a_table_full_of_connections_turns_newcomers_away() {
        let mut table = PeerTable::default();
        for index in 0..CAPACITY {
            let peer = table.peer_of(path(index)).unwrap();
            table.protect(peer, 0);
        }
        assert_eq!((table.peer_of(path(CAPACITY)), table.entries.len()), (None, CAPACITY));
    }

    #[test]
    fn dialling_a_known_address_keeps_its_number() {
        let mut table = PeerTable::default();
        let heard = table.peer_of(path(1)).unwrap();
        let dialled = [1, 2, 1, 2].map(|index| table.dial(path(index).remote));
        assert_eq!(dialled, [heard, 1, heard, 1]);
        flood(&mut table);
        assert_eq!((table.path(heard), table.peer_of(path(2))), (Some(path(1)), Some(1)));
    }

    #[test]
    fn a_datagram_to_another_local_address_does_not_redirect_a_peer() {
        let mut table = PeerTable::default();
        let paths = [1, 2].map(|last| Path { local: Some([127, 0, 0, last].into()), ..path(1) });
        let peers = paths.map(|path| table.peer_of(path).unwrap());
        assert_eq!(peers.map(|peer| table.path(peer).unwrap()), paths);
    }
}
