//! Random shapes and mechanisms, dropped in a closed room at many tick rates. Nothing may end inside
//! anything, come apart or gain energy, and a rollback may change nothing.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::collision::{Collider, LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Rng, Vec3};
use lockstride::world::{Joint, JointKind, ObjectId, World};
use support::random_scene::seeds;

use crate::stage::*;

const RATES: [u32; 6] = [20, 30, 50, 60, 128, 240];
const ROOM: f64 = 7.0;
const BODIES: usize = 12;

/// A convex piece of a body: all that is within a radius of the hull of some points.
type Piece = (Vec<Vec3>, Fx);

struct Thing {
    pieces: Vec<Piece>,
    mass: f64,
    /// About its own axes. It is given, so that the energy does not rest on what is under test.
    inertia: Vec3,
}

fn any_piece(dice: &mut Rng, most: f64) -> (Shape, Piece) {
    let size = Vec3::ZERO.map(|_| dice.range_fx(fx(most / 5.0), fx(most)));
    let (radius, end) = (size.x / 3, Vec3::UP * size.y / 3);
    match dice.below(4) {
        0 => (Shape::sphere(radius).unwrap(), (vec![Vec3::ZERO], radius)),
        1 => (Shape::capsule(radius, (radius + end.y) * 2).unwrap(), (vec![end, -end], radius)),
        2 => {
            let corner = |bits: i32| {
                Vec3::from_array([1, 2, 4].map(|bit| Fx::from(2 * (bits & bit).signum() - 1)))
            };
            (
                Shape::cuboid(size).unwrap(),
                ((0..8).map(|bits| corner(bits).scale(size) / 2).collect(), Fx::ZERO),
            )
        }
        _ => {
            let points: Vec<Vec3> =
                (0..14).map(|_| dice.direction().scale(size) * fx(0.6)).collect();
            (Shape::convex_hull(&points).unwrap(), (points, Fx::ZERO))
        }
    }
}

/// One piece or a compound of three, within 0.75 m of its origin.
fn add_thing(stage: &mut Stage, dice: &mut Rng, pose: Pose, restitution: Fx) -> Thing {
    let (count, mut parts, mut pieces) =
        ([1, 1, 3][dice.below(3) as usize], LevelBuilder::new(), vec![]);
    for _ in 0..count {
        let (shape, (points, radius)) = any_piece(dice, if count == 1 { 0.85 } else { 0.5 });
        let place =
            Pose::new(dice.direction() * fx(if count == 1 { 0.0 } else { 0.25 }), any_turn(dice));
        parts.add(&shape, place, Surface::default()).unwrap();
        pieces.push((points.into_iter().map(|it| place.transform_point(it)).collect(), radius));
    }
    let mut settings = BodySettings::new(BodyShape::Collider);
    settings.mass = fx(*dice.choose(&[0.5, 1.0, 3.0, 20.0]).unwrap());
    let inertia = Vec3::ZERO.map(|_| settings.mass * dice.range_fx(fx(0.03), fx(0.06)));
    (settings.inertia, settings.friction, settings.restitution) =
        (Some(inertia), dice.next_fx(), restitution);
    let collider = Collider::from_level(parts.build());
    stage.object(pose, |prefab| prefab.body(settings).collider(collider.clone()));
    stage.moving(dice.direction() * 6, dice.direction() * 8);
    Thing { pieces, mass: float(settings.mass), inertia }
}

/// Ties a body to the one before it in its row, or the first of a row to the world.
fn any_joint(dice: &mut Rng, [object, connected]: [ObjectId; 2], pose: Pose) -> Joint {
    let (anchor, axis) = (pose.rotation.inverse() * v(-0.75, 0.0, 0.0), dice.direction());
    let [least, most] = [-dice.next_fx(), dice.next_fx()];
    let joint = match dice.below(7) {
        0 => Joint::fixed(object, connected),
        1 => Joint::hinge(object, connected, axis),
        2 => Joint::hinge(object, connected, axis).with_limits(least, most),
        3 => Joint::slider(object, connected, axis).with_limits(least / 2, most / 2),
        4 => Joint::ball(object, connected, axis),
        5 => Joint::ball(object, connected, axis)
            .with_limits(least, most)
            .with_swing_limit(most + fx(0.2)),
        _ => Joint::wheel(object, connected, Vec3::RIGHT).with_limits(least / 4, most / 4),
    };
    joint.at(anchor)
}

fn scene(seed: u64, rate: u32) -> (Play, Vec<Thing>) {
    let (mut dice, mut stage) = (Rng::new(seed), Stage::default());
    stage.room(ROOM).game.tick_rate(rate);
    let restitution = fx([0.0, 0.0, 0.6][dice.below(3) as usize]);
    let things = (0..BODIES as u32).map(|index| {
        let [x, y, z] = [index % 4, index / 4, index / 4 % 2].map(f64::from);
        let pose = Pose::new(v(1.5 * x - 2.25, 1.6 * y + 2.0, 0.3 * z), any_turn(&mut dice));
        add_thing(&mut stage, &mut dice, pose, restitution)
    });
    let things = things.collect();
    (stage.start(), things)
}

/// In the first tick, and so between bodies that are moving apart.
fn tie_rows(play: &mut Play, seed: u64) {
    play.act(1, move |sim, ids| {
        let mut dice = Rng::new(seed);
        for index in (0..BODIES).filter(|&index| index % 4 > 0 || index == 8) {
            let connected = if index % 4 > 0 { ids[index - 1] } else { ObjectId::NONE };
            sim.create_joint(any_joint(
                &mut dice,
                [ids[index], connected],
                sim.pose(ids[index]).unwrap(),
            ))?;
        }
        Ok(())
    });
}

