//! Checks, orders, shows and compares packed values, with no more than their [`StoredSchema`].

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt::Write;

use super::flaw::Flaw;
use super::length::take_length;
use super::path::push_field;
use super::stored_schema::{Form, StoredSchema};
use super::text::Quoted;
use crate::FileError;
use crate::file::Content;

/// A field's path, and its two values.
pub(crate) type Unequal = (String, [String; 2]);

/// Makes a path only once there is something to name.
type Path<'a> = &'a dyn Fn() -> String;

/// Where the description of a struct or a collection stops, in bytes. Text is always whole.
const MAX_DESCRIPTION: usize = 200;
/// Where a value's rows stop, in bytes. Each repeats its path, so a small file could ask for any amount.
const MAX_ROW_BYTES: usize = 32 << 20;
/// The value of an element or a key that only the other side has.
const ABSENT: &str = "absent";

impl StoredSchema {
    /// Cuts one value off bytes that may hold anything.
    pub(crate) fn take<'a>(&self, content: &mut Content<'a>) -> Result<&'a [u8], FileError> {
        let mut rest = content.rest();
        self.check(&mut rest).map_err(|flaw| content.malformed(flaw.in_file()))?;
        content.bytes((content.remaining() - rest.len()) as u64)
    }

    fn check(&self, rest: &mut &[u8]) -> Result<(), Flaw> {
        if let Some(size) = self.fixed_size() {
            return rest.split_off(..size).map(drop).ok_or(Flaw::CutShort);
        }
        let Some((capacity, columns)) = self.collection() else {
            return self.parts().try_for_each(|part| part.check(rest));
        };
        let length = take_length(rest).ok_or(Flaw::CutShort)?;
        if length > capacity {
            return Err(Flaw::OverCapacity { length, capacity });
        }
        if let Form::Text(_) = self.form() {
            let text = rest.split_off(..length as usize).ok_or(Flaw::CutShort)?;
            return str::from_utf8(text).map(drop).map_err(|_| Flaw::NotUtf8);
        }
        let mut last = None;
        for _ in 0..length {
            let key = *rest;
            columns.iter().try_for_each(|column| column.check(rest))?;
            if self.is_keyed()
                && last.replace(key).is_some_and(|last| columns[0].order(last, key).is_ge())
            {
                return Err(Flaw::OutOfOrder);
            }
        }
        Ok(())
    }

    /// Cuts one value off bytes that [`take`](Self::take) has checked, or that a schema has packed.
    pub(crate) fn split<'a>(&self, rest: &mut &'a [u8]) -> &'a [u8] {
        let whole = *rest;
        match (self.fixed_size(), self.collection()) {
            (Some(size), _) => *rest = &rest[size..],
            (None, None) => self.parts().for_each(|part| _ = part.split(rest)),
            (None, Some((_, columns))) => {
                let length = length_of(rest);
                match columns {
                    [] => *rest = &rest[length..],
                    _ => cycle(columns, length).for_each(|column| _ = column.split(rest)),
                }
            }
        }
        &whole[..whole.len() - rest.len()]
    }

    /// The order of a map's keys, between the values that start `a` and `b`.
    pub(crate) fn order(&self, mut a: &[u8], mut b: &[u8]) -> Ordering {
        self.order_front(&mut a, &mut b)
    }

    /// Moves past both values if they are equal.
    fn order_front(&self, a: &mut &[u8], b: &mut &[u8]) -> Ordering {
        let first_unequal =
            |a: &mut &[u8], b: &mut &[u8], parts: &mut dyn Iterator<Item = &Self>| {
                parts.map(|part| part.order_front(a, b)).find(|order| order.is_ne())
            };
        match (self.form(), self.collection()) {
            (Form::Scalar(kind), _) => kind.order(bits(self.split(a)), bits(self.split(b))),
            (Form::Text(_), _) => text_of(self.split(a)).cmp(text_of(self.split(b))),
            (_, None) => first_unequal(a, b, &mut self.parts()).unwrap_or(Ordering::Equal),
            (_, Some((_, columns))) => {
                let (ours, theirs) = (length_of(a), length_of(b));
                first_unequal(a, b, &mut cycle(columns, ours.min(theirs)))
                    .unwrap_or(ours.cmp(&theirs))
            }
        }
    }

    /// A value as a person would write it, on one line.
    pub(crate) fn describe(&self, value: &[u8]) -> String {
        let mut text = String::new();
        self.describe_into(value, &mut text);
        text
    }

    fn describe_into(&self, mut value: &[u8], text: &mut String) {
        let brackets = match self.form() {
            Form::Scalar(kind) => return text.push_str(&kind.describe(bits(value))),
            Form::Text(_) => {
                _ = write!(text, "{:?}", Quoted(&String::from_utf8_lossy(text_of(value))));
                return;
            }
            Form::Optional(_) if value == [0] => return text.push_str("none"),
            Form::Optional(inner) => return inner.describe_into(&value[1..], text),
            Form::Array(..) | Form::List(..) => ['[', ']'],
            Form::Struct(_) | Form::Set(..) | Form::Map(..) => ['{', '}'],
        };
        let mut names = self.filled_fields().map(|(name, _)| name);
        let parts: &mut dyn Iterator<Item = &Self> = match self.collection() {
            Some((_, columns)) => &mut cycle(columns, length_of(&mut value)),
            None => &mut self.parts(),
        };
        text.push(brackets[0]);
        for (index, part) in parts.enumerate() {
            let is_value = matches!(self.form(), Form::Map(..)) && index % 2 == 1;
            if index > 0 {
                text.push_str(if is_value { ": " } else { ", " });
            }
            if text.len() > MAX_DESCRIPTION {
                text.push_str("...");
                break;
            }
            if let Some(name) = names.next() {
                _ = write!(text, "{name}: ");
            }
            part.describe_into(part.split(&mut value), text);
        }
        text.push(brackets[1]);
    }

    /// The path and the description of each scalar and each text in a value. A list, a set and a
    /// map start with a row of their own, such as `3 of 16`.
    pub(crate) fn rows(&self, value: &[u8]) -> Vec<(String, String)> {
        let mut rows = Rows::default();
        self.add_rows(String::new(), value, &mut rows);
        rows.rows
    }

    fn add_rows(&self, path: String, value: &[u8], rows: &mut Rows) {
        match (self.form(), self.collection()) {
            (Form::Optional(inner), _) if value != [0] => {
                return inner.add_rows(path, &value[1..], rows);
            }
            (Form::Scalar(_) | Form::Text(_) | Form::Optional(_), _) => {
                return rows.push((path, self.describe(value)));
            }
            (_, Some((capacity, _))) => {
                rows.push((path.clone(), format!("{} of {capacity}", length_of(&mut { value }))));
            }
            (_, None) => {}
        }
        for member in self.members(value) {
            if rows.bytes > MAX_ROW_BYTES {
                return rows.rows.push((path, "...".into()));
            }
            let path = self.path_of(&member, path.clone());
            match member.value {
                Some((schema, value)) => schema.add_rows(path, value, rows),
                None => rows.push((path, member.describe())),
            }
        }
    }

    /// The path and both values of up to `limit` fields that differ between two checked values.
    pub(crate) fn differences(&self, values: [&[u8]; 2], limit: usize) -> Vec<Unequal> {
        let mut found = Vec::new();
        self.compare(&String::new, values, limit, &mut found);
        found
    }

    fn compare(&self, path: Path, values: [&[u8]; 2], limit: usize, found: &mut Vec<Unequal>) {
        if found.len() >= limit || values[0] == values[1] {
            return;
        }
        match self.form() {
            Form::Optional(inner) if values.iter().all(|value| *value != [0]) => {
                return inner.compare(path, values.map(|value| &value[1..]), limit, found);
            }
            Form::Scalar(_) | Form::Text(_) | Form::Optional(_) => {
                return found.push((path(), values.map(|value| self.describe(value))));
            }
            _ => {}
        }
        // A merge of the two sides' members, which both ascend.
        let [mut ours, mut theirs] = values.map(|value| self.members(value).peekable());
        while found.len() < limit {
            let order = match (ours.peek(), theirs.peek()) {
                (None, None) => return,
                (Some(a), Some(b)) => a.order(b),
                (a, b) => b.is_some().cmp(&a.is_some()),
            };
            match [ours.next_if(|_| order.is_le()), theirs.next_if(|_| order.is_ge())] {
                [Some(a), Some(b)] => {
                    if let (Some((schema, ours)), Some((_, theirs))) = (a.value, b.value) {
                        schema.compare(&|| self.path_of(&a, path()), [ours, theirs], limit, found);
                    }
                }
                pair => {
                    let values = pair.map(|it| it.map_or(ABSENT.into(), |it| it.describe()));
                    found.extend(pair[0].or(pair[1]).map(|it| (self.path_of(&it, path()), values)));
                }
            }
        }
    }

    /// The fields, elements or entries of a struct, an array, a list, a set or a map.
    fn members<'a>(&'a self, mut value: &'a [u8]) -> impl Iterator<Item = Member<'a>> {
        let mut fields = self.filled_fields();
        let count = match self.form() {
            Form::Struct(_) => usize::MAX,
            Form::Array(element, count) if element.size() > 0 => *count as usize,
            Form::List(..) | Form::Set(..) | Form::Map(..) => length_of(&mut value),
            _ => 0,
        };
        (0..count).map_while(move |index| {
            let mut next = |schema: &'a Self| (schema, schema.split(&mut value));
            let (place, value) = match self.form() {
                Form::Array(element, _) | Form::List(element, _) => {
                    (Place::Index(index), Some(next(element)))
                }
                Form::Set(key, _) => (Place::Key(next(key)), None),
                Form::Map(entry, _) => (Place::Key(next(&entry[0])), Some(next(&entry[1]))),
                _ => fields.next().map(|(name, field)| (Place::Field(name), Some(next(field))))?,
            };
            Some(Member { place, value })
        })
    }

    fn path_of(&self, member: &Member, mut path: String) -> String {
        match member.place {
            Place::Field(name) => {
                let is_sole = matches!(self.form(), Form::Struct(fields)
                    if fields.len() == 1 && fields[0].1.collection().is_some());
                push_field(&mut path, name, is_sole);
            }
            Place::Index(index) => _ = write!(path, "[{index}]"),
            Place::Key((schema, key)) => _ = write!(path, "[{}]", schema.describe(key)),
        }
        path
    }
}

