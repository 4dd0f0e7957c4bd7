//! One update of a connected client: load, verify, repair, make input, predict.

use alloc::string::ToString;

use super::clock::Clock;
use super::downlink::{Downlink, MAX_UNREAD_BYTES, Next};
use super::players::LocalPlayers;
use super::repair::Repair;
use super::replica::Replica;
use super::skip::CatchUpWatch;
use crate::net::closing::{ClosingConnection, FIRST_COPIES};
use crate::net::connection::{Connection, Unacked};
use crate::net::stream::Log;
use crate::net::wire::bytes::Put;
use crate::net::wire::frames::Lane;
use crate::net::wire::records::up;
use crate::net::wire::{Malformed, require};
use crate::net::{Cause, Disconnect, Endpoint, Hooks, Notice, Phase, transfer};
use crate::world::{Snapshot, TickError};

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

/// The authority stepped this tick, so this world has gone wrong. No hash will show that, since
/// none can be reached: only a new snapshot helps.
fn failed_tick(endpoint: &mut Endpoint, error: TickError) -> Stop {
    if endpoint.settings.stop_on_failure {
        return Stop::Failed(error);
    }
    endpoint.stats.desyncs += 1;
    let is_last = endpoint.stats.desyncs > u64::from(endpoint.settings.max_repairs);
    let cause = if is_last { Cause::Desynced } else { Cause::FellBehind };
    Stop::Leave(Disconnect::new(cause, error.to_string()))
}

pub(super) struct Online {
    pub connection: Connection,
    pub clock: Clock,
    /// `Loading`, `Running` or `Ended`.
    pub phase: Phase,
    uplink: Log,
    /// None until the world has arrived.
    downlink: Option<Downlink>,
    repair: Option<Repair>,
    catch_up: CatchUpWatch,
    /// Whether it has asked for the present world, and verifies nothing until that is here.
    is_skipping: bool,
    welcome_tick: u64,
    /// The last tick that has come due, whether or not it could be predicted.
    due_tick: u64,
}

impl Online {
    pub(super) fn new(connection: Connection, welcome_tick: u64) -> Self {
        Self {
            connection,
            clock: Clock::default(),
            phase: Phase::Loading,
            uplink: Log::new(),
            downlink: None,
            repair: None,
            catch_up: CatchUpWatch::default(),
            is_skipping: false,
            welcome_tick,
            due_tick: 0,
        }
    }

    /// Whether more has piled up in either direction than is worth catching up on.
    pub(super) fn has_fallen_behind(&mut self) -> bool {
        let unread_bytes = self.connection.receiver(Lane::Ticks).unread().len();
        let unacked_bytes = self.uplink.since(self.connection.acked(Lane::Ticks)).len();
        unread_bytes.max(unacked_bytes) > MAX_UNREAD_BYTES
    }

    pub(super) fn update(
        &mut self,
        endpoint: &mut Endpoint,
        replica: &mut Replica,
        players: &mut LocalPlayers,
        hooks: &mut Hooks,
    ) -> Result<(), Stop> {
        if let Some(echo) = self.connection.round_trip.poll_echo() {
            self.clock.handle_echo(
                endpoint,
                echo,
                self.welcome_tick.max(replica.verified().tick()),
            );
        }
        self.read_snapshot(endpoint, replica, hooks)?;
        let closed = self.connection.close_reason(endpoint.now_us).cloned();
        if self.phase == Phase::Ended || !self.clock.is_set() || self.is_skipping {
            return closed.map_or(Ok(()), |reason| Err(Stop::Leave(reason)));
        }
        let has_players = !players.ids().is_empty();
        self.clock.update(endpoint, &self.connection, has_players, self.phase == Phase::Running);

        // The last ticks of an authority that has left are all due.
        let due_tick = if closed.is_some() { u64::MAX } else { self.clock.shown_tick() };
        let is_caught_up = self.verify(endpoint, replica, players, hooks, due_tick)?;
        let is_behind = self.downlink.is_some() && !is_caught_up;
        if let Some(reason) = closed {
            return if is_behind { Ok(()) } else { Err(Stop::Leave(reason)) };
        }
        self.advance_repair(endpoint, replica, hooks)?;
        if self.downlink.is_some() {
            // A client that is behind makes no input, and its commands must not wait for some.
            players.commands.write_until(replica.verified().tick(), &mut self.uplink);
        }
        let behind = if is_behind { due_tick - replica.verified().tick() } else { 0 };
        if self.catch_up.must_skip(endpoint, behind) && self.repair.is_none() {
            self.uplink.tail().put_item(up::SKIP, |_| {});
            (self.is_skipping, self.phase) = (true, Phase::Loading);
        }
        if self.phase == Phase::Loading && is_caught_up && players.poll_joined(replica.verified()) {
            self.phase = Phase::Running;
            self.due_tick = self.clock.shown_tick();
        }

        let mut target = replica.verified().tick();
        if self.phase == Phase::Running && has_players {
            let ticks = self.clock.input_ticks(endpoint, replica.verified().tick());
            target = self.clock.shown_tick().min(*ticks.end());
            players.sample_ticks(
                endpoint,
                replica.predicted_mut(),
                hooks.game,
                ticks,
                &mut self.uplink,
            );
            let due_tick = self.clock.shown_tick();
            endpoint.stats.stalled_ticks +=
                due_tick.saturating_sub(self.due_tick.max(replica.limit()));
            self.due_tick = due_tick;
        }
        replica.predict(endpoint, players, target, hooks.observer);
        Ok(())
    }

