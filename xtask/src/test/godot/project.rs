//! A Godot project in a scratch folder, with the addon installed.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::engine::Engine;
use crate::package::godot::{FOLDER, install_built, install_with};
use crate::package::{copy_tree, write_file};
use crate::root;
use crate::test::manual::block_of;
use crate::test::process::Process;

/// A virtual screen has no V-Sync, and no Vulkan for the editor to probe.
const SCREEN_COMPLAINTS: [&str; 3] = ["V-Sync", "VK_KHR_surface", "Condition \"err != OK\""];
/// A release build logs these for any container that it frees (godotengine/godot#94868).
const RELEASE_COMPLAINTS: [&str; 2] =
    ["Signal: 'size_flags_changed', callable: ''", "Signal: 'visibility_changed', callable: ''"];

pub(super) struct Project<'a> {
    pub(super) engine: &'a Engine,
    folder: TempDir,
}

impl<'a> Project<'a> {
    /// The sample, with the tests that play it.
    pub(super) fn sample(engine: &'a Engine, library: &Path) -> Result<Self> {
        let project = Self { engine, folder: tempfile::tempdir()? };
        copy_tree(&root().join(FOLDER).join("sample"), &project.path(""))?;
        copy_tree(&root().join(FOLDER).join("tests/sample"), &project.path("tests"))?;
        project.import(Some(library))
    }

    /// An empty project, after the steps of the guide. With no library, one is built as for a user.
    pub(super) fn of_guide(engine: &'a Engine, library: Option<&Path>) -> Result<Self> {
        let project = Self { engine, folder: tempfile::tempdir()? };
        let guide = std::fs::read_to_string(root().join("docs/godot.md"))?;
        write_file(&project.path("project.godot"), "config_version=5\n")?;
        write_file(&project.path("walker.gd"), block_of(&guide, "gdscript", "_simulate")?)?;
        copy_tree(&root().join(FOLDER).join("tests/guide"), &project.path("tests"))?;
        let project = project.import(library)?;
        project.run("--script res://tests/follow.gd")?;
        Ok(project)
    }

    fn import(self, library: Option<&Path>) -> Result<Self> {
        match library {
            Some(library) => install_with(library, &self.path(""))?,
            None => install_built(&self.path(""), &[])?,
        }
        // Godot crashes on leaving a headless import in which it has found a new extension
        // (godotengine/godot#111048), so it is told of this one beforehand.
        let known = "res://addons/lockstride/lockstride.gdextension\n";
        write_file(&self.path(".godot/extension_list.cfg"), known)?;
        self.run("--import")?;
        Ok(self)
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("project").join(name)
    }

    /// `program`, after any words of `prefix`, with settings and caches of its own.
    pub(super) fn command(&self, prefix: &[&str], program: &Path, words: &str) -> Command {
        let mut command = Command::new("env");
        command.args(prefix).args(self.engine.command_line(program)).args(words.split(' '));
        for kind in ["CACHE", "CONFIG", "DATA"] {
            command.env(format!("XDG_{kind}_HOME"), self.folder.path().join(kind));
        }
        command.current_dir(self.path(""));
        command
    }

    /// Starts Godot with no window.
    pub(super) fn start(&self, words: &str) -> Result<Process> {
        Process::start(
            "Godot",
            self.command(&[], &self.engine.editor(), &format!("--headless {words}")),
        )
    }

    /// The same to its end, and gives what it printed.
    pub(super) fn run(&self, words: &str) -> Result<String> {
        finish(&mut self.start(words)?)
    }

    /// The same in a window on a virtual screen.
    pub(super) fn run_on_screen(&self, words: &str) -> Result<String> {
        let screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 960x540x24"];
        let words = format!("--audio-driver Dummy --resolution 960x540 {words}");
        finish(&mut Process::start("Godot", self.command(&screen, &self.engine.editor(), &words))?)
    }
}

/// Waits for an exit with no complaint, and gives what was printed.
pub(super) fn finish(process: &mut Process) -> Result<String> {
    process.wait_for_exit(0)?;
    let log = &process.log;
    let is_complaint = |line: &str| {
        (line.contains("ERROR") || line.contains("WARNING"))
            && !SCREEN_COMPLAINTS
                .iter()
                .chain(&RELEASE_COMPLAINTS)
                .any(|words| line.contains(words))
    };
    ensure!(!log.lines().any(is_complaint), "Godot has complained:\n{log}");
    Ok(log.clone())
}
