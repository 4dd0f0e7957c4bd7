//! What a joint allows and does.
//!
//! Each end of a joint has a frame, and the joint is at zero when the two coincide. Its axis is the
//! frames' +x. Limits, motors and springs measure the second frame against the first, in radians or
//! metres.

use crate::math::Fx;

/// Which motions a joint leaves free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointKind {
    /// None. With a spring, every motion is sprung.
    Fixed,
    /// Turning about the axis.
    Hinge,
    /// Travel along the axis.
    Slider,
    /// All turning. Its limits and motor are for the twist about the axis.
    Ball,
    /// All but a change of the distance between the frames.
    Distance,
    /// Turning about the axis, which has the motor, and travel along the first frame's +y, which has
    /// the limits and the spring.
    Wheel,
    /// All. It only keeps its two objects from colliding.
    Filter,
}

/// Drives a joint toward a speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JointMotor {
    /// In rad/s or m/s.
    pub speed: Fx,
    /// The most that it gives, in N m or N.
    pub max_force: Fx,
}

/// Pulls a joint toward a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JointSpring {
    /// How often the two bodies alone would swing in a second, whatever their masses.
    pub hertz: Fx,
    /// The damping ratio: 1 is the least that does not overshoot.
    pub damping: Fx,
    /// In radians or metres.
    pub target: Fx,
}

/// A joint's kind, with its limits, motor and spring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct JointSettings {
    /// Which motions it leaves free.
    pub(crate) kind: JointKind,
    /// The least and the greatest angle, travel or length. Angles may span up to a whole turn.
    pub(crate) limits: Option<[Fx; 2]>,
    /// For a ball: the greatest angle between the two frames' axes.
    pub(crate) swing_limit: Option<Fx>,
    /// None by default.
    pub(crate) motor: Option<JointMotor>,
    /// None by default.
    pub(crate) spring: Option<JointSpring>,
}

impl JointSettings {
    /// A joint with no limits, motor or spring.
    pub(crate) const fn new(kind: JointKind) -> Self {
        Self { kind, limits: None, swing_limit: None, motor: None, spring: None }
    }
}
