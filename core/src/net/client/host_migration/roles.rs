//! Takes a client apart for a takeover, and makes one of a host that has stepped down.

use alloc::boxed::Box;

use super::Follower;
use crate::net::client::Client;
use crate::net::succession::{Abdication, Takeover};
use crate::net::{Endpoint, JoinRequest, SessionError};
use crate::world::{Snapshot, World};

impl Client {
    /// Call it once this client is [elected](Self::poll_elected), and then drop the client.
    pub(crate) fn take_over(&mut self) -> Option<Takeover> {
        let (ticket, own_inputs) = (self.ticket()?, self.unsealed_inputs(usize::MAX));
        let Follower { succession, election, .. } = *self.follower.take()?;
        let own_key = succession.contacts.own_key;
        let voters = election.supporters(own_key).map(|(key, it)| (key, it.inputs.clone()));
        Some(Takeover {
            world: World::from_snapshot(self.worlds.verified()),
            shown_tick: self.worlds.predicted().tick(),
            epoch: election.next_epoch(&succession),
            is_handed_over: election.is_handed_over,
            inputs: voters.chain([(own_key, own_inputs)]).collect(),
            succession,
            ticket,
            payload: self.handshake.request.payload.clone(),
            players: self.players.take_samplers(),
            extrapolator: self.worlds.take_extrapolator(),
            commands: core::mem::take(&mut self.players.commands.log),
        })
    }

    /// A client that shows `world` until the host that it gave way to has welcomed it.
    pub(crate) fn rejoin(
        endpoint: &Endpoint,
        world: &Snapshot,
        abdication: Abdication,
    ) -> Result<Self, SessionError> {
        let Abdication { mut succession, rival, ticket, payload, players, .. } = abdication;
        let (contacts, players_count) = (&mut succession.contacts, players.len() as u32);
        let request = JoinRequest {
            players: players_count,
            ticket: Some(ticket),
            ..JoinRequest::player(&payload)
        };
        let (peer, entropy) = (contacts.peer(rival.host), contacts.csprng.next_bytes());
        let mut client = Self::new(world.game(), endpoint, peer.unwrap_or(0), entropy, request)?;
        client.handshake.remember(abdication.server_key, contacts.match_id, abdication.run_id);
        client.worlds.set(world);
        client.players.resume(&players);
        client.players.commands.log = abdication.commands;
        let mut follower = Follower::new(succession);
        follower.follow(&rival);
        client.follower = Some(Box::new(follower));
        Ok(client)
    }
}