    fn read_snapshot(
        &mut self,
        endpoint: &mut Endpoint,
        replica: &mut Replica,
        hooks: &mut Hooks,
    ) -> Result<(), Stop> {
        let receiver = self.connection.receiver(Lane::Bulk);
        let repair = self.repair.as_mut().filter(|repair| !repair.has_snapshot());
        if self.downlink.is_some() && repair.is_none() && !self.is_skipping {
            return require(receiver.unread().is_empty())
                .map_err(violation("a snapshot came unasked"));
        }
        let arrived = transfer::poll(receiver, replica.verified().game()).map_err(Stop::Leave)?;
        let Some(arrived) = arrived else { return Ok(()) };
        if let Some(repair) = repair {
            require(arrived.snapshot.tick() >= repair.tick())
                .map_err(violation("a repair is older than its desync"))?;
            repair.handle_snapshot(&arrived.snapshot);
            return Ok(());
        }
        require(arrived.snapshot.tick() >= replica.verified().tick())
            .map_err(violation("a snapshot is older than the verified tick"))?;
        if let Some(downlink) = &mut self.downlink {
            let ticks = arrived.snapshot.tick() - replica.verified().tick();
            downlink.skip(ticks);
            endpoint.stats.skipped_ticks += ticks;
            self.is_skipping = false;
        } else {
            let downlink = Downlink::new(&arrived).map_err(violation("a snapshot is damaged"))?;
            self.downlink = Some(downlink);
            self.uplink.tail().put_item(up::READY, |_| {});
        }
        replica.load(&arrived.snapshot, hooks.observer);
        Ok(())
    }

    /// Steps the sealed ticks that are here and due. Returns whether that was all of them.
    fn verify(
        &mut self,
        endpoint: &mut Endpoint,
        replica: &mut Replica,
        players: &mut LocalPlayers,
        hooks: &mut Hooks,
        due_tick: u64,
    ) -> Result<bool, Stop> {
        // Twice what time can bring, so that a client which is behind gains ground.
        for _ in 0..2 * endpoint.catch_up_ticks() {
            let Some(downlink) = &mut self.downlink else { break };
            let next = downlink.peek(self.connection.receiver(Lane::Ticks));
            match next.map_err(violation("a sealed tick is malformed"))? {
                Some(Next::Tick { hash }) if replica.verified().tick() < due_tick => {
                    let sealed = &downlink.sealed;
                    let outcome = replica.verify(endpoint, sealed, hooks.observer);
                    outcome.map_err(|error| failed_tick(endpoint, error))?;
                    let world = replica.verified();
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
                Some(Next::End { hash }) => {
                    if self.check_hash(endpoint, replica.verified(), hash) {
                        replica.settle(hooks.observer);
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
        if self.repair.is_none() && world.hash() != hash {
            endpoint.stats.desyncs += 1;
            self.uplink.tail().put_item(up::REPAIR, |body| body.put_varint(world.tick()));
            self.repair = Some(Repair::new(world));
        }
        self.repair.is_none()
    }

    fn advance_repair(
        &mut self,
        endpoint: &mut Endpoint,
        replica: &mut Replica,
        hooks: &mut Hooks,
    ) -> Result<(), Stop> {
        let Some(repair) = &mut self.repair else { return Ok(()) };
        let tick = replica.verified().tick();
        let mut report = repair.poll_report(replica.verified());
        if report.is_none() {
            let outcome = repair.catch_up(tick, 4 * endpoint.catch_up_ticks());
            outcome.map_err(|error| failed_tick(endpoint, error))?;
            report = repair.poll_report(replica.verified());
        }
        if let Some(report) = report {
            let reason = Disconnect::new(Cause::Desynced, report.to_string());
            endpoint.notify(Notice::Desync(report));
            if endpoint.stats.desyncs > u64::from(endpoint.settings.max_repairs) {
                return Err(Stop::Leave(reason));
            }
        }
        if let Some(mended) = repair.mended(tick) {
            hooks.observer.mended(replica.verified(), mended);
            replica.mend(mended);
            endpoint.stats.repairs += 1;
            self.repair = None;
        } else if repair.backlog_ticks() > endpoint.rate.ticks_in(MAX_REPAIR_US) {
            return Err(Stop::Leave(Cause::FellBehind.into()));
        }
        Ok(())
    }

    /// A desync is reported even if the connection ends before it can be named.
    pub(super) fn abandon_repair(&mut self, endpoint: &mut Endpoint) {
        if let Some(report) = self.repair.take().and_then(Repair::abandon) {
            endpoint.notify(Notice::Desync(report));
        }
    }

    pub(super) fn transmit(&mut self, endpoint: &mut Endpoint, players: &mut LocalPlayers) {
        let connection = &mut self.connection;
        let acked = connection.acked(Lane::Ticks);
        players.commands.handle_ack(acked);
        self.uplink.forget_before(acked);
        connection.health.is_sending_too_slowly = connection.congestion.backlog.is_too_slow();
        let ticks = self.uplink.since(acked);
        connection.transmit_ticks(endpoint, Unacked { ticks, ..Unacked::default() });
    }

    /// A client that leaves of its own accord first delivers the commands that it has accepted.
    pub(super) fn close(
        mut self,
        endpoint: &mut Endpoint,
        players: &mut LocalPlayers,
        reason: Disconnect,
    ) -> ClosingConnection {
        let acked = self.connection.acked(Lane::Ticks);
        players.commands.handle_ack(acked);
        let mut rest: &[u8] = &[];
        if reason.cause == Cause::Left && !players.commands.is_empty() {
            // A command is sealed only for a player who has joined, if just for that tick.
            self.uplink.tail().put_item(up::READY, |_| {});
            players.commands.write_all(&mut self.uplink);
            rest = self.uplink.since(acked);
            (0..FIRST_COPIES).for_each(|_| self.connection.flush(endpoint, rest));
        }
        ClosingConnection::begin(endpoint, self.connection, reason, rest)
    }
}
