//! Warm starting: a contact begins a tick with the impulses that it ended the last one with.
//!
//! Without it a stack would sag anew on every tick. The impulses affect results, so they are state.

use bytemuck::{Pod, Zeroable};

use super::Solver;
use super::contact::{ContactConstraint, Impulses};
use crate::body::arithmetic::{direction, dot, mul, scaled};
use crate::body::contact::{ContactManifold, ContactPoint};
use crate::body::motion::{Demand, Extent};
use crate::body::shape::ConvexShape;
use crate::math::Vec3;
use crate::math::units::{Point, Unit, round_off};

/// Stored as it lies in memory, and any bytes are safe. Impulses are in the units of [`Impulses`].
///
/// A contact of one or two points keeps its rolling impulse in the last point's place: the size as
/// that point's impulse, and the axis as its anchor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WarmStartImpulses {
    impulses: [i32; 4],
    friction: [i32; 3],
    twist: i32,
    /// In steps of 2^-14, as are the anchors.
    normal: [i16; 3],
    point_count: u8,
    /// The low four bits are the power of two that multiplies every impulse, for a load of thousands
    /// of times the lighter body's weight. The high four are the contact's demand for substeps.
    exponents: u8,
    /// The first side's levers.
    anchors: [[i16; 3]; 4],
}

fn fine([x, y, z]: [i16; 3]) -> Point {
    Point::new(x.into(), y.into(), z.into()).map(|each| each << 10)
}

fn coarse(share: Point) -> [i16; 3] {
    share.to_array().map(|each| round_off(each, 10).clamp(-0x7fff, 0x7fff) as i16)
}

