//! Moves within a [`Clearing`]: a flight, a stride on a flat floor, and a slide along walls there.
//!
//! Each ends in the bits that [`CharacterMover`](super::mover::CharacterMover) would give, or is
//! handed on. Which moves are made here depends on history, so no rule may live here alone.

use super::collide_and_slide::{SlideMode, Slider, Walls};
use super::fast_path::{MAX_COORDINATE, bounding_capsule};
use super::ground_following::TrialPose;
use super::ground_rules::Support;
use super::horizontal::{Outcome, judge_progress};
use super::mover::add_hit;
use crate::character::dimensions::{Dimensions, PENETRATION_TOLERANCE, POSITION_TOLERANCE};
use crate::character::report::{CollisionFlags, Ground};
use crate::character::state::Character;
use crate::collision::{
    Aabb, CharacterProxy, Clearing, ClearingKey, ClearingQuery, ColliderId, FlatFloor, Handle, Hit,
    MoveKey, Penetration, Primitive, QueryVolume, Space, Surface, Triangle, VerticalSegment,
};
use crate::math::units::{Point, Unit};
use crate::math::{Fx, Vec3};

/// A survey covers this many moves like the present one. More means more obstacles to test.
const MOVES_AHEAD: i64 = 3;

/// Why a move was not made in the clearing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Miss {
    /// The move leaves the clearing, or that was surveyed for something else.
    Outside,
    /// The fast path may make the move.
    Unsuited,
    /// Only the general controller can.
    Obstructed,
}

impl Character {
    /// False on a slope, where there is no clearing.
    #[inline(always)]
    pub(super) fn may_be_in_clearing(&self) -> bool {
        self.ground_normal.y == Fx::ONE || self.ground == Ground::Air as u8
    }

    /// Makes any move, within the character's clearing if it can.
    #[inline(never)]
    pub(super) fn move_from_clearing(
        &mut self,
        space: &mut Space,
        slot: usize,
        displacement: Vec3,
        may_survey: bool,
    ) -> CollisionFlags {
        match self.move_in_clearing(space, slot, displacement) {
            Ok(flags) => flags,
            Err(Miss::Obstructed) => self.move_unless_blocked(space, slot, displacement),
            Err(Miss::Outside) if may_survey => self.survey_and_move(space, slot, displacement),
            Err(_) => self.move_without_clearing(space, slot, displacement),
        }
    }

    /// Whether the move would be made in a clearing. Changes the space.
    #[cfg(test)]
    pub(in crate::character) fn try_clearing(
        &mut self,
        space: &mut Space,
        slot: usize,
        displacement: Vec3,
    ) -> Option<CollisionFlags> {
        self.move_in_clearing(space, slot, displacement).ok()
    }

    /// The fields that a survey reads. Those that lie side by side are packed as they lie.
    #[inline(always)]
    fn clearing_key(&self) -> ClearingKey {
        let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let bytes = [self.layer, self.is_sphere, self.rides_platforms, self.ground];
        [
            self.settled_level_stamp,
            self.radius.raw() as u64,
            self.height.raw() as u64,
            self.wanted_height.raw() as u64,
            self.skin.raw() as u64,
            self.step_height.raw() as u64,
            pair(self.mask, self.slope_cosine),
            pair(self.slope_tangent, u32::from_le_bytes(bytes)),
        ]
    }

