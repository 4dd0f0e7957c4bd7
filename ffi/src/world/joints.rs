//! Joints
//!
//! A joint ties an object to another, or to the world. One struct describes it, whether it is part
//! of a prefab or of a level, or is made during a tick. Metres, radians and seconds. A setting that
//! is out of range, or does not suit the kind, is refused by name.
//!
//! ```c
//! LksJoint hinge = {.kind = LKS_JOINT_HINGE, .object = door, .anchor = {LKS_FX(-0.5), 0, 0}};
//! lks_sim_create_joint(sim, &hinge, NULL, NULL);
//! ```

use bytemuck::{Pod, Zeroable};
use lockstride::math::{Fx, Quat, Vec3};
use lockstride::world::{
    BrokenJoint, Joint, JointId, JointKind, JointMotor, JointSpring, ObjectId, SimError,
};

use crate::boundary::calling::LksBool;
use crate::boundary::context::guard_sim;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Buffer, Failure, Out, Result, borrow, check_reserved, guard, read};
use crate::collision::level::LksLevelBuilder;
use crate::math::fx::{LksFx, fx};
use crate::math::pose::LksPose;
use crate::math::quat::LksQuat;
use crate::math::vec3::LksVec3;
use crate::world::ids::LksObjectId;
use crate::world::reader::{LksReader, guard_read};
use crate::world::sim::LksSim;

/// Names a joint for its whole life. It can be kept in STATE, as an `LKS_TYPE_U64`.
pub type LksJointId = u64;

/// One of the `LKS_JOINT_` constants.
pub type LksJointKind = u32;

/// Allows no motion. With a spring, every motion is sprung.
pub const LKS_JOINT_FIXED: LksJointKind = 0;
/// Allows turning about the axis.
pub const LKS_JOINT_HINGE: LksJointKind = 1;
/// Allows travel along the axis.
pub const LKS_JOINT_SLIDER: LksJointKind = 2;
/// Allows twist about the axis, which has the limits and the motor, and swing away from it.
pub const LKS_JOINT_BALL: LksJointKind = 3;
/// Its limits, motor and spring hold the distance between the two anchors.
pub const LKS_JOINT_DISTANCE: LksJointKind = 4;
/// Allows spin about the axis, which has the motor, and travel along the suspension, which has the
/// limits and the spring.
pub const LKS_JOINT_WHEEL: LksJointKind = 5;
/// Holds nothing, and only keeps the two objects from colliding.
pub const LKS_JOINT_FILTER: LksJointKind = 6;

/// By constant.
const KINDS: [JointKind; 7] = {
    use JointKind::*;
    [Fixed, Hinge, Slider, Ball, Distance, Wheel, Filter]
};

