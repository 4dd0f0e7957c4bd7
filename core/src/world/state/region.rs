//! Chooses the objects that a client predicts: those near its players, and all that is linked to them.
//!
//! An object that is no longer chosen is still drawn ahead of the verified tick, and would stop dead
//! if it were culled. So it is *leaving*: simulated until the view has taken it back that far.

use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::links::Links;
use super::object_index::Group;
use super::objects::Entry;
use super::snapshot::Snapshot;
use crate::body::JointKind;
use crate::collision::{ColliderId, QuantizedAabb, Space};
use crate::math::units::Point;
use crate::math::{Fx, Vec3};
use crate::schema::{ObjectId, PlayerId};
use crate::stamps::RowStamps;

/// How near a player an object must be, to be predicted for its own sake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Nowhere,
    /// In metres.
    Within(Fx),
    Anywhere,
}

/// What a client asks for.
#[derive(Clone, Copy)]
pub(crate) struct RegionDef<'a> {
    /// A bit for the seat of each local player.
    pub(crate) seats: u64,
    /// By the index of the prefab.
    pub(crate) reaches: &'a [Reach],
    /// Whether the player has already seen what becomes of an object after the verified tick.
    pub(crate) is_drawn_ahead: &'a dyn Fn(ObjectId) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Standing {
    Nearby,
    Leaving,
    Culled,
}

/// What is kept of one object of the verified world.
#[derive(Clone, Copy, Debug)]
struct Row {
    id: ObjectId,
    bounds: QuantizedAabb,
    /// The body that names the island which it sleeps in, if that is another.
    island: ObjectId,
    pose_hash: u64,
    /// Until this tick it pulls in what touches it. Bodies and characters always do, and other
    /// objects for a while after they have moved, or a floor would link all that lies on it.
    mobile_until: u64,
    owner: PlayerId,
    prefab: u16,
    /// Whether the region is centred on it when a local player owns it.
    is_avatar: bool,
    standing: Standing,
    last_standing: Standing,
}

#[derive(Debug, Default)]
pub(crate) struct Region {
    seen: RowStamps,
    rows: Vec<Row>,
    links: Links,
    centres: Vec<[i32; 3]>,
    /// Around all the centres.
    hull: Option<QuantizedAabb>,
    /// To be drawn predicted: those chosen, and those that predicted ticks have created since.
    nearby: Vec<ObjectId>,
    created: Vec<ObjectId>,
    /// The indices of what the last call chose to cull.
    culled: Vec<u32>,
}

impl Region {
    pub(crate) fn nearby(&self) -> impl Iterator<Item = ObjectId> + Clone {
        self.nearby.iter().chain(&self.created).copied()
    }

    pub(crate) fn culled(&self) -> &[u32] {
        &self.culled
    }

    /// The predicted ticks have been thrown away.
    pub(crate) fn forget_created(&mut self) {
        self.created.clear();
    }

    /// Sorts the objects of `verified`, which `space` mirrors. `predicted` is the last prediction,
    /// and tells where the players are going.
    pub(crate) fn choose(
        &mut self,
        (verified, space): (&Snapshot, &Space),
        predicted: &Snapshot,
        def: &RegionDef<'_>,
    ) {
        self.update_rows(verified, space);
        self.link(verified);
        self.centres.clear();
        for row in &mut self.rows {
            row.last_standing = core::mem::replace(&mut row.standing, Standing::Culled);
            if row.is_avatar && row.owner.bit() & def.seats != 0 {
                let poses = [verified, predicted].into_iter().filter_map(|it| it.pose(row.id));
                self.centres.extend(poses.map(|pose| bounds_at(pose.position).min));
            }
        }
        self.centres.dedup();
        let points = self.centres.iter().map(|&it| QuantizedAabb { min: it, max: it });
        self.hull = points.reduce(|all, it| all.union(&it));

        for index in 0..self.rows.len() {
            let Row { bounds, owner, prefab, last_standing, .. } = &self.rows[index];
            if self.is_wanted((bounds, *owner, *prefab), *last_standing == Standing::Nearby, def) {
                self.spread(index, Standing::Nearby);
            }
        }
        for index in 0..self.rows.len() {
            let Row { id, standing, last_standing, .. } = self.rows[index];
            if standing == Standing::Culled
                && last_standing != Standing::Culled
                && (def.is_drawn_ahead)(id)
            {
                self.spread(index, Standing::Leaving);
            }
        }

        self.nearby.clear();
        self.culled.clear();
        for (index, row) in (0..).zip(&self.rows) {
            match row.standing {
                Standing::Nearby => self.nearby.push(row.id),
                Standing::Leaving => {}
                Standing::Culled => self.culled.push(index),
            }
        }
        self.created.retain(|&id| predicted.exists(id) && !verified.exists(id));
    }

