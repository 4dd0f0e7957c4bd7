//! Distances by brute force, in floats.

use lockstride::collision::{Collider, Material, Shape, Surface};
use lockstride::math::{Pose, Quat};

use crate::shorthand::{V, float, floats, fx, vec3};

pub fn add_scaled(a: V, b: V, scale: f64) -> V {
    [0, 1, 2].map(|i| a[i] + b[i] * scale)
}

pub fn sub(a: V, b: V) -> V {
    add_scaled(a, b, -1.0)
}

pub fn dot(a: V, b: V) -> f64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

pub fn length(a: V) -> f64 {
    dot(a, a).sqrt()
}

fn cross(a: V, b: V) -> V {
    [1, 2, 0].map(|i| a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i])
}

fn to_segment(point: V, a: V, b: V) -> f64 {
    let along = sub(b, a);
    let share = dot(sub(point, a), along) / dot(along, along).max(1e-30);
    length(sub(point, add_scaled(a, along, share.clamp(0.0, 1.0))))
}

/// Wound outward for a solid.
fn height_over([a, b, c]: [V; 3], point: V) -> f64 {
    let normal = cross(sub(b, a), sub(c, a));
    dot(sub(point, a), normal) / length(normal)
}

fn to_triangle(point: V, corners @ [a, b, c]: [V; 3]) -> f64 {
    let normal = cross(sub(b, a), sub(c, a));
    let edges = [(a, b), (b, c), (c, a)];
    if edges.iter().all(|&(from, to)| dot(cross(sub(to, from), sub(point, from)), normal) >= 0.0) {
        return height_over(corners, point).abs();
    }
    edges.iter().map(|&(from, to)| to_segment(point, from, to)).fold(f64::MAX, f64::min)
}

/// The least value of a convex function along a segment, by golden-section search.
pub fn least_along([a, b]: [V; 2], distance: impl Fn(V) -> f64) -> f64 {
    let at = |share: f64| distance(add_scaled(a, sub(b, a), share));
    let (ratio, span) = ((5.0_f64.sqrt() - 1.0) / 2.0, length(sub(b, a)));
    let (mut low, mut high) = (0.0, 1.0);
    let (mut left, mut right) = (at(1.0 - ratio), at(ratio));
    while (high - low) * span > 1e-7 {
        if left < right {
            high = low + (high - low) * ratio;
            (left, right) = (at(high - (high - low) * ratio), left);
        } else {
            low = high - (high - low) * ratio;
            (left, right) = (right, at(low + (high - low) * ratio));
        }
    }
    left.min(right)
}

/// A shape, and the same in floats.
#[derive(Clone)]
pub struct Obstacle {
    pub shape: Shape,
    pub pose: Pose,
    pub surface: Surface,
    pub material: Material,
    triangles: Vec<[V; 3]>,
    is_solid: bool,
    /// Half the length of the axis, and the radius.
    rod: Option<(f64, f64)>,
}

impl Obstacle {
    fn of(shape: Shape, is_solid: bool, rod: Option<(f64, f64)>) -> Self {
        let triangles = Collider::new(&shape, Surface::default()).unwrap().parts().triangles();
        let triangles = triangles.iter().map(|corners| corners.map(floats)).collect();
        let (surface, material) = (Surface::default(), Material::default());
        Self { shape, pose: Pose::IDENTITY, surface, material, triangles, is_solid, rod }
    }

    /// A box between two corners.
    pub fn block(low: V, high: V) -> Self {
        let size = sub(high, low);
        Self::of(Shape::cuboid(vec3(size)).unwrap(), true, None).at(add_scaled(low, size, 0.5))
    }

    pub fn capsule(radius: f64, height: f64) -> Self {
        Self::of(
            Shape::capsule(fx(radius), fx(height)).unwrap(),
            false,
            Some((height / 2.0 - radius, radius)),
        )
    }

    pub fn hull(points: &[V]) -> Self {
        Self::of(
            Shape::convex_hull(&points.iter().copied().map(vec3).collect::<Vec<_>>()).unwrap(),
            true,
            None,
        )
    }

    pub fn shell(shape: Shape) -> Self {
        Self::of(shape, false, None)
    }

    /// A mesh of convex polygons.
    pub fn mesh<const CORNERS: usize>(polygons: &[[V; CORNERS]]) -> Self {
        let vertices: Vec<_> = polygons.iter().flatten().copied().map(vec3).collect();
        let fan =
            |first: u32| (1..CORNERS as u32 - 1).map(move |i| [first, first + i, first + i + 1]);
        let triangles: Vec<_> = (0..vertices.len() as u32).step_by(CORNERS).flat_map(fan).collect();
        Self::shell(Shape::mesh(&vertices, &triangles).unwrap())
    }

    /// A line of (x, y) points drawn out along z.
    pub fn profile(points: &[[f64; 2]]) -> Self {
        let quad = |pair: &[[f64; 2]]| {
            let ([x0, y0], [x1, y1]) = (pair[0], pair[1]);
            [[x0, y0, -50.0], [x1, y1, -50.0], [x1, y1, 50.0], [x0, y0, 50.0]]
        };
        Self::mesh(&points.windows(2).map(quad).collect::<Vec<_>>())
    }

