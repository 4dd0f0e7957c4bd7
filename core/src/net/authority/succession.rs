//! Makes an authority of a client that has been elected, and takes one apart that steps down.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::clients::Member;
use super::host_migration::Hosting;
use super::seat::{Seat, Source};
use super::{Authority, Stage};
use crate::net::crypto::Csprng;
use crate::net::crypto::proofs::ticket_key;
use crate::net::endpoint::timeline::position_of;
use crate::net::input::InputRing;
use crate::net::succession::{Abdication, Contacts, InputRun, Succession, Takeover};
use crate::net::wire::gossip::{Announcement, Gossip};
use crate::net::wire::tick_codec::seat_of;
use crate::net::{Cause, Endpoint, Notice, Peer, SessionError};
use crate::world::{OwnerKey, PlayerId};

impl Authority {
    pub(crate) fn succession(&self) -> Option<&Succession> {
        Some(&self.server.as_ref()?.hosting.as_ref()?.succession)
    }

    pub(crate) fn succession_mut(&mut self) -> Option<&mut Succession> {
        Some(&mut self.server.as_mut()?.hosting.as_mut()?.succession)
    }

    pub(crate) fn set_peer_address(&mut self, peer: Peer, address: &[u8]) {
        if let Some(server) = &mut self.server {
            server.clients.set_peer_address(peer, address);
        }
    }

    /// Starts the first term, once the transport can dial and a person plays here.
    pub(super) fn begin_hosting(&mut self, endpoint: &mut Endpoint) {
        if endpoint.local_address.is_some()
            && let Some(server) = self.server.as_mut().filter(|server| server.hosting.is_none())
            && let Some(ticket) =
                self.ticket.filter(|_| self.seats.local_players().next().is_some())
        {
            let contacts =
                Contacts::new(&ticket, server.match_id, Csprng::new(server.csprng.next_bytes()));
            let (host, origin) = (contacts.own_key, server.run_id);
            let succession = Succession { contacts, host, epoch: 0, origin };
            endpoint.history.begin_term(server.run_id, 0, self.world.tick());
            let hosting = Hosting::new(endpoint, succession, server.public_key(), Vec::new());
            server.hosting = Some(Box::new(hosting));
        }
    }

    pub(crate) fn take_over(
        endpoint: &mut Endpoint,
        mut takeover: Takeover,
    ) -> Result<Self, SessionError> {
        // Each client knows this machine's key from the directory, so that key is the host's.
        let settings = endpoint.settings.clone();
        endpoint.settings.ticket = Some(takeover.ticket);
        endpoint.settings.private_key = Some(ticket_key(&takeover.ticket));
        let entropy = takeover.succession.contacts.csprng.next_bytes();
        let made = Self::new(takeover.world, endpoint, Some(entropy), true);
        endpoint.settings = settings;
        let mut this = made?;
        this.position = position_of(takeover.shown_tick + 1);
        this.seats.extrapolator = takeover.extrapolator;

        // The game has removed any other player of this machine's, or has yet to be given it.
        for player in this.seats.local_players().collect::<Vec<_>>() {
            if takeover.players.iter().all(|&(other, _)| other != player) {
                this.seats.remove(player)?;
            }
        }
        let players: Vec<_> = takeover.players.iter().map(|&(player, _)| player).collect();
        for (player, sampler) in takeover.players {
            if let Some(seat) = this.seats.get_mut(player) {
                (seat.sampler, seat.payload) = (Some(sampler), takeover.payload.clone());
            }
        }
        let sealed =
            players.iter().map(|&player| (player, endpoint.history.commands[seat_of(player)]));
        for (player, command) in takeover.commands.take_lacking(sealed, &mut endpoint.stats) {
            this.seats
                .get_mut(player)
                .into_iter()
                .for_each(|seat| seat.commands.push_back(command.clone()));
        }
        this.take_inputs(endpoint, &takeover.inputs, takeover.shown_tick);

        let Takeover { mut succession, epoch, is_handed_over, inputs, commands, .. } = takeover;
        let (old_host, own_key) = (succession.host, succession.contacts.own_key);
        succession.follow(own_key, epoch);
        let server = this.server.as_mut().ok_or(SessionError::NotAuthority)?;
        for entry in succession.contacts.entries().filter(|entry| entry.key != own_key) {
            let is_theirs =
                |seat: &Seat| seat.owner == Some(entry.key) && seat.source == Source::Waiting;
            let players: Vec<_> = this.seats.players_where(is_theirs).collect();
            if is_handed_over && entry.key == old_host {
                let leaving = players.iter().filter(|_| !endpoint.settings.keep_seats);
                leaving.for_each(|&player| this.seats.release(player, old_host));
            } else {
                // The time runs from when a host would have dropped the silent member.
                let member = Member { has_joined: true, ..Member::new(entry.key, players) };
                server.clients.hold(member, endpoint.now_us + endpoint.settings.drop_after_us);
            }
        }
        let voters: Vec<_> =
            inputs.iter().map(|&(key, _)| key).filter(|&key| key != own_key).collect();
        server.listener.vouch_for(voters.iter().filter_map(|&key| succession.contacts.peer(key)));
        endpoint.history.begin_term(server.run_id, epoch, this.world.tick());
        let mut hosting = Hosting::new(endpoint, succession, server.public_key(), voters);
        hosting.commands = commands;
        server.hosting = Some(Box::new(hosting));
        endpoint.notify(Notice::BecameHost { epoch, tick: this.world.tick() });
        Ok(this)
    }

