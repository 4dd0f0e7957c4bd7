//! Moving objects, characters, bodies and joints.

use godot::prelude::*;
use lockstride::body::ForceMode;
use lockstride::character::{Character, CollisionFlags, MotorInput, Stance};
use lockstride::math::Pose;
use lockstride::world::{JointId, JointMotor, ObjectId, SimError};

use super::{LockstrideHit, LockstrideSim, id_to_int};
use crate::fixed::{Number, Rotation, Vector, narrow_vector};
use crate::nodes::name_key;
use crate::script::Library;

impl LockstrideSim {
    fn read_character<R: Default>(&self, function: &str, read: impl FnOnce(Character) -> R) -> R {
        self.with(function, |sim, id| {
            sim.character(id).map(read).ok_or(SimError::Lacks(id, "character"))
        })
    }
}

fn joint_id(object: ObjectId, name: &StringName) -> JointId {
    JointId::of(object, name_key(name))
}

#[godot_api(secondary)]
impl LockstrideSim {
    /// Moves the object. An animatable body sweeps there, and carries and pushes what it meets.
    #[func]
    fn set_position(&self, position: Vector) {
        self.with("set_position", |sim, id| sim.set_position(id, position.0));
    }

    /// Turns the object. A character's rotation is only its facing.
    #[func]
    fn set_rotation(&self, rotation: Rotation) {
        self.with("set_rotation", |sim, id| sim.set_rotation(id, rotation.0));
    }

    /// Puts the object somewhere without passing through what lies between, and without being drawn
    /// on the way.
    #[func]
    fn teleport(&self, position: Vector) {
        self.with("teleport", |sim, id| {
            let pose = sim.pose(id).ok_or(SimError::NoObject(id))?;
            sim.teleport(id, Pose::new(position.0, pose.rotation))
        });
    }

    /// Moves a character by `motion`, sliding along what it meets. It adds no gravity.
    #[func(rename = move)]
    fn move_character(&self, motion: Vector) {
        self.with("move", |sim, id| sim.move_character(id, motion.0).map(drop));
    }

    /// Has a character's `LockstrideMotor` move it through this tick. A `direction` of length one
    /// walks at full speed.
    #[func]
    fn walk(&self, direction: Vector, #[opt(default = false)] jump: bool) {
        self.with("walk", |sim, id| {
            sim.step_motor(id, &MotorInput::new(direction.0, jump)).map(drop)
        });
    }

    /// What this callback's last `move` or `walk` ran into.
    #[func]
    fn get_slide_collisions(&self) -> Array<Gd<LockstrideHit>> {
        self.with("get_slide_collisions", |sim, _| {
            Ok(sim.hits().map(|hit| LockstrideHit::of_query(&hit, sim)).collect())
        })
    }

    /// Whether a character stands on a floor that it can walk on.
    #[func]
    fn is_on_floor(&self) -> bool {
        self.read_character("is_on_floor", |it| it.is_grounded())
    }

    /// Whether a character's last move met a wall.
    #[func]
    fn is_on_wall(&self) -> bool {
        self.read_character("is_on_wall", |it| it.flags().contains(CollisionFlags::SIDES))
    }

    /// Whether a character's last move met a ceiling.
    #[func]
    fn is_on_ceiling(&self) -> bool {
        self.read_character("is_on_ceiling", |it| it.flags().contains(CollisionFlags::ABOVE))
    }

    /// Whether a character is squeezed, with no room to escape.
    #[func]
    fn is_crushed(&self) -> bool {
        self.read_character("is_crushed", |it| it.flags().contains(CollisionFlags::CRUSHED))
    }

    /// The normal of the floor under a character.
    #[func]
    fn get_floor_normal(&self) -> Vector3i {
        self.read_character("get_floor_normal", |it| narrow_vector(it.ground_normal()))
    }

    /// The id of the object that a character stands on, or 0.
    #[func]
    fn get_floor_object(&self) -> i64 {
        let floor = self.read_character("get_floor_object", |it| it.ground_collider());
        self.with("get_floor_object", |sim, _| {
            Ok(floor.and_then(|floor| sim.object_of(floor)).map_or(0, id_to_int))
        })
    }

    /// Has a character stand, crouch or lie down, as soon as there is room.
    #[func]
    fn set_stance(&self, stance: u32) {
        self.with("set_stance", |sim, id| {
            let stances = [Stance::Standing, Stance::Crouching, Stance::Prone];
            let stance = stances.get(stance as usize).ok_or(SimError::failed("no such stance"))?;
            sim.update_character(id, |character| character.set_stance(*stance))
        });
    }

    /// The velocity of a rigid body or of a motor.
    #[func]
    fn get_velocity(&self) -> Vector3i {
        self.with("get_velocity", |sim, id| {
            let velocity =
                sim.body(id).map(|it| it.velocity()).or(sim.motor(id).map(|it| it.velocity()));
            velocity.map(narrow_vector).ok_or(SimError::Lacks(id, "rigid body or motor"))
        })
    }

