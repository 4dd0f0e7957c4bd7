//! Render interpolation: the recorded ticks on either side of a time, and an object between them.

use alloc::collections::VecDeque;

use super::recorded_tick::{Record, RecordedTick, Row};
use crate::math::{Fx, Pose, Quat, Vec3};
use crate::world::{ObjectId, Sample, TickTime};

/// The recorded ticks on either side of a time. They are neighbours unless ticks were left out.
#[derive(Clone, Copy)]
pub(super) struct Bracket<'a> {
    pub(super) time: TickTime,
    from: &'a RecordedTick,
    to: &'a RecordedTick,
    /// How far the time is from `from` to `to`.
    weight: Fx,
}

/// One object at one time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub(super) time: TickTime,
    /// With the blended pose.
    pub(super) sample: Sample,
    /// The index of its prefab.
    pub(super) kind: u16,
    /// That of its body in the time's tick.
    pub(super) scale: Vec3,
    /// That of the time's tick.
    pub(super) record: Record,
    /// What to blend, by `weight`. Both are `record` across a creation or a teleport.
    pub(super) ends: [Record; 2],
    pub(super) weight: Fx,
}

impl<'a> Bracket<'a> {
    /// Each source is in order of tick, and the first that has a tick wins. `None` if no tick is as
    /// late as `time`.
    pub(super) fn find(sources: &[&'a VecDeque<RecordedTick>], time: TickTime) -> Option<Self> {
        let split =
            |ticks: &VecDeque<RecordedTick>| ticks.partition_point(|it| it.tick < time.tick);
        let later = sources.iter().filter_map(|ticks| ticks.get(split(ticks)));
        let to = later.min_by_key(|it| it.tick)?;
        let earlier = sources.iter().filter_map(|ticks| ticks.get(split(ticks).checked_sub(1)?));
        let Some(from) = earlier.rev().max_by_key(|it| it.tick) else {
            return Some(Self { time: TickTime::end_of(to.tick), from: to, to, weight: Fx::ONE });
        };
        Some(Self { time, from, to, weight: Fx::ZERO }.at_fraction(time.fraction))
    }

    fn at_fraction(self, fraction: Fx) -> Self {
        let (time, start) = (TickTime { fraction, ..self.time }, TickTime::end_of(self.from.tick));
        let span_ticks = TickTime::end_of(self.to.tick).ticks_since(start);
        Self { time, weight: time.ticks_since(start) / span_ticks, ..self }
    }

    /// The same, held to `reach_ticks` past the end of its tick.
    pub(super) fn within(self, reach_ticks: Fx) -> Self {
        let limit = Fx::ONE + reach_ticks;
        if self.time.fraction > limit { self.at_fraction(limit) } else { self }
    }

    /// The tick that says which objects exist.
    pub(super) fn present(&self) -> &'a RecordedTick {
        if self.time.tick >= self.to.tick { self.to } else { self.from }
    }

    pub(super) fn find_object(&self, id: ObjectId) -> Option<Moment> {
        Some(self.object(self.present().objects.get(id)?, 0))
    }

    /// `row` is of [`present`](Self::present), most likely at `index`.
    pub(super) fn object(&self, row: &Row, index: usize) -> Moment {
        // A teleport is never drawn halfway.
        let at = |tick: &'a RecordedTick| {
            let other = tick.objects.get_near(row.sample.id, index);
            other.filter(|it| it.sample.teleports == row.sample.teleports).unwrap_or(row)
        };
        let (from, to) = (at(self.from), at(self.to));
        let pose = interpolate(from.sample.pose, to.sample.pose, self.weight);
        Moment {
            time: self.time,
            sample: Sample { pose, ..row.sample },
            kind: row.kind,
            scale: row.scale,
            record: row.record,
            ends: [from.record, to.record],
            weight: self.weight,
        }
    }
}

/// The pose `fraction` of the way from one to the next, or past it if that is over 1.
fn interpolate(from: Pose, to: Pose, fraction: Fx) -> Pose {
    Pose {
        position: from.position.lerp_unclamped(to.position, fraction),
        rotation: turn(from.rotation, to.rotation, fraction),
    }
}

/// A slerp that may go on past its end.
fn turn(from: Quat, to: Quat, fraction: Fx) -> Quat {
    if from == to {
        return to;
    }
    if fraction <= Fx::ONE {
        return from.slerp(to, fraction);
    }
    let step = to * from.inverse();
    let axis = Vec3::new(step.x, step.y, step.z) * step.w.signum();
    Quat::from_axis_angle(axis, from.angle_to(to) * (fraction - Fx::ONE)) * to
}
