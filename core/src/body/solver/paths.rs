//! The path that each body took through a step, for CCD and for triggers.

use lockstride_simd::Record;

use super::Solver;
use crate::body::motion::units::clamped;
use crate::body::motion::{Displacement, Extent};
use crate::math::units::{Point, times_far};

impl Solver {
    /// Whether the last solve may have changed a body's path.
    pub(crate) fn was_stepped(&self, body: u32) -> bool {
        self.was_stepped[body as usize]
    }

    /// How far a body had gone after some of the fewest substeps: from one to all.
    pub(crate) fn waypoint(&self, body: u32, substeps: usize) -> Displacement {
        let (own, path) = (&self.bodies[body as usize], self.path_of(body));
        if substeps == path.len() {
            return own.displacement();
        }
        let [x, y, z, a, b, c, ..] = path[substeps - 1];
        let lengths = |x, y, z| {
            Point::new(self.timing.length_of(x), self.timing.length_of(y), self.timing.length_of(z))
        };
        let angle = lengths(a, b, c).map(|arc| angle_of(arc, &own.extent));
        Displacement { shift: lengths(x, y, z), angle }
    }

    /// Each [`waypoint`](Self::waypoint), in order.
    pub(crate) fn waypoints(
        &self,
        body: u32,
    ) -> impl ExactSizeIterator<Item = Displacement> + Clone {
        (0..self.timing.substeps as usize).map(move |index| self.waypoint(body, index + 1))
    }

    /// The most that a body left a steady `travel` on any axis, and the most that it turned about one,
    /// in steps of 2^-30 radians.
    #[inline]
    pub(crate) fn deviation(&self, body: u32, travel: Point) -> (i64, i64) {
        let (timing, mut off, mut arc) = (&self.timing, 0, 0);
        let travel = travel.map(|each| timing.move_of(each));
        for (count, &[x, y, z, a, b, c, ..]) in (1..).zip(self.path_of(body)) {
            let gone = Point::new(x.into(), y.into(), z.into());
            let miss = gone.zip(travel, |gone, travel| gone * timing.substeps - travel * count);
            off = miss.max_abs().max(off);
            arc = Point::new(a.into(), b.into(), c.into()).max_abs().max(arc);
        }
        let [off, arc] = [clamped(off / timing.substeps), clamped(arc)];
        let extent = &self.bodies[body as usize].extent;
        (timing.length_of(off), angle_of(timing.length_of(arc), extent))
    }

    fn path_of(&self, body: u32) -> &[Record] {
        let count = self.timing.substeps as usize;
        &self.paths[body as usize * count..][..count]
    }
}

/// Of an arc at the outer radius.
fn angle_of(arc: i64, extent: &Extent) -> i64 {
    times_far(arc << 6, extent.inverse_radius)
}
