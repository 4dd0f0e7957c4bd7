//! One update of a connected client: load, verify, repair, make input, predict.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::catch_up::CatchUpWatch;
use super::desync_repair::DesyncRepair;
use super::downlink::{Downlink, MAX_UNREAD_BYTES, Next};
use super::local_players::LocalPlayers;
use super::messages::MessageWriter;
use super::rollback::RollbackWorlds;
use super::time_sync::TimeSync;
use crate::net::connection::{ClosingConnection, Connection, FIRST_COPIES, Unacked};
use crate::net::stream::{StreamBuffer, snapshot_transfer};
use crate::net::succession::MissedTicks;
use crate::net::wire::bytes::Put;
use crate::net::wire::directory::Directory;
use crate::net::wire::frames::Channel;
use crate::net::wire::join::Answer;
use crate::net::wire::records::up;
use crate::net::wire::{Malformed, require};
use crate::net::{Cause, Disconnect, Endpoint, Hooks, Notice, Phase};
use crate::world::{Checksum, Snapshot, TickError};

/// A repair that takes longer gives way to a reconnect, which needs no backlog.
const MAX_REPAIR_US: u64 = 30_000_000;

/// Why an update ends early.
pub(super) enum Stop {
    /// A verified tick failed, and the settings say to stop at that.
    Failed(TickError),
    Leave(Disconnect),
}

fn violation(detail: &str) -> impl FnOnce(Malformed) -> Stop {
    move |Malformed| Stop::Leave(Disconnect::new(Cause::Violation, detail))
}

/// Handles a verified tick that could not be simulated. The authority stepped it, so this world has
/// desynced. No hash can be reached to start a repair, so the client reconnects for a new snapshot.
fn failed_tick(endpoint: &mut Endpoint, error: TickError) -> Stop {
    if endpoint.settings.stop_on_failure {
        return Stop::Failed(error);
    }
    endpoint.stats.desyncs += 1;
    endpoint.history.is_desynced = true;
    let is_last = endpoint.stats.desyncs > u64::from(endpoint.settings.max_repairs);
    let cause = if is_last { Cause::Desynced } else { Cause::FellBehind };
    Stop::Leave(Disconnect::new(cause, error.to_string()))
}

pub(super) struct Connected {
    pub connection: Connection,
    pub time_sync: TimeSync,
    /// `Loading`, `Running` or `Ended`.
    pub phase: Phase,
    uplink: StreamBuffer,
    message_writer: MessageWriter,
    /// `None` until the world has arrived.
    downlink: Option<Downlink>,
    checksum: Checksum,
    repair: Option<DesyncRepair>,
    catch_up: CatchUpWatch,
    /// Whether the client has asked for the present world, and verifies nothing until that is here.
    is_skipping: bool,
    welcome_tick: u64,
    /// The last tick that has come due, whether or not it could be predicted.
    due_tick: u64,
    /// The welcome's directory, until the snapshot that it describes has arrived.
    pub briefed: Option<Directory>,
    /// The changes to the directory that this update has read.
    pub directories: Vec<Directory>,
    sent_address: Option<Vec<u8>>,
}

impl Connected {
    pub(super) fn new(connection: Connection, welcome_tick: u64) -> Self {
        Self {
            connection,
            time_sync: TimeSync::default(),
            phase: Phase::Loading,
            uplink: StreamBuffer::new(),
            message_writer: MessageWriter::default(),
            downlink: None,
            checksum: Checksum::default(),
            repair: None,
            catch_up: CatchUpWatch::default(),
            is_skipping: false,
            welcome_tick,
            due_tick: 0,
            briefed: None,
            directories: Vec::new(),
            sent_address: None,
        }
    }

    /// Goes on from the client's own worlds, with no snapshot.
    pub(super) fn resume(&mut self, worlds: &RollbackWorlds, missed: MissedTicks) {
        self.downlink = Some(Downlink::after(worlds.verified().game(), missed));
        self.time_sync.resume_after(worlds.predicted().tick());
        self.uplink.tail().put_item(up::READY, |_| {});
    }

