//! Moves characters and bodies clear of what a patch has put them inside.
//!
//! A character's controller frees it from solids and surfaces. This search is for bodies, which the
//! solver frees only from shallow overlaps, and for whatever is caged in a mesh or under the ground.

use alloc::collections::BTreeSet;
use alloc::{format, vec::Vec};

use super::report::{LoadChange, LoadChangeKind};
use crate::collision::debug::{capsule_of, triangles_of};
use crate::collision::{
    Collider, ColliderId, Filter, Footing, Hit, QueryShape, Shape, WORLD_EXTENT,
};
use crate::math::{Fx, Pose, Vec3};
use crate::schema::ObjectId;
use crate::world::sim::Sim;
use crate::world::state::{Entry, debug::collider_of, sync_object};

/// A shallower overlap is left to the solver, and a shorter move is not reported. In metres.
const TOLERANCE: Fx = Fx::from_ratio(1, 50);
/// An object with no room this near stays where it is. In metres.
const MAX_DISTANCE: Fx = Fx::from_int(1000);
/// Bounds the time that a file with all its bodies in one place can take. It counts queries and hits.
const MAX_WORK: usize = 1 << 22;

const DIRECTIONS: [Vec3; 6] =
    [Vec3::UP, Vec3::RIGHT, Vec3::LEFT, Vec3::FORWARD, Vec3::BACK, Vec3::DOWN];

/// Also wakes every body. `may_be_buried` is whether an object was in the open before a level's edit.
pub(super) fn move_clear(
    sim: &mut Sim,
    may_be_buried: impl Fn(ObjectId) -> bool,
) -> Vec<LoadChange> {
    sim.flush_collider_moves();
    sim.disturb_all();
    let is_movable = |entry: &Entry| {
        !entry.is_deleted && (sim.character_of(*entry).is_some() || sim.body_of(*entry).is_some())
    };
    let movable = sim.objects.entries.iter().copied().filter(is_movable);
    let mut starts: Vec<_> = movable.map(|it| (it, sim.objects.header(it).pose.position)).collect();
    // From the bottom up, so that a stack rises in order.
    starts.sort_by_key(|(_, position)| position.y);
    let mut search = Search::default();
    for &(entry, start) in &starts {
        if let Some(shift) = search.way_out(sim, entry, may_be_buried(entry.id)) {
            let position = (start + shift).map(|it| it.clamp(-WORLD_EXTENT, WORLD_EXTENT));
            sim.state.objects.header_mut(entry).pose.position = position;
            if let Some(character) = sim.state.character_mut(entry) {
                character.teleport(position);
            }
            sync_object(sim.state, entry, sim.space);
            search.moved.insert(entry.id.raw());
        }
    }
    sim.depenetrate_characters();
    let changes = starts.into_iter().filter_map(|(entry, start)| {
        let distance = (sim.objects.header(entry).pose.position - start).length();
        let (prefab, detail) = (
            sim.prefab_type(entry).name(),
            format!("was moved {distance:.2} m, to fit its surroundings"),
        );
        (distance > TOLERANCE).then(|| {
            LoadChange::new(LoadChangeKind::ObjectMoved, prefab, detail).in_object(entry.id)
        })
    });
    changes.collect()
}

#[derive(Default)]
struct Search {
    /// The objects that have been moved. Other bodies are no obstacles, since the solver parts them.
    moved: BTreeSet<u64>,
    hits: Vec<Hit>,
    work: usize,
}

/// An object that may need moving.
struct Subject {
    entry: Entry,
    /// For a body, its shape about its origin. A character has none.
    probes: Vec<Probe>,
    filter: Filter,
    must_be_in_the_open: bool,
}

