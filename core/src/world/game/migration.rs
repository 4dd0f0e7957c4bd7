//! What a game says about the names that its earlier versions stored.

use alloc::collections::BTreeSet;
use alloc::{format, string::String, sync::Arc, vec, vec::Vec};
use core::fmt;

use super::builder::GameBuilder;
use super::error::{Outcome, SimError};
use crate::schema::{
    Action, Data, Field, FieldType, ObjectId, Planner, PrefabId, Rule, Scalar, Schema, Scope,
    StoredSchema, look_up, take_count, type_name,
};
use crate::world::sim::Sim;

type Callback = Arc<dyn Fn(&OldObject, &mut Sim) -> Outcome + Send + Sync>;

/// Tells a load what became of something that earlier saves and replays hold.
///
/// A path names a behaviour and then fields, as in `Hero`, `Hero.coins` or `Bag.items.count`. A
/// migration does nothing to a file that does not need it, so keep it in the game for good.
#[derive(Clone)]
#[must_use]
#[doc(alias("FormerlySerializedAs", "upgrade", "schema evolution"))]
pub struct Migration {
    is_of_prefab: bool,
    path: String,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Rename(String),
    Discard,
    Convert(Callback),
    Tie,
}

impl Migration {
    /// The behaviour, INPUT type or field at `path` is now called `new_name`.
    pub fn rename(path: &str, new_name: &str) -> Self {
        Self { kind: Kind::Rename(new_name.into()), ..Self::discard(path) }
    }

    /// Lets a load lose what `path` held. A narrowed number takes the nearest value, and a shortened
    /// array or collection keeps its first elements.
    pub fn discard(path: &str) -> Self {
        Self { is_of_prefab: false, path: path.into(), kind: Kind::Discard }
    }

    /// As [`discard`](Self::discard), and then calls `callback` for each object in which `path` was
    /// removed, narrowed or added. It runs when every object has been loaded, and an error refuses
    /// the file.
    pub fn convert(
        path: &str,
        callback: impl Fn(&OldObject, &mut Sim) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        Self { kind: Kind::Convert(Arc::new(callback)), ..Self::discard(path) }
    }

    /// The prefab `name` is now called `new_name`. Stored prefab ids follow.
    pub fn rename_prefab(name: &str, new_name: &str) -> Self {
        Self { is_of_prefab: true, ..Self::rename(name, new_name) }
    }

    /// Lets a load leave out the objects of the removed prefab `name`.
    pub fn discard_prefab(name: &str) -> Self {
        Self { is_of_prefab: true, ..Self::discard(name) }
    }

    /// As [`discard_prefab`](Self::discard_prefab), and then calls `callback` for each of them.
    pub fn convert_prefab(
        name: &str,
        callback: impl Fn(&OldObject, &mut Sim) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        Self { is_of_prefab: true, ..Self::convert(name, callback) }
    }

    /// The prefab `name` was made for its one placement, as an editor makes one for each object of
    /// a scene. Later versions know it by that placement's key, and may rename or remove it freely.
    pub fn tie_prefab(name: &str) -> Self {
        Self { kind: Kind::Tie, ..Self::discard_prefab(name) }
    }
}

impl fmt::Debug for Migration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Migration({})", self.path)
    }
}

/// A game's migrations.
#[derive(Clone, Default)]
pub(crate) struct Migrations {
    pub(crate) fields: Vec<Rule>,
    pub(crate) prefabs: Vec<Rule>,
    /// Each with the path that it is for, by the index in its [`Action::Convert`].
    pub(crate) callbacks: Vec<(String, Callback)>,
    /// See [`Migration::tie_prefab`].
    pub(crate) tied: BTreeSet<PrefabId>,
}

