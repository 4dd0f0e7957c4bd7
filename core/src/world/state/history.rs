//! The history of poses that rewound queries read, kept as an undo log: a tick that changes an
//! object or a hitbox adds what it was before. So whatever stands still has no records.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::object_index::Group;
use super::objects::Entry;
use super::snapshot::Snapshot;
use super::tick_time::TickTime;
use crate::collision::ColliderId;
use crate::math::{Fx, Pose};
use crate::schema::{ObjectId, PlainState};
use crate::world::game::{
    COLLIDER_OFF, HitboxState, HitboxesHeader, MAX_PAST_POSES, PastPose, RewindMode, Rider,
    SUBTICKS,
};

/// Reads past ticks. In the middle of a tick, the log ends with the tick before, which is `last`.
#[derive(Clone, Copy)]
pub(super) struct History<'a> {
    pub(super) present: &'a Snapshot,
    pub(super) last: &'a Snapshot,
}

/// An object or a hitbox at a time.
#[derive(Clone, Copy)]
pub(super) struct Bracket {
    pub(super) from: PastPose,
    pub(super) to: PastPose,
    /// One for an object that has just been created or has teleported, which is not blended.
    pub(super) fraction: Fx,
}

impl Bracket {
    pub(super) fn pose(&self) -> Pose {
        self.from.pose.lerp(self.to.pose, self.fraction)
    }
}

impl<'a> History<'a> {
    /// The records of the changes after `tick`, oldest first.
    fn changes_after(
        &self,
        id: ObjectId,
        part: u16,
        tick: u64,
    ) -> impl Iterator<Item = &'a PastPose> + Clone + use<'a> {
        let (log, now) = (&self.present.lists.history, self.present.tick());
        let ticks = u32::try_from(now.saturating_sub(tick)).unwrap_or(u32::MAX);
        let start = log.partition_point(|it| order(it, now) <= (id, part, Reverse(ticks)));
        log[start..].iter().take_while(move |it| (it.object, it.part) == (id, part))
    }

    /// As the last finished tick left it.
    fn last(&self, entry: Entry, part: u16) -> PastPose {
        self.last.past_pose_or_absent(entry, part)
    }

    /// The two ticks around `time`.
    pub(super) fn at(&self, entry: Entry, part: u16, time: TickTime) -> Bracket {
        let (now, fraction) = (self.present.tick(), time.fraction);
        if time.tick > now || (time.tick == now && fraction >= Fx::ONE) {
            let present = self.present.past_pose(entry, part);
            return Bracket { from: present, to: present, fraction };
        }
        let mut changes = self.changes_after(entry.id, part, time.tick.saturating_sub(1));
        let first = changes.next().copied();
        let from = first.unwrap_or_else(|| self.last(entry, part));
        let to = match first {
            _ if time.tick == now => self.present.past_pose(entry, part),
            Some(first) if first.changed_tick == time.tick as u32 => {
                changes.next().copied().unwrap_or_else(|| self.last(entry, part))
            }
            _ => from,
        };
        let is_cut = from.has_any(PastPose::ABSENT) || from.teleports != to.teleports;
        Bracket { from, to, fraction: if is_cut { Fx::ONE } else { fraction } }
    }

    /// Whether a hitbox, or with part 0 all of an object's, has been off or absent at any time
    /// from `tick` to the present.
    pub(super) fn has_been_off(&self, entry: Entry, part: u16, tick: u64) -> bool {
        let is_off = |it: &PastPose| it.has_any(PastPose::ABSENT | PastPose::HITBOX_OFF);
        is_off(&self.present.past_pose(entry, part))
            || (tick < self.present.tick()
                && (is_off(&self.last(entry, part))
                    || self.changes_after(entry.id, part, tick).any(is_off)))
    }
}

/// The order of the log at the tick `now`.
fn order(record: &PastPose, now: u64) -> (ObjectId, u16, Reverse<u32>) {
    (record.object, record.part, Reverse(age(record, now)))
}

fn age(record: &PastPose, now: u64) -> u32 {
    (now as u32).wrapping_sub(record.changed_tick)
}

/// Memory that the ticks of a world reuse.
#[derive(Default)]
pub(crate) struct HistoryRecorder {
    changes: Vec<PastPose>,
}

impl HistoryRecorder {
    /// Ends a tick of a game that rewinds. `last` is the tick before.
    pub(crate) fn record(&mut self, state: &mut Snapshot, last: &Snapshot) {
        let now = state.tick();
        self.changes.clear();
        for place in 0..state.objects.group(Group::Characters).len() {
            let index = state.objects.group(Group::Characters)[place];
            state.update_rider(state.objects.entries[index as usize]);
        }
        state.objects.stamp_changes();
        for index in state.objects.changed_since(&last.objects) {
            let entry = state.objects.entries[index];
            let parts = &state.prefab_type(entry).parts;
            if parts.rewind == RewindMode::Off {
                continue;
            }
            let twin = last.twin_of(entry);
            let hitboxes = parts.hitboxes.as_ref().filter(|_| twin.is_some());
            for part in 0..=hitboxes.map_or(0, |it| it.types.len() as u16) {
                let before =
                    twin.map_or_else(|| absent(entry, part), |it| last.past_pose(it, part));
                if before != state.past_pose(entry, part) {
                    self.changes.push(PastPose { changed_tick: now as u32, ..before });
                }
            }
        }
        self.changes.sort_unstable_by_key(|it| (it.object, it.part));

        let mut window = state.game.max_rewind_subticks().div_ceil(SUBTICKS);
        let log = &mut state.lists.history;
        log.retain(|it| age(it, now) < window);
        merge(log, &self.changes);
        while log.len() > MAX_PAST_POSES {
            window -= 1;
            log.retain(|it| age(it, now) < window);
        }
    }
}

