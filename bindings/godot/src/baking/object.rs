//! Reads the built-in parts of one object from its nodes.

use godot::prelude::*;
use lockstride::collision::{Collider, LevelBuilder, Material};
use lockstride::math::Pose;
use lockstride::world::{GameBuilder, GameError, Hitbox, Prefab};

use super::frame::Frame;
use super::shapes::{add_shape, primitive, shape_of};
use super::{property, walk};
use crate::nodes::{
    LockstrideAnimatableBody3D, LockstrideCharacter3D, LockstrideHitbox3D, LockstrideMotor,
    LockstrideRigidBody3D, LockstrideTrigger3D, children, is_object, single_surface,
};
use crate::script::check_purity;

fn cast<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    node.clone().try_cast().ok()
}

fn is_trigger(node: &Gd<Node>) -> bool {
    cast::<LockstrideTrigger3D>(node).is_some()
}

/// A trigger under an object is a part of that one. Any other object there is a child.
fn is_child(node: &Gd<Node>) -> bool {
    is_object(node) && !is_trigger(node)
}

/// An object's node, and the nodes under it.
pub(super) struct ObjectNodes {
    root: Gd<Node>,
    pub(super) pose: Pose,
    /// The root, and those that are no child's.
    pub(super) own: Vec<Gd<Node>>,
    pub(super) children: Vec<Gd<Node>>,
}

impl ObjectNodes {
    pub(super) fn of(root: &Gd<Node>) -> Self {
        let nodes = walk(root, &|node| !is_child(node)).into_iter();
        let (children, own) = nodes.partition(|node| node != root && is_child(node));
        Self { root: root.clone(), pose: Frame::of_node(root).pose(), own, children }
    }

    /// A prefab with all but its scripts, children and joints.
    pub(super) fn prefab(&self, name: &str) -> Result<Prefab, String> {
        let mut prefab = Prefab::new(name);
        if let Some(character) = cast::<LockstrideCharacter3D>(&self.root) {
            prefab = prefab.character(character.bind().settings()?);
            for motor in children::<LockstrideMotor>(&self.root) {
                prefab = prefab.motor(motor.bind().settings());
            }
        }
        let body = cast::<LockstrideRigidBody3D>(&self.root);
        if let Some(body) = &body {
            prefab = prefab.body(body.bind().settings()?);
        }
        if body.is_some() || cast::<LockstrideAnimatableBody3D>(&self.root).is_some() {
            prefab = prefab.collider(self.collider(std::slice::from_ref(&self.root))?);
        } else if !is_trigger(&self.root) && !shapes_under(&self.root).is_empty() {
            return Err("only a body or a trigger can have shapes".into());
        }
        let triggers: Vec<_> = self.own.iter().filter(|it| is_trigger(it)).cloned().collect();
        if !triggers.is_empty() {
            prefab = prefab.trigger(self.collider(&triggers)?);
        }
        let is_monitorable = |node: &Gd<Node>| node.get("monitorable").booleanize();
        if is_monitorable(&self.root) || triggers.iter().any(is_monitorable) {
            prefab = prefab.detected_by_triggers();
        }
        let mut hitboxes = self.own.iter().filter_map(cast::<LockstrideHitbox3D>);
        hitboxes.try_fold(prefab, |prefab, node| Ok(prefab.hitbox(self.hitbox(&node)?)))
    }

    /// One collider of the shapes under `holders`, each on its holder's layer.
    fn collider(&self, holders: &[Gd<Node>]) -> Result<Collider, String> {
        let mut builder = LevelBuilder::new();
        for holder in holders {
            let shapes = shapes_under(holder);
            if shapes.is_empty() {
                return Err(format!(
                    "{} needs a LockstrideShape3D with a shape",
                    holder.get_name()
                ));
            }
            for (node, shape) in shapes {
                let surface = single_surface(&node, property(holder, "collision_layer"))?;
                let frame = Frame::of_node(&node).within(self.pose);
                add_shape(&mut builder, &shape, frame, (surface, Material::default()))
                    .map_err(|error| format!("in {}, {error}", node.get_name()))?;
            }
        }
        Ok(Collider::from_level(builder.build()))
    }

    fn hitbox(&self, node: &Gd<LockstrideHitbox3D>) -> Result<Hitbox, String> {
        let (hitbox, name) = (node.bind(), node.get_name());
        let frame = Frame::of_node(&node.clone().upcast()).within(self.pose);
        let shape = hitbox.shape.as_ref().and_then(|shape| primitive(shape, frame));
        let shape = shape.ok_or(format!("{name} needs a sphere, a capsule or a box"))?;
        let surface = single_surface(node, hitbox.collision_layer)?;
        Ok(Hitbox::new(surface.tag, frame.pose(), shape).on_layer(surface.layer))
    }
}

/// An `Area3D` is left to Godot, so that a scene can have one for effects.
fn shapes_under(holder: &Gd<Node>) -> Vec<(Gd<Node>, Gd<Resource>)> {
    let nodes = walk(holder, &|node| !is_object(node) && !node.is_class("Area3D"));
    nodes.into_iter().filter_map(|node| Some((node.clone(), shape_of(&node)?))).collect()
}

/// What would keep a match from starting with this object, for the editor's warnings.
pub(crate) fn check_object(root: &Gd<Node>) -> Vec<String> {
    let nodes = ObjectNodes::of(root);
    let built = nodes.prefab("object").and_then(|prefab| {
        GameBuilder::new().prefab(prefab).build().map_err(|error| match error {
            GameError::Prefab { cause, .. } => cause,
            error => error.to_string(),
        })
    });
    built.err().into_iter().chain(nodes.own.iter().flat_map(|node| check_purity(node))).collect()
}
