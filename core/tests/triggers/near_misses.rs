//! What must not count as a crossing.

use lockstride::body::BodyShape;
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::{Prefab, PrefabId};

use crate::crossings::{UNDERFOOT, deck, visitors};
use crate::stage::*;

#[test]
fn a_teleport_of_either_crosses_nothing() {
    for (visitor, prefab) in visitors() {
        for (name, x) in [("it", 3.0), ("gate", -6.0)] {
            let heard = Stage::default()
                .many("it", prefab.clone(), &[at(-3.0, 0.0, 0.0)])
                .with("gate", gate, Pose::IDENTITY)
                .once(move |sim| sim.teleport(id(sim, name), at(x, 0.0, 0.0)))
                .heard_by("it", 3);
            assert_eq!(heard, "", "{visitor}");
        }
    }
}

#[test]
fn setting_the_position_of_a_character_or_a_body_is_a_teleport() {
    for prefab in [person, ball] {
        let stage = Stage::default().with("it", prefab, at(-3.0, 0.0, 0.0));
        let stage = stage.with("gate", gate, Pose::IDENTITY);
        let stage = stage.once(|sim| sim.set_position(id(sim, "it"), v(3.0, 0.0, 0.0)));
        assert_eq!(stage.heard_by("it", 3), "");
    }
}

#[test]
fn the_moves_before_and_after_a_teleport_cross() {
    for prefab in [person, rocket] {
        let stage = Stage::default().with("it", prefab, at(-1.0, 0.0, 0.0));
        let stage = ["a", "b", "c"]
            .into_iter()
            .zip([0.0, 5.0, 10.0])
            .fold(stage, |stage, (name, x)| stage.with(name, gate, at(x, 0.0, 0.0)));
        let stage = stage.once(|sim| {
            go(sim, "it", v(2.0, 0.0, 0.0))?;
            sim.teleport(id(sim, "it"), at(9.0, 0.0, 0.0))?;
            go(sim, "it", v(2.0, 0.0, 0.0))
        });
        assert_eq!(stage.heard_by("it", 3), "+a -a +c -c");
    }
}

#[test]
fn a_trigger_that_arrives_behind_a_runner_is_not_crossed() {
    let arrivals: [fn(&mut lockstride::world::Sim) -> _; 3] = [
        |sim| sim.teleport(id(sim, "far"), Pose::IDENTITY),
        |sim| sim.set_trigger_enabled(id(sim, "off"), true),
        |sim| sim.create(PrefabId::named("far"), Pose::IDENTITY).map(drop),
    ];
    for arrive in arrivals {
        let heard = Stage::default()
            .with("it", person, at(-2.0, 0.0, 0.0))
            .with("far", gate, at(0.0, 50.0, 0.0))
            .with("off", gate, Pose::IDENTITY)
            .on_create("off", |sim| sim.set_trigger_enabled(sim.id(), false))
            .once(move |sim| go(sim, "it", v(4.0, 0.0, 0.0)).and(arrive(sim)))
            .heard_by("it", 4);
        assert_eq!(heard, "");
    }
}

#[test]
fn a_blade_cuts_only_after_it_is_switched_on() {
    for (is_on_first, wanted) in [(true, "+blade -blade"), (false, "")] {
        let heard = Stage::default()
            .with("it", person, Pose::IDENTITY)
            .with("blade", gate, at(-2.0, 0.0, 0.0))
            .on_create("blade", |sim| sim.set_trigger_enabled(sim.id(), false))
            .once(move |sim| {
                sim.set_trigger_enabled(id(sim, "blade"), is_on_first)?;
                go(sim, "blade", v(4.0, 0.0, 0.0))?;
                sim.set_trigger_enabled(id(sim, "blade"), true)
            })
            .heard_by("it", 3);
        assert_eq!(heard, wanted);
    }
}