    /// Sorts the objects that the last tick of `predicted` has created, a family at a time.
    pub(crate) fn choose_created(&mut self, predicted: &Snapshot, def: &RegionDef<'_>) {
        self.culled.clear();
        let (objects, joints) = (&predicted.objects, &predicted.lists.joints);
        let is_old = |&entry: &Entry| objects.header(entry).is_new == 0;
        let mut root = objects.entries.iter().rposition(is_old).map_or(0, |old| old + 1);
        while root < objects.entries.len() {
            let family = root..predicted.descendants(root).end;
            let members = &objects.entries[family.clone()];
            let is_wanted = |&entry: &Entry| {
                let header = objects.header(entry);
                let is_tied = |slot: usize| joints.all()[slot].progress.is_from_prefab == 0;
                let bounds = bounds_at(header.pose.position);
                self.is_wanted((&bounds, header.owner, entry.prefab), false, def)
                    || joints.attached(entry.id, 0).any(is_tied)
            };
            root = family.end;
            if members.iter().any(is_wanted) {
                self.created.extend(members.iter().map(|entry| entry.id));
            } else if !members.iter().any(|entry| (def.is_drawn_ahead)(entry.id)) {
                self.culled.extend(family.map(|index| index as u32));
            }
        }
    }

    /// What is near already stays so for an eighth further, or an object at the border would keep
    /// changing its timeline.
    #[inline]
    fn is_wanted(
        &self,
        (bounds, owner, prefab): (&QuantizedAabb, PlayerId, u16),
        was_nearby: bool,
        def: &RegionDef<'_>,
    ) -> bool {
        let radius = match def.reaches[usize::from(prefab)] {
            _ if owner.bit() & def.seats != 0 => return true,
            Reach::Anywhere => return true,
            Reach::Nowhere => return false,
            Reach::Within(metres) => metres.raw() >> 24,
        };
        // In 2^-8 m: a gap has 24 bits, and so does a radius that matters.
        let radius = (radius + if was_nearby { radius / 8 } else { 0 }).min(1 << 26);
        let is_within = |min: &[i32; 3], max: &[i32; 3]| {
            let gap = |axis: usize| {
                let below = i64::from(bounds.min[axis]) - i64::from(max[axis]);
                let above = i64::from(min[axis]) - i64::from(bounds.max[axis]);
                below.max(above).max(0) >> 8
            };
            gap(0).pow(2) + gap(1).pow(2) + gap(2).pow(2) <= radius.pow(2)
        };
        self.hull.is_some_and(|hull| is_within(&hull.min, &hull.max))
            && self.centres.iter().any(|centre| is_within(centre, centre))
    }

    fn spread(&mut self, index: usize, standing: Standing) {
        self.links.flood(index, |index| {
            let own = &mut self.rows[index].standing;
            let is_free = *own == Standing::Culled;
            *own = if is_free { standing } else { *own };
            is_free
        });
    }

    fn update_rows(&mut self, state: &Snapshot, space: &Space) {
        // Deletions keep the order, so the rows that are left line up with the store again.
        let entries = &state.objects.entries;
        let is_in_place =
            |index: usize, row: &Row| entries.get(index).is_some_and(|it| it.id == row.id);
        if self.rows.last().is_some_and(|last| !is_in_place(self.rows.len() - 1, last)) {
            let first = (0..).zip(&self.rows).take_while(|&(at, row)| is_in_place(at, row)).count();
            (first..self.rows.len()).for_each(|index| self.seen.forget(index));
            self.rows.extract_if(first.., |row| !state.exists(row.id)).for_each(drop);
        }
        self.rows.truncate(entries.len());
        state.objects.visit_changes(&mut self.seen, |index| {
            let entry = entries[index];
            let old = self.rows.get(index).filter(|old| old.id == entry.id);
            let row = Row::new((state, space), entry, old);
            match self.rows.get_mut(index) {
                Some(place) => *place = row,
                None => self.rows.push(row),
            }
        });
    }

