//! Static shapes: checked descriptions of geometry, in their own coordinates.

use alloc::sync::Arc;
use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_128;

use super::convex_hull::hull_triangles;
use super::error::{LevelError, at_most, require, require_extent};
use super::heightfield::Heightfield;
use super::level::Level;
use super::quickhull::{Reduced, reduce};
use crate::collision::narrow_phase::normal_of;
use crate::math::units::{ONE, Point, WORLD_EXTENT, length_of, round_off};
use crate::math::{Fx, Vec3};

/// A position in steps of 2^-16 m.
pub(super) type Vertex = [i32; 3];

/// Geometry to put in a [`Level`] or a [`Collider`](super::Collider). Cheap to clone.
///
/// Boxes, spheres, capsules and hulls are solid. Meshes and heightfields are shells that block from
/// both sides, so a character placed deep inside a closed mesh stays there, unless their
/// [`Material`](super::Material) is one-sided. Vertices and heights snap to 2^-16 m.
#[derive(Clone, Debug)]
pub struct Shape {
    pub(super) kind: Arc<ShapeKind>,
    /// A hash of the shape's bytes in a level file. A level stores equal shapes once.
    pub(super) hash: u128,
    pub(super) stored_bytes: u64,
}

/// Every kind of static shape. Each `match` on this is exhaustive, so after adding a variant the
/// compiler lists what to write: all of it is in this file and in `level_file.rs`.
#[derive(Debug)]
pub(super) enum ShapeKind {
    Mesh {
        vertices: Vec<Vertex>,
        triangles: Vec<[u32; 3]>,
    },
    Cuboid {
        size: Vec3,
    },
    /// A sphere is a capsule with no middle.
    Capsule {
        radius: Fx,
        height: Fx,
    },
    Hull {
        points: Vec<Vertex>,
        triangles: Vec<[u32; 3]>,
    },
    Heightfield(Arc<Heightfield>),
}

