//! Bodies, and characters in a world, on colliders that have materials.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::collision::{Collider, CombineMode, Material, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::{Behaviour, ObjectId, Outcome, Sim, SimError};

use crate::stage::*;

const ONE_SIDED: Material = Material::DEFAULT.one_sided();

lockstride::schema! {
    /// Counts entries.
    struct Gate;
}

impl Behaviour for Gate {
    type State = u32;
    type Input = ();

    fn on_trigger_enter(&self, _: ObjectId, count: &mut u32, _: &mut Sim) -> Outcome {
        *count += 1;
        Ok(())
    }
}

fn belt(speed: f64) -> Material {
    Material::DEFAULT.with_surface_velocity(v(speed, 0.0, 0.0))
}

fn slab() -> Shape {
    Shape::cuboid(v(60.0, 1.0, 60.0)).unwrap()
}

/// A slab whose top is at y = 0, as the first object.
fn on_object(material: Material, pose: Pose) -> Stage {
    let mut stage = Stage::default();
    let collider =
        Collider::new(&slab(), Surface::default()).unwrap().with_material(material).unwrap();
    stage.object(pose, |prefab| prefab.collider(collider.clone()));
    stage
}

fn floor() -> Pose {
    at(0.0, -0.5, 0.0)
}

/// The slab as the first object, and in the level beside an empty first object.
fn both_ways(material: Material, pose: Pose) -> [Stage; 2] {
    let mut stage = Stage::default();
    stage.shape(&slab(), pose).object(Pose::IDENTITY, |prefab| prefab);
    stage.level.set_material(0, material).unwrap();
    [on_object(material, pose), stage]
}

#[test]
fn a_slide_is_as_long_as_the_combined_friction_says() {
    let mut least = Material::DEFAULT.with_friction(fx(0.4));
    least.friction_combine = CombineMode::Minimum;
    let materials = [
        Material::DEFAULT.with_restitution(Fx::ZERO),
        Material::DEFAULT.with_friction(fx(0.08)),
        least,
    ];
    for (material, friction) in materials.into_iter().zip([0.5, 0.2, 0.4]) {
        for mut stage in both_ways(material, floor()) {
            stage
                .body(block(1.0, 0.2, 1.0), at(0.0, 0.1, 0.0))
                .moving(v(4.0, 0.0, 0.0), Vec3::ZERO);
            near(stage.start().run(150).place(1).x, 0.8 / friction, 0.08);
        }
    }
}

#[test]
fn a_trampoline_bounces_a_dead_ball_and_mud_stops_a_lively_one() {
    let mut mud = Material::DEFAULT.with_restitution(Fx::ZERO);
    mud.restitution_combine = CombineMode::Minimum;
    for (material, own, height) in
        [(Material::DEFAULT.with_restitution(fx(0.8)), 0.0, 3.2), (mud, 1.0, 0.0)]
    {
        for mut stage in both_ways(material, floor()) {
            let mut play = stage
                .body(with(ball(0.5), |it| it.restitution = fx(own)), at(0.0, 5.5, 0.0))
                .start();
            play.run(70);
            near((0..70).map(|_| play.run(1).place(1).y).max().unwrap(), 0.5 + height, 0.15);
        }
    }
}

#[test]
fn a_belt_brings_a_crate_to_its_own_velocity_and_keeps_it_awake() {
    // The part across the face must neither lift the crate nor swallow it.
    for (velocity, rate) in
        [(v(2.0, 0.0, 0.0), 60), (v(0.01, 5.0, 0.0), 20), (v(1.0, -5.0, 2.0), 240)]
    {
        let pose = turned(floor(), 0.0, 90.0, 0.0);
        for mut stage in both_ways(Material::DEFAULT.with_surface_velocity(velocity), pose) {
            stage.game.tick_rate(rate);
            let mut play = stage.body(cube(), at(0.0, 0.5, 0.0)).start();
            let start = play.run(2 * rate).place(1);
            let wanted = pose.rotation * Vec3::new(velocity.x, Fx::ZERO, velocity.z);
            near((play.run(rate).place(1) - start - wanted).length(), 0.0, 0.002);
            near(start.y, 0.5, 0.005);
        }
    }
}

