//! A polytope's face planes in lanes, for ruling out most faces at once. Heights here are in steps of
//! 2^-22 m, and good to a few.

use lockstride_simd::{Column, Kernel, Lanes, WIDTH, dispatch};

use super::hull::MAX_FACES;
use crate::math::units::{Point, Unit};

/// More than the rounding of a height.
const SLACK: i32 = 4;
/// Points are held within this, and so are the heights that they are tested for: 128 m.
const RANGE: i64 = 1 << 29;

/// The planes of up to eight faces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Planes {
    normals: [Column; 3],
    levels: Column,
    /// The cosine of half the sharpest bend at any of the face's edges, in steps of 2^-30.
    cosines: Column,
}

impl Planes {
    /// No point is over any of these.
    pub(super) const NONE: Self =
        Self { normals: [[0; WIDTH]; 3], levels: [i32::MAX; WIDTH], cosines: [0; WIDTH] };

    /// `level` is how far along the normal the plane lies, in steps of 2^-24 m.
    #[inline]
    pub(super) const fn set(&mut self, lane: usize, (normal, level): (Unit, i64), cosine: i32) {
        let [x, y, z] = &mut self.normals;
        (x[lane], y[lane], z[lane]) = (normal.x() as i32, normal.y() as i32, normal.z() as i32);
        self.cosines[lane] = cosine;
        self.set_level(lane, level);
    }

    #[inline]
    pub(super) const fn set_level(&mut self, lane: usize, level: i64) {
        self.levels[lane] = (level >> 2) as i32;
    }

    #[inline(always)]
    fn heights<L: Lanes>(&self, point: [i32; 3], first: usize) -> L {
        let [x, y, z] = &self.normals;
        let sum = L::load(x, first).times(L::splat(point[0]))
            + L::load(y, first).times(L::splat(point[1]))
            + L::load(z, first).times(L::splat(point[2]));
        L::narrow::<30>(sum) - L::load(&self.levels, first)
    }
}

/// A bit for each face.
pub(super) struct FaceSet([u8; MAX_FACES.div_ceil(WIDTH)]);

impl FaceSet {
    const EMPTY: Self = Self([0; _]);

    #[inline(always)]
    pub(super) fn keep_common(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
    }

    #[inline(always)]
    pub(super) const fn contains(&self, face: u16) -> bool {
        self.0[face as usize / WIDTH % MAX_FACES.div_ceil(WIDTH)] >> (face as usize % WIDTH) & 1
            != 0
    }

    /// A bit for each remainder that a face's index leaves by 64.
    #[inline]
    pub(super) fn folded(&self) -> u64 {
        self.0.as_chunks().0.iter().fold(0, |all, &bytes| all | u64::from_le_bytes(bytes))
    }

    /// Visits those among the first `count` faces in order, until one gives `None`.
    #[inline(always)]
    pub(super) fn try_each(
        &self,
        count: usize,
        mut visit: impl FnMut(usize) -> Option<()>,
    ) -> Option<()> {
        for (start, &bytes) in (0..count).step_by(64).zip(self.0.as_chunks().0) {
            let mut bits =
                u64::from_le_bytes(bytes) & u64::MAX >> (start + 64).saturating_sub(count);
            while bits != 0 {
                visit(start + bits.trailing_zeros() as usize)?;
                bits &= bits - 1;
            }
        }
        Some(())
    }
}

fn coarse(point: Point) -> Option<[i32; 3]> {
    let Point { x, y, z } = point.map(|each| each >> 2);
    point.is_within(RANGE << 2).then_some([x as i32, y as i32, z as i32])
}

/// At least the faces that a point is more than some height in front of.
#[inline]
pub(super) fn faces_under(planes: &[Planes], over: (Point, i64)) -> FaceSet {
    find_faces::<false>(planes, over, 0)
}

/// At least one face of each edge that a point is more than some height beyond, along any direction
/// between its faces' normals. An edge may lie `tolerance` behind their planes.
#[inline]
pub(super) fn faces_beside_edges(planes: &[Planes], over: (Point, i64), tolerance: i64) -> FaceSet {
    find_faces::<true>(planes, over, tolerance)
}

