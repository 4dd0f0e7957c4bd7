//! `cargo xtask test godot`: the addon, its sample and its guide, in the real engine.

mod engine;
mod project;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::engine::Engine;
use self::project::{Project, finish};
use super::process::Process;
use crate::package::godot::FOLDER;
use crate::package::{copy_tree, list_files, write_file};
use crate::{cargo, output_of, root, tools};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run only the GDScript tests whose names hold this
    filter: Option<String>,
    /// Keep the screenshot here [default: target/godot.png]
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

/// Builds the addon and the twin for debugging, and gives the folder that holds them.
fn build() -> Result<PathBuf> {
    let (folder, mut cargo) = (root().join(FOLDER), cargo());
    cargo.current_dir(&folder).args(["build", "--locked", "--target-dir", "target"]);
    crate::run(cargo.args(["--lib", "--examples"]))?;
    Ok(folder.join("target/debug"))
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (engine, built) = (Engine::fetch()?, build()?);
    let library = built.join("liblockstride_godot.so");
    let sample = Project::sample(&engine, &library)?;
    let check = |name: &str, outcome: Result<()>| {
        outcome.context(name.to_owned()).map(|()| println!("ok: {name}"))
    };
    scripts(&sample, arguments.filter.as_deref())?;
    if arguments.filter.is_some() {
        return Ok(());
    }
    let guide = Project::of_guide(&engine, Some(&library))?;
    check("the guide's walker and its Rust twin reach the same poses", twin(&guide, &built))?;
    check("the editor bakes on saving, and shows warnings, decimals and help", editor(&sample))?;
    check("a server that is told to stop saves first", termination(&sample))?;
    check("a server, a client and an exported client end on one hash", network(&sample))?;
    let picture = arguments.screenshot.clone().unwrap_or_else(|| root().join("target/godot.png"));
    check("the sample is drawn", screenshot(&sample, &std::path::absolute(picture)?))
}

fn scripts(sample: &Project, filter: Option<&str>) -> Result<()> {
    let words = format!("--fixed-fps 60 --script res://tests/run.gd -- {}", filter.unwrap_or(""));
    let mut godot = sample.start(words.trim_end())?;
    // Many of the tests log errors on purpose.
    while let (0, name) = godot.wait_for_any(&["ok: ", "tests passed, and 0 failed"])? {
        println!("ok: {name}");
    }
    godot.wait_for_exit(0)
}

fn twin(guide: &Project, built: &Path) -> Result<()> {
    guide.run("--script res://addons/lockstride/bake.gd")?;
    let baked = fs::read(guide.path("level.lockstride")).context("the level was not baked")?;
    guide.run("--fixed-fps 60 --script res://tests/trace.gd")?;
    ensure!(fs::read(guide.path("level.lockstride"))? == baked, "playing has changed the level");
    let mut twin = Command::new(built.join("examples/twin"));
    crate::run(twin.args(["level.lockstride", "trace.txt"].map(|name| guide.path(name))))
}

fn editor(sample: &Project) -> Result<()> {
    copy_tree(&root().join(FOLDER).join("tests/editor"), &sample.path("addons/checks"))?;
    let settings = fs::read_to_string(sample.path("project.godot"))?;
    let plugin =
        "[editor_plugins]\nenabled=PackedStringArray(\"res://addons/checks/plugin.cfg\")\n";
    write_file(&sample.path("project.godot"), &format!("{settings}{plugin}"))?;
    let log = sample.run_on_screen("--editor")?;
    ensure!(log.contains("the editor's checks have passed"), "they did not finish:\n{log}");
    write_file(&sample.path("project.godot"), &settings)
}

fn termination(sample: &Project) -> Result<()> {
    for signal in ["INT", "TERM"] {
        let save = sample.path(&format!("../{signal}.save"));
        let mut server = sample.start(&format!("-- --port=0 --save={}", save.display()))?;
        server.wait_for("Lockstride is serving")?;
        server.signal(signal)?;
        finish(&mut server)?;
        ensure!(save.exists(), "there is no save after SIG{signal}");
    }
    Ok(())
}

/// Exports the test's scene with Godot's release template, and gives the program.
fn export(sample: &Project) -> Result<PathBuf> {
    let preset = format!(
        "[preset.0]\nname=\"Linux\"\nplatform=\"Linux\"\nexport_filter=\"all_resources\"\n\
         runnable=true\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
         [preset.0.options]\ncustom_template/release={:?}\n",
        sample.engine.release_template()
    );
    write_file(&sample.path("export_presets.cfg"), &preset)?;
    let settings = fs::read_to_string(sample.path("project.godot"))?;
    write_file(
        &sample.path("project.godot"),
        &settings.replace("//main.tscn", "//tests/machine.tscn"),
    )?;
    // The export must bake it.
    fs::remove_file(sample.path("main.lockstride"))?;
    fs::create_dir(sample.path("../export"))?;
    sample.run("--export-release Linux ../export/game")?;
    Ok(sample.path("../export/game"))
}

