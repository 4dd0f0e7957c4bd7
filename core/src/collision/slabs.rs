//! Where a cast enters and leaves the boxes of a tree. It errs toward entering, so that pruning
//! never loses a hit.

use super::bounds::GRID_BITS;
use super::tree::Boxes;
use super::units::{ONE, Point, Unit};

/// Paces, which are metres of travel per metre along an axis, have this many fraction bits.
const PACE_BITS: u32 = 12;
/// A cast that is slower along an axis counts as parallel to it. Budget: 29 + 33 bits.
const SLOWEST_PACE: i64 = 1 << 29;
/// Twice the world's reach, in grid steps.
const FARTHEST: i64 = 1 << 32;

/// How far the cast travels to a plane across one axis: `plane * pace + offset`.
#[derive(Clone, Copy)]
struct Crossing {
    pace: i64,
    offset: i64,
}

impl Crossing {
    const NEVER: Self = Self { pace: 0, offset: i64::MAX };

    fn at(self, plane: i32) -> i64 {
        i64::from(plane) * self.pace + self.offset
    }
}

/// A moving box.
#[derive(Clone, Copy)]
pub(super) struct Slabs {
    /// Per axis, 1 if it moves toward lower coordinates.
    backward: [usize; 3],
    entries: [Crossing; 3],
    exits: [Crossing; 3],
}

impl Slabs {
    pub(super) fn new(centre: Point, half: Point, direction: Unit) -> Self {
        let (centre, half, direction) = (centre.to_array(), half.to_array(), direction.to_array());
        let along = |axis: usize| {
            // Mirrored, if need be, so that it moves forward.
            let sign = if direction[axis] < 0 { -1 } else { 1 };
            let front = ((sign * centre[axis] + half[axis]) >> GRID_BITS) + 1;
            let back = (sign * centre[axis] - half[axis]) >> GRID_BITS;
            let pace = (ONE << PACE_BITS) / direction[axis].abs().max(1);
            let crossing = |from: i64, pace: i64| Crossing {
                pace: sign * pace,
                offset: -from.clamp(-FARTHEST, FARTHEST) * pace,
            };
            let never_leaves = pace >= SLOWEST_PACE || back < -FARTHEST;
            let exit = if never_leaves { Crossing::NEVER } else { crossing(back, pace + 1) };
            (crossing(front, pace.min(SLOWEST_PACE)), exit)
        };
        let [x, y, z] = [along(0), along(1), along(2)];
        Self {
            backward: direction.map(|each| usize::from(each < 0)),
            entries: [x.0, y.0, z.0],
            exits: [x.1, y.1, z.1],
        }
    }

    /// The least distance at which it could touch one of `boxes`. `None` if it misses.
    #[inline(always)]
    pub(super) fn entry(&self, boxes: &Boxes, child: usize) -> Option<i64> {
        let plane = |axis: usize, far: usize| boxes[(self.backward[axis] ^ far) & 1][axis][child];
        let enters = |axis: usize| self.entries[axis].at(plane(axis, 0));
        let leaves = |axis: usize| self.exits[axis].at(plane(axis, 1));
        let entry = enters(0).max(enters(1)).max(enters(2)).max(0);
        (entry <= leaves(0).min(leaves(1)).min(leaves(2)))
            .then_some(entry >> (PACE_BITS - GRID_BITS))
    }
}
