//! Each kept file, as this release writes it.

use lockstride::collision::Level;
use lockstride::math::Fx;
use lockstride::net::{InputContext, SessionCallbacks, SessionSettings};
use lockstride::replay::RecordSettings;
use lockstride::session::Session;
use lockstride::world::*;

use super::games::caravan::{self, Buy, Ware};
use super::games::harbour::{self, Edition, Helm, Tool};
use super::games::{factory_level, harbour_level, pilgrim};
use super::transcript;
use crate::Result;

pub(super) struct Sample {
    pub(super) name: &'static str,
    pub(super) file: Vec<u8>,
    /// Opens a file of this name, in any version, and says what it holds.
    pub(super) transcribe: fn(&[u8]) -> Result<String>,
}

pub(super) fn samples() -> Result<Vec<Sample>> {
    use {Edition::*, harbour::game, transcript::*};
    let sample = |name, file, transcribe| Sample { name, file, transcribe };
    let of_level = |file: &[u8]| level(&Level::from_bytes(file)?);
    let [walked, walk] = pilgrimage()?;
    let ([harboured, harbouring], [quayed, quaying]) = (voyage(Harbour)?, voyage(Quay)?);
    let [traded, trading] = journey()?;
    Ok(vec![
        sample("level", pilgrim::level()?.to_bytes(), of_level as fn(&[u8]) -> _),
        sample("snapshot", walked, |file| snapshot(&pilgrim::game()?, file)),
        sample("replay", walk, |file| replay(&pilgrim::game()?, file, 40)),
        sample("harbour-level", harbour_level::harbour(Harbour)?.to_bytes(), of_level),
        sample("harbour-snapshot", harboured, |file| snapshot(&game(Harbour)?, file)),
        sample("harbour-replay", harbouring, |file| replay(&game(Harbour)?, file, 100)),
        sample("factory-level", factory_level::level()?.to_bytes(), of_level),
        sample("quay-snapshot", quayed, |file| snapshot(&game(Quay)?, file)),
        sample("quay-replay", quaying, |file| replay(&game(Quay)?, file, 100)),
        sample("caravan-level", caravan::level()?.to_bytes(), of_level),
        sample("caravan-snapshot", traded, |file| snapshot(&caravan::game()?, file)),
        sample("caravan-replay", trading, |file| replay(&caravan::game()?, file, 40)),
    ])
}

fn start(game: &Game, keyframe_interval_ticks: u32) -> Result<Session> {
    let mut session = Session::offline(World::new(game, 7)?, &SessionSettings::default(), b"Ann")?;
    let mut settings = RecordSettings::default();
    settings.keyframe_interval_ticks = keyframe_interval_ticks;
    session.start_recording(&settings)?;
    Ok(session)
}

/// The last state, and the replay.
fn finish(mut session: Session) -> Result<[Vec<u8>; 2]> {
    session.stop_recording();
    let replay = session.poll_recording(usize::MAX).ok_or("nothing was recorded")?.into();
    Ok([session.verified().to_bytes(), replay])
}

/// A player and a bot walk for a second, through a wall that is off, inside a trigger. The stone
/// falls to the floor.
fn pilgrimage() -> Result<[Vec<u8>; 2]> {
    let mut session = start(&pilgrim::game()?, 40)?;
    let bot = session.add_bot(b"Bob")?;
    for tick in 0..=61 {
        if tick == 30 {
            session.send_command(bot, b"hello")?;
        }
        session.update(tick * 16_667, &mut { pilgrim::EASTWARD })?;
    }
    finish(session)
}

/// A player and a bot walk for a second, and buy wares on the way.
fn journey() -> Result<[Vec<u8>; 2]> {
    let mut session = start(&caravan::game()?, 40)?;
    let bot = session.add_bot(b"Bob")?;
    for tick in 0..=61 {
        if tick % 20 == 10 {
            let name = if tick == 30 { "絹" } else { "salt" }.parse()?;
            session.send(bot, &Buy { ware: Ware { name, marks: [tick as i8, -1].into() } })?;
        }
        session.update(tick * 16_667, &mut { pilgrim::EASTWARD })?;
    }
    finish(session)
}

impl SessionCallbacks for Helm {
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        input.update(|helm| *helm = *self)
    }
}

/// Three sailors go to the second level and walk east. One leaves, and the others end in a jump.
fn voyage(edition: Edition) -> Result<[Vec<u8>; 2]> {
    let mut session = start(&harbour::game(edition)?, 100)?;
    let (bob, cat) = (session.add_bot(b"Bob")?, session.add_player(&[0, 255, 7])?);
    let mut helm = Helm::default();
    for tick in 0..=150 {
        helm.jump = Press(tick == 140);
        match tick {
            5 => session.send_command(bob, b"sail")?,
            10 => session.send_command(cat, b"open")?,
            12 => helm.walk[0] = Axis::MAX,
            60 => session.remove_player(bob)?,
            90 => (helm.tool, helm.yaw) = (Tool::Lamp, Angle::from_degrees(Fx::from_int(45))),
            110 => drop(session.add_bot(b"Dan")?),
            130 => helm.walk[1] = Axis::from_fx(Fx::from_ratio(-1, 4)),
            _ => {}
        }
        session.update(tick * 20_000, &mut { helm })?;
    }
    finish(session)
}
