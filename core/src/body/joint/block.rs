//! A joint's rows as one block, with its locked rows solved exactly by LDL factorisation.
//!
//! Row by row, a long thin body would take many passes to agree with itself. Eliminating the locked
//! rows also leaves each free row its true effective mass, such as a door's inertia about its hinge.
//! Units are the solver's, as `Fx`: speeds, spins and levers. An angular row's speed is taken at
//! [`Mobility::radius`].

use super::rows::Rows;
use crate::body::motion::SolverBody;
use crate::body::motion::units::INERTIA;
use crate::math::units::metres_of;
use crate::math::{Fx, Vec3};

/// An anchor that is more outer radii from its body is taken to be this far.
const MAX_LEVER: Fx = Fx::from_int(256);
/// Locks and characters leave rows that nothing can move. One with less inverse mass is dropped.
const MIN_PIVOT: Fx = Fx::from_raw(1 << 14);

/// For each side, a velocity and a spin.
pub(super) type Velocities = [[Vec3; 2]; 2];

/// The inverse masses of a joint's sides, times their reduced mass.
#[derive(Clone, Debug, Default)]
pub(super) struct Mobility {
    /// On each axis.
    linear: [Vec3; 2],
    /// The rows of the inverse inertia, if the side can turn.
    angular: [Option<[Vec3; 3]>; 2],
    inverse_radii: [Fx; 2],
    /// The least outer radius of a side that can turn.
    pub(super) radius: Fx,
    /// The reduced mass, in kilograms.
    pub(super) mass: Fx,
}

impl Mobility {
    pub(super) fn of(bodies: [Option<&SolverBody>; 2]) -> Self {
        let (shares, mass) = SolverBody::shares(bodies.map(|body| body.map_or(0, |it| it.mass)));
        let mut mobility = Self { mass: Fx::from_raw(mass << 14), ..Self::default() };
        let mut radius = None;
        for (side, body) in bodies.into_iter().enumerate() {
            let Some(body) = body else { continue };
            let share = Fx::from_raw(i64::from(shares[side]) << 2);
            mobility.linear[side] =
                Vec3::from_array(body.freedom.map(|is_free| share * i32::from(is_free)));
            mobility.inverse_radii[side] = Fx::from_raw(body.extent.inverse_radius << 2);
            if body.inverse_inertia != [0; 6] {
                let [xx, yy, zz, xy, xz, yz] = body
                    .inverse_inertia
                    .map(|it| Fx::from_raw(i64::from(it) << (32 - INERTIA)) * share);
                mobility.angular[side] =
                    Some([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]].map(Vec3::from_array));
                radius = Some(body.extent.outer_radius.min(radius.unwrap_or(i64::MAX)));
            }
        }
        mobility.radius = radius.map_or(Fx::ONE, metres_of);
        mobility
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Jacobian {
    /// Zero for an angular row.
    linear: Vec3,
    angular: [Vec3; 2],
    /// For each side, the spin that a unit impulse gives.
    responses: [Vec3; 2],
}

/// One over a pivot, in steps of 2^-44. A long lever leaves a free row a tiny remainder of large
/// numbers, which an `Fx` would lose.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reciprocal(i64);

impl Reciprocal {
    fn of(pivot: Fx) -> Self {
        Self(if pivot < MIN_PIVOT { 0 } else { ((1_u128 << 76) / pivot.raw() as u128) as i64 })
    }