/// Describes a joint. Zero is each field's default. Limits, motor and spring measure `object`
/// against `connected`, along or about `axis`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksJoint {
    /// Which motion it leaves free.
    pub kind: LksJointKind,
    /// Whether the two objects still collide.
    pub collide_connected: LksBool,
    /// A body or a character, which the joint moves, or any other object, which it follows.
    pub object: LksObjectId,
    /// Likewise, or none for the world.
    pub connected: LksObjectId,
    /// Your own number for this joint among those of `object`, which then gives its id. With 0 the
    /// joint gets an id of its own.
    pub key: u64,
    /// Where it holds `object`, in that object's coordinates.
    pub anchor: LksVec3,
    /// In the coordinates of `object`, of any length. Zero stands for +y, or +x for a wheel.
    pub axis: LksVec3,
    /// The direction of a wheel's suspension, in the coordinates of `object`. Zero stands for +y.
    pub suspension_axis: LksVec3,
    /// Where it holds `connected`, in that object's coordinates.
    pub connected_anchor: LksVec3,
    /// The rotation of `object`, in the coordinates of `connected`, at which its angles are zero.
    pub rest_rotation: LksQuat,
    /// If false, `connected_anchor` is wherever `anchor` is when the joint is made.
    pub has_connected_anchor: LksBool,
    /// If false, `rest_rotation` is the one that `object` has when the joint is made.
    pub has_rest_rotation: LksBool,
    /// Whether `min_limit` and `max_limit` hold.
    pub has_limits: LksBool,
    /// Whether `swing_limit` holds.
    pub has_swing_limit: LksBool,
    /// The least angle, travel or length.
    pub min_limit: LksFx,
    /// The greatest. Angles may span up to a whole turn, and lengths reach 10,000 m.
    pub max_limit: LksFx,
    /// A ball joint's greatest angle from its axis, from 0 to pi.
    pub swing_limit: LksFx,
    /// The speed that its motor drives it at, up to 500. At 0 the motor is a brake.
    pub motor_speed: LksFx,
    /// The most that its motor gives, in newtons or newton metres.
    pub motor_max_force: LksFx,
    /// How often the two bodies alone would swing on its spring in a second: from 0.01 to 1,000, or
    /// 0 for no spring.
    pub spring_hertz: LksFx,
    /// The damping ratio, from 0 to 100. 1 is the least that does not overshoot.
    pub spring_damping: LksFx,
    /// The position that its spring pulls toward.
    pub spring_target: LksFx,
    /// How far a wheel is turned about its suspension, from -pi to pi.
    pub steering: LksFx,
    /// It breaks once it needs more than this many newtons; 0 for never.
    pub break_force: LksFx,
    /// The same in newton metres.
    pub break_torque: LksFx,
    /// Must be 0.
    pub reserved: [u64; 8],
}

/// Where a joint is, and what it did in the last step that solved it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksJointInfo {
    /// Its angle, travel or length: what its limits measure.
    pub position: LksFx,
    /// How fast that changes.
    pub speed: LksFx,
    /// On its object, along the world's axes, in newtons.
    pub force: LksVec3,
    /// Likewise, in newton metres.
    pub torque: LksVec3,
    /// Its anchor on its object, in the world. The axis is the frame's +x.
    pub frame: LksPose,
    /// The same on the connected object. A wheel's suspension is along this frame's +y.
    pub connected_frame: LksPose,
    /// For later releases.
    pub reserved: [u64; 4],
}

/// A joint that has broken, as the object at one end sees it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksBrokenJoint {
    /// The joint, which is gone.
    pub id: LksJointId,
    /// Its key.
    pub key: u64,
    /// The object at the other end, or none for the world.
    pub other: LksObjectId,
    /// The size of its last force, in newtons.
    pub force: LksFx,
    /// The size of its last torque, in newton metres.
    pub torque: LksFx,
    /// For later releases.
    pub reserved: [u64; 4],
}

impl From<BrokenJoint> for LksBrokenJoint {
    fn from(joint: BrokenJoint) -> Self {
        Self {
            id: joint.id.raw(),
            key: joint.key,
            other: joint.other.raw(),
            force: joint.force.raw(),
            torque: joint.torque.raw(),
            reserved: [0; _],
        }
    }
}

impl From<Joint> for LksJoint {
    fn from(joint: Joint) -> Self {
        let raw = |value: Option<Fx>| value.unwrap_or_default().raw();
        let kind = (0..).zip(KINDS).find(|&(_, kind)| kind == joint.kind);
        Self {
            kind: kind.expect("each kind has a constant").0,
            collide_connected: joint.collide_connected.into(),
            object: joint.object.raw(),
            connected: joint.connected.raw(),
            key: joint.key,
            anchor: joint.anchor.into(),
            axis: joint.axis.into(),
            suspension_axis: joint.suspension_axis.into(),
            connected_anchor: joint.connected_anchor.unwrap_or_default().into(),
            rest_rotation: joint.rest_rotation.unwrap_or(Quat::IDENTITY).into(),
            has_connected_anchor: joint.connected_anchor.is_some().into(),
            has_rest_rotation: joint.rest_rotation.is_some().into(),
            has_limits: joint.limits.is_some().into(),
            has_swing_limit: joint.swing_limit.is_some().into(),
            min_limit: raw(joint.limits.map(|it| it[0])),
            max_limit: raw(joint.limits.map(|it| it[1])),
            swing_limit: raw(joint.swing_limit),
            motor_speed: raw(joint.motor.map(|it| it.speed)),
            motor_max_force: raw(joint.motor.map(|it| it.max_force)),
            spring_hertz: raw(joint.spring.map(|it| it.hertz)),
            spring_damping: raw(joint.spring.map(|it| it.damping)),
            spring_target: raw(joint.spring.map(|it| it.target)),
            steering: joint.steering.raw(),
            break_force: raw(joint.break_force),
            break_torque: raw(joint.break_torque),
            reserved: [0; _],
        }
    }
}

