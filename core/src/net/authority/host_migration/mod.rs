//! A host's part in host migration: it keeps its clients' directory current, briefs each that
//! connects, and announces itself to those that it does not hear.

mod rivals;

use alloc::vec::Vec;

use self::rivals::Rival;
use super::clients::{ClientTable, MemberStanding};
use super::seats::Seats;
use crate::net::succession::{CommandLog, MissedTicks, Succession};
use crate::net::wire::Malformed;
use crate::net::wire::briefing::{Briefing, MAX_MISSED_BYTES, Position};
use crate::net::wire::directory::{Directory, Entry, Standing};
use crate::net::wire::gossip::{Announcement, Gossip};
use crate::net::wire::tick_codec::seat_of;
use crate::net::{Endpoint, Peer, PublicKey};
use crate::world::{OwnerKey, PlayerId, Snapshot, TickInput};

const ANNOUNCE_US: u64 = 200_000;

pub(super) struct Hosting {
    pub succession: Succession,
    /// The sealed commands of this machine's players, to send again if it steps down.
    pub commands: CommandLog,
    server_key: PublicKey,
    /// Those who elected this host and have yet to connect, and until when they count as with it.
    expected: (Vec<OwnerKey>, u64),
    rivals: Vec<Rival>,
    announced_us: Option<u64>,
    has_new_epoch: bool,
}

/// How many of each player's commands are sealed or wait to be.
pub(super) fn commands_taken(
    endpoint: &Endpoint,
    seats: &mut Seats,
    players: &[PlayerId],
) -> Vec<u64> {
    let taken = |&player: &PlayerId| {
        let waiting = seats.get_mut(player).map_or(0, |seat| seat.commands.len());
        endpoint.history.commands[seat_of(player)] + waiting as u64
    };
    players.iter().map(taken).collect()
}

impl Hosting {
    /// `voters` have elected this host; the first host has none.
    pub(super) fn new(
        endpoint: &Endpoint,
        succession: Succession,
        server_key: PublicKey,
        voters: Vec<OwnerKey>,
    ) -> Self {
        let expected = (voters, endpoint.now_us + endpoint.settings.drop_after_us);
        let (commands, rivals) = (CommandLog::default(), Vec::new());
        Self {
            succession,
            commands,
            server_key,
            expected,
            rivals,
            announced_us: None,
            has_new_epoch: false,
        }
    }

    fn directory(
        &self,
        endpoint: &Endpoint,
        entries: Vec<Entry>,
        removed: Vec<OwnerKey>,
    ) -> Directory {
        let (Succession { host, origin, .. }, history) = (&self.succession, &endpoint.history);
        let (terms, tick, commands) = (history.terms.clone(), history.tick, history.commands);
        Directory { host: *host, origin: *origin, terms, tick, commands, entries, removed }
    }

    /// Publishes what has changed among the members. Call it between ticks.
    pub(super) fn update_directory(&mut self, endpoint: &Endpoint, clients: &mut ClientTable) {
        let (Succession { contacts, host, .. }, mut changed) = (&mut self.succession, Vec::new());
        let (expected, until_us) = &mut self.expected;
        expected.retain(|_| endpoint.now_us < *until_us);
        let own = Standing { has_seats: true, is_connected: true, ..Standing::default() };
        if contacts.put(*host, own, endpoint.local_address.as_deref()) {
            changed.push(*host);
        }
        for MemberStanding { key, mut standing, heard, address } in clients.standings() {
            expected.retain(|&other| other != key || heard.is_none());
            // A voter that is still on its way must have a say if this host dies too.
            standing.is_connected |= expected.contains(&key);
            if contacts.put(key, standing, address) {
                changed.push(key);
            }
            heard.into_iter().for_each(|(peer, _)| contacts.set_peer(key, peer));
        }
        let listed = contacts.entries().len();
        let removed = match listed > 1 + clients.standings().count() {
            true => {
                contacts.retain(|key| key == *host || clients.standings().any(|it| it.key == key))
            }
            false => Vec::new(),
        };
        // A client that skips ahead has lost count of the commands.
        let is_due = core::mem::take(&mut self.has_new_epoch) | clients.broadcast.is_packed();
        if is_due || !changed.is_empty() || !removed.is_empty() {
            let entries = changed.iter().filter_map(|&key| contacts.entry(key)).cloned().collect();
            clients.broadcast.publish_directory(&self.directory(endpoint, entries, removed));
        }
    }

