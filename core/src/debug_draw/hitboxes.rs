//! Draws hitboxes, in the present and as a rewound query finds them.

use alloc::vec::Vec;

use super::line::{DebugLine, LineKinds};
use super::pen::Canvas;
use super::settings::DebugDrawSettings;
use crate::collision::{Capsule, Segment};
use crate::math::units::{Point, length_of};
use crate::math::{Fx, Vec3};
use crate::schema::{ObjectId, PlayerId};
use crate::view::View;
use crate::world::{Hitbox, HitboxShape, PlayerView, Snapshot, ViewLag};

impl Hitbox {
    /// Adds the lines of a hitbox that was read from a world, such as one that a shot has hit.
    pub fn debug_draw(&self, is_rewound: bool, lines: &mut Vec<DebugLine>) {
        let kind = if is_rewound { LineKinds::REWOUND_HITBOXES } else { LineKinds::HITBOXES };
        let mut own = Vec::new();
        Canvas::fill(&DebugDrawSettings::default(), &mut own, |canvas| {
            draw(canvas, kind, ObjectId::NONE, self);
        });
        lines.append(&mut own);
    }
}

pub(super) fn draw_present_hitboxes(canvas: &mut Canvas<'_>, state: &Snapshot) {
    for id in state.objects() {
        state.hitboxes(id).for_each(|hitbox| draw(canvas, LineKinds::HITBOXES, id, &hitbox));
    }
}

/// Draws what a shot would meet, were it fired on this frame.
pub(super) fn draw_rewound_hitboxes(canvas: &mut Canvas<'_>, state: &Snapshot, view: &View) {
    let times = view.predicted_time().zip(view.rewind_time());
    let Some(times) = times.filter(|_| state.game().has_rewind()) else { return };
    let owners = view.shown().filter(|it| it.is_owner).fold(0, |seats, it| seats | it.owner.bit());
    let (tick, mut ridden) = (state.tick() + 1, Vec::new());
    let lag = (ViewLag::new(times.into(), tick, owners), tick);
    for (id, hitbox) in PlayerView::new([state; 2], PlayerId::NONE, lag, &mut ridden).all_hitboxes()
    {
        draw(canvas, LineKinds::REWOUND_HITBOXES, id, &hitbox);
    }
}

fn draw(canvas: &mut Canvas<'_>, kind: LineKinds, object: ObjectId, hitbox: &Hitbox) {
    let Some(mut pen) = canvas.pen(kind, object) else { return };
    let pose = hitbox.pose;
    let (radius, half_length) = match hitbox.shape {
        HitboxShape::Sphere { radius } => (radius, Fx::ZERO),
        HitboxShape::Capsule { radius, height } => (radius, height / 2 - radius),
        HitboxShape::Cuboid { size } => {
            // Corner `index` is on the positive side of x, y and z by bits 0, 1 and 2.
            let corner = |index: i32| {
                let [x, y, z] = [1, 2, 4].map(|bit| if index & bit == 0 { -1 } else { 1 });
                pose.transform_point(size.scale(Vec3::from_ints(x, y, z)) / 2)
            };
            for (index, bit) in (0..8).flat_map(|index| [1, 2, 4].map(|bit| (index, bit))) {
                if index & bit == 0 {
                    pen.line(corner(index), corner(index | bit));
                }
            }
            return;
        }
    };
    let [low, high] = [-half_length, half_length]
        .map(|y| Point::of(pose.transform_point(Vec3::UP * y)).clamped_to_world());
    pen.capsule(&Capsule {
        axis: Segment::between(low, high),
        radius: length_of(radius),
        collider: 0,
    });
}
