//! Links with a bandwidth and a queue.

use lockstride::math::Fx;
use lockstride::net::{Cause, LinkSettings, Notice, Phase, SessionSettings};

use crate::ballast;
use crate::game::{self, Hand};
use crate::table::{Table, link};

fn narrow(mut link: LinkSettings, kbit: u64, queue_bytes: u64) -> LinkSettings {
    (link.bits_per_second, link.queue_bytes) = (kbit * 1000, queue_bytes);
    link
}

/// A server whose bots all turn on every tick. With 31 of them, three copies of each tick take about
/// 200 kbit/s, and one takes 90.
fn crowd(bots: usize, world_kilobytes: usize) -> Table {
    let game = ballast::builder(world_kilobytes).build().unwrap();
    let mut table = Table::with(game::world(&game), &SessionSettings::default(), 3);
    table[0].callbacks = Hand::playing(0);
    (0..bots).for_each(|_| _ = table[0].session.add_bot(&[]).unwrap());
    table
}

fn join(table: &mut Table, downlink: LinkSettings) -> usize {
    let index = table.join(narrow(downlink, 0, 0), Hand::playing(1));
    table[index].downlink.settings = downlink;
    index
}

/// Over the next seconds: the longest queue on a client's downlink in ms, and the ticks it stalled.
fn watch(table: &mut Table, index: usize, seconds: u64) -> (u64, u64) {
    let (mut queue_us, stalled) = (0, table.stats(index).stalled_ticks);
    table.watch_frames(0, seconds * 1000, |table| {
        queue_us = queue_us.max(table[index].downlink.queue_delay_us(table.0.now_us()));
    });
    (queue_us / 1000, table.stats(index).stalled_ticks - stalled)
}

fn link_notices(table: &mut Table, index: usize) -> Vec<bool> {
    let is_too_slow = |notice| match notice {
        Notice::LinkTooSlow { .. } => Some(true),
        Notice::LinkRecovered { .. } => Some(false),
        _ => None,
    };
    table.notices(index).into_iter().filter_map(is_too_slow).collect()
}

fn loss(table: &Table, index: usize) -> u8 {
    table[index].session.peers().next().unwrap().incoming_loss_percent
}

#[test]
fn a_late_join_uses_most_of_what_the_ticks_leave_of_a_narrow_link() {
    for (kbit, round_trip_ms, queue_bytes) in
        [(512, 60, 64_000), (256, 200, 16_000), (2000, 20, 500_000), (1000, 100, 2400)]
    {
        let mut table = crowd(31, 200);
        let index =
            join(&mut table, narrow(LinkSettings::new(round_trip_ms, 5, 0), kbit, queue_bytes));
        table.run_until(60_000, |table| table.phase(index) == Phase::Running);
        let ideal_ms = 200 * 1024 * 8 / (kbit - 90);
        let took_ms = table.0.now_us() / 1000;
        assert!(took_ms < ideal_ms * 3 / 2 + 2000, "{took_ms} ms for {ideal_ms} at {kbit} kbit/s");
        table.run_ms(10_000);
        let (queue_ms, stalled) = watch(&mut table, index, 5);
        assert!(
            queue_ms < 30 && stalled == 0 && loss(&table, index) <= 1,
            "{queue_ms} ms at {kbit}"
        );
        assert_eq!(link_notices(&mut table, index), []);
        table.assert_clean_agreement();
    }
}

#[test]
fn a_link_is_calm_again_after_a_dip_whatever_its_queue() {
    for (dip_kbit, queue_bytes) in
        [(100, 32_000), (30, 32_000), (60, 300_000), (100, 1500), (50, 3000)]
    {
        let mut table = crowd(31, 0);
        let usual = narrow(LinkSettings::new(60, 5, 0), 280, queue_bytes);
        let index = join(&mut table, usual);
        table.run_ms(8000);
        table[index].downlink.settings = narrow(usual, dip_kbit, queue_bytes);
        table.run_ms(3000);
        table[index].downlink.settings = usual;
        table.run_ms(15_000);
        let (queue_ms, stalled) = watch(&mut table, index, 10);
        let loss = loss(&table, index);
        assert!(queue_ms < 60 && stalled == 0 && loss <= 1, "{dip_kbit}: {queue_ms} ms, {loss}%");
        assert_eq!(table.stats(index).reconnects, 0);
        table.assert_clean_agreement();
    }
}

