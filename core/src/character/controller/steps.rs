//! Step up: the probes that tell a stair from a wall. Jolt's counterpart is `WalkStairs`.
//!
//! A contact whose normal is within the slope limit is a **slope**. Any other is a **step** only if
//! it is within the step height of the step base, has a top to stand on, and has ground in front.
//! The last two tell a stair from the foot of a steep hill and from the edge of a cliff. The rules
//! that need no probe are in `ground_rules.rs`.

use super::ground_following::GroundContact;
use super::ground_rules::ReachRule;
use super::mover::CharacterMover;
use crate::character::dimensions::{PENETRATION_TOLERANCE, POSITION_TOLERANCE};
use crate::collision::{Aabb, DropHit, DropRange, Segment, VerticalSegment};
use crate::math::units::{METRE, ONE, Point, Unit, div_ratio, times};

/// A probe is a sphere of the character's radius divided by this. A narrower tread counts as part
/// of a wall.
const PROBE_SHARE: i64 = 8;
/// How many probes look for the top of a bevel.
const TOP_PROBES: i64 = 8;
/// Far over any step. A corrupt step base could overflow the narrow phase, so probes go no higher.
const HIGHEST_PROBE: i64 = 64 * METRE;

impl CharacterMover<'_> {
    /// The reach of a substep of `distance`. `stair` is a step that the same substep has already
    /// reached.
    #[inline(always)]
    pub(super) fn reach_rule(&self, distance: i64, stair: Option<&GroundContact>) -> ReachRule {
        let step_base = self.ground().map(|ground| self.centre.y + ground.step_base);
        let step_base = step_base.max(stair.map(|stair| stair.hit.contact.point.y));
        let rule = ReachRule::new(&self.dimensions, self.centre.y, distance, step_base);
        rule.on_ramp(&self.dimensions, self.centre, self.ground())
    }

    pub(super) fn is_in_reach(
        &self,
        hit: &DropHit,
        distance: i64,
        stair: Option<&GroundContact>,
    ) -> bool {
        self.reach_rule(distance, stair).allows(hit)
    }

    pub(super) fn is_slope(&self, hit: &DropHit, distance: i64) -> bool {
        self.reach_rule(distance, None).allows_slope(hit)
    }

    /// Whether a contact that is within reach is ground. This may take probes.
    #[inline(always)]
    pub(super) fn is_ground(&mut self, ground_contact: &GroundContact, trial: Point) -> bool {
        self.dimensions.is_plain_ground(self.centre.y, &ground_contact.hit)
            || self.is_rise_or_step(ground_contact, trial)
    }

    fn is_rise_or_step(&mut self, ground_contact: &GroundContact, trial: Point) -> bool {
        let DropHit { height, contact } = ground_contact.hit;
        if self.dimensions.is_walkable_normal(contact.normal) {
            let is_step = || {
                self.reach_rule(self.dimensions.max_substep(), None)
                    .allows_step(&ground_contact.hit)
            };
            return is_step() || self.meets_at_walkable_angle(ground_contact, trial);
        }
        let Some((outward, _)) = contact.normal.horizontal() else { return false };
        let is_rising = height > self.centre.y + POSITION_TOLERANCE;
        let depth = if is_rising {
            self.dimensions.step_height
        } else {
            self.dimensions.step_height.max(self.dimensions.snap_distance)
        };
        (self.is_tread(ground_contact.handle) || self.has_top(contact.point, outward))
            && self.has_ground_before(contact.point, outward, depth)
    }

    /// Whether the character first touches the contact's primitive at a walkable angle. Judging by
    /// where the substep ends would let a fast character roll onto a kerb that stops a slow one.
    pub(super) fn meets_at_walkable_angle(
        &self,
        ground_contact: &GroundContact,
        trial: Point,
    ) -> bool {
        let path = (trial - self.centre).with_y(0);
        let rise = self.ground().map_or(0, |ground| {
            div_ratio(-path.along(ground.normal), ground.normal.y().max(ONE / 16))
        });
        if ground_contact.hit.height <= self.centre.y + rise + POSITION_TOLERANCE {
            return true;
        }
        let Some((direction, length)) = path.with_y(rise).direction_and_length() else {
            return true;
        };
        let (start, radius) = (
            Segment::new(self.centre, Unit::UP, 0),
            self.dimensions.outer_radius - 2 * PENETRATION_TOLERANCE,
        );
        let touch = self
            .query
            .primitive(ground_contact.handle, &mut None)
            .sweep_both_sides(&start, radius, direction, length);
        touch.is_none_or(|(_, contact)| self.dimensions.is_walkable_normal(contact.normal))
    }

    /// Whether a steep face or a round obstacle levels off or ends within the step height, as a
    /// bevelled stair, a low fence or a log does.
    fn has_top(&mut self, point: Point, outward: Unit) -> bool {
        let Some(ground) = self.ground() else { return false };
        let limit =
            (self.centre.y + ground.step_base + self.dimensions.step_height + POSITION_TOLERANCE)
                .clamp(point.y + POSITION_TOLERANCE, point.y + HIGHEST_PROBE);
        let radius = self.dimensions.radius / PROBE_SHARE;
        let spacing = radius.max(self.dimensions.step_height / TOP_PROBES);
        let (dimensions, start) = (self.dimensions, point.with_y(limit + radius));
        let end = point - outward.times(TOP_PROBES * spacing);
        self.query.with_spare_candidates(
            &Aabb::of_line(start, end, radius + POSITION_TOLERANCE),
            |query| {
                let mut last_height = point.y;
                for count in 1..=TOP_PROBES {
                    let probe = start - outward.times(count * spacing);
                    if query
                        .deepest_penetration(&VerticalSegment { bottom: probe, length: 0 }, radius)
                        .is_some()
                    {
                        return false;
                    }
                    let range = DropRange {
                        lowest: last_height,
                        highest_point: probe.y,
                        min_normal_y: 0,
                        axis_top: probe.y,
                    };
                    match query.highest_drop_hit(probe, radius, range, |hit| hit.height <= probe.y)
                    {
                        Some((_, hit)) if !dimensions.is_walkable_normal(hit.contact.normal) => {
                            last_height = hit.height
                        }
                        _ => return true,
                    }
                }
                false
            },
        )
    }

    /// Whether there is walkable ground in front of an edge and at most `depth` below it: the next
    /// tread, the floor, or the far side of a gap.
    fn has_ground_before(&mut self, edge: Point, outward: Unit, depth: i64) -> bool {
        let (dimensions, depth) = (self.dimensions, depth + POSITION_TOLERANCE);
        let is_near_enough = |hit: &DropHit| {
            let (contact, drop) = (hit.contact, edge - hit.contact.point);
            drop.y <= depth
                || (contact.on_face
                    && drop.along(contact.normal) <= times(depth, contact.normal.y()))
        };
        let small = dimensions.radius / PROBE_SHARE;
        [(small, 2 * small), (dimensions.outer_radius, dimensions.outer_radius)].into_iter().any(
            |(radius, ahead)| {
                let probe = edge + outward.times(ahead);
                let (lowest, highest) = (
                    edge.y - depth - dimensions.max_rise(ahead).min(dimensions.radius),
                    edge.y + dimensions.step_height + POSITION_TOLERANCE,
                );
                let half = Point::new(radius + POSITION_TOLERANCE, 0, radius + POSITION_TOLERANCE);
                let region =
                    Aabb { min: probe.with_y(lowest) - half, max: probe.with_y(highest) + half };
                let range = DropRange {
                    lowest,
                    highest_point: highest,
                    min_normal_y: dimensions.min_walkable_y,
                    axis_top: highest,
                };
                let accept = |hit: &DropHit| {
                    let contact = hit.contact;
                    let is_across = contact.normal.dot(outward) <= 0;
                    (lowest..=highest).contains(&contact.point.y)
                        && (is_across || dimensions.is_walkable_normal(contact.normal))
                        && is_near_enough(hit)
                };
                self.query.with_spare_candidates(&region, |query| {
                    query.highest_drop_hit(probe, radius, range, accept).is_some()
                })
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::character::{Character, CharacterSettings};
    use crate::collision::{LevelBuilder, Shape, Space, Surface};
    use crate::math::{Fx, Pose, Quat, Vec3};

    #[test]
    fn any_step_base_is_safe_beside_a_round_step() {
        let (mut level, surface) = (LevelBuilder::new(), Surface::default());
        let floor = Shape::cuboid(Vec3::from_ints(20, 2, 20)).unwrap();
        level.add(&floor, Pose::at(-Vec3::UP), surface).unwrap();
        let log = Shape::capsule(Fx::from_ratio(1, 4), Fx::from(4)).unwrap();
        let lying = Quat::from_euler_degrees(Vec3::from_ints(0, 0, 88));
        level.add(&log, Pose::new(Vec3::FORWARD, lying), surface).unwrap();
        let mut space = Space::new(level.build());
        for step_base in [Fx::MIN, Fx::from(600), Fx::MAX] {
            let mut character =
                Character::new(1, &CharacterSettings::default(), Vec3::ZERO).unwrap();
            for _ in 0..40 {
                character.step_base = step_base;
                character.move_by(&mut space, (Vec3::FORWARD - Vec3::UP) / 20);
                assert!((Fx::ZERO..Fx::ONE).contains(&character.position().y), "{step_base}");
            }
            assert!(character.position().z > Fx::from_ratio(1, 4), "it never reached the log");
        }
    }
}
