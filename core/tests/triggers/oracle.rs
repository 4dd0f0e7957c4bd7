//! Random moves and turns, against floats that look hundreds of times a tick.

use lockstride::body::BodyShape;
use lockstride::collision::{Collider, Shape};
use lockstride::math::{Pose, Quat, Rng, Vec3};
use lockstride::world::{Outcome, Prefab, Sim, TickInput, World};

use crate::geometry::Solid;
use crate::stage::*;

const LOOKS: u32 = 400;
/// More than anything goes in half the time between two looks.
const DOUBT: f64 = 0.02;
const TRIGGERS: [&str; 2] = ["a", "b"];

fn between(dice: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * dice.below(1000) as f64 / 1000.0
}

fn any_solid(dice: &mut Rng, most: f64, offset: f64) -> Solid {
    let [x, y, z] = [(); 3].map(|()| between(dice, 0.03, most));
    let offset = [(); 3].map(|()| between(dice, -offset, offset));
    match dice.below(4) {
        0 => Solid { half: [0.0; 3], radius: x, offset },
        1 => Solid { half: [0.0, y, 0.0], radius: x / 2.0, offset },
        2 => Solid { half: [0.03, y, z], radius: 0.0, offset },
        _ => Solid { half: [x, y, z], radius: 0.0, offset },
    }
}

fn collider_of(solids: &[Solid]) -> Collider {
    let part = |&Solid { half: [x, y, z], radius, offset }: &Solid| {
        let shape = match radius > 0.0 {
            true => Shape::capsule(fx(radius), fx(radius) * 2 + fx(2.0 * y)).unwrap(),
            false => cuboid(2.0 * x, 2.0 * y, 2.0 * z),
        };
        (shape, at(offset[0], offset[1], offset[2]))
    };
    compound(&solids.iter().map(part).collect::<Vec<_>>())
}

fn any_visitor(dice: &mut Rng) -> (Prefab, Vec<Solid>) {
    let solid @ Solid { half: [x, y, z], radius, .. } = any_solid(dice, 0.5, 0.0);
    let round =
        |half, lift| vec![Solid { half: [0.0, half, 0.0], radius: 0.5, offset: [0.0, lift, 0.0] }];
    let body = match radius > 0.0 {
        true => BodyShape::Capsule { radius: fx(radius), height: fx(radius) * 2 + fx(2.0 * y) },
        false => BodyShape::Cuboid { size: v(x, y, z) * 2 },
    };
    let parts = vec![any_solid(dice, 0.5, 0.5), solid];
    match dice.below(6) {
        0 => (person("it"), round(0.5, 1.0)),
        1 => (roller("it"), round(0.0, 0.0)),
        2 => (Prefab::new("it").collider(collider_of(&parts)).detected_by_triggers(), parts),
        3 => (Prefab::new("it").trigger(collider_of(&parts)).detected_by_triggers(), parts),
        _ => (Prefab::new("it").body(weightless(body)), vec![solid]),
    }
}

/// Sends each thing toward a random point near the origin, or leaves it be.
fn stir(sim: &mut Sim) -> Outcome {
    for name in ["it", "a", "b"] {
        let (id, dice) = (id(sim, name), &mut Rng::new(sim.random().next_u64()));
        let pose = sim.pose(id).unwrap();
        let by = dice.direction() * dice.next_fx() * fx(2.5) - pose.position;
        let (axis, angle) = (dice.direction(), dice.next_fx() * i32::from(dice.below(3) > 0));
        go(sim, name, if dice.below(4) > 0 { by } else { Vec3::ZERO })?;
        if sim.body(id).is_some() {
            sim.set_body_angular_velocity(id, axis * angle * 50)?;
        } else if sim.character(id).is_none() {
            sim.set_rotation(id, Quat::from_axis_angle(axis, angle * 2) * pose.rotation)?;
        }
    }
    Ok(())
}

/// What the looks at one pair show.
struct Verdict {
    /// The changes between surely out and surely in, each with the first and last look in doubt.
    changes: Vec<[u32; 2]>,
    /// Whether there can be no others.
    is_sure: bool,
    ends_inside: Option<bool>,
}

fn judge(mut is_inside: bool, clearance: impl Fn(f64) -> f64) -> Verdict {
    let mut verdict = Verdict { changes: Vec::new(), is_sure: true, ends_inside: None };
    let (mut last_sure, mut last) = (None, None);
    for look in 0..=LOOKS {
        let clearance = clearance(f64::from(look) / f64::from(LOOKS));
        verdict.ends_inside = (clearance.abs() > DOUBT).then_some(clearance < 0.0);
        // In doubt, anything but a steady passage to the other side is a graze.
        let is_in_doubt = |clearance: f64| clearance.abs() <= DOUBT;
        if let Some(last) =
            last.replace(clearance).filter(|&it| is_in_doubt(it) || is_in_doubt(clearance))
        {
            verdict.is_sure &= if is_inside { clearance - last } else { last - clearance } > 1e-4;
        }
        let Some(now) = verdict.ends_inside else { continue };
        let since = last_sure.replace(look).map_or(0, |it| it + 1);
        verdict.changes.extend((now != is_inside).then_some([since, look]));
        is_inside = now;
    }
    verdict.is_sure &= verdict.ends_inside.is_some();
    verdict
}

