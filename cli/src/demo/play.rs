//! The course of a demo match: play, the faults that were asked for, a quiet phase and the end.

use lockstride::net::{Desync, JoinRequest, Notice, Phase, SessionError};
use lockstride::session::{Machine, Session, VirtualMatch};
use lockstride::world::{Game, World};

use super::Arguments;
use super::host_death::{HostDeath, HostDeathReport, has_closed};
use super::range::{self, Driver, Tally};
use crate::game::{TICK_RATE, avatar_of};
use crate::output::print_note;
use crate::progress;
use crate::record::Recording;
use crate::setup::{session_settings, skipped};

/// The machines' places in the match.
const SERVER: usize = 0;
const FIRST_PLAYER: usize = 1;

/// How long the quiet phase waits for a client that is still connecting.
const MAX_JOIN_TICKS: u64 = 60 * TICK_RATE as u64;
/// How long it waits for presses on their way. One that was dropped never comes.
const MAX_PRESS_TICKS: u64 = 3 * TICK_RATE as u64;

pub(super) struct Demo {
    virtual_match: VirtualMatch<Driver>,
    /// The tick that `--corrupt-at` gave, until the bit has been flipped.
    corrupt_at: Option<u64>,
    host_death: Option<HostDeath>,
    /// Each with the number of the player whose machine found it.
    pub(super) desyncs: Vec<(usize, Desync)>,
    /// On the shooting range.
    pub(super) tally: Option<Tally>,
    /// With the machine that it follows.
    recording: Option<(usize, Recording)>,
}

impl Demo {
    pub(super) fn play(
        game: &Game,
        arguments: &Arguments,
        recording: Option<Recording>,
    ) -> Result<Self, SessionError> {
        let &Arguments { seed, players, late_join, corrupt_at, host_dies_at, .. } = arguments;
        let world = World::new(game, seed)?;
        let mut virtual_match =
            VirtualMatch::new(world, &session_settings(), seed, Driver::new(arguments, SERVER))?;
        let server = &mut virtual_match.machines_mut()[SERVER].session;
        server.set_sync_test(arguments.sync_test.unwrap_or(0))?;
        let host_death = host_dies_at.map(HostDeath::new);
        if host_death.is_some() {
            server.add_player(&[])?;
            server.set_local_address(&[])?;
            server.set_view_enabled(false);
        }
        let recorded = if corrupt_at.or(host_dies_at).is_some() { FIRST_PLAYER } else { SERVER };
        let recording = recording.map(|recording| (recorded, recording));
        let tally = arguments.shooting_range.then(Tally::default);
        let mut demo =
            Self { virtual_match, corrupt_at, host_death, desyncs: Vec::new(), tally, recording };
        demo.after_frame(SERVER);

        for _ in u32::from(late_join) + u32::from(host_dies_at.is_some())..players {
            demo.add_player(arguments)?;
        }
        let progress = progress::bar("Playing", arguments.ticks());
        for tick in 1..=arguments.ticks() {
            demo.run_to(tick)?;
            if late_join && tick == arguments.ticks() / 2 {
                demo.add_player(arguments)?;
            }
            progress.inc(1);
        }

        demo.virtual_match.machines_mut().iter_mut().for_each(|machine| machine.callbacks.rest());
        demo.wait_for_clients(MAX_JOIN_TICKS, |client| client.phase() == Phase::Running)?;
        demo.wait_for_clients(MAX_PRESS_TICKS, |client| {
            client.stats().presses_applied == client.stats().presses_made
        })?;
        // The report compares the hashes itself, since it also counts a client that has dropped out.
        if !demo.is_deserted() {
            demo.virtual_match.finish()?;
        }
        (0..demo.virtual_match.machines().len()).for_each(|index| demo.after_frame(index));
        Ok(demo)
    }

    pub(super) fn finish_recording(&mut self) -> crate::error::Result<()> {
        let Some((index, recording)) = self.recording.take() else { return Ok(()) };
        recording.finish(&mut self.virtual_match.machines_mut()[index].session)
    }

