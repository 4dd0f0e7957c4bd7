//! Any joint during one step, solved alone and in `Fx`. Its rows are worked out again after each
//! substep, or a swinging chain would stretch.

use super::block::{Block, Mobility, Velocities};
use super::constraint::{JointConstraint, Outcome};
use super::drives::{FreeRow, LEAK, MIN_PUSH, Softness, bias_rate};
use super::rows::{Frames, Row, Rows};
use super::{JointEnd, JointImpulses, JointSettings};
use crate::body::arithmetic::at_most;
use crate::body::motion::units::{MAX_BIAS_SPEED, SPEED_BITS, clamped};
use crate::body::motion::{Integrator, SolverBody, Substeps};
use crate::math::units::{METRE, length_of};
use crate::math::{Fx, Vec3};

const MAX_IMPULSE: Fx = Fx::from_int(2000);

impl JointImpulses {
    fn scaled(mut self, by: Fx, limit: Fx) -> Self {
        for impulse in self.rigid.iter_mut().chain(&mut self.springs).chain([&mut self.motor]) {
            *impulse = (*impulse * by).clamp(-limit, limit);
        }
        self
    }
}

#[derive(Clone, Debug)]
pub(super) struct GeneralJoint {
    settings: JointSettings,
    ends: [JointEnd; 2],
    mobility: Mobility,
    rate: i32,
    softness: Softness,
    rows: Rows,
    block: Block,
    impulses: JointImpulses,
    /// Over the substeps so far: the linear impulse, the angular one, and that of the main row.
    totals: (Vec3, Vec3, Fx),
    main_speed: Fx,
    /// When the tick began.
    start_errors: [i64; 2],
    /// How fast it may close an error that its load does not account for.
    max_push: Fx,
}

impl GeneralJoint {
    /// Before the first substep.
    pub(super) fn new(
        joint: &JointConstraint,
        bodies: &[SolverBody],
        integrator: &Integrator,
        substeps: &Substeps,
    ) -> Self {
        let (settings, rate) = (joint.settings, substeps.rate as i32);
        let mut made = Self {
            settings,
            ends: joint.ends,
            mobility: Mobility::of(joint.bodies().map(|body| body.map(|it| &bodies[it as usize]))),
            rate,
            softness: settings.spring.map(|it| Softness::of(&it, rate)).unwrap_or_default(),
            rows: Rows::default(),
            block: Block::default(),
            impulses: joint
                .warm_start
                .scaled(Fx::from_raw(1 << (32 - substeps.level)), MAX_IMPULSE),
            totals: Default::default(),
            main_speed: Fx::ZERO,
            start_errors: [0; 2],
            max_push: Fx::ZERO,
        };
        made.begin(integrator, substeps);
        made
    }

    fn begin(&mut self, integrator: &Integrator, substeps: &Substeps) {
        self.linearize(integrator, substeps);
        // The settings may have changed since the impulses were stored.
        for index in 0..6 {
            let row = self.rows.all.get(index);
            if index >= self.rows.locked && row.is_none_or(|row| row.limits.is_none()) {
                self.impulses.rigid[index] = Fx::ZERO;
            }
            if row.is_none_or(|row| row.stretch.is_none()) {
                self.impulses.springs[index] = Fx::ZERO;
            }
        }
        if self.settings.motor.is_none() {
            self.impulses.motor = Fx::ZERO;
        }
        self.start_errors = self.worst_errors();
        // No faster at a high level than at the lowest, or a chain that had stretched would snap back
        // when it stiffened.
        let push = largest(&self.errors()) * bias_rate(self.rate >> substeps.level);
        self.max_push = push.clamp(MIN_PUSH, Fx::from_int(MAX_BIAS_SPEED >> SPEED_BITS));
    }

