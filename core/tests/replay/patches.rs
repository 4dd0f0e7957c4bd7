//! A replay from one version of a game is played by a later one.

use lockstride::collision::{LevelBuilder, Placement};
use lockstride::math::Pose;
use lockstride::net::{InputContext, Notice, SessionCallbacks, SessionSettings};
use lockstride::replay::Replay;
use lockstride::session::Session;
use lockstride::world::*;

use crate::replay_fixture::{SessionDriver, finish, keyframes_every};

/// A walker whose player holds `pace`, and a post.
macro_rules! version {
    ($module:ident, $prefab:literal: $config:tt $state:tt $input:tt $step:expr, $placed:expr) => {
        mod $module {
            use super::*;
            lockstride::schema! {
                pub(super) struct Walker $config
                pub(super) struct State $state
                pub(super) struct Pad $input
            }
            impl Input for Pad {}
            impl Behaviour for Walker {
                type State = State;
                type Input = ();
                fn simulate(&self, _: &(), state: &mut State, sim: &mut Sim) -> Outcome {
                    let step: fn(&Self, Pad, &mut State) = $step;
                    step(self, sim.player_input(PlayerId::from_seat(0)), state);
                    Ok(())
                }
            }
            pub(super) fn game(has_post: bool) -> GameBuilder {
                let (mut game, mut level) = (GameBuilder::new(), LevelBuilder::new());
                if has_post {
                    game.prefab(Prefab::new("post"));
                    level.add_placement(Placement::new("post", Pose::IDENTITY)).unwrap();
                }
                let walker = Placement::new($prefab, Pose::IDENTITY).with_config(pack(&$placed));
                level.add_placement(walker).unwrap();
                let walker = Prefab::new($prefab).with(Walker::default(), State::default());
                game.input::<Pad>()
                    .level(level.build())
                    .prefab(walker.character(Default::default()));
                game
            }
        }
    };
}

version!(first, "walker": { pub stride: u8 } { pub far: u16 } { pub pace: u8 }
    |it, pad, state| state.far += u16::from(it.stride * pad.pace), Walker { stride: 3 });
version!(grown, "walker": { pub hat: bool, pub stride: u32 } { pub age: u32, pub far: u32 } { pub duck: bool, pub pace: u32 }
    |it, pad, state| (state.age, state.far) = (state.age + 1, state.far + it.stride * pad.pace), Walker::default());
version!(renamed, "hiker": { pub stride: u8 } { pub distance: u16 } { pub pace: u8 }
    |it, pad, state| state.distance += u16::from(it.stride * pad.pace + 1), Walker::default());

struct Player;

impl SessionCallbacks for Player {
    fn update_input(&mut self, input: &mut InputContext) -> Outcome {
        input.update(|pad: &mut first::Pad| pad.pace = 2)
    }
}

fn far(state: &Snapshot) -> u16 {
    state.get::<first::Walker>(state.single::<first::Walker>().unwrap()).unwrap().far
}

/// With how far the walker has come at each tick.
fn recording() -> (Replay, Vec<u16>) {
    let game = first::game(true).build().unwrap();
    let mut session =
        Session::offline(World::new(&game, 1).unwrap(), &SessionSettings::default(), &[]).unwrap();
    session.start_recording(&keyframes_every(20)).unwrap();
    let distances = (0..=60).map(|frame| {
        session.update(frame * 16_667, &mut Player).unwrap();
        far(session.verified())
    });
    let distances: Vec<_> = distances.collect();
    assert!(distances[60] > 300);
    (finish(&mut session), distances)
}

#[test]
fn added_and_widened_fields_play_exactly_and_record_again() {
    let ((replay, distances), game) = (recording(), grown::game(true).build().unwrap());
    let verdict = replay.verify(&game).unwrap();
    assert_eq!(verdict.to_string(), "every keyframe matches, by name");
    assert!(
        verdict.setup.iter().any(|it| it.starts_with("INPUT `Pad.duck` is new")),
        "{verdict:?}"
    );

    let mut driver = SessionDriver::playback(&game, &replay);
    driver.session.start_recording(&keyframes_every(7)).unwrap();
    for (tick, &far) in (0..).zip(&distances).skip(1) {
        driver.run(1);
        let world = driver.session.verified();
        let state = world.get::<grown::Walker>(world.single::<grown::Walker>().unwrap());
        assert_eq!(state, Some(grown::State { age: tick, far: far.into() }));
    }
    assert_eq!(driver.session.stats().desyncs, 0);
    assert_eq!(
        finish(&mut driver.session).verify(&game).unwrap().to_string(),
        "every hash matches"
    );
}

#[test]
fn losses_are_refused_by_name_and_other_code_is_put_right_at_each_keyframe() {
    let ((replay, distances), mut game) = (recording(), renamed::game(false));
    for (words, migration) in [
        ("prefab `post` is gone", Migration::discard_prefab("post")),
        ("prefab `walker` is gone", Migration::rename_prefab("walker", "hiker")),
        ("`Walker.far` of prefab `hiker` is gone", Migration::rename("Walker.far", "distance")),
    ] {
        let refusal = replay.verify(&game.build().unwrap()).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
        game.migration(migration);
    }
    let mut driver = SessionDriver::playback(&game.build().unwrap(), &replay);
    let distance = |driver: &SessionDriver| {
        let world = driver.session.verified();
        assert_eq!(world.objects().count(), 1);
        world.get::<renamed::Walker>(world.objects().next().unwrap()).unwrap().distance
    };
    for (frames, tick, drift) in [(5, 5, 5), (15, 20, 0), (19, 39, 19), (1, 40, 0)] {
        driver.run(frames);
        assert_eq!(distance(&driver), distances[tick] + drift);
    }
    let Some(Notice::Desync(desync)) = driver.session.poll_notice() else { panic!() };
    assert_eq!(desync.difference.unwrap().field, "Walker.distance");
    driver.session.seek(22).unwrap();
    assert_eq!(distance(&driver), distances[22] + 2);
}
