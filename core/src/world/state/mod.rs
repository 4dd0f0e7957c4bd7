//! A world's state at one tick, and the functions that store, compare and copy it.

mod checksum;
mod children;
mod contact_points;
mod contact_store;
mod contacts;
pub(crate) mod debug;
mod decoding;
mod diff;
mod drawn_records;
mod encoding;
mod events;
mod footing;
mod history;
mod hitboxes;
mod joints;
mod journal;
mod list_checks;
mod object_index;
mod objects;
mod packed;
mod parts;
mod rewound;
mod roster;
mod scaled_bodies;
mod sections;
mod snapshot;
mod stored_shapes;
mod stored_state;
mod sync_space;
mod tethers;
mod tick_input;
mod tick_time;
mod trigger_pairs;

pub use decoding::SnapshotError;
pub use diff::Difference;
pub use events::{Event, Events};
pub use joints::JointStatus;
pub use rewound::Rewound;
pub use snapshot::Snapshot;
pub use stored_state::{StoredContents, StoredObject, StoredState};
pub use tethers::{Anchor, Tether};
pub use tick_input::{Join, TickInput};
pub use tick_time::TickTime;

pub(crate) use checksum::Checksum;
pub(crate) use contact_store::ContactBatch;
pub(crate) use contacts::{ContactKey, PersistentContact};
pub(crate) use decoding::{Decoder, check_game};
pub(crate) use drawn_records::DrawnRecord;
pub(crate) use encoding::{MAX_COLLIDERS_OFF, MAX_CONTACTS, MAX_TRIGGER_PAIRS, SHAPES};
pub(crate) use history::HistoryRecorder;
pub(crate) use object_index::Group;
pub(crate) use objects::Entry;
pub(crate) use packed::PackedState;
pub(crate) use rewound::PlayerView;
pub(crate) use roster::{MatchId, OwnerKey, Roster};
pub(crate) use scaled_bodies::{ScaledBodies, key_of};
pub(crate) use sections::Sections;
pub(crate) use snapshot::Sample;
pub(crate) use stored_shapes::{StoredShapes, read_shapes};
pub(crate) use stored_state::convert;
pub(crate) use sync_space::{
    rebuild_space, remove_from_space, sync_ignored_pair, sync_object, sync_trigger, update_space,
};
