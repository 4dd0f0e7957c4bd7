//! Draws numbers, shapes and settings from a fuzzer's bytes.

use arbitrary::{Arbitrary, Unstructured};
use lockstride::character::{CharacterSettings, CharacterShape};
use lockstride::collision::{CombineMode, Material, Shape};
use lockstride::math::Fx;
use support::oracle::Obstacle;
use support::shorthand::{V, fx, vec3};

/// The grid that vertices snap to, in metres.
const SNAP: f64 = 1.0 / 65_536.0;

/// Gives zeros once the bytes have run out.
pub(crate) struct FuzzInput<'a>(Unstructured<'a>);

impl<'a> FuzzInput<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(Unstructured::new(bytes))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn any<T: Arbitrary<'a> + Default>(&mut self) -> T {
        self.0.arbitrary().unwrap_or_default()
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0.choose_index(bound).unwrap_or(0)
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Up to `count` bytes.
    pub(crate) fn bytes(&mut self, count: usize) -> &'a [u8] {
        self.0.bytes(count.min(self.0.len())).unwrap_or_default()
    }

    /// Mostly a few metres, and at times anything that an `Fx` holds.
    pub(crate) fn fx(&mut self) -> Fx {
        match self.below(32) {
            28 => self.pick(&[Fx::MAX, Fx::MIN, Fx::from_raw(1), Fx::from_int(32_000)]),
            29 => Fx::from_raw(self.any::<i64>() >> self.below(64)),
            30 | 31 => fx(self.within(8.0)),
            quarters => Fx::from_ratio(quarters as i32 - if quarters < 20 { 0 } else { 28 }, 4),
        }
    }

    /// Half of these lie on a coarse grid and more a hair off it, since geometry goes wrong where
    /// things only just meet.
    pub(crate) fn within(&mut self, reach: f64) -> f64 {
        let (coarse, step) = (f64::from(self.any::<i8>() / 8), reach / 16.0);
        coarse * step
            + match self.any::<u8>() {
                ..128 => 0.0,
                nudge @ 128..160 => (f64::from(nudge) - 144.0) * SNAP,
                share => f64::from(share - 160) / 96.0 * step,
            }
    }

    /// From 2% of `most` to about all of it.
    pub(crate) fn size(&mut self, most: f64) -> f64 {
        self.within(most).abs().max(most / 50.0)
    }

    pub(crate) fn point(&mut self, reach: f64) -> V {
        [(); 3].map(|()| self.within(reach))
    }

    fn degrees(&mut self) -> f64 {
        match self.below(8) {
            0..4 => 0.0,
            4 => self.pick(&[30.0, 45.0, 60.0, 85.0, 90.0, 180.0, -45.0, 0.01]),
            _ => self.within(180.0),
        }
    }

    /// Any kind of shape, about `size` across, anywhere within `reach`.
    pub(crate) fn obstacle(&mut self, size: f64, reach: f64) -> Obstacle {
        let shape = self.shape(size).unwrap_or_else(|| Obstacle::block([0.0; 3], [size / 2.0; 3]));
        let [x, y, z] = self.point(reach);
        shape.at([x, y / 2.0, z]).turned([(); 3].map(|()| self.degrees()))
    }

    /// An [`obstacle`](Self::obstacle), half of which have a material.
    pub(crate) fn solid(&mut self, size: f64, reach: f64) -> Obstacle {
        let (obstacle, mut material) = (self.obstacle(size, reach), Material::DEFAULT);
        if self.any() {
            let modes = [CombineMode::GeometricMean, CombineMode::Multiply, CombineMode::Maximum];
            material.friction = self.pick(&[None, Some(0.0), Some(10.0)]).map(fx);
            material.restitution = self.pick(&[None, Some(1.0)]).map(fx);
            [material.friction_combine, material.restitution_combine] =
                [(); 2].map(|()| self.pick(&modes));
            let speed = self.pick(&[0.0, 1.0, 3.0]) * size;
            material.surface_velocity = vec3(self.point(speed.min(99.0)));
            material.is_one_sided = self.any();
            // Round shapes, and some others, cannot be one-sided.
            material.is_one_sided &= obstacle.collider().with_material(material).is_ok();
        }
        obstacle.made_of(material)
    }

    fn shape(&mut self, size: f64) -> Option<Obstacle> {
        Some(match self.below(7) {
            0 | 1 => Obstacle::block([0.0; 3], [(); 3].map(|()| self.size(size))),
            2 => {
                let radius = self.size(0.4 * size);
                Obstacle::capsule(radius, radius * self.pick(&[2.0, 3.0, 6.0]))
            }
            3 => {
                let points = [(); 5].map(|()| self.point(size / 2.0));
                Shape::convex_hull(&points.map(vec3)).ok()?;
                Obstacle::hull(&points)
            }
            4 | 5 => {
                let vertices = [(); 4].map(|()| vec3(self.point(size / 2.0)));
                Obstacle::shell(Shape::mesh(&vertices, &[[0, 1, 2], [0, 2, 3]]).ok()?)
            }
            _ => {
                let heights = [(); 9].map(|()| fx(self.within(size / 4.0)));
                let holes = &[1][..self.below(2)];
                Obstacle::shell(Shape::heightfield(&heights, 3, [fx(size / 2.0); 2], holes).ok()?)
            }
        })
    }

    /// Always within the limits, for a `scale` from 0.05 to 8.
    pub(crate) fn character(&mut self, scale: f64) -> CharacterSettings {
        let (mut it, radius) =
            (CharacterSettings::default(), self.pick(&[0.5, 0.25, 0.3, 0.6]) * scale);
        it.shape =
            if self.below(4) == 3 { CharacterShape::Sphere } else { CharacterShape::Capsule };
        (it.radius, it.height) = (fx(radius), fx(radius * self.pick(&[4.0, 2.0, 3.0, 4.1])));
        it.skin = fx(radius * self.pick(&[0.04, 0.0, 0.3, 1.0]));
        it.step_height = fx(radius * self.pick(&[0.6, 0.0, 1.0, 1.9]));
        it.snap_distance = fx(radius * self.pick(&[0.6, 0.0, 4.0]));
        it.slope_limit = fx(self.pick(&[45.0, 0.0, 30.0, 60.0, 90.0]));
        it.rides_platforms = self.below(8) < 7;
        it
    }
}
