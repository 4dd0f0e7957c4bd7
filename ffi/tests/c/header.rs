//! Checks that cover the whole header, so that a new export is held to them by itself.

use std::fmt::Write;
use std::fs;

use crate::compiler::{Link, check_syntax, run_c};

const HEADER: &str = include_str!("../../../include/lockstride.h");

struct Function {
    result: String,
    name: String,
    parameters: Vec<String>,
}

fn functions() -> Vec<Function> {
    let is_code =
        |line: &&str| !["//", "/*", "*", "#"].iter().any(|s| line.trim_start().starts_with(s));
    let code = HEADER.lines().filter(is_code).collect::<Vec<_>>().join(" ");
    let parse = |declaration: &str| {
        let (start, parameters) = declaration.trim().strip_suffix(')')?.split_once('(')?;
        let (result, name) = start.split_at(start.find("lks_")?);
        let parameters = parameters.split(',').map(|p| p.trim().to_owned()).filter(|p| p != "void");
        Some(Function {
            result: result.trim().into(),
            name: name.into(),
            parameters: parameters.collect(),
        })
    };
    let found: Vec<_> = code.split(';').filter_map(parse).collect();
    assert!(found.len() > 250, "only {} functions were found", found.len());
    found
}

#[test]
fn it_compiles_as_cpp_and_has_no_hidden_padding() {
    // Unreal Engine defines `check` and `verify` as macros.
    check_syntax(&["-Dcheck=@", "-Dverify=@", "-Wpadded"]);
    if cfg!(target_arch = "x86_64") {
        // Narrow pointers beside 64-bit fields aligned to 8, as on 32-bit Arm and Windows.
        check_syntax(&["-m32", "-malign-double", "-ffreestanding", "-Wpadded"]);
    }
}

#[test]
fn every_function_is_called_by_some_program() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/c")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let is_c = |path: &std::path::PathBuf| path.extension().is_some_and(|e| e == "c" || e == "h");
    let sources: String =
        paths.filter(is_c).map(|path| fs::read_to_string(path).unwrap()).collect();
    let words: Vec<_> = sources.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let names = functions().into_iter().map(|function| function.name);
    let unused: Vec<_> = names.filter(|name| !words.contains(&name.as_str())).collect();
    assert!(unused.is_empty(), "no program calls {unused:?}");
}

#[test]
fn every_function_survives_zeros_and_nulls() {
    let mut source = String::from("#include \"check.h\"\nint main(void) {\n");
    for Function { result, name, parameters } in functions() {
        let zero = |parameter: &String| match parameter.split_once(' ') {
            Some((kind, _)) if !parameter.contains('*') => format!("({kind}){{0}}"),
            _ => "NULL".into(),
        };
        let call =
            format!("{name}({})", parameters.iter().map(zero).collect::<Vec<_>>().join(", "));
        match (&*result, name.ends_with("_free")) {
            ("LksStatus", true) => writeln!(source, "OK({call});"),
            ("LksStatus", false) => writeln!(source, "CHECK({call} == LKS_NULL_POINTER);"),
            _ => writeln!(source, "{call};"),
        }
        .unwrap();
    }
    run_c(&(source + "return 0;\n}\n"), Link::Shared);
}

/// Programs that are already built rely on these. A struct with a `size` field may gain fields, and
/// a reserved field may gain a name; nothing else in `layout.txt` may ever change.
#[cfg(target_pointer_width = "64")]
#[test]
fn layouts_are_as_released() {
    let mut source = String::from("#include \"check.h\"\nint main(void) {\n");
    for definition in HEADER.split("typedef struct ").skip(1) {
        let (name, rest) = definition.split_once(' ').unwrap();
        let Some((body, _)) = rest.strip_prefix('{').and_then(|rest| rest.split_once("\n}")) else {
            continue;
        };
        writeln!(source, "printf(\"{name} %d:\", (int)sizeof({name}));").unwrap();
        for field in
            body.lines().filter(|line| !line.contains("//")).filter_map(|l| l.strip_suffix(';'))
        {
            let field = field.split('[').next().unwrap().rsplit([' ', '*']).next().unwrap();
            writeln!(source, "printf(\" {field}@%d\", (int)offsetof({name}, {field}));").unwrap();
        }
        source += "puts(\"\");\n";
    }
    let found = run_c(&(source + "return 0;\n}\n"), Link::Shared);
    assert!(found == include_str!("layout.txt"), "layout.txt differs from the header's:\n{found}");
}
