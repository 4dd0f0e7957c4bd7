//! Contacts against a search over many directions for the one that parts two shapes the most.

use super::*;
use crate::body::{BodyShape, Form, Turn};
use crate::collision::{LevelBuilder, Shape, Space, Surface};
use crate::math::{Fx, Pose, Quat, Rng, Vec3};

const MILLIMETRE: i64 = METRE / 1000;
const AT_REST: Outlook = Outlook { travel: Point::ZERO, margin: SLOP, slack: 5 * MILLIMETRE };

fn any_body(dice: &mut Rng) -> Placed {
    let size = Vec3::ZERO.map(|_| dice.range_fx(Fx::HALF, Fx::from_int(2)));
    let shape = match dice.below(3) {
        0 => BodyShape::Sphere { radius: size.x / 2 },
        1 => BodyShape::Capsule { radius: size.x / 4, height: size.x / 2 + size.y },
        _ => BodyShape::Cuboid { size },
    };
    let turn = Turn::of(Quat::from_axis_angle(dice.direction(), dice.next_fx() * 6));
    Placed { form: Form::of(shape), centre: Point::ZERO, axes: turn.axes() }
}

/// Brings a body from afar until it is about 10 mm into a shape that has this support function.
/// Returns the gap that a search then finds, which is never more than the true one.
fn bring_near(
    body: &mut Placed,
    dice: &mut Rng,
    edges: [Vec3; 3],
    support: impl Fn(Unit) -> i64,
) -> i64 {
    // Flat-sided shapes are furthest apart across two of their edges.
    let edges = [edges, body.axes.map(Unit::vector)].concat();
    let across =
        edges.iter().flat_map(|a| edges.iter().filter_map(|&b| a.cross(b).try_normalize()));
    let across: alloc::vec::Vec<Vec3> = across.collect();
    let mut best = dice.direction();
    body.centre = Point::of(best * 5);
    let mut gap = 0;
    for round in 0..4 {
        if round > 0 {
            let normal = Unit::of(best).unwrap();
            body.centre = body.centre - normal.times(gap + 10 * MILLIMETRE);
        }
        let gap_along = |direction: Vec3| {
            let normal = Unit::of(direction).unwrap();
            body.centre.along(normal) - body.extent(normal) - support(normal)
        };
        best = across.iter().copied().chain([best]).max_by_key(|&it| gap_along(it)).unwrap();
        gap = gap_along(best);
        for attempt in 0..400 {
            let tried = (best + dice.direction() / (1 << (attempt % 12))).normalize();
            if tried != Vec3::ZERO && gap_along(tried) > gap {
                (best, gap) = (tried, gap_along(tried));
            }
        }
    }
    gap
}

#[track_caller]
fn check(patch: &Patch, body: &Placed, gap: i64, support: impl Fn(Unit) -> i64) {
    let error = patch.least_gap() - gap;
    assert!(error.abs() < 6 * MILLIMETRE, "{error}: {patch:?} on {body:?}");
    // Its plane holds the two nearly as far apart as any does.
    let normal = patch.normal;
    let parted = body.centre.along(normal) - body.extent(normal) - support(normal);
    assert!(parted > gap - body.form.reach / 4, "{parted}: {patch:?} on {body:?}");
    assert!(patch.spots.iter().all(|spot| spot.arm.length() <= body.form.reach + 2 * MILLIMETRE));
}

#[test]
fn two_bodies_that_just_overlap_have_a_contact_of_that_depth() {
    let mut dice = Rng::new(1);
    for _ in 0..250 {
        let (mut body, other) = (any_body(&mut dice), any_body(&mut dice));
        let support = |normal| other.extent(normal);
        let gap = bring_near(&mut body, &mut dice, other.axes.map(Unit::vector), support);
        check(&collide(&body, &other, &AT_REST).unwrap(), &body, gap, support);
    }
}

#[test]
fn so_have_a_body_and_a_triangle() {
    let (mut dice, mut survey) = (Rng::new(2), Survey::default());
    for _ in 0..250 {
        let corners = [(); 3].map(|()| dice.direction() * dice.range_fx(Fx::HALF, 3.into()));
        let mut level = LevelBuilder::new();
        let triangle = Shape::mesh(&corners, &[[0, 1, 2]]).unwrap();
        level.add(&triangle, Pose::IDENTITY, Surface::default()).unwrap();
        let (space, mut body) = (Space::new(level.build()), any_body(&mut dice));
        let support = |normal| corners.iter().map(|&it| Point::of(it).along(normal)).max().unwrap();
        let edges = [0, 1, 2].map(|edge| corners[edge] - corners[(edge + 1) % 3]);
        let (gap, mut count) = (bring_near(&mut body, &mut dice, edges, support), 0);
        let scenery = Scenery { parts: space.scene.level_body(), mask: u32::MAX };
        survey.visit(&scenery, &body, &AT_REST, |_, patch| {
            check(patch, &body, gap, support);
            count += 1;
        });
        assert_eq!(count, 1, "{corners:?} and {body:?}");
    }
}