#[test]
fn placing_a_new_object_crosses_nothing_and_neither_does_a_change_of_level() {
    let heard = Stage::default()
        .many("it", rocket("it"), &[])
        .with("placed", rocket, at(-3.0, 0.0, 5.0))
        .with("gate", gate, Pose::IDENTITY)
        .on_create("it", |sim| go(sim, "it", v(-6.0, 0.0, 0.0)))
        .once(|sim| {
            sim.create(PrefabId::named("it"), at(-3.0, 0.0, 0.0))?;
            sim.teleport(id(sim, "placed"), at(3.0, 0.0, 5.0))?;
            go(sim, "it", v(6.0, 0.0, 0.0))
        })
        .act(|sim| if sim.tick() == 4 { sim.load_level(0) } else { Ok(()) })
        .heard_by("gate", 6);
    assert_eq!(heard, "");
}

#[test]
fn being_pushed_out_of_a_wall_after_a_teleport_crosses_nothing() {
    for moves in [false, true] {
        let heard = Stage::default()
            .wall(cuboid(4.0, 20.0, 20.0), Pose::IDENTITY)
            .with("it", person, at(9.0, 0.0, 0.0))
            .with("buried", gate, at(1.5, 0.0, 0.0))
            .once(move |sim| {
                sim.teleport(id(sim, "it"), at(0.8, 0.0, 0.0))?;
                if moves { go(sim, "it", v(0.1, 0.0, 0.0)) } else { Ok(()) }
            })
            .heard_by("it", 3);
        assert_eq!(heard, "");
    }
}

#[test]
fn a_character_that_slides_round_a_corner_misses_what_is_behind_the_wall() {
    // It slides along the wall's face to its end at x = 4, and then goes on at 45 degrees.
    let mut world = Stage::default()
        .floor()
        .wall(cuboid(14.0, 9.0, 0.2), at(-3.0, 0.0, 0.65))
        .with("it", person, Pose::IDENTITY)
        .with("behind", |name| zone(name, sphere(0.1)), at(2.5, 1.0, 1.2))
        .with("corner", |name| zone(name, sphere(0.1)), at(3.5, 1.0, -0.3))
        .once(|sim| go(sim, "it", v(8.0, 0.0, 8.0)))
        .start();
    assert_eq!([(); 2].map(|()| step(&mut world, "it")), ["", "+corner -corner"]);
    let end = world.pose(id(&world, "it")).unwrap().position;
    assert!((end.z / end.x * fx(2.5) - fx(1.2)).abs() < fx(0.3), "the chord to {end} misses it");
}

#[test]
fn a_leap_goes_straight_if_it_can_and_else_up_and_over() {
    let spot = |name: &str| zone(name, sphere(0.1));
    for (has_wall, wanted) in [(false, "+chord -chord"), (true, "+above -above")] {
        let stage = Stage::default().floor();
        let stage =
            if has_wall { stage.wall(cuboid(4.0, 7.0, 9.0), at(3.0, 0.0, 0.0)) } else { stage };
        let heard = stage
            .with("it", person, Pose::IDENTITY)
            .with("chord", spot, at(2.0, 2.5, 0.0))
            .with("above", spot, at(0.0, 5.0, 0.0))
            .once(|sim| go(sim, "it", v(4.0, 4.0, 0.0)))
            .heard_by("it", 3);
        assert_eq!(heard, wanted);
    }
}

#[test]
fn a_ball_that_hits_a_wall_within_the_tick_is_followed_to_the_wall() {
    let bouncy = |name: &str| {
        let mut settings = weightless(BodyShape::Sphere { radius: fx(0.11) });
        (settings.restitution, settings.friction) = (Fx::ONE, Fx::ZERO);
        Prefab::new(name).body(settings)
    };
    // It reaches the wall after a quarter of the tick, and ends the tick at z = 4.
    let heard = Stage::default()
        .wall(cuboid(0.05, 20.0, 40.0), at(1.135, 0.0, 0.0))
        .with("it", bouncy, Pose::IDENTITY)
        .with("impact", |name| zone(name, sphere(0.05)), at(1.0, 0.0, 1.0))
        .with("chord", |name| zone(name, sphere(0.05)), at(0.5, 0.0, 2.0))
        .with("behind", gate, at(1.25, 0.0, 0.0))
        .once(|sim| go(sim, "it", v(4.0, 0.0, 4.0)))
        .heard_by("it", 4);
    assert_eq!(heard, "+impact -impact");
}

