//! Who may take over, and when.

use lockstride::net::{Cause, JoinRequest, PrivateKey, SessionError};
use support::match_fixture::dead_link;

use super::*;

#[test]
fn the_survivors_go_on_from_the_newest_tick_that_any_of_them_has_verified() {
    let mut fixture = friends(4);
    // Only the last machine hears the host's last ticks.
    (1..3).for_each(|index| fixture[index].downlink.settings = dead_link());
    fixture.run_ms(200);
    kill(&mut fixture, 0);
    (1..3).for_each(|index| fixture[index].set_links(link(80)));
    fixture.run_ms(300);
    let newest = fixture.tick(3);
    assert!(newest > fixture.tick(1) + 5);

    assert_eq!(settle(&mut fixture, 2500, 1), 3);
    assert!(fixture.notices(3).contains(&Notice::BecameHost { epoch: 1, tick: newest }));
    for index in 1..3 {
        let notices = fixture.notices(index);
        assert!(notices.contains(&Notice::HostChanged { peer: 3, epoch: 1 }), "{notices:?}");
        assert!(!notices.iter().any(|notice| matches!(notice, Notice::Reset { .. })));
    }
    assert_one_hash(&mut fixture);
}

#[test]
fn a_host_that_leaves_hands_over_at_once_and_its_player_leaves() {
    let mut fixture = friends(3);
    let player = fixture.player(0);
    fixture[0].session.close();
    let host = settle(&mut fixture, 700, 1);
    assert!(!fixture[host].session.verified().has_player(player));
    assert!(!fixture[0].session.is_closing());
    assert_one_hash(&mut fixture);
}

#[test]
fn a_hand_over_needs_no_majority() {
    let mut fixture = friends(6);
    (1..4).for_each(|index| kill(&mut fixture, index));
    fixture[0].session.close();
    settle(&mut fixture, 3000, 1);
    assert_eq!(survivors(&fixture), [4, 5]);
    assert_one_hash(&mut fixture);
}

#[test]
fn ending_the_match_ends_it_for_all() {
    let mut fixture = friends(3);
    fixture.assert_clean_agreement();
    fixture.run_ms(3000);
    assert!((1..3).all(|index| fixture.phase(index) == Phase::Ended));
}

#[test]
fn the_second_of_two_players_goes_on_only_if_the_game_accepts() {
    for is_orderly in [false, true] {
        let lose_host = |settings: &SessionSettings| {
            let mut fixture = friends_on(2, settings, link(80));
            if is_orderly {
                fixture[0].session.close()
            } else {
                kill(&mut fixture, 0)
            }
            fixture
        };
        let mut fixture = lose_host(&lenient());
        assert_eq!(settle(&mut fixture, 1200, 1), 1);

        let mut fixture = lose_host(&SessionSettings::default());
        fixture.run_until(36_000, |it| it.phase(1) == Phase::Closed);
        let reason = fixture[1].session.close_reason().unwrap();
        assert_eq!(reason.cause, if is_orderly { Cause::AuthorityLeft } else { Cause::TimedOut });
        assert!(is_orderly || reason.detail.contains("allow_lone_survivor"), "{reason}");
    }
}

#[test]
fn two_players_whose_link_breaks_and_heals_end_up_in_one_match() {
    let mut fixture = friends_on(2, &lenient(), link(80));
    fixture[1].partition = 1;
    fixture.run_ms(3000);
    assert_eq!(hosts(&fixture), [0, 1]);
    fixture[1].partition = 0;
    assert_eq!(settle(&mut fixture, 3000, 1), 1);
    assert_one_hash(&mut fixture);
}

#[test]
fn half_of_the_clients_are_no_majority_and_the_host_never_pauses() {
    let mut fixture = friends(5);
    (3..5).for_each(|index| fixture[index].partition = 1);
    let tick = fixture.tick(0);
    fixture.run_ms(10_000);
    assert_eq!(hosts(&fixture), [0]);
    assert!(fixture.tick(0) >= tick + 599);
    (3..5).for_each(|index| fixture[index].partition = 0);
    assert_eq!(settle(&mut fixture, 2000, 0), 0);
    assert_eq!(fixture[3].session.epoch(), 0);
    assert_one_hash(&mut fixture);
}