#[inline]
fn find_faces<const ARCS: bool>(
    planes: &[Planes],
    (point, height): (Point, i64),
    tolerance: i64,
) -> FaceSet {
    let mut faces = FaceSet::EMPTY;
    match coarse(point).filter(|_| height > -RANGE << 2) {
        Some(point) => {
            let (height, slack) =
                ((height >> 2).min(RANGE) as i32, (tolerance >> 2) as i32 + SLACK);
            dispatch(Under::<ARCS> { planes, point, height, slack, faces: &mut faces });
        }
        None => faces.0.fill(u8::MAX),
    }
    faces
}

/// About the face that a point is furthest in front of.
#[inline]
pub(super) fn highest_face(planes: &[Planes], point: Point) -> usize {
    let mut best = [i32::MIN; WIDTH];
    dispatch(Highest { planes, point: coarse(point).unwrap_or_default(), best: &mut best });
    (best.into_iter().fold(i32::MIN, i32::max) & INDEX_BITS) as usize
}

struct Under<'a, const ARCS: bool> {
    planes: &'a [Planes],
    point: [i32; 3],
    height: i32,
    slack: i32,
    faces: &'a mut FaceSet,
}

impl<const ARCS: bool> Kernel for Under<'_, ARCS> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        for (planes, bits) in self.planes.iter().zip(&mut self.faces.0) {
            for step in 0..WIDTH / L::COUNT {
                let (first, mut least) = (step * L::COUNT, L::splat(self.height));
                // In the middle of an arc a height is at most the greater at its ends, over the cosine.
                if ARCS {
                    least =
                        L::narrow::<30>(least.times(L::load(&planes.cosines, first))).min(least);
                }
                let heights = planes.heights::<L>(self.point, first);
                *bits |= (heights.exceeds(least - L::splat(self.slack)).bits() << first) as u8;
            }
        }
    }
}

/// A face's index rides in these bits of its height, so that the search is one maximum.
const INDEX_BITS: i32 = MAX_FACES.next_power_of_two() as i32 - 1;

struct Highest<'a> {
    planes: &'a [Planes],
    point: [i32; 3],
    best: &'a mut Column,
}

impl Kernel for Highest<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        for step in 0..WIDTH / L::COUNT {
            let (first, mut best) = (step * L::COUNT, L::splat(i32::MIN));
            let mut indices = L::load(&[0, 1, 2, 3, 4, 5, 6, 7], first);
            for planes in self.planes {
                let heights = planes.heights::<L>(self.point, first);
                best = best.max(heights.and(L::splat(!INDEX_BITS)).or(indices));
                indices = indices + L::splat(WIDTH as i32);
            }
            best.store(self.best, first);
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::math::Rng;
    use crate::math::units::METRE;

    #[test]
    fn no_face_is_missed_and_few_are_added() {
        let mut random = Rng::new(1);
        for count in [1, 7, 8, 64, 65, MAX_FACES] {
            let mut face =
                |_| (Unit::of(random.direction()).unwrap(), random.below(1 << 28) as i64);
            let faces: Vec<_> = (0..count).map(&mut face).collect();
            let mut planes = alloc::vec![Planes::NONE; count.div_ceil(WIDTH)];
            (0..count).for_each(|at| planes[at / WIDTH].set(at % WIDTH, faces[at], 0));
            for _ in 0..100 {
                let point = Point::of(random.direction() * random.next_fx() * 100);
                let height_of = |at: usize| point.along(faces[at].0) - faces[at].1;
                let bar = height_of(random.below(count as u64) as usize) - 1;
                let mut found = Vec::new();
                faces_under(&planes, (point, bar)).try_each(count, |at| {
                    found.push(at);
                    Some(())
                });
                assert!((0..count).all(|at| height_of(at) <= bar || found.contains(&at)));
                assert!(found.iter().all(|&at| height_of(at) > bar - 64));
                let highest = height_of(highest_face(&planes, point));
                assert!((0..count).all(|at| height_of(at) < highest + METRE / 4096));
            }
        }
    }
}
