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

use godot::classes::Os;
use godot::init::{ExtensionLibrary, InitStage, gdextension};
use godot::obj::Singleton as _;

struct Lockstride;

// SAFETY: scripts reach the library only through the classes that it registers.
#[gdextension(entry_symbol = lockstride_init)]
unsafe impl ExtensionLibrary for Lockstride {
    fn on_stage_init(stage: InitStage) {
        // One library serves the editor and exported games. In those, godot-rust would warn every player
        // that it holds the editor's help, and only this variable stops that.
        const SUPPRESSED: &str = "GDRUST_SUPPRESSED_WARNINGS";
        if stage == InitStage::Core && !Os::singleton().has_feature("editor") {
            let list =
                format!("{},RegisterDocsInExport", Os::singleton().get_environment(SUPPRESSED));
            Os::singleton().set_environment(SUPPRESSED, &list);
        }
    }
}
