//! Bodies that tumble into each course's level, beside Rapier's.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use lockstride::body::{BodySettings, BodyShape};
use lockstride::collision::{Filter, Space};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use lockstride_cli::output::print_line;
use lockstride_cli::run;
use lockstride_cli::scene::{BodyDef, Scene};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Rotation, Vector};

use crate::Bench;
use crate::course::Course;
use crate::measure::in_rotation;
use crate::piles::outcome;

const BODIES: usize = 200;
const HEAP: usize = 25;
const TICKS: u32 = 600;
/// Every shape fits in a ball of this diameter.
const CELL: Fx = Fx::from_ratio(14, 10);

/// Nanoseconds a tick, and where the bodies ended.
type Played = (f64, Vec<Vec3>);

pub(crate) fn table(bench: &Bench) -> Result<()> {
    let width = bench.courses.iter().map(|course| course.name.chars().count()).fold(14, usize::max);
    print_line(format!("{:width$}  engine      us/tick  spread  x Rapier  fell  lost", "scene"))?;
    for course in &bench.courses {
        let scene = heaps(&course.scene).with_context(|| course.name.clone())?;
        let resting = at_rest(&scene)?;
        let play = |engine: usize| match engine {
            0 => play_rapier(course, &scene),
            1 => play_ours(&scene, 0),
            // By then all of it sleeps.
            _ => play_ours(&resting, TICKS / 2),
        };
        let ends = (0..3).map(|engine| Ok(play(engine)?.1)).collect::<Result<Vec<_>>>()?;
        let times = in_rotation(3, bench.rounds, |engine| Ok(play(engine)?.0))?;
        for (engine, name) in ["Rapier", "Lockstride", "asleep"].into_iter().enumerate() {
            let (fell, lost) = outcome(&scene, &ends[engine]);
            print_line(format!(
                "{:width$}  {name:10}  {:7.1}  {:5.0}%  {:8.2}  {fell:4.1}  {lost:4}",
                if engine == 0 { &course.name } else { "" },
                times[engine].median() / 1000.0,
                times[engine].spread() * 100.0,
                times[engine].ratio_to(&times[0]),
            ))?;
        }
    }
    Ok(())
}

/// The scene's level, with heaps of bodies in the air over the places where its characters start.
fn heaps(source: &Scene) -> Result<Scene> {
    let (space, mut dice) = (Space::new(source.level.clone()), Rng::new(1));
    let (mut bodies, mut hits): (Vec<BodyDef>, _) = (Vec::new(), Vec::new());
    for base in source.characters.iter().map(|actor| actor.position + Vec3::UP * 2) {
        let wanted = (bodies.len() + HEAP).min(BODIES);
        for cell in 0..72 {
            let offset = Vec3::from_ints(cell % 3 - 1, cell / 9, cell / 3 % 3 - 1) * CELL;
            let place = base + offset;
            space.overlap_sphere(place, CELL / 2, Filter::ALL, &mut hits);
            let is_free = hits.is_empty()
                && space.cast_ray(base, offset, offset.length(), Filter::ALL).is_none()
                && space.cast_ray(place, Vec3::DOWN, Fx::MAX, Filter::ALL).is_some()
                && bodies
                    .iter()
                    .all(|other| other.pose.position.distance(place) >= CELL * 99 / 100);
            if is_free && bodies.len() < wanted {
                bodies.push(tumbling(bodies.len(), place, &mut dice));
            }
        }
    }
    ensure!(bodies.len() == BODIES, "there is room for only {} bodies", bodies.len());
    let mut scene = source.clone();
    (scene.ticks, scene.characters, scene.bodies) = (TICKS, Vec::new(), bodies);
    Ok(scene)
}

