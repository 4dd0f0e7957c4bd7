//! Bolts, scores, and players who come and go.

use lockstride::math::{Fx, Vec3};
use lockstride::world::{PlayerId, PrefabId, Press, pack};
use lockstride_cli::game::{Bolt, Controls, Fell, Fired, Inventory, Struck, avatar_of, name_of};

use crate::stage::*;

fn fire(degrees: i32) -> Controls {
    Controls { fire: Press(true), ..facing(degrees) }
}

fn bolts(stage: &Stage) -> usize {
    stage.world.all::<Bolt>().count()
}

#[test]
fn a_bolt_knocks_its_target_back_scores_and_is_gone() {
    let mut stage = Stage::with_ada_at(0.0, 0.0).and(BOB, 6.0, 0.0);
    stage.play(fire(EAST), 10);
    assert_eq!((bolts(&stage), stage.score(ADA).hits), (1, 0));
    stage.wait(5);
    assert_eq!((bolts(&stage), stage.score(ADA).hits, stage.score(BOB).hits), (0, 1, 0));
    assert!(!stage.body(BOB).is_grounded());

    stage.wait(60);
    assert_near(stage.feet(BOB)[0], 10.4, 0.3);
    assert_near(stage.feet(BOB)[2], 0.0, 0.001);
    assert_near(stage.feet(ADA)[0], 0.0, 0.001);
    assert_eq!(stage.raised::<Struck>(), [Struck { shooter: ADA, target: BOB }]);
}

#[test]
fn a_bolt_strikes_at_point_blank_and_can_knock_a_player_off() {
    let mut stage = Stage::with_ada_at(17.15, 0.0).and(BOB, 18.0, 0.0);
    stage.play(fire(EAST), 180);
    assert_eq!(stage.raised::<Fell>(), [Fell { player: BOB }]);
    assert_eq!((stage.score(ADA).hits, stage.score(BOB).falls), (1, 1));
}

#[test]
fn splinters_make_a_shield_which_takes_one_bolt() {
    let mut stage = Stage::with_ada_at(0.0, 0.0).and(BOB, 0.0, 4.0);
    let carried = |stage: &Stage| {
        stage.world.get::<Inventory>(avatar_of(&stage.world, ADA).unwrap()).unwrap().to_string()
    };
    // Each shot is from beside the ball, wherever that has rolled to, and toward the middle.
    let ball = stage
        .world
        .objects()
        .find(|&id| stage.world.prefab(id) == Some(PrefabId::named("ball")))
        .unwrap();
    for wanted in ["1 splinter", "2 splinters", "3 splinters", "4 splinters", "1 shield"] {
        let at = stage.world.pose(ball).unwrap().position;
        let (side, yaw) = if at.x > Fx::ZERO { (Vec3::RIGHT, WEST) } else { (Vec3::LEFT, EAST) };
        stage.next.command(ADA, &pack(&(Vec3::new(at.x, Fx::ZERO, at.z) + side * 2)));
        stage.play(Controls { crouch: true, ..fire(yaw) }, 150);
        assert_eq!(carried(&stage), wanted);
    }
    stage.next.command(ADA, &pack(&Vec3::from_ints(-5, 0, 4)));
    for is_thrown in [false, true] {
        stage.next.set(BOB, &fire(WEST));
        stage.wait(30);
        assert_eq!((stage.feet(ADA)[0] < -5.5, carried(&stage)), (is_thrown, String::new()));
    }
}

#[test]
fn a_name_is_whole_characters_of_the_payload_and_steers_no_terminal() {
    let mut stage = Stage::with_ada_at(0.0, 0.0);
    stage.next.join(BOB, false, format!("\x1b[Zoë{}", "語".repeat(20)).as_bytes());
    stage.wait(1);
    let names = [ADA, BOB].map(|player| name_of(&stage.world, player));
    assert_eq!(names, [None, Some(format!("[Zoë{}", "語".repeat(9)))]);
}

#[test]
fn a_wall_stops_a_bolt() {
    let mut stage = Stage::with_ada_at(2.5, -7.5).and(BOB, 2.5, -15.0);
    stage.play(fire(SOUTH), 2);
    assert_eq!((bolts(&stage), stage.raised::<Fired>().len()), (0, 1));
    stage.wait(30);
    assert_eq!(stage.raised::<Struck>(), []);
}

#[test]
fn a_crouch_ducks_a_bolt_which_then_expires() {
    let mut stage = Stage::with_ada_at(6.0, 0.0).and(BOB, 0.0, 0.0);
    stage.next.set(BOB, &fire(EAST));
    stage.play(Controls { crouch: true, ..facing(WEST) }, 90);
    assert_eq!(bolts(&stage), 1);
    stage.wait(1);
    assert_eq!((bolts(&stage), stage.raised::<Struck>()), (0, vec![]));
}

#[test]
fn a_gun_fires_four_times_a_second_at_most() {
    let mut stage = Stage::with_ada_at(0.0, 0.0);
    (0..60).for_each(|_| stage.play(fire(EAST), 1));
    assert_eq!((bolts(&stage), stage.raised::<Fired>().len()), (4, 4));
}

#[test]
fn a_bolt_outlives_a_shooter_who_leaves() {
    let mut stage = Stage::with_ada_at(0.0, 0.0).and(BOB, 6.0, 0.0);
    stage.play(fire(EAST), 1);
    stage.next.leave(ADA);
    stage.wait(30);
    assert_eq!(avatar_of(&stage.world, ADA), None);
    assert_eq!(stage.raised::<Struck>(), [Struck { shooter: PlayerId::NONE, target: BOB }]);
}
