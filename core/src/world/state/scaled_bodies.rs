//! The geometry of bodies whose scale is not their prefab's.
//!
//! It is a function of the state, and is neither hashed nor stored. It is copied with a snapshot, by
//! reference, so that a rollback builds nothing.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::objects::Entry;
use super::snapshot::Snapshot;
use crate::body::{Body, BodyGeometry};
use crate::math::{Fx, Vec3};
use crate::stamps::Stamped;
use crate::world::game::{BodyPart, PrefabType};

/// A prefab's index, and a scale.
pub(crate) type ScaleKey = (u16, [Fx; 3]);

#[derive(Clone, Debug)]
struct Scaled {
    key: ScaleKey,
    geometry: Arc<BodyGeometry>,
    /// The last tick in which it was known to be wanted.
    tick: u64,
}

/// Geometries in order of key.
#[derive(Debug, Default)]
pub(crate) struct ScaledBodies {
    entries: Stamped<Vec<Scaled>>,
    /// Whether one has been added since the unwanted were last dropped.
    has_grown: bool,
}

impl ScaledBodies {
    fn index_of(&self, key: ScaleKey) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&key, |it| it.key)
    }

    pub(crate) fn get(&self, key: ScaleKey) -> Option<&Arc<BodyGeometry>> {
        self.index_of(key).ok().map(|index| &self.entries[index].geometry)
    }

    /// Adds a geometry, or notes that it is still wanted.
    pub(crate) fn keep(&mut self, key: ScaleKey, geometry: &Arc<BodyGeometry>, tick: u64) {
        match self.index_of(key) {
            Ok(index) => self.entries[index].tick = tick,
            Err(index) => {
                self.entries.insert(index, Scaled { key, geometry: geometry.clone(), tick });
                self.has_grown = true;
            }
        }
    }

    /// Drops those that were last wanted more than `ticks` from `now`.
    pub(crate) fn expire(&mut self, now: u64, ticks: u64) {
        if !self.entries.is_empty() {
            self.entries.retain(|it| it.tick.abs_diff(now) <= ticks);
        }
        self.has_grown = false;
    }

    /// A clone writes a reference count, so only what differs is cloned.
    #[inline]
    pub(super) fn copy_from(&mut self, source: &Self) {
        self.has_grown = source.has_grown;
        self.entries.update_from(&source.entries, |own, theirs| {
            let is_same = |(a, b): &(&Scaled, &Scaled)| Arc::ptr_eq(&a.geometry, &b.geometry);
            let same = own.iter().zip(theirs).take_while(is_same).count();
            own.truncate(same);
            own.extend_from_slice(&theirs[same..]);
        });
    }
}

impl Snapshot {
    /// The geometry at the body's own scale. A forged scale gets the prefab's.
    #[inline]
    pub(crate) fn geometry_of<'a>(
        &'a self,
        entry: Entry,
        (body, part): (&Body, &'a BodyPart),
    ) -> &'a BodyGeometry {
        let scaled = key_of(entry, body.scale(), part).and_then(|key| self.scaled_bodies.get(key));
        scaled.unwrap_or(&part.geometry)
    }

    /// For a snapshot that has been read from bytes.
    pub(crate) fn build_scaled_bodies(&mut self) {
        let mut scaled = core::mem::take(&mut self.scaled_bodies);
        for (key, part) in self.scaled_parts() {
            if scaled.get(key).is_none()
                && let Ok(geometry) = part.geometry_at(Vec3::from_array(key.1))
            {
                scaled.keep(key, &geometry, self.tick());
            }
        }
        self.scaled_bodies = scaled;
    }

    /// After a copy from `source`, whose game may give its bodies other shapes.
    #[inline]
    pub(crate) fn adopt_scaled_bodies(&mut self, source: &Self) {
        let shape = |prefab: &PrefabType| {
            prefab.parts.body.as_ref().map(|it| (it.geometry.collider.hash(), it.settings.scale))
        };
        let (own, theirs) = (&self.game.0, &source.game.0);
        if !Arc::ptr_eq(own, theirs)
            && own.prefabs.iter().map(shape).ne(theirs.prefabs.iter().map(shape))
        {
            self.scaled_bodies = ScaledBodies::default();
            self.build_scaled_bodies();
        }
    }

    /// Between ticks: drops the geometry that no body has any more.
    #[inline]
    pub(crate) fn drop_unused_scales(&mut self) {
        if !self.scaled_bodies.has_grown {
            return;
        }
        let mut scaled = core::mem::take(&mut self.scaled_bodies);
        for (key, _) in self.scaled_parts() {
            if let Ok(index) = scaled.index_of(key) {
                scaled.entries[index].tick = self.tick();
            }
        }
        scaled.expire(self.tick(), 0);
        self.scaled_bodies = scaled;
    }

    fn scaled_parts(&self) -> impl Iterator<Item = (ScaleKey, &BodyPart)> {
        self.objects.entries.iter().filter_map(|&entry| {
            let (body, part) = self.body_of(entry)?;
            Some((key_of(entry, body.scale(), part)?, part))
        })
    }
}

/// `None` for the prefab's own scale.
#[inline]
pub(crate) fn key_of(entry: Entry, scale: Vec3, part: &BodyPart) -> Option<ScaleKey> {
    (scale != part.settings.scale).then(|| (entry.prefab, scale.to_array()))
}
