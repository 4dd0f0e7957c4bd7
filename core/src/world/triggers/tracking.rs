//! Writes down the moves of what takes part in triggers. A game with no trigger writes nothing.

use super::super::objects::Entry;
use super::super::{Sim, Snapshot};
use super::Leg;
use crate::math::{Pose, Vec3};

impl Snapshot {
    /// A new object is not there for triggers until its first tick.
    pub(in super::super) fn is_tracked(&self, entry: Entry) -> bool {
        let parts = &self.kind(entry).parts;
        let is_visitor = parts.character.is_some() || parts.body.is_some() || parts.is_detected;
        (is_visitor || parts.trigger.is_some()) && self.objects.head(entry).is_new == 0
    }
}

impl Sim<'_> {
    /// After a change to the object's pose, which was `from`.
    #[inline]
    pub(in super::super) fn track(&mut self, entry: Entry, leg: Leg, from: &Pose) {
        if self.game.has_triggers
            && self.is_tracked(entry)
            && self.objects.head(entry).pose != *from
        {
            self.scratch.triggers.paths.add(entry.id, leg, from);
        }
    }

    /// For parts that were not there until now, by their bits in `Head::part_flags`.
    pub(in super::super) fn track_appearance(&mut self, entry: Entry, parts: u8) {
        if self.game.has_triggers && self.is_tracked(entry) {
            let pose = &self.state.objects.head(entry).pose;
            self.scratch.triggers.paths.add(entry.id, Leg::Appeared(parts), pose);
        }
    }

    /// After a character's move in a game with triggers.
    #[inline(never)]
    pub(in super::super) fn track_move(&mut self, entry: Entry, displacement: Vec3) {
        let to = &self.state.objects.head(entry).pose;
        let from = Pose { position: to.position - displacement, ..*to };
        let trace = &mut self.space.scratch.trace;
        self.scratch.triggers.paths.add_move(entry.id, Leg::Walked, [&from, to], trace);
    }

    /// After the colliders' advance, which has listed those that it moved in `riders`.
    #[inline(never)]
    pub(in super::super) fn track_riders(&mut self) {
        let (work, mut rest) = (&mut self.scratch.triggers, &self.space.scratch.trace.carried[..]);
        for (id, from) in work.riders.drain(..) {
            let count = rest.iter().take_while(|(rider, _)| *rider == id.raw()).count();
            let ends = rest.split_off(..count).unwrap_or_default().iter();
            let ends = ends.map(|&(_, end)| (end, from.rotation));
            work.paths.add_substeps(id, &from, ends, |_, _| false);
        }
    }
}
