//! Contacts against brute force: SAT over every face and every pair of edges.

extern crate std;

use alloc::vec::Vec;

use super::*;
use crate::body::Rotation;
use crate::body::hull::Hull;
use crate::body::mass::MassProperties;
use crate::body::polytope::widen;
use crate::body::shape::ConvexShape;
use crate::collision::{Convex, LevelBuilder, Shape, Space, Surface};
use crate::math::{Fx, Pose, Quat, Rng, Vec3};

const MILLIMETRE: i64 = METRE / 1000;
const AT_REST: RelativeSweep =
    RelativeSweep { travel: Point::ZERO, margin: SPECULATIVE_DISTANCE, slop: 5 * MILLIMETRE };

/// A rock of random points, or a prism with many sides.
fn any_hull(random: &mut Rng) -> Hull {
    let size = Vec3::ZERO.map(|_| random.range_fx(Fx::from_ratio(1, 4), Fx::ONE));
    let points: Vec<Vec3> = if random.below(4) == 0 {
        let rim = |step: i32| Quat::from_yaw_degrees((step * 40).into()) * Vec3::from_ints(1, 0, 0);
        (0..9).flat_map(|step| [rim(step) + Vec3::UP, rim(step) + Vec3::DOWN]).collect()
    } else {
        (0..5 + random.below(8)).map(|_| random.direction()).collect()
    };
    let shape = Shape::convex_hull(&points.iter().map(|it| it.scale(size)).collect::<Vec<_>>());
    let shape = shape.unwrap();
    let Some(Convex::Hull { points, triangles }) = shape.as_convex() else { unreachable!() };
    let centre = MassProperties::of_hull(&points, triangles).centre;
    Hull::new(&points.iter().map(|&it| it - centre).collect::<Vec<_>>(), triangles)
}

/// Half of them are `hull`.
fn any_body<'a>(random: &mut Rng, hull: &'a Hull) -> PlacedShape<'a> {
    let half = Point::of(Vec3::ZERO.map(|_| random.range_fx(Fx::from_ratio(1, 4), Fx::ONE)));
    let (shape, hull) = match random.below(6) {
        0 => (ConvexShape::capsule(half.x, 0), None),
        1 => (ConvexShape::capsule(half.x / 2, half.y), None),
        2 => (ConvexShape::cuboid(half), None),
        _ => (ConvexShape::of_hull(hull), Some(hull)),
    };
    let turn = Rotation::of(Quat::from_axis_angle(random.direction(), random.next_fx() * 6));
    PlacedShape { shape, centre: Point::ZERO, axes: turn.axes(), hull }
}

/// A convex shape as the oracle sees it: the corners, edges and face normals of its core, and a radius.
struct Solid {
    corners: Vec<Point>,
    edges: Vec<[Point; 2]>,
    normals: Vec<Unit>,
    radius: i64,
}

impl Solid {
    fn of(body: &PlacedShape) -> Self {
        let buffer = &mut Default::default();
        let (polytope, turn) = (body.polytope(buffer), body.turn());
        let corners: Vec<Point> =
            polytope.vertices.iter().map(|&it| body.centre + turn.offset_out(widen(it))).collect();
        let edges = polytope.edges.iter().map(|it| it.ends.map(|end| corners[usize::from(end)]));
        let normals = polytope.faces.iter().map(|it| turn.unit_out(it.normal)).collect();
        Self { edges: edges.collect(), corners, normals, radius: body.shape.radius }
    }

    fn triangle(corners: [Point; 3]) -> Self {
        let [a, b, c] = corners;
        let normals = Unit::of_wide((b - a).cross(c - a)).into_iter().collect();
        Self { corners: corners.into(), edges: [[a, b], [b, c], [c, a]].into(), normals, radius: 0 }
    }

    fn separation_along(&self, other: &Self, normal: Unit) -> i64 {
        let own = self.corners.iter().map(|it| it.along(normal)).min().unwrap();
        let theirs = other.corners.iter().map(|it| it.along(normal)).max().unwrap();
        own - theirs - self.radius - other.radius
    }

