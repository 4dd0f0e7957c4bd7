//! Collects the lines that the settings ask for.

use alloc::vec::Vec;

use super::line::{DebugLine, LineKinds};
use super::settings::DebugDrawSettings;
use crate::collision::{Capsule, ColliderSet, QuantizedAabb};
use crate::math::units::Point;
use crate::math::{Fx, Vec3};
use crate::schema::ObjectId;

pub(super) struct Canvas<'a> {
    kinds: LineKinds,
    pub(super) region: QuantizedAabb,
    max_lines: u32,
    lines: &'a mut Vec<DebugLine>,
}

impl<'a> Canvas<'a> {
    /// Replaces `lines` with what `draw` draws, in order of kind and object, and with no repeats.
    pub(super) fn fill(
        settings: &DebugDrawSettings,
        lines: &'a mut Vec<DebugLine>,
        draw: impl FnOnce(&mut Self),
    ) {
        let &DebugDrawSettings { kinds, centre, half_extents, max_lines } = settings;
        let region =
            QuantizedAabb::around(Point::of(centre), Point::of(half_extents.max(Vec3::ZERO)));
        lines.clear();
        let mut canvas = Self { kinds, region, max_lines, lines };
        draw(&mut canvas);
        canvas
            .lines
            .sort_unstable_by_key(|it| (it.kind, it.object, it.from.to_array(), it.to.to_array()));
        canvas.lines.dedup();
    }

    /// `None` if such lines are not wanted.
    pub(super) fn pen(&mut self, kind: LineKinds, object: ObjectId) -> Option<Pen<'_, 'a>> {
        (self.kinds.contains(kind) && self.room() > 0).then_some(Pen { canvas: self, kind, object })
    }

    fn room(&self) -> u32 {
        self.max_lines - self.lines.len() as u32
    }
}

/// Draws lines of one kind for one object.
pub(super) struct Pen<'c, 'a> {
    canvas: &'c mut Canvas<'a>,
    kind: LineKinds,
    object: ObjectId,
}

impl Pen<'_, '_> {
    pub(super) fn line(&mut self, from: Vec3, to: Vec3) {
        let aabb = QuantizedAabb::of_line(Point::of(from), Point::of(to), 0);
        if self.canvas.room() > 0 && aabb.overlaps(&self.canvas.region) {
            self.canvas.lines.push(DebugLine { from, to, kind: self.kind, object: self.object });
        }
    }

    /// A line whose ends are put in order, so that an edge of two triangles repeats exactly.
    fn edge(&mut self, a: Point, b: Point) {
        let (from, to) = if a.to_array() <= b.to_array() { (a, b) } else { (b, a) };
        self.line(from.metres(), to.metres());
    }

    /// Three lines through a point, which reach `size` along each axis.
    pub(super) fn cross(&mut self, centre: Vec3, axes: [Vec3; 3], size: Fx) {
        axes.into_iter().for_each(|axis| self.line(centre - axis * size, centre + axis * size));
    }

    pub(super) fn capsule(&mut self, capsule: &Capsule) {
        if capsule.aabb().overlaps(&self.canvas.region) {
            capsule.wireframe(|from, to| self.edge(from, to));
        }
    }

    pub(super) fn colliders(&mut self, colliders: &ColliderSet<'_>) {
        let (region, room) = (self.canvas.region, self.canvas.room());
        colliders.wireframe(&region, room, |from, to| self.edge(from, to));
    }
}
