//! The network side of an authority: routes each datagram to the listener or to the client table,
//! and moves a connection from the first to the second when its join is admitted.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::admission::{Application, admit};
use super::broadcast::TickBroadcast;
use super::clients::{ClientTable, Member, RemoteClient};
use super::host_migration::{Hosting, commands_taken};
use super::listener::{Admitted, Listener, PendingConnection, incompatible};
use super::seat::Source;
use super::seats::Seats;
use crate::net::connection::{connection_id, is_packet};
use crate::net::crypto::Csprng;
use crate::net::wire::Malformed;
use crate::net::wire::briefing::Briefing;
use crate::net::wire::gossip::is_gossip;
use crate::net::wire::join::{Join, Welcome};
use crate::net::{Cause, Disconnect, Endpoint, Notice, Peer, PublicKey, SessionCallbacks};
use crate::world::{MatchId, OwnerKey, Snapshot, TickInput, World};

pub(super) struct Server {
    pub clients: ClientTable,
    /// `None` unless this is a host that migrates.
    pub hosting: Option<Box<Hosting>>,
    pub listener: Listener,
    pub csprng: Csprng,
    pub match_id: MatchId,
    /// Tells a client that comes back whether the match has started again from a save.
    pub run_id: u64,
    /// When the match ended. No new client joins after that.
    ended_us: Option<u64>,
    /// Why every connection was closed. A join that comes later is told the same.
    close_reason: Option<Disconnect>,
}

impl Server {
    pub(super) fn new(world: &mut World, endpoint: &Endpoint, entropy: [u8; 16]) -> Self {
        let mut csprng = Csprng::new(entropy);
        let match_id = *world.roster_mut().match_id.get_or_insert(csprng.next_bytes());
        Self {
            match_id,
            run_id: csprng.next_u64(),
            listener: Listener::new(
                Csprng::new(csprng.next_bytes()),
                endpoint.settings.private_key,
                &match_id,
            ),
            csprng,
            clients: ClientTable::new(TickBroadcast::new(world, endpoint)),
            hosting: None,
            ended_us: None,
            close_reason: None,
        }
    }

    pub(super) fn public_key(&self) -> PublicKey {
        self.listener.public_key()
    }

    pub(super) fn handle_datagram(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
        position: u32,
        peer: Peer,
        datagram: &[u8],
    ) -> Result<(), Malformed> {
        let Self { clients, hosting, listener, csprng, .. } = self;
        if is_gossip(datagram) {
            let hosting = hosting.as_mut().filter(|_| self.ended_us.is_none()).ok_or(Malformed)?;
            return hosting.handle_gossip(endpoint, clients, peer, datagram);
        }
        if !is_packet(datagram) {
            return listener.handle_handshake(endpoint, peer, datagram, clients);
        }
        let id = connection_id(datagram)?;
        if clients.has_connection_id(id) {
            clients.handle_packet(endpoint, seats, (world, position), csprng, (peer, datagram))
        } else {
            listener.handle_packet(endpoint.now_us, (peer, id), datagram, position)
        }
    }

    /// Drops the clients that have timed out, and admits or refuses those whose joins have arrived.
    pub(super) fn update_clients(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
        game: &mut dyn SessionCallbacks,
    ) {
        self.listener.begin_update();
        self.clients.handle_timeouts(endpoint, seats);
        let patience_us = endpoint.settings.end_patience_us();
        if self.ended_us.is_some_and(|ended_us| endpoint.now_us - ended_us >= patience_us) {
            self.disconnect_all(endpoint, seats, &Cause::MatchOver.into());
        }
        self.clients.admit_players(endpoint, seats, world, game, self.ended_us.is_some());
        if let Some(hosting) = self.hosting.as_mut().filter(|_| self.ended_us.is_none()) {
            hosting.update_directory(endpoint, &mut self.clients);
            hosting.announce(endpoint, &self.clients);
        }
        while let Some((pending, join)) = self.listener.accept(endpoint) {
            if self.handle_join(endpoint, seats, world, game, pending, join).is_err() {
                endpoint.stats.packets_rejected += 1;
            }
        }
    }