#[test]
fn two_that_move_together_never_meet() {
    for (visitor, prefab) in visitors() {
        for gate_speed in [3.0, 3.001] {
            let heard = Stage::default()
                .many("it", prefab.clone(), &[Pose::IDENTITY])
                .with("gate", gate, at(0.6, 0.0, 0.0))
                .act(|sim| go(sim, "it", v(3.0, 1.0, 0.5)))
                .act(move |sim| go(sim, "gate", v(gate_speed, 1.0, 0.5)))
                .heard_by("it", 5);
            assert_eq!(heard, "", "{visitor}");
        }
    }
}

#[test]
fn a_shield_that_follows_a_character_over_steps_and_round_turns_never_meets_it() {
    let stairs = (0..6).fold(Stage::default().floor(), |stage, step| {
        stage.wall(
            cuboid(1.0, 0.02 + 0.45 * f64::from(step % 2), 9.0),
            at(f64::from(step), 0.0, 0.0),
        )
    });
    let heard = stairs
        .with("it", person, at(-2.0, 0.0, 0.0))
        .with("shield", |name| zone(name, sphere(0.1)), at(-2.0, 2.12, 0.0))
        .with("lamp", |name| zone(name, sphere(0.1)), at(-2.0, 1.0, 0.62))
        .act(|sim| {
            go(sim, "it", v(1.7, -0.1, 0.0))?;
            let feet = sim.pose(id(sim, "it")).unwrap().position;
            let facing = yaw(150.0 * sim.tick() as f64);
            sim.set_rotation(id(sim, "it"), facing)?;
            sim.set_position(id(sim, "shield"), feet + v(0.0, 2.12, 0.0))?;
            sim.set_pose(id(sim, "lamp"), Pose::new(feet + facing * v(0.0, 1.0, 0.62), facing))
        })
        .heard_by("it", 6);
    assert_eq!(heard, "");
}

#[test]
fn a_rider_who_walks_beside_a_trigger_on_the_platform_never_meets_it() {
    let rails = [-0.58, 0.58].map(|x| (cuboid(0.1, 4.0, 12.0), at(x, 2.0, 0.0)));
    let mut world = Stage::default()
        .with("deck", |name| deck(name).trigger(compound(&rails)), UNDERFOOT)
        .with("it", person, at(0.0, 0.0, -4.0))
        .act(|sim| if sim.tick() > 1 { go(sim, "deck", v(3.0, 0.5, 0.0)) } else { Ok(()) })
        .act(|sim| go(sim, "it", v(0.0, -0.01, 1.0)))
        .start();
    (0..6).for_each(|_| assert_eq!(step(&mut world, "it"), ""));
    assert!(world.pose(id(&world, "it")).unwrap().position.distance(v(15.0, 2.5, 2.0)) < fx(0.05));
}

#[test]
fn walking_against_a_conveyor_goes_nowhere() {
    let heard = Stage::default()
        .with("deck", deck, UNDERFOOT)
        .with("it", person, Pose::IDENTITY)
        .with("gate", gate, at(0.7, 0.0, 0.0))
        .once(|sim| go(sim, "deck", Vec3::RIGHT).and(go(sim, "it", v(-0.99, 0.0, 0.0))))
        .heard_by("it", 3);
    assert_eq!(heard, "");
}

#[test]
fn what_rests_or_slides_on_a_triggers_face_enters_once() {
    let heavy = |shape| Prefab::new("it").body(lockstride::body::BodySettings::new(shape));
    for prefab in [
        heavy(BodyShape::Cuboid { size: v(1.0, 1.0, 1.0) }),
        heavy(BodyShape::Sphere { radius: fx(0.5) }),
        heavy(BodyShape::Capsule { radius: fx(0.2), height: fx(1.0) }),
    ] {
        let heard = Stage::default()
            .floor()
            .many("it", prefab, &[at(0.0, 0.48, 0.0)])
            .with("mat", |name| zone(name, cuboid(80.0, 0.02, 80.0)), at(0.0, -0.01, 0.0))
            .once(|sim| go(sim, "it", v(0.03, 0.0, 0.01)))
            .heard_by("it", 60);
        assert_eq!(heard, "+mat");
    }
}
