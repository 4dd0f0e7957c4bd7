//! The replay buffer, and clips of it as a kill-cam uses them.

use allocation_counter::measure;
use lockstride::collision::{LevelBuilder, Shape, Surface};
use lockstride::math::{Fx, Pose, Rng, Vec3};
use lockstride::net::{InputContext, JoinRequest, LinkSettings, Phase, SessionCallbacks};
use lockstride::net::{SessionError, SessionSettings};
use lockstride::replay::{RecordSettings, Replay};
use lockstride::session::{Session, VirtualMatch};
use lockstride::world::{Game, Outcome, PlayerId, World};
use support::game::{self, Pad, TestPlayer, object_of};
use support::match_fixture::{MatchFixture, dead_link, link};
use support::shooter::{self, Controls, Fired};

use crate::replay_fixture::{SessionDriver, finish};

const SECOND_US: u64 = 1_000_000;
const PLENTY: u64 = 32 << 20;

/// The tick and the shot of each event that the last update announced.
fn shots(session: &Session) -> Vec<(u64, u32)> {
    let first = session.events().deliveries().filter(|delivery| delivery.is_first);
    first.filter_map(|it| Some((it.event.tick, it.event.get::<Fired>()?.shot))).collect()
}

fn watch(game: &Game, clip: &Replay) -> (Vec<(u64, u32)>, Session) {
    let (mut driver, mut seen) = (SessionDriver::playback(game, clip), vec![]);
    while driver.session.phase() == Phase::Running {
        driver.run(1);
        seen.extend(shots(&driver.session));
    }
    assert_eq!(driver.session.stats().desyncs, 0);
    (seen, driver.session)
}

/// Fires on every seventh tick, so that a shot falls on every place in a segment.
struct Gunner(u32);

impl SessionCallbacks for Gunner {
    fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
        self.0 += 1;
        input.update(|it: &mut Controls| {
            *it = if self.0.is_multiple_of(7) { shooter::fire(3) } else { Controls::default() }
        })
    }
}

#[test]
fn a_clip_cut_on_hearing_of_an_event_ends_with_it_on_every_machine_while_the_match_is_recorded() {
    let game = shooter::shooter().build().unwrap();
    let world = World::new(&game, 1).unwrap();
    let mut network = VirtualMatch::new(world, &SessionSettings::default(), 1, Gunner(0)).unwrap();
    for request in [JoinRequest::player(&[]), JoinRequest::spectator(&[])] {
        network.add_client(request, LinkSettings::new(150, 20, 5), Gunner(0)).unwrap();
    }
    for machine in network.machines_mut() {
        machine.session.set_replay_buffer(2 * SECOND_US, PLENTY).unwrap();
        machine.session.start_recording(&RecordSettings::default()).unwrap();
    }
    let (mut heard, mut predicted) = ([vec![], vec![], vec![]], 0);
    while let Some(index) = network.step_until(7 * SECOND_US).unwrap() {
        let session = &network.machines()[index].session;
        for (tick, shot) in shots(session) {
            heard[index].push(shot);
            let clip = session.clip(tick.saturating_sub(20), tick).unwrap();
            let (seen, playback) = watch(&game, &clip);
            assert_eq!(seen.last(), Some(&(tick, shot)), "machine {index}");
            assert!(seen.len() <= 4 && (shot < 4 || seen.len() >= 2), "{seen:?}");
            assert_eq!(playback.verified().tick(), tick);
            predicted += u32::from(tick > session.verified().tick());
        }
    }
    assert!(predicted > 40 && heard.iter().all(|shots| shots.len() > 40), "{predicted}");
    assert!(network.finish().unwrap());
    for machine in network.machines_mut() {
        let verdict = finish(&mut machine.session).verify(&game).unwrap();
        assert!(
            verdict.first_mismatch.is_none() && verdict.hash == machine.session.verified().hash()
        );
    }
}

