//! `--host-dies-at`: kills the host, and measures what the survivors go through.

use lockstride::net::{Phase, SessionCallbacks};
use lockstride::session::{Machine, Session, VirtualMatch};
use lockstride::world::{ObjectId, PlayerId};
use serde::Serialize;

use crate::game::avatar_of;

#[derive(Clone, Copy, Default)]
struct Survivor {
    /// Its player and that player's object, as first seen.
    seat: Option<(PlayerId, ObjectId)>,
    /// Its newest verified tick, and when that came.
    tick: u64,
    since_us: u64,
}

pub(super) struct HostDeath {
    due_tick: u64,
    died_at: Option<u64>,
    pub(super) takeovers: u32,
    /// By machine.
    survivors: Vec<Survivor>,
    longest_pause_us: u64,
}

#[derive(Serialize)]
pub(super) struct HostDeathReport {
    /// Later than was asked for if a player was still joining, and null if one never got in.
    pub(super) host_died_at: Option<u64>,
    pub(super) migrations: u32,
    pub(super) seats_kept: usize,
    pub(super) longest_pause_ms: u64,
}

fn seat_of(session: &Session) -> Option<(PlayerId, ObjectId)> {
    let player = session.local_players().next()?;
    Some((player, avatar_of(session.verified(), player)?))
}

impl HostDeath {
    pub(super) fn new(due_tick: u64) -> Self {
        Self { due_tick, died_at: None, takeovers: 0, survivors: Vec::new(), longest_pause_us: 0 }
    }

    /// Whether the host has yet to die, or a survivor has yet to follow another.
    pub(super) fn is_under_way<C>(&self, machines: &[Machine<C>]) -> bool {
        let is_left_behind = |it: &Machine<C>| it.session.epoch() == 0 && !has_closed(it);
        self.died_at.is_none() || machines[1..].iter().any(is_left_behind)
    }

    pub(super) fn after_frame<C: SessionCallbacks>(
        &mut self,
        virtual_match: &mut VirtualMatch<C>,
        index: usize,
    ) {
        let (now_us, machines) = (virtual_match.now_us(), virtual_match.machines_mut());
        self.survivors.resize(machines.len(), Survivor::default());
        let (session, survivor) = (&machines[index].session, &mut self.survivors[index]);
        let tick = session.verified().tick();
        if index == 0 {
            if self.died_at.is_none() && tick >= self.due_tick && have_all_met(machines) {
                (self.died_at, machines[0].next_frame_us) = (Some(tick), u64::MAX);
            }
            return;
        }
        let is_waiting = !matches!(session.phase(), Phase::Ending | Phase::Ended | Phase::Closed);
        if self.died_at.is_some() && survivor.seat.is_some() && is_waiting {
            self.longest_pause_us = self.longest_pause_us.max(now_us - survivor.since_us);
        }
        if std::mem::replace(&mut survivor.tick, tick) < tick {
            survivor.since_us = now_us;
        }
        survivor.seat = survivor.seat.or_else(|| seat_of(session));
    }

    pub(super) fn report<C>(&self, machines: &[Machine<C>]) -> HostDeathReport {
        let has_kept = |(machine, survivor): &(&Machine<C>, &Survivor)| {
            !has_closed(machine)
                && survivor.seat.is_some()
                && survivor.seat == seat_of(&machine.session)
        };
        HostDeathReport {
            host_died_at: self.died_at,
            migrations: self.takeovers,
            seats_kept: machines.iter().zip(&self.survivors).skip(1).filter(has_kept).count(),
            longest_pause_ms: self.longest_pause_us.div_ceil(1000),
        }
    }
}

pub(super) fn has_closed<C>(machine: &Machine<C>) -> bool {
    machine.session.phase() == Phase::Closed
}

/// Whether each client has verified every other's join. One that is still connecting knows of no
/// other machine, and so could not survive.
fn have_all_met<C>(machines: &[Machine<C>]) -> bool {
    let clients = || machines[1..].iter().filter(|it| !has_closed(it)).map(|it| &it.session);
    let is_met = |player| clients().all(|other| other.verified().has_player(player));
    machines.len() > 1 && clients().all(|client| client.local_players().next().is_some_and(is_met))
}
