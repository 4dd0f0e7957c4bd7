//! What was accepted before a close or an end is delivered.

use lockstride::net::{Cause, Datagram, LinkSettings, Phase, SessionError, SessionSettings};
use lockstride::replay::{RecordSettings, Replay};
use lockstride::world::PlayerId;

use crate::ballast;
use crate::forger::drain;
use crate::game::{self, Hand};
use crate::table::{Table, dead_link, link};

fn send(table: &mut Table, index: usize, count: u8) -> Vec<Vec<u8>> {
    let (player, commands) = (table.player(index), (0..count).map(|n| vec![n; 256]));
    commands.inspect(|it| table[index].session.send_command(player, it).unwrap()).collect()
}

fn sealed(table: &Table, index: usize) -> Vec<Vec<u8>> {
    let inputs = table[index].callbacks.diary().iter();
    inputs.flat_map(|(_, input)| input.commands().map(|(_, bytes)| bytes.to_vec())).collect()
}

fn table_with_diaries(clients: usize, link: LinkSettings) -> Table {
    let mut table = Table::new().seat(clients, link);
    (0..=clients).for_each(|index| table[index].callbacks.diary = Some(vec![]));
    table
}

fn players(table: &Table) -> Vec<PlayerId> {
    table[0].session.verified().players().collect()
}

#[test]
fn a_clients_last_commands_are_sealed_in_order_before_its_leave() {
    for (count, loss) in [(1, 0), (5, 30), (32, 0), (32, 50)] {
        let mut table = table_with_diaries(1, LinkSettings::new(100, 20, loss));
        let sent = send(&mut table, 1, count);
        table[1].session.close();
        assert!(table.phase(1) == Phase::Closed && table[1].session.is_closing());
        table.run_until(5100, |table| !table[1].session.is_closing());
        table.run_ms(500);
        assert!(sealed(&table, 0) == sent && players(&table).is_empty(), "{count} at {loss}%");
        assert!(loss > 0 || table.stats(1).commands_dropped == 0);
    }
}

#[test]
fn they_arrive_even_if_the_program_sends_once_more_and_exits_or_is_still_loading() {
    let mut table = table_with_diaries(1, link(100));
    let mut sent = send(&mut table, 1, 32);
    table[1].session.close();
    table.watch_frames(1, 20, |table| table.freeze(1, 1_000_000));
    table.run_ms(500);
    assert!(sealed(&table, 0) == sent && players(&table).is_empty());

    let late = table.join(link(100), Hand::default());
    table.run_until(1000, |table| table.phase(late) == Phase::Loading);
    sent.extend(send(&mut table, late, 2));
    table[late].session.close();
    table.run_ms(500);
    assert!(sealed(&table, 0) == sent && players(&table).is_empty());
}

#[test]
fn closing_over_a_dead_link_ends_in_5_seconds_and_counts_what_it_could_not_deliver() {
    let mut table = table_with_diaries(1, link(100));
    table[1].set_links(dead_link());
    send(&mut table, 1, 3);
    table[1].session.close();
    table.run_until(5100, |table| !table[1].session.is_closing());
    assert_eq!(table.stats(1).commands_dropped, 3);
}

#[test]
fn a_hosts_last_commands_reach_every_machine_and_the_recording_when_it_closes_or_ends() {
    for (closes, phase) in [(true, Phase::Closed), (false, Phase::Ended)] {
        let mut table = table_with_diaries(2, LinkSettings::new(100, 20, 25));
        let host = table[0].session.add_player(&[]).unwrap();
        table[0].session.start_recording(&RecordSettings::default()).unwrap();
        let sent = send(&mut table, 0, 32);
        match closes {
            true => table[0].session.close(),
            false => table[0].session.end_match().unwrap(),
        }
        assert_eq!(table[0].session.send_command(host, &[]), Err(SessionError::Over));
        let mut file = Vec::new();
        table.watch_frames(0, 3000, |table| {
            file.extend(table[0].session.poll_recording(usize::MAX).unwrap_or_default());
        });
        for index in 0..3 {
            assert!(table.phase(index) == phase && sealed(&table, index) == sent, "{index}");
            assert_eq!(table[index].session.verified().hash(), table[0].session.verified().hash());
        }
        let verdict = Replay::from_bytes(file).unwrap().verify(&game::game()).unwrap();
        assert_eq!(verdict.last_tick, table.tick(0));
    }
}

#[test]
fn a_host_that_exits_before_it_has_sealed_them_has_still_told_its_clients() {
    let mut table = table_with_diaries(1, link(100));
    table[0].session.add_player(&[]).unwrap();
    send(&mut table, 0, 32);
    table[0].session.close();
    table.freeze(0, 1_000_000);
    let now_us = table.0.now_us();
    for bytes in drain(&mut table[0].session) {
        table[1].downlink.send(now_us, Datagram { peer: 0, bytes: &bytes });
    }
    table.run_ms(1200);
    assert_eq!(table.cause(1), Some(Cause::AuthorityLeft));
}

#[test]
fn a_client_at_any_stage_of_its_join_hears_that_the_authority_has_left() {
    for joined_ms in (0..900).step_by(60) {
        let world = game::world(&ballast::builder(60).build().unwrap());
        let mut table = Table::with(world, &SessionSettings::default(), 1);
        table.join(link(100), Hand::default());
        table.run_ms(joined_ms);
        table[0].session.close();
        table.run_ms(600);
        assert_eq!(table.phase(1), Phase::Closed, "after {joined_ms} ms");
        assert!(!table[0].session.is_closing() && !table[1].session.is_closing());
    }
}

#[test]
fn commands_for_a_seat_that_is_lost_are_counted_and_not_given_to_the_next() {
    let mut table = table_with_diaries(1, link(100));
    table[1].set_links(dead_link());
    send(&mut table, 1, 3);
    table.run_ms(6000);
    table.freeze(1, 31_000);
    table.run_ms(31_000);
    table[1].set_links(link(100));
    table.run_ms(2000);
    assert_eq!((table.phase(1), table.stats(1).commands_dropped), (Phase::Running, 3));
    assert!(sealed(&table, 0).is_empty());
}