/// Corner `i` is on the positive side of x, y and z by bits 0, 1 and 2. Wound outward.
const CUBOID_SIDES: [[usize; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// A one-sided box or hull keeps the faces whose normals have more y than this: those within 83
/// degrees of level.
const MIN_TOP_NORMAL_Y: i64 = ONE / 8;

impl Shape {
    /// The most vertices that a [`convex_hull`](Self::convex_hull) keeps.
    pub const MAX_HULL_POINTS: u32 = 256;
    /// The most samples in one [`heightfield`](Self::heightfield). 8193 by 8193 is well under it.
    pub const MAX_HEIGHTFIELD_SAMPLES: u32 = 1 << 27;
    const MAX_VERTICES: u32 = 3 * Level::MAX_TRIANGLES;

    /// A triangle mesh. Winding matters only if it is one-sided. Triangles with no area are dropped.
    pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, LevelError> {
        check_mesh_size(vertices.len(), triangles.len())?;
        Self::from_snapped_mesh(snap_all(vertices)?, triangles.to_vec())
    }

    /// A box around the origin, by its full size. One side may be zero.
    pub fn cuboid(size: Vec3) -> Result<Self, LevelError> {
        let sides = [size.x, size.y, size.z];
        let in_range = sides.iter().all(|side| (Fx::ZERO..=WORLD_EXTENT * 2).contains(side));
        require(in_range, "size", "from 0 to 64000 m on each axis")?;
        let flat_sides = sides.iter().filter(|&&side| length_of(side) == 0).count();
        require_extent(flat_sides < 2, "size")?;
        Ok(Self::of(ShapeKind::Cuboid { size }))
    }

    /// A sphere around the origin, of any size that fits in the world.
    pub fn sphere(radius: Fx) -> Result<Self, LevelError> {
        Self::capsule(radius, radius * 2)
    }

    /// A capsule around the origin, along y, of any size that fits in the world. `height` includes
    /// the caps.
    pub fn capsule(radius: Fx, height: Fx) -> Result<Self, LevelError> {
        require(
            (Fx::ZERO..=WORLD_EXTENT).contains(&radius),
            "radius",
            "above 0 and at most 32000 m",
        )?;
        require_extent(length_of(radius) > 0, "radius")?;
        // Compared after rounding, so that a height written as twice the radius always passes.
        let is_tall = length_of(height) + 1 >= 2 * length_of(radius) && height <= WORLD_EXTENT * 2;
        require(is_tall, "height", "from twice the radius to 64000 m")?;
        Ok(Self::of(ShapeKind::Capsule { radius, height }))
    }

    /// The smallest convex solid that holds all the points, however many there are.
    ///
    /// A hull with more than [`MAX_HULL_POINTS`](Self::MAX_HULL_POINTS) vertices is reduced to that
    /// many, which are chosen for the volume that they add. Points in one plane give a flat polygon,
    /// which blocks from both sides.
    pub fn convex_hull(points: &[Vec3]) -> Result<Self, LevelError> {
        let points = sorted_set(snap_all(points)?);
        // A set within the limit is stored whole, inner points too: level hashes depend on that.
        if let Ok(hull) = Self::from_snapped_hull(&points) {
            return Ok(hull);
        }
        let widened: Vec<Point> = points.iter().copied().map(widen).collect();
        let chosen =
            |indices: Vec<u32>| indices.iter().map(|&it| points[it as usize]).collect::<Vec<_>>();
        match reduce(&widened, Self::MAX_HULL_POINTS as usize) {
            Reduced::Solid { vertices } => Self::from_snapped_hull(&chosen(vertices)),
            Reduced::Flat { vertices, triangles } => {
                Self::from_snapped_mesh(chosen(vertices), triangles)
            }
            Reduced::Line => Err(LevelError::NoExtent { name: "points" }),
        }
    }

    /// Terrain that starts at the origin and extends toward +x and +z.
    ///
    /// `heights` holds rows of `columns` samples; x grows along a row and z from row to row.
    /// `spacing` is the distance between samples on x and on z. `holes` lists the cells to leave
    /// out, numbered `row * (columns - 1) + column`.
    ///
    /// It collides exactly as a mesh of two triangles a cell would. A large heightfield takes under 5
    /// bytes a sample, because its triangles are made only when a query reaches them.
    pub fn heightfield(
        heights: &[Fx],
        columns: u32,
        spacing: [Fx; 2],
        holes: &[u32],
    ) -> Result<Self, LevelError> {
        check_sample_count(heights.len())?;
        let snap_height = |&y| snap(Vec3::new(Fx::ZERO, y, Fx::ZERO)).map(|[_, y, _]| y);
        let mut snapped = Vec::with_capacity(heights.len());
        for height in heights {
            snapped.push(snap_height(height)?);
        }
        Self::from_snapped_heightfield(columns, spacing, snapped, holes.to_vec())
    }

    pub(super) fn from_snapped_mesh(
        vertices: Vec<Vertex>,
        triangles: Vec<[u32; 3]>,
    ) -> Result<Self, LevelError> {
        check_mesh_size(vertices.len(), triangles.len())?;
        let vertex_count = vertices.len() as u32;
        for (triangle, corners) in (0..).zip(&triangles) {
            if let Some(&vertex) = corners.iter().find(|&&vertex| vertex >= vertex_count) {
                return Err(LevelError::NoSuchVertex { triangle, vertex, vertex_count });
            }
        }
        Ok(Self::of(ShapeKind::Mesh { vertices, triangles }))
    }

    /// For a hull as a level file stores it: within the limit, and with a volume.
    pub(super) fn from_snapped_hull(points: &[Vertex]) -> Result<Self, LevelError> {
        at_most(points.len(), Self::MAX_HULL_POINTS, "points in a stored convex hull")?;
        let points = sorted_set(points.to_vec());
        let widened: Vec<Point> = points.iter().copied().map(widen).collect();
        let triangles = hull_triangles(&widened).ok_or(LevelError::NoExtent { name: "points" })?;
        Ok(Self::of(ShapeKind::Hull { points, triangles }))
    }

    pub(super) fn from_snapped_heightfield(
        columns: u32,
        spacing: [Fx; 2],
        heights: Vec<i32>,
        holes: Vec<u32>,
    ) -> Result<Self, LevelError> {
        check_sample_count(heights.len())?;
        let (count, holes) = (heights.len() as u32, sorted_set(holes));
        require(columns >= 2, "columns", "at least 2")?;
        let is_whole = count % columns == 0 && count / columns >= 2;
        require(is_whole, "heights", "two or more whole rows of `columns` samples")?;
        require_extent(!spacing.contains(&Fx::ZERO), "spacing")?;
        let is_spaced =
            |&spacing: &Fx| spacing >= Fx::from_ratio(1, 1000) && spacing <= WORLD_EXTENT;
        require(spacing.iter().all(is_spaced), "spacing", "from 0.001 to 32000 m")?;
        let cells = (columns - 1) * (count / columns - 1);
        let are_cells = holes.last().is_none_or(|&last| last < cells);
        require(are_cells, "holes", "cell numbers under (columns - 1) * (rows - 1)")?;
        let field = Heightfield::new(columns, spacing, heights, holes);
        Ok(Self::of(ShapeKind::Heightfield(Arc::new(field))))
    }

    fn of(kind: ShapeKind) -> Self {
        let mut bytes = Vec::new();
        kind.write(&mut bytes);
        Self { kind: Arc::new(kind), hash: xxh3_128(&bytes), stored_bytes: bytes.len() as u64 }
    }

    /// Whether the shape's triangles enclose a convex solid, in which case they are wound outward.
    pub(super) fn is_convex_solid(&self) -> bool {
        match *self.kind {
            ShapeKind::Cuboid { size } => half_of(size).to_array().iter().all(|&half| half > 0),
            ShapeKind::Hull { .. } => true,
            ShapeKind::Mesh { .. } | ShapeKind::Capsule { .. } | ShapeKind::Heightfield(_) => false,
        }
    }

    /// Whether one of the shape's triangles is left when the shape is one-sided.
    pub(super) fn keeps_if_one_sided(&self, corners: [Point; 3]) -> bool {
        match *self.kind {
            ShapeKind::Cuboid { .. } | ShapeKind::Hull { .. } => {
                normal_of(corners).is_some_and(|normal| normal.y() > MIN_TOP_NORMAL_Y)
            }
            ShapeKind::Mesh { .. } | ShapeKind::Capsule { .. } | ShapeKind::Heightfield(_) => true,
        }
    }

    pub(super) fn can_be_one_sided(&self) -> bool {
        let stop_at_top = |corners| if self.keeps_if_one_sided(corners) { Err(()) } else { Ok(()) };
        match *self.kind {
            ShapeKind::Cuboid { .. } | ShapeKind::Hull { .. } => {
                self.try_each_triangle(1, stop_at_top).is_err()
            }
            ShapeKind::Capsule { .. } => false,
            ShapeKind::Mesh { .. } | ShapeKind::Heightfield(_) => true,
        }
    }

    /// The radius and height of a shape that is a capsule primitive, and so has no triangles.
    pub(super) fn as_capsule(&self) -> Option<(Fx, Fx)> {
        match *self.kind {
            ShapeKind::Capsule { radius, height } => Some((radius, height)),
            ShapeKind::Mesh { .. }
            | ShapeKind::Cuboid { .. }
            | ShapeKind::Hull { .. }
            | ShapeKind::Heightfield(_) => None,
        }
    }

    pub(super) fn as_heightfield(&self) -> Option<&Arc<Heightfield>> {
        match &*self.kind {
            ShapeKind::Heightfield(field) => Some(field),
            ShapeKind::Mesh { .. }
            | ShapeKind::Cuboid { .. }
            | ShapeKind::Capsule { .. }
            | ShapeKind::Hull { .. } => None,
        }
    }

    /// Visits the shape's triangles in its own coordinates, until `visit` returns an error. A
    /// heightfield uses every `stride`th sample, which is only for drawing unless `stride` is 1.
    pub(super) fn try_each_triangle<E>(
        &self,
        stride: u32,
        mut visit: impl FnMut([Point; 3]) -> Result<(), E>,
    ) -> Result<(), E> {
        match &*self.kind {
            ShapeKind::Mesh { vertices, triangles }
            | ShapeKind::Hull { points: vertices, triangles } => {
                triangles.iter().try_for_each(|corners| {
                    visit(corners.map(|corner| widen(vertices[corner as usize])))
                })
            }
            &ShapeKind::Cuboid { size } => CUBOID_SIDES.iter().try_for_each(|side| {
                let signs =
                    |corner: usize| [1, 2, 4].map(|bit| if corner & bit == 0 { -1 } else { 1 });
                let half = half_of(size);
                let [a, b, c, d] =
                    side.map(signs).map(|[x, y, z]| Point::new(x * half.x, y * half.y, z * half.z));
                visit([a, b, c]).and_then(|()| visit([a, c, d]))
            }),
            ShapeKind::Capsule { .. } => Ok(()),
            ShapeKind::Heightfield(field) => field.try_each_triangle(stride, visit),
        }
    }
}

fn check_mesh_size(vertex_count: usize, triangle_count: usize) -> Result<(), LevelError> {
    if triangle_count as u64 > u64::from(Level::MAX_TRIANGLES) {
        return Err(LevelError::TooManyTriangles);
    }
    at_most(vertex_count, Shape::MAX_VERTICES, "vertices in one shape")
}

fn check_sample_count(count: usize) -> Result<(), LevelError> {
    at_most(count, Shape::MAX_HEIGHTFIELD_SAMPLES, "samples in one heightfield")
}

fn sorted_set<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

fn half_of(size: Vec3) -> Point {
    Point::of(size).map(|side| round_off(side, 1))
}

fn snap(point: Vec3) -> Result<Vertex, LevelError> {
    if !Point::of(point).is_in_world() {
        return Err(LevelError::OutsideWorld { point });
    }
    Ok([point.x, point.y, point.z].map(|each| round_off(each.raw(), 16) as i32))
}

fn snap_all(points: &[Vec3]) -> Result<Vec<Vertex>, LevelError> {
    points.iter().copied().map(snap).collect()
}

pub(super) fn widen([x, y, z]: Vertex) -> Point {
    Point::new(x.into(), y.into(), z.into()).map(|each| each << 8)
}
