//! Messages outside the simulation, and the authority's own commands.

use allocation_counter::measure;
use lockstride::math::Rng;
use lockstride::net::Undelivered::{Absent, Refused, Stalled, Unconfirmed};
use lockstride::net::{
    Cause, JoinRequest, LinkSettings, MAX_MESSAGE_BYTES, Message, Notice, Phase, Recipients,
    SessionError, SessionSettings, Undelivered,
};
use lockstride::replay::RecordSettings;
use lockstride::session::Session;
use lockstride::world::PlayerId;
use support::game::{self, TestPlayer};
use support::match_fixture::{MatchFixture, dead_link, link, settings};
use support::raw_peer::{data, item, varint};

use crate::mitm::Mitm;

const NONE: PlayerId = PlayerId::NONE;
const AUTHORITY: PlayerId = PlayerId::AUTHORITY;

pub(crate) fn send(fixture: &mut MatchFixture, index: usize, to: Recipients, bytes: &[u8]) -> u64 {
    fixture[index].session.send_message(NONE, to, bytes).unwrap()
}

fn inbox(session: &mut Session) -> Vec<Message> {
    std::iter::from_fn(|| session.poll_message()).collect()
}

pub(crate) fn heard(fixture: &mut MatchFixture, index: usize) -> Vec<(PlayerId, Vec<u8>)> {
    inbox(&mut fixture[index].session).into_iter().map(|it| (it.from, it.bytes)).collect()
}

pub(crate) fn lost(
    fixture: &mut MatchFixture,
    index: usize,
) -> Vec<(u64, Recipients, Undelivered)> {
    let lost = |notice| match notice {
        Notice::MessageUndelivered { id, to, cause } => Some((id, to, cause)),
        _ => None,
    };
    fixture.notices(index).into_iter().filter_map(lost).collect()
}

fn only(fixture: &MatchFixture, index: usize) -> Recipients {
    Recipients::player(fixture.player(index))
}

fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut rng = Rng::new(seed);
    (0..length).map(|_| rng.next_u64() as u8).collect()
}

#[test]
fn only_the_addressees_get_a_message_and_all_are_told_who_sent_it() {
    let mut fixture = MatchFixture::new().with_players(3, link(60));
    let spectator = fixture.spectate(link(60));
    fixture.wait_for_all();
    let [first, second, third] = [1, 2, 3].map(|index| fixture.player(index));
    for (sender, from, to, hearers) in [
        (1, first, Recipients::AUTHORITY, &[0][..]),
        (1, first, Recipients::player(second), &[2]),
        (2, second, Recipients::players([first, third]), &[1, 3]),
        (3, third, Recipients::PLAYERS, &[1, 2, 3]),
        (3, third, Recipients::ALL, &[0, 1, 2, 3, 4]),
        (0, AUTHORITY, Recipients::player(third) | Recipients::SPECTATORS, &[3, 4]),
        (spectator, NONE, Recipients::player(first) | Recipients::AUTHORITY, &[0, 1]),
    ] {
        send(&mut fixture, sender, to, b"hello");
        fixture.run_ms(200);
        for index in 0..fixture.len() {
            let messages = inbox(&mut fixture[index].session);
            let messages = messages.iter().map(|it| (it.from, it.peer, it.to, &it.bytes[..]));
            let peer = (index == 0).then_some(sender as u64);
            let expected = hearers.contains(&index).then_some((from, peer, to, &b"hello"[..]));
            assert!(messages.eq(expected), "machine {index}, of a message to {to}");
        }
    }
    fixture.run_ms(200);
    fixture.assert_clean_agreement();
    assert!((0..fixture.len()).all(|index| lost(&mut fixture, index).is_empty()));
}

#[test]
fn a_machine_with_several_addressees_gets_one_copy_and_bots_are_on_the_authority() {
    let mut fixture = MatchFixture::new();
    let [host, bot] =
        [fixture[0].session.add_player(&[]), fixture[0].session.add_bot(&[])].map(Result::unwrap);
    let mut request = JoinRequest::player(&[]);
    request.players = 2;
    fixture.0.add_client(request, link(40), TestPlayer::default()).unwrap();
    // It waits for the connection.
    send(&mut fixture, 1, Recipients::player(bot), b"early");
    fixture.wait_for_all();
    let pads: Vec<_> = fixture[1].session.local_players().collect();
    fixture[1].session.send_message(pads[1], Recipients::PLAYERS, b"second pad").unwrap();
    fixture.run_ms(200);
    fixture[0].session.send_message(bot, Recipients::players(pads.clone()), b"bot").unwrap();
    send(&mut fixture, 0, Recipients::player(pads[1]), b"");
    fixture.run_ms(200);
    assert_eq!(
        heard(&mut fixture, 0),
        [(pads[0], b"early".into()), (pads[1], b"second pad".into())]
    );
    assert_eq!(
        heard(&mut fixture, 1),
        [(pads[1], b"second pad".into()), (bot, b"bot".into()), (host, vec![])]
    );

    let game = game::game();
    let mut offline =
        Session::offline(game::world(&game), &SessionSettings::default(), &[]).unwrap();
    offline.send_message(NONE, Recipients::ALL, b"alone").unwrap();
    offline.update(0, &mut ()).unwrap();
    assert_eq!(offline.poll_message().unwrap().bytes, b"alone");
}

