//! A replay, a save or a scene, as a world that can be taken to any tick.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use lockstride::__private::{StoredState, keyframe_ticks};
use lockstride::FileError;
use lockstride::collision::Space;
use lockstride::net::SessionSettings;
use lockstride::replay::Replay;
use lockstride::session::Session;
use lockstride::world::{ObjectId, Snapshot, TickInput, World};

use super::fields::{self, Section};
use super::stored::Stored;
use super::timeline::Stops;
use crate::error::{Error, Result};
use crate::game::SetupError;
use crate::model::{self, Conversion};
use crate::replay::{GameFile, game_of};
use crate::run::Run;
use crate::scene::Scene;

/// However long a scene is, it keeps no more copies of its world.
const MAX_KEYFRAMES: usize = 64;

pub(super) struct Playback {
    /// Its own, and then those that it refers to.
    pub(super) files: Vec<PathBuf>,
    /// What is amiss with a file that is shown all the same.
    pub(super) warning: Option<String>,
    pub(super) stops: Stops,
    ticks: RangeInclusive<u64>,
    source: Source,
}

enum Source {
    Replay(Box<Session>),
    Scene(Box<SceneSimulation>),
    Stored(Box<Stored>),
}

/// A scene, simulated as far as it has been looked at.
struct SceneSimulation {
    world: World,
    input: TickInput,
    /// The one at index n is of tick n x `interval`.
    keyframes: Vec<Snapshot>,
    interval: u64,
}

impl Playback {
    /// Content decides what a file is. Only a save takes a `level`.
    pub(super) fn open(path: &Path, level: Option<&Path>) -> Result<Self> {
        match (GameFile::read(path)?, level) {
            (Some(GameFile::Save(save)), _) => Self::of_save(path, *save, level),
            (_, Some(_)) => {
                Err(Error::in_file(path, "is not a save, and only a save takes --level"))
            }
            (Some(GameFile::Replay(replay)), None) => {
                Self::of_replay(path, &replay).map_err(|cause| Error::in_file(path, cause))
            }
            (None, None) => match Scene::load(path) {
                Ok(scene) => Self::of_scene(&scene),
                Err(_) if model::load(path, &Conversion::default()).is_ok() => Err(Error::in_file(
                    path,
                    "is a model or a level; walk about in it with `lockstride play --level`",
                )),
                Err(error) => Err(error),
            },
        }
    }

    fn of_replay(path: &Path, replay: &Replay) -> Result<Self, SetupError> {
        // A replay that the sample game refuses still has its keyframes to show.
        let session = (game_of(replay).ok().flatten())
            .and_then(|game| Session::playback(&game, &SessionSettings::default(), replay).ok());
        let info = replay.info();
        let warning = match &info.fault {
            Some(FileError::CutShort { .. }) => Some("The recording was cut short"),
            Some(_) => Some("The recording is damaged"),
            None if session.is_some() && info.is_of_other_revision() => {
                Some("From another revision: only keyframes are exact")
            }
            None => None,
        };
        Ok(Self {
            files: vec![path.into()],
            warning: warning.map(Into::into),
            ticks: info.first_tick..=info.last_tick,
            stops: Stops {
                keyframes: keyframe_ticks(replay),
                is_keyframes_only: session.is_none() && !info.has_poses,
                gaps: info.gaps.iter().map(|gap| [gap.from_tick, gap.to_tick]).collect(),
            },
            source: match session {
                Some(session) => Source::Replay(Box::new(session)),
                None => Source::Stored(Box::new(Stored::of_replay(replay)?)),
            },
        })
    }

    fn of_save(path: &Path, save: StoredState, level_path: Option<&Path>) -> Result<Self> {
        let level =
            level_path.map(|it| model::load_level(it, &Conversion::default())).transpose()?;
        let level = level.as_ref();
        let warning = match level {
            None => Some("A save holds no level: give its file as --level"),
            Some(level) if !save.is_in(level) => {
                Some("The save was made in another level, or before an edit")
            }
            Some(_) => None,
        };
        let tick = save.tick();
        let stored = Stored::of_save(save, level).map_err(|cause| Error::in_file(path, cause))?;
        Ok(Self {
            files: [path].into_iter().chain(level_path).map(Into::into).collect(),
            warning: warning.map(Into::into),
            ticks: tick..=tick,
            stops: Stops::default(),
            source: Source::Stored(Box::new(stored)),
        })
    }

