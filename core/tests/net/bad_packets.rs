//! Neither end trusts what it receives.

use lockstride::math::Rng;
use lockstride::net::{Cause, Datagram, JoinRequest, Notice, Phase, SessionSettings};
use lockstride::session::Session;
use support::game::{self, TestPlayer, runner};
use support::match_fixture::{MatchFixture, link};
use support::raw_peer::{data, item, varint};

use crate::mitm::{self, ACK, BULK_DATA, COMMAND, DATA, FEEDBACK, REPAIR, UNKNOWN};
use crate::mitm::{Mitm, PEER, drain};

fn noise(rng: &mut Rng, max_length: u64) -> Vec<u8> {
    (0..rng.below(max_length)).map(|_| rng.next_u32() as u8).collect()
}

/// Plays one match. With `is_attacked`, each real datagram is followed by bad ones.
/// Returns the final hash, the bytes sent, and how many datagrams were bad and were rejected.
fn play(is_attacked: bool) -> (u64, u64, u64, u64) {
    let mut fixture = MatchFixture::new().with_players(2, link(0));
    fixture[1].callbacks = TestPlayer::mashing(1);
    let rejected = |fixture: &MatchFixture| {
        fixture.stats(0).packets_rejected + fixture.stats(1).packets_rejected
    };
    let (mut rng, mut bad, rejected_before) = (Rng::new(5), 0, rejected(&fixture));
    let deadline_us = fixture.0.now_us() + 3_000_000;
    while let Some(sender) = fixture.0.step_until(deadline_us).unwrap() {
        let (target, peer) = if sender == 0 { (1, 0) } else { (0, 1) };
        let link = if sender == 0 { &mut fixture[1].downlink } else { &mut fixture[1].uplink };
        let Some(real) = link.receive(u64::MAX).map(|datagram| datagram.bytes.to_vec()) else {
            continue;
        };
        let mut flipped = real.clone();
        flipped[rng.below(real.len() as u64) as usize] ^= 1 << rng.below(8);
        let mut attack = vec![
            (target, peer, real[..rng.below(real.len() as u64) as usize].to_vec()),
            (target, peer, noise(&mut rng, 2000)),
            (target, peer, flipped),
            (target, peer, real.clone()),
            (target, peer, [&real[..7], &[9; 20]].concat()),
            (target, 2, real.clone()),
            (target, 99, real.clone()),
            (1 - target, 1 - peer, real.clone()),
        ];
        attack.retain(|_| is_attacked);
        bad += attack.len() as u64;
        for (index, peer, bytes) in [(target, peer, real)].into_iter().chain(attack) {
            fixture[index].session.handle_datagram(0, peer, &bytes);
        }
    }
    let (sent, rejected) = (fixture.stats(0).bytes_sent, rejected(&fixture) - rejected_before);
    fixture.assert_clean_agreement();
    (fixture[0].session.verified().hash(), sent, bad, rejected)
}

#[test]
fn truncated_random_repeated_and_forged_packets_are_counted_and_dropped_and_change_nothing() {
    let (hash, sent, bad, rejected) = play(true);
    assert!(bad > 2000);
    assert_eq!(rejected, bad);
    assert_eq!(play(false), (hash, sent, 0, 0));
}

#[test]
fn far_future_packets_are_counted_and_dropped_at_bounded_cost_and_change_nothing() {
    let (mut mitm, mut honest) = (Mitm::seated(), Mitm::seated());
    let tick = mitm.server.verified().tick();
    let frames = [
        data(DATA, 1 << 20, &[1]),
        data(DATA, u64::MAX, &[1]),
        data(BULK_DATA, 1 << 20, &[1]),
        item(ACK, &varint(1 << 40)),
        item(ACK, &[varint(0), varint(1), varint(u64::MAX)].concat()),
        // A good frame does not count if a bad one follows it.
        [data(DATA, mitm.offset, &item(COMMAND, &[1])), vec![0xff]].concat(),
    ];
    let memory = allocation_counter::measure(|| {
        frames.iter().for_each(|frames| mitm.send_frames(frames));
        mitm.to_server.packets += 1 << 40;
        mitm.send_frames(&[]);
        mitm.to_server.packets -= 1 << 40;
        for far in [tick + 1000, 1 << 40, u64::MAX] {
            mitm.send_records(&[mitm::seek(far), mitm::input(&[Some(1)])]);
        }
    });
    assert!(memory.bytes_max < 1000 && memory.bytes_current == 0, "{memory:?}");
    assert_eq!(mitm.server.stats().packets_rejected, 10);
    for _ in 0..1100 {
        for side in [&mut mitm, &mut honest] {
            side.send_frames(&[]);
            side.run_ticks(1);
        }
        assert_eq!(mitm.server.verified().hash(), honest.server.verified().hash());
    }
}

