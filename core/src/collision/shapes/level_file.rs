//! The level file: what was given to the builder, and nothing that is derived from it.
//!
//! Loading goes through the builder, so a file meets the same checks and limits as memory does.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::error::{LevelError, at_most};
use super::keys::{KEYS, put_simulated_keys};
use super::level::{Level, LevelBuilder, Placement, Surface};
use super::material::MATERIALS;
use super::placement_scales::PLACEMENT_SCALES;
use super::shape::{Shape, ShapeKind};
use crate::file::{Content, FileError, Format, Reader, Tag, Writer, put, put_list};

const FORMAT: Format = Format { name: "level", magic: *b"LKSLEVEL", version: 2 };

const SHAPES: Tag = *b"SHAP";
const COLLIDERS: Tag = *b"COLL";
const PLACEMENTS: Tag = *b"PLAC";

/// A section that version 2 added. It joins the file and the level's hash only when the level uses
/// it, so a level that version 1 could hold keeps its hash.
pub(super) struct OptionalSection {
    pub(super) tag: Tag,
    pub(super) is_used: fn(&LevelBuilder) -> bool,
    pub(super) write: fn(&LevelBuilder, &mut Vec<u8>),
    /// Runs after the colliders, the placements and the earlier optional sections have been read.
    pub(super) read: fn(&mut LevelBuilder, &mut Content<'_>) -> Result<(), LevelError>,
}

/// In the order in which they are written, hashed and read.
const OPTIONAL_SECTIONS: &[OptionalSection] =
    &[KEYS, MATERIALS, super::level_joints::JOINTS, PLACEMENT_SCALES];

const MESH: u32 = 1;
const CUBOID: u32 = 2;
const CAPSULE: u32 = 3;
const HULL: u32 = 4;
const HEIGHTFIELD: u32 = 5;

impl ShapeKind {
    pub(super) fn write(&self, bytes: &mut Vec<u8>) {
        match self {
            Self::Mesh { vertices, triangles } => {
                put(bytes, MESH);
                put_list(bytes, vertices);
                put_list(bytes, triangles);
            }
            &Self::Cuboid { size } => {
                put(bytes, CUBOID);
                put(bytes, size);
            }
            &Self::Capsule { radius, height } => {
                put(bytes, CAPSULE);
                put(bytes, [radius, height]);
            }
            Self::Hull { points, .. } => {
                put(bytes, HULL);
                put_list(bytes, points);
            }
            Self::Heightfield(field) => {
                put(bytes, HEIGHTFIELD);
                put(bytes, field.columns);
                put(bytes, field.spacing);
                // Growing for the holes would double a buffer that may hold 67 MB of heights.
                bytes.reserve(4 * (2 + field.heights.len() + field.holes.len()));
                put_list(bytes, &field.heights);
                put_list(bytes, &field.holes);
            }
        }
    }
}

fn read_shape(content: &mut Content<'_>) -> Result<Shape, LevelError> {
    match content.take()? {
        MESH => Shape::from_snapped_mesh(content.list()?, content.list()?),
        CUBOID => Shape::cuboid(content.take()?),
        CAPSULE => Shape::capsule(content.take()?, content.take()?),
        HULL => Shape::from_snapped_hull(&content.list()?),
        HEIGHTFIELD => {
            let (columns, spacing) = (content.take()?, content.take()?);
            Shape::from_snapped_heightfield(columns, spacing, content.list()?, content.list()?)
        }
        _ => Err(content.malformed("unknown kind of shape").into()),
    }
}

impl LevelBuilder {
    fn write_shapes(&self, bytes: &mut Vec<u8>) {
        put(bytes, self.shapes.len() as u32);
        self.shapes.iter().for_each(|shape| shape.kind.write(bytes));
    }

    fn write_colliders(&self, bytes: &mut Vec<u8>) {
        put(bytes, self.instances.len() as u32);
        for instance in &self.instances {
            put(bytes, instance.shape);
            put(bytes, instance.pose);
            put(bytes, instance.surface.layer);
            put(bytes, instance.surface.tag);
        }
    }

    fn write_placements(&self, bytes: &mut Vec<u8>) {
        put(bytes, self.placements.len() as u32);
        for placement in &self.placements {
            put_list(bytes, placement.prefab.as_bytes());
            put(bytes, placement.pose);
            put_list(bytes, &placement.config);
        }
    }

    fn optional_sections(&self) -> impl Iterator<Item = &'static OptionalSection> {
        OPTIONAL_SECTIONS.iter().filter(|section| (section.is_used)(self))
    }

