//! A scene's `[[collider]]` tables.

use std::ops::Range;
use std::path::{Path, PathBuf};

use lockstride::collision::{Collider, Level, LevelBuilder, LevelError, Material, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Vec3};

use super::reader::{Table, Value};
use super::shape::{SHAPES, Source, read_heightmap};
use super::{MAX_INPUTS, MAX_SPEED, MAX_TICKS};
use crate::error::{Error, Result};
use crate::model::{self, Conversion, Geometry, Up};

/// Each is an object of the world.
const MAX_MOVERS: usize = 10_000;

/// A collider that moves.
#[derive(Clone)]
pub(crate) struct Mover {
    pub(crate) collider: Collider,
    pub(crate) motion: Motion,
}

/// A mover's path.
#[derive(Clone, Copy)]
pub(crate) struct Motion {
    start: Pose,
    velocity: Vec3,
    spin_degrees: Fx,
    reverse_every: Option<u32>,
    tick_rate: u32,
}

impl Motion {
    /// The pose after so many ticks, worked out afresh so that no rounding adds up.
    pub(crate) fn pose(&self, ticks: u32) -> Pose {
        let ticks = match self.reverse_every {
            Some(run) => run - (ticks % (2 * run)).abs_diff(run),
            None => ticks,
        };
        let (elapsed, rate) = (Fx::from(ticks as i32), Fx::from(self.tick_rate as i32));
        let position = self.start.position + self.velocity.map(|v| v.mul_div(elapsed, rate));
        // Two whole turns, a quaternion's period, are dropped before they can overflow.
        let swept = i128::from(self.spin_degrees.raw()) * i128::from(ticks);
        let swept = Fx::from_raw((swept % i128::from((rate * 720).raw())) as i64);
        Pose::new(position, Quat::from_yaw_degrees(swept / rate) * self.start.rotation)
    }
}

/// A change to a collider.
#[derive(Clone)]
pub(crate) struct Switch {
    pub(crate) tick: u32,
    pub(crate) target: Target,
    pub(crate) setting: Setting,
}

/// What a [`Switch`] sets.
#[derive(Clone, Copy)]
pub(crate) enum Setting {
    Enabled(bool),
    /// Only for a mover.
    SurfaceVelocityScale(Fx),
}

/// What one `[[collider]]` became.
#[derive(Clone)]
pub(crate) enum Target {
    /// These colliders of the level; a level file brings several.
    Level(Range<u32>),
    /// An index into the movers.
    Mover(usize),
}

/// Gathers a scene's colliders.
pub(super) struct Colliders<'a> {
    folder: &'a Path,
    tick_rate: u32,
    level_colliders: u32,
    moving_triangles: u32,
    pub(super) level: LevelBuilder,
    pub(super) movers: Vec<Mover>,
    pub(super) switches: Vec<Switch>,
    pub(super) files: Vec<PathBuf>,
    /// A bit for each layer in use.
    pub(super) layers: u32,
}

/// A shape, where it lies in its collider, and what it is made of.
type Part = (Shape, Pose, Surface, Material);

impl<'a> Colliders<'a> {
    /// Paths start from `folder`.
    pub(super) fn new(folder: &'a Path, tick_rate: u32) -> Self {
        Self {
            folder,
            tick_rate,
            level_colliders: 0,
            moving_triangles: 0,
            level: LevelBuilder::new(),
            movers: Vec::new(),
            switches: Vec::new(),
            files: Vec::new(),
            layers: 0,
        }
    }

    pub(super) fn read(&mut self, table: &mut Table) -> Result<()> {
        let parts = self.read_parts(table)?;
        let position = table.optional("position", super::point)?.unwrap_or_default();
        let rotation = table.optional("rotation", Value::vector)?.unwrap_or_default();
        let pose = Pose::new(position, Quat::from_euler_degrees(rotation));
        let settings = read_settings(table, &parts)?;
        // Only an object's belt can be scaled, so such a collider is a mover even if it stands still.
        let is_scaled =
            settings.iter().any(|(_, it)| matches!(it, Setting::SurfaceVelocityScale(_)));
        let target = match self.read_motion(table, pose, is_scaled)? {
            Some(motion) => self.add_mover(table, &parts, motion)?,
            None => {
                add_parts(&mut self.level, &parts, pose).map_err(|cause| refusal(table, cause))?;
                let first = self.level_colliders;
                self.level_colliders += parts.len() as u32;
                Target::Level(first..self.level_colliders)
            }
        };
        let switch = |(tick, setting)| Switch { tick, target: target.clone(), setting };
        self.switches.extend(settings.into_iter().map(switch));
        Ok(())
    }

    fn read_parts(&mut self, table: &mut Table) -> Result<Vec<Part>> {
        let geometry = match table.require("shape")?.choice(SHAPES)? {
            Source::Keys(read) => {
                Geometry::Mesh(read(table)?.map_err(|cause| refusal(table, cause))?)
            }
            Source::Heightmap => {
                let path = self.path_in(table.require("path")?)?;
                self.files.push(path.clone());
                Geometry::Mesh(read_heightmap(table, &path)?)
            }
            Source::File => self.read_file(table)?,
        };
        let mut parts = match geometry {
            Geometry::Mesh(shape) => {
                vec![(shape, Pose::IDENTITY, Surface::default(), Material::DEFAULT)]
            }
            Geometry::Level(level) => level
                .colliders()
                .zip(0..)
                .map(|((shape, pose, surface), index)| {
                    (shape.clone(), pose, surface, level.material(index))
                })
                .collect(),
        };
        if let Some(layer) = table.optional("layer", super::layer)? {
            parts.iter_mut().for_each(|(_, _, surface, _)| surface.layer = layer);
        }
        let set_material = super::material::read(table)?;
        parts.iter_mut().for_each(|(.., material)| set_material(material));
        self.layers |=
            parts.iter().fold(0, |layers, (_, _, surface, _)| layers | 1 << surface.layer);
        Ok(parts)
    }

