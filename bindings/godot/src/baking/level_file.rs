//! The level file beside a scene, which an exported game reads in place of baking.

use godot::classes::{FileAccess, Os};
use godot::global::Error;
use godot::prelude::*;
use lockstride::collision::Level;

use super::geometry::Geometry;
use crate::files::{replace, system_path};

fn level_path(scene_path: &GString) -> GString {
    (&format!("{}.lockstride", scene_path.get_basename())).into()
}

fn read(path: &GString) -> Result<Level, String> {
    if !FileAccess::file_exists(path) {
        return Err(format!(
            "{path} is missing: the scene was not baked when the game was exported"
        ));
    }
    let bytes = FileAccess::get_file_as_bytes(path);
    Level::from_bytes(bytes.as_slice()).map_err(|error| format!("{path}: {error}"))
}

/// The static colliders of the scene whose copy `root` is. While the project is open to the editor's
/// build of Godot, a file that is stale, damaged or missing is baked anew.
pub(super) fn load_level(root: &Gd<Node>) -> Result<Level, String> {
    let scene_path = root.get_scene_file_path();
    let (path, is_saved) = (level_path(&scene_path), !scene_path.is_empty());
    if is_saved && !Os::singleton().has_feature("editor") {
        return read(&path);
    }
    let geometry = Geometry::collect(root)?;
    if let Some(level) = read(&path).ok().filter(|level| level.key() == geometry.digest()) {
        return Ok(level);
    }
    geometry.warnings.iter().for_each(|warning| godot_warn!("{warning}"));
    let level = geometry.build()?;
    if is_saved {
        // Several instances of the game may start at once.
        replace(&system_path(&path), &level.to_bytes())?;
    }
    Ok(level)
}

/// Bakes the static colliders of scenes into level files.
///
/// The editor does this when a level is saved, played or exported, so a game rarely needs to.
#[derive(GodotClass)]
#[class(no_init, tool, base = Object)]
struct LockstrideBaker;

#[godot_api]
impl LockstrideBaker {
    /// Bakes a scene, unless its level file is up to date. A failure is logged, and leaves the file as
    /// it was.
    #[func]
    fn bake(scene: Gd<PackedScene>) -> Error {
        let Some(root) = scene.instantiate() else { return Error::ERR_CANT_CREATE };
        let level = load_level(&root);
        root.free();
        level.inspect_err(|error| godot_error!("{error}")).map_or(Error::FAILED, |_| Error::OK)
    }

    /// The path of the level file of the scene at `scene_path`.
    #[func]
    fn get_level_path(scene_path: GString) -> GString {
        level_path(&scene_path)
    }
}
