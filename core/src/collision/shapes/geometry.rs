//! A level's collision geometry: its shapes, placed and broken into primitives under a BVH.
//!
//! Queries name a primitive by its **item**: the triangles in order of collider, and then the
//! capsules. Items break ties, the same way on every machine. Most primitives are stored, and those
//! of terrain are generated on demand. All but a small level store their triangles packed.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::convert::Infallible;

use super::pieces::{capsule_primitive, has_area, try_each_piece};
use super::shape::Shape;
use super::stats::GeometryStats;
use super::terrain::{Location, Terrain, TerrainSet, TerrainSetBuilder};
use crate::collision::broad_phase::{
    Aabb8, BestFirstSearch, Bvh, QuantizedAabb, Split, WIDTH, children,
};
use crate::collision::narrow_phase::{
    Capsule, ConvexSolid, PackedTriangle, Primitive, Triangle, normal_of,
};
use crate::math::units::Point;
use crate::math::{Pose, Transform};

/// Up to this many triangles are kept unpacked, in 16 MiB. Packed ones take a third of that, and cost
/// a character about a tenth more instructions.
const MAX_UNPACKED: usize = 1 << 16;

/// Where an unpacked or a generated triangle lives while its caller uses it. Start it as `None`.
pub(crate) type TriangleBuffer = Option<Triangle>;

#[derive(Debug)]
pub(crate) struct Geometry {
    /// Every triangle of a small level with no terrain, by item. Otherwise empty.
    pub(crate) unpacked: Vec<Triangle>,
    /// The packed triangles whose item is their index: all those before any terrain.
    leading_triangles: Vec<PackedTriangle>,
    /// The other packed triangles.
    later_triangles: Vec<PackedTriangle>,
    terrains: Option<Box<TerrainSet>>,
    pub(crate) capsules: Vec<Capsule>,
    /// The item of the first capsule. Every lower item is a triangle.
    pub(crate) first_capsule: u32,
    /// Over the stored primitives.
    bvh: Bvh,
    pub(crate) solids: Vec<ConvexSolid>,
    pub(crate) solid_bvh: Bvh,
    pub(crate) aabb: QuantizedAabb,
    /// The one-sided colliders, in order.
    one_sided: Vec<u32>,
}

/// The stored triangles of a level that is being built, with their AABBs.
struct StoredTriangles {
    triangles: Vec<PackedTriangle>,
    aabbs: Vec<QuantizedAabb>,
}

impl StoredTriangles {
    /// Stores a triangle, in pieces if it is long. Returns how many are stored then.
    fn add(&mut self, corners: [Point; 3], collider: u32, is_one_sided: bool) -> usize {
        let Ok(()) = try_each_piece::<Infallible>(corners, &mut |piece| {
            if let Some(triangle) = PackedTriangle::new(piece, collider, is_one_sided) {
                self.triangles.push(triangle);
                self.aabbs.push(QuantizedAabb::of_triangle(piece));
            }
            Ok(())
        });
        self.triangles.len()
    }
}