#[test]
fn a_bad_call_is_an_error_and_sends_nothing() {
    let mut fixture = MatchFixture::new().with_players(2, link(20));
    let other = fixture.player(2);
    let client = &mut fixture[1].session;
    let too_long = client.send_message(NONE, Recipients::ALL, &[0; MAX_MESSAGE_BYTES + 1]);
    assert_eq!(
        too_long.unwrap_err().to_string(),
        "the message is 65537 bytes long, but at most 65536 fit"
    );
    assert_eq!(client.send_message(NONE, Recipients::NONE, &[]), Err(SessionError::NoRecipients));
    assert_eq!(
        client.send_message(AUTHORITY, Recipients::ALL, &[]),
        Err(SessionError::NotAuthority)
    );
    assert_eq!(client.send_command(AUTHORITY, &[]), Err(SessionError::NotAuthority));
    for index in [0, 1] {
        let outcome = fixture[index].session.send_message(other, Recipients::ALL, &[]);
        assert_eq!(outcome, Err(SessionError::UnknownPlayer(other)));
    }
    fixture.assert_clean_agreement();
    assert!((0..3).all(|index| heard(&mut fixture, index).is_empty()));
    assert_eq!(
        fixture[1].session.send_message(NONE, Recipients::ALL, &[]),
        Err(SessionError::Over)
    );
}

#[test]
fn messages_leave_the_match_and_its_recording_as_they_were() {
    let play = |is_chatty: bool| {
        let mut fixture = MatchFixture::new().with_players(2, link(0));
        fixture[0].session.start_recording(&RecordSettings::default()).unwrap();
        for index in (0..3).filter(|_| is_chatty) {
            send(&mut fixture, index, Recipients::ALL, &noise(1, 3000));
        }
        fixture.run_ms(2000);
        assert_eq!(heard(&mut fixture, 1).len(), if is_chatty { 3 } else { 0 });
        fixture.assert_clean_agreement();
        fixture[0].session.poll_recording(usize::MAX).unwrap().to_vec()
    };
    assert!(play(true) == play(false));
}

#[test]
fn messages_of_every_size_arrive_once_and_in_order_through_loss_and_reconnects() {
    for seed in 0..6 {
        let mut bad = LinkSettings::new(100, 30, 15);
        (bad.repeat, bad.reorder, bad.reorder_us) = (bad.loss, bad.loss, 60_000);
        let impatient = settings(|settings| settings.drop_after_us = 1_000_000);
        let mut fixture =
            MatchFixture::with(game::world(&game::game()), &impatient, seed).with_players(2, bad);
        let (mut rng, mut sent) = (Rng::new(seed), [vec![], vec![], vec![]]);
        for round in 0..40 {
            for (index, sent) in sent.iter_mut().enumerate() {
                let length =
                    if round == 7 * index { MAX_MESSAGE_BYTES } else { rng.below(900) as usize };
                sent.push(noise(rng.next_u64(), length));
                send(&mut fixture, index, Recipients::ALL, &sent[round]);
            }
            // One direction at a time, so that what has arrived goes unacknowledged.
            match round {
                8 => fixture[1].downlink.settings = dead_link(),
                15 => fixture[2].uplink.settings = dead_link(),
                18 => fixture[1].set_links(bad),
                30 => fixture[2].set_links(bad),
                _ => {}
            }
            fixture.run_ms(200);
        }
        fixture.run_ms(30_000);
        let senders = [AUTHORITY, fixture.player(1), fixture.player(2)];
        for index in 0..3 {
            let heard = heard(&mut fixture, index);
            for (sender, sent) in senders.iter().zip(&sent) {
                let of_sender = heard.iter().filter(|(from, _)| from == sender);
                assert!(
                    of_sender.map(|(_, bytes)| bytes).eq(sent),
                    "seed {seed}: {sender} to {index}"
                );
            }
            assert_eq!(fixture.stats(index).reconnects > 0, index > 0);
        }
        fixture.assert_clean_agreement();
        assert!((0..3).all(|index| fixture.stats(index).messages_undelivered == 0));
    }
}

