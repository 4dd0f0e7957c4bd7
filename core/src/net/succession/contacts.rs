//! The other machines of a match: their keys, their addresses, and the gossip exchanged with them.

use alloc::vec::Vec;

use crate::net::crypto::{Csprng, PairKey, proofs};
use crate::net::wire::bytes::Reader;
use crate::net::wire::directory::{Directory, Entry, MAX_ENTRIES, Standing};
use crate::net::wire::gossip::{GOSSIP, Gossip};
use crate::net::wire::{Malformed, require};
use crate::net::{Endpoint, Peer, PrivateKey, Ticket};
use crate::world::{MatchId, OwnerKey};

const KEY_PREFIX_BYTES: usize = 4;
const HEADER_BYTES: usize = 1 + KEY_PREFIX_BYTES + 16;

#[derive(Clone)]
struct Contact {
    entry: Entry,
    /// `None` until the machine has been dialled or heard.
    peer: Option<Peer>,
    needs_dial: bool,
    /// Made on first use, since it costs a key exchange.
    pair_key: Option<PairKey>,
    /// The sender's clock in its newest gossip. An older reading marks a replay.
    stamp_us: u64,
}

#[derive(Clone)]
pub(crate) struct Contacts {
    pub own_key: OwnerKey,
    private_key: PrivateKey,
    /// Gossip of another match is refused, even between the same two tickets.
    pub match_id: MatchId,
    pub csprng: Csprng,
    /// In order of key. This machine is among them.
    list: Vec<Contact>,
}

impl Contacts {
    pub(crate) fn new(ticket: &Ticket, match_id: MatchId, csprng: Csprng) -> Self {
        let (own_key, private_key) = (proofs::owner_key(ticket), proofs::ticket_key(ticket));
        Self { own_key, private_key, match_id, csprng, list: Vec::new() }
    }

