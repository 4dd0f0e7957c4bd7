//! A hull against a hull, a box or a triangle: SAT with Gauss map pruning, then face clipping or an
//! edge pair.
//!
//! Two edges give an axis only if their arcs cross on the Gauss map. Most faces and edges never get
//! that far: no axis can part the shapes by more than it parts one of them from any single point of
//! the other, so two such points, the witnesses, rule out whatever cannot beat the best axis so far.
//! That does the work of a cached axis, with no state to save.

use arrayvec::ArrayVec;

use super::RelativeSweep;
use super::clipping::TriangleFace;
use super::manifold::{ContactManifold, Polygon};
use super::placed_polytope::PlacedPolytope;
use super::sat::{BestAxis, Feature, NEARLY_FLAT, across};
use crate::body::hull::MAX_EDGES;
use crate::body::planes::{faces_beside_edges, faces_under, highest_face};
use crate::body::polytope::{Edge, Face};
use crate::body::shape::PlacedShape;
use crate::math::Transform;
use crate::math::units::{Point, Unit};

/// The search among one polytope's faces and edges.
struct Side<'a> {
    polytope: PlacedPolytope<'a>,
    /// Whether the polytope is the first shape.
    is_own: bool,
    /// A sphere inside the opposite shape, and the vertex of that shape which was last found deepest.
    witnesses: [(Point, i64); 2],
}

/// Each witness in a polytope's own coordinates, with the height that it must exceed over a face.
type Bars = [(Point, i64); 2];

impl<'a> Side<'a> {
    const fn new(polytope: PlacedPolytope<'a>, is_own: bool, sphere: (Point, i64)) -> Self {
        Self { polytope, is_own, witnesses: [sphere; 2] }
    }

    const fn feature(&self, face: usize) -> Feature {
        if self.is_own { Feature::OwnFace(face) } else { Feature::OtherFace(face) }
    }

    #[inline]
    fn bars(&self, best: &BestAxis<'_>, feature: Feature) -> Bars {
        let (shift, bar) = best.bar(feature);
        let shift = if self.is_own { -shift } else { shift };
        let local =
            |(point, radius)| (self.polytope.transform.point_in(point + shift), bar + radius);
        [local(self.witnesses[0]), local(self.witnesses[1])]
    }

    /// Tests the faces. `support` is the opposite shape's. `None` if one parts the shapes.
    #[inline]
    fn test_faces(
        &mut self,
        best: &mut BestAxis<'_>,
        support: impl Fn(Unit) -> Point,
    ) -> Option<()> {
        let (polytope, local) = (self.polytope, self.polytope.local);
        let test = |side: &mut Self, best: &mut BestAxis<'_>, index: usize| {
            let face = &local.faces[index];
            let outward = polytope.normal(face);
            let deepest = support(-outward);
            let separation = (deepest - polytope.vertex(face.vertex)).along(outward);
            let normal = if side.is_own { -outward } else { outward };
            best.test(normal, separation, side.feature(index))?;
            let is_first = side.witnesses[1] == side.witnesses[0];
            if is_first || best.normal == normal {
                side.witnesses[1] = (deepest, 0);
            }
            Some(side.bars(best, side.feature(index)))
        };
        // The face that the other shape is most in front of usually parts them, or nearly wins.
        let centre = polytope.transform.point_in(self.witnesses[0].0);
        let likeliest = highest_face(local.planes, centre);
        let mut bars = test(self, best, likeliest)?;
        let mut faces = faces_under(local.planes, bars[0]);
        faces.keep_common(&faces_under(local.planes, bars[1]));
        faces.try_each(local.faces.len(), |index| {
            let is_over = |(at, bar): (Point, i64)| local.height(&local.faces[index], at) > bar;
            if (index != likeliest) & is_over(bars[0]) & is_over(bars[1]) {
                bars = test(self, best, index)?;
            }
            Some(())
        })
    }

    /// Lists the edges whose arcs may hold a better axis.
    fn find_edges(&self, best: &BestAxis<'_>, found: &mut ArrayVec<u16, MAX_EDGES>) {
        let (local, bars) = (&self.polytope.local, self.bars(best, Feature::ANY_EDGES));
        let under = |bar| faces_beside_edges(local.planes, bar, local.tolerance);
        let (first, second) = (under(bars[0]), under(bars[1]));
        let (first_bits, second_bits) = (first.folded(), second.folded());
        for (start, edges) in (0..).step_by(64).zip(local.edges.chunks(64)) {
            // With no branch, which could not be predicted.
            let mut likely = 0_u64;
            for &Edge { faces: [a, b], .. } in edges.iter().rev() {
                let faces = 1_u64 << (a % 64) | 1 << (b % 64);
                likely =
                    2 * likely + u64::from((faces & first_bits != 0) & (faces & second_bits != 0));
            }
            while likely != 0 {
                let index = likely.trailing_zeros() as u16;
                let [a, b] = edges[usize::from(index)].faces;
                if (first.contains(a) | first.contains(b))
                    & (second.contains(a) | second.contains(b))
                {
                    found.push(start + index);
                }
                likely &= likely - 1;
            }
        }
    }
}