#[test]
fn the_filter_refuses_rewrites_and_redirects_but_cannot_change_the_sender() {
    let mut fixture = MatchFixture::new().with_players(2, link(40));
    fixture[0].session.add_player(&[]).unwrap();
    fixture[0].callbacks.message_filter = Some(|message| {
        match &message.bytes[..] {
            b"spam" => return false,
            b"darn" => (message.bytes, message.from) = (b"****".into(), AUTHORITY),
            b"grow" => message.bytes = vec![0; MAX_MESSAGE_BYTES + 1],
            _ => message.to = Recipients::player(message.from),
        }
        true
    });
    let ids = [b"spam", b"darn", b"grow", b"mute"]
        .map(|text| send(&mut fixture, 1, Recipients::ALL, text));
    fixture.run_ms(300);
    let hosts = send(&mut fixture, 0, Recipients::ALL, b"spam");
    fixture[0].session.send_message(AUTHORITY, Recipients::ALL, b"spam").unwrap();
    fixture.run_ms(300);
    let (starred, spam) = ((fixture.player(1), b"****".to_vec()), (AUTHORITY, b"spam".to_vec()));
    assert_eq!(heard(&mut fixture, 2), [starred.clone(), spam.clone()]);
    assert_eq!(heard(&mut fixture, 1), [starred, (fixture.player(1), b"mute".into()), spam]);
    assert_eq!(lost(&mut fixture, 1), [ids[0], ids[2]].map(|id| (id, Recipients::ALL, Refused)));
    assert_eq!(lost(&mut fixture, 0), [(hosts, Recipients::ALL, Refused)]);
}

/// A modified client's message stream: its secret, and then messages to the authority.
fn raw_stream(senders: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let message = |(id, from)| item(1, &[&varint(id)[..], &[0, from, 0, 2]].concat());
    [item(0, &[7; 16])].into_iter().chain((1..).zip(senders).map(message)).flatten().collect()
}

fn send_raw(mitm: &mut Mitm, stream: &[u8]) {
    for (index, piece) in stream.chunks(1000).enumerate() {
        mitm.send_frames(&data(11, index as u64 * 1000, piece));
    }
    mitm.run_ticks(2);
}

#[test]
fn a_modified_client_cannot_send_as_another_player_or_as_the_authority() {
    let mut mitm = Mitm::seated();
    let (victim, player) = (mitm.victim.raw() as u8, mitm.player.raw() as u8);
    send_raw(&mut mitm, &raw_stream([victim, u8::MAX, 0, player]));
    assert!(inbox(&mut mitm.server).iter().map(|it| it.from).eq([mitm.player; 2]));

    mitm.send_records(&[item(crate::mitm::COMMAND, &[u8::MAX])]);
    assert_eq!(mitm.server.peers().count(), 0);
}

#[test]
fn a_modified_client_that_floods_or_garbles_messages_is_disconnected() {
    let floods =
        [raw_stream([0; 600]), raw_stream([100]), varint(1 << 40), raw_stream([0])[18..].to_vec()];
    for stream in floods {
        let mut mitm = Mitm::seated();
        send_raw(&mut mitm, &stream);
        let mut notices = std::iter::from_fn(|| mitm.server.poll_notice());
        assert!(notices.any(|it| matches!(it, Notice::Disconnected { reason, .. } if reason.cause == Cause::Violation)));
        assert_eq!(inbox(&mut mitm.server), []);
    }
}

#[test]
fn the_authority_holds_a_client_to_its_rate_and_the_client_is_told_to_wait() {
    for (length, rate) in [(10, 64 << 10), (20_000, 20_000)] {
        let limited = settings(|settings| settings.message_bytes_per_second = rate);
        let mut fixture =
            MatchFixture::with(game::world(&game::game()), &limited, 1).with_players(1, link(20));
        let mut sent = 0;
        fixture.watch_frames(1, 10_000, |fixture| {
            let client = &mut fixture[1].session;
            while client.send_message(NONE, Recipients::AUTHORITY, &vec![0; length]).is_ok() {
                sent += 1;
            }
            let outcome = client.send_message(NONE, Recipients::AUTHORITY, &vec![0; length]);
            assert_eq!(outcome, Err(SessionError::TooManyMessages));
        });
        let (arrived, each_second) =
            (heard(&mut fixture, 0).len(), rate as usize / length.max(1024));
        assert!((8 * each_second..=11 * each_second + 1).contains(&arrived), "{arrived}");
        fixture.run_ms(30_000);
        assert_eq!(arrived + heard(&mut fixture, 0).len(), sent);
    }
}