#[test]
fn any_range_plays_the_ticks_of_the_match_and_saves_as_a_replay() {
    let game = game::game();
    let (mut live, mut test_player) = (SessionDriver::offline(&game), TestPlayer::mashing(1));
    live.session.set_replay_buffer(2 * SECOND_US, PLENTY).unwrap();
    let (mut hashes, mut rng) = (vec![live.hash()], Rng::new(1));
    for tick in 1..=400 {
        live.try_run(1, &mut test_player).unwrap();
        hashes.push(live.hash());
        let from = tick - rng.below(tick.min(120));
        let to = from + rng.below(130);
        let clip = live.session.clip(from, to).unwrap();
        let mut playback = SessionDriver::playback(&game, &clip);
        for played in from - 1..=to.min(tick) {
            assert_eq!((playback.tick(), playback.hash()), (played, hashes[played as usize]));
            playback.run(1);
        }
        assert_eq!(playback.session.phase(), Phase::Ended);
        let saved = Replay::from_bytes(clip.to_bytes()).unwrap();
        assert_eq!(
            (saved.info(), saved.verify(&game).unwrap().first_mismatch),
            (clip.info(), None)
        );
        assert!(saved.info().fault.is_none() && saved.to_bytes() == clip.to_bytes());
    }
    let whole = live.session.clip(0, u64::MAX).unwrap();
    assert_eq!((whole.info().first_tick, whole.info().last_tick), (270, 400));
}

#[test]
fn a_clip_that_cannot_be_had_is_an_error_that_says_why() {
    let mut live = SessionDriver::offline(&game::game());
    let refusal =
        |live: &SessionDriver, from, to| live.session.clip(from, to).unwrap_err().to_string();
    assert!(refusal(&live, 0, 0).contains("the replay buffer is off"));
    assert!(
        live.session
            .set_replay_buffer(SECOND_US, 10)
            .unwrap_err()
            .to_string()
            .contains("`max_bytes` is 10")
    );
    live.session.set_replay_buffer(SECOND_US, PLENTY).unwrap();
    live.run(200);
    assert!(refusal(&live, 0, 50).starts_with("`to_tick` is 50, but must be from 120"));
    assert_eq!(refusal(&live, 201, 300), "`from_tick` is 201, but must be from 0 to 200");
    assert_eq!(refusal(&live, 190, 180), "`from_tick` is 190, but must be from 0 to 180");
    assert_eq!(live.session.follow(PlayerId::from_seat(0)), Err(SessionError::NotPlayback));
    live.session.set_replay_buffer(0, 0).unwrap();
    assert_eq!(live.session.clip(0, 200).unwrap_err(), SessionError::NoReplayBuffer);
}

#[test]
fn memory_is_bounded_by_the_duration_and_by_the_size() {
    for (duration_us, max_bytes, least_ticks) in
        [(3 * SECOND_US, PLENTY, 180), (3600 * SECOND_US, 40_000, 180)]
    {
        let mut live = SessionDriver::offline(&game::game());
        (0..3).for_each(|_| _ = live.session.add_bot(&[]).unwrap());
        let mut test_player = TestPlayer::mashing(1);
        live.try_run(60, &mut test_player).unwrap();
        let memory = measure(|| {
            live.session.set_replay_buffer(duration_us, max_bytes).unwrap();
            live.try_run(6000, &mut test_player).unwrap();
        });
        assert!(memory.bytes_current < 44_000, "{memory:?}");
        let clip = live.session.clip(0, u64::MAX).unwrap();
        assert!(clip.info().last_tick - clip.info().first_tick >= least_ticks);
    }
}

