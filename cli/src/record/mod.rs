//! `--record`: streams a session's recording to a file as it is played.

mod file;

use std::path::{Path, PathBuf};

use lockstride::net::Phase;
use lockstride::replay::RecordSettings;
use lockstride::session::Session;

use self::file::RecordingFile;
use crate::error::{Error, Result};
use crate::output::print_note;

#[derive(clap::Args)]
pub(crate) struct RecordArguments {
    /// Record the match, for `lockstride replay`. An earlier recording there gets a numbered name
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Ticks between the recording's keyframes; 1 lets `replay diff` see inside every tick
    #[arg(long, value_name = "N", requires = "record")]
    #[arg(default_value_t = RecordSettings::default().keyframe_interval_ticks)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    keyframe_ticks: u32,
    /// Ticks between stored poses, with which a later version's `view` can still show smooth motion
    #[arg(long, value_name = "N", requires = "record", default_value_t = 0)]
    pose_ticks: u32,
}

impl RecordArguments {
    /// Claims the file, if one was asked for. It must be none of `inputs`.
    pub(crate) fn create<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Option<Recording>> {
        let Some(path) = &self.record else { return Ok(None) };
        let file = RecordingFile::claim(path, &Vec::from_iter(inputs))?;
        let mut settings = RecordSettings::default();
        settings.keyframe_interval_ticks = self.keyframe_ticks;
        settings.pose_interval_ticks = self.pose_ticks;
        Ok(Some(Recording { file, settings, has_started: false, failure: None }))
    }
}

pub(crate) struct Recording {
    file: RecordingFile,
    settings: RecordSettings,
    has_started: bool,
    /// It does not stop the match, and is returned at the end.
    failure: Option<Error>,
}

impl Recording {
    /// Call it after each of the session's frames. The first call starts the recording.
    pub(crate) fn follow(&mut self, session: &mut Session) {
        if self.failure.is_none()
            && let Err(error) = self.write(session)
        {
            session.stop_recording();
            print_note(format_args!("warning: the match goes on unrecorded: {error}"));
            self.failure = Some(error);
        }
    }

    fn write(&mut self, session: &mut Session) -> Result<()> {
        // A recording ends when the match goes back in time, so the next one takes its place.
        if self.has_started && session.events().was_reset() && !session.is_recording() {
            self.drain(session)?;
            self.file.start_next()?;
            self.has_started = false;
        }
        if !std::mem::replace(&mut self.has_started, true) {
            session
                .start_recording(&self.settings)
                .map_err(|it| Error::in_file(self.file.path(), it))?;
        }
        self.drain(session)?;
        if !session.is_recording() && session.phase() == Phase::Running {
            return Err(Error::in_file(self.file.path(), "has reached the size limit of a replay"));
        }
        Ok(())
    }

    fn drain(&mut self, session: &mut Session) -> Result<()> {
        // Until its world arrives a client has only a header, which must not displace a recording.
        if !session.is_authority() && session.verified().tick() == 0 {
            return Ok(());
        }
        while let Some(bytes) = session.poll_recording(usize::MAX) {
            self.file.write_all(bytes)?;
        }
        Ok(())
    }

    /// Writes the last bytes.
    pub(crate) fn finish(mut self, session: &mut Session) -> Result<()> {
        session.stop_recording();
        self.failure.take().map_or_else(|| self.drain(session), Err)
    }
}