#[test]
fn a_belt_on_a_moving_collider_adds_to_its_motion() {
    let mut stage = on_object(belt(2.0), floor());
    let mut play =
        stage.body(cube(), at(0.0, 0.5, 0.0)).walker(at(0.0, 0.02, 5.0), Vec3::ZERO).start();
    let glide = |sim: &mut Sim, ids: &[ObjectId]| {
        sim.set_position(ids[0], floor().position + v(0.0, 0.5, 1.0) * sim.tick() as i32 / 60)
    };
    play.act(90, glide);
    let starts = [1, 2].map(|index| play.place(index));
    play.act(60, glide);
    for (index, start) in [1, 2].into_iter().zip(starts) {
        near((play.place(index) - start - v(2.0, 0.5, 1.0)).length(), 0.0, 0.005);
    }
}

#[test]
fn a_stopped_belt_lets_a_crate_sleep_and_a_reversed_one_wakes_it() {
    let mut stage = on_object(belt(1.0), floor());
    let mut play =
        stage.body(cube(), at(0.0, 0.5, 0.0)).walker(at(0.0, 0.02, 5.0), Vec3::ZERO).start();
    let set = |scale: f64| {
        move |sim: &mut Sim, ids: &[ObjectId]| sim.set_surface_velocity_scale(ids[0], fx(scale))
    };
    assert_eq!(play.run(60).act(120, set(0.0)).sleepers(), 1);
    let (saved, stopped) = (play.world.snapshot().clone(), [play.place(1), play.place(2)]);
    let hash = play.act(1, set(-2.0)).run(60).world.hash();
    near(play.body(1).velocity().x, -2.0, 0.005);
    near(play.place(2).x - stopped[1].x, -2.0, 0.001);

    play.world.restore(&saved).unwrap();
    assert_eq!([play.run(5).place(1), play.place(2)], stopped);
    play.world.restore(&saved).unwrap();
    assert_eq!(play.act(1, set(-2.0)).run(60).world.hash(), hash);
    play.act(1, |sim, ids| {
        assert!(matches!(
            sim.set_surface_velocity_scale(ids[1], Fx::ONE),
            Err(SimError::Lacks(..))
        ));
        Ok(())
    });
}

#[test]
fn a_belt_takes_a_character_with_no_motor_through_a_trigger() {
    let [_, mut stage] = both_ways(belt(90.0), floor());
    let gate =
        Collider::new(&Shape::cuboid(v(0.01, 9.0, 9.0)).unwrap(), Surface::default()).unwrap();
    stage.object(at(0.0, 0.02, 0.0), |prefab| prefab.character(Default::default()));
    let mut play = stage
        .object(at(8.25, 0.0, 0.0), |prefab| prefab.trigger(gate.clone()).with(Gate, 0))
        .start();
    play.run(12);
    assert!(play.place(1).x > fx(15.0), "{}", play.place(1));
    assert_eq!(play.world.get::<Gate>(play.ids[2]), Some(1));
}

#[test]
fn a_body_goes_up_through_a_one_sided_floor_and_lands_on_it_at_any_speed() {
    for (body, rest) in [(ball(0.05), 0.05), (cube(), 0.5), (block(1.0, 0.1, 1.0), 0.05)] {
        for mut stage in both_ways(ONE_SIDED, floor()) {
            stage.body(body, at(0.0, -3.0, 0.0)).moving(v(0.0, 10.0, 0.0), Vec3::ZERO);
            stage.body(body, at(5.0, -3.0, 0.0)).moving(v(0.0, 300.0, 0.0), Vec3::ZERO);
            stage.body(body, at(9.0, 7.0, 0.0)).moving(v(0.0, -300.0, 0.0), Vec3::ZERO);
            stage.body(body, at(-5.0, -3.0, 0.0)).moving(v(0.0, 7.5, 0.0), Vec3::ZERO);
            let mut play = stage.start();
            near(play.run(60).place(1).y, 2.0, 0.1);
            near(play.place(2).y, 292.0, 0.1);
            play.run(120);
            near(play.place(1).y, rest, 0.01);
            near(play.place(3).y, rest, 0.01);
            assert!(play.place(4).y < fx(-20.0), "its centre never got over the top");
        }
    }
}

#[test]
fn a_material_on_a_bodys_own_shape_is_refused() {
    let shape = Collider::new(&Shape::cuboid(Vec3::ONE).unwrap(), Surface::default()).unwrap();
    let (shape, mut stage) = (shape.with_material(belt(1.0)).unwrap(), Stage::default());
    stage.object(Pose::IDENTITY, |prefab| {
        prefab.body(BodySettings::new(BodyShape::Collider)).collider(shape.clone())
    });
    assert!(stage.build().unwrap_err().to_string().contains("has a material"));
}
