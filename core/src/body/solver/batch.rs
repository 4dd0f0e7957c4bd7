//! A batch: up to eight contacts, stored as columns so that vector lanes can solve them at once.
//!
//! A row governs one relative speed. The units are those of `motion/units.rs`.

use bytemuck::Zeroable;
use lockstride_simd::{Column, WIDTH};

use super::contact::{ContactConstraint, Impulses};
use crate::body::motion::lanes::{Total, Vector};
use crate::body::motion::units::{MAX_ROW_SPEED, SPEED_BITS, clamped, coarse};
use crate::body::motion::{Integrator, StepTiming};

/// How many more bits a speed has outside the solver.
const FINER: u32 = 24 - SPEED_BITS;

#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Row {
    /// For each side, the Jacobian's angular part: how its spin adds to the speed.
    pub(super) jacobians: [Vector; 2],
    /// For each side, the spin that a unit impulse gives.
    pub(super) responses: [Vector; 2],
    /// The accumulated impulse of one substep.
    pub(super) impulse: Column,
}

#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct PointRow {
    pub(super) row: Row,
    /// The effective mass: the impulse that changes the speed by one. Zero for a point that the
    /// contact lacks.
    pub(super) mass: Column,
    /// In the units of [`Integrator::moved`].
    pub(super) start_separation: Column,
    pub(super) separation: Column,
}

/// `COUNT` rows whose impulses together stay within a share of the load.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct FrictionRows<const COUNT: usize> {
    pub(super) rows: [Row; COUNT],
    /// One mass serves them all, so that friction opposes the slip exactly.
    pub(super) mass: Column,
    pub(super) coefficient: Column,
}

#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Columns {
    pub(super) bodies: [Column<u32>; 2],
    pub(super) normal: Vector,
    pub(super) tangents: [Vector; 2],
    /// For each side, its part of a change in the relative velocity on each axis, with its locks.
    pub(super) shares: [Vector; 2],
    /// The greatest error of speed that a row acts on, which keeps its impulse within a lane.
    pub(super) max_error: Column,
    pub(super) max_load: Column,
    /// A mask of the contacts that have neither a bias nor a spring.
    pub(super) is_rigid: Column,
    pub(super) points: [PointRow; 4],
    /// For [each two points](coupling_of): the speed that a unit impulse on one gives the other.
    pub(super) couplings: [Column; 6],
    pub(super) sliding: FrictionRows<2>,
    pub(super) twist: FrictionRows<1>,
    /// Of each substep's load.
    pub(super) total: Total,
    pub(super) approach: Column,
    pub(super) rolling: FrictionRows<2>,
}

/// The place of two different points among [`Columns::couplings`].
#[inline(always)]
pub(super) const fn coupling_of(a: usize, b: usize) -> usize {
    const PLACES: [[u8; 4]; 4] = [[0, 0, 1, 3], [0, 0, 2, 4], [1, 2, 0, 5], [3, 4, 5, 0]];
    PLACES[a % 4][b % 4] as usize
}

/// Which rows any lane has. The rest are zero, and are skipped only to save time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contents {
    pub(super) points: usize,
    pub(super) has_second: bool,
    pub(super) has_sliding: bool,
    pub(super) has_twist: bool,
    pub(super) has_rolling: bool,
    pub(super) has_bounce: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub(super) columns: Columns,
    pub(super) contents: Contents,
    /// The index of each lane's contact. A spare lane has the first lane's.
    pub(super) contacts: Column<u32>,
    pub(super) point_counts: Column<u8>,
    /// For a contact that can have an impact: the least closing speed that bounces, or `i32::MAX`.
    pub(super) bounces: Column<Option<i32>>,
    pub(super) lane_count: usize,
    /// Whether its contacts may share bodies, and so are solved one after another.
    pub(super) is_serial: bool,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            columns: Columns::zeroed(),
            contents: Contents::default(),
            contacts: [0; WIDTH],
            point_counts: [0; WIDTH],
            bounces: [None; WIDTH],
            lane_count: 0,
            is_serial: false,
        }
    }
}

