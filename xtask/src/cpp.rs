//! Generates the C++ wrapper's enums and plain structs from `lockstride.h`, so that they keep its
//! layouts and comments and gain C++ types.

use anyhow::Result;

use crate::declarations::{Header, Struct, Variable};

const BANNER: &str =
    "// It is generated from lockstride.h by `cargo xtask generate`; do not edit it.";

/// C types whose C++ form has the same name and bytes, and is written by hand.
const HAND_WRITTEN: [&str; 13] = [
    "LksFx",
    "LksVec3",
    "LksQuat",
    "LksPose",
    "LksRng",
    "LksObjectId",
    "LksPrefabId",
    "LksPlayerId",
    "LksPeer",
    "LksFilter",
    "LksCharacter",
    "LksMotor",
    "LksMotorInput",
];

/// C types that the wrapper hides, as it does every struct that holds a pointer.
const HIDDEN: [&str; 3] = ["LksError", "LksApplicant", "LksType"];

/// A truth value is a `uint32_t` with a name or a comment that starts in one of these ways.
const FLAG_NAMES: [&str; 3] = ["is_", "has_", "was_"];
const FLAG_COMMENT: &str = "Whether ";

const KEYWORDS: [&str; 6] = ["auto", "default", "delete", "new", "static", "this"];

const COLUMNS: usize = 100;

/// Each file's path and text.
pub(crate) fn generate(header: &str) -> Result<[(String, String); 3]> {
    let c = Header::parse(header)?;
    let mut known: Vec<&str> = HAND_WRITTEN.into();
    let (mut enums, mut structs, mut layout) = (String::new(), String::new(), String::new());
    for (alias, chapter) in c.aliases.iter().filter(|(alias, _)| !HIDDEN.contains(&&*alias.name)) {
        if let Some(text) = enumeration(&c, alias, *chapter) {
            known.push(&alias.name);
            enums += &text;
        }
    }
    for item in c.structs.iter().filter(|item| !HIDDEN.contains(&&*item.name)) {
        let is_plain = |field: &Variable| {
            let is_callback = c.callbacks.iter().any(|other| other.result.name == field.kind);
            let is_struct = c.structs.iter().any(|other| other.name == field.kind);
            field.stars == 0 && !is_callback && (!is_struct || known.contains(&&*field.kind))
        };
        if !item.fields.iter().all(is_plain) {
            continue;
        }
        layout += &assertions(item);
        if !known.contains(&&*item.name) {
            structs += &structure(&c, item, &known);
            known.push(&item.name);
        }
    }
    Ok([
        file("enums.hpp", "The library's lists of constants.", ENUMS, &enums),
        file("structs.hpp", "Settings and results, with the bytes of C's.", STRUCTS, &structs),
        file("detail/layout.hpp", "Checks each struct's layout against C's.", LAYOUT, &layout),
    ])
}

const ENUMS: &str = "#include \"lockstride.h\"\n";
const STRUCTS: &str = "#include \"flag.hpp\"\n#include \"ids.hpp\"\n#include \"pose.hpp\"\n";
const LAYOUT: &str = "#include \"../character.hpp\"\n#include \"../rng.hpp\"

#define LKS_DETAIL_SIZE(T) static_assert(sizeof(T) == sizeof(Lks##T) && alignof(T) == alignof(Lks##T))
#define LKS_DETAIL_OFFSET(T, field) static_assert(offsetof(T, field) == offsetof(Lks##T, field))
";

fn file(name: &str, purpose: &str, start: &str, body: &str) -> (String, String) {
    let text = format!(
        "// {purpose}\n{BANNER}\n// clang-format off\n\n#pragma once\n\n{start}\n\
         namespace lks {{\n\n{body}}} // namespace lks\n"
    );
    (format!("bindings/cpp/include/lockstride/{name}"), text)
}

fn cpp_name(c_name: &str) -> &str {
    // Xlib defines `Status` as a macro.
    if c_name == "LksStatus" { "StatusCode" } else { c_name.trim_start_matches("Lks") }
}

fn comment(doc: &str, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in doc.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < COLUMNS) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("{indent}/// {word}")),
        }
    }
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

/// An enum class, if the typedef's comment names the prefix of its constants.
fn enumeration(c: &Header, alias: &Variable, chapter: usize) -> Option<String> {
    let (raw, name) = (&alias.name, cpp_name(&alias.name));
    let is_status = raw == "LksStatus";
    let named = alias.doc.split('`').find(|word| word.starts_with("LKS_") && word.ends_with('_'));
    let prefix = if is_status { "LKS_" } else { named? };
    let mut text = format!("{}enum class {name} : {raw} {{\n", comment(&alias.doc, ""));
    for constant in c.constants.iter().filter(|each| !is_status || each.chapter == chapter) {
        let Some(word) = constant.name.strip_prefix(prefix).map(str::to_lowercase) else {
            continue;
        };
        let escape = if KEYWORDS.contains(&word.as_str()) { "_" } else { "" };
        text += &comment(&constant.doc, "    ");
        text += &format!("    {word}{escape} = {},\n", constant.name);
    }
    text += "};\n\n";
    if alias.doc.contains(&format!("`{prefix}` bits")) {
        text += &format!(
            "constexpr {name} operator|({name} a, {name} b) {{\n    \
             return static_cast<{name}>(static_cast<{raw}>(a) | static_cast<{raw}>(b));\n}}\n\n\
             /// Whether any of the `wanted` bits is set.\n\
             constexpr bool has({name} bits, {name} wanted) {{\n    \
             return (static_cast<{raw}>(bits) & static_cast<{raw}>(wanted)) != 0;\n}}\n\n"
        );
    }
    Some(text)
}

fn structure(c: &Header, item: &Struct, known: &[&str]) -> String {
    let (raw, name) = (&item.name, cpp_name(&item.name));
    let mut text =
        format!("{}struct {name} {{\n    using Raw = {raw};\n\n", comment(&item.doc, ""));
    let wanted = raw.to_lowercase() + "default";
    let mut functions = c.functions.iter().map(|function| &function.result.name);
    if let Some(fill) = functions.find(|function| function.replace('_', "") == wanted) {
        text += &format!(
            "    /// The defaults.\n    {name}() {{\n        \
             {fill}(reinterpret_cast<Raw *>(this), sizeof(Raw), nullptr);\n    }}\n\n"
        );
    }
    for field in &item.fields {
        let extent = field.length.map(|length| format!("[{length}]")).unwrap_or_default();
        text += &comment(&field.doc, "    ");
        text += &format!("    {} {}{extent}{{}};\n", field_type(field, known), field.name);
    }
    text + "};\n\n"
}

fn field_type<'a>(field: &'a Variable, known: &[&str]) -> &'a str {
    let is_flag = FLAG_NAMES.iter().any(|start| field.name.starts_with(start))
        || field.doc.starts_with(FLAG_COMMENT);
    match &*field.kind {
        "uint32_t" if is_flag => "Flag",
        _ if field.is_player_set() => "PlayerSet",
        kind if known.contains(&kind) => cpp_name(kind),
        kind => kind,
    }
}

fn assertions(item: &Struct) -> String {
    let name = cpp_name(&item.name);
    let offsets = item.fields.iter().filter(|field| field.name != "opaque");
    let offsets = offsets.map(|field| format!("LKS_DETAIL_OFFSET({name}, {});\n", field.name));
    format!("LKS_DETAIL_SIZE({name});\n{}\n", offsets.collect::<String>())
}
