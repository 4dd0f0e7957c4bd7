//! Mass properties at uniform density: volume, centre of mass and inertia tensor, and the principal
//! axes by Jacobi's eigenvalue method.
//!
//! A tensor is carried as the covariance of the mass, which turns and adds more simply.

use core::array::from_fn;

use crate::math::units::{ONE, Point, Unit, round_off_wide};
use crate::math::{Fx, Quat, Vec3};

/// Each sweep squares the error, so this is more than 32 bits need.
const MAX_SWEEPS: usize = 8;
/// A smaller product of inertia is rounding, and must not turn a symmetric body's axes.
const NEGLIGIBLE: Fx = Fx::from_raw(1 << 8);

/// Of a solid that is within 128 m of the origin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MassProperties {
    /// In steps of 2^-72 m³.
    volume: i128,
    pub(super) centre: Point,
    /// The mean of the products of two coordinates, from the centre, in steps of 2^-48 m².
    covariance: [[i128; 3]; 3],
}

fn outer_product(point: Point) -> [[i128; 3]; 3] {
    let parts = point.to_array().map(i128::from);
    parts.map(|row| parts.map(|column| row * column))
}

impl MassProperties {
    fn symmetric(volume: i128, variances: [i128; 3]) -> Self {
        let covariance = from_fn(|row| from_fn(|it| if it == row { variances[row] } else { 0 }));
        Self { volume, centre: Point::ZERO, covariance }
    }

    pub(super) fn of_box(half: Point) -> Self {
        let half = half.to_array().map(i128::from);
        Self::symmetric(8 * half[0] * half[1] * half[2], half.map(|each| each * each / 3))
    }

    /// Along y. `half` is half the length of the core.
    pub(super) fn of_capsule(radius: i64, half: i64) -> Self {
        let (radius, half) = (i128::from(radius), i128::from(half));
        // The volumes of the tube and of the two caps are in this ratio.
        let (tube, caps) = (3 * half, 2 * radius);
        let mean = |of_tube: i128, of_caps: i128| (tube * of_tube + caps * of_caps) / (tube + caps);
        let (square, length) = (radius * radius, half * half);
        let across = mean(square / 4, square / 5);
        let along = mean(length / 3, square / 5 + length + half * radius * 3 / 4);
        let volume = (square * (tube + caps) * 2 / 3 * i128::from(Fx::PI.raw() >> 8)) >> 24;
        Self::symmetric(volume, [across, along, across])
    }

    /// As tetrahedra from one of its vertices. The triangles are wound outward.
    pub(super) fn of_hull(points: &[Point], triangles: &[[u32; 3]]) -> Self {
        let apex = points[triangles[0][0] as usize];
        Self::sum(triangles.iter().map(|corners| {
            let [a, b, c] = corners.map(|corner| points[corner as usize]);
            let (base, rise) = ((b - a).cross(c - a), (a - apex).to_array());
            let volume = (0..3).map(|axis| base[axis] * i128::from(rise[axis])).sum::<i128>() / 6;
            let centre = (a + b + c + apex).map(|sum| sum / 4);
            let products = [a, b, c, apex].map(|corner| outer_product(corner - centre));
            let entry = |row: usize, it: usize| products.iter().map(|p| p[row][it]).sum::<i128>();
            Self { volume, centre, covariance: from_fn(|row| from_fn(|it| entry(row, it) / 20)) }
        }))
    }

    /// The same solid with its centre moved to `centre`, and turned to `axes`.
    pub(super) fn placed(self, centre: Point, axes: &[Unit; 3]) -> Self {
        let axes = axes.map(|axis| axis.to_array().map(i128::from));
        // Budget: 62 bits of covariance and 60 of directions.
        let entry = |row: usize, column: usize| {
            let term = |i: usize, j: usize| axes[i][row] * axes[j][column] * self.covariance[i][j];
            (0..9).map(|index| term(index / 3, index % 3)).sum::<i128>() >> 60
        };
        Self { centre, covariance: from_fn(|row| from_fn(|column| entry(row, column))), ..self }
    }

    /// Of several solids together, by the parallel axis theorem.
    pub(super) fn sum(solids: impl Iterator<Item = Self> + Clone) -> Self {
        let volume = solids.clone().map(|solid| solid.volume).sum::<i128>().max(1);
        // Budget: one solid's volume is under 2^96.
        let share = |solid: &Self| solid.volume * i128::from(ONE) / volume;
        let first = solids.clone().next().unwrap_or_default().centre;
        let mean = |axis: usize| {
            let moment = |it: Self| share(&it) * i128::from((it.centre - first).to_array()[axis]);
            round_off_wide(solids.clone().map(moment).sum(), 30)
        };
        let centre = first + Point::new(mean(0), mean(1), mean(2));
        let mut covariance = [[0; 3]; 3];
        for solid in solids {
            let (shift, share) = (outer_product(solid.centre - centre), share(&solid));
            let terms = solid.covariance.as_flattened().iter().zip(shift.as_flattened());
            for (sum, (own, shift)) in covariance.as_flattened_mut().iter_mut().zip(terms) {
                *sum += ((own + shift) * share) >> 30;
            }
        }
        Self { volume, centre, covariance }
    }

    /// The rotation of the principal axes, and about each: inertia / (mass x `radius`²). All of the
    /// solid is within `radius` of its centre.
    pub(super) fn principal(&self, radius: i64) -> (Quat, Vec3) {
        let square = i128::from(radius.max(1)).pow(2);
        let relative = |each: i128| Fx::from_raw(((each << 32) / square) as i64);
        let rows = self.covariance.map(|row| Vec3::from_array(row.map(relative)));
        let entry = |a: Vec3, b: Vec3| a.dot(Vec3::from_array(rows.map(|row| row.dot(b))));
        let mut rotation = Quat::IDENTITY;
        for axis in (0..3 * MAX_SWEEPS).map(|step| step % 3) {
            let axes = rotation.axes();
            let (u, v) = (axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
            let (product, difference) = (entry(u, v) * 2, entry(u, u) - entry(v, v));
            if product.abs() > NEGLIGIBLE {
                // The lesser of the two turns that leave no product between these axes.
                let product = if difference < Fx::ZERO { -product } else { product };
                let turn = Quat::from_axis_angle(axes[axis], product.atan2(difference.abs()) / 2);
                rotation = (turn * rotation).normalize();
            }
        }
        let [x, y, z] = rotation.axes().map(|axis| entry(axis, axis));
        (rotation, Vec3::new(y + z, x + z, x + y))
    }
}