#[test]
fn the_level_is_copied_only_when_a_clip_is_saved() {
    let [(small_level, small_peak), (large_level, large_peak)] = [1, 2000].map(|boxes| {
        let (mut level, mut rng) = (LevelBuilder::new(), Rng::new(1));
        for _ in 0..boxes {
            let shape = Shape::cuboid(Vec3::ONE * rng.range_fx(Fx::ONE, Fx::from_int(2))).unwrap();
            level.add(&shape, Pose::at(rng.direction() * 500), Surface::default()).unwrap();
        }
        let game = game::builder(1).level(level.build()).build().unwrap();
        let (mut live, mut clip) = (SessionDriver::offline(&game), None);
        let memory = measure(|| {
            live.session.set_replay_buffer(SECOND_US, PLENTY).unwrap();
            live.run(60);
            SessionDriver::playback(&game, clip.insert(live.session.clip(0, 60).unwrap())).run(60);
        });
        let saved = Replay::from_bytes(clip.unwrap().to_bytes()).unwrap().level(0).unwrap();
        assert_eq!(saved.hash(), game.level(0).unwrap().hash());
        (saved.to_bytes().len() as u64, memory.bytes_max)
    });
    assert!(
        large_level > 100 * small_level && large_peak < small_peak + large_level / 10,
        "{small_peak}, {large_peak}"
    );
}

#[test]
fn a_clip_spans_a_repair_and_a_reconnect() {
    let mut fixture = MatchFixture::new().with_players(1, link(60));
    fixture[1].callbacks = TestPlayer::mashing(1);
    fixture[1].session.set_replay_buffer(20 * SECOND_US, PLENTY).unwrap();
    let runner = object_of(fixture[1].session.verified(), fixture.player(1));
    assert!(fixture[1].session.corrupt_verified(runner, "Runner.score"));
    fixture.run_ms(2000);
    fixture[1].set_links(dead_link());
    fixture.run_ms(6000);
    fixture[1].set_links(link(60));
    fixture.run_ms(2000);
    let session = &fixture[1].session;
    let clip = session.clip(0, u64::MAX).unwrap();
    assert_eq!((clip.info().jumps, &clip.info().fault), (2, &None));
    let mut playback = SessionDriver::playback(&game::game(), &clip);
    playback.run(1000);
    assert_eq!(playback.hash(), session.predicted().hash());
}

#[test]
fn a_followed_players_objects_are_owned_and_their_input_is_known_even_after_a_seek() {
    let game = game::game();
    let (mut live, mut test_player) = (SessionDriver::offline(&game), TestPlayer::mashing(1));
    test_player.verified_log = Some(vec![]);
    let bot = live.session.add_bot(&[]).unwrap();
    live.session.set_replay_buffer(5 * SECOND_US, PLENTY).unwrap();
    live.try_run(200, &mut test_player).unwrap();
    let mut playback = SessionDriver::playback(&game, &live.session.clip(100, 200).unwrap());
    assert_eq!(playback.session.followed_input::<Pad>(), Err(SessionError::NotFollowing));
    playback.session.follow(bot).unwrap();
    for tick in [150, 119, 120, 190] {
        playback.session.seek(tick).unwrap();
        for _ in 0..5 {
            playback.run(1);
            let (_, sealed) = &test_player.verified_log()[playback.tick() as usize - 1];
            assert_eq!(playback.session.followed_input::<Pad>(), Ok(sealed.get(bot)));
            assert!(
                playback
                    .session
                    .view()
                    .shown()
                    .filter(|it| it.is_owner)
                    .map(|it| it.owner)
                    .eq([bot])
            );
        }
    }
    assert_eq!(playback.session.local_players().count(), 0);
}

#[test]
fn a_clip_has_the_hash_of_its_last_tick_if_that_is_the_newest_or_a_keyframes() {
    let (game, mut hashes) = (game::game(), vec![0]);
    let mut driver = SessionDriver::offline(&game);
    driver.session.set_replay_buffer(5 * SECOND_US, PLENTY).unwrap();
    for _ in 0..70 {
        driver.run(1);
        hashes.push(driver.hash());
    }
    for (last, stored) in [(70, hashes[70]), (60, hashes[60]), (65, 0)] {
        let clip = Replay::from_bytes(driver.session.clip(10, last).unwrap().to_bytes()).unwrap();
        let verdict = clip.verify(&game).unwrap();
        assert_eq!((verdict.first_mismatch, verdict.hash), (None, hashes[last as usize]));
        assert_eq!(clip.info().last_hash, stored);
        lockstride::__private::check_contents(&clip).unwrap();
    }
}