impl Geometry {
    /// The shapes have passed [`GeometryStats::add`], which gave `terrains` and `stats`.
    pub(super) fn new<'a>(
        shapes: impl Iterator<Item = (&'a Shape, &'a Pose)>,
        one_sided: Vec<u32>,
        terrains: &[Terrain],
        stats: &GeometryStats,
        split: Split,
    ) -> Self {
        let count = stats.stored as usize;
        let mut stored = StoredTriangles {
            triangles: Vec::with_capacity(count),
            aabbs: Vec::with_capacity(count),
        };
        let (mut capsules, mut solids, mut solid_aabbs) = (Vec::new(), Vec::new(), Vec::new());
        let (mut terrain_set, mut later_terrains) =
            (TerrainSetBuilder::default(), terrains.iter().peekable());
        for (collider, (shape, pose)) in (0..).zip(shapes) {
            let is_one_sided = one_sided.binary_search(&collider).is_ok();
            if let Some(terrain) = later_terrains.next_if(|it| it.collider == collider) {
                terrain_set.add(terrain, stored.triangles.len(), |long| {
                    stored.add(long, collider, is_one_sided)
                });
                continue;
            }
            let transform = Transform::of(pose);
            capsules.extend(capsule_primitive(shape, &transform, collider));
            let mut solid = (shape.is_convex_solid() && !is_one_sided)
                .then(|| (ConvexSolid::new(collider), QuantizedAabb::EMPTY));
            let Ok(()) = shape.try_each_triangle::<Infallible>(1, |corners| {
                if !has_area(corners) || (is_one_sided && !shape.keeps_if_one_sided(corners)) {
                    return Ok(());
                }
                let placed = corners.map(|corner| transform.point_out(corner));
                if let Some((solid, aabb)) = &mut solid
                    && let Some(normal) = normal_of(corners)
                {
                    solid.add_face(placed[0], transform.unit_out(normal));
                    *aabb = aabb.union(&QuantizedAabb::of_triangle(placed));
                }
                stored.add(placed, collider, is_one_sided);
                Ok(())
            });
            if let Some((solid, aabb)) = solid {
                solids.push(solid);
                solid_aabbs.push(aabb);
            }
        }
        let StoredTriangles { triangles, mut aabbs } = stored;
        aabbs.extend(capsules.iter().map(Capsule::aabb));
        let terrain_aabbs = terrains
            .iter()
            .filter(|it| it.field.triangle_count() > 0)
            .map(|it| it.aabb.quantized());
        let mut geometry = Self {
            first_capsule: triangles.len() as u32,
            unpacked: Vec::new(),
            leading_triangles: triangles,
            later_triangles: Vec::new(),
            terrains: None,
            capsules,
            bvh: Bvh::new(&aabbs, split),
            solids,
            solid_bvh: Bvh::new(&solid_aabbs, split),
            aabb: aabbs
                .iter()
                .copied()
                .chain(terrain_aabbs)
                .fold(QuantizedAabb::EMPTY, |all, each| all.union(&each)),
            one_sided,
        };
        if let Some(terrains) = terrain_set.build(split) {
            geometry.insert(terrains);
        } else if geometry.leading_triangles.len() <= MAX_UNPACKED {
            let packed = core::mem::take(&mut geometry.leading_triangles);
            geometry.unpacked = packed.iter().map(PackedTriangle::unpack).collect();
        }
        geometry
    }

    /// Renumbers the stored primitives around the terrains' items.
    fn insert(&mut self, terrains: TerrainSet) {
        self.bvh.renumber(|index| terrains.item_of_stored(index));
        self.first_capsule = terrains.item_of_stored(self.first_capsule);
        self.later_triangles = self.leading_triangles.split_off(terrains.first_item());
        self.leading_triangles.shrink_to_fit();
        self.terrains = Some(Box::new(terrains));
    }

    /// Whether [`unpacked`](Self::unpacked) has every triangle.
    pub(crate) const fn is_unpacked(&self) -> bool {
        self.unpacked.len() == self.first_capsule as usize
    }

    #[inline(always)]
    pub(crate) const fn has_one_sided(&self) -> bool {
        !self.one_sided.is_empty()
    }

    pub(crate) fn is_one_sided(&self, collider: u32) -> bool {
        self.one_sided.binary_search(&collider).is_ok()
    }

    /// Visits the item of each primitive whose AABB overlaps `aabb`, in no particular order.
    #[inline]
    pub(crate) fn overlapping(&self, aabb: &QuantizedAabb, mut visit: impl FnMut(u32)) {
        self.leaves(aabb, |_, items, lanes| children(lanes).for_each(|lane| visit(items[lane])));
    }

    /// [`overlapping`](Self::overlapping), eight at a time: see [`Bvh::leaves`].
    #[inline]
    pub(crate) fn leaves(
        &self,
        aabb: &QuantizedAabb,
        mut visit: impl FnMut(&Aabb8, &[u32; WIDTH], u32),
    ) {
        self.bvh.leaves(aabb, &mut visit);
        if let Some(terrains) = &self.terrains {
            terrains.leaves(aabb, &mut visit);
        }
    }

    /// Visits the items that could have the lowest score.
    #[inline]
    pub(crate) fn search(&self, search: &mut impl BestFirstSearch) {
        self.bvh.search(search);
        if let Some(terrains) = &self.terrains {
            terrains.search(search);
        }
    }

    /// The primitive of an item. A triangle may be unpacked or generated into `buffer`.
    #[inline(always)]
    pub(crate) fn primitive<'a>(
        &'a self,
        item: u32,
        buffer: &'a mut TriangleBuffer,
    ) -> Primitive<'a> {
        if let Some(triangle) = self.unpacked.get(item as usize) {
            return Primitive::Triangle(triangle);
        }
        match item.checked_sub(self.first_capsule) {
            Some(capsule) => Primitive::Capsule(&self.capsules[capsule as usize]),
            None => Primitive::Triangle(buffer.insert(self.make_triangle(item))),
        }
    }

    /// [`primitive`](Self::primitive) for any number, or `None` unless that is a triangle's item.
    #[inline(always)]
    pub(crate) fn triangle<'a>(
        &'a self,
        item: u32,
        buffer: &'a mut TriangleBuffer,
    ) -> Option<&'a Triangle> {
        let unpacked = self.unpacked.get(item as usize);
        unpacked.or_else(|| {
            (item < self.first_capsule).then(|| &*buffer.insert(self.make_triangle(item)))
        })
    }

    /// An item's triangle, if that is stored packed.
    #[inline(always)]
    pub(crate) fn packed(&self, item: u32) -> Option<&PackedTriangle> {
        let leading = self.leading_triangles.get(item as usize);
        if leading.is_some() || self.later_triangles.is_empty() {
            return leading;
        }
        match self.locate(item) {
            Location::Stored(index) => self.later_triangles.get(index),
            Location::Generated(..) => None,
        }
    }

    /// The collider of an item's primitive, without generating a triangle.
    #[inline]
    pub(crate) fn collider_of(&self, item: u32) -> u32 {
        if let Some(triangle) = self.unpacked.get(item as usize) {
            return triangle.collider;
        } else if let Some(triangle) = self.leading_triangles.get(item as usize) {
            return triangle.collider();
        } else if let Some(capsule) = item.checked_sub(self.first_capsule) {
            return self.capsules[capsule as usize].collider;
        }
        match self.locate(item) {
            Location::Stored(index) => self.later_triangles[index].collider(),
            Location::Generated(terrain, _) => terrain.collider,
        }
    }

    /// Unpacks or generates the triangle of an item that is not among the unpacked ones.
    #[inline(never)]
    pub(crate) fn make_triangle(&self, item: u32) -> Triangle {
        if let Some(triangle) = self.leading_triangles.get(item as usize) {
            return triangle.unpack();
        }
        match self.locate(item) {
            Location::Stored(index) => self.later_triangles[index].unpack(),
            Location::Generated(terrain, number) => {
                let triangle = Triangle::with_area(terrain.corners(number), terrain.collider);
                triangle.with_one_side(self.is_one_sided(terrain.collider))
            }
        }
    }

    /// A stored triangle's index is in `later_triangles`.
    #[inline(never)]
    fn locate(&self, item: u32) -> Location<'_> {
        let terrains = self.terrains.as_ref();
        match terrains.map_or(Location::Stored(item as usize), |it| it.locate(item)) {
            Location::Stored(index) => Location::Stored(index - self.leading_triangles.len()),
            generated @ Location::Generated(..) => generated,
        }
    }
}
