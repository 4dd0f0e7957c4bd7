//! A body's convex hull: the triangles of a static hull, with coplanar ones merged into faces.
//!
//! A hull that rested on one triangle of a flat side would rock onto the next.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use lockstride_simd::WIDTH;

use super::planes::Planes;
use super::polytope::{Corner, Edge, Face, Polytope, Vertex, support_index, widen};
use crate::math::Transform;
use crate::math::units::{METRE, ONE, Point, Unit};

/// A triangle may join a face if their normals' cosine is over this: 2.5 degrees.
const COPLANAR: i64 = ONE - ONE / 1024;
/// A face with more corners loses the bluntest, which bounds a clipped polygon.
pub(super) const MAX_FACE_CORNERS: usize = 48;
/// By Euler's formula, for 256 vertices.
pub(super) const MAX_EDGES: usize = 762;
pub(super) const MAX_FACES: usize = 508;

/// A convex hull around its centroid.
#[derive(Debug)]
pub(crate) struct Hull {
    vertices: Vec<Vertex>,
    faces: Vec<Face>,
    planes: Vec<Planes>,
    corners: Vec<Corner>,
    edges: Vec<Edge>,
    tolerance: i64,
}

/// One of the triangles that a hull is made from.
struct Facet {
    corners: [u8; 3],
    /// Twice as long as its area.
    area_normal: [i128; 3],
    normal: Unit,
}

