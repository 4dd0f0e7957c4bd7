//! Lists that a thread reuses, so that a call which fills one allocates nothing in steady state.

use std::cell::Cell;
use std::thread::LocalKey;

/// Lends `work` the thread's list, or a new one while the thread is ending.
pub(crate) fn with_scratch<T, R>(
    list: &'static LocalKey<Cell<Vec<T>>>,
    work: impl FnOnce(&mut Vec<T>) -> R,
) -> R {
    let mut items = list.try_with(Cell::take).unwrap_or_default();
    let result = work(&mut items);
    _ = list.try_with(|list| list.set(items));
    result
}
