//! Characters and bodies acting on each other.

mod coupling;

use lockstride::body::Locks;
use lockstride::character::{Character, CollisionFlags};
use lockstride::math::{Fx, Rng, Vec3};

use crate::stage::*;

fn walker(play: &Play) -> Character {
    play.world.character(play.ids[0]).unwrap()
}

#[test]
fn a_character_pushes_what_its_force_can_move_and_keeps_pace_with_it() {
    // 800 N against friction of 5 N for each kilogram.
    for (mass, speed) in [(1.0, 3.0), (20.0, 3.0), (100.0, 3.0), (150.0, 1.0), (170.0, 0.0)] {
        let mut stage = Stage::floored();
        stage.walker(at(0.0, 0.02, 0.0), v(3.0, 0.0, 0.0));
        let mut play = stage.body(weighing(mass, block(2.0, 1.0, 2.0)), at(1.6, 0.5, 0.0)).start();
        let before = play.run(179).place(0);
        near(play.run(1).body(1).velocity().x, speed, 0.1);
        near((play.place(0) - before).x * 60, speed, 0.1);
        near(play.place(1).x - play.place(0).x, 1.55, 0.05);
        assert!(play.world.contacts(play.ids[0]).count() <= 1);
    }
}

#[test]
fn a_crate_pushed_against_a_wall_stops_the_character() {
    let mut stage = Stage::floored();
    stage.solid(v(0.0, 9.0, 9.0), at(4.0, 0.0, 0.0)).walker(at(0.0, 0.02, 0.0), v(5.0, 0.0, 0.0));
    let mut play = stage.body(weighing(5.0, cube()), at(2.0, 0.5, 0.0)).start();
    near(play.run(180).place(1).x, 3.5, 0.01);
    near(play.place(0).x, 2.48, 0.01);
    near(play.place(1).y, 0.5, 0.02);
}

#[test]
fn a_character_weighs_down_its_end_of_a_seesaw() {
    for (counterweight, sinks) in [(40.0, true), (160.0, false)] {
        let mut stage = Stage::floored();
        stage.walker(at(-2.0, 1.12, 0.0), Vec3::ZERO);
        let pivot = Locks::MOVE | Locks::TURN_X | Locks::TURN_Y;
        let plank = with(block(7.0, 0.2, 2.0), |it| (it.mass, it.locks) = (fx(30.0), pivot));
        stage.body(plank, at(0.0, 1.0, 0.0));
        let mut play = stage.body(weighing(counterweight, cube()), at(2.0, 1.6, 0.0)).start();
        play.run(240);
        assert!(walker(&play).is_grounded());
        near(play.place(0).y, if sinks { 0.6 } else { 1.7 }, 0.1);
    }
}

#[test]
fn a_character_stands_still_on_a_light_crate_which_then_sleeps() {
    let mut stage = Stage::floored();
    stage.walker(at(0.2, 3.0, 0.0), Vec3::ZERO);
    let mut play = stage.body(weighing(2.0, cube()), at(0.0, 0.5, 0.0)).start();
    assert!(play.run(240).body(1).is_sleeping());
    near(play.place(0).distance(v(0.2, 1.02, 0.0)), 0.0, 0.02);
    near(play.place(1).distance(v(0.0, 0.5, 0.0)), 0.0, 0.02);
}

#[test]
fn a_raft_carries_a_character_and_the_crate_beside_it() {
    let (mut stage, velocity) = (Stage::floored(), v(4.0, 0.0, 0.0));
    stage.walker(at(0.0, 1.02, 0.0), Vec3::ZERO);
    stage.body(
        with(block(8.0, 1.0, 8.0), |it| (it.mass, it.friction) = (fx(900.0), Fx::ZERO)),
        at(0.0, 0.5, 0.0),
    );
    stage.body(cube(), at(-1.03, 1.5, 0.0));
    let mut play = stage.start();
    play.run(5).act(1, move |sim, ids| {
        ids[1..].iter().try_for_each(|&id| sim.set_body_velocity(id, velocity))
    });
    play.run(119);
    near(play.place(0).x, 8.0, 0.01);
    near(play.place(2).x, 6.97, 0.01);
}