#[test]
fn a_minority_that_stays_cut_off_closes_and_says_why() {
    let mut fixture = friends(5);
    (3..5).for_each(|index| fixture[index].partition = 1);
    fixture.run_until(36_000, |it| survivors(it).len() == 3);
    let reason = fixture[3].session.close_reason().unwrap().to_string();
    assert!(reason.contains("2 of the host's 4 clients"), "{reason}");
}

#[test]
fn an_even_split_of_the_machines_plays_on_both_sides_and_heals_into_the_higher_epoch() {
    let mut fixture = friends(4);
    (2..4).for_each(|index| fixture[index].partition = 1);
    fixture.run_ms(8000);
    assert_eq!(hosts(&fixture), [0, 2]);
    assert!((0..4).all(|index| fixture.phase(index) == Phase::Running));
    (2..4).for_each(|index| fixture[index].partition = 0);
    assert_eq!(settle(&mut fixture, 4000, 1), 2);
    assert_eq!(
        [0, 1, 2, 3].map(|index| was_reset(&mut fixture, index)),
        [true, true, false, false]
    );
    assert!((0..4).all(|index| fixture.player(index).seat() == Some(index)));
    assert_one_hash(&mut fixture);
}

#[test]
fn a_host_that_comes_back_steps_down_and_plays_its_own_seat() {
    for frozen_ms in [1500, 4000, 20_000] {
        let mut fixture = friends(3);
        let player = fixture.player(0);
        let object = object_of(fixture[0].session.verified(), player);
        fixture.freeze(0, frozen_ms);
        fixture.run_ms(frozen_ms);
        assert_eq!(settle(&mut fixture, 3000, 1), 1);
        assert!(fixture.notices(0).contains(&Notice::HostChanged { peer: 1, epoch: 1 }));
        assert_eq!(object_of(fixture[0].session.verified(), fixture.player(0)), object);
        fixture.stop_input();
        let shots = runner(&fixture, 0).shots;
        fixture.fire(0);
        fixture.run_until(1000, |it| runner(it, 0).shots == shots + 1);
        assert_one_hash(&mut fixture);
    }
}

#[test]
fn a_freeze_of_the_host_near_the_timeout_leaves_one_host() {
    for frozen_ms in (850..1350).step_by(25) {
        let mut fixture = friends_on(4, &SessionSettings::default(), LinkSettings::new(120, 40, 5));
        fixture.freeze(0, frozen_ms);
        fixture.run_ms(frozen_ms + 1500);
        settle(&mut fixture, 4000, 0);
        assert_eq!(survivors(&fixture).len(), 4);
        assert_one_hash(&mut fixture);
    }
}

#[test]
fn a_successor_that_dies_while_taking_over_is_succeeded_in_turn() {
    // From before the votes are cast until after the first clients have connected.
    for delay_ms in (900..1400).step_by(40) {
        let mut fixture = friends(4);
        kill(&mut fixture, 0);
        fixture.run_ms(delay_ms);
        kill(&mut fixture, 1);
        let newest = fixture.tick(2).max(fixture.tick(3));
        fixture.run_ms(1100);
        let host = settle(&mut fixture, 2500, 1);
        assert!(fixture.tick(host) > newest && survivors(&fixture) == [2, 3]);
        assert!(!was_reset(&mut fixture, 2) && !was_reset(&mut fixture, 3), "after {delay_ms} ms");
        assert_one_hash(&mut fixture);
    }
}

#[test]
fn a_successor_that_leaves_before_its_voters_have_connected_hands_over_in_turn() {
    for delay_ms in (0..200).step_by(40) {
        let mut fixture = friends(4);
        kill(&mut fixture, 0);
        fixture.run_until(2000, |it| !hosts(it).is_empty());
        let successor = hosts(&fixture)[0];
        fixture.run_ms(delay_ms);
        fixture[successor].session.close();
        settle(&mut fixture, 2500, 2);
        assert_eq!(survivors(&fixture).len(), 2, "after {delay_ms} ms");
        assert_one_hash(&mut fixture);
    }
}

#[test]
fn the_match_outlives_one_host_after_another() {
    let mut fixture = friends_on(5, &lenient(), LinkSettings::new(100, 20, 5));
    let mut host = 0;
    for epoch in 1..5 {
        kill(&mut fixture, host);
        host = settle(&mut fixture, 3000, epoch);
        assert_eq!(fixture[host].session.epoch(), epoch);
        fixture.run_ms(500);
    }
    assert_eq!(survivors(&fixture), [host]);
}

