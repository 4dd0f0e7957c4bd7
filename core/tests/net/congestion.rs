//! Links with a bandwidth and a queue.

use lockstride::math::Fx;
use lockstride::net::{Cause, LinkSettings, Notice, Phase, SessionSettings};
use support::game::{self, TestPlayer};
use support::match_fixture::{MatchFixture, link};

use crate::large_world;

fn narrow(mut link: LinkSettings, kbit: u64, queue_bytes: u64) -> LinkSettings {
    (link.bits_per_second, link.queue_bytes) = (kbit * 1000, queue_bytes);
    link
}

/// A server whose bots all turn on every tick. With 31 of them, three copies of each tick take about
/// 155 kbit/s.
fn crowd(bots: usize, world_kilobytes: usize) -> MatchFixture {
    let game = large_world::builder(world_kilobytes).build().unwrap();
    let mut fixture = MatchFixture::with(game::world(&game), &SessionSettings::default(), 3);
    fixture[0].callbacks = TestPlayer::playing(0);
    (0..bots).for_each(|_| _ = fixture[0].session.add_bot(&[]).unwrap());
    fixture
}

fn join(fixture: &mut MatchFixture, downlink: LinkSettings) -> usize {
    let index = fixture.join(narrow(downlink, 0, 0), TestPlayer::playing(1));
    fixture[index].downlink.settings = downlink;
    index
}

/// Over the next seconds: the longest queue on a client's downlink in ms, and the ticks it stalled.
fn measure(fixture: &mut MatchFixture, index: usize, seconds: u64) -> (u64, u64) {
    let (mut queue_us, stalled) = (0, fixture.stats(index).stalled_ticks);
    fixture.watch_frames(0, seconds * 1000, |fixture| {
        queue_us = queue_us.max(fixture[index].downlink.queue_delay_us(fixture.0.now_us()));
    });
    (queue_us / 1000, fixture.stats(index).stalled_ticks - stalled)
}

fn link_notices(fixture: &mut MatchFixture, index: usize) -> Vec<bool> {
    let is_too_slow = |notice| match notice {
        Notice::LinkTooSlow { .. } => Some(true),
        Notice::LinkRecovered { .. } => Some(false),
        _ => None,
    };
    fixture.notices(index).into_iter().filter_map(is_too_slow).collect()
}

fn loss(fixture: &MatchFixture, index: usize) -> u8 {
    fixture[index].session.peers().next().unwrap().incoming_loss_percent
}

#[test]
fn a_late_join_uses_most_of_what_the_ticks_leave_of_a_narrow_link() {
    for (kbit, round_trip_ms, queue_bytes) in
        [(512, 60, 64_000), (256, 200, 16_000), (2000, 20, 500_000), (1000, 100, 2400)]
    {
        let mut fixture = crowd(31, 200);
        let index =
            join(&mut fixture, narrow(LinkSettings::new(round_trip_ms, 5, 0), kbit, queue_bytes));
        fixture.run_until(60_000, |fixture| fixture.phase(index) == Phase::Running);
        let ideal_ms = 200 * 1024 * 8 / (kbit - 90);
        let took_ms = fixture.0.now_us() / 1000;
        assert!(took_ms < ideal_ms * 3 / 2 + 2000, "{took_ms} ms for {ideal_ms} at {kbit} kbit/s");
        fixture.run_ms(10_000);
        let (queue_ms, stalled) = measure(&mut fixture, index, 5);
        assert!(
            queue_ms < 30 && stalled == 0 && loss(&fixture, index) <= 1,
            "{queue_ms} ms at {kbit}"
        );
        assert_eq!(link_notices(&mut fixture, index), []);
        fixture.assert_clean_agreement();
    }
}

#[test]
fn a_link_is_calm_again_after_a_dip_whatever_its_queue() {
    for (dip_kbit, queue_bytes) in
        [(100, 32_000), (30, 32_000), (60, 300_000), (100, 1500), (50, 3000)]
    {
        let mut fixture = crowd(31, 0);
        let usual = narrow(LinkSettings::new(60, 5, 0), 280, queue_bytes);
        let index = join(&mut fixture, usual);
        fixture.run_ms(8000);
        fixture[index].downlink.settings = narrow(usual, dip_kbit, queue_bytes);
        fixture.run_ms(3000);
        fixture[index].downlink.settings = usual;
        fixture.run_ms(15_000);
        let (queue_ms, stalled) = measure(&mut fixture, index, 10);
        let loss = loss(&fixture, index);
        assert!(queue_ms < 60 && stalled == 0 && loss <= 1, "{dip_kbit}: {queue_ms} ms, {loss}%");
        assert_eq!(fixture.stats(index).reconnects, 0);
        fixture.assert_clean_agreement();
    }
}

