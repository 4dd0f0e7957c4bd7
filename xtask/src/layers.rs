//! Holds `core` to `docs/architecture.md`: the paths that the page names exist, every folder is in
//! its tables, and a folder imports only from the siblings that are listed before it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use syn::{Item, UseTree};

use crate::root;

/// A module path, from the root of the crate.
type Module = Vec<String>;

/// The game's callbacks are given a `Sim`.
const BACKWARD_IMPORTS: [(&str, &str); 4] = [
    ("world/game/behaviour.rs", "Sim"),
    ("world/game/command.rs", "Sim"),
    ("world/game/migration.rs", "Sim"),
    ("world/game/signal.rs", "Sim"),
];

fn page() -> String {
    fs::read_to_string(root().join("docs/architecture.md")).unwrap()
}

fn sources() -> PathBuf {
    root().join("core/src")
}

/// The folders that start a row of a table, in order.
fn listed_folders(page: &str) -> Vec<Module> {
    let cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |"));
    let folders = cells.map(|(path, _)| path).filter(|path| sources().join(path).is_dir());
    folders.map(|path| path.split('/').map(String::from).collect()).collect()
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn module_of(file: &str) -> Module {
    let parts = file.trim_end_matches(".rs").split('/');
    parts.filter(|&part| part != "mod" && part != "lib").map(String::from).collect()
}

/// Adds each path that `tree` imports, as seen from the root of the crate.
fn flatten(tree: &UseTree, mut path: Module, imports: &mut Vec<Module>) {
    let name = match tree {
        UseTree::Group(group) => {
            return group.items.iter().for_each(|item| flatten(item, path.clone(), imports));
        }
        UseTree::Glob(_) => return imports.push(path),
        UseTree::Path(step) => &step.ident,
        UseTree::Name(last) => &last.ident,
        UseTree::Rename(last) => &last.ident,
    };
    match name.to_string().as_str() {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" => {}
        name => path.push(name.into()),
    }
    match tree {
        UseTree::Path(step) => flatten(&step.tree, path, imports),
        _ => imports.push(path),
    }
}

fn imports_of(module: &Module, source: &str) -> Vec<Module> {
    let mut imports = Vec::new();
    for item in syn::parse_file(source).unwrap().items {
        if let Item::Use(item) = item {
            flatten(&item.tree, module.clone(), &mut imports);
        }
    }
    imports
}

/// Each import that goes against `order`, given the sources by their paths.
fn backward_imports(order: &[Module], sources: &BTreeMap<String, String>) -> Vec<String> {
    let imports: BTreeMap<Module, Vec<Module>> = (sources.iter())
        .map(|(file, source)| (module_of(file), imports_of(&module_of(file), source)))
        .collect();
    // A name that a parent re-exports counts as coming from where it is defined.
    let resolve = |mut path: Module| {
        while let Some((name, parent)) = path.split_last()
            && !imports.contains_key(&path)
            && let Some(from) = imports.get(parent)
            && let Some(origin) = from.iter().find(|it| it.last() == Some(name) && **it != path)
        {
            path = origin.clone();
        }
        path
    };
    let mut found = Vec::new();
    for file in sources.keys().filter(|file| !file.ends_with("tests.rs")) {
        let module = module_of(file);
        for path in imports[&module].iter().cloned().map(resolve) {
            let shared = module.iter().zip(&path).take_while(|(a, b)| a == b).count();
            let rank = |of: &Module| order.iter().position(|it| Some(&it[..]) == of.get(..=shared));
            let name = path.last().map_or("", String::as_str);
            if rank(&module).zip(rank(&path)).is_some_and(|(user, used)| user < used)
                && !BACKWARD_IMPORTS.contains(&(file, name))
            {
                found.push(format!("{file} imports {}", path.join("::")));
            }
        }
    }
    found
}

fn core_sources() -> BTreeMap<String, String> {
    let files = files_under(&sources()).into_iter();
    let files = files.filter(|file| file.extension().is_some_and(|it| it == "rs"));
    files
        .map(|file| {
            let name = file.strip_prefix(sources()).unwrap().to_string_lossy().replace('\\', "/");
            (name, fs::read_to_string(&file).unwrap())
        })
        .collect()
}

#[test]
fn core_imports_one_way() {
    let found = backward_imports(&listed_folders(&page()), &core_sources());
    assert!(found.is_empty(), "against the order in docs/architecture.md:\n{}", found.join("\n"));
}

#[test]
fn a_backward_import_is_found_through_a_re_export() {
    let mut sources = core_sources();
    sources.insert("world/state/planted.rs".into(), "use crate::world::{Game, World};".into());
    let found = backward_imports(&listed_folders(&page()), &sources);
    assert_eq!(found, ["world/state/planted.rs imports world::tick::world::World"]);
}

#[test]
fn the_page_lists_every_folder_of_core_two_deep() {
    let listed = listed_folders(&page());
    for file in core_sources().keys() {
        let folders: Module = file.split('/').rev().skip(1).map(String::from).collect();
        let folder: Module = folders.into_iter().rev().take(2).collect();
        assert!(folder.is_empty() || listed.contains(&folder), "{} has no row", folder.join("/"));
    }
}

#[test]
fn every_path_that_the_page_names_exists() {
    let page = page();
    let paths: Vec<_> = page.split('`').skip(1).step_by(2).filter(|it| it.contains('/')).collect();
    assert!(paths.len() > 50, "the page names only {} paths", paths.len());
    let exists =
        |path: &&&str| [root().to_path_buf(), sources()].iter().any(|it| it.join(path).exists());
    let missing: Vec<_> = paths.iter().filter(|path| !exists(path)).collect();
    assert!(missing.is_empty(), "docs/architecture.md names {missing:?}");
}