/// Puts each of `changes` after the older records of its part, working from the back.
fn merge(log: &mut Vec<PastPose>, changes: &[PastPose]) {
    let mut end = log.len();
    log.extend_from_slice(changes);
    for (earlier, change) in changes.iter().enumerate().rev() {
        let is_before = |it: &PastPose| (it.object, it.part) <= (change.object, change.part);
        let place = log[..end].partition_point(is_before);
        log.copy_within(place..end, place + earlier + 1);
        (log[place + earlier], end) = (*change, place);
    }
}

fn absent(entry: Entry, part: u16) -> PastPose {
    PastPose { object: entry.id, part, flags: PastPose::ABSENT, ..PastPose::blank() }
}

impl Snapshot {
    /// This snapshot's entry for an object of another.
    fn twin_of(&self, entry: Entry) -> Option<Entry> {
        self.find_live(entry.id).filter(|twin| twin.prefab == entry.prefab)
    }

    fn past_pose_or_absent(&self, entry: Entry, part: u16) -> PastPose {
        self.twin_of(entry).map_or_else(|| absent(entry, part), |it| self.past_pose(it, part))
    }

    /// The object, or one of its hitboxes, as a record of the log would hold it.
    fn past_pose(&self, entry: Entry, part: u16) -> PastPose {
        let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
        let blank = PastPose { object: entry.id, part, ..PastPose::blank() };
        let hitboxes = self.prefab_type(entry).parts.hitboxes.as_ref();
        if let Some((index, hitboxes)) = part.checked_sub(1).zip(hitboxes) {
            let state: &HitboxState = self.objects.part(entry, hitboxes.offset_of(index.into()));
            let flags = flag(state.is_off != 0, PastPose::HITBOX_OFF)
                | flag(state.is_posed != 0, PastPose::POSED);
            return PastPose { pose: state.pose, flags, ..blank };
        }
        let header = self.objects.header(entry);
        let is_off = |offset| self.objects.part::<HitboxesHeader>(entry, offset).is_off != 0;
        PastPose {
            pose: header.pose,
            height: self.character_of(entry).map_or(Fx::ZERO, |it| it.height()),
            flags: flag(header.part_flags & COLLIDER_OFF != 0, PastPose::COLLIDER_OFF)
                | flag(hitboxes.is_some_and(|it| is_off(it.offset)), PastPose::HITBOX_OFF),
            teleports: header.teleports,
            ..blank
        }
    }

    fn platform_of(&self, entry: Entry) -> Option<ObjectId> {
        Some(self.objects.part::<Rider>(entry, self.prefab_type(entry).parts.rider?).platform)
    }

    fn update_rider(&mut self, entry: Entry) -> Option<()> {
        let offset = self.prefab_type(entry).parts.rider?;
        let platform = match self.character_of(entry)?.ground_collider()? {
            ColliderId::Moving(id) => {
                let above = |&id: &ObjectId| Some(self.parent(id)).filter(|it| !it.is_none());
                core::iter::successors(Some(ObjectId::from_raw(id)), above).last()?
            }
            ColliderId::Character(id) => self.platform_of(self.find(ObjectId::from_raw(id))?)?,
            _ => ObjectId::NONE,
        };
        if self.platform_of(entry) != Some(platform) {
            self.objects.part_mut::<Rider>(entry, offset).platform = platform;
        }
        Some(())
    }

    /// What the characters of the players in these seats ride, each with its family. An object may
    /// come more than once.
    pub(crate) fn ridden_objects(&self, seats: u64) -> impl Iterator<Item = ObjectId> {
        let platforms = self.objects.entries_of(Group::Characters).filter_map(move |entry| {
            let platform = self.platform_of(entry)?;
            (self.objects.header(entry).owner.bit() & seats != 0).then_some(platform)
        });
        (platforms.filter_map(|id| self.objects.index_of(id)))
            .flat_map(|index| &self.objects.entries[index..self.descendants(index).end])
            .map(|entry| entry.id)
    }

    /// Restores the log's order, after a load has given objects other ids.
    pub(crate) fn sort_history(&mut self) {
        let now = self.tick();
        self.lists.history.sort_by_key(|it| order(it, now));
        self.lists.history.dedup_by_key(|it| order(it, now));
    }

    pub(super) fn is_history_sound(&self) -> bool {
        let (log, now) = (&self.lists.history, self.tick());
        // A record from far back would wrap round, and change its place.
        (log.is_empty() || self.game.has_rewind())
            && log.iter().all(|it| age(it, now) < 1 << 31)
            && log.is_sorted_by(|before, after| order(before, now) < order(after, now))
    }
}
