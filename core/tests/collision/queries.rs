//! Queries, held to brute force.

use lockstride::collision::{ColliderId, Filter, Hit, QueryShape};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use support::oracle::{Obstacle, add_scaled, dot, length, sub};
use support::random_scene::{SceneRng, seeds};
use support::shorthand::{V, float, floats, fx, vec3};
use support::stage::*;

pub(crate) const CLOSE: f64 = 2e-5;

/// A random stage, and all that is in it by id, in order.
fn scene(random: &mut SceneRng) -> (Stage, Vec<(ColliderId, Obstacle)>) {
    let obstacle = |random: &mut SceneRng| {
        random.obstacle(4.0, 7.0).on(random.0.below(3) as u8, random.0.next_u64())
    };
    let fixed: Vec<_> = (0..14).map(|_| obstacle(random)).collect();
    let mut stage = Stage::new(&fixed);
    let mut all: Vec<_> = (0..).map(ColliderId::Level).zip(fixed).collect();
    for id in (Stage::FIRST_PLATFORM..).take(4) {
        all.push((ColliderId::Moving(id), obstacle(random)));
        stage = stage.platform(all.last().unwrap().1.clone(), [0.0; 3], [0.0; 3]);
    }
    for id in 0..3 {
        let feet = random.point(5.0);
        let figure = Obstacle::capsule(0.5, 2.0)
            .at(add_scaled(feet, [0.0, 1.0, 0.0], 1.0))
            .on(id as u8, id + 5);
        stage = stage.custom(feet, |it, _| it.surface = figure.surface);
        all.push((ColliderId::Character(id), figure));
    }
    (stage, all)
}

/// Runs `check` on random scenes and filters, with the obstacles that each filter lets through.
pub(crate) fn with_scenes(
    check: impl Fn(&mut SceneRng, &Stage, Filter, &[&(ColliderId, Obstacle)]) -> bool,
) {
    let (mut found, mut missed) = (0, 0);
    for seed in seeds(12) {
        let mut random = SceneRng(Rng::new(seed));
        let (stage, all) = scene(&mut random);
        for _ in 0..40 {
            let (mask, ignored) =
                (random.pick(&[7, 7, 5, 2]), random.pick(&[1, Stage::FIRST_PLATFORM, 99]));
            let is_seen = |(id, obstacle): &&(ColliderId, Obstacle)| {
                mask >> obstacle.surface.layer & 1 != 0
                    && ![ColliderId::Moving(ignored), ColliderId::Character(ignored)].contains(id)
            };
            let seen: Vec<_> = all.iter().filter(is_seen).collect();
            let is_found =
                check(&mut random, &stage, Filter::ALL.layers(mask).ignoring(ignored), &seen);
            *if is_found { &mut found } else { &mut missed } += 1;
        }
    }
    assert!(found > 60 && missed > 30, "{found} found and {missed} missed");
}

fn nearest(obstacles: &[&(ColliderId, Obstacle)], ends: [V; 2]) -> f64 {
    obstacles.iter().fold(99.0, |least, (_, obstacle)| obstacle.distance(ends, least))
}

pub(crate) fn assert_on_surface(hit: &Hit, obstacles: &[&(ColliderId, Obstacle)]) {
    let (_, obstacle) =
        obstacles.iter().find(|(id, _)| *id == hit.collider).expect("the filter leaves it out");
    assert_eq!(hit.tag, obstacle.surface.tag);
    assert_near(obstacle.distance([floats(hit.point); 2], 1.0), 0.0, CLOSE);
    assert_near(length(floats(hit.normal)), 1.0, 1e-6);
}

