//! Decimal text and serde, both exact.

use alloc::format;
use core::fmt::{self, Write};
use core::iter;
use core::str::FromStr;

use fixed::types::I32F32;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Fx;

/// Why text is not an [`Fx`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseFxError {
    /// The text is not of the form `-12.5` or `1e-3`.
    #[error("not a decimal number")]
    Invalid,
    /// The number lies beyond [`Fx::MIN`] or [`Fx::MAX`].
    #[error("outside the range of a fixed-point number, -2147483648 to 2147483647.9999999998")]
    OutOfRange,
}

/// Reads decimal text, with an optional sign and exponent, to the nearest value. Any number of
/// digits count. An exact tie, which takes 33 decimals, goes to the even raw value.
impl FromStr for Fx {
    type Err = ParseFxError;

    fn from_str(text: &str) -> Result<Self, ParseFxError> {
        // `fixed` also takes these as separator and exponent mark, which no other language does.
        if text.contains(['_', '@']) {
            return Err(ParseFxError::Invalid);
        }
        match I32F32::overflowing_from_str(text) {
            Ok((value, false)) => Ok(Self(value)),
            Ok((_, true)) => Err(ParseFxError::OutOfRange),
            Err(_) => parse_with_vast_exponent(text).unwrap_or(Err(ParseFxError::Invalid)),
        }
    }
}

/// A well-formed number whose exponent is too long for `fixed` is 0 or out of range.
fn parse_with_vast_exponent(text: &str) -> Option<Result<Fx, ParseFxError>> {
    let (digits, exponent) = text.split_once(['e', 'E'])?;
    I32F32::overflowing_from_str(digits).ok()?;
    let magnitude = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    if magnitude.is_empty() || !magnitude.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let is_zero = exponent.starts_with('-') || !digits.contains(|c| ('1'..='9').contains(&c));
    Some(if is_zero { Ok(Fx::ZERO) } else { Err(ParseFxError::OutOfRange) })
}

/// Prints the shortest decimal that reads back as the same value, or to a precision as in `{:.3}`.
impl fmt::Display for Fx {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Not `fixed`'s own, which prints the neighbours of a short decimal as that decimal.
        let magnitude = self.raw().unsigned_abs();
        let fraction = magnitude as u32;
        let decimals = formatter.precision().unwrap_or_else(|| fewest_decimals(fraction) as usize);
        // Any further digits are zeros.
        let exact = decimals.min(Self::FRACTION_BITS as usize);
        let (digits, scale) = (to_decimals(fraction, exact as u32), 10_u128.pow(exact as u32));
        let whole = u128::from(magnitude >> Self::FRACTION_BITS) + digits / scale;
        let mut text = format!("{whole}");
        if decimals > 0 {
            write!(text, ".{:0exact$}", digits % scale)?;
            text.extend(iter::repeat_n('0', decimals - exact));
        }
        formatter.pad_integral(self.raw() >= 0 || whole + digits == 0, "", &text)
    }
}

/// The nearest count of 10^-`decimals`, for up to 32 decimals.
fn to_decimals(fraction: u32, decimals: u32) -> u128 {
    // Times 10^n is times 5^n and a shorter shift. At most 32 + 75 + 1 bits.
    let doubled =
        (u128::from(fraction) * 5_u128.pow(decimals) * 2) >> (Fx::FRACTION_BITS - decimals);
    doubled.div_ceil(2)
}

fn fewest_decimals(fraction: u32) -> u32 {
    /// 10^-10 is less than a step, so this many always do.
    const MOST: u32 = 10;
    let is_within_half_a_step = |&decimals: &u32| {
        let scale = 10_u128.pow(decimals);
        let printed = to_decimals(fraction, decimals) << Fx::FRACTION_BITS;
        printed.abs_diff(u128::from(fraction) * scale) * 2 < scale
    };
    (0..MOST).find(is_within_half_a_step).unwrap_or(MOST)
}

impl fmt::Debug for Fx {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Prints `(a, b, ...)` on one line, each number with the formatter's options.
pub(super) fn write_tuple(values: &[Fx], formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    for (index, value) in values.iter().enumerate() {
        formatter.write_str(if index == 0 { "(" } else { ", " })?;
        fmt::Display::fmt(value, formatter)?;
    }
    formatter.write_str(")")
}

/// A decimal string in formats that people read, since their numbers pass through floats; the raw
/// `i64` in binary formats.
impl Serialize for Fx {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_i64(self.raw())
        }
    }
}

/// Reads what [`Serialize`] writes and, in formats that people read, whole numbers too.
impl<'de> Deserialize<'de> for Fx {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(DecimalVisitor)
        } else {
            i64::deserialize(deserializer).map(Self::from_raw)
        }
    }
}

struct DecimalVisitor;

impl de::Visitor<'_> for DecimalVisitor {
    type Value = Fx;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a whole number, or a decimal in quotes such as \"0.25\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Fx, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Fx, E> {
        i32::try_from(value).map(Fx::from_int).map_err(|_| E::custom(ParseFxError::OutOfRange))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Fx, E> {
        self.visit_i64(value.try_into().unwrap_or(i64::MAX))
    }
}
