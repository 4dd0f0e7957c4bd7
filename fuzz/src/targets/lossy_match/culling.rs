//! A match of the playground, whose client culls its prediction in any way and under any budget.
//! It never desyncs, never draws a culled object past the verified tick, and is told of exactly the
//! events that the host is. Its clips verify, with their predicted ticks.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use lockstride::math::{Fx, Rng};
use lockstride::net::{JoinRequest, LinkSettings, Phase, PredictionMode, SessionSettings};
use lockstride::session::{Session, VirtualMatch};
use lockstride::world::{ObjectId, PrefabId, World};

use crate::fuzz_input::FuzzInput;
use crate::playground::{self, PREFABS, RandomInput};

const MAX_CHANGES: usize = 12;

pub(super) fn limit_prediction(session: &mut Session, prefabs: &[&str], input: &mut FuzzInput) {
    let radius = Fx::from_ratio(input.pick(&[20, 0, 1, 10, 40, 1000]), 10);
    session.set_prediction_radius(radius).unwrap();
    let modes = [PredictionMode::OnContact, PredictionMode::Near, PredictionMode::Always];
    session
        .set_prefab_prediction(PrefabId::named(input.pick(prefabs)), input.pick(&modes))
        .unwrap();
    // A clock that stands still, creeps, races, or wraps round and goes back.
    let (now_ns, step_ns) = (AtomicU64::new(0), input.pick(&[0, 1000, 5_000_000, u64::MAX / 3]));
    session.set_clock(move || now_ns.fetch_add(step_ns, Ordering::Relaxed));
    session.set_frame_budget(input.pick(&[0, 1, 8000, u32::MAX])).unwrap();
}

pub(super) fn run(input: &mut FuzzInput) -> bool {
    // The faults come first, so that a large game does not use up their bytes.
    let faults = &mut FuzzInput::new(input.bytes(60));
    let levels = [playground::any_level(input, 9), playground::any_level(input, 2)];
    let game = playground::game(input, &levels).unwrap();
    let (world, hand) = (World::new(&game, 1).unwrap(), |seed| RandomInput(Rng::new(seed)));
    let mut play = VirtualMatch::new(world, &SessionSettings::default(), 1, hand(0)).unwrap();
    play.machines_mut()[0].session.add_player(&[]).unwrap();
    // The times are in ticks, since the game has any rate.
    let tick_us = 1_000_000 / u64::from(game.tick_rate());
    let link = |input: &mut FuzzInput| {
        let ticks_ms = |ticks: u64| (ticks * tick_us / 1000).min(600) as u32;
        let (round_trip, jitter) = (input.pick(&[6, 0, 12]), input.pick(&[0, 2]));
        LinkSettings::new(ticks_ms(round_trip), ticks_ms(jitter), input.pick(&[0, 10, 30]))
    };
    play.add_client(JoinRequest::player(&[64]), link(faults), hand(1)).unwrap();
    play.machines_mut()[1].session.set_replay_buffer(8 * tick_us, 1 << 22).unwrap();

    let mut witness = Witness::default();
    for _ in 0..MAX_CHANGES {
        let client = &mut play.machines_mut()[1];
        match faults.below(6) {
            0 => client.set_links(link(faults)),
            1 => client.frame_us = tick_us * faults.pick(&[4, 1, 10]) / 4,
            _ => limit_prediction(&mut client.session, &PREFABS, faults),
        }
        let deadline_us = play.now_us() + 10 * tick_us;
        while let Some(index) = play.step_until(deadline_us).unwrap() {
            witness.look(index, &play.machines()[index].session);
        }
    }
    if let Ok(clip) = play.machines()[1].session.clip(0, u64::MAX) {
        assert!(clip.verify(&game).unwrap().first_mismatch.is_none());
    }

    play.machines_mut()[1].set_links(LinkSettings::default());
    play.machines_mut()[0].session.end_match().unwrap();
    while play.machines()[0].session.phase() == Phase::Ending {
        let index = play.step_until(u64::MAX).unwrap().unwrap();
        witness.look(index, &play.machines()[index].session);
    }
    let [host, client] = [0, 1].map(|index| &play.machines()[index].session);
    assert_eq!(client.stats().desyncs, 0);
    if client.phase() == Phase::Ended {
        assert_eq!(client.verified().hash(), host.verified().hash());
        for events in &mut witness.events {
            events.retain(|event| event.0 > witness.loaded_tick);
            events.sort_unstable();
        }
        assert_eq!(witness.events[0], witness.events[1]);
    }
    true
}

#[derive(Default)]
struct Witness {
    /// The confirmed events of the host and of the client.
    events: [Vec<(u64, ObjectId, Vec<u8>)>; 2],
    /// The client has missed the events up to here.
    loaded_tick: u64,
    shown: BTreeSet<ObjectId>,
}

impl Witness {
    fn look(&mut self, machine: usize, session: &Session) {
        let events = session.events().verified().map(|it| it.event);
        self.events[machine].extend(events.map(|it| (it.tick, it.object, it.payload.to_vec())));
        if machine == 0 {
            return;
        }
        let (view, tick) = (session.view(), session.verified().tick());
        if session.events().was_reset() {
            self.loaded_tick = tick;
        }
        view.disappeared().iter().for_each(|it| assert!(self.shown.remove(&it.id)));
        view.appeared().iter().for_each(|it| assert!(self.shown.insert(it.id)));
        assert_eq!(view.shown().len(), self.shown.len());
        for &id in self.shown.iter().filter(|&&id| session.is_culled(id)) {
            assert!(view.time(id).unwrap().tick <= tick, "a culled object is drawn stale");
        }
    }
}
