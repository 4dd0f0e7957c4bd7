//! Virtual matches
//!
//! A virtual match runs an authority and its clients in one thread, over simulated links and on a
//! virtual clock. It runs as fast as the processor allows, and the same seed gives the same match.
//! Each machine has a clock and a frame rate of its own. For host migration, give each session an
//! empty address with `lks_session_set_local_address`.
//!
//! ```c
//! lks_virtual_match_new(42, NULL, NULL, &match, &error);
//! lks_virtual_match_add(match, server, NULL, NULL, &error);
//! lks_virtual_match_add(match, client, &bad_link, NULL, &error);
//! lks_virtual_match_run_for(match, 10000000, &error);
//! lks_virtual_match_finish(match, &all_agree, &error);
//! ```

use std::cmp::Reverse;
use std::ffi::c_void;
use std::sync::{Arc, MutexGuard, Weak};

use bytemuck::{Pod, Zeroable};
use lockstride::__private::{VirtualNetwork, exchange_addresses};
use lockstride::net::{LinkSettings, Phase};
use lockstride::session::{Machine, Session};

use crate::boundary::calling::LksBool;
use crate::boundary::status::*;
use crate::boundary::{
    Exclusive, Failure, Out, Result, borrow, check_reserved, free_if_idle, guard, not_found, read,
    run_callback,
};
use crate::session::def::*;
use crate::session::handle::{Driver, LksSession};
use crate::session::link::{LksLinkSettings, read_settings};

type Network = VirtualNetwork<(), Weak<Driver>>;

/// Runs one machine's frame in place of the library. It must call `lks_session_update` with
/// `now_us`, which is that machine's clock, and may then look at the session's events and view.
pub type LksFrameFn =
    Option<unsafe extern "C" fn(user: *mut c_void, machine: u32, now_us: u64) -> LksStatus>;

/// An authority and its clients, joined by simulated links.
pub struct LksVirtualMatch {
    /// Not locked during callbacks, so that they can read the time and change links.
    network: Exclusive<Network>,
    /// Locked for the whole of a call that runs frames.
    running: Exclusive<()>,
    frame: LksFrameFn,
    user: *mut c_void,
}

/// What can be changed about one machine of a virtual match, besides its links.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksMatchMachine {
    /// The peer that the authority knows it by; its index at first. Change it to move a client to
    /// another network.
    pub address: LksPeer,
    /// The time between its frames; a tick's length at first.
    pub frame_us: u64,
    /// When its next frame runs. Put that off to freeze the machine; datagrams wait for it. With
    /// `UINT64_MAX` the machine is dead.
    pub next_frame_us: u64,
    /// How many microseconds its clock gains in a second.
    pub clock_skew_ppm: i32,
    /// Datagrams pass only between machines that have the same number here; 0 at first.
    pub partition: u32,
    /// Must be 0.
    pub reserved: [u32; 4],
}

