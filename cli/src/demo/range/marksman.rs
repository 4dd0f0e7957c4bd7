//! The player who shoots. It reads nothing but its view, as a person reads nothing but the screen.

use std::collections::VecDeque;

use lockstride::math::{Fx, Quat, Rng, Vec3};
use lockstride::net::InputContext;
use lockstride::view::View;
use lockstride::world::{Hitbox, HitboxShape, Outcome, PlayerId, Press};

use crate::game::{Controls, HEAD, eye};

/// The frames from one shot to the next: about five shots a second.
const RELOAD_FRAMES: (u64, u64) = (24, 34);
/// How far a shot that is aimed past clears the nearest hitbox, in metres.
const CLEARANCE: Fx = Fx::from_ratio(1, 10);

/// A shot that has been fired.
#[derive(Clone, Copy)]
pub(super) struct Aimed {
    pub(super) aim: Vec3,
    pub(super) is_at_head: bool,
}

pub(in crate::demo) struct Marksman {
    rng: Rng,
    /// Whom to shoot at, or nobody.
    pub(super) target: PlayerId,
    pub(super) is_resting: bool,
    frames_until_shot: u64,
    /// Where its next miss goes: whether from the head or the body, and how many degrees from
    /// straight up.
    miss: (bool, Fx),
    pub(super) aimed_at_head: u32,
    pub(super) aimed_past: u32,
    /// The shots that the authority has yet to judge, oldest first.
    pub(super) in_flight: VecDeque<Aimed>,
}

impl Marksman {
    pub(super) fn new(rng: Rng) -> Self {
        Self {
            rng,
            target: PlayerId::NONE,
            is_resting: false,
            frames_until_shot: RELOAD_FRAMES.1,
            miss: (true, Fx::ZERO),
            aimed_at_head: 0,
            aimed_past: 0,
            in_flight: VecDeque::new(),
        }
    }

    /// Follows the target on every frame, so the aim of a shot is right for its own frame only.
    pub(super) fn update_input(&mut self, input: &mut InputContext) -> Outcome {
        let is_at_head = self.aimed_at_head == self.aimed_past;
        let direction = self.direction(input.view(), is_at_head).filter(|_| !self.is_resting);
        let Some(direction) = direction else { return Ok(()) };
        self.frames_until_shot -= 1;
        input.update(|controls: &mut Controls| {
            controls.aim_along(direction);
            if self.frames_until_shot == 0 {
                controls.shoot = Press(true);
                self.count(Aimed { aim: controls.aim(), is_at_head });
            }
        })
    }

    fn count(&mut self, shot: Aimed) {
        self.in_flight.push_back(shot);
        self.aimed_at_head += u32::from(shot.is_at_head);
        self.aimed_past += u32::from(!shot.is_at_head);
        let ((least, most), right_angle) = (RELOAD_FRAMES, Fx::from_int(90));
        self.frames_until_shot = least + self.rng.below(most - least + 1);
        self.miss = (self.rng.chance(Fx::HALF), self.rng.range_fx(-right_angle, right_angle));
    }

    fn direction(&self, view: &View, is_at_head: bool) -> Option<Vec3> {
        let me = view.shown().find(|it| it.is_owner)?;
        let target = view.shown().find(|it| it.owner == self.target && !it.owner.is_none())?.id;
        let from = eye(me.pose.position, view.character(me.id)?.height());
        let is_from_head = is_at_head || self.miss.0;
        let part = view.hitboxes(target).find(|it| (it.surface.tag == HEAD) == is_from_head)?;
        let straight = part.pose.position - from;
        if is_at_head {
            return Some(straight);
        }
        // Bisects for the line that is just clear. Any line is clear by 2 m from a player's middle.
        let aside = Quat::from_axis_angle_degrees(straight, self.miss.1) * Vec3::UP;
        let (mut near, mut far) = (Fx::ZERO, Fx::from_int(2));
        for _ in 0..14 {
            let middle = (near + far) / 2;
            let along = (straight + aside * middle).normalize();
            if view.hitboxes(target).all(|it| clearance(&it, from, along) >= CLEARANCE) {
                far = middle;
            } else {
                near = middle;
            }
        }
        Some(straight + aside * far)
    }
}

/// The gap between a hitbox and the line through `from`. `along` is of unit length.
fn clearance(hitbox: &Hitbox, from: Vec3, along: Vec3) -> Fx {
    let (radius, half_length) = match hitbox.shape {
        HitboxShape::Sphere { radius } => (radius, Fx::ZERO),
        HitboxShape::Capsule { radius, height } => (radius, height / 2 - radius),
        _ => unreachable!("a player's hitboxes are round"),
    };
    // Seen along the line, the line is the origin and the hitbox's axis is a segment.
    let flat = |vector: Vec3| vector - along * vector.dot(along);
    let (centre, axis) = (flat(hitbox.pose.position - from), flat(hitbox.pose.rotation * Vec3::UP));
    let nearest = (-centre.dot(axis) / axis.length_squared()).clamp(-half_length, half_length);
    (centre + axis * nearest).length() - radius
}

#[cfg(test)]
mod tests {
    use lockstride::math::Pose;

    use super::*;

    #[test]
    fn clearance_is_measured_from_the_side_of_a_capsule_or_from_its_cap() {
        let [radius, height] = [1, 4].map(Fx::from_int);
        let capsule = Hitbox::capsule(0, Pose::at(Vec3::from_ints(0, 0, 15)), radius, height);
        for (from, gap) in [((3, 1), 2), ((3, 5), 4), ((0, -4), 2), ((0, 0), -1)] {
            let found = clearance(&capsule, Vec3::from_ints(from.0, from.1, 0), Vec3::FORWARD);
            assert_eq!(found, Fx::from_int(gap));
        }
    }
}
