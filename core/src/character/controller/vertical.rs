//! The upward and downward legs of a move, in substeps: ceilings, landing, and sliding down steep
//! slopes.

use super::collide_and_slide::{SlideMode, Walls};
use super::ground_following::GroundContact;
use super::ground_rules::Support;
use super::horizontal::{HALVINGS, MAX_SUBSTEPS};
use super::mover::CharacterMover;
use crate::character::dimensions::{PENETRATION_TOLERANCE, POSITION_TOLERANCE};
use crate::character::report::CollisionFlags;
use crate::collision::{Contact, DropHit, DropRange, Handle};
use crate::math::units::{Point, Unit, div_ratio};

/// How a slide up or down ended.
enum Slide {
    /// The character slid past what it met, if anything.
    Passed(Point),
    /// The character stopped against a face within the slope limit, or between steep faces that
    /// leave no way on.
    Stopped(Point),
}

impl CharacterMover<'_> {
    pub(super) fn rise(&mut self, distance: i64) {
        self.support = None;
        self.in_substeps(distance, Self::rise_once);
    }

    pub(super) fn fall(&mut self, distance: i64) {
        if self.ground().is_none() {
            self.in_substeps(distance, Self::fall_once);
        }
    }

    /// [`rise`](Self::rise), or with a negative height [`fall`](Self::fall), as a leg of the move
    /// and not as a trial that may be taken back.
    pub(super) fn move_vertically(&mut self, height: i64) {
        let substep = |mover: &mut Self, length| {
            let goes_on =
                if height > 0 { mover.rise_once(length) } else { mover.fall_once(length) };
            mover.record_waypoint();
            goes_on
        };
        if height > 0 {
            self.support = None;
        }
        if self.ground().is_none() {
            self.in_substeps(height.abs(), substep);
        }
    }

    /// Stops when `substep` returns false.
    fn in_substeps(&mut self, mut distance: i64, mut substep: impl FnMut(&mut Self, i64) -> bool) {
        for _ in 0..MAX_SUBSTEPS {
            let length = distance.min(self.dimensions.max_substep());
            distance -= length;
            if length <= 0 || !substep(self, length) {
                return;
            }
        }
    }

    fn rise_once(&mut self, length: i64) -> bool {
        self.gather(&self.dimensions.swept_aabb(self.centre, length, 0, length));
        let mut trial = self.centre.raised(length);
        let Some(first) = self.obstacle_at(trial) else { return self.commit(trial, None) };
        // A ceiling within the slope limit stops the character straight below it, with no slip.
        let mut obstacle = Some(first);
        for _ in 0..4 {
            let Some(ceiling) = obstacle.filter(|penetration| {
                self.dimensions.is_walkable_normal(-penetration.contact.normal)
            }) else {
                break;
            };
            let overlap = div_ratio(
                self.dimensions.outer_radius - ceiling.distance,
                -ceiling.contact.normal.y(),
            );
            trial.y = (trial.y - overlap).max(self.centre.y);
            obstacle = self.obstacle_at(trial);
            if obstacle.is_none() {
                self.report(ceiling.handle, &ceiling.contact, CollisionFlags::ABOVE);
                self.commit(trial, None);
                return false;
            }
        }
        let mut walls = Walls::new();
        let slide = self.slide_vertically(length, &mut walls);
        self.report_walls(&walls);
        match slide {
            Slide::Passed(centre) => self.commit(centre, None),
            Slide::Stopped(centre) => {
                self.flags |= CollisionFlags::ABOVE;
                self.commit(centre, None);
                false
            }
        }
    }

    fn fall_once(&mut self, length: i64) -> bool {
        self.gather(&self.dimensions.swept_aabb(self.centre, length, length, 0));
        let target = self.centre.raised(-length);
        if self.obstacle_at(target).is_none() {
            return self.commit(target, None);
        } else if self.land(length) {
            return false;
        }
        let mut walls = Walls::new();
        let slide = self.slide_vertically(-length, &mut walls);
        self.report_walls(&walls);
        let lowest =
            walls.touched().max_by_key(|wall| wall.contact.normal.y()).or(walls.all().next());
        match slide {
            Slide::Passed(centre) => {
                let steep = lowest.filter(|wall| wall.contact.normal.y() > 0);
                self.commit(
                    centre,
                    steep.map(|wall| {
                        self.support_against((wall.handle, &wall.contact), centre, false)
                    }),
                )
            }
            Slide::Stopped(centre) => {
                let centre = self.without_slip(centre, &walls).unwrap_or(centre);
                self.commit(
                    centre,
                    lowest.map(|wall| {
                        self.support_against((wall.handle, &wall.contact), centre, true)
                    }),
                );
                false
            }
        }
    }

    /// Lands straight down on a walkable contact within `length`. Sliding there instead would slip
    /// downhill.
    fn land(&mut self, length: i64) -> bool {
        let (dimensions, centre) = (self.dimensions, self.centre);
        let range = DropRange {
            lowest: centre.y - length,
            highest_point: centre.y,
            min_normal_y: 0,
            axis_top: centre.y + POSITION_TOLERANCE + dimensions.length,
        };
        let is_landing = |hit: &DropHit| dimensions.is_plain_ground(centre.y, hit);
        let Some((handle, hit)) =
            self.query.highest_drop_hit(centre, dimensions.outer_radius, range, is_landing)
        else {
            return false;
        };
        let centre = centre.with_y(hit.height);
        let is_clear = self.obstacle_at(centre).is_none();
        if is_clear {
            self.report(handle, &hit.contact, CollisionFlags::BELOW);
            self.commit(centre, Some(self.support_on(&GroundContact { handle, hit })));
        }
        is_clear
    }

    /// A fall into a crease also slides along it, and the character would creep. This takes that
    /// part back.
    fn without_slip(&mut self, end: Point, walls: &Walls) -> Option<Point> {
        let mut normals = walls.touched().map(|wall| wall.contact.normal);
        let first = normals.next()?;
        let sine = |crease: &Point| crease.max_abs();
        let (crease, _) = normals
            .map(|other| first.cross(other).as_point())
            .max_by_key(sine)?
            .direction_and_length()?;
        let (heading, run) =
            crease.horizontal().filter(|&(_, run)| run >= self.dimensions.min_walkable_y)?;
        let centre = end - crease.times(div_ratio((end - self.centre).along(heading), run));
        let nearest = self.query.deepest_penetration(
            &self.axis_at(centre),
            self.dimensions.outer_radius + POSITION_TOLERANCE,
        )?;
        (centre.y <= self.centre.y + POSITION_TOLERANCE
            && nearest.distance >= self.dimensions.clear_distance())
        .then_some(centre)
    }

    /// Slides up by `rise`, or down if that is negative.
    fn slide_vertically(&mut self, rise: i64, walls: &mut Walls) -> Slide {
        for halvings in 0..=HALVINGS {
            let rise = rise / (1 << halvings);
            let target = self.centre.raised(rise);
            *walls = Walls::new();
            let Some(pose) = self.slide(target, rise.abs(), SlideMode::Free, walls) else {
                continue;
            };
            let gain = (pose.centre.y - self.centre.y) * rise.signum();
            if gain < -POSITION_TOLERANCE {
                continue;
            }
            let opposes = |normal: Unit| {
                self.dimensions.is_walkable_normal(if rise < 0 { normal } else { -normal })
            };
            let push = (pose.centre - target)
                .direction_and_length()
                .filter(|&(_, length)| length > PENETRATION_TOLERANCE);
            let is_stopped = push.is_some_and(|(direction, _)| opposes(direction))
                || walls.touched().any(|wall| opposes(wall.contact.normal));
            let centre = if gain > 0 { pose.centre } else { self.centre };
            return if is_stopped { Slide::Stopped(centre) } else { Slide::Passed(centre) };
        }
        Slide::Stopped(self.centre)
    }

    fn support_against(
        &self,
        (handle, contact): (Handle, &Contact),
        centre: Point,
        is_walkable: bool,
    ) -> Support {
        let is_walkable_normal = self.dimensions.is_walkable_normal(contact.normal);
        Support {
            is_walkable,
            owner: self.query.owner(handle),
            normal: if is_walkable && !is_walkable_normal { Unit::UP } else { contact.normal },
            is_face: contact.on_face && is_walkable_normal,
            step_base: (contact.point.y - centre.y).min(0),
        }
    }

    /// For a character that has just lost its ground by moving `distance`: keeps it grounded if
    /// steep faces hold it up just below.
    pub(super) fn sink_into_wedge(&mut self, distance: i64) {
        let (start, flags, hit_count) = (self.centre, self.flags, self.hits.len());
        self.fall(
            self.dimensions
                .max_drop(distance)
                .min(self.dimensions.max_rise(distance) + self.dimensions.max_substep() / 4)
                + POSITION_TOLERANCE,
        );
        self.flags = flags;
        self.hits.truncate(hit_count);
        if self.ground().is_none()
            || (self.centre - start).with_y(0).max_abs() > distance + POSITION_TOLERANCE
        {
            (self.centre, self.support) = (start, None);
        } else if (self.centre - start).max_abs() <= PENETRATION_TOLERANCE {
            self.centre = start;
        }
    }

    /// Only a fall finds steep ground, so a character that crosses it without one would be marked as
    /// in the air. This keeps the steep face that it still touches.
    #[cold]
    pub(super) fn cling(&mut self) {
        self.gather(&self.dimensions.aabb_at(self.centre));
        let (axis, reach) = (self.axis_at(self.centre), self.dimensions.outer_radius);
        let nearest = self.query.deepest_penetration(&axis, reach + POSITION_TOLERANCE / 2);
        let steep = nearest.filter(|it| {
            it.contact.normal.y() > 0 && !self.dimensions.is_walkable_normal(it.contact.normal)
        });
        self.support =
            steep.map(|it| self.support_against((it.handle, &it.contact), self.centre, false));
    }

    /// Grounds a character that is marked as in the air, but touches walkable ground.
    pub(super) fn land_if_touching(&mut self) {
        self.gather(&self.dimensions.swept_aabb(self.centre, 0, POSITION_TOLERANCE, 0));
        self.land(POSITION_TOLERANCE);
    }
}