    /// The greatest separation along any direction that holds for all of `travel`, with that direction.
    /// It tries every axis that two features, or a feature and the travel, can give.
    fn separation(&self, other: &Self, travel: Point) -> (i64, Unit) {
        let sides = |solid: &Self| solid.edges.iter().map(|[a, b]| *b - *a).collect::<Vec<_>>();
        let (mut own, theirs) = (sides(self), sides(other));
        let mut axes = [self.normals.clone(), other.normals.clone()].concat();
        axes.extend(own.iter().filter_map(|it| Unit::of_wide(it.cross(travel))));
        own.push(travel);
        let pairs = own.iter().flat_map(|a| theirs.iter().map(|&b| a.cross(b)));
        axes.extend(pairs.filter_map(Unit::of_wide));
        if self.radius + other.radius > 0 {
            let directions = own.iter().chain(&theirs).filter_map(|it| it.direction_and_length());
            let mut directions: Vec<Unit> = directions.map(|it| it.0).collect();
            directions.sort_by_key(|it| it.to_array());
            directions.dedup();
            let starts = self.corners.iter().flat_map(|&it| [it, it + travel]);
            let mut offsets: Vec<Point> =
                starts.flat_map(|a| other.corners.iter().map(move |&b| a - b)).collect();
            offsets.sort_by_key(|it| it.to_array());
            offsets.dedup();
            for offset in offsets {
                let across = directions.iter().map(|&it| offset - it.times(offset.along(it)));
                axes.extend(
                    across.chain([offset]).filter_map(|it| Some(it.direction_and_length()?.0)),
                );
            }
        }
        let least =
            |normal: Unit| self.separation_along(other, normal) + travel.along(normal).min(0);
        let both_ways = axes.into_iter().flat_map(|axis| [axis, -axis]);
        both_ways.map(|normal| (least(normal), normal)).max_by_key(|it| it.0).unwrap()
    }
}

/// Brings a body from afar until it clears a solid by about `gap`, all along `travel`. Returns by how
/// much it does.
fn bring_near(body: &mut PlacedShape, other: &Solid, travel: Point, gap: i64, from: Vec3) -> i64 {
    body.centre = Point::of(from * 5) - travel.map(|each| each / 2);
    // Beside a sharp tip, each move gains little.
    for _ in 0..500 {
        let (separation, normal) = Solid::of(body).separation(other, travel);
        if (separation - gap).abs() < MILLIMETRE {
            return separation;
        }
        body.centre = body.centre - normal.times(separation - gap);
    }
    panic!("it never came near: {body:?}")
}

type Collide<'a> = &'a mut dyn FnMut(&PlacedShape, &RelativeSweep) -> Vec<ContactManifold>;