/// Each process adds 50 ms to the round trip, and loses 5% in each direction.
fn network(sample: &Project) -> Result<()> {
    let game = export(sample)?;
    let mut server = sample.start("-- --port=0")?;
    let port = server.wait_for("Lockstride is serving on 127.0.0.1, port ")?;
    let join = format!("-- --join=127.0.0.1:{port}");
    // Godot looks for its pack beside the file that runs, which here is the loader.
    let [loader, option, search, program] = sample.engine.command_line(&game.with_extension("bin"));
    fs::rename(&game, &program)?;
    fs::copy(loader, &game)?;
    let mut exported = Command::new(game);
    exported.args([option, search, program]).arg("--headless").args(join.split(' '));
    exported.env("XDG_DATA_HOME", sample.path("../DATA"));
    exported.current_dir(sample.path("../export"));
    let mut machines = [server, sample.start(&join)?, Process::start("the game", exported)?];

    let mut reports: Vec<Value> = Vec::new();
    for machine in &mut machines {
        reports.push(serde_json::from_str(&machine.wait_for("ended: ")?)?);
        finish(machine)?;
    }
    let agrees =
        |it: &Value| it["end"].is_string() && it["end"] == reports[0]["end"] && it["desyncs"] == 0;
    ensure!(reports.iter().all(agrees), "they differ: {reports:?}");
    ensure!(reports[1..].iter().all(|it| it["rollbacks"] != 0), "no rollback: {reports:?}");
    println!(
        "{}, after {} and {} rollbacks",
        reports[0]["end"], reports[1]["rollbacks"], reports[2]["rollbacks"]
    );
    Ok(())
}

fn screenshot(sample: &Project, to: &Path) -> Result<()> {
    sample.run_on_screen(
        "--fixed-fps 60 --script res://tests/screenshot.gd -- res://tests/screen.png",
    )?;
    fs::copy(sample.path("tests/screen.png"), to)?;

    let mut reader = png::Decoder::new(File::open(to)?).read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size()];
    let samples = reader.next_frame(&mut bytes)?.color_type.samples();
    let shows = |what: &str, is_it: fn(i32, i32, i32) -> bool| {
        let pixels =
            bytes.chunks(samples).filter(|it| is_it(it[0].into(), it[1].into(), it[2].into()));
        ensure!(pixels.count() > 500, "{} does not show {what}", to.display());
        Ok(())
    };
    shows("the sky", |red, _, blue| blue > red + 60)?;
    shows("the red door", |red, green, _| red > green + 80)?;
    shows("the yellow lift", |red, green, blue| red.min(green) > blue + 80)
}

/// `cargo xtask bench-godot`
pub(crate) fn bench() -> Result<()> {
    let engine = Engine::fetch()?;
    let guide = Project::of_guide(&engine, None)?;
    println!("scene   ns/character-tick  ns/character-frame");
    for (scene, crates) in [("flat", 0), ("crates", 400)] {
        let log = guide.run(&format!("--fixed-fps 4 --script res://tests/bench.gd -- {crates}"))?;
        let times = log.lines().last().and_then(|line| line.split_once(' '));
        let (tick, frame) = times.with_context(|| format!("it printed {log}"))?;
        println!("{scene:8}{tick:>17}{frame:>20}");
    }
    Ok(())
}

/// `cargo xtask test gdscript`, which needs no engine.
pub(super) fn lint() -> Result<()> {
    let (tools, folder) = (tools::python(&["gdtoolkit==4.5.0"])?, root().join(FOLDER));
    let mut scripts = Vec::new();
    for part in ["addons", "sample", "src", "tests"] {
        let names = list_files(&folder.join(part))?.into_iter().filter(|it| it.ends_with(".gd"));
        // The sample may have the addon installed.
        scripts
            .extend(names.filter(|it| !it.starts_with("addons/")).map(|it| format!("{part}/{it}")));
    }
    for (program, options) in [("gdlint", &[][..]), ("gdformat", &["--check"])] {
        let mut command = Command::new(tools.join("bin").join(program));
        command.env("PYTHONPATH", &tools).current_dir(&folder).args(options).args(&scripts);
        print!("{}", output_of(&mut command)?);
    }
    Ok(())
}
