//! Joints as users describe them: in a prefab, in a level or during a tick.

use core::cmp::Ordering;
use core::fmt;

use bytemuck::{Pod, Zeroable};

use crate::body::{JointKind, JointMotor, JointSpring};
use crate::character::{SettingError, within};
use crate::collision::WORLD_EXTENT;
use crate::math::{Fx, Pose, Quat, Vec3};
use crate::schema::{Data, FieldType, ObjectId, mix};

/// Of a slider, a wheel's suspension or a distance joint, in metres.
const MAX_TRAVEL: Fx = Fx::from_int(10_000);
const MAX_SPEED: Fx = Fx::from_int(500);
const MAX_FORCE: Fx = Fx::from_int(1_000_000_000);
/// Keeps the ids of joints apart from those of children, which are also an object's id and a key.
const KEYED: u64 = u64::from_le_bytes(*b"keyjoint");

/// Names a joint for its whole life, on every machine. It can be kept in STATE.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct JointId(u64);

impl JointId {
    /// No joint.
    pub const NONE: Self = Self(0);

    /// The id of the joint that has this [`object`](Joint::object) and [`key`](Joint::key), whether
    /// or not there is one.
    pub const fn of(object: ObjectId, key: u64) -> Self {
        Self(mix(mix(KEYED, object.raw()), key) | 1)
    }

    /// The id with these bits.
    pub const fn from_raw(raw: u64) -> Self {
        Self(raw)
    }

    /// The id's bits.
    pub const fn raw(self) -> u64 {
        self.0
    }

    /// Whether this is [`JointId::NONE`].
    pub const fn is_none(self) -> bool {
        self.0 == 0
    }
}

impl fmt::Display for JointId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        ObjectId::from_raw(self.0).fmt(formatter)
    }
}

impl Data for JointId {
    const SIZE: usize = u64::SIZE;
    const ALIGN: usize = u64::ALIGN;

    fn field_type() -> FieldType {
        u64::field_type()
    }

    fn blank() -> Self {
        Self::NONE
    }

    fn read(bytes: &[u8]) -> Self {
        Self(u64::read(bytes))
    }

    fn write(&self, bytes: &mut [u8]) {
        self.0.write(bytes);
    }

    fn key_order(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }
}

/// Ties an object to another, or to the world. Metres, radians and seconds.
///
/// Limits, motor and spring measure `object` against `connected`, along or about `axis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
#[doc(alias("constraint", "JointDef"))]
pub struct Joint {
    /// Which motion it leaves free.
    pub kind: JointKind,
    /// A body or a character, which the joint moves, or any other object, which it follows.
    pub object: ObjectId,
    /// Likewise, or none for the world.
    pub connected: ObjectId,
    /// The game's own number for this joint among those of `object`, for [`JointId::of`]. With 0,
    /// the default, the joint gets an id of its own.
    pub key: u64,
    /// Where it holds `object`, in that object's coordinates.
    pub anchor: Vec3,
    /// In the coordinates of `object`, of any length but zero.
    pub axis: Vec3,
    /// The direction of a wheel's suspension, in the coordinates of `object`: +y by default.
    pub suspension_axis: Vec3,
    /// Where it holds `connected`, in that object's coordinates. By default, wherever `anchor` is
    /// when the joint is made.
    pub connected_anchor: Option<Vec3>,
    /// The rotation of `object`, in the coordinates of `connected`, at which the joint's angles are
    /// zero. By default, the one that it has when the joint is made.
    pub rest_rotation: Option<Quat>,
    /// The least and the greatest position: angles up to a whole turn apart, or up to 10,000 m.
    pub limits: Option<[Fx; 2]>,
    /// A ball joint's greatest angle from its axis, from 0 to pi.
    pub swing_limit: Option<Fx>,
    /// Drives the joint at a speed. At a speed of zero it is a brake, or friction.
    pub motor: Option<JointMotor>,
    /// Pulls the joint toward a position.
    pub spring: Option<JointSpring>,
    /// How far a wheel is turned about its suspension, from -pi to pi.
    pub steering: Fx,
    /// The joint breaks once it needs more than this many newtons.
    pub break_force: Option<Fx>,
    /// The same in newton metres.
    pub break_torque: Option<Fx>,
    /// Whether the two objects still collide. False by default.
    #[doc(alias("enableCollision", "collideConnected"))]
    pub collide_connected: bool,
}

