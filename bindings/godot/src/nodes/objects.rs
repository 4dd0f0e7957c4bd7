//! What all objects' nodes share, and those that have few settings.

use godot::prelude::*;
use lockstride::net::PredictionMode;
use lockstride::view::{Timeline, ViewSettings};

use super::{LockstrideCharacter3D, LockstrideRigidBody3D};

/// Declares an object's class. One extension class cannot inherit from another, so this repeats the
/// shared members in each.
macro_rules! object_class {
    ($(#[$($doc:tt)*])* struct $name:ident { $($fields:tt)* }) => {
        $(#[$($doc)*])*
        #[derive(GodotClass)]
        #[class(init, tool, base = Node3D)]
        pub(crate) struct $name {
            $($fields)*
            /// Which ticks the object is drawn from. Automatic makes shots land where they were aimed.
            /// Predicted is the newest, with corrections smoothed. Verified is never wrong, and always
            /// late.
            #[export_group(name = "Drawing")]
            #[export(enum = (Automatic, Predicted, Verified, PredictedIfOwned))]
            timeline: i32,
            /// When a client predicts it: within the match's `prediction_radius`, at any distance, or
            /// only while it touches something that is predicted.
            #[export(enum = (Near, Always, OnContact))]
            prediction: i32,
            /// The object that this node shows, or 0. The match sets it.
            #[var]
            object_id: i64,
            /// The player who owns the object, from 1, or 0. The match sets it.
            #[var]
            owner_player: i64,
            /// Whether that player is on this machine. The match sets it.
            #[var]
            is_local: bool,
            /// The `LockstrideMatch` that shows the object, or null. The match sets it.
            #[var]
            current_match: Option<Gd<Node>>,
            base: Base<Node3D>,
        }

        #[godot_api]
        impl INode3D for $name {
            fn get_configuration_warnings(&self) -> PackedStringArray {
                // The one backward import: what is wrong with a node is found by reading it.
                crate::baking::check_object(&self.to_gd().upcast()).iter().map(GString::from).collect()
            }
        }
    };
}
pub(super) use object_class;

object_class! {
    /// An object of the simulation that has a pose and scripts, and no collider.
    ///
    /// Every object can be placed in a level, or be the root of a scene that is spawned. Its scripts
    /// are its own and those of the nodes under it. Each may declare a class `State`, for all that it
    /// remembers, and a class `Controls`, for what its owner asks for. A callback leaves out the
    /// `input` or the `state` of a script that lacks that class.
    ///
    /// The simulation calls these on a hidden copy of the scene, and again after each rollback. They
    /// may use only their arguments, constants and exported values:
    ///
    /// ```gdscript
    /// func _spawned(state, sim)
    /// func _simulate(input, state, sim)
    /// func _late_simulate(input, state, sim)
    /// func _trigger_entered(other: int, state, sim)
    /// func _trigger_exited(other: int, state, sim)
    /// func _contact_entered(hit: LockstrideHit, state, sim)
    /// func _contact_exited(hit: LockstrideHit, state, sim)
    /// func _joint_broken(joint: StringName, state, sim)
    /// func _despawned(state, sim)
    /// func _sanitize_input(input)
    /// func _modify_extrapolated_input(input)
    /// ```
    ///
    /// These run on the node that you see, once a frame, and may use all of Godot:
    ///
    /// ```gdscript
    /// func _update_input(input)
    /// func _update_bot_input(input)
    /// func _update_view(state)
    /// ```
    struct LockstrideObject3D {}
}

object_class! {
    /// A collider that a script moves, such as a lift or a door. It carries and pushes characters
    /// and bodies.
    ///
    /// Give it `LockstrideShape3D` children. `LockstrideObject3D` lists a script's callbacks.
    struct LockstrideAnimatableBody3D {
        /// The one layer that it is on.
        #[export(flags_3d_physics)]
        #[init(val = 1)]
        pub(crate) collision_layer: u32,
        /// Whether triggers notice it, as they do characters and rigid bodies.
        #[export]
        pub(crate) monitorable: bool,
    }
}

object_class! {
    /// A region that notices characters and bodies, however fast they pass, and blocks nothing.
    ///
    /// Give it `LockstrideShape3D` children. Under another object, it is that object's trigger and
    /// follows it. `LockstrideObject3D` lists a script's callbacks.
    struct LockstrideTrigger3D {
        /// The one layer that it is on. It notices what has this layer in its mask.
        #[export(flags_3d_physics)]
        #[init(val = 1)]
        pub(crate) collision_layer: u32,
        /// Whether other triggers notice it.
        #[export]
        pub(crate) monitorable: bool,
    }
}

pub(crate) fn is_object(node: &Gd<Node>) -> bool {
    fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
        node.clone().try_cast::<T>().is_ok()
    }
    is::<LockstrideObject3D>(node)
        || is::<LockstrideCharacter3D>(node)
        || is::<LockstrideRigidBody3D>(node)
        || is::<LockstrideAnimatableBody3D>(node)
        || is::<LockstrideTrigger3D>(node)
}

pub(crate) fn view_settings(object: &Node) -> ViewSettings {
    let mut settings = ViewSettings::default();
    settings.timeline = match object.get("timeline").to::<i32>() {
        1 => Timeline::Predicted,
        2 => Timeline::Verified,
        3 => Timeline::PredictedIfOwned,
        _ => settings.timeline,
    };
    settings
}

pub(crate) fn prediction_mode(object: &Node) -> PredictionMode {
    match object.get("prediction").to::<i32>() {
        1 => PredictionMode::Always,
        2 => PredictionMode::OnContact,
        _ => PredictionMode::Near,
    }
}
