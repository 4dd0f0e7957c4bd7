//! A batch: up to eight contacts, stored as columns so that vector lanes can solve them at once.
//!
//! A row governs one relative speed. The units are those of `motion/units.rs`.

use bytemuck::Zeroable;
use lockstride_simd::{Column, WIDTH};

use super::contact::ContactConstraint;
use crate::body::motion::lanes::{Total, Vector, put};
use crate::body::motion::units::{MASS, MAX_ROW_SPEED, RESPONSE, SHARE, clamped, coarse, fine};
use crate::body::motion::{Integrator, SolverBody, Substeps};
use crate::math::units::Point;

/// Locks can leave a row with next to no inverse mass, and this bounds the inverse of that.
const MAX_MASS: i64 = 64 << MASS;

#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Row {
    /// For each side, the Jacobian's angular part: how its spin adds to the speed. Until the batch is
    /// prepared this is the lever, or for a row about an axis the lever's length, as its x.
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
    /// contact lacks. Until the batch is prepared it is a mask of the points that it has, and from
    /// then until [`Batch::invert_masses`] it is the inverse.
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
}

#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub(super) columns: Columns,
    pub(super) contents: Contents,
    /// The index of each lane's contact.
    pub(super) contacts: Column<u32>,
    pub(super) point_counts: Column<u8>,
    /// For a contact that can have an impact: the least closing speed that bounces, or `i32::MAX`.
    pub(super) bounces: Column<Option<i32>>,
    pub(super) lane_count: usize,
    /// Whether its contacts may share bodies, and so are solved one after another.
    pub(super) is_serial: bool,
}

