//! What is out of range is refused by name or clamped, and nothing overflows.

use lockstride::body::{BodySettings, ForceMode, Locks};
use lockstride::character::CharacterSettings;
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use lockstride::world::{Anchor, Tether};

use crate::stage::*;

#[test]
fn a_setting_out_of_range_is_refused_by_name() {
    let cases: [(&str, BodySettings); 11] = [
        ("radius", ball(0.009)),
        ("radius", ball(20.1)),
        ("height", capsule(1.0, 1.9)),
        ("size", block(1.0, 0.0, 1.0)),
        ("size", block(1.0, 1.0, 41.0)),
        ("mass", weighing(0.0, cube())),
        ("inertia", with(cube(), |it| it.inertia = Some(v(1.0, 0.0, 1.0)))),
        ("friction", with(cube(), |it| it.friction = fx(-0.1))),
        ("restitution", with(cube(), |it| it.restitution = fx(1.1))),
        ("angular_drag", with(cube(), |it| it.angular_drag = Fx::MAX)),
        ("layer", with(cube(), |it| it.surface.layer = 32)),
    ];
    for (name, body) in cases {
        let error = Stage::default().body(body, Pose::IDENTITY).build().unwrap_err().to_string();
        assert!(error.contains(&format!("`{name}` must be")), "{error}");
    }
    let mut stage = Stage::default();
    stage.object(Pose::IDENTITY, |it| it.body(cube()).character(CharacterSettings::default()));
    assert!(stage.build().unwrap_err().to_string().contains("cannot share"));
    let mut stage = Stage::default();
    stage.game.gravity(Vec3::splat(Fx::MIN));
    assert!(stage.build().unwrap_err().to_string().contains("gravity"));
}

#[test]
fn a_bad_call_names_its_cause() {
    let mut play =
        Stage::default().body(cube(), Pose::IDENTITY).object(Pose::IDENTITY, |it| it).start();
    let causes = ["`mass`", "`shape`", "has no body", "has no tether", "`min_length`", "`point`"];
    for (case, cause) in causes.into_iter().enumerate() {
        let error = play.try_act(move |sim, ids| {
            let mut rope = Tether::rope([Anchor::on(ids[0], Vec3::ZERO); 2], Fx::ONE);
            match case {
                0 => return sim.set_body_settings(ids[0], &weighing(-1.0, cube())),
                1 => return sim.set_body_settings(ids[0], &ball(1.0)),
                2 => return sim.wake_body(ids[1]),
                3 => return sim.set_tether(ids[1], None),
                4 => rope.min_length = fx(2.0),
                _ => rope.ends[1].point = v(2.0, 0.0, 0.0),
            }
            sim.set_tether(ids[0], Some(rope))
        });
        assert!(error.as_ref().unwrap_err().to_string().contains(cause), "{error:?}");
    }
    let changed = with(cube(), |it| (it.mass, it.locks) = (fx(7.0), Locks::MOVE_Y));
    play.act(9, move |sim, ids| sim.set_body_settings(ids[0], &changed));
    assert_eq!((play.body(0).settings(), play.place(0)), (changed, Vec3::ZERO));
}

#[test]
fn speed_is_capped_and_the_edge_of_the_world_stops_a_body() {
    let mut play = Stage::weightless().body(ball(0.5), at(31_900.0, 0.0, 0.0)).start();
    play.act(1, |sim, ids| sim.add_force(ids[0], Vec3::RIGHT * Fx::MAX, ForceMode::Impulse));
    assert_eq!(play.body(0).velocity(), v(500.0, 0.0, 0.0));
    let id = play.ids[0];
    let reached = (0..20).any(|_| play.run(1).world.is_at_edge(id));
    assert!(reached && play.place(0).x == fx(32_000.0) && play.body(0).velocity() == Vec3::ZERO);
}

