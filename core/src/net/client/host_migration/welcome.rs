//! Starts a connection from its welcome, which may come from another host than the last.

use alloc::boxed::Box;

use super::election::Election;
use crate::net::client::connected::Connected;
use crate::net::client::{Client, State};
use crate::net::connection::Connection;
use crate::net::succession::MissedTicks;
use crate::net::wire::directory::Directory;
use crate::net::wire::join::Welcome;
use crate::net::{Cause, Disconnect, Endpoint, Notice};

impl Client {
    /// `is_new_run` says that the authority is not the one that sent the last welcome. That is a
    /// host migration if it has the same origin, and otherwise a start from a save.
    pub(in crate::net::client) fn handle_welcome(
        &mut self,
        endpoint: &mut Endpoint,
        connection: Connection,
        mut welcome: Box<Welcome>,
        is_new_run: bool,
    ) {
        endpoint.settings.keep_seats |= welcome.briefing.keeps_seats;
        let directory = welcome.briefing.directory.take();
        let origin = directory.as_ref().map(|directory| directory.origin);
        self.follower.take_if(|follower| Some(follower.succession.origin) != origin);
        let is_same_match = self.follower.is_some();
        if let Some(directory) = directory.as_ref().filter(|_| is_same_match) {
            self.change_host(endpoint, directory);
            self.worlds.expects_reset = endpoint.history.has_strayed_from(directory);
        } else {
            endpoint.history.terms.clear();
            self.worlds.expects_reset |= is_new_run;
        }
        self.seat_players(endpoint, &welcome, is_new_run, is_same_match);

        let mut connected = Box::new(Connected::new(connection, welcome.tick));
        let mut is_valid = true;
        if let Some(directory) = directory {
            self.handle_directory(&directory);
            if welcome.briefing.missed.is_empty() {
                connected.briefed = Some(directory);
            } else {
                let missed =
                    MissedTicks::read(&welcome.briefing.missed, self.worlds.verified().game());
                is_valid = missed.map(|missed| connected.resume(&self.worlds, missed)).is_ok();
                endpoint.history.adopt(&directory);
            }
        }
        self.state = State::Connected(connected);
        if !is_valid {
            self.leave(endpoint, Disconnect::new(Cause::Violation, "a missed tick is malformed"));
        }
    }

    /// Ends any election. The directory of a welcome is whole, so it replaces the last one.
    fn change_host(&mut self, endpoint: &mut Endpoint, directory: &Directory) {
        let Some(follower) = &mut self.follower else { return };
        let is_listed = |key| directory.entries.iter().any(|entry| entry.key == key);
        follower.succession.contacts.retain(is_listed);
        (follower.election, follower.announced_key) = (Election::default(), None);
        if core::mem::replace(&mut follower.welcomed_by, directory.host) != directory.host {
            let epoch = directory.epoch().max(follower.succession.epoch);
            endpoint.notify(Notice::HostChanged { peer: self.authority, epoch });
        }
    }

    /// Gives the players their seats, and queues again the commands that a new host lacks.
    fn seat_players(
        &mut self,
        endpoint: &mut Endpoint,
        welcome: &Welcome,
        is_new_run: bool,
        is_same_match: bool,
    ) {
        let players = &mut self.players;
        let taken =
            welcome.players.iter().copied().zip(welcome.briefing.commands_taken.iter().copied());
        if is_new_run && is_same_match && welcome.is_resumed {
            let mut log = core::mem::take(&mut players.commands).log;
            players.handle_welcome(endpoint, welcome, self.worlds.expects_reset);
            let lacking = log.take_lacking(taken, &mut endpoint.stats);
            players.commands.log = log;
            lacking.into_iter().for_each(|(player, it)| players.commands.resend(player, it));
            return;
        }
        let kept = players.ids().iter().fold(0, |seats, player| seats | player.bit());
        let kept = if welcome.is_resumed && !is_new_run { kept } else { 0 };
        players.handle_welcome(endpoint, welcome, is_new_run);
        for (player, taken) in taken.filter(|(player, _)| kept & player.bit() == 0) {
            players.commands.log.restart(player, taken);
        }
    }
}
