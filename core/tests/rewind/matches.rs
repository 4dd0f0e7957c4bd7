//! In whole matches, a shot meets what its player's view was drawing.

use lockstride::debug_draw::{DebugDrawSettings, LineKinds};
use lockstride::net::LinkSettings;
use lockstride::replay::{RecordSettings, Replay};
use lockstride::world::{Prefab, RewindMode};
use support::match_fixture::link;

use crate::range::*;
use crate::stage::*;

#[test]
fn shots_land_where_they_were_aimed_at_any_ping() {
    for ping_ms in [0, 50, 100, 200] {
        let mut range = Range::new(&range(soldier(), false), link(ping_ms));
        let score = range.shoot(5);
        println!("{ping_ms} ms: {score:?}");
        assert_exact(score, &format!("{ping_ms} ms"));
        assert!(score.longest_rewind < fx(25.0), "the bound has too little to spare: {score:?}");
        assert!(range.play.finish().unwrap());
    }
}

#[test]
fn shots_land_through_jitter_and_loss() {
    let mut range = Range::new(&range(soldier(), false), LinkSettings::new(200, 20, 5));
    let score = range.shoot(30);
    assert!(score.aimed >= 100 && score.heads * 100 >= score.aimed * 99, "{score:?}");
    assert!(score.strays * 100 <= score.aimed_past, "{score:?}");
}

#[test]
fn frames_and_ticks_may_have_any_rates() {
    for (tick_rate, frame_rate) in [(60, 25), (20, 240), (128, 60)] {
        let mut range = Range::new(range(soldier(), false).tick_rate(tick_rate), link(80));
        range.play.machines_mut()[1].frame_us = SECOND / frame_rate;
        assert_exact(range.shoot(6), &format!("{tick_rate} Hz, {frame_rate} frames"));
    }
}

#[test]
fn a_strafing_shooter_hits_with_input_delay_and_wherever_the_aim_is_set() {
    for (delay_ticks, aims_finally) in [(0, false), (4, false), (0, true)] {
        let mut range = Range::new(&range(soldier(), false), link(100));
        range.play.machines_mut()[1].session.set_input_delay(delay_ticks).unwrap();
        (range.hands().strafes[0], range.hands().aims_finally) = (true, aims_finally);
        assert_exact(range.shoot(5), &format!("{delay_ticks} ticks, {aims_finally}"));
    }
}

#[test]
fn a_shot_from_a_moving_lift_lands() {
    let mut range = Range::new(&range(soldier(), true), link(150));
    assert_exact(range.shoot(5), "on a lift");
    let world = range.play.machines()[0].session.verified();
    let rider = world.character(world.all::<Marksman>().next().unwrap()).unwrap();
    assert_eq!(
        world.prefab(world.object_of(rider.ground_collider().unwrap()).unwrap()),
        Some(LIFT)
    );
}

#[test]
fn a_late_press_keeps_its_aim_and_its_time() {
    let mut range = Range::new(&range(soldier(), false), link(60));
    range.shoot(0);
    let stand_ins = range.play.machines()[0].session.stats().stand_ins;
    for round in 0..30 {
        range.play.machines_mut()[1].uplink.settings.loss = fx(f64::from(round % 2));
        range.play.run_for([150_000, 100_000][round as usize % 2]).unwrap();
    }
    let server = &range.play.machines()[0].session;
    assert!(server.stats().stand_ins > stand_ins + 20);
    assert_exact(score(server.verified()), "with outages");
}

#[test]
fn a_backlog_of_constant_presses_delays_no_held_value() {
    let mut range = Range::new(&range(soldier(), false), link(60));
    range.play.machines_mut()[2].callbacks.strafes = [false; 2];
    (range.hands().strafes[0], range.hands().presses_always) = (true, true);
    let rollbacks =
        [(0, 1_000_000), (1, 50_000), (0, 2_000_000), (0, 3_000_000)].map(|(loss, us)| {
            range.play.machines_mut()[1].uplink.settings.loss = fx(f64::from(loss));
            range.play.run_for(us).unwrap();
            range.play.machines()[1].session.stats().rollbacks
        });
    assert!(rollbacks[1] < rollbacks[2] && rollbacks[2] == rollbacks[3], "{rollbacks:?}");
}

#[test]
fn a_hosts_player_a_bot_and_a_split_screen_all_hit() {
    for is_bot in [false, true] {
        let mut range = Range::empty(&range(soldier(), false));
        let host = &mut range.play.machines_mut()[0];
        host.frame_us = SECOND / 144;
        if is_bot { host.session.add_bot(&[]) } else { host.session.add_player(&[]) }.unwrap();
        range.join(1, link(100));
        assert_exact(range.shoot(5), &format!("bot: {is_bot}"));
    }
    let mut range = Range::empty(&range(soldier(), false));
    range.shooter = range.join(2, link(100));
    assert_exact(range.shoot(5), "split screen");
}