impl LksJoint {
    /// Refuses a setting that would do nothing, since the field that switches it on is 0.
    fn check_switches(&self) -> Result<()> {
        let is_turned = ![Quat::IDENTITY, Quat::zeroed()].contains(&self.rest_rotation.core());
        let is_anchored = self.connected_anchor.core() != Vec3::ZERO;
        let (has_limits, has_spring) = (self.has_limits != 0, self.spring_hertz != 0);
        let settings = [
            ("min_limit", self.min_limit != 0, "has_limits", has_limits),
            ("max_limit", self.max_limit != 0, "has_limits", has_limits),
            ("swing_limit", self.swing_limit != 0, "has_swing_limit", self.has_swing_limit != 0),
            (
                "connected_anchor",
                is_anchored,
                "has_connected_anchor",
                self.has_connected_anchor != 0,
            ),
            ("rest_rotation", is_turned, "has_rest_rotation", self.has_rest_rotation != 0),
            ("spring_damping", self.spring_damping != 0, "spring_hertz", has_spring),
            ("spring_target", self.spring_target != 0, "spring_hertz", has_spring),
        ];
        match settings.into_iter().find(|&(_, is_set, _, is_on)| is_set && !is_on) {
            Some((name, _, switch, _)) => Err(Failure::invalid(format_args!(
                "the joint's {name} does nothing without {switch}: set both, or neither"
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn core(&self) -> Result<Joint> {
        check_reserved(&self.reserved, "joint")?;
        self.check_switches()?;
        let kind = KINDS.get(self.kind as usize);
        let kind = *kind.ok_or_else(|| Failure::bad_constant("kind", self.kind))?;
        let [object, connected] = [self.object, self.connected].map(ObjectId::from_raw);
        let given = |value: LksFx| (value != 0).then(|| fx(value));
        let direction = |it: LksVec3| Some(it.core()).filter(|&it| it != Vec3::ZERO);

        let mut joint =
            Joint::new(kind, object, connected).with_key(self.key).at(self.anchor.core());
        joint.axis = direction(self.axis).unwrap_or(joint.axis);
        joint.suspension_axis = direction(self.suspension_axis).unwrap_or(joint.suspension_axis);
        joint.connected_anchor =
            (self.has_connected_anchor != 0).then(|| self.connected_anchor.core());
        joint.rest_rotation = (self.has_rest_rotation != 0).then(|| self.rest_rotation.core());
        joint.limits = (self.has_limits != 0).then(|| [self.min_limit, self.max_limit].map(fx));
        joint.swing_limit = (self.has_swing_limit != 0).then(|| fx(self.swing_limit));
        let motor = JointMotor { speed: fx(self.motor_speed), max_force: fx(self.motor_max_force) };
        joint.motor = (self.motor_speed != 0 || self.motor_max_force != 0).then_some(motor);
        let (damping, target) = (fx(self.spring_damping), fx(self.spring_target));
        joint.spring = given(self.spring_hertz).map(|hertz| JointSpring { hertz, damping, target });
        joint.steering = fx(self.steering);
        (joint.break_force, joint.break_torque) =
            (given(self.break_force), given(self.break_torque));
        joint.collide_connected = self.collide_connected != 0;
        Ok(joint)
    }
}

/// The id of the joint that has this `object` and `key`, whether or not there is one.
#[unsafe(no_mangle)]
pub extern "C" fn lks_joint_of(object: LksObjectId, key: u64) -> LksJointId {
    JointId::of(ObjectId::from_raw(object), key).raw()
}

/// Adds a joint between placed objects, or from one to the world. Name the objects with
/// `lks_object_of_placement`. `index` may be NULL. A refusal changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_level_builder_add_joint(
    builder: *mut LksLevelBuilder,
    joint: *const LksJoint,
    index: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let mut builder = borrow(builder, "builder")?.0.lock("builder")?;
        Out::optional(index).set(builder.add_joint(read(joint, "joint")?.core()?)?)
    })
}

/// Gives a joint's description, with its connected anchor and rest rotation filled in, and what it
/// is doing. Either output may be NULL. One that has broken is `LKS_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_joint(
    reader: *const LksReader,
    id: LksJointId,
    joint: *mut LksJoint,
    info: *mut LksJointInfo,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let id = JointId::from_raw(id);
        Out::optional(joint).set(state.joint(id).ok_or(SimError::NoJoint(id))?.into())?;
        let status = if info.is_null() { None } else { state.joint_status(id) };
        status.map_or(Ok(()), |status| {
            Out::optional(info).set(LksJointInfo {
                position: status.position.raw(),
                speed: status.speed.raw(),
                force: status.force.into(),
                torque: status.torque.into(),
                frame: status.frame.into(),
                connected_frame: status.connected_frame.into(),
                reserved: [0; _],
            })
        })
    })
}

