//! Every kept file opens whole and plays on. Nothing here depends on the simulation's revision.

use lockstride::collision::Level;
use lockstride::math::{Fx, Vec3};
use lockstride::net::{Phase, SessionSettings};
use lockstride::replay::Replay;
use lockstride::session::Session;
use lockstride::world::*;

use super::games::harbour::{self, Edition, Sailor, Watch};
use super::games::pilgrim::{self, EASTWARD, Pilgrim, PilgrimState};
use super::games::{caravan, factory_level, harbour_level};
use super::*;

const ADVICE: &str = "users' files would fare the same. Undo the change; or raise the format's \
                      version, convert the older ones as they are read, and run `cargo run -p \
                      lockstride-golden -- rewrite`. `core/src/world/format_1` says what version 1 is";

fn read(path: &str) -> Vec<u8> {
    fs::read(Path::new(ROOT).join(path)).unwrap_or_else(|it| panic!("{path}: {it}: {ADVICE}"))
}

/// The oldest version of its format that could hold the file of this name.
fn first_version(name: &str) -> u32 {
    if name == "factory-level" || name.starts_with("caravan-") { 2 } else { 1 }
}

/// The file of each version up to the present one, oldest first.
fn kept(name: &str) -> Vec<Vec<u8>> {
    let present = present::samples().unwrap().into_iter().find(|it| it.name == name).unwrap();
    let read = |version| {
        let file = read(&paths(name, version)[0]);
        assert_eq!(version_of(&file), version);
        file
    };
    (first_version(name)..=version_of(&present.file)).map(read).collect()
}