impl Search {
    /// The shortest shift along an axis that frees the object. `None` if it is free, or none does.
    fn way_out(&mut self, sim: &Sim, entry: Entry, may_be_buried: bool) -> Option<Vec3> {
        let mask = sim.body_of(entry).map(|(body, _)| body.mask());
        let subject = Subject {
            entry,
            probes: mask.and(collider_of(sim, entry.id)).map(probes_of).unwrap_or_default(),
            filter: Filter::ALL.layers(mask.unwrap_or(0)).ignoring(entry.id.raw()),
            must_be_in_the_open: may_be_buried
                && sim.footing(entry, Vec3::ZERO) != Some(Footing::OverVoid),
        };
        if self.work >= MAX_WORK || self.is_free(sim, &subject, Vec3::ZERO) {
            return None;
        }
        // What stood on a body that has risen goes up with it, and not off its side.
        let is_moved =
            |hit: &Hit| matches!(hit.collider, ColliderId::Moving(id) if self.moved.contains(&id));
        let is_carried = mask.is_some() && self.hits.iter().any(is_moved);
        let directions = if is_carried { &DIRECTIONS[..1] } else { &DIRECTIONS[..] };
        let (mut blocked, mut distance) = (Fx::ZERO, TOLERANCE);
        while distance < MAX_DISTANCE && self.work < MAX_WORK {
            if let Some(direction) =
                directions.iter().copied().find(|&it| self.is_free(sim, &subject, it * distance))
            {
                while distance - blocked > TOLERANCE / 8 {
                    let middle = (blocked + distance) / 2;
                    *if self.is_free(sim, &subject, direction * middle) {
                        &mut distance
                    } else {
                        &mut blocked
                    } = middle;
                }
                // The probes are that much smaller than the body.
                return Some(direction * (distance + TOLERANCE));
            }
            (blocked, distance) = (distance, distance + TOLERANCE.max(distance / 4));
        }
        None
    }

    fn is_free(&mut self, sim: &Sim, subject: &Subject, shift: Vec3) -> bool {
        let pose = sim.objects.header(subject.entry).pose;
        let pose = Pose::new(pose.position + shift, pose.rotation);
        self.work += 1;
        for probe in &subject.probes {
            sim.space.overlap(&probe.at(&pose), subject.filter, &mut self.hits);
            self.work += 1 + self.hits.len();
            let blocks = |hit: &Hit| match hit.collider {
                ColliderId::Level(_) => true,
                ColliderId::Moving(id) => {
                    self.moved.contains(&id)
                        || sim
                            .find(ObjectId::from_raw(id))
                            .is_some_and(|it| sim.body_of(it).is_none())
                }
                ColliderId::Character(_) | ColliderId::Hitbox(_) => false,
            };
            if self.hits.iter().any(blocks) {
                return false;
            }
        }
        !subject.must_be_in_the_open || sim.footing(subject.entry, shift) == Some(Footing::Clear)
    }
}

/// A piece of a body's shape, made smaller by [`TOLERANCE`].
enum Probe {
    Capsule([Vec3; 2], Fx),
    Cuboid(Pose, Vec3),
}

impl Probe {
    fn at(&self, pose: &Pose) -> QueryShape {
        match *self {
            Self::Capsule(ends, radius) => {
                QueryShape::capsule(ends.map(|it| pose.transform_point(it)), radius)
            }
            Self::Cuboid(own, size) => QueryShape::cuboid(*pose * own, size),
        }
    }
}

fn probes_of(collider: &Collider) -> Vec<Probe> {
    collider.parts().colliders().flat_map(|(shape, pose, _)| probes_of_part(shape, pose)).collect()
}

fn probes_of_part(shape: &Shape, pose: Pose) -> Vec<Probe> {
    if let Some((radius, height)) = capsule_of(shape) {
        let half = Vec3::UP * (height / 2 - radius).max(Fx::ZERO);
        return [Probe::Capsule(
            [half, -half].map(|it| pose.transform_point(it)),
            radius - TOLERANCE,
        )]
        .into();
    }
    let triangles =
        triangles_of(&[shape]).flatten().flatten().map(Vec3::to_array).collect::<BTreeSet<_>>();
    let corners: Vec<Vec3> = triangles.into_iter().map(Vec3::from_array).collect();
    let half = corners.first().map_or(Vec3::ZERO, |corner| corner.map(Fx::abs));
    if corners.len() == 8 && corners.iter().all(|corner| corner.map(Fx::abs) == half) {
        return [Probe::Cuboid(pose, (half - Vec3::splat(TOLERANCE)) * 2)].into();
    }
    // A hull is the spokes from its middle to its corners, which any plane through it cuts.
    let middle =
        corners.iter().fold(Vec3::ZERO, |sum, &it| sum + it) / (corners.len() as i32).max(1);
    let spoke = |corner: Vec3| {
        let tip = corner - (corner - middle).clamp_magnitude(TOLERANCE * 2);
        Probe::Capsule([middle, tip].map(|it| pose.transform_point(it)), TOLERANCE / 2)
    };
    corners.into_iter().map(spoke).collect()
}
