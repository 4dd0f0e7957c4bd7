//! Names the fields that differ between two states, live or stored.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::contacts::PersistentContact;
use super::events::{Event, Events};
use super::packed::PackedState;
use super::snapshot::Snapshot;
use crate::schema::{ObjectId, StoredSchema};
use crate::world::game::{GameManifest, ListManifest};

/// One field that has different values in two snapshots.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The object, or none for the state of the world itself.
    pub object: ObjectId,
    /// The name of the object's prefab; empty for the world itself.
    pub prefab: String,
    /// Such as `Health.points` or `Object.pose.position.x`.
    pub field: String,
    /// The value in the snapshot that was asked.
    pub ours: String,
    /// The value in the other.
    pub theirs: String,
}

impl Difference {
    /// The field and whose it is, in words.
    pub(crate) fn subject(&self) -> String {
        let Self { object, prefab, field, .. } = self;
        match (object.is_none(), prefab.is_empty()) {
            (true, _) => format!("the world's `{field}`"),
            (false, true) => format!("`{field}` of object {object}"),
            (false, false) => format!("`{field}` of object {object} (`{prefab}`)"),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} is {} here and {} there", self.subject(), self.ours, self.theirs)
    }
}

impl Snapshot {
    /// Up to `limit` fields that differ from `other`'s: the world's first, then each object's in
    /// creation order. There are some exactly when the hashes differ.
    pub fn differences(&self, other: &Snapshot, limit: usize) -> Vec<Difference> {
        if self.game.0.layout_hash != other.game.0.layout_hash {
            let mut report = Report { found: Vec::new(), limit };
            report.add(WORLD, "game", [self, other].map(|side| format!("{:?}", side.game)));
            return report.found;
        }
        // Games of one layout have the same prefabs and schemas, so one manifest serves both.
        let (manifest, states) = (GameManifest::of(&self.game), [self, other].map(Self::cleaned));
        let [ours, theirs] = states.each_ref().map(|state| PackedState::of(&manifest, state));
        ours.differences(&theirs, limit)
    }

    /// The first difference between two lists of the events of this tick.
    pub(crate) fn event_difference(&self, ours: &Events, theirs: &Events) -> Option<Difference> {
        let mut pairs = (0..ours.len().max(theirs.len())).map(|at| [ours.get(at), theirs.get(at)]);
        let pair = pairs.find(|[ours, theirs]| ours != theirs)?;
        // If one list goes on without an event, that is the one to name.
        let event = pair[usize::from(theirs.len() > ours.len())]?;
        let schema = &self.game.0.events[event.kind.index()].schema;
        let prefab = self.find(event.object).map_or("", |it| self.prefab_type(it).name());
        let is_alike = |other: &Event| (other.object, other.kind) == (event.object, event.kind);
        let mut report = Report { found: Vec::new(), limit: 1 };
        match pair.map(|event| event.filter(is_alike)) {
            [Some(ours), Some(theirs)] => {
                let (stored, mut packed) = (StoredSchema::of(schema), [Vec::new(), Vec::new()]);
                schema.pack(ours.payload, &mut packed[0]);
                schema.pack(theirs.payload, &mut packed[1]);
                report.compare(
                    (event.object, prefab),
                    packed.each_ref().map(|it| (&stored, &it[..])),
                );
            }
            pair => report.add((event.object, prefab), "raised", pair.map(|it| it.is_some())),
        }
        let found = report.found.pop()?;
        Some(Difference { field: format!("event {}.{}", schema.name(), found.field), ..found })
    }
}

