//! The bodies that are in triggers.

use alloc::vec::Vec;

use super::super::objects::Entry;
use super::super::stored::MAX_TOUCHES;
use super::super::{ObjectId, Sim};
use crate::body::{Outlook, Scenery};
use crate::collision::Moment;
use crate::collision::units::Point;

impl Sim<'_> {
    /// Adds each trigger beside each body that overlaps it, in no particular order. Stops once there
    /// are too many.
    pub(in super::super) fn find_bodies_in_triggers(&mut self, touches: &mut Vec<[ObjectId; 2]>) {
        let (state, scene) = (&*self.state, &self.space.scene);
        let is_active = |entry: &Entry| !entry.is_deleted && state.objects.head(*entry).is_new == 0;
        let triggers =
            state.objects.entries.iter().filter(|&&it| state.kind(it).parts.trigger.is_some());
        for trigger in triggers.copied().filter(is_active) {
            let slot = scene.movers.slot(state.trigger_id(trigger));
            let Some(slot) = slot.filter(|_| touches.len() <= MAX_TOUCHES) else { continue };
            let parts = scene.mover_body(slot, Moment::START);
            scene.movers.overlapping(&scene.movers.bounds(slot), |other| {
                let entry = state.find_live(ObjectId::from_raw(scene.movers.id(other)));
                let Some(entry) = entry.filter(|it| it.id != trigger.id && is_active(it)) else {
                    return;
                };
                let Some((body, part)) = state.body_of(entry) else { return };
                let (placed, _) = state.place(entry, &part.form);
                let outlook = Outlook { travel: Point::ZERO, margin: 0, slack: part.form.slack() };
                let (scenery, mut is_inside) = (Scenery { parts, mask: body.mask() }, false);
                self.scratch
                    .physics
                    .survey
                    .visit(&scenery, &placed, &outlook, |_, _| is_inside = true);
                touches.extend(is_inside.then_some([trigger.id, entry.id]));
            });
        }
    }
}
