//! Any session records, as a stream.

use lockstride::FileError;
use lockstride::net::{LinkSettings, Notice, Phase, SessionError};
use lockstride::replay::{RecordSettings, Replay, ReplayError};
use support::game::{self, TestPlayer, object_of};
use support::match_fixture::{MatchFixture, dead_link, link};

use crate::replay_fixture::{SessionDriver, drain, finish, keyframes_every, record};

#[test]
fn the_server_a_player_and_a_spectator_record_one_match() {
    let (mut fixture, bad) = (MatchFixture::new(), LinkSettings::new(150, 20, 10));
    let (player, spectator) = (fixture.join(bad, TestPlayer::mashing(1)), fixture.spectate(bad));
    for index in [0, player, spectator] {
        fixture[index].session.start_recording(&RecordSettings::default()).unwrap();
    }
    fixture.run_ms(3000);
    let leaver = fixture.join(bad, TestPlayer::mashing(2));
    fixture.run_ms(3000);
    let left = fixture.player(leaver);
    fixture[leaver].session.close();
    fixture.run_ms(2000);
    assert!(fixture.0.finish().unwrap() && !fixture[0].session.verified().has_player(left));

    let [server, player, spectator] = [0, player, spectator].map(|index| {
        // The end of the match has ended the recording.
        assert!(!fixture[index].session.is_recording());
        Replay::from_bytes(drain(&mut fixture[index].session)).unwrap()
    });
    assert!(server.info().first_tick == 0 && player.info().first_tick > 0);
    for replay in [&server, &player, &spectator] {
        let (info, verdict) = (replay.info(), replay.verify(&game::game()).unwrap());
        assert_eq!((&info.fault, info.jumps, &verdict.first_mismatch), (&None, 0, &None));
        let end = fixture[0].session.verified();
        assert_eq!((verdict.last_tick, verdict.hash), (end.tick(), end.hash()));
        let comparison = replay.compare(&server, 1).unwrap();
        assert_eq!(comparison.parting, None);
        assert_eq!(comparison.agreed_ticks, info.last_tick - info.first_tick + 1);
    }
}

#[test]
fn the_replay_leaves_on_the_tick_that_the_match_did() {
    let mut fixture = MatchFixture::new().with_players(2, link(60));
    fixture[0].session.start_recording(&RecordSettings::default()).unwrap();
    let leaver = fixture.player(2);
    fixture[2].session.close();
    fixture.run_until(1000, |fixture| !fixture[0].session.verified().has_player(leaver));
    let left_at = fixture.tick(0);
    fixture.run_ms(500);

    let mut driver = SessionDriver::playback(&game::game(), &finish(&mut fixture[0].session));
    for (tick, is_present) in [(left_at, false), (left_at - 1, true)] {
        driver.session.seek(tick).unwrap();
        assert_eq!(driver.session.verified().has_player(leaver), is_present);
    }
}

#[test]
fn a_crash_loses_at_most_a_second() {
    let (mut driver, mut file) = (SessionDriver::offline(&game::game()), Vec::new());
    driver.session.start_recording(&keyframes_every(100_000)).unwrap();
    for _ in 0..200 {
        driver.try_run(1, &mut TestPlayer::playing(1)).unwrap();
        file.extend(drain(&mut driver.session));
        let replay = Replay::from_bytes(&file[..]).unwrap();
        assert!(matches!(replay.info().fault, Some(FileError::CutShort { .. })));
        assert!(replay.info().last_tick + 60 > driver.tick());
    }
}

#[test]
fn a_repaired_client_records_its_wrong_state_and_the_right_one() {
    let mut fixture = MatchFixture::new().with_players(2, link(100));
    for index in [0, 1] {
        fixture[index].session.start_recording(&keyframes_every(100_000)).unwrap();
    }
    fixture.run_ms(500);
    let (object, tick) =
        (object_of(fixture[1].session.verified(), fixture.player(1)), fixture.tick(1));
    assert!(fixture[1].session.corrupt_verified(object, "Runner.score"));
    fixture.run_ms(2000);
    fixture.assert_agreement();

    let [server, client] = [0, 1].map(|index| finish(&mut fixture[index].session));
    assert_eq!((server.info().jumps, client.info().jumps), (0, 1));
    let verdict = client.verify(&game::game()).unwrap();
    assert_eq!(verdict.hash, server.info().last_hash);
    let mismatch = verdict.first_mismatch.unwrap();
    assert_eq!((mismatch.tick, &*mismatch.difference.unwrap().1.field), (tick + 1, "Runner.score"));

    let parting = server.compare(&client, 9).unwrap().parting.unwrap();
    assert!(parting.tick == tick + 1 && parting.inputs.is_empty(), "{parting:?}");
    let [found] = &parting.differences[..] else { panic!("{parting:?}") };
    assert_eq!((found.object, &*found.ours, &*found.theirs), (object, "0", "1"));
}