fn direction(vector: Point) -> [i32; 3] {
    vector.to_array().map(|each| (each << 5) as i32)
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
    /// Replaces its contacts with those that have these indices.
    pub(super) fn fill(
        &mut self,
        (indices, is_serial): (&[u32], bool),
        (contacts, bodies): (&[ContactConstraint], &[SolverBody]),
        integrator: &Integrator,
        substeps: &Substeps,
    ) {
        self.clear();
        self.columns.bodies = [[integrator.index_of(None); WIDTH]; 2];
        (self.lane_count, self.is_serial) = (indices.len(), is_serial);
        for (lane, &index) in indices.iter().enumerate().take(WIDTH) {
            self.contacts[lane] = index;
            self.fill_lane(lane % WIDTH, &contacts[index as usize], bodies, substeps);
        }
    }

    /// Zeroes what it had. Preparing writes the other columns anew.
    fn clear(&mut self) {
        let (columns, contents) = (&mut self.columns, core::mem::take(&mut self.contents));
        (columns.normal, columns.tangents, columns.shares) = Zeroable::zeroed();
        (columns.max_error, columns.max_load, columns.is_rigid, columns.total) = Zeroable::zeroed();
        columns.points[..contents.points].fill(Zeroable::zeroed());
        if contents.has_sliding {
            columns.sliding = Zeroable::zeroed();
        }
        if contents.has_twist {
            columns.twist = Zeroable::zeroed();
        }
        if contents.has_rolling {
            columns.rolling = Zeroable::zeroed();
        }
    }

    #[inline(always)]
    fn fill_lane(
        &mut self,
        lane: usize,
        contact: &ContactConstraint,
        bodies: &[SolverBody],
        substeps: &Substeps,
    ) {
        let (columns, contents) = (&mut self.columns, &mut self.contents);
        let bounce =
            if contact.restitution > 0 { coarse(contact.bounce_threshold) } else { i32::MAX };
        self.point_counts[lane] = contact.point_count as u8;
        self.bounces[lane] = contact.can_collide.then_some(bounce);
        for (side, body) in contact.bodies().into_iter().enumerate() {
            let Some(body) = body else { continue };
            let (freedom, share) = (bodies[body as usize].freedom, contact.shares[side]);
            columns.bodies[side][lane] = body;
            put(&mut columns.shares[side], lane, freedom.map(|is_free| i32::from(is_free) * share));
        }
        columns.is_rigid[lane] = -i32::from(contact.is_rigid);
        contents.has_second |= contact.second.is_some();
        contents.points = contents.points.max(contact.point_count);
        put(&mut columns.normal, lane, direction(contact.normal));
        let (impulses, friction) = (&contact.warm_start, &contact.friction);
        let per_substep = |impulse: i64| coarse(impulse >> substeps.level);
        columns.max_load[lane] = contact.max_load.map_or(MAX_ROW_SPEED, per_substep);
        let fill = |row: &mut Row, levers: [[i32; 3]; 2], impulse: i64| {
            (0..2).for_each(|side| put(&mut row.jacobians[side], lane, levers[side]));
            row.impulse[lane] = per_substep(impulse);
        };
        for (index, point) in columns.points[..contact.point_count].iter_mut().enumerate() {
            let impulse =
                impulses.normal[index].min((fine(MAX_ROW_SPEED.into()) / 2) << substeps.level);
            fill(&mut point.row, [contact.levers[0][index], contact.levers[1][index]], impulse);
            let separation = contact.separations[index].clamp(-1 << 40, 1 << 40) * substeps.rate;
            point.start_separation[lane] = coarse(separation >> substeps.shift);
            (point.separation[lane], point.mass[lane]) = (point.start_separation[lane], -1);
        }
        if friction.sliding == 0 && friction.rolling == 0 {
            return;
        }
        let about_axis = |levers: [i32; 2]| levers.map(|lever| [lever, 0, 0]);
        (contents.has_sliding, columns.sliding.coefficient[lane]) = (true, friction.sliding);
        for index in 0..2 {
            put(&mut columns.tangents[index], lane, direction(contact.tangents[index]));
            fill(&mut columns.sliding.rows[index], friction.levers, impulses.sliding[index]);
        }
        if friction.twist > 0 {
            (contents.has_twist, columns.twist.coefficient[lane]) = (true, friction.twist);
            fill(&mut columns.twist.rows[0], about_axis(friction.twist_levers), impulses.twist);
        }
        if friction.rolling > 0 {
            (contents.has_rolling, columns.rolling.coefficient[lane]) = (true, friction.rolling);
            for (row, impulse) in columns.rolling.rows.iter_mut().zip(impulses.rolling) {
                fill(row, about_axis(friction.rolling_levers), impulse);
            }
        }
    }

    /// The part of preparing that divides, which lanes cannot.
    pub(super) fn invert_masses(&mut self, contacts: &[ContactConstraint]) {
        let columns = &mut self.columns;
        for lane in 0..self.lane_count {
            let contact = &contacts[self.contacts[lane] as usize];
            // If locks leave both sides next to no freedom along a row, an impulse would only fling
            // them along a free axis. So the row does nothing.
            let least = contact.shares.into_iter().filter(|&share| share > 0).min().unwrap_or(0);
            let least = (least >> (SHARE - RESPONSE + 12)).max(1);
            let mut heaviest = 1 << MASS;
            let mut invert = |mass: &mut Column, is_used: bool| {
                mass[lane] = match mass[lane] {
                    inverse if is_used && inverse >= least => {
                        ((1 << (MASS + RESPONSE)) / i64::from(inverse)).min(MAX_MASS) as i32
                    }
                    _ => 0,
                };
                heaviest = heaviest.max(mass[lane]);
            };
            for (index, point) in columns.points[..self.contents.points].iter_mut().enumerate() {
                invert(&mut point.mass, index < contact.point_count);
            }
            invert(&mut columns.sliding.mass, contact.friction.sliding > 0);
            invert(&mut columns.twist.mass, contact.friction.twist > 0);
            if self.contents.has_rolling {
                invert(&mut columns.rolling.mass, contact.friction.rolling > 0);
            }
            columns.max_error[lane] = MAX_ROW_SPEED >> ((heaviest - 1).ilog2() + 1 - MASS as u32);
        }
    }

    /// Adds what the substeps have found to each contact's outcome.
    pub(super) fn finish(&self, contacts: &mut [ContactConstraint], substeps: &Substeps) {
        let columns = &self.columns;
        for lane in 0..self.lane_count {
            let contact = &mut contacts[self.contacts[lane] as usize];
            let impulse =
                |row: &Row| fine(clamped(row.impulse[lane].into()).into()) << substeps.level;
            let (outcome, points) = (&mut contact.outcome, &columns.points[..contact.point_count]);
            for (normal, point) in outcome.impulses.normal.iter_mut().zip(points) {
                *normal = impulse(&point.row);
            }
            outcome.impulses.sliding = [0, 1].map(|it| impulse(&columns.sliding.rows[it]));
            outcome.impulses.twist = impulse(&columns.twist.rows[0]);
            if contact.friction.rolling > 0 {
                outcome.impulses.rolling = [0, 1].map(|it| impulse(&columns.rolling.rows[it]));
            }
            outcome.total += columns.total.of(lane);
            outcome.approach = outcome.approach.max(columns.approach[lane]);
            let least = points.iter().map(|point| point.separation[lane]).min().unwrap_or(0);
            outcome.separation = (fine(least.into()) << substeps.shift) / substeps.rate;
        }
    }
}
