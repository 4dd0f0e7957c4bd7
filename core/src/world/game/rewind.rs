//! Lag compensation, as a game defines it: what rewinds, how far, and the records that it adds to
//! inputs and snapshots.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use super::definition::Game;
use super::prefab::Prefab;
use crate::math::{Fx, Pose};
use crate::schema::{ObjectId, PrefabId, plain_state};

/// 200 ms of ping, the view's delay of 100 ms, and 200 ms for jitter, loss and input delay.
pub(super) const DEFAULT_MAX_REWIND_US: u32 = 500_000;
/// A client predicts no further than this.
pub(super) const MAX_REWIND_US: u32 = 2_000_000;
/// The most poses that a history holds: 20 MiB. With more to keep, it reaches less far back.
pub(crate) const MAX_PAST_POSES: usize = 1 << 18;

/// The steps of a tick in a [`ViewLag`]. Half of one is 0.16 mm at 5 m/s and 60 Hz.
pub(crate) const SUBTICKS: u32 = 256;

// Files hold these names, so they can never change.
pub(super) const VIEW_LAG_LABEL: &str = "(view lag)";
pub(crate) const RIDER_LABEL: &str = "Rider";

/// The time at which a [rewound query](crate::world::Rewound) meets a prefab's objects, which is
/// also the timeline that a view draws them on by default. A prefab that does not choose one
/// shares that of its parents and children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum RewindMode {
    /// Drawn from verified ticks, and hit exactly where they were drawn. In a game that rewinds,
    /// this is the default for a prefab with hitboxes or a kinematic collider.
    Verified,
    /// Drawn predicted, and hit where they really were at the time drawn. That is where they were
    /// drawn unless the prediction was wrong. The default for other characters.
    Predicted,
    /// Drawn predicted, and hit where they are now, with no history kept. The default for the rest.
    Off,
}

/// The mode of each prefab of a game that rewinds. A parent and its children would be drawn apart
/// if their modes differed, so one mode spreads through each family.
pub(super) fn rewind_modes(prefabs: &[Prefab]) -> Vec<RewindMode> {
    // The least of these wins. Those that were asked for come first.
    let claim = |prefab: &Prefab| {
        let is_kinematic = prefab.collider.is_some() && prefab.body.is_none();
        match prefab.rewind {
            Some(mode) => (0, mode),
            None if is_kinematic || !prefab.hitboxes.is_empty() => (1, RewindMode::Verified),
            None if prefab.character.is_some() => (1, RewindMode::Predicted),
            None => (1, RewindMode::Off),
        }
    };
    let mut claims: Vec<_> = prefabs.iter().map(claim).collect();
    let indices: BTreeMap<_, _> =
        prefabs.iter().enumerate().map(|(index, it)| (PrefabId::named(&it.name), index)).collect();
    let mut relatives = vec![Vec::new(); prefabs.len()];
    for (parent, prefab) in prefabs.iter().enumerate() {
        for &child in prefab.children.iter().filter_map(|it| indices.get(&it.prefab)) {
            relatives[parent].push(child);
            relatives[child].push(parent);
        }
    }
    let mut changed: Vec<usize> = (0..prefabs.len()).collect();
    while let Some(index) = changed.pop() {
        for &other in &relatives[index] {
            if prefabs[other].rewind.is_none() && claims[index] < claims[other] {
                claims[other] = claims[index];
                changed.push(other);
            }
        }
    }
    claims.into_iter().map(|(_, mode)| mode).collect()
}

plain_state! {
    /// What a player's view was drawing as they made an input. It ends the input record of a game
    /// that rewinds. It counts back from the input's tick, so a repeated input keeps pace.
    pub(crate) struct ViewLag {
        /// From the time at which predicted objects were drawn to the end of the input's tick, in
        /// [`SUBTICKS`].
        pub(crate) predicted: u32,
        /// From the time at which verified objects were drawn to that one. It hardly changes.
        pub(crate) verified_extra: u32,
        /// A bit for the seat of each other player who shares the view, and so is drawn predicted.
        pub(crate) partners: u64,
    }
}

