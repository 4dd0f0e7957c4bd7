//! What becomes of messages outside the simulation, and of the replay buffer, across a takeover.

use lockstride::net::{LinkSettings, Recipients, SessionSettings, Undelivered};
use lockstride::replay::Replay;
use lockstride::world::PlayerId;
use support::match_fixture::MatchFixture;

use super::{assert_one_hash, friends, friends_on, kill, settle};
use crate::messages::{heard, lost, send};

fn lose_host(fixture: &mut MatchFixture, hands_over: bool) {
    if hands_over { fixture[0].session.close() } else { kill(fixture, 0) }
}

#[test]
fn the_survivors_messages_arrive_once_and_in_order() {
    for hands_over in [false, true] {
        let mut fixture = friends_on(4, &SessionSettings::default(), LinkSettings::new(80, 10, 5));
        let players = [1, 2, 3].map(|index| fixture.player(index));
        for number in 0..100 {
            (1..4)
                .for_each(|it| _ = send(&mut fixture, it, Recipients::players(players), &[number]));
            if number == 20 {
                lose_host(&mut fixture, hands_over);
            }
            fixture.run_ms(40);
        }
        settle(&mut fixture, 5000, 1);
        fixture.run_ms(3000);
        for index in 1..4 {
            let heard = heard(&mut fixture, index);
            for sender in players {
                let numbers = heard.iter().filter(|it| it.0 == sender).map(|it| it.1[0]);
                assert!(numbers.eq(0..100), "{sender} to machine {index}: {hands_over}, {heard:?}");
            }
            assert_eq!(lost(&mut fixture, index), []);
        }
        assert_one_hash(&mut fixture);
    }
}

#[test]
fn a_leaving_hosts_last_words_arrive_and_its_successor_speaks_as_the_authority() {
    let mut fixture = friends(3);
    let host = fixture.player(0);
    send(&mut fixture, 0, Recipients::ALL, b"goodbye");
    lose_host(&mut fixture, true);
    let successor = settle(&mut fixture, 5000, 1);
    let session = &mut fixture[successor].session;
    session.send_message(PlayerId::AUTHORITY, Recipients::PLAYERS, b"hello").unwrap();
    fixture.run_ms(1000);
    for index in 1..3 {
        let expected = [(host, b"goodbye".into()), (PlayerId::AUTHORITY, b"hello".into())];
        assert_eq!(heard(&mut fixture, index), expected);
    }
}

#[test]
fn a_message_for_the_dead_hosts_player_is_reported_and_one_for_the_authority_is_passed_on() {
    let mut fixture = friends(3);
    let host = Recipients::player(fixture.player(0));
    lose_host(&mut fixture, false);
    let id = send(&mut fixture, 2, host, b"still there?");
    send(&mut fixture, 2, Recipients::AUTHORITY, b"a report");
    let successor = settle(&mut fixture, 5000, 1);
    fixture.run_ms(40_000);
    assert_eq!(heard(&mut fixture, successor), [(fixture.player(2), b"a report".into())]);
    assert_eq!(lost(&mut fixture, 2), [(id, host, Undelivered::Absent)]);
}

#[test]
fn a_clip_can_be_cut_at_any_moment_of_a_takeover_and_spans_it() {
    for hands_over in [false, true] {
        let mut fixture = friends(3);
        (1..3).for_each(|it| fixture[it].session.set_replay_buffer(10_000_000, 1 << 20).unwrap());
        let before = fixture.tick(1).max(fixture.tick(2));
        fixture.run_ms(500);
        lose_host(&mut fixture, hands_over);
        for _ in 0..40 {
            fixture.run_ms(70);
            for session in [&fixture[1].session, &fixture[2].session] {
                let clip =
                    Replay::from_bytes(session.clip(0, u64::MAX).unwrap().to_bytes()).unwrap();
                let verdict = clip.verify(session.verified().game()).unwrap();
                assert_eq!(
                    (verdict.first_mismatch, verdict.hash),
                    (None, session.predicted().hash())
                );
                assert!(clip.info().first_tick <= before && clip.info().jumps == 0);
            }
        }
        settle(&mut fixture, 1, 1);
    }
}
