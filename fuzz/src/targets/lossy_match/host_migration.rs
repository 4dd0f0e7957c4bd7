//! The same with a host that migrates: machines also die, leave and are cut off, and a modified
//! client sends gossip of its own. No epoch ever falls. If nobody has cheated, those who are left
//! unite under one host once the network heals, and end on one hash.

use lockstride::__private::forge_gossip;
use lockstride::net::Phase;
use support::game::{self, TestPlayer};
use support::match_fixture::{MatchFixture, link, settings};

use super::culling::limit_prediction;
use super::{MAX_FAULTS, MAX_FAULTY_US, MAX_MACHINES, any_link};
use crate::fuzz_input::FuzzInput;

pub(super) fn run(input: &mut FuzzInput) -> bool {
    let game = game::builder(1).tick_rate(input.pick(&[10, 20, 30])).build().unwrap();
    let settings = settings(|it| {
        it.max_packet_bytes = input.pick(&[1200, 400]);
        it.max_prediction_us = input.pick(&[500_000, 100_000, 0]);
        it.host_timeout_us = input.pick(&[1_000_000, 500_000]);
        it.allow_lone_survivor = input.any();
        it.connect_timeout_us = 10_000_000;
    });
    let mut fixture = MatchFixture::with(game::world(&game), &settings, input.any::<u8>().into());
    fixture[0].session.add_player(&[]).unwrap();
    fixture[0].session.set_local_address(&[]).unwrap();
    for seed in 0..=input.below(MAX_MACHINES - 1) {
        fixture.join(link(60), TestPlayer::mashing(seed as u64));
    }
    fixture.run_ms(1500);

    let (mut epochs, mut has_cheated) = ([0; MAX_MACHINES], false);
    for _ in 0..MAX_FAULTS {
        if input.is_empty() || fixture.0.now_us() > MAX_FAULTY_US {
            break;
        }
        has_cheated |= inject_fault(&mut fixture, input);
        let deadline_us = fixture.0.now_us() + input.pick(&[0, 100, 400, 1000, 1200]) * 1000;
        while let Some(index) = fixture.0.step_until(deadline_us).unwrap() {
            let session = &fixture[index].session;
            assert!(session.epoch() >= std::mem::replace(&mut epochs[index], session.epoch()));
            assert!(session.predicted().tick() >= session.verified().tick());
        }
    }

    for machine in fixture.0.machines_mut() {
        machine.partition = 0;
        machine.set_links(link(60));
    }
    fixture.run_ms(if has_cheated { 3000 } else { 17_000 });
    let is_in = |&index: &usize| !fixture[index].is_dead() && fixture.phase(index) != Phase::Closed;
    if !has_cheated && (0..fixture.len()).any(|index| is_in(&index)) {
        assert!(fixture.0.finish().unwrap(), "the survivors do not agree");
    }
    true
}

/// Returns whether it was a cheat.
fn inject_fault(fixture: &mut MatchFixture, input: &mut FuzzInput) -> bool {
    let index = if input.any() { fixture.0.authority() } else { input.below(fixture.len()) };
    let machine = &mut fixture[index];
    let player = machine.session.local_players().next().unwrap_or_default();
    match input.below(10) {
        _ if machine.is_dead() => {}
        0 => machine.next_frame_us = u64::MAX,
        1 => machine.session.close(),
        2 | 3 => machine.partition = input.below(3) as u32,
        4 => fixture.freeze(index, input.pick(&[700, 1100, 3000])),
        5 => machine.downlink.settings = any_link(input),
        6 => _ = machine.session.send_command(player, &[1]),
        7 => _ = machine.session.request_player(&[], &[]),
        8 => limit_prediction(&mut machine.session, &["runner"], input),
        _ => {
            // No mutation would hit on a key, so each of these parts may be one.
            forge_gossip(&mut machine.session, |keys| {
                let mut body = vec![input.below(3) as u8, input.any()];
                for _ in 0..input.below(12) {
                    match input.below(4) {
                        0 => body.extend(input.pick(keys)),
                        _ => body.push(input.any()),
                    }
                }
                body
            });
            return true;
        }
    }
    false
}