#[test]
fn long_messages_yield_to_ticks_on_a_narrow_link_in_both_directions() {
    for (kbit, round_trip_ms) in [(96, 60), (200, 150), (1000, 40)] {
        let mut narrow = LinkSettings::new(round_trip_ms, 5, 0);
        (narrow.bits_per_second, narrow.queue_bytes) = (kbit * 1000, 100_000);
        let mut fixture = MatchFixture::new().with_players(1, narrow);
        fixture[1].callbacks = TestPlayer::playing(1);
        fixture.run_ms(3000);
        let (stalled, to) = (fixture.stats(1).stalled_ticks, only(&fixture, 1));
        for _ in 0..2 {
            send(&mut fixture, 0, to, &noise(1, MAX_MESSAGE_BYTES));
            send(&mut fixture, 1, Recipients::AUTHORITY, &noise(2, MAX_MESSAGE_BYTES));
        }
        // Twice the time that they take in the room that the ticks leave.
        let (limit_ms, mut queue_us) = (2 * 128 * 1024 * 8 / (kbit - 45) + 4000, 0);
        fixture.watch_frames(0, limit_ms, |fixture| {
            let queues = [&fixture[1].uplink, &fixture[1].downlink];
            queue_us = queues
                .iter()
                .map(|it| it.queue_delay_us(fixture.0.now_us()))
                .fold(queue_us, u64::max);
        });
        assert_eq!([0, 1].map(|index| heard(&mut fixture, index).len()), [2, 2], "{kbit} kbit/s");
        // Probing the rate overshoots. That peak must leave half of the prediction window.
        assert!(queue_us < 250_000, "{queue_us} us at {kbit} kbit/s");
        assert_eq!(fixture.stats(1).stalled_ticks, stalled);
        fixture.stop_input();
        assert_eq!(fixture.stats(1).presses_made, fixture.stats(1).presses_applied);
    }
}

#[test]
fn the_sender_is_told_of_a_recipient_who_is_absent_or_never_comes_back() {
    let mut fixture = MatchFixture::new().with_players(3, link(40));
    let (nobody, third) = (Recipients::player(PlayerId::from_seat(9)), only(&fixture, 3));
    let second = only(&fixture, 2);
    let first_id = send(&mut fixture, 1, nobody | second, b"1");
    fixture[3].set_links(dead_link());
    let second_id = send(&mut fixture, 1, Recipients::ALL, b"2");
    fixture.run_ms(20_000);
    assert_eq!(lost(&mut fixture, 1), [(first_id, nobody, Absent)]);
    fixture.run_ms(20_000);
    assert_eq!(lost(&mut fixture, 1), [(second_id, third, Absent)]);
    assert_eq!(heard(&mut fixture, 2).len(), 2);
}

#[test]
fn a_late_whisper_does_not_reach_the_next_player_in_the_seat() {
    let mut fixture = MatchFixture::new().with_players(2, link(40));
    let seat = only(&fixture, 2);
    fixture[1].uplink.settings = dead_link();
    let id = send(&mut fixture, 1, seat, b"for the one who was here");
    fixture[2].session.close();
    fixture.run_ms(500);
    let newcomer = fixture.join(link(40), TestPlayer::default());
    fixture.wait_for_all();
    fixture[1].set_links(link(40));
    fixture.run_ms(1000);
    assert_eq!((only(&fixture, newcomer), lost(&mut fixture, 1)), (seat, vec![(id, seat, Absent)]));
    send(&mut fixture, 1, seat, b"welcome");
    fixture.run_ms(500);
    assert_eq!(heard(&mut fixture, newcomer), [(fixture.player(1), b"welcome".into())]);
}

#[test]
fn a_player_who_has_dropped_out_holds_nobody_up_and_both_ends_hear_what_was_lost() {
    let mut fixture = MatchFixture::new().with_players(3, link(40));
    fixture[3].set_links(dead_link());
    for number in 0..1000u32 {
        send(&mut fixture, 1, Recipients::PLAYERS, &number.to_le_bytes());
        fixture.run_ms(25);
    }
    fixture[3].set_links(link(40));
    fixture.run_ms(5000);
    assert_eq!(heard(&mut fixture, 2).len(), 1000);
    let (kept, lost) = (heard(&mut fixture, 3), lost(&mut fixture, 1));
    assert!(kept.len() >= 250 && kept.len() + lost.len() == 1000, "{}", kept.len());
    assert!(lost.iter().zip(1..).all(|(&it, id)| it == (id, only(&fixture, 3), Stalled)));
    assert!(kept.iter().zip(lost.len() as u32..).all(|(it, number)| it.1 == number.to_le_bytes()));
    assert!(fixture.notices(3).contains(&Notice::MessagesMissed { count: lost.len() as u64 }));
}

