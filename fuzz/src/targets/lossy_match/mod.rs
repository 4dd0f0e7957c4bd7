//! A whole match under any link faults, freezes, skewed clocks, new addresses and planted desyncs,
//! while players drop in and out.
//! Once the links heal, everybody plays again and ends on one hash, and every machine's recording opens.
//! Each player has had each message once and in order, or its sender has been told.

mod culling;
mod host_migration;

use lockstride::math::Fx;
use lockstride::net::{LinkSettings, Notice, Phase, Recipients, SessionSettings};
use lockstride::replay::{RecordSettings, Replay};
use lockstride::world::PlayerId;
use support::game::{self, TestPlayer, object_of};
use support::match_fixture::{MatchFixture, dead_link, link, settings};

use crate::fuzz_input::FuzzInput;
use crate::random_seeds;

const MAX_MACHINES: usize = 5;
const MAX_FAULTY_US: u64 = 12_000_000;
const MAX_FAULTS: usize = 100;

pub fn run(bytes: &[u8]) -> bool {
    let input = &mut FuzzInput::new(bytes);
    match input.below(3) {
        1 => return host_migration::run(input),
        2 => return culling::run(input),
        _ => {}
    }
    let game = game::builder(1).tick_rate(input.pick(&[10, 20, 30, 60])).build().unwrap();
    let settings = any_settings(input);
    let mut fixture = MatchFixture::with(game::world(&game), &settings, input.any::<u8>().into());
    if input.any() {
        fixture[0].callbacks = TestPlayer::mashing(0);
        fixture[0].session.add_player(&[]).unwrap();
    }
    record(&mut fixture, 0);
    add_client(&mut fixture, input);

    let mut verified_ticks = [0; MAX_MACHINES];
    let mut is_corrupted = [false; MAX_MACHINES];
    let mut has_opened_seats = false;
    let mut sent = Vec::new();
    for _ in 0..MAX_FAULTS {
        if input.is_empty() || fixture.0.now_us() > MAX_FAULTY_US {
            break;
        }
        inject_fault(&mut fixture, input, &mut is_corrupted, &mut has_opened_seats);
        sent.extend(send_message(&mut fixture, input, sent.len() as u8));
        let deadline_us = fixture.0.now_us() + input.pick(&[0, 30, 100, 300, 1000]) * 1000;
        while let Some(index) = fixture.0.step_until(deadline_us).unwrap() {
            let tick = fixture.tick(index);
            assert!(tick >= verified_ticks[index] && tick <= fixture.tick(0));
            assert!(fixture[index].session.predicted().tick() >= tick);
            verified_ticks[index] = tick;
        }
    }
    heal(&mut fixture, &settings, has_opened_seats);
    fixture.assert_agreement();
    check_messages(&mut fixture, &sent);

    for (index, is_corrupted) in is_corrupted.into_iter().enumerate().take(fixture.len()) {
        let stats = fixture.stats(index);
        assert!(stats.largest_packet <= u64::from(settings.max_packet_bytes));
        assert!(is_corrupted || stats.desyncs == 0, "machine {index} desynced by itself");
        let replay = Replay::from_bytes(fixture[index].session.poll_recording(usize::MAX).unwrap());
        let report = replay.unwrap().verify(&game).unwrap();
        assert_eq!(report.hash, fixture[0].session.verified().hash(), "machine {index}");
        assert!(is_corrupted || report.first_mismatch.is_none(), "machine {index}: {report:?}");
        let clip = fixture[index].session.clip(0, u64::MAX).unwrap();
        let saved = Replay::from_bytes(clip.to_bytes()).unwrap();
        assert_eq!(saved.verify(&game).unwrap().hash, report.hash, "machine {index}'s clip");
    }
    true
}

pub fn seeds() -> Vec<Vec<u8>> {
    random_seeds(20, 160)
}

fn any_settings(input: &mut FuzzInput) -> SessionSettings {
    settings(|it| {
        (it.max_repairs, it.connect_timeout_us) = (1000, u64::MAX);
        it.max_packet_bytes = input.pick(&[1200, 400]);
        it.hash_interval_ticks = input.pick(&[15, 1]);
        it.max_prediction_us = input.pick(&[500_000, 100_000, 0]);
        it.snapshot_bytes_per_second = input.pick(&[512 << 10, 2048]);
        it.drop_after_us = input.pick(&[1_000_000, 2_000_000, 5_000_000]);
        it.hold_seat_us = input.pick(&[30_000_000, 1_000_000, 0]);
    })
}

fn any_link(input: &mut FuzzInput) -> LinkSettings {
    let round_trip_ms = input.pick(&[0, 30, 100, 300, 1500]);
    let mut link = LinkSettings::new(round_trip_ms, input.pick(&[0, 20, 200]), 0);
    let mut chance = || Fx::from_ratio(input.pick(&[0, 0, 0, 2, 10, 30, 60, 90]), 100);
    (link.loss, link.repeat, link.reorder, link.damage) = (chance(), chance(), chance(), chance());
    link.reorder_us = input.pick(&[50_000, 500_000, 8_000_000]);
    link.bits_per_second = input.pick(&[0, 0, 0, 1_000_000, 100_000, 20_000]);
    link.queue_bytes = input.pick(&[8000, 1]);
    link
}

fn record(fixture: &mut MatchFixture, index: usize) {
    fixture[index].session.start_recording(&RecordSettings::default()).unwrap();
    fixture[index].session.set_replay_buffer(8_000_000, 64 << 10).unwrap();
}

