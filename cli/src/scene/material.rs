//! The keys of a `[[collider]]` that make its material.

use lockstride::collision::{CombineMode, Material};

use super::reader::{Table, Value};
use crate::error::Result;

const COMBINE_MODES: &[(&str, CombineMode)] = &[
    ("geometric_mean", CombineMode::GeometricMean),
    ("average", CombineMode::Average),
    ("minimum", CombineMode::Minimum),
    ("multiply", CombineMode::Multiply),
    ("maximum", CombineMode::Maximum),
];

/// Gives a change that sets the keys which the table has, so that a level file keeps the rest.
pub(super) fn read(table: &mut Table) -> Result<impl Fn(&mut Material) + use<>> {
    let friction = table.optional("friction", Value::number)?;
    let restitution = table.optional("restitution", Value::number)?;
    let friction_combine = table.optional("friction_combine", |it| it.choice(COMBINE_MODES))?;
    let restitution_combine =
        table.optional("restitution_combine", |it| it.choice(COMBINE_MODES))?;
    let surface_velocity = table.optional("surface_velocity", Value::vector)?;
    let is_one_sided = table.optional("one_sided", Value::boolean)?;
    Ok(move |it: &mut Material| {
        it.friction = friction.or(it.friction);
        it.restitution = restitution.or(it.restitution);
        it.friction_combine = friction_combine.unwrap_or(it.friction_combine);
        it.restitution_combine = restitution_combine.unwrap_or(it.restitution_combine);
        it.surface_velocity = surface_velocity.unwrap_or(it.surface_velocity);
        it.is_one_sided = is_one_sided.unwrap_or(it.is_one_sided);
    })
}