    #[inline]
    pub(super) fn times(self, value: Fx) -> Fx {
        let product = (i128::from(self.0) * i128::from(value.raw())) >> 44;
        Fx::from_raw(product.clamp(-1 << 60, 1 << 60) as i64)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    count: usize,
    locked: usize,
    jacobians: [Jacobian; 6],
    /// The lower triangle of the inverse mass matrix.
    inverse_masses: [[Fx; 6]; 6],
    /// The same, factored. A locked row's column holds the factor L, and the free rows' corner is the
    /// Schur complement: their inverse mass matrix while the locked rows hold.
    matrix: [[Fx; 6]; 6],
    /// Each row's effective mass.
    pub(super) masses: [Reciprocal; 6],
}

impl Block {
    pub(super) fn factor(&mut self, rows: &Rows, mobility: &Mobility) {
        (self.count, self.locked) = (rows.all.len(), rows.locked);
        let levers = [0, 1].map(|side| {
            (rows.arms[side] * mobility.inverse_radii[side])
                .map(|it| it.clamp(-MAX_LEVER, MAX_LEVER))
        });
        let ratios = mobility.inverse_radii.map(|inverse| mobility.radius * inverse);
        let linear = mobility.linear[0] + mobility.linear[1];
        for (index, row) in rows.all.iter().enumerate() {
            let mut own = Jacobian::default();
            for side in (0..2).filter(|&side| ratios[side] != Fx::ZERO) {
                let angular = if row.is_angular {
                    row.axis * ratios[side]
                } else {
                    levers[side].cross(row.axis)
                };
                own.angular[side] = angular;
                if let Some([x, y, z]) = mobility.angular[side] {
                    own.responses[side] = Vec3::new(x.dot(angular), y.dot(angular), z.dot(angular));
                }
            }
            own.linear = if row.is_angular { Vec3::ZERO } else { row.axis };
            self.jacobians[index] = own;
            let pushed = if row.is_angular { Vec3::ZERO } else { own.linear.scale(linear) };
            for (column, other) in self.jacobians[..=index].iter().enumerate() {
                let spins =
                    own.responses[0].dot(other.angular[0]) + own.responses[1].dot(other.angular[1]);
                self.matrix[index][column] =
                    if row.is_angular { spins } else { spins + pushed.dot(other.linear) };
            }
        }
        self.inverse_masses = self.matrix;
        let matrix = &mut self.matrix;
        for pivot in 0..self.locked {
            self.masses[pivot] = Reciprocal::of(matrix[pivot][pivot]);
            let column = matrix.map(|row| row[pivot]);
            for (index, row) in matrix.iter_mut().enumerate().take(self.count).skip(pivot + 1) {
                let factor = self.masses[pivot].times(column[index]);
                for (entry, above) in row[pivot + 1..=index].iter_mut().zip(&column[pivot + 1..]) {
                    *entry -= factor * *above;
                }
                row[pivot] = factor;
            }
        }
        (self.locked..self.count)
            .for_each(|row| self.masses[row] = Reciprocal::of(matrix[row][row]));
    }

    pub(super) fn speeds(&self, [[a, a_spin], [b, b_spin]]: &Velocities) -> [Fx; 6] {
        let (mut speeds, relative) = ([Fx::ZERO; 6], *b - *a);
        for (speed, row) in speeds.iter_mut().zip(&self.jacobians[..self.count]) {
            *speed = row.linear.dot(relative) + row.angular[1].dot(*b_spin)
                - row.angular[0].dot(*a_spin);
        }
        speeds
    }

    /// The speeds that these impulses would give.
    pub(super) fn speeds_from(&self, impulses: &[Fx; 6]) -> [Fx; 6] {
        let mut speeds = [Fx::ZERO; 6];
        for (row, &impulse) in
            impulses[..self.count].iter().enumerate().filter(|it| *it.1 != Fx::ZERO)
        {
            for (other, speed) in speeds[..self.count].iter_mut().enumerate() {
                *speed += self.inverse_masses[row.max(other)][row.min(other)] * impulse;
            }
        }
        speeds
    }

    /// Forward substitution. Each free row's speed becomes what it will be once the locked rows' are
    /// zero.
    pub(super) fn eliminate(&self, speeds: &mut [Fx; 6]) {
        for pivot in 0..self.locked {
            for row in pivot + 1..self.count {
                let less = self.matrix[row][pivot] * speeds[pivot];
                speeds[row] -= less;
            }
        }
    }

    /// What an impulse on a free row does to the free rows' speeds.
    pub(super) fn push(&self, row: usize, impulse: Fx, speeds: &mut [Fx; 6]) {
        for (other, speed) in speeds.iter_mut().enumerate().take(self.count).skip(self.locked) {
            *speed += self.matrix[row.max(other)][row.min(other)] * impulse;
        }
    }

    /// Back substitution. Gives the locked rows their impulses, for those of the free rows.
    pub(super) fn complete(&self, speeds: &[Fx; 6], impulses: &mut [Fx; 6]) {
        for pivot in (0..self.locked).rev() {
            let later = (pivot + 1..self.count).map(|row| self.matrix[row][pivot] * impulses[row]);
            impulses[pivot] = -self.masses[pivot].times(speeds[pivot]) - later.sum::<Fx>();
        }
    }

    pub(super) fn apply(
        &self,
        impulses: &[Fx; 6],
        mobility: &Mobility,
        velocities: &mut Velocities,
    ) {
        let mut linear = Vec3::ZERO;
        for (row, &impulse) in self.jacobians.iter().zip(&impulses[..self.count]) {
            if impulse != Fx::ZERO {
                linear += row.linear * impulse;
                velocities[0][1] -= row.responses[0] * impulse;
                velocities[1][1] += row.responses[1] * impulse;
            }
        }
        velocities[0][0] -= linear.scale(mobility.linear[0]);
        velocities[1][0] += linear.scale(mobility.linear[1]);
    }
}
