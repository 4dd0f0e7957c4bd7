//! Any bytes as a replay: what opens can be described, compared, verified, played and sought in,
//! also by a later version of its game.

use std::sync::LazyLock;

use lockstride::math::Rng;
use lockstride::net::SessionSettings;
use lockstride::replay::{RecordSettings, Replay};
use lockstride::session::Session;
use lockstride::world::{Game, World};

use crate::patched::{AFTER, BEFORE};
use crate::playground::{GAME_WITH_PLACEMENTS, GAME_WITHOUT_PLACEMENTS, RandomInput};
use crate::unpacked::{repack, unpack};

const FRAME_US: u64 = 100_000;

static ORIGINAL: LazyLock<Replay> =
    LazyLock::new(|| Replay::from_bytes(record(&GAME_WITHOUT_PLACEMENTS, 0)).unwrap());

pub fn run(bytes: &[u8]) -> bool {
    let Ok(replay) = Replay::from_bytes(repack(bytes)) else { return false };
    let info = replay.info();
    assert!(info.first_tick <= info.last_tick);
    replay.prefabs().for_each(|(_, parts)| parts.for_each(drop));
    let _ = (replay.compare(&ORIGINAL, 8), ORIGINAL.compare(&replay, 8));
    if let Ok(comparison) = replay.compare(&replay, 8) {
        assert!(comparison.setup.is_empty() && comparison.parting.is_none(), "{comparison:?}");
    }

    play(&replay, &GAME_WITHOUT_PLACEMENTS) | play(&replay, &AFTER)
}

fn play(replay: &Replay, game: &Game) -> bool {
    let (info, report) = (replay.info(), replay.verify(game));
    let Ok(mut session) = Session::playback(game, &SessionSettings::default(), replay) else {
        return false;
    };
    session.start_recording(&RecordSettings::default()).ok();
    for frame in 0..3 {
        let _ = session.update(frame * FRAME_US, &mut ());
    }
    for tick in [info.first_tick.midpoint(info.last_tick), 0, u64::MAX] {
        let _ = (session.seek(tick), session.update(3 * FRAME_US, &mut ()));
    }
    report.is_ok_and(|report| report.is_converted || report.first_mismatch.is_none())
}

/// A short match with a join, a command, a leave and several keyframes.
fn record(game: &Game, seed: u64) -> Vec<u8> {
    let world = World::new(game, seed).unwrap();
    let mut session = Session::offline(world, &SessionSettings::default(), &[1, 2]).unwrap();
    let mut settings = RecordSettings::default();
    settings.keyframe_interval_ticks = 7 + seed as u32;
    session.start_recording(&settings).unwrap();
    let (bot, mut random_input) = (session.add_bot(&[40]).unwrap(), RandomInput(Rng::new(seed)));
    for frame in 0..12 {
        match frame {
            3 => session.send_command(bot, &[3, 9, 9, 60]).unwrap(),
            9 => session.remove_player(bot).unwrap(),
            _ => {}
        }
        session.update(frame * 1_000_000 / u64::from(game.tick_rate()), &mut random_input).unwrap();
    }
    session.stop_recording();
    session.poll_recording(usize::MAX).unwrap().to_vec()
}

pub fn seeds() -> Vec<Vec<u8>> {
    // The third has other levels than the game that plays it, and the last other schemas.
    let files = [
        record(&GAME_WITHOUT_PLACEMENTS, 0),
        record(&GAME_WITHOUT_PLACEMENTS, 9),
        record(&GAME_WITH_PLACEMENTS, 9),
        record(&BEFORE, 0),
    ];
    // Keyframes of another revision are not held to their hashes, so changes to them get through.
    let mut foreign = unpack(&files[0]);
    let revision = foreign.windows(4).position(|tag| tag == b"GAME").unwrap() + 4;
    foreign[revision] ^= 0x40;
    assert!(Replay::from_bytes(repack(&foreign)).unwrap().info().is_of_other_revision());
    files.iter().map(|file| unpack(file)).chain([files[0].clone(), foreign]).collect()
}
