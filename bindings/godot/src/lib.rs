//! Lockstride's Godot 4 addon. A module imports only from those before it.
//!
//! The doc comments of Godot classes, and of their members, are the editor's built-in help.
//!
//! The simulation runs in Godot's own axes. The core's arithmetic holds in either handedness, so no
//! number is mirrored, and a desync report shows the coordinates that the inspector does. Only what
//! names a direction is converted: here, forward is -z.

mod failure;

mod files;
mod fixed;

mod nodes;

mod script;

mod sim;

mod callbacks;

mod baking;

mod session;

mod editor;

use godot::init::{ExtensionLibrary, gdextension};

struct Lockstride;

// SAFETY: scripts reach the library only through the classes that it registers.
#[gdextension(entry_symbol = lockstride_init)]
unsafe impl ExtensionLibrary for Lockstride {}