    /// Adds the directory to a welcome, and the ticks after `position` if they can replace a
    /// snapshot.
    pub(super) fn brief(
        &mut self,
        endpoint: &mut Endpoint,
        (clients, world): (&ClientTable, &Snapshot),
        position: Option<Position>,
        briefing: &mut Briefing,
    ) {
        if let Some(position) = position {
            self.outrank(endpoint, position.epoch);
            let write = |ticks| MissedTicks::write(ticks, world, clients.broadcast.codec());
            let missed = endpoint.history.since(position).map(write);
            briefing.missed = missed.filter(|it| it.len() <= MAX_MISSED_BYTES).unwrap_or_default();
        }
        let entries = self.succession.contacts.entries().cloned().collect();
        briefing.keeps_seats = endpoint.settings.keep_seats;
        briefing.directory = Some(self.directory(endpoint, entries, Vec::new()));
    }

    /// A client never returns to a lower epoch, so a host that is to take one back passes its epoch.
    fn outrank(&mut self, endpoint: &mut Endpoint, epoch: u32) {
        if epoch > self.succession.epoch {
            self.set_epoch(endpoint, epoch.saturating_add(1));
        }
    }

    fn set_epoch(&mut self, endpoint: &mut Endpoint, epoch: u32) {
        (self.succession.epoch, self.has_new_epoch) = (epoch, true);
        endpoint.history.terms.last_mut().into_iter().for_each(|term| term.epoch = epoch);
    }

    /// Call it before the history takes the tick.
    pub(super) fn log_commands(&mut self, endpoint: &Endpoint, seats: &Seats, sealed: &TickInput) {
        for player in seats.local_players().filter(|_| sealed.has_messages()) {
            self.commands.align(player, endpoint.history.commands[seat_of(player)]);
            for (_, tag, bytes) in sealed.all_commands().filter(|command| command.0 == player) {
                self.commands.push(player, tag, bytes);
            }
        }
    }

    fn is_heard(endpoint: &Endpoint, member: &MemberStanding) -> bool {
        let patience_us = endpoint.settings.host_timeout_us / 2;
        member.heard.is_some_and(|(_, heard_us)| endpoint.now_us - heard_us < patience_us)
    }

    /// How many machines with players are with this host, itself included.
    fn support(&self, endpoint: &Endpoint, clients: &ClientTable) -> usize {
        let is_with_us = |member: &MemberStanding| {
            member.standing.has_seats
                && (Self::is_heard(endpoint, member) || self.expected.0.contains(&member.key))
        };
        1 + clients.standings().filter(is_with_us).count()
    }

    fn announcement(&self, endpoint: &Endpoint, clients: &ClientTable) -> Gossip {
        let Succession { host, epoch, .. } = self.succession;
        let support = self.support(endpoint, clients) as u8;
        Gossip::Announcement(Announcement { host, server_key: self.server_key, epoch, support })
    }

    pub(super) fn announce(&mut self, endpoint: &mut Endpoint, clients: &ClientTable) {
        if self.announced_us.is_some_and(|at_us| endpoint.now_us - at_us < ANNOUNCE_US) {
            return;
        }
        self.announced_us = Some(endpoint.now_us);
        let announcement = self.announcement(endpoint, clients);
        for member in clients.standings() {
            if !Self::is_heard(endpoint, &member) {
                self.succession.contacts.send(endpoint, member.key, &announcement);
            }
        }
    }

    pub(super) fn handle_gossip(
        &mut self,
        endpoint: &mut Endpoint,
        clients: &ClientTable,
        peer: Peer,
        datagram: &[u8],
    ) -> Result<(), Malformed> {
        match self.succession.contacts.open(peer, datagram)? {
            (sender, Gossip::Ballot(ballot)) => {
                self.outrank(endpoint, ballot.epoch);
                let announcement = self.announcement(endpoint, clients);
                self.succession.contacts.send(endpoint, sender, &announcement);
            }
            (sender, Gossip::Announcement(announcement)) if sender == announcement.host => {
                self.handle_rival(endpoint, announcement);
            }
            (_, Gossip::Announcement(_)) => {}
        }
        Ok(())
    }
}