    /// Works out the rows for the bodies' present poses.
    pub(super) fn linearize(&mut self, integrator: &Integrator, substeps: &Substeps) {
        let [first, second] = self.ends.map(|end| {
            let moved = end.body.map(|it| integrator.displacement(it, substeps));
            let (moved, arm) = (moved.unwrap_or_default(), end.anchor - end.centre);
            // A turn's budget is 512 m.
            let near = at_most(arm, 256 * METRE);
            let (arm, rotation) = match moved.turn() {
                Some(turn) => (arm - near + turn.apply(near), end.rotation.then(turn)),
                None => (arm, end.rotation),
            };
            (arm, end.centre + moved.shift + arm, rotation)
        });
        let frames = Frames {
            arms: [first.0.metres(), second.0.metres()],
            offset: (second.1 - first.1).metres(),
            rotations: [first.2, second.2],
        };
        self.rows = Rows::of(&self.settings, &frames);
        self.block.factor(&self.rows, &self.mobility);
    }

    fn scale_of(&self, row: &Row) -> Fx {
        if row.is_angular { self.mobility.radius } else { Fx::ONE }
    }

    /// How far each row is past where it should be held, in metres.
    fn errors(&self) -> [Fx; 6] {
        let mut errors = [Fx::ZERO; 6];
        for (index, (error, row)) in errors.iter_mut().zip(&self.rows.all).enumerate() {
            let allowed = match row.limits {
                _ if index < self.rows.locked => Fx::ZERO,
                Some([least, most]) => row.position.clamp(least, most),
                None => continue,
            };
            *error = (row.position - allowed) * self.scale_of(row);
        }
        errors
    }

    /// What the soft constraint adds to each row's speed: its error, less what its load accounts for.
    fn biases(&self) -> [Fx; 6] {
        let (errors, loads) = (self.errors(), self.block.speeds_from(&self.impulses.rigid));
        // One factor serves all rows. Clamped one by one, they would push in a circle and add energy.
        let (most, error) = (self.max_push + LEAK * largest(&loads), largest(&errors));
        let rate = bias_rate(self.rate);
        let rate = if error * rate > most { most / error } else { rate };
        core::array::from_fn(|index| errors[index] * rate + loads[index] * LEAK)
    }

    /// All that acts on each row.
    fn sums(&self) -> [Fx; 6] {
        let JointImpulses { mut rigid, springs, motor, .. } = self.impulses;
        for (index, row) in self.rows.all.iter().enumerate().skip(self.rows.locked) {
            rigid[index] += springs[index] + if row.has_motor { motor } else { Fx::ZERO };
        }
        rigid
    }

    pub(super) fn warm_start(&mut self, integrator: &mut Integrator) {
        for (row, spring) in self.rows.all.iter().zip(&mut self.impulses.springs) {
            if row.is_fleeting {
                *spring = Fx::ZERO;
            }
        }
        let mut velocities = self.read(integrator);
        self.block.apply(&self.sums(), &self.mobility, &mut velocities);
        self.write(&velocities, integrator);
    }

    pub(super) fn solve(&mut self, integrator: &mut Integrator, is_biased: bool) {
        let (mut velocities, locked) = (self.read(integrator), self.rows.locked);
        let (mut speeds, mut changes) = (self.block.speeds(&velocities), [Fx::ZERO; 6]);
        let biases = is_biased.then(|| self.biases());
        for (speed, bias) in speeds[..locked].iter_mut().zip(biases.into_iter().flatten()) {
            *speed += bias;
        }
        self.block.eliminate(&mut speeds);
        for index in locked..self.rows.all.len() {
            self.solve_free_row(
                index,
                biases.map(|it| it[index]),
                &mut speeds,
                &mut changes[index],
            );
        }
        self.block.complete(&speeds, &mut changes);
        for (impulse, change) in self.impulses.rigid.iter_mut().zip(&mut changes[..locked]) {
            *change = replace(impulse, *impulse + *change);
        }
        self.block.apply(&changes, &self.mobility, &mut velocities);
        self.write(&velocities, integrator);
        if !is_biased {
            let main = self.rows.main;
            self.main_speed = if main < locked { Fx::ZERO } else { speeds[main] };
            self.add_to_totals();
        }
    }

