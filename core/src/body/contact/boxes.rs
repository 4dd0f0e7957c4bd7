//! A box against a box or a triangle: SAT for the normal, then face clipping or an edge pair.

use super::RelativeSweep;
use super::capsules::Segment;
use super::clipping::{TriangleFace, on_box, under_box};
use super::manifold::{ContactManifold, Polygon};
use super::sat::{BestAxis, Feature, NEARLY_FLAT, across};
use crate::body::shape::PlacedShape;
use crate::math::units::{ONE, Point, Unit, round_off};

/// `None` if an axis separates the two boxes. Every extent follows from the cosines between their axes.
#[inline]
fn best_axis<'a>(
    body: &PlacedShape,
    other: &PlacedShape,
    offset: Point,
    sweep: &'a RelativeSweep,
) -> Option<BestAxis<'a>> {
    let mut best = BestAxis::new(sweep);
    let test = |best: &mut BestAxis<'_>, axis: Unit, extents: i64, feature| {
        let distance = offset.along(axis);
        best.test(if distance > 0 { -axis } else { axis }, distance.abs() - extents, feature)
    };
    let (ours, theirs) = (body.shape.half.to_array(), other.shape.half.to_array());
    // By own axis and other axis.
    let (mut cosines, mut sizes) = ([[0; 3]; 3], [[0; 3]; 3]);
    for (index, &axis) in other.axes.iter().enumerate() {
        for own in 0..3 {
            cosines[own][index] = body.axes[own].dot(axis);
            sizes[own][index] = cosines[own][index].abs();
        }
        let extent = round_off((0..3).map(|own| ours[own] * sizes[own][index]).sum(), 30);
        test(&mut best, axis, theirs[index] + extent, Feature::OtherFace(index))?;
    }
    for (own, &axis) in body.axes.iter().enumerate() {
        let extent = round_off((0..3).map(|index| theirs[index] * sizes[own][index]).sum(), 30);
        test(&mut best, axis, ours[own] + extent, Feature::OwnFace(own))?;
    }
    // Normalizing an edge pair's axis takes a root and a division. Few can beat the best face, which
    // shows without that, in squares that keep their signs.
    let (shift, bar) = best.bar(Feature::ANY_EDGES);
    let centre = body.axes.map(|axis| (offset - shift).along(axis));
    let bar = bar.clamp(-1 << 31, 1 << 31);
    for (own, [i, j]) in [[1, 2], [2, 0], [0, 1]].into_iter().enumerate() {
        for (index, [k, l]) in [[1, 2], [2, 0], [0, 1]].into_iter().enumerate() {
            let distance = centre[j] * cosines[i][index] - centre[i] * cosines[j][index];
            let extents = ours[i] * sizes[j][index]
                + ours[j] * sizes[i][index]
                + theirs[k] * sizes[own][l]
                + theirs[l] * sizes[own][k];
            let gap = (distance.abs() - extents) >> 30;
            let square = ONE - ((cosines[own][index] * cosines[own][index]) >> 30);
            let needed = (i128::from(bar * bar.abs()) * i128::from(square)) >> 30;
            if (square > ONE >> 16) & (i128::from(gap) * i128::from(gap.abs()) > needed)
                && let Some(axis) = across(body.axes[own], other.axes[index])
            {
                let feature = Feature::Edges { own, other: index };
                test(&mut best, axis, body.extent(axis) + other.extent(axis), feature)?;
            }
        }
    }
    Some(best)
}

