//! The keys of each `shape` of collider.

use lockstride::collision::{Level, LevelError, Shape};
use lockstride::math::Fx;

use super::reader::{Table, Value};
use crate::error::Result;

/// For vertices, triangles and heights. The limit on the size of the file is the tighter one.
const MAX_ITEMS: usize = 3 * Level::MAX_TRIANGLES as usize;

/// Reads one kind of shape's keys. The inner result is the library's verdict on their values.
pub(super) type ReadShape = fn(&mut Table) -> Result<Result<Shape, LevelError>>;

pub(super) const SHAPES: &[(&str, Option<ReadShape>)] = &[
    ("box", Some(|table| Ok(Shape::cuboid(table.require("size")?.vector()?)))),
    ("sphere", Some(|table| Ok(Shape::sphere(table.require("radius")?.number()?)))),
    ("capsule", Some(read_capsule)),
    ("hull", Some(read_hull)),
    ("mesh", Some(read_mesh)),
    ("heightfield", Some(read_heightfield)),
    ("file", None),
];

fn read_capsule(table: &mut Table) -> Result<Result<Shape, LevelError>> {
    Ok(Shape::capsule(table.require("radius")?.number()?, table.require("height")?.number()?))
}

fn read_hull(table: &mut Table) -> Result<Result<Shape, LevelError>> {
    let points = table.require("points")?.list(Shape::MAX_HULL_POINTS as usize, super::point)?;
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
    let read_hole = |hole: Value| {
        let [x, z] = hole.array("a cell, as in [x, z]", |index| index.whole(0..=u32::MAX))?;
        let (last_x, last_z) = (columns - 2, rows.len() as u32 - 2);
        if x > last_x || z > last_z {
            return Err(hole.expected(format_args!("a cell from [0, 0] to [{last_x}, {last_z}]")));
        }
        Ok(z * (columns - 1) + x)
    };
    let holes = table.optional("holes", |holes| holes.list(MAX_ITEMS, read_hole))?;
    let (spacing, holes) = (spacing.unwrap_or([Fx::ONE; 2]), holes.unwrap_or_default());
    Ok(Shape::heightfield(&rows.concat(), columns, spacing, &holes))
}