    /// Tells a host that migrates where this client can be dialled, if that has changed.
    pub(super) fn write_address(&mut self, endpoint: &Endpoint) {
        if self.sent_address != endpoint.local_address {
            self.sent_address.clone_from(&endpoint.local_address);
            let address = self.sent_address.iter().flatten();
            self.uplink.tail().put_item(up::ADDRESS, |body| body.extend(address));
        }
    }

    /// Whether more has piled up in either direction than is worth catching up on.
    pub(super) fn has_fallen_behind(&mut self) -> bool {
        let unread_bytes = self.connection.receiver(Channel::Ticks).unread().len();
        let unacked_bytes = self.uplink.since(self.connection.acked(Channel::Ticks)).len();
        unread_bytes.max(unacked_bytes) > MAX_UNREAD_BYTES
    }

    pub(super) fn update(
        &mut self,
        endpoint: &mut Endpoint,
        worlds: &mut RollbackWorlds,
        players: &mut LocalPlayers,
        hooks: &mut Hooks,
    ) -> Result<(), Stop> {
        if let Some(rtt_sample) = self.connection.rtt.poll_sample() {
            self.time_sync.handle_rtt_sample(
                endpoint,
                rtt_sample,
                self.welcome_tick.max(worlds.verified().tick()),
            );
        }
        if self.read_answer(endpoint, players).map_err(violation("an answer is malformed"))? {
            self.read_snapshot(endpoint, worlds, hooks)?;
        }
        let closed = self.connection.close_reason(endpoint.now_us).cloned();
        if self.phase == Phase::Ended || !self.time_sync.is_set() || self.is_skipping {
            return closed.map_or(Ok(()), |reason| Err(Stop::Leave(reason)));
        }
        let has_players = !players.ids().is_empty();
        self.time_sync.update(
            endpoint,
            &self.connection,
            has_players,
            self.phase == Phase::Running,
        );

        // The last ticks of an authority that has left are all due.
        let due_tick = if closed.is_some() { u64::MAX } else { self.time_sync.shown_tick() };
        let is_caught_up = self.verify(endpoint, worlds, players, hooks, due_tick)?;
        let is_behind = self.downlink.is_some() && !is_caught_up;
        if let Some(reason) = closed {
            return if is_behind { Ok(()) } else { Err(Stop::Leave(reason)) };
        }
        self.advance_repair(endpoint, worlds, hooks)?;
        if self.downlink.is_some() {
            // A client that is behind makes no input, and its commands would wait for some, so they
            // go by verified ticks too.
            players.commands.write_until(worlds.verified().tick(), &mut self.uplink);
        }
        let behind = if is_behind { due_tick - worlds.verified().tick() } else { 0 };
        if self.catch_up.must_skip(endpoint, behind) && self.repair.is_none() {
            self.uplink.tail().put_item(up::SKIP, |_| {});
            (self.is_skipping, self.phase) = (true, Phase::Loading);
        }
        if self.phase == Phase::Loading && is_caught_up && players.poll_joined(worlds.verified()) {
            self.phase = Phase::Running;
            self.due_tick = self.time_sync.shown_tick();
        }

        if self.phase == Phase::Running {
            players.update_split_screen(endpoint, worlds.verified(), &mut self.uplink);
        }

        let mut target = worlds.verified().tick();
        if self.phase == Phase::Running && has_players {
            let ticks = self.time_sync.input_ticks(endpoint, worlds.verified().tick());
            target = self.time_sync.shown_tick().min(*ticks.end());
            players.sample_ticks(endpoint, worlds.for_input(), hooks, ticks, &mut self.uplink);
            let due_tick = self.time_sync.shown_tick();
            endpoint.stats.stalled_ticks +=
                due_tick.saturating_sub(self.due_tick.max(worlds.limit()));
            self.due_tick = due_tick;
        }
        worlds.predict(endpoint, players, target, hooks.observer);
        Ok(())
    }

