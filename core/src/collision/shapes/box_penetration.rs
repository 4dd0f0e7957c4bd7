//! The separating axis test (SAT) of a box against a whole cuboid or convex hull.
//!
//! A solid's triangles, taken one by one, would miss a box that is wholly inside, and would push a
//! thin box sideways, off the diagonal of a face.

use core::convert::Infallible;

use super::level::LevelData;
use super::shape::Shape;
use crate::collision::narrow_phase::{ClosestPoints, Contact, OrientedBox, Separation, normal_of};
use crate::math::Transform;
use crate::math::units::Point;

/// Ends a test early.
struct Stop;

impl LevelData {
    /// Whether the collider is among the geometry's solids.
    pub(crate) fn is_solid(&self, collider: u32) -> bool {
        let instance = &self.source.instances[collider as usize];
        self.source.shapes[instance.shape as usize].is_convex_solid()
            && !self.geometry.is_one_sided(collider)
    }

    /// The minimum translation that frees a box from a solid collider, unless their gap is over
    /// `max_gap`, which is zero or less.
    pub(crate) fn box_penetration(
        &self,
        collider: u32,
        query: &OrientedBox,
        max_gap: i64,
    ) -> Option<ClosestPoints> {
        let instance = &self.source.instances[collider as usize];
        let shape = &self.source.shapes[instance.shape as usize];
        let transform = Transform::of(&instance.pose);
        let query = query.seen_from(&transform);
        let Separation { normal, gap } = widest_separation(shape, &query, max_gap).ok()?;
        let freed = query.moved(normal, -gap);
        let point = freed.middle_of_patch(|margin, visit| {
            let Ok(()) = shape.try_each_triangle::<Infallible>(1, |corners| {
                freed.clip(corners, margin).into_iter().for_each(&mut *visit);
                Ok(())
            });
        });
        let (point, normal) = (transform.point_out(point), transform.unit_out(normal));
        Some(ClosestPoints { distance: gap, contact: Contact { point, normal, on_face: false } })
    }
}

fn widest_separation(shape: &Shape, query: &OrientedBox, max_gap: i64) -> Result<Separation, Stop> {
    let gap_to = |corner: Point, normal| (query.centre - corner).along_far(normal);
    let mut widest = Separation { normal: query.axes[1], gap: i64::MIN };
    shape.try_each_triangle(1, |corners| {
        let Some(normal) = normal_of(corners) else { return Ok(()) };
        let gap = gap_to(corners[0], normal) - query.extent(normal);
        widest = widest.or_wider(Separation { normal, gap });
        if gap > max_gap { Err(Stop) } else { Ok(()) }
    })?;
    // Any other axis needs the solid's farthest corner. For most, the first few corners show that
    // the gap is not the widest.
    let mut try_axis = |normal| {
        let (extent, mut gap) = (query.extent(normal), i64::MAX);
        let scan = shape.try_each_triangle(1, |corners| {
            gap = corners.iter().fold(gap, |least, &it| least.min(gap_to(it, normal) - extent));
            if gap <= widest.gap { Err(Stop) } else { Ok(()) }
        });
        if scan.is_ok() {
            widest = widest.or_wider(Separation { normal, gap });
        }
        if scan.is_ok() && gap > max_gap { Err(Stop) } else { Ok(()) }
    };
    query.axes.into_iter().flat_map(|axis| [axis, -axis]).try_for_each(&mut try_axis)?;
    // Two triangles share each edge and wind it both ways, which gives both signs of each axis.
    shape.try_each_triangle(1, |[a, b, c]| {
        let edges = [b - a, c - b, a - c].into_iter().filter_map(Point::direction_and_length);
        edges.flat_map(|(edge, _)| query.edge_axes(edge)).try_for_each(&mut try_axis)
    })?;
    Ok(widest)
}
