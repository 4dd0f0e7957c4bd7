//! Matches a stored type with today's, field by field and by name.

use alloc::collections::BTreeMap;
use alloc::{boxed::Box, format, string::String, vec, vec::Vec};
use core::mem::discriminant;

use super::rules::{Action, Scope};
use super::scalars::{are_numbers, is_widening};
use super::steps::{Container, Conversion, Sequence};
use crate::schema::{Form, Scalar, StoredSchema};

/// One way in which the two types differ.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    /// As a rule would spell it, in today's names where there are any.
    pub(crate) path: String,
    pub(crate) kind: FindingKind,
    /// What the game's rules do about this path.
    pub(crate) remedies: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FindingKind {
    Added,
    Removed,
    /// With the stored name.
    Renamed(String),
    /// With the names of the old and the new type, which holds every old value.
    Widened([String; 2]),
    /// The same, for a new type that does not.
    Narrowed([String; 2]),
}

impl Finding {
    pub(crate) fn is_loss(&self) -> bool {
        matches!(self.kind, FindingKind::Removed | FindingKind::Narrowed(_))
    }

    /// Whether some part of the new value is not an old one.
    pub(crate) fn is_misfit(&self) -> bool {
        matches!(self.kind, FindingKind::Added | FindingKind::Narrowed(_))
    }
}

#[derive(Default)]
pub(crate) struct Planner {
    pub(crate) findings: Vec<Finding>,
}

/// The field that is being planned.
#[derive(Default)]
struct Place<'a> {
    path: String,
    remedies: Vec<Action>,
    inside: Scope<'a>,
}

impl<'a> Place<'a> {
    fn field(&self, name: &str) -> Self {
        Self {
            path: if self.path.is_empty() { name.into() } else { format!("{}.{name}", self.path) },
            remedies: self.inside.remedies(name),
            inside: self.inside.inside(name),
        }
    }
}

type Fields = [(String, StoredSchema)];

impl Planner {
    /// `new` is one of the game's own types, and its depth bounds the recursion.
    pub(crate) fn plan(
        &mut self,
        old: &StoredSchema,
        new: &StoredSchema,
        rules: Scope,
    ) -> Conversion {
        self.plan_at(&Place { inside: rules, ..Place::default() }, old, new)
    }

    fn note(&mut self, place: &Place, kind: FindingKind) {
        let (path, remedies) = (place.path.clone(), place.remedies.clone());
        self.findings.push(Finding { path, kind, remedies });
    }

    fn note_type(&mut self, place: &Place, types: [&StoredSchema; 2], holds_all: bool) {
        let kind = if holds_all { FindingKind::Widened } else { FindingKind::Narrowed };
        self.note(place, kind(types.map(type_name)));
    }

    fn plan_at(&mut self, place: &Place, old: &StoredSchema, new: &StoredSchema) -> Conversion {
        if old == new && !has_ids(new) {
            return Conversion::Copy;
        }
        match (old.form(), new.form()) {
            (&Form::Scalar(from), &Form::Scalar(to)) if from == to => Conversion::Id(to),
            (&Form::Scalar(from), &Form::Scalar(to)) if are_numbers(from, to) => {
                self.note_type(place, [old, new], is_widening(from, to));
                Conversion::Number([from, to])
            }
            (Form::Struct(old), Form::Struct(new)) => self.plan_struct(place, old, new),
            (&Form::Text(before), &Form::Text(now)) => {
                self.note_type(place, [old, new], before < now);
                Conversion::Text(now)
            }
            _ => self.plan_sequence(place, old, new).unwrap_or_else(|| {
                self.note_type(place, [old, new], old.size() == 0);
                Conversion::start(new)
            }),
        }
    }