    /// Takes the answer to a request for a player. Returns false while one is ahead of any snapshot.
    fn read_answer(
        &mut self,
        endpoint: &mut Endpoint,
        players: &mut LocalPlayers,
    ) -> Result<bool, Malformed> {
        let receiver = self.connection.receiver(Channel::Bulk);
        if Answer::is_next(receiver.unread())
            && let Some((answer, size)) = Answer::read(receiver.unread())?
        {
            receiver.consume(size);
            players.handle_answer(endpoint, answer)?;
        }
        Ok(!Answer::is_next(receiver.unread()))
    }

    fn read_snapshot(
        &mut self,
        endpoint: &mut Endpoint,
        worlds: &mut RollbackWorlds,
        hooks: &mut Hooks,
    ) -> Result<(), Stop> {
        let receiver = self.connection.receiver(Channel::Bulk);
        let repair = self.repair.as_mut().filter(|repair| !repair.has_snapshot());
        if self.downlink.is_some() && repair.is_none() && !self.is_skipping {
            return require(receiver.unread().is_empty())
                .map_err(violation("a snapshot came unasked"));
        }
        let arrived =
            snapshot_transfer::poll(receiver, worlds.verified().game()).map_err(Stop::Leave)?;
        let Some(mut arrived) = arrived else { return Ok(()) };
        arrived.snapshot.roster.local = worlds.own_key;
        if let Some(repair) = repair {
            require(arrived.snapshot.tick() >= repair.tick())
                .map_err(violation("a repair is older than its desync"))?;
            repair.handle_snapshot(&arrived.snapshot);
            return Ok(());
        }
        let (from_tick, to_tick) = (worlds.verified().tick(), arrived.snapshot.tick());
        require(to_tick >= from_tick || worlds.expects_reset)
            .map_err(violation("a snapshot is older than the verified tick"))?;
        if let Some(downlink) = &mut self.downlink {
            let ticks = to_tick - from_tick;
            downlink.skip(ticks);
            endpoint.stats.skipped_ticks += ticks;
            self.is_skipping = false;
        } else {
            let downlink = Downlink::new(&arrived).map_err(violation("a snapshot is damaged"))?;
            self.downlink = Some(downlink);
            self.uplink.tail().put_item(up::READY, |_| {});
        }
        worlds.load(&arrived.snapshot, hooks.observer);
        endpoint.history.restart(arrived.snapshot.tick());
        self.briefed.take().inspect(|directory| endpoint.history.adopt(directory));
        if core::mem::take(&mut worlds.expects_reset) {
            endpoint.notify(Notice::Reset { from_tick, to_tick });
        }
        Ok(())
    }

    /// Steps the sealed ticks that are here and due. Returns whether that was all of them.
    fn verify(
        &mut self,
        endpoint: &mut Endpoint,
        worlds: &mut RollbackWorlds,
        players: &mut LocalPlayers,
        hooks: &mut Hooks,
        due_tick: u64,
    ) -> Result<bool, Stop> {
        // Twice what time can bring, so that a client which is behind gains ground.
        for _ in 0..2 * endpoint.catch_up_ticks() {
            let Some(downlink) = &mut self.downlink else { break };
            let next = downlink.peek(self.connection.receiver(Channel::Ticks));
            match next.map_err(violation("a sealed tick is malformed"))? {
                Some(Next::Tick { hash }) if worlds.verified().tick() < due_tick => {
                    let sealed = &downlink.sealed;
                    let outcome = worlds.verify(endpoint, sealed, hooks.observer);
                    outcome.map_err(|error| failed_tick(endpoint, error))?;
                    let world = worlds.verified();
                    players.handle_sealed(endpoint, world.tick(), sealed);
                    hooks.game.on_verified_tick(sealed, world);
                    if let Some(repair) = &mut self.repair {
                        repair.handle_verified(sealed);
                    }
                    downlink.advance();
                    if let Some(hash) = hash {
                        self.check_hash(endpoint, world, hash);
                    }
                }
                Some(Next::Directory) => {
                    let directory = downlink.take_directory();
                    self.directories.extend(directory.inspect(|it| endpoint.history.adopt(it)));
                }
                Some(Next::End { hash }) => {
                    if self.check_hash(endpoint, worlds.verified(), hash) {
                        worlds.drop_prediction(hooks.observer);
                        self.uplink.tail().put_item(up::DONE, |_| {});
                        self.phase = Phase::Ended;
                    }
                    return Ok(true);
                }
                _ => return Ok(true),
            }
        }
        Ok(false)
    }