#[inline(always)]
fn anchor_part(lever: i32) -> i16 {
    (lever.wrapping_add(1 << 14) >> 15).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

#[inline(always)]
fn anchors_of(levers: &[[i32; 3]; 4]) -> [[i16; 3]; 4] {
    let mut anchors = [[0; 3]; 4];
    for (anchor, &lever) in anchors.as_flattened_mut().iter_mut().zip(levers.as_flattened()) {
        *anchor = anchor_part(lever);
    }
    anchors
}

/// A point that has moved less than this is still the same one: 1/128 of the outer radius.
const SAME_POINT: i32 = 1 << 7;

impl WarmStartImpulses {
    /// The cosine between its normal and another, in steps of 2^-30.
    pub(crate) fn normal_cosine(&self, normal: Unit) -> i64 {
        fine(self.normal).along(normal) << 6
    }

    /// How much a new manifold differs from the old one, in its normal and in its points.
    pub(crate) fn mismatch(&self, manifold: &ContactManifold, extent: &Extent) -> i64 {
        let apart = |a: Point, b: [i16; 3]| (a - fine(b)).max_abs();
        let from_old = |point: &ContactPoint| {
            let (arm, old) = (
                fine(extent.lever(point.arm).map(anchor_part)),
                self.anchors.iter().take(self.point_count.into()),
            );
            old.map(|&anchor| apart(arm, anchor)).min().unwrap_or(0)
        };
        let points =
            manifold.points.iter().map(from_old).sum::<i64>() / manifold.points.len() as i64;
        points + apart(direction(manifold.normal), self.normal)
    }

    pub(crate) fn normal(&self) -> Vec3 {
        fine(self.normal).metres().normalize()
    }

    /// Each point's offset from the first side's centre, and its impulse in the last substep.
    pub(crate) fn points(
        &self,
        shape: &ConvexShape,
    ) -> impl Iterator<Item = (Point, i32)> + Clone + use<> {
        let arms = self.anchors.map(|anchor| scaled(fine(anchor), shape.outer_radius));
        arms.into_iter().zip(self.impulses).take(self.point_count.into())
    }

    /// From the first side's centre to the middle of the points that bear weight, or else of all.
    pub(crate) fn arm(&self, shape: &ConvexShape) -> Point {
        let points = || self.anchors.iter().zip(self.impulses).take(self.point_count.into());
        let is_loaded = points().any(|(_, impulse)| impulse > 0);
        let bearing = || points().filter(|&(_, impulse)| impulse > 0 || !is_loaded);
        let sum = bearing().fold(Point::ZERO, |sum, (&anchor, _)| sum + fine(anchor));
        scaled(sum.map(|each| each / bearing().count().max(1) as i64), shape.outer_radius)
    }

    /// Gives each old impulse to the nearest new point, so that none is lost when the points change.
    pub(super) fn apply(&self, contact: &mut ContactConstraint) {
        let exponent = (self.exponents % 16).min(MAX_EXPONENT);
        let full = |stored: i32| i64::from(stored) << exponent;
        contact.demands = [Demand(self.exponents / 16); 2];
        if (self.impulses, self.friction, self.twist) == ([0; 4], [0; 3], 0) {
            return;
        }
        contact.was_loaded = true;
        let anchors = anchors_of(&contact.levers[0]);
        let (impulses, points) = (&mut contact.warm_start, ..usize::from(self.point_count).min(4));
        for (same, (old, &impulse)) in self.anchors.iter().zip(&self.impulses[points]).enumerate() {
            let distance = |&index: &usize| -> i32 {
                let new = anchors[index];
                (0..3).map(|axis| (i32::from(new[axis]) - i32::from(old[axis])).abs()).sum()
            };
            let nearest = if same < contact.point_count && distance(&same) < SAME_POINT {
                same
            } else {
                (0..contact.point_count).min_by_key(distance).unwrap_or(0)
            };
            impulses.normal[nearest] += full(impulse.max(0));
        }
        let along_tangents =
            |vector: Point| contact.tangents.map(|tangent| dot(vector, tangent) << exponent);
        let [x, y, z] = self.friction.map(i64::from);
        (impulses.sliding, impulses.twist) =
            (along_tangents(Point::new(x, y, z)), full(self.twist));
        if self.point_count <= 2 && self.impulses[3] != 0 {
            impulses.rolling =
                along_tangents(scaled(fine(self.anchors[3]), self.impulses[3].into()));
        }
    }
}

/// Enough for the greatest impulse at the highest level of substeps.
const MAX_EXPONENT: u8 = 9;

impl Solver {
    pub(crate) fn warm_start(&self, constraint: u32) -> WarmStartImpulses {
        let contact = &self.contacts[constraint as usize];
        let Impulses { normal, sliding, rolling, twist } = contact.outcome.impulses;
        let all = normal
            .iter()
            .chain(&sliding)
            .chain(&rolling)
            .fold(twist.abs(), |all, it| all | it.abs());
        let exponent = (all >> 30).checked_ilog2().map_or(0, |bits| bits + 1);
        let across = |[u, v]: [i64; 2]| {
            let part = |a: i64, b: i64| mul(a, u >> exponent) + mul(b, v >> exponent);
            contact.tangents[0].zip(contact.tangents[1], part)
        };
        let mut stored = WarmStartImpulses {
            impulses: normal.map(|impulse| (impulse >> exponent) as i32),
            friction: across(sliding).to_array().map(|each| each as i32),
            twist: (twist >> exponent) as i32,
            normal: coarse(contact.normal),
            point_count: contact.point_count as u8,
            exponents: exponent as u8 | contact.demands[1].0 << 4,
            anchors: anchors_of(&contact.levers[0]),
        };
        if rolling != [0; 2]
            && let Some((axis, size)) = across(rolling).direction_and_length()
        {
            (stored.anchors[3], stored.impulses[3]) = (coarse(direction(axis)), size as i32);
        }
        stored
    }
}

#[cfg(test)]
impl WarmStartImpulses {
    /// Each field's value, as `format_1/pinned.txt` lists them.
    pub(crate) fn describe(&self) -> alloc::string::String {
        let Self { impulses, friction, twist, normal, point_count, exponents, anchors } = self;
        let point_count = u16::from_le_bytes([*point_count, *exponents]);
        alloc::format!(
            "Memory {{ impulses: {impulses:x?}, friction: {friction:x?}, twist: {twist:x}, \
             normal: {normal:x?}, spot_count: {point_count:x}, anchors: {anchors:x?} }}"
        )
    }
}
