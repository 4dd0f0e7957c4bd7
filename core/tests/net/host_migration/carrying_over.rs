//! What a takeover keeps: commands, presses, bots, tickets, the view and a recording.

use lockstride::net::JoinRequest;
use lockstride::replay::{RecordSettings, Replay};
use lockstride::session::Session;
use lockstride::world::Press;

use super::*;

#[test]
fn every_command_runs_once_and_in_order_whenever_the_host_goes() {
    for seed in 0..12 {
        let mut fixture =
            friends_on(4, &SessionSettings::default(), LinkSettings::new(150, 30, 10));
        let mut sent = [0; 4];
        for step in 0..200 {
            match (step == 30 + seed, seed % 3) {
                (true, 0) => kill(&mut fixture, 0),
                (true, 1) => fixture[0].session.close(),
                (true, _) => [0, 3].into_iter().for_each(|index| fixture[index].partition = 1),
                _ => {}
            }
            // Bursts leave commands that the host has acknowledged and not yet sealed.
            for _ in 0..[4, 0, 0, 0, 0][step % 5] {
                (0..4).for_each(|index| send_next(&mut fixture, index, &mut sent[index]));
            }
            fixture.run_ms(20);
        }
        (0..4).for_each(|index| fixture[index].partition = 0);
        settle(&mut fixture, 5000, 1);
        fixture.run_ms(4000);
        for index in survivors(&fixture) {
            let RunnerState { commands, score, .. } = runner(&fixture, index);
            let dropped = fixture.stats(index).commands_dropped;
            assert_eq!((commands, score, dropped), (sent[index], 0, 0), "{seed}: machine {index}");
        }
        assert_one_hash(&mut fixture);
    }
}

#[test]
fn each_host_seals_commands_as_the_authority_and_no_players_count_is_upset() {
    let mut fixture = friends(4);
    fixture[3].callbacks.verified_log = Some(Vec::new());
    let (mut host, mut sent) = (0, 0);
    for epoch in 1..3 {
        send_next(&mut fixture, 3, &mut sent);
        fixture[host].session.send_command(PlayerId::AUTHORITY, &[epoch as u8]).unwrap();
        fixture[host].session.close();
        send_next(&mut fixture, 3, &mut sent);
        host = settle(&mut fixture, 3000, epoch);
        fixture.run_ms(500);
    }
    let RunnerState { commands, score, .. } = runner(&fixture, 3);
    assert_eq!((commands, score), (4, 0));
    let log = fixture[3].callbacks.verified_log();
    let all = log.iter().flat_map(|(_, input)| input.commands());
    let sealed = all.filter(|&(player, _)| player == PlayerId::AUTHORITY);
    assert!(sealed.map(|(_, bytes)| bytes).eq([[1], [2]]));
    assert_one_hash(&mut fixture);
}

#[test]
fn presses_made_as_the_host_goes_are_applied_once() {
    for is_orderly in [false, true] {
        let mut fixture = friends(4);
        fixture.stop_input();
        let before = [1, 2, 3].map(|index| runner(&fixture, index).shots);
        if is_orderly {
            fixture[0].session.close()
        } else {
            kill(&mut fixture, 0)
        }
        for _ in 0..20 {
            (1..4).for_each(|index| fixture.pad(index).fire = Press(true));
            fixture.run_ms(100);
        }
        settle(&mut fixture, 1000, 1);
        fixture.run_ms(1000);
        assert_eq!([1, 2, 3].map(|index| runner(&fixture, index).shots), before.map(|it| it + 20));
    }
}

#[test]
fn the_next_host_drives_the_bots_and_frees_the_dead_hosts_seat_in_time() {
    let mut fixture = friends_on(3, &settings(|it| it.hold_seat_us = 0), link(80));
    let (bot, dead) = (fixture[0].session.add_bot(&[]).unwrap(), fixture.player(0));
    fixture.run_ms(500);
    kill(&mut fixture, 0);
    let host = settle(&mut fixture, 2000, 1);
    fixture[host].callbacks.verified_log = Some(Vec::new());
    fixture.run_ms(1000);
    let log = fixture[host].callbacks.verified_log();
    assert!(log.iter().all(|(_, input)| !input.is_stand_in(bot) && input.is_stand_in(dead)));
    assert!(fixture[host].session.local_players().eq([fixture.player(host)]));
    fixture.run_ms(5000);
    let world = fixture[host].session.verified();
    assert!(world.is_bot(bot) && !world.has_player(dead) && world.players().count() == 3);
    assert_one_hash(&mut fixture);
}