    /// Snapshots and replays store this hash, so it must never change for a level that format 1 can
    /// hold: the `format_1` tests pin it. The hash leaves out the container, and so the format's
    /// version. The hashes are with no optional section, with all but the keys, and with all.
    pub(super) fn content_hashes(&self) -> [u64; 3] {
        let mut bytes = Vec::new();
        put(&mut bytes, self.shapes.len() as u32);
        self.shapes.iter().for_each(|shape| put(&mut bytes, shape.hash));
        self.write_colliders(&mut bytes);
        self.write_placements(&mut bytes);
        let plain = xxh3_64(&bytes);
        for section in self.optional_sections().filter(|section| section.tag != KEYS.tag) {
            put(&mut bytes, section.tag);
            (section.write)(self, &mut bytes);
        }
        let unkeyed = xxh3_64(&bytes);
        put_simulated_keys(self, &mut bytes);
        [plain, unkeyed, xxh3_64(&bytes)]
    }

    /// Shapes are stored in order of first use, so each is read, and counted against the limits,
    /// only when a collider needs it.
    fn read_colliders(
        &mut self,
        mut shapes: Content<'_>,
        mut colliders: Content<'_>,
    ) -> Result<(), LevelError> {
        let shape_count: u32 = shapes.take()?;
        at_most(shape_count as usize, Self::MAX_COLLIDERS, "shapes")?;
        for _ in 0..colliders.take::<u32>()? {
            let index = colliders.take::<u32>()? as usize;
            let shape = match self.shapes.get(index) {
                Some(shape) => shape.clone(),
                None if index == self.shapes.len() => read_shape(&mut shapes)?,
                None => return Err(colliders.malformed("a collider uses no stored shape").into()),
            };
            let pose = colliders.take()?;
            self.add(&shape, pose, Surface { layer: colliders.take()?, tag: colliders.take()? })?;
        }
        if self.shapes.len() as u32 != shape_count {
            return Err(shapes.malformed("a shape is repeated or unused").into());
        }
        Ok(shapes.finish().and(colliders.finish())?)
    }

    fn read_placements(&mut self, mut content: Content<'_>) -> Result<(), LevelError> {
        for _ in 0..content.take::<u32>()? {
            let prefab = String::from_utf8(content.list()?)
                .map_err(|_| content.malformed("a prefab's name is not UTF-8"))?;
            self.add_placement(
                Placement::new(&prefab, content.take()?).with_config(content.list()?),
            )?;
        }
        Ok(content.finish()?)
    }

    /// The builder that a level file was made from.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, LevelError> {
        let mut reader = Reader::new(&FORMAT, bytes)?;
        let required = [SHAPES, COLLIDERS, PLACEMENTS];
        let mut sections = BTreeMap::new();
        while let Some((tag, content)) = reader.section()? {
            if (required.contains(&tag) || OPTIONAL_SECTIONS.iter().any(|it| it.tag == tag))
                && let Some(earlier) = sections.insert(tag, content)
            {
                return Err(earlier.malformed("this section is repeated").into());
            }
        }
        let [Some(shapes), Some(colliders), Some(placements)] =
            required.map(|tag| sections.remove(&tag))
        else {
            let offset = bytes.len() as u64;
            return Err(FileError::Malformed { offset, cause: "a section is missing" }.into());
        };
        let mut builder = Self::new();
        builder.read_colliders(shapes, colliders)?;
        builder.read_placements(placements)?;
        for section in OPTIONAL_SECTIONS {
            if let Some(mut content) = sections.remove(&section.tag) {
                (section.read)(&mut builder, &mut content)?;
                content.finish()?;
            }
        }
        Ok(builder)
    }
}

impl Level {
    /// The level as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (source, mut bytes) = (&self.0.source, Vec::new());
        let mut writer = Writer::new(&FORMAT, &mut bytes);
        writer.section(SHAPES, |bytes| source.write_shapes(bytes));
        writer.section(COLLIDERS, |bytes| source.write_colliders(bytes));
        writer.section(PLACEMENTS, |bytes| source.write_placements(bytes));
        for section in source.optional_sections() {
            writer.section(section.tag, |bytes| (section.write)(source, bytes));
        }
        writer.finish();
        bytes
    }

    /// Loads what [`to_bytes`](Self::to_bytes) gave, in this release or any earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LevelError> {
        LevelBuilder::from_bytes(bytes).map(LevelBuilder::build)
    }
}