#[test]
fn a_client_whose_own_link_breaks_takes_the_match_from_nobody() {
    // After 5 s it plays on alone, and yields when it is back.
    for broken_ms in [3000, 9000] {
        let mut fixture = friends_on(4, &lenient(), link(80));
        fixture[1].set_links(dead_link());
        fixture.run_ms(broken_ms);
        assert_eq!(fixture[1].session.is_authority(), broken_ms > 5000);
        fixture[1].set_links(link(80));
        assert_eq!(settle(&mut fixture, 4000, 0), 0);
        assert!([0, 2, 3].iter().all(|&index| fixture.stats(index).reconnects == 0));
        assert_one_hash(&mut fixture);
    }
}

#[test]
fn a_client_that_cannot_reach_a_host_whom_the_others_hear_does_not_go_on_alone() {
    let mut fixture = friends_on(3, &lenient(), link(80));
    // Datagrams for machine 0 are delayed beyond the test, and those for the others still pass.
    fixture[2].uplink.settings.delay_us = 100_000_000;
    fixture.run_ms(20_000);
    assert_eq!((hosts(&fixture), fixture.phase(2)), (vec![0], Phase::Reconnecting));
}

#[test]
fn a_machine_that_took_no_part_and_was_ahead_rejoins_by_snapshot() {
    let mut fixture = friends(4);
    (1..3).for_each(|index| fixture[index].partition = 1);
    fixture.run_ms(2000);
    kill(&mut fixture, 0);
    fixture[3].partition = 1;
    fixture.run_ms(600);
    assert_eq!(settle(&mut fixture, 2000, 1), 1);
    assert!(was_reset(&mut fixture, 3));
    assert_one_hash(&mut fixture);
}

#[test]
fn spectators_follow_without_admission_and_neither_vote_nor_host() {
    let mut fixture = friends(3);
    (0..3).for_each(|_| _ = fixture.spectate(link(80)));
    fixture.run_ms(2000);
    (1..3).for_each(|index| fixture[index].callbacks.password = Some(b"never given"));
    [0, 4, 5].into_iter().for_each(|index| kill(&mut fixture, index));
    assert_eq!(settle(&mut fixture, 3000, 1), 1);
    assert_eq!(survivors(&fixture), [1, 2, 3]);
    assert_one_hash(&mut fixture);
}

#[test]
fn a_desynced_client_does_not_take_over() {
    let mut fixture = friends(3);
    let object = object_of(fixture[1].session.verified(), fixture.player(1));
    fixture[1].session.corrupt_verified(object, "Runner.score");
    fixture.run_until(1000, |it| it.stats(1).desyncs == 1);
    kill(&mut fixture, 0);
    assert_eq!(settle(&mut fixture, 3000, 1), 2);
    assert!(fixture.0.finish().unwrap());
    assert_eq!(runner(&fixture, 1).score, 0);
}

#[test]
fn nothing_migrates_from_a_dedicated_server_or_without_addresses() {
    for is_dedicated in [true, false] {
        let mut fixture = MatchFixture::with(game::world(&game(60)), &lenient(), 1);
        match is_dedicated {
            true => fixture[0].session.set_local_address(&[]).unwrap(),
            false => _ = fixture[0].session.add_player(&[]).unwrap(),
        }
        let mut fixture = fixture.with_players(3, link(80));
        (1..4).for_each(|index| fixture[index].session.set_local_address(&[]).unwrap());
        fixture.run_ms(500);
        assert!((0..4).all(|index| !fixture[index].session.has_host_migration()));
        fixture[0].session.close();
        fixture.run_ms(500);
        assert!((1..4).all(|index| fixture.cause(index) == Some(Cause::AuthorityLeft)));
    }
}

#[test]
fn host_migration_can_be_switched_on_during_a_match() {
    let mut fixture = MatchFixture::with(game::world(&game(60)), &SessionSettings::default(), 1);
    fixture[0].session.add_player(&[]).unwrap();
    let (mut fixture, mut sent) = (fixture.with_players(3, link(80)), 0);
    send_next(&mut fixture, 2, &mut sent);
    fixture.run_ms(500);
    // Machine 3 cannot dial, so it ends as it would have.
    for index in 0..3 {
        fixture[index].session.set_local_address(&(index as u64).to_le_bytes()).unwrap();
    }
    fixture.run_ms(500);
    fixture[0].session.close();
    send_next(&mut fixture, 2, &mut sent);
    settle(&mut fixture, 2000, 1);
    assert_eq!(fixture.cause(3), Some(Cause::AuthorityLeft));
    fixture.run_ms(500);
    assert_eq!((runner(&fixture, 2).commands, runner(&fixture, 2).score), (2, 0));
    let too_long = fixture[1].session.set_local_address(&[0; 257]);
    assert!(matches!(too_long, Err(SessionError::TooLong { limit: 256, .. })));
}

