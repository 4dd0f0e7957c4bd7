//! Boxes and capsules in floats, for the oracle.

use lockstride::math::{Fx, Pose};

type Vector = [f64; 3];

fn mix(a: Vector, b: Vector, share: f64) -> Vector {
    [a[0] + b[0] * share, a[1] + b[1] * share, a[2] + b[2] * share]
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn real(value: Fx) -> f64 {
    value.raw() as f64 / 2f64.powi(32)
}

/// Everything within `radius` of a box. Either the radius is zero, or the box is a line along y.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Solid {
    pub(crate) half: Vector,
    pub(crate) radius: f64,
    /// From its object's origin.
    pub(crate) offset: Vector,
}

pub(crate) struct Placed {
    solid: Solid,
    centre: Vector,
    axes: [Vector; 3],
}

impl Solid {
    /// Part of the way from one pose to another, in a straight line and by the shortest turn.
    pub(crate) fn between(self, [from, to]: [Pose; 2], share: f64) -> Placed {
        let [a, b] = [from, to].map(|pose| pose.rotation.to_array().map(real));
        let sign = (0..4).map(|part| a[part] * b[part]).sum::<f64>().signum();
        let blend = [0, 1, 2, 3].map(|part| a[part] * (1.0 - share) + sign * b[part] * share);
        let length = blend.iter().map(|part| part * part).sum::<f64>().sqrt();
        let [x, y, z, w] = blend.map(|part| part / length);
        let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
            .map(|axis| mix(axis, cross([x, y, z], mix(cross([x, y, z], axis), axis, w)), 2.0));
        let [a, b] = [from, to].map(|pose| pose.position.to_array().map(real));
        let origin = mix(a, mix(b, a, -1.0), share);
        let centre = (0..3).fold(origin, |sum, axis| mix(sum, axes[axis], self.offset[axis]));
        Placed { solid: self, centre, axes }
    }
}

impl Placed {
    /// Negative if they overlap. A move changes it by no more than its length.
    pub(crate) fn clearance(&self, other: &Self) -> f64 {
        match (self.solid.radius > 0.0, other.solid.radius > 0.0) {
            (false, false) => self.separation(other),
            (false, true) => other.clearance(self),
            (true, _) => {
                // The distance is convex along the axis.
                let at = |along| other.distance(mix(self.centre, self.axes[1], along));
                let (mut low, mut high) = (-self.solid.half[1], self.solid.half[1]);
                while high - low > 1e-3 {
                    let (middle, aside) = ((low + high) / 2.0, 1e-6);
                    *(if at(middle + aside) < at(middle) { &mut low } else { &mut high }) = middle;
                }
                at(low) - self.solid.radius
            }
        }
    }

    fn distance(&self, point: Vector) -> f64 {
        let (offset, half) = (mix(point, self.centre, -1.0), self.solid.half);
        let beyond = |axis: usize| dot(offset, self.axes[axis]).abs() - half[axis];
        let (x, y, z) = (beyond(0), beyond(1), beyond(2));
        let outside = [x.max(0.0), y.max(0.0), z.max(0.0)];
        dot(outside, outside).sqrt() + x.max(y).max(z).min(0.0) - self.solid.radius
    }

    fn separation(&self, other: &Self) -> f64 {
        let crossed = (0..9).map(|pair| cross(self.axes[pair / 3], other.axes[pair % 3]));
        let axes = self.axes.into_iter().chain(other.axes).chain(crossed);
        let gap = |axis: Vector| {
            let extent = |it: &Self| {
                (0..3).map(|own| dot(it.axes[own], axis).abs() * it.solid.half[own]).sum::<f64>()
            };
            let apart = dot(mix(self.centre, other.centre, -1.0), axis).abs();
            (apart - extent(self) - extent(other)) / dot(axis, axis).sqrt()
        };
        axes.filter(|&axis| dot(axis, axis) > 1e-9).map(gap).fold(f64::MIN, f64::max)
    }
}
