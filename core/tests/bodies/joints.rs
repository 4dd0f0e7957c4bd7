//! Joints: their settings, what they report, and their lives.

use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;

use crate::stage::*;

const WORLD: ObjectId = ObjectId::NONE;
const KEY: u64 = 7;

impl Play {
    /// One tick that starts by creating the joint, with [`KEY`].
    pub(crate) fn join(&mut self, joint: Joint) -> JointId {
        self.act(1, move |sim, _| sim.create_joint(joint.with_key(KEY)).map(drop));
        JointId::of(joint.object, KEY)
    }

    fn status(&self, id: JointId) -> JointStatus {
        self.world.joint_status(id).unwrap()
    }

    fn change(&mut self, id: JointId, change: impl Fn(&mut Joint) + Clone + 'static) -> &mut Self {
        self.act(1, move |sim, _| sim.update_joint(id, change.clone()))
    }
}

lockstride::schema! {
    struct Mourner;
    struct Loss { count: u32, joint: JointId, other: ObjectId, force: Fx, torque: Fx }
}

impl Behaviour for Mourner {
    type State = Loss;
    type Input = ();

    fn on_joint_break(&self, it: &BrokenJoint, loss: &mut Loss, sim: &mut Sim) -> Outcome {
        assert!(sim.joint(it.id).is_none() && it.key == KEY);
        let (joint, other, force, torque) = (it.id, it.other, it.force, it.torque);
        *loss = Loss { count: loss.count + 1, joint, other, force, torque };
        Ok(())
    }
}

fn mourning(stage: &mut Stage, kilograms: f64, pose: Pose) {
    stage.object(pose, |it| it.body(weighing(kilograms, cube())).with(Mourner, Loss::default()));
}

fn loss(play: &Play, index: usize) -> Loss {
    play.world.get::<Mourner>(play.ids[index]).unwrap()
}

#[test]
fn a_joint_reports_the_force_and_the_torque_on_its_object() {
    let mut play = Stage::default().body(weighing(5.0, cube()), at(2.0, 0.0, 0.0)).start();
    let weld = play.join(Joint::fixed(play.ids[0], WORLD).at(v(-2.0, 0.0, 0.0)));
    assert!(play.run(90).body(0).is_sleeping());
    let status = play.status(weld);
    near(status.force.distance(v(0.0, 50.0, 0.0)), 0.0, 0.5);
    near(status.torque.distance(v(0.0, 0.0, 100.0)), 0.0, 1.0);
    near(status.frame.position.distance(status.connected_frame.position), 0.0, 0.005);
    assert_eq!(play.world.joint(weld).unwrap().connected_anchor, Some(Vec3::ZERO));
}

#[test]
fn a_changed_motor_spring_or_limit_wakes_the_joint_and_takes_effect() {
    let tilted = turned(at(3.0, 1.0, 0.0), 20.0, 50.0, 70.0);
    for kind in [JointKind::Hinge, JointKind::Slider, JointKind::Ball] {
        let mut play = Stage::weightless().body(cube(), tilted).start();
        let id = play.join(Joint::new(kind, play.ids[0], WORLD));
        assert!(play.run(40).body(0).is_sleeping());

        play.change(id, |it| *it = it.with_motor(fx(0.5), fx(25.0))).run(59);
        near(play.status(id).position, 0.5, 0.01);
        near(play.status(id).speed, 0.5, 0.005);
        play.change(id, |it| *it = it.with_limits(fx(-1.0), fx(0.75))).run(120);
        near(play.status(id).position, 0.75, 0.005);
        assert!(play.body(0).is_sleeping(), "a stalled motor keeps a {kind:?} awake");
        play.change(id, |it| *it = it.with_spring(fx(2.0), Fx::ONE, fx(-0.4)));
        play.change(id, |it| it.motor = None).run(120);
        near(play.status(id).position, -0.4, 0.005);
    }
}

#[test]
fn a_slow_motor_never_falls_asleep() {
    let mut play = Stage::weightless().body(cube(), Pose::IDENTITY).start();
    let slider = Joint::slider(play.ids[0], WORLD, Vec3::RIGHT);
    play.join(slider.with_motor(fx(0.005), fx(100.0)));
    near(play.run(239).place(0).x, 0.02, 0.001);
}

