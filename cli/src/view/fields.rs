//! An object's fields, arranged for reading.

use std::collections::HashMap;

use lockstride::__private::fields_of;
use lockstride::world::{ObjectId, Snapshot};

/// The built-in parts. They are long, so a game's own behaviours come first.
const PARTS: [&str; 7] = ["Body", "Tether", "Trail", "Motor", "Character", "Rider", "Hitboxes"];

/// The fields of a behaviour or a built-in part.
pub(super) struct Section {
    pub(super) name: String,
    pub(super) rows: Vec<Row>,
}

/// One field, or all of a vector's.
pub(super) struct Row {
    pub(super) name: String,
    /// Exact.
    pub(super) values: Vec<String>,
    pub(super) has_changed: bool,
}

impl Row {
    /// With fractions rounded to three places, but not those in text.
    pub(super) fn brief(&self) -> String {
        let round = |word: &str| match word.parse::<f64>() {
            Ok(number) if word.contains('.') => format!("{number:.3}"),
            _ => word.to_owned(),
        };
        let value = |value: &String| match value.starts_with('"') {
            true => value.clone(),
            false => value.split(' ').map(round).collect::<Vec<_>>().join(" "),
        };
        self.values.iter().map(value).collect::<Vec<_>>().join("   ")
    }
}

/// `earlier` is the tick before, against which changes are marked.
pub(super) fn sections(world: &Snapshot, earlier: Option<&Snapshot>, id: ObjectId) -> Vec<Section> {
    let earlier = earlier.map(|earlier| fields_of(earlier, id)).unwrap_or_default();
    arrange(fields_of(world, id), earlier)
}

/// Both have the path and the value of each field. Nothing is marked if `earlier` is empty.
pub(super) fn arrange(
    fields: Vec<(String, String)>,
    earlier: Vec<(String, String)>,
) -> Vec<Section> {
    let earlier: HashMap<_, _> = earlier.into_iter().collect();
    let mut sections: Vec<Section> = Vec::new();
    for (path, value) in fields {
        let has_changed = !earlier.is_empty() && earlier.get(&path) != Some(&value);
        let (section, name) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        let name = if name.is_empty() { "value" } else { name.strip_prefix('.').unwrap_or(name) };
        let name = match name.rsplit_once('.') {
            Some((vector, "x" | "y" | "z" | "w")) => vector,
            _ => name,
        };
        if sections.last().is_none_or(|last| last.name != section) {
            sections.push(Section { name: section.into(), rows: Vec::new() });
        }
        let Some(Section { rows, .. }) = sections.last_mut() else { continue };
        match rows.last_mut().filter(|row| row.name == name) {
            Some(row) => {
                row.values.push(value);
                row.has_changed |= has_changed;
            }
            None => rows.push(Row { name: name.into(), values: vec![value], has_changed }),
        }
    }
    sections.sort_by_key(|section| PARTS.iter().position(|part| *part == section.name));
    sections
}
