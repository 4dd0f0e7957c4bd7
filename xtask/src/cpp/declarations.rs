//! Reads the declarations of `lockstride.h`, which is generated and so has one layout.

#[derive(Default)]
pub(crate) struct Declarations<'a> {
    pub(crate) aliases: Vec<Item<'a>>,
    pub(crate) constants: Vec<Item<'a>>,
    pub(crate) structs: Vec<(Item<'a>, Vec<Item<'a>>)>,
    pub(crate) functions: Vec<&'a str>,
}

/// A typedef, a constant, a struct or a field.
pub(crate) struct Item<'a> {
    pub(crate) name: &'a str,
    /// What stands before the name, such as `const char *`.
    pub(crate) kind: &'a str,
    /// What stands after it, such as `[4]`.
    pub(crate) extent: &'a str,
    pub(crate) comment: Vec<&'a str>,
    /// Counts the header's chapters.
    pub(crate) chapter: usize,
}

impl<'a> Item<'a> {
    fn new(declaration: &'a str, comment: Vec<&'a str>, chapter: usize) -> Self {
        let (start, extent) =
            declaration.split_at(declaration.find('[').unwrap_or(declaration.len()));
        let (kind, name) = start.split_at(start.rfind([' ', '*']).map_or(0, |at| at + 1));
        Self { name, kind: kind.trim(), extent, comment, chapter }
    }
}

pub(crate) fn read(header: &str) -> Declarations<'_> {
    let mut found = Declarations::default();
    let (mut pending, mut chapter, mut open) = (Vec::new(), 0, None::<(Item, Vec<Item>)>);
    for line in header.lines() {
        if let Some(text) = line.trim_start().strip_prefix("//") {
            pending.push(text.trim());
            continue;
        }
        let comment = std::mem::take(&mut pending);
        let item = |declaration| Item::new(declaration, comment, chapter);
        if line.starts_with("/* ==") {
            chapter += 1;
        } else if line.starts_with('}') {
            found.structs.extend(open.take());
        } else if let Some((_, fields)) = &mut open {
            fields.push(item(line.trim().trim_end_matches(';')));
        } else if let Some(rest) = line.strip_prefix("typedef struct ") {
            open = rest.strip_suffix(" {").map(|name| (item(name), Vec::new()));
        } else if let Some(rest) = line.strip_prefix("typedef ") {
            found.aliases.extend(rest.strip_suffix(';').filter(|r| !r.contains('(')).map(item));
        } else if let Some(rest) = line.strip_prefix("#define ") {
            found.constants.extend(rest.split_once(' ').map(|(name, _)| item(name)));
        } else if line.starts_with(char::is_alphabetic) {
            let start = line.split_once('(').map_or("", |(start, _)| start);
            found.functions.extend(start.find("lks_").map(|at| &start[at..]));
        }
    }
    found
}