impl Joint {
    /// A joint at the origin of `object`, with no limits, motor or spring. Its axis is +y, or +x
    /// for a wheel.
    pub const fn new(kind: JointKind, object: ObjectId, connected: ObjectId) -> Self {
        Self {
            kind,
            object,
            connected,
            key: 0,
            anchor: Vec3::ZERO,
            axis: if matches!(kind, JointKind::Wheel) { Vec3::RIGHT } else { Vec3::UP },
            suspension_axis: Vec3::UP,
            connected_anchor: None,
            rest_rotation: None,
            limits: None,
            swing_limit: None,
            motor: None,
            spring: None,
            steering: Fx::ZERO,
            break_force: None,
            break_torque: None,
            collide_connected: false,
        }
    }

    /// Allows no motion. With a spring, every motion is sprung.
    #[doc(alias = "weld")]
    pub const fn fixed(object: ObjectId, connected: ObjectId) -> Self {
        Self::new(JointKind::Fixed, object, connected)
    }

    /// Allows turning about `axis`.
    #[doc(alias = "revolute")]
    pub const fn hinge(object: ObjectId, connected: ObjectId, axis: Vec3) -> Self {
        Self { axis, ..Self::new(JointKind::Hinge, object, connected) }
    }

    /// Allows travel along `axis`.
    #[doc(alias = "prismatic")]
    pub const fn slider(object: ObjectId, connected: ObjectId, axis: Vec3) -> Self {
        Self { axis, ..Self::new(JointKind::Slider, object, connected) }
    }

    /// Allows twist about `axis`, and swing away from it.
    #[doc(alias("spherical", "swing twist", "CharacterJoint"))]
    pub const fn ball(object: ObjectId, connected: ObjectId, axis: Vec3) -> Self {
        Self { axis, ..Self::new(JointKind::Ball, object, connected) }
    }

    /// A rope of `length` to a point of `connected`. [Equal limits](Self::with_limits) make it a rod.
    #[doc(alias("rope", "SpringJoint"))]
    pub const fn distance(object: ObjectId, connected: ObjectId, point: Vec3, length: Fx) -> Self {
        let joint = Self::new(JointKind::Distance, object, connected);
        joint.connected_at(point).with_limits(Fx::ZERO, length)
    }

    /// Allows spin about `axle`, which the motor drives, and travel along the suspension, which the
    /// limits and the spring hold.
    pub const fn wheel(wheel: ObjectId, chassis: ObjectId, axle: Vec3) -> Self {
        Self { axis: axle, ..Self::new(JointKind::Wheel, wheel, chassis) }
    }

    /// Holds nothing, and only keeps the two objects from colliding.
    pub const fn filter(object: ObjectId, connected: ObjectId) -> Self {
        Self::new(JointKind::Filter, object, connected)
    }

    /// Sets [`anchor`](Self::anchor).
    pub const fn at(self, anchor: Vec3) -> Self {
        Self { anchor, ..self }
    }

    /// Sets [`connected_anchor`](Self::connected_anchor).
    pub const fn connected_at(self, anchor: Vec3) -> Self {
        Self { connected_anchor: Some(anchor), ..self }
    }

    /// Sets [`key`](Self::key).
    pub const fn with_key(self, key: u64) -> Self {
        Self { key, ..self }
    }

    /// Sets [`limits`](Self::limits).
    pub const fn with_limits(self, min: Fx, max: Fx) -> Self {
        Self { limits: Some([min, max]), ..self }
    }

    /// Sets [`swing_limit`](Self::swing_limit).
    pub const fn with_swing_limit(self, angle: Fx) -> Self {
        Self { swing_limit: Some(angle), ..self }
    }

    /// Sets [`motor`](Self::motor).
    pub const fn with_motor(self, speed: Fx, max_force: Fx) -> Self {
        Self { motor: Some(JointMotor { speed, max_force }), ..self }
    }

    /// Sets [`spring`](Self::spring).
    pub const fn with_spring(self, hertz: Fx, damping: Fx, target: Fx) -> Self {
        Self { spring: Some(JointSpring { hertz, damping, target }), ..self }
    }

    /// Sets [`break_force`](Self::break_force).
    pub const fn with_break_force(self, force: Fx) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// Sets [`break_torque`](Self::break_torque).
    pub const fn with_break_torque(self, torque: Fx) -> Self {
        Self { break_torque: Some(torque), ..self }
    }

