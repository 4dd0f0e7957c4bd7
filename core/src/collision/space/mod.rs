//! The space that characters move in and queries search.

mod body_lag;
mod broad_phase_query;
mod character_access;
mod ignored_pairs;
mod overlay;
mod queries;
mod query_shape;
mod undo;

use alloc::vec::Vec;

pub(crate) use self::character_access::MoveOutput;
pub(crate) use self::overlay::{Overlay, Probe};
pub use self::queries::Filter;
pub use self::query_shape::QueryShape;
use self::undo::UndoLog;
use crate::collision::character_query::{BlockedMoveCache, Candidates, MoveTrace, TriangleCaches};
use crate::collision::scene::{BodyPhase, CachedPose, Hit, KinematicCollider, Scene};
use crate::collision::shapes::{Collider, Level, UnpackedTriangles};
use crate::math::{Fx, Pose};

/// A level, with moving colliders, triggers and characters under the caller's own ids.
///
/// A space only mirrors the caller's state and is never saved. After a rollback, tell it again
/// where things are, with [`set_collider`](Self::set_collider) and
/// [`Character::sync`](crate::character::Character::sync). No result depends on what it held before
/// or on the order in which things were added.
#[derive(Clone, Debug)]
#[doc(alias("CollisionWorld", "PhysicsScene"))]
pub struct Space {
    scene: Scene,
    /// The ids of colliders that may have a move pending.
    moving: Vec<u64>,
    scratch: Scratch,
    undo_log: UndoLog,
}

/// Caches and buffers that moves reuse, so that they allocate nothing.
#[derive(Clone, Debug)]
struct Scratch {
    candidates: [Candidates; 2],
    triangle_caches: TriangleCaches,
    unpacked: UnpackedTriangles,
    blocked_moves: BlockedMoveCache,
    hits: Vec<Hit>,
    trace: MoveTrace,
    /// See [`Space::carry_queue`].
    queue: Vec<(u64, Option<u64>)>,
}

impl Space {
    /// A space that holds only the level.
    pub fn new(level: Level) -> Self {
        let scratch = Scratch {
            candidates: [Candidates::new(), Candidates::new()],
            triangle_caches: TriangleCaches::default(),
            unpacked: UnpackedTriangles::default(),
            blocked_moves: BlockedMoveCache::new(),
            hits: Vec::with_capacity(16),
            trace: MoveTrace::default(),
            queue: Vec::with_capacity(256),
        };
        Self { scene: Scene::new(level), moving: Vec::new(), scratch, undo_log: UndoLog::default() }
    }

    /// The level.
    pub const fn level(&self) -> &Level {
        &self.scene.level
    }

    pub(crate) fn has_level(&self, level: &Level) -> bool {
        alloc::sync::Arc::ptr_eq(&level.0, &self.scene.level.0)
    }

    /// Changes the level and switches all its colliders on. Everything else stays.
    pub fn set_level(&mut self, level: Level) {
        if !self.has_level(&level) {
            self.scratch.triangle_caches.invalidate();
        }
        self.scene.level = level;
        self.prepare_for_characters();
        self.scene.set_disabled(&[]);
    }

    /// Switches one of the level's colliders on or off. False if there is no such collider.
    pub fn set_level_collider_enabled(&mut self, index: u32, is_enabled: bool) -> bool {
        self.scene.set_level_collider_enabled(index, is_enabled)
    }

    /// Switches off exactly these of the level's colliders, which are sorted, and the others on.
    pub(crate) fn set_disabled_level_colliders(&mut self, indices: &[u32]) {
        self.scene.set_disabled(indices);
    }

    /// Adds a collider, switched on, or replaces the one with that id. It appears at `pose` without
    /// carrying or sweeping anything, and a pending move is dropped.
    pub fn set_collider(&mut self, id: u64, collider: &Collider, pose: Pose) {
        self.insert_collider(id, collider.clone(), pose);
    }

    fn insert_collider(&mut self, id: u64, collider: Collider, pose: Pose) {
        let kinematic = KinematicCollider {
            collider,
            is_enabled: true,
            surface_velocity_scale: Fx::ONE,
            now: CachedPose::of(pose),
            next: None,
            turn: None,
        };
        self.scene.had_one_sided_kinematic |= kinematic.parts().geometry.has_one_sided();
        let aabb = kinematic.aabb();
        let (_, old) = self.scene.kinematics.set(id, kinematic, aabb);
        self.undo_log.note_swap(id, old);
        self.moving.reserve(self.scene.kinematics.len().saturating_sub(self.moving.len()));
    }

