//! Finds one value in a packed struct by its path, such as `Bag.items[3].count`.

use super::rules::Scope;
use crate::schema::{Form, StoredSchema, take_length};

/// The type and the packed form of the value at `path`, in which a field may go by any of its names.
pub(crate) fn look_up<'a>(
    (schema, mut value): (&'a StoredSchema, &'a [u8]),
    path: &str,
    rules: &Scope,
) -> Option<(&'a StoredSchema, &'a [u8])> {
    if path.is_empty() {
        return Some((schema, value));
    }
    match schema.form() {
        Form::Struct(fields) => {
            let path = path.strip_prefix('.').unwrap_or(path);
            // A behaviour's name may hold dots, so every prefix of the path is a candidate.
            let ends = path.match_indices(['.', '[']).map(|(end, _)| end).chain([path.len()]);
            let mut names = ends.flat_map(|end| {
                rules.aliases(&path[..end]).into_iter().map(move |name| (name, end))
            });
            let (index, end) = names.find_map(|(name, end)| {
                Some((fields.iter().rposition(|(stored, _)| stored == name)?, end))
            })?;
            fields[..index].iter().for_each(|(_, field)| _ = field.split(&mut value));
            let (name, field) = &fields[index];
            look_up((field, field.split(&mut value)), &path[end..], &rules.inside(name))
        }
        Form::Array(element, _) | Form::List(element, _) | Form::Set(element, _) => {
            let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
            let length = take_count(schema, &mut value)?;
            let index = index.parse().ok().filter(|&index: &u32| index < length)?;
            match element.fixed_size() {
                Some(size) => value = &value[index as usize * size..],
                None => (0..index).for_each(|_| _ = element.split(&mut value)),
            }
            look_up((element, element.split(&mut value)), rest, rules)
        }
        Form::Optional(inner) => look_up((inner, value.strip_prefix(&[1])?), path, rules),
        Form::Scalar(_) | Form::Text(_) | Form::Map(..) => None,
    }
}

/// The length of an array or a collection, whose elements `value` is then left with.
pub(crate) fn take_count(schema: &StoredSchema, value: &mut &[u8]) -> Option<u32> {
    match schema.form() {
        Form::Array(_, count) => Some(*count),
        _ => schema.collection().and_then(|_| take_length(value)),
    }
}