    pub(crate) fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.list.iter().map(|contact| &contact.entry)
    }

    fn find(&self, key: OwnerKey) -> Result<usize, usize> {
        self.list.binary_search_by_key(&key.0, |contact| contact.entry.key.0)
    }

    fn get_mut(&mut self, key: OwnerKey) -> Option<&mut Contact> {
        self.find(key).ok().map(|index| &mut self.list[index])
    }

    pub(crate) fn entry(&self, key: OwnerKey) -> Option<&Entry> {
        self.find(key).ok().map(|index| &self.list[index].entry)
    }

    pub(crate) fn peer(&self, key: OwnerKey) -> Option<Peer> {
        self.list[self.find(key).ok()?].peer
    }

    /// A connection has shown where a machine is.
    pub(crate) fn set_peer(&mut self, key: OwnerKey, peer: Peer) {
        if let Some(contact) = self.get_mut(key) {
            (contact.peer, contact.needs_dial) = (Some(peer), false);
        }
    }

    pub(crate) fn mark_absent(&mut self, key: OwnerKey) {
        if let Some(contact) = self.get_mut(key) {
            contact.entry.standing.is_connected = false;
        }
    }

    /// Adds or changes an entry, and returns whether that made a difference. With no `address`, the
    /// last one stays.
    pub(crate) fn put(
        &mut self,
        key: OwnerKey,
        standing: Standing,
        address: Option<&[u8]>,
    ) -> bool {
        let found = self.find(key);
        if let Err(index) = found {
            if self.list.len() == MAX_ENTRIES {
                return false;
            }
            let (entry, peer) = (Entry { key, standing, address: Vec::new() }, None);
            let contact = Contact { entry, peer, needs_dial: false, pair_key: None, stamp_us: 0 };
            self.list.insert(index, contact);
        }
        let (Ok(index) | Err(index)) = found;
        let contact = &mut self.list[index];
        let moved = address.filter(|&address| contact.entry.address != address);
        if let Some(address) = moved {
            (contact.entry.address, contact.needs_dial) = (address.to_vec(), !address.is_empty());
        }
        let has_changed = core::mem::replace(&mut contact.entry.standing, standing) != standing;
        if has_changed {
            // The machine may have restarted, and its clock with it.
            contact.stamp_us = 0;
        }
        found.is_err() || has_changed || moved.is_some()
    }

    /// Removes the entries that are not `is_kept`, and returns their keys.
    pub(crate) fn retain(&mut self, is_kept: impl Fn(OwnerKey) -> bool) -> Vec<OwnerKey> {
        let removed = self.list.extract_if(.., |contact| !is_kept(contact.entry.key));
        removed.map(|contact| contact.entry.key).collect()
    }

    pub(crate) fn apply(&mut self, changes: &Directory) {
        self.retain(|key| !changes.removed.contains(&key));
        for Entry { key, standing, address } in &changes.entries {
            self.put(*key, *standing, Some(address));
        }
    }

    /// The next address that the transport has yet to be asked to dial.
    pub(crate) fn poll_dial(&mut self) -> Option<Vec<u8>> {
        let contact =
            self.list.iter_mut().find(|it| it.needs_dial && it.entry.key != self.own_key)?;
        contact.needs_dial = false;
        Some(contact.entry.address.clone())
    }

    pub(crate) fn handle_dial(&mut self, address: &[u8], peer: Peer) {
        let is_there = |it: &&mut Contact| !address.is_empty() && it.entry.address == address;
        self.list.iter_mut().filter(is_there).for_each(|contact| contact.peer = Some(peer));
    }

    fn pair_key(&mut self, index: usize) -> PairKey {
        let Contact { entry, pair_key, .. } = &mut self.list[index];
        *pair_key.get_or_insert_with(|| PairKey::new(&self.private_key, &entry.key.0))
    }

    /// Sends nothing to a machine whose peer is not known.
    pub(crate) fn send(&mut self, endpoint: &mut Endpoint, to: OwnerKey, gossip: &Gossip) {
        self.send_with(endpoint, to, |out| gossip.write(out));
    }

    pub(crate) fn send_with(
        &mut self,
        endpoint: &mut Endpoint,
        to: OwnerKey,
        write: impl FnOnce(&mut Vec<u8>),
    ) {
        let Some(index) = self.find(to).ok().filter(|_| to != self.own_key) else { return };
        let Some(peer) = self.list[index].peer else { return };
        let salt: [u8; 16] = self.csprng.next_bytes();
        let header = [&[GOSSIP], &self.own_key.0[..KEY_PREFIX_BYTES], &salt].concat();
        let mut plaintext = endpoint.now_us.to_le_bytes().to_vec();
        write(&mut plaintext);
        let (pair_key, context) = (self.pair_key(index), self.context(self.own_key));
        endpoint.send(peer, |out| pair_key.seal(&header, &context, &plaintext, out));
    }

    /// Both directions share a key, so naming the sender keeps a datagram from being sent back.
    fn context(&self, sender: OwnerKey) -> Vec<u8> {
        [&self.match_id[..], &sender.0].concat()
    }

    /// Decrypts gossip, and gives its sender. Answers go to `peer` from then on.
    pub(crate) fn open(
        &mut self,
        peer: Peer,
        datagram: &[u8],
    ) -> Result<(OwnerKey, Gossip), Malformed> {
        let (header, sealed) = datagram.split_at_checked(HEADER_BYTES).ok_or(Malformed)?;
        let prefix = &header[1..=KEY_PREFIX_BYTES];
        let first = self.list.partition_point(|it| it.entry.key.0[..KEY_PREFIX_BYTES] < *prefix);
        for index in first..self.list.len() {
            let key = self.list[index].entry.key;
            require(key.0.starts_with(prefix) && key != self.own_key)?;
            let context = self.context(key);
            let Ok(plaintext) = self.pair_key(index).open(header, &context, sealed) else {
                continue;
            };
            let mut body = Reader(&plaintext);
            let (stamp_us, gossip) = (body.u64()?, Gossip::read(body)?);
            let contact = &mut self.list[index];
            require(stamp_us >= contact.stamp_us)?;
            if core::mem::replace(&mut contact.stamp_us, stamp_us) < stamp_us {
                contact.peer = Some(peer);
            }
            return Ok((key, gossip));
        }
        Err(Malformed)
    }
}
