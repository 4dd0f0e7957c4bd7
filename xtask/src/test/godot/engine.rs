//! Godot and its release template, from Debian unstable, which alone has Godot 4. They are unpacked into
//! a folder with their own C library, and nothing is installed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::package::{fresh_folder, list_files, write_file};
use crate::{output_of, run, tools};

/// The last three draw without a graphics card.
const PACKAGES: [&str; 5] =
    ["godot", "godot-template-release", "libgl1", "libgl1-mesa-dri", "libglx-mesa0"];

pub(super) struct Engine {
    root: PathBuf,
}

impl Engine {
    pub(super) fn fetch() -> Result<Self> {
        tools::debian(&["xauth", "xvfb"])?;
        let root = std::path::absolute(tools::folder().join("godot"))?;
        if !root.exists() {
            eprintln!("fetching Godot");
            let partial = fresh_folder(root.with_extension("partial"))?;
            unpack(&partial)?;
            fs::rename(partial, &root)?;
        }
        Ok(Self { root })
    }

    /// A command line that runs one of these programs, or a game that is exported from them.
    pub(super) fn command_line(&self, program: &Path) -> [PathBuf; 4] {
        let libraries = self.root.join("usr/lib/x86_64-linux-gnu");
        let search = format!("{0}:{0}/pulseaudio", libraries.display());
        [
            libraries.join("ld-linux-x86-64.so.2"),
            "--library-path".into(),
            search.into(),
            program.into(),
        ]
    }

    pub(super) fn editor(&self) -> PathBuf {
        self.root.join("usr/bin/godot")
    }

    pub(super) fn release_template(&self) -> PathBuf {
        self.root.join("usr/bin/godot-template-release")
    }
}

fn unpack(root: &Path) -> Result<()> {
    let mut mirrors = Command::new("apt-get");
    let mirrors =
        output_of(mirrors.args(["indextargets", "--format", "$(REPO_URI)", "Label: Debian"]))?;
    let mirror = mirrors.lines().next().context("this needs Debian, after `apt-get update`")?;

    // With a state of its own, apt takes nothing for installed, and so fetches every dependency.
    let state = tempfile::tempdir()?;
    write_file(&state.path().join("sources.list"), &format!("deb {mirror} unstable main\n"))?;
    write_file(&state.path().join("status"), "")?;
    for folder in ["lists/partial", "archives/partial", "empty"] {
        fs::create_dir_all(state.path().join(folder))?;
    }
    let options = [
        ("Etc::SourceList", "sources.list"),
        ("Etc::SourceParts", "empty"),
        ("State::Lists", "lists"),
        ("State::status", "status"),
        ("Cache", ""),
    ];
    let options =
        options.map(|(name, path)| format!("-oDir::{name}={}", state.path().join(path).display()));
    run(Command::new("apt-get").args(&options).args(["-qq", "update"]))?;
    let download = ["-qq", "install", "--download-only", "--no-install-recommends"];
    run(Command::new("apt-get").args(&options).args(download).args(PACKAGES))?;

    let archives = state.path().join("archives");
    for name in list_files(&archives)?.iter().filter(|name| name.ends_with(".deb")) {
        run(Command::new("dpkg-deb").arg("--extract").arg(archives.join(name)).arg(root))?;
    }
    Ok(())
}
