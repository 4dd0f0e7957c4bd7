//! Which scalars hold which others' values.

use core::ops::RangeInclusive;

use crate::schema::{Axis, Scalar};

/// The bits after the point of an `Fx`.
const POINT: u32 = 32;

/// A number's least and greatest value, in steps of 2^-32. `None` for an id or an angle.
fn range(scalar: Scalar) -> Option<RangeInclusive<i128>> {
    let whole = |least: i128, most: i128| Some(least << POINT..=most << POINT);
    let bits = 8 * scalar.size() as u32;
    match scalar {
        Scalar::Bool | Scalar::Press => whole(0, 1),
        Scalar::Axis => whole(-1, 1),
        Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => whole(0, (1 << bits) - 1),
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => {
            whole(-(1 << (bits - 1)), (1 << (bits - 1)) - 1)
        }
        Scalar::Fx => Some(i64::MIN.into()..=i64::MAX.into()),
        Scalar::Angle | Scalar::Object | Scalar::Player | Scalar::Prefab => None,
    }
}

/// Whether [`convert`] can turn the one into the other, perhaps with a loss.
pub(super) fn are_numbers(from: Scalar, to: Scalar) -> bool {
    range(from).is_some() && range(to).is_some()
}

/// Whether `to` holds every value of `from`.
pub(super) fn is_widening(from: Scalar, to: Scalar) -> bool {
    let keeps_fractions = to == Scalar::Fx || !matches!(from, Scalar::Fx | Scalar::Axis);
    let ranges = range(from).zip(range(to));
    keeps_fractions
        && ranges.is_some_and(|(from, to)| to.contains(from.start()) && to.contains(from.end()))
}

/// The bits of the nearest value of `to`. Both types are numbers.
pub(super) fn convert(bits: u64, from: Scalar, to: Scalar) -> u64 {
    let unused = 64 - 8 * from.size() as u32;
    let signed = i128::from((bits << unused) as i64 >> unused);
    // 64 + 32 bits.
    let value = match from {
        Scalar::Bool | Scalar::Press => i128::from(bits != 0) << POINT,
        Scalar::Axis => Axis::from_raw(bits as i16).to_fx().raw().into(),
        Scalar::Fx => signed,
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => signed << POINT,
        _ => i128::from(bits) << POINT,
    };
    let value = range(to).map_or(0, |range| value.clamp(*range.start(), *range.end()));
    let nearest_whole = |value: i128| ((value + (1 << (POINT - 1))) >> POINT) as u64;
    match to {
        Scalar::Fx => value as u64,
        Scalar::Axis => nearest_whole(value * i128::from(i16::MAX)),
        _ => nearest_whole(value),
    }
}
