//! Interpolation and error smoothing for the fields of a STATE, as for a pose.

use alloc::vec::Vec;

use super::ViewSettings;
use crate::math::{Fx, Quat};
use crate::world::{Angle, Axis, Data, FieldType, ObjectId, Scalar, Schema};

/// The value of a field that can be blended, or a difference between two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Value {
    Number(Fx),
    Degrees(Fx),
    Rotation(Quat),
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Fx,
    Axis,
    Angle,
    Quat,
}

/// A field that can be blended, at an offset in its STATE.
#[derive(Clone, Copy, Debug)]
struct Blendable(usize, Kind);

impl Blendable {
    fn read(self, state: &[u8]) -> Value {
        let bytes = &state[self.0..];
        match self.1 {
            Kind::Fx => Value::Number(Fx::read(bytes)),
            Kind::Axis => Value::Number(Axis::read(bytes).to_fx()),
            Kind::Angle => Value::Degrees(Angle::read(bytes).degrees()),
            Kind::Quat => Value::Rotation(Quat::read(bytes)),
        }
    }

    fn write(self, state: &mut [u8], value: Value) {
        let bytes = &mut state[self.0..];
        match (self.1, value) {
            (Kind::Axis, Value::Number(value)) => Axis::from_fx(value).write(bytes),
            (_, Value::Number(value)) => value.write(bytes),
            (_, Value::Degrees(degrees)) => Angle::from_degrees(degrees).write(bytes),
            (_, Value::Rotation(rotation)) => rotation.write(bytes),
        }
    }

    fn blend(self, span: &StateSpan) -> Value {
        // A guess at a number can leave its range, so STATE is never extrapolated.
        let weight = span.weight.min(Fx::ONE);
        match (self.read(span.from), self.read(span.to)) {
            (Value::Number(from), Value::Number(to)) => Value::Number(from.lerp(to, weight)),
            (Value::Rotation(from), Value::Rotation(to)) => Value::Rotation(from.slerp(to, weight)),
            (from, to) => from.plus(to.minus(from), weight),
        }
    }
}

impl Value {
    /// Angles and rotations differ the short way round.
    fn minus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Self::Number(a - b),
            (Self::Degrees(a), Self::Degrees(b)) => {
                Self::Degrees(Angle::from_degrees(a - b).degrees())
            }
            (Self::Rotation(a), Self::Rotation(b)) => Self::Rotation((a * b.inverse()).normalize()),
            _ => unreachable!("both are values of one field"),
        }
    }

    /// Adds `share` of a difference.
    fn plus(self, difference: Self, share: Fx) -> Self {
        match (self, difference) {
            (Self::Number(a), Self::Number(b)) => Self::Number(a + b * share),
            (Self::Degrees(a), Self::Degrees(b)) => Self::Degrees(a + b * share),
            (Self::Rotation(a), Self::Rotation(b)) => {
                Self::Rotation(Quat::IDENTITY.slerp(b, share) * a)
            }
            _ => unreachable!("both are values of one field"),
        }
    }

    /// Whether a correction by this difference snaps. A number has no known unit, so it never does.
    fn snaps(self, settings: &ViewSettings) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Degrees(degrees) => degrees.abs() > settings.snap_degrees,
            Self::Rotation(turn) => turn.angle_to_degrees(Quat::IDENTITY) > settings.snap_degrees,
        }
    }
}

/// Collections are left out, since an index need not mean the same element in two ticks.
fn visit(kind: &FieldType, offset: usize, each: &mut dyn FnMut(Blendable)) {
    match kind {
        FieldType::Scalar(Scalar::Fx) => each(Blendable(offset, Kind::Fx)),
        FieldType::Scalar(Scalar::Axis) => each(Blendable(offset, Kind::Axis)),
        FieldType::Scalar(Scalar::Angle) => each(Blendable(offset, Kind::Angle)),
        FieldType::Struct(schema) => visit_struct(schema, offset, each),
        FieldType::Array(element, count) if element.size() > 0 => {
            (0..*count).for_each(|index| visit(element, offset + index * element.size(), each));
        }
        _ => {}
    }
}

fn visit_struct(schema: &Schema, offset: usize, each: &mut dyn FnMut(Blendable)) {
    let fields = schema.fields();
    if schema.name() == "Quat"
        && fields.iter().map(|it| it.name.as_str()).eq(["x", "y", "z", "w"])
        && schema.leaves().iter().map(|it| it.kind).eq([Scalar::Fx; 4])
    {
        return each(Blendable(offset, Kind::Quat));
    }
    fields.iter().for_each(|field| visit(&field.kind, offset + field.offset, each));
}

/// One STATE at two ticks, and how far it is drawn from the first to the second.
pub(super) struct StateSpan<'a> {
    pub(super) from: &'a [u8],
    pub(super) to: &'a [u8],
    pub(super) weight: Fx,
}

/// Which STATE: an object, its count of teleports, and the index of a behaviour.
pub(super) type StateKey = (ObjectId, u8, usize);

/// What is left of one correction of one field.
#[derive(Debug)]
struct FieldError {
    key: StateKey,
    field: Blendable,
    difference: Value,
    left_us: u32,
    fade_us: u32,
}

/// The corrections that are fading, in order of key once a frame has been worked out.
#[derive(Debug, Default)]
pub(super) struct FieldErrors(Vec<FieldError>);

impl FieldErrors {
    /// Hides a correction: the STATE was thought to be `old`, and turns out to be `new`.
    pub(super) fn absorb(
        &mut self,
        key: StateKey,
        schema: &Schema,
        [old, new]: [StateSpan; 2],
        settings: &ViewSettings,
    ) {
        visit_struct(schema, 0, &mut |field| {
            let (old, new, fade_us) = (field.blend(&old), field.blend(&new), settings.fade_us);
            if old != new && !old.minus(new).snaps(settings) {
                let difference = old.minus(new);
                self.0.push(FieldError { key, field, difference, left_us: fade_us, fade_us });
            }
        });
    }

    pub(super) fn fade(&mut self, elapsed_us: u32) {
        self.0.retain_mut(|error| {
            error.left_us = error.left_us.saturating_sub(elapsed_us);
            error.left_us > 0
        });
        self.0.sort_unstable_by_key(|error| (error.key, error.left_us));
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Overwrites the fields of `state` that can be blended.
    pub(super) fn blend(&self, key: StateKey, schema: &Schema, span: &StateSpan, state: &mut [u8]) {
        visit_struct(schema, 0, &mut |field| field.write(state, field.blend(span)));
        let first = self.0.partition_point(|error| error.key < key);
        for error in self.0[first..].iter().take_while(|error| error.key == key) {
            // 32 + 32 bits, and the quotient is at most 1.
            let share = (u64::from(error.left_us) << 32) / u64::from(error.fade_us);
            let value = error.field.read(state).plus(error.difference, Fx::from_raw(share as i64));
            error.field.write(state, value);
        }
    }
}
