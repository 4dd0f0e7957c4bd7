//! A replay plays through the same session, callbacks, events and view as a match.

use lockstride::math::{Fx, Pose, Vec3};
use lockstride::net::{Notice, Phase, SessionError, SessionSettings};
use lockstride::replay::{RecordSettings, Replay, ReplayError};
use lockstride::session::Session;
use lockstride::view::EventStatus;
use lockstride::world::*;
use support::game::{self, TestPlayer};

use crate::replay_fixture::{SessionDriver, edited, finish, keyframes_every, record, replay_of};

lockstride::schema! {
    struct Comet;
    struct Chime { tick: u64 }
}

/// Moves, and chimes every tenth tick. Its stride is a resource, which no replay holds.
impl Behaviour for Comet {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let tick = sim.tick();
        let stride = *sim.resource::<i32>().unwrap();
        if stride == 0 && tick == 70 {
            return Err(SimError::failed("stalled"));
        }
        let position = Vec3::RIGHT * (tick as i32 * if tick < 50 { 1 } else { stride.max(1) });
        sim.set_pose(sim.id(), Pose { position, ..Pose::IDENTITY })?;
        if tick.is_multiple_of(10) { sim.raise(&Chime { tick }) } else { Ok(()) }
    }
}

struct Launch;

impl Rules for Launch {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        sim.create(PrefabId::named("comet"), Pose::IDENTITY).map(drop)
    }
}

fn comet_game(stride: i32) -> Game {
    let mut builder = game::builder(1);
    builder.prefab(Prefab::new("comet").with(Comet, ())).event::<Chime>();
    builder.rules(Launch).resource(stride).build().unwrap()
}

fn notices(driver: &mut SessionDriver) -> Vec<Notice> {
    std::iter::from_fn(|| driver.session.poll_notice()).collect()
}

#[test]
fn every_tick_comes_back_with_its_hash_events_and_view() {
    let game = comet_game(1);
    let (file, hashes) = record(&game, 200, &keyframes_every(30));
    let mut driver = SessionDriver::playback(&game, &Replay::from_bytes(file).unwrap());
    assert_eq!(driver.session.view().appeared().len(), 1);
    let comet = driver.session.verified().single::<Comet>().unwrap();
    let (mut test_player, mut chimes) =
        (TestPlayer { verified_log: Some(Vec::new()), ..TestPlayer::default() }, Vec::new());
    for (tick, &hash) in hashes.iter().enumerate().skip(1) {
        assert_eq!(driver.session.phase(), Phase::Running);
        driver.try_run(1, &mut test_player).unwrap();
        assert_eq!(driver.hash(), hash);
        for news in driver.session.events().deliveries() {
            assert!(news.is_first && news.status == EventStatus::Confirmed);
            chimes.push(news.event.get::<Chime>().unwrap().tick);
        }
        let behind =
            Fx::from_int(tick as i32) - driver.session.view().pose(comet).unwrap().position.x;
        assert!((Fx::ZERO..=Fx::ONE).contains(&behind), "{behind}");
    }
    assert!(chimes.into_iter().eq((10..=200).step_by(10)));
    assert!(
        test_player.verified_log().iter().map(|(tick, _)| *tick).eq(1..=200)
            && test_player.frames == 0
    );
    assert_eq!(test_player.verified_log()[24].1.commands().next().unwrap().1, [25; 3]);
    driver.run(5);
    assert!(driver.session.phase() == Phase::Ended && driver.tick() == 200);
    assert_eq!(notices(&mut driver), []);
}

#[test]
fn a_seek_lands_on_the_recorded_state_from_anywhere() {
    let game = comet_game(1);
    let (file, hashes) = record(&game, 200, &keyframes_every(64));
    let mut driver = SessionDriver::playback(&game, &Replay::from_bytes(file).unwrap());
    for tick in [130, 131, 129, 128, 0, 64, 63, 200, 199, 7, 7, u64::MAX, 1] {
        driver.session.seek(tick).unwrap();
        let tick = tick.min(200);
        assert_eq!((driver.tick(), driver.hash()), (tick, hashes[tick as usize]));
        driver.run(1);
        assert_eq!(driver.hash(), hashes[(tick + 1).min(200) as usize]);
        let events = driver.session.events();
        assert!(events.was_reset() && events.deliveries().all(|news| news.event.tick == tick + 1));
        assert_eq!(events.deliveries().len(), usize::from(tick % 10 == 9));
    }
}

#[test]
fn the_speed_scales_the_clock() {
    let game = game::game();
    let mut driver =
        SessionDriver::playback(&game, &replay_of(&game, 400, &RecordSettings::default()));
    for (percent, ticks) in [(0, 0), (25, 15), (400, 240)] {
        let start = driver.tick();
        driver.session.set_playback_speed(percent).unwrap();
        driver.run(60);
        assert_eq!(driver.tick() - start, ticks);
    }
    assert!(driver.session.set_playback_speed(100_001).is_err());
    assert_eq!(driver.session.add_bot(&[]), Err(SessionError::NotAuthority));
    driver.session.close();
    assert_eq!(driver.session.seek(0), Err(SessionError::Over));
}

