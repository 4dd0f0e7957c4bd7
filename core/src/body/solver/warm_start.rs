//! Warm starting: a contact begins a tick with the impulses that it ended the last one with.
//!
//! Without it a stack would sag anew on every tick. The impulses affect results, so they are state.

use bytemuck::{Pod, Zeroable};

use super::Solver;
use super::contact::{ContactConstraint, Impulses};
use super::geometry::{ContactGeometry, from_lanes};
use crate::body::arithmetic::{direction, dot, mul, scaled};
use crate::body::contact::{ContactManifold, ContactPoint};
use crate::body::motion::{Demand, Extent};
use crate::body::shape::ConvexShape;
use crate::math::Vec3;
use crate::math::units::{Point, Unit, round_off};

/// Stored as it lies in memory, and any bytes are safe. Impulses are in steps of 2^-24 m/s.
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

#[inline(always)]
fn coarse(Point { x, y, z }: Point) -> [i16; 3] {
    let part = |each: i64| round_off(each, 10).clamp(-0x7fff, 0x7fff) as i16;
    [part(x), part(y), part(z)]
}

#[inline(always)]
fn anchor_part(lever: i32) -> i16 {
    (lever.wrapping_add(1 << 14) >> 15).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

#[inline(always)]
fn anchor_of([x, y, z]: [i32; 3]) -> [i16; 3] {
    [anchor_part(x), anchor_part(y), anchor_part(z)]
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
                fine(anchor_of(extent.lever(point.arm))),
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
    #[inline]
    pub(super) fn apply(&self, contact: &mut ContactConstraint, geometry: &ContactGeometry) {
        contact.demands = [Demand(self.exponents / 16); 2];
        if self.impulses.iter().chain(&self.friction).fold(self.twist, |any, it| any | it) == 0 {
            return;
        }
        contact.was_loaded = true;
        let (impulses, count) = (&mut contact.warm_start, usize::from(contact.point_count));
        impulses.exponent = (self.exponents % 16).min(MAX_EXPONENT).into();
        let points = self.anchors.iter().zip(self.impulses).take(self.point_count.into());
        for (same, (old, impulse)) in points.enumerate() {
            let distance = |&index: &usize| -> i32 {
                let new = geometry.points[index].levers[0];
                (0..3).map(|axis| ((new[axis] >> 15) - i32::from(old[axis])).abs()).sum()
            };
            let nearest = if same < count && distance(&same) < SAME_POINT {
                same
            } else {
                (0..count).min_by_key(distance).unwrap_or(0)
            };
            impulses.normal[nearest] = impulses.normal[nearest].saturating_add(impulse.max(0));
        }
        let [u, v] = geometry.tangents;
        let along_tangents =
            |it: Point| [dot(it, from_lanes(u)) as i32, dot(it, from_lanes(v)) as i32];
        let [x, y, z] = self.friction;
        impulses.sliding = along_tangents(Point::new(x.into(), y.into(), z.into()));
        impulses.twist = self.twist;
        if self.point_count <= 2 && self.impulses[3] != 0 {
            impulses.rolling =
                along_tangents(scaled(fine(self.anchors[3]), self.impulses[3].into()));
        }
    }
}

/// Enough for the greatest impulse at the highest level of substeps.
const MAX_EXPONENT: u8 = 9;

impl Solver {
    #[inline]
    pub(crate) fn warm_start(&self, constraint: u32) -> WarmStartImpulses {
        let index = constraint as usize;
        let (contact, geometry) = (&self.contacts[index], &self.geometries[index]);
        let mut stored = WarmStartImpulses {
            normal: coarse(from_lanes(geometry.normal)),
            point_count: contact.point_count,
            exponents: contact.demands[1].0 << 4,
            ..WarmStartImpulses::default()
        };
        for (anchor, point) in stored.anchors.iter_mut().zip(&geometry.points) {
            *anchor = anchor_of(point.levers[0]);
        }
        let Impulses { normal, sliding, rolling, twist, exponent } = contact.outcome.impulses;
        let ([a, b, c, d], [e, f], [g, h]) = (normal, sliding, rolling);
        let all = [a, b, c, d, e, f, g, h].iter().fold(twist.abs(), |all, it| all | it.abs());
        if all == 0 {
            return stored;
        }
        let excess = (all.ilog2() + 1 + exponent).saturating_sub(30);
        let fitted = |impulse: i32| (i64::from(impulse) << exponent) >> excess;
        let across = |[u, v]: [i32; 2]| {
            let part = |a: i64, b: i64| mul(a, fitted(u)) + mul(b, fitted(v));
            from_lanes(geometry.tangents[0]).zip(from_lanes(geometry.tangents[1]), part)
        };
        let Point { x, y, z } = across(sliding);
        stored.impulses = [fitted(a) as i32, fitted(b) as i32, fitted(c) as i32, fitted(d) as i32];
        (stored.friction, stored.twist) = ([x as i32, y as i32, z as i32], fitted(twist) as i32);
        stored.exponents |= excess as u8;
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