/// A box, a sphere and a capsule by turns.
fn tumbling(index: usize, place: Vec3, dice: &mut Rng) -> BodyDef {
    let tenths = |count| Fx::from_ratio(count, 10);
    let mut settings = BodySettings::new(match index % 3 {
        0 => BodyShape::Cuboid { size: Vec3::new(tenths(9), tenths(6), tenths(8)) },
        1 => BodyShape::Sphere { radius: tenths(4) },
        _ => BodyShape::Capsule { radius: tenths(3), height: tenths(13) },
    });
    settings.can_sleep = false;
    // Enough to keep the round ones in their heaps.
    settings.angular_drag = Fx::ONE;
    BodyDef {
        settings,
        collider: None,
        pose: Pose::new(place, Quat::from_axis_angle(dice.direction(), dice.next_fx() * 6)),
        velocity: dice.direction(),
        angular_velocity: dice.direction() * 4,
    }
}

/// The bodies where they end, free to sleep, and with drag enough to hold them on any slope.
fn at_rest(scene: &Scene) -> Result<Scene> {
    let mut resting = scene.clone();
    run::play(scene, 0, |run| {
        resting.bodies.iter_mut().zip(run.bodies()).for_each(|(body, pose)| body.pose = pose);
        Ok(())
    })?;
    for BodyDef { settings, .. } in &mut resting.bodies {
        (settings.can_sleep, settings.drag, settings.angular_drag) = (true, 900.into(), 900.into());
    }
    Ok(resting)
}

/// The first `untimed` ticks are left out of the time.
fn play_ours(scene: &Scene, untimed: u32) -> Result<Played> {
    let (mut start, mut played) = (Instant::now(), (0.0, Vec::new()));
    run::play(scene, 0, |run| {
        if run.tick() == u64::from(untimed) {
            start = Instant::now();
        } else if run.tick() == u64::from(TICKS) {
            played.0 = start.elapsed().as_nanos() as f64 / f64::from(TICKS - untimed);
            played.1 = run.bodies().map(|pose| pose.position).collect();
        }
        Ok(())
    })?;
    Ok(played)
}

fn float(value: Fx) -> f32 {
    f32::from_bits(value.to_f32_bits())
}

fn vector(value: Vec3) -> Vector {
    Vector::from_array(value.to_array().map(float))
}

fn play_rapier(course: &Course, scene: &Scene) -> Result<Played> {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::NEG_Y * course.gravity;
    world.integration_parameters.dt = course.delta;
    let vertices = course.vertices.iter().copied().map(Vector::from_array).collect();
    world.insert_collider(ColliderBuilder::trimesh(vertices, course.triangles.clone())?, None);
    let mut handles = Vec::new();
    for BodyDef { settings, pose, velocity, angular_velocity, .. } in &scene.bodies {
        let Vector { x, y, z } = vector(settings.shape.size() / 2);
        let collider = match settings.shape {
            BodyShape::Sphere { .. } => ColliderBuilder::ball(x),
            BodyShape::Capsule { .. } => ColliderBuilder::capsule_y(y - x, x),
            _ => ColliderBuilder::cuboid(x, y, z),
        };
        let rotation = Rotation::from_array(pose.rotation.to_array().map(float));
        let body = RigidBodyBuilder::dynamic()
            .pose(rapier3d::prelude::Pose::from_parts(
                vector(pose.position - course.centre),
                rotation,
            ))
            .linvel(vector(*velocity))
            .angvel(vector(*angular_velocity))
            .angular_damping(float(settings.angular_drag))
            .can_sleep(false);
        let collider = collider.mass(float(settings.mass)).friction(float(settings.friction));
        handles.push(world.insert(body, collider).0);
    }
    let start = Instant::now();
    (0..TICKS).for_each(|_| world.step());
    let time = start.elapsed().as_nanos() as f64 / f64::from(TICKS);
    let ends = handles.iter().map(|&handle| {
        let place = world.bodies[handle].translation().to_array();
        Vec3::from_array(place.map(|each| Fx::from_f64_bits(f64::from(each).to_bits())))
            + course.centre
    });
    Ok((time, ends.collect()))
}