/// Whether the arc between two normals crosses the great circle around a direction. The products are
/// exact, so that neighbouring arcs agree.
#[inline(always)]
fn crosses([a, b]: [Unit; 2], direction: Unit) -> bool {
    a.as_point().along_exact(direction) ^ b.as_point().along_exact(direction) < 0
}

/// Whether a direction at right angles to an edge leads out of the polytope there.
fn leads_out([a, b]: [Unit; 2], direction: Unit) -> bool {
    a.dot(direction) + b.dot(direction) > 0
}

/// Tests the axis of two edges, which are `gap` apart along it. Merged faces make the Gauss map
/// slightly wrong, so an axis that would win is measured again, between the shapes' supports.
#[inline]
fn test_edges(
    best: &mut BestAxis<'_>,
    (normal, gap): (Unit, Point),
    feature: Feature,
    separation: impl FnOnce() -> i64,
) -> Option<()> {
    let (shift, bar) = best.bar(feature);
    if (gap + shift).along(normal) > bar {
        best.test(normal, separation(), feature)
    } else {
        Some(())
    }
}

/// For two shapes that are each a hull or a box. The work is done in the first one's axes.
pub(super) fn with_polytope(
    body: &PlacedShape,
    other: &PlacedShape,
    offset: Point,
    world_sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let (turn, [own_buffer, other_buffer]) = (body.turn(), &mut Default::default());
    let sweep = &RelativeSweep { travel: turn.offset_in(world_sweep.travel), ..*world_sweep };
    let transform = turn.transform_in(&Transform::from_axes(offset, other.axes));
    let first = PlacedPolytope { local: body.polytope(own_buffer), transform: Transform::IDENTITY };
    let second = PlacedPolytope { local: other.polytope(other_buffer), transform };
    let mut own = Side::new(first, true, (transform.origin, other.shape.inner_radius));
    let mut theirs = Side::new(second, false, (Point::ZERO, body.shape.inner_radius));

    let mut best = BestAxis::new(sweep);
    theirs.test_faces(&mut best, |direction| first.support(direction))?;
    own.test_faces(&mut best, |direction| second.support(direction))?;
    let (mut own_edges, mut other_edges) = (ArrayVec::new(), ArrayVec::new());
    own.find_edges(&best, &mut own_edges);
    if !own_edges.is_empty() {
        theirs.find_edges(&best, &mut other_edges);
    }
    for &other in &other_edges {
        test_edge_pairs((&first, &own_edges), (&second, other.into()), &mut best)?;
    }

    let mut manifold = best.manifold(|shift| {
        let other_face = |face: &Face| {
            let mut polygon = Polygon::new();
            first.incident_face(second.normal(face), &mut polygon);
            second.bear(face, (&mut polygon, 0), shift, sweep)
        };
        let own_face = |face: &Face| {
            let mut polygon = Polygon::new();
            second.incident_face(face.normal, &mut polygon);
            first.rest_on(face, &mut polygon, shift, sweep)
        };
        match best.feature {
            Feature::OtherFace(index) => other_face(&second.local.faces[index]),
            Feature::OwnFace(index) => own_face(&first.local.faces[index]),
            Feature::Edges { own, other } => {
                let (own, other) = (&first.local.edges[own], &second.local.edges[other]);
                let (ours, theirs) =
                    (first.facing(own, -best.normal), second.facing(other, best.normal));
                let flat = if ours.1.max(theirs.1) < NEARLY_FLAT {
                    None
                } else if ours.1 > theirs.1 {
                    own_face(ours.0)
                } else {
                    other_face(theirs.0)
                };
                best.between_edges(flat, [first.segment(own), second.segment(other)], shift)
            }
        }
    });
    // `best` measures in the first one's axes, which changes nothing for shapes that already overlap.
    let again = |sweep: &RelativeSweep| with_polytope(body, other, offset, sweep);
    manifold.iter_mut().for_each(|it| it.turn(&turn));
    best.or_unfavoured(manifold, world_sweep, again)
}