#[test]
fn a_policer_that_queues_next_to_nothing_is_found_by_its_loss() {
    let mut table = crowd(63, 0);
    let policed = narrow(LinkSettings::new(60, 5, 0), 560, 2400);
    let index = join(&mut table, policed);
    table.run_ms(5000);
    table[index].downlink.settings.loss = Fx::from_ratio(2, 5);
    table.run_ms(3000);
    table[index].downlink.settings = policed;
    table.run_ms(30_000);
    assert!(loss(&table, index) <= 5 && watch(&mut table, index, 5).1 == 0);
}

#[test]
fn a_link_with_room_for_the_ticks_but_not_their_copies_plays_without_a_stall() {
    for (kbit, loss) in [(120, 0), (170, 0), (250, 10)] {
        let mut table = crowd(31, 0);
        let index = join(&mut table, narrow(LinkSettings::new(60, 5, loss), kbit, 64_000));
        table.run_ms(10_000);
        let (queue_ms, stalled) = watch(&mut table, index, 40);
        assert!(queue_ms < 150 && stalled == 0, "{kbit} kbit/s: {queue_ms} ms, {stalled} stalls");
        assert_eq!(link_notices(&mut table, index), []);
    }
}

#[test]
fn random_loss_jitter_and_a_longer_route_are_not_taken_for_a_queue() {
    let received = |table: &mut Table| {
        let before = table.stats(1).bytes_received;
        assert_eq!(watch(table, 1, 20).1, 0);
        table.stats(1).bytes_received - before
    };
    let mut table = crowd(15, 0);
    join(&mut table, link(60));
    table.run_ms(5000);
    let clean = received(&mut table);
    table[1].set_links(LinkSettings::new(200, 80, 0));
    assert!(received(&mut table) > clean * 9 / 10);
    table[1].set_links(LinkSettings::new(60, 20, 30));
    // Seven in ten arrive, and each holds at least twice the copies.
    assert!(received(&mut table) > clean * 13 / 10);
    assert_eq!(link_notices(&mut table, 1), []);
    table.assert_clean_agreement();
}

#[test]
fn a_route_that_grows_by_about_the_target_delay_costs_no_copies_for_long() {
    for longer_ms in (110..160).step_by(6) {
        let mut table = crowd(3, 0);
        join(&mut table, LinkSettings::new(40, 4, 0));
        let received = |table: &mut Table| {
            table.run_ms(4000);
            let before = table.stats(1).bytes_received;
            table.run_ms(4000);
            table.stats(1).bytes_received - before
        };
        let before = received(&mut table);
        table[1].set_links(LinkSettings::new(40 + longer_ms, 4, 0));
        let after = received(&mut table);
        assert!(after > before * 9 / 10, "{after} against {before}, {longer_ms} ms longer");
    }
}

#[test]
fn joiners_on_a_hosts_uplink_stall_nobody_and_all_get_in() {
    for (kbit, joiners, round_trip_ms, gap_ms) in
        [(1000, 1, 60, 0), (400, 1, 300, 0), (2000, 12, 40, 0), (1500, 6, 100, 500)]
    {
        let mut table = crowd(0, 150).seat(2, LinkSettings::new(100, 5, 0));
        let uplink = &mut table.0.shared_uplink_mut().settings;
        *uplink = narrow(*uplink, kbit, 256_000);
        for _ in 0..joiners {
            join(&mut table, LinkSettings::new(round_trip_ms, 5, 0));
            table.run_ms(gap_ms);
        }
        table.wait_for_all();
        let stalled = [1, 2].map(|index| table.stats(index).stalled_ticks);
        assert_eq!(stalled, [0; 2], "{joiners} joiners on {kbit} kbit/s");
        table.assert_clean_agreement();
    }
}