    fn link(&mut self, state: &Snapshot) {
        let (rows, links, objects) = (&self.rows, &mut self.links, &state.objects);
        links.reset(rows.len());
        let indices = |[a, b]: [ObjectId; 2]| {
            let other = Some(b).filter(|b| !b.is_none()).and_then(|b| objects.index_of(b))?;
            Some([objects.index_of(a)?, other])
        };
        let contacts = state.contacts.active.iter().map(|it| [it.key.body, it.key.other]);
        let islands = rows.iter().map(|row| [row.id, row.island]);
        let joints = state.lists.joints.iter().filter(|it| it.record.kind() != JointKind::Filter);
        let tethers = objects.entries_of(Group::Tethers).filter_map(|it| state.joint_of(it));
        let riders = objects.entries_of(Group::Characters).filter_map(|entry| {
            match state.character_of(entry)?.ground_collider()? {
                ColliderId::Moving(id) | ColliderId::Character(id) => {
                    Some([entry.id, ObjectId::from_raw(id)])
                }
                ColliderId::Level(_) | ColliderId::Hitbox(_) => None,
            }
        });
        let pairs = (contacts.chain(islands).chain(riders))
            .chain(joints.map(|it| it.record.ends()))
            .chain(tethers.map(|it| it.objects));
        pairs.filter_map(indices).for_each(|[a, b]| {
            for [from, to] in [[a, b], [b, a]] {
                if state.tick() < rows[from].mobile_until {
                    links.add(from, to);
                }
            }
        });
        for [a, b] in state.lists.children.iter().filter_map(|it| indices([it.child, it.parent])) {
            links.add(a, b);
            links.add(b, a);
        }
        // What floats needs its water, but a lake need not bring all that floats in it.
        for [trigger, visitor] in state.trigger_pairs.iter().copied().filter_map(indices) {
            links.add(visitor, trigger);
        }
    }
}

impl Row {
    fn new((state, space): (&Snapshot, &Space), entry: Entry, old: Option<&Self>) -> Self {
        let (header, parts) = (state.objects.header(entry), &state.prefab_type(entry).parts);
        let ids = [
            parts.collider.as_ref().map(|_| entry.id.raw()),
            parts.trigger.as_ref().map(|_| state.trigger_id(entry)),
        ];
        let shapes = ids.into_iter().filter_map(|id| space.broad_phase().collider_aabb(id?));
        let (pose_hash, mobile_until) = if parts.body.is_some() || parts.character.is_some() {
            (0, u64::MAX)
        } else {
            let hash = xxh3_64(bytemuck::bytes_of(&header.pose));
            let in_a_second = state.tick().saturating_add(state.game.tick_rate().into());
            let until =
                |old: &Self| if old.pose_hash == hash { old.mobile_until } else { in_a_second };
            (hash, old.map_or(0, until))
        };
        let island = state.body_of(entry).map_or(0, |(body, _)| body.island());
        // A new object may have been predicted before its creation was verified.
        let standing = old.map_or(Standing::Leaving, |old| old.standing);
        Self {
            id: entry.id,
            bounds: shapes.fold(bounds_at(header.pose.position), |all, it| all.union(&it)),
            island: ObjectId::from_raw(if island == entry.id.raw() { 0 } else { island }),
            pose_hash,
            mobile_until,
            owner: header.owner,
            prefab: entry.prefab,
            is_avatar: !header.owner.is_none()
                && (parts.character.is_some() || state.game.takes_input(entry.prefab)),
            standing,
            last_standing: standing,
        }
    }
}

fn bounds_at(position: Vec3) -> QuantizedAabb {
    QuantizedAabb::around(Point::of(position), Point::ZERO)
}
