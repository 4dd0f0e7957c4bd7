//! Cuts a face of any outline into triangles.

use std::array::from_fn;

use earcut::Earcut;

use super::mesh::Point;

/// Ear clipping costs about the square of a face's corners. This much allows 64 concave faces of
/// 4,096 corners, or a whole level of them at 256 corners each.
const MAX_CLIPPING_WORK: u64 = 1 << 30;
const MAX_CONCAVE_CORNERS: usize = 4096;
/// The share by which the ears' area may differ from the outline's. A smaller crossing is a slip at
/// one corner, and a fan over the whole face would do more harm.
const CROSSING_TOLERANCE: f64 = 0.01;

/// Keeps its memory from face to face.
#[derive(Default)]
pub(super) struct Triangulator {
    clipper: Earcut<f64>,
    clipping_work: u64,
    indices: Vec<usize>,
}

impl Triangulator {
    /// Gives triangles that cover the face and wind as it does, as indices into `corners`.
    pub(super) fn cut(&mut self, corners: &[Point]) -> Result<&[[usize; 3]], String> {
        let fan = (2..corners.len()).map(|last| [0, last - 1, last]);
        let normal_of = |triangle: [usize; 3]| normal(triangle.map(|corner| corners[corner]));
        let facing = fan.clone().map(normal_of).fold([0.0; 3], |sum, n| from_fn(|i| sum[i] + n[i]));
        let is_flipped = |triangle| dot(normal_of(triangle), facing) < 0.0;

        // A fan with no flipped triangle covers the face exactly. It also folds a bent quad along
        // the diagonal that other importers choose.
        let mut is_fan = !fan.clone().any(is_flipped);
        if !is_fan {
            self.clip_ears(corners, facing)?;
            // Ear clipping leaves holes in an outline that crosses itself, and a fan never does.
            let ears = self.indices.as_chunks().0.iter();
            let covered: f64 = ears.map(|&ear| dot(normal_of(ear), facing).abs()).sum();
            is_fan = (covered / dot(facing, facing) - 1.0).abs() > CROSSING_TOLERANCE;
        }
        if is_fan {
            self.indices.clear();
            self.indices.extend(fan.flatten());
        }
        let triangles = self.indices.as_chunks_mut().0;
        for triangle in triangles.iter_mut().filter(|triangle| is_flipped(**triangle)) {
            triangle.swap(1, 2);
        }
        Ok(triangles)
    }

    fn clip_ears(&mut self, corners: &[Point], facing: Point) -> Result<(), String> {
        if corners.len() > MAX_CONCAVE_CORNERS {
            return Err(format!(
                "a concave face has {} corners and the limit is {MAX_CONCAVE_CORNERS}; \
                 export with triangulation on",
                corners.len()
            ));
        }
        self.clipping_work += (corners.len() as u64).pow(2);
        if self.clipping_work > MAX_CLIPPING_WORK {
            return Err("too many large concave faces; export with triangulation on".into());
        }
        // Dropping the axis that the face looks along flattens it without rounding.
        let [x, y, z] = facing.map(f64::abs);
        let (u, v) = match (x >= y && x >= z, y >= z) {
            (true, _) => (1, 2),
            (false, true) => (2, 0),
            (false, false) => (0, 1),
        };
        self.clipper.earcut(corners.iter().map(|c| [c[u], c[v]]), &[], &mut self.indices);
        Ok(())
    }
}

pub(crate) fn area(triangle: [Point; 3]) -> f64 {
    let normal = normal(triangle);
    dot(normal, normal).sqrt() / 2.0
}

/// Twice the triangle's area, along its normal.
fn normal([a, b, c]: [Point; 3]) -> Point {
    let (p, q): (Point, Point) = (from_fn(|i| b[i] - a[i]), from_fn(|i| c[i] - a[i]));
    [p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]]
}

fn dot(p: Point, q: Point) -> f64 {
    p[0] * q[0] + p[1] * q[1] + p[2] * q[2]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twice the area is 22.
    #[rustfmt::skip]
    const COMB: [[f64; 2]; 12] = [
        [0., 0.], [5., 0.], [5., 3.], [4., 3.], [4., 1.], [3., 1.],
        [3., 3.], [2., 3.], [2., 1.], [1., 1.], [1., 3.], [0., 3.],
    ];
    /// A square with a hole, joined to it by a slit. Twice the area is 16.
    #[rustfmt::skip]
    const KEYHOLE: [[f64; 2]; 10] = [
        [0., 0.], [3., 0.], [3., 3.], [0., 3.], [0., 0.],
        [1., 1.], [1., 2.], [2., 2.], [2., 1.], [1., 1.],
    ];

    #[test]
    fn concave_faces_are_covered_once_from_any_corner_in_any_plane_and_keep_their_winding() {
        let mut triangulator = Triangulator::default();
        for (outline, double_area) in [(&COMB[..], 22.0), (&KEYHOLE[..], 16.0)] {
            for (start, axis) in (0..outline.len()).flat_map(|s| (0..3).map(move |a| (s, a))) {
                for winding in [1.0, -1.0] {
                    let place = |&[u, v]: &[f64; 2]| {
                        let mut point = [7.0, u + 9000.0, v * winding];
                        point.rotate_right(axis);
                        point
                    };
                    let mut corners: Vec<Point> = outline.iter().map(place).collect();
                    corners.rotate_left(start);
                    let triangles = triangulator.cut(&corners).unwrap();
                    let areas = triangles.iter().map(|t| normal(t.map(|i| corners[i]))[axis]);
                    assert!(areas.clone().all(|area| area * winding >= 0.0));
                    assert_eq!(areas.sum::<f64>() * winding, double_area, "from corner {start}");
                }
            }
        }
    }

    #[test]
    fn a_bow_tie_leaves_no_hole() {
        let tie = [[0., 0., 0.], [4., 0., 0.], [1., 0., 3.], [2., 0., 3.]];
        assert_eq!(Triangulator::default().cut(&tie).unwrap(), [[0, 1, 2], [0, 3, 2]]);
    }

    #[test]
    fn a_bent_quad_folds_from_its_first_corner() {
        let quad = [[0., 0., 0.], [1., 0.3, 0.], [1., 0., 1.], [0., 0.3, 1.]];
        assert_eq!(Triangulator::default().cut(&quad).unwrap(), [[0, 1, 2], [0, 2, 3]]);
    }
}