impl GameBuilder {
    /// Adds a migration. Callbacks run in the order added. The fingerprint does not cover them.
    pub fn migration(&mut self, migration: Migration) -> &mut Self {
        let (Migration { is_of_prefab, path, kind }, all) = (migration, &mut self.migrations);
        let action = match kind {
            Kind::Rename(name) => Action::Rename(name),
            Kind::Discard => Action::Discard,
            Kind::Convert(callback) => {
                all.callbacks.push((path.clone(), callback));
                Action::Convert(all.callbacks.len() - 1)
            }
            Kind::Tie => {
                all.tied.insert(PrefabId::named(&path));
                return self;
            }
        };
        if is_of_prefab { &mut all.prefabs } else { &mut all.fields }.push(Rule { path, action });
        self
    }
}

/// An object as a file holds it, for a [`Migration`] to read by name.
pub struct OldObject<'a> {
    pub(crate) id: ObjectId,
    pub(crate) prefab: &'a str,
    pub(crate) record: (&'a StoredSchema, &'a [u8]),
    pub(crate) rules: &'a [Rule],
    pub(crate) ids: &'a dyn Fn(Scalar, u64) -> u64,
}

impl<'a> OldObject<'a> {
    /// Its id in the loaded world, where it is missing if its prefab or its placement is gone.
    pub fn id(&self) -> ObjectId {
        self.id
    }

    /// The name that its prefab had.
    pub fn prefab(&self) -> &str {
        self.prefab
    }

    /// Whether the file holds a value at `path`.
    pub fn has(&self, path: &str) -> bool {
        self.find(path).is_ok()
    }

    /// How many elements the stored array or collection at `path` has, or how many bytes the text.
    pub fn count(&self, path: &str) -> Result<u32, SimError> {
        let (schema, mut value) = self.find(path)?;
        take_count(schema, &mut value).ok_or_else(|| {
            SimError::failed(format!(
                "`{path}` is stored as {}, which has no length",
                type_name(schema)
            ))
        })
    }

    /// The stored value at `path`, such as `Hero.keys`, `Bag.items[3].count` or `Object.pose`.
    ///
    /// `T` is the stored type or a wider one. A struct is read by name, and may leave fields out.
    pub fn get<T: Data>(&self, path: &str) -> Result<T, SimError> {
        let mut bytes = vec![0; T::SIZE];
        self.read(path, T::field_type(), &mut bytes)?;
        Ok(T::read(&bytes))
    }

    /// [`get`](Self::get) for a type that another language has laid out. `bytes` has its size.
    /// A struct whose only field is `value` also stands for that field.
    pub fn read(&self, path: &str, kind: FieldType, bytes: &mut [u8]) -> Outcome {
        if bytes.len() != kind.size() {
            return Err(SimError::WrongSize {
                expected: kind.size() as u64,
                found: bytes.len() as u64,
            });
        }
        let (old, value) = self.find(path)?;
        let whole = StoredSchema::of_type(&kind);
        let new = match whole.fields() {
            [(name, value)] if name == "value" && old.field_names().all(|it| it != name) => value,
            _ => &whole,
        };
        let schema = Schema::from_checked_fields("", bytes.len(), vec![Field::new("", 0, kind)]);
        let mut planner = Planner::default();
        let conversion = planner.plan(old, new, Scope::default());
        if let Some(misfit) = planner.findings.iter().find(|finding| finding.is_misfit()) {
            let cause = match misfit.path.as_str() {
                "" => format!("it is stored as {}, not {}", type_name(old), type_name(new)),
                field => format!("its field `{field}` is missing, or does not fit"),
            };
            return Err(SimError::failed(format!("`{path}` cannot be read: {cause}")));
        }
        let mut packed = Vec::new();
        conversion.apply(value, None, &mut |kind, id| (self.ids)(kind, id), &mut packed);
        bytes.fill(0);
        schema.unpack(&packed, bytes);
        Ok(())
    }

    fn find(&self, path: &str) -> Result<(&'a StoredSchema, &'a [u8]), SimError> {
        look_up(self.record, path, &Scope::new(self.rules)).ok_or_else(|| {
            SimError::failed(format!("the stored `{}` has no `{path}`", self.prefab))
        })
    }
}

impl fmt::Debug for OldObject<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "OldObject({}, `{}`)", self.id, self.prefab)
    }
}