    /// Sets [`collide_connected`](Self::collide_connected).
    pub const fn colliding(self) -> Self {
        Self { collide_connected: true, ..self }
    }

    /// Names the first setting that is out of range or does not suit the kind.
    pub fn check(&self) -> Result<(), SettingError> {
        // Two objects may be at opposite corners of the world.
        let (reach, allowed) = (WORLD_EXTENT * 8, "within 256000 m on each axis");
        let connected_anchor = self.connected_anchor.unwrap_or_default();
        for (name, point) in [("anchor", self.anchor), ("connected_anchor", connected_anchor)] {
            for each in point.to_array() {
                within(name, each, -reach..=reach, allowed)?;
            }
        }
        self.check_settings()
    }

    /// All but the anchors. The physics step takes any, and [`fitted`](Self::fitted) can give any.
    pub(crate) fn check_settings(&self) -> Result<(), SettingError> {
        self.check_kind()?;
        self.check_axes()?;
        let (zero, hundred) = (Fx::ZERO, Fx::from_int(100));
        let is_angular = matches!(self.kind, JointKind::Hinge | JointKind::Ball);
        let (positions, allowed) = match self.kind {
            _ if is_angular => (-Fx::TAU..=Fx::TAU, "from -2 pi to 2 pi radians"),
            JointKind::Fixed => (zero..=zero, "0 in a fixed joint"),
            JointKind::Distance => (zero..=MAX_TRAVEL, "from 0 to 10000 m"),
            _ => (-MAX_TRAVEL..=MAX_TRAVEL, "from -10000 to 10000 m"),
        };
        if let Some([min, max]) = self.limits {
            within("limits", min, positions.clone(), allowed)?;
            within("limits", max, positions.clone(), allowed)?;
            within("limits", min, Fx::MIN..=max, "the least position and then the greatest")?;
            // Each limit may have been rounded from degrees.
            let widest = if is_angular { Fx::TAU + Fx::EPSILON * 2 } else { Fx::MAX };
            within("limits", max - min, zero..=widest, "at most 2 pi radians apart")?;
        }
        if let Some(swing) = self.swing_limit {
            within("swing_limit", swing, zero..=Fx::PI, "from 0 to pi radians")?;
        }
        if let Some(JointMotor { speed, max_force }) = self.motor {
            within("motor.speed", speed, -MAX_SPEED..=MAX_SPEED, "from -500 to 500 m/s or rad/s")?;
            within("motor.max_force", max_force, zero..=MAX_FORCE, "from 0 to 1000000000")?;
        }
        if let Some(JointSpring { hertz, damping, target }) = self.spring {
            let range = Fx::from_ratio(1, 100)..=Fx::from_int(1000);
            within("spring.hertz", hertz, range, "from 0.01 to 1000")?;
            within("spring.damping", damping, zero..=hundred, "from 0 to 100")?;
            within("spring.target", target, positions, allowed)?;
        }
        within("steering", self.steering, -Fx::PI..=Fx::PI, "from -pi to pi radians")?;
        for (name, most) in [("break_force", self.break_force), ("break_torque", self.break_torque)]
        {
            within(name, most.unwrap_or(Fx::MAX), Fx::EPSILON..=Fx::MAX, "above 0")?;
        }
        Ok(())
    }

    fn check_kind(&self) -> Result<(), SettingError> {
        let refuse = |name, value: Option<Fx>, allowed| match value {
            Some(value) => Err(SettingError { name, allowed, value }),
            None => Ok(()),
        };
        if self.kind != JointKind::Ball {
            refuse("swing_limit", self.swing_limit, "left out of all but a ball joint")?;
        }
        if self.kind != JointKind::Wheel {
            let steering = Some(self.steering).filter(|&angle| angle != Fx::ZERO);
            refuse("steering", steering, "0 in all but a wheel joint")?;
        }
        if matches!(self.kind, JointKind::Fixed | JointKind::Filter) {
            let allowed = "left out of a fixed joint and of a filter";
            refuse("limits", self.limits.map(|it| it[0]), allowed)?;
            refuse("motor", self.motor.map(|it| it.speed), allowed)?;
        }
        if self.kind == JointKind::Filter {
            let allowed = "left out of a filter";
            refuse("spring", self.spring.map(|it| it.hertz), allowed)?;
            refuse("break_force", self.break_force, allowed)?;
            refuse("break_torque", self.break_torque, allowed)?;
            refuse("collide_connected", self.collide_connected.then_some(Fx::ONE), allowed)?;
        }
        Ok(())
    }

