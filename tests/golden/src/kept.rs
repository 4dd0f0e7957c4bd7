//! A level, a snapshot or a replay that one release wrote opens in every later one.
//!
//! `kept/` holds one of each for every version of its format. Never change or remove one that has
//! been released, nor the game below.

use std::fs;
use std::path::PathBuf;

use lockstride::body::BodySettings;
use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{Collider, Level, LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::net::{InputContext, SessionCallbacks, SessionSettings};
use lockstride::replay::RecordSettings;
use lockstride::session::Session;
use lockstride::world::*;

use crate::Result;
use crate::game::place;

lockstride::schema! {
    struct Pace { east: Axis }
    struct Pilgrim;
    struct PilgrimState { steps: u32, shrine: ObjectId, visits: [u8; 3] }
}

impl Input for Pace {}

impl Behaviour for Pilgrim {
    type State = PilgrimState;
    type Input = Pace;

    fn simulate(&self, pace: &Pace, state: &mut PilgrimState, sim: &mut Sim) -> Outcome {
        state.steps += 1;
        sim.set_level_collider_enabled(1, false)?;
        sim.step_motor(sim.id(), &MotorInput::new(Vec3::RIGHT * Fx::from(pace.east), false))
            .map(drop)
    }

    fn on_trigger_enter(&self, other: ObjectId, state: &mut PilgrimState, _: &mut Sim) -> Outcome {
        state.shrine = other;
        state.visits[1] += 1;
        Ok(())
    }
}

const EASTWARD: Pace = Pace { east: Axis::MAX };

impl SessionCallbacks for Pace {
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        input.update(|pace| *pace = *self)
    }
}

fn at(x: i32, y: i32, z: i32) -> Pose {
    Pose::at(Vec3::from_ints(x, y, z))
}

fn block(x: i32, y: i32, z: i32) -> Result<Shape> {
    Ok(Shape::cuboid(Vec3::from_ints(x, y, z))?)
}

/// A floor, a wall, a shrine and a stone; and out of the way, one of every other kind of shape.
fn level() -> Result<Level> {
    let mut level = LevelBuilder::new();
    level.add(&block(60, 2, 60)?, at(0, -1, 0), Surface::default())?;
    level.add(&block(1, 9, 9)?, at(2, 0, 0), Surface::default())?;
    let corners = [Vec3::ZERO, Vec3::RIGHT, Vec3::FORWARD, Vec3::UP];
    let shapes = [
        Shape::mesh(&corners, &[[0, 1, 2]])?,
        Shape::convex_hull(&corners)?,
        Shape::sphere(Fx::ONE)?,
        Shape::capsule(Fx::ONE, Fx::from_int(4))?,
        Shape::heightfield(&[Fx::ONE; 6], 3, [Fx::ONE; 2], &[1])?,
    ];
    for (shape, index) in shapes.iter().zip(0u8..) {
        let mut surface = Surface::default();
        (surface.layer, surface.tag) = (3, 100 + u64::from(index));
        level.add(shape, at(i32::from(index) * 4, 1, -20), surface)?;
    }
    place(&mut level, "shrine", at(0, 0, 0))?;
    place(&mut level, "stone", at(0, 1, 10))?;
    Ok(level.build())
}

fn game() -> Result<Game> {
    let pilgrim = Prefab::new("pilgrim")
        .character(CharacterSettings::default())
        .motor(MotorSettings::default())
        .with(Pilgrim, PilgrimState::default());
    Ok(GameBuilder::new()
        .level(level()?)
        .prefab(pilgrim)
        .prefab(Prefab::new("stone").body(BodySettings::default()).tether())
        .prefab(
            Prefab::new("shrine").trigger(Collider::new(&block(50, 9, 50)?, Surface::default())?),
        )
        .rules(PlayerSpawner::new(PrefabId::named("pilgrim")).at(at(0, 0, 0)).at(at(0, 0, 3)))
        .build()?)
}

