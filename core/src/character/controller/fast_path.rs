//! The fast path, for the moves that make up most ticks: standing, one substep on open ground, and
//! a flight past nothing.
//!
//! Each ends in the bits that [`CharacterMover`](super::mover::CharacterMover) would give, at a
//! fraction of the cost, or declines and changes nothing. Both follow `ground_rules.rs`. Whether
//! the fast path declines depends on state alone.

use super::ground_rules::{ReachRule, Support};
use super::one_sided::OVERLAP_TOLERANCE;
use crate::character::dimensions::{Dimensions, POSITION_TOLERANCE};
use crate::character::report::{CollisionFlags, Ground};
use crate::character::state::Character;
use crate::collision::{
    Candidates, Contact, DropHit, DropRange, QueryVolume, Space, Triangle, TriangleSource,
    VerticalSegment,
};
use crate::math::units::{METRE, Point, Unit, WORLD_EDGE, round_off};
use crate::math::{Fx, Vec3};

/// The longest move along each axis. A power of two.
const MAX_DISTANCE: i64 = 8 * METRE;
/// A move that starts within this cannot reach the edge of the world.
const MAX_COORDINATE: i64 = WORLD_EDGE - 64 * METRE;
/// An `Fx` has this many more bits than a length.
const FINE_BITS: u32 = 8;

/// A move that the fast path may be able to make. Lengths are in 2^-24 m.
struct FastPath<'a> {
    character: &'a Character,
    dimensions: Dimensions,
    slot: usize,
    /// The centre of the lower cap.
    centre: Point,
    displacement: Point,
    /// An upper bound on the horizontal distance.
    run: i64,
}

impl Character {
    /// Makes the move, or returns `None` and changes nothing.
    #[inline(always)]
    pub(in crate::character) fn try_fast_path(
        &mut self,
        space: &mut Space,
        slot: usize,
        displacement: Vec3,
    ) -> Option<()> {
        // Packed and one-sided triangles take work in mid-move, for which every level would pay in
        // spilled registers. So they have a copy of the code to themselves.
        if !space.has_plain_level() {
            return self.fast_move::<false>(space, slot, displacement);
        }
        self.fast_move::<true>(space, slot, displacement)
    }

    #[inline(never)]
    fn fast_move<const IS_PLAIN: bool>(
        &mut self,
        space: &mut Space,
        slot: usize,
        displacement: Vec3,
    ) -> Option<()> {
        // Each arm makes its own `FastPath`, and so works out only the measurements that it needs.
        match self.ground() {
            Ground::Air => {
                let fast_path = FastPath::of(self, space, slot, displacement)?;
                let (dimensions, centre) =
                    (fast_path.dimensions, fast_path.fly::<IS_PLAIN>(space)?);
                self.leave_ground();
                self.finish_fast_move(space, slot, &dimensions, centre);
            }
            Ground::Walkable => {
                let fast_path = FastPath::of(self, space, slot, displacement)?;
                let (dimensions, (centre, support)) =
                    (fast_path.dimensions, fast_path.walk::<IS_PLAIN>(space)?);
                self.set_support(Some(support), None);
                self.finish_fast_move(space, slot, &dimensions, centre);
            }
            Ground::Steep => return None,
        }
        Some(())
    }

    /// For a point in the world.
    #[inline(always)]
    fn set_feet(&mut self, Point { x, y, z }: Point) {
        let metres = |length: i64| Fx::from_raw(length << FINE_BITS);
        self.position = Vec3::new(metres(x), metres(y), metres(z));
    }

