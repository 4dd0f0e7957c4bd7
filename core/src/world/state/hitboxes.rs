//! Reads of an object's hitboxes, in the present or between two ticks.

use super::history::{Bracket, History};
use super::objects::Entry;
use super::snapshot::Snapshot;
use super::tick_time::TickTime;
use crate::character::Character;
use crate::math::{Fx, Pose};
use crate::schema::{ObjectId, PrefabId};
use crate::world::game::{
    Game, Hitbox, HitboxState, HitboxesHeader, ObjectHeader, PastPose, StanceShape,
};

impl Snapshot {
    /// The object's hitboxes that are switched on, in the world's coordinates and in the prefab's
    /// order.
    pub fn hitboxes(&self, id: ObjectId) -> impl Iterator<Item = Hitbox> {
        let history = History { present: self, last: self };
        let time = TickTime::end_of(self.tick());
        self.find_live(id).into_iter().flat_map(move |entry| {
            history.hitboxes(entry, history.at(entry, 0, time), time).map(|(hitbox, _)| hitbox)
        })
    }
}

impl<'a> History<'a> {
    /// Whether an object that was seen as `then` at `tick` can still be hit there: it has not died,
    /// respawned or teleported since.
    pub(super) fn is_hittable(&self, entry: Entry, then: &PastPose, tick: u64) -> bool {
        then.teleports == self.present.objects.header(entry).teleports
            && !self.has_been_off(entry, 0, tick)
    }

    /// The hitboxes of `object` at `time` that can still be hit, in the world's coordinates.
    pub(super) fn hitboxes(
        self,
        entry: Entry,
        object: Bracket,
        time: TickTime,
    ) -> impl Iterator<Item = (Hitbox, &'a StanceShape)> {
        let part = self.present.prefab_type(entry).parts.hitboxes.as_ref();
        let part = part.filter(|_| self.is_hittable(entry, &object.to, time.tick));
        let pose = part.map_or(Pose::IDENTITY, |_| object.pose());
        (0..part.map_or(0, |it| it.types.len())).filter_map(move |index| {
            let part = part.filter(|_| !self.has_been_off(entry, index as u16 + 1, time.tick))?;
            let Bracket { from, to, .. } = self.at(entry, index as u16 + 1, time);
            let [from, to] = [from, to].map(|it| HitboxState {
                pose: it.pose,
                is_posed: it.has_any(PastPose::POSED).into(),
                is_off: 0,
            });
            let (local, stance) =
                part.blend(index, [&from, &to], object.to.height, object.fraction);
            let hitbox = part.types[index].standing;
            Some((Hitbox { shape: stance.shape, pose: pose * local, ..hitbox }, stance))
        })
    }
}

impl Game {
    /// The hitboxes of an object that is drawn at `pose`, `fraction` of the way between two of its
    /// records, as a rewound query will find them. The records lack their headers.
    pub(crate) fn hitboxes_between<'a>(
        &'a self,
        prefab: PrefabId,
        records @ [_, to]: [&'a [u8]; 2],
        pose: Pose,
        fraction: Fx,
    ) -> impl Iterator<Item = Hitbox> + use<'a> {
        fn read<T: bytemuck::Pod>(record: &[u8], offset: usize) -> T {
            let start = offset - size_of::<ObjectHeader>();
            bytemuck::pod_read_unaligned(&record[start..start + size_of::<T>()])
        }
        let parts = self.0.prefab_index(prefab).map(|it| &self.0.prefabs[usize::from(it)].parts);
        let character = parts.and_then(|it| it.character).map(|it| read::<Character>(to, it));
        let height = character.map_or(Fx::ZERO, |it| it.height());
        let part = parts.and_then(|it| it.hitboxes.as_ref());
        let part = part.filter(|it| read::<HitboxesHeader>(to, it.offset).is_off == 0);
        (0..part.map_or(0, |it| it.types.len())).filter_map(move |index| {
            let part = part?;
            let [from, to] = records.map(|it| read::<HitboxState>(it, part.offset_of(index)));
            let (local, stance) = part.blend(index, [&from, &to], height, fraction);
            let hitbox = part.types[index].standing;
            (to.is_off == 0).then(|| Hitbox { shape: stance.shape, pose: pose * local, ..hitbox })
        })
    }
}
