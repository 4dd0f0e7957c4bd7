//! Too many pairs, extreme values, and callbacks that fail.

use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use lockstride::world::*;

use crate::crossings::{UNDERFOOT, deck};
use crate::stage::*;

lockstride::schema! {
    struct Counter;
}

impl Behaviour for Counter {
    type State = u32;
    type Input = ();

    fn on_trigger_enter(&self, _: ObjectId, inside: &mut u32, _: &mut Sim) -> Outcome {
        *inside += 1;
        Ok(())
    }

    fn on_trigger_exit(&self, _: ObjectId, inside: &mut u32, _: &mut Sim) -> Outcome {
        *inside -= 1;
        Ok(())
    }
}

struct Crowd;

impl Rules for Crowd {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        (0..260).try_for_each(|index| {
            sim.create(PrefabId::named("zone"), Pose::IDENTITY)?;
            sim.create(PrefabId::named("rocket"), at(0.01 * f64::from(index), 0.0, 0.0)).map(drop)
        })
    }
}

#[test]
fn pairs_past_the_limit_wait_for_room_alike_on_every_machine() {
    let game = GameBuilder::new()
        .prefab(zone("zone", sphere(9.0)).with(Counter, 0))
        .prefab(rocket("rocket"))
        .rules(Crowd)
        .rules(Leaver)
        .build()
        .unwrap();
    let (mut world, mut input) = (World::new(&game, 1).unwrap(), TickInput::new(&game));
    let inside = |world: &World| {
        world.all::<Counter>().filter_map(|id| world.get::<Counter>(id)).sum::<u32>()
    };
    world.step(&input).unwrap();
    assert_eq!(inside(&world), 65_536);
    assert_eq!(world.failures().map(|it| it.error.place).collect::<Vec<_>>(), ["the triggers"]);

    input.join(PlayerId::from_seat(0), false, &[]);
    let mut fresh = World::from_snapshot(&Snapshot::from_bytes(&game, &world.to_bytes()).unwrap());
    [&mut world, &mut fresh].into_iter().for_each(|world| world.step(&input).unwrap());
    assert_eq!((inside(&world), world.hash()), (260 * 250, fresh.hash()));
    assert_eq!(world.failures().count(), 0);
}

/// Takes ten rockets away when a player joins.
struct Leaver;

impl Rules for Leaver {
    fn on_player_joined(&self, _: PlayerId, _: &[u8], sim: &mut Sim) -> Outcome {
        (0..10).for_each(|_| _ = sim.delete(id(sim, "rocket")));
        Ok(())
    }
}

#[test]
fn what_a_failed_callback_has_moved_crosses_nothing() {
    let deeds: [fn(&mut Sim) -> Outcome; 4] = [
        |sim| go(sim, "runner", v(4.0, 0.0, 0.0)),
        |sim| go(sim, "rocket", v(4.0, 0.0, 0.0)),
        |sim| go(sim, "gate", v(-4.0, 0.0, 0.0)),
        // The query makes the platform carry its rider now.
        |sim| go(sim, "deck", v(4.0, 0.0, 0.0)).map(|()| _ = sim.space()),
    ];
    for deed in deeds {
        for fails in [false, true] {
            let mut world = Stage::default()
                .with("deck", deck, UNDERFOOT)
                .with("runner", person, at(-2.0, 0.0, 0.0))
                .with("rocket", rocket, at(-2.0, 3.0, 0.0))
                .with("gate", gate, Pose::IDENTITY)
                .once(move |sim| {
                    deed(sim)?;
                    // With a second leg, a path that was left behind would go there and back.
                    go(sim, "runner", v(0.1, 0.0, 0.0))?;
                    go(sim, "rocket", v(0.1, 0.0, 0.0))?;
                    go(sim, "gate", v(-0.1, 0.0, 0.0))?;
                    if fails { Err(SimError::failed("on purpose")) } else { Ok(()) }
                })
                .start();
            step(&mut world, "gate");
            world.step_with(&TickInput::new(world.game()), OnFailure::Skip).unwrap();
            assert_eq!(
                (world.events().is_empty(), world.failures().count()),
                (fails, fails.into())
            );
        }
    }
}

#[test]
fn a_ride_that_a_failed_callback_brought_on_still_crosses_once() {
    let mut world = Stage::default()
        .with("deck", deck, UNDERFOOT)
        .with("gate", gate, Pose::IDENTITY)
        .once(|sim| go(sim, "deck", v(4.0, 0.0, 0.0)))
        .once(|sim| {
            sim.space();
            Err(SimError::failed("on purpose"))
        })
        .with("rider", person, at(-2.0, 0.0, 0.0))
        .start();
    step(&mut world, "gate");
    world.step_with(&TickInput::new(world.game()), OnFailure::Skip).unwrap();
    // An enter and an exit, for each of the two.
    assert_eq!((world.events().len(), world.failures().count()), (4, 1));
}

#[test]
fn any_size_place_and_rotation_gives_enters_and_exits_in_turn() {
    let mut count = 0;
    for seed in 0..12 {
        let shape = |dice: &mut Rng| {
            let size = [0.001, 3.0, 200.0][dice.below(3) as usize];
            let shape =
                if dice.below(2) == 0 { sphere(size / 2.0) } else { cuboid(size, size, 0.01) };
            compound(&[(shape, Pose::at(dice.direction() * [0, 9, 20_000][seed as usize % 3]))])
        };
        let dice = &mut Rng::new(seed);
        let mut world = Stage::default()
            .with(
                "a",
                |it| Prefab::new(it).collider(shape(dice)).detected_by_triggers(),
                Pose::IDENTITY,
            )
            .with("b", |it| Prefab::new(it).trigger(shape(dice)), Pose::IDENTITY)
            .act(|sim| {
                for name in ["a", "b", "a"] {
                    let dice = sim.random();
                    let mut any = || Fx::from_raw(dice.next_u64() as i64 >> dice.below(64));
                    let position = Vec3::new(any(), any(), any());
                    let pose = Pose::new(position, Quat::new(any(), any(), any(), any()));
                    sim.set_pose(id(sim, name), pose)?;
                    sim.set_pose(id(sim, name), Pose::IDENTITY)?;
                }
                Ok(())
            })
            .start();
        let heard = [(); 6].map(|()| step(&mut world, "a")).join(" ");
        for (word, wanted) in heard.split_whitespace().zip(["+b", "-b"].into_iter().cycle()) {
            assert_eq!(word, wanted, "seed {seed}");
            count += 1;
        }
    }
    assert!(count > 10, "{count}");
}
