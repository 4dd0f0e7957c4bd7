//! Lanes of 32-bit integers with 64-bit products, which is what AVX2 and NEON can multiply.
//!
//! A [`Kernel`] is written once against [`Lanes`], and [`dispatch`] runs it with the widest lanes that
//! the processor has. Every operation wraps, and gives the bits that [`Scalar`] gives. This crate
//! exists so that the core needs no unsafe code. It is not part of Lockstride's API.

#![no_std]

// With debug assertions a kernel takes a minute to compile for AVX2, and gains little. It also leaves
// a debug build and a release build to check each other.
#[cfg(all(target_arch = "x86_64", any(test, not(debug_assertions))))]
mod avx2;
pub mod boxes;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", any(test, not(debug_assertions))))]
mod neon;
mod scalar;

use core::ops::{Add, Sub};

pub use scalar::Scalar;

/// How many lanes data is stored in, whatever the processor.
pub const WIDTH: usize = 8;

/// One number for each lane.
pub type Column<T = i32> = [T; WIDTH];

/// One item's numbers, side by side, which [`Lanes::gather`] turns into columns.
pub type Record = [i32; 8];

/// Some lanes of a [`Column`]. A parameter named `first` is a multiple of [`COUNT`](Self::COUNT).
pub trait Lanes: Copy + Add<Output = Self> + Sub<Output = Self> {
    /// How many lanes. It divides [`WIDTH`].
    const COUNT: usize;

    /// The same lanes in 64 bits.
    type Wide: Copy + Add<Output = Self::Wide> + Sub<Output = Self::Wide>;

    /// One value in every lane.
    fn splat(value: i32) -> Self;
    /// Reads the lanes from `first` on.
    fn load(column: &Column, first: usize) -> Self;
    /// Writes the lanes from `first` on.
    fn store(self, column: &mut Column, first: usize);
    /// The numbers of each lane's record.
    fn gather(records: &[Record], indices: &Column<u32>, first: usize) -> [Self; 8];
    /// The reverse of [`gather`](Self::gather), for six numbers. The other two become zero.
    fn scatter(values: [Self; 6], records: &mut [Record], indices: &Column<u32>, first: usize);

    /// The exact product.
    fn times(self, other: Self) -> Self::Wide;
    /// Divides by 2^`BITS`, from 1 to 31, rounding halves up, and keeps the low 32 bits.
    fn narrow<const BITS: i32>(wide: Self::Wide) -> Self;
    /// Multiplies by 2^`bits`, which is under 32.
    fn shift_left(self, bits: u32) -> Self;
    /// Divides by 2^`bits`, which is under 32, rounding down.
    fn shift_right(self, bits: u32) -> Self;
    /// The lesser in each lane.
    fn min(self, other: Self) -> Self;
    /// The greater in each lane.
    fn max(self, other: Self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;

    /// A mask: all bits are set where this is the greater, and none elsewhere.
    fn exceeds(self, other: Self) -> Self;
    /// The bits that both have.
    fn and(self, other: Self) -> Self;
    /// The bits that either has.
    fn or(self, other: Self) -> Self;
    /// For a mask: `set` where it is set, and `clear` elsewhere.
    fn select(self, set: Self, clear: Self) -> Self;
    /// For a mask: a bit for each lane, with the first lane's lowest.
    fn bits(self) -> u32;
    /// Whether any lane is not zero.
    fn any(self) -> bool;
}

/// Work that can be done with any lanes.
pub trait Kernel {
    /// Mark this and all that it calls with `L` as `#[inline(always)]`. What is not inlined is compiled
    /// without the vector instructions, and is many times slower.
    fn run<L: Lanes>(self);
}

/// Runs a kernel with the widest lanes that this processor has, or in a debug build with one.
#[inline]
pub fn dispatch(kernel: impl Kernel) {
    #[cfg(all(target_arch = "x86_64", any(test, not(debug_assertions))))]
    let Err(kernel) = avx2::try_run(kernel) else { return };
    kernel.run::<Baseline>();
}

/// The widest lanes that every processor of the target has.
#[cfg(all(target_arch = "aarch64", target_feature = "neon", any(test, not(debug_assertions))))]
type Baseline = neon::Neon;
#[cfg(not(all(
    target_arch = "aarch64",
    target_feature = "neon",
    any(test, not(debug_assertions))
)))]
type Baseline = Scalar;