#[test]
fn one_clients_narrow_link_does_not_slow_anothers_join() {
    let took_us = |kbit| {
        let mut table = crowd(31, 300);
        let first = join(&mut table, link(60));
        table.wait_for_all();
        table[first].downlink.settings = narrow(link(60), kbit, 64_000);
        table.run_ms(5000);
        let began_us = table.0.now_us();
        join(&mut table, link(60));
        table.wait_for_all();
        table.0.now_us() - began_us
    };
    assert!(took_us(130) < took_us(0) * 3 / 2);
}

#[test]
fn both_ends_are_told_of_a_link_that_cannot_carry_the_match_and_of_its_recovery() {
    let mut table = crowd(31, 0);
    let index = join(&mut table, link(60));
    table.run_ms(3000);
    table[index].downlink.settings = narrow(link(60), 40, 16_000);
    table.run_ms(8000);
    assert!([0, index].iter().all(|&end| table[end].session.peers().all(|peer| peer.is_too_slow)));
    table[index].downlink.settings = link(60);
    table.run_ms(6000);
    assert_eq!([0, index].map(|end| link_notices(&mut table, end)), [[true, false]; 2]);
    assert_eq!(table.stats(index).reconnects, 0);
    table.assert_clean_agreement();
}

#[test]
fn a_link_that_stays_too_slow_is_never_called_recovered() {
    for (kbit, queue_bytes) in [(4, 8000), (8, 1000), (16, 8000), (24, 64_000)] {
        let mut table = crowd(31, 0);
        let index = join(&mut table, link(100));
        table.run_ms(3000);
        table[index].downlink.settings = narrow(link(100), kbit, queue_bytes);
        table.run_until(40_000, |table| table[0].session.peers().next().is_none());
        let told = [0, index].map(|end| link_notices(&mut table, end));
        assert_eq!(told, [[true]; 2], "{kbit} kbit/s");
    }
}

#[test]
fn a_small_match_fits_a_tiny_link_with_no_standing_queue() {
    let mut table = crowd(1, 0);
    let index = join(&mut table, link(100));
    table.run_ms(3000);
    table[index].downlink.settings = narrow(link(100), 16, 8000);
    table.run_ms(20_000);
    let (queue_ms, _) = watch(&mut table, index, 30);
    assert!(queue_ms < 500 && table.tick(0) - table.tick(index) < 45, "{queue_ms} ms");
}

#[test]
fn a_join_that_cannot_finish_ends_with_that_reason() {
    for (kbit, world_kilobytes) in [(40, 100), (70, 2000)] {
        let mut table = crowd(31, world_kilobytes);
        let index = join(&mut table, narrow(link(60), kbit, 16_000));
        table.run_until(30_000, |table| table.phase(index) == Phase::Closed);
        assert_eq!(table.cause(index), Some(Cause::LinkTooSlow));
        assert_eq!(link_notices(&mut table, index), [true]);
    }
}

#[test]
fn a_player_whose_link_stays_too_slow_is_never_left_running_far_behind() {
    let mut table = crowd(31, 50);
    let index = join(&mut table, link(60));
    table.run_ms(3000);
    table[index].downlink.settings = narrow(link(60), 40, 16_000);
    table.watch_frames(0, 60_000, |table| {
        assert!(
            table.phase(index) != Phase::Running || table.tick(0) - table.tick(index) < 25 * 60
        );
    });
    assert_eq!(table.cause(index), Some(Cause::LinkTooSlow));
}

#[test]
fn a_clients_narrow_uplink_is_not_flooded_either() {
    let mut table = crowd(0, 0).seat(1, link(60));
    table[1].callbacks = Hand::mashing(1);
    let mut uplink = narrow(link(60), 30, 32_000);
    uplink.loss = Fx::from_ratio(5, 100);
    table[1].uplink.settings = uplink;
    table.run_ms(10_000);
    table.watch_frames(1, 20_000, |table| {
        assert!(table[1].uplink.queue_delay_us(table.0.now_us()) < 200_000);
    });
    table.rest();
    assert_eq!(table.runner(1).shots, table[1].callbacks.shots_fired);
}
