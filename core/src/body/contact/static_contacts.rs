//! A body against the level or a kinematic collider, with internal edge removal.
//!
//! A body that slides over a seam would bump on the next triangle's edge: a ghost collision. No
//! triangle knows its neighbours, so instead a contact occludes every triangle that lies behind its
//! plane, since the body cannot get there. An occluded triangle can at most help to bear the body,
//! along that contact's normal. This also covers T-junctions, and the buried sides of boxes that
//! stand side by side.
//!
//! A hard impact bends the body's path within the tick. The search then goes on from the impact,
//! along the surface, or a fast body would cut the next corner.

use alloc::vec::Vec;

use super::clipping::TriangleFace;
use super::internal_edges::Probe;
use super::manifold::{ContactManifold, ContactPoint, reduce_points};
use super::{
    RelativeSweep, SPIN_UP, collide_static_capsule, collide_triangle, support_from_triangle,
};
use crate::body::shape::PlacedShape;
use crate::collision::{ColliderSet, Primitive, UnpackedTriangles};
use crate::math::units::{ONE, Point, Unit};

/// Contacts whose normals' cosine is over this become one manifold: 0.6 degrees.
const SAME_NORMAL: i64 = ONE - ONE / 16_384;
/// A hidden contact whose normal is further from that of what hides it bears nothing: 45 degrees.
const BEARING: i64 = ONE / 10 * 7;
/// The nearest are kept. More would only repeat them.
const MAX_MANIFOLDS: usize = 12;
/// Only the nearest contacts hide others, which bounds the time on a fine mesh.
const MAX_OCCLUDERS: usize = 64;

/// The most impacts that a path is followed past. Two lead into any corner.
const MAX_DEFLECTIONS: usize = 2;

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
    /// The contacts on the earlier legs of a bent path.
    earlier: Vec<Candidate>,
    points: Vec<ContactPoint>,
    unpacked: UnpackedTriangles,
}

impl StaticContactFinder {
    /// Visits each manifold with the index of its collider. The order does not depend on any tree.
    pub(crate) fn visit(
        &mut self,
        statics: &StaticGeometry<'_>,
        body: &PlacedShape,
        sweep: &RelativeSweep,
        mut visit: impl FnMut(u32, &mut ContactManifold),
    ) {
        let transform = &statics.colliders.transform;
        let body = body.seen_from(transform);
        let sweep = RelativeSweep { travel: transform.offset_in(sweep.travel), ..*sweep };
        self.find(statics, &body, &sweep);
        self.follow_deflections(statics, &body, &sweep);
        let mut count = 0;
        for place in 0..self.order.len() {
            if count < MAX_MANIFOLDS && !self.candidates[self.order[place] as usize].is_used {
                let (collider, mut manifold) = self.merge(place, &sweep);
                manifold.turn(transform);
                visit(collider, &mut manifold);
                count += 1;
            }
        }
    }

    /// Replaces the candidates with those on one straight path.
    fn find(&mut self, statics: &StaticGeometry<'_>, body: &PlacedShape, sweep: &RelativeSweep) {
        self.candidates.clear();
        self.order.clear();
        self.find_faces(statics, body, sweep);
        self.drop_hidden(statics, body, sweep.slop);
        if self.find_edges(statics, body, sweep) {
            self.remove_internal_edges(statics, body, sweep);
            self.drop_hidden(statics, body, sweep.slop);
        }
    }

