//! Scene files: colliders, bodies and scripted characters in TOML. docs/scenes.md has the format.

mod body;
mod character;
mod collider;
mod joint;
mod material;
mod reader;
mod script;
mod shape;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use lockstride::collision::{Level, WORLD_EXTENT};
use lockstride::math::{Fx, Vec3};

pub use self::body::BodyDef;
pub(crate) use self::body::{Attachment, TetherDef};
pub use self::character::CharacterDef;
use self::collider::Colliders;
pub(crate) use self::collider::{Mover, Setting, Switch, Target};
pub use self::joint::JointDef;
use self::reader::{Source, Table, Value};
pub use self::script::{Action, TimedAction};
use crate::error::{Error, Result};
use crate::input::{MIB, read_text};

const MAX_FILE_BYTES: u64 = 32 * MIB;
/// 46 hours at 60 ticks a second.
const MAX_TICKS: u32 = 10_000_000;
const MAX_COLLIDERS: usize = 100_000;
const MAX_CHARACTERS: usize = 10_000;
const MAX_BODIES: usize = 10_000;
const MAX_JOINTS: usize = 20_000;
/// Of one character or collider.
const MAX_INPUTS: usize = 1_000_000;
/// In metres a second along each axis. It is the motor's own limit.
const MAX_SPEED: i32 = 1000;

/// A scene that has been checked and is ready to run.
#[derive(Clone)]
pub struct Scene {
    /// How many ticks it lasts.
    pub ticks: u32,
    /// Ticks in a second.
    pub tick_rate: u32,
    /// In metres a second squared.
    pub gravity: Fx,
    /// The colliders that stand still.
    pub level: Level,
    /// In the file's order.
    pub characters: Vec<CharacterDef>,
    /// In the file's order.
    pub bodies: Vec<BodyDef>,
    pub(crate) tethers: Vec<TetherDef>,
    /// In the file's order.
    pub joints: Vec<JointDef>,
    pub(crate) movers: Vec<Mover>,
    /// In order of tick.
    pub(crate) switches: Vec<Switch>,
    /// The scene's own file, and then those that it refers to.
    pub(crate) files: Vec<PathBuf>,
}

impl Scene {
    /// Reads a scene file and the models that it names.
    pub fn load(path: &Path) -> Result<Self> {
        // TOML has no line that ends in a carriage return alone, and a scene may.
        let text = read_text(path, MAX_FILE_BYTES)?.replace("\r\n", "\n").replace('\r', "\n");
        Self::parse(path, &text)
    }

    /// Reads text as if it were the file at `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        Source { path, text }.read(|table| Self::read(path, table))
    }

    /// Whether no collider moves or is switched.
    pub fn is_static(&self) -> bool {
        self.movers.is_empty() && self.switches.is_empty()
    }

    /// Whether it has a rope or a rod.
    pub fn has_tethers(&self) -> bool {
        !self.tethers.is_empty()
    }

    /// A fault of the scene as a whole.
    pub(crate) fn error(&self, cause: impl Display) -> Error {
        Error::in_file(&self.files[0], cause)
    }

    fn read(path: &Path, table: &mut Table) -> Result<Self> {
        let ticks = tick(table.require("ticks")?)?;
        let tick_rate = table.optional("tick_rate", |value| value.whole(1..=1000))?.unwrap_or(60);
        let gravity = table.optional("gravity", |value| value.number_in(0, 10_000))?;
        let gravity = gravity.unwrap_or(Fx::from(10));

        let mut colliders = Colliders::new(path.parent().unwrap_or(path), tick_rate);
        table.each("collider", MAX_COLLIDERS, |collider| colliders.read(collider))?;
        let Colliders { level, movers, mut switches, mut files, layers, .. } = colliders;
        switches.sort_by_key(|switch| switch.tick);
        files.insert(0, path.to_owned());

        let mut characters = table.each("character", MAX_CHARACTERS, |character| {
            CharacterDef::read(character, gravity)
        })?;
        let bodies = table.each("body", MAX_BODIES, BodyDef::read)?;
        let tethers = table
            .each("tether", MAX_BODIES, |it| TetherDef::read(it, &bodies, characters.len()))?;
        let joints = table.each("joint", MAX_JOINTS, |joint| JointDef::read(joint, &bodies))?;
        let layers = bodies.iter().fold(layers, |all, it| all | 1 << it.settings.surface.layer);
        character::separate_ghosts(&mut characters, layers).map_err(|cause| table.error(cause))?;
        Ok(Self {
            ticks,
            tick_rate,
            gravity,
            level: level.build(),
            characters,
            bodies,
            tethers,
            joints,
            movers,
            switches,
            files,
        })
    }
}

fn tick(value: Value) -> Result<u32> {
    value.whole(0..=MAX_TICKS)
}

fn point(value: Value) -> Result<Vec3> {
    value.vector_within(WORLD_EXTENT.to_int())
}

fn layer(value: Value) -> Result<u8> {
    value.whole(0..=31)
}

fn mask(value: Value) -> Result<u32> {
    Ok(value.list(32, layer)?.iter().fold(0, |mask, layer| mask | 1 << layer))
}
