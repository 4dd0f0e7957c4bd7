//! A batch: up to eight contacts, stored as columns so that vector lanes can solve them at once.
//!
//! A row governs one relative speed. The units are those of `motion/units.rs`.

use bytemuck::Zeroable;
use lockstride_simd::{Column, WIDTH};

use super::contact::{ContactConstraint, Impulses};
use crate::body::motion::units::{MASS, MAX_ROW_SPEED, RESPONSE, SHARE, clamped, coarse, fine};
use crate::body::motion::{Integrator, SolverBody, Substeps};
use crate::math::units::Point;

/// Locks can leave a row with next to no inverse mass, and this bounds the inverse of that.
const MAX_MASS: i64 = 64 << MASS;
/// How many low bits of each substep's load are summed apart, so that neither sum overflows.
pub(super) const LOW_BITS: u32 = 12;

pub(super) type Vector = [Column; 3];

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
    /// How much an impulse along the normal parts the centres along it, as a share.
    pub(super) inverse_mass: Column,
    /// The greatest error of speed that a row acts on, which keeps its impulse within a lane.
    pub(super) max_error: Column,
    pub(super) max_load: Column,
    /// A mask of the contacts that have neither a bias nor a spring.
    pub(super) is_rigid: Column,
    pub(super) points: [PointRow; 4],
    pub(super) sliding: FrictionRows<2>,
    pub(super) twist: FrictionRows<1>,
    /// The sums of the high and of the low bits of each substep's load.
    pub(super) totals: [Column; 2],
    pub(super) approach: Column,
    pub(super) rolling: FrictionRows<2>,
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
    pub(super) lane_count: usize,
    /// Whether its contacts may share bodies, and so are solved one after another.
    pub(super) is_serial: bool,
}

#[inline]
fn put(vector: &mut Vector, lane: usize, values: [i32; 3]) {
    (0..3).for_each(|axis| vector[axis][lane] = values[axis]);
}

fn direction(vector: Point) -> [i32; 3] {
    vector.to_array().map(|each| (each << 5) as i32)
}

impl Batch {
    pub(super) fn new(is_serial: bool, integrator: &Integrator) -> Self {
        let bodies = [[integrator.index_of(None); WIDTH]; 2];
        let columns = Columns { bodies, ..Columns::zeroed() };
        Self {
            columns,
            contents: Contents::default(),
            contacts: [0; WIDTH],
            lane_count: 0,
            is_serial,
        }
    }

    /// Fills the next lane.
    pub(super) fn push(
        &mut self,
        index: u32,
        contact: &ContactConstraint,
        bodies: &[SolverBody],
        substeps: &Substeps,
    ) {
        let (columns, contents, lane) = (&mut self.columns, &mut self.contents, self.lane_count);
        (self.contacts[lane], self.lane_count) = (index, lane + 1);
        for (side, body) in [Some(contact.first), contact.second].into_iter().enumerate() {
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
            fill(&mut point.row, contact.levers[index], impulse);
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
            for (index, point) in columns.points.iter_mut().enumerate() {
                invert(&mut point.mass, index < contact.point_count);
            }
            invert(&mut columns.sliding.mass, contact.friction.sliding > 0);
            invert(&mut columns.twist.mass, contact.friction.twist > 0);
            invert(&mut columns.rolling.mass, contact.friction.rolling > 0);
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
            outcome.impulses = Impulses {
                normal: columns.points.each_ref().map(|point| impulse(&point.row)),
                sliding: columns.sliding.rows.each_ref().map(impulse),
                rolling: columns.rolling.rows.each_ref().map(impulse),
                twist: impulse(&columns.twist.rows[0]),
            };
            let [high, low] = [0, 1].map(|part| i64::from(columns.totals[part][lane]));
            outcome.total += (high << LOW_BITS) + low;
            outcome.approach = outcome.approach.max(columns.approach[lane]);
            let least = points.iter().map(|point| point.separation[lane]).min().unwrap_or(0);
            outcome.separation = (fine(least.into()) << substeps.shift) / substeps.rate;
        }
    }
}
