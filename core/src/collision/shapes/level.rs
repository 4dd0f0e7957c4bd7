//! Levels: geometry that never changes, shared between worlds and threads.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::convert::Infallible;
use core::fmt;

use super::debug::drawing_stride;
use super::error::{LevelError, at_most, require};
use super::geometry::Geometry;
use super::keys::{Keys, StableKey};
use super::level_joints::JointBytes;
use super::material::Material;
use super::pieces::has_area;
use super::placement_scales::check_scale;
use super::shape::Shape;
use super::stats::GeometryStats;
use super::terrain::Terrain;
use crate::collision::broad_phase::Split;
use crate::math::Transform;
use crate::math::units::Point;
use crate::math::{Pose, Vec3};

/// What a collider is to the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("layer", "user data"))]
pub struct Surface {
    /// From 0 to 31. Bit `layer` of a mask selects it.
    pub layer: u8,
    /// The game's own number, such as a material, which comes back with every hit.
    pub tag: u64,
}

impl Surface {
    /// A surface on this layer, with this tag.
    pub const fn new(layer: u8, tag: u64) -> Self {
        Self { layer, tag }
    }

    pub(crate) const fn is_in(self, mask: u32) -> bool {
        mask >> (self.layer % 32) & 1 != 0
    }
}

/// An object that a world creates when it enters the level.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("prefab instance", "spawn"))]
pub struct Placement {
    /// The name of the prefab, in at most 256 bytes.
    pub prefab: String,
    /// Where it starts.
    pub pose: Pose,
    /// Its CONFIG, [packed](crate::world::pack), in at most 64 KiB. Empty for the prefab's own.
    pub config: Vec<u8>,
    /// What the object's id derives from, so that edits to the level leave the id alone. With none,
    /// it derives from the placement's index.
    pub key: StableKey,
    /// Multiplies the [`scale`](crate::body::BodySettings::scale) of the object's body, by 0.001 to
    /// 1,000 on each axis. It must be 1 for a prefab with no body.
    pub scale: Vec3,
}

impl Placement {
    /// An object of the prefab with this name, and with that prefab's CONFIG.
    pub fn new(prefab: &str, pose: Pose) -> Self {
        Self {
            prefab: prefab.into(),
            pose,
            config: Vec::new(),
            key: StableKey::NONE,
            scale: Vec3::ONE,
        }
    }

    /// Gives it a [`config`](Self::config) of its own.
    #[must_use]
    pub fn with_config(self, config: Vec<u8>) -> Self {
        Self { config, ..self }
    }
}

/// A shape's place in a level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instance {
    pub(super) shape: u32,
    pub(super) pose: Pose,
    pub(super) surface: Surface,
}

/// Collects colliders and placements into a [`Level`].
#[derive(Clone, Debug)]
pub struct LevelBuilder {
    pub(super) shapes: Vec<Shape>,
    shape_by_hash: BTreeMap<u128, u32>,
    pub(super) instances: Vec<Instance>,
    /// By collider, for those that do not have the default.
    pub(super) materials: BTreeMap<u32, Material>,
    pub(super) placements: Vec<Placement>,
    pub(super) joints: Vec<JointBytes>,
    pub(super) keys: Keys,
    /// The colliders that are terrain, in order.
    terrains: Vec<Terrain>,
    stats: GeometryStats,
    stored_bytes: u64,
}

impl Default for LevelBuilder {
    fn default() -> Self {
        Self::new()
    }
}

impl LevelBuilder {
    pub(super) const MAX_COLLIDERS: u32 = 1 << 20;
    const MAX_PLACEMENTS: u32 = 1 << 16;
    /// With its table of colliders, a level still fits in a replay.
    const MAX_STORED_BYTES: u32 = 900 << 20;

    /// A builder with nothing in it.
    pub const fn new() -> Self {
        Self {
            shapes: Vec::new(),
            shape_by_hash: BTreeMap::new(),
            instances: Vec::new(),
            materials: BTreeMap::new(),
            placements: Vec::new(),
            joints: Vec::new(),
            keys: Keys::NONE,
            terrains: Vec::new(),
            stats: GeometryStats::NOTHING,
            stored_bytes: 0,
        }
    }

