//! Shapes, hitboxes, and the nodes that give a match its rules.

use godot::prelude::*;

use super::{warn_unless_child_of, warn_unless_in_object};

fn shape_warnings(node: &Node, shape: Option<&Gd<Resource>>) -> PackedStringArray {
    let missing = shape.is_none().then(|| "Give it a shape.".into());
    warn_unless_in_object(node).into_iter().chain(missing).collect()
}

/// Gives a shape to the Lockstride body or trigger above it, as `CollisionShape3D` does for Godot's.
///
/// The level needs none: it is baked from Godot's own static bodies.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
struct LockstrideShape3D {
    /// The shape. A cylinder becomes a prism of 32 sides.
    #[export]
    #[var(hint = RESOURCE_TYPE, hint_string = "Shape3D")]
    shape: Option<Gd<Resource>>,
    /// Whether it is left out.
    #[export]
    disabled: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for LockstrideShape3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        shape_warnings(&self.base(), self.shape.as_ref())
    }
}

/// A part of the object above it that shots can hit, and that blocks nothing.
///
/// Queries through `LockstrideSim.rewind` find it where the shooter saw it, and report this node's
/// name. It follows the object's pose and stance, and not an animation.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub(crate) struct LockstrideHitbox3D {
    /// A sphere, a capsule or a box.
    #[export]
    #[var(hint = RESOURCE_TYPE, hint_string = "SphereShape3D,CapsuleShape3D,BoxShape3D")]
    pub(crate) shape: Option<Gd<Resource>>,
    /// The one layer that it is on.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    pub(crate) collision_layer: u32,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for LockstrideHitbox3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        shape_warnings(&self.base(), self.shape.as_ref())
    }
}

/// A place in a level where a `LockstridePlayerSpawner` puts players.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub(crate) struct LockstrideSpawnPoint3D {
    base: Base<Node3D>,
}

/// Spawns a scene for each player who joins its parent, a `LockstrideMatch`, and despawns it when they
/// leave.
///
/// Players take the level's `LockstrideSpawnPoint3D` nodes in turn, or else start at the origin.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub(crate) struct LockstridePlayerSpawner {
    /// The scene, whose root is a Lockstride object.
    #[export]
    pub(crate) player_scene: Option<Gd<PackedScene>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for LockstridePlayerSpawner {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let missing = self.player_scene.is_none().then(|| "Give it a player scene.".into());
        warn_unless_child_of(&self.base(), "LockstrideMatch").into_iter().chain(missing).collect()
    }
}

/// Holds the callbacks that belong to its parent, a `LockstrideMatch`, as a whole.
///
/// They are part of the simulation, and keep what they must remember in an object's state:
///
/// ```gdscript
/// func _match_started(sim)
/// func _level_loaded(sim)
/// func _player_joined(player: int, payload: PackedByteArray, sim)
/// func _player_left(player: int, sim)
/// func _command_received(player: int, command: PackedByteArray, sim)
/// ```
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub(crate) struct LockstrideRules {
    base: Base<Node>,
}

#[godot_api]
impl INode for LockstrideRules {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warn_unless_child_of(&self.base(), "LockstrideMatch").into_iter().collect()
    }
}
