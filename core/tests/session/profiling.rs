//! Counters and markers, by clocks that the tests move.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use allocation_counter::measure;
use lockstride::body::{BodySettings, BodyShape};
use lockstride::math::{Fx, Pose, Rng};
use lockstride::net::{JoinRequest, LinkSettings, SessionError, SessionSettings};
use lockstride::profile::{Counter, Markers};
use lockstride::replay::{RecordSettings, Replay};
use lockstride::session::{Session, VirtualMatch};
use lockstride::world::*;
use support::game::{self, TestPlayer};

const FRAME_US: u64 = 16_667;
const FAILING_TICK: u64 = 50;

/// A clock that only callbacks move.
type Spent = Arc<AtomicU64>;

fn spend(sim: &Sim, time_ns: u64) {
    sim.resource::<Spent>().unwrap().fetch_add(time_ns, Relaxed);
}

lockstride::schema! {
    struct Bell;
    struct Dog;
    struct Rang;
}

impl Behaviour for Bell {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        spend(sim, 100);
        if sim.tick() == FAILING_TICK {
            return Err(SimError::failed("cracked"));
        }
        sim.broadcast(&Rang)
    }

    fn late_simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        spend(sim, 20);
        Ok(())
    }
}

impl Behaviour for Dog {
    type State = ();
    type Input = ();

    fn subscribe(signals: &mut Subscriptions<Self>) {
        signals.on(Self::bark);
    }
}

impl Dog {
    fn bark(&self, _: &Rang, _: &mut (), sim: &mut Sim) -> Outcome {
        spend(sim, 3);
        Ok(())
    }
}

struct Yard;

impl Rules for Yard {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        ["bell", "dog", "dog"]
            .into_iter()
            .try_for_each(|name| sim.create(PrefabId::named(name), Pose::IDENTITY).map(drop))
    }

    fn on_command(&self, _: PlayerId, _: &[u8], sim: &mut Sim) -> Outcome {
        spend(sim, 5000);
        Ok(())
    }
}

fn yard(spent: &Spent) -> Game {
    let mut builder = game::builder(1);
    let ball = BodySettings::new(BodyShape::Sphere { radius: Fx::HALF });
    builder.prefab(Prefab::new("bell").with(Bell, ()).body(ball));
    builder.prefab(Prefab::new("dog").with(Dog, ()));
    builder.rules(Yard).resource(spent.clone()).build().unwrap()
}

fn offline(game: &Game, settings: &SessionSettings) -> Session {
    Session::offline(game::world(game), settings, &[]).unwrap()
}

fn run(session: &mut Session, frames: std::ops::Range<u64>) {
    frames.for_each(|frame| session.update(frame * FRAME_US, &mut ()).unwrap());
}

/// Its calls, total time and self time.
fn read(session: &Session, name: &str) -> [u64; 3] {
    let found = session.counters().iter().find(|it| it.name == name).unwrap();
    [found.calls, found.total_ns, found.self_ns]
}

/// Checks that the calls nest, and counts them.
#[derive(Clone, Default)]
struct Nesting(Arc<Mutex<(Vec<usize>, Vec<u64>)>>);

impl Markers for Nesting {
    fn begin(&mut self, counter: usize, _: &str) {
        self.0.lock().unwrap().0.push(counter);
    }

    fn end(&mut self, counter: usize) {
        let (open, calls) = &mut *self.0.lock().unwrap();
        assert_eq!(open.pop(), Some(counter));
        calls.resize(calls.len().max(counter + 1), 0);
        calls[counter] += 1;
    }
}

impl Nesting {
    fn check(&self, counters: &[Counter]) {
        let (open, calls) = &mut *self.0.lock().unwrap();
        calls.resize(counters.len(), 0);
        assert_eq!((open.len(), &*calls), (0, &counters.iter().map(|it| it.calls).collect()));
    }
}