#[test]
fn sweeps_agree_with_fine_substeps_and_roll_back() {
    let (mut sure, mut passes, mut ordered) = (0, 0, 0);
    for seed in 0..60 {
        let dice = &mut Rng::new(seed);
        let (prefab, visitor) = any_visitor(dice);
        let shapes = TRIGGERS
            .map(|_| (0..=dice.below(2)).map(|_| any_solid(dice, 1.0, 1.0)).collect::<Vec<_>>());
        let stage = Stage::default().many("it", prefab, &[at(0.0, 0.0, 0.0)]).act(stir);
        let stage = TRIGGERS.into_iter().zip(&shapes).fold(stage, |stage, (name, solids)| {
            let pose = Pose::at(dice.direction() * 2);
            stage.with(name, |name| Prefab::new(name).trigger(collider_of(solids)), pose)
        });
        let mut world = World::new(&stage.game(), seed).unwrap();
        let (start, mut is_inside) = (world.snapshot().clone(), [false; 2]);
        for tick in 1..=12 {
            let before = world.snapshot().clone();
            let heard = step(&mut world, "it");
            let ends = |name| [&before, &*world].map(|it| it.pose(id(it, name)).unwrap());
            let (own, case) = (ends("it"), format!("seed {seed}, tick {tick}: {heard}"));
            let first_enters = [0, 1].map(|index| {
                let (name, other) = (TRIGGERS[index], ends(TRIGGERS[index]));
                let was_inside = is_inside[index];
                let verdict = judge(was_inside, |share| {
                    let pairs =
                        visitor.iter().flat_map(|a| shapes[index].iter().map(move |b| (a, b)));
                    let gap = |(a, b): (&Solid, &Solid)| {
                        a.between(own, share).clearance(&b.between(other, share))
                    };
                    pairs.map(gap).fold(f64::MAX, f64::min)
                });
                let mut count = 0;
                for word in heard.split(' ').filter(|word| word.ends_with(name)) {
                    (is_inside[index], count) = (!is_inside[index], count + 1);
                    assert_eq!(word.starts_with('+'), is_inside[index], "{case}");
                }
                assert!(verdict.ends_inside.is_none_or(|it| it == is_inside[index]), "{case}");
                assert!(count >= verdict.changes.len(), "{name} was missed: {case}");
                assert!(
                    count == verdict.changes.len() || !verdict.is_sure,
                    "{name} was invented: {case}"
                );
                sure += u32::from(verdict.is_sure);
                passes += u32::from(verdict.is_sure && count >= 2);
                verdict.changes.get(usize::from(was_inside)).copied().filter(|_| verdict.is_sure)
            });
            if let [Some(a), Some(b)] = first_enters
                && (a[1] < b[0] || b[1] < a[0])
            {
                assert_eq!(heard.find("+a") < heard.find("+b"), a[1] < b[0], "{case}");
                ordered += 1;
            }
        }
        let hash = world.hash();
        world.restore(&start).unwrap();
        (0..12).for_each(|_| world.step(&TickInput::new(world.game())).unwrap());
        assert_eq!(world.hash(), hash, "seed {seed}");
    }
    assert!(sure > 1000 && passes > 50 && ordered > 20, "{sure} {passes} {ordered}");
}

#[test]
fn among_obstacles_nothing_enters_a_trigger_in_a_wall_or_misses_one_across_the_yard() {
    let mut crossings = 0;
    for seed in 0..24 {
        let dice = &mut Rng::new(seed);
        let (mut stage, mut cores) = (Stage::default().floor(), Vec::new());
        for spot in 0..16 {
            let [x, y, z] = [(); 3].map(|()| between(dice, 0.4, 2.0));
            let place =
                v(f64::from(spot % 4) * 4.0 - 6.0, y / 2.0, f64::from(spot / 4) * 4.0 - 6.0);
            let pose = Pose::new(place, yaw(between(dice, 0.0, 90.0)));
            stage = stage.wall(cuboid(x, y, z), pose);
            cores.push((cuboid(x - 0.2, y - 0.2, z - 0.2), pose));
        }
        let mut world = stage
            .with("it", [person, roller, ball][seed as usize % 3], at(0.0, 1.0, 0.0))
            .with("core", |name| Prefab::new(name).trigger(compound(&cores)), Pose::IDENTITY)
            .with("line", |name| zone(name, cuboid(0.01, 90.0, 90.0)), at(0.7, 0.0, 0.0))
            .act(|sim| {
                let position = sim.pose(id(sim, "it")).unwrap().position;
                let goal = sim.random().direction() * 7;
                go(sim, "it", Vec3 { y: goal.y / 4, ..goal } - position)
            })
            .start();
        for _ in 0..40 {
            let side = |world: &World| {
                let x = world.pose(id(world, "it")).unwrap().position.x - fx(0.7);
                i32::from(x > fx(0.6)) - i32::from(x < fx(-0.6))
            };
            let (before, heard) = (side(&world), step(&mut world, "it"));
            assert!(!heard.contains("core"), "seed {seed}, tick {}", world.tick());
            if before * side(&world) < 0 {
                // It may be turned back and forth by what it meets.
                assert!(heard.starts_with("+line") && heard.ends_with("-line"), "seed {seed}");
                crossings += 1;
            }
        }
    }
    assert!(crossings > 200, "{crossings}");
}