    fn check_axes(&self) -> Result<(), SettingError> {
        within("axis", self.axis.length(), Fx::EPSILON..=Fx::MAX, "longer than 0")?;
        if self.kind == JointKind::Wheel {
            let across = self.axis.normalize().cross(self.suspension_axis.normalize()).length();
            let allowed = "at an angle to the axle";
            within("suspension_axis", across, Fx::from_ratio(1, 100)..=Fx::MAX, allowed)?;
        }
        Ok(())
    }

    /// Those of `connected` and of `object`, the order of the solver's ends.
    pub(crate) const fn ends(&self) -> [ObjectId; 2] {
        [self.connected, self.object]
    }

    /// Fills in what is left to the poses of the [`ends`](Self::ends).
    pub(crate) fn fitted(self, [connected, object]: [Pose; 2]) -> Self {
        let connected = Pose::new(connected.position, connected.rotation.normalize());
        let object = Pose::new(object.position, object.rotation.normalize());
        let anchor = || connected.inverse_transform_point(object.transform_point(self.anchor));
        let rotation = || (connected.rotation.inverse() * object.rotation).normalize();
        Self {
            connected_anchor: Some(self.connected_anchor.unwrap_or_else(anchor)),
            rest_rotation: Some(self.rest_rotation.unwrap_or_else(rotation)),
            ..self
        }
    }

    /// For a joint to the world: the same joint, with its place in the world moved by `shift`.
    pub(crate) fn shifted(self, shift: Pose) -> Self {
        Self {
            connected_anchor: self.connected_anchor.map(|point| shift.transform_point(point)),
            rest_rotation: self.rest_rotation.map(|it| (shift.rotation * it).normalize()),
            ..self
        }
    }

    /// Each end's frame in the world, given its object's pose. The axis is a frame's +x, and a
    /// wheel's suspension its +y.
    pub(crate) fn frames(&self, [connected, object]: [Pose; 2]) -> [Pose; 2] {
        let (axis, up) = (self.axis.normalize(), self.suspension_axis.normalize());
        let basis = match axis.cross(up).try_normalize() {
            Some(forward) if self.kind == JointKind::Wheel => {
                Quat::look_rotation(forward, forward.cross(axis))
            }
            // The shortest turn from +x, by the half-way vector. Near -x that has no precision left,
            // so the turn is from -x, after half a turn about y.
            _ if axis.x >= Fx::ZERO => Quat::new(Fx::ZERO, -axis.z, axis.y, Fx::ONE + axis.x),
            _ => Quat::new(axis.y, Fx::ONE - axis.x, Fx::ZERO, -axis.z),
        };
        let mut rest = self.rest_rotation.unwrap_or(Quat::IDENTITY).normalize() * basis;
        if self.steering != Fx::ZERO {
            rest *= Quat::from_yaw(self.steering);
        }
        let connected_anchor = self.connected_anchor.unwrap_or_default();
        [(connected, connected_anchor, rest), (object, self.anchor, basis)].map(
            |(pose, anchor, rotation)| {
                let pose = Pose::new(pose.position, pose.rotation.normalize());
                Pose::new(pose.transform_point(anchor), (pose.rotation * rotation).normalize())
            },
        )
    }
}

/// What [`on_joint_break`](crate::world::Behaviour::on_joint_break) is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BrokenJoint {
    /// The joint, which is gone.
    pub id: JointId,
    /// Its [`key`](Joint::key).
    pub key: u64,
    /// The object at the other end, or none for the world.
    pub other: ObjectId,
    /// The size of its last force, in newtons.
    pub force: Fx,
    /// The size of its last torque, in newton metres.
    pub torque: Fx,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    #[test]
    fn a_frame_has_the_axis_as_its_x() {
        let mut dice = Rng::new(5);
        let plain = [Vec3::RIGHT, Vec3::LEFT, Vec3::UP, Vec3::DOWN, Vec3::FORWARD, Vec3::BACK];
        for axis in plain.into_iter().chain((0..200).map(|_| dice.direction())) {
            let joint = Joint::hinge(ObjectId::ROOT, ObjectId::NONE, axis * 3);
            for frame in joint.frames([Pose::IDENTITY; 2]) {
                assert!(frame.rotation.axes()[0].distance(axis) < Fx::from_ratio(1, 1_000_000));
            }
        }
    }
}