    /// `None` if the elements of the one cannot become those of the other.
    fn plan_sequence(
        &mut self,
        place: &Place,
        old: &StoredSchema,
        new: &StoredSchema,
    ) -> Option<Conversion> {
        let from = match (old.form(), new.form()) {
            // A value that has become optional is there.
            (Form::Optional(_), _) => Container::of(old)?,
            (_, Form::Optional(_)) => Container::array(old, 1),
            _ => Container::of(old)?,
        };
        let to = Container::of(new)
            .filter(|to| to.columns.len() == from.columns.len() && new.size() > 0)?;
        if discriminant(old.form()) != discriminant(new.form()) || from.capacity != to.capacity {
            self.note_type(place, [old, new], to.holds_all_of(&from));
        }
        let columns = from.columns.iter().zip(&to.columns);
        let conversions = columns.map(|(from, to)| self.plan_at(place, from, to)).collect();
        Some(Conversion::Sequence(Box::new(Sequence { old: from, new: to, conversions })))
    }

    fn plan_struct(&mut self, place: &Place, old: &Fields, new: &Fields) -> Conversion {
        let sources = match_names(old, new, &place.inside);
        // A file could list any number of empty fields, which would cost time for each value.
        let filled: Vec<usize> = (0..old.len()).filter(|&index| old[index].1.size() > 0).collect();
        let mut is_used = vec![false; old.len()];
        let mut fields = Vec::new();
        for ((name, field), source) in new.iter().zip(sources) {
            let place = place.field(name);
            let Some(source) = source else {
                self.note(&place, FindingKind::Added);
                fields.push((field.clone(), None, Conversion::start(field)));
                continue;
            };
            is_used[source] = true;
            if old[source].0 != *name {
                self.note(&place, FindingKind::Renamed(old[source].0.clone()));
            }
            let conversion = self.plan_at(&place, &old[source].1, field);
            fields.push((field.clone(), filled.binary_search(&source).ok(), conversion));
        }
        for &index in filled.iter().filter(|&&index| !is_used[index]) {
            self.note(&place.field(&old[index].0), FindingKind::Removed);
        }
        let old = filled.into_iter().map(|index| old[index].1.clone()).collect();
        Conversion::Struct { old, new: fields }
    }
}

/// For each new field, the index of the old one that it comes from.
///
/// A rename applies only if the stored struct lacks the new name. So a rule can stay for good, and
/// a later field may take the old name.
fn match_names(old: &Fields, new: &Fields, rules: &Scope) -> Vec<Option<usize>> {
    let [stored, present] = [old, new].map(|fields| {
        let names =
            fields.iter().enumerate().rev().map(|(index, (name, _))| (name.as_str(), index));
        names.collect::<BTreeMap<_, _>>()
    });
    let mut sources = vec![None; new.len()];
    for (index, (name, _)) in old.iter().enumerate() {
        let later = rules.later_names(name).into_iter().take_while(|it| !stored.contains_key(it));
        let mut targets = later.chain([name.as_str()]).filter_map(|name| present.get(name));
        if let Some(&target) = targets.find(|&&target| sources[target].is_none()) {
            sources[target] = Some(index);
        }
    }
    sources
}

fn has_ids(schema: &StoredSchema) -> bool {
    match schema.form() {
        Form::Scalar(scalar) => matches!(scalar, Scalar::Object | Scalar::Prefab),
        Form::Struct(fields) => fields.iter().any(|(_, field)| has_ids(field)),
        Form::Array(element, count) => *count > 0 && has_ids(element),
        _ => schema.collection().is_some_and(|(_, columns)| columns.iter().any(has_ids)),
    }
}

/// For messages.
pub(crate) fn type_name(schema: &StoredSchema) -> String {
    match schema.form() {
        Form::Scalar(scalar) => match scalar {
            Scalar::Press | Scalar::Axis | Scalar::Angle | Scalar::Fx => format!("{scalar:?}"),
            Scalar::Object | Scalar::Player | Scalar::Prefab => format!("{scalar:?}Id"),
            _ => format!("{scalar:?}").to_lowercase(),
        },
        Form::Struct(_) => "a struct".into(),
        Form::Array(_, count) => format!("an array of {count}"),
        Form::Text(capacity) => format!("text of up to {capacity} bytes"),
        Form::List(_, capacity) => format!("a list of up to {capacity}"),
        Form::Set(_, capacity) => format!("a set of up to {capacity}"),
        Form::Map(_, capacity) => format!("a map of up to {capacity}"),
        Form::Optional(_) => "an optional value".into(),
    }
}