#[test]
fn a_distance_joint_is_a_rope_and_a_winch() {
    let mut play = Stage::default().body(weighing(4.0, cube()), at(0.0, -1.0, 0.0)).start();
    let rope = play.join(Joint::distance(play.ids[0], WORLD, Vec3::ZERO, fx(3.0)));
    near(play.run(150).place(0).y, -3.0, 0.005);
    near(play.status(rope).force.y, 40.0, 0.5);
    play.change(rope, |it| *it = it.with_motor(fx(-1.0), fx(1000.0))).run(59);
    near(play.status(rope).position, 2.0, 0.03);
}

#[test]
fn steering_turns_a_wheel_about_its_suspension() {
    let mut play = Stage::weightless().body(ball(0.4), Pose::IDENTITY).start();
    let wheel = Joint::wheel(play.ids[0], WORLD, Vec3::RIGHT).with_motor(fx(10.0), fx(50.0));
    let id = play.join(wheel.with_spring(fx(3.0), Fx::ONE, fx(0.1)));
    play.change(id, |it| it.steering = fx(0.5)).run(90);
    let axle = v(0.5_f64.cos(), 0.0, -0.5_f64.sin());
    near(play.body(0).angular_velocity().distance(axle * 10), 0.0, 0.1);
    near(play.place(0).distance(v(0.0, 0.1, 0.0)), 0.0, 0.003);
}

#[test]
fn a_setting_that_does_not_suit_is_refused_by_name() {
    let mut play = Stage::default().body(cube(), Pose::IDENTITY).start();
    let (id, one) = (play.ids[0], Fx::ONE);
    let (hinge, fixed) = (Joint::hinge(id, WORLD, Vec3::UP), Joint::fixed(id, WORLD));
    let mut steered = hinge;
    steered.steering = one;
    for (joint, named) in [
        (fixed.with_limits(-one, one), "`limits`"),
        (fixed.with_motor(one, one), "`motor`"),
        (fixed.with_spring(one, one, one), "`spring.target`"),
        (fixed.with_break_force(Fx::ZERO), "`break_force`"),
        (fixed.at(Vec3::splat(Fx::MAX)), "`anchor`"),
        (hinge.with_swing_limit(one), "`swing_limit`"),
        (hinge.with_limits(one, -one), "`limits`"),
        (hinge.with_limits(-one, one * 6), "`limits`"),
        (hinge.with_motor(one, -one), "`motor.max_force`"),
        (hinge.with_spring(Fx::ZERO, one, one), "`spring.hertz`"),
        (steered, "`steering`"),
        (Joint::hinge(id, WORLD, Vec3::ZERO), "`axis`"),
        (Joint::wheel(id, WORLD, Vec3::UP), "`suspension_axis`"),
        (Joint::distance(id, WORLD, Vec3::ZERO, -one), "`limits`"),
        (Joint::filter(id, WORLD).colliding(), "`collide_connected`"),
        (Joint::fixed(id, id), "itself"),
        (Joint::fixed(WORLD, id), "no object"),
        (Joint::fixed(id, ObjectId::from_raw(9)), "no object"),
    ] {
        let error = play.try_act(move |sim, _| sim.create_joint(joint).map(drop)).unwrap_err();
        assert!(error.to_string().contains(named), "{error}");
    }
    let made = play.join(hinge);
    let again = play.try_act(move |sim, _| sim.create_joint(fixed.with_key(KEY)).map(drop));
    assert!(again.unwrap_err().to_string().contains("`key`"));
    let other = play.try_act(move |sim, _| sim.update_joint(made, |it| it.kind = JointKind::Ball));
    assert!(other.unwrap_err().to_string().contains("`kind`"));
    let gone = play.try_act(|sim, _| sim.update_joint(JointId::NONE, |_| {}));
    assert_eq!(gone.unwrap_err().cause, SimError::NoJoint(JointId::NONE));
}

#[test]
fn an_overloaded_joint_breaks_and_both_ends_are_told() {
    let mut stage = Stage::default();
    mourning(&mut stage, 1.0, Pose::IDENTITY);
    mourning(&mut stage, 10.0, at(2.0, 0.0, 0.0));
    for by_torque in [false, true] {
        let mut play = stage.start();
        let [post, shelf] = [play.ids[0], play.ids[1]];
        let weld = Joint::fixed(shelf, post).at(v(-1.5, 0.0, 0.0)).with_key(KEY);
        play.act(1, move |sim, _| {
            sim.create_joint(Joint::fixed(post, WORLD))?;
            sim.create_joint(weld).map(drop)
        });
        let id = JointId::of(shelf, KEY);
        play.run(90)
            .change(id, |it| *it = it.with_break_force(fx(120.0)).with_break_torque(fx(180.0)));
        assert_eq!(loss(play.run(60), 1).count, 0);

        play.change(id, move |it| match by_torque {
            true => it.break_torque = Some(fx(120.0)),
            false => it.break_force = Some(fx(80.0)),
        });
        assert!(play.run(60).place(1).y < fx(-4.0) && play.world.joints(post).count() == 1);
        for (index, other) in [(0, shelf), (1, post)] {
            let loss = loss(&play, index);
            assert_eq!((loss.count, loss.joint, loss.other), (1, id, other));
            near(loss.force, 100.0, 2.0);
            near(loss.torque, 150.0, 3.0);
        }
    }
}

