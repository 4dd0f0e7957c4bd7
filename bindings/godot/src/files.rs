//! Files that must never be half written, which Godot's own `FileAccess` cannot promise.

use std::io::Write as _;
use std::path::{Path, PathBuf};

use godot::classes::Engine;
use godot::prelude::*;

/// Where the system has one of Godot's paths. A relative one is under `user://`.
pub(crate) fn system_path(path: &GString) -> PathBuf {
    let path =
        if path.is_relative_path() { (&format!("user://{path}")).into() } else { path.clone() };
    let mut settings = Engine::singleton().get_singleton("ProjectSettings").expect("Godot has one");
    settings.call("globalize_path", &[path.to_variant()]).to_string().into()
}

/// Makes or replaces a file in one step.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let write = || {
        let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| format!("cannot write {}: {error}", path.display()))
}