#[derive(Default)]
struct Rows {
    rows: Vec<(String, String)>,
    bytes: usize,
}

impl Rows {
    fn push(&mut self, row: (String, String)) {
        // 64 bytes stand for the two strings' own memory.
        self.bytes += row.0.len() + row.1.len() + 64;
        self.rows.push(row);
    }
}

type Value<'a> = (&'a StoredSchema, &'a [u8]);

#[derive(Clone, Copy)]
struct Member<'a> {
    place: Place<'a>,
    /// A set's elements have none.
    value: Option<Value<'a>>,
}

#[derive(Clone, Copy)]
enum Place<'a> {
    Field(&'a str),
    Index(usize),
    Key(Value<'a>),
}

impl Member<'_> {
    /// Fields and indices go in step.
    fn order(&self, other: &Self) -> Ordering {
        match (self.place, other.place) {
            (Place::Key((schema, ours)), Place::Key((_, theirs))) => schema.order(ours, theirs),
            _ => Ordering::Equal,
        }
    }

    fn describe(&self) -> String {
        self.value.map_or("present".into(), |(schema, value)| schema.describe(value))
    }
}

/// The schema of each part of `length` elements in turn.
fn cycle(columns: &[StoredSchema], length: usize) -> impl Iterator<Item = &StoredSchema> {
    (0..length).flat_map(move |_| columns)
}

pub(super) fn length_of(value: &mut &[u8]) -> usize {
    take_length(value).unwrap_or(0) as usize
}

pub(super) fn text_of(mut value: &[u8]) -> &[u8] {
    length_of(&mut value);
    value
}

pub(super) fn bits(value: &[u8]) -> u64 {
    value.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))
}
