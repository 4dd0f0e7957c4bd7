//! One impact between two bodies: compression with friction, and then Poisson's restitution.

use arrayvec::ArrayVec;
use lockstride_simd::Record;

use super::batch::{Columns, Row};
use super::contact::ContactConstraint;
use crate::body::motion::lanes::Vector;
use crate::body::motion::units::{DIRECTION, MASS, RESPONSE, SHARE, SPEED_BITS, clamped, coarse};
use crate::body::motion::{Integrator, Substeps};
use crate::math::units::{METRE, ONE, root, round_off};

/// Points this near when the first one lands share the blow.
const TOGETHER: i64 = METRE / 1000;
const MAX_ITERATIONS: u32 = 48;
const MAX_POINTS: usize = 4;
/// The points, two tangents and a twist.
const MAX_ROWS: usize = MAX_POINTS + 3;

/// One row of a batch's lane, by side: a part for each of a body's velocity and spin. The second
/// side's are negated.
#[derive(Clone, Copy)]
struct LaneRow {
    jacobians: [[i64; 6]; 2],
    /// In the steps of a response.
    responses: [[i64; 6]; 2],
    mass: i64,
}

impl LaneRow {
    fn new(
        (columns, lane): (&Columns, usize),
        direction: Option<&Vector>,
        row: &Row,
        mass: i32,
    ) -> Self {
        let mut made = Self { jacobians: [[0; 6]; 2], responses: [[0; 6]; 2], mass: mass.into() };
        for (side, sign) in [1, -1].into_iter().enumerate() {
            for axis in 0..3 {
                let along = sign * direction.map_or(0, |it| i64::from(it[axis][lane]));
                let share = i64::from(columns.shares[side][axis][lane]);
                made.jacobians[side][axis] = along;
                made.responses[side][axis] =
                    round_off(along * share, (DIRECTION + SHARE - RESPONSE) as u32);
                made.jacobians[side][3 + axis] = sign * i64::from(row.jacobians[side][axis][lane]);
                made.responses[side][3 + axis] = sign * i64::from(row.responses[side][axis][lane]);
            }
        }
        made
    }

    /// Moves the row a share of `1 / count` toward another, as a running mean does.
    fn blend(&mut self, other: &Self, count: i64) {
        let own = [&mut self.jacobians, &mut self.responses].into_iter().flatten().flatten();
        let others = [&other.jacobians, &other.responses].into_iter().flatten().flatten();
        own.zip(others).for_each(|(own, other)| *own += (other - *own) / count);
    }

    /// How far apart two points of one plane are, in a measure that only ranks them.
    fn distance(&self, other: &Self) -> i64 {
        let arms = self.jacobians[0].iter().zip(other.jacobians[0]).skip(3);
        arms.map(|(a, b)| ((a - b) >> 4).pow(2)).sum()
    }

    /// The row's speed, for each side's velocity and spin.
    #[inline]
    fn speed<T: Copy + Into<i64>, const COUNT: usize>(&self, sides: [&[T; COUNT]; 2]) -> i64 {
        // Budget: each product is within 2^62, and each sixteenth within 2^58.
        let mut sum = 0;
        for (jacobian, values) in self.jacobians.iter().zip(sides) {
            for (&part, &value) in jacobian.iter().zip(values) {
                sum += part.wrapping_mul(value.into()) >> 4;
            }
        }
        sum >> (DIRECTION - 4)
    }
}

pub(super) struct Collision<'a> {
    lane: (&'a Columns, usize),
    bodies: [u32; 2],
    /// Into the substep, in steps of 2^-30 of it.
    pub(super) time: i64,
    /// Those of the points that touch then, each with its speed at that time.
    rows: ArrayVec<(LaneRow, i64), MAX_ROWS>,
    /// Whether it is fast enough for restitution.
    bounces: bool,
    /// The middle of the rows against sliding, of the contacts that have been joined to it.
    sliding: Option<[LaneRow; 2]>,
    /// How many contacts share it.
    count: i64,
}

/// What an impact did at each of its contacts.
#[derive(Clone, Copy)]
pub(super) struct Blow {
    load: i64,
    approach: i32,
}