    /// [`set_collider`](Self::set_collider) for a collider that the space already holds.
    pub(crate) fn place_collider(&mut self, id: u64, pose: Pose) {
        let kinematics = &mut self.scene.kinematics;
        if let Some(slot) = kinematics.slot_in_sequence(id) {
            self.undo_log.note_move(id, &kinematics[slot]);
            (kinematics[slot].now, kinematics[slot].next) = (CachedPose::of(pose), None);
            kinematics.set_aabb(slot, kinematics[slot].aabb());
        }
    }

    /// Asks for a collider to move, in a straight line and by the shortest turn. It stays where it
    /// is until [`advance_colliders`](crate::character::advance_colliders) moves all at once. False
    /// if there is no such collider.
    pub fn move_collider(&mut self, id: u64, to: Pose) -> bool {
        let Some(slot) = self.scene.kinematics.slot(id) else { return false };
        let kinematic = &mut self.scene.kinematics[slot];
        self.undo_log.note_move(id, kinematic);
        let was_pending = kinematic.next.is_some();
        kinematic.begin_move(to);
        if kinematic.next.is_some() && !was_pending {
            if self.moving.len() == self.moving.capacity() {
                self.moving.sort_unstable();
                self.moving.dedup();
            }
            self.moving.push(id);
        }
        true
    }

    /// Whether [`advance_colliders`](crate::character::advance_colliders) may have work to do.
    pub(crate) fn has_pending_moves(&self) -> bool {
        !self.moving.is_empty()
    }

    /// Where a collider is now, whatever move is pending.
    pub fn collider_pose(&self, id: u64) -> Option<Pose> {
        self.scene.kinematics.get(id).map(|kinematic| kinematic.now.pose)
    }

    /// Switches a collider on or off. False if there is no such collider.
    pub fn set_collider_enabled(&mut self, id: u64, is_enabled: bool) -> bool {
        let slot = self.scene.kinematics.slot(id);
        slot.map(|slot| self.scene.kinematics[slot].is_enabled = is_enabled).is_some()
    }

    /// Multiplies a collider's [surface velocity](crate::collision::Material::surface_velocity) by
    /// `scale`, which is clamped to 10 either way, until the collider is next
    /// [set](Self::set_collider). Zero stops a belt and -1 reverses it. False if there is no such
    /// collider.
    pub fn set_surface_velocity_scale(&mut self, id: u64, scale: Fx) -> bool {
        let slot = self.scene.kinematics.slot(id);
        slot.map(|slot| self.scene.kinematics[slot].surface_velocity_scale = scale).is_some()
    }

    /// False if there is no such collider.
    pub fn remove_collider(&mut self, id: u64) -> bool {
        let old = self.scene.kinematics.remove(id);
        old.map(|old| self.undo_log.note_swap(id, Some(old))).is_some()
    }

    /// Takes a character out until it next moves or syncs. False if there is no such character.
    pub fn remove_character(&mut self, id: u64) -> bool {
        self.scene.characters.remove(id).is_some()
    }

    /// Removes every moving collider and character and switches all the level's colliders on,
    /// keeping the memory.
    pub fn clear(&mut self) {
        self.scene.kinematics.clear();
        self.scene.characters.clear();
        (self.scene.character_layers, self.scene.had_one_sided_kinematic) = (0, false);
        self.scene.set_disabled(&[]);
        self.clear_transient();
    }

    /// Forgets the ignored pairs, and whatever a tick has left unfinished.
    pub(crate) fn clear_transient(&mut self) {
        self.scene.ignored_pairs.clear();
        self.scene.body_lag.reset(BodyPhase::InStep);
        self.moving.clear();
        self.keep_changes();
    }

    /// Grows each moving collider's AABB over its pending move, and drops the other ids from
    /// `moving`.
    pub(crate) fn begin_moves(&mut self) {
        let kinematics = &mut self.scene.kinematics;
        self.moving.sort_unstable();
        self.moving.dedup();
        self.moving.retain(|&id| {
            let slot = kinematics.slot(id).filter(|&slot| kinematics[slot].next.is_some());
            slot.map(|slot| kinematics.set_aabb(slot, kinematics[slot].aabb())).is_some()
        });
    }

    /// Puts each moving collider at the end of its pending move.
    pub(crate) fn finish_moves(&mut self) {
        let kinematics = &mut self.scene.kinematics;
        for id in self.moving.drain(..) {
            if let Some(slot) = kinematics.slot(id) {
                let kinematic = &mut kinematics[slot];
                self.undo_log.note_move(id, kinematic);
                kinematic.finish_move();
                let aabb = kinematic.aabb();
                kinematics.set_aabb(slot, aabb);
            }
        }
    }
}