    /// Adds a collider and returns its index, counted from 0. A refusal changes nothing.
    pub fn add(&mut self, shape: &Shape, pose: Pose, surface: Surface) -> Result<u32, LevelError> {
        require(surface.layer < 32, "layer", "from 0 to 31")?;
        at_most(self.instances.len() + 1, Self::MAX_COLLIDERS, "colliders")?;
        require_in_world(pose.position)?;
        // Equal shapes share one copy, which matters for a terrain's samples.
        let known = self.shape_by_hash.get(&shape.hash).map(|&index| &self.shapes[index as usize]);
        let mut stats = self.stats;
        let terrain = stats.add(known.unwrap_or(shape), &pose, self.instances.len() as u32)?;
        if !self.shape_by_hash.contains_key(&shape.hash) {
            self.store(shape.stored_bytes)?;
            self.shape_by_hash.insert(shape.hash, self.shapes.len() as u32);
            self.shapes.push(shape.clone());
        }
        self.stats = stats;
        self.terrains.extend(terrain);
        self.instances.push(Instance { shape: self.shape_by_hash[&shape.hash], pose, surface });
        Ok(self.instances.len() as u32 - 1)
    }

    /// Adds a placement and returns its index, counted from 0. A refusal changes nothing.
    pub fn add_placement(&mut self, placement: Placement) -> Result<u32, LevelError> {
        at_most(self.placements.len() + 1, Self::MAX_PLACEMENTS, "placements")?;
        at_most(placement.prefab.len(), 256, "bytes in a placement's prefab name")?;
        at_most(placement.config.len(), 1 << 16, "bytes in a placement's CONFIG")?;
        require_in_world(placement.pose.position)?;
        check_scale(placement.scale)?;
        self.store((placement.prefab.len() + placement.config.len()) as u64)?;
        self.placements.push(placement);
        Ok(self.placements.len() as u32 - 1)
    }

    /// Builds the level. Everything was checked as it was added.
    pub fn build(self) -> Level {
        self.build_with(Split::Sah)
    }

    pub(crate) fn build_with(self, split: Split) -> Level {
        let one_sided = self.materials.iter().filter(|(_, material)| material.is_one_sided);
        let one_sided = one_sided.map(|(&collider, _)| collider).collect();
        let geometry =
            Geometry::new(self.placed_shapes(), one_sided, &self.terrains, &self.stats, split);
        let surfaces: Vec<Surface> = self.instances.iter().map(|each| each.surface).collect();
        let layers = surfaces.iter().fold(0, |layers, surface| layers | 1 << surface.layer);
        let [format_1_hash, unkeyed_hash, hash] = self.content_hashes();
        Level(Arc::new(LevelData {
            geometry,
            surfaces,
            layers,
            has_conveyors: self.materials.values().any(|it| it.surface_velocity != Vec3::ZERO),
            hash,
            unkeyed_hash,
            format_1_hash,
            source: self,
        }))
    }

    fn store(&mut self, bytes: u64) -> Result<(), LevelError> {
        let limit = Self::MAX_STORED_BYTES;
        if self.stored_bytes + bytes > u64::from(limit) {
            return Err(LevelError::TooMany { what: "bytes of shapes and placements", limit });
        }
        self.stored_bytes += bytes;
        Ok(())
    }

    fn placed_shapes(&self) -> impl Iterator<Item = (&Shape, &Pose)> {
        self.instances.iter().map(|each| (&self.shapes[each.shape as usize], &each.pose))
    }
}

fn require_in_world(point: Vec3) -> Result<(), LevelError> {
    if Point::of(point).is_in_world() { Ok(()) } else { Err(LevelError::OutsideWorld { point }) }
}

/// A level's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelSummary {
    /// How many colliders were added.
    pub colliders: u32,
    /// The triangles of all meshes, boxes, hulls and heightfields that have an area.
    pub triangles: u32,
    /// The triangles that were dropped for having none.
    pub degenerate: u32,
    /// The lowest corner of the box around the colliders. Zero if there is no geometry.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

