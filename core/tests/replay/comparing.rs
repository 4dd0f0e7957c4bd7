//! Two recordings are compared through their own schemas, without the game.

use lockstride::net::SessionCallbacks;
use lockstride::replay::{RecordSettings, Replay};
use lockstride::world::*;
use support::game::{self, TestPlayer};

use crate::replay_fixture::{SessionDriver, finish, keyframes_every, replay_of};

lockstride::schema! {
    struct Pocket { coins: [i16; 3], is_open: bool }
    struct Bag;
    struct BagState { flag: u8, pockets: [Pocket; 2], weight: lockstride::math::Fx }
}

/// What the game does on tick 40, as a resource.
type Mishap = fn(&mut BagState, &mut Sim) -> Outcome;

impl Behaviour for Bag {
    type State = BagState;
    type Input = ();

    fn simulate(&self, _: &(), state: &mut BagState, sim: &mut Sim) -> Outcome {
        state.flag = 0;
        let mishap = *sim.resource::<Mishap>().unwrap();
        if sim.tick() == 40 { mishap(state, sim) } else { Ok(()) }
    }
}

struct OneBag;

impl Rules for OneBag {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        sim.create(PrefabId::named("bag"), Default::default()).map(drop)
    }
}

const NOTHING: Mishap = |_, _| Ok(());

fn bag_game(mishap: Mishap) -> Game {
    let mut builder = game::builder(1);
    builder.prefab(Prefab::new("bag").with(Bag, BagState::default())).prefab(Prefab::new("rock"));
    builder.rules(OneBag).resource(mishap).build().unwrap()
}

#[test]
fn it_names_what_the_snapshots_themselves_would() {
    let mishaps: [(Mishap, &str); 4] = [
        (
            |state, _| {
                (state.pockets[1].coins[2], state.weight) = (-7, "0.25".parse().unwrap());
                Ok(())
            },
            "Bag.pockets[1].coins[2]",
        ),
        (|_, sim| sim.create(PrefabId::named("rock"), Default::default()).map(drop), "spawns"),
        (|_, sim| sim.set_owner(sim.id(), PlayerId::from_seat(1)), "Object.owner"),
        (
            |_, sim| {
                sim.delete(sim.id());
                Ok(())
            },
            "exists",
        ),
    ];
    for (mishap, field) in mishaps {
        for (interval, state_tick) in [(1, 40), (30, 60)] {
            let games = [NOTHING, mishap].map(bag_game);
            let replays = games.each_ref().map(|it| replay_of(it, 100, &keyframes_every(interval)));
            let [ours, theirs] = [0, 1].map(|side| {
                let mut driver = SessionDriver::playback(&games[side], &replays[side]);
                driver.session.seek(state_tick).unwrap();
                driver.session.verified().clone()
            });
            let comparison = replays[0].compare(&replays[1], 20).unwrap();
            let parting = comparison.parting.unwrap();
            assert_eq!((comparison.agreed_ticks, parting.tick), (40, 40));
            assert_eq!(parting.state_tick, Some(state_tick));
            assert_eq!(parting.differences, ours.differences(&theirs, 20));
            assert!(parting.differences[0].field.ends_with(field), "{parting:?}");
            let reverse = replays[1].compare(&replays[0], 1).unwrap().parting.unwrap();
            assert_eq!(reverse.differences, theirs.differences(&ours, 1));
        }
    }
}

#[test]
fn a_difference_that_is_gone_by_the_next_keyframe_still_gives_its_tick() {
    let passing: Mishap = |state, _| {
        state.flag = 1;
        Ok(())
    };
    let [ours, theirs] =
        [NOTHING, passing].map(|it| replay_of(&bag_game(it), 100, &RecordSettings::default()));
    let text = ours.compare(&theirs, 5).unwrap().to_string();
    assert!(text.contains("part at tick 40") && text.contains("record with more"), "{text}");
}

fn played(game: &Game, frames: [u64; 2], later: &mut dyn SessionCallbacks) -> Replay {
    let mut driver = SessionDriver::offline(game);
    driver.run(frames[0]);
    driver.session.start_recording(&RecordSettings::default()).unwrap();
    driver.run(20);
    driver.try_run(frames[1], later).unwrap();
    finish(&mut driver.session)
}

#[test]
fn another_input_is_told_from_a_fault_of_the_simulation() {
    let (game, mut test_player) = (game::game(), TestPlayer::default());
    test_player.pad.weapon = 2; // which the game ignores
    let [ours, theirs] = [played(&game, [0, 9], &mut ()), played(&game, [5, 9], &mut test_player)];
    let parting = ours.compare(&theirs, 5).unwrap().parting.unwrap();
    assert_eq!(parting.tick, 26);
    assert_eq!(parting.inputs, ["input `Pad.weapon` of player 1 is 0 here and 2 there"]);
}

#[test]
fn what_differs_between_the_games_is_listed() {
    let other = game::builder(3).build_id("night").prefab(Prefab::new("rock")).build().unwrap();
    let [ours, theirs] = [game::game(), other].map(|game| played(&game, [0, 0], &mut ()));
    assert_eq!(
        ours.compare(&theirs, 9).unwrap().setup,
        [
            "the build id is `` here and `night` there",
            "CONFIG `Runner.speed` of prefab `runner` is 1 here and 3 there",
            "prefab `rock` is missing here",
        ]
    );
    let late = played(&game::game(), [50, 0], &mut ());
    assert!(ours.compare(&late, 9).unwrap().to_string().contains("no tick in common"));
}

#[test]
fn recordings_that_start_apart_agree_though_one_has_a_keyframe_where_the_other_has_a_tick() {
    let game = game::game();
    let [ours, theirs] = [played(&game, [0, 40], &mut ()), played(&game, [7, 20], &mut ())];
    let comparison = ours.compare(&theirs, 5).unwrap();
    assert_eq!((comparison.agreed_ticks, comparison.parting), (41, None));
}
