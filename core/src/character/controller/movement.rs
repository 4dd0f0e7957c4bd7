//! The steps of a move, in order: shrink, depenetrate, grow, then go up, sideways and down.

use super::depenetration::Clearance;
use super::mover::CharacterMover;
use crate::character::dimensions::{Dimensions, PENETRATION_TOLERANCE, POSITION_TOLERANCE};
use crate::character::report::{CollisionFlags, Moved};
use crate::character::state::Character;
use crate::collision::{CharacterFilter, ObstacleFilter, Space};
use crate::math::Vec3;
use crate::math::units::{METRE, Point};

/// The longest move through the air that is first tried in one piece.
const FREE_FLIGHT: i64 = 8 * METRE;

impl Character {
    /// Moves by `displacement` as far as the space allows, like Unity's `Move`. It adds no gravity.
    ///
    /// The character goes up, then sideways, then down. It slides along walls, follows walkable
    /// ground without losing horizontal speed, takes steps, and never ends inside anything unless it
    /// says [`CRUSHED`](CollisionFlags::CRUSHED). Any upward part leaves the ground. Each of the
    /// three legs stops after 16,384 radii.
    #[inline(always)]
    pub fn move_by<'a>(&mut self, space: &'a mut Space, displacement: Vec3) -> Moved<'a> {
        let before = self.position;
        self.perform_move(space, displacement);
        self.moved_from(before, space)
    }

    /// The report of the move just made. It is separate from the move, so that it costs only what
    /// the caller reads.
    #[inline(always)]
    pub(in crate::character) fn moved_from<'a>(&self, before: Vec3, space: &'a Space) -> Moved<'a> {
        Moved { displacement: self.position - before, flags: self.flags(), hits: space.move_hits() }
    }

    pub(super) fn perform_move(&mut self, space: &mut Space, displacement: Vec3) {
        space.clear_move_hits();
        let slot = self.slot_in(space);
        space.prefetch_after(slot);
        let flags = match self.try_fast_path(space, slot, displacement) {
            Some(()) => CollisionFlags::NONE,
            None => self.move_unless_blocked(space, slot, displacement),
        };
        self.end_move(flags);
    }

    #[inline(always)]
    pub(in crate::character) fn end_move(&mut self, mut flags: CollisionFlags) {
        if self.is_grounded() {
            flags |= CollisionFlags::BELOW;
        }
        if self.was_crushed != 0 {
            flags |= CollisionFlags::CRUSHED;
        }
        (self.flags, self.was_crushed, self.carried) = (flags.0, 0, Vec3::ZERO);
        self.is_conveyed = 0;
    }

    /// Pushes the character clear of whatever it overlaps and finds its ground again, without a
    /// move. Use it when something has appeared on a character that will not move in this tick.
    #[doc(alias("depenetrate"))]
    pub fn settle(&mut self, space: &mut Space) {
        let clearance = self.with_mover(space, |mover, _| {
            let clearance = mover.depenetrate();
            if clearance != Clearance::Stuck {
                mover.find_ground();
            }
            clearance
        });
        self.set_crushed(clearance != Clearance::Clear);
    }

    pub(in crate::character) const fn set_crushed(&mut self, is_crushed: bool) {
        self.flags &= !CollisionFlags::CRUSHED.0;
        if is_crushed {
            self.flags |= CollisionFlags::CRUSHED.0;
        }
    }

    /// Tells the space where the character is, and changes nothing else. Call it after creating a
    /// character or copying one back, so that other characters and queries meet it.
    pub fn sync(&self, space: &mut Space) {
        space.set_character(self.id, self.proxy());
    }

    /// Replaces `triggers` with the ids of the triggers that the character overlaps, in order.
    ///
    /// A trigger notices a character whose mask has the trigger's layer.
    pub fn triggers(&self, space: &Space, triggers: &mut alloc::vec::Vec<u64>) {
        space.triggers_touching(self.id, &self.proxy(), triggers);
    }
}

