//! The level's triangles by handle, whether the level keeps them unpacked or a cache must.

use super::candidates::Handle;
use crate::collision::narrow_phase::Triangle;
use crate::collision::shapes::{Geometry, TriangleBuffer, UnpackedTriangles};

/// Gives the triangle that a handle names.
pub(crate) trait TriangleSource {
    /// For one of the level's.
    fn of_level(&mut self, handle: Handle) -> &Triangle;

    /// `copies` are the gathered triangles of moving or tilted geometry.
    #[inline(always)]
    fn triangle<'a>(&'a mut self, _copies: &'a [Triangle], handle: Handle) -> &'a Triangle {
        self.of_level(handle)
    }
}

/// For the fast path in a level that is kept unpacked.
impl TriangleSource for &[Triangle] {
    #[inline(always)]
    fn of_level(&mut self, handle: Handle) -> &Triangle {
        &self[handle.index()]
    }
}

/// For any level.
pub(crate) struct LevelTriangles<'a> {
    pub(crate) unpacked: &'a [Triangle],
    geometry: &'a Geometry,
    cache: &'a mut UnpackedTriangles,
}

impl<'a> LevelTriangles<'a> {
    #[inline(always)]
    pub(crate) fn new(geometry: &'a Geometry, cache: &'a mut UnpackedTriangles) -> Self {
        Self { unpacked: &geometry.unpacked, geometry, cache }
    }

    /// [`TriangleSource::triangle`] without changing the cache. A miss is made in `buffer`.
    #[inline(always)]
    pub(crate) fn peek<'b>(
        &'b self,
        copies: &'b [Triangle],
        handle: Handle,
        buffer: &'b mut TriangleBuffer,
    ) -> &'b Triangle {
        let stored = self.unpacked.get(handle.index()).or_else(|| handle.copy_in(copies));
        stored.unwrap_or_else(|| self.peek_in_cache(handle.0, buffer))
    }

    #[inline(never)]
    fn peek_in_cache<'b>(&'b self, item: u32, buffer: &'b mut TriangleBuffer) -> &'b Triangle {
        self.cache.peek(item).unwrap_or_else(|| buffer.insert(self.geometry.make_triangle(item)))
    }
}

impl TriangleSource for LevelTriangles<'_> {
    #[inline(always)]
    fn of_level(&mut self, handle: Handle) -> &Triangle {
        let unpacked = self.unpacked.get(handle.index());
        unpacked.unwrap_or_else(|| self.cache.get(self.geometry, handle.0))
    }

    #[inline(always)]
    fn triangle<'a>(&'a mut self, copies: &'a [Triangle], handle: Handle) -> &'a Triangle {
        let stored = self.unpacked.get(handle.index()).or_else(|| handle.copy_in(copies));
        stored.unwrap_or_else(|| self.cache.get(self.geometry, handle.0))
    }
}
