//! The nodes that describe objects and their parts. Each only holds settings.

mod body;
mod character;
mod joint;
mod objects;
mod parts;

pub(crate) use body::LockstrideRigidBody3D;
pub(crate) use character::{LockstrideCharacter3D, LockstrideMotor};
use godot::prelude::*;
pub(crate) use joint::LockstrideJoint3D;
use lockstride::collision::Surface;
use lockstride::math::Fx;
use lockstride::world::PrefabId;
pub(crate) use objects::{
    LockstrideAnimatableBody3D, LockstrideTrigger3D, is_object, prediction_mode, view_settings,
};
pub(crate) use parts::{
    LockstrideHitbox3D, LockstridePlayerSpawner, LockstrideRules, LockstrideSpawnPoint3D,
};

use crate::fixed::to_float;

/// One of the core's defaults, as the inspector should show it: 0.3, and not 0.29999999981.
fn shown(value: Fx) -> f64 {
    (to_float(value) * 1e6).round() / 1e6
}

/// The number by which the simulation knows a node's name.
pub(crate) fn name_key(name: &StringName) -> u64 {
    PrefabId::named(&name.to_string()).raw()
}

/// A collider is on one layer, so the lowest of `collision_layer` counts. Hits report its name.
pub(crate) fn surface(node: &Node, collision_layer: u32) -> Surface {
    Surface::new(collision_layer.trailing_zeros().min(31) as u8, name_key(&node.get_name()))
}

/// The same for Lockstride's own nodes, which must choose.
pub(crate) fn single_surface(node: &Node, collision_layer: u32) -> Result<Surface, String> {
    if collision_layer.count_ones() != 1 {
        return Err("`collision_layer` must have exactly one layer".into());
    }
    Ok(surface(node, collision_layer))
}

/// The children of `node` that are of class `T`.
pub(crate) fn children<T: Inherits<Node>>(node: &Node) -> Vec<Gd<T>> {
    node.get_children().iter_shared().filter_map(|child| child.try_cast().ok()).collect()
}

fn is_in_object(node: &Node) -> bool {
    std::iter::successors(node.get_parent(), |node| node.get_parent()).any(|it| is_object(&it))
}

/// A warning if `node` is a part with no object above it.
fn warn_unless_in_object(node: &Node) -> Option<GString> {
    let warning = "This has no effect unless it is under a Lockstride object.";
    (!is_in_object(node)).then(|| warning.into())
}

/// A warning unless the parent of `node` is of `class`.
fn warn_unless_child_of(node: &Node, class: &str) -> Option<GString> {
    let is_child = node.get_parent().is_some_and(|parent| parent.is_class(class));
    (!is_child).then(|| (&format!("This has no effect unless it is a child of a {class}.")).into())
}