#[test]
fn unknown_frames_and_records_are_skipped() {
    let mut mitm = Mitm::seated();
    let records = [item(UNKNOWN, &[1, 2, 3]), item(COMMAND, &[1])].concat();
    mitm.send_frames(&[item(UNKNOWN, &[0xff; 40]), data(DATA, mitm.offset, &records)].concat());
    mitm.run_ticks(1);
    assert_eq!(runner(mitm.server.verified(), mitm.player).commands, 1);
    assert_eq!(mitm.server.stats().packets_rejected, 0);
}

#[test]
fn a_client_that_floods_or_overflows_is_disconnected() {
    let floods = [
        (vec![item(COMMAND, &[1]); 400], Cause::Violation, "too many commands"),
        (vec![item(COMMAND, &[1; 300])], Cause::Violation, "a command is too long"),
        (vec![item(mitm::TYPED_COMMAND, &[1; 5])], Cause::Violation, "the game's command types"),
        (vec![item(COMMAND, &[0])], Cause::Violation, "no player of this client's"),
        (vec![item(mitm::REMOVE_PLAYER, &[0])], Cause::Violation, "no player of this client's"),
        (vec![item(mitm::ADD_PLAYER, &[0, 0]); 2], Cause::Violation, "out of turn"),
        (vec![item(mitm::PLAYERS, &[2, 1, 1])], Cause::Violation, "a record is malformed"),
        (vec![item(mitm::INPUT, &[])], Cause::Violation, "a record is malformed"),
        (vec![varint(1 << 50)], Cause::Violation, "a record is too long"),
        (vec![item(REPAIR, &[1]); 5], Cause::Desynced, "too many desyncs"),
    ];
    for (records, cause, words) in floods {
        let mut mitm = Mitm::seated();
        mitm.send_records(&records);
        mitm.run_ticks(170);
        let last = std::iter::from_fn(|| mitm.server.poll_notice()).last();
        let Some(Notice::Disconnected { reason, .. }) = last else { panic!("{last:?}") };
        assert!(reason.cause == cause && reason.to_string().contains(words), "{reason}");
        assert!(mitm.server.verified().players().eq([mitm.victim]));
    }
}

fn running() -> Mitm {
    let mut mitm = Mitm::welcomed();
    while mitm.client.phase() != Phase::Running {
        mitm.now_us += mitm::TICK_US;
        mitm.relay();
    }
    mitm.client.update(mitm.now_us, &mut ()).unwrap();
    mitm
}

#[test]
fn an_update_that_a_bad_tick_cuts_short_still_shows_the_good_ones_before_it() {
    const MESSAGES: u8 = 0;
    const TICK: u8 = 2;
    let mut mitm = running();
    let shown = mitm.client.predicted().tick();
    let ticks = item(TICK, &[0]).repeat((shown - mitm.client.verified().tick() + 3) as usize);
    mitm.send_records_to_client(&[ticks, item(MESSAGES, &[0xff])].concat());
    let client = &mut mitm.client;
    client.update(mitm.now_us + 10 * mitm::TICK_US, &mut ()).unwrap();
    assert_eq!(client.phase(), Phase::Closed);
    assert_eq!((client.verified().tick(), client.predicted().tick()), (shown + 3, shown + 3));
}

#[test]
fn an_authority_that_sends_messages_and_never_their_tick_is_left() {
    const MESSAGES: u8 = 0;
    const LEAVE: u8 = 0;
    let mut mitm = running();
    for _ in 0..20 {
        mitm.send_records_to_client(&item(MESSAGES, &item(LEAVE, &[9]).repeat(100)));
        mitm.client.update(mitm.now_us, &mut ()).unwrap();
    }
    let reason = mitm.client.close_reason().map(ToString::to_string);
    assert_eq!(reason.unwrap(), "the protocol was broken: a sealed tick is malformed");
}

#[test]
fn random_frames_under_the_right_keys_never_panic_either_end() {
    let mut rng = Rng::new(11);
    let (mut forged_ticks, mut forged_presses) = (0, 0);
    for _ in 0..200 {
        let mut mitm = Mitm::welcomed();
        for _ in 0..5 + rng.below(4) * 10 {
            mitm.now_us += mitm::TICK_US;
            mitm.relay();
        }
        let honest_tick = mitm.server.verified().tick();
        for _ in 0..30 {
            mitm.now_us += mitm::TICK_US;
            for (is_up, usual_kind) in [(true, 0), (false, 2)] {
                let kind = if rng.below(2) == 0 { rng.below(7) as u8 } else { usual_kind };
                let record = item(kind, &noise(&mut rng, 60));
                let frames = match rng.below(20) {
                    0..=2 => Some(item(rng.below(11) as u8, &noise(&mut rng, 14))),
                    3 => Some(item(FEEDBACK, &noise(&mut rng, 14))),
                    4 => Some(data(BULK_DATA, rng.below(400), &record)),
                    _ => None,
                };
                match (frames, is_up) {
                    (Some(frames), true) => mitm.send_frames(&frames),
                    (Some(frames), false) => mitm.send_frames_to_client(&frames),
                    (None, true) => mitm.send_records(&[record]),
                    (None, false) => mitm.send_records_to_client(&record),
                }
            }
            for session in [&mut mitm.server, &mut mitm.client] {
                session.update(mitm.now_us, &mut ()).unwrap();
            }
            let world = mitm.server.verified();
            forged_presses += world.players().filter(|&id| runner(world, id).shots > 0).count();
        }
        assert!(mitm.server.verified().has_player(mitm.victim));
        forged_ticks += mitm.client.verified().tick().saturating_sub(honest_tick);
    }
    assert!(
        forged_ticks > 20 && forged_presses > 20,
        "the noise never got past the decoders: {forged_ticks}, {forged_presses}"
    );
}