#[test]
fn a_policer_that_queues_next_to_nothing_is_found_by_its_loss() {
    let mut fixture = crowd(63, 0);
    let policed = narrow(LinkSettings::new(60, 5, 0), 560, 2400);
    let index = join(&mut fixture, policed);
    fixture.run_ms(5000);
    fixture[index].downlink.settings.loss = Fx::from_ratio(2, 5);
    fixture.run_ms(3000);
    fixture[index].downlink.settings = policed;
    fixture.run_ms(30_000);
    assert!(loss(&fixture, index) <= 5 && measure(&mut fixture, index, 5).1 == 0);
}

#[test]
fn a_link_with_room_for_the_ticks_but_not_their_copies_plays_without_a_stall() {
    for (kbit, loss) in [(120, 0), (170, 0), (250, 10)] {
        let mut fixture = crowd(31, 0);
        let index = join(&mut fixture, narrow(LinkSettings::new(60, 5, loss), kbit, 64_000));
        fixture.run_ms(10_000);
        let (queue_ms, stalled) = measure(&mut fixture, index, 40);
        assert!(queue_ms < 150 && stalled == 0, "{kbit} kbit/s: {queue_ms} ms, {stalled} stalls");
        assert_eq!(link_notices(&mut fixture, index), []);
    }
}

#[test]
fn random_loss_jitter_and_a_longer_route_are_not_taken_for_a_queue() {
    let received = |fixture: &mut MatchFixture| {
        let before = fixture.stats(1).bytes_received;
        assert_eq!(measure(fixture, 1, 20).1, 0);
        fixture.stats(1).bytes_received - before
    };
    let mut fixture = crowd(15, 0);
    join(&mut fixture, link(60));
    fixture.run_ms(5000);
    let clean = received(&mut fixture);
    fixture[1].set_links(LinkSettings::new(200, 80, 0));
    assert!(received(&mut fixture) > clean * 9 / 10);
    fixture[1].set_links(LinkSettings::new(60, 20, 30));
    // Seven in ten arrive, and each holds at least twice the copies.
    assert!(received(&mut fixture) > clean * 13 / 10);
    assert_eq!(link_notices(&mut fixture, 1), []);
    fixture.assert_clean_agreement();
}

#[test]
fn a_route_that_grows_by_about_the_target_delay_costs_no_copies_for_long() {
    for longer_ms in (110..160).step_by(6) {
        let mut fixture = crowd(3, 0);
        join(&mut fixture, LinkSettings::new(40, 4, 0));
        let received = |fixture: &mut MatchFixture| {
            fixture.run_ms(4000);
            let before = fixture.stats(1).bytes_received;
            fixture.run_ms(4000);
            fixture.stats(1).bytes_received - before
        };
        let before = received(&mut fixture);
        fixture[1].set_links(LinkSettings::new(40 + longer_ms, 4, 0));
        let after = received(&mut fixture);
        assert!(after > before * 9 / 10, "{after} against {before}, {longer_ms} ms longer");
    }
}

#[test]
fn joiners_on_a_hosts_uplink_stall_nobody_and_all_get_in() {
    for (kbit, joiners, round_trip_ms, gap_ms) in
        [(1000, 1, 60, 0), (400, 1, 300, 0), (2000, 12, 40, 0), (1500, 6, 100, 500)]
    {
        let mut fixture = crowd(0, 150).with_players(2, LinkSettings::new(100, 5, 0));
        let uplink = &mut fixture.0.shared_uplink_mut().settings;
        *uplink = narrow(*uplink, kbit, 256_000);
        for _ in 0..joiners {
            join(&mut fixture, LinkSettings::new(round_trip_ms, 5, 0));
            fixture.run_ms(gap_ms);
        }
        fixture.wait_for_all();
        let stalled = [1, 2].map(|index| fixture.stats(index).stalled_ticks);
        assert_eq!(stalled, [0; 2], "{joiners} joiners on {kbit} kbit/s");
        fixture.assert_clean_agreement();
    }
}