/// Each kind of file, as this release writes it. In the snapshot and the replay, a player and a bot
/// have walked for a second, through a wall that is off, inside a trigger. The stone has
/// fallen to the floor.
fn present_files() -> Result<[(&'static str, Vec<u8>); 3]> {
    let mut session =
        Session::offline(World::new(&game()?, 7)?, &SessionSettings::default(), b"Ann")?;
    let mut settings = RecordSettings::default();
    settings.keyframe_interval_ticks = 40;
    session.start_recording(&settings)?;
    let bot = session.add_bot(b"Bob")?;
    for tick in 0..=61 {
        if tick == 30 {
            session.send_command(bot, b"hello")?;
        }
        session.update(tick * 16_667, &mut { EASTWARD })?;
    }
    session.stop_recording();
    let replay = session.poll_recording(usize::MAX).ok_or("nothing was recorded")?.into();
    Ok([
        ("level", level()?.to_bytes()),
        ("snapshot", session.verified().to_bytes()),
        ("replay", replay),
    ])
}

/// It follows the 8 bytes of the magic number.
fn version_of(file: &[u8]) -> u32 {
    u32::from_le_bytes([file[8], file[9], file[10], file[11]])
}

fn path(kind: &str, version: u32) -> PathBuf {
    format!("{}/kept/{kind}-{version}.bin", env!("CARGO_MANIFEST_DIR")).into()
}

pub(crate) fn rewrite(is_unreleased: bool) -> Result<String> {
    let mut report = String::new();
    for (kind, file) in present_files()? {
        let path = path(kind, version_of(&file));
        if !path.exists() || (is_unreleased && fs::read(&path)? != file) {
            fs::write(&path, file)?;
            report += &format!("wrote {}\n", path.display());
        }
    }
    Ok(report)
}

#[cfg(test)]
mod tests {
    use lockstride::collision::{Filter, Space};
    use lockstride::net::Phase;
    use lockstride::replay::Replay;

    use super::*;

    const ADVICE: &str = "a changed format needs a new version and a reader for the old one; then \
                          run `cargo run -p lockstride-golden -- rewrite`";

    /// The file of each version, oldest first.
    fn kept(kind: &str) -> Vec<Vec<u8>> {
        let (_, present) = present_files().unwrap().into_iter().find(|it| it.0 == kind).unwrap();
        let read = |version| {
            let path = path(kind, version);
            let file = fs::read(&path).unwrap_or_else(|it| panic!("{path:?}: {it}: {ADVICE}"));
            assert_eq!(version_of(&file), version);
            file
        };
        (1..=version_of(&present)).map(read).collect()
    }

    #[test]
    fn a_level_of_every_version_opens_with_every_shape() {
        let files = kept("level");
        assert!(files.last() == Some(&level().unwrap().to_bytes()), "{ADVICE}");
        for file in files {
            let stored = Level::from_bytes(&file).expect(ADVICE);
            assert_eq!(stored.hash(), level().unwrap().hash());
            assert_eq!(stored.placements()[0].prefab, "shrine");
            let space = Space::new(stored);
            for (index, top) in [1, 2, 2, 3, 2].into_iter().enumerate() {
                let above = at(index as i32 * 4, 9, -20).position;
                let hit = space.cast_ray(above, -Vec3::UP, Fx::from_int(9), Filter::ALL.layers(8));
                let hit = hit.unwrap();
                assert_eq!((hit.tag, hit.point.y.round_to_int()), (100 + index as u64, top));
            }
        }
    }

    /// The trigger is not entered again, and the walk goes on at 5 m/s.
    fn assert_plays_on(stored: &Snapshot) {
        let [ann, bob] = [0, 1].map(PlayerId::from_seat);
        assert!(stored.tick() == 61 && stored.players().eq([ann, bob]) && stored.is_bot(bob));
        assert!(!stored.is_level_collider_enabled(1));
        assert_eq!(stored.contacts(stored.game().placed_object(0, 1).unwrap()).count(), 1);
        let (mut world, mut input) = (World::from_snapshot(stored), TickInput::new(stored.game()));
        input.set(bob, &EASTWARD);
        (0..60).for_each(|_| world.step(&input).unwrap());

        let bob = world.all::<Pilgrim>().find(|&id| world.owner(id) == bob).unwrap();
        let shrine = stored.game().placed_object(0, 0).unwrap();
        let state = PilgrimState { steps: 120, shrine, visits: [0, 1, 0] };
        assert_eq!(world.get::<Pilgrim>(bob), Some(state));
        let [from, to] = [stored, &*world].map(|state| state.pose(bob).unwrap().position);
        assert!(from.x > Fx::from_int(4), "{from}");
        assert!((to - from - Vec3::RIGHT * 5).length() < Fx::from_ratio(1, 100), "{from} {to}");
    }

    #[test]
    fn a_snapshot_of_every_version_opens_and_plays_on() {
        let files = kept("snapshot");
        for file in &files {
            let stored = Snapshot::from_bytes(&game().unwrap(), file).expect(ADVICE);
            assert!(Some(file) != files.last() || stored.to_bytes() == *file, "{ADVICE}");
            assert_plays_on(&stored);
        }
    }

    #[test]
    fn a_replay_of_every_version_opens_whole_and_plays_to_its_end() {
        let game = game().unwrap();
        for file in kept("replay") {
            let replay = Replay::from_bytes(file).expect(ADVICE);
            let info = replay.info();
            assert_eq!((&info.fault, info.last_tick, info.keyframes), (&None, 61, 3), "{ADVICE}");
            assert_eq!(replay.level(0).unwrap().hash(), level().unwrap().hash());
            let verdict = replay.verify(&game).expect(ADVICE);
            assert!(info.is_of_other_revision() || verdict.first_mismatch.is_none(), "{verdict}");

            let mut session =
                Session::playback(&game, &SessionSettings::default(), &replay).unwrap();
            (0..=61).for_each(|tick| session.update(tick * 16_667, &mut ()).unwrap());
            assert_eq!(session.phase(), Phase::Ended);
            assert_plays_on(session.verified());
        }
    }
}