impl Hull {
    /// `triangles` are wound outward, and index at most 256 `points`, which are within 64 m of the
    /// origin. Points that no triangle uses are dropped.
    pub(super) fn new(points: &[Point], triangles: &[[u32; 3]]) -> Self {
        let mut used = triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let vertices: Vec<Vertex> =
            used.iter().map(|&it| points[it as usize].to_array().map(|it| it as i32)).collect();
        let facet = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| points[corner as usize]);
            let area_normal = (b - a).cross(c - a);
            let corners = triangle.map(|corner| used.partition_point(|&it| it < corner) as u8);
            Facet { corners, area_normal, normal: Unit::of_wide(area_normal).unwrap_or(Unit::UP) }
        };
        let mut facets: Vec<Facet> = triangles.iter().map(facet).collect();
        // The largest triangles have the truest normals, and so start the faces.
        facets.sort_by_key(|it| Reverse(it.area_normal.iter().map(|it| it * it).sum::<i128>()));
        let size = vertices.iter().map(|&vertex| widen(vertex).length()).max().unwrap_or(0);
        let (faces, planes, corners, edges) = Default::default();
        let tolerance = (size / 256).min(METRE / 512);
        let mut hull = Self { vertices, faces, planes, corners, edges, tolerance };
        let face_of_facet = hull.add_faces(&facets);
        hull.add_edges(&facets, &face_of_facet);
        hull.add_planes();
        hull
    }

    #[inline]
    pub(super) fn polytope(&self) -> Polytope<'_> {
        let Self { vertices, faces, planes, corners, edges, tolerance } = self;
        Polytope { vertices, faces, planes, corners, edges, tolerance: *tolerance }
    }

    fn point(&self, vertex: u8) -> Point {
        widen(self.vertices[usize::from(vertex)])
    }

    /// Returns the face that each facet has joined.
    fn add_faces(&mut self, facets: &[Facet]) -> Vec<u16> {
        const NONE: u16 = u16::MAX;
        let (mut face_of_facet, flatness) = (vec![NONE; facets.len()], self.tolerance);
        for (first, seed) in facets.iter().enumerate() {
            if face_of_facet[first] != NONE {
                continue;
            }
            let origin = self.point(seed.corners[0]);
            let is_level = |&it: &u8| (origin - self.point(it)).along(seed.normal) <= flatness;
            let (mut sum, mut members) = ([0; 3], Vec::new());
            for (facet, face) in facets.iter().zip(&mut face_of_facet).skip(first) {
                if *face == NONE
                    && facet.normal.dot(seed.normal) > COPLANAR
                    && facet.corners.iter().all(is_level)
                {
                    *face = self.faces.len() as u16;
                    sum = [0, 1, 2].map(|axis| sum[axis] + facet.area_normal[axis]);
                    members.extend(facet.corners);
                }
            }
            let normal = Unit::of_wide(sum).unwrap_or(seed.normal);
            let outline = Some(self.outline(&members, normal)).filter(|it| it.len() >= 3);
            self.add_face(normal, outline.as_deref().unwrap_or(&seed.corners));
            let (polytope, face) = (self.polytope(), &self.faces[self.faces.len() - 1]);
            let depths = members.iter().map(|&it| -polytope.height(face, self.point(it)));
            self.tolerance = depths.fold(self.tolerance, i64::max);
        }
        face_of_facet
    }

    fn add_face(&mut self, normal: Unit, outline: &[u8]) {
        self.faces.push(Face {
            normal,
            vertex: support_index(&self.vertices, normal).0,
            corner_count: outline.len() as u8,
            first_corner: self.corners.len() as u16,
        });
        for (index, &vertex) in outline.iter().enumerate() {
            let side = self.point(outline[(index + 1) % outline.len()]) - self.point(vertex);
            let outward = Unit::of_wide(side.cross(normal.as_point())).unwrap_or(normal);
            self.corners.push(Corner { vertex, outward });
        }
    }

    /// The convex polygon around some vertices, wound about `normal`, by Andrew's monotone chain.
    fn outline(&self, members: &[u8], normal: Unit) -> Vec<u8> {
        type Flat = (i64, i64, u8);
        let plane = Transform::with_up(Point::ZERO, normal);
        let flatten = |&vertex: &u8| {
            let Point { x, z, .. } = plane.offset_in(self.point(vertex));
            (z, x, vertex)
        };
        let mut flat: Vec<Flat> = members.iter().map(flatten).collect();
        flat.sort_unstable();
        flat.dedup();
        // Budget: the sides are under 2^31.
        let turn =
            |a: Flat, b: Flat, c: Flat| (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0);
        let mut outline: Vec<Flat> = Vec::new();
        for _ in 0..2 {
            let start = outline.len();
            for &point in &flat {
                while matches!(outline[start..], [.., a, b] if turn(a, b, point) <= 0) {
                    outline.pop();
                }
                outline.push(point);
            }
            outline.pop();
            flat.reverse();
        }
        while outline.len() > MAX_FACE_CORNERS {
            let at = |index: usize| outline[index % outline.len()];
            let area = |&index: &usize| turn(at(index), at(index + 1), at(index + 2));
            let before = (0..outline.len()).min_by_key(area).unwrap_or(0);
            outline.remove((before + 1) % outline.len());
        }
        outline.into_iter().map(|(.., vertex)| vertex).collect()
    }

    /// Pairs each half-edge with its twin, and keeps those that part two faces.
    fn add_edges(&mut self, facets: &[Facet], face_of_facet: &[u16]) {
        let sides = |(facet, &face): (&Facet, &u16)| {
            let [a, b, c] = facet.corners;
            [(a, b), (b, c), (c, a)].map(|(from, to)| ([from.min(to), from.max(to)], face))
        };
        let mut halves: Vec<_> = facets.iter().zip(face_of_facet).flat_map(sides).collect();
        halves.sort_unstable();
        for &[(ends, face), (_, twin)] in halves.as_chunks().0 {
            let side = (self.point(ends[1]) - self.point(ends[0])).direction_and_length();
            if let Some((direction, _)) = side.filter(|_| face != twin) {
                self.edges.push(Edge { ends, faces: [face, twin], direction });
            }
        }
    }

    fn add_planes(&mut self) {
        let mut cosines = vec![ONE as i32; self.faces.len()];
        for edge in &self.edges {
            let [a, b] = self.polytope().normals_of(edge).map(Unit::as_point);
            for face in edge.faces.map(usize::from) {
                cosines[face] = cosines[face].min(((a + b).length() / 2) as i32);
            }
        }
        self.planes = vec![Planes::NONE; self.faces.len().div_ceil(WIDTH)];
        for (index, (face, cosine)) in self.faces.iter().zip(cosines).enumerate() {
            let level = widen(self.vertices[usize::from(face.vertex)]).along(face.normal);
            self.planes[index / WIDTH].set(index % WIDTH, (face.normal, level), cosine);
        }
    }
}
