//! A game's definition: behaviours, prefabs, levels and rules. It never changes once built.

mod assemble;
mod behaviour;
mod builder;
mod command;
mod contact;
mod definition;
mod error;
mod event_type;
mod family;
mod fingerprint;
mod hitbox;
mod input;
mod joint;
mod joint_record;
mod joint_store;
mod level_joints;
mod level_manifest;
mod lists;
mod manifest;
mod migration;
mod parts;
mod placements;
mod prefab;
mod record_builder;
mod records;
mod rewind;
mod signal;

pub use behaviour::{Behaviour, Callback, RawBehaviour, Rules};
pub use builder::GameBuilder;
pub use command::{Command, RawCommand};
pub use contact::{Contact, ContactPoint};
pub use definition::Game;
pub use error::{GameError, OnFailure, Outcome, SimError, TickError};
pub use hitbox::{Hitbox, HitboxShape};
pub use input::{Input, InputSettings, InputType, RawInput};
pub use joint::{BrokenJoint, Joint, JointId};
pub use migration::{Migration, OldObject};
pub use prefab::Prefab;
pub use rewind::RewindMode;
pub use signal::{Listener, RawListener, Subscriptions};

pub(crate) use command::{CommandTag, PackedCommand};
pub(crate) use definition::{BehaviourSlot, GameDefinition, PrefabType, callback_bit};
pub(crate) use error::check_size;
pub(crate) use event_type::EventType;
pub(crate) use family::ChildLink;
pub(crate) use hitbox::{
    HITBOXES_LABEL, HitboxState, HitboxesHeader, HitboxesPart, MAX_HITBOX_OFFSET, StanceShape,
};
pub(crate) use joint_record::JointRecord;
pub(crate) use joint_store::{JointProgress, JointState};
pub(crate) use level_manifest::{LevelEntry, LevelManifest, PlacementEntry, pose_hash};
pub(crate) use lists::{CHILDREN, LISTS, ListType, WorldLists};
pub(crate) use manifest::{GameManifest, ListManifest, PrefabManifest};
pub(crate) use parts::{
    BODY_LABEL, BodyPart, CHARACTER_LABEL, DISTANCE_JOINT_LABEL, MOTOR_LABEL, PREVIOUS_POSE_LABEL,
    Parts,
};
pub(crate) use placements::placement_ids;
pub(crate) use records::{COLLIDER_OFF, Globals, NEEDS_DEPENETRATION, ObjectHeader, TRIGGER_OFF};
pub(crate) use rewind::{MAX_PAST_POSES, PastPose, RIDER_LABEL, Rider, SUBTICKS, ViewLag};
pub(crate) use signal::signal_kind;