    #[inline(always)]
    fn move_in_clearing(
        &mut self,
        space: &mut Space,
        slot: usize,
        displacement: Vec3,
    ) -> Result<CollisionFlags, Miss> {
        let clearing = space.clearing(slot);
        let changes = (self.clearing_key().into_iter().zip(clearing.key))
            .fold(self.settled_level_stamp ^ space.level_stamp(), |all, (now, then)| {
                all | now ^ then
            });
        if changes != 0 || self.has_up_changed | self.one_sided != 0 {
            return Err(Miss::Outside);
        }
        let (feet, displacement) = self.feet_and_short_move(displacement).ok_or(Miss::Unsuited)?;
        let (start, run) = (feet.raised(clearing.radius), displacement.horizontal_bound());
        let is_open = !clearing.has_obstacles() && !space.may_have_moving(self.mask);
        let (mut end, mut flags) = (start + displacement, CollisionFlags::NONE);
        if self.is_grounded() {
            end.y = start.y;
            if displacement.y > 0 || run == 0 || run > clearing.radius >> 2 {
                return Err(Miss::Unsuited);
            } else if !clearing.has_on_floor(end) {
                return Err(Miss::Outside);
            } else if !(is_open && clearing.is_over_last_floor(end)) {
                (end, flags) = self.walk_in_clearing(space, slot, start, end)?;
            }
            let clearing = space.clearing(slot);
            let (owner, step_base) = (clearing.floor_owner(), -clearing.radius - clearing.skin);
            let support =
                Support { is_walkable: true, owner, normal: Unit::UP, is_face: true, step_base };
            self.set_support(Some(support), None);
        } else {
            if !clearing.room.contains(&flight_aabb(start, displacement, run)) {
                return Err(Miss::Outside);
            } else if !is_open {
                self.fly_in_clearing(space, slot, start, end)?;
            }
            self.leave_ground();
        }
        let Clearing { length, radius, skin, .. } = *space.clearing(slot);
        self.set_feet(end.raised(-radius));
        let surface = Surface { layer: self.layer, tag: self.tag };
        let proxy = CharacterProxy { centre: end, length, radius, skin, surface, mask: self.mask };
        space.move_character(slot, proxy);
        Ok(flags)
    }

    /// Succeeds if nothing is near the path between two centres.
    #[inline(never)]
    fn fly_in_clearing(
        &self,
        space: &mut Space,
        slot: usize,
        start: Point,
        end: Point,
    ) -> Result<(), Miss> {
        let (clearing, rise) = (space.clearing(slot), end.y - start.y);
        let size = (clearing.length, clearing.radius + clearing.skin);
        let (axis, reach) =
            bounding_capsule(size, start, end - start, ((-rise).max(0), rise.max(0)));
        self.check_alone(space, slot, &axis, reach)?;
        let is_clear = space.clearing_query(slot).is_clear(axis, reach);
        if is_clear { Ok(()) } else { Err(Miss::Obstructed) }
    }

    #[inline(always)]
    fn check_alone(
        &self,
        space: &Space,
        slot: usize,
        axis: &VerticalSegment,
        reach: i64,
    ) -> Result<(), Miss> {
        if space.broad_phase().has_moving_near(slot, self.mask, axis, reach) {
            Err(Miss::Obstructed)
        } else if space.may_have_moving(self.mask) && space.has_lead(slot) {
            Err(Miss::Unsuited)
        } else {
            Ok(())
        }
    }

    /// Where a substep toward `target` ends, and what it meets.
    #[inline(never)]
    fn walk_in_clearing(
        &self,
        space: &mut Space,
        slot: usize,
        start: Point,
        target: Point,
    ) -> Result<(Point, CollisionFlags), Miss> {
        let Clearing { length, radius, skin, .. } = *space.clearing(slot);
        if space.may_have_moving(self.mask) {
            let (path, dimensions) = (target - start, Dimensions::of(self));
            let range = dimensions.walking_range(path.horizontal_bound());
            let (axis, reach) = bounding_capsule((length, radius + skin), start, path, range);
            self.check_alone(space, slot, &axis, reach)?;
        }
        let mut query = space.clearing_query(slot);
        if !query.has_floor_under(target) {
            return Err(Miss::Unsuited);
        }
        let (axis, reach) =
            (VerticalSegment { bottom: target, length }, radius + skin - PENETRATION_TOLERANCE);
        // A wall that stopped the last move will most likely stop this one.
        if !query.clearing.has_obstacles()
            || (!self.flags().contains(CollisionFlags::SIDES) && query.is_clear(axis, reach))
        {
            return Ok((target, CollisionFlags::NONE));
        }
        self.slide_in_clearing(space, slot, start, target)
    }

