//! A body against a static sphere or capsule that is too large for the pair table's bit budgets.

use super::advancement::advance_to_impact;
use super::capsules::{ClosestFeature, Segment};
use super::manifold::{ContactManifold, ContactPoint, Polygon};
use super::{RelativeSweep, collide};
use crate::body::polytope::Polytope;
use crate::body::shape::PlacedShape;
use crate::collision::Capsule;
use crate::math::units::{METRE, Point};

#[cold]
#[inline(never)]
pub(super) fn collide_large(
    body: &PlacedShape,
    capsule: &Capsule,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let reach = body.shape.outer_radius + sweep.travel.length() + sweep.margin;
    if capsule.surface_toward(body.centre).1 > reach {
        return None;
    } else if !capsule.has_large_radius() {
        // It is only long, and the part that the body can reach is an ordinary capsule.
        let part = PlacedShape::around(&capsule.axis_near(body.centre, reach), capsule.radius);
        return collide(body, &part, sweep);
    }
    // The floor keeps a body that is buried kilometres deep within the solver's budget.
    let surface_at = |core: Point| {
        let (normal, distance) = capsule.surface_toward(body.centre + core);
        (normal, distance.max(-2 * body.shape.outer_radius) - body.shape.radius)
    };
    let (closest, shift) = advance_to_impact(sweep, |shift| {
        let centre = body.centre + shift;
        let toward_axis =
            |from: Point| closest_in_core(body, capsule.axis_point(centre + from) - centre);
        let from = toward_axis(toward_axis(Point::ZERO));
        let (normal, separation) = surface_at(shift + from);
        ClosestFeature { normal, separation, from, part: () }
    })?;
    // On so flat a surface the closest point would jump from corner to corner, and rock the body. So
    // the corners are contacts too, each at its true distance.
    let down = closest.normal.times(body.shape.radius);
    let mut corners = Polygon::new();
    body.incident_feature(closest.normal, &mut corners);
    let point = |core| ContactPoint { arm: core - down, separation: surface_at(shift + core).1 };
    let others = corners.iter().copied().filter(|&it| !(it - closest.from).is_within(sweep.slop));
    ContactManifold::of((closest.normal, shift), others.chain([closest.from]).map(point), sweep)
}

/// The point of the body's core that is closest to an offset from its centre, which may be far off.
fn closest_in_core(body: &PlacedShape, target: Point) -> Point {
    if let Some(hull) = body.hull {
        let turn = body.turn();
        return turn.offset_out(closest_in_hull(&hull.polytope(), turn.offset_in(target)));
    }
    let half = body.shape.half.to_array();
    let part = |axis: usize| {
        let unit = body.axes[axis];
        unit.times(target.along_far(unit).clamp(-half[axis], half[axis]))
    };
    part(0) + part(1) + part(2)
}

/// For a point that is outside the hull.
fn closest_in_hull(hull: &Polytope<'_>, target: Point) -> Point {
    let on_faces = hull.faces.iter().filter_map(|face| {
        let height = (target - hull.vertex(face.vertex)).along_far(face.normal);
        let point = target - face.normal.times_far(height);
        (point.is_within(64 * METRE) && hull.covers(face, point)).then_some(point)
    });
    let on_edges = hull.edges.iter().map(|edge| {
        let edge = Segment::of_edge(hull, edge);
        edge.at((target - edge.middle).along_far(edge.direction))
    });
    on_faces.chain(on_edges).min_by_key(|&it| (it - target).dot(it - target)).unwrap_or_default()
}