#[test]
fn a_client_that_restarts_with_its_ticket_gets_what_waited_and_can_send_again() {
    let mut fixture = MatchFixture::new().with_players(2, link(40));
    let (player, to) = (fixture.player(1), only(&fixture, 2));
    send(&mut fixture, 1, to, b"before");
    fixture.run_ms(500);
    fixture.freeze(1, 1_000_000);
    send(&mut fixture, 2, Recipients::player(player), b"meanwhile");
    fixture.run_ms(7000);
    let mut request = JoinRequest::player(&[]);
    request.ticket = fixture[1].session.ticket();
    let again = fixture.0.add_client(request, link(40), TestPlayer::default()).unwrap();
    send(&mut fixture, again, to, b"after");
    fixture.run_ms(2000);
    assert_eq!(heard(&mut fixture, 2), [(player, b"before".into()), (player, b"after".into())]);
    assert_eq!(heard(&mut fixture, again), [(fixture.player(2), b"meanwhile".into())]);
}

#[test]
fn last_words_arrive_before_a_close_or_the_end_of_the_match() {
    for seed in 0..4 {
        for ending in 0..3 {
            let fixture =
                MatchFixture::with(game::world(&game::game()), &SessionSettings::default(), seed);
            let mut fixture = fixture.with_players(2, LinkSettings::new(80, 10, 10));
            let (sender, words) = (usize::from(ending == 0), noise(seed, 9000));
            let to = only(&fixture, 2);
            send(&mut fixture, sender, to, &words);
            match ending {
                2 => fixture[0].session.end_match().unwrap(),
                _ => fixture[sender].session.close(),
            }
            fixture.run_ms(8000);
            assert!(heard(&mut fixture, 2).iter().map(|it| &it.1).eq([&words]), "{seed}, {ending}");
            // A client that has left gets no receipt.
            let unconfirmed = (ending == 0).then_some((1, to, Unconfirmed));
            assert!(lost(&mut fixture, sender).into_iter().eq(unconfirmed), "{seed}, {ending}");
        }
    }
}

#[test]
fn a_session_that_ends_reports_each_message_that_was_not_confirmed() {
    let mut fixture = MatchFixture::new().with_players(1, link(40));
    fixture[1].set_links(dead_link());
    let id = send(&mut fixture, 1, Recipients::ALL, b"anyone?");
    fixture.run_until(60_000, |fixture| fixture.phase(1) == Phase::Closed);
    assert_eq!(lost(&mut fixture, 1), [(id, Recipients::ALL, Unconfirmed)]);
    assert_eq!(fixture.stats(1).messages_undelivered, 1);
}

#[test]
fn a_game_that_never_polls_loses_old_messages_rather_than_memory_and_is_told() {
    let game = game::game();
    let mut session =
        Session::offline(game::world(&game), &SessionSettings::default(), &[]).unwrap();
    let memory = measure(|| {
        for frame in 0..1000 {
            session.send_message(NONE, Recipients::ALL, &[0; MAX_MESSAGE_BYTES]).unwrap();
            session.update(frame * 16_000, &mut ()).unwrap();
        }
    });
    session.close();
    assert!(memory.bytes_max < 17 << 20, "{memory:?}");
    assert_eq!((inbox(&mut session).len(), session.stats().messages_missed), (256, 744));
}

#[test]
fn the_authoritys_commands_are_sealed_in_order_on_every_machine_even_as_it_ends_the_match() {
    let mut fixture = MatchFixture::new().with_players(1, LinkSettings::new(80, 10, 10));
    fixture[1].callbacks.verified_log = Some(vec![]);
    (0..128).for_each(|number| fixture[0].session.send_command(AUTHORITY, &[number]).unwrap());
    assert_eq!(fixture[0].session.send_command(AUTHORITY, &[]), Err(SessionError::TooManyCommands));
    fixture.assert_clean_agreement();
    let sealed = fixture[1].callbacks.verified_log().iter().flat_map(|(_, input)| input.commands());
    assert!(
        sealed.map(|(from, bytes)| (from, bytes[0])).eq((0..128).map(|number| (AUTHORITY, number)))
    );
}
