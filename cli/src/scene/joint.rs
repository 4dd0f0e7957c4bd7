//! A scene's `[[joint]]` tables.

use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::{Joint, JointKind, JointMotor, JointSpring, ObjectId};

use super::body::BodyDef;
use super::reader::{Table, Value};
use crate::error::Result;

const KINDS: &[(&str, JointKind)] = &[
    ("fixed", JointKind::Fixed),
    ("hinge", JointKind::Hinge),
    ("slider", JointKind::Slider),
    ("ball", JointKind::Ball),
    ("distance", JointKind::Distance),
    ("wheel", JointKind::Wheel),
    ("filter", JointKind::Filter),
];

/// The library's name of a setting beside the scene's, where they differ.
const KEYS: &[(&str, &str)] = &[
    ("motor", "motor_speed"),
    ("motor.speed", "motor_speed"),
    ("motor.max_force", "motor_force"),
    ("spring", "spring_hertz"),
    ("spring.hertz", "spring_hertz"),
    ("spring.damping", "spring_damping"),
    ("spring.target", "spring_target"),
    ("collide_connected", "collide"),
];

/// A joint, with its bodies by their places in the file.
#[derive(Clone)]
pub struct JointDef {
    /// With no objects.
    pub joint: Joint,
    /// The body that it moves.
    pub body: usize,
    /// `None` for the world.
    pub connected: Option<usize>,
}

impl JointDef {
    pub(super) fn read(table: &mut Table, bodies: &[BodyDef]) -> Result<Self> {
        let kind = table.require("kind")?.choice(KINDS)?;
        let (connected, body) = read_bodies(table.require("bodies")?, bodies.len())?;
        let mut joint = Joint::new(kind, ObjectId::NONE, ObjectId::NONE);
        let connected_pose = connected.map_or(Pose::IDENTITY, |index| bodies[index].pose);
        read_frames(table, &mut joint, bodies[body].pose, connected_pose)?;
        read_drives(table, &mut joint)?;
        joint.break_force = table.optional("break_force", Value::number)?;
        joint.break_torque = table.optional("break_torque", Value::number)?;
        table.set(&mut joint.collide_connected, "collide", Value::boolean)?;
        joint.check().map_err(|cause| {
            let key = KEYS.iter().find(|key| key.0 == cause.name).map_or(cause.name, |key| key.1);
            table.out_of_range(key, cause.allowed)
        })?;
        Ok(Self { joint, body, connected })
    }

    /// `bodies` are the scene's, in its order.
    pub(crate) fn between(&self, bodies: &[ObjectId]) -> Joint {
        let mut joint = self.joint;
        joint.object = bodies[self.body];
        joint.connected = self.connected.map_or(ObjectId::NONE, |index| bodies[index]);
        joint
    }
}

fn read_bodies(value: Value, count: usize) -> Result<(Option<usize>, usize)> {
    let last = count.checked_sub(1).ok_or_else(|| value.error("the scene has none"))?;
    match value.list(2, |index| index.whole(0..=last))?[..] {
        [body] => Ok((None, body)),
        [connected, body] if connected != body => Ok((Some(connected), body)),
        _ => Err(value.expected("one body, or two different ones")),
    }
}

/// A scene gives points and directions in the world, and a joint has them in its bodies' coordinates.
fn read_frames(table: &mut Table, joint: &mut Joint, body: Pose, connected: Pose) -> Result<()> {
    if let Some(anchor) = table.optional("anchor", super::point)? {
        joint.anchor = body.inverse_transform_point(anchor);
    }
    let connected_anchor = table.optional("connected_anchor", super::point)?;
    joint.connected_anchor = connected_anchor.map(|point| connected.inverse_transform_point(point));
    let mut direction = |key, default: Vec3| -> Result<Vec3> {
        let given = table.optional(key, Value::vector)?.unwrap_or(default);
        Ok(body.rotation.inverse() * given.normalize())
    };
    joint.axis = direction("axis", joint.axis)?;
    if joint.kind == JointKind::Wheel {
        joint.suspension_axis = direction("suspension_axis", joint.suspension_axis)?;
    }
    Ok(())
}

/// Limits, motor, spring and steering.
fn read_drives(table: &mut Table, joint: &mut Joint) -> Result<()> {
    type Read = fn(Value) -> Result<Fx>;
    let (metres, degrees): (Read, Read) = (|it| it.number(), |it| Ok(it.number()?.to_radians()));
    let (position, speed) = match joint.kind {
        JointKind::Hinge | JointKind::Ball => (degrees, degrees),
        JointKind::Wheel => (metres, degrees),
        _ => (metres, metres),
    };
    joint.limits = table.optional("limits", |value| value.array("[least, greatest]", position))?;
    joint.swing_limit = table.optional("swing_limit", degrees)?;
    table.set(&mut joint.steering, "steering", degrees)?;
    if let Some(speed) = table.optional("motor_speed", speed)? {
        joint.motor =
            Some(JointMotor { speed, max_force: table.require("motor_force")?.number()? });
    } else if let Some(max_force) = table.optional("motor_force", Value::number)? {
        joint.motor = Some(JointMotor { speed: Fx::ZERO, max_force });
    }
    if let Some(hertz) = table.optional("spring_hertz", Value::number)? {
        let damping = table.optional("spring_damping", Value::number)?.unwrap_or(Fx::ONE);
        let target = table.optional("spring_target", position)?.unwrap_or_default();
        joint.spring = Some(JointSpring { hertz, damping, target });
    } else {
        table.refuse(&["spring_damping", "spring_target"], "needs `spring_hertz`")?;
    }
    Ok(())
}