#[test]
fn each_phase_and_behaviour_is_charged_exactly_what_it_spent() {
    let (spent, readings) = (Spent::default(), Spent::default());
    let mut session = offline(&yard(&spent), &SessionSettings::default());
    assert_eq!(session.set_profiling(true), Err(SessionError::NoClock));
    let counted = readings.clone();
    session.set_clock(move || {
        counted.fetch_add(1, Relaxed);
        spent.load(Relaxed)
    });
    run(&mut session, 0..5);
    assert_eq!(readings.load(Relaxed), 0);

    session.set_profiling(true).unwrap();
    session.send_command(PlayerId::from_seat(0), &[1]).unwrap();
    run(&mut session, 5..15);
    assert_eq!(measure(|| run(&mut session, 15..25)).count_total, 0);
    session.set_profiling(false).unwrap();
    let before = readings.load(Relaxed);
    run(&mut session, 25..30);
    assert_eq!(readings.load(Relaxed), before);
    for (name, expected) in [
        ("Update", [20, 7520, 0]),
        ("Tick", [20, 7520, 0]),
        ("Players", [1, 5000, 0]),
        ("Simulate", [20, 2120, 0]),
        ("Physics", [20, 0, 0]),
        ("LateSimulate", [20, 400, 0]),
        ("Rules", [2, 5000, 5000]),
        ("Bell", [40, 2400, 2400]),
        ("Dog", [40, 120, 120]),
        ("Rollback", [0, 0, 0]),
    ] {
        assert_eq!(read(&session, name), expected, "{name}");
    }
    session.set_profiling(true).unwrap();
    assert_eq!(read(&session, "Bell"), [0; 3]);
}

#[test]
fn a_failed_tick_leaves_no_marker_open() {
    let mut settings = SessionSettings::default();
    settings.stop_on_failure = true;
    let (mut session, markers) = (offline(&yard(&Spent::default()), &settings), Nesting::default());
    session.set_clock(|| 0);
    session.set_profiling(true).unwrap();
    session.set_markers(Some(Box::new(markers.clone())));
    run(&mut session, 0..FAILING_TICK);
    assert!(session.update(FAILING_TICK * FRAME_US, &mut ()).is_err());
    markers.check(session.counters());
    assert_eq!(read(&session, "Simulate")[0], read(&session, "LateSimulate")[0] + 1);
}

#[test]
fn a_wild_clock_changes_no_byte_of_a_match_and_every_tick_is_counted() {
    let game = yard(&Spent::default());
    let [plain, measured] = [false, true].map(|is_measured| {
        let (world, settings) = (game::world(&game), SessionSettings::default());
        let mut network = VirtualMatch::new(world, &settings, 1, TestPlayer::default()).unwrap();
        for seed in 1..3 {
            let (request, link) = (JoinRequest::player(&[]), LinkSettings::new(150, 20, 5));
            network.add_client(request, link, TestPlayer::mashing(seed)).unwrap();
        }
        let (client, markers) = (&mut network.machines_mut()[1].session, Nesting::default());
        client.start_recording(&RecordSettings::default()).unwrap();
        if is_measured {
            let dice = Mutex::new(Rng::new(1));
            client.set_clock(move || dice.lock().unwrap().next_u64());
            client.set_profiling(true).unwrap();
            client.set_markers(Some(Box::new(markers.clone())));
        }
        network.run_for(3_000_000).unwrap();
        assert!(network.finish().unwrap());
        let client = &mut network.machines_mut()[1].session;
        markers.check(client.counters());
        if is_measured {
            let stats = client.stats();
            assert!(stats.rollbacks > 0 && read(client, "Rollback")[0] >= stats.rollbacks);
            assert!(
                read(client, "Tick")[0] > read(client, "Recording")[0] + stats.resimulated_ticks
            );
        }
        (client.stats().clone(), client.poll_recording(usize::MAX).unwrap().to_vec())
    });
    assert!(plain == measured);

    let replay = Replay::from_bytes(measured.1).unwrap();
    let mut playback = Session::playback(&game, &SessionSettings::default(), &replay).unwrap();
    playback.set_clock(|| 0);
    playback.set_profiling(true).unwrap();
    run(&mut playback, 0..31);
    assert_eq!(read(&playback, "Tick")[0], 30);
}