    /// Fails if a later attempt has overtaken this one.
    fn handle_join(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        world: &Snapshot,
        game: &mut dyn SessionCallbacks,
        pending: PendingConnection,
        Join { players, proof, payload, credentials, fingerprint, position }: Join,
    ) -> Result<(), Malformed> {
        let (peer, cipher) = (pending.connection.peer, pending.connection.cipher());
        if let Some(difference) = world.game().full_fingerprint().difference(&fingerprint) {
            self.clients.close(endpoint, pending.connection, incompatible(difference), &[]);
            return Ok(());
        }
        if let Some(reason) = &self.close_reason {
            self.clients.close(endpoint, pending.connection, reason.clone(), &[]);
            return Ok(());
        }
        // A client that proves no ticket may still join, under a key that nobody holds.
        let key = self.listener.verify_ticket(&proof, cipher);
        let key = key.unwrap_or_else(|| OwnerKey(self.csprng.next_bytes()));
        let held = self.clients.reclaim(endpoint, seats, (peer, pending.stamp_us), key)?;
        let is_hosts = seats.own_key == Some(key);
        let own = if is_hosts { Vec::new() } else { seats.reclaim(key, Source::Remote) };
        // Only a host that has taken over holds a place for a spectator.
        let was_watching = players == 0 && held.as_ref().is_some_and(|it| it.players.is_empty());
        let resumed = !own.is_empty() || was_watching;
        let has_room_to_watch =
            self.clients.spectators() < endpoint.settings.max_spectators as usize;
        let member = if resumed {
            Ok(Member { players: own, ..held.unwrap_or_else(|| Member::new(key, Vec::new())) })
        } else if is_hosts {
            Err(Disconnect::new(Cause::Refused, "the host plays with the same ticket"))
        } else if self.ended_us.is_some() {
            Err(Cause::MatchOver.into())
        } else if players == 0 && !has_room_to_watch {
            Err(Cause::Full.into())
        } else {
            let (peer, owner, players) = (Some(peer), Some(key), players.into());
            let application =
                Application { peer, owner, players, players_held: 0, payload, credentials };
            admit(endpoint, seats, game, application).map(|given| Member::new(key, given))
        };
        match member {
            Ok(member) => {
                let commands_taken = commands_taken(endpoint, seats, &member.players);
                let mut briefing = Briefing { commands_taken, ..Briefing::default() };
                if let Some(hosting) = &mut self.hosting {
                    hosting.brief(endpoint, (&self.clients, world), position, &mut briefing);
                }
                let welcome = Welcome {
                    briefing,
                    is_resumed: resumed,
                    is_key_lasting: endpoint.settings.private_key.is_some(),
                    match_id: self.match_id,
                    run_id: self.run_id,
                    tick: world.tick(),
                    commands_taken: member.commands_taken,
                    players: member.players.clone(),
                };
                let broadcast = &mut self.clients.broadcast;
                let client =
                    RemoteClient::new(endpoint, broadcast, world, pending, member, &welcome);
                self.clients.insert(client);
                endpoint.notify(Notice::Connected { peer, resumed });
            }
            Err(reason) => self.clients.close(endpoint, pending.connection, reason, &[]),
        }
        Ok(())
    }

    /// Closes every connection, and ends the match if it had not ended.
    pub(super) fn disconnect_all(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &mut Seats,
        reason: &Disconnect,
    ) {
        self.ended_us.get_or_insert(endpoint.now_us);
        self.close_reason.get_or_insert_with(|| reason.clone());
        self.clients.disconnect_all(endpoint, seats, reason);
    }

    pub(super) fn publish(
        &mut self,
        endpoint: &mut Endpoint,
        seats: &Seats,
        sealed: &TickInput,
        world: &Snapshot,
    ) {
        if let Some(hosting) = &mut self.hosting {
            hosting.log_commands(endpoint, seats, sealed);
        }
        endpoint.history.push(endpoint.rate, sealed, world.tick());
        let has_readers = self.clients.has_connected();
        self.clients.broadcast.publish(sealed, world, has_readers);
    }

    pub(super) fn end_match(&mut self, endpoint: &Endpoint, world: &Snapshot) {
        self.ended_us = Some(endpoint.now_us);
        self.clients.broadcast.end(world);
    }

    /// A full uplink drops what is sent last, so everyone's ticks go before anyone's snapshot.
    pub(super) fn transmit(&mut self, endpoint: &mut Endpoint, world: &Snapshot) {
        self.clients.transmit_ticks(endpoint, world);
        self.listener.transmit(endpoint);
        self.clients.transmit_rest(endpoint);
    }
}