#[test]
fn deleting_a_joint_or_its_other_end_wakes_and_drops_what_it_held() {
    let mut stage = Stage::default();
    mourning(&mut stage, 1.0, Pose::IDENTITY);
    stage.object(at(0.0, 5.0, 0.0), |it| it);
    for deletes_the_hook in [false, true] {
        let mut play = stage.start();
        let id = play.join(Joint::fixed(play.ids[0], play.ids[1]));
        assert!(play.run(60).body(0).is_sleeping());
        play.act(1, move |sim, ids| {
            assert!(if deletes_the_hook { sim.delete(ids[1]) } else { sim.delete_joint(id) });
            assert!(sim.joint(id).is_none() && !sim.delete_joint(id));
            Ok(())
        });
        assert!(play.run(60).place(0).y < fx(-4.0));
        assert_eq!((play.world.all_joints().count(), loss(&play, 0).count), (0, 0));
    }
}

#[test]
fn jointed_bodies_sleep_and_wake_together() {
    let mut stage = Stage::floored();
    let mut play = stage.body(cube(), at(0.0, 0.5, 0.0)).body(cube(), at(3.0, 0.5, 0.0)).start();
    play.join(Joint::fixed(play.ids[0], play.ids[1]));
    assert_eq!(play.run(60).sleepers(), 2);
    assert_eq!(play.act(1, |sim, ids| sim.wake_body(ids[1])).sleepers(), 0);
}

#[test]
fn a_joint_follows_an_object_that_a_script_moves_and_turns() {
    let mut stage = Stage::default();
    let mut play = stage.body(cube(), at(2.0, 0.0, 0.0)).object(Pose::IDENTITY, |it| it).start();
    play.join(Joint::fixed(play.ids[0], play.ids[1]));
    assert!(play.run(60).body(0).is_sleeping());
    play.act(90, |sim, ids| {
        let step = turned(at(0.0, 0.05, 0.0), 0.0, 1.0, 0.0);
        sim.set_pose(ids[1], sim.pose(ids[1]).unwrap() * step)
    });
    near(play.place(0).distance(v(0.0, 4.5, -2.0)), 0.0, 0.01);
    near(play.pose(0).rotation.yaw_degrees(), 90.0, 0.3);
    near(play.body(0).velocity().y, 3.0, 0.02);
}

#[test]
fn a_character_hangs_from_a_joint_and_carries_a_crate_on_one() {
    let mut play = Stage::default().walker(at(0.0, -3.0, 0.0), Vec3::ZERO).start();
    let rope = play.join(Joint::distance(play.ids[0], WORLD, Vec3::ZERO, fx(4.0)));
    near(play.run(120).place(0).y, -4.0, 0.02);
    assert!(play.status(rope).force.y > fx(500.0));

    let mut stage = Stage::floored();
    stage.walker(at(0.0, 0.02, 0.0), v(0.0, 0.0, 3.0));
    let mut play = stage.body(weighing(5.0, block(0.5, 0.5, 0.5)), at(0.0, 1.0, 0.5)).start();
    play.join(Joint::fixed(play.ids[1], play.ids[0]));
    play.run(120).act(90, |sim, ids| {
        let facing = sim.pose(ids[0]).unwrap() * turned(Pose::IDENTITY, 0.0, 1.0, 0.0);
        sim.set_rotation(ids[0], facing.rotation)
    });
    assert!(play.place(0).z > fx(9.0) && play.place(0).x.abs() < fx(0.1), "{}", play.place(0));
    assert!(play.world.character(play.ids[0]).unwrap().is_grounded());
    near((play.place(1) - play.place(0)).distance(v(0.5, 0.98, 0.0)), 0.0, 0.03);
}

