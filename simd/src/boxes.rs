//! A linear scan of AABBs in AVX2, for the broad phase.

use crate::Column;

/// Eight closed AABBs, indexed by corner (min, max), axis and lane.
pub type Boxes = [[Column; 3]; 2];

/// A bit for each lane of up to 16 blocks that overlaps the AABB with these corners. `None` where the
/// processor has nothing wider than the lanes that the caller is compiled for.
#[inline]
pub fn overlapping(blocks: &[Boxes], corners: [&[i32; 3]; 2]) -> Option<u128> {
    #[cfg(target_arch = "x86_64")]
    if avx2::is_supported() {
        // SAFETY: the processor has AVX2.
        return Some(unsafe { avx2::overlapping(blocks, corners) });
    }
    let _ = (blocks, corners);
    None
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use core::arch::x86_64::*;

    use bytemuck::cast;

    use super::Boxes;

    cpufeatures::new!(support, "avx2");

    #[inline]
    pub(super) fn is_supported() -> bool {
        support::get()
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn overlapping(blocks: &[Boxes], [low, high]: [&[i32; 3]; 2]) -> u128 {
        let mut found = 0;
        for [min, max] in blocks.iter().rev() {
            let mut apart = _mm256_setzero_si256();
            for axis in 0..3 {
                let above = _mm256_cmpgt_epi32(cast(min[axis]), _mm256_set1_epi32(high[axis]));
                let below = _mm256_cmpgt_epi32(_mm256_set1_epi32(low[axis]), cast(max[axis]));
                apart = _mm256_or_si256(apart, _mm256_or_si256(above, below));
            }
            found = found << 8 | u128::from(!_mm256_movemask_ps(_mm256_castsi256_ps(apart)) as u8);
        }
        found
    }
}