impl LksVirtualMatch {
    fn lock(&self) -> Result<MutexGuard<'_, Network>> {
        self.network.lock("virtual_match")
    }

    /// Runs the next frame that is due by `deadline_us`, and returns whether there was one.
    unsafe fn step(&self, deadline_us: u64) -> Result<bool> {
        let mut network = self.lock()?;
        let Some((index, clock_us)) = network.next_frame(deadline_us) else { return Ok(false) };
        let Some(driver) = network.machines[index].session.upgrade() else {
            network.machines[index].next_frame_us = u64::MAX;
            return Ok(true);
        };
        let mut session = driver.lock()?;
        network.receive(index, |_, it| session.handle_datagram(clock_us, it.peer, it.bytes));
        drop((session, network));

        let outcome = match self.frame {
            Some(frame) => run_callback(|| frame(self.user, index as u32, clock_us))
                .outcome()
                .map_err(|cause| Failure::new(LKS_CALLBACK_FAILED, cause))
                .map_err(|failure| failure.within(format_args!("machine {index}"))),
            None => driver.update(clock_us),
        };
        let mut session = driver.lock()?;
        exchange_addresses(&mut session);
        self.lock()?.send(index, |_, send| {
            while let Some(datagram) = session.poll_transmit() {
                send(datagram);
            }
        });
        outcome.map(|()| true)
    }

    /// Machine 0, or after a host migration the living host of the highest epoch.
    fn authority(&self) -> Result<usize> {
        let mut best = None;
        for (index, machine) in
            self.lock()?.machines.iter().enumerate().filter(|it| !it.1.is_dead())
        {
            let hosting = |it: &mut Session| {
                (it.is_authority() && it.phase() != Phase::Closed).then(|| it.epoch())
            };
            let epoch = visit(&machine.session, hosting)?.flatten();
            best = best.max(epoch.map(|epoch| (epoch, Reverse(index))));
        }
        Ok(best.map_or(0, |(_, Reverse(index))| index))
    }

    unsafe fn finish(&self) -> Result<bool> {
        // Weak references, since a callback may free any session.
        let mut machines: Vec<_> =
            self.lock()?.machines.iter().map(|it| (it.session.clone(), it.is_dead())).collect();
        let authority = match machines.is_empty() {
            true => Weak::new(),
            false => machines.remove(self.authority()?).0,
        };
        let migrates = visit(&authority, |it| it.has_host_migration())? == Some(true);
        let Some(settings) =
            visit(&authority, |it| it.end_match().map(|()| it.settings().clone()))?
        else {
            return Err(Failure::new(LKS_WRONG_PHASE, "the match has no host or server"));
        };
        let deadline_us = self.lock()?.end_deadline_us(&settings?);
        let mut in_match = Vec::new();
        for (client, _) in machines.iter().filter(|&&(_, is_dead)| !(migrates && is_dead)) {
            if visit(client, |it| it.phase() != Phase::Closed)? == Some(true) {
                in_match.push(client);
            }
        }
        while visit(&authority, |it| it.phase())? == Some(Phase::Ending)
            && self.step(deadline_us)?
        {}
        let hash = visit(&authority, |it| it.verified().hash())?;
        let agrees =
            |it: &mut Session| it.phase() == Phase::Ended && Some(it.verified().hash()) == hash;
        in_match.into_iter().try_fold(true, |all, it| Ok(all && visit(it, agrees)? == Some(true)))
    }
}

/// Runs `body` on a machine's session, unless that has been freed.
fn visit<T>(driver: &Weak<Driver>, body: impl FnOnce(&mut Session) -> T) -> Result<Option<T>> {
    driver.upgrade().map(|driver| Ok(body(&mut *driver.lock()?))).transpose()
}

fn machine_at(network: &mut Network, index: u32) -> Result<&mut Machine<(), Weak<Driver>>> {
    let found = network.machines.get_mut(index as usize);
    found.ok_or_else(|| not_found!("the match has no machine {index}", index))
}

unsafe fn read_link(settings: *const LksLinkSettings) -> Result<Option<LinkSettings>> {
    (!settings.is_null()).then(|| read_settings(settings)).transpose()
}

/// A match with no machines. `frame` may be NULL, and `user` is passed to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_virtual_match_new(
    seed: u64,
    frame: LksFrameFn,
    user: *mut c_void,
    made: *mut *mut LksVirtualMatch,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (network, running) = (Exclusive::new(Network::new(seed)), Exclusive::new(()));
        Out::new(made, "made")?.set_new(LksVirtualMatch { network, running, frame, user })
    })
}

/// Adds a machine, and gives its index. The first is a host or a server. The rest are clients and
/// spectators whose `authority` is 0, or a later host's address, and `link` is each direction of their
/// connection. The session stays yours, and freeing it is a crash of its machine. `link` and
/// `machine` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_virtual_match_add(
    virtual_match: *mut LksVirtualMatch,
    session: *mut LksSession,
    link: *const LksLinkSettings,
    machine: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let mut network = borrow(virtual_match, "virtual_match")?.lock()?;
        let (driver, link) = (&borrow(session, "session")?.driver, read_link(link)?);
        let LksSessionDef { mode, authority, .. } = driver.def;
        let (session, is_first) = (Arc::downgrade(driver), network.machines.is_empty());
        if is_first && !matches!(mode, LKS_MODE_HOST | LKS_MODE_SERVER) {
            return Err(Failure::invalid("the first machine must be a host or a server"));
        }
        let is_known = authority == 0 || network.machines.iter().any(|it| it.address == authority);
        if !is_first && (!matches!(mode, LKS_MODE_CLIENT | LKS_MODE_SPECTATOR) || !is_known) {
            return Err(Failure::invalid(
                "a later machine must be a client or a spectator of an earlier one",
            ));
        }
        if network.machines.iter().any(|other| other.session.ptr_eq(&session)) {
            return Err(Failure::invalid("the session is in the match already"));
        }
        let tick_rate = driver.lock()?.verified().game().tick_rate();
        if let (true, Some(link)) = (is_first, link) {
            network.shared_uplink.settings = link;
        }
        Out::optional(machine)
            .set(network.add(session, (), tick_rate, link.unwrap_or_default()) as u32)
    })
}

