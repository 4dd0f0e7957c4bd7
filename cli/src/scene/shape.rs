//! The keys of each `shape` of collider.

use std::path::Path;

use lockstride::collision::{Level, LevelError, Shape};
use lockstride::math::Fx;

use super::reader::{Table, Value};
use crate::error::Result;
use crate::input::read_bytes;

/// For vertices, triangles and heights. The limit on the size of the file is the tighter one.
const MAX_ITEMS: usize = 3 * Level::MAX_TRIANGLES as usize;

/// Reads one kind of shape's keys. The inner result is the library's verdict on their values.
pub(super) type ReadShape = fn(&mut Table) -> Result<Result<Shape, LevelError>>;

/// Where a collider's geometry comes from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Keys(ReadShape),
    Heightmap,
    File,
}

pub(super) const SHAPES: &[(&str, Source)] = &[
    ("box", Source::Keys(read_box)),
    ("sphere", Source::Keys(read_sphere)),
    ("capsule", Source::Keys(read_capsule)),
    ("hull", Source::Keys(read_hull)),
    ("mesh", Source::Keys(read_mesh)),
    ("heightfield", Source::Keys(read_heightfield)),
    ("heightmap", Source::Heightmap),
    ("file", Source::File),
];

/// What a part of a body may be.
pub(super) const CONVEX_SHAPES: &[(&str, ReadShape)] =
    &[("box", read_box), ("sphere", read_sphere), ("capsule", read_capsule), ("hull", read_hull)];

fn read_box(table: &mut Table) -> Result<Result<Shape, LevelError>> {
    Ok(Shape::cuboid(table.require("size")?.vector()?))
}

fn read_sphere(table: &mut Table) -> Result<Result<Shape, LevelError>> {
    Ok(Shape::sphere(table.require("radius")?.number()?))
}

fn read_capsule(table: &mut Table) -> Result<Result<Shape, LevelError>> {
    Ok(Shape::capsule(table.require("radius")?.number()?, table.require("height")?.number()?))
}

pub(super) fn read_hull(table: &mut Table) -> Result<Result<Shape, LevelError>> {
    let points = table.require("points")?.list(MAX_ITEMS, super::point)?;
    Ok(Shape::convex_hull(&points))
}

fn read_mesh(table: &mut Table) -> Result<Result<Shape, LevelError>> {
    let vertices = table.require("vertices")?.list(MAX_ITEMS, super::point)?;
    let Some(last) = (vertices.len() as u32).checked_sub(1) else {
        return Err(table.error_at("vertices", "is empty"));
    };
    let triangles = table.require("triangles")?.list(MAX_ITEMS, |triangle| {
        triangle.array("three vertex numbers, as in [0, 1, 2]", |index| index.whole(0..=last))
    })?;
    Ok(Shape::mesh(&vertices, &triangles))
}

fn read_heightfield(table: &mut Table) -> Result<Result<Shape, LevelError>> {
    let mut columns = None;
    let rows = table.require("heights")?.list(MAX_ITEMS, |row| {
        let heights = row.list(MAX_ITEMS, Value::number)?;
        let columns = *columns.get_or_insert(heights.len());
        if heights.len() != columns {
            return Err(row.expected(format_args!("{columns} heights, as in the first row")));
        }
        Ok(heights)
    })?;
    let columns = columns.unwrap_or(0) as u32;
    if columns < 2 || rows.len() < 2 {
        return Err(table.error_at("heights", "needs at least 2 rows of 2 heights"));
    }
    let spacing = table.optional("spacing", |value| value.array("[x, z]", Value::number))?;
    let holes = read_holes(table, [columns, rows.len() as u32])?;
    Ok(Shape::heightfield(&rows.concat(), columns, spacing.unwrap_or([Fx::ONE; 2]), &holes))
}

/// A square of 16-bit little-endian samples with no header, as Unity exports a terrain's heights.
pub(super) fn read_heightmap(table: &mut Table, path: &Path) -> Result<Shape> {
    let limit = 2 * u64::from(Shape::MAX_HEIGHTFIELD_SAMPLES);
    let bytes = read_bytes(path, limit).map_err(|cause| table.error_at("path", cause))?;
    let side = (bytes.len() / 2).isqrt();
    if side < 2 || 2 * side * side != bytes.len() {
        let cause = format!("its {} bytes are not a square of 16-bit samples", bytes.len());
        return Err(table.error_at("path", cause));
    }
    let size = table.require("size")?.vector()?;
    let height =
        |&sample| size.y.mul_div(i32::from(u16::from_le_bytes(sample)).into(), 65_535.into());
    let heights: Vec<Fx> = bytes.as_chunks().0.iter().map(height).collect();
    let spacing = [size.x, size.z].map(|length| length / (side as i32 - 1));
    let holes = read_holes(table, [side as u32; 2])?;
    Shape::heightfield(&heights, side as u32, spacing, &holes)
        .map_err(|cause| table.error_at("size", cause))
}

fn read_holes(table: &mut Table, [columns, rows]: [u32; 2]) -> Result<Vec<u32>> {
    let read_hole = |hole: Value| {
        let [x, z] = hole.array("a cell, as in [x, z]", |index| index.whole(0..=u32::MAX))?;
        let (last_x, last_z) = (columns - 2, rows - 2);
        if x > last_x || z > last_z {
            return Err(hole.expected(format_args!("a cell from [0, 0] to [{last_x}, {last_z}]")));
        }
        Ok(z * (columns - 1) + x)
    };
    let holes = table.optional("holes", |holes| holes.list(MAX_ITEMS, read_hole))?;
    Ok(holes.unwrap_or_default())
}