    #[inline(never)]
    fn slide_in_clearing(
        &self,
        space: &mut Space,
        slot: usize,
        start: Point,
        target: Point,
    ) -> Result<(Point, CollisionFlags), Miss> {
        let (dimensions, wish) = (Dimensions::of(self), target - start);
        let run = wish.horizontal_bound();
        if space.may_have_moving(self.mask) {
            let (down, up) = dimensions.walking_range(run);
            let region = dimensions.swept_aabb(start, run, down, up).quantized();
            if space.may_meet_moving(slot, self.mask, &region) {
                return Err(Miss::Unsuited);
            }
        }
        let query = space.clearing_query(slot);
        if !query.clearing.has_on_floor(start) {
            return Err(Miss::Outside);
        }
        let (mut slider, mut walls) =
            (FloorSlider { query, dimensions, centre: start, miss: None }, Walls::new());
        let end = slider.slide(target, run, SlideMode::Walk, &mut walls).map(|pose| pose.centre);
        let FloorSlider { mut query, miss, .. } = slider;
        if miss == Some(Miss::Outside) {
            return Err(Miss::Outside);
        }
        let has_moved = |&end: &Point| {
            miss.is_none()
                && (walls.is_empty() || judge_progress(end - start, wish) == Outcome::Moved)
        };
        let Some(end) = end.filter(has_moved).filter(|&end| query.has_floor_under(end)) else {
            // The same is likely on the next tick, and the blocked move cache may know it then.
            query.clearing.close();
            return Err(Miss::Obstructed);
        };
        let mut flags = CollisionFlags::NONE;
        for wall in walls.touched() {
            flags |= wall.flag(&dimensions);
            let hit = Hit::in_world(query.owner(wall.handle), &wall.contact, 0);
            add_hit(query.hits, hit);
        }
        Ok((end, flags))
    }

    #[inline(never)]
    fn survey_and_move(
        &mut self,
        space: &mut Space,
        slot: usize,
        displacement: Vec3,
    ) -> CollisionFlags {
        if !space.clearing_query(slot).clearing.skips_survey()
            && self.survey(space, slot, displacement).is_some()
        {
            return self.move_from_clearing(space, slot, displacement, false);
        }
        self.move_without_clearing(space, slot, displacement)
    }

    /// Finds the clearing for this move and the next few.
    #[inline(always)]
    fn survey(&self, space: &mut Space, slot: usize, displacement: Vec3) -> Option<()> {
        let (feet, mut path) = self.feet_and_short_move(displacement)?;
        let (dimensions, run) = (Dimensions::of(self), path.horizontal_bound());
        let is_stride = path.y <= 0 && run > 0 && dimensions.is_one_substep(run);
        let is_suited = match self.ground_collider() {
            None => true,
            Some(ground) => {
                self.is_grounded() && is_stride && matches!(ground, ColliderId::Level(_))
            }
        };
        if !(is_suited && self.is_settled_capsule(space) && feet.is_within(MAX_COORDINATE)) {
            return None;
        }
        let was_stopped = self.flags().contains(CollisionFlags::SIDES);
        let key = MoveKey {
            displacement,
            level_stamp: space.level_stamp(),
            character: bytemuck::cast_ref(self),
        };
        if was_stopped && space.knows_blocked_move(slot, key) {
            return None;
        }
        let Dimensions { length, radius, outer_radius, min_walkable_y, .. } = dimensions;
        let centre = feet.raised(radius);
        let (floor, aside, height) = if self.is_grounded() {
            path.y = 0;
            // As high as the ground search of any substep goes.
            let climb = dimensions.max_rise(dimensions.max_substep());
            let floor = FlatFloor {
                height: centre.y - outer_radius,
                min_normal_y: min_walkable_y,
                highest_point: centre.y + climb + dimensions.step_height,
            };
            // A slide may turn any way.
            let aside = if was_stopped { run } else { 0 };
            (Some(floor), aside, climb + length.max(dimensions.step_height))
        } else {
            (None, run / 2, length)
        };
        let Aabb { min, max } = Aabb::of_line(centre, centre + path.map(|it| it * MOVES_AHEAD), 0)
            .grown(Point::new(aside, 0, aside));
        let volume =
            QueryVolume::new(min, max.raised(height), outer_radius + 2 * POSITION_TOLERANCE);
        let mut query = space.clearing_query(slot);
        let Some(Aabb { min, max }) = query.survey((slot, self.mask, &path), &volume, floor) else {
            query.clearing.close();
            return None;
        };
        let (min, max) = (
            min.map(|each| each.max(-MAX_COORDINATE)),
            max.raised(-height).map(|each| each.min(MAX_COORDINATE)),
        );
        let clearing = query.clearing;
        clearing.room = Aabb { min: if floor.is_some() { min.with_y(centre.y) } else { min }, max };
        clearing.key = self.clearing_key();
        (clearing.length, clearing.radius, clearing.skin) = (length, radius, outer_radius - radius);
        Some(())
    }
}

