//! The lines of debug drawing.

use lockstride::collision::{Collider, Shape, Space, Surface};
use lockstride::debug_draw::{DebugDrawSettings, DebugLine, LineKinds};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::view::View;
use lockstride::world::{Anchor, Joint, ObjectId, Snapshot, Tether};

use crate::stage::*;

fn drawn(state: &Snapshot, settings: DebugDrawSettings) -> Vec<DebugLine> {
    let mut lines = Vec::new();
    state.debug_draw(&settings, &mut lines);
    lines
}

fn only(state: &Snapshot, kinds: LineKinds) -> Vec<DebugLine> {
    drawn(state, DebugDrawSettings::default().only(kinds))
}

#[track_caller]
fn assert_bounds(lines: &[DebugLine], low: Vec3, high: Vec3) {
    let ends = || lines.iter().flat_map(|line| [line.from, line.to]);
    near(ends().reduce(Vec3::min).unwrap().distance(low), 0.0, 0.01);
    near(ends().reduce(Vec3::max).unwrap().distance(high), 0.0, 0.01);
}

fn yard() -> Play {
    let zone = Collider::new(&Shape::sphere(fx(2.0)).unwrap(), Surface::default()).unwrap();
    let mut stage = Stage::floored();
    stage.body(cube(), at(0.0, 0.5, 0.0)).walker(at(5, 0, 0), Vec3::ZERO);
    stage.platform(v(2.0, 1.0, 2.0), at(10, 3, 0));
    stage.object(at(20, 0, 0), |it| it.trigger(zone.clone())).start()
}

#[test]
fn each_part_is_outlined_under_its_own_kind() {
    let mut play = yard();
    assert_eq!(only(&play.run(1).world, LineKinds::AWAKE_BODIES).len(), 12);
    let world = &play.run(90).world;
    let wanted = [
        (LineKinds::LEVEL, 12, v(-60.0, -1.0, -60.0), v(60.0, 0.0, 60.0)),
        (LineKinds::COLLIDERS, 12, v(9.0, 2.5, -1.0), v(11.0, 3.5, 1.0)),
        (LineKinds::SLEEPING_BODIES, 12, v(-0.5, 0.0, -0.5), v(0.5, 1.0, 0.5)),
        (LineKinds::CHARACTERS, 100, v(4.5, 0.02, -0.5), v(5.5, 2.02, 0.5)),
        (LineKinds::TRIGGERS, 72, v(18.0, -2.0, -2.0), v(22.0, 2.0, 2.0)),
        (LineKinds::CONTACTS, 5, v(-0.5, 0.0, -0.5), v(5.0, 0.25, 0.5)),
        (LineKinds::CENTRES_OF_MASS, 3, v(-0.1, 0.4, -0.1), v(0.1, 0.6, 0.1)),
    ];
    for (kind, count, low, high) in wanted {
        let lines = only(world, kind);
        assert_eq!(lines.len(), count, "{kind:?}");
        assert_bounds(&lines, low, high);
    }
    let all: Vec<_> = wanted.iter().flat_map(|it| only(world, it.0)).collect();
    assert_eq!(only(world, LineKinds::ALL), all);
    assert_eq!(only(world, LineKinds::COLLIDERS)[0].object, play.ids[2]);
}

#[test]
fn what_is_switched_off_or_outside_the_region_is_left_out() {
    let mut play = yard();
    let near_walker = DebugDrawSettings::default().within(v(5.0, 1.0, 0.0), Vec3::ONE * 2);
    let lines = drawn(&play.run(9).world, near_walker);
    assert!(lines.len() == 101 && lines.iter().all(|line| line.object == play.ids[1]));
    play.act(1, |sim, ids| {
        sim.set_level_collider_enabled(0, false)?;
        sim.set_collider_enabled(ids[2], false).and(sim.set_trigger_enabled(ids[3], false))
    });
    let fixtures = LineKinds::LEVEL | LineKinds::COLLIDERS | LineKinds::TRIGGERS;
    assert_eq!(only(&play.world, fixtures), []);
}

#[test]
fn a_space_and_a_view_draw_what_the_world_does() {
    let (mut play, mut lines) = (yard(), Vec::new());
    let fixtures = LineKinds::LEVEL | LineKinds::CHARACTERS | LineKinds::TRIGGERS;
    let settings = DebugDrawSettings::default().only(fixtures);
    play.run(90).world.space().debug_draw(&settings, &mut lines);
    assert_eq!(lines, drawn(&play.world, settings));

    // Half-way between two ticks, the view has the platform half-way too.
    let mut view = View::new(play.world.game());
    view.record_predicted(&play.world);
    play.act(1, |sim, ids| sim.set_position(ids[2], v(10.0, 4.0, 0.0)));
    view.record_predicted(&play.world);
    view.update(16_667, Fx::HALF);
    view.debug_draw(&play.world, &settings.only(LineKinds::COLLIDERS), &mut lines);
    assert_bounds(&lines, v(9.0, 3.0, -1.0), v(11.0, 4.0, 1.0));
}

#[test]
fn a_body_is_drawn_at_its_own_scale_and_centre_of_mass() {
    let keeled = with(cube(), |it| it.centre_of_mass = Some(v(0.0, -0.25, 0.0)));
    let mut play = Stage::weightless().body(keeled, at(0, 0, 0)).start();
    let world = &play.act(1, |sim, ids| sim.set_body_scale(ids[0], v(1.0, 4.0, 2.0))).world;
    assert_bounds(&only(world, LineKinds::AWAKE_BODIES), v(-0.5, -2.0, -1.0), v(0.5, 2.0, 1.0));
    assert_bounds(&only(world, LineKinds::CENTRES_OF_MASS), v(-0.1, -1.1, -0.1), v(0.1, -0.9, 0.1));
}

