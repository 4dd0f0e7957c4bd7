//! Collide and slide: finds the clear pose nearest to a target. Walking, falling and rising share
//! this loop.
//!
//! Each round finds the deepest penetration, turns everything met so far into constraint planes at
//! that pose, and moves to the point nearest the target that satisfies them. Once the nearest face
//! is satisfied, its coplanar neighbours are clear and never become planes, so internal edges do
//! not snag.

use arrayvec::ArrayVec;

use super::ground_following::{GroundContact, TrialPose};
use super::mover::CharacterMover;
use super::plane_solver::{MAX_PLANES, Plane, shortest_correction};
use crate::character::dimensions::{PENETRATION_TOLERANCE, POSITION_TOLERANCE};
use crate::character::report::CollisionFlags;
use crate::collision::{ClosestPoints, Contact, Handle, Penetration, Primitive};
use crate::math::units::{ONE, Point, Unit, div_ratio, root, square, times};

/// Most slides take two rounds. Running out is safe: the pose is refused.
const ROUNDS: u32 = 12;
/// A tangent plane of a curved surface pushes too far, so a clear pose is refined this many times.
const REFINEMENTS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SlideMode {
    /// Sideways, at the height of the ground.
    Walk,
    /// Sideways through the air, at a constant height except along walkable floors and shallow
    /// ceilings.
    Air,
    /// In any direction.
    Free,
}

/// A primitive that has blocked a slide.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
    pub(super) handle: Handle,
    pub(super) contact: Contact,
    /// Whether the latest pose touches the wall.
    is_touched: bool,
}

/// Everything that a slide has met.
#[derive(Debug)]
pub(super) struct Walls(ArrayVec<Wall, MAX_PLANES>);

impl Walls {
    pub(super) fn new() -> Self {
        Self(ArrayVec::new())
    }

    fn add(&mut self, handle: Handle, contact: Contact) {
        if !self.all().any(|wall| wall.handle == handle) {
            if self.0.is_full() {
                self.0.remove(0);
            }
            self.0.push(Wall { handle, contact, is_touched: true });
        }
    }

