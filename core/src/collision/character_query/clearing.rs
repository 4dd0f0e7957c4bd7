//! A clearing: a box in which a character can move and meet only a few listed triangles of the level.
//!
//! It exploits temporal coherence. One survey serves several ticks, which then need no selection. In
//! the air every nearby triangle is listed. On the ground there is a clearing only if all that could
//! be stood on is one flat floor, so that the height of the ground needs no search either.

use arrayvec::ArrayVec;

use super::candidates::{Candidates, Handle, Penetration, are_all_beyond};
use super::level_triangles::{LevelTriangles, TriangleSource};
use super::query_volume::QueryVolume;
use super::triangle_cache::{Requester, TriangleCaches};
use crate::collision::broad_phase::Aabb;
use crate::collision::narrow_phase::{Triangle, VerticalSegment};
use crate::collision::scene::{Hit, Owner, Scene};
use crate::collision::shapes::{ColliderId, TriangleBuffer};
use crate::math::units::Point;

/// Where more are near, a selection for each move is quicker.
const MAX_OBSTACLES: usize = 11;
const MAX_FLOORS: usize = 11;
/// After a survey that fails, this many chances to make another are passed over.
const PAUSE: u8 = 4;
/// A point this far inside a floor's edges is inside whatever their rounding, in 2^-54 m.
const INSIDE: i64 = 16 << 30;

/// All that a clearing depends on, of the character and the level.
pub(crate) type ClearingKey = [u64; 8];

/// The ground of a clearing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FlatFloor {
    /// In 2^-24 m.
    pub(crate) height: i64,
    /// A triangle whose normal has less y than this, in 2^-30, is never ground.
    pub(crate) min_normal_y: i64,
    /// Nor is one that lies wholly above this, in 2^-24 m.
    pub(crate) highest_point: i64,
}

/// The edges of a horizontal triangle, as [`Triangle::outside`] uses them.
#[derive(Clone, Copy, Debug)]
struct FloorEdges {
    corner: [i64; 2],
    altitude: i64,
    outward: [[i32; 2]; 3],
}

impl FloorEdges {
    /// Surrounds nothing.
    const NONE: Self = Self { corner: [0; 2], altitude: 0, outward: [[0; 2]; 3] };

    fn of(triangle: &Triangle) -> Self {
        let Point { x, z, .. } = triangle.edges[0].start;
        let outward = triangle.outward.map(|it| [it.x() as i32, it.z() as i32]);
        Self { corner: [x, z], altitude: triangle.altitude, outward }
    }

    /// How far the point is outside, in 2^-54 m. Budget: it is in the clearing.
    #[inline(always)]
    fn outside(&self, point: Point) -> i64 {
        let (x, z) = (point.x - self.corner[0], point.z - self.corner[1]);
        let along = |edge: usize| {
            x * i64::from(self.outward[edge][0]) + z * i64::from(self.outward[edge][1])
        };
        along(0).max(along(1) - self.altitude).max(along(2))
    }
}

#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Clearing {
    pub(crate) key: ClearingKey,
    /// Where the centre of the lower cap may be.
    pub(crate) room: Aabb,
    /// The character's, in 2^-24 m.
    pub(crate) length: i64,
    pub(crate) radius: i64,
    pub(crate) skin: i64,
    /// The floor that the character was last on, and its owner.
    floor: FloorEdges,
    tag: u64,
    collider: u32,
    /// The triangles that may be touched, other than the floors.
    obstacles: ArrayVec<Handle, MAX_OBSTACLES>,
    pause: u8,
    floors: ArrayVec<Handle, MAX_FLOORS>,
}

impl Clearing {
    pub(crate) const NONE: Self = Self {
        key: [0; 8],
        room: Aabb::EMPTY,
        length: 0,
        radius: 0,
        skin: 0,
        floor: FloorEdges::NONE,
        tag: 0,
        collider: 0,
        obstacles: ArrayVec::new_const(),
        pause: 0,
        floors: ArrayVec::new_const(),
    };

    /// Whether a centre is in the room of a flat floor.
    #[inline(always)]
    pub(crate) const fn has_on_floor(&self, centre: Point) -> bool {
        let Aabb { min, max } = &self.room;
        centre.y == min.y
            && min.x <= centre.x
            && centre.x <= max.x
            && min.z <= centre.z
            && centre.z <= max.z
    }

    /// Whether a centre in the room is over the same floor as the last.
    #[inline(always)]
    pub(crate) fn is_over_last_floor(&self, centre: Point) -> bool {
        self.floor.outside(centre) <= -INSIDE
    }

    #[inline(always)]
    pub(crate) const fn floor_owner(&self) -> Owner {
        Owner { id: ColliderId::Level(self.collider), tag: self.tag }
    }

    #[inline(always)]
    pub(crate) const fn has_obstacles(&self) -> bool {
        !self.obstacles.is_empty()
    }