/// Some edges of the first polytope, which is not turned, against one edge of the second.
#[inline]
fn test_edge_pairs(
    (first, own_edges): (&PlacedPolytope<'_>, &[u16]),
    (second, other): (&PlacedPolytope<'_>, usize),
    best: &mut BestAxis<'_>,
) -> Option<()> {
    let other_edge = &second.local.edges[other];
    let direction = second.transform.unit_out(other_edge.direction);
    let other_arc = second.local.normals_of(other_edge).map(|it| second.transform.unit_out(it));
    for own in own_edges.iter().map(|&index| usize::from(index)) {
        let own_edge = &first.local.edges[own];
        let own_arc = first.local.normals_of(own_edge);
        if crosses(other_arc, own_edge.direction) & crosses(own_arc, direction)
            && let Some(axis) = across(own_edge.direction, direction)
        {
            let normal = if leads_out(other_arc, axis) { axis } else { -axis };
            if leads_out(own_arc, -normal) {
                let gap = first.vertex(own_edge.ends[0]) - second.vertex(other_edge.ends[0]);
                let separation = || (first.support(-normal) - second.support(normal)).along(normal);
                test_edges(best, (normal, gap), Feature::Edges { own, other }, separation)?;
            }
        }
    }
    Some(())
}

pub(super) fn with_triangle(
    body: &PlacedShape,
    face: &TriangleFace<'_>,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let buffer = &mut Default::default();
    let hull = PlacedPolytope::of(body, buffer);
    let mut best = BestAxis::new(sweep);
    best.test(face.normal, face.plane_separation(body), Feature::OtherFace(0))?;
    let mut side = Side::new(hull, true, (face.nearest_to_origin(), 0));
    side.test_faces(&mut best, |direction| face.furthest_corner(direction))?;
    let directions = face.triangle.edges.each_ref().map(|it| hull.transform.unit_in(it.direction));
    let mut edges = ArrayVec::new();
    side.find_edges(&best, &mut edges);
    for own in edges.iter().map(|&index| usize::from(index)) {
        let edge = &hull.local.edges[own];
        let arc = hull.local.normals_of(edge);
        for (other, &direction) in directions.iter().enumerate() {
            if crosses(arc, direction)
                && let Some(axis) = across(edge.direction, direction)
            {
                let normal =
                    hull.transform.unit_out(if leads_out(arc, axis) { -axis } else { axis });
                if normal.dot(face.triangle.outward[other]) >= 0 {
                    let gap = hull.vertex(edge.ends[0]) - face.corners[other];
                    let separation = || -face.support(normal) - body.extent(-normal);
                    test_edges(
                        &mut best,
                        (normal, gap),
                        Feature::Edges { own, other },
                        separation,
                    )?;
                }
            }
        }
    }

    let manifold = best.manifold(|shift| {
        let on_triangle = || face.manifold(body, (face.normal, shift), sweep);
        match best.feature {
            Feature::OtherFace(_) => on_triangle(),
            Feature::OwnFace(index) => rest_on(&hull, &hull.local.faces[index], face, shift, sweep),
            Feature::Edges { own, other } => {
                let own = &hull.local.edges[own];
                let ((own_face, ours), theirs) =
                    (hull.facing(own, -best.normal), face.normal.dot(best.normal));
                let flat = if ours.max(theirs) < NEARLY_FLAT {
                    None
                } else if ours > theirs {
                    rest_on(&hull, own_face, face, shift, sweep)
                } else {
                    on_triangle()
                };
                best.between_edges(flat, [hull.segment(own), face.edge(other)], shift)
            }
        }
    });
    best.or_unfavoured(manifold, sweep, |sweep| with_triangle(body, face, sweep))
}

/// For a triangle behind a plane with this normal, if the hull lies flat on that plane.
pub(super) fn over_triangle(
    body: &PlacedShape,
    face: &TriangleFace<'_>,
    normal: Unit,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let buffer = &mut Default::default();
    let hull = PlacedPolytope::of(body, buffer);
    let down = hull.transform.unit_in(-normal);
    let own =
        Some(hull.local.incident_face(down)).filter(|it| it.normal.dot(down) > NEARLY_FLAT)?;
    rest_on(&hull, own, face, Point::ZERO, sweep).map(|it| it.with_normal(normal))
}

fn rest_on(
    hull: &PlacedPolytope<'_>,
    own: &Face,
    face: &TriangleFace<'_>,
    shift: Point,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let mut polygon = Polygon::new();
    polygon.extend(face.corners);
    hull.rest_on(own, &mut polygon, shift, sweep)
}
