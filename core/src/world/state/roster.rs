//! Who owns each player slot (seat). The roster travels and is saved with a snapshot, but is no part
//! of the simulation: callbacks cannot read it, and hashes and replays leave it out.
//!
//! ```text
//! SEAT  match id:[u8; 16]  this machine's key:[u8; 32]  count:u32  (player:u32  key:[u8; 32])...
//! ```
//!
//! Zeros stand for no id and for no key.

use alloc::vec::Vec;

use super::sections::Sections;
use crate::FileError;
use crate::file::{Content, Tag, put};
use crate::schema::{MAX_PLAYERS, PlayerId};

pub(super) const ROSTER: Tag = *b"SEAT";

/// The public half of a ticket. It verifies a claim on a seat, and cannot make one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OwnerKey(pub [u8; 32]);

/// Drawn when a world is first served, and kept by every save of it.
pub(crate) type MatchId = [u8; 16];

#[derive(Debug, Default)]
pub(crate) struct Roster {
    pub match_id: Option<MatchId>,
    /// The key of the machine that holds this snapshot, or that saved it.
    pub local: Option<OwnerKey>,
    /// In order of player.
    owners: Vec<(PlayerId, OwnerKey)>,
}

impl Roster {
    pub(crate) const MAX_BYTES: usize = 16 + 32 + 4 + MAX_PLAYERS * (4 + 32);

    pub(crate) fn owner(&self, player: PlayerId) -> Option<OwnerKey> {
        self.owners.iter().find(|&&(other, _)| other == player).map(|&(_, key)| key)
    }

    pub(crate) fn set_owner(&mut self, player: PlayerId, owner: Option<OwnerKey>) {
        self.owners.retain(|&(other, _)| other != player);
        if let Some(key) = owner {
            let place = self.owners.partition_point(|&(other, _)| other < player);
            self.owners.insert(place, (player, key));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.match_id.is_none() && self.local.is_none() && self.owners.is_empty()
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        (self.match_id, self.local) = (source.match_id, source.local);
        self.owners.clone_from(&source.owners);
    }

    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        put(bytes, self.match_id.unwrap_or_default());
        put(bytes, self.local.map(|key| key.0).unwrap_or_default());
        put(bytes, self.owners.len() as u32);
        for (player, key) in &self.owners {
            put(bytes, player.raw());
            put(bytes, key.0);
        }
    }

    pub(crate) fn read(mut content: Content) -> Result<Self, FileError> {
        let (match_id, local): (MatchId, [u8; 32]) = (content.take()?, content.take()?);
        let mut roster = Self {
            match_id: (match_id != [0; 16]).then_some(match_id),
            local: (local != [0; 32]).then_some(OwnerKey(local)),
            owners: Vec::new(),
        };
        for _ in 0..content.take::<u32>()? {
            let player = PlayerId::from_raw(content.take()?);
            if player.seat().is_none() {
                return Err(content.malformed("an owner's seat is out of range"));
            }
            roster.set_owner(player, Some(OwnerKey(content.take()?)));
        }
        content.finish().map(|()| roster)
    }

    /// Empty for a save that knows no owners.
    pub(crate) fn of_save(sections: &Sections) -> Result<Self, FileError> {
        sections.optional(ROSTER).map_or(Ok(Self::default()), Self::read)
    }
}
