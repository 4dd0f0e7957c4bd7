//! Times Lockstride beside Jolt, Rapier and Box3D, and beside itself at other sizes. The package's
//! README.md has the method.

mod bodies;
#[cfg(feature = "box3d")]
mod box3d;
mod characters;
mod course;
#[cfg(feature = "jolt")]
mod jolt;
mod matches;
mod measure;
mod pile_scenes;
mod piles;
mod rapier;
mod rays;
mod scale;
mod scenes;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lockstride_cli::output::print_line;
use lockstride_cli::scene::Scene;

use crate::course::Course;

/// What every table is given.
pub(crate) struct Bench {
    /// The scenes that were asked for, or the built-in one.
    pub(crate) courses: Vec<Course>,
    /// Those of them that have no characters, each with its name.
    pub(crate) piles: Vec<(String, Scene)>,
    pub(crate) rounds: usize,
}

type Table = fn(&Bench) -> Result<()>;

const TABLES: &[(&str, Table)] = &[
    ("characters", characters::on_levels),
    ("platforms", characters::among_platforms),
    ("rays", rays::table),
    ("bodies", bodies::table),
    ("piles", |bench| piles::table(&bench.piles, bench.rounds)),
    ("crowds", scale::crowds),
    ("tiles", scale::tiles),
    ("matches", matches::table),
];

/// The arguments are the rounds, a table's name or `all`, and scene files.
fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let mut next_text = || arguments.next().and_then(|argument| argument.into_string().ok());
    let first = next_text().unwrap_or_default();
    if first == matches::AS_CHILD {
        return matches::play_as_child();
    }
    let rounds = first.parse().ok().filter(|&rounds| rounds > 0);
    let (rounds, wanted) = rounds.zip(next_text()).context("run this as `cargo xtask bench`")?;
    let tables: Vec<_> =
        TABLES.iter().filter(|(name, _)| ["all", name].contains(&&*wanted)).collect();
    let names = || TABLES.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    ensure!(!tables.is_empty(), "no table `{wanted}`; beside the peers there are {}", names());

    // Everything is loaded first, so that a bad last scene does not waste the wait.
    let (mut courses, mut piles) = (Vec::new(), Vec::new());
    for path in arguments.map(PathBuf::from) {
        let (name, scene) = (name_of(&path), Scene::load(&path)?);
        let file = || path.display().to_string();
        if scene.characters.is_empty() && !scene.bodies.is_empty() {
            piles::check(&scene).with_context(file)?;
            piles.push((name, scene));
        } else {
            courses.push(Course::new(name, scene).with_context(file)?);
        }
    }
    if courses.is_empty() {
        let scene = Scene::parse(Path::new("courtyard"), &scenes::courtyard())?;
        courses.push(Course::new("courtyard".into(), scene)?);
    }
    if piles.is_empty() {
        piles = pile_scenes::all()?;
    }
    let bench = Bench { courses, piles, rounds };
    for (name, table) in tables {
        print_line(format!("\n== {name}"))?;
        table(&bench)?;
    }
    Ok(())
}

/// A scene's file name, or its folder's if the file is only called `scene`.
fn name_of(path: &Path) -> String {
    let folder = path.parent().and_then(Path::file_name);
    let name = path.file_stem().filter(|&stem| stem != "scene").or(folder);
    name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