#[test]
fn the_recorded_config_and_tick_rate_outlast_a_retuning() {
    let replay = replay_of(&game::game(), 100, &RecordSettings::default());
    let retuned = game::builder(9).tick_rate(30).prefab(Prefab::new("new")).build().unwrap();
    let verdict = replay.verify(&retuned).unwrap();
    assert_eq!((verdict.first_mismatch, verdict.hash), (None, replay.info().last_hash));
    assert_eq!(
        SessionDriver::playback(&retuned, &replay).session.verified().game().tick_rate(),
        60
    );
}

#[test]
fn another_game_is_refused_by_what_it_lacks() {
    let replay = replay_of(&comet_game(1), 10, &RecordSettings::default());
    let error =
        Session::playback(&game::game(), &SessionSettings::default(), &replay).err().unwrap();
    assert!(matches!(error, SessionError::Replay(ReplayError::OtherGame(_))));
    assert!(error.to_string().contains("prefab `comet` is gone"), "{error}");
}

#[test]
fn changed_code_is_reported_and_put_right_at_each_keyframe() {
    let (file, hashes) = record(&comet_game(1), 180, &keyframes_every(60));
    let replay = Replay::from_bytes(file).unwrap();
    let text = replay.verify(&comet_game(2)).unwrap().to_string();
    assert!(text.contains("at tick 50; at tick 60, `Object.pose.position.x`"), "{text}");
    assert!(text.ends_with("is 120 here and 60 there"), "{text}");

    let mut driver = SessionDriver::playback(&comet_game(2), &replay);
    for (keyframe, parted_at) in [(60, 50), (120, 61), (180, 121)] {
        driver.run(60);
        assert_eq!(driver.hash(), hashes[keyframe]);
        let found = notices(&mut driver);
        assert!(matches!(&found[..], [Notice::Desync(it)] if it.tick == parted_at), "{found:?}");
    }
}

#[test]
fn a_callback_that_fails_only_in_playback_is_named_beside_its_mismatch() {
    let replay = replay_of(&comet_game(1), 100, &RecordSettings::default());
    let verdict = replay.verify(&comet_game(0)).unwrap();
    assert!(verdict.to_string().ends_with("(`comet`): stalled"), "{verdict}");
    assert_eq!((verdict.first_mismatch.unwrap().tick, verdict.failures.unwrap().count), (70, 1));
    let mut driver = SessionDriver::playback(&comet_game(0), &replay);
    driver.run(100);
    assert_eq!(driver.hash(), replay.info().last_hash);
    assert_eq!((driver.session.stats().failed_callbacks, driver.session.stats().desyncs), (1, 1));
}

#[test]
fn another_revision_says_so_and_plays_from_keyframe_to_keyframe() {
    let (file, hashes) = record(&comet_game(1), 180, &keyframes_every(60));
    let revision = SIMULATION_REVISION - 1;
    let file =
        edited(&file, |sections| sections[0].1[..4].copy_from_slice(&revision.to_le_bytes()));
    let replay = Replay::from_bytes(file).unwrap();
    assert!(replay.info().is_of_other_revision() && replay.info().fault.is_none());
    assert!(replay.verify(&comet_game(2)).unwrap().to_string().contains("simulation revision"));

    // Whether the ticks between go elsewhere or fail.
    for stride in [2, 0] {
        let (mut driver, mut keyframes) =
            (SessionDriver::playback(&comet_game(stride), &replay), 0);
        while driver.session.phase() == Phase::Running {
            driver.run(1);
            if driver.tick().is_multiple_of(60) {
                assert_eq!(driver.hash(), hashes[driver.tick() as usize]);
                keyframes += 1;
            }
        }
        let mut found = notices(&mut driver);
        assert_eq!((keyframes, found.remove(0)), (3, Notice::OtherRevision { revision }));
        assert_eq!(found.len(), usize::from(stride == 0), "{found:?}");
    }
}

#[test]
fn a_playback_records_a_clip_that_ends_when_it_goes_back() {
    let game = game::game();
    let whole = replay_of(&game, 200, &RecordSettings::default());
    let mut driver = SessionDriver::playback(&game, &whole);
    driver.session.seek(90).unwrap();
    driver.session.start_recording(&keyframes_every(1)).unwrap();
    driver.run(20);
    driver.session.seek(0).unwrap();
    assert!(!driver.session.is_recording());
    let clip = finish(&mut driver.session);
    let info = clip.info();
    assert_eq!((info.first_tick, info.last_tick, info.keyframes), (90, 110, 21));
    assert_eq!(clip.compare(&whole, 1).unwrap().agreed_ticks, 21);
}