    /// Whether `world` is known to be right. If it is newly found wrong, asks for a repair.
    fn check_hash(&mut self, endpoint: &mut Endpoint, world: &Snapshot, hash: u64) -> bool {
        if self.repair.is_none() && self.checksum.of(world) != hash {
            endpoint.stats.desyncs += 1;
            self.uplink.tail().put_item(up::REPAIR, |body| body.put_varint(world.tick()));
            self.repair = Some(DesyncRepair::new(world));
            endpoint.history.is_desynced = true;
        }
        self.repair.is_none()
    }

    fn advance_repair(
        &mut self,
        endpoint: &mut Endpoint,
        worlds: &mut RollbackWorlds,
        hooks: &mut Hooks,
    ) -> Result<(), Stop> {
        let Some(repair) = &mut self.repair else { return Ok(()) };
        let tick = worlds.verified().tick();
        let mut report = repair.poll_report(worlds.verified());
        if report.is_none() {
            let outcome = repair.catch_up(tick, 4 * endpoint.catch_up_ticks());
            outcome.map_err(|error| failed_tick(endpoint, error))?;
            report = repair.poll_report(worlds.verified());
        }
        if let Some(report) = report {
            let reason = Disconnect::new(Cause::Desynced, report.to_string());
            endpoint.notify(Notice::Desync(report));
            if endpoint.stats.desyncs > u64::from(endpoint.settings.max_repairs) {
                return Err(Stop::Leave(reason));
            }
        }
        if let Some(repaired) = repair.repaired(tick) {
            hooks.observer.repaired(worlds.verified(), repaired);
            worlds.repair(repaired);
            endpoint.stats.repairs += 1;
            endpoint.history.is_desynced = false;
            self.repair = None;
        } else if repair.backlog_ticks() > endpoint.rate.ticks_in(MAX_REPAIR_US) {
            return Err(Stop::Leave(Cause::FellBehind.into()));
        }
        Ok(())
    }

    /// Reports a desync whose connection ends before its field can be named.
    pub(super) fn abandon_repair(&mut self, endpoint: &mut Endpoint) {
        if let Some(report) = self.repair.take().and_then(DesyncRepair::abandon) {
            endpoint.notify(Notice::Desync(report));
        }
    }

    pub(super) fn transmit(&mut self, endpoint: &mut Endpoint, players: &mut LocalPlayers) {
        let connection = &mut self.connection;
        let acked = connection.acked(Channel::Ticks);
        players.commands.handle_ack(acked);
        self.uplink.forget_before(acked);
        connection.health.is_sending_too_slowly = connection.congestion.backlog.is_too_slow();
        let ticks = self.uplink.since(acked);
        self.message_writer.write(endpoint, connection.messages());
        let mut scheduler = connection.scheduler(endpoint, Unacked { ticks, ..Unacked::default() });
        scheduler.send_ticks();
        scheduler.send_messages();
    }

    /// A client that leaves of its own accord first delivers the commands and messages that it has accepted.
    pub(super) fn close(
        mut self,
        endpoint: &mut Endpoint,
        players: &mut LocalPlayers,
        reason: Disconnect,
    ) -> ClosingConnection {
        let acked = self.connection.acked(Channel::Ticks);
        players.commands.handle_ack(acked);
        self.message_writer.write(endpoint, self.connection.messages());
        let mut rest: &[u8] = &[];
        if reason.cause == Cause::Left && players.write_last(&mut self.uplink) {
            rest = self.uplink.since(acked);
            let unacked = Unacked { ticks: rest, ..Unacked::default() };
            let mut scheduler = self.connection.scheduler(endpoint, unacked);
            (0..FIRST_COPIES).for_each(|_| scheduler.flush_ticks());
        }
        ClosingConnection::begin(endpoint, self.connection, reason, rest)
    }
}