impl CharacterMover<'_> {
    pub(in crate::character) fn move_by(&mut self, character: &mut Character, displacement: Point) {
        let displacement = self.within_world(displacement);
        let Point { x, y: rise, z } = self.local_offset(displacement);
        // Rounding in a tilted frame gives a horizontal move a trace of rise, which would leave the
        // ground. So that is dropped.
        let rise = if self.query.transform.is_some() && rise.abs() < PENETRATION_TOLERANCE {
            0
        } else {
            rise
        };
        let sideways = Point::new(x, 0, z);
        let on_level = self.support.is_none_or(|support| support.is_static());

        self.begin_trace();
        self.shrink(character);
        let is_known_clear = self.is_settled && character.wanted_height <= character.height;
        self.query.travel = Some(if self.ground().is_some() {
            sideways.with_y(rise.max(0))
        } else {
            sideways.with_y(rise)
        });
        if self.look_ahead(sideways, rise, character.has_up_changed != 0)
            && is_known_clear
            && self.commit(self.centre + sideways.with_y(rise), None)
        {
            return;
        }
        let (is_new, has_up_changed) =
            (!self.is_settled, core::mem::take(&mut character.has_up_changed) != 0);
        let may_overlap = !is_known_clear || self.query.has_moving();
        let put_at = self.centre;
        let has_room = !may_overlap || self.depenetrate_and_grow(character);
        if self.centre != put_at {
            self.record_depenetration(is_new);
        }
        if !has_room {
            return;
        } else if is_new && rise <= 0 && self.ground().is_none() {
            self.land_if_touching();
        }

        let start = self.centre;
        let is_clinging = (-POSITION_TOLERANCE..=0).contains(&rise)
            && self.support.is_some_and(|support| !support.is_walkable);
        if rise > 0 {
            self.move_vertically(rise);
        }
        if sideways != Point::ZERO {
            if may_overlap && self.carries_a_character() {
                self.query.set_filter(ObstacleFilter {
                    characters: CharacterFilter::IgnoreSkinOnTop,
                    ..ObstacleFilter::ALL
                });
            }
            self.move_horizontally(sideways, rise > 0);
            if self.centre == start && rise < 0 {
                self.leave_pocket(sideways, -rise);
            }
        }
        if (may_overlap || has_up_changed || !on_level) && self.centre == start && rise <= 0 {
            self.find_ground();
        }
        if rise < 0 {
            self.move_vertically(rise);
        }
        if is_clinging && self.support.is_none() {
            self.cling();
        }
        if self.trace.is_on && self.centre == put_at + sideways.with_y(rise) {
            self.straighten_trace(put_at);
        }
    }

    fn carries_a_character(&self) -> bool {
        self.is_settled && self.query.transform.is_none() && self.query.has_character_on_top()
    }

    /// Shortens a move that would leave the world.
    fn within_world(&mut self, displacement: Point) -> Point {
        let position = self.position_at(self.centre);
        if (position + displacement).is_in_world() {
            return displacement;
        }
        self.flags |= CollisionFlags::WORLD_EDGE;
        (position + displacement).clamped_to_world() - position
    }

    /// Gathers candidates once for the whole of an ordinary move. True if the character is in the
    /// air with nothing near its path.
    fn look_ahead(&mut self, sideways: Point, rise: i64, has_up_changed: bool) -> bool {
        let (run, is_grounded) = (sideways.horizontal_bound(), self.ground().is_some());
        let is_idle = run == 0 && (rise == 0 || (rise < 0 && is_grounded));
        if is_idle
            && self.is_settled
            && !self.query.has_moving_near(&self.dimensions.aabb_at(self.centre))
        {
            return false;
        }
        // A grounded character falls only if it walks off an edge, and gathers again then.
        let rise = if is_grounded { rise.max(0) } else { rise };
        let is_short = run.max(rise.abs()) <= 2 * self.dimensions.max_substep();
        if !is_short && (is_grounded || run.max(rise.abs()) > FREE_FLIGHT) {
            self.query.ensure_gathered(&self.dimensions.aabb_at(self.centre));
            return false;
        }
        let (down, up) = self.vertical_range(run.min(self.dimensions.max_substep()));
        let aside = if is_short { run + rise.abs() } else { run };
        let region =
            self.dimensions.swept_aabb(self.centre, aside, down - rise.min(0), up + rise.max(0));
        self.query.ensure_gathered(&region);
        if !is_short {
            // So many candidates would slow every substep, so each gathers its own.
            self.query.invalidate();
        }
        if is_grounded || is_idle {
            false
        } else if has_up_changed {
            // A free flight keeps `has_up_changed`, which is state. So the answer must not depend
            // on a selection's margins.
            self.query.is_region_empty(&region)
        } else {
            self.query.is_empty(&self.dimensions.flight_volume(self.centre, sideways.with_y(rise)))
        }
    }

    /// Depenetrates, and grows the capsule if there is room. False if the character is stuck.
    fn depenetrate_and_grow(&mut self, character: &mut Character) -> bool {
        let mut clearance = self.depenetrate();
        if clearance == Clearance::Clear && self.grow(character) {
            clearance = self.depenetrate();
        }
        if clearance != Clearance::Clear {
            self.flags |= CollisionFlags::CRUSHED;
        }
        clearance != Clearance::Stuck
    }

    fn shrink(&mut self, character: &mut Character) {
        if character.wanted_height < character.height {
            character.height = character.wanted_height;
            self.dimensions.length = Dimensions::axis_length(character, character.height);
            self.dimensions.step_height =
                self.dimensions.step_height.min(self.dimensions.length + self.dimensions.radius);
        }
    }

    /// Grows the capsule to its wanted height, if there is room. A wall that leans a little would
    /// keep the character crouched, so half the skin is enough.
    fn grow(&mut self, character: &mut Character) -> bool {
        if character.wanted_height <= character.height {
            return false;
        }
        let (length, old_length) =
            (Dimensions::axis_length(character, character.wanted_height), self.dimensions.length);
        self.dimensions.length = length;
        self.query.ensure_gathered(&self.dimensions.aabb_at(self.centre));
        let reach =
            (self.dimensions.radius + self.dimensions.outer_radius) / 2 - PENETRATION_TOLERANCE;
        let has_room = self.query.deepest_penetration(&self.axis_at(self.centre), reach).is_none();
        if has_room {
            character.height = character.wanted_height;
            self.is_settled = false;
        } else {
            self.dimensions.length = old_length;
        }
        has_room
    }
}