/// A built level. Worlds on other threads write its reference count, so the alignment keeps that
/// off the cache lines that queries read.
#[repr(align(128))]
pub(crate) struct LevelData {
    pub(crate) geometry: Geometry,
    /// Indexed by collider.
    pub(crate) surfaces: Vec<Surface>,
    /// A bit for each layer in use.
    pub(crate) layers: u32,
    /// Whether any collider has a surface velocity.
    pub(crate) has_conveyors: bool,
    pub(crate) hash: u64,
    /// The hash that the level would have with no keys.
    pub(crate) unkeyed_hash: u64,
    /// The same with nothing that version 1 of the format lacked, which a new bake may have added.
    pub(crate) format_1_hash: u64,
    pub(super) source: LevelBuilder,
}

impl LevelData {
    /// `None` for the default.
    #[inline]
    pub(crate) fn material(&self, collider: u32) -> Option<&Material> {
        self.source.materials.get(&collider)
    }

    /// A collider's surface velocity, in the level's axes.
    pub(crate) fn surface_velocity(&self, collider: u32) -> Vec3 {
        self.material(collider).map_or(Vec3::ZERO, |material| {
            let turn = Transform::of(&self.source.instances[collider as usize].pose);
            turn.offset_out(Point::of(material.surface_velocity)).metres()
        })
    }
}

/// Colliders that never move, and placements. Immutable and cheap to clone.
#[derive(Clone)]
#[doc(alias("static geometry"))]
pub struct Level(pub(crate) Arc<LevelData>);

impl Level {
    /// The size limit. A sphere or a capsule counts as one, and a triangle with an edge over 200 m
    /// as the pieces that it is cut into. A large heightfield counts only as its triangles in a square
    /// of 8 m, and any such pieces.
    pub const MAX_TRIANGLES: u32 = 1 << 22;

    /// A level with nothing in it.
    pub fn empty() -> Self {
        LevelBuilder::new().build()
    }

    /// Identifies the content. Equal on every machine, whether built or loaded.
    pub fn hash(&self) -> u64 {
        self.0.hash
    }

    /// In the order in which they were added.
    pub fn placements(&self) -> &[Placement] {
        &self.0.source.placements
    }

    /// Counts and bounds.
    pub fn summary(&self) -> LevelSummary {
        let stats = &self.0.source.stats;
        let is_empty = stats.aabb.min.x > stats.aabb.max.x;
        let (min, max) =
            if is_empty { (Point::ZERO, Point::ZERO) } else { (stats.aabb.min, stats.aabb.max) };
        LevelSummary {
            colliders: self.0.surfaces.len() as u32,
            triangles: stats.kept,
            degenerate: stats.degenerate,
            min: min.metres(),
            max: max.metres(),
        }
    }

    /// Each collider as it was added, for building one level out of others. See also
    /// [`material`](Self::material).
    pub fn colliders(&self) -> impl ExactSizeIterator<Item = (&Shape, Pose, Surface)> {
        let source = &self.0.source;
        source
            .instances
            .iter()
            .map(|each| (&source.shapes[each.shape as usize], each.pose, each.surface))
    }

    /// The triangles that [`LevelSummary::triangles`] counts, wound as they were given, for drawing.
    ///
    /// If the level's heightfields have more than [`MAX_TRIANGLES`](Self::MAX_TRIANGLES), they come at
    /// a lower resolution, with at most half that many.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let stride = drawing_stride(self.colliders().map(|(shape, ..)| shape));
        let mut triangles =
            Vec::with_capacity(self.0.source.stats.kept.min(Self::MAX_TRIANGLES) as usize);
        for (shape, pose) in self.0.source.placed_shapes() {
            let transform = Transform::of(pose);
            let Ok(()) = shape.try_each_triangle::<Infallible>(stride, |corners| {
                if has_area(corners) {
                    triangles.push(corners.map(|corner| transform.point_out(corner).metres()));
                }
                Ok(())
            });
        }
        triangles
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Level").field(&self.summary()).finish()
    }
}