#[test]
fn an_address_gets_nothing_larger_than_its_request_and_no_state_until_it_proves_itself() {
    let (game, settings) = (game::game(), SessionSettings::default());
    let mut server = Session::server(game::world(&game), &settings, [1; 16]).unwrap();
    let mut client =
        Session::client(&game, &settings, [2; 16], 0, JoinRequest::player(&[])).unwrap();
    client.update(0, &mut ()).unwrap();
    let first = drain(&mut client).remove(0);
    server.handle_datagram(0, PEER, &first);
    client.handle_datagram(0, 0, &drain(&mut server)[0]);
    client.update(0, &mut ()).unwrap();
    let proved = drain(&mut client).remove(0);

    // One address's proof is no good for another, or for itself after a while.
    let mut flood = |now_us, peers: std::ops::Range<u64>, hello: &[u8]| {
        for peer in peers {
            server.handle_datagram(now_us, peer, hello);
            server.update(now_us, &mut ()).unwrap();
            let Some(Datagram { peer: to, bytes }) = server.poll_transmit() else {
                panic!("no challenge")
            };
            assert!(to == peer && bytes.len() < hello.len());
            assert!(server.poll_transmit().is_none() && server.peers().count() == 0);
        }
    };
    let memory = allocation_counter::measure(|| {
        flood(0, 100..2000, &first);
        flood(0, 100..2000, &proved);
    });
    assert_eq!(memory.count_total, 0);
    flood(11_000_000, PEER..PEER + 1, &proved);
}

#[test]
fn a_flood_of_hellos_costs_bounded_work_and_does_not_disturb_the_match() {
    let mut fixture = MatchFixture::new().with_players(1, link(50));
    let mut stranger = Session::client(
        &game::game(),
        &SessionSettings::default(),
        [2; 16],
        0,
        JoinRequest::player(&[]),
    )
    .unwrap();
    stranger.update(0, &mut ()).unwrap();
    let hello = drain(&mut stranger).remove(0);
    let before = fixture.stats(0);
    fixture.watch_frames(0, 200, |fixture| {
        (1000..4000).for_each(|peer| fixture[0].session.handle_datagram(0, peer, &hello));
    });
    assert!(fixture.stats(0).packets_sent - before.packets_sent < 13 * 520);
    assert_eq!((fixture.stats(0).stand_ins, fixture.phase(1)), (before.stand_ins, Phase::Running));
    fixture.assert_clean_agreement();
}

#[test]
fn proved_addresses_that_never_join_cost_bounded_work_and_memory_and_keep_nobody_out() {
    let mut fixture = MatchFixture::new().with_players(1, link(50));
    let (mut next_peer, mut most_in_a_frame) = (1000, 0);
    let mut flood = |fixture: &mut MatchFixture| {
        next_peer += 12;
        let peers = next_peer..next_peer + 12;
        let answered = peers.filter_map(|peer| mitm::dial(&mut fixture[0].session, 0, peer));
        most_in_a_frame = answered.count().max(most_in_a_frame);
    };
    fixture.watch_frames(0, 400, &mut flood);
    let memory = allocation_counter::measure(|| fixture.watch_frames(0, 400, &mut flood));
    assert!(most_in_a_frame == 8 && memory.bytes_max < 100_000, "{most_in_a_frame}, {memory:?}");
    assert_eq!(fixture[0].session.peers().count(), 1);
    let late = fixture.join(link(50), TestPlayer::default());
    fixture.run_until(1000, |fixture| fixture.phase(late) == Phase::Running);
    fixture.assert_clean_agreement();
}

#[test]
fn a_client_that_lists_the_seat_of_another_cannot_play_it() {
    let mut mitm = Mitm::seated();
    let tick = mitm.server.verified().tick();
    let seats = item(mitm::PLAYERS, &[2, 0, 1]);
    mitm.send_records(&[seats, mitm::seek(tick + 1), mitm::input(&[Some(2), Some(2)])]);
    mitm.run_ticks(1);
    let boost = |player| runner(mitm.server.verified(), player).last_boost;
    assert_eq!([mitm.victim, mitm.player].map(boost), [0, 2]);
}
