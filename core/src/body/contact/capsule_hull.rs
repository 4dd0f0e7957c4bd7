//! A sphere or a capsule against a hull: closest points, with conservative advancement.

use super::RelativeSweep;
use super::advancement::{ARRIVED, advance_to_impact};
use super::capsules::{ClosestFeature, PARALLEL, Segment};
use super::manifold::{ContactManifold, Polygon};
use super::placed_polytope::PlacedPolytope;
use super::sat::across;
use crate::body::polytope::{Edge, Face, Polytope};
use crate::body::shape::PlacedShape;
use crate::math::Transform;
use crate::math::units::{ONE, Point, Unit, div_ratio};

/// What of a hull is nearest.
#[derive(Clone, Copy)]
enum Part<'a> {
    Face(&'a Face),
    Edge(&'a Edge),
}

/// The work is done in the hull's axes.
pub(super) fn with_hull(
    body: &PlacedShape,
    other: &PlacedShape,
    offset: Point,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let (turn, buffer) = (other.turn(), &mut Default::default());
    let body = &PlacedShape { axes: [turn.unit_in(body.axes[1]); 3], ..*body };
    let sweep = &RelativeSweep { travel: turn.offset_in(sweep.travel), ..*sweep };
    let mut hull = PlacedPolytope { local: other.polytope(buffer), transform: Transform::IDENTITY };
    hull.transform.origin = turn.offset_in(offset);
    let (nearest, shift) = advance_to_impact(sweep, |shift| {
        let core = Segment::core_of(body).moved(shift - hull.transform.origin);
        let nearest = nearest_to_hull(&hull.local, &core);
        let separation = nearest.separation - body.shape.radius;
        ClosestFeature { separation, from: nearest.from - core.middle, ..nearest }
    })?;
    let ((face, cosine), edge) = match nearest.part {
        Part::Face(face) => ((face, ONE), None),
        Part::Edge(edge) => (hull.facing(edge, nearest.normal), Some(edge)),
    };
    let on_face = (cosine > PARALLEL && !body.shape.is_isotropic()).then(|| {
        let mut polygon = Polygon::new();
        body.incident_feature(face.normal, &mut polygon);
        hull.bear(face, (&mut polygon, body.shape.radius), shift, sweep)
    });
    let mut manifold = on_face.flatten().filter(|it| nearest.is_in(it, sweep)).or_else(|| {
        let edge = edge.map(|edge| (hull.segment(edge).moved(-shift), 0));
        nearest.manifold((body, shift), edge, sweep)
    });
    manifold.iter_mut().for_each(|it| it.turn(&turn));
    manifold
}

/// In the hull's coordinates, with no radius.
fn nearest_to_hull<'a>(hull: &Polytope<'a>, core: &Segment) -> ClosestFeature<Part<'a>> {
    let ends = [core.at(-core.half), core.at(core.half)];
    let heights = |face: &Face| {
        let first = hull.height(face, ends[0]);
        [first, if core.half == 0 { first } else { hull.height(face, ends[1]) }]
    };
    let (mut face, mut highest) = (&hull.faces[0], [i64::MIN; 2]);
    for other in hull.faces {
        let [a, b] = heights(other);
        if a.min(b) > highest[0].min(highest[1]) {
            (face, highest) = (other, [a, b]);
        }
    }
    let lower = usize::from(highest[1] < highest[0]);
    let (separation, from) = (highest[lower], ends[lower]);
    let on_face = ClosestFeature { normal: face.normal, separation, from, part: Part::Face(face) };
    if separation > 0 && hull.covers(face, from) {
        return on_face;
    } else if separation <= 0 && is_cut(hull.faces.iter().map(heights)) {
        return shallowest_exit(hull, core, on_face);
    }
    let mut nearest: Option<(i128, _, _)> = None;
    for edge in hull.edges {
        let start = hull.vertex(edge.ends[0]);
        let sees = |normal: &Unit| ends.iter().any(|&end| (end - start).along_exact(*normal) > 0);
        if hull.normals_of(edge).iter().any(sees) {
            let (from, to) = core.nearest_pair(&Segment::of_edge(hull, edge));
            let square = (from - to).dot(from - to);
            if nearest.is_none_or(|(least, ..)| square < least) {
                nearest = Some((square, (from, to), edge));
            }
        }
    }
    match nearest {
        Some((square, pair, edge)) if square > i128::from(ARRIVED * ARRIVED) => {
            ClosestFeature::between(pair, 0, face.normal, Part::Edge(edge))
        }
        _ => shallowest_exit(hull, core, on_face),
    }
}

/// Whether part of a segment is behind every face, given the heights of its ends over each.
fn is_cut(heights: impl Iterator<Item = [i64; 2]>) -> bool {
    let (mut enters, mut leaves) = (0, ONE);
    for [first, last] in heights {
        if first > 0 {
            enters = enters.max(div_ratio(first, first - last));
        } else if last > 0 {
            leaves = leaves.min(div_ratio(-first, last - first));
        }
    }
    enters <= leaves
}

/// For a core that is inside the hull: SAT, given the best face.
#[cold]
fn shallowest_exit<'a>(
    hull: &Polytope<'a>,
    core: &Segment,
    mut best: ClosestFeature<Part<'a>>,
) -> ClosestFeature<Part<'a>> {
    for edge in hull.edges.iter().filter(|_| core.half > 0) {
        let Some(axis) = across(edge.direction, core.direction) else { continue };
        let [a, b] = hull.normals_of(edge);
        let normal = if a.dot(axis) + b.dot(axis) > 0 { axis } else { -axis };
        let separation = core.middle.along(normal) - hull.support(normal).1;
        if separation > best.separation + ARRIVED {
            let (from, _) = core.nearest_pair(&Segment::of_edge(hull, edge));
            best = ClosestFeature { normal, separation, from, part: Part::Edge(edge) };
        }
    }
    best
}
