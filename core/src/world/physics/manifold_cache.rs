//! Keeps the manifolds of [snapped](Snap) bodies while they stay in their cells. It is not state: what
//! it holds is just what would be found again.

use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashTable;

use super::context::StepContext;
use crate::body::{
    ContactManifold, Displacement, PlacedBody, RelativeSweep, Rotation, SPECULATIVE_DISTANCE, Snap,
    SnappedManifold,
};
use crate::collision::QuantizedAabb;
use crate::world::state::Entry;

/// The cache is compacted when it has this many more manifolds and keys than twice those in use.
const SLACK: usize = 256;

/// A body on the grid.
pub(super) struct SnappedBody {
    snap: Snap,
    /// With what its contacts with the level depend on besides: its mask, and the level's stamp.
    filter: (u32, u64),
    /// No other shape, place or filter has had this number. Never zero.
    version: u64,
    rotation: Rotation,
    aabb: QuantizedAabb,
    pub(super) is_flat_sided: bool,
    pub(super) placed: PlacedBody,
    pub(super) sweep: RelativeSweep,
}

/// How an awake body stands to its [`SnappedBody`].
#[derive(Clone, Copy)]
pub(super) struct Snapped {
    pub(super) slot: u32,
    pub(super) residual: Displacement,
}

/// The latest place on the grid of each body that has had one.
#[derive(Default)]
pub(super) struct SnappedBodies {
    /// By the index of the object: one more than its slot, or zero.
    slots: Vec<u32>,
    bodies: Vec<SnappedBody>,
    versions: u64,
}

impl SnappedBodies {
    pub(super) fn get(&self, snapped: &Snapped) -> &SnappedBody {
        &self.bodies[snapped.slot as usize]
    }

    /// Puts the body of the object at `index` on the grid. Also gives its swept AABB.
    #[inline]
    pub(super) fn snap(
        &mut self,
        step: &StepContext<'_>,
        (index, mask): (u32, u32),
        real: (&PlacedBody, Rotation),
        snap: Snap,
    ) -> Option<(Snapped, QuantizedAabb)> {
        let (index, filter) = (index as usize, (mask, step.space.broad_phase().level_stamp()));
        self.slots.resize(self.slots.len().max(index + 1), 0);
        let known = self.slots[index].checked_sub(1).map(|slot| &self.bodies[slot as usize]);
        if !known.is_some_and(|it| {
            (it.snap, it.filter) == (snap, filter) && it.placed.has_shape_of(real.0)
        }) {
            self.versions += 1;
            let body = SnappedBody::new(
                step,
                step.state.objects.entries[index],
                (snap, filter),
                self.versions,
            )?;
            if self.slots[index] == 0 {
                self.bodies.push(body);
                self.slots[index] = self.bodies.len() as u32;
            } else {
                self.bodies[self.slots[index] as usize - 1] = body;
            }
        }
        let slot = self.slots[index] - 1;
        let body = &self.bodies[slot as usize];
        let residual = Snap::residual((&body.placed, body.rotation), real);
        Some((Snapped { slot, residual }, body.aabb))
    }
}

impl SnappedBody {
    #[inline(never)]
    fn new(
        step: &StepContext<'_>,
        entry: Entry,
        (snap, filter): (Snap, (u32, u64)),
        version: u64,
    ) -> Option<Self> {
        let (body, part) = step.state.body_of(entry)?;
        let geometry = step.state.geometry_of(entry, (body, part));
        let (placed, rotation) = PlacedBody::new(body, geometry, &snap.pose());
        let (sweep, is_flat_sided) = (snap.sweep(&placed), placed.is_flat_sided());
        let aabb = placed.swept_aabb(sweep.travel, sweep.margin - SPECULATIVE_DISTANCE / 2);
        Some(Self { snap, filter, version, rotation, aabb, is_flat_sided, placed, sweep })
    }
}

/// A manifold beside the indices of its two parts, or of its part and its collider.
pub(super) type CachedManifold = ([u32; 2], SnappedManifold);

struct Found {
    /// The two bodies' versions. Zero stands for the level.
    key: [u64; 2],
    manifolds: Range<u32>,
    /// The last that asked for it.
    step: u32,
}

#[derive(Default)]
pub(super) struct ManifoldCache {
    table: HashTable<Found>,
    manifolds: Vec<CachedManifold>,
    kept: Vec<Found>,
    /// How many keys and manifolds this step has asked for.
    used: usize,
    /// How many of those have been allocated.
    room: usize,
    step: u32,
}

impl ManifoldCache {
    /// The manifolds of two bodies, or of one and the level. `collide` must find them, and depend on
    /// nothing but the snapped bodies and the level.
    #[inline]
    pub(super) fn find(
        &mut self,
        (first, second): (&SnappedBody, Option<&SnappedBody>),
        collide: impl FnOnce(&mut dyn FnMut([u32; 2], &ContactManifold)),
    ) -> &[CachedManifold] {
        let (Self { table, manifolds, used, step, .. }, key) =
            (self, [first.version, second.map_or(0, |it| it.version)]);
        let found = table.entry(hash_of(key), |it| it.key == key, |it| hash_of(it.key));
        let found = found.or_insert_with(|| {
            let start = manifolds.len() as u32;
            collide(&mut |parts, manifold| manifolds.push((parts, SnappedManifold::new(manifold))));
            Found { key, manifolds: start..manifolds.len() as u32, step: *step }
        });
        let found = found.into_mut();
        (found.step, *used) = (*step, *used + 1 + found.manifolds.len());
        &manifolds[found.manifolds.start as usize..found.manifolds.end as usize]
    }

    /// Ends a step. Once most of the cache is idle, it drops what this step did not use.
    pub(super) fn trim(&mut self) {
        let Self { table, manifolds, kept, used, room, step } = self;
        let (limit, next) = (SLACK + 2 * *used, core::mem::take(used));
        if table.len() + manifolds.len() > limit {
            // Removing keys one by one would leave tombstones, for which the table grows.
            kept.extend(table.drain().filter(|found| found.step == *step));
            kept.sort_unstable_by_key(|found| found.manifolds.start);
            let mut end = 0;
            for Found { key, manifolds: old, step } in kept.drain(..) {
                manifolds.copy_within(old.start as usize..old.end as usize, end as usize);
                let found = Found { key, manifolds: end..end + old.len() as u32, step };
                end = found.manifolds.end;
                table.insert_unique(hash_of(key), found, |it| hash_of(it.key));
            }
            manifolds.truncate(end as usize);
        }
        // So that the same step never allocates twice, however full it finds the cache.
        if next > 0 && limit + next > *room {
            *room = limit + 2 * next;
            table.reserve(*room - table.len(), |it| hash_of(it.key));
            manifolds.reserve(*room - manifolds.len());
            kept.reserve(*room);
        }
        *step = step.wrapping_add(1);
    }
}

const fn hash_of([first, second]: [u64; 2]) -> u64 {
    let product = (first ^ second.rotate_left(28)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}
