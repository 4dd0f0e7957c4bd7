//! One lane, in plain integers. It defines what every operation means.

use core::num::Wrapping;
use core::ops::{Add, Sub};

use crate::{Column, Lanes, Record};

/// One lane, on any processor.
#[derive(Clone, Copy, Debug)]
pub struct Scalar(i32);

impl Add for Scalar {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Scalar {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Lanes for Scalar {
    const COUNT: usize = 1;

    type Wide = Wrapping<i64>;

    #[inline(always)]
    fn splat(value: i32) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn load(column: &Column, first: usize) -> Self {
        Self(column[first])
    }

    #[inline(always)]
    fn store(self, column: &mut Column, first: usize) {
        column[first] = self.0;
    }

    #[inline(always)]
    fn gather(records: &[Record], indices: &Column<u32>, first: usize) -> [Self; 8] {
        let [a, b, c, d, e, f, g, h] = records[indices[first] as usize];
        [Self(a), Self(b), Self(c), Self(d), Self(e), Self(f), Self(g), Self(h)]
    }

    #[inline(always)]
    fn scatter(values: [Self; 6], records: &mut [Record], indices: &Column<u32>, first: usize) {
        let [a, b, c, d, e, f] = values;
        records[indices[first] as usize] = [a.0, b.0, c.0, d.0, e.0, f.0, 0, 0];
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self::Wide {
        Wrapping(i64::from(self.0).wrapping_mul(other.0.into()))
    }

    #[inline(always)]
    fn narrow<const BITS: i32>(wide: Self::Wide) -> Self {
        Self((wide.0.wrapping_add(1 << (BITS - 1)) >> BITS) as i32)
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(self.0 << bits)
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.wrapping_abs())
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        Self(-i32::from(self.0 > other.0))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        if self.any() { set } else { clear }
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.any().into()
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0 != 0
    }
}
