//! Four lanes in NEON, which every 64-bit Arm processor has.

use core::arch::aarch64::*;
use core::ops::{Add, Sub};

use crate::{Column, Lanes, Record};

/// Wraps calls to intrinsics that touch no memory.
macro_rules! neon {
    ($calls:expr) => {
        // SAFETY: this file is compiled only for targets that have NEON.
        unsafe { $calls }
    };
}

#[derive(Clone, Copy)]
pub(crate) struct Neon(int32x4_t);

/// The two low lanes and the two high ones.
#[derive(Clone, Copy)]
pub(crate) struct Wide(int64x2_t, int64x2_t);

impl Add for Neon {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(neon!(vaddq_s32(self.0, other.0)))
    }
}

impl Sub for Neon {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(neon!(vsubq_s32(self.0, other.0)))
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        neon!(Self(vaddq_s64(self.0, other.0), vaddq_s64(self.1, other.1)))
    }
}

impl Sub for Wide {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        neon!(Self(vsubq_s64(self.0, other.0), vsubq_s64(self.1, other.1)))
    }
}

#[inline(always)]
fn transpose([Neon(a), Neon(b), Neon(c), Neon(d)]: [Neon; 4]) -> [Neon; 4] {
    neon!({
        let (low_ac, high_ac) = (vzip1q_s32(a, c), vzip2q_s32(a, c));
        let (low_bd, high_bd) = (vzip1q_s32(b, d), vzip2q_s32(b, d));
        [
            Neon(vzip1q_s32(low_ac, low_bd)),
            Neon(vzip2q_s32(low_ac, low_bd)),
            Neon(vzip1q_s32(high_ac, high_bd)),
            Neon(vzip2q_s32(high_ac, high_bd)),
        ]
    })
}

impl Lanes for Neon {
    const COUNT: usize = 4;

    type Wide = Wide;

    #[inline(always)]
    fn splat(value: i32) -> Self {
        Self(neon!(vdupq_n_s32(value)))
    }

    #[inline(always)]
    fn load(column: &Column, first: usize) -> Self {
        // SAFETY: the slice has the four numbers that are read.
        Self(unsafe { vld1q_s32(column[first..][..4].as_ptr()) })
    }

    #[inline(always)]
    fn store(self, column: &mut Column, first: usize) {
        // SAFETY: the slice has the four numbers that are written.
        unsafe { vst1q_s32(column[first..][..4].as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn gather(records: &[Record], indices: &Column<u32>, first: usize) -> [Self; 8] {
        let (mut fronts, mut backs) = ([Self::splat(0); 4], [Self::splat(0); 4]);
        for lane in 0..4 {
            let record = &records[indices[first + lane] as usize];
            (fronts[lane], backs[lane]) = (Self::load(record, 0), Self::load(record, 4));
        }
        let ([a, b, c, d], [e, f, g, h]) = (transpose(fronts), transpose(backs));
        [a, b, c, d, e, f, g, h]
    }

    #[inline(always)]
    fn scatter(values: [Self; 6], records: &mut [Record], indices: &Column<u32>, first: usize) {
        let ([a, b, c, d, e, f], zero) = (values, Self::splat(0));
        let (fronts, backs) = (transpose([a, b, c, d]), transpose([e, f, zero, zero]));
        for lane in 0..4 {
            let record = &mut records[indices[first + lane] as usize];
            fronts[lane].store(record, 0);
            backs[lane].store(record, 4);
        }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Wide {
        let (a, b) = (self.0, other.0);
        neon!(Wide(vmull_s32(vget_low_s32(a), vget_low_s32(b)), vmull_high_s32(a, b)))
    }

    #[inline(always)]
    fn narrow<const BITS: i32>(Wide(low, high): Wide) -> Self {
        Self(neon!(vrshrn_high_n_s64::<BITS>(vrshrn_n_s64::<BITS>(low), high)))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(neon!(vshlq_s32(self.0, vdupq_n_s32(bits as i32))))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(neon!(vshlq_s32(self.0, vdupq_n_s32(-(bits as i32)))))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(neon!(vminq_s32(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(neon!(vmaxq_s32(self.0, other.0)))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(neon!(vabsq_s32(self.0)))
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        Self(neon!(vreinterpretq_s32_u32(vcgtq_s32(self.0, other.0))))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(neon!(vandq_s32(self.0, other.0)))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(neon!(vorrq_s32(self.0, other.0)))
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        Self(neon!(vbslq_s32(vreinterpretq_u32_s32(self.0), set.0, clear.0)))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        let weights = Self::load(&[1, 2, 4, 8, 0, 0, 0, 0], 0);
        neon!(vaddvq_s32(self.and(weights).0)) as u32
    }

    #[inline(always)]
    fn any(self) -> bool {
        neon!(vmaxvq_u32(vreinterpretq_u32_s32(self.0))) != 0
    }
}