    /// The position and a move from there, if the first takes no rounding and the second is short.
    #[inline(always)]
    fn feet_and_short_move(&self, displacement: Vec3) -> Option<(Point, Point)> {
        let raw = |Vec3 { x, y, z }| Point::new(x.raw(), y.raw(), z.raw());
        let (position, displacement) = (raw(self.position), raw(displacement));
        let shifted = displacement.map(|each| each.wrapping_add(MAX_DISTANCE << FINE_BITS));
        let is_plain = (position.x | position.y | position.z).trailing_zeros() >= FINE_BITS
            && (shifted.x | shifted.y | shifted.z) as u64 >> FINE_BITS < 2 * MAX_DISTANCE as u64;
        is_plain.then(|| {
            (
                position.map(|each| each >> FINE_BITS),
                displacement.map(|each| round_off(each, FINE_BITS)),
            )
        })
    }

    /// Whether the character is a capsule that is clear of the level, and has nothing to do but move.
    #[inline(always)]
    fn is_settled_capsule(&self, space: &Space) -> bool {
        self.is_sphere | self.has_up_changed | self.one_sided == 0
            && self.settled_level_stamp == space.level_stamp()
            && self.wanted_height == self.height
    }

    #[inline(always)]
    fn finish_fast_move(
        &mut self,
        space: &mut Space,
        slot: usize,
        dimensions: &Dimensions,
        centre: Point,
    ) {
        self.set_feet(centre.raised(-dimensions.radius));
        space.move_character(slot, dimensions.proxy_at(centre, self));
    }
}

impl<'a> FastPath<'a> {
    /// `None` unless the character is a capsule that is where its last move left it.
    #[inline(always)]
    fn of(
        character: &'a Character,
        space: &Space,
        slot: usize,
        displacement: Vec3,
    ) -> Option<Self> {
        // A wall that stopped the last move will most likely stop this one.
        if character.flags & CollisionFlags::SIDES.0 != 0 || !character.is_settled_capsule(space) {
            return None;
        }
        let (feet, displacement) = character.feet_and_short_move(displacement)?;
        if !feet.is_within(MAX_COORDINATE) {
            return None;
        }
        let dimensions = Dimensions::of(character);
        let centre = feet.raised(dimensions.radius);
        Some(Self {
            character,
            dimensions,
            slot,
            centre,
            displacement,
            run: displacement.horizontal_bound(),
        })
    }

    /// Where the centre ends, if nothing is near its path.
    #[inline(always)]
    fn fly<const IS_PLAIN: bool>(&self, space: &mut Space) -> Option<Point> {
        let rise = self.displacement.y;
        let (axis, reach) = self.bounding_capsule(((-rise).max(0), rise.max(0)));
        if self.has_moving_near(space, &axis, reach) {
            return None;
        }
        let (candidates, mut level) = space.select(
            self.slot,
            self.character.mask,
            &QueryVolume::around(&axis, reach),
            &self.displacement,
        )?;
        let is_clear = if IS_PLAIN {
            candidates.is_clear(&mut level.unpacked, &axis, reach)
        } else {
            candidates.is_clear(&mut level, &axis, reach)
        };
        is_clear.then(|| self.centre + self.displacement)
    }

    /// Where the centre ends and on what, if the highest ground there is a slope and is clear.
    #[inline(always)]
    fn walk<const IS_PLAIN: bool>(&self, space: &mut Space) -> Option<(Point, Support)> {
        let Self { dimensions, centre, displacement, run, .. } = *self;
        if displacement.y > 0 || !dimensions.is_one_substep(run) {
            return None;
        } else if run == 0 {
            return self.stand(space).map(|support| (centre, support));
        }
        let (path, (down, up)) = (displacement.with_y(0), dimensions.walking_range(run));
        let (axis, reach) = self.bounding_capsule((down, up));
        if self.has_moving_near(space, &axis, reach) {
            return None;
        }
        let trial = centre + path;
        let range = dimensions.ground_search(centre.y, &self.character.support(None)?, path, run);
        let volume = range.volume(trial, dimensions.outer_radius);
        let has_one_sided = space.may_have_one_sided();
        let (candidates, mut level) =
            space.select(self.slot, self.character.mask, &volume, &path)?;
        let (surface, hit) = if IS_PLAIN {
            self.ground_at(trial, range, candidates, &mut level.unpacked)?
        } else {
            let start = VerticalSegment { bottom: centre, length: dimensions.length };
            let radius = dimensions.outer_radius - OVERLAP_TOLERANCE;
            if has_one_sided && !candidates.all_face(&mut level, &start, radius) {
                return None;
            }
            self.ground_at(trial, range, candidates, &mut level)?
        };
        Some((trial.with_y(hit.height), support_on(surface, &hit, space)))
    }

