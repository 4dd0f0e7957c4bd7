//! A program that a test waits on, line by line, so that a slow machine only makes it take longer.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Context, Result, bail, ensure};

/// Turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(300);

/// It is killed when dropped.
pub(super) struct Process {
    name: String,
    child: Child,
    lines: Receiver<String>,
    /// Both of its outputs, as far as they have been read.
    pub(super) log: String,
}

impl Process {
    pub(super) fn start(name: &str, mut command: Command) -> Result<Self> {
        let (output, input) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(input.try_clone()?).stderr(input);
        let child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Ok(Self { name: name.into(), child, lines, log: String::new() })
    }

    /// `None` once the program has ended.
    fn next_line(&mut self, deadline: Instant, awaited: &str) -> Result<Option<String>> {
        match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Err(RecvTimeoutError::Timeout) => {
                bail!("waited in vain for {awaited:?} from {}, after:\n{}", self.name, self.log)
            }
            line => Ok(line.ok().inspect(|line| self.log.extend([line, "\n"]))),
        }
    }

    /// Has the next wait look only at what is said from now on.
    pub(super) fn skip_what_was_said(&mut self) {
        self.log.extend(self.lines.try_iter().map(|line| line + "\n"));
    }

    /// Waits for the next line with these words, and gives what follows them.
    pub(super) fn wait_for(&mut self, words: &str) -> Result<String> {
        self.wait_for_any(&[words]).map(|(_, rest)| rest)
    }

    /// The same for any of several, and also gives which it was.
    pub(super) fn wait_for_any(&mut self, choices: &[&str]) -> Result<(usize, String)> {
        let (deadline, awaited) = (Instant::now() + PATIENCE, choices.join(" or "));
        while let Some(line) = self.next_line(deadline, &awaited)? {
            for (index, words) in choices.iter().enumerate() {
                if let Some((_, rest)) = line.split_once(words) {
                    return Ok((index, rest.into()));
                }
            }
        }
        bail!("{} ended without saying {awaited:?}:\n{}", self.name, self.log)
    }

    pub(super) fn wait_for_exit(&mut self, code: i32) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        while self.next_line(deadline, "an exit")?.is_some() {}
        let status = self.child.wait()?;
        ensure!(status.code() == Some(code), "{} ended with {status}:\n{}", self.name, self.log);
        Ok(())
    }

    /// Sends a signal, such as Ctrl-C's `INT`, and waits for a clean exit.
    pub(super) fn signal(&mut self, name: &str) -> Result<()> {
        let mut kill = Command::new("sh");
        crate::run(kill.args(["-c", r#"kill -s "$0" "$1""#, name, &self.child.id().to_string()]))?;
        self.wait_for_exit(0)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
