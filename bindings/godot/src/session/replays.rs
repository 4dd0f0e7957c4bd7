//! Recording a match, and steering its playback.

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::global::Error;
use godot::prelude::*;
use lockstride::replay::RecordSettings;

use super::node::LockstrideMatch;
use crate::sim::player_from_int;

fn create(path: &GString) -> Result<Gd<FileAccess>, String> {
    FileAccess::open(path, ModeFlags::WRITE).ok_or_else(|| {
        let cause = godot::global::error_string(FileAccess::get_open_error().ord().into());
        format!("cannot write {path}: {cause}")
    })
}

#[godot_api(secondary)]
impl LockstrideMatch {
    /// Records the match to a file, which it replaces, until `stop_recording` or the match's end.
    #[func(gd_self)]
    fn start_recording(this: Gd<Self>, path: GString) -> Error {
        Self::change(&this, |running, session| {
            if session.is_recording() {
                return Err("the match is being recorded already".into());
            }
            let file = create(&path)?;
            session.start_recording(&RecordSettings::default())?;
            running.recording.replace(Some(file));
            Ok(())
        })
    }

    /// Ends the recording, and closes its file.
    #[func(gd_self)]
    fn stop_recording(this: Gd<Self>) -> Error {
        Self::change(&this, |running, session| {
            session.stop_recording();
            Ok(running.write_recording(session)?)
        })
    }

    /// In a replay, goes to a tick at once.
    #[func(gd_self)]
    fn seek(this: Gd<Self>, tick: i64) -> Error {
        Self::change(&this, |_, session| Ok(session.seek(tick.max(0) as u64)?))
    }

    /// In a replay, sets the speed: 1 is as recorded, and 0 pauses.
    #[func(gd_self)]
    fn set_replay_speed(this: Gd<Self>, speed: f64) -> Error {
        Self::change(&this, |_, session| {
            Ok(session.set_playback_speed((speed * 100.0).round() as u32)?)
        })
    }

    /// In a replay, shows the match as a player saw it, with their objects as local. With 0, it stops.
    #[func(gd_self)]
    fn follow_player(this: Gd<Self>, player: i64) -> Error {
        Self::change(&this, |_, session| Ok(session.follow(player_from_int(player))?))
    }

    /// Writes the last seconds of the match as a replay, as far as `replay_buffer` has kept them. It
    /// starts at a keyframe, which may be a second earlier.
    #[func(gd_self)]
    fn save_clip(this: Gd<Self>, path: GString, seconds: f64) -> Error {
        Self::change(&this, |running, session| {
            let last = session.predicted().tick();
            let ticks = (seconds * f64::from(running.assembly.game.tick_rate())) as u64;
            let clip = session.clip(last.saturating_sub(ticks), last)?;
            let is_written = create(&path)?.store_buffer(&PackedByteArray::from(clip.to_bytes()));
            Ok(is_written.then_some(()).ok_or(format!("cannot write {path}"))?)
        })
    }
}
