//! A joint, as it is given to the solver and as it comes out of a step.

use super::{JointKind, JointSettings};
use crate::body::motion::{Demand, StepTiming, Strain};
use crate::body::rotation::Rotation;
use crate::math::units::{METRE, Point, length_of, times_far};
use crate::math::{Fx, Vec3};
use crate::schema::{PlainState, plain_state};

plain_state! {
    /// What a joint carries from one step to the next. Impulses are in m/s, as a contact's are.
    pub(crate) struct JointImpulses {
        /// By row: that of a locked one, or of a free one's limits.
        pub(crate) rigid: [Fx; 6],
        pub(crate) springs: [Fx; 6],
        pub(crate) motor: Fx,
        /// Its demand for substeps.
        pub(crate) level: u64,
    }
}

/// One end of a joint, in the world, at the start of the tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JointEnd {
    /// The index of its solver body. `None` for the static world.
    pub(crate) body: Option<u32>,
    /// That body's centre of mass. For anything that has none, the anchor.
    pub(crate) centre: Point,
    pub(crate) anchor: Point,
    /// Of its frame.
    pub(crate) rotation: Rotation,
}

/// What a joint constraint is made from. The ends have different solver bodies, and one gives way.
pub(crate) struct JointDef<'a> {
    pub(crate) settings: &'a JointSettings,
    pub(crate) ends: [JointEnd; 2],
    pub(crate) warm_start: &'a JointImpulses,
}

/// What a joint did in a tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JointResult {
    /// The means over the tick, on the second end, in N and N m.
    pub(crate) force: Vec3,
    pub(crate) torque: Vec3,
    /// The same along or about the row that has the limits.
    pub(crate) axial_force: Fx,
    /// Of that row, at the end of the tick.
    pub(crate) position: Fx,
    pub(crate) speed: Fx,
    pub(crate) impulses: JointImpulses,
}

#[derive(Clone, Debug)]
pub(in crate::body) struct JointConstraint {
    pub(super) settings: JointSettings,
    pub(super) ends: [JointEnd; 2],
    /// For each of the fewest substeps.
    pub(super) warm_start: JointImpulses,
    /// As the tick began, and after its step.
    pub(in crate::body) demands: [Demand; 2],
    /// Whether it has left the range of a batch's numbers in this tick.
    pub(super) needs_range: bool,
    pub(super) outcome: Outcome,
}

/// What a step has made of a joint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    /// The reduced mass, and the radius at which an angular row's speed is taken.
    pub(super) mass: Fx,
    pub(super) radius: Fx,
    /// Over all substeps: the linear impulse, the angular one, and that of the main row.
    pub(super) totals: (Vec3, Vec3, Fx),
    /// Of the main row: metres for each unit of its position, that position, and its speed in m/s.
    pub(super) scale: Fx,
    pub(super) position: Fx,
    pub(super) speed: Fx,
    /// For each of the fewest substeps.
    pub(super) impulses: JointImpulses,
    /// At the start of the tick and at its end: the worst errors of the linear and of the angular rows
    /// that are meant to hold, in steps of 2^-24 m.
    pub(super) errors: [[i64; 2]; 2],
}

impl JointConstraint {
    pub(in crate::body) fn new(def: &JointDef<'_>) -> Self {
        Self {
            settings: *def.settings,
            ends: def.ends,
            warm_start: *def.warm_start,
            demands: [Demand(def.warm_start.level.min(15) as u8); 2],
            needs_range: false,
            outcome: Outcome {
                mass: Fx::ZERO,
                radius: Fx::ONE,
                totals: Default::default(),
                scale: Fx::ONE,
                position: Fx::ZERO,
                speed: Fx::ZERO,
                impulses: JointImpulses::blank(),
                errors: [[0; 2]; 2],
            },
        }
    }

    pub(in crate::body) fn bodies(&self) -> [Option<u32>; 2] {
        [self.ends[0].body, self.ends[1].body]
    }

    /// After a step at `level`.
    pub(in crate::body) fn strain(&self, level: u8) -> Strain {
        let is_beam = matches!(self.settings.kind, JointKind::Fixed | JointKind::Slider);
        // A beam's end sags by the sum of its joints' angles, each times the length beyond it.
        let angle = if is_beam { METRE / 1000 } else { METRE / 50 };
        let radius = length_of(self.outcome.radius);
        let tolerances = [(radius / 64).min(METRE / 200), times_far(radius, angle << 6)];
        let [start, end] = self.outcome.errors.map(|[linear, angular]| {
            Strain::ratio(linear, tolerances[0]).max(Strain::ratio(angular, tolerances[1]))
        });
        let [lasting, sudden] = [end, (end - start).max(0) / 4].map(|it| it << (2 * level));
        Strain { lasting, sudden }
    }

    pub(in crate::body) fn result(&self, timing: &StepTiming) -> JointResult {
        let Outcome { mass, radius, totals, scale, position, speed, impulses, .. } = self.outcome;
        let per_impulse = mass * timing.tick_rate as i32;
        JointResult {
            force: totals.0 * per_impulse,
            torque: totals.1 * radius * per_impulse,
            axial_force: totals.2 * scale * per_impulse,
            position: if self.settings.kind == JointKind::Fixed { Fx::ZERO } else { position },
            speed: speed / scale,
            impulses: JointImpulses { level: self.demands[1].0.into(), ..impulses },
        }
    }
}