impl PackedState<'_> {
    /// See [`Snapshot::differences`].
    pub(crate) fn differences(&self, other: &Self, limit: usize) -> Vec<Difference> {
        let mut report = Report { found: Vec::new(), limit };
        report.compare(WORLD, [self.globals, other.globals]);
        // Equal bytes are equal fields only in prefabs that have one schema on both sides.
        let [our_prefabs, their_prefabs] = [self, other].map(|side| {
            let prefabs = side.objects.values().map(|(it, _)| (it.id, &it.record.schema));
            prefabs.collect::<BTreeMap<_, _>>()
        });
        let alike = our_prefabs.iter().filter(|&(id, it)| their_prefabs.get(id) == Some(it));
        let alike: BTreeSet<_> = alike.map(|(&id, _)| id).collect();
        for &id in &self.order {
            if report.found.len() >= limit {
                break;
            }
            let (ours, record) = &self.objects[&id];
            let of = (id, ours.name.as_str());
            match other.objects.get(&id) {
                None => report.add(of, "exists", [true, false]),
                Some((theirs, _)) if theirs.name != ours.name => {
                    report.add(of, "prefab", [&ours.name, &theirs.name]);
                }
                Some((_, twin)) if twin == record && alike.contains(&ours.id) => {}
                Some((theirs, twin)) => {
                    report.compare(
                        of,
                        [(&ours.record.schema, record), (&theirs.record.schema, twin)],
                    );
                }
            }
        }
        for id in other.order.iter().filter(|id| !self.objects.contains_key(id)) {
            report.add((*id, &other.objects[id].0.name), "exists", [false, true]);
        }
        let ours = self.order.iter().filter(|id| other.objects.contains_key(id));
        let theirs = other.order.iter().filter(|id| self.objects.contains_key(id));
        if let Some((place, (ours, theirs))) =
            ours.zip(theirs).enumerate().find(|(_, (a, b))| a != b)
        {
            report.add(WORLD, &format!("objects[{place}]"), [ours, theirs]);
        }
        report.compare_sets([&self.colliders_off, &other.colliders_off], |index| {
            format!("level collider {index} is off")
        });
        report.compare_sets([&self.trigger_pairs, &other.trigger_pairs], |[trigger, visitor]| {
            format!("trigger {trigger} touches {visitor}")
        });
        report.compare_sets([&self.contacts, &other.contacts], PersistentContact::describe);
        for (ours, theirs) in self.lists.iter().zip(&other.lists) {
            report.compare_lists([ours, theirs]);
        }
        report.found
    }
}

/// An object and the name of its prefab.
type Owner<'a> = (ObjectId, &'a str);

const ABSENT: &str = "absent";
const WORLD: Owner<'static> = (ObjectId::NONE, "");

struct Report {
    found: Vec<Difference>,
    limit: usize,
}

impl Report {
    fn add(&mut self, of: Owner<'_>, field: &str, values: [impl ToString; 2]) {
        if self.found.len() < self.limit {
            let [ours, theirs] = values.map(|value| value.to_string());
            let (object, prefab, field) = (of.0, of.1.into(), field.into());
            self.found.push(Difference { object, prefab, field, ours, theirs });
        }
    }

    fn compare(&mut self, of: Owner<'_>, [ours, theirs]: [(&StoredSchema, &[u8]); 2]) {
        if ours.0 != theirs.0 {
            return self.compare_by_name(of, [ours, theirs].map(|(schema, it)| schema.rows(it)));
        }
        for (field, values) in ours.0.differences([ours.1, theirs.1], self.limit - self.found.len())
        {
            self.add(of, &field, values);
        }
    }

    /// For two versions of a game, whose structs differ.
    fn compare_by_name(&mut self, of: Owner<'_>, [ours, theirs]: [Vec<(String, String)>; 2]) {
        let mut unmatched: BTreeMap<_, _> = theirs.into_iter().collect();
        for (field, value) in ours {
            let twin = unmatched.remove(&field);
            if twin.as_ref() != Some(&value) {
                self.add(of, &field, [value, twin.unwrap_or(ABSENT.into())]);
            }
        }
        unmatched.into_iter().for_each(|(field, it)| self.add(of, &field, [ABSENT.into(), it]));
    }

    fn compare_lists(&mut self, [ours, theirs]: [&(&ListManifest, Vec<&[u8]>); 2]) {
        let (name, counts) = (&ours.0.name, [ours.1.len(), theirs.1.len()]);
        if counts[0] != counts[1] {
            self.add(WORLD, &format!("{name}.count"), counts);
        }
        for (index, (&a, &b)) in
            ours.1.iter().zip(&theirs.1).enumerate().filter(|(_, (a, b))| a != b)
        {
            let first = self.found.len();
            self.compare(WORLD, [(&ours.0.record, a), (&theirs.0.record, b)]);
            for found in &mut self.found[first..] {
                found.field = format!("{name}[{index}].{}", found.field);
            }
        }
    }

    fn compare_sets<T: Ord>(&mut self, sets: [&[T]; 2], name: impl Fn(&T) -> String) {
        for item in sets.into_iter().flatten() {
            let present = sets.map(|set| set.binary_search(item).is_ok());
            if present[0] != present[1] {
                self.add(WORLD, &name(item), present);
            }
        }
    }
}