#[test]
fn jointed_bodies_pass_through_each_other_unless_asked() {
    let mut stage = Stage::floored();
    stage.body(cube(), at(0.0, 0.5, 0.0)).body(cube(), at(0.0, 1.5, 0.0));
    stage.platform(Vec3::ONE, at(5.0, 0.5, 0.0)).body(ball(0.5), at(5.0, 1.5, 0.0));
    let mut play = stage.start();
    for [lower, upper] in [[0, 1], [2, 3]] {
        let id = play.join(Joint::slider(play.ids[upper], play.ids[lower], Vec3::UP).colliding());
        near(play.run(60).place(upper).y, 1.5, 0.01);
        near(play.change(id, |it| it.collide_connected = false).run(60).place(upper).y, 0.5, 0.01);
    }
}

#[test]
fn a_character_walks_through_what_it_is_told_to_ignore() {
    let others: [fn(&mut Stage) -> &mut Stage; 3] = [
        |it| it.body(weighing(1000.0, block(2.0, 2.0, 2.0)), at(3.0, 1.0, 0.0)),
        |it| it.platform(v(2.0, 2.0, 2.0), at(3.0, 1.0, 0.0)),
        |it| it.walker(at(3.0, 0.02, 0.0), Vec3::ZERO),
    ];
    for other in others {
        let mut play = other(Stage::floored().walker(at(0.0, 0.02, 0.0), v(3.0, 0.0, 0.0))).start();
        let start = play.run(90).place(1);
        assert!(play.place(0).x < start.x);
        play.act(2, |sim, ids| sim.ignore_collision(ids[0], ids[1], true));
        assert_eq!(play.world.all_joints().count(), 1);
        // A restored world knows it too.
        play.world = World::from_snapshot(&play.world);
        assert!(play.run(90).place(0).x > fx(5.0));
        near(play.place(1).distance(start), 0.0, 0.01);

        play.act(1, |sim, ids| {
            sim.set::<Walker>(ids[0], &v(-3.0, 0.0, 0.0))?;
            sim.ignore_collision(ids[1], ids[0], false)
        });
        assert!(play.run(120).place(0).x > play.place(1).x);
        assert!(!play.world.is_collision_ignored(play.ids[0], play.ids[1]));
    }
}

#[test]
fn a_teleport_brings_jointed_bodies_along_and_breaks_what_cannot_follow() {
    let mut stage = Stage::weightless();
    (0..4).for_each(|index| mourning(&mut stage, 1.0, at(2.0 * f64::from(index), 0.0, 0.0)));
    let mut play = stage.start();
    play.join(Joint::fixed(play.ids[0], WORLD));
    for index in 1..4 {
        play.join(Joint::ball(play.ids[index], play.ids[index - 1], Vec3::RIGHT));
    }
    play.act(1, |sim, ids| sim.teleport(ids[2], turned(at(0.0, 50.0, 0.0), 0.0, 90.0, 0.0))).run(5);
    for (index, z) in [4.0, 2.0, 0.0, -2.0].into_iter().enumerate() {
        near(play.place(index).distance(v(0.0, 50.0, z)), 0.0, 0.002);
        assert_eq!(loss(&play, index).count, u32::from(index == 0));
    }
    // The game may just as well move every end itself.
    play.act(1, |sim, ids| {
        let mut lift = |id| sim.set_position(id, sim.pose(id).unwrap().position + Vec3::UP * 20);
        ids.iter().try_for_each(|&id| lift(id))
    });
    (0..4).for_each(|index| near(play.run(1).place(index).y, 70.0, 0.002));
    assert_eq!(play.world.all_joints().count(), 3);
}

#[test]
fn joints_are_hashed_stored_and_named_in_differences() {
    let mut play = Stage::default().body(cube(), Pose::IDENTITY).start();
    let id = play.join(Joint::hinge(play.ids[0], WORLD, Vec3::FORWARD).at(Vec3::RIGHT));
    let (game, saved) = (play.world.game().clone(), play.run(10).world.to_bytes());
    let end = play.run(30).world.hash();
    play.world = World::from_snapshot(&Snapshot::from_bytes(&game, &saved).unwrap());
    assert_eq!(play.run(30).world.hash(), end);

    let start = play.world.snapshot().clone();
    let plain = play.run(1).world.snapshot().clone();
    play.world.restore(&start).unwrap();
    play.change(id, |it| it.break_force = Some(fx(900.0)));
    assert_ne!(play.world.hash(), plain.hash());
    let found = play.world.differences(&plain, 10);
    let named = found.iter().find(|it| it.field == "joints[0].Joint.break_force");
    assert_eq!(named.map(|it| &*it.ours), Some("900"), "{found:?}");
}