    /// Whether to pass over this chance to survey.
    #[inline(always)]
    pub(crate) const fn skips_survey(&mut self) -> bool {
        let is_paused = self.pause > 0;
        self.pause -= is_paused as u8;
        is_paused
    }

    /// Closes the clearing, and holds off the next survey.
    pub(crate) const fn close(&mut self) {
        (self.room, self.pause) = (Aabb::EMPTY, PAUSE);
    }
}

/// The queries of a character in its clearing.
pub(crate) struct ClearingQuery<'a> {
    pub(crate) clearing: &'a mut Clearing,
    pub(crate) hits: &'a mut alloc::vec::Vec<Hit>,
    pub(in crate::collision) scene: &'a Scene,
    pub(in crate::collision) level: LevelTriangles<'a>,
    pub(in crate::collision) candidates: &'a mut Candidates,
    pub(in crate::collision) triangle_caches: &'a mut TriangleCaches,
}

impl ClearingQuery<'_> {
    /// Lists what `volume` may touch, and returns how far its AABB can grow and touch no more.
    /// `None` if there is no clearing there.
    #[inline(always)]
    pub(crate) fn survey(
        &mut self,
        (slot, mask, travel): (usize, u32, &Point),
        volume: &QueryVolume,
        floor: Option<FlatFloor>,
    ) -> Option<Aabb> {
        let Clearing { obstacles, floors, floor: last_floor, .. } = self.clearing;
        obstacles.clear();
        floors.clear();
        *last_floor = FloorEdges::NONE;
        let first_capsule = self.scene.level.0.geometry.first_capsule;
        let requester = Requester { scene: self.scene, slot, mask, travel: Some(travel) };
        self.triangle_caches.room_around(requester, (volume, floor.is_some()), |item| {
            let handle = Handle(item);
            let Some(FlatFloor { height, min_normal_y, highest_point }) =
                floor.filter(|_| item < first_capsule)
            else {
                return item < first_capsule && obstacles.try_push(handle).is_ok();
            };
            let triangle = self.level.of_level(handle);
            if triangle.is_one_sided {
                false
            } else if triangle.top == height && triangle.bottom == height {
                floors.try_push(handle).is_ok()
            } else {
                (triangle.normal.y() < min_normal_y || triangle.bottom > highest_point)
                    && (triangle.top <= height || obstacles.try_push(handle).is_ok())
            }
        })
    }

    /// Whether a centre in the room is over a floor, whose owner the clearing then has.
    #[inline(always)]
    pub(crate) fn has_floor_under(&mut self, centre: Point) -> bool {
        self.clearing.is_over_last_floor(centre) || self.find_floor(centre)
    }

    #[inline(never)]
    fn find_floor(&mut self, centre: Point) -> bool {
        let clearing = &mut *self.clearing;
        // The lowest handle wins where floors overlap.
        let (mut first, mut least_collider) = (None, u32::MAX);
        for &handle in &clearing.floors {
            let triangle = self.level.of_level(handle);
            let outside = FloorEdges::of(triangle).outside(centre);
            least_collider = least_collider.min(triangle.collider);
            if outside <= 0 && first.is_none_or(|(other, _)| handle < other) {
                first = Some((handle, outside));
            }
        }
        let Some((handle, _)) = first.filter(|&(_, outside)| outside <= -INSIDE) else {
            return false;
        };
        let triangle = self.level.of_level(handle);
        // Items are in order of collider, so only a floor of a lower collider could take over.
        clearing.floor = if triangle.collider == least_collider {
            FloorEdges::of(triangle)
        } else {
            FloorEdges::NONE
        };
        clearing.collider = triangle.collider;
        clearing.tag = self.scene.level_colliders().owner(triangle.collider).tag;
        true
    }

    /// Whether no obstacle is nearer than `reach`.
    #[inline(always)]
    pub(crate) fn is_clear(&mut self, axis: VerticalSegment, reach: i64) -> bool {
        are_all_beyond(&self.clearing.obstacles, &mut self.level, axis, reach)
    }

    /// The obstacle nearest to the axis, if any is nearer than `reach`.
    #[inline(always)]
    pub(crate) fn deepest_penetration(
        &mut self,
        axis: &VerticalSegment,
        reach: i64,
    ) -> Option<Penetration> {
        self.candidates.clear();
        self.candidates.deepest_of(&self.clearing.obstacles, &mut self.level, axis, reach)
    }

    /// A triangle may be unpacked or generated into `buffer`.
    #[inline(always)]
    pub(crate) fn triangle<'b>(
        &'b self,
        handle: Handle,
        buffer: &'b mut TriangleBuffer,
    ) -> &'b Triangle {
        self.level.peek(&[], handle, buffer)
    }

    pub(crate) fn owner(&self, handle: Handle) -> Owner {
        let level = self.scene.level_colliders();
        level.owner(level.parts.geometry.collider_of(handle.0))
    }
}