#[test]
fn a_restarted_program_gets_its_seat_from_the_next_host_by_its_ticket() {
    let mut fixture = friends(3);
    let mut request = JoinRequest::player(&[]);
    request.ticket = fixture[0].session.ticket();
    kill(&mut fixture, 0);
    settle(&mut fixture, 2000, 1);
    let back = fixture.0.add_client(request, link(80), TestPlayer::default()).unwrap();
    settle(&mut fixture, 2000, 1);
    assert_eq!((fixture.player(back), fixture[back].session.epoch()), (fixture.player(0), 1));
    assert_one_hash(&mut fixture);
}

#[test]
fn a_split_screen_keeps_its_players_as_a_client_and_as_the_host() {
    let mut fixture = friends(3);
    (1..3).for_each(|index| _ = fixture[index].session.request_player(&[], &[]).unwrap());
    fixture.run_ms(1000);
    let seats =
        |it: &MatchFixture| [1, 2].map(|index| Vec::from_iter(it[index].session.local_players()));
    let before = seats(&fixture);
    kill(&mut fixture, 0);
    fixture.run_ms(100);
    for (index, players) in (1..).zip(&before) {
        fixture[index].session.send_command(players[1], &[0; 4]).unwrap();
    }
    let host = settle(&mut fixture, 2000, 1);
    fixture.run_ms(500);
    assert_eq!(seats(&fixture), before);
    let world = fixture[host].session.verified();
    assert!(before.iter().all(|players| game::runner(world, players[1]).commands == 1));
    assert_one_hash(&mut fixture);
}

#[test]
fn the_view_neither_goes_back_nor_leaps_and_a_recording_has_every_tick() {
    for is_orderly in [false, true] {
        let mut fixture = friends_on(4, &SessionSettings::default(), LinkSettings::new(200, 20, 2));
        let mut shown = [0, 1, 2, 3].map(|index| fixture[index].session.predicted().tick());
        let start = [0, 1, 2, 3].map(|index| fixture.tick(index));
        for index in 1..4 {
            fixture[index].session.start_recording(&RecordSettings::default()).unwrap();
            fixture[index].callbacks.verified_log = Some(Vec::new());
        }
        if is_orderly {
            fixture[0].session.close()
        } else {
            kill(&mut fixture, 0)
        }
        let deadline_us = fixture.0.now_us() + 5_000_000;
        while let Some(index) = fixture.0.step_until(deadline_us).unwrap() {
            let session = &fixture[index].session;
            let tick = session.predicted().tick();
            assert!((shown[index]..=shown[index] + 3).contains(&tick), "{shown:?} to {tick}");
            assert!(!session.events().was_reset());
            shown[index] = tick;
        }
        assert!(is_united(&fixture));
        assert_one_hash(&mut fixture);
        for index in 1..4 {
            let ticks = fixture[index].callbacks.verified_log().iter().map(|&(tick, _)| tick);
            assert!(ticks.eq(start[index] + 1..=fixture.tick(index)));
            assert_replays(&mut fixture[index].session);
        }
    }
}

fn assert_replays(session: &mut Session) {
    let mut file = Vec::new();
    while let Some(bytes) = session.poll_recording(usize::MAX) {
        file.extend_from_slice(bytes);
    }
    let (replay, world) = (Replay::from_bytes(file).unwrap(), session.verified());
    let mut playback = Session::playback(world.game(), session.settings(), &replay).unwrap();
    for step in 0..60 {
        playback.update(step * 200_000, &mut ()).unwrap();
        assert!(step == 0 || !playback.events().was_reset(), "the recording skips");
    }
    assert_eq!((playback.verified().hash(), playback.stats().desyncs), (world.hash(), 0));
}

#[test]
fn no_survivor_waits_three_seconds_for_a_new_tick_on_any_usual_link() {
    let links = [(0, 0, 0), (100, 20, 2), (250, 50, 10), (300, 60, 25), (500, 100, 15)];
    for (machines, (round_trip_ms, jitter_ms, loss)) in [2, 12, 6, 4, 3].into_iter().zip(links) {
        let link = LinkSettings::new(round_trip_ms, jitter_ms, loss);
        let mut fixture = friends_on(machines, &lenient(), link);
        kill(&mut fixture, 0);
        let (start_us, mut longest_us) = (fixture.0.now_us(), 0);
        let mut newest: Vec<_> = (0..machines).map(|it| (fixture.tick(it), start_us)).collect();
        while let Some(index) = fixture.0.step_until(start_us + 5_000_000).unwrap() {
            longest_us = longest_us.max(fixture.0.now_us() - newest[index].1);
            if fixture.tick(index) > newest[index].0 {
                newest[index] = (fixture.tick(index), fixture.0.now_us());
            }
        }
        println!("{round_trip_ms} ms, {loss}% lost: a pause of {} ms", longest_us / 1000);
        assert!((900_000..3_000_000).contains(&longest_us));
    }
}