    pub(super) fn server(&self) -> &Session {
        &self.virtual_match.machines()[self.virtual_match.authority()].session
    }

    /// Every machine's, a dead host's included.
    pub(super) fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.virtual_match.machines().iter().map(|machine| &machine.session)
    }

    pub(super) fn host_death(&self) -> Option<HostDeathReport> {
        self.host_death.as_ref().map(|it| it.report(self.virtual_match.machines()))
    }

    /// Whether the host has died and all the others have given up, so that no tick will come.
    fn is_deserted(&self) -> bool {
        self.virtual_match.machines().iter().all(|it| it.is_dead() || has_closed(it))
    }

    pub(super) fn clients(&self) -> impl Iterator<Item = &Session> {
        self.virtual_match.machines()[FIRST_PLAYER..].iter().map(|machine| &machine.session)
    }

    fn add_player(&mut self, arguments: &Arguments) -> Result<(), SessionError> {
        let driver = Driver::new(arguments, self.virtual_match.machines().len());
        let index =
            self.virtual_match.add_client(JoinRequest::player(&[]), arguments.uplink(), driver)?;
        self.virtual_match.machines_mut()[index].downlink.settings = arguments.downlink();
        self.virtual_match.machines_mut()[index].session.set_view_enabled(false);
        range::equip(&mut self.virtual_match.machines_mut()[index], arguments);
        // The shooter and the target must have the first two stands before an onlooker can.
        if arguments.shooting_range && index == range::TARGET {
            let is_joining = |client: &Session| client.phase() == Phase::Connecting;
            while self.clients().any(is_joining) {
                self.run_to(self.server().verified().tick() + 1)?;
            }
        }
        Ok(())
    }

    fn run_to(&mut self, tick: u64) -> Result<(), SessionError> {
        while self.server().verified().tick() < tick
            && !self.is_deserted()
            && let Some(index) = self.virtual_match.step_until(u64::MAX)?
        {
            self.after_frame(index);
        }
        Ok(())
    }

    fn wait_for_clients(
        &mut self,
        most_ticks: u64,
        is_ready: fn(&Session) -> bool,
    ) -> Result<(), SessionError> {
        let start = self.server().verified().tick();
        for tick in start + 1..=start + most_ticks {
            let is_done = |client: &Session| is_ready(client) || client.phase() == Phase::Closed;
            let machines = self.virtual_match.machines();
            let is_migrating = self.host_death.as_ref().is_some_and(|it| it.is_under_way(machines));
            if self.corrupt_at.is_none() && !is_migrating && self.clients().all(is_done) {
                break;
            }
            self.run_to(tick)?;
        }
        Ok(())
    }

    fn after_frame(&mut self, index: usize) {
        let Machine { session, .. } = &mut self.virtual_match.machines_mut()[index];
        while let Some(notice) = session.poll_notice() {
            match notice {
                Notice::Desync(desync) => self.desyncs.push((index, desync)),
                Notice::BecameHost { .. } => {
                    self.host_death.iter_mut().for_each(|death| death.takeovers += 1);
                }
                Notice::CallbackFailed { error, count } if session.is_authority() => {
                    print_note(skipped(&error, count));
                }
                _ => {}
            }
        }
        if let Some((_, recording)) = self.recording.as_mut().filter(|it| it.0 == index) {
            recording.follow(session);
        }
        if index == FIRST_PLAYER {
            self.corrupt_at.take_if(|&mut tick| corrupt_score(session, tick));
        }
        if let Some(host_death) = &mut self.host_death {
            host_death.after_frame(&mut self.virtual_match, index);
        }
        if let Some(tally) = &mut self.tally {
            tally.follow(self.virtual_match.machines_mut(), index);
        }
    }
}

/// Flips the bit once the client has verified `tick` and is playing. Returns whether it did.
fn corrupt_score(client: &mut Session, tick: u64) -> bool {
    if client.phase() != Phase::Running || client.verified().tick() < tick {
        return false;
    }
    let avatar = client.local_players().find_map(|player| avatar_of(client.verified(), player));
    avatar.is_some_and(|avatar| client.corrupt_verified(avatar, "Score.hits"))
}
