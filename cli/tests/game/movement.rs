//! Each way of getting about the arena, by where it leaves the player.

use lockstride::character::Stance;
use lockstride::world::{Axis, Press};
use lockstride_cli::game::{Controls, Dashed, Fell, Jumped, Lift};

use crate::stage::*;

const DECK: f64 = 3.0;

fn jump(controls: Controls) -> Controls {
    Controls { jump: Press(true), ..controls }
}

fn crouch(controls: Controls) -> Controls {
    Controls { crouch: true, ..controls }
}

#[test]
fn a_player_runs_six_metres_a_second_and_no_faster_on_a_diagonal() {
    let diagonal = 6.0 / 2f64.sqrt();
    for (controls, [east, north]) in [
        (running(EAST), [6.0, 0.0]),
        (Controls { strafe: Axis::MAX, ..facing(EAST) }, [0.0, -6.0]),
        (Controls { strafe: Axis::MAX, ..running(EAST) }, [diagonal, -diagonal]),
        (crouch(running(WEST)), [-3.0, 0.0]),
    ] {
        let mut stage = Stage::with_ada_at(8.0, 0.0);
        stage.play(controls, 10);
        let [x, _, z] = stage.feet(ADA);
        stage.play(controls, 60);
        assert_near(stage.feet(ADA)[0] - x, east, 0.01);
        assert_near(stage.feet(ADA)[2] - z, north, 0.01);
    }
}

#[test]
fn a_dash_covers_three_and_a_half_metres_once_a_second() {
    let mut stage = Stage::with_ada_at(0.0, 0.0);
    let dash = Controls { dash: Press(true), ..facing(EAST) };
    stage.play(dash, 59);
    stage.play(dash, 1);
    assert_near(stage.feet(ADA)[0], 3.7, 0.1);
    assert_eq!(stage.raised::<Dashed>().len(), 1);
    stage.play(dash, 60);
    assert_near(stage.feet(ADA)[0], 7.4, 0.2);
}

#[test]
fn there_is_a_second_jump_and_no_third() {
    for (presses, jumps) in [(1, 1), (2, 2), (3, 2)] {
        let mut stage = Stage::with_ada_at(0.0, 0.0);
        let mut highest = 0f64;
        for tick in 0..120 {
            // A jump peaks after 21 ticks.
            let is_pressed = tick % 21 == 0 && tick / 21 < presses;
            stage.play(Controls { jump: Press(is_pressed), ..facing(NORTH) }, 1);
            highest = highest.max(stage.feet(ADA)[1]);
        }
        assert_near(highest, 1.2 * jumps as f64, 0.05);
        assert_eq!(stage.raised::<Jumped>().len(), jumps);
        stage.assert_stands_at(0.0);
    }
}

#[test]
fn the_tunnels_roof_takes_both_jumps() {
    for (second, height) in [(running(SOUTH), 0.0), (jump(running(SOUTH)), 2.0)] {
        let mut stage = Stage::with_ada_at(2.5, -6.0);
        stage.play(jump(running(SOUTH)), 21);
        stage.play(second, 50);
        stage.assert_stands_at(height);
    }
}

#[test]
fn the_stairs_and_the_ramp_lead_up_and_down_without_leaving_the_ground() {
    for (start, heading) in [(-15.0, EAST), (15.0, WEST)] {
        let mut stage = Stage::with_ada_at(start, 12.0);
        for height in [DECK, 0.0] {
            for _ in 0..155 {
                stage.play(running(heading), 1);
                assert!(stage.body(ADA).is_grounded(), "in the air at {:?}", stage.feet(ADA));
            }
            stage.assert_stands_at(height);
        }
        assert_near(stage.feet(ADA)[0], -start, 1.0);
    }
}

#[test]
fn the_bank_is_too_steep_to_walk() {
    let mut stage = Stage::with_ada_at(-10.0, 0.0);
    stage.play(running(WEST), 120);
    stage.assert_stands_at(0.0);
    assert_near(stage.feet(ADA)[0], -11.8, 0.1);
}

#[test]
fn the_lift_carries_a_rider_up_and_down_and_lets_them_off_on_the_deck() {
    let mut stage = Stage::with_ada_at(3.5, 6.5);
    let lift = stage.world.single::<Lift>().unwrap();
    let mut heights = Vec::new();
    for _ in 0..560 {
        stage.wait(1);
        let top = metres(stage.world.pose(lift).unwrap().position)[1] + 1.5;
        stage.assert_stands_at(top);
        heights.push(top);
    }
    for (tick, height) in [(0, 0.1), (200, DECK), (400, 0.1), (559, DECK)] {
        assert_near(heights[tick], height, 0.001);
    }
    stage.play(running(NORTH), 40);
    stage.wait(200);
    stage.assert_stands_at(DECK);
}

#[test]
fn the_ladder_is_climbed_by_pushing_and_held_by_doing_nothing() {
    let mut stage = Stage::with_ada_at(-3.0, 7.0);
    stage.play(running(NORTH), 40);
    let halfway = stage.feet(ADA)[1];
    assert_near(halfway, 1.6, 0.2);
    stage.wait(60);
    assert_near(stage.feet(ADA)[1], halfway, 0.001);
    stage.play(running(NORTH), 70);
    stage.assert_stands_at(DECK);
}

#[test]
fn backing_off_the_ladder_drops_a_player_and_the_wall_beside_it_cannot_be_climbed() {
    let mut stage = Stage::with_ada_at(-3.0, 7.0);
    stage.play(running(NORTH), 40);
    stage.play(running(SOUTH), 60);
    stage.assert_stands_at(0.0);

    let mut stage = Stage::with_ada_at(-1.0, 7.0);
    stage.play(running(NORTH), 60);
    stage.assert_stands_at(0.0);
}

#[test]
fn the_tunnel_takes_a_crouch_which_lasts_until_there_is_room() {
    let mut stage = Stage::with_ada_at(0.0, -6.0);
    stage.play(running(SOUTH), 60);
    assert_near(stage.feet(ADA)[2], -7.6, 0.05);

    stage.play(crouch(running(SOUTH)), 60);
    stage.wait(10);
    assert!(stage.feet(ADA)[2] < -10.0);
    assert_eq!(stage.body(ADA).stance(), Stance::Crouching);

    stage.play(running(SOUTH), 100);
    assert!(stage.feet(ADA)[2] < -14.4);
    assert_eq!(stage.body(ADA).stance(), Stance::Standing);
}

#[test]
fn the_wall_holds_a_player_and_one_who_runs_through_its_gap_is_brought_back() {
    let mut stage = Stage::with_ada_at(18.0, -10.0);
    stage.play(running(EAST), 120);
    assert_near(stage.feet(ADA)[0], 19.1, 0.05);

    let mut stage = Stage::with_ada_at(18.0, 0.0);
    stage.play(running(EAST), 60);
    stage.wait(120);
    assert_eq!(stage.raised::<Fell>(), [Fell { player: ADA }]);
    assert_eq!(stage.score(ADA).falls, 1);
    assert!(stage.body(ADA).is_grounded());
}