#[test]
fn shots_land_across_a_host_migration_whoever_takes_over() {
    for successor in [1, 2] {
        let mut range = Range::new(&range(soldier(), false), link(100));
        range.play.machines_mut()[0].session.add_player(&[]).unwrap();
        for machine in range.play.machines_mut() {
            machine.session.set_local_address(&[]).unwrap();
        }
        let before = range.shoot(2);
        // The other client misses the last ticks. The last shots reach no host but the next.
        range.play.machines_mut()[3 - successor].downlink.settings.loss = fx(1.0);
        range.play.run_for(40_000).unwrap();
        range.play.machines_mut()[0].next_frame_us = u64::MAX;
        range.play.machines_mut()[3 - successor].set_links(link(100));
        range.play.run_for(40_000).unwrap();
        range.hands().is_shooting = false;
        range.play.run_for(2 * SECOND).unwrap();
        assert_eq!(range.play.authority(), successor);
        range.shoot(3);
        range.hands().is_shooting = false;
        range.play.run_for(SECOND).unwrap();

        let machines = range.play.machines();
        let after = score(machines[successor].session.verified());
        assert_exact(after, &format!("under machine {successor}"));
        let shots = u64::from(after.aimed + after.aimed_past);
        assert!(
            after.aimed > before.aimed + 8 && shots == machines[1].session.stats().presses_made
        );
        assert!(range.play.finish().unwrap());
    }
}

#[test]
fn a_client_that_claims_two_seconds_gets_the_bound() {
    let mut range = Range::new(range(soldier(), false).max_rewind_us(250_000), link(50));
    range.play.machines_mut()[1].session.view_mut().set_verified_delay(2_000_000);
    range.play.run_for(4 * SECOND).unwrap();
    let score = range.shoot(4);
    assert_eq!(score.longest_rewind, fx(15.0));
    assert!(score.heads * 2 < score.aimed, "{score:?}");
    assert!(range.play.finish().unwrap());
}

#[test]
fn a_late_joiner_and_a_replay_rewind_alike() {
    let game = range(soldier(), true);
    let mut range = Range::new(&game, link(200));
    range.shoot(1);
    let mut settings = RecordSettings::default();
    settings.keyframe_interval_ticks = 50;
    range.play.machines_mut()[0].session.start_recording(&settings).unwrap();
    // Shots come every 8 ticks or so and reach back over 18, so each join and keyframe is crossed.
    let joiners = [0, 1].map(|players| range.join(players, link(20)));
    assert!(range.play.finish().unwrap());
    for machine in joiners.map(|index| &range.play.machines()[index].session) {
        assert_eq!(machine.stats().desyncs, 0);
        assert_exact(score(machine.verified()), "a late joiner");
    }

    let (server, mut bytes) = (&mut range.play.machines_mut()[0].session, Vec::new());
    while let Some(chunk) = server.poll_recording(1 << 20) {
        bytes.extend_from_slice(chunk);
    }
    let replay = Replay::from_bytes(bytes).unwrap();
    let verdict = replay.verify(&game.build().unwrap()).unwrap();
    assert_eq!((verdict.first_mismatch, verdict.hash), (None, server.verified().hash()));
    let shorter = replay.verify(&game.clone().max_rewind_us(100_000).build().unwrap()).unwrap();
    assert!(shorter.first_mismatch.is_some() && shorter.setup[0].contains("how it rewinds"));
}

/// The bytes a second that the shooter sends and gets, and the rollbacks that it causes.
fn traffic(soldier: Prefab, is_turning: bool) -> [u64; 3] {
    let mut range = Range::new(&range(soldier, false), link(100));
    range.play.machines_mut()[2].callbacks.strafes = [false; 2];
    range.hands().is_turning = is_turning;
    let [before, after] = [3, 5].map(|seconds| {
        range.play.run_for(seconds * SECOND).unwrap();
        let [shooter, target] = [1, 2].map(|index| range.play.machines()[index].session.stats());
        [shooter.bytes_sent, shooter.bytes_received, target.rollbacks]
    });
    [0, 1, 2].map(|index| (after[index] - before[index]) / 5)
}

#[test]
fn the_views_time_adds_no_traffic_while_idle_and_little_while_aiming() {
    let compare = |is_turning| {
        let bare = Prefab::new("soldier").character(Default::default());
        [soldier(), bare].map(|it| traffic(it, is_turning))
    };
    let [with, without] = compare(false);
    assert_eq!((with, with[2]), (without, 0));
    let [with, without] = compare(true);
    println!("bytes up and down, and rollbacks, a second: {with:?}, and {without:?} without");
    for way in 0..2 {
        assert!((1..600).contains(&(with[way] - without[way])), "{with:?} {without:?}");
    }
}

#[test]
fn a_predicted_target_is_hit_less_often_as_the_ping_grows() {
    let rates = [0, 200].map(|ping_ms| {
        let soldier = soldier().rewind(RewindMode::Predicted);
        let score = Range::new(&range(soldier, false), LinkSettings::new(ping_ms, 0, 0)).shoot(10);
        100 * score.heads / score.aimed
    });
    assert!(rates[0] >= 75 && rates[1] < 50, "{rates:?}");
}

#[test]
fn debug_lines_show_a_target_both_where_it_is_and_where_it_is_drawn() {
    let mut range = Range::new(&range(soldier(), false), link(200));
    range.shoot(1);
    let session = &range.play.machines()[1].session;
    let target = session.predicted().all::<Marksman>().nth(1).unwrap();
    let (present, drawn) = (session.predicted().pose(target), session.view().pose(target));
    assert!(present.unwrap().position.distance(drawn.unwrap().position) > fx(0.05));
    for (kind, pose) in [(LineKinds::HITBOXES, present), (LineKinds::REWOUND_HITBOXES, drawn)] {
        let mut lines = Vec::new();
        session.debug_draw(&DebugDrawSettings::default().only(kind), &mut lines);
        let left = lines.iter().filter(|it| it.object == target).map(|it| it.from.x).min();
        near(left.unwrap(), float(pose.unwrap().position.x) - 0.3, 0.001);
    }
}