#[test]
fn casts_stop_at_the_first_touch() {
    with_scenes(|random, stage, filter, obstacles| {
        let (start, limit) = (random.point(8.0), random.between(0.0, 20.0));
        let (radius, half) = (random.pick(&[0.0, 0.0, 0.05, 0.6]), random.pick(&[0.0, 1.0]));
        let ends = [start, add_scaled(start, random.point(1.0), half)];
        let aim = sub(random.point(3.0), start);
        let direction = aim.map(|each| each / length(aim));
        let hit = match (radius, half) {
            (0.0, 0.0) => stage.space.cast_ray(vec3(start), vec3(aim), fx(limit), filter),
            (_, 0.0) => {
                stage.space.cast_sphere(vec3(start), fx(radius), vec3(aim), fx(limit), filter)
            }
            _ => stage.space.cast_capsule(ends.map(vec3), fx(radius), vec3(aim), fx(limit), filter),
        };
        let gap_at = |moved: f64| {
            nearest(obstacles, ends.map(|end| add_scaled(end, direction, moved))) - radius
        };
        let travel = hit.map_or(limit, |hit| float(hit.distance));
        // Advancing by the gap skips nothing, so this shows that the way was free.
        let mut moved = 0.0;
        while moved < travel - 0.01 {
            let gap = gap_at(moved);
            assert!(gap > 1e-7, "a touch at {moved}, before {hit:?}");
            moved += gap;
        }
        if let Some(hit) = hit.filter(|_| travel > 0.0) {
            assert!(travel <= limit + CLOSE && dot(floats(hit.normal), direction) <= 0.0);
            assert_near(gap_at(travel), 0.0, CLOSE);
            assert_on_surface(&hit, obstacles);
        }
        assert!(travel > 0.0 || gap_at(0.0) < CLOSE);
        hit.is_some()
    });
}

#[test]
fn all_hits_are_what_each_collider_gives_alone_nearest_first() {
    with_scenes(|random, stage, filter, obstacles| {
        let (start, limit) = (vec3(random.point(8.0)), fx(random.between(0.0, 20.0)));
        let (aim, size) = (vec3(random.point(3.0)) - start, vec3(random.point(2.0)).map(Fx::abs));
        let shape = random.pick(&[
            QueryShape::point(start),
            QueryShape::sphere(start, size.x),
            QueryShape::capsule([start, start + size], size.x / 2),
            QueryShape::cuboid(Pose::new(start, Quat::from_euler(aim)), size),
        ]);
        let mut hits = Vec::new();
        stage.space.cast_all(&shape, aim, limit, filter, &mut hits);
        assert_eq!(hits.first().copied(), stage.space.cast(&shape, aim, limit, filter));
        assert!(hits.is_sorted_by_key(|hit| hit.distance));
        let mut count = 0;
        for (id, obstacle) in obstacles {
            let alone = Stage::new(std::slice::from_ref(obstacle)).space;
            let wanted = alone.cast(&shape, aim, limit, Filter::ALL);
            let found = hits.iter().find(|hit| hit.collider == *id);
            assert_eq!(found.is_some(), wanted.is_some(), "{id:?}");
            if let Some((found, wanted)) = found.zip(wanted) {
                assert_near(float(found.distance), float(wanted.distance), 10.0 * CLOSE);
                assert_eq!(found.tag, wanted.tag);
                count += 1;
            }
        }
        assert_eq!(hits.len(), count);
        count > 1
    });
}

#[test]
fn overlaps_list_each_collider_once_and_in_order() {
    with_scenes(|random, stage, filter, obstacles| {
        let [x, y, z] = random.point(7.0);
        let (start, radius, half) =
            ([x, y / 3.0, z], random.between(0.01, 1.5), random.pick(&[0.0, 2.0]));
        let ends = [start, add_scaled(start, random.point(1.0), half)];
        let mut hits = Vec::new();
        if half == 0.0 {
            stage.space.overlap_sphere(vec3(start), fx(radius), filter, &mut hits);
        } else {
            stage.space.overlap_capsule(ends.map(vec3), fx(radius), filter, &mut hits);
        }
        let gaps =
            obstacles.iter().map(|(id, obstacle)| (*id, obstacle.distance(ends, 9.0) - radius));
        let wanted: Vec<_> = gaps.filter(|(_, gap)| *gap <= 0.0).collect();
        assert_eq!(
            hits.iter().map(|hit| hit.collider).collect::<Vec<_>>(),
            wanted.iter().map(|each| each.0).collect::<Vec<_>>()
        );
        for (hit, (_, gap)) in hits.iter().zip(wanted).filter(|(_, (_, gap))| gap + radius > CLOSE)
        {
            assert_near(float(hit.distance), gap, CLOSE);
            assert_on_surface(hit, obstacles);
        }
        !hits.is_empty()
    });
}

#[test]
fn the_closest_point_is_the_closest() {
    with_scenes(|random, stage, filter, obstacles| {
        let [x, y, z] = random.point(7.0);
        let (point, limit) = ([x, y / 3.0, z], random.pick(&[0.5, 90.0]));
        let hit = stage.space.closest_point(vec3(point), fx(limit), filter);
        let wanted = nearest(obstacles, [point; 2]);
        assert_eq!(hit.is_some(), wanted <= limit);
        if let Some(hit) = hit {
            assert_near(float(hit.distance), wanted, CLOSE);
            assert_near(
                length(sub(add_scaled(floats(hit.point), floats(hit.normal), wanted), point)),
                0.0,
                CLOSE,
            );
            assert_on_surface(&hit, obstacles);
        }
        hit.is_some()
    });
}

