//! An object's fields, arranged for reading.

use lockstride::__private::fields_of;
use lockstride::world::{ObjectId, Snapshot};

/// The built-in parts. They are long, so a game's own behaviours come first.
const PARTS: [&str; 5] = ["Body", "Tether", "Trail", "Motor", "Character"];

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
    /// With fractions rounded to three places.
    pub(super) fn brief(&self) -> String {
        let round = |word: &str| match word.parse::<f64>() {
            Ok(number) if word.contains('.') => format!("{number:.3}"),
            _ => word.to_owned(),
        };
        let value = |value: &String| value.split(' ').map(round).collect::<Vec<_>>().join(" ");
        self.values.iter().map(value).collect::<Vec<_>>().join("   ")
    }
}

/// `earlier` is the tick before, against which changes are marked.
pub(super) fn sections(world: &Snapshot, earlier: Option<&Snapshot>, id: ObjectId) -> Vec<Section> {
    let earlier = earlier.map(|earlier| fields_of(earlier, id)).unwrap_or_default();
    let mut sections: Vec<Section> = Vec::new();
    for (index, (path, value)) in fields_of(world, id).into_iter().enumerate() {
        let has_changed = earlier.get(index).is_some_and(|old| old.1 != value);
        let (section, name) = path.split_once('.').unwrap_or((&path, "value"));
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
