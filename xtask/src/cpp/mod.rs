//! Generates the C++ wrapper's enums and plain structs from `lockstride.h`, so that they keep its
//! layouts and comments and gain C++ types.

pub(crate) mod declarations;

use declarations::{Declarations, Item};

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

/// Each file's path and text.
pub(crate) fn generate(header: &str) -> [(String, String); 3] {
    let c = declarations::read(header);
    let mut known: Vec<&str> = HAND_WRITTEN.into();
    let (mut enums, mut structs, mut layout) = (String::new(), String::new(), String::new());
    for alias in c.aliases.iter().filter(|alias| !HIDDEN.contains(&alias.name)) {
        if let Some(text) = enumeration(&c, alias) {
            known.push(alias.name);
            enums += &text;
        }
    }
    for (item, fields) in c.structs.iter().filter(|(item, _)| !HIDDEN.contains(&item.name)) {
        let is_plain = |field: &Item| {
            let is_struct = c.structs.iter().any(|(other, _)| other.name == field.kind);
            !field.kind.contains('*')
                && !field.kind.ends_with("Fn")
                && (!is_struct || known.contains(&field.kind))
        };
        if !fields.iter().all(is_plain) {
            continue;
        }
        layout += &assertions(item, fields);
        if !known.contains(&item.name) {
            structs += &structure(&c, item, fields, &known);
            known.push(item.name);
        }
    }
    [
        file("enums.hpp", "The library's lists of constants.", ENUMS, &enums),
        file(
            "structs.hpp",
            "Settings and results, with the bytes of the C structs.",
            STRUCTS,
            &structs,
        ),
        file("detail/layout.hpp", "Checks each struct's layout against C's.", LAYOUT, &layout),
    ]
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

fn comment(item: &Item, indent: &str) -> String {
    item.comment
        .iter()
        .map(|line| format!("{indent}/// {line}").trim_end().to_owned() + "\n")
        .collect()
}

/// An enum class, if the typedef's comment names the prefix of its constants.
fn enumeration(c: &Declarations, alias: &Item) -> Option<String> {
    let (words, is_status) = (alias.comment.join(" "), alias.name == "LksStatus");
    let named = words.split('`').find(|word| word.starts_with("LKS_") && word.ends_with('_'));
    let prefix = if is_status { "LKS_" } else { named? };
    let name = cpp_name(alias.name);
    let mut text = format!("{}enum class {name} : {} {{\n", comment(alias, ""), alias.name);
    for constant in c.constants.iter().filter(|each| !is_status || each.chapter == alias.chapter) {
        let Some(word) = constant.name.strip_prefix(prefix).map(str::to_lowercase) else {
            continue;
        };
        let escape = if KEYWORDS.contains(&word.as_str()) { "_" } else { "" };
        text += &format!("{}    {word}{escape} = {},\n", comment(constant, "    "), constant.name);
    }
    text += "};\n\n";
    if words.contains(&format!("`{prefix}` bits")) {
        let raw = alias.name;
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

fn structure(c: &Declarations, item: &Item, fields: &[Item], known: &[&str]) -> String {
    let name = cpp_name(item.name);
    let mut text =
        format!("{}struct {name} {{\n    using Raw = {};\n\n", comment(item, ""), item.name);
    let fills = |function: &&&str| {
        function.replace('_', "") == format!("{}default", item.name.to_lowercase())
    };
    if let Some(fill) = c.functions.iter().find(fills) {
        text += &format!(
            "    /// The defaults.\n    {name}() {{ {fill}(reinterpret_cast<Raw *>(this), sizeof(Raw), nullptr); }}\n\n"
        );
    }
    for field in fields {
        let kind = field_type(field, known);
        text +=
            &format!("{}    {kind} {}{}{{}};\n", comment(field, "    "), field.name, field.extent);
    }
    text + "};\n\n"
}

fn field_type<'a>(field: &Item<'a>, known: &[&str]) -> &'a str {
    let is_flag = FLAG_NAMES.iter().any(|start| field.name.starts_with(start))
        || field.comment.first().is_some_and(|line| line.starts_with(FLAG_COMMENT));
    match field.kind {
        "uint32_t" if is_flag => "Flag",
        "uint64_t" if field.name.ends_with("players") || field.name == "bots" => "PlayerSet",
        kind if known.contains(&kind) => cpp_name(kind),
        kind => kind,
    }
}

fn assertions(item: &Item, fields: &[Item]) -> String {
    let name = cpp_name(item.name);
    let offsets = fields.iter().filter(|field| field.name != "opaque");
    let offsets = offsets.map(|field| format!("LKS_DETAIL_OFFSET({name}, {});\n", field.name));
    format!("LKS_DETAIL_SIZE({name});\n{}\n", offsets.collect::<String>())
}