impl Blow {
    pub(super) fn report(self, contact: &mut ContactConstraint) {
        contact.outcome.total += self.load;
        contact.outcome.approach = contact.outcome.approach.max(self.approach);
    }
}

/// Whether [`Collision::find`] could find anything. Most contacts are too slow or too far apart, and
/// this takes a tenth of the time.
#[inline]
pub(super) fn may_collide(
    (columns, lane): (&Columns, usize),
    (point_count, threshold): (usize, i32),
    integrator: &Integrator,
    substeps: &Substeps,
) -> bool {
    let [a, b] = [columns.bodies[0][lane], columns.bodies[1][lane]];
    // Wraps only for a forged state. Each result is within 3 of that of `LaneRow::speed`.
    let along = |vector: &Vector, values: &[i32]| {
        let part = |axis: usize| i64::from(vector[axis][lane]) * i64::from(values[axis]);
        part(0).wrapping_add(part(1)).wrapping_add(part(2)) >> DIRECTION
    };
    let linear = |[a, b]: [&Record; 2]| along(&columns.normal, a) - along(&columns.normal, b);
    let angular = |row: &Row, [a, b]: [&Record; 2]| {
        along(&row.jacobians[0], &a[3..]) - along(&row.jacobians[1], &b[3..])
    };
    let velocities = [&integrator.velocities[a as usize], &integrator.velocities[b as usize]];
    let parting = linear(velocities);
    columns.points[..point_count].iter().any(|point| {
        let closing = 4 - parting - angular(&point.row, velocities);
        closing > i64::from(threshold) && {
            let moved = [&integrator.moved[a as usize], &integrator.moved[b as usize]];
            let gap = i64::from(point.start_separation[lane])
                + linear(moved)
                + angular(&point.row, moved);
            // Forces add less than half to a speed that counts.
            (gap - 8) << substeps.shift < 2 * closing
        }
    })
}

