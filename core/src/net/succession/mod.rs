//! What host migration needs on every machine, and carries from one role to the other.
//!
//! A host publishes a directory of its clients' keys and addresses. Clients that lose the host
//! elect the one with the newest verified tick (`client/host_migration`), which becomes an
//! authority in place. Of two hosts that hear of each other, one steps down
//! (`authority/host_migration`).

mod command_log;
mod contacts;
mod missed_ticks;
mod takeover;

pub(crate) use command_log::CommandLog;
pub(crate) use contacts::Contacts;
pub(crate) use missed_ticks::MissedTicks;
pub(crate) use takeover::{Abdication, InputRun, Takeover};

use crate::world::OwnerKey;

#[derive(Clone)]
pub(crate) struct Succession {
    pub contacts: Contacts,
    /// The host that this machine follows or is.
    pub host: OwnerKey,
    /// Never goes down.
    pub epoch: u32,
    /// The run of the match's first host.
    pub origin: u64,
}

impl Succession {
    /// The machines whose majority may replace the host: its connected clients that have players.
    pub(crate) fn voters(&self) -> impl Iterator<Item = OwnerKey> {
        let entries = self.contacts.entries().filter(|entry| entry.key != self.host);
        entries.filter(|it| it.standing.has_seats && it.standing.is_connected).map(|it| it.key)
    }

    pub(crate) fn is_voter(&self, key: OwnerKey) -> bool {
        self.voters().any(|voter| voter == key)
    }

    pub(crate) fn follow(&mut self, host: OwnerKey, epoch: u32) {
        if host != self.host {
            self.contacts.mark_absent(self.host);
        }
        (self.host, self.epoch) = (host, self.epoch.max(epoch));
    }
}
