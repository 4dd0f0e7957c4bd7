//! The narrow phase for bodies: contact manifolds, with speculative contacts.
//!
//! A pair gets a manifold if it touches, or would within the tick on its present course. So the
//! solver stops a fast body before it tunnels, and [`ccd`] catches one that changes course. See
//! <https://github.com/bepu/bepuphysics2/blob/master/Documentation/ContinuousCollisionDetection.md>.
//!
//! The first of the two shapes lies at the origin. Normals lead out of the second, toward the first.

mod advancement;
mod bodies;
mod boxes;
mod capsule_hull;
mod capsules;
mod ccd;
mod clipping;
mod hulls;
mod internal_edges;
mod large_capsules;
mod manifold;
mod placed_polytope;
mod sat;
mod static_contacts;

pub(crate) use bodies::collide_bodies;
pub(crate) use manifold::{ContactManifold, ContactPoint};
pub(crate) use static_contacts::{StaticContactFinder, StaticGeometry};

use self::clipping::TriangleFace;
use self::sat::NEARLY_FLAT;
use super::shape::{PlacedShape, ShapeKind};
use crate::collision::Capsule;
use crate::math::units::{METRE, ONE, Point, Unit};

/// Shapes this near get a contact, which does nothing until the separation closes. Without it a resting
/// body would lose and regain its contacts all the time; with more, it would have more to solve.
pub(crate) const SPECULATIVE_DISTANCE: i64 = METRE / 50;

/// After an impact at one end, a body's other end may come on this many times as fast as the body did.
const SPIN_UP: i64 = 3;

/// How one shape is expected to move against another during the tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RelativeSweep {
    /// Budget: no longer than 100 m.
    pub(crate) travel: Point,
    /// How much nearer turning and acceleration could bring the two, with [`SPECULATIVE_DISTANCE`].
    pub(crate) margin: i64,
    /// See [`ConvexShape::slop`](super::ConvexShape::slop).
    pub(crate) slop: i64,
}

impl RelativeSweep {
    /// Of one body against another, from the sweep of each against what stands still.
    #[inline]
    pub(crate) fn against(&self, other: &Self) -> Self {
        Self {
            travel: self.travel - other.travel,
            margin: self.margin + other.margin - SPECULATIVE_DISTANCE,
            slop: self.slop.min(other.slop),
        }
    }

    /// How much of a separation along `normal` the travel closes. Never negative.
    fn closing(&self, normal: Unit) -> i64 {
        (-self.travel.along(normal)).max(0)
    }

    /// How much further than the travel and the margin a body's other corners may come along `normal`
    /// once one has landed. Zero for a body at rest.
    fn whip(&self, normal: Unit) -> i64 {
        (SPIN_UP - 1) * (self.closing(normal) + self.margin - 2 * SPECULATIVE_DISTANCE).max(0)
    }

    /// For the faces beside the one that a corner lands on.
    fn with_whip(&self, normal: Unit) -> Self {
        Self { margin: self.margin + self.whip(normal), ..*self }
    }

    /// The part of the travel that takes up `distance` of `closing`, or all of it.
    fn until(&self, distance: i64, closing: i64) -> Point {
        self.after(if distance >= closing { ONE } else { (distance.max(0) << 30) / closing.max(1) })
    }

    /// The travel in a share of the tick, which is in steps of 2^-30.
    fn after(&self, time: i64) -> Point {
        self.travel.map(|each| crate::math::units::times(each, time))
    }
}

/// The pair table: the manifold of two shapes whose swept AABBs overlap.
pub(crate) fn collide(
    first: &PlacedShape,
    second: &PlacedShape,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    use ShapeKind::{Box, Capsule, Hull, Sphere};
    let offset = second.centre - first.centre;
    match (first.shape.kind, second.shape.kind) {
        (Sphere | Capsule, Sphere | Capsule) => {
            capsules::with_capsule(first, second, offset, sweep)
        }
        (Sphere | Capsule, Box) => capsules::with_box(first, second, offset, sweep),
        (Sphere | Capsule, Hull) => capsule_hull::with_hull(first, second, offset, sweep),
        (Box | Hull, Sphere | Capsule) => {
            let reversed = RelativeSweep { travel: -sweep.travel, ..*sweep };
            collide(second, first, &reversed).map(|it| it.reversed(-offset))
        }
        (Box, Box) => boxes::with_box(first, second, offset, sweep),
        (Hull, Box | Hull) | (Box, Hull) => hulls::with_polytope(first, second, offset, sweep),
    }
}

/// The same against a sphere or a capsule of the level or of a kinematic collider, of any size.
#[inline]
fn collide_static_capsule(
    body: &PlacedShape,
    capsule: &Capsule,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    if capsule.is_large() {
        return large_capsules::collide_large(body, capsule, sweep);
    }
    collide(body, &PlacedShape::around(&capsule.axis, capsule.radius), sweep)
}

/// The same against a triangle's edges and corners. A body that `is_skimming` stays on its side of
/// the triangle's plane.
fn collide_triangle(
    body: &PlacedShape,
    face: &TriangleFace<'_>,
    is_skimming: bool,
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    match body.shape.kind {
        ShapeKind::Sphere | ShapeKind::Capsule if is_skimming => {
            capsules::over_triangle(body, face, face.normal, sweep)
        }
        ShapeKind::Sphere | ShapeKind::Capsule => capsules::with_triangle(body, face, sweep),
        ShapeKind::Box => boxes::with_triangle(body, face, sweep),
        ShapeKind::Hull => hulls::with_triangle(body, face, sweep),
    }
}

/// The same for a triangle that lies behind another contact's plane. It can only help to bear the
/// body along that plane's `normal`, where it lands after `shift`, and a sphere needs no help.
fn support_from_triangle(
    body: &PlacedShape,
    face: &TriangleFace<'_>,
    (normal, shift): (Unit, Point),
    sweep: &RelativeSweep,
) -> Option<ContactManifold> {
    let is_over =
        face.normal.dot(normal) > NEARLY_FLAT || face.plane_separation(body) >= -sweep.slop;
    if is_over
        && !body.shape.is_isotropic()
        && let Some(manifold) = face.manifold(body, (face.normal, shift), &sweep.with_whip(normal))
    {
        return Some(manifold);
    }
    match body.shape.kind {
        ShapeKind::Sphere => None,
        ShapeKind::Capsule => capsules::over_triangle(body, face, normal, sweep),
        ShapeKind::Box => boxes::over_triangle(body, face, normal, sweep),
        ShapeKind::Hull => hulls::over_triangle(body, face, normal, sweep),
    }
}

#[cfg(test)]
mod tests;