/// Around every centre that the [`bounding_capsule`] of a flight stands for.
#[inline(always)]
fn flight_aabb(start: Point, displacement: Point, run: i64) -> Aabb {
    let halfway = start + displacement.map(|each| each >> 1);
    let (aside, end_y) = (Point::splat(run >> 1), start.y + displacement.y);
    Aabb {
        min: (halfway - aside).with_y(start.y.min(end_y)),
        max: (halfway + aside).with_y(start.y.max(end_y)),
    }
}

/// A character that slides on the flat floor of its clearing.
struct FloorSlider<'a> {
    query: ClearingQuery<'a>,
    dimensions: Dimensions,
    centre: Point,
    /// Set once a pose has needed more than the clearing knows. The slide's result is then void.
    miss: Option<Miss>,
}

impl FloorSlider<'_> {
    /// Whether the general controller might take a penetrated obstacle for a step or a ledge.
    #[inline(never)]
    fn may_be_step(&self, handle: Handle, trial: Point, distance: i64) -> bool {
        let highest = trial.y + self.dimensions.walking_range(distance).1;
        let hit =
            self.primitive(handle, &mut None).drop_sphere(trial, self.dimensions.outer_radius);
        hit.is_some_and(|hit| hit.height > trial.y && hit.height <= highest)
    }
}

impl Slider for FloorSlider<'_> {
    #[inline(always)]
    fn dimensions(&self) -> &Dimensions {
        &self.dimensions
    }

    #[inline(always)]
    fn centre(&self) -> Point {
        self.centre
    }

    #[inline(always)]
    fn place(
        &mut self,
        trial: Point,
        distance: i64,
        _: SlideMode,
    ) -> (TrialPose, Option<Penetration>) {
        // Level ground tilts no constraint plane, so the pose needs no contact with it.
        let pose = TrialPose { centre: trial, ground_contact: None };
        if !self.query.clearing.has_on_floor(trial) {
            self.miss = Some(Miss::Outside);
            return (pose, None);
        }
        let axis = VerticalSegment { bottom: trial, length: self.dimensions.length };
        let obstacle = self.query.deepest_penetration(&axis, self.dimensions.clear_distance());
        let may_be_step = |it: &Penetration| {
            it.contact.normal.y() > 0 && self.may_be_step(it.handle, trial, distance)
        };
        if obstacle.as_ref().is_some_and(may_be_step) || !self.query.has_floor_under(trial) {
            self.miss = Some(Miss::Obstructed);
            return (pose, None);
        }
        (pose, obstacle)
    }

    #[inline(always)]
    fn can_reach(&mut self, _: Point) -> bool {
        self.miss.is_none()
    }

    #[inline(always)]
    fn primitive<'a>(&'a self, handle: Handle, buffer: &'a mut Option<Triangle>) -> Primitive<'a> {
        Primitive::Triangle(self.query.triangle(handle, buffer))
    }
}