pub(super) fn with_box(
    body: &PlacedShape,
    other: &PlacedShape,
    offset: Point,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let best = best_axis(body, other, offset, sweep)?;
    let normal = best.normal;
    let manifold = best.manifold(|shift| {
        let other_face = |axis: usize| {
            on_box(body, (other, offset, axis), (other.axis_toward(axis, normal), shift), sweep)
        };
        let own_face = |axis: usize| {
            let (normal, mut polygon) = (body.axis_toward(axis, normal), Polygon::new());
            other.incident_feature(-normal, &mut polygon);
            let corners = polygon.iter().map(|&corner| corner + offset);
            under_box((body, axis), corners, (normal, shift), sweep)
        };
        match best.feature {
            Feature::OtherFace(axis) => other_face(axis),
            Feature::OwnFace(axis) => own_face(axis),
            Feature::Edges { own, other: edge } => {
                let (ours, theirs) = (body.facing(normal), other.facing(normal));
                let flat = if ours.1.abs().max(theirs.1.abs()) < NEARLY_FLAT {
                    None
                } else if ours.1.abs() > theirs.1.abs() {
                    own_face(ours.0)
                } else {
                    other_face(theirs.0)
                };
                let edge = other.edge_toward(edge, normal).moved(offset);
                best.between_edges(flat, [body.edge_toward(own, -normal), edge], shift)
            }
        }
    });
    best.or_unfavoured(manifold, sweep, |sweep| with_box(body, other, offset, sweep))
}

pub(super) fn with_triangle(
    body: &PlacedShape,
    face: &TriangleFace<'_>,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let mut best = BestAxis::new(sweep);
    best.test(face.normal, face.plane_separation(body), Feature::OtherFace(0))?;
    for (index, half) in body.shape.half.to_array().into_iter().enumerate() {
        let axis = body.axes[index];
        let [a, b, c] = face.corners.map(|corner| corner.along(axis));
        let (least, most) = (a.min(b).min(c), a.max(b).max(c));
        let (normal, distance) = if least > -most { (-axis, least) } else { (axis, -most) };
        best.test(normal, distance - half, Feature::OwnFace(index))?;
    }
    let triangle = face.triangle;
    for (other, edge) in triangle.edges.iter().enumerate() {
        for (own, &own_edge) in body.axes.iter().enumerate() {
            if let Some(axis) = across(own_edge, edge.direction) {
                let normal = if axis.dot(triangle.outward[other]) < 0 { -axis } else { axis };
                let separation = -face.corners[other].along(normal) - body.extent(normal);
                best.test(normal, separation, Feature::Edges { own, other })?;
            }
        }
    }

    let normal = best.normal;
    let manifold = best.manifold(|shift| {
        let on_triangle = || face.manifold(body, (face.normal, shift), sweep);
        let own_face = |axis: usize| {
            under_box((body, axis), face.corners, (body.axis_toward(axis, normal), shift), sweep)
        };
        match best.feature {
            Feature::OtherFace(_) => on_triangle(),
            Feature::OwnFace(axis) => own_face(axis),
            Feature::Edges { own, other } => {
                let ((axis, ours), theirs) = (body.facing(normal), face.normal.dot(normal));
                let flat = if ours.abs().max(theirs) < NEARLY_FLAT {
                    None
                } else if ours.abs() > theirs {
                    own_face(axis)
                } else {
                    on_triangle()
                };
                best.between_edges(flat, [body.edge_toward(own, -normal), face.edge(other)], shift)
            }
        }
    });
    best.or_unfavoured(manifold, sweep, |sweep| with_triangle(body, face, sweep))
}

/// For a triangle behind a plane with this normal, if the box lies flat on that plane.
pub(super) fn over_triangle(
    body: &PlacedShape,
    face: &TriangleFace<'_>,
    normal: Unit,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let (axis, _) = Some(body.facing(normal)).filter(|(_, cosine)| cosine.abs() > NEARLY_FLAT)?;
    let own = (body.axis_toward(axis, normal), Point::ZERO);
    under_box((body, axis), face.corners, own, sweep).map(|manifold| manifold.with_normal(normal))
}

impl PlacedShape<'_> {
    /// Of a box's four edges along an axis, the one furthest in a direction, from its centre.
    pub(super) fn edge_toward(&self, axis: usize, direction: Unit) -> Segment {
        let half = self.shape.half.to_array();
        let [u, v] = [(axis + 1) % 3, (axis + 2) % 3]
            .map(|side| self.axis_toward(side, direction).times(half[side]));
        Segment { middle: u + v, direction: self.axes[axis], half: half[axis] }
    }
}
