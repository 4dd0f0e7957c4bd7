//! Which settings each object has. A frame takes no time for those that have not changed.

use alloc::vec::Vec;

use super::{Timeline, ViewSettings};
use crate::world::{ObjectId, PrefabId};

/// Where an object stands at the end of a frame.
pub(super) enum Presence {
    Drawn,
    /// In a tick that a clock has yet to reach.
    ToCome,
    Gone,
}

/// An object's own settings win over its prefab's, and those over the default.
#[derive(Debug, Default)]
pub(super) struct SettingsTable {
    pub(super) default: ViewSettings,
    /// This list and the next are in order of id.
    prefabs: Vec<(PrefabId, ViewSettings)>,
    objects: Vec<(ObjectId, ViewSettings)>,
    /// Those of `objects` that were not drawn on the last frame, or have been set since.
    undrawn: Vec<ObjectId>,
    reaches: Reaches,
}

impl SettingsTable {
    pub(super) fn of(&self, id: ObjectId, prefab: PrefabId) -> &ViewSettings {
        place_of(&self.objects, id)
            .map_or_else(|_| self.of_prefab(prefab), |it| &self.objects[it].1)
    }

    pub(super) fn of_prefab(&self, prefab: PrefabId) -> &ViewSettings {
        place_of(&self.prefabs, prefab).map_or(&self.default, |it| &self.prefabs[it].1)
    }

    pub(super) fn set_prefab(&mut self, prefab: PrefabId, settings: ViewSettings) {
        self.reaches.replace(set(&mut self.prefabs, prefab, settings), Some(settings));
    }

    pub(super) fn set_object(&mut self, id: ObjectId, settings: ViewSettings) {
        let old = set(&mut self.objects, id, settings);
        self.undrawn.extend(old.is_none().then_some(id));
        self.reaches.replace(old, Some(settings));
    }

    /// Ends a frame: forgets the settings of the objects that are gone.
    pub(super) fn drop_departed(
        &mut self,
        disappeared: impl Iterator<Item = ObjectId>,
        presence_of: impl Fn(ObjectId) -> Presence,
    ) {
        let Self { objects, undrawn, reaches, .. } = self;
        undrawn.extend(disappeared.filter(|&id| place_of(objects, id).is_ok()));
        undrawn.retain(|&id| match presence_of(id) {
            Presence::Drawn => false,
            Presence::ToCome => true,
            Presence::Gone => {
                reaches.replace(place_of(objects, id).ok().map(|it| objects.remove(it).1), None);
                false
            }
        });
    }

    /// The longest extrapolation among those that use the verified timeline, if any does.
    pub(super) fn verified_reach_us(&self, may_verify: impl Fn(Timeline) -> bool) -> Option<u32> {
        let longest = |list: &[(u32, u32)]| list.last().map(|&(reach_us, _)| reach_us);
        let reaches = [
            (self.default.timeline, Some(self.default.max_extrapolation_us)),
            (Timeline::Automatic, longest(&self.reaches.automatic)),
            (Timeline::Predicted, longest(&self.reaches.predicted)),
            (Timeline::Verified, longest(&self.reaches.verified)),
        ];
        reaches.into_iter().filter(|it| may_verify(it.0)).filter_map(|it| it.1).max()
    }
}

/// Each `max_extrapolation_us` of a prefab or an object, in order, beside how many have it.
#[derive(Debug, Default)]
struct Reaches {
    automatic: Vec<(u32, u32)>,
    predicted: Vec<(u32, u32)>,
    verified: Vec<(u32, u32)>,
}

impl Reaches {
    fn replace(&mut self, old: Option<ViewSettings>, new: Option<ViewSettings>) {
        for (settings, change) in [(new, 1), (old, -1)] {
            let Some(ViewSettings { timeline, max_extrapolation_us, .. }) = settings else {
                continue;
            };
            let list = match timeline {
                Timeline::Automatic => &mut self.automatic,
                Timeline::Verified | Timeline::PredictedIfOwned => &mut self.verified,
                Timeline::Predicted => &mut self.predicted,
            };
            match place_of(list, max_extrapolation_us) {
                Ok(index) => match list[index].1.saturating_add_signed(change) {
                    0 => _ = list.remove(index),
                    count => list[index].1 = count,
                },
                Err(index) => list.insert(index, (max_extrapolation_us, 1)),
            }
        }
    }
}

fn place_of<K: Copy + Ord, V>(list: &[(K, V)], key: K) -> Result<usize, usize> {
    list.binary_search_by_key(&key, |row| row.0)
}

/// Returns the settings that it has replaced.
fn set<K: Copy + Ord>(
    list: &mut Vec<(K, ViewSettings)>,
    key: K,
    value: ViewSettings,
) -> Option<ViewSettings> {
    match place_of(list, key) {
        Ok(index) => Some(core::mem::replace(&mut list[index].1, value)),
        Err(index) => {
            list.insert(index, (key, value));
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeMap;

    use super::*;
    use crate::math::Rng;

    #[test]
    fn it_agrees_with_a_scan_and_asks_only_about_objects_that_are_not_drawn() {
        let (mut table, mut dice) = (SettingsTable::default(), Rng::new(1));
        let (mut model, mut is_drawn) = (BTreeMap::new(), [false; 6]);
        let id_of = |index: usize| ObjectId::from_raw(index as u64 + 1);
        for _ in 0..2000 {
            let [set, flipped, to_come] = [(); 3].map(|()| dice.below(6) as usize);
            let timelines = [Timeline::Automatic, Timeline::Predicted, Timeline::Verified];
            let (timeline, max_extrapolation_us) =
                (*dice.choose(&timelines).unwrap(), dice.below(3) as u32);
            let settings = ViewSettings { timeline, max_extrapolation_us, ..Default::default() };
            table.set_object(id_of(set), settings);
            model.insert(set, settings);
            is_drawn[flipped] ^= true;
            let gone = (!is_drawn[flipped]).then(|| id_of(flipped));
            table.drop_departed(gone.into_iter(), |id| match id.raw() as usize - 1 {
                index if is_drawn[index] => Presence::Drawn,
                index if index == to_come => Presence::ToCome,
                _ => Presence::Gone,
            });
            model.retain(|&index, _| is_drawn[index] || index == to_come);
            assert!(table.objects.iter().copied().eq(model.iter().map(|it| (id_of(*it.0), *it.1))));
            assert!(table.undrawn.iter().all(|&id| id == id_of(to_come)));
            let late = model.values().filter(|it| it.timeline == Timeline::Verified);
            let reach_us = late.map(|it| it.max_extrapolation_us).max();
            assert_eq!(table.verified_reach_us(|it| it == Timeline::Verified), reach_us);
        }
    }
}
