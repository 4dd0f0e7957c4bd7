//! How each object is shown.

use alloc::vec::Vec;

use super::automatic::AutomaticTimeline;
use crate::math::Fx;
use crate::world::{ObjectId, PrefabId};

/// Which ticks an object is drawn from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timeline {
    /// Whichever makes shots land where they were aimed. A client draws an object from verified
    /// ticks if its prefab's [`RewindMode`](crate::world::RewindMode) says so, unless a local player
    /// owns or rides it. All else is predicted, as is everything in a game without hitboxes.
    #[default]
    Automatic,
    /// The latest, with corrections smoothed. It is where the local player can touch it.
    Predicted,
    /// Verified ticks only, a little in the past. It is never wrong, and always late.
    #[doc(alias = "snapshot interpolation")]
    Verified,
    /// Predicted if a local player owns it, and verified otherwise.
    PredictedIfOwned,
}

/// How an object is shown. None of it affects the simulation, and machines may differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewSettings {
    /// Which ticks the object is drawn from.
    pub timeline: Timeline,
    /// In metres; 5 by default. A larger correction snaps. Too low, and the object pops; too high,
    /// and it glides through walls.
    pub snap_distance: Fx,
    /// The same for a correction of its rotation; 50 by default.
    pub snap_degrees: Fx,
    /// How long a correction takes to fade; 150,000 by default, and 0 for no smoothing. Too short,
    /// and the object jerks; too long, and it is drawn where it cannot be hit.
    pub fade_us: u32,
    /// On the verified timeline, how long it coasts when ticks stop coming; 0 by default. More
    /// hides longer gaps, and overshoots further.
    pub max_extrapolation_us: u32,
}

impl Default for ViewSettings {
    fn default() -> Self {
        Self {
            timeline: Timeline::Automatic,
            snap_distance: Fx::from_int(5),
            snap_degrees: Fx::from_int(50),
            fade_us: 150_000,
            max_extrapolation_us: 0,
        }
    }
}

/// An object's own settings win over its prefab's, and those over the default.
#[derive(Debug, Default)]
pub(super) struct SettingsTable {
    pub(super) default: ViewSettings,
    /// This list and the next are in order of id.
    pub(super) prefabs: Vec<(PrefabId, ViewSettings)>,
    pub(super) objects: Vec<(ObjectId, ViewSettings)>,
}

impl SettingsTable {
    pub(super) fn of(&self, id: ObjectId, prefab: PrefabId) -> &ViewSettings {
        get(&self.objects, id).unwrap_or_else(|| self.of_prefab(prefab))
    }

    pub(super) fn of_prefab(&self, prefab: PrefabId) -> &ViewSettings {
        get(&self.prefabs, prefab).unwrap_or(&self.default)
    }

    /// The longest extrapolation among those that use the verified timeline, if any does.
    pub(super) fn verified_reach_us(&self, automatic: &AutomaticTimeline) -> Option<u32> {
        let prefabs = self.prefabs.iter().map(|(_, settings)| settings);
        let objects = self.objects.iter().map(|(_, settings)| settings);
        (prefabs.chain(objects).chain([&self.default]))
            .filter(|settings| automatic.may_verify(settings.timeline))
            .map(|settings| settings.max_extrapolation_us)
            .max()
    }
}

fn get<K: Copy + Ord>(list: &[(K, ViewSettings)], key: K) -> Option<&ViewSettings> {
    Some(&list[list.binary_search_by_key(&key, |row| row.0).ok()?].1)
}

pub(super) fn set<K: Copy + Ord>(list: &mut Vec<(K, ViewSettings)>, key: K, value: ViewSettings) {
    match list.binary_search_by_key(&key, |row| row.0) {
        Ok(index) => list[index].1 = value,
        Err(index) => list.insert(index, (key, value)),
    }
}
