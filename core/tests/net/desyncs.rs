//! Corrections land, and real desyncs are found, named and mended.

use lockstride::net::{Cause, Desync, LinkSettings, Notice, Phase, SessionSettings};
use lockstride::world::{Axis, Press};

use crate::game::{self, Hand, KNOCKBACK, object_of, runner};
use crate::table::{Table, dead_link, link, settings};

fn corrupt(table: &mut Table, index: usize, field: &str) {
    let object = object_of(table[index].session.verified(), table.player(index));
    assert!(table[index].session.corrupt_verified(object, field));
}

fn reports(table: &mut Table, index: usize) -> Vec<Desync> {
    let desync = |notice| if let Notice::Desync(desync) = notice { Some(desync) } else { None };
    table.notices(index).into_iter().filter_map(desync).collect()
}

#[test]
fn a_correction_that_arrives_while_waiting_at_the_prediction_limit_is_applied() {
    let mut table = Table::new().seat(2, link(60));
    table[1].downlink.settings = dead_link();
    table.fire(2);
    table.run_ms(1000);
    let (session, shooter) = (&table[1].session, table.player(2));
    assert_eq!(session.predicted().tick(), session.verified().tick() + 30);
    assert_eq!(runner(session.predicted(), shooter).shots, 0);

    table[1].downlink.settings = link(60);
    table.run_until(500, |table| runner(table[1].session.verified(), shooter).shots == 1);
    assert_eq!(runner(table[1].session.predicted(), shooter).shots, 1);
    table.assert_clean_agreement();
}

#[test]
fn constant_misprediction_at_300_ms_with_a_hash_on_every_tick_raises_no_false_alarm() {
    let every_tick = settings(|settings| settings.hash_interval_ticks = 1);
    let mut table = Table::with(game::world(&game::game()), &every_tick, 2);
    (0..3).for_each(|seed| _ = table.join(LinkSettings::new(300, 20, 2), Hand::mashing(seed)));
    table.run_ms(20_000);
    assert!((1..=3).all(|index| table.stats(index).rollbacks > 700));
    table.assert_clean_agreement();
}

#[test]
fn one_flipped_bit_is_found_within_one_hash_interval_named_by_field_and_repaired() {
    for phase in 0..15 {
        let mut table = Table::with(game::world(&game::game()), &SessionSettings::default(), phase);
        (0..2).for_each(|seed| _ = table.join(LinkSettings::new(120, 20, 5), Hand::mashing(seed)));
        table.run_until(5000, |table| table.tick(1) >= 150 + phase);
        let flipped_tick = table.tick(1);
        corrupt(&mut table, 1, "Runner.score");

        let mut verified_tick = flipped_tick;
        table.watch_frames(1, 2000, |table| {
            assert!(table.tick(1) >= verified_tick, "the verified tick went back");
            verified_tick = table.tick(1);
            assert!(verified_tick < flipped_tick + 15 || table.stats(1).desyncs == 1);
        });
        let [report] = &reports(&mut table, 1)[..] else { panic!("not reported once") };
        let difference = report.difference.as_ref().unwrap();
        assert_eq!(report.tick, (flipped_tick + 1).next_multiple_of(15));
        assert_eq!(difference.object, object_of(table[0].session.verified(), table.player(1)));
        assert_eq!(
            [&difference.field, &difference.ours, &difference.theirs],
            ["Runner.score", "1", "0"]
        );
        assert!(table.notices(0).contains(&Notice::RepairRequested { peer: 1, tick: report.tick }));

        table.assert_agreement();
        let stats = table.stats(1);
        assert_eq!((stats.desyncs, stats.repairs, stats.stalled_ticks), (1, 1, 0));
        assert_eq!(table.stats(2).desyncs, 0);
    }
}

#[test]
fn three_to_eight_players_mashing_input_at_100_ms_and_25_percent_loss_agree() {
    for players in 3..=8 {
        let mut table =
            Table::with(game::world(&game::game()), &SessionSettings::default(), players);
        (0..players)
            .for_each(|seed| _ = table.join(LinkSettings::new(100, 20, 25), Hand::mashing(seed)));
        table.run_ms(8000);
        table.rest();
        for index in 1..table.len() {
            assert!(table.runner(index).shots > 30);
            assert_eq!(table.runner(index).shots, table[index].callbacks.shots_fired);
        }
        table.assert_clean_agreement();
    }
}

#[test]
fn a_knocks_b_back_and_then_the_older_input_of_b_arrives_and_the_knockback_stays() {
    let mut table = Table::new().seat(2, link(40));
    table[2].uplink.settings.delay_us = 200_000;
    table.pad(2).x = Axis::MIN;
    table.run_ms(50);
    table.pad(2).x = Axis::ZERO;
    table.pad(1).shove = Press(true);
    table.run_until(150, |table| table.runner(2).position != 0);
    assert_eq!(table.runner(2).position, KNOCKBACK, "the walk has yet to arrive");

    table.run_ms(1000);
    assert!((KNOCKBACK - 10..KNOCKBACK).contains(&table.runner(2).position));
    table.assert_clean_agreement();
}

#[test]
fn a_desync_is_named_even_after_the_authority_has_let_that_tick_go() {
    let every_tick = settings(|settings| settings.hash_interval_ticks = 1);
    let mut table = Table::with(game::world(&game::game()), &every_tick, 3).seat(1, link(400));
    table[1].callbacks = Hand::mashing(1);
    corrupt(&mut table, 1, "Runner.score");
    table.run_ms(2000);
    let [report] = &reports(&mut table, 1)[..] else { panic!("not reported once") };
    assert_eq!(report.difference.as_ref().unwrap().field, "Runner.score");
    table.assert_agreement();
    assert_eq!((table.stats(1).desyncs, table.stats(1).repairs), (1, 1));
}

#[test]
fn a_desync_in_the_last_ticks_is_repaired_before_the_match_ends() {
    let mut table = Table::new().seat(1, link(100));
    table.run_until(1000, |table| table.tick(0) % 15 == 12);
    corrupt(&mut table, 1, "Runner.score");
    table.assert_agreement();
    assert_eq!(reports(&mut table, 1)[0].tick, table.tick(0));
}

#[test]
fn a_desync_cut_short_by_a_reconnect_is_still_reported_once() {
    let mut table = Table::new().seat(1, link(100));
    table[1].uplink.settings = dead_link();
    corrupt(&mut table, 1, "Runner.score");
    table.run_ms(6000);
    table[1].uplink.settings = link(100);
    table.run_ms(2000);
    assert_eq!(reports(&mut table, 1).len(), 1);
    table.assert_agreement();
}

#[test]
fn repeated_desyncs_end_the_connection_with_the_report() {
    let mut table = Table::new().seat(2, link(50));
    for _ in 0..=SessionSettings::default().max_repairs {
        assert_eq!(table.phase(1), Phase::Running);
        corrupt(&mut table, 1, "Runner.score");
        table.run_ms(1000);
    }
    let reason = table[1].session.close_reason().unwrap().clone();
    assert_eq!(reason.cause, Cause::Desynced);
    assert!(reason.to_string().contains("`Runner.score`"), "{reason}");
    assert!(table.notices(0).contains(&Notice::Disconnected { peer: 1, reason }));
    assert!(!table[0].session.verified().has_player(table.player(1)));
    assert!(table.0.finish().unwrap());
}