    /// Adds the contacts that the body meets as it slides and spins on from a hard impact.
    fn follow_deflections(
        &mut self,
        statics: &StaticGeometry<'_>,
        body: &PlacedShape,
        sweep: &RelativeSweep,
    ) {
        let (mut leg, mut moved) = (*sweep, Point::ZERO);
        for _ in 0..MAX_DEFLECTIONS {
            let impacts = self.order.iter().filter_map(|&index| {
                let ContactManifold { normal, .. } = self.candidates[index as usize].manifold;
                let gap = self.candidates[index as usize].manifold.min_separation();
                let (gap, closing) = ((gap + moved.along(normal)).max(0), leg.closing(normal));
                (closing - gap > sweep.margin / 2).then(|| ((gap << 30) / closing, normal))
            });
            let Some((time, normal)) = impacts.min_by_key(|&(time, _)| time) else { return };
            let (travel, rest) = (leg.travel, leg.after(ONE - time));
            let blocked = -rest.along(normal);
            let swing = if body.shape.is_isotropic() { 0 } else { SPIN_UP * blocked };
            moved = moved + leg.after(time);
            leg.travel = rest + normal.times(blocked);
            leg.margin = leg.margin.max(sweep.margin + swing.min(body.shape.outer_radius));

            self.earlier.clear();
            self.earlier.extend(self.order.iter().map(|&it| self.candidates[it as usize].clone()));
            self.find(statics, &PlacedShape { centre: body.centre + moved, ..*body }, &leg);
            let candidates = &mut self.candidates;
            self.order.retain(|&index| candidates[index as usize].rebase(moved, sweep.slop));
            // What lay beyond the impact is now met elsewhere, or not at all. Only a sphere is sure to
            // be deflected in full.
            let later = self.order.len();
            for find in self.earlier.drain(..) {
                let is_beyond = (find.manifold.shift - moved).dot(travel) > 0
                    && !is_same(find.manifold.normal, normal);
                let is_met = |&index: &u32| self.candidates[index as usize].item == find.item;
                if !is_beyond
                    || !(body.shape.is_isotropic() || self.order[..later].iter().any(is_met))
                {
                    self.order.push(self.candidates.len() as u32);
                    self.candidates.push(find);
                }
            }
            self.drop_hidden(statics, body, sweep.slop);
        }
    }

    /// For a body that has sunk in: gives the face's normal to each contact that would push the body
    /// over an internal edge.
    fn remove_internal_edges(
        &mut self,
        statics: &StaticGeometry<'_>,
        body: &PlacedShape,
        sweep: &RelativeSweep,
    ) {
        let is_deep = |find: &Candidate| find.manifold.min_separation() < -sweep.slop;
        if body.shape.is_isotropic() || !self.candidates.iter().any(is_deep) {
            return;
        }
        let (geometry, candidates) = (&statics.colliders.parts.geometry, &mut self.candidates);
        self.order.retain(|&index| {
            let (find, mut buffer) = (&mut candidates[index as usize], None);
            let Some(triangle) = geometry.triangle(find.item, &mut buffer) else { return true };
            let face = TriangleFace::new(triangle, body.centre);
            let probe = Probe::new(&face, &find.manifold, body.centre, sweep.slop);
            if !probe.is_some_and(|probe| probe.lands_on_another(statics, find.item)) {
                return true;
            }
            match face.manifold(body, (face.normal, Point::ZERO), sweep) {
                Some(manifold) if manifold.min_separation() < 0 || !is_deep(find) => {
                    *find = Candidate::of_triangle(find.item, &face, body, manifold, sweep.slop);
                }
                _ if is_deep(find) => find.lean(face.normal, body.shape.radius),
                _ => return false,
            }
            true
        });
    }