impl Batch {
    /// Replaces its contacts with those that have these indices. Preparing then gathers their geometry.
    pub(super) fn fill(
        &mut self,
        (indices, is_serial): (&[u32], bool),
        contacts: &[ContactConstraint],
        integrator: &Integrator,
        level: u8,
    ) {
        let (columns, old) = (&mut self.columns, core::mem::take(&mut self.contents));
        columns.bodies = [[integrator.index_of(None); WIDTH]; 2];
        (columns.max_load, columns.is_rigid, columns.total) = Zeroable::zeroed();
        columns.clear_impulses(old.has_rolling);
        (self.contacts, self.lane_count) = ([indices[0]; WIDTH], indices.len());
        self.is_serial = is_serial;
        for (lane, &index) in indices.iter().enumerate().take(WIDTH) {
            self.contacts[lane] = index;
            self.fill_lane(lane % WIDTH, &contacts[index as usize], level);
        }
        let (columns, contents) = (&mut self.columns, &self.contents);
        if old.has_sliding && !contents.has_sliding {
            columns.sliding = Zeroable::zeroed();
        }
        if old.has_twist && !contents.has_twist {
            columns.twist = Zeroable::zeroed();
        }
    }

    #[inline(always)]
    fn fill_lane(&mut self, lane: usize, contact: &ContactConstraint, level: u8) {
        let (columns, contents) = (&mut self.columns, &mut self.contents);
        let bounce = if contact.restitution > 0 { contact.bounce_threshold } else { i32::MAX };
        self.point_counts[lane] = contact.point_count;
        self.bounces[lane] = contact.can_collide.then_some(bounce);
        columns.bodies[0][lane] = contact.first;
        columns.bodies[1][lane] = contact.second.unwrap_or(columns.bodies[1][lane]);
        columns.is_rigid[lane] = -i32::from(contact.is_rigid);
        columns.max_load[lane] = contact.max_load.map_or(MAX_ROW_SPEED, |it| coarse(it >> level));
        let [slides, twists, rolls] = contact.frictions;
        contents.points = contents.points.max(contact.point_count.into());
        contents.has_second |= contact.second.is_some();
        contents.has_bounce |= contact.restitution > 0;
        contents.has_sliding |= slides;
        contents.has_twist |= twists;
        contents.has_rolling |= rolls;
        if !contact.was_loaded {
            return;
        }
        let Impulses { normal, sliding, rolling, twist, exponent } = contact.warm_start;
        let per_substep = |impulse: i32| {
            let steps = ((i64::from(impulse) << exponent) >> level) + (1 << (FINER - 1));
            clamped(steps >> FINER)
        };
        for (point, impulse) in columns.points.iter_mut().zip(normal) {
            point.row.impulse[lane] = per_substep(impulse).min(MAX_ROW_SPEED / 2);
        }
        let fill = |rows: &mut [Row], impulses: &[i32], has_rows: bool| {
            for (row, &impulse) in rows.iter_mut().zip(impulses).filter(|_| has_rows) {
                row.impulse[lane] = per_substep(impulse);
            }
        };
        fill(&mut columns.sliding.rows, &sliding, slides);
        fill(&mut columns.twist.rows, &[twist], twists);
        fill(&mut columns.rolling.rows, &rolling, rolls);
    }

    /// Adds what the substeps at a level have found to each contact's outcome.
    pub(super) fn finish(
        &self,
        contacts: &mut [ContactConstraint],
        (timing, level): (&StepTiming, u8),
    ) {
        let columns = &self.columns;
        for lane in 0..self.lane_count.min(WIDTH) {
            let contact = &mut contacts[self.contacts[lane] as usize];
            let impulse = |row: &Row| row.impulse[lane].clamp(-MAX_ROW_SPEED, MAX_ROW_SPEED);
            let (outcome, mut least) = (&mut contact.outcome, i32::MAX);
            let points = columns.points.iter().take(contact.point_count.into());
            for (normal, point) in outcome.impulses.normal.iter_mut().zip(points) {
                (*normal, least) = (impulse(&point.row), least.min(point.separation[lane]));
            }
            let pair = |[u, v]: &[Row; 2]| [impulse(u), impulse(v)];
            outcome.impulses.sliding = pair(&columns.sliding.rows);
            outcome.impulses.twist = impulse(&columns.twist.rows[0]);
            if let [.., true] = contact.frictions {
                outcome.impulses.rolling = pair(&columns.rolling.rows);
            }
            outcome.impulses.exponent = FINER + u32::from(level);
            outcome.total += columns.total.of(lane);
            outcome.approach = outcome.approach.max(columns.approach[lane]);
            outcome.separation = timing.length_of(least);
        }
    }
}

impl Columns {
    #[inline(always)]
    fn clear_impulses(&mut self, has_rolling: bool) {
        let clear = |row: &mut Row| row.impulse = Column::default();
        self.points.iter_mut().for_each(|point| clear(&mut point.row));
        self.sliding.rows.iter_mut().chain(&mut self.twist.rows).for_each(clear);
        if has_rolling {
            self.rolling.rows.iter_mut().for_each(clear);
        }
    }
}
