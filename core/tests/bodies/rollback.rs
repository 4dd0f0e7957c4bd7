//! Nothing that affects a body lives outside the snapshot.

use lockstride::body::ForceMode;
use lockstride::math::{Fx, Pose, Rng, Vec3};
use lockstride::world::{Anchor, ObjectId, Outcome, Sim, Snapshot, Tether, World};

use crate::stage::*;

/// A lift, two characters and twenty bodies in a room.
fn playroom(seed: u64) -> Play {
    let (mut dice, mut stage) = (Rng::new(seed), Stage::default());
    stage.room(12.0).platform(v(3.0, 0.5, 3.0), at(3.0, 0.0, 3.0));
    stage.walker(at(-4.0, 0.1, 0.0), Vec3::ZERO).walker(at(4.0, 0.1, -4.0), Vec3::ZERO);
    for _ in 0..20 {
        let place = v(0.0, 5.0, 0.0) + dice.direction() * dice.range_fx(Fx::ONE, fx(4.5));
        let body = with(any_shape(&mut dice), |it| (it.angular_drag, it.mass) = (fx(4.0), fx(9.0)));
        stage.body(body, Pose::new(place, any_turn(&mut dice)));
    }
    stage.start()
}

/// Does something of everything, with lulls in which the bodies sleep. It draws from the state.
fn random_call(sim: &mut Sim, ids: &[ObjectId]) -> Outcome {
    let (tick, mut dice) = (sim.tick() as i32, Rng::new(sim.random().next_u64()));
    let alive: Vec<ObjectId> = sim.objects().filter(|&id| sim.body(id).is_some()).collect();
    let (id, other) = (*dice.choose(&alive).unwrap(), *dice.choose(&ids[1..3]).unwrap());
    if tick % 300 > 120 {
        return sim.set::<Walker>(other, &Vec3::ZERO);
    }
    sim.set_position(ids[0], v(3.0, 1.0, 3.0) + Vec3::UP * (Fx::from(tick % 300) / 19).sin())?;
    let place = Pose::new(v(0.0, 4.0, 0.0) + dice.direction() * 3, any_turn(&mut dice));
    let rope = Tether::rope([id, other].map(|it| Anchor::on(it, Vec3::ZERO)), fx(5.0));
    match dice.below(40) {
        0 => sim.add_force_at(
            id,
            dice.direction() * 60,
            sim.pose(id).unwrap().position + Vec3::UP / 9,
            ForceMode::Impulse,
        ),
        1 => sim.teleport(id, place),
        2 => sim.set_tether(other, Some(rope)),
        3 => sim.set_tether(other, None),
        4 => sim.set_collider_enabled(id, !sim.is_collider_enabled(id)),
        5 if sim.delete(id) => sim
            .create(sim.prefab(alive[alive.len() / 2]).or(sim.prefab(alive[0])).unwrap(), place)
            .map(drop),
        6..12 => sim.set::<Walker>(other, &(dice.direction() * 5)),
        _ => Ok(()),
    }
}

#[test]
fn a_restored_or_reloaded_world_reaches_the_same_bits() {
    for seed in 0..3 {
        let (mut play, mut twin) = (playroom(seed), playroom(seed));
        let (mut history, mut most_asleep) = (vec![play.world.snapshot().clone()], 0);
        for tick in 1..=620 {
            history.push(play.act(1, random_call).world.snapshot().clone());
            most_asleep = most_asleep.max(play.sleepers());
            let back = tick.min(1 + tick % 3);
            if tick % 50 == 0 {
                let bytes = history[tick - back].to_bytes();
                let loaded = Snapshot::from_bytes(play.world.game(), &bytes).unwrap();
                twin.world = World::from_snapshot(&loaded);
            } else {
                twin.world.restore(&history[tick - back]).unwrap();
            }
            twin.act(back as u32, random_call);
            assert_eq!(twin.world.differences(&play.world, 3), [], "seed {seed}, tick {tick}");
            assert_eq!(twin.world.hash(), play.world.hash());
        }
        assert!(most_asleep > 5, "{most_asleep}");
    }
}

#[test]
fn a_pile_falls_alike_anywhere_in_the_world() {
    let [here, there] = [Vec3::ZERO, v(31_000.0, -20_000.0, 12_345.0)].map(|offset| {
        let (mut dice, mut stage) = (Rng::new(3), Stage::default());
        stage.solid(v(30.0, 1.0, 30.0), Pose::at(offset));
        for height in 2..14 {
            let place = offset + v(0.0, f64::from(height), 0.0) + dice.direction() / 4;
            stage.body(any_shape(&mut dice), Pose::new(place, any_turn(&mut dice)));
        }
        let mut play = stage.start();
        play.run(200);
        (0..12)
            .map(|index| (play.place(index) - offset, play.pose(index).rotation))
            .collect::<Vec<_>>()
    });
    assert_eq!(here, there);
}

#[test]
fn a_steady_tick_and_its_rollback_allocate_nothing() {
    let mut play = playroom(1);
    let start = play.world.snapshot().clone();
    let counts = [(); 4].map(|()| {
        HEARD.with_borrow_mut(Vec::clear);
        POINTS.with_borrow_mut(Vec::clear);
        let replay = || {
            play.world.restore(&start).unwrap();
            play.run(100);
        };
        allocation_counter::measure(replay).count_total
    });
    assert!(counts[0] > 0 && counts[3] == 0, "{counts:?}");
}
