//! What a load changed.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use crate::schema::{Finding, FindingKind, ObjectId};

/// What [`Snapshot::load`](crate::world::Snapshot::load) did to fit a save to the game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// The version of the file's format. Version 1 holds no names, so store such a save again.
    pub format_version: u32,
    /// The build id of the game that wrote it. Empty in version 1.
    pub build_id: String,
    /// Empty if the state is exactly the one that was stored.
    pub changes: Vec<LoadChange>,
}

/// One thing that a load changed: in every object of a prefab, in one object, or in the world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadChange {
    /// What happened.
    pub kind: LoadChangeKind,
    /// The name of the prefab, or empty for the world.
    pub prefab: String,
    /// The path of the field, behaviour or part, or empty.
    pub field: String,
    /// The one object that it is about, or none.
    pub object: ObjectId,
    /// The rest of the sentence that `Display` gives.
    detail: String,
}

/// The kinds of [`LoadChange`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadChangeKind {
    /// A field, behaviour or part is new, and has the prefab's starting value.
    Added,
    /// A field has another type or capacity, which holds every old value.
    Widened,
    /// A field, behaviour or prefab has another name.
    Renamed,
    /// A migration let data go.
    Discarded,
    /// A migration's callback ran.
    Converted,
    /// A built-in setting that play had not changed follows the new prefab.
    SettingFollowed,
    /// The active level has been edited, has another index, or has lost a collider that was off.
    LevelChanged,
    /// An object was created for a new placement.
    ObjectAdded,
    /// An object was left out, since its placement is gone.
    ObjectRemoved,
    /// An object followed its placement, or was moved clear of what it was inside.
    ObjectMoved,
    /// A placed object has another id, and every stored reference to it has followed.
    IdChanged,
}

impl LoadChange {
    pub(super) fn new(kind: LoadChangeKind, prefab: &str, detail: impl Into<String>) -> Self {
        let (field, object) = (String::new(), ObjectId::NONE);
        Self { kind, prefab: prefab.into(), field, object, detail: detail.into() }
    }

    pub(super) fn in_field(self, field: &str) -> Self {
        Self { field: field.into(), ..self }
    }

    pub(super) fn in_object(self, object: ObjectId) -> Self {
        Self { object, ..self }
    }

    pub(super) fn of_finding(prefab: &str, finding: &Finding) -> Self {
        use LoadChangeKind::{Added, Discarded, Renamed, Widened};
        let (kind, detail) = match &finding.kind {
            FindingKind::Added => (Added, "is new, and has its starting value".into()),
            FindingKind::Removed => (Discarded, "is gone".into()),
            FindingKind::Renamed(name) => (Renamed, format!("was called `{name}`")),
            FindingKind::Widened([old, new]) => (Widened, format!("was {old}, and is now {new}")),
            FindingKind::Narrowed([old, new]) => {
                (Discarded, format!("was {old}, and is now {new}"))
            }
        };
        Self::new(kind, prefab, detail).in_field(&finding.path)
    }

    pub(super) fn converted(self) -> Self {
        let detail = format!("{}; a migration has converted it", self.detail);
        Self { kind: LoadChangeKind::Converted, detail, ..self }
    }
}

impl fmt::Display for LoadChange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { prefab, field, object, detail, .. } = self;
        match (prefab.is_empty(), field.is_empty()) {
            _ if !object.is_none() => write!(formatter, "object {object} (`{prefab}`) {detail}"),
            (false, false) => write!(formatter, "`{field}` of prefab `{prefab}` {detail}"),
            (false, true) => write!(formatter, "prefab `{prefab}` {detail}"),
            (true, false) => write!(formatter, "`{field}` {detail}"),
            (true, true) => formatter.write_str(detail),
        }
    }
}

/// A line for each change.
impl fmt::Display for LoadReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.format_version == 1 {
            writeln!(
                formatter,
                "the save has format 1, which holds no names: store it again to convert it"
            )?;
        }
        self.changes.iter().try_for_each(|change| writeln!(formatter, "{change}"))
    }
}
