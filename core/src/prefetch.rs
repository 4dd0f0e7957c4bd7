//! Software prefetching, for loops over many things. No result can depend on it.

/// Up to this many things stay in the nearer caches, where asking early only costs time.
pub(crate) const FEW: usize = 256;
/// How many iterations ahead to prefetch: enough to cover the wait for main memory.
const LEAD: usize = 2;
const CACHE_LINE: usize = 64;
/// The rest of a larger value may never be read.
const MOST_BYTES: usize = 1024;

/// For a loop over `count` things that has reached `index`. `memory_of` may be asked past the end.
#[inline(always)]
pub(crate) fn prefetch_ahead<'a, T: ?Sized + 'a>(
    index: usize,
    count: usize,
    memory_of: impl FnOnce(usize) -> Option<&'a T>,
) {
    if count > FEW
        && let Some(value) = memory_of(index + LEAD)
    {
        prefetch_apart(value);
    }
}

/// Out of line, so that small worlds pay for one comparison only.
#[cold]
#[inline(never)]
fn prefetch_apart<T: ?Sized>(value: &T) {
    prefetch(value);
}

#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    let start = core::ptr::from_ref(value).cast::<u8>();
    for offset in (0..size_of_val(value).min(MOST_BYTES)).step_by(CACHE_LINE) {
        // Locality 0 is the nearest cache.
        branches::prefetch_read_data::<_, 0>(start.wrapping_add(offset));
    }
}
