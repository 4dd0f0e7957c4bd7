//! Graph colouring: sorts contacts into batches in which no two share a body that gives way.
//!
//! The colours are the order of solving, and so part of the result. Within a colour the order cannot
//! matter. The contact that is solved last wins, so those with the static world have the last
//! colours: a squeezed body stays out of the level.

use alloc::vec::Vec;
use core::ops::Range;

use lockstride_simd::WIDTH;

use super::contact::ContactConstraint;

/// For contacts between two bodies that give way, and as many for the rest. The last of each kind
/// takes whatever fits no other, and is solved serially.
const COLOURS: usize = 32;
const CLASSES: usize = 4;
/// Fewer contacts than this are quicker one at a time than in lanes.
const MIN_LANES: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Colouring {
    /// By solver body: a bit for each colour that it has.
    taken: Vec<u64>,
    /// Each contact's sort key above its index.
    keyed: Vec<(u8, u32)>,
    sorted: Vec<u32>,
    /// Each batch's part of `sorted`, and whether it is serial.
    batches: Vec<(Range<usize>, bool)>,
}

impl Colouring {
    /// Each batch's contacts in the order of solving, and whether it is serial.
    pub(super) fn batches(&self) -> impl ExactSizeIterator<Item = (&[u32], bool)> {
        self.batches.iter().map(|(lanes, is_serial)| (&self.sorted[lanes.clone()], *is_serial))
    }

    pub(super) fn sort(
        &mut self,
        members: &[u32],
        contacts: &[ContactConstraint],
        body_count: usize,
    ) {
        self.taken.clear();
        self.taken.resize(body_count + 1, 0);
        self.keyed.clear();
        // A counting sort, by colour and then by class.
        let mut starts = [0; 2 * COLOURS * CLASSES + 1];
        for &index in members {
            let contact = &contacts[index as usize];
            let key = CLASSES * self.take_colour(contact) + class_of(contact);
            self.keyed.push((key as u8, index));
            starts[key + 1] += 1;
        }
        (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        self.sorted.clear();
        self.sorted.resize(members.len(), 0);
        let mut next = starts;
        for &(key, index) in &self.keyed {
            self.sorted[next[usize::from(key)]] = index;
            next[usize::from(key)] += 1;
        }

        self.batches.clear();
        for colour in 0..2 * COLOURS {
            let end = starts[CLASSES * (colour + 1)];
            for start in (starts[CLASSES * colour]..end).step_by(WIDTH) {
                let lanes = start..end.min(start + WIDTH);
                let is_serial = lanes.len() < MIN_LANES || colour % COLOURS == COLOURS - 1;
                match self.batches.last_mut() {
                    Some((last, true)) if is_serial && last.len() + lanes.len() <= WIDTH => {
                        last.end = lanes.end;
                    }
                    _ => self.batches.push((lanes, is_serial)),
                }
            }
        }
    }

    fn take_colour(&mut self, contact: &ContactConstraint) -> usize {
        // What does not give way takes its colours in a spare place.
        let spare = self.taken.len() - 1;
        let place = |body: Option<u32>, gives_way| {
            body.filter(|_| gives_way).map_or(spare, |it| it as usize)
        };
        let [a, b] = [
            place(Some(contact.first), contact.gives_way[0]),
            place(contact.second, contact.gives_way[1]),
        ];
        let first = if contact.gives_way == [true; 2] { 0 } else { COLOURS };
        let taken = self.taken[a] | self.taken[b];
        let colour = first + ((taken >> first).trailing_ones() as usize).min(COLOURS - 1);
        self.taken[a] |= 1 << colour;
        self.taken[b] |= 1 << colour;
        self.taken[spare] = 0;
        colour
    }
}

/// A batch skips the rows that none of its contacts has, and those that bear no load. So contacts that
/// are alike in both are put together.
fn class_of(contact: &ContactConstraint) -> usize {
    let is_flat = usize::from(contact.point_count > 1);
    if contact.was_loaded { 3 - is_flat } else { is_flat }
}
