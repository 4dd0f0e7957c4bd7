//! A client's part in host migration: it looks for a host when its own is gone, follows the one that
//! is elected or announced, or takes over itself.

mod election;
mod roles;
mod welcome;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use self::election::Election;
use super::Client;
use crate::net::connection::{Connection, FIRST_COPIES};
use crate::net::succession::{Contacts, InputRun, Succession};
use crate::net::wire::directory::Directory;
use crate::net::wire::gossip::{Announcement, BALLOT_OVERHEAD_BYTES, Ballot, Gossip};
use crate::net::wire::{Malformed, TICK_LIMIT};
use crate::net::{Cause, Disconnect, Endpoint, Peer, Phase, PublicKey};
use crate::world::OwnerKey;

/// What a client keeps once its host has sent a directory.
pub(super) struct Follower {
    succession: Succession,
    election: Election,
    /// The key that the host must prove, from when it is announced until it has sent a welcome.
    announced_key: Option<PublicKey>,
    /// The host that last sent a welcome.
    welcomed_by: OwnerKey,
}

impl Follower {
    fn new(succession: Succession) -> Self {
        let (election, welcomed_by) = (Election::default(), succession.host);
        Self { succession, election, announced_key: None, welcomed_by }
    }

    fn follow(&mut self, announcement: &Announcement) {
        self.succession.follow(announcement.host, announcement.epoch);
        (self.election, self.announced_key) = (Election::default(), Some(announcement.server_key));
    }

    /// Whom to connect to, and the key to require if it is not the last host's.
    fn target(&self) -> Option<(Peer, Option<PublicKey>)> {
        let Succession { contacts, host, .. } = &self.succession;
        match self.election.choice {
            Some(choice) if choice == contacts.own_key => None,
            Some(choice) => Some((contacts.peer(choice)?, Some(PublicKey(choice.0)))),
            None if self.election.is_handed_over => None,
            None => Some((contacts.peer(*host)?, self.announced_key)),
        }
    }
}

impl Client {
    pub(crate) fn succession(&self) -> Option<&Succession> {
        self.follower.as_ref().map(|follower| &follower.succession)
    }

    pub(crate) fn succession_mut(&mut self) -> Option<&mut Succession> {
        self.follower.as_mut().map(|follower| &mut follower.succession)
    }

    fn takes_part(&self, endpoint: &Endpoint) -> bool {
        self.follower.is_some()
            && endpoint.local_address.is_some()
            && !matches!(self.phase(), Phase::Ended | Phase::Closed)
    }

    pub(super) fn handle_directory(&mut self, directory: &Directory) {
        let &Directory { host, origin, .. } = directory;
        if self.follower.is_none()
            && let Some((ticket, match_id)) = self.ticket().zip(self.handshake.match_id())
        {
            let contacts = Contacts::new(&ticket, match_id, self.handshake.fork_csprng());
            let succession = Succession { contacts, host, epoch: 0, origin };
            self.follower = Some(Box::new(Follower::new(succession)));
        }
        let authority = self.authority;
        if let Some(succession) = self.succession_mut() {
            succession.follow(host, directory.epoch());
            succession.contacts.apply(directory);
            succession.contacts.set_peer(host, authority);
        }
    }

    /// A datagram of the connection, or of the handshake, has been accepted.
    pub(super) fn hear_authority(&mut self) {
        if let Some(follower) = self.follower.as_mut().filter(|it| it.election.choice.is_none()) {
            follower.election.hear_host();
        }
    }

    pub(super) fn handle_gossip(
        &mut self,
        endpoint: &mut Endpoint,
        peer: Peer,
        datagram: &[u8],
    ) -> Result<(), Malformed> {
        let (takes_part, server_key) = (self.takes_part(endpoint), self.server_key());
        let follower = self.follower.as_mut().filter(|_| takes_part).ok_or(Malformed)?;
        let Follower { succession, election, announced_key, .. } = &mut **follower;
        let (sender, gossip) = succession.contacts.open(peer, datagram)?;
        let (host, epoch) = (succession.host, succession.epoch);
        let announcement = match gossip {
            Gossip::Announcement(announcement) => announcement,
            Gossip::Ballot(ballot) => {
                election.handle_ballot(endpoint, succession, sender, ballot);
                let server_key = announced_key.or(server_key);
                if let Some(server_key) = server_key.filter(|_| !election.is_searching(endpoint)) {
                    let referral = Announcement { host, server_key, epoch, support: 0 };
                    succession.contacts.send(endpoint, sender, &Gossip::Announcement(referral));
                }
                return Ok(());
            }
        };
        let is_first_hand = sender == announcement.host;
        if announcement.host == host {
            // A host that has once answered must do so again, or its link may work only one way.
            if is_first_hand && announced_key.is_some() && election.choice.is_none() {
                election.hear_host();
            } else if !is_first_hand {
                election.vouched_us = Some(endpoint.now_us);
            }
            return Ok(());
        }
        // Two takeovers that did not hear of each other can have one epoch.
        let is_twin = announcement.epoch == epoch && is_first_hand;
        let is_due = (announcement.epoch > epoch && election.is_searching(endpoint))
            || (is_twin && election.overdue_us(endpoint).is_some());
        let contacts = &succession.contacts;
        let is_known =
            contacts.entry(announcement.host).is_some_and(|it| !it.standing.is_spectator);
        if is_due && is_known && announcement.host != contacts.own_key {
            follower.follow(&announcement);
            self.leave_host(endpoint);
        }
        Ok(())
    }

