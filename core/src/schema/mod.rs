//! Reflection: descriptions of structs, from which come hashing, serialization and named
//! differences. Users reach it through [`world`](crate::world).

mod aligned_bytes;
mod builder;
mod capacity;
mod collection;
mod controls;
mod conversion;
mod data;
mod descriptor;
mod field;
mod flaw;
mod format_1;
mod ids;
mod length;
mod list;
mod macros;
mod map;
mod path;
mod plain_state;
mod set;
mod stored_schema;
mod stored_value;
mod text;
mod value_tree;

pub use builder::{SchemaBuilder, SchemaError};
pub use capacity::CapacityError;
pub use collection::{Collection, CollectionKind};
pub use controls::{Angle, Axis, Press};
pub use data::{Data, pack, unpack};
pub use descriptor::Schema;
pub use field::{Field, FieldType, Scalar};
pub use flaw::{Flaw, ValueError};
pub use ids::{BehaviourId, EventKind, InputId, MAX_PLAYERS, ObjectId, PlayerId, PrefabId};
pub use ids::{CommandKind, SignalKind};
pub use list::List;
pub use macros::Layout;
pub use map::Map;
pub use set::{Key, Set};
pub use text::Text;
pub use value_tree::{StoredValue, ValueNode};

pub(crate) use aligned_bytes::AlignedBytes;
pub(crate) use conversion::{
    Action, Conversion, Finding, FindingKind, IdMap, Planner, Rule, Scope, look_up, take_count,
    type_name,
};
pub(crate) use data::bytes_of;
pub(crate) use descriptor::RecordLayout;
pub(crate) use field::Leaf;
pub(crate) use ids::mix;
pub(crate) use length::{put_length, take_length};
pub(crate) use plain_state::{PlainState, plain_state};
pub(crate) use stored_schema::{Form, StoredSchema};
