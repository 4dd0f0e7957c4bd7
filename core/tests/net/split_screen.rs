//! Local players who come and go during a match.

use lockstride::math::Rng;
use lockstride::net::*;
use lockstride::world::PlayerId;
use support::game::{self, TestPlayer, runner};
use support::match_fixture::{MatchFixture, dead_link, link, settings};

fn names(fixture: &MatchFixture, index: usize) -> String {
    let name = |player| char::from(runner(fixture[0].session.verified(), player).name);
    fixture[index].session.local_players().map(name).collect()
}

fn answers(fixture: &mut MatchFixture, index: usize) -> Vec<(u32, Result<PlayerId, String>)> {
    let answer = |notice| match notice {
        Notice::PlayerAdmitted { request, player } => Some((request, Ok(player))),
        Notice::PlayerRefused { request, reason } => Some((request, Err(reason.to_string()))),
        _ => None,
    };
    fixture.notices(index).into_iter().filter_map(answer).collect()
}

fn couch(settings: &SessionSettings, link: LinkSettings) -> MatchFixture {
    let mut fixture = MatchFixture::with(game::world(&game::game()), settings, 1);
    fixture.0.add_client(JoinRequest::player(b"A"), link, TestPlayer::default()).unwrap();
    fixture[1].session.request_player(b"B", &[]).unwrap();
    fixture.run_ms(2000);
    assert_eq!(names(&fixture, 1), "AB");
    fixture
}

#[test]
fn a_client_and_a_host_add_players_through_admit_each_with_their_own_payload() {
    for index in [0, 1] {
        let mut fixture =
            MatchFixture::with(game::world(&game::game()), &settings(|it| it.max_players = 4), 1)
                .with_players(1, LinkSettings::new(80, 20, 10));
        fixture[0].session.add_player(&[]).unwrap();
        fixture[0].callbacks.password = Some(b"!");
        let requests = [&b"B!"[..], b"X", b"C!", b"D!"]
            .map(|name| fixture[index].session.request_player(name, &[]).unwrap());
        fixture.run_ms(3000);
        let [second, third] = [2, 3].map(|seat| Ok(PlayerId::from_seat(seat)));
        let [refused, full] =
            ["the join was refused: wrong password", "the match is full"].map(|it| Err(it.into()));
        assert_eq!(
            answers(&mut fixture, index),
            requests.into_iter().zip([second, refused, third, full]).collect::<Vec<_>>()
        );
        assert_eq!(names(&fixture, index), "\0BC");

        fixture[index].callbacks = TestPlayer::mashing(1);
        fixture.run_ms(2000);
        fixture.stop_input();
        let world = fixture[0].session.verified();
        let shots: Vec<_> =
            fixture[index].session.local_players().map(|it| runner(world, it).shots).collect();
        assert!(shots.iter().all(|&shots| shots > 5));
        assert_eq!(shots.iter().sum::<u32>(), fixture[index].callbacks.shots_fired);
        fixture.assert_clean_agreement();
    }
}

#[test]
fn a_player_leaves_after_their_commands_and_the_other_loses_no_press() {
    let mut fixture = couch(&SessionSettings::default(), link(100));
    let first = fixture.player(1);
    fixture[0].callbacks.verified_log = Some(vec![]);
    (0..20).for_each(|_| fixture[1].session.send_command(first, &[]).unwrap());
    fixture[1].session.remove_player(first).unwrap();
    assert_eq!(fixture[1].session.remove_player(first), Err(SessionError::UnknownPlayer(first)));
    for _ in 0..30 {
        fixture.fire(1);
        fixture.run_ms(20);
    }
    fixture.run_ms(1000);
    let log = fixture[0].callbacks.verified_log().iter();
    assert_eq!(log.flat_map(|(_, input)| input.commands()).count(), 20);
    assert!(!fixture[0].session.verified().has_player(first));
    assert_eq!((names(&fixture, 1), fixture.runner(1).shots), ("B".into(), 30));
    fixture.assert_clean_agreement();
}