impl<'a> Collision<'a> {
    /// The impact that the contact has in the next substep, if it closes faster than `threshold`.
    pub(super) fn find(
        lane: (&'a Columns, usize),
        contact: &ContactConstraint,
        threshold: i32,
        integrator: &Integrator,
        substeps: &Substeps,
    ) -> Option<Self> {
        let (columns, at) = lane;
        let bodies = [columns.bodies[0][at], columns.bodies[1][at]];
        let velocities = bodies.map(|body| &integrator.velocities[body as usize]);
        let moved = bodies.map(|body| &integrator.moved[body as usize]);
        let gains = bodies.map(|body| integrator.gains(body));
        let mut points = ArrayVec::<_, MAX_POINTS>::new();
        let mut time = None;
        for point in
            columns.points[..contact.point_count.into()].iter().filter(|it| it.mass[at] > 0)
        {
            let row = LaneRow::new(lane, Some(&columns.normal), &point.row, point.mass[at]);
            let (speed, gain) = (row.speed(velocities), row.speed(gains));
            let [speed, gain] = [speed, gain].map(|it| i64::from(clamped(it)));
            let gap = (i64::from(point.start_separation[at]) + row.speed(moved)) << substeps.shift;
            // Under strong forces, a bounce that lasts only a few substeps would never end.
            let is_fast = -speed > i64::from(threshold).max(2 * gain.abs());
            // The margin is for a gap that rounding would have the passes close first.
            let closing = -(speed + gain);
            if is_fast && gap < closing + (closing >> 10) + (4 << substeps.shift) {
                let own = (gap.clamp(0, closing.min(1 << 32)) << 30) / closing;
                time = Some(own.min(time.unwrap_or(ONE)));
            }
            points.push((row, speed, gain, gap));
        }
        let (time, together) = (time?, i64::from(coarse(TOGETHER * substeps.rate)));
        let touching = points
            .iter()
            .filter(|&&(_, speed, gain, gap)| gap + (((speed + gain) * time) >> 30) <= together);
        // A substep moves a body by the velocity that it has in its middle, and this is the one that it
        // has at the impact. A perfect bounce then retraces its path.
        let rows: ArrayVec<_, MAX_ROWS> = touching
            .map(|&(row, speed, gain, _)| (row, speed + ((gain * (time + ONE / 2)) >> 30)))
            .collect();
        let approach = -rows.iter().map(|row| row.1).min()?;
        let bounces = approach > i64::from(contact.bounce_threshold);
        (approach > 0).then_some(Self {
            lane,
            bodies,
            time,
            rows,
            bounces,
            sliding: None,
            count: 1,
        })
    }

    fn approach(&self) -> i64 {
        self.rows.iter().map(|row| -row.1).max().unwrap_or(0)
    }

    fn sliding(&self) -> [LaneRow; 2] {
        let (columns, at) = self.lane;
        let (sliding, tangents) = (&columns.sliding, &columns.tangents);
        let row =
            |it| LaneRow::new(self.lane, Some(&tangents[it]), &sliding.rows[it], sliding.mass[at]);
        self.sliding.unwrap_or_else(|| [0, 1].map(row))
    }

    /// Takes in another impact of the same bodies on the same plane, if it comes at the same time.
    /// It keeps the points that are farthest apart.
    pub(super) fn join(&mut self, other: &Self, substeps: &Substeps) -> bool {
        let gap = ((other.time - self.time).abs() * other.approach()) >> 30;
        if gap > i64::from(coarse(TOGETHER * substeps.rate)) {
            return false;
        }
        let (mut sliding, count) = (self.sliding(), self.count + 1);
        sliding.iter_mut().zip(other.sliding()).for_each(|(own, it)| own.blend(&it, count));
        (self.sliding, self.count) = (Some(sliding), count);

        let mut all: ArrayVec<_, { 2 * MAX_POINTS }> =
            self.rows.drain(..).chain(other.rows.iter().copied()).collect();
        let centre = LaneRow { jacobians: [[0; 6]; 2], ..all[0].0 };
        while !all.is_empty() && self.rows.len() < MAX_POINTS {
            let room = |row: &LaneRow| {
                let nearest = self.rows.iter().map(|it| it.0.distance(row)).min();
                nearest.unwrap_or_else(|| centre.distance(row))
            };
            let farthest = (0..all.len()).max_by_key(|&index| room(&all[index].0));
            self.rows.extend(farthest.map(|index| all.remove(index)));
        }
        true
    }

    pub(super) fn resolve(
        mut self,
        contact: &ContactConstraint,
        integrator: &mut Integrator,
        substeps: &Substeps,
    ) -> Blow {
        let ((columns, at), points) = (self.lane, self.rows.len());
        let approach = self.approach();
        let velocities = self.bodies.map(|body| &integrator.velocities[body as usize]);
        let (sliding, twist) = (&columns.sliding, &columns.twist);
        let [u, v] = self.sliding();
        let friction = [u, v, LaneRow::new(self.lane, None, &twist.rows[0], twist.mass[at])];
        self.rows.extend(friction.map(|row| (row, row.speed(velocities))));

        let mut system =
            System::new(&self.rows, points, [sliding.coefficient[at], twist.coefficient[at]]);
        system.compress((approach >> 16).max(2));
        system.restore(if self.bounces { contact.restitution.into() } else { 0 });
        for (side, body) in self.bodies.into_iter().enumerate().filter(|it| contact.gives_way[it.0])
        {
            let change = core::array::from_fn(|part| {
                let rows = self.rows.iter().zip(system.impulses);
                let each =
                    rows.map(|((row, _), impulse)| (row.responses[side][part] * impulse) >> 4);
                round_off(each.sum(), RESPONSE as u32 - 4)
            });
            integrator.strike(body, change, self.time, substeps.shift);
        }
        Blow { load: system.load() / self.count, approach: clamped(approach) }
    }
}

/// The rows of an impact, solved by projected Gauss-Seidel until they agree.
struct System {
    points: usize,
    /// How much a unit impulse on each row changes each speed, in the steps of a response.
    coupling: [[i64; MAX_ROWS]; MAX_ROWS],
    masses: [i64; MAX_ROWS],
    before: [i64; MAX_ROWS],
    speeds: [i64; MAX_ROWS],
    impulses: [i64; MAX_ROWS],
    /// Against sliding and twisting.
    friction: [i32; 2],
}

/// Bounds each impulse and speed, so that a product with a mass or a coupling fits.
const LIMIT: i64 = 4095 << SPEED_BITS;

impl System {
    fn new(rows: &[(LaneRow, i64)], points: usize, friction: [i32; 2]) -> Self {
        let (mut coupling, mut masses, mut speeds) =
            ([[0; MAX_ROWS]; MAX_ROWS], [0; MAX_ROWS], [0; MAX_ROWS]);
        for (index, (row, speed)) in rows.iter().enumerate() {
            (masses[index], speeds[index]) = (row.mass, (*speed).clamp(-LIMIT, LIMIT));
            for (other, (pushed, _)) in rows.iter().enumerate().filter(|(_, it)| it.0.mass > 0) {
                let each = row.speed(pushed.responses.each_ref());
                coupling[other][index] = each.clamp(-1 << 31, 1 << 31);
            }
        }
        Self { points, coupling, masses, before: speeds, speeds, impulses: [0; MAX_ROWS], friction }
    }