/// Tests are built with overflow checks.
#[test]
fn the_extremes_of_every_range_meet_without_overflow() {
    fn wild(dice: &mut Rng) -> Vec3 {
        Vec3::ZERO.map(|_| Fx::from_raw(dice.next_u64() as i64 >> dice.below(40)))
    }
    for (seed, rate) in (0..).zip([1, 5, 60, 1000, 1, 13, 60, 1000]) {
        let (mut dice, mut stage) = (Rng::new(seed), Stage::default());
        stage.room(190.0).game.tick_rate(rate).gravity(v(
            0.0,
            [-10.0, -10_000.0][seed as usize / 4],
            0.0,
        ));
        stage
            .platform(v(150.0, 5.0, 150.0), at(0.0, 9.0, 0.0))
            .walker(at(0.0, 12.0, 0.0), Vec3::ONE);
        for _ in 0..14 {
            let mut pick = |values: &[f64]| *dice.choose(values).unwrap();
            let [a, b, c] = [(); 3].map(|()| pick(&[0.02, 1.0, 40.0]));
            let mut body = [ball(a / 2.0), capsule(a / 2.0, a.max(b)), block(a, b, c)]
                [pick(&[0.0, 1.0, 2.0]) as usize];
            (body.mass, body.friction) = (fx(pick(&[0.01, 1.0, 1e6])), fx(pick(&[0.0, 10.0])));
            (body.restitution, body.gravity_scale) =
                (fx(pick(&[0.0, 1.0])), fx(pick(&[1.0, 100.0])));
            body.inertia =
                [None, Some(Vec3::new(Fx::EPSILON, Fx::ONE, Fx::MAX))][pick(&[0.0, 1.0]) as usize];
            body.locks = Locks::from_bits(dice.next_u32() & dice.next_u32() & 63).unwrap();
            stage.body(
                body,
                Pose::new(v(0.0, 20.0, 0.0) + dice.direction() * 15, any_turn(&mut dice)),
            );
        }
        let mut play = stage.start();
        play.act(150, |sim, ids| {
            let mut dice = Rng::new(sim.random().next_u64() ^ u64::from(sim.game().tick_rate()));
            let (id, any) = (*dice.choose(&ids[2..]).unwrap(), *dice.choose(ids).unwrap());
            let (a, b) = (wild(&mut dice), wild(&mut dice));
            let near =
                Pose::new(v(0.0, 20.0, 0.0) + dice.direction() * 20, Quat::new(b.x, b.y, b.z, a.x));
            let rod = Tether::rod(
                [id, any].map(|it| Anchor::on(it, Vec3::ZERO)),
                fx([0.0, 3.0, 1e4][dice.below(3) as usize]),
            );
            match dice.below(9) {
                0 => sim.add_force_at(id, a, b, ForceMode::Impulse),
                1 => sim.add_force_at(id, a, b, ForceMode::Acceleration),
                2 => sim.add_torque(id, a, ForceMode::Force),
                3 => sim.set_body_angular_velocity(id, a),
                4 => sim.set_tether(id, Some(rod)),
                5 => sim.set_position(any, a),
                6 => sim.update_motor(ids[1], |motor| motor.add_impulse(a)),
                _ => sim.set_pose(any, near),
            }
        });
        play.run(1);
        assert!((2..16).all(|index| play.body(index).velocity().length() < fx(500.001)));
    }
}

#[test]
fn hundreds_of_bodies_at_one_point_come_apart_above_the_floor() {
    let mut play = Stage::floored().body(block(0.3, 0.3, 0.3), at(0.0, 2.0, 0.0)).start();
    play.act(1, |sim, ids| {
        let (prefab, pose) = (sim.prefab(ids[0]).unwrap(), sim.pose(ids[0]).unwrap());
        (0..450).try_for_each(|_| sim.create(prefab, pose).map(drop))
    });
    let places = |play: &Play| -> Vec<Vec3> {
        let bodies = play.world.objects().filter(|&id| play.world.body(id).is_some());
        bodies.map(|id| play.world.pose(id).unwrap().position).collect()
    };
    for _ in 0..45 {
        assert!(places(play.run(1)).iter().all(|place| place.y > Fx::ZERO));
    }
    let apart = places(&play).into_iter().filter(|it| it.distance(v(0.0, 2.0, 0.0)) > fx(0.3));
    assert!(apart.count() > 400);
}
