//! `lockstride bake`, driven as a user drives it.

mod command;
mod damage;
mod gltf;
mod obj;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

/// An L of 5 square metres. A fan from its first corner would cover 7.
const ELL: &str = "v 0 1 0\nv 3 1 0\nv 3 1 1\nv 1 1 1\nv 1 1 3\nv 0 1 3\nf 3 4 5 6 1 2\n";

/// A scratch folder to bake in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self(tempfile::tempdir().unwrap()).and(name, bytes)
    }

    fn and(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lockstride"));
        command.current_dir(&self.0).arg("bake").args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Bakes, and gives the report.
    #[track_caller]
    fn bake(&self, arguments: &[&str]) -> Value {
        let output = self.run(&[arguments, &["-o", "out.level", "--json"]].concat());
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The bake fails with status 2, says `words` and names the model, and keeps the old level.
    #[track_caller]
    fn refuses(&self, arguments: &[&str], words: &str) {
        fs::write(self.path("out.level"), "LKSLEVEL, old").unwrap();
        let output = self.run(&[arguments, &["-o", "out.level", "--json"]].concat());
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "wanted {words:?}, got {message:?}");
        assert!(message.contains(words), "wanted {words:?}, got {message:?}");
        assert!(message.contains(arguments[0]), "{message:?} names no file");
        assert!(output.stdout.is_empty());
        assert_eq!(fs::read(self.path("out.level")).unwrap(), b"LKSLEVEL, old");
    }
}

#[track_caller]
fn assert_shape(report: &Value, area: f64, min: [f64; 3], max: [f64; 3]) {
    let near = |found: &Value, wanted: f64| (found.as_f64().unwrap() - wanted).abs() < 1e-3;
    let corner = |key: &str, wanted: [f64; 3]| (0..3).all(|i| near(&report[key][i], wanted[i]));
    assert!(near(&report["area"], area) && corner("min", min) && corner("max", max), "{report}");
}
