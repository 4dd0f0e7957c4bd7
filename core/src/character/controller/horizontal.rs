//! The sideways leg of a move, in substeps. `wish` is the displacement that is asked for.

use super::collide_and_slide::{SlideMode, Walls};
use super::ground_following::TrialPose;
use super::mover::CharacterMover;
use crate::character::dimensions::{PENETRATION_TOLERANCE, POSITION_TOLERANCE};
use crate::character::report::CollisionFlags;
use crate::math::units::{ONE, Point, Unit};

/// Bounds the time that any one leg of a move takes.
pub(super) const MAX_SUBSTEPS: i64 = 1 << 16;
/// A failed substep is tried again this many times, each at half the length.
pub(super) const HALVINGS: u32 = 3;
/// Bounds the time that trying a slide out of a pocket takes.
const MAX_TRIAL_STEPS: i64 = 128;

/// Within 1.3 degrees.
const fn is_level(normal: Unit) -> bool {
    normal.y() > ONE - (ONE >> 12)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Moved,
    /// Walls leave the character no way forward.
    Blocked,
    /// No clear pose ahead was found, though there may be one.
    Failed,
}

impl CharacterMover<'_> {
    /// `is_rising` keeps a character on its way up from landing.
    pub(super) fn move_horizontally(&mut self, wish: Point, is_rising: bool) {
        let max_substep = self.dimensions.max_substep();
        let count = if self.dimensions.is_one_substep(wish.horizontal_bound()) {
            1
        } else {
            (wish.length() - 1) / max_substep + 1
        };
        let mut done = Point::ZERO;
        for substep in 1..count.min(MAX_SUBSTEPS) + 1 {
            let total = wish.share(substep, count);
            if !self.substep(total - done, is_rising) {
                return;
            }
            self.record_waypoint();
            done = total;
        }
    }

    /// One substep. False if the character could not move.
    fn substep(&mut self, wish: Point, is_rising: bool) -> bool {
        let mut part = wish;
        for _ in 0..HALVINGS + 1 {
            match self.try_substep(part, is_rising) {
                Outcome::Failed => part = part.map(|each| each / 2),
                Outcome::Blocked if self.ground().is_some_and(|ground| !ground.is_face) => break,
                outcome => return outcome == Outcome::Moved,
            }
        }
        self.ground().is_some() && self.step_off_edge(wish)
    }

    /// A ledge's edge or a bevel can block the way to the ground below. As a last resort the
    /// character goes on horizontally, into the air. Changes nothing and returns false if that
    /// gains too little.
    #[cold]
    fn step_off_edge(&mut self, wish: Point) -> bool {
        let (start, support) = (self.centre, self.support.take());
        let (flags, hit_count) = (self.flags, self.hits.len());
        self.try_substep(wish, false);
        // After a smaller gain the character would slide back further than it came, and jitter.
        let has_gained = 4 * (self.centre - start).dot(wish) > wish.dot(wish);
        if !has_gained {
            (self.centre, self.support, self.flags) = (start, support, flags);
            self.hits.truncate(hit_count);
        }
        has_gained
    }

    /// A ramp's ground can end in a pocket between steep faces, although the way along one of them
    /// leads off the ramp and downhill. Taking that way blindly would often slide back into the pocket,
    /// and jitter. So the slide is tried first, as if `wish` were held and `fall` were the first of a
    /// free fall, and the character steps off only if it would get somewhere.
    #[inline(never)]
    pub(super) fn leave_pocket(&mut self, wish: Point, fall: i64) {
        let is_on_ramp = self.ground().is_some_and(|it| it.is_face && !is_level(it.normal));
        let Some((direction, length)) = is_on_ramp.then(|| wish.direction_and_length()).flatten()
        else {
            return;
        };
        let parts = (length - 1) / self.dimensions.max_substep() + 1;
        let (wish, fall) =
            (wish.share(1, parts), (fall / parts / parts).min(self.dimensions.radius));
        let (start, support, flags, hit_count) =
            (self.centre, self.support, self.flags, self.hits.len());
        if !self.step_off_edge(wish) {
            return;
        }
        let first = (self.centre, self.support, self.flags, self.hits.len());
        for step in 0..MAX_TRIAL_STEPS {
            self.fall(fall * (2 * step + 1));
            let has_ended =
                self.ground().is_some() || start.y - self.centre.y > 2 * self.dimensions.radius;
            if has_ended || !self.substep(wish, false) {
                break;
            }
        }
        let is_way_out = (self.centre - start).along(direction) > self.dimensions.radius / 2;
        let kept;
        (self.centre, self.support, self.flags, kept) =
            if is_way_out { first } else { (start, support, flags, hit_count) };
        self.hits.truncate(kept);
        if is_way_out {
            self.record_waypoint();
        }
    }

    fn try_substep(&mut self, wish: Point, is_rising: bool) -> Outcome {
        let length = wish.horizontal_bound();
        let (down, up) = self.vertical_range(length);
        self.gather(&self.dimensions.swept_aabb(self.centre, length, down, up));
        let mode = if self.ground().is_some() { SlideMode::Walk } else { SlideMode::Air };
        let mut walls = Walls::new();
        let pose = self.slide(self.centre + wish, length, mode, &mut walls);
        if let (Some(pose), true) = (&pose, walls.is_empty()) {
            return self.accept_pose(pose, mode, wish, is_rising);
        }
        self.report_walls(&walls);
        let outcome = pose.map_or(Outcome::Failed, |pose| self.judge_progress(pose.centre, wish));
        match pose {
            Some(pose) if outcome == Outcome::Moved => {
                self.accept_pose(&pose, mode, wish, is_rising)
            }
            _ if mode == SlideMode::Walk
                && (outcome == Outcome::Failed || self.may_step_over(&walls)) =>
            {
                if self.step_over(wish) { Outcome::Moved } else { outcome }
            }
            _ => outcome,
        }
    }

    /// A slide counts as a move only if it gains along `wish`. That keeps a character in a corner
    /// from jittering.
    fn judge_progress(&self, end: Point, wish: Point) -> Outcome {
        let offset = (end - self.centre).with_y(0);
        if offset.max_abs() > PENETRATION_TOLERANCE && offset.dot(wish) > 0 {
            Outcome::Moved
        } else if offset.max_abs() <= POSITION_TOLERANCE {
            Outcome::Blocked
        } else {
            Outcome::Failed
        }
    }

    /// Takes the pose that a slide found, with whatever ground it has.
    #[inline(always)]
    fn accept_pose(
        &mut self,
        pose: &TrialPose,
        mode: SlideMode,
        wish: Point,
        is_rising: bool,
    ) -> Outcome {
        let mut ground = pose.ground_contact.as_ref();
        if let (SlideMode::Air, Some(ground_contact)) = (mode, ground) {
            let is_ceiling = pose.centre.y < self.centre.y;
            let mut contact = ground_contact.hit.contact;
            if is_ceiling {
                contact.normal = -contact.normal;
            }
            let flag = if is_ceiling { CollisionFlags::ABOVE } else { CollisionFlags::BELOW };
            self.report(ground_contact.handle, &contact, flag);
            ground = ground.filter(|_| !is_ceiling && !is_rising);
        }
        if mode == SlideMode::Walk && ground.is_none() {
            return self.walk_off(pose.centre, wish);
        }
        let support = ground.map(|ground_contact| self.support_on(ground_contact));
        if self.commit(pose.centre, support) { Outcome::Moved } else { Outcome::Blocked }
    }

    /// Takes a pose with no ground under it.
    #[inline(never)]
    fn walk_off(&mut self, end: Point, wish: Point) -> Outcome {
        let (start, support) = (self.centre, self.support);
        if !self.commit(end, None) {
            return Outcome::Blocked;
        }
        self.sink_into_wedge(wish.horizontal_bound());
        // Sinking to behind the starting point would begin a jitter, so that counts as blocked.
        if self.centre != end && (self.centre - start).dot(wish) <= 0 {
            (self.centre, self.support) = (start, support);
            return Outcome::Blocked;
        }
        Outcome::Moved
    }

    /// Whether the walls that block the character on its ground might let it by a little higher up.
    fn may_step_over(&self, walls: &Walls) -> bool {
        let is_flat = self.ground().is_some_and(|ground| ground.is_face && is_level(ground.normal));
        !is_flat && walls.all().any(|wall| wall.contact.normal.y() > ONE >> 6)
    }

    /// The classic step up: lift, move forward, drop back. It takes a character along a crease
    /// between steep faces, or anywhere else that ground following fails. Changes nothing and
    /// returns false if that gains too little.
    fn step_over(&mut self, wish: Point) -> bool {
        let Some((direction, length)) = wish.direction_and_length() else { return false };
        let (start, support, flags, hit_count) =
            (self.centre, self.support, self.flags, self.hits.len());
        let lift = self.dimensions.max_rise(length).min(self.dimensions.max_substep());
        self.rise(lift);
        let has_glided = self.try_substep(wish, false) == Outcome::Moved;
        if has_glided {
            self.fall(
                self.centre.y - start.y
                    + self.dimensions.max_drop(length).min(self.dimensions.max_substep()),
            );
        }
        let offset = self.centre - start;
        let is_walk = offset.with_y(0).length() <= length + POSITION_TOLERANCE
            && offset.along(direction) > length / 16;
        // Ending on a steep face would only start a slide back, and so a jitter.
        let is_stable = self.support.map_or(offset.y <= 0, |support| support.is_walkable);
        self.flags = flags;
        self.hits.truncate(hit_count);
        if !(has_glided && is_walk && is_stable) {
            (self.centre, self.support) = (start, support);
        }
        self.centre != start
    }

    /// Finds what the character stands on, when something other than its own move may have changed it.
    pub(in crate::character) fn find_ground(&mut self) {
        if self.ground().is_none() {
            return self.land_if_touching();
        }
        let (down, up) = self.vertical_range(0);
        self.gather(&self.dimensions.swept_aabb(self.centre, 0, down, up));
        match self.place_on_ground(self.centre, 0) {
            (TrialPose { centre, ground_contact: Some(ground_contact) }, None) => {
                // Rounding in a tilted frame must not make a standing character creep.
                let is_same = (centre.y - self.centre.y).abs() <= PENETRATION_TOLERANCE / 8;
                self.commit(
                    if is_same { self.centre } else { centre },
                    Some(self.support_on(&ground_contact)),
                );
            }
            _ => {
                self.support = None;
                self.sink_into_wedge(POSITION_TOLERANCE);
            }
        }
    }
}