#[test]
fn one_clients_narrow_link_does_not_slow_anothers_join() {
    let took_us = |kbit| {
        let mut fixture = crowd(31, 300);
        let first = join(&mut fixture, link(60));
        fixture.wait_for_all();
        fixture[first].downlink.settings = narrow(link(60), kbit, 64_000);
        fixture.run_ms(5000);
        let began_us = fixture.0.now_us();
        join(&mut fixture, link(60));
        fixture.wait_for_all();
        fixture.0.now_us() - began_us
    };
    assert!(took_us(130) < took_us(0) * 3 / 2);
}

#[test]
fn both_ends_are_told_of_a_link_that_cannot_carry_the_match_and_of_its_recovery() {
    let mut fixture = crowd(31, 0);
    let index = join(&mut fixture, link(60));
    fixture.run_ms(3000);
    fixture[index].downlink.settings = narrow(link(60), 40, 16_000);
    fixture.run_ms(8000);
    assert!(
        [0, index].iter().all(|&end| fixture[end].session.peers().all(|peer| peer.is_too_slow))
    );
    fixture[index].downlink.settings = link(60);
    fixture.run_ms(6000);
    assert_eq!([0, index].map(|end| link_notices(&mut fixture, end)), [[true, false]; 2]);
    assert_eq!(fixture.stats(index).reconnects, 0);
    fixture.assert_clean_agreement();
}

#[test]
fn a_link_that_stays_too_slow_is_never_called_recovered() {
    for (kbit, queue_bytes) in [(4, 8000), (8, 1000), (16, 8000), (24, 64_000)] {
        let mut fixture = crowd(31, 0);
        let index = join(&mut fixture, link(100));
        fixture.run_ms(3000);
        fixture[index].downlink.settings = narrow(link(100), kbit, queue_bytes);
        fixture.run_until(40_000, |fixture| fixture[0].session.peers().next().is_none());
        let told = [0, index].map(|end| link_notices(&mut fixture, end));
        assert_eq!(told, [[true]; 2], "{kbit} kbit/s");
    }
}

#[test]
fn a_small_match_fits_a_tiny_link_with_no_standing_queue() {
    let mut fixture = crowd(1, 0);
    let index = join(&mut fixture, link(100));
    fixture.run_ms(3000);
    fixture[index].downlink.settings = narrow(link(100), 16, 8000);
    fixture.run_ms(20_000);
    let (queue_ms, _) = measure(&mut fixture, index, 30);
    assert!(queue_ms < 500 && fixture.tick(0) - fixture.tick(index) < 45, "{queue_ms} ms");
}

#[test]
fn a_join_that_cannot_finish_ends_with_that_reason() {
    for (kbit, world_kilobytes) in [(32, 100), (70, 2000)] {
        let mut fixture = crowd(31, world_kilobytes);
        let index = join(&mut fixture, narrow(link(60), kbit, 16_000));
        fixture.run_until(30_000, |fixture| fixture.phase(index) == Phase::Closed);
        assert_eq!(fixture.cause(index), Some(Cause::LinkTooSlow));
        assert_eq!(link_notices(&mut fixture, index), [true]);
    }
}

#[test]
fn a_player_whose_link_stays_too_slow_is_never_left_running_far_behind() {
    let mut fixture = crowd(31, 50);
    let index = join(&mut fixture, link(60));
    fixture.run_ms(3000);
    fixture[index].downlink.settings = narrow(link(60), 32, 16_000);
    fixture.watch_frames(0, 60_000, |fixture| {
        assert!(
            fixture.phase(index) != Phase::Running
                || fixture.tick(0) - fixture.tick(index) < 25 * 60
        );
    });
    assert_eq!(fixture.cause(index), Some(Cause::LinkTooSlow));
}

#[test]
fn a_clients_narrow_uplink_is_not_flooded_either() {
    let mut fixture = crowd(0, 0).with_players(1, link(60));
    fixture[1].callbacks = TestPlayer::mashing(1);
    let mut uplink = narrow(link(60), 30, 32_000);
    uplink.loss = Fx::from_ratio(5, 100);
    fixture[1].uplink.settings = uplink;
    fixture.run_ms(10_000);
    fixture.watch_frames(1, 20_000, |fixture| {
        assert!(fixture[1].uplink.queue_delay_us(fixture.0.now_us()) < 200_000);
    });
    fixture.stop_input();
    assert_eq!(fixture.runner(1).shots, fixture[1].callbacks.shots_fired);
}