    fn path_in(&self, value: Value) -> Result<PathBuf> {
        // A scene written on Windows opens everywhere.
        Ok(self.folder.join(value.text()?.replace('\\', "/")))
    }

    fn read_file(&mut self, table: &mut Table) -> Result<Geometry> {
        let value = table.require("path")?;
        let path = self.path_in(value)?;
        let mut conversion = Conversion::default();
        table.set(&mut conversion.scale, "scale", |value| {
            let scale = Some(value.float()?).filter(|scale| scale.is_finite() && *scale > 0.0);
            scale.ok_or_else(|| value.expected("a number above 0"))
        })?;
        table.set(&mut conversion.up, "up", |value| value.choice(&[("y", Up::Y), ("z", Up::Z)]))?;
        table.set(&mut conversion.mirror_x, "mirror_x", Value::boolean)?;
        let geometry = model::load_listing_files(&path, &conversion, &mut self.files);
        self.files.push(path);
        geometry.map_err(|cause| value.error(cause))
    }

    fn read_motion(
        &self,
        table: &mut Table,
        start: Pose,
        is_mover: bool,
    ) -> Result<Option<Motion>> {
        let velocity = table.optional("velocity", |value| value.vector_within(MAX_SPEED))?;
        let spin = table.optional("spin", |value| {
            // A collider takes the shortest turn, so half a turn in a tick has no direction.
            let limit = 180 * self.tick_rate as i32;
            Some(value.number()?).filter(|spin| spin.abs() < limit.into()).ok_or_else(|| {
                value
                    .expected(format_args!("under {limit} either way, which is half a turn a tick"))
            })
        })?;
        let reverse_every = table.optional("reverse_every", |value| value.whole(1..=MAX_TICKS))?;
        match (velocity, spin, reverse_every) {
            (None, None, None) if !is_mover => Ok(None),
            (None, None, Some(_)) => {
                Err(table.error_at("reverse_every", "needs `velocity` or `spin`"))
            }
            _ => Ok(Some(Motion {
                start,
                velocity: velocity.unwrap_or_default(),
                spin_degrees: spin.unwrap_or_default(),
                reverse_every,
                tick_rate: self.tick_rate,
            })),
        }
    }

    fn add_mover(&mut self, table: &Table, parts: &[Part], motion: Motion) -> Result<Target> {
        if self.movers.len() == MAX_MOVERS {
            return Err(table.error(format_args!("more than {MAX_MOVERS} colliders move")));
        }
        let mut builder = LevelBuilder::new();
        add_parts(&mut builder, parts, Pose::IDENTITY).map_err(|cause| refusal(table, cause))?;
        let parts = builder.build();
        self.moving_triangles += parts.summary().triangles;
        if self.moving_triangles > Level::MAX_TRIANGLES {
            return Err(
                table.error(format_args!("more than {} triangles move", Level::MAX_TRIANGLES))
            );
        }
        self.movers.push(Mover { collider: Collider::from_level(parts), motion });
        Ok(Target::Mover(self.movers.len() - 1))
    }
}

/// The changes to a collider, each with its tick.
fn read_settings(table: &mut Table, parts: &[Part]) -> Result<Vec<(u32, Setting)>> {
    let mut settings = Vec::new();
    if table.optional("enabled", Value::boolean)? == Some(false) {
        settings.push((0, Setting::Enabled(false)));
    }
    let is_belt = parts.iter().any(|(.., material)| material.surface_velocity != Vec3::ZERO);
    table.each("inputs", MAX_INPUTS, |input| {
        let tick = super::tick(input.require("tick")?)?;
        let scale = input.optional("surface_velocity_scale", |value| value.number_in(-10, 10))?;
        let enabled = match scale {
            None => Some(input.require("enabled")?.boolean()?),
            Some(_) if is_belt => input.optional("enabled", Value::boolean)?,
            Some(_) => {
                return Err(input.error_at("surface_velocity_scale", "needs `surface_velocity`"));
            }
        };
        settings.extend(enabled.map(|it| (tick, Setting::Enabled(it))));
        settings.extend(scale.map(|it| (tick, Setting::SurfaceVelocityScale(it))));
        Ok(())
    })?;
    Ok(settings)
}

fn add_parts(builder: &mut LevelBuilder, parts: &[Part], pose: Pose) -> Result<(), LevelError> {
    parts.iter().try_for_each(|(shape, local, surface, material)| {
        let index = builder.add(shape, pose * *local, *surface)?;
        builder.set_material(index, *material)
    })
}

/// Puts the library's refusal of a shape or a material on the line of the key that it is about.
fn refusal(table: &Table, cause: LevelError) -> Error {
    match cause {
        LevelError::OutOfRange { name, allowed } => table.out_of_range(name, allowed),
        LevelError::NoSuchVertex { .. } => table.error_at("triangles", cause),
        LevelError::NoExtent { name } => table.error_at(name, cause),
        _ => table.error(cause),
    }
}
