//! Draws a world's state, with its objects where the tick or a view has them.

use alloc::vec::Vec;

use super::hitboxes::{draw_present_hitboxes, draw_rewound_hitboxes};
use super::joints::draw_joints;
use super::line::{DebugLine, LineKinds};
use super::pen::Canvas;
use super::settings::DebugDrawSettings;
use crate::character::{Character, Ground};
use crate::collision::{Capsule, Segment, SweptShape};
use crate::math::units::Point;
use crate::math::{Fx, Pose, Transform, Vec3};
use crate::schema::ObjectId;
use crate::view::View;
use crate::world::Snapshot;
use crate::world::debug::{collider_of, trigger_of};

/// The length of a contact's normal, in metres.
const NORMAL_LENGTH: Fx = Fx::from_ratio(1, 4);
/// How far the cross at a centre of mass reaches.
const CROSS_SIZE: Fx = Fx::from_ratio(1, 10);

impl Snapshot {
    /// Replaces `lines` with those of the level, colliders, bodies, characters, triggers, contacts,
    /// joints and hitboxes, in order of kind and object.
    #[doc(alias("gizmos", "wireframe", "DebugRenderer"))]
    pub fn debug_draw(&self, settings: &DebugDrawSettings, lines: &mut Vec<DebugLine>) {
        Canvas::fill(settings, lines, |canvas| draw(canvas, self, &|id| self.pose(id)));
    }
}

impl View {
    /// [`Snapshot::debug_draw`] for the latest predicted `state`, with each object where it is
    /// [shown](Self::shown). Hitboxes are drawn twice: where `state` has them, and rewound.
    pub fn debug_draw(
        &self,
        state: &Snapshot,
        settings: &DebugDrawSettings,
        lines: &mut Vec<DebugLine>,
    ) {
        Canvas::fill(settings, lines, |canvas| {
            draw_rewound_hitboxes(canvas, state, self);
            draw(canvas, state, &|id| self.pose(id));
        });
    }
}

/// Where to draw an object, if at all.
pub(super) type PoseOf<'a> = &'a dyn Fn(ObjectId) -> Option<Pose>;

/// Moves a point of an object from where the tick has that object to where it is shown.
fn as_shown(point: Vec3, actual: Pose, shown: Pose) -> Vec3 {
    shown.transform_point(actual.inverse_transform_point(point))
}

fn draw(canvas: &mut Canvas<'_>, state: &Snapshot, pose_of: PoseOf<'_>) {
    for (id, pose) in state.objects().filter_map(|id| Some((id, pose_of(id)?))) {
        draw_parts(canvas, state, id, pose);
    }
    for (body, point) in state.all_contact_points() {
        if let Some((actual, shown)) = state.pose(body).zip(pose_of(body))
            && let Some(mut pen) = canvas.pen(LineKinds::CONTACTS, body)
        {
            let from = as_shown(point.point, actual, shown);
            pen.line(from, from + point.normal * NORMAL_LENGTH);
        }
    }
    draw_joints(canvas, state, pose_of);
    draw_present_hitboxes(canvas, state);
    if let Some(mut pen) = canvas.pen(LineKinds::LEVEL, ObjectId::NONE) {
        pen.colliders(&state.level_colliders());
    }
}

fn draw_parts(canvas: &mut Canvas<'_>, state: &Snapshot, id: ObjectId, pose: Pose) {
    let body = state.body(id);
    let solid = match body {
        None => LineKinds::COLLIDERS,
        Some(body) if body.is_sleeping() => LineKinds::SLEEPING_BODIES,
        Some(_) => LineKinds::AWAKE_BODIES,
    };
    for (kind, part) in
        [(solid, collider_of(state, id)), (LineKinds::TRIGGERS, trigger_of(state, id))]
    {
        if let Some((part, mut pen)) = part.zip(canvas.pen(kind, id)) {
            pen.colliders(&part.placed(id.raw(), Transform::of(&pose)));
        }
    }
    if let Some(mut pen) = canvas.pen(LineKinds::CENTRES_OF_MASS, id)
        && let Some((centre, actual)) = state.centre_of_mass(id).zip(state.pose(id))
    {
        pen.cross(as_shown(centre, actual, pose), pose.rotation.axes(), CROSS_SIZE);
    }
    if let Some(character) = state.character(id) {
        draw_character(canvas, &character, id, pose.position);
    }
}

fn draw_character(canvas: &mut Canvas<'_>, character: &Character, id: ObjectId, position: Vec3) {
    let (SweptShape::Capsule { ends, radius }, _) = character.as_swept_shape() else { return };
    let [low, high] = ends.map(|end| end + Point::of(position));
    if let Some(mut pen) = canvas.pen(LineKinds::CHARACTERS, id) {
        pen.capsule(&Capsule { axis: Segment::between(low, high), radius, collider: 0 });
    }
    if character.ground() != Ground::Air
        && let Some(mut pen) = canvas.pen(LineKinds::CONTACTS, id)
    {
        let (normal, settings) = (character.ground_normal(), character.settings());
        let from = low.metres() - normal * (settings.radius + settings.skin);
        pen.line(from, from + normal * NORMAL_LENGTH);
    }
}