/// Each game, and how the names of its files start.
fn games() -> [(&'static str, Game); 4] {
    let [harbour, quay] = [Edition::Harbour, Edition::Quay].map(harbour::game);
    let games = [
        ("", pilgrim::game()),
        ("harbour-", harbour),
        ("quay-", quay),
        ("caravan-", caravan::game()),
    ];
    games.map(|(prefix, game)| (prefix, game.unwrap()))
}

fn snapshots(prefix: &str, game: &Game) -> Vec<Snapshot> {
    let files = kept(&format!("{prefix}snapshot"));
    files.iter().map(|file| Snapshot::from_bytes(game, file).expect(ADVICE)).collect()
}

#[test]
fn every_file_reads_as_it_did_in_the_release_that_wrote_it() {
    for Sample { name, file, transcribe } in present::samples().unwrap() {
        for [binary, text] in
            (first_version(name)..=version_of(&file)).map(|version| paths(name, version))
        {
            let now = transcribe(&read(&binary));
            let now = now.unwrap_or_else(|it| panic!("{binary} does not open: {it}: {ADVICE}"));
            let then = String::from_utf8(read(&text)).unwrap();
            for (line, (now, then)) in (1..).zip(now.split('\n').zip(then.split('\n'))) {
                assert_eq!(now, then, "{binary} now differs from {text}:{line}: {ADVICE}");
            }
            assert_eq!(now.len(), then.len(), "{binary}: {ADVICE}");
        }
    }
}

/// A snapshot opens only in a game whose levels have the hashes that it holds.
#[test]
fn a_level_that_is_built_in_code_is_the_one_that_was_stored() {
    let harbour = harbour_level::harbour(Edition::Harbour);
    let [factory, caravan] =
        [("factory-level", factory_level::level()), ("caravan-level", caravan::level())];
    for (name, built) in [("level", pilgrim::level()), ("harbour-level", harbour), factory, caravan]
    {
        let (files, built) = (kept(name), built.unwrap());
        assert!(files.last() == Some(&built.to_bytes()), "{name}: {ADVICE}");
        for file in files {
            let stored = Level::from_bytes(&file).expect(ADVICE);
            assert_eq!(stored.hash(), built.hash(), "{name}: {ADVICE}");
            assert!(stored.triangles() == built.triangles(), "{name}: {ADVICE}");
        }
    }
}

/// This covers what no call shows, such as the impulses that a contact starts from.
#[test]
fn a_snapshot_of_the_present_version_loses_no_bit() {
    for (prefix, game) in games() {
        let file = kept(&format!("{prefix}snapshot")).pop().unwrap();
        let (stored, report) = Snapshot::load(&game, &file).expect(ADVICE);
        assert!(report.changes.iter().all(|it| it.kind == LoadChangeKind::Added), "{report}");
        // The description names the release, and records grow when a built-in struct gains a field.
        let tag = if report.changes.is_empty() { b"GLOB" } else { b"COFF" };
        let state =
            |file: &[u8]| file[file.windows(4).position(|it| it == tag).unwrap()..].to_vec();
        assert!(state(&stored.to_bytes()) == state(&file), "{prefix}snapshot: {ADVICE}");
    }
}

#[test]
fn a_replay_verifies_and_ends_in_the_state_that_was_kept_with_it() {
    for (prefix, game) in games() {
        let ends: Vec<_> = snapshots(prefix, &game).iter().map(transcript::state).collect();
        for (version, file) in kept(&format!("{prefix}replay")).into_iter().enumerate() {
            let replay = Replay::from_bytes(file).expect(ADVICE);
            let (info, verdict) = (replay.info(), replay.verify(&game).expect(ADVICE));
            assert_eq!(verdict.last_tick, info.last_tick);
            assert!(info.is_of_other_revision() || verdict.first_mismatch.is_none(), "{verdict}");
            let comparison = replay.compare(&replay, 1).expect(ADVICE);
            assert_eq!(comparison.agreed_ticks, info.last_tick + 1);

            let mut session =
                Session::playback(&game, &SessionSettings::default(), &replay).unwrap();
            let tick_us = 1_000_000u64.div_ceil(info.tick_rate.into());
            (0..=info.last_tick).for_each(|tick| session.update(tick * tick_us, &mut ()).unwrap());
            assert_eq!(session.phase(), Phase::Ended);
            // The later versions of the two formats need not have been written together.
            if version == 0 {
                let end = transcript::state(session.verified()).unwrap();
                assert_eq!(&end, ends[0].as_ref().unwrap(), "{prefix}replay: {ADVICE}");
            }
        }
    }
}

/// The trigger is not entered again, and the walk goes on at 5 m/s.
#[test]
fn the_pilgrims_walk_on() {
    for stored in snapshots("", &pilgrim::game().unwrap()) {
        let bob = PlayerId::from_seat(1);
        let (mut world, mut input) = (World::from_snapshot(&stored), TickInput::new(stored.game()));
        input.set(bob, &EASTWARD);
        (0..60).for_each(|_| world.step(&input).unwrap());

        let bob = world.all::<Pilgrim>().find(|&id| world.owner(id) == bob).unwrap();
        let shrine = stored.game().placed_object(0, 0).unwrap();
        let state = PilgrimState { steps: 120, shrine, visits: [0, 1, 0] };
        assert_eq!(world.get::<Pilgrim>(bob), Some(state));
        let [from, to] = [&stored, &*world].map(|state| state.pose(bob).unwrap().position);
        assert!(from.x > Fx::from_int(4), "{from}");
        assert_near(to - from, Vec3::RIGHT * 5, 1);
    }
}

// Placements in the harbour's second level.
const SECOND_ZONE: u32 = 5;
const LIFT: u32 = 9;
const RIDER: u32 = 10;
const FALLING_BUOY: u32 = 14;
const STACK_ZONE: u32 = 15;
const STACK: [u32; 3] = [16, 17, 18];
const CARGO: u32 = 19;
const ROPES: [u32; 4] = [24, 25, 26, 27];

fn placed(world: &Snapshot, placement: u32) -> ObjectId {
    world.game().placed_object(1, placement).unwrap()
}

fn position(world: &Snapshot, placement: u32) -> Vec3 {
    world.pose(placed(world, placement)).unwrap().position
}

#[track_caller]
fn assert_near(found: Vec3, wanted: Vec3, centimetres: i32) {
    assert!((found - wanted).length() < Fx::from_ratio(centimetres, 100), "{found}, not {wanted}");
}

/// Plays with nobody at the helm.
fn after(stored: &Snapshot, ticks: u32) -> World {
    let (mut world, input) = (World::from_snapshot(stored), TickInput::new(stored.game()));
    (0..ticks).for_each(|_| world.step(&input).unwrap());
    world
}

fn harbours() -> Vec<Snapshot> {
    snapshots("harbour-", &harbour::game(Edition::Harbour).unwrap())
}

fn harbours_and_quays() -> Vec<Snapshot> {
    [harbours(), snapshots("quay-", &harbour::game(Edition::Quay).unwrap())].concat()
}

#[test]
fn riders_stay_on_their_lift() {
    let assert_rides = |stored: &Snapshot, rider| {
        let later = after(stored, 50);
        let [before, now] = [stored, &later].map(|world| {
            let lift = world.pose(placed(world, LIFT)).unwrap();
            lift.inverse().transform_point(position(world, rider))
        });
        assert_near(now, before, 2);
        assert_near(
            position(&later, LIFT) - position(stored, LIFT),
            harbour_level::cm(50, 40, 0),
            1,
        );
    };
    harbours_and_quays().iter().for_each(|stored| assert_rides(stored, RIDER));
    harbours().iter().for_each(|stored| assert_rides(stored, CARGO));
}

#[test]
fn motors_keep_their_momentum() {
    for stored in harbours_and_quays() {
        let fallen = position(&after(&stored, 50), FALLING_BUOY) - position(&stored, FALLING_BUOY);
        assert_near(fallen, Vec3::from_ints(0, -30, 0), 1);
        let ann = stored.all::<Sailor>().next().unwrap();
        let step =
            after(&stored, 1).pose(ann).unwrap().position - stored.pose(ann).unwrap().position;
        let velocity = stored.motor(ann).unwrap().velocity();
        assert!(velocity.y > Fx::ONE, "{velocity}");
        assert_near(step, velocity / 50, 1);
    }
}

#[test]
fn who_is_in_a_trigger_does_not_enter_it_again_and_is_told_of_leaving() {
    for stored in harbours_and_quays() {
        let visits = |world: &Snapshot, placement| {
            let visits = world.get::<Watch>(placed(world, placement)).unwrap();
            (visits.enters, visits.exits)
        };
        let mut world = after(&stored, 1);
        for trigger in [SECOND_ZONE, LIFT] {
            assert!(visits(&stored, trigger).0 > visits(&stored, trigger).1);
            assert_eq!(visits(&world, trigger), visits(&stored, trigger));
        }
        let mut input = TickInput::new(stored.game());
        let helm = harbour::Helm { walk: [Axis::MAX, Axis::default()], ..Default::default() };
        [0, 2].into_iter().for_each(|seat| input.set(PlayerId::from_seat(seat), &helm));
        (0..80).for_each(|_| world.step(&input).unwrap());
        assert_eq!(visits(&world, SECOND_ZONE), (2, 2));
    }
}

#[test]
fn a_stack_sleeps_on_and_wakes_as_one_without_a_new_contact() {
    for stored in harbours() {
        let crates = STACK.map(|placement| placed(&stored, placement));
        let asleep = |world: &Snapshot| crates.map(|id| world.body(id).unwrap().is_sleeping());
        let mut world = after(&stored, 20);
        assert_eq!(asleep(&world), [true; 3]);
        assert_eq!(crates.map(|id| world.pose(id)), crates.map(|id| stored.pose(id)));

        let mut input = TickInput::new(stored.game());
        input.command(PlayerId::from_seat(0), &[&b"wake"[..], &pack(&crates[0])].concat());
        world.step(&input).unwrap();
        assert_eq!(asleep(&world), [false; 3]);
        let world = after(&world, 100);
        assert_eq!(asleep(&world), [true; 3]);
        for placement in STACK.into_iter().chain([STACK_ZONE]) {
            let id = placed(&stored, placement);
            assert_near(position(&world, placement), position(&stored, placement), 1);
            assert_eq!(world.get::<Watch>(id), stored.get::<Watch>(id));
        }
    }
}

#[test]
fn tethers_hold() {
    for stored in harbours() {
        let world = after(&stored, 100);
        for rope in ROPES.map(|placement| placed(&stored, placement)) {
            let tether = stored.tether(rope).unwrap();
            assert_eq!(world.tether(rope), Some(tether));
            let [from, to] = tether.ends.map(|end| {
                world.pose(end.object).map_or(end.point, |pose| pose.transform_point(end.point))
            });
            let (length, slack) = ((to - from).length(), Fx::from_ratio(5, 100));
            let allowed = tether.min_length - slack..=tether.max_length + slack;
            assert!(allowed.contains(&length), "{tether:?} is {length} m long");
        }
    }
}

#[test]
fn no_rewrite_replaces_a_released_file() {
    let root = std::env::temp_dir().join(format!("lockstride-golden-{}", std::process::id()));
    fs::create_dir_all(root.join("kept")).unwrap();
    let file = present::samples().unwrap().into_iter().find(|it| it.name == "replay").unwrap().file;
    let [binary, text] = paths("replay", version_of(&file));
    let rewritten = |list: &str, is_unreleased| {
        fs::write(root.join("released.txt"), format!("SIMULATION_REVISION 1\n{list}")).unwrap();
        [&binary, &text].iter().for_each(|path| fs::write(root.join(path), "old").unwrap());
        rewrite_in(&root, is_unreleased).unwrap();
        [&binary, &text].map(|path| fs::read(root.join(path)).unwrap() != b"old")
    };
    let list = format!("0  {binary}\n0  {text}\n");
    let outcomes = [rewritten("", false), rewritten("", true), rewritten(&list, true)];
    let released = Released::read(&root).unwrap();
    let altered = released.altered(&root);
    fs::remove_dir_all(&root).unwrap();
    assert_eq!(outcomes, [[false; 2], [true; 2], [false; 2]]);
    assert_eq!(altered, [&binary, &text], "their hashes are not 0");
}