fn energy(play: &Play, things: &[Thing], rate: u32) -> f64 {
    let half_substep = 0.5 / f64::from(rate * 240_u32.div_ceil(rate));
    let of = |(index, thing): (usize, &Thing)| {
        let (body, centre) =
            (play.body(index), play.world.centre_of_mass(play.ids[index]).unwrap());
        let spin = play.pose(index).rotation.inverse() * body.angular_velocity();
        // A stored velocity is that of the last substep's middle, so the height is taken there too.
        let height = float(centre.y) - float(body.velocity().y) * half_substep;
        let moving = float(body.velocity().length_squared()) / 2.0;
        thing.mass * (moving + 10.0 * height) + float(spin.scale(thing.inertia).dot(spin)) / 2.0
    };
    things.iter().enumerate().map(of).sum()
}

/// How deep two pieces overlap, by a search for the direction that parts them most. A search that
/// misses it can only make this deeper.
fn depth(a: &Piece, b: &Piece, dice: &mut Rng) -> f64 {
    let reach = |piece: &Piece, along: Vec3| {
        piece.0.iter().map(|it| it.dot(along)).max().unwrap() + piece.1
    };
    let depth_along = |along: Vec3| reach(a, along) + reach(b, -along);
    let mut best = (b.0[0] - a.0[0]).normalize();
    let mut least = depth_along(best);
    for attempt in 0..6000 {
        if least < fx(0.002) {
            break;
        }
        let tried = (best + dice.direction() * 2 / (1 << (attempt % 10))).normalize();
        if tried != Vec3::ZERO && depth_along(tried) < least {
            (best, least) = (tried, depth_along(tried));
        }
    }
    float(least)
}

/// The deepest that a body is in a wall, or in another that it should collide with.
fn deepest(play: &Play, things: &[Thing]) -> f64 {
    let placed = |index: usize| {
        let pose = play.pose(index);
        things[index].pieces.iter().map(move |(points, radius)| -> Piece {
            (points.iter().map(|&it| pose.transform_point(it)).collect(), *radius)
        })
    };
    let (mut deepest, mut dice) = (0.0_f64, Rng::new(1));
    for (index, piece) in
        (0..BODIES).flat_map(|index| placed(index).map(move |piece| (index, piece)))
    {
        for point in &piece.0 {
            let out =
                (*point - v(0.0, ROOM / 2.0, 0.0)).abs().to_array().into_iter().max().unwrap();
            deepest = deepest.max(float(out + piece.1) - ROOM / 2.0);
        }
        let collides =
            |&other: &usize| !play.world.is_collision_ignored(play.ids[index], play.ids[other]);
        for other in (0..index).filter(collides).flat_map(placed) {
            deepest = deepest.max(depth(&piece, &other, &mut dice));
        }
    }
    deepest
}

/// The widest gap across a joint, but for any along its own travel.
fn widest_gap(world: &World) -> f64 {
    let gap = |id| {
        let (status, kind) = (world.joint_status(id).unwrap(), world.joint(id).unwrap().kind);
        let offset = status.connected_frame.inverse_transform_point(status.frame.position);
        float(match kind {
            JointKind::Slider => Vec3 { x: Fx::ZERO, ..offset }.length(),
            JointKind::Wheel => Vec3 { y: Fx::ZERO, ..offset }.length(),
            _ => offset.length(),
        })
    };
    world.all_joints().map(gap).fold(0.0, f64::max)
}

/// Plays each scene for 4 s. With `--nocapture` it prints the worst figures.
fn play_scenes(has_joints: bool) {
    let (mut worst, mut faults) = ([0.0_f64; 3], vec![]);
    for (seed, rate) in seeds(RATES.len() as u64).zip(RATES.into_iter().cycle()) {
        let (mut play, things) = scene(seed, rate);
        let start = energy(&play, &things, rate);
        if has_joints {
            tie_rows(&mut play, seed);
        }
        // Joints and contacts are stiff springs that hold some energy for a moment. So each half
        // second's greatest energy is compared with the last one's.
        let (mut peak, mut gain, mut gap) = (start, 0.0_f64, 0.0_f64);
        for _ in 0..8 {
            let (before, last_peak) = (play.world.snapshot().clone(), std::mem::take(&mut peak));
            for _ in 0..rate / 2 {
                peak = peak.max(energy(play.run(1), &things, rate));
                gap = gap.max(widest_gap(&play.world));
            }
            gain = gain.max((peak - last_peak) / start);
            // Another world, with none of this one's caches, goes the same way.
            if seed % 4 == u64::from(has_joints) {
                let first = std::mem::replace(&mut play.world, World::from_snapshot(&before));
                assert_eq!(play.run(rate / 2).world.differences(&first, 3), [], "seed {seed}");
            }
        }
        let found = [deepest(&play, &things), gain, gap];
        if found.iter().zip([0.015, 0.002, 0.08]).any(|(&it, most)| it > most) {
            faults.push(format!("seed {seed} at {rate} Hz: {found:.4?}"));
        }
        worst = [0, 1, 2].map(|index| worst[index].max(found[index]));
    }
    println!("deepest overlap at the end, share of energy gained, widest joint: {worst:.4?}");
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn random_shapes_settle_apart_and_gain_no_energy() {
    play_scenes(false);
}

#[test]
fn random_mechanisms_hold_together_and_gain_no_energy() {
    play_scenes(true);
}
