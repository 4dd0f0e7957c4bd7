//! Model import: OBJ, glTF and GLB files become triangles in fixed point.
//!
//! Every machine gets the same triangles from a file. Text is parsed to the nearest `f64`, and the
//! only arithmetic is add, subtract, multiply and divide, which IEEE 754 defines exactly and
//! Rust never fuses or reorders. Keep trigonometry and `mul_add` out of this module.

mod format;
mod gltf;
mod mesh;
mod obj;
mod polygon;

use std::path::{Path, PathBuf};

use lockstride::collision::{Level, LevelBuilder, Shape, StableKey, Surface};
use lockstride::math::Pose;

use self::format::Format;
use self::mesh::Mesh;
pub use self::mesh::{Conversion, Up};
pub(crate) use self::polygon::area;
use crate::error::{Error, Result};
use crate::input::{MIB, read_bytes};
use crate::progress;

/// The most that one file may hold, and the most that a model's buffers may hold together.
const MAX_FILE_BYTES: u64 = 1024 * MIB;

/// What a model or level file holds.
pub enum Geometry {
    /// A model's triangles.
    Mesh(Shape),
    /// A baked level, with its own solids, layers and tags.
    Level(Level),
}

/// Loads a model or a level file, which it tells apart by content.
pub fn load(path: &Path, conversion: &Conversion) -> Result<Geometry> {
    load_listing_files(path, conversion, &mut Vec::new())
}

/// Loads a model or a level file as a level.
pub fn load_level(path: &Path, conversion: &Conversion) -> Result<Level> {
    let _progress = progress::spinner("Loading the level");
    load(path, conversion)?.into_level(path, StableKey::NONE)
}

/// As [`load`], and adds the other files that the model refers to to `files`.
pub(crate) fn load_listing_files(
    path: &Path,
    conversion: &Conversion,
    files: &mut Vec<PathBuf>,
) -> Result<Geometry> {
    let in_file = |cause: String| Error::in_file(path, cause);
    let mut mesh = Mesh::new(conversion).map_err(in_file)?;
    let bytes = read_bytes(path, MAX_FILE_BYTES)?;
    match Format::of(path, &bytes).map_err(in_file)? {
        Format::Level if *conversion != Conversion::default() => {
            Err("is a baked level, which cannot be scaled, turned or mirrored".into())
        }
        Format::Level => {
            let level = Level::from_bytes(&bytes).map_err(|cause| Error::in_file(path, cause))?;
            return Ok(Geometry::Level(level));
        }
        Format::Obj(text) => obj::read(&text, &mut mesh),
        Format::Gltf(text) => gltf::read(path, &text, None, &mut mesh, files),
        Format::Glb => gltf::read_binary(path, &bytes, &mut mesh, files),
    }
    .and_then(|()| mesh.into_shape())
    .map(Geometry::Mesh)
    .map_err(in_file)
}

impl Geometry {
    /// Makes a level of it. `path` is the file that it came from, for messages. A model's level
    /// gets `key`, and so does its one collider.
    pub(crate) fn into_level(self, path: &Path, key: StableKey) -> Result<Level> {
        let shape = match self {
            Self::Level(level) => return Ok(level),
            Self::Mesh(shape) => shape,
        };
        let mut builder = LevelBuilder::new();
        builder
            .add(&shape, Pose::IDENTITY, Surface::default())
            .and_then(|index| builder.set_collider_key(index, key))
            .map_err(|e| Error::in_file(path, e))?;
        builder.set_key(key);
        let level = builder.build();
        if level.summary().triangles == 0 {
            return Err(Error::in_file(path, "no face has any area; is the scale too small?"));
        }
        Ok(level)
    }
}