#[test]
fn a_heavy_body_shoves_a_character_and_a_light_one_does_not() {
    for (mass, least, most) in [(0.5, 0.0, 0.01), (80.0, 0.3, 3.0), (2000.0, 8.0, 20.0)] {
        let mut stage = Stage::floored();
        stage.walker(at(0.0, 0.02, 0.0), Vec3::ZERO);
        stage.body(
            with(block(1.0, 1.0, 3.0), |it| (it.mass, it.friction) = (fx(mass), Fx::ZERO)),
            at(-3.0, 0.5, 0.0),
        );
        let mut play = stage.moving(v(8.0, 0.0, 0.0), Vec3::ZERO).start();
        for _ in 0..120 {
            assert!(play.run(1).place(0).x - play.place(1).x > fx(0.999));
            assert!(play.body(1).velocity().x <= fx(8.0));
        }
        assert!((fx(least)..=fx(most)).contains(&play.place(0).x), "{mass}: {}", play.place(0));
    }
}

#[test]
fn a_body_never_pushes_a_character_into_the_level() {
    for speed in [1.0, 10.0, 100.0, 300.0] {
        let mut stage = Stage::floored();
        stage.solid(v(0.0, 20.0, 20.0), at(2.0, 0.0, 0.0)).walker(at(0.0, 0.02, 0.0), Vec3::ZERO);
        stage.body(
            with(block(2.0, 2.0, 4.0), |it| (it.mass, it.friction) = (fx(50_000.0), Fx::ZERO)),
            at(-2.0, 1.0, 0.0),
        );
        let mut play = stage.moving(v(speed, 0.0, 0.0), Vec3::ZERO).start();
        for _ in 0..200 {
            let feet = play.run(1).place(0);
            assert!(feet.x < fx(1.5001) && feet.y >= Fx::ZERO, "{speed}: {feet}");
        }
        // The character between them stops the body.
        assert!(play.place(1).x < Fx::ZERO, "{speed}: {}", play.place(1));
        assert!(!walker(&play).flags().contains(CollisionFlags::CRUSHED));
    }
}

#[test]
fn a_heavy_slab_rests_on_a_characters_head() {
    let mut stage = Stage::floored();
    stage.walker(at(0.0, 0.02, 0.0), Vec3::ZERO);
    let slab = with(block(2.0, 0.4, 2.0), |it| (it.mass, it.locks) = (fx(5000.0), Locks::TURN));
    let mut play = stage.body(slab, at(0.0, 5.0, 0.0)).start();
    for _ in 0..120 {
        assert!(!walker(play.run(1)).flags().contains(CollisionFlags::CRUSHED));
    }
    // The character may give up half of its skin.
    near(play.place(1).y, 2.235, 0.006);
    // What rests on a single point might topple, so it waits two seconds to sleep.
    assert!(play.run(120).body(1).is_sleeping());
    play.act(1, |sim, ids| sim.set::<Walker>(ids[0], &v(5.0, 0.0, 0.0)));
    near(play.run(180).place(1).y, 0.2, 0.01);
}

#[test]
fn a_character_is_not_flung_by_what_rolls_under_its_feet() {
    for radius in [0.05, 0.1, 0.14] {
        for aside in [0.0, 0.03, 0.1, 0.3] {
            let mut stage = Stage::floored();
            stage.walker(at(0.0, 0.6, aside), Vec3::ZERO);
            stage.body(weighing(0.5, ball(radius)), at(-1.3, radius, 0.0));
            let mut play = stage.moving(v(5.0, 0.0, 0.0), v(0.0, 0.0, -5.0 / radius)).start();
            let distance = play.run(120).place(0).length();
            assert!(distance < fx(1.5), "{radius}, {aside}: {}", play.place(0));
        }
    }
}

#[test]
fn a_character_wades_through_debris_at_its_own_pace() {
    let (mut dice, mut stage) = (Rng::new(1), Stage::floored());
    stage.walker(at(0.0, 0.02, 0.0), v(4.0, 0.0, 0.0));
    for index in 0..60 {
        let radius = float(dice.range_fx(fx(0.05), fx(0.15)));
        let place =
            at(1.0 + f64::from(index) / 3.0, radius, float(dice.range_fx(fx(-0.4), fx(0.4))));
        stage.body(with(ball(radius), |it| it.angular_drag = Fx::ONE), place);
    }
    let mut play = stage.start();
    for _ in 0..300 {
        let before = play.place(0);
        let stride = (play.run(1).place(0) - before).project_on_plane(Vec3::UP).length();
        assert!(stride * 60 < fx(8.0), "{before}: {stride}");
    }
    assert!(play.place(0).x > fx(15.0), "{}", play.place(0));
}