#[test]
fn the_limits_on_seats_and_on_spectators_hold_during_a_match() {
    let small = settings(|it| (it.max_players_per_connection, it.max_spectators) = (2, 1));
    let mut fixture = couch(&small, link(50));
    fixture[1].session.request_player(b"C", &[]).unwrap();
    fixture.run_ms(500);
    assert!(answers(&mut fixture, 1)[1].1.clone().unwrap_err().contains("at most 2 seats"));
    let first = fixture.player(1);
    fixture[1].session.remove_player(first).unwrap();
    fixture[1].session.request_player(b"C", &[]).unwrap();
    let watcher = fixture.spectate(link(50));
    fixture.run_ms(1000);
    fixture[watcher].session.request_player(b"W", &[]).unwrap();
    fixture.run_ms(1000);
    fixture.fire(watcher);
    fixture.run_ms(1000);
    assert_eq!([names(&fixture, 1), names(&fixture, watcher)], ["BC", "W"]);
    assert_eq!(fixture.runner(watcher).shots, 1);

    for index in [watcher, 1, 1] {
        let player = fixture.player(index);
        fixture[index].session.remove_player(player).unwrap();
        fixture.run_ms(1000);
    }
    assert_eq!((fixture.phase(watcher), fixture.cause(1)), (Phase::Running, Some(Cause::Full)));
    assert!(
        fixture[watcher].session.verified().players().count() == 0 && fixture.0.finish().unwrap()
    );
}

#[test]
fn players_are_kept_across_a_reconnect_and_a_restart_and_join_again_if_their_seats_are_gone() {
    let strict = settings(|it| (it.hold_seat_us, it.max_spectators) = (5_000_000, 0));
    let mut fixture = couch(&strict, link(50));
    let outage = |fixture: &mut MatchFixture, duration_ms| {
        fixture[1].set_links(dead_link());
        fixture.run_ms(duration_ms);
        fixture[1].set_links(link(50));
        fixture.run_ms(2000);
        (names(fixture, 1), fixture.runner(1).shots)
    };
    fixture.fire(1);
    fixture.run_ms(200);
    assert_eq!(outage(&mut fixture, 7000), ("AB".into(), 1));
    assert_eq!(outage(&mut fixture, 12_000), ("AB".into(), 0));
    assert!(answers(&mut fixture, 1).iter().map(|&(request, _)| request).eq([1, 1]));
    let first = fixture.player(1);
    fixture[1].session.request_player(b"C", &[]).unwrap();
    fixture.run_ms(500);
    fixture[1].session.remove_player(first).unwrap();
    assert_eq!(outage(&mut fixture, 12_000).0, "BC");

    let mut request = JoinRequest::player(b"?");
    request.ticket = fixture[1].session.ticket();
    let restarted = fixture.0.add_client(request, link(50), TestPlayer::default()).unwrap();
    fixture.wait_for_all();
    assert_eq!(names(&fixture, restarted), "BC");
}

#[test]
fn each_request_and_leave_takes_effect_once_whenever_the_link_breaks() {
    for seed in 0..12 {
        let mut fixture = couch(&settings(|it| it.drop_after_us = 400_000), link(60));
        fixture.join(link(60), TestPlayer::playing(seed));
        let (mut rng, mut expected, mut asked) = (Rng::new(seed), vec![b'A', b'B'], 1);
        for name in b'C'..b'W' {
            let count = fixture[1].session.local_players().count();
            if count > 1 && (expected.len() == 4 || rng.below(2) == 0) {
                let index = rng.below(count as u64) as usize;
                let player = fixture[1].session.local_players().nth(index).unwrap();
                fixture[1].session.send_command(player, &[]).unwrap();
                fixture[1].session.remove_player(player).unwrap();
                expected.remove(index);
            }
            if expected.len() < 4 {
                asked = fixture[1].session.request_player(&[name], &[]).unwrap();
                expected.push(name);
            }
            fixture.run_ms(rng.below(150));
            fixture[1].downlink.settings = dead_link();
            fixture[1].uplink.settings = if rng.below(2) == 0 { dead_link() } else { link(60) };
            fixture.run_ms(rng.below(800));
            fixture[1].set_links(LinkSettings::new(60, 10, 5));
            fixture.run_ms(rng.below(700));
        }
        fixture.run_ms(4000);
        assert_eq!(names(&fixture, 1).as_bytes(), expected, "seed {seed}");
        assert_eq!(
            fixture[0].session.verified().players().count(),
            expected.len() + 1,
            "seed {seed}"
        );
        let admitted =
            answers(&mut fixture, 1).into_iter().map(|(request, it)| (request, it.is_ok()));
        assert!(admitted.eq((1..=asked).map(|request| (request, true))), "seed {seed}");
        fixture.assert_clean_agreement();
    }
}
