//! A virtual screen with a keyboard and a mouse, and the command running on it.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

/// Of the screen, and of a window that fills it. The overlay is then at half scale.
pub(super) const SIZE: &str = "560x320";
/// Turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

/// A process that is ended when it is dropped.
pub(super) struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Asked first, so that Xvfb removes its socket.
        if matches!(self.0.try_wait(), Ok(None)) {
            let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
            let _ = wait_until("an exit", || Ok(self.0.try_wait()?.is_some()));
            let _ = self.0.kill();
        }
    }
}

impl Running {
    /// Waits for it to succeed, and reads the JSON that it printed.
    pub(super) fn report(mut self) -> Result<Value> {
        wait_until("the command to exit", || Ok(self.0.try_wait()?.is_some()))?;
        let status = self.0.wait()?;
        ensure!(status.success(), "the command failed with {status}");
        let mut text = String::new();
        self.0.stdout.take().context("no output")?.read_to_string(&mut text)?;
        serde_json::from_str(&text).with_context(|| format!("not JSON: {text}"))
    }
}

fn wait_until(what: &str, mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    let start = Instant::now();
    while !is_done()? {
        ensure!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

pub(super) struct Desktop {
    _server: Running,
    name: String,
    program: PathBuf,
    folder: TempDir,
}

impl Desktop {
    pub(super) fn start(program: PathBuf) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut xvfb = Command::new("Xvfb");
        // It picks a free display, and prints the number once it is ready.
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]);
        xvfb.arg(format!("{SIZE}x24")).arg("-fbdir").arg(folder.path()).stdout(Stdio::piped());
        let mut server = Running(xvfb.spawn().context("cannot start Xvfb")?);
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().context("no output")?).read_line(&mut number)?;
        ensure!(!number.is_empty(), "Xvfb exited");
        Ok(Self { _server: server, name: format!(":{}", number.trim()), program, folder })
    }

    /// Where commands run.
    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Starts the command with `--json` and these words.
    pub(super) fn lockstride(&self, words: &str) -> Result<Running> {
        let mut command = Command::new(&self.program);
        command.args(words.split(' ')).arg("--json").current_dir(self.folder());
        Ok(Running(command.env("DISPLAY", &self.name).stdout(Stdio::piped()).spawn()?))
    }

    /// The same in a window that fills the screen and has the pointer, and so the keyboard.
    pub(super) fn open(&self, words: &str) -> Result<Running> {
        let mut running = self.lockstride(&format!("{words} --plain --size {SIZE}"))?;
        wait_until("a picture", || {
            ensure!(running.0.try_wait()?.is_none(), "`{words}` exited");
            // The bare screen is black, and its last bytes are a corner of it.
            Ok(self.screen()?.iter().rev().take(64).any(|&byte| byte != 0))
        })?;
        self.xdotool("mousemove 280 160")?;
        Ok(running)
    }

    pub(super) fn xdotool(&self, words: &str) -> Result<()> {
        crate::run(Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.name))
    }

    fn screen(&self) -> Result<Vec<u8>> {
        Ok(fs::read(self.folder().join("Xvfb_screen0"))?)
    }

    /// Waits for the picture to change this often. It is looked at every 20 ms at most, so a fast
    /// machine plays for at least that long each time, and a slow one for at least as many frames.
    pub(super) fn wait_for_frames(&self, mut frames: u32) -> Result<()> {
        let mut last = self.screen()?;
        wait_until("the picture to change", || {
            frames -= u32::from(std::mem::replace(&mut last, self.screen()?) != last);
            Ok(frames == 0)
        })
    }

    /// What the command prints on a terminal. Its words must need no quoting.
    pub(super) fn on_terminal(&self, words: &str) -> Result<String> {
        let mut script = Command::new("script");
        script.args(["--quiet", "--return", "--command", &format!("\"$PROGRAM\" {words}")]);
        script.arg("/dev/null").env("PROGRAM", &self.program).current_dir(self.folder());
        let output =
            script.env("SHELL", "/bin/sh").env("TERM", "xterm").env_remove("NO_COLOR").output()?;
        ensure!(output.status.success(), "`{words}` failed with {}", output.status);
        Ok(String::from_utf8_lossy(&output.stdout).into())
    }
}
