//! Graph colouring: sorts contacts into batches in which no two share a body that gives way.
//!
//! The colours are the order of solving, and so part of the result. Within a colour the order cannot
//! matter. The contact that is solved last wins, so those with the static world have the last
//! colours: a squeezed body stays out of the level.

use alloc::vec::Vec;

use lockstride_simd::WIDTH;

use super::contact::ContactConstraint;

/// For contacts between two bodies that give way, and as many for the rest. The last of each kind
/// takes whatever fits no other, and is solved serially.
const COLOURS: usize = 32;
/// Fewer contacts than this are quicker one at a time than in lanes.
const MIN_LANES: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Colouring {
    /// By solver body: a bit for each colour that it has.
    taken: Vec<u64>,
    /// Each contact's sort key above its index.
    keyed: Vec<(u8, u32)>,
    sorted: Vec<u32>,
}

impl Colouring {
    /// Visits the contacts in the order of solving. The second argument begins a new batch, and says
    /// whether that is serial.
    pub(super) fn visit(
        &mut self,
        members: &[u32],
        contacts: &[ContactConstraint],
        body_count: usize,
        mut visit: impl FnMut(u32, Option<bool>),
    ) {
        self.taken.clear();
        self.taken.resize(body_count, 0);
        self.keyed.clear();
        // A counting sort, by colour and then by whether the contact has several points.
        let mut starts = [0; 4 * COLOURS + 1];
        for &index in members {
            let contact = &contacts[index as usize];
            let key = 2 * self.take_colour(contact) + usize::from(contact.point_count > 1);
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

        // How many more the last batch takes, if it is serial.
        let mut room = 0;
        for colour in 0..2 * COLOURS {
            for lanes in self.sorted[starts[2 * colour]..starts[2 * colour + 2]].chunks(WIDTH) {
                let is_serial = lanes.len() < MIN_LANES || colour % COLOURS == COLOURS - 1;
                for (lane, &index) in lanes.iter().enumerate() {
                    let is_new = if is_serial { room == 0 } else { lane == 0 };
                    room = if !is_serial {
                        0
                    } else if is_new {
                        WIDTH - 1
                    } else {
                        room - 1
                    };
                    visit(index, is_new.then_some(is_serial));
                }
            }
        }
    }

    fn take_colour(&mut self, contact: &ContactConstraint) -> usize {
        let ends = [Some(contact.first), contact.second];
        let bodies = [0, 1].map(|side| ends[side].filter(|_| contact.gives_way[side]));
        let first = if contact.gives_way == [true; 2] { 0 } else { COLOURS };
        let taken = bodies.iter().flatten().fold(0, |all, &body| all | self.taken[body as usize]);
        let colour = first + ((taken >> first).trailing_ones() as usize).min(COLOURS - 1);
        bodies.iter().flatten().for_each(|&body| self.taken[body as usize] |= 1 << colour);
        colour
    }
}