/// Gives `check` random bodies, each with another body or a triangle, and a way to collide the two.
fn with_random_pairs(count: u64, check: impl Fn(&mut Rng, PlacedShape, &Solid, Collide<'_>)) {
    for seed in 0..count {
        std::println!("seed {seed}");
        let random = &mut Rng::new(seed);
        let hulls = [any_hull(random), any_hull(random)];
        let (body, other) = (any_body(random, &hulls[0]), any_body(random, &hulls[1]));
        if seed % 3 > 0 {
            check(random, body, &Solid::of(&other), &mut |body, sweep| {
                collide(body, &other, sweep).into_iter().collect()
            });
            continue;
        }
        let corners = [(); 3].map(|()| random.direction() * random.range_fx(Fx::HALF, 3.into()));
        let mut level = LevelBuilder::new();
        let triangle = Shape::mesh(&corners, &[[0, 1, 2]]).unwrap();
        level.add(&triangle, Pose::IDENTITY, Surface::default()).unwrap();
        let space = Space::new(level.build());
        let statics = StaticGeometry { colliders: space.broad_phase().level(), mask: u32::MAX };
        check(random, body, &Solid::triangle(corners.map(Point::of)), &mut |body, sweep| {
            let mut found = Vec::new();
            let keep = |_, manifold: &mut ContactManifold| found.push(manifold.clone());
            StaticContactFinder::default().visit(&statics, body, sweep, keep);
            found
        });
    }
}

/// How far into a manifold's plane the travel would take the body.
fn blocked(manifold: &ContactManifold, sweep: &RelativeSweep) -> i64 {
    sweep.closing(manifold.normal) - manifold.min_separation()
}

fn any_sweep(random: &mut Rng) -> RelativeSweep {
    let travel = random.direction() * 8 / (1 << random.below(7));
    RelativeSweep { travel: Point::of(travel), ..AT_REST }
}

#[test]
fn two_shapes_that_just_overlap_have_a_contact_of_that_depth() {
    with_random_pairs(400, |random, mut body, other, collide| {
        let depth = bring_near(&mut body, other, Point::ZERO, -10 * MILLIMETRE, random.direction());
        let [manifold] = &collide(&body, &AT_REST)[..] else { panic!("not one: {body:?}") };
        let error = manifold.min_separation() - depth;
        assert!(error.abs() < 6 * MILLIMETRE, "{error}: {manifold:?} on {body:?}");
        // A face may stand in for the best axis, 8 degrees off it. That tilt acts over both shapes.
        let own = Solid::of(&body);
        let spans = own.corners.iter().flat_map(|&a| other.corners.iter().map(move |&b| a - b));
        let tilt = spans.map(Point::length).max().unwrap() / 7;
        let parted = own.separation_along(other, manifold.normal);
        assert!(parted > depth - tilt - AT_REST.slop, "{parted}: {manifold:?}");
        let reach = body.shape.outer_radius + 3 * MILLIMETRE;
        assert!(manifold.points.iter().all(|point| point.arm.length() <= reach));
    });
}

#[test]
fn no_plane_blocks_a_path_that_misses() {
    with_random_pairs(400, |random, mut body, other, collide| {
        let sweep = any_sweep(random);
        let gap = bring_near(&mut body, other, sweep.travel, 10 * MILLIMETRE, random.direction());
        assert!(gap > 5 * MILLIMETRE);
        for manifold in collide(&body, &sweep) {
            assert!(blocked(&manifold, &sweep) <= 0, "{manifold:?} on {body:?} in {sweep:?}");
        }
    });
}

#[test]
fn a_path_that_grazes_a_shape_is_blocked_where_it_first_touches() {
    with_random_pairs(400, |random, mut body, other, collide| {
        let sweep = any_sweep(random);
        bring_near(&mut body, other, sweep.travel, -20 * MILLIMETRE, random.direction());
        let manifolds = collide(&body, &sweep);
        let time = |it: &ContactManifold| {
            let gap = it.min_separation().max(0);
            (gap == 0 || blocked(it, &sweep) > 0)
                .then(|| (gap << 30) / sweep.closing(it.normal).max(1))
        };
        let time = manifolds.iter().filter_map(time).min();
        let time = time.unwrap_or_else(|| panic!("{manifolds:?} on {body:?} in {sweep:?}"));
        body.centre = body.centre + sweep.after(time);
        let (gap, _) = Solid::of(&body).separation(other, Point::ZERO);
        let is_touching = gap < 6 * MILLIMETRE && (time == 0 || gap > -8 * MILLIMETRE);
        assert!(is_touching, "{gap}: {manifolds:?} on {body:?} in {sweep:?}");
    });
}

#[test]
fn a_tilted_box_of_points_becomes_six_faces() {
    let turn = Quat::from_euler_degrees(Vec3::from_ints(20, 30, 40));
    let grid = |index: i32| Vec3::from_ints(index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1);
    let shape = Shape::convex_hull(&(0..27).map(|it| turn * grid(it)).collect::<Vec<_>>()).unwrap();
    let Some(Convex::Hull { points, triangles }) = shape.as_convex() else { unreachable!() };
    let hull = Hull::new(&points, triangles);
    let polytope = hull.polytope();
    let is_a_side = |it: &&crate::body::polytope::Face| {
        turn.axes().iter().any(|&axis| it.normal.dot(Unit::of(axis).unwrap()).abs() > ONE - 1024)
    };
    assert_eq!(polytope.faces.iter().filter(is_a_side).count(), 6);
}
