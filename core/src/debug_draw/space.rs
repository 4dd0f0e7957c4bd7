//! Draws a space that has no world.

use alloc::vec::Vec;

use super::line::{DebugLine, LineKinds};
use super::pen::Canvas;
use super::settings::DebugDrawSettings;
use crate::collision::Space;
use crate::schema::ObjectId;

impl Space {
    /// Replaces `lines` with those of the level, colliders, triggers and characters, in order of
    /// kind and id. A space knows nothing of contacts or joints, and takes a body for a collider.
    pub fn debug_draw(&self, settings: &DebugDrawSettings, lines: &mut Vec<DebugLine>) {
        Canvas::fill(settings, lines, |canvas| {
            let (contents, region) = (self.broad_phase(), canvas.region);
            contents.characters_in(&region, u32::MAX, |id, proxy| {
                if let Some(mut pen) = canvas.pen(LineKinds::CHARACTERS, ObjectId::from_raw(id)) {
                    pen.capsule(&proxy.capsule());
                }
            });
            contents.colliders_in(&region, |id| {
                let Some(kinematic) = contents.kinematic(id).filter(|it| it.is_enabled) else {
                    return;
                };
                let collider = &kinematic.collider;
                let kind =
                    if collider.is_trigger() { LineKinds::TRIGGERS } else { LineKinds::COLLIDERS };
                let owner = ObjectId::from_raw(if collider.is_second { !id } else { id });
                if let Some(mut pen) = canvas.pen(kind, owner) {
                    pen.colliders(&collider.placed(id, kinematic.now.transform));
                }
            });
            if let Some(mut pen) = canvas.pen(LineKinds::LEVEL, ObjectId::NONE) {
                pen.colliders(&contents.level());
            }
        });
    }
}