    /// Whether a clear pose needs no refining: the slide met nothing, or one vertical face.
    fn is_exact(&self, mode: SlideMode) -> bool {
        match self.0.as_slice() {
            [] => true,
            [Wall { contact, .. }] => {
                mode != SlideMode::Free && contact.on_face && contact.normal.y().abs() < ONE >> 12
            }
            _ => false,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Wall> {
        self.0.iter()
    }

    pub(super) fn touched(&self) -> impl Iterator<Item = &Wall> {
        self.all().filter(|wall| wall.is_touched)
    }
}

impl CharacterMover<'_> {
    /// The clear pose nearest to `target`, which is about `distance` away: one substep at most.
    /// Fills `walls`. Everything that the slide can reach must have been gathered.
    #[inline(always)]
    pub(super) fn slide(
        &mut self,
        target: Point,
        distance: i64,
        mode: SlideMode,
        walls: &mut Walls,
    ) -> Option<TrialPose> {
        let mut trial = target;
        let mut clear = None;
        let mut refinements = 0;
        for _ in 0..ROUNDS {
            let (pose, obstacle) = match mode {
                SlideMode::Walk => self.place_on_ground(trial, distance),
                SlideMode::Air => self.place_in_air(trial, distance),
                SlideMode::Free => {
                    (TrialPose { centre: trial, ground_contact: None }, self.obstacle_at(trial))
                }
            };
            match obstacle {
                Some(penetration) => walls.add(penetration.handle, penetration.contact),
                None if !self.can_reach_height(pose.centre) => break,
                None if walls.is_exact(mode) => return Some(pose),
                None => {
                    clear = Some(pose);
                    refinements += 1;
                }
            }
            let Some(next) =
                self.next_trial(target, distance, (&pose, obstacle.as_ref()), mode, walls)
            else {
                break;
            };
            let is_snug = (next - trial).max_abs() <= POSITION_TOLERANCE / 4;
            if next == trial || (obstacle.is_none() && (is_snug || refinements > REFINEMENTS)) {
                break;
            }
            trial = next;
        }
        clear
    }

    /// Solves the walls' planes at `pose` for the next centre to try. `None` if they leave no room.
    #[inline(never)]
    fn next_trial(
        &self,
        target: Point,
        distance: i64,
        (pose, obstacle): (&TrialPose, Option<&Penetration>),
        mode: SlideMode,
        walls: &mut Walls,
    ) -> Option<Point> {
        let mut planes = ArrayVec::<Plane, MAX_PLANES>::new();
        let trial =
            if mode == SlideMode::Free { pose.centre } else { pose.centre.with_y(target.y) };
        for wall in &mut walls.0 {
            let mut buffer = None;
            let primitive = self.query.primitive(wall.handle, &mut buffer);
            let known = obstacle
                .filter(|penetration| penetration.handle == wall.handle)
                .map(Penetration::closest_points);
            let Some(closest_points) =
                known.or_else(|| self.closest_points(primitive, pose.centre))
            else {
                wall.is_touched = false;
                continue;
            };
            let depth = self.dimensions.outer_radius - closest_points.distance;
            (wall.contact, wall.is_touched) =
                (closest_points.contact, depth > -8 * POSITION_TOLERANCE);
            let plane = match mode {
                SlideMode::Free => Some(Plane { normal: closest_points.contact.normal, depth }),
                _ => self.vertical_plane(primitive, &closest_points, pose, distance),
            };
            planes.extend(plane.map(|plane| plane.rebased(trial - target)));
        }
        let offset = target + shortest_correction(&planes)? - self.centre;
        // Sliding never goes further than the move itself.
        let wish = target - self.centre;
        if offset.dot(offset) <= wish.dot(wish) + i128::from(distance * PENETRATION_TOLERANCE) {
            return Some(self.centre + offset);
        }
        Some(self.centre + offset.direction_and_length()?.0.times(wish.length()))
    }

    fn closest_points(&self, primitive: Primitive<'_>, centre: Point) -> Option<ClosestPoints> {
        let reach = self.dimensions.outer_radius + 2 * self.dimensions.max_substep();
        primitive
            .distance_within(&self.axis_at(centre), reach)
            .map(|closest| closest.closest_points())
    }

    /// The constraint plane that keeps a sideways move out of a primitive. A tilted plane would
    /// lift the character up a steep slope, so this one is vertical.
    fn vertical_plane(
        &self,
        primitive: Primitive<'_>,
        closest_points: &ClosestPoints,
        pose: &TrialPose,
        distance: i64,
    ) -> Option<Plane> {
        let plane = self.push_along_ground(primitive, closest_points, pose.ground_contact.as_ref());
        if closest_points.distance >= self.dimensions.clear_distance()
            || plane.is_some_and(|plane| plane.depth <= 2 * distance)
        {
            return plane;
        }
        // Under a flat ceiling no sideways direction leads out. From the move's start, the closest
        // point is on the ceiling's edge, which gives one.
        let from_start = self.closest_points(primitive, self.centre)?;
        let plane = self.push_along_ground(primitive, &from_start, None).or(plane)?;
        Some(plane.rebased((self.centre - pose.centre).with_y(0)))
    }

    /// How far to go sideways, staying on the ground, to just clear a contact.
    fn push_along_ground(
        &self,
        primitive: Primitive<'_>,
        closest_points: &ClosestPoints,
        ground_contact: Option<&GroundContact>,
    ) -> Option<Plane> {
        let (normal, reach) = (closest_points.contact.normal, self.dimensions.outer_radius);
        // Moving sideways on a slope also changes the height, and with it the clearance.
        let ground = ground_contact
            .map(|ground_contact| ground_contact.hit.contact.normal)
            .filter(|ground| normal.y() != 0 && ground.y() != ONE);
        let (direction, rate, climb) = match ground {
            None => normal.horizontal().map(|(direction, rate)| (direction, rate, 0))?,
            Some(ground) => {
                let ground_y = ground.y().max(ONE / 16);
                let gradient = normal.times(ground_y) - ground.times(normal.y());
                let (direction, rate) = gradient.with_y(0).direction_and_length()?;
                (direction, div_ratio(rate, ground_y), div_ratio(-direction.dot(ground), ground_y))
            }
        };
        let is_nearly_flat = matches!(primitive, Primitive::Capsule(it) if it.has_large_radius());
        if rate < ONE >> 14 {
            return None;
        } else if closest_points.contact.on_face || rate == ONE || is_nearly_flat {
            return Some(Plane {
                normal: direction,
                depth: div_ratio(reach - closest_points.distance, rate),
            });
        }
        // To the capsule's centre, an edge or a corner is a sphere. Find where the path leaves that
        // sphere.
        let rounding = if let Primitive::Capsule(capsule) = primitive { capsule.radius } else { 0 };
        let (radius, distance) = (reach + rounding, (closest_points.distance + rounding).max(0));
        let cosine = if climb == 0 {
            ONE
        } else {
            Point::new(ONE, climb, 0).direction_and_length().map_or(ONE, |(path, _)| Unit::x(path))
        };
        let ahead = times(distance, times(rate, cosine).min(ONE));
        let squared = (square(ahead) + square(radius)).checked_sub(square(distance))?;
        Some(Plane { normal: direction, depth: times(root(squared) - ahead, cosine) })
    }

    /// Reports the walls that a slide ended against.
    pub(super) fn report_walls(&mut self, walls: &Walls) {
        for wall in walls.touched() {
            let is_ceiling = self.dimensions.is_walkable_normal(-wall.contact.normal);
            let flag = if is_ceiling { CollisionFlags::ABOVE } else { CollisionFlags::SIDES };
            self.report(wall.handle, &wall.contact, flag);
        }
    }
}