/// Changes a client's links, to the authority and from it. NULL leaves that one as it is. For the
/// authority, `uplink` is what all its datagrams cross first, as on a player's home connection, and
/// `downlink` must be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_virtual_match_set_links(
    virtual_match: *mut LksVirtualMatch,
    machine: u32,
    uplink: *const LksLinkSettings,
    downlink: *const LksLinkSettings,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let network = &mut *borrow(virtual_match, "virtual_match")?.lock()?;
        let (up, down) = (read_link(uplink)?, read_link(downlink)?);
        let Machine { uplink, downlink, .. } = machine_at(network, machine)?;
        if machine > 0 {
            uplink.settings = up.unwrap_or(uplink.settings);
            downlink.settings = down.unwrap_or(downlink.settings);
        } else if down.is_some() {
            return Err(Failure::invalid(
                "the authority has no downlink; set each client's uplink",
            ));
        } else {
            network.shared_uplink.settings = up.unwrap_or(network.shared_uplink.settings);
        }
        Ok(())
    })
}

/// Gives a machine's address and timing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_virtual_match_machine(
    virtual_match: *const LksVirtualMatch,
    machine: u32,
    state: *mut LksMatchMachine,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let network = &mut *borrow(virtual_match, "virtual_match")?.lock()?;
        let &mut Machine { address, frame_us, next_frame_us, clock_skew_ppm, partition, .. } =
            machine_at(network, machine)?;
        let found = LksMatchMachine {
            address,
            frame_us,
            next_frame_us,
            clock_skew_ppm,
            partition,
            reserved: [0; _],
        };
        Out::new(state, "state")?.set(found)
    })
}

/// Changes them. Start from what `lks_virtual_match_machine` gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_virtual_match_set_machine(
    virtual_match: *mut LksVirtualMatch,
    machine: u32,
    state: *const LksMatchMachine,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let network = &mut *borrow(virtual_match, "virtual_match")?.lock()?;
        let (state, machine) = (read(state, "state")?, machine_at(network, machine)?);
        check_reserved(&state.reserved, "state")?;
        if state.frame_us == 0 {
            return Err(Failure::invalid("`state.frame_us` is 0"));
        }
        (machine.address, machine.clock_skew_ppm) = (state.address, state.clock_skew_ppm);
        (machine.frame_us, machine.next_frame_us) = (state.frame_us, state.next_frame_us);
        machine.partition = state.partition;
        Ok(())
    })
}

/// Gives which machine is the authority: 0, or after a host migration the living host of the highest
/// epoch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_virtual_match_authority(
    virtual_match: *const LksVirtualMatch,
    machine: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let out = Out::new(machine, "machine")?;
        out.set(borrow(virtual_match, "virtual_match")?.authority()? as u32)
    })
}

/// Gives the virtual time since the match was made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_virtual_match_now(
    virtual_match: *const LksVirtualMatch,
    now_us: *mut u64,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        Out::new(now_us, "now_us")?.set(borrow(virtual_match, "virtual_match")?.lock()?.now_us())
    })
}

/// Runs every frame in the next `duration_us`. A frame that fails ends the call there, and the match
/// can go on afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_virtual_match_run_for(
    virtual_match: *mut LksVirtualMatch,
    duration_us: u64,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let this = borrow(virtual_match, "virtual_match")?;
        let _running = this.running.lock("virtual_match")?;
        let deadline_us = this.lock()?.now_us().saturating_add(duration_us);
        while this.step(deadline_us)? {}
        Ok(())
    })
}

/// Ends the match, and runs until the authority has stopped waiting for its clients. Gives whether
/// every client that was still in the match verified the final tick, with the authority's hash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_virtual_match_finish(
    virtual_match: *mut LksVirtualMatch,
    all_agree: *mut LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (this, out) =
            (borrow(virtual_match, "virtual_match")?, Out::new(all_agree, "all_agree")?);
        let _running = this.running.lock("virtual_match")?;
        out.set(this.finish()?.into())
    })
}

/// Frees a match, and none of its sessions. While it runs, this gives `LKS_BUSY` and frees nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_virtual_match_free(
    virtual_match: *mut LksVirtualMatch,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || free_if_idle(virtual_match, |it| it.running.check_idle("virtual_match")))
}
