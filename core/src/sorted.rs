//! Sorted lists that change in batches.

use alloc::vec::Vec;

/// Both are in order, and so is the result.
pub(crate) fn merged<T: Ord>(
    first: impl Iterator<Item = T>,
    second: impl Iterator<Item = T>,
) -> impl Iterator<Item = T> {
    let (mut first, mut second) = (first.peekable(), second.peekable());
    core::iter::from_fn(move || {
        first.next_if(|it| second.peek().is_none_or(|other| it <= other)).or_else(|| second.next())
    })
}

/// Both are sorted. Works from the back, so that each element moves once.
pub(crate) fn insert_sorted<T: Copy + Ord>(list: &mut Vec<T>, items: &[T]) {
    let mut end = list.len();
    list.extend_from_slice(items);
    for (earlier, item) in items.iter().enumerate().rev() {
        let place = list[..end].partition_point(|it| it <= item);
        list.copy_within(place..end, place + earlier + 1);
        (list[place + earlier], end) = (*item, place);
    }
}

/// Both are sorted, and the list has each of the items.
pub(crate) fn remove_sorted<T: Copy + Ord>(list: &mut Vec<T>, items: &[T]) {
    let mut start = 0;
    for (removed, item) in items.iter().enumerate() {
        let place = start + list[start..].partition_point(|it| it < item);
        if removed > 0 {
            list.copy_within(start..place, start - removed);
        }
        start = place + 1;
    }
    list.drain(start - items.len()..start);
}
