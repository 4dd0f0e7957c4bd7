//! Host migration: what a transport tells a session about addresses, and the change of role.

use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Role, Session};
use crate::net::{
    Authority, Client, MAX_ADDRESS_BYTES, Observer, Peer, SessionError, Succession, check_length,
};
use crate::world::OwnerKey;

impl Role {
    fn succession(&self) -> Option<&Succession> {
        let own = self.as_authority().and_then(Authority::succession);
        own.or_else(|| self.as_client()?.succession())
    }

    fn succession_mut(&mut self) -> Option<&mut Succession> {
        match self {
            Self::Authority(authority) => authority.succession_mut(),
            Self::Client(client) => client.succession_mut(),
            Self::Playback(_) => None,
        }
    }
}

impl Session {
    /// Switches host migration on for this machine: its transport can dial addresses, and the others
    /// can dial it at this one. The bytes mean nothing to the session. With none, the others get the
    /// address at which the [host sees](Self::set_peer_address) this machine.
    ///
    /// Call it on the host and on each client, and again whenever the address changes.
    pub fn set_local_address(&mut self, address: &[u8]) -> Result<(), SessionError> {
        check_length("address", address, MAX_ADDRESS_BYTES)?;
        address.clone_into(self.endpoint.local_address.get_or_insert_default());
        Ok(())
    }

    /// Says where the transport sees a connected peer, for a client that does not know its own
    /// address. Any client may become the host, so call it in every role. It does nothing for a peer
    /// that is not this session's client.
    pub fn set_peer_address(&mut self, peer: Peer, address: &[u8]) -> Result<(), SessionError> {
        check_length("address", address, MAX_ADDRESS_BYTES)?;
        if let Role::Authority(authority) = &mut self.role {
            authority.set_peer_address(peer, address);
        }
        Ok(())
    }

    /// The next address for the transport to dial. Call it until it gives `None`, after each update,
    /// and answer with [`handle_dial`](Self::handle_dial). Each comes once, as soon as its machine
    /// has joined. The bytes are another player's, so check them.
    pub fn poll_dial(&mut self) -> Option<Vec<u8>> {
        self.endpoint.local_address.as_ref()?;
        self.role.succession_mut()?.contacts.poll_dial()
    }

    /// Says which peer an address from [`poll_dial`](Self::poll_dial) has, at once or frames later.
    pub fn handle_dial(&mut self, address: &[u8], peer: Peer) {
        if let Some(succession) = self.role.succession_mut() {
            succession.contacts.handle_dial(address, peer);
        }
    }

    /// The epoch of the host that this session follows or is. It starts at 0, rises with each
    /// takeover, and never falls.
    #[doc(alias = "term")]
    pub fn epoch(&self) -> u32 {
        self.role.succession().map_or(0, |succession| succession.epoch)
    }

    /// Whether host migration is in force here: the authority is a player's host, and both its
    /// transport and this machine's have given an address.
    pub fn has_host_migration(&self) -> bool {
        self.endpoint.local_address.is_some() && self.role.succession().is_some()
    }

    /// Makes an elected client the host, or a host that must step down a client. The view, the
    /// events and any recording go on.
    pub(super) fn change_role(&mut self) -> Result<(), SessionError> {
        let endpoint = &mut self.endpoint;
        match &mut self.role {
            Role::Client(client) => {
                if client.poll_elected(endpoint)
                    && let Some(takeover) = client.take_over()
                {
                    let authority = Authority::take_over(endpoint, takeover)?;
                    endpoint.stats.culled_objects = 0;
                    self.observers.rewound(authority.world.tick());
                    self.role = Role::Authority(Box::new(authority));
                }
            }
            Role::Authority(authority) => {
                if let Some(abdication) = authority.poll_abdication(endpoint) {
                    let client = Client::rejoin(endpoint, &authority.world, abdication)?;
                    self.role = Role::Client(Box::new(client));
                }
            }
            Role::Playback(_) => {}
        }
        Ok(())
    }
}

/// For the fuzzer: sends every other machine the gossip that `body` makes of all their keys, as a
/// modified client could.
pub fn forge_gossip(session: &mut Session, body: impl FnOnce(&[[u8; 32]]) -> Vec<u8>) {
    let Some(Succession { contacts, .. }) = session.role.succession_mut() else { return };
    let keys: Vec<_> = contacts.entries().map(|entry| entry.key.0).collect();
    let body = body(&keys);
    for key in keys {
        contacts.send_with(&mut session.endpoint, OwnerKey(key), |out| out.extend(&body));
    }
}