    pub(super) fn of_scene(scene: &Scene) -> Result<Self> {
        let world = Run::spawn(scene)?;
        let (input, keyframes) = (TickInput::new(world.game()), vec![world.snapshot().clone()]);
        Ok(Self {
            files: scene.files.clone(),
            warning: None,
            ticks: 0..=scene.ticks.into(),
            stops: Stops::default(),
            source: Source::Scene(Box::new(SceneSimulation {
                world,
                input,
                keyframes,
                interval: 16,
            })),
        })
    }

    pub(super) fn name(&self) -> String {
        let name = self.files[0].file_name().unwrap_or_default();
        name.to_string_lossy().replace(char::is_control, " ")
    }

    pub(super) fn ticks(&self) -> RangeInclusive<u64> {
        self.ticks.clone()
    }

    pub(super) fn world(&self) -> &Snapshot {
        match &self.source {
            Source::Replay(session) => session.verified(),
            Source::Scene(simulation) => &simulation.world,
            Source::Stored(stored) => stored.world(),
        }
    }

    /// Without the game's code: the save or the keyframe that has the fields and the hash.
    pub(super) fn stored_state(&self) -> Option<&StoredState> {
        if let Source::Stored(stored) = &self.source { Some(stored.state()) } else { None }
    }

    pub(super) fn hash(&self) -> u64 {
        self.stored_state().map_or_else(|| self.world().hash(), StoredState::hash)
    }

    /// The fields of an object, or those of a stored world itself. `earlier` is the tick before.
    pub(super) fn sections(
        &mut self,
        id: Option<ObjectId>,
        earlier: Option<&Snapshot>,
    ) -> Rc<[Section]> {
        match (&mut self.source, id) {
            (Source::Stored(stored), _) => stored.sections(id),
            (_, Some(id)) => fields::sections(self.world(), earlier, id).into(),
            (_, None) => Rc::default(),
        }
    }

    pub(super) fn space(&mut self) -> &Space {
        match &mut self.source {
            Source::Replay(session) => session.space(),
            Source::Scene(simulation) => simulation.world.space(),
            Source::Stored(stored) => stored.space(),
        }
    }

    /// Goes to `tick`. A scene gets as far as it can by `deadline`, which is at least one tick. A
    /// replay that lacks the tick goes to the last before it, or past the damage.
    pub(super) fn seek(&mut self, tick: u64, deadline: Instant) -> Result<()> {
        let outcome = match &mut self.source {
            Source::Replay(session) => session.seek(tick).map_err(Into::into),
            Source::Scene(simulation) => simulation.seek(tick, deadline),
            Source::Stored(stored) => stored.seek(tick),
        };
        outcome.map_err(|cause| Error::in_file(&self.files[0], cause))
    }

    /// Whether more seeking would bring it nearer to `tick`.
    pub(super) fn is_short_of(&self, tick: u64) -> bool {
        matches!(self.source, Source::Scene(_)) && self.world().tick() < tick
    }
}

impl SceneSimulation {
    fn seek(&mut self, tick: u64, deadline: Instant) -> Result<(), SetupError> {
        let nearest =
            &self.keyframes[((tick / self.interval) as usize).min(self.keyframes.len() - 1)];
        if !(nearest.tick()..=tick).contains(&self.world.tick()) {
            self.world.restore(nearest)?;
        }
        while self.world.tick() < tick {
            self.world.step(&self.input)?;
            self.keep();
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(())
    }

    fn keep(&mut self) {
        if self.keyframes.len() == MAX_KEYFRAMES {
            self.interval *= 2;
            self.keyframes.retain(|keyframe| keyframe.tick() % self.interval == 0);
        }
        if self.world.tick() == self.keyframes.len() as u64 * self.interval {
            self.keyframes.push(self.world.snapshot().clone());
        }
    }
}
