//! Snapping, which lets a body at rest keep its contact manifolds from tick to tick.
//!
//! A manifold that was merely kept would depend on when it was found, and would have to be state. So
//! a slow body is collided at the nearest pose on a grid, and each manifold is then corrected, to first
//! order, for the rest of the way. The result follows from the pose alone, whether or not the manifold
//! was found anew. Only where its points lie along the surface is off, by about a millimetre.

use super::contact::{ContactManifold, ContactPoint, RelativeSweep, SPECULATIVE_DISTANCE};
use super::motion::{Displacement, SolverBody, StepTiming};
use super::placed_body::PlacedBody;
use super::rotation::Rotation;
use crate::math::units::{METRE, Point, Unit, round_off};
use crate::math::{Fx, Pose, Quat};

/// The grid's cells are 2 to this power in size: a millimetre, and a fifth of the slop.
const CELL_BITS: u32 = 14;
/// A sweep only chooses among contacts, and so has a coarser grid.
const SWEEP_BITS: u32 = CELL_BITS + 2;
/// A thinner body has less slop.
const MIN_INNER_RADIUS: i64 = METRE / 25;

/// A body's place on the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Snap {
    cell: [i32; 3],
    /// In steps of 2^-30, and only about a unit quaternion.
    rotation: [i32; 4],
    travel: [i16; 3],
    margin: i16,
}

impl Snap {
    /// `None` for a body that would soon leave its cell. `margin` is its sweep's own.
    #[inline]
    pub(crate) fn of(
        (placed, rotation): (&PlacedBody, Rotation),
        (body, timing): (&SolverBody, &StepTiming),
        (travel, margin): (Point, i64),
    ) -> Option<Self> {
        let is_slow = body.is_slower_than(timing.tick_rate << (CELL_BITS - 1))
            && placed.shape.inner_radius >= MIN_INNER_RADIUS
            && travel.is_within(METRE)
            && margin <= METRE;
        if !is_slow {
            return None;
        }
        // A step of the quaternion moves no point by more than a cell.
        let lever = placed.shape.outer_radius + 2 * placed.local_centre.max_abs();
        let bits = (CELL_BITS + 28 - lever.ilog2()).min(20);
        let is_ball = placed.is_plain() && placed.shape.is_isotropic();
        let [a, b, c, d] = if is_ball { Rotation::IDENTITY } else { rotation }.parts();
        let part = |each: i32| (round_off(each.into(), bits) << bits) as i32;
        let Point { x, y, z } = placed.origin().map(|each| round_off(each, CELL_BITS));
        let coarse = |length: i64| round_off(length, SWEEP_BITS) as i16;
        Some(Self {
            cell: [x as i32, y as i32, z as i32],
            rotation: [part(a), part(b), part(c), part(d)],
            travel: [coarse(travel.x), coarse(travel.y), coarse(travel.z)],
            margin: coarse(margin),
        })
    }

    pub(crate) fn pose(&self) -> Pose {
        let [x, y, z] = self.cell.map(|each| i64::from(each) << CELL_BITS);
        let rotation = self.rotation.map(|each| Fx::from_raw(i64::from(each) << 2));
        Pose { position: Point::new(x, y, z).metres(), rotation: Quat::from_array(rotation) }
    }

    /// Against something that stands still.
    pub(crate) fn sweep(&self, placed: &PlacedBody) -> RelativeSweep {
        let [x, y, z] = self.travel.map(|each| i64::from(each) << SWEEP_BITS);
        let margin = (i64::from(self.margin) << SWEEP_BITS) + SPECULATIVE_DISTANCE;
        RelativeSweep { travel: Point::new(x, y, z), margin, slop: placed.shape.slop() }
    }

    /// From a body on the grid to the same body where it really is.
    #[inline]
    pub(crate) fn residual(
        (snapped, from): (&PlacedBody, Rotation),
        (placed, to): (&PlacedBody, Rotation),
    ) -> Displacement {
        let is_ball = placed.is_plain() && placed.shape.is_isotropic();
        let angle = if is_ball { Point::ZERO } else { from.small_angle_to(to) };
        Displacement { shift: placed.centre - snapped.centre, angle }
    }
}

/// A manifold between snapped bodies, in half the bytes. Budget: no length in it is over 128 m.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SnappedManifold {
    normal: Unit,
    shift: [i32; 3],
    /// Each an arm and a separation.
    points: [[i32; 4]; 4],
    point_count: u8,
    is_own_face: bool,
}

impl SnappedManifold {
    pub(crate) fn new(manifold: &ContactManifold) -> Self {
        let &ContactManifold { normal, shift, is_own_face, .. } = manifold;
        let mut points = [[0; 4]; 4];
        for (packed, ContactPoint { arm, separation }) in points.iter_mut().zip(&manifold.points) {
            *packed = [arm.x as i32, arm.y as i32, arm.z as i32, *separation as i32];
        }
        let shift = [shift.x as i32, shift.y as i32, shift.z as i32];
        Self { normal, shift, points, point_count: manifold.points.len() as u8, is_own_face }
    }

    /// Overwrites `manifold` with this one after each side's [residual](Snap::residual). `offset` is from
    /// the first side's centre to the other's.
    #[inline]
    pub(crate) fn correct(
        &self,
        [own, other]: [&Displacement; 2],
        offset: Point,
        manifold: &mut ContactManifold,
    ) {
        let (normal, [x, y, z]) = (self.normal, self.shift);
        // How each side's turn would change the normal, and so tilts the gap.
        let tilt = |side: &Displacement| Unit::from_array(side.angle.to_array()).cross(normal);
        let (own_tilt, other_tilt) = (tilt(own), tilt(other));
        let slope = Unit::from_array((other_tilt.as_point() - own_tilt.as_point()).to_array());
        let gained = (own.shift - other.shift).along(normal) - offset.along(other_tilt);
        let tilt = if self.is_own_face { own_tilt } else { other_tilt };
        manifold.normal = Unit::from_array((normal.as_point() + tilt.as_point()).to_array());
        manifold.shift = Point::new(x.into(), y.into(), z.into());
        manifold.points.clear();
        for &[x, y, z, separation] in self.points.iter().take(self.point_count.into()) {
            let arm = Point::new(x.into(), y.into(), z.into());
            let separation = i64::from(separation) + gained + arm.along(slope);
            manifold.points.push(ContactPoint { arm, separation });
        }
    }
}