/// Lists the joints that have an end on `object`, or all joints if it is 0, in creation order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_joints(
    reader: *const LksReader,
    object: LksObjectId,
    joints: *mut LksJointId,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let (buffer, id) =
            (Buffer::new(joints, capacity, count, "joints")?, ObjectId::from_raw(object));
        if id.is_none() {
            return buffer.fill_from(|| state.all_joints().map(JointId::raw));
        }
        state.pose(id).ok_or(SimError::NoObject(id))?;
        buffer.fill_from(|| state.joints(id).map(JointId::raw))
    })
}

/// Gives whether a joint, or `lks_sim_ignore_collision`, keeps two objects from colliding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_collision_ignored(
    reader: *const LksReader,
    a: LksObjectId,
    b: LksObjectId,
    is_ignored: *mut LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard_read(reader, error, |state| {
        let found = state.is_collision_ignored(ObjectId::from_raw(a), ObjectId::from_raw(b));
        Out::new(is_ignored, "is_ignored")?.set(found.into())
    })
}

/// Creates a joint, which lasts until it breaks or is deleted, or the object at an end is. `id` may
/// be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_create_joint(
    sim: *mut LksSim,
    joint: *const LksJoint,
    id: *mut LksJointId,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Out::optional(id).set(sim.create_joint(read(joint, "joint")?.core()?)?.raw())
    })
}

/// Changes anything of a joint but its kind, its objects and its key. Start from `lks_read_joint`.
/// A refusal changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_set_joint(
    sim: *mut LksSim,
    id: LksJointId,
    joint: *const LksJoint,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        let changed = read(joint, "joint")?.core()?;
        Ok(sim.update_joint(JointId::from_raw(id), |joint| *joint = changed)?)
    })
}

/// Deletes a joint, if it is still there, with no callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_delete_joint(
    sim: *mut LksSim,
    id: LksJointId,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        sim.delete_joint(JointId::from_raw(id));
        Ok(())
    })
}

/// Stops two objects from colliding with each other, or lets them again. It holds for bodies,
/// characters and moving colliders, and not for queries or triggers. It makes or deletes a filter
/// joint, so the pair's other joints still have their say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_ignore_collision(
    sim: *mut LksSim,
    a: LksObjectId,
    b: LksObjectId,
    is_ignored: LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |sim| {
        Ok(sim.ignore_collision(ObjectId::from_raw(a), ObjectId::from_raw(b), is_ignored != 0)?)
    })
}