/// The lines of a joint from a ball at the origin to the world.
fn joint_lines(joint: Joint) -> Vec<DebugLine> {
    let mut stage = Stage::weightless();
    stage.object(at(0, 0, 0), |it| it.body(ball(0.1)).joint(joint));
    only(&stage.start().run(1).world, LineKinds::JOINTS)
}

#[test]
fn a_joint_shows_its_axis_and_its_limits() {
    let (ball, world, quarter) = (ObjectId::ROOT, ObjectId::NONE, Fx::PI / 2);
    // A positive turn about +x takes +y to +z.
    let hinge = Joint::hinge(ball, world, Vec3::RIGHT).with_limits(Fx::ZERO, quarter);
    assert_bounds(&joint_lines(hinge), v(-0.3, -0.05, -0.05), v(0.3, 0.3, 0.3));
    let slider = Joint::slider(ball, world, Vec3::UP).with_limits(fx(-1.0), fx(2.0));
    assert_bounds(&joint_lines(slider), v(-0.05, -1.05, -0.05), v(0.05, 2.05, 0.05));
    let socket = Joint::ball(ball, world, Vec3::DOWN).with_swing_limit(quarter / 3);
    assert_bounds(&joint_lines(socket), v(-0.15, -0.3, -0.15), v(0.15, 0.05, 0.15));
    let rope = Joint::distance(ball, world, v(0.0, 3.0, 0.0), fx(5.0));
    assert_bounds(&joint_lines(rope), v(-0.05, -2.05, -0.05), v(0.05, 3.05, 0.05));
    let wheel = Joint::wheel(ball, world, Vec3::RIGHT).with_limits(fx(-0.5), fx(0.1));
    assert_bounds(&joint_lines(wheel), v(-0.3, -0.55, -0.05), v(0.3, 0.15, 0.05));
}

#[test]
fn a_tether_is_a_line_between_its_ends() {
    let mut play = Stage::weightless().body(cube(), at(1, 0, 0)).start();
    play.act(1, |sim, ids| {
        let ends = [Anchor::on(ids[0], v(0.5, 0.0, 0.0)), Anchor::fixed(v(3.0, 4.0, 0.0))];
        sim.set_tether(ids[0], Some(Tether::rope(ends, fx(9.0))))
    });
    let [line] = only(&play.world, LineKinds::JOINTS)[..] else { panic!() };
    assert_eq!((line.from, line.to), (v(1.5, 0.0, 0.0), v(3.0, 4.0, 0.0)));
}

fn level_lines(shape: &Shape, settings: DebugDrawSettings) -> Vec<DebugLine> {
    let (mut stage, mut lines) = (Stage::default(), Vec::new());
    stage.shape(shape, Pose::IDENTITY);
    Space::new(stage.level.build()).debug_draw(&settings, &mut lines);
    lines
}

#[test]
fn a_hull_has_no_lines_across_its_faces_and_a_mesh_has_each_edge_once() {
    let turn = Quat::from_euler_degrees(v(17.0, 31.0, 5.0));
    let corner = |index: i32| {
        turn * (Quat::from_yaw_degrees(Fx::from_int(index * 60)) * v(1.0, (index / 6).into(), 0.0))
    };
    let prism = Shape::convex_hull(&(0..12).map(corner).collect::<Vec<_>>()).unwrap();
    let lines = level_lines(&prism, DebugDrawSettings::default());
    assert_eq!(lines.len(), 18);
    lines.iter().for_each(|line| near(line.from.distance(line.to), 1.0, 1e-4));
    let field = Shape::heightfield(&[Fx::ZERO; 9], 3, [Fx::ONE; 2], &[]).unwrap();
    assert_eq!(level_lines(&field, DebugDrawSettings::default()).len(), 16);
}

#[test]
fn a_vast_level_is_drawn_around_the_centre_within_the_limit() {
    let field = Shape::heightfield(&vec![Fx::ZERO; 513 * 513], 513, [Fx::ONE; 2], &[]).unwrap();
    let mut settings = DebugDrawSettings::default();
    (settings.centre, settings.max_lines) = (v(256.0, 0.0, 256.0), 3000);
    let lines = level_lines(&field, settings);
    assert!((1000..=3000).contains(&lines.len()), "{}", lines.len());
    assert_bounds(&lines, v(245.0, 0.0, 245.0), v(267.0, 0.0, 267.0));

    let ground = Vec3::ONE.with_length(fx(5000.0));
    let lines =
        level_lines(&Shape::sphere(fx(5000.0)).unwrap(), settings.within(ground, Vec3::ONE * 9));
    assert!(lines.len() > 100);
    lines.iter().for_each(|line| near(line.from.length(), 5000.0, 1e-3));
}

/// Overflow checks are on.
#[test]
fn any_region_is_safe() {
    let (play, values) = (yard(), [Fx::MIN, Fx::ZERO, Fx::MAX].map(Vec3::splat));
    for (centre, half) in values.into_iter().flat_map(|centre| values.map(|half| (centre, half))) {
        let mut settings = DebugDrawSettings::default().within(centre, half);
        settings.max_lines = 50;
        assert!(drawn(&play.world, settings).len() <= 50);
    }
}