    fn load(&self) -> i64 {
        self.impulses[..self.points].iter().sum()
    }

    /// The impulse that would stop a row.
    fn wanted(&self, row: usize) -> i64 {
        (self.impulses[row] - round_off(self.masses[row] * self.speeds[row], MASS as u32))
            .clamp(-LIMIT, LIMIT)
    }

    /// Returns how much that changed the row's speed.
    #[inline]
    fn set(&mut self, row: usize, impulse: i64) -> i64 {
        let (change, before) =
            ((impulse.min(LIMIT) - self.impulses[row]).clamp(-LIMIT, LIMIT), self.speeds[row]);
        if change == 0 {
            return 0;
        }
        self.impulses[row] += change;
        for (speed, coupling) in self.speeds.iter_mut().zip(self.coupling[row]) {
            *speed = (*speed + round_off(coupling * change, RESPONSE as u32)).clamp(-LIMIT, LIMIT);
        }
        (self.speeds[row] - before).abs()
    }

    fn solve_friction(&mut self) -> i64 {
        let [sliding, twist] =
            self.friction.map(|it| ((self.load() * i64::from(it)) >> MASS).min(LIMIT));
        let row = self.points;
        let twisted = self.set(row + 2, self.wanted(row + 2).clamp(-twist, twist));
        let [u, v] = within_circle([self.wanted(row), self.wanted(row + 1)], sliding);
        twisted + self.set(row, u) + self.set(row + 1, v)
    }

    /// Stops the approach, to within `tolerance` of a speed.
    fn compress(&mut self, tolerance: i64) {
        for _ in 0..MAX_ITERATIONS {
            let changes: i64 =
                (0..self.points).map(|row| self.set(row, self.wanted(row).max(0))).sum();
            if changes + self.solve_friction() <= tolerance {
                break;
            }
        }
    }

    /// Pushes again with `restitution` times the impulses so far. With friction that can do more work
    /// than the compression took, so it is scaled down to do at most the square of that share.
    fn restore(&mut self, restitution: i64) {
        let work = |impulses: &[i64], [a, b]: [&[i64; MAX_ROWS]; 2]| -> i128 {
            (0..impulses.len())
                .map(|row| i128::from(impulses[row]) * i128::from(a[row] + b[row]))
                .sum()
        };
        let (points, impulses, speeds) = (self.points, self.impulses, self.speeds);
        let taken = -work(&impulses, [&self.before, &speeds]);
        if restitution == 0 || taken <= 0 {
            return;
        }
        (0..points).for_each(|row| _ = self.set(row, 2 * impulses[row]));
        let given = work(&impulses[..points], [&speeds, &self.speeds]);
        let mut share = restitution;
        if given > taken {
            share = (share * root(((taken << 48) / given) as u64)) >> 24;
        }
        (0..points)
            .for_each(|row| _ = self.set(row, impulses[row] + ((impulses[row] * share) >> 24)));
        self.solve_friction();
    }
}

/// Budget: each number is at most 2^31.
#[inline]
fn within_circle([u, v]: [i64; 2], radius: i64) -> [i64; 2] {
    let square = (u * u) as u64 + (v * v) as u64;
    if square <= (radius * radius) as u64 {
        return [u, v];
    }
    let share = (radius << 30) / (root(square) + 1);
    [u * share / (1 << 30), v * share / (1 << 30)]
}
