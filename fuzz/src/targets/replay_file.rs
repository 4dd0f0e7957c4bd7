//! Any bytes as a replay: what opens can be described, compared, verified, played and sought in,
//! also by a later version of its game.

use std::sync::LazyLock;

use lockstride::__private::{KeyframePlayer, check_contents, keyframe_at};
use lockstride::math::Rng;
use lockstride::net::{SessionCallbacks, SessionSettings};
use lockstride::replay::{RecordSettings, Replay};
use lockstride::session::Session;
use lockstride::world::{Game, World};

use crate::patched::{AFTER, BEFORE};
use crate::playground::{GAME_WITH_PLACEMENTS, GAME_WITHOUT_PLACEMENTS, RandomInput};
use crate::unpacked::{repack, unpack};

const FRAME_US: u64 = 100_000;

static ORIGINAL: LazyLock<Replay> = LazyLock::new(|| {
    Replay::from_bytes(record(&GAME_WITHOUT_PLACEMENTS, 0, &mut RandomInput(Rng::new(0)))).unwrap()
});

pub fn run(bytes: &[u8]) -> bool {
    let Ok(replay) = Replay::from_bytes(repack(bytes)) else { return false };
    let info = replay.info();
    assert!(info.first_tick <= info.last_tick);
    let mut edges = vec![info.first_tick];
    edges.extend(info.gaps.iter().flat_map(|gap| [gap.from_tick, gap.to_tick]));
    edges.push(info.last_tick);
    assert!(edges.is_sorted() && (info.gaps.is_empty() || info.fault.is_some()), "{info:?}");
    read_without_code(&replay);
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

/// What the command's `verify`, `dump` and `view` do.
fn read_without_code(replay: &Replay) {
    let (info, _) = (replay.info(), check_contents(replay));
    if let Ok(state) = keyframe_at(replay, u64::MAX) {
        super::snapshot_file::read_fields(&state);
    }
    let Ok(mut player) = KeyframePlayer::new(replay) else { return };
    for tick in [info.first_tick + 1, info.first_tick.midpoint(info.last_tick), u64::MAX] {
        if player.seek(tick).is_ok() {
            super::snapshot_file::draw(player.world());
        }
    }
}

/// A short match with a join, a command, a leave and several keyframes.
fn record(game: &Game, seed: u64, input: &mut impl SessionCallbacks) -> Vec<u8> {
    let world = World::new(game, seed).unwrap();
    let mut session = Session::offline(world, &SessionSettings::default(), &[1, 2]).unwrap();
    let mut settings = RecordSettings::default();
    settings.keyframe_interval_ticks = 3 + seed as u32;
    settings.pose_interval_ticks = 2;
    session.start_recording(&settings).unwrap();
    let bot = session.add_bot(&[40]).unwrap();
    for frame in 0..12 {
        match frame {
            3 => session.send_command(bot, &[3, 9, 9, 60]).unwrap(),
            9 => session.remove_player(bot).unwrap(),
            _ => {}
        }
        session.update(frame * 1_000_000 / u64::from(game.tick_rate()), input).unwrap();
    }
    session.stop_recording();
    session.poll_recording(usize::MAX).unwrap().to_vec()
}

pub fn seeds() -> Vec<Vec<u8>> {
    // The third has other levels than the game that plays it, and the last other schemas.
    let files = [
        record(&GAME_WITHOUT_PLACEMENTS, 0, &mut RandomInput(Rng::new(0))),
        record(&GAME_WITHOUT_PLACEMENTS, 9, &mut RandomInput(Rng::new(9))),
        record(&GAME_WITH_PLACEMENTS, 9, &mut RandomInput(Rng::new(9))),
        record(&BEFORE, 0, &mut ()),
    ];
    // Keyframes of another revision are not held to their hashes, so changes to them get through.
    let mut foreign = unpack(&files[0]);
    let revision = foreign.windows(4).position(|tag| tag == b"GAME").unwrap() + 4;
    foreign[revision] ^= 0x40;
    assert!(Replay::from_bytes(repack(&foreign)).unwrap().info().is_of_other_revision());
    // Damage to a header and to the content of each kind of section, for the reader to get past.
    let damaged = [b"GAME", b"LEVL", b"JUMP", b"KEYF", b"DELT", b"TICK", b"POSE"].map(|tag| {
        let start = files[0].windows(4).position(|it| it == tag).unwrap();
        [5, 24].map(|offset| {
            let mut file = files[0].clone();
            file[start + offset] ^= 1;
            file
        })
    });
    let damaged =
        damaged.into_iter().flatten().filter(|file| Replay::from_bytes(&file[..]).is_ok());
    files
        .iter()
        .map(|file| unpack(file))
        .chain([files[0].clone(), foreign])
        .chain(damaged)
        .collect()
}
