//! The pose track: where the objects are between keyframes, for a viewer that cannot simulate.
//!
//! ```text
//! frame  tick:u64  level:u32  count:u32 deleted id...  count:u32 stored pose...
//! ```
//!
//! A frame holds the objects that differ from the frame or the keyframe before it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};

use crate::FileError;
use crate::file::{Content, put, put_list};
use crate::math::{Fx, Pose, Quat, Vec3};
use crate::world::{ObjectId, PlayerId, PrefabId, Sample, Snapshot};

/// Steps of 2^-16 m reach past the edge of the world in 32 bits.
const POSITION_SHIFT: u32 = 16;
/// Steps of 2^-14 reach past one in 16 bits.
const ROTATION_SHIFT: u32 = 18;

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct StoredPose {
    id: ObjectId,
    prefab: PrefabId,
    position: [i32; 3],
    rotation: [i16; 4],
    owner: u16,
    teleports: u16,
}

impl StoredPose {
    fn of(Sample { id, prefab, pose, owner, teleports }: Sample) -> Self {
        let step = |value: Fx, shift: u32, most: i64| (value.raw() >> shift).clamp(-most, most);
        Self {
            id,
            prefab,
            position: (pose.position.to_array())
                .map(|it| step(it, POSITION_SHIFT, i32::MAX.into()) as i32),
            rotation: (pose.rotation.to_array())
                .map(|it| step(it, ROTATION_SHIFT, i16::MAX.into()) as i16),
            owner: owner.raw() as u16,
            teleports: teleports.into(),
        }
    }

    fn sample(self) -> Sample {
        let position = self.position.map(|it| Fx::from_raw(i64::from(it) << POSITION_SHIFT));
        let rotation = self.rotation.map(|it| Fx::from_raw(i64::from(it) << ROTATION_SHIFT));
        Sample {
            id: self.id,
            prefab: self.prefab,
            pose: Pose::new(Vec3::from_array(position), Quat::from_array(rotation).normalize()),
            owner: PlayerId::from_raw(self.owner.into()),
            teleports: self.teleports as u8,
        }
    }
}

/// Collects frames until they are written as a section.
#[derive(Default)]
pub(super) struct PoseWriter {
    pub(super) frames: Vec<u8>,
    /// The tick that `frames` go on from, and that of the last of them.
    pub(super) ticks: [u64; 2],
    /// As of that last tick, in creation order.
    poses: Vec<StoredPose>,
}

impl PoseWriter {
    pub(super) fn restart(&mut self, keyframe: &Snapshot) {
        self.poses.clear();
        self.poses.extend(keyframe.samples().map(StoredPose::of));
        self.ticks = [keyframe.tick(); 2];
    }

    pub(super) fn add_frame(&mut self, world: &Snapshot) {
        if self.ticks[1] == world.tick() {
            return;
        }
        let earlier =
            core::mem::replace(&mut self.poses, world.samples().map(StoredPose::of).collect());
        // The objects that live on keep their order, and new ones come last.
        let (mut deleted, mut changed) = (Vec::new(), Vec::new());
        let mut present = self.poses.iter().copied().peekable();
        for old in earlier {
            match present.next_if(|new| new.id == old.id) {
                Some(new) => changed.extend((new != old).then_some(new)),
                None => deleted.push(old.id),
            }
        }
        changed.extend(present);
        self.ticks[1] = world.tick();
        put(&mut self.frames, world.tick());
        put(&mut self.frames, world.level());
        put_list(&mut self.frames, &deleted);
        put_list(&mut self.frames, &changed);
    }

    pub(super) fn begin_section(&mut self) {
        self.frames.clear();
        self.ticks[0] = self.ticks[1];
    }
}

pub(super) struct Frame {
    pub(super) tick: u64,
    level: u32,
    deleted: Vec<ObjectId>,
    changed: Vec<StoredPose>,
}

impl Frame {
    pub(super) fn read(content: &mut Content) -> Result<Self, FileError> {
        Ok(Self {
            tick: content.take()?,
            level: content.take()?,
            deleted: content.list()?,
            changed: content.list()?,
        })
    }
}

/// What the frames have changed since a keyframe.
pub(super) struct Motion {
    /// That of the last frame.
    pub(super) tick: u64,
    pub(super) level: u32,
    /// `None` for an object that has been deleted.
    objects: BTreeMap<ObjectId, Option<StoredPose>>,
}

impl Motion {
    pub(super) const fn new(tick: u64, level: u32) -> Self {
        Self { tick, level, objects: BTreeMap::new() }
    }

    pub(super) fn apply(&mut self, frame: Frame) {
        (self.tick, self.level) = (frame.tick, frame.level);
        self.objects.extend(frame.deleted.into_iter().map(|id| (id, None)));
        self.objects.extend(frame.changed.into_iter().map(|pose| (pose.id, Some(pose))));
    }

    /// The objects that differ from `keyframe`'s at `tick`, which is on the way to `next`.
    pub(super) fn at(
        self,
        keyframe: &Snapshot,
        tick: u64,
        next: Option<Frame>,
    ) -> BTreeMap<ObjectId, Option<Sample>> {
        let objects = self.objects.into_iter();
        let mut objects: BTreeMap<_, _> =
            objects.map(|(id, pose)| (id, pose.map(StoredPose::sample))).collect();
        let Some(next) = next.filter(|next| next.level == self.level) else { return objects };
        let span = |end: u64| end.saturating_sub(self.tick).min(i32::MAX as u64) as i32;
        let fraction = Fx::from_ratio(span(tick), span(next.tick).max(1));
        for to in next.changed.into_iter().map(StoredPose::sample) {
            let from = objects.get(&to.id).copied().unwrap_or_else(|| keyframe.sample(to.id));
            if let Some(from) = from.filter(|from| from.teleports == to.teleports) {
                let pose = from.pose.lerp(to.pose, fraction);
                objects.insert(to.id, Some(Sample { pose, ..from }));
            }
        }
        objects
    }
}