#[test]
fn no_ray_slips_between_triangles() {
    let space = Stage::new(&[Obstacle::mesh(&[[
        [-900.0, -90.0, -900.0],
        [900.0, 90.0, -900.0],
        [900.0, 90.0, 900.0],
        [-900.0, -90.0, 900.0],
    ]])])
    .space;
    for (x, z) in
        (-7..8).flat_map(|x| (-7..8).map(move |z| (f64::from(x) * 112.5, f64::from(z) * 112.5)))
    {
        let (origin, target) = ([31.0, 4000.0, -17.0], [x, x / 10.0, z]);
        let hit =
            space.cast_ray(vec3(origin), vec3(sub(target, origin)), Fx::MAX, Filter::ALL).unwrap();
        assert_near(length(sub(floats(hit.point), target)), 0.0, 1e-4);
    }
}

#[test]
fn ties_go_to_the_lowest_id_and_triggers_count_only_when_asked() {
    let slab = Obstacle::block([-1.0, -1.0, -1.0], [1.0, 0.0, 1.0]);
    let mut stage =
        Stage::new(&[slab.clone(), slab.clone()]).platform(slab.clone(), [0.0; 3], [0.0; 3]);
    stage.space.set_collider(7, &slab.collider().into_trigger(), slab.at([0.0, 1.0, 0.0]).pose);
    let (from, mut hits) = (QueryShape::point(vec3([0.0, 5.0, 0.0])), Vec::new());
    stage.space.cast_all(&from, -Vec3::UP, Fx::MAX, Filter::ALL.with_triggers(), &mut hits);
    let [trigger, platform] = [7, Stage::FIRST_PLATFORM].map(ColliderId::Moving);
    let order: Vec<_> = hits.iter().map(|hit| hit.collider).collect();
    assert_eq!(order, [trigger, ColliderId::Level(0), ColliderId::Level(1), platform]);
    let mut first = |filter, off: Option<u32>| {
        off.map(|index| stage.space.set_level_collider_enabled(index, false));
        stage.space.cast_ray(vec3([0.0, 5.0, 0.0]), -Vec3::UP, Fx::MAX, filter).unwrap().collider
    };
    assert_eq!(first(Filter::ALL.with_triggers(), None), ColliderId::Moving(7));
    assert_eq!(first(Filter::ALL, None), ColliderId::Level(0));
    assert_eq!(first(Filter::ALL, Some(0)), ColliderId::Level(1));
    assert_eq!(first(Filter::ALL, Some(1)), ColliderId::Moving(Stage::FIRST_PLATFORM));
}

/// Overflow checks are on.
#[test]
fn any_numbers_are_safe_to_ask_about() {
    let mut random = SceneRng(Rng::new(3));
    let (stage, _) = scene(&mut random);
    let mut hits = Vec::new();
    for _ in 0..3000 {
        let mut number = || {
            random.pick(&[
                Fx::MIN,
                Fx::MAX,
                Fx::ZERO,
                Fx::ZERO,
                Fx::from_raw(1),
                Fx::ONE,
                fx(-40_000.0),
            ])
        };
        let [a, b, direction] = [(); 3].map(|()| Vec3::new(number(), number(), number()));
        let (radius, limit) = (number(), number());
        let rotation = Quat::from_array([(); 4].map(|()| number()));
        let cuboid = QueryShape::cuboid(Pose::new(a, rotation), b);
        stage.space.cast_all(&cuboid, direction, limit, Filter::ALL, &mut hits);
        stage.space.overlap(&cuboid, Filter::ALL, &mut hits);
        let hit = stage.space.cast_capsule([a, b], radius, direction, limit, Filter::ALL);
        assert!(
            hit.is_none_or(|hit| direction != Vec3::ZERO && hit.distance <= limit.max(Fx::ZERO))
        );
        stage.space.cast_ray(a, direction, limit, Filter::ALL);
        stage.space.closest_point(a, limit, Filter::ALL);
        stage.space.overlap_capsule([a, b], radius, Filter::ALL, &mut hits);
    }
}
