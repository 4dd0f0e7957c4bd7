//! Starts the editor's plugin, which is in GDScript. Godot enables an extension's own plugin by itself,
//! so a user has nothing to tick, and no export can miss its levels.

use godot::classes::{EditorPlugin, GDScript, IEditorPlugin};
use godot::prelude::*;

const PLUGIN: &str = "res://addons/lockstride/editor/plugin.gd";

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct LockstridePluginLoader {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for LockstridePluginLoader {
    fn ready(&mut self) {
        match try_load::<GDScript>(PLUGIN) {
            Ok(mut script) => self.base_mut().add_child(&script.instantiate(&[]).to::<Gd<Node>>()),
            Err(_) => godot_error!("Lockstride must be in res://addons/lockstride, with {PLUGIN}"),
        }
    }
}
