//! A body against the level or a kinematic collider, with internal edge removal.
//!
//! A body that slides over a seam would bump on the next triangle's edge: a ghost collision. No
//! triangle knows its neighbours, so instead a contact occludes every triangle that lies behind its
//! plane, since the body cannot get there. An occluded triangle can at most help to bear the body,
//! along that contact's normal. This also covers T-junctions, and the buried sides of boxes that
//! stand side by side.

use alloc::vec::Vec;

use super::clipping::TriangleFace;
use super::manifold::{ContactManifold, ContactPoint, reduce_points};
use super::{RelativeSweep, collide_static_capsule, collide_triangle, support_from_triangle};
use crate::body::shape::PlacedShape;
use crate::collision::{ColliderSet, Primitive};
use crate::math::units::{ONE, Point, Unit};

/// Contacts whose normals' cosine is over this become one manifold: 0.6 degrees.
const SAME_NORMAL: i64 = ONE - ONE / 16_384;
/// A hidden contact whose normal is further from that of what hides it bears nothing: 45 degrees.
const BEARING: i64 = ONE / 10 * 7;
/// The nearest are kept. More would only repeat them.
const MAX_MANIFOLDS: usize = 12;
/// Only the nearest contacts hide others, which bounds the time on a fine mesh.
const MAX_OCCLUDERS: usize = 64;

/// Geometry that does not give way, as one body meets it.
#[derive(Clone, Copy)]
pub(crate) struct StaticGeometry<'a> {
    pub(crate) colliders: ColliderSet<'a>,
    /// The body's.
    pub(crate) mask: u32,
}

/// The contact with one primitive.
#[derive(Clone, Debug)]
struct Candidate {
    /// The primitive, or `u32::MAX` for the inside of a solid.
    item: u32,
    collider: u32,
    /// Between the whole body and the whole primitive, along the normal.
    separation: i64,
    manifold: ContactManifold,
    /// How far along the normal its plane is, if the manifold holds the body off all of that.
    occluder: Option<i64>,
    is_used: bool,
}

/// Finds a body's manifolds with static geometry. Its memory is reused.
#[derive(Debug, Default)]
pub(crate) struct StaticContactFinder {
    candidates: Vec<Candidate>,
    /// Indices into `candidates`, nearest first, without the hidden ones.
    order: Vec<u32>,
    /// Triangles that the body may touch at an edge or a corner, and whether it skims their plane.
    edge_triangles: Vec<(u32, bool)>,
    points: Vec<ContactPoint>,
}

impl StaticContactFinder {
    /// Visits each manifold with the index of its collider. The order does not depend on any tree.
    pub(crate) fn visit(
        &mut self,
        statics: &StaticGeometry<'_>,
        body: &PlacedShape,
        sweep: &RelativeSweep,
        mut visit: impl FnMut(u32, &ContactManifold),
    ) {
        let transform = &statics.colliders.transform;
        let body = body.seen_from(transform);
        let sweep = RelativeSweep { travel: transform.offset_in(sweep.travel), ..*sweep };
        self.candidates.clear();
        self.order.clear();
        self.find_faces(statics, &body, &sweep);
        self.drop_hidden(statics, &body, sweep.slop);
        if self.find_edges(statics, &body, &sweep) {
            self.drop_hidden(statics, &body, sweep.slop);
        }
        let mut count = 0;
        for place in 0..self.order.len() {
            if count < MAX_MANIFOLDS && !self.candidates[self.order[place] as usize].is_used {
                let (collider, mut manifold) = self.merge(place, sweep.slop);
                manifold.normal = transform.unit_out(manifold.normal);
                manifold
                    .points
                    .iter_mut()
                    .for_each(|point| point.arm = transform.offset_out(point.arm));
                visit(collider, &manifold);
                count += 1;
            }
        }
    }

