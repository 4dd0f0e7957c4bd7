//! The order of a tick's enters and exits, and what a callback does to those that follow.

use lockstride::math::Pose;
use lockstride::world::{Outcome, Sim};

use crate::stage::*;

/// A runner at x = -2 who goes 12 m in one tick, and zones of these centres and widths.
fn course(zones: &[(&str, f64, f64)]) -> Stage {
    let stage = Stage::default().with("it", person, at(-2.0, 0.0, 0.0));
    let stage = zones.iter().fold(stage, |stage, &(name, x, width)| {
        stage.with(name, |name| zone(name, cuboid(width, 9.0, 9.0)), at(x, 0.0, 0.0))
    });
    stage.once(|sim| go(sim, "it", v(12.0, 0.0, 0.0)))
}

#[test]
fn gates_are_told_in_the_order_crossed_whatever_their_ids() {
    for names in [["a", "b", "c"], ["c", "a", "b"], ["b", "c", "a"]] {
        // The runner is wider than the gaps of 0.3 m.
        for gap in [3.0, 0.3] {
            let mut zones = [0, 1, 2].map(|index| (names[index], gap * index as f64, 0.1));
            zones.sort_by_key(|zone| zone.0);
            let wanted = names.map(|name| format!("+{name} -{name}")).join(" ");
            assert_eq!(course(&zones).heard_by("it", 3), wanted);
        }
    }
}

#[test]
fn a_step_from_one_zone_into_the_next_leaves_before_it_enters() {
    let zones = [("a", -2.0, 4.0), ("b", 2.0, 4.0), ("c", 8.0, 8.0)];
    assert_eq!(course(&zones).heard_by("it", 3), "+a | -a +b -b +c");
}

#[test]
fn a_zone_inside_another_is_entered_and_left_inside_it() {
    let zones = [("room", 4.0, 6.0), ("coin", 4.0, 0.1)];
    assert_eq!(course(&zones).heard_by("it", 3), "+room +coin -coin -room");
}

#[test]
fn a_teleport_from_one_zone_into_another_leaves_before_it_enters() {
    let heard = Stage::default()
        .with("it", person, Pose::IDENTITY)
        .with("a", gate, Pose::IDENTITY)
        .with("b", gate, at(9.0, 0.0, 0.0))
        .act(|sim| sim.teleport(id(sim, "it"), at(9.0 * (1 - sim.tick() % 2) as f64, 0.0, 0.0)))
        .heard_by("it", 3);
    assert_eq!(heard, "+a | -a +b | -b +a");
}

#[test]
fn the_first_to_reach_a_pickup_takes_it_however_it_goes_away() {
    let endings: [fn(&mut Sim) -> Outcome; 3] = [
        |sim| {
            sim.delete(sim.id());
            Ok(())
        },
        |sim| sim.set_trigger_enabled(sim.id(), false),
        |sim| sim.set_position(sim.id(), v(30.0, 0.0, 0.0)),
    ];
    for ending in endings {
        for (ann, bob, heard_by_bob) in [(-2.0, -3.0, ""), (-3.0, -2.0, "+coin -coin")] {
            let heard = Stage::default()
                .with("ann", person, at(ann, 0.0, -2.0))
                .with("bob", person, at(bob, 0.0, 2.0))
                .with("coin", gate, Pose::IDENTITY)
                .once(|sim| go(sim, "ann", v(6.0, 0.0, 0.0)).and(go(sim, "bob", v(6.0, 0.0, 0.0))))
                .on_enter("coin", ending)
                .heard_by("bob", 4);
            assert_eq!(heard.replace(" |", ""), heard_by_bob);
        }
    }
}

#[test]
fn a_rocket_that_is_deleted_by_its_first_hit_makes_no_second() {
    for (name, wanted) in [("near", "+rocket -rocket"), ("far", "")] {
        let heard = Stage::default()
            .with("far", person, at(4.0, -1.0, 0.0))
            .with("near", person, at(2.0, -1.0, 0.0))
            .with("rocket", |name| zone(name, sphere(0.1)), Pose::IDENTITY)
            .once(|sim| go(sim, "rocket", v(6.0, 0.0, 0.0)))
            .on_enter("rocket", |sim| {
                sim.delete(sim.id());
                Ok(())
            })
            .heard_by(name, 4);
        assert_eq!(heard, wanted);
    }
}

#[test]
fn a_portal_takes_a_runner_off_the_rest_of_its_path() {
    let zones = [("room", 0.0, 10.0), ("portal", 1.0, 0.1), ("lava", 8.0, 0.1)];
    let stage =
        course(&zones).on_enter("portal", |sim| sim.teleport(id(sim, "it"), at(-3.0, 0.0, 0.0)));
    assert_eq!(stage.heard_by("it", 4), "+room | +portal | -portal");
}
