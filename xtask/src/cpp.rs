//! Generates the C++ wrapper's enums and plain structs from `lockstride.h`, so that they keep its
//! layouts and comments and gain C++ types.

use crate::declarations::{Enum, EnumKind, Header, Struct, Variable};

const BANNER: &str =
    "// It is generated from lockstride.h by `cargo xtask generate`; do not edit it.";

/// C types whose C++ form has the same name and bytes, and is written by hand.
const HAND_WRITTEN: &[&str] = &[
    "LksFx",
    "LksVec3",
    "LksQuat",
    "LksPose",
    "LksRng",
    "LksObjectId",
    "LksJointId",
    "LksPrefabId",
    "LksPlayerId",
    "LksPeer",
    "LksFilter",
    "LksQueryShape",
    "LksHitbox",
    "LksCharacter",
    "LksMotor",
    "LksMotorInput",
];

/// C types that the wrapper hides, as it does every struct that holds a pointer.
const HIDDEN: &[&str] = &["LksMigrationKind", "LksError", "LksApplicant", "LksType", "LksViewList"];

/// Also `near` and `far`, which `windows.h` defines as macros.
const KEYWORDS: [&str; 8] = ["auto", "default", "delete", "far", "near", "new", "static", "this"];

const COLUMNS: usize = 100;

/// Each file's path and text.
pub(crate) fn generate(c: &Header) -> [(String, String); 3] {
    let mut known: Vec<&str> = HAND_WRITTEN.to_vec();
    let (mut enums, mut structs, mut layout) = (String::new(), String::new(), String::new());
    for item in c.enums().filter(|item| !HIDDEN.contains(&&*item.alias.name)) {
        known.push(&item.alias.name);
        enums += &enumeration(&item);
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
            structs += &structure(c, item, &known);
            known.push(&item.name);
        }
    }
    [
        file("enums.hpp", "The library's lists of constants.", ENUMS, &enums),
        file("structs.hpp", "Settings and results, with the bytes of C's.", STRUCTS, &structs),
        file("detail/layout.hpp", "Checks each struct's layout against C's.", LAYOUT, &layout),
    ]
}

const ENUMS: &str = "#include \"lockstride.h\"\n";
const STRUCTS: &str = "#include \"flag.hpp\"\n#include \"ids.hpp\"\n#include \"pose.hpp\"\n";
const LAYOUT: &str = "#include \"../character.hpp\"\n#include \"../hitbox.hpp\"\n#include \"../rng.hpp\"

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
    let start = format!("{indent}/// ");
    let options = textwrap::Options::new(COLUMNS).initial_indent(&start).subsequent_indent(&start);
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    if doc.is_empty() { String::new() } else { textwrap::fill(doc, options) + "\n" }
}

fn enumeration(item: &Enum) -> String {
    let (raw, name) = (&item.alias.name, cpp_name(&item.alias.name));
    let mut text = format!("{}enum class {name} : {raw} {{\n", comment(&item.alias.doc, ""));
    for (member, constant) in &item.members {
        let word = member.to_lowercase();
        let escape = if KEYWORDS.contains(&word.as_str()) { "_" } else { "" };
        text += &comment(&constant.doc, "    ");
        text += &format!("    {word}{escape} = {},\n", constant.name);
    }
    text += "};\n\n";
    if item.kind == EnumKind::Flags {
        text += &format!(
            "constexpr {name} operator|({name} a, {name} b) {{\n    \
             return static_cast<{name}>(static_cast<{raw}>(a) | static_cast<{raw}>(b));\n}}\n\n\
             /// Whether any of the `wanted` bits is set.\n\
             constexpr bool has({name} bits, {name} wanted) {{\n    \
             return (static_cast<{raw}>(bits) & static_cast<{raw}>(wanted)) != 0;\n}}\n\n"
        );
    }
    text
}

fn structure(c: &Header, item: &Struct, known: &[&str]) -> String {
    let (raw, name) = (&item.name, cpp_name(&item.name));
    let mut text =
        format!("{}struct {name} {{\n    using Raw = {raw};\n\n", comment(&item.doc, ""));
    if let Some(fill) = c.default_function(item) {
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
    match &*field.kind {
        _ if field.is_bool() => "Flag",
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