    fn add(
        &mut self,
        [item, collider]: [u32; 2],
        separation: i64,
        manifold: ContactManifold,
        occluder: Option<i64>,
    ) {
        self.order.push(self.candidates.len() as u32);
        self.candidates.push(Candidate {
            item,
            collider,
            separation,
            manifold,
            occluder,
            is_used: false,
        });
    }

    fn add_triangle(
        &mut self,
        item: u32,
        face: &TriangleFace<'_>,
        body: &PlacedShape,
        manifold: ContactManifold,
        slop: i64,
    ) {
        let level = face.support(manifold.normal);
        let separation = -level - body.extent(manifold.normal);
        let is_whole = manifold.min_separation() <= separation + slop;
        self.add([item, face.triangle.collider], separation, manifold, is_whole.then_some(level));
    }

    /// Finds the contacts that take no search for a direction, and lists the triangles that do.
    fn find_faces(
        &mut self,
        statics: &StaticGeometry<'_>,
        body: &PlacedShape,
        sweep: &RelativeSweep,
    ) {
        let StaticGeometry { colliders, mask } = statics;
        let (geometry, has_all) = (&colliders.parts.geometry, colliders.has_all(*mask));
        // The triangles of a solid would hold in a body whose centre is inside it.
        colliders.solid_exits(body.centre, body.centre, *mask, |collider, exit| {
            let (normal, extent) = (exit.contact.normal, body.extent(exit.contact.normal));
            let separation = exit.distance.max(-body.shape.outer_radius) - extent;
            let manifold = ContactManifold::single(
                normal,
                ContactPoint { arm: -normal.times(extent), separation },
            );
            self.add([u32::MAX, collider], separation, manifold, None);
        });
        let buried = self.candidates.len();
        self.edge_triangles.clear();
        geometry.overlapping(&body.swept_aabb(sweep.travel, sweep.margin), |item| {
            let mut buffer = None;
            let primitive = geometry.primitive(item, &mut buffer);
            let collider = primitive.collider();
            if !(has_all || colliders.has(collider, *mask))
                || self.candidates[..buried].iter().any(|find| find.collider == collider)
            {
                return;
            }
            match primitive {
                Primitive::Triangle(triangle) if triangle.has_behind(body.centre) => {}
                Primitive::Triangle(triangle) => {
                    self.try_face(item, &TriangleFace::new(triangle, body.centre), body, sweep);
                }
                Primitive::Capsule(capsule) => {
                    if let Some(manifold) = collide_static_capsule(body, capsule, sweep) {
                        self.add([item, collider], manifold.min_separation(), manifold, None);
                    }
                }
            }
        });
    }

    #[inline]
    fn try_face(
        &mut self,
        item: u32,
        face: &TriangleFace<'_>,
        body: &PlacedShape,
        sweep: &RelativeSweep,
    ) {
        let (separation, closing) = (face.plane_separation(body), sweep.closing(face.normal));
        let (slop, is_near) = (sweep.slop, separation <= sweep.margin);
        if separation - closing > sweep.margin || face.is_out_of_reach(body, sweep) {
            return;
        }
        let after = |shift| face.manifold(body, (face.normal, shift), sweep);
        let mut manifold = None;
        if is_near && (separation >= -slop || body.shape.is_isotropic()) {
            manifold = after(Point::ZERO);
        }
        if manifold.is_none() && separation >= -slop && (!is_near || closing > slop / 2) {
            // A little past the plane, or a body that meets a ramp at its foot would miss it.
            manifold = after(sweep.until(separation.max(0) + slop / 2, closing));
        }
        let is_skimming = separation - closing >= -slop;
        match manifold {
            Some(manifold) => self.add_triangle(item, face, body, manifold, slop),
            None if !is_skimming || body.shape.can_roll() => {
                self.edge_triangles.push((item, is_skimming))
            }
            None => {}
        }
    }

