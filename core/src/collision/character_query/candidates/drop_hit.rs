//! The ground query: the highest candidate that a dropped sphere lands on.

use core::cmp::Reverse;

use super::{Candidates, Handle, ROUNDING};
use crate::collision::character_query::level_triangles::TriangleSource;
use crate::collision::character_query::query_volume::QueryVolume;
use crate::collision::narrow_phase::{DropHit, VerticalSegment};
use crate::math::units::Point;

/// Limits a sphere drop. Heights are in 2^-24 m.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DropRange {
    /// The lowest that the sphere's centre may land.
    pub(crate) lowest: i64,
    /// Triangles that lie wholly above this are left out.
    pub(crate) highest_point: i64,
    /// Triangles whose normal has less y than this, in 2^-30, are left out.
    pub(crate) min_normal_y: i64,
    /// A penetration test at the hit reuses the drop's work, if its axis ends no higher than this.
    pub(crate) axis_top: i64,
}

impl DropRange {
    /// The volume of whatever the sphere could land on, or an axis standing there could touch.
    #[inline(always)]
    pub(crate) fn volume(&self, centre: Point, radius: i64) -> QueryVolume {
        let top = self.highest_point.max(self.axis_top).max(self.lowest);
        QueryVolume::new(centre.with_y(self.lowest), centre.with_y(top), radius)
    }
}

/// The highest hit so far. A face wins a tie with an edge, and then the lower handle wins.
struct HighestHit<F> {
    found: Option<(Handle, DropHit)>,
    /// A hit lower than this cannot win.
    min_height: i64,
    /// The handle of the highest hit, if that is on a face.
    face: Handle,
    accept: F,
}

impl<F: Fn(&DropHit) -> bool> HighestHit<F> {
    /// False if the hit is the highest but `accept` refuses it.
    #[inline(always)]
    fn offer(&mut self, handle: Handle, new: DropHit) -> bool {
        let rank = |handle, hit: &DropHit| (hit.height, hit.contact.on_face, Reverse(handle));
        if new.height < self.min_height
            || self.found.is_some_and(|(other, old)| rank(other, &old) > rank(handle, &new))
        {
            return true;
        }
        let is_accepted = (self.accept)(&new);
        if is_accepted {
            (self.found, self.min_height) = (Some((handle, new)), new.height);
            self.face = if new.contact.on_face { handle } else { Handle::NONE };
        }
        is_accepted
    }

    /// The least height with which a triangle's face could win.
    fn min_height_for_face(&self, handle: Handle) -> i64 {
        self.min_height + i64::from(self.face < handle)
    }

    fn min_height_for_edge(&self) -> i64 {
        self.min_height + i64::from(self.face != Handle::NONE)
    }
}

impl Candidates {
    /// The collider of the horizontal triangle that `foot` lies in, if nothing selected is higher or
    /// could give as high a hit. A capsule there stands on that triangle and is clear. Only for the
    /// level's triangles.
    #[inline(always)]
    pub(crate) fn floor_under(
        &self,
        level: &mut impl TriangleSource,
        foot: Point,
        min_normal_y: i64,
    ) -> Option<u32> {
        let (mut first, mut collider) = (Handle::NONE, None);
        for &handle in &self.handles {
            let triangle = level.of_level(handle);
            if triangle.top == foot.y && triangle.bottom == foot.y {
                if handle < first && triangle.contains_xz(foot) {
                    (first, collider) = (handle, Some(triangle.collider));
                }
            } else if triangle.top > foot.y || triangle.normal.y() >= min_normal_y {
                return None;
            }
        }
        collider
    }

    /// The highest drop hit in `range` that `accept` takes, for a sphere on the vertical line
    /// through `centre`.
    #[inline(always)]
    pub(crate) fn highest_drop_hit(
        &mut self,
        level: &mut impl TriangleSource,
        (centre, radius): (Point, i64),
        range: DropRange,
        accept: impl Fn(&DropHit) -> bool,
    ) -> Option<(Handle, DropHit)> {
        let mut highest =
            HighestHit { found: None, min_height: range.lowest, face: Handle::NONE, accept };
        self.uncleared.clear();
        self.edge_candidates.clear();
        // Faces first: they take no square root, and on flat ground no edge can beat them.
        for &handle in &self.handles {
            let triangle = level.triangle(&self.copies, handle);
            if triangle.normal.y() < range.min_normal_y || triangle.bottom > range.highest_point {
                self.uncleared.push(handle);
                continue;
            }
            let on_plane = centre.with_y(triangle.drop_on_plane(centre, radius));
            if on_plane.y < highest.min_height_for_face(handle) {
                continue;
            }
            match triangle.edge_height_bound(on_plane, radius) {
                Some(bound) if bound >= highest.min_height => {
                    self.edge_candidates.push((bound, handle))
                }
                None if !highest.offer(handle, triangle.face_hit(on_plane, radius)) => {
                    self.uncleared.push(handle)
                }
                _ => {}
            }
        }
        for &(bound, handle) in &self.edge_candidates {
            let triangle = level.triangle(&self.copies, handle);
            if bound >= highest.min_height_for_edge()
                && !triangle.is_under(centre.with_y(highest.min_height), radius + ROUNDING)
                && let Some(hit) = triangle.drop_on_edges(centre.with_y(bound), radius)
                && !highest.offer(handle, hit)
            {
                self.uncleared.push(handle);
            }
        }
        for (handle, capsule) in (Handle::FIRST_CAPSULE..).zip(&self.capsules) {
            if let Some(hit) = capsule.drop_sphere(centre, radius) {
                highest.offer(Handle(handle), hit);
            }
        }
        self.last_drop = highest.found.map(|(_, DropHit { height, .. })| {
            (
                VerticalSegment { bottom: centre.with_y(height), length: range.axis_top - height },
                radius,
            )
        });
        highest.found
    }
}
