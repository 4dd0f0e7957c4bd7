//! Conversion to and from the bits of IEEE 754 floats, for importers, input devices and drawing.

use super::Fx;
use super::wide::{saturate, shift_rounded};

const F64_FRACTION_BITS: u32 = 52;
const F64_BIAS: u32 = 1023;
const F32_FRACTION_BITS: u32 = 23;
const F32_BIAS: u32 = 127;

impl Fx {
    /// The value nearest a float, as in `Fx::from_f64_bits(x.to_bits())`. Infinities and numbers
    /// out of range saturate, and NaN is 0. Widen an `f32` first, which is exact.
    ///
    /// The conversion is the same everywhere, but the arithmetic that made the float may not be:
    /// convert stored data and input, never something computed during a tick.
    pub fn from_f64_bits(bits: u64) -> Self {
        raw_from_f64(bits).map_or(Self::ZERO, saturate)
    }

    /// Like [`from_f64_bits`](Self::from_f64_bits), but `None` for NaN and out of range.
    pub fn checked_from_f64_bits(bits: u64) -> Option<Self> {
        raw_from_f64(bits)?.try_into().ok().map(Self::from_raw)
    }

    /// The bits of the nearest `f64`, as in `f64::from_bits(x.to_f64_bits())`. It is exact for
    /// magnitudes up to 2^21.
    pub fn to_f64_bits(self) -> u64 {
        u64::from(self.raw() < 0) << 63 | self.float_magnitude(F64_FRACTION_BITS, F64_BIAS)
    }

    /// The bits of the nearest `f32`, as in `f32::from_bits(x.to_f32_bits())`.
    pub fn to_f32_bits(self) -> u32 {
        u32::from(self.raw() < 0) << 31 | self.float_magnitude(F32_FRACTION_BITS, F32_BIAS) as u32
    }

    /// The exponent and fraction fields. Ties go to even, as in a cast from an integer to a float.
    fn float_magnitude(self, fraction_bits: u32, bias: u32) -> u64 {
        let magnitude = self.raw().unsigned_abs();
        let Some(top_bit) = magnitude.checked_ilog2() else { return 0 };
        let aligned = magnitude << (63 - top_bit);
        let significand = aligned >> (63 - fraction_bits);
        let dropped = aligned << (fraction_bits + 1);
        let round_up = dropped | (significand & 1) > 1 << 63;
        // The significand's leading one adds 1 to the exponent, and a carry out of it adds another.
        let exponent = u64::from(top_bit + bias - Self::FRACTION_BITS - 1);
        (exponent << fraction_bits) + significand + u64::from(round_up)
    }
}

/// The float in units of 2^-32, or some value out of range if it is; `None` for NaN.
fn raw_from_f64(bits: u64) -> Option<i128> {
    let exponent = (bits >> F64_FRACTION_BITS) as i32 & 0x7ff;
    let fraction = bits & ((1 << F64_FRACTION_BITS) - 1);
    if exponent == 0x7ff && fraction != 0 {
        return None;
    }
    // Zero and subnormals have no leading one, but they are shifted away entirely.
    let significand = i128::from(fraction | 1 << F64_FRACTION_BITS);
    let shift = exponent - (F64_BIAS + F64_FRACTION_BITS - Fx::FRACTION_BITS) as i32;
    let distance = shift.unsigned_abs().min(64);
    let magnitude =
        if shift >= 0 { significand << distance } else { shift_rounded(significand, distance) };
    Some(if bits >> 63 == 0 { magnitude } else { -magnitude })
}
