//! A snapshot that one release stored opens in every later one.
//!
//! `old_files/` holds one for each version of the format. Never change or remove one that has been
//! released, nor the game below.

use std::fs;

use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{Collider, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Vec3};
use lockstride::schema;
use lockstride::world::*;

use crate::common::{ANN, BOB, at, idle, object_of, step_with};

schema! {
    struct Pilgrim;
    struct PilgrimState { steps: u32, shrine: ObjectId, visits: [u8; 3] }
}

impl Behaviour for Pilgrim {
    type State = PilgrimState;
    type Input = ();

    fn simulate(&self, _: &(), state: &mut PilgrimState, sim: &mut Sim) -> Outcome {
        state.steps += 1;
        sim.set_level_collider_enabled(1, false)?;
        sim.step_motor(sim.id(), &MotorInput::new(Vec3::RIGHT, false)).map(drop)
    }

    fn on_trigger_enter(&self, other: ObjectId, state: &mut PilgrimState, _: &mut Sim) -> Outcome {
        state.shrine = other;
        state.visits[1] += 1;
        Ok(())
    }
}

fn game() -> Game {
    let block = |x, y, z| Shape::cuboid(Vec3::from_ints(x, y, z)).unwrap();
    let mut level = LevelBuilder::new();
    level.add(&block(60, 2, 60), at(0, -1, 0), Surface::default()).unwrap();
    level.add(&block(1, 9, 9), at(2, 0, 0), Surface::default()).unwrap();
    let shrine = Placement { prefab: "shrine".into(), pose: at(0, 0, 0), config: vec![] };
    level.add_placement(shrine).unwrap();
    let grounds = Collider::new(&block(50, 9, 50), Surface::default()).unwrap();
    let pilgrim = Prefab::new("pilgrim")
        .character(CharacterSettings::default())
        .motor(MotorSettings::default())
        .with(Pilgrim, PilgrimState::default());
    GameBuilder::new()
        .level(level.build())
        .prefab(pilgrim)
        .prefab(Prefab::new("shrine").trigger(grounds))
        .rules(PlayerSpawner::new(PrefabId::named("pilgrim")).at(at(0, 0, 0)).at(at(0, 0, 3)))
        .build()
        .unwrap()
}

/// Ann and the bot Bob have walked for a second, through a wall that is off, inside a trigger.
fn after_a_second(game: &Game) -> World {
    let mut world = World::new(game, 7).unwrap();
    step_with(&mut world, |input| {
        [ANN, BOB].into_iter().for_each(|player| input.join(player, player == BOB, &[]));
    });
    idle(&mut world, 60);
    world
}

#[test]
fn a_snapshot_of_every_format_version_opens_and_plays_on() {
    let game = game();
    let present = after_a_second(&game).to_bytes();
    let newest = u32::from_le_bytes(present[8..12].try_into().unwrap());
    for version in 1..=newest {
        let name = format!("snapshot-{version}.bin");
        let path = format!("{}/tests/world/old_files/{name}", env!("CARGO_MANIFEST_DIR"));
        let bytes = fs::read(&path).unwrap_or_else(|error| {
            let sample = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
            fs::write(&sample, &present).unwrap();
            panic!("{path}: {error}. If version {version} is new, copy {sample} there");
        });
        assert_eq!(bytes[8..12], version.to_le_bytes());
        let stored = Snapshot::from_bytes(&game, &bytes)
            .unwrap_or_else(|error| panic!("version {version} no longer opens: {error}"));
        assert!(version < newest || stored.to_bytes() == bytes, "the format has changed");
        assert!(stored.tick() == 61 && stored.players().eq([ANN, BOB]) && stored.is_bot(BOB));
        assert!(!stored.is_level_collider_enabled(1));

        // The trigger is not entered again, and the walk goes on at 5 m/s.
        let mut world = World::from_snapshot(&stored);
        idle(&mut world, 60);
        let (bob, shrine) = (object_of(&world, BOB), game.placed_object(0, 0).unwrap());
        let state = PilgrimState { steps: 120, shrine, visits: [0, 1, 0] };
        assert_eq!(world.get::<Pilgrim>(bob), Some(state));
        let walked = world.pose(bob).unwrap().position - stored.pose(bob).unwrap().position;
        assert!((walked - Vec3::RIGHT * 5).length() < Fx::from_ratio(1, 100), "{walked:?}");
    }
}
