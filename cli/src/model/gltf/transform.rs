//! Affine transforms of nodes and instances.

use std::array::from_fn;

use super::document::Node;
use crate::model::mesh::Point;

/// The images of the three axes, and of the origin.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    axes: [Point; 3],
    origin: Point,
}

impl Transform {
    pub(super) const IDENTITY: Self =
        Self { axes: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], origin: [0.0; 3] };

    /// A node's place in its parent.
    pub(super) fn of(node: &Node) -> Self {
        let Some(matrix) = node.matrix else {
            return Self::from_parts(node.translation, node.rotation, node.scale);
        };
        let column = |column: usize| from_fn(|row| matrix[4 * column + row]);
        Self { axes: from_fn(column), origin: column(3) }
    }

    /// Scales, then turns, then moves.
    pub(super) fn from_parts(
        translation: Option<Point>,
        rotation: Option<[f64; 4]>,
        scale: Option<Point>,
    ) -> Self {
        let [x, y, z, w] = rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
        // Dividing by the squared length keeps a rounded quaternion from scaling the model.
        let length_squared = x * x + y * y + z * z + w * w;
        let s = if length_squared == 0.0 { 0.0 } else { 2.0 / length_squared };
        let turned = [
            [1.0 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
            [s * (x * y - z * w), 1.0 - s * (x * x + z * z), s * (y * z + x * w)],
            [s * (x * z + y * w), s * (y * z - x * w), 1.0 - s * (x * x + y * y)],
        ];
        let scale = scale.unwrap_or([1.0; 3]);
        Self {
            axes: from_fn(|axis| turned[axis].map(|component| component * scale[axis])),
            origin: translation.unwrap_or([0.0; 3]),
        }
    }

    /// The transform that applies `inner` first and then this one.
    pub(super) fn after(&self, inner: &Self) -> Self {
        Self { axes: inner.axes.map(|axis| self.direction(axis)), origin: self.point(inner.origin) }
    }

    pub(super) fn point(&self, point: Point) -> Point {
        let offset = self.direction(point);
        from_fn(|i| offset[i] + self.origin[i])
    }

    fn direction(&self, [x, y, z]: Point) -> Point {
        from_fn(|i| self.axes[0][i] * x + self.axes[1][i] * y + self.axes[2][i] * z)
    }

    pub(super) fn is_mirror(&self) -> bool {
        let [a, b, c] = self.axes;
        let term = |i: usize, j: usize, k: usize| a[i] * (b[j] * c[k] - b[k] * c[j]);
        term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1) < 0.0
    }
}