    /// Queues what the voters have pressed since the last verified tick. Everyone else, up to
    /// `shown_tick`, does what all have predicted, so that no view is corrected for them.
    fn take_inputs(
        &mut self,
        endpoint: &mut Endpoint,
        inputs: &[(OwnerKey, Vec<u8>)],
        shown_tick: u64,
    ) {
        let Self { world, seats, .. } = self;
        let window = world.tick() + 1..=world.tick() + InputRing::window_ticks(endpoint.rate);
        let mut given = 0;
        for (key, run) in inputs {
            let is_theirs = |player: &PlayerId| world.roster().owner(*player) == Some(*key);
            let theirs =
                world.players().filter(is_theirs).fold(0, |all, player| all | player.bit());
            let outcome =
                InputRun::read(endpoint, world.game(), run, |endpoint, player, tick, row| {
                    let is_taken = theirs & player.bit() != 0 && window.contains(&tick);
                    if let Some(seat) = seats.get_mut(player).filter(|_| is_taken) {
                        seat.jitter_buffer.handle_row(endpoint, world, tick, row, theirs);
                        seat.sampled_tick = tick;
                        given |= player.bit();
                    }
                });
            endpoint.stats.packets_rejected += u64::from(outcome.is_err());
        }
        let mut row = vec![0; world.game().input_schema().size()];
        for player in world.players().filter(|player| given & player.bit() == 0) {
            let outcome = seats.extrapolator.predict(player, world.tick(), &mut row);
            endpoint.record_input_failure(outcome);
            let Some(seat) = seats.get_mut(player) else { continue };
            for tick in world.tick() + 1..=shown_tick {
                seat.jitter_buffer.early.insert(tick).copy_from_slice(&row);
                seat.sampled_tick = tick;
            }
        }
    }

    /// Gives way to a rival host, if this one must. The authority is then of no more use.
    pub(crate) fn poll_abdication(&mut self, endpoint: &mut Endpoint) -> Option<Abdication> {
        let server = self.server.as_mut().filter(|_| self.stage == Stage::Playing)?;
        let rival = server.hosting.as_mut()?.poll_rival(endpoint, &server.clients)?;
        let ticket = self.ticket?;
        let Hosting { mut succession, mut commands, .. } = *server.hosting.take()?;
        let (players, mut payload) = (self.seats.local_players().collect::<Vec<_>>(), Vec::new());
        for &player in players.iter().rev() {
            let seat = self.seats.get_mut(player)?;
            commands.align(player, endpoint.history.commands[seat_of(player)]);
            seat.commands.iter().for_each(|it| commands.push(player, it.tag, &it.bytes));
            payload.clone_from(&seat.payload);
        }
        let clients: Vec<_> =
            server.clients.standings().filter(|it| it.heard.is_some()).map(|it| it.key).collect();
        server.disconnect_all(endpoint, &mut self.seats, &Cause::HostChanged.into());
        let referral = Gossip::Announcement(Announcement { support: 0, ..rival });
        clients.into_iter().for_each(|key| succession.contacts.send(endpoint, key, &referral));
        let (server_key, run_id) = (server.public_key(), server.run_id);
        Some(Abdication {
            succession,
            rival,
            ticket,
            payload,
            players,
            commands,
            server_key,
            run_id,
        })
    }
}