impl ViewLag {
    /// Each lag is rounded down.
    pub(crate) fn from_ticks(predicted: Fx, verified: Fx) -> Self {
        let [predicted, verified] =
            [predicted, verified].map(|ticks| (ticks * SUBTICKS as i32).to_int().max(0) as u32);
        Self { predicted, verified_extra: verified.saturating_sub(predicted), partners: 0 }
    }

    /// The same drawn times, counted from a tick that is `ticks` later.
    pub(crate) fn aged(self, ticks: u64) -> Self {
        let subticks = u32::try_from(ticks.saturating_mul(SUBTICKS.into())).unwrap_or(u32::MAX);
        Self { predicted: self.predicted.saturating_add(subticks), ..self }
    }

    /// The lags of the predicted and the verified timeline.
    pub(crate) fn both(self) -> [u32; 2] {
        [self.predicted, self.predicted.saturating_add(self.verified_extra)]
    }
}

plain_state! {
    /// A part of each character in a game that rewinds.
    pub(crate) struct Rider {
        /// The root of the family that the character last stood on, or none for the level. A jump
        /// keeps it, or a lift would change timeline each time that its rider left the floor.
        pub(crate) platform: ObjectId,
    }
}

plain_state! {
    /// What an object, or one of its hitboxes, was until a tick changed it.
    pub(crate) struct PastPose {
        pub(crate) object: ObjectId,
        pub(crate) pose: Pose,
        /// Of the object's character.
        pub(crate) height: Fx,
        /// The low bits of the tick that changed it.
        pub(crate) changed_tick: u32,
        /// Zero for the object itself, or one more than a hitbox's index.
        pub(crate) part: u16,
        /// The bits are listed below.
        pub(crate) flags: u8,
        pub(crate) teleports: u8,
    }
}

impl PastPose {
    /// The object had not been created.
    pub(crate) const ABSENT: u8 = 1;
    pub(crate) const COLLIDER_OFF: u8 = 2;
    /// The hitbox, or all of the object's.
    pub(crate) const HITBOX_OFF: u8 = 4;
    pub(crate) const POSED: u8 = 8;

    pub(crate) const fn has_any(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }
}

impl Game {
    /// How far back a rewound query can reach, or zero in a game that does not rewind.
    pub fn max_rewind_us(&self) -> u32 {
        self.0.max_rewind_us
    }

    /// Whether the game keeps a history, and its inputs say what their players saw.
    pub fn has_rewind(&self) -> bool {
        self.0.max_rewind_us > 0
    }

    /// How the objects of a prefab rewind. [`RewindMode::Off`] in a game that does not rewind.
    pub fn rewind_mode(&self, prefab: PrefabId) -> RewindMode {
        let index = self.0.prefab_index(prefab);
        index.map_or(RewindMode::Off, |it| self.0.prefabs[usize::from(it)].parts.rewind)
    }

    /// [`max_rewind_us`](Self::max_rewind_us) in [`SUBTICKS`]: 21 + 10 + 8 bits before the division.
    pub(crate) fn max_rewind_subticks(&self) -> u32 {
        let scaled = u64::from(self.0.max_rewind_us) * u64::from(self.0.tick_rate * SUBTICKS);
        (scaled / 1_000_000) as u32
    }

    /// The same in ticks, rounded up.
    pub(crate) fn max_rewind_ticks(&self) -> u64 {
        self.max_rewind_subticks().div_ceil(SUBTICKS).into()
    }

    /// The lag in a player's input record. Zero in a game that does not rewind.
    pub(crate) fn view_lag(&self, row: &[u8]) -> ViewLag {
        let range = self.0.view_lag.clone();
        range.map_or(bytemuck::Zeroable::zeroed(), |it| bytemuck::pod_read_unaligned(&row[it]))
    }

    /// Does nothing in a game that does not rewind.
    pub(crate) fn set_view_lag(&self, row: &mut [u8], lag: ViewLag) {
        if let Some(range) = self.0.view_lag.clone() {
            row[range].copy_from_slice(bytemuck::bytes_of(&lag));
        }
    }
}