#[test]
fn a_pin_passes_to_the_key_that_the_host_has_vouched_for() {
    let (game, private_key) = (game(60), PrivateKey([7; 32]));
    let mut fixture = hosted(&game, &settings(|it| it.private_key = Some(private_key)), 1);
    let pinning = |fixture: &mut MatchFixture, key| {
        let mut request = JoinRequest::player(&[]);
        request.server_key = Some(key);
        let (settings, player) = (SessionSettings::default(), TestPlayer::default());
        fixture.0.add_client_with(&game, &settings, request, link(80), player).unwrap()
    };
    (0..2).for_each(|_| _ = pinning(&mut fixture, private_key.public_key()));
    fixture.run_ms(2000);
    kill(&mut fixture, 0);
    let host = settle(&mut fixture, 3000, 1);
    let new_key = fixture[host].session.server_key().unwrap();
    assert_ne!(new_key, private_key.public_key());

    let [stale, current] =
        [private_key.public_key(), new_key].map(|key| pinning(&mut fixture, key));
    // The pin that has moved holds for an ordinary reconnect too.
    fixture.freeze(3 - host, 6000);
    fixture.run_ms(7000);
    assert_eq!(fixture.cause(stale), Some(Cause::WrongKey));
    assert_eq!(survivors(&fixture), [1, 2, current]);
    assert_one_hash(&mut fixture);
}

#[test]
fn a_successor_with_no_admit_of_its_own_asks_newcomers_for_the_password_that_it_gave() {
    let mut fixture = hosted(&game(60), &SessionSettings::default(), 1);
    let join = |fixture: &mut MatchFixture, password: &[u8]| {
        let mut request = JoinRequest::player(&[]);
        request.credentials = password.into();
        fixture.0.add_client(request, link(80), TestPlayer::default()).unwrap()
    };
    (0..2).for_each(|_| _ = join(&mut fixture, b"mellon"));
    fixture.run_ms(2000);
    kill(&mut fixture, 0);
    settle(&mut fixture, 3000, 1);

    let [friend, guesser, stranger] =
        [&b"mellon"[..], b"melon", b""].map(|password| join(&mut fixture, password));
    fixture.run_ms(2000);
    assert_eq!([guesser, stranger].map(|it| fixture.cause(it)), [Some(Cause::Refused); 2]);
    assert_eq!(survivors(&fixture), [1, 2, friend]);
}

#[test]
fn a_player_whose_seat_has_expired_under_a_successor_is_told_why_the_password_was_not_sent() {
    let mut fixture = hosted(&game(60), &settings(|it| it.hold_seat_us = 1_000_000), 1);
    for _ in 0..3 {
        let mut request = JoinRequest::player(&[]);
        request.credentials = b"mellon".into();
        fixture.0.add_client(request, link(80), TestPlayer::default()).unwrap();
    }
    fixture.run_ms(2000);
    kill(&mut fixture, 0);
    let late = settle(&mut fixture, 3000, 1) % 3 + 1;
    fixture.freeze(late, 8000);
    fixture.run_ms(20_000);
    let reason = fixture[late].session.close_reason().unwrap().to_string();
    assert!(reason.contains("wrong password") && reason.contains("join again"), "{reason}");
}

#[test]
fn a_successor_keeps_the_seats_of_those_who_leave_if_its_host_did() {
    let (game, plain) = (game(60), SessionSettings::default());
    let mut fixture = hosted(&game, &settings(|it| it.keep_seats = true), 1);
    for _ in 0..2 {
        let (request, player) = (JoinRequest::player(&[]), TestPlayer::default());
        fixture.0.add_client_with(&game, &plain, request, link(80), player).unwrap();
    }
    fixture.run_ms(2000);
    fixture[0].session.close();
    fixture.run_ms(4000);
    let host = settle(&mut fixture, 3000, 1);
    assert!(fixture[host].session.waiting_players().eq([PlayerId::from_seat(0)]));
}