    /// The normal and the collider of the ground among the selected triangles, and the hit on it.
    #[inline(always)]
    fn ground_at(
        &self,
        trial: Point,
        range: DropRange,
        candidates: &mut Candidates,
        level: &mut impl TriangleSource,
    ) -> Option<((Unit, u32), DropHit)> {
        let dimensions = &self.dimensions;
        let point = trial.raised(-dimensions.outer_radius);
        if range.lowest == trial.y
            && let Some(collider) = candidates.floor_under(level, point, dimensions.min_walkable_y)
        {
            let contact = Contact { point, normal: Unit::UP, on_face: true };
            return Some(((Unit::UP, collider), DropHit { height: trial.y, contact }));
        }
        let (handle, hit) =
            candidates
                .highest_drop_hit(level, (trial, dimensions.outer_radius), range, |_| true)?;
        let axis = VerticalSegment { bottom: trial.with_y(hit.height), length: dimensions.length };
        if !self.is_plain_slope(&hit)
            || !candidates.is_clear(level, &axis, dimensions.clear_distance())
        {
            return None;
        }
        let Triangle { normal, collider, .. } = *level.of_level(handle);
        Some(((normal, collider), hit))
    }

    /// The ground that a standing character keeps, if that is static and nothing that moves is
    /// near.
    #[inline(always)]
    fn stand(&self, space: &Space) -> Option<Support> {
        let support = self.character.support(None)?;
        let (dimensions, centre) = (self.dimensions, self.centre);
        let aabb = move || dimensions.aabb_at(centre).quantized();
        let is_alone = !space.broad_phase().has_moving_in(self.slot, self.character.mask, aabb);
        (is_alone && support.is_static()).then_some(support)
    }

    /// Whether a drop hit is ground by the rules that need no probe.
    #[inline(always)]
    fn is_plain_slope(&self, hit: &DropHit) -> bool {
        let (dimensions, centre_y) = (&self.dimensions, self.centre.y);
        let step_base = centre_y + self.character.step_base();
        let rule = ReachRule::new(dimensions, centre_y, self.run, Some(step_base));
        rule.allows_slope(hit)
            && (hit.height - centre_y).abs() <= dimensions.max_unchecked_rise()
            && (dimensions.is_plain_ground(centre_y, hit) || rule.allows_step(hit))
    }

    /// The axis and the radius of a capsule that holds every pose of the move, going up to `down` lower
    /// or `up` higher.
    #[inline(always)]
    fn bounding_capsule(&self, (down, up): (i64, i64)) -> (VerticalSegment, i64) {
        let Self { dimensions, centre, displacement, run, .. } = *self;
        let (halfway, length) = (centre + displacement.map(|each| each >> 1), dimensions.length);
        (
            VerticalSegment { bottom: halfway.with_y(centre.y - down), length: length + down + up },
            dimensions.outer_radius + (run >> 1) + 2 * POSITION_TOLERANCE,
        )
    }

    #[inline(always)]
    fn has_moving_near(&self, space: &Space, axis: &VerticalSegment, reach: i64) -> bool {
        space.broad_phase().has_moving_near(self.slot, self.character.mask, axis, reach)
    }
}

/// The support of a walkable triangle of the level, given by its normal and its collider.
#[inline(always)]
fn support_on((normal, collider): (Unit, u32), hit: &DropHit, space: &Space) -> Support {
    Support::on_walkable(space.broad_phase().level().owner(collider), normal, hit)
}