/// A message whose first byte is its place among those sent.
struct Sent {
    sender: usize,
    id: u64,
    /// The recipient's player at the time, or the authority.
    to: PlayerId,
}

fn send_message(fixture: &mut MatchFixture, input: &mut FuzzInput, number: u8) -> Option<Sent> {
    let machines = [(); 2].map(|()| input.below(fixture.len()));
    let to = match machines[1] {
        0 => PlayerId::AUTHORITY,
        index => fixture[index].session.local_players().next()?,
    };
    let bytes = vec![number; input.pick(&[1, 1, 300, 5000])];
    let id =
        fixture[machines[0]].session.send_message(PlayerId::NONE, Recipients::player(to), &bytes);
    Some(Sent { sender: machines[0], id: id.ok()?, to })
}

fn check_messages(fixture: &mut MatchFixture, sent: &[Sent]) {
    fixture.run_ms(6000);
    let mut is_accounted_for = vec![false; sent.len()];
    for index in 0..fixture.len() {
        let mut newest = [0; MAX_MACHINES];
        while let Some(message) = fixture[index].session.poll_message() {
            let number = usize::from(message.bytes[0]);
            let Sent { sender, id, to } = sent[number];
            assert!(
                std::mem::replace(&mut newest[sender], id) < id,
                "a message came twice or late"
            );
            assert!(
                message.to == Recipients::player(to) && (index == 0 || to != PlayerId::AUTHORITY)
            );
            assert!(
                !std::mem::replace(&mut is_accounted_for[number], true),
                "two machines got a message"
            );
        }
    }
    for index in 0..fixture.len() {
        for notice in fixture.notices(index) {
            if let Notice::MessageUndelivered { id, .. } = notice {
                let number = sent.iter().position(|it| (it.sender, it.id) == (index, id));
                is_accounted_for[number.unwrap()] = true;
            }
        }
    }
    assert!(is_accounted_for.iter().all(|&it| it), "a message was lost in silence");
}

fn add_client(fixture: &mut MatchFixture, input: &mut FuzzInput) {
    let index = match input.below(4) {
        3 => fixture.spectate(any_link(input)),
        seed => fixture.join(any_link(input), TestPlayer::mashing(seed as u64)),
    };
    record(fixture, index);
}

fn inject_fault(
    fixture: &mut MatchFixture,
    input: &mut FuzzInput,
    is_corrupted: &mut [bool],
    has_opened_seats: &mut bool,
) {
    let index = input.below(fixture.len());
    let player = fixture[index].session.local_players().next().unwrap_or_default();
    let machine = &mut fixture[index];
    match input.below(20) {
        0 => machine.set_links(link(60)),
        1 | 2 => machine.uplink.settings = any_link(input),
        3 | 4 => machine.downlink.settings = any_link(input),
        5 => machine.uplink.settings = dead_link(),
        6 => machine.downlink.settings = dead_link(),
        7 => machine.frame_us = input.pick(&[16_667, 7000, 33_333, 80_000, 1_000_000]),
        8 => machine.clock_skew_ppm = i32::from(input.any::<i8>()) * 150,
        9 => _ = machine.session.set_input_delay(input.below(10) as u32),
        10 => _ = machine.session.send_command(player, &vec![1; input.below(257)]),
        11 => {
            let object = object_of(machine.session.verified(), player);
            is_corrupted[index] |= machine.session.corrupt_verified(object, "Runner.score");
        }
        12 => fixture.freeze(index, input.pick(&[100, 700, 3000, 7000])),
        13 => machine.address += MAX_MACHINES as u64,
        14 => _ = machine.session.request_player(&[], &[]),
        15 => _ = machine.session.remove_player(player),
        16 | 17 => {
            let authority = &mut fixture[0].session;
            let waiting = authority.waiting_players().next().unwrap_or_default();
            match input.any() {
                true => *has_opened_seats |= authority.open_seat(waiting).is_ok(),
                false => _ = authority.remove_player(waiting),
            }
        }
        18 => culling::limit_prediction(&mut machine.session, &["runner"], input),
        _ if fixture.len() < MAX_MACHINES => add_client(fixture, input),
        _ => {}
    }
}

/// Mends every link and thaws every machine, and then sees that each player's press gets through.
fn heal(fixture: &mut MatchFixture, settings: &SessionSettings, has_opened_seats: bool) {
    for index in 0..fixture.len() {
        fixture[index].set_links(link(60));
        fixture[index].frame_us = fixture[index].frame_us.min(80_000);
        fixture.freeze(index, 0);
    }
    // One end may have dropped a connection that the other has yet to give up.
    fixture.run_ms(settings.drop_after_us / 1000 + 1000);
    let is_playing = |fixture: &MatchFixture, index: usize| {
        let mut players = fixture[index].session.local_players();
        fixture.phase(index) == Phase::Running
            && players.all(|player| fixture[0].session.verified().has_player(player))
    };
    fixture.run_until(20_000, |fixture| (0..fixture.len()).all(|index| is_playing(fixture, index)));
    fixture.stop_input();
    for index in 0..fixture.len() {
        if fixture[index].session.local_players().count() > 0 {
            let shots = fixture.runner(index).shots;
            // A seat that was given away has its earlier player's shots too.
            let fired = (0..fixture.len()).filter(|&other| other == index || has_opened_seats);
            let fired: u32 = fired.map(|other| fixture[other].callbacks.shots_fired).sum();
            assert!(shots <= fired, "a press was doubled");
            fixture.fire(index);
            fixture.run_until(5000, |fixture| fixture.runner(index).shots > shots);
        }
    }
}