#[cfg(test)]
mod tests {
    use super::*;

    /// Every operation, on three columns.
    struct Everything<'a>([Column; 3], &'a mut [Column; 15], &'a mut [Record; 8]);

    impl Kernel for Everything<'_> {
        #[inline(always)]
        fn run<L: Lanes>(self) {
            let Self(inputs, outputs, records) = self;
            for first in (0..WIDTH).step_by(L::COUNT) {
                let [a, b, c] = inputs.each_ref().map(|column| L::load(column, first));
                let order = [3, 0, 7, 1, 6, 2, 5, 4];
                L::scatter([a, b, c, a + b, a - c, L::splat(7)], records, &order, first);
                let [p, q, r, s, t, u, ..] = L::gather(records, &order, first);
                let [.., v, w] = L::gather(&inputs, &[2, 0, 1, 1, 0, 2, 2, 1], first);
                let results = [
                    p - q + r + v.shift_left(1) - w,
                    s.min(t) + u,
                    L::narrow::<1>(a.times(b)),
                    L::narrow::<21>(a.times(b) + b.times(c) + a.times(a)),
                    L::narrow::<31>(a.times(c) - b.times(b)),
                    a.shift_left(5),
                    a.shift_right(12),
                    a.max(b),
                    a.abs(),
                    a.exceeds(b),
                    a.and(c),
                    a.or(c),
                    a.exceeds(b).select(b, c),
                    L::splat(a.exceeds(a).any().into()),
                    L::splat(L::splat(1).exceeds(L::splat(0)).any().into()),
                ];
                let (bits, parts) = (a.exceeds(b).bits(), &inputs[2][first..first + L::COUNT]);
                assert_eq!(c.any(), parts.iter().any(|&it| it != 0));
                for lane in 0..WIDTH {
                    let is_set =
                        lane < L::COUNT && inputs[0][first + lane] > inputs[1][first + lane];
                    assert_eq!(bits >> lane & 1, u32::from(is_set));
                }
                for (result, column) in results.into_iter().zip(&mut *outputs) {
                    result.store(column, first);
                }
            }
        }
    }

    #[test]
    fn the_widest_lanes_are_chosen() {
        extern crate std;
        struct Count<'a>(&'a mut usize);
        impl Kernel for Count<'_> {
            fn run<L: Lanes>(self) {
                *self.0 = L::COUNT;
            }
        }
        #[cfg(target_arch = "x86_64")]
        let widest = if std::is_x86_feature_detected!("avx2") { 8 } else { 1 };
        #[cfg(not(target_arch = "x86_64"))]
        let widest = if cfg!(target_arch = "aarch64") { 4 } else { 1 };
        let mut count = 0;
        dispatch(Count(&mut count));
        std::assert_eq!(count, widest);
    }

    #[test]
    fn the_processors_lanes_give_the_scalar_bits() {
        let mut state = 1_u64;
        let mut next = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let edges = [i32::MIN, i32::MAX, -1, 0, 1];
            let random = (state >> 32) as i32 >> ((state >> 20) % 32);
            edges.get((state >> 28) as usize % 16).copied().unwrap_or(random)
        };
        for _ in 0..2000 {
            let inputs = [(); 3].map(|()| [(); WIDTH].map(|()| next()));
            let [mut wide, mut scalar] = [([[0; WIDTH]; 15], [[1; 8]; 8]); 2];
            dispatch(Everything(inputs, &mut wide.0, &mut wide.1));
            Everything(inputs, &mut scalar.0, &mut scalar.1).run::<Scalar>();
            assert_eq!(wide, scalar, "{inputs:?}");
        }
    }
}
