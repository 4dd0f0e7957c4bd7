//! The door, the see-saw, the dummy, the table, the conveyor and the ledges.

use lockstride::math::{Pose, Vec3};
use lockstride::world::{ObjectId, PrefabId, Press};
use lockstride_cli::game::Controls;

use crate::stage::*;

fn toy(stage: &Stage, name: &str) -> ObjectId {
    let is_it = |&id: &ObjectId| stage.world.prefab(id) == Some(PrefabId::named(name));
    stage.world.objects().find(is_it).unwrap()
}

fn pose_of(stage: &Stage, name: &str) -> Pose {
    stage.world.pose(toy(stage, name)).unwrap()
}

/// Where a toy's own +x points.
fn heading(stage: &Stage, name: &str) -> [f64; 3] {
    metres(pose_of(stage, name).rotation * Vec3::RIGHT)
}

#[test]
fn left_alone_they_all_fall_asleep_in_their_places() {
    let mut stage = Stage::with_ada_at(0.0, 0.0);
    stage.wait(300);
    let world = &stage.world;
    let awake = world.objects().filter(|&id| world.body(id).is_some_and(|it| !it.is_sleeping()));
    let names: Vec<_> =
        awake.map(|id| world.game().prefab_name(world.prefab(id).unwrap())).collect();
    assert_eq!(names, []);
    for (name, height) in [("rock", 0.9), ("table", 0.0)] {
        assert_near(metres(pose_of(&stage, name).position)[1], height, 0.02);
    }
}

#[test]
fn a_player_runs_through_the_door_and_it_closes_behind_them() {
    let mut stage = Stage::with_ada_at(-16.8, -9.0);
    stage.play(running(NORTH), 35);
    assert!(heading(&stage, "door")[0] < 0.8, "{:?}", heading(&stage, "door"));
    stage.play(running(NORTH), 40);
    assert!(stage.feet(ADA)[2] > -5.0, "{:?}", stage.feet(ADA));
    stage.wait(300);
    assert_near(heading(&stage, "door")[0], 1.0, 0.01);
}

#[test]
fn a_player_who_jumps_on_the_see_saw_tips_it() {
    let mut stage = Stage::with_ada_at(-7.7, -9.0);
    stage.play(Controls { jump: Press(true), ..running(NORTH) }, 22);
    stage.wait(120);
    assert!(heading(&stage, "see-saw")[1] < -0.15, "{:?}", stage.feet(ADA));
}

#[test]
fn a_player_runs_the_dummy_down_and_it_stays_whole() {
    let mut stage = Stage::with_ada_at(-13.0, -15.0);
    stage.play(running(NORTH), 45);
    stage.wait(120);
    let [_, height, north] = metres(pose_of(&stage, "dummy").position);
    assert!(height < 0.6 && north > -11.7, "{height} {north}");
    let (world, trunk) = (&stage.world, pose_of(&stage, "dummy").position);
    let reach = |limb| metres(world.pose(limb).unwrap().position - trunk).map(f64::abs);
    let reaches: Vec<_> = world.children(toy(&stage, "dummy")).flat_map(reach).collect();
    assert!(reaches.len() == 15 && reaches.iter().all(|&it| it < 0.9), "{reaches:?}");
}

#[test]
fn the_conveyor_carries_a_player_at_three_metres_a_second() {
    let mut stage = Stage::with_ada_at(-14.0, -15.0);
    stage.play(running(180), 22);
    stage.wait(20);
    let start = stage.feet(ADA)[0];
    stage.wait(60);
    assert_near(stage.feet(ADA)[0] - start, 3.0, 0.05);
}

#[test]
fn two_jumps_go_up_through_a_ledge_and_land_on_it() {
    let mut stage = Stage::with_ada_at(-17.5, -11.5);
    for ticks in [21, 60] {
        stage.play(Controls { jump: Press(true), ..facing(NORTH) }, ticks);
    }
    stage.assert_stands_at(2.05);
}