#[test]
fn a_reconnect_leaves_a_gap_that_playback_jumps() {
    let mut fixture = MatchFixture::new().with_players(1, link(40));
    fixture[1].session.start_recording(&RecordSettings::default()).unwrap();
    fixture.run_ms(1000);
    fixture[1].set_links(dead_link());
    fixture.run_ms(7000);
    let before_gap = fixture.tick(1);
    fixture[1].set_links(link(40));
    fixture.run_ms(3000);
    fixture.assert_clean_agreement();

    let replay = finish(&mut fixture[1].session);
    assert_eq!(replay.info().jumps, 1);
    assert_eq!(replay.verify(&game::game()).unwrap().first_mismatch, None);
    let mut driver = SessionDriver::playback(&game::game(), &replay);
    driver.session.seek(before_gap + 100).unwrap();
    assert_eq!(driver.tick(), before_gap);
    driver.run(1);
    assert!(driver.tick() > before_gap + 400 && driver.session.events().was_reset());
}

#[test]
fn a_recording_ends_whole_at_its_size_limit() {
    for max_bytes in [4000, 5000, 9000] {
        let mut settings = RecordSettings::default();
        settings.max_bytes = max_bytes;
        let (file, hashes) = record(&game::game(), 600, &settings);
        assert!(file.len() as u64 <= max_bytes);
        let replay = Replay::from_bytes(file).unwrap();
        let info = replay.info();
        assert!(info.fault.is_none() && info.last_tick < 600, "{info:?}");
        assert_eq!(replay.verify(&game::game()).unwrap().hash, hashes[info.last_tick as usize]);
    }
}

#[test]
fn a_recording_that_fills_says_so_once_and_one_that_is_stopped_does_not() {
    for (max_bytes, notices) in [(4000, vec![Notice::RecordingFull]), (4_000_000, vec![])] {
        let (mut driver, mut settings) =
            (SessionDriver::offline(&game::game()), RecordSettings::default());
        settings.max_bytes = max_bytes;
        driver.session.start_recording(&settings).unwrap();
        driver.run(600);
        driver.session.stop_recording();
        driver.run(1);
        assert!(std::iter::from_fn(|| driver.session.poll_notice()).eq(notices));
    }
}

#[test]
fn misuse_is_refused_and_spoils_nothing() {
    let mut driver = SessionDriver::offline(&game::game());
    let mut tiny = RecordSettings::default();
    tiny.max_bytes = 100;
    for (settings, name) in [(keyframes_every(0), "keyframe_interval_ticks"), (tiny, "max_bytes")] {
        assert!(driver.session.start_recording(&settings).unwrap_err().to_string().contains(name));
    }
    assert!(!driver.session.is_recording() && driver.session.poll_recording(9).is_none());
    assert_eq!(driver.session.seek(0), Err(SessionError::NotPlayback));

    let settings = RecordSettings::default();
    for round in 0..2 {
        driver.session.start_recording(&settings).unwrap();
        driver.run(10);
        assert_eq!(driver.session.start_recording(&settings), Err(SessionError::AlreadyRecording));
        driver.session.stop_recording();
        assert_eq!(driver.session.start_recording(&settings), Err(SessionError::AlreadyRecording));
        let info = finish(&mut driver.session).info().clone();
        assert_eq!((info.first_tick, info.last_tick), (round * 10, round * 10 + 10));
    }
}

#[test]
fn a_client_that_never_connects_records_nothing_playable() {
    let mut fixture = MatchFixture::new();
    let client = fixture.join(dead_link(), TestPlayer::default());
    fixture[client].session.start_recording(&RecordSettings::default()).unwrap();
    fixture.run_until(40_000, |fixture| fixture.phase(client) == Phase::Closed);
    let file = drain(&mut fixture[client].session);
    assert_eq!(Replay::from_bytes(file).unwrap_err(), ReplayError::Empty);
}

#[test]
fn a_file_that_a_crash_has_cut_gives_its_last_hash_and_a_wrong_checksum_gives_its_tick() {
    let game = game::game();
    let mut driver = SessionDriver::offline(&game);
    driver.session.start_recording(&RecordSettings::default()).unwrap();
    driver.run(60);
    let (hash, mut file) = (driver.hash(), drain(&mut driver.session));
    let info = Replay::from_bytes(&file[..]).unwrap().info().clone();
    assert_eq!((info.keyframes, info.last_tick, info.last_hash), (1, 60, hash));

    driver.session.stop_recording();
    file.extend(drain(&mut driver.session));
    // The hash of the section's last tick follows the checksums.
    for (place, tick) in [(0, 1), (29, 30), (60, 60)] {
        let file = crate::replay_fixture::edited(&file, |all| {
            all.iter_mut().find(|it| it.0 == *b"TICK").unwrap().1[12 + 8 * place] ^= 1;
        });
        let verdict = Replay::from_bytes(file).unwrap().verify(&game).unwrap();
        assert_eq!(verdict.first_mismatch.unwrap().tick, tick);
    }
}
