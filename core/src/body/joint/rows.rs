//! The rows of each kind of joint, for the present poses of its two frames.

use arrayvec::ArrayVec;

use super::angle::{atan2, nearest_turn};
use super::{JointKind, JointSettings};
use crate::body::rotation::Rotation;
use crate::math::units::{Point, Unit};
use crate::math::{Fx, Quat, Vec3};

/// A cone that is narrower has no direction in which to push back, so it is locked like a hinge.
pub(super) const MIN_SWING: Fx = Fx::from_ratio(1, 100);

/// The two frames at one moment.
pub(super) struct Frames {
    /// From each side's centre of mass to its anchor, and from the first anchor to the second.
    pub(super) arms: [Vec3; 2],
    pub(super) offset: Vec3,
    pub(super) rotations: [Rotation; 2],
}

/// One relative motion of the second frame against the first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    /// The direction of a travel, or the axis of a turn.
    pub(super) axis: Vec3,
    pub(super) is_angular: bool,
    /// In metres or radians. That of a locked row is its error.
    pub(super) position: Fx,
    /// The rest is for a free row. Either limit may be infinite.
    pub(super) limits: Option<[Fx; 2]>,
    /// How far it is from where the spring pulls it.
    pub(super) stretch: Option<Fx>,
    pub(super) has_motor: bool,
    /// Whether its axis can swing round between substeps, so that a spring cannot be warm started.
    pub(super) is_fleeting: bool,
}

impl Row {
    const fn new(axis: Vec3, is_angular: bool, position: Fx) -> Self {
        Self {
            axis,
            is_angular,
            position,
            limits: None,
            stretch: None,
            has_motor: false,
            is_fleeting: false,
        }
    }

    /// Gives it the joint's limits and spring.
    fn bounded(mut self, settings: &JointSettings) -> Self {
        let target = settings.spring.map(|spring| spring.target);
        if self.is_angular {
            let middle = settings.limits.map(|[least, most]| least * Fx::HALF + most * Fx::HALF);
            self.position = nearest_turn(self.position, middle.or(target).unwrap_or(Fx::ZERO));
        }
        Self { limits: settings.limits, stretch: target.map(|it| self.position - it), ..self }
    }

    const fn driven(self) -> Self {
        Self { has_motor: true, ..self }
    }

    /// Has the spring pull it to zero.
    const fn sprung(self) -> Self {
        Self { stretch: Some(self.position), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rows {
    /// The locked ones come first.
    pub(super) all: ArrayVec<Row, 6>,
    pub(super) locked: usize,
    /// For each side, from its centre of mass to where the linear rows act on it.
    pub(super) arms: [Vec3; 2],
    /// The row whose position and speed a game reads.
    pub(super) main: usize,
}

impl Rows {
    pub(super) fn of(settings: &JointSettings, frames: &Frames) -> Self {
        let mut rows = Self { arms: frames.arms, ..Self::default() };
        if settings.kind == JointKind::Distance {
            let (axis, length) =
                Point::of(frames.offset).direction_and_length().unwrap_or((Unit::UP, 0));
            let mut row =
                Row::new(axis.vector(), false, Fx::from_raw(length << 8)).bounded(settings);
            // The ends of a rope may pass each other.
            row.limits = row
                .limits
                .map(|[least, most]| [if least > Fx::ZERO { least } else { Fx::MIN }, most]);
            rows.all.push(row.driven());
            return rows;
        }
        let [x, y, z] = frames.rotations[0].axes().map(Unit::vector);
        let relative = frames.rotations[1].then(frames.rotations[0].inverse());
        let turn = relative.quat();
        let turn =
            if turn.w < Fx::ZERO { Quat::from_array(turn.to_array().map(|it| -it)) } else { turn };
        // The second frame's axis, in the first's coordinates.
        let tilted = relative.axes()[0].vector();
        let along = |axis: Vec3| Row::new(axis, false, frames.offset.dot(axis));
        let about = |axis: Vec3, angle: Fx| Row::new(axis, true, angle);
        let point = || [Vec3::RIGHT, Vec3::UP, Vec3::FORWARD].map(along);
        let no_turn = || [about(x, turn.x * 2), about(y, turn.y * 2), about(z, turn.z * 2)];
        let no_swing = || [about(y, -tilted.z), about(z, tilted.y)];
        let twist = |axis: Vec3| about(axis, atan2(turn.x, turn.w) * 2);
        let is_narrow = settings.swing_limit.is_some_and(|limit| limit < MIN_SWING);
        match settings.kind {
            JointKind::Fixed if settings.spring.is_some() => {
                rows.all.extend(point().into_iter().chain(no_turn()).map(Row::sprung));
            }
            JointKind::Fixed => rows.lock(point().into_iter().chain(no_turn())),
            JointKind::Ball if !is_narrow => {
                rows.lock(point());
                rows.add_ball(settings, twist(x), [x, y, z], tilted);
            }
            JointKind::Hinge | JointKind::Ball => {
                rows.lock(point().into_iter().chain(no_swing()));
                rows.all.push(twist(x).bounded(settings).driven());
            }
            JointKind::Slider => {
                rows.lock([along(y), along(z)].into_iter().chain(no_turn()));
                rows.all.push(along(x).bounded(settings).driven());
            }
            JointKind::Wheel => {
                rows.lock([along(x), along(z)].into_iter().chain(no_swing()));
                rows.all.extend([along(y).bounded(settings), twist(x).driven()]);
            }
            JointKind::Distance | JointKind::Filter => {}
        }
        if let JointKind::Slider | JointKind::Wheel = settings.kind {
            // These rows turn with the first frame, so they act on it where the second anchor is.
            rows.arms[0] += frames.offset;
        }
        rows.main = rows.locked.min(5);
        rows
    }

    fn lock(&mut self, rows: impl IntoIterator<Item = Row>) {
        self.all.extend(rows);
        self.locked = self.all.len();
    }

    /// The swing-twist decomposition: the twist, then the swing, and for a spring the turn of that.
    fn add_ball(
        &mut self,
        settings: &JointSettings,
        twist: Row,
        [x, y, z]: [Vec3; 3],
        tilted: Vec3,
    ) {
        // A turn about the bisector of the two axes changes only the twist. The floor is for a swing
        // of nearly half a turn, where the twist has no meaning.
        let bisector = x * (Fx::ONE + tilted.x) + y * tilted.y + z * tilted.z;
        let axis = bisector * (Fx::ONE / (Fx::ONE + tilted.x).max(Fx::from_ratio(1, 16)));
        self.all.push(Row { axis, ..twist }.bounded(settings).driven());
        if settings.swing_limit.is_none() && settings.spring.is_none() {
            return;
        }
        let across = z * tilted.y - y * tilted.z;
        let (axis, sine) = Point::of(across * 64)
            .direction_and_length()
            .map_or((y, 0), |(it, length)| (it.vector(), length));
        let angle = atan2(Fx::from_raw(sine << 2), tilted.x);
        let limits = settings.swing_limit.map(|most| [Fx::MIN, most]);
        let swing = Row { limits, is_fleeting: true, ..Row::new(axis, true, angle) };
        if settings.spring.is_some() {
            let around = Row::new(bisector.cross(axis).normalize(), true, Fx::ZERO);
            self.all.extend([swing, Row { is_fleeting: true, ..around }].map(Row::sprung));
        } else {
            self.all.push(swing);
        }
    }
}