    /// Replaces the velocity of a rigid body or of a motor.
    #[func]
    fn set_velocity(&self, velocity: Vector) {
        self.with("set_velocity", |sim, id| match sim.motor(id) {
            Some(_) => sim.update_motor(id, |motor| motor.set_velocity(velocity.0)),
            None => sim.set_body_velocity(id, velocity.0),
        });
    }

    /// A rigid body's spin, in radians a second about the world's axes.
    #[func]
    fn get_angular_velocity(&self) -> Vector3i {
        self.with("get_angular_velocity", |sim, id| {
            Ok(narrow_vector(sim.body(id).ok_or(SimError::Lacks(id, "body"))?.angular_velocity()))
        })
    }

    /// Replaces a rigid body's spin.
    #[func]
    fn set_angular_velocity(&self, velocity: Vector) {
        self.with("set_angular_velocity", |sim, id| sim.set_body_angular_velocity(id, velocity.0));
    }

    /// Whether the object is a rigid body.
    #[func]
    fn is_rigid_body(&self) -> bool {
        self.with("is_rigid_body", |sim, id| Ok(sim.body(id).is_some()))
    }

    /// Strikes a rigid body at its center of mass, or knocks back a character that has a motor. The
    /// impulse is in newton seconds.
    #[func]
    fn apply_central_impulse(&self, impulse: Vector) {
        self.with("apply_central_impulse", |sim, id| match sim.character(id) {
            Some(character) => {
                let velocity = impulse.0 / character.settings().mass;
                sim.update_motor(id, |motor| motor.add_impulse(velocity))
            }
            None => sim.add_force(id, impulse.0, ForceMode::Impulse),
        });
    }

    /// Strikes a rigid body at `position`, which is an offset from its origin along the world's axes.
    #[func]
    fn apply_impulse(&self, impulse: Vector, position: Vector) {
        self.with("apply_impulse", |sim, id| {
            let origin = sim.pose(id).ok_or(SimError::NoObject(id))?.position;
            sim.add_force_at(id, impulse.0, origin + position.0, ForceMode::Impulse)
        });
    }

    /// Pushes a rigid body at its center of mass, for this tick. The force is in newtons.
    #[func]
    fn apply_central_force(&self, force: Vector) {
        self.with("apply_central_force", |sim, id| sim.add_force(id, force.0, ForceMode::Force));
    }

    /// Turns a rigid body about the world's axes, for this tick. The torque is in newton meters.
    #[func]
    fn apply_torque(&self, torque: Vector) {
        self.with("apply_torque", |sim, id| sim.add_torque(id, torque.0, ForceMode::Force));
    }

    /// Drives the `LockstrideJoint3D` of this name whose `node_a` is the object. The velocity is in
    /// radians or meters a second.
    #[func]
    fn set_joint_motor(&self, joint: StringName, velocity: Number, max_force: Number) {
        let motor = Some(JointMotor { speed: velocity.0, max_force: max_force.0 });
        self.with("set_joint_motor", |sim, id| {
            sim.update_joint(joint_id(id, &joint), |joint| joint.motor = motor)
        });
    }

    /// Turns a wheel joint about its suspension, to an angle in radians.
    #[func]
    fn set_joint_steering(&self, joint: StringName, angle: Number) {
        self.with("set_joint_steering", |sim, id| {
            sim.update_joint(joint_id(id, &joint), |joint| joint.steering = angle.0)
        });
    }

    /// Ties the object to another, or with 0 to the world, by the `LockstrideJoint3D` of this name whose
    /// `node_a` it is. The joint holds that end at `position`, in the world's coordinates, and lets go of
    /// whatever it held before.
    #[func]
    fn attach_joint(&self, joint: StringName, other_id: i64, position: Vector) {
        self.with("attach_joint", |sim, id| {
            let key = (sim.prefab(id).ok_or(SimError::NoObject(id))?, name_key(&joint));
            let found = Library::current().joints.get(&key).copied();
            let lack = || {
                SimError::failed(format!(
                    "no joint named `{joint}` has this object as its `node_a`"
                ))
            };
            let (mut made, other) = (found.ok_or_else(lack)?, ObjectId::from_raw(other_id as u64));
            (made.object, made.connected) = (id, other);
            let anchor =
                sim.pose(other).unwrap_or(Pose::IDENTITY).inverse_transform_point(position.0);
            sim.delete_joint(joint_id(id, &joint));
            sim.create_joint(made.connected_at(anchor)).map(drop)
        });
    }

    /// Deletes one of the object's joints, and returns whether it had one of this name.
    #[func]
    fn remove_joint(&self, joint: StringName) -> bool {
        self.with("remove_joint", |sim, id| Ok(sim.delete_joint(joint_id(id, &joint))))
    }
}
