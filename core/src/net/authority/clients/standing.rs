//! What the directory of a host that migrates needs to know of each member.

use alloc::borrow::ToOwned;

use super::ClientTable;
use crate::net::Peer;
use crate::net::wire::directory::Standing;
use crate::world::OwnerKey;

pub(crate) struct MemberStanding<'a> {
    pub key: OwnerKey,
    pub standing: Standing,
    /// The member's peer, and when it was last heard, if it is connected.
    pub heard: Option<(Peer, u64)>,
    /// `None` unless this connection has given one.
    pub address: Option<&'a [u8]>,
}

impl ClientTable {
    pub(crate) fn standings(&self) -> impl Iterator<Item = MemberStanding<'_>> + Clone {
        let connected = self.connected.iter().map(|client| {
            let heard = (client.connection.peer, client.connection.health.heard_us);
            (&client.member, Some(heard), client.address(), client.connection.id() as u16)
        });
        let absent = self.absent.iter().map(|(member, _)| (member, None, None, 0));
        connected.chain(absent).map(|(member, heard, address, connection)| {
            let standing = Standing {
                has_seats: member.is_worth_holding(),
                is_spectator: member.players.is_empty(),
                is_connected: heard.is_some(),
                connection,
            };
            MemberStanding { key: member.key, standing, heard, address }
        })
    }

    pub(crate) fn set_peer_address(&mut self, peer: Peer, address: &[u8]) {
        if let Some(index) = self.find(|connection| connection.peer == peer) {
            address.clone_into(&mut self.connected[index].seen_address);
        }
    }
}