    /// Finds the contacts at edges and corners. Returns whether there are any.
    fn find_edges(
        &mut self,
        statics: &StaticGeometry<'_>,
        body: &PlacedShape,
        sweep: &RelativeSweep,
    ) -> bool {
        let (geometry, faces) = (&statics.colliders.parts.geometry, self.order.len());
        for index in 0..self.edge_triangles.len() {
            let (item, is_skimming) = self.edge_triangles[index];
            let mut buffer = None;
            let Some(triangle) = geometry.triangle(item, &mut buffer) else { continue };
            let face = TriangleFace::new(triangle, body.centre);
            let mut occluders = self.order[..faces.min(MAX_OCCLUDERS)].iter();
            let occluder =
                occluders.find(|&&find| self.candidates[find as usize].hides(&face, sweep.slop));
            let occluder = occluder.map(|&find| self.candidates[find as usize].manifold.normal);
            let manifold = match occluder {
                Some(normal) => support_from_triangle(body, &face, normal, sweep),
                None => collide_triangle(body, &face, is_skimming, sweep),
            };
            if let Some(manifold) = manifold {
                self.add_triangle(item, &face, body, manifold, sweep.slop);
            }
        }
        self.order.len() > faces
    }

    /// Goes from the deepest outward: of two that hide each other the shallower stays, and a
    /// contact is dropped before it can hide one further off.
    fn drop_hidden(&mut self, statics: &StaticGeometry<'_>, body: &PlacedShape, slop: i64) {
        let (candidates, order) = (&mut self.candidates, &mut self.order);
        order.sort_unstable_by_key(|&index| {
            let find = &candidates[index as usize];
            (find.separation, find.item, find.collider)
        });
        let mut place = 0;
        while let Some(index) = order.get(place).map(|&index| index as usize) {
            let normal = candidates[index].manifold.normal;
            let mut buffer = None;
            let triangle =
                statics.colliders.parts.geometry.triangle(candidates[index].item, &mut buffer);
            let occluder = triangle.and_then(|triangle| {
                let mut others =
                    order.iter().take(MAX_OCCLUDERS).map(|&other| &candidates[other as usize]);
                let occluder = others.find(|other| {
                    !is_same(other.manifold.normal, normal)
                        && other.hides(&TriangleFace::new(triangle, body.centre), slop)
                });
                occluder.map(|occluder| occluder.manifold.normal)
            });
            match occluder {
                Some(occluder) if body.shape.is_isotropic() || occluder.dot(normal) < BEARING => {
                    order.remove(place);
                    continue;
                }
                Some(occluder) => candidates[index].lean(occluder, body.shape.radius),
                None => {}
            }
            place += 1;
        }
    }

    /// Joins the contact at `place` with the later ones of the same collider and normal.
    fn merge(&mut self, place: usize, slop: i64) -> (u32, ContactManifold) {
        let first = &self.candidates[self.order[place] as usize];
        let (collider, normal) = (first.collider, first.manifold.normal);
        self.points.clear();
        for &index in &self.order[place..] {
            let find = &mut self.candidates[index as usize];
            if !find.is_used && find.collider == collider && is_same(find.manifold.normal, normal) {
                find.is_used = true;
                self.points.extend_from_slice(&find.manifold.points);
            }
        }
        let mut manifold = ContactManifold::single(normal, self.points[0]);
        if self.points.len() > 1 {
            manifold.points = reduce_points(&self.points, normal, slop);
        }
        (collider, manifold)
    }
}

impl Candidate {
    /// Takes the normal of what hides it. `radius` is the body's.
    fn lean(&mut self, normal: Unit, radius: i64) {
        let shift = self.manifold.normal.times(radius) - normal.times(radius);
        self.manifold.points.iter_mut().for_each(|point| point.arm = point.arm + shift);
        (self.manifold.normal, self.occluder) = (normal, None);
    }

    fn hides(&self, face: &TriangleFace<'_>, slop: i64) -> bool {
        self.occluder.is_some_and(|level| face.support(self.manifold.normal) <= level + slop / 4)
    }
}

fn is_same(a: Unit, b: Unit) -> bool {
    a.dot(b) > SAME_NORMAL
}
