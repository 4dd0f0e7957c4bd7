//! Whatever passes through a trigger gives one enter and one exit.

use lockstride::body::BodyShape;
use lockstride::collision::Shape;
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::{Anchor, Prefab, Tether};

use crate::stage::*;

pub(crate) fn visitors() -> [(&'static str, Prefab); 8] {
    let body = |shape| Prefab::new("it").body(weightless(shape));
    [
        ("ball", ball("it")),
        ("log", body(BodyShape::Capsule { radius: fx(0.05), height: fx(0.6) })),
        ("crate", body(BodyShape::Cuboid { size: v(0.1, 0.3, 0.2) })),
        ("person", person("it")),
        ("roller", roller("it")),
        ("rocket", rocket("it")),
        ("brick", Prefab::new("it").collider(single(cuboid(0.1, 0.1, 0.3))).detected_by_triggers()),
        ("spell", zone("it", sphere(0.1)).detected_by_triggers()),
    ]
}

/// Each is in the way of what goes along x, and thin.
fn triggers() -> [(&'static str, Shape, Pose); 6] {
    let corners = [v(0.0, -3.0, -3.0), v(0.0, -3.0, 3.0), v(0.0, 4.0, 0.0), v(0.1, 0.0, 0.0)];
    let field = Shape::heightfield(&[Fx::ZERO; 16], 4, [fx(2.0); 2], &[]).unwrap();
    let upright = Quat::from_euler_degrees(v(0.0, 0.0, 90.0));
    [
        ("box", cuboid(0.1, 9.0, 9.0), Pose::IDENTITY),
        ("sphere", sphere(0.08), at(0.0, 0.05, 0.0)),
        ("capsule", Shape::capsule(fx(0.02), fx(5.0)).unwrap(), Pose::IDENTITY),
        ("hull", Shape::convex_hull(&corners).unwrap(), Pose::IDENTITY),
        ("mesh", Shape::mesh(&corners, &[[0, 1, 2]]).unwrap(), Pose::IDENTITY),
        ("heightfield", field, Pose::new(v(0.0, -2.0, -2.0), upright)),
    ]
}

#[test]
fn every_visitor_and_every_trigger_meet_once_whichever_moves_and_however_fast() {
    for (visitor, prefab) in visitors() {
        for (trigger, shape, pose) in triggers() {
            for (speed, shares) in [0.37, 1.9, 7.5].into_iter().flat_map(|speed| {
                [[1.0, 0.0], [0.0, -1.0], [0.5, -0.5], [-0.1, -1.1]].map(|it| (speed, it))
            }) {
                let [own, other] = shares.map(|share| v(speed * share, 0.0, 0.0));
                let heard = Stage::default()
                    .many("it", prefab.clone(), &[at(-1.3, 0.0, 0.0)])
                    .with("zone", |name| zone(name, shape.clone()), pose)
                    .act(move |sim| go(sim, "it", own).and(go(sim, "zone", other)))
                    .heard_by("zone", 7);
                let case = format!("{visitor} and {trigger} at {speed} x {shares:?}");
                assert_eq!(heard.replace(" |", ""), "+it -it", "{case}");
            }
        }
    }
}

#[test]
fn it_is_the_same_at_the_edge_of_the_world_and_across_all_of_it() {
    for (from, by) in [(30_998.0, 4.0), (-31_000.0, 62_500.0)] {
        let stage = Stage::default().with("it", rocket, at(from, -31_000.0, 31_000.0));
        let stage =
            stage.with("gate", gate, Pose::new(v(31_000.0, -31_000.0, 31_000.0), yaw(20.0)));
        let stage = stage.once(move |sim| go(sim, "it", v(by, 0.0, 0.0)));
        assert_eq!(stage.heard_by("it", 3), "+gate -gate");
    }
}

#[test]
fn a_small_trigger_stays_entered_while_it_is_inside_a_large_visitor() {
    let crate_ = |name: &str| {
        Prefab::new(name).body(weightless(BodyShape::Cuboid { size: v(3.0, 3.0, 3.0) }))
    };
    for coin in [sphere(0.1), cuboid(0.1, 0.1, 0.1)] {
        let stage = Stage::default().with("it", crate_, at(-2.0, 0.0, 0.0));
        let stage = stage.with("coin", |name| zone(name, coin), Pose::IDENTITY);
        assert_eq!(stage.act(|sim| go(sim, "it", Vec3::RIGHT)).heard_by("it", 6), "+coin | -coin");
    }
}

#[test]
fn parts_of_a_trigger_that_are_apart_are_crossed_apart_and_those_that_touch_as_one() {
    for (gap, wanted) in [(0.0, "+zone -zone"), (1.0, "+zone -zone +zone -zone")] {
        let parts = [0.0, 1.0 + gap].map(|x| (cuboid(1.0, 1.0, 1.0), at(x, 0.0, 0.0)));
        let stage = Stage::default().with("it", ball, at(-2.0, 0.0, 0.0));
        let stage =
            stage.with("zone", |it| Prefab::new(it).trigger(compound(&parts)), Pose::IDENTITY);
        assert_eq!(stage.once(|sim| go(sim, "it", v(6.0, 0.0, 0.0))).heard_by("it", 3), wanted);
    }
}

#[test]
fn each_of_several_moves_in_a_tick_crosses() {
    for prefab in [person, roller, rocket] {
        let stage = Stage::default().with("it", prefab, at(-1.0, 0.0, 0.0));
        let stage = stage
            .with("gate", gate, Pose::IDENTITY)
            .once(|sim| go(sim, "it", v(2.0, 0.0, 0.0)).and(go(sim, "it", v(-2.0, 0.0, 0.0))));
        assert_eq!(stage.heard_by("it", 3), "+gate -gate +gate -gate");
    }
}

pub(crate) fn deck(name: &str) -> Prefab {
    Prefab::new(name).collider(single(cuboid(12.0, 1.0, 12.0)))
}

pub(crate) const UNDERFOOT: Pose =
    Pose::at(Vec3::new(Fx::ZERO, Fx::from_ratio(-52, 100), Fx::ZERO));

#[test]
fn a_platform_carries_or_pushes_a_character_through() {
    for pose in [UNDERFOOT, at(-8.6, 1.0, 0.0)] {
        let stage =
            Stage::default().with("deck", deck, pose).with("it", person, at(-2.0, 0.0, 0.0));
        let stage = stage.with("gate", gate, Pose::IDENTITY);
        assert_eq!(
            stage.once(|sim| go(sim, "deck", v(4.0, 0.0, 0.0))).heard_by("it", 3),
            "+gate -gate"
        );
    }
}

#[test]
fn a_turntable_carries_a_character_along_the_arc_and_not_the_chord() {
    let post = |name: &str| zone(name, cuboid(0.1, 4.0, 0.1));
    let heard = Stage::default()
        .with("deck", deck, UNDERFOOT)
        .with("it", person, at(0.0, 0.0, 5.0))
        .with("arc", post, at(3.54, 0.0, 3.54))
        .with("chord", post, at(2.5, 0.0, 2.5))
        .once(|sim| sim.set_rotation(id(sim, "deck"), yaw(90.0)))
        .heard_by("it", 3);
    assert_eq!(heard, "+arc -arc");
}

#[test]
fn a_rope_drags_a_character_through() {
    let heard = Stage::default()
        .with("it", |name| person(name).tether(), at(-0.6, 0.0, 0.0))
        .with("winch", ball, at(3.0, 0.0, 0.0))
        .with("gate", gate, Pose::IDENTITY)
        .act(|sim| {
            let (it, winch) = (id(sim, "it"), id(sim, "winch"));
            let mut settings = sim.body(winch).unwrap().settings();
            settings.mass = fx(100_000.0);
            sim.set_body_settings(winch, &settings)?;
            let ends = [it, winch].map(|id| Anchor::on(id, Vec3::ZERO));
            sim.set_tether(it, Some(Tether::rope(ends, fx(3.6))))?;
            go(sim, "winch", v(2.0, 0.0, 0.0))
        })
        .heard_by("it", 3);
    assert_eq!(heard, "+gate -gate");
}

/// 2 cm thick, from 0.7 m to 3 m along z.
fn blade() -> lockstride::collision::Collider {
    compound(&[(cuboid(0.02, 0.2, 2.3), at(0.0, 0.0, 1.85))])
}

#[test]
fn a_swinging_blade_hits_what_is_within_its_arc_and_nothing_else() {
    for (visitor, prefab) in visitors() {
        for holder in [Prefab::new("blade"), roller("blade")] {
            for (degrees, distance, wanted) in
                [(50.0, 2.9, "+it -it"), (130.0, 2.0, "+it -it"), (50.0, 3.6, ""), (-60.0, 2.0, "")]
            {
                let heard = Stage::default()
                    .many("blade", holder.clone().trigger(blade()), &[Pose::IDENTITY])
                    .many("it", prefab.clone(), &[Pose::at(yaw(degrees) * v(0.0, 0.0, distance))])
                    .once(|sim| sim.set_rotation(id(sim, "blade"), yaw(170.0)))
                    .heard_by("blade", 3);
                assert_eq!(heard, wanted, "{visitor} at {degrees} degrees and {distance} m");
            }
        }
    }
}

#[test]
fn a_blade_on_a_body_that_spins_more_than_half_a_turn_in_a_tick_goes_the_long_way() {
    for (degrees, wanted) in [(100.0, "+it -it"), (-50.0, "")] {
        let heard = Stage::default()
            .with("blade", |name| ball(name).trigger(blade()), Pose::IDENTITY)
            .with("it", rocket, Pose::at(yaw(degrees) * v(0.0, 0.0, 2.0)))
            .once(|sim| sim.set_body_angular_velocity(id(sim, "blade"), v(0.0, 270.0, 0.0)))
            .heard_by("blade", 2);
        assert_eq!(heard, wanted);
    }
}

#[test]
fn a_move_that_a_trigger_makes_crosses_the_next() {
    let heard = Stage::default()
        .with("it", person, at(-0.7, 0.0, 0.0))
        .with("boost", gate, Pose::IDENTITY)
        .with("gate", gate, at(3.0, 0.0, 0.0))
        .once(|sim| go(sim, "it", v(0.3, 0.0, 0.0)))
        .on_enter("boost", |sim| go(sim, "it", v(5.0, 0.0, 0.0)))
        .heard_by("it", 3);
    assert_eq!(heard, "+boost -boost +gate -gate");
}