    fn leave_host(&mut self, endpoint: &mut Endpoint) {
        if self.connected().is_some() {
            self.leave(endpoint, Cause::HostChanged.into());
        }
    }

    /// Called as a connection ends. Returns whether the client goes on to look for another host,
    /// though the reason would otherwise be final.
    pub(super) fn outlasts(
        &mut self,
        endpoint: &mut Endpoint,
        connection: &mut Connection,
        reason: &Disconnect,
    ) -> bool {
        let takes_part = endpoint.local_address.is_some();
        let Some(follower) = self.follower.as_mut().filter(|_| takes_part) else { return false };
        let Follower { succession, election, .. } = &mut **follower;
        if reason.cause == Cause::HostChanged && connection.health.announced_close().is_some() {
            election.start_searching(endpoint);
        }
        let may_go_on = match succession.voters().count() {
            0 => false,
            1 if succession.is_voter(succession.contacts.own_key) => {
                endpoint.settings.allow_lone_survivor
            }
            _ => true,
        };
        if reason.cause != Cause::AuthorityLeft || !may_go_on {
            return false;
        }
        (0..FIRST_COPIES).for_each(|_| connection.send_close(endpoint, reason, 0));
        election.hand_over(endpoint);
        true
    }

    /// The same for a join that is refused. The machine that this client has voted for may have
    /// taken over and left before the join arrived, and is then the host that hands over.
    pub(super) fn outlasts_refusal(
        &mut self,
        endpoint: &mut Endpoint,
        connection: &mut Connection,
        reason: &Disconnect,
    ) -> bool {
        if let Some(Follower { succession, election, .. }) = self.follower.as_deref_mut()
            && let Some(choice) = election.choice.filter(|_| reason.cause == Cause::AuthorityLeft)
        {
            succession.follow(choice, election.next_epoch(succession));
            *election = Election::default();
        }
        self.outlasts(endpoint, connection, reason)
    }

    /// Where this machine stands. One that is unfit to take over claims no progress, or it could
    /// vote for nobody.
    fn ballot(&self, endpoint: &Endpoint, succession: &Succession) -> Ballot {
        let (history, world, players) =
            (&endpoint.history, self.worlds.verified(), self.players.ids());
        let is_ours = |&player| world.roster().owner(player) == Some(succession.contacts.own_key);
        let is_fit = history.are_commands_known
            && !history.is_desynced
            && !self.worlds.expects_reset
            && world.tick() <= TICK_LIMIT / 2
            && players.iter().all(is_ours);
        let seat = players.iter().filter_map(|player| player.seat()).min().filter(|_| is_fit);
        Ballot {
            epoch: succession.epoch,
            progress: seat.map(|_| history.progress()).unwrap_or_default(),
            seat: seat.map(|seat| seat as u8),
            ..Ballot::default()
        }
    }

    fn unsealed_inputs(&self, max_bytes: usize) -> Vec<u8> {
        let (world, players) = (self.worlds.verified(), &self.players);
        let fill = |player, tick, row: &mut [u8]| players.predict(player, world.tick(), tick, row);
        InputRun::write(world.game(), players.ids(), (world.tick() + 1, max_bytes), fill)
    }

    /// Runs the election, at the start of an update. Returns whether this client has won it.
    pub(crate) fn poll_elected(&mut self, endpoint: &mut Endpoint) -> bool {
        if !self.takes_part(endpoint) {
            return false;
        }
        let Some(mut follower) = self.follower.take() else { return false };
        let own = self.ballot(endpoint, &follower.succession);
        let Follower { succession, election, .. } = &mut *follower;
        let is_elected = election.update(endpoint, succession, &own);
        let max_bytes = endpoint.settings.max_packet_bytes as usize - BALLOT_OVERHEAD_BYTES;
        election.transmit(endpoint, succession, own, || self.unsealed_inputs(max_bytes));
        let has_voted = election.choice.is_some();
        self.follower = Some(follower);
        // A tick that was verified after the vote might be undone.
        if has_voted {
            self.leave_host(endpoint);
        }
        is_elected
    }

    /// Aims the handshake at the right machine. Returns false if there is none to connect to.
    pub(super) fn aim_handshake(&mut self, endpoint: &mut Endpoint) -> bool {
        let Some(follower) = &self.follower else { return true };
        self.handshake.position = Some(endpoint.history.position(follower.succession.epoch));
        let Follower { election, .. } = &**follower;
        let has_lapsed = election.is_handed_over
            && election.overdue_us(endpoint) >= Some(endpoint.settings.drop_after_us);
        match follower.target() {
            _ if has_lapsed => {
                let reason = Disconnect::new(Cause::AuthorityLeft, self.why_no_host(endpoint));
                self.leave(endpoint, reason);
                false
            }
            Some((peer, key)) => {
                self.authority = peer;
                self.handshake.aim(peer, key);
                true
            }
            None => {
                self.handshake.wait(endpoint);
                false
            }
        }
    }

    /// For the reason with which a client gives up. Empty if no election was held.
    pub(super) fn why_no_host(&self, endpoint: &Endpoint) -> String {
        let follower = self.follower.as_ref().filter(|it| it.election.is_searching(endpoint));
        let Some(Follower { succession, election, .. }) = follower.map(|it| &**it) else {
            return String::new();
        };
        match (election.present(succession), succession.voters().count()) {
            (1, _) if !endpoint.settings.allow_lone_survivor => {
                "one player is left, and `allow_lone_survivor` is off".into()
            }
            (present, voters) => format!(
                "nobody took over, with {present} of the host's {voters} clients known to have lost it"
            ),
        }
    }
}