    /// The limits come last, and so win.
    fn solve_free_row(
        &mut self,
        index: usize,
        bias: Option<Fx>,
        speeds: &mut [Fx; 6],
        total: &mut Fx,
    ) {
        let (row, block) = (&self.rows.all[index], &self.block);
        let (mass, scale) = (block.masses[index], self.scale_of(row));
        let mut update = |impulse: &mut Fx, solve: &dyn Fn(&FreeRow, Fx) -> Fx| {
            let change =
                replace(impulse, solve(&FreeRow { speed: speeds[index], mass, scale }, *impulse));
            block.push(index, change, speeds);
            *total += change;
        };
        let impulses = &mut self.impulses;
        if let Some(stretch) = row.stretch.filter(|_| bias.is_some()) {
            update(&mut impulses.springs[index], &|free, old| {
                self.softness.solve(free, stretch, old)
            });
        }
        if let Some(motor) = self.settings.motor.filter(|_| row.has_motor) {
            let per_impulse = self.mobility.mass * self.rate;
            update(&mut impulses.motor, &|free, old| free.drive(&motor, per_impulse, old));
        }
        if let Some([least, most]) = row.limits {
            let gaps = [row.position - least, most - row.position];
            update(&mut impulses.rigid[index], &|free, old| {
                free.limit(gaps, (self.rate, bias.unwrap_or_default()), old)
            });
        }
    }

    fn add_to_totals(&mut self) {
        let sums = self.sums();
        for (row, &impulse) in self.rows.all.iter().zip(&sums) {
            *if row.is_angular { &mut self.totals.1 } else { &mut self.totals.0 } +=
                row.axis * impulse;
        }
        self.totals.2 += sums[self.rows.main];
    }

    fn read(&self, integrator: &Integrator) -> Velocities {
        self.ends.map(|end| {
            let record = &integrator.velocities[integrator.index_of(end.body) as usize];
            let part = |index: usize| Fx::from_raw(i64::from(record[index]) << (32 - SPEED_BITS));
            [Vec3::new(part(0), part(1), part(2)), Vec3::new(part(3), part(4), part(5))]
        })
    }

    fn write(&self, velocities: &Velocities, integrator: &mut Integrator) {
        for (end, [linear, spin]) in self.ends.iter().zip(velocities) {
            let Some(body) = end.body else { continue };
            let parts = [linear.x, linear.y, linear.z, spin.x, spin.y, spin.z];
            for (speed, part) in integrator.velocities[body as usize].iter_mut().zip(parts) {
                *speed = clamped(((part.raw() >> (31 - SPEED_BITS)) + 1) >> 1);
            }
        }
    }

    /// Of the linear and of the angular rows.
    fn worst_errors(&self) -> [i64; 2] {
        let mut worst = [0; 2];
        for (row, error) in self.rows.all.iter().zip(self.errors()) {
            let worst = &mut worst[usize::from(row.is_angular)];
            *worst = length_of(error.abs()).max(*worst);
        }
        worst
    }

    /// After the last substep.
    pub(super) fn outcome(&self, substeps: &Substeps) -> Outcome {
        let main = self.rows.all.get(self.rows.main);
        Outcome {
            mass: self.mobility.mass,
            radius: self.mobility.radius,
            totals: self.totals,
            scale: main.map_or(Fx::ONE, |row| self.scale_of(row)),
            position: main.map_or(Fx::ZERO, |row| row.position),
            speed: self.main_speed,
            impulses: self.impulses.scaled(Fx::from_int(1 << substeps.level), Fx::MAX),
            errors: [self.start_errors, self.worst_errors()],
        }
    }
}

fn largest(values: &[Fx; 6]) -> Fx {
    values.iter().fold(Fx::ZERO, |most, value| most.max(value.abs()))
}

/// Returns the change.
fn replace(impulse: &mut Fx, wanted: Fx) -> Fx {
    let wanted = wanted.clamp(-MAX_IMPULSE, MAX_IMPULSE);
    wanted - core::mem::replace(impulse, wanted)
}
