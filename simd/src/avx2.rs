//! Eight lanes in AVX2, chosen at run time.

use core::arch::x86_64::*;
use core::ops::{Add, Sub};

use bytemuck::cast;

use crate::{Column, Kernel, Lanes, Record};

cpufeatures::new!(support, "avx2");

/// Gives the kernel back if the processor lacks AVX2.
#[inline]
pub(crate) fn try_run<K: Kernel>(kernel: K) -> Result<(), K> {
    #[target_feature(enable = "avx2")]
    fn run(kernel: impl Kernel) {
        kernel.run::<Avx2>();
    }
    if !support::get() {
        return Err(kernel);
    }
    // SAFETY: the processor has AVX2.
    unsafe { run(kernel) };
    Ok(())
}

/// Wraps calls to intrinsics that touch no memory.
macro_rules! avx2 {
    ($calls:expr) => {
        // SAFETY: no code outside this file can name these types, and only `try_run` hands them to
        // a kernel, once it has found AVX2.
        unsafe { $calls }
    };
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

/// The even lanes and the odd ones, since one instruction multiplies every other lane.
#[derive(Clone, Copy)]
struct Wide(__m256i, __m256i);

impl Add for Avx2 {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(avx2!(_mm256_add_epi32(self.0, other.0)))
    }
}

impl Sub for Avx2 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(avx2!(_mm256_sub_epi32(self.0, other.0)))
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        avx2!(Self(_mm256_add_epi64(self.0, other.0), _mm256_add_epi64(self.1, other.1)))
    }
}

impl Sub for Wide {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        avx2!(Self(_mm256_sub_epi64(self.0, other.0), _mm256_sub_epi64(self.1, other.1)))
    }
}

/// `_mm256_mul_epi32`. Given that, LLVM extends an operand that it uses in several blocks only once,
/// and then needs ten instructions for each product.
#[inline]
#[target_feature(enable = "avx2")]
fn multiply_even(a: __m256i, b: __m256i) -> __m256i {
    let product;
    // SAFETY: the instruction is one of AVX2, and changes only its result.
    unsafe {
        core::arch::asm!(
            "vpmuldq {}, {}, {}",
            lateout(ymm_reg) product,
            in(ymm_reg) a,
            in(ymm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    product
}

/// Copies each odd lane over the even one before it.
#[inline(always)]
fn odd_lanes(lanes: __m256i) -> __m256i {
    avx2!(_mm256_shuffle_epi32::<0b11_11_01_01>(lanes))
}

/// Transposes the 4 by 4 matrix in each half.
#[inline(always)]
fn transpose_halves([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    avx2!({
        let (low_ab, high_ab) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
        let (low_cd, high_cd) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
        [
            _mm256_unpacklo_epi64(low_ab, low_cd),
            _mm256_unpackhi_epi64(low_ab, low_cd),
            _mm256_unpacklo_epi64(high_ab, high_cd),
            _mm256_unpackhi_epi64(high_ab, high_cd),
        ]
    })
}

#[inline(always)]
fn low_halves(a: __m256i, b: __m256i) -> __m256i {
    avx2!(_mm256_permute2x128_si256::<0x20>(a, b))
}

#[inline(always)]
fn high_halves(a: __m256i, b: __m256i) -> __m256i {
    avx2!(_mm256_permute2x128_si256::<0x31>(a, b))
}

#[inline(always)]
fn transpose([a, b, c, d, e, f, g, h]: [__m256i; 8]) -> [__m256i; 8] {
    let ([a, b, c, d], [e, f, g, h]) =
        (transpose_halves([a, b, c, d]), transpose_halves([e, f, g, h]));
    [
        low_halves(a, e),
        low_halves(b, f),
        low_halves(c, g),
        low_halves(d, h),
        high_halves(a, e),
        high_halves(b, f),
        high_halves(c, g),
        high_halves(d, h),
    ]
}

impl Lanes for Avx2 {
    const COUNT: usize = 8;

    type Wide = Wide;

    #[inline(always)]
    fn splat(value: i32) -> Self {
        Self(avx2!(_mm256_set1_epi32(value)))
    }

    #[inline(always)]
    fn load(column: &Column, _: usize) -> Self {
        Self(cast(*column))
    }

    #[inline(always)]
    fn store(self, column: &mut Column, _: usize) {
        *column = cast(self.0);
    }

    #[inline(always)]
    fn gather(records: &[Record], indices: &Column<u32>, _: usize) -> [Self; 8] {
        let row = |lane: usize| records[indices[lane] as usize];
        let rows = [row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)];
        let [a, b, c, d, e, f, g, h] = transpose(cast(rows));
        [Self(a), Self(b), Self(c), Self(d), Self(e), Self(f), Self(g), Self(h)]
    }

    #[inline(always)]
    fn scatter(values: [Self; 6], records: &mut [Record], indices: &Column<u32>, _: usize) {
        let ([a, b, c, d, e, f], zero) = (values, Self::splat(0).0);
        let rows: [Record; 8] = cast(transpose([a.0, b.0, c.0, d.0, e.0, f.0, zero, zero]));
        for lane in 0..8 {
            records[indices[lane] as usize] = rows[lane];
        }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Wide {
        let odd = (odd_lanes(self.0), odd_lanes(other.0));
        avx2!(Wide(multiply_even(self.0, other.0), multiply_even(odd.0, odd.1)))
    }

    #[inline(always)]
    fn narrow<const BITS: i32>(wide: Wide) -> Self {
        avx2!({
            let half = _mm256_set1_epi64x(1 << (BITS - 1));
            let Wide(even, odd) = wide + Wide(half, half);
            let odd = _mm256_sll_epi64(odd, _mm_cvtsi32_si128(32 - BITS));
            Self(_mm256_blend_epi32::<0b1010_1010>(_mm256_srli_epi64::<BITS>(even), odd))
        })
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(avx2!(_mm256_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(avx2!(_mm256_sra_epi32(self.0, _mm_cvtsi32_si128(bits as i32))))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(avx2!(_mm256_min_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(avx2!(_mm256_max_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(avx2!(_mm256_abs_epi32(self.0)))
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmpgt_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(avx2!(_mm256_and_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(avx2!(_mm256_or_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        Self(avx2!(_mm256_blendv_epi8(clear.0, set.0, self.0)))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        avx2!(_mm256_movemask_ps(_mm256_castsi256_ps(self.0))) as u32
    }

    #[inline(always)]
    fn any(self) -> bool {
        avx2!(_mm256_testz_si256(self.0, self.0)) == 0
    }
}