    fn add(&mut self, find: Candidate) {
        self.order.push(self.candidates.len() as u32);
        self.candidates.push(find);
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
            let (normal, extent) = (exit.contact.normal, body.extent(-exit.contact.normal));
            let separation = exit.distance.max(-body.shape.outer_radius) - extent;
            let manifold = ContactManifold::single(
                normal,
                ContactPoint { arm: -normal.times(extent), separation },
            );
            self.add(Candidate::new([u32::MAX, collider], separation, manifold));
        });
        let buried = self.candidates.len();
        self.edge_triangles.clear();
        geometry.overlapping(&body.swept_aabb(sweep.travel, sweep.margin), |item| {
            let mut buffer = None;
            let primitive = colliders.primitive(item, &mut self.unpacked, &mut buffer);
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
                        let separation = manifold.min_separation();
                        self.add(Candidate::new([item, collider], separation, manifold));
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
        if face.is_out_of_reach(body, sweep) {
            return;
        }
        let (separation, closing) = (face.plane_separation(body), sweep.closing(face.normal));
        let (slop, is_near) = (sweep.slop, separation <= sweep.margin);
        if separation - closing > sweep.margin {
            return;
        }
        let wide = sweep.with_whip(face.normal);
        let after = |shift| face.manifold(body, (face.normal, shift), &wide);
        let (mut manifold, is_skimming) = (None, separation - closing >= -slop);
        // A body that is still to land may leave the face first.
        let is_there = separation <= slop || (is_near && is_skimming);
        if is_there && (separation >= -slop || body.shape.is_isotropic()) {
            manifold = after(Point::ZERO);
        }
        if manifold.is_none() && separation >= -slop && (!is_there || closing > slop / 2) {
            // A little past the plane, or a body that meets a ramp at its foot would miss it.
            manifold = after(sweep.until(separation.max(0) + slop / 2, closing));
        }
        // If the lowest corner goes down beside the face, the rest may pass it too.
        match manifold.filter(|it| is_skimming || it.min_separation() <= separation + slop) {
            Some(manifold) => self.add(Candidate::of_triangle(item, face, body, manifold, slop)),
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
        let (colliders, faces) = (&statics.colliders, self.order.len());
        for index in 0..self.edge_triangles.len() {
            let (item, is_skimming) = self.edge_triangles[index];
            let mut buffer = None;
            let Some(triangle) = colliders.triangle(item, &mut self.unpacked, &mut buffer) else {
                continue;
            };
            let face = TriangleFace::new(triangle, body.centre);
            let mut occluders = self.order[..faces.min(MAX_OCCLUDERS)].iter();
            let occluder =
                occluders.find(|&&find| self.candidates[find as usize].hides(&face, sweep.slop));
            let manifold = match occluder.map(|&find| &self.candidates[find as usize].manifold) {
                Some(&ContactManifold { normal, shift, .. }) => {
                    support_from_triangle(body, &face, (normal, shift), sweep)
                }
                None => collide_triangle(body, &face, is_skimming, sweep),
            };
            if let Some(manifold) = manifold {
                self.add(Candidate::of_triangle(item, &face, body, manifold, sweep.slop));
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
            (find.separation, find.item, find.collider, find.manifold.shift.to_array())
        });
        let mut place = 0;
        while let Some(index) = order.get(place).map(|&index| index as usize) {
            let normal = candidates[index].manifold.normal;
            let mut buffer = None;
            let triangle =
                statics.colliders.triangle(candidates[index].item, &mut self.unpacked, &mut buffer);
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
    fn merge(&mut self, place: usize, sweep: &RelativeSweep) -> (u32, ContactManifold) {
        let first = &self.candidates[self.order[place] as usize];
        let (collider, &ContactManifold { normal, is_own_face, .. }) =
            (first.collider, &first.manifold);
        self.points.clear();
        for &index in &self.order[place..] {
            let find = &mut self.candidates[index as usize];
            if !find.is_used && find.collider == collider && is_same(find.manifold.normal, normal) {
                find.is_used = true;
                self.points.extend_from_slice(&find.manifold.points);
            }
        }
        let mut manifold = ContactManifold::single(normal, self.points[0]);
        manifold.is_own_face = is_own_face;
        if self.points.len() > 1 {
            manifold.points = reduce_points(&self.points, normal, sweep);
        }
        (collider, manifold)
    }
}

impl Candidate {
    fn of_triangle(
        item: u32,
        face: &TriangleFace<'_>,
        body: &PlacedShape,
        manifold: ContactManifold,
        slop: i64,
    ) -> Self {
        let level = face.support(manifold.normal);
        let separation = -level - body.extent(-manifold.normal);
        let occluder = (manifold.min_separation() <= separation + slop).then_some(level);
        Self { occluder, ..Self::new([item, face.triangle.collider], separation, manifold) }
    }

    const fn new([item, collider]: [u32; 2], separation: i64, manifold: ContactManifold) -> Self {
        Self { item, collider, separation, manifold, occluder: None, is_used: false }
    }

    /// For a contact that was found after the body had `moved`: measures it from the start of the tick.
    /// False if the body starts behind its plane, which could then only throw it aside.
    fn rebase(&mut self, moved: Point, slop: i64) -> bool {
        let gained = moved.along(self.manifold.normal);
        self.manifold.points.iter_mut().for_each(|point| point.separation -= gained);
        self.manifold.shift = self.manifold.shift + moved;
        self.separation -= gained;
        self.occluder = self.occluder.map(|level| level + gained);
        self.manifold.min_separation() >= -slop && self.item != u32::MAX
    }

    /// Takes the normal of what hides it. `radius` is the body's.
    fn lean(&mut self, normal: Unit, radius: i64) {
        let shift = self.manifold.normal.times(radius) - normal.times(radius);
        self.manifold.points.iter_mut().for_each(|point| point.arm = point.arm + shift);
        (self.manifold.normal, self.manifold.is_own_face, self.occluder) = (normal, false, None);
    }

    fn hides(&self, face: &TriangleFace<'_>, slop: i64) -> bool {
        self.occluder.is_some_and(|level| face.support(self.manifold.normal) <= level + slop / 4)
    }
}

fn is_same(a: Unit, b: Unit) -> bool {
    a.dot(b) > SAME_NORMAL
}
