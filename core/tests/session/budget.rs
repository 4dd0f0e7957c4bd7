//! The frame budget, on a virtual clock: a client's frame lasts as long as its work does.

use std::sync::atomic::Ordering::Relaxed;

use lockstride::math::Fx;
use lockstride::net::{LinkSettings, SessionSettings};
use lockstride::world::*;

use crate::yard::*;

const DRONES: u32 = 30;
const FRAME_US: u64 = 16_667;
/// What a frame costs besides the session's update.
const DRAWING_US: u64 = 4000;
const BUDGET_US: u32 = 12_000;

/// A metre apart.
fn drones(sim: &mut Sim) -> Outcome {
    (0..DRONES).for_each(|x| _ = put(sim, "drone", [f64::from(x), 2.0, 0.0]));
    Ok(())
}

fn start(settings: &SessionSettings, link: LinkSettings, budget_us: u32) -> Yard {
    let mut yard = Yard::with(drones, settings, link);
    let work = yard.work.clone();
    yard.client().set_clock(move || work.now_ns.load(Relaxed));
    yard.client().set_frame_budget(budget_us).unwrap();
    yard.hand(0).is_noisy = true;
    yard.run(2000);
    yard
}

fn at_150_ms(budget_us: u32) -> Yard {
    start(&SessionSettings::default(), LinkSettings::new(150, 0, 0), budget_us)
}

#[derive(Debug)]
struct Played {
    frames_a_second: u64,
    longest_update_us: u64,
    /// The least and the most input delay.
    delays: [u32; 2],
}

fn play(yard: &mut Yard, tick_us: u64, duration_ms: u64) -> Played {
    yard.work.drone_ns.store(tick_us * 1000 / u64::from(DRONES), Relaxed);
    let deadline_us = yard.play.now_us() + duration_ms * 1000;
    let (mut frames, mut longest_update_us, mut delays) = (0, 0, [u32::MAX, 0]);
    loop {
        let began_ns = yard.work.now_ns.load(Relaxed);
        match yard.play.step_until(deadline_us).unwrap() {
            Some(CLIENT) => {}
            Some(_) => continue,
            None => break,
        }
        let update_us = (yard.work.now_ns.load(Relaxed) - began_ns) / 1000;
        let next_frame_us = yard.play.now_us() + FRAME_US.max(update_us + DRAWING_US);
        yard.play.machines_mut()[CLIENT].next_frame_us = next_frame_us;
        let delay = yard.client().stats().input_delay_ticks;
        (frames, longest_update_us) = (frames + 1, longest_update_us.max(update_us));
        delays = [delays[0].min(delay), delays[1].max(delay)];
    }
    let played = Played { frames_a_second: frames * 1000 / duration_ms, longest_update_us, delays };
    println!("ticks of {tick_us} us for {duration_ms} ms: {played:?}");
    played
}

#[test]
fn without_a_budget_slow_ticks_spiral() {
    let mut yard = at_150_ms(0);
    play(&mut yard, 3000, 3000);
    assert!(play(&mut yard, 3000, 3000).frames_a_second < 20);
}

#[test]
fn input_delay_keeps_the_frame_rate_and_goes_when_the_ticks_are_cheap_again() {
    let mut yard = at_150_ms(BUDGET_US);
    assert_eq!(play(&mut yard, 500, 2000).delays, [0, 0]);
    play(&mut yard, 3000, 2000);
    assert!(play(&mut yard, 3000, 3000).frames_a_second >= 59);
    let Played { frames_a_second, longest_update_us, delays } = play(&mut yard, 3000, 5000);
    assert!(frames_a_second >= 59 && longest_update_us <= u64::from(BUDGET_US));
    assert!(delays[1] <= 11 && delays[1] - delays[0] <= 1);
    play(&mut yard, 500, 5000);
    assert_eq!(play(&mut yard, 500, 1000).delays, [0, 0]);
    assert_eq!(yard.client().stats().stalled_ticks, 0);
    yard.assert_agreement();
}

#[test]
fn a_budget_holds_at_other_costs_and_on_bad_links_and_loses_no_press() {
    for (tick_us, link) in [(1200, (150, 0, 0)), (2000, (300, 30, 5)), (5000, (80, 10, 2))] {
        let link = LinkSettings::new(link.0, link.1, link.2);
        let mut yard = start(&SessionSettings::default(), link, BUDGET_US);
        for _ in 0..25 {
            yard.hand(CLIENT).stick.fire = Press(true);
            play(&mut yard, tick_us, 200);
        }
        assert!(play(&mut yard, tick_us, 5000).frames_a_second >= 56);
        let stats = yard.client().stats();
        assert_eq!((stats.presses_made, stats.presses_applied), (25, 25));
    }
}

#[test]
fn a_client_climbs_out_of_a_spiral_that_it_is_already_in() {
    let mut yard = at_150_ms(0);
    play(&mut yard, 6000, 3000);
    assert!(play(&mut yard, 6000, 2000).frames_a_second < 10);
    yard.client().set_frame_budget(BUDGET_US).unwrap();
    play(&mut yard, 6000, 4000);
    assert!(play(&mut yard, 6000, 2000).frames_a_second >= 56);
}

#[test]
fn neither_a_hitch_nor_a_rare_rollback_adds_delay() {
    let mut yard = at_150_ms(BUDGET_US);
    play(&mut yard, 500, 1000);
    play(&mut yard, 20_000, 17);
    assert_eq!(play(&mut yard, 500, 2000).delays, [0, 0]);

    yard.hand(0).is_noisy = false;
    play(&mut yard, 500, 6000);
    for noise in 0..3 {
        yard.hand(0).stick.noise = noise;
        assert_eq!(play(&mut yard, 3000, 1000).delays, [0, 0]);
    }
}

#[test]
fn where_input_delay_may_not_rise_the_radius_shrinks_and_grows_back() {
    let mut settings = SessionSettings::default();
    settings.max_input_delay_us = 0;
    let mut yard = start(&settings, LinkSettings::new(150, 0, 0), BUDGET_US);
    yard.client().set_prediction_radius(Fx::from_int(40)).unwrap();
    play(&mut yard, 3000, 7000);
    let Played { frames_a_second, delays, .. } = play(&mut yard, 3000, 3000);
    assert!(frames_a_second >= 59 && delays == [0, 0]);
    assert!((15..DRONES).contains(&yard.client().stats().culled_objects));
    play(&mut yard, 100, 16_000);
    assert_eq!(yard.client().stats().culled_objects, 0);
}
