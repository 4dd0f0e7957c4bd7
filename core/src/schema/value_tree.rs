//! A packed value, opened one level at a time, for a tool that prints it.

use alloc::{boxed::Box, string::String};
use core::fmt;

use super::stored_value::{bits, length_of, text_of};
use super::{Angle, Form, ObjectId, PlayerId, PrefabId, Scalar, StoredSchema};

/// A value that has been checked against its stored schema.
#[derive(Clone, Copy, Debug)]
pub struct StoredValue<'a> {
    schema: &'a StoredSchema,
    bytes: &'a [u8],
}

type Members<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

/// What a [`StoredValue`] is.
pub enum ValueNode<'a> {
    /// An optional value that is not there.
    Absent,
    /// A bool or a press.
    Bool(bool),
    /// An integer or a fixed-point number, as a decimal that gives it back. An angle is in degrees.
    Number(String),
    /// Text.
    Text(&'a str),
    /// An object's id.
    Object(ObjectId),
    /// A player's id.
    Player(PlayerId),
    /// A prefab's id.
    Prefab(PrefabId),
    /// A struct, or a map whose keys are text.
    Named(Members<'a, (&'a str, StoredValue<'a>)>),
    /// An array, a list or a set.
    Sequence(Members<'a, StoredValue<'a>>),
    /// The keys and the values of any other map.
    Entries(Members<'a, [StoredValue<'a>; 2]>),
}

impl<'a> StoredValue<'a> {
    pub(crate) const fn new(schema: &'a StoredSchema, bytes: &'a [u8]) -> Self {
        Self { schema, bytes }
    }

    /// Its outermost level.
    pub fn open(self) -> ValueNode<'a> {
        let Self { schema, mut bytes } = self;
        let is_counted = matches!(schema.form(), Form::List(..) | Form::Set(..) | Form::Map(..));
        let elements = 0..if is_counted { length_of(&mut bytes) } else { 0 };
        let mut next = move |schema: &'a StoredSchema| Self::new(schema, schema.split(&mut bytes));
        match schema.form() {
            &Form::Scalar(kind) => scalar(kind, bits(bytes)),
            Form::Text(_) => ValueNode::Text(self.text()),
            Form::Optional(_) if bytes == [0] => ValueNode::Absent,
            Form::Optional(inner) => Self::new(inner, &bytes[1..]).open(),
            // A STATE that is itself a collection, as in a field's path.
            Form::Struct(fields) if matches!(&fields[..], [(name, it)] if name == "value" && it.collection().is_some()) => {
                next(&fields[0].1).open()
            }
            Form::Struct(_) => ValueNode::Named(Box::new(
                schema.filled_fields().map(move |(name, it)| (name, next(it))),
            )),
            Form::Array(..) => ValueNode::Sequence(Box::new(schema.parts().map(next))),
            Form::List(element, _) | Form::Set(element, _) => {
                ValueNode::Sequence(Box::new(elements.map(move |_| next(element))))
            }
            Form::Map(entry, _) => {
                let entries = elements.map(move |_| entry.each_ref().map(&mut next));
                match entry[0].form() {
                    Form::Text(_) => {
                        ValueNode::Named(Box::new(entries.map(|[key, it]| (key.text(), it))))
                    }
                    _ => ValueNode::Entries(Box::new(entries)),
                }
            }
        }
    }

    fn text(self) -> &'a str {
        str::from_utf8(text_of(self.bytes)).unwrap_or_default()
    }
}

fn scalar<'a>(kind: Scalar, bits: u64) -> ValueNode<'a> {
    match kind {
        Scalar::Bool | Scalar::Press => ValueNode::Bool(bits != 0),
        Scalar::Object => ValueNode::Object(ObjectId::from_raw(bits)),
        Scalar::Prefab => ValueNode::Prefab(PrefabId::from_raw(bits)),
        Scalar::Player => ValueNode::Player(PlayerId::from_raw(bits as u32)),
        Scalar::Angle => {
            ValueNode::Number(alloc::format!("{}", Angle::from_raw(bits as u16).degrees()))
        }
        _ => ValueNode::Number(kind.describe(bits)),
    }
}

impl fmt::Debug for ValueNode<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ValueNode").finish_non_exhaustive()
    }
}
