//! A replay or a save of a game whose code the command lacks.

use std::rc::Rc;

use lockstride::__private::{CodelessGame, KeyframePlayer, StoredState, keyframe_at};
use lockstride::collision::{Level, Space};
use lockstride::replay::Replay;
use lockstride::world::{ObjectId, Snapshot, World};

use super::fields::{Section, arrange};
use crate::game::SetupError;

/// The most rows that are listed for the world itself, whose joints may be any number.
const MAX_WORLD_ROWS: usize = 100_000;

/// A tick, and an object or the world itself.
type Subject = (u64, Option<ObjectId>);

pub(super) struct Stored {
    file: File,
    /// A copy of the world that can be queried, once that has been asked for.
    queried: Option<World>,
    /// The last fields that were listed.
    listed: Option<(Subject, Rc<[Section]>)>,
}

enum File {
    Replay(Replay, Box<KeyframePlayer>),
    Save(Box<(StoredState, Snapshot)>),
}

impl Stored {
    pub(super) fn of_replay(replay: &Replay) -> Result<Self, SetupError> {
        Ok(Self::new(File::Replay(replay.clone(), KeyframePlayer::new(replay)?.into())))
    }

    pub(super) fn of_save(save: StoredState, level: Option<&Level>) -> Result<Self, SetupError> {
        let mut game = CodelessGame::of_save(&save)?;
        level.map_or(Ok(()), |level| game.set_level(level))?;
        let world = game.load(&save)?;
        Ok(Self::new(File::Save(Box::new((save, world)))))
    }

    const fn new(file: File) -> Self {
        Self { file, queried: None, listed: None }
    }

    /// The save, or the keyframe that the world comes from.
    pub(super) fn state(&self) -> &StoredState {
        match &self.file {
            File::Replay(_, player) => player.keyframe(),
            File::Save(save) => &save.0,
        }
    }

    pub(super) fn world(&self) -> &Snapshot {
        match &self.file {
            File::Replay(_, player) => player.world(),
            File::Save(save) => &save.1,
        }
    }

    pub(super) fn space(&mut self) -> &Space {
        let world = self.queried.take().unwrap_or_else(|| World::from_snapshot(self.world()));
        self.queried.insert(world).space()
    }

    pub(super) fn seek(&mut self, tick: u64) -> Result<(), SetupError> {
        if let File::Replay(_, player) = &mut self.file {
            self.queried = None;
            player.seek(tick)?;
        }
        Ok(())
    }

    /// The stored fields of an object, or of the world itself. Changes are since the last keyframe.
    pub(super) fn sections(&mut self, id: Option<ObjectId>) -> Rc<[Section]> {
        let key @ (tick, _) = (self.state().tick(), id);
        if let Some((_, sections)) = self.listed.as_ref().filter(|it| it.0 == key) {
            return sections.clone();
        }
        let rows = |state: &StoredState| match (state.contents(), id) {
            (Ok(contents), Some(id)) => contents.rows(id),
            (Ok(contents), None) => contents.world_rows().take(MAX_WORLD_ROWS).collect(),
            (Err(_), _) => Vec::new(),
        };
        let earlier = match &self.file {
            File::Replay(replay, _) => keyframe_at(replay, tick.saturating_sub(1)).ok(),
            File::Save(_) => None,
        };
        let sections = arrange(rows(self.state()), earlier.as_ref().map(rows).unwrap_or_default());
        self.listed.insert((key, sections.into())).1.clone()
    }
}
