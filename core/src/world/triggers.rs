//! Who has entered and left a trigger. The touching pairs are state, so both roll back.

use alloc::vec::Vec;
use core::mem::{swap, take};

use super::failures::Place;
use super::objects::Entry;
use super::stored::MAX_TOUCHES;
use super::tick::TickOutcome;
use super::{Callback, ObjectId, Sim, SimError};

impl Sim<'_> {
    /// Exits come first, so that a step from one zone into the next ends in the next.
    pub(super) fn update_touches(&mut self) -> TickOutcome {
        if !self.game.has_triggers {
            return Ok(());
        }
        self.state.running = None;
        let mut before = take(&mut self.scratch.touches);
        before.clear();
        swap(&mut before, &mut self.state.touches);
        let mut now = take(&mut self.state.touches);
        self.find_touches(&mut now);
        if now.len() > MAX_TOUCHES {
            // Nobody enters or exits until they are fewer.
            (self.state.touches, self.scratch.touches) = (before, now);
            let cause = SimError::Full("65536 characters and bodies may be in triggers");
            return self.fail(Place::Stage("the triggers"), None, cause);
        }
        now.sort_unstable();
        now.dedup();
        self.state.touches = now;
        if self.touches != before {
            self.report_changes(&before)?;
        }
        self.scratch.touches = before;
        Ok(())
    }

    /// Stops once there are too many.
    fn find_touches(&mut self, touches: &mut Vec<[ObjectId; 2]>) {
        let state = &*self.state;
        let is_active = |entry: Entry| !entry.is_deleted && state.objects.head(entry).is_new == 0;
        for &entry in &state.objects.entries {
            let Some(character) = state.character_of(entry).filter(|_| is_active(entry)) else {
                continue;
            };
            character.triggers(self.space, &mut self.scratch.ids);
            let owners = self.scratch.ids.iter().filter_map(|&id| state.owner_of_part(id));
            let others = owners.filter(|&trigger| trigger.id != entry.id && is_active(trigger));
            touches.extend(others.map(|trigger| [trigger.id, entry.id]));
            if touches.len() > MAX_TOUCHES {
                break;
            }
        }
        if self.game.has_physics {
            self.find_bodies_in_triggers(touches);
        }
    }

    fn report_changes(&mut self, before: &[[ObjectId; 2]]) -> TickOutcome {
        for pair in before {
            if self.touches.binary_search(pair).is_err() {
                self.tell_both(*pair, Callback::TriggerExit)?;
            }
        }
        let mut next = 0;
        while let Some(&pair) = self.touches.get(next) {
            if before.binary_search(&pair).is_err() {
                // An earlier callback has deleted one of them, as when two reach one pickup.
                if !pair.iter().all(|&id| self.exists(id)) {
                    self.state.touches.remove(next);
                    continue;
                }
                self.tell_both(pair, Callback::TriggerEnter)?;
            }
            next += 1;
        }
        Ok(())
    }

    fn tell_both(
        &mut self,
        [trigger, character]: [ObjectId; 2],
        news: fn(ObjectId) -> Callback,
    ) -> TickOutcome {
        for (listener, other) in [(trigger, character), (character, trigger)] {
            if let Some(index) = self.objects.index_of(listener) {
                self.call_object(index, news(other))?;
            }
        }
        Ok(())
    }
}