    /// A line of (x, z) points drawn up into a wall with no thickness.
    pub fn fence(points: &[[f64; 2]], height: f64) -> Self {
        let quad = |pair: &[[f64; 2]]| {
            let ([x0, z0], [x1, z1]) = (pair[0], pair[1]);
            [[x0, -0.5, z0], [x1, -0.5, z1], [x1, height, z1], [x0, height, z0]]
        };
        Self::mesh(&points.windows(2).map(quad).collect::<Vec<_>>())
    }

    pub fn floor() -> Self {
        Self::block([-80.0, -2.0, -80.0], [80.0, 0.0, 80.0])
    }

    pub fn at(mut self, position: V) -> Self {
        self.pose.position = vec3(position);
        self
    }

    pub fn turned(mut self, degrees: V) -> Self {
        self.pose.rotation = Quat::from_euler_degrees(vec3(degrees));
        self
    }

    pub fn on(self, layer: u8, tag: u64) -> Self {
        Self { surface: Surface::new(layer, tag), ..self }
    }

    pub fn made_of(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// The same triangles as a mesh, whose fronts face out of a solid.
    pub fn as_mesh(&self) -> Self {
        Self { pose: self.pose, ..Self::mesh(&self.triangles) }
    }

    pub fn collider(&self) -> Collider {
        Collider::new(&self.shape, self.surface).unwrap().with_material(self.material).unwrap()
    }

    fn local(&self, point: V) -> V {
        let [x, y, z, w] = self.pose.rotation.to_array().map(float);
        let offset = sub(point, floats(self.pose.position));
        let twice =
            cross([x, y, z], offset).map(|each| -2.0 * each / (x * x + y * y + z * z + w * w));
        add_scaled(add_scaled(offset, twice, w), cross([x, y, z], twice), -1.0)
    }

    fn outer(&self, point: V) -> V {
        floats(self.pose.transform_point(vec3(point)))
    }

    /// Those of its triangles, in the world.
    pub fn corners(&self) -> Vec<V> {
        self.triangles.as_flattened().iter().map(|&corner| self.outer(corner)).collect()
    }

    /// From this box or hull to another obstacle. About zero, or negative, if they overlap.
    pub fn gap_to(&self, other: &Self) -> f64 {
        if let Some((half, radius)) = other.rod {
            return self.distance([-half, half].map(|y| other.outer([0.0, y, 0.0])), 1e9) - radius;
        }
        // Of two closest points on polyhedra, one can be taken on an edge.
        let from_edges = |cap, from: &Self, to: &Self| {
            let edges = from.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let edges = edges.filter(|[a, b]| !from.is_solid || a < b);
            edges.fold(cap, |least: f64, edge| {
                least.min(to.distance(edge.map(|it| from.outer(it)), least))
            })
        };
        from_edges(from_edges(1e9, self, other), other, self)
    }

    pub fn is_convex(&self) -> bool {
        self.is_solid || self.rod.is_some()
    }

    /// From a segment to the surface, or `cap` if that is less. Negative inside a solid.
    pub fn distance(&self, ends: [V; 2], cap: f64) -> f64 {
        let ends = ends.map(|end| self.local(end));
        if let Some((half, radius)) = self.rod {
            return cap.min(
                least_along(ends, |point| to_segment(point, [0.0, -half, 0.0], [0.0, half, 0.0]))
                    - radius,
            );
        }
        let (middle, half) =
            (add_scaled(ends[0], sub(ends[1], ends[0]), 0.5), length(sub(ends[1], ends[0])) / 2.0);
        let outside = |point| {
            self.triangles.iter().map(|&each| height_over(each, point)).fold(f64::MIN, f64::max)
        };
        if self.is_solid && outside(middle) < half {
            let depth = least_along(ends, outside);
            if depth < 0.0 {
                return depth;
            }
        }
        self.triangles.iter().fold(cap, |least, &triangle| {
            let [first, last] = ends.map(|end| height_over(triangle, end));
            if first.min(last) > least
                || first.max(last) < -least
                || to_triangle(middle, triangle) - half > least
            {
                return least;
            }
            least.min(least_along(ends, |point| to_triangle(point, triangle)))
        })
    }
}

#[test]
fn the_oracle_measures_known_distances() {
    let block = Obstacle::block([-1.0; 3], [1.0; 3]).turned([0.0, 45.0, 0.0]);
    let upright = |x: f64| [[x, -3.0, 0.0], [x, 7.0, 0.0]];
    assert!((block.distance(upright(2.0), 9.0) - (2.0 - 2.0_f64.sqrt())).abs() < 1e-6);
    assert!((block.distance(upright(0.0), 9.0) + 1.0).abs() < 1e-6);
    let log = Obstacle::capsule(0.25, 4.0).turned([0.0, 0.0, 90.0]);
    assert!((log.distance(upright(3.0), 9.0) - 1.0).abs() < 1e-6);
    assert!((block.gap_to(&log.at([0.0, 2.0, 0.0])) - 0.75).abs() < 1e-6);
    let other = block.clone().at([4.0, 0.5, 0.0]);
    assert!((block.gap_to(&other) - (4.0 - 8.0_f64.sqrt())).abs() < 1e-6);
}
