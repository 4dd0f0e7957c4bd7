//! What a space holds: a level, kinematic colliders and character proxies.

mod body_lag;
mod character_proxy;
mod collider_set;
mod hit;
mod hit_collector;
mod hit_query;
mod kinematic_collider;
mod surface_velocity;
mod wireframe;

use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

pub(crate) use self::body_lag::{BodyLag, BodyPhase, BodyView, CatchUp};
pub(crate) use self::character_proxy::CharacterProxy;
use self::character_proxy::FatProxy;
pub(crate) use self::collider_set::ColliderSet;
pub use self::hit::Hit;
pub(crate) use self::hit::Owner;
pub(crate) use self::hit_collector::{AllHits, ClosestHit, HitCollector};
pub(crate) use self::hit_query::{BoxCast, HitQuery, PointQuery, ShapeCast};
pub(crate) use self::kinematic_collider::{CachedPose, KinematicCollider, Substep};
pub(crate) use self::surface_velocity::MAX_SURFACE_VELOCITY_SCALE;
use crate::collision::broad_phase::ProxyTable;
use crate::collision::narrow_phase::Capsule;
use crate::collision::shapes::{ColliderId, Level};
use crate::math::Transform;
use crate::math::units::Point;

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub(crate) level: Level,
    /// The level's colliders that are switched off, sorted.
    disabled: Vec<u32>,
    /// Identifies the level and which of its colliders are on. Never zero.
    pub(crate) level_stamp: u64,
    pub(crate) kinematics: ProxyTable<KinematicCollider>,
    /// The table holds fat AABBs, which depend on history. Search it only through
    /// [`Scene::characters_near`], which tests the exact ones.
    pub(crate) characters: ProxyTable<FatProxy>,
    /// A bit for every character's layer, and perhaps for those of characters that have gone.
    pub(crate) character_layers: u32,
    /// Each character beside a collider or a character that it passes through: the lower id first,
    /// and sorted.
    pub(crate) ignored_pairs: Vec<[u64; 2]>,
    /// Set by any one-sided kinematic collider, and perhaps by one that has gone.
    pub(crate) had_one_sided_kinematic: bool,
    pub(crate) body_lag: BodyLag,
}

impl Scene {
    pub(crate) fn new(level: Level) -> Self {
        let mut scene = Self {
            level,
            disabled: Vec::new(),
            level_stamp: 0,
            kinematics: ProxyTable::new(),
            characters: ProxyTable::new(),
            character_layers: 0,
            ignored_pairs: Vec::new(),
            had_one_sided_kinematic: false,
            body_lag: BodyLag::default(),
        };
        scene.set_disabled(&[]);
        scene
    }

    /// Switches off exactly these of the level's colliders, which are sorted, and the others on.
    pub(crate) fn set_disabled(&mut self, indices: &[u32]) {
        self.disabled.clear();
        self.disabled.extend_from_slice(indices);
        let stamps = indices.iter().map(|&index| stamp_of(index));
        self.level_stamp = stamps.fold(self.level.hash() | 1, |all, each| all ^ each);
    }

    /// False if the level has no such collider.
    pub(crate) fn set_level_collider_enabled(&mut self, index: u32, is_enabled: bool) -> bool {
        if index as usize >= self.level.0.surfaces.len() {
            return false;
        }
        match (self.disabled.binary_search(&index), is_enabled) {
            (Ok(position), true) => drop(self.disabled.remove(position)),
            (Err(position), false) => self.disabled.insert(position, index),
            _ => return true,
        }
        self.level_stamp ^= stamp_of(index);
        true
    }

    #[inline]
    pub(crate) fn ignores(&self, a: u64, b: u64) -> bool {
        !self.ignored_pairs.is_empty()
            && self.ignored_pairs.binary_search(&[a.min(b), a.max(b)]).is_ok()
    }

    pub(crate) fn level_colliders(&self) -> ColliderSet<'_> {
        ColliderSet {
            parts: &self.level.0,
            transform: Transform::IDENTITY,
            id: None,
            disabled: &self.disabled,
        }
    }

    pub(crate) fn kinematic_colliders(&self, slot: usize, substep: Substep) -> ColliderSet<'_> {
        let kinematic = &self.kinematics[slot];
        let id = self.kinematics.id(slot);
        ColliderSet {
            parts: kinematic.parts(),
            transform: kinematic.transform_at(substep),
            id: Some(ColliderId::Moving(id)),
            disabled: &[],
        }
    }

    /// Whether a character's lower cap could go straight from one centre to another, other
    /// characters aside.
    pub(crate) fn is_clear_between(
        &self,
        from: Point,
        to: Point,
        (id, proxy): (u64, &CharacterProxy),
    ) -> bool {
        let Some((direction, length)) = (to - from).direction_and_length() else { return true };
        // The ground that the character leaves would count as a hit, so the cast is a little
        // thinner.
        let Capsule { axis, radius, .. } =
            Capsule::upright(from, proxy.length, proxy.radius / 16 * 15);
        let (cast, mut closest) =
            (ShapeCast { segment: axis, radius, direction }, ClosestHit::new(length));
        closest.search(&cast, &self.level_colliders(), proxy.mask);
        self.kinematics.overlapping(&cast.aabb(length), |slot| {
            if self.kinematics[slot].blocks(proxy.mask)
                && !self.ignores(id, self.kinematics.id(slot))
            {
                closest.search(&cast, &self.kinematic_colliders(slot, Substep::START), proxy.mask);
            }
        });
        closest.hit().is_none()
    }
}

/// What a switched-off collider adds to the level's stamp. Even, so that the stamp is never zero.
fn stamp_of(index: u32) -> u64 {
    xxh3_64(&index.to_le_bytes()) << 1
}
