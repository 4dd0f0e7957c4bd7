//! The crates and the ball.

use lockstride::world::Press;
use lockstride_cli::game::{Controls, Prop};

use crate::stage::*;

/// The crates from the bottom up, then the ball, and then the loose toys.
fn props(stage: &Stage) -> Vec<[f64; 3]> {
    stage.world.all::<Prop>().map(|id| metres(stage.world.pose(id).unwrap().position)).collect()
}

#[test]
fn the_pyramid_sleeps_until_a_bolt_knocks_it_down() {
    let mut stage = Stage::with_ada_at(6.0, -11.4);
    stage.wait(60);
    assert!(
        stage.world.all::<Prop>().take(7).all(|id| stage.world.body(id).unwrap().is_sleeping())
    );
    assert_near(props(&stage)[5][1], 2.5, 0.01);
    stage.play(Controls { fire: Press(true), ..facing(EAST) }, 120);
    assert!(props(&stage)[4][0] > 13.0 && props(&stage)[5][1] < 2.0, "{:?}", props(&stage));
}

#[test]
fn a_ball_that_is_kicked_off_the_edge_comes_back() {
    let mut stage = Stage::with_ada_at(3.0, -3.0);
    let mut furthest: f64 = 0.0;
    for tick in 0..600 {
        stage.play(if tick < 150 { running(EAST) } else { facing(EAST) }, 1);
        furthest = furthest.max(props(&stage)[6][0]);
    }
    assert!(furthest > 20.0, "{furthest}");
    assert_near(props(&stage)[6][0], 5.0, 0.001);
}
