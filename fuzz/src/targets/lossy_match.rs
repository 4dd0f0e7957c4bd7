//! A whole match under any link faults, freezes, skewed clocks, new addresses and planted desyncs.
//! Once the links heal, everybody plays again and ends on one hash, and every machine's recording opens.

use lockstride::math::Fx;
use lockstride::net::{LinkSettings, Phase, SessionSettings};
use lockstride::replay::{RecordSettings, Replay};

use crate::dice::Dice;
use crate::game::{self, Hand, object_of};
use crate::random_seeds;
use crate::table::{Table, dead_link, link, settings};

const MAX_MACHINES: usize = 5;
const MAX_FAULTY_US: u64 = 12_000_000;
const MAX_STRIKES: usize = 100;

pub fn run(input: &[u8]) -> bool {
    let dice = &mut Dice::new(input);
    let game = game::builder(1).tick_rate(dice.pick(&[10, 20, 30, 60])).build().unwrap();
    let settings = any_settings(dice);
    let mut table = Table::with(game::world(&game), &settings, dice.any::<u8>().into());
    if dice.any() {
        table[0].callbacks = Hand::mashing(0);
        table[0].session.add_player(&[]).unwrap();
    }
    record(&mut table, 0);
    add_client(&mut table, dice);

    let mut verified_ticks = [0; MAX_MACHINES];
    let mut is_corrupted = [false; MAX_MACHINES];
    for _ in 0..MAX_STRIKES {
        if dice.is_empty() || table.0.now_us() > MAX_FAULTY_US {
            break;
        }
        strike(&mut table, dice, &mut is_corrupted);
        let deadline_us = table.0.now_us() + dice.pick(&[0, 30, 100, 300, 1000]) * 1000;
        while let Some(index) = table.0.step_until(deadline_us).unwrap() {
            let tick = table.tick(index);
            assert!(tick >= verified_ticks[index] && tick <= table.tick(0));
            assert!(table[index].session.predicted().tick() >= tick);
            verified_ticks[index] = tick;
        }
    }
    heal(&mut table, &settings);
    table.assert_agreement();

    for (index, is_corrupted) in is_corrupted.into_iter().enumerate().take(table.len()) {
        let stats = table.stats(index);
        assert!(stats.largest_packet <= u64::from(settings.max_packet_bytes));
        assert!(is_corrupted || stats.desyncs == 0, "machine {index} desynced by itself");
        let replay = Replay::from_bytes(table[index].session.poll_recording(usize::MAX).unwrap());
        let verdict = replay.unwrap().verify(&game).unwrap();
        assert_eq!(verdict.hash, table[0].session.verified().hash(), "machine {index}");
        assert!(is_corrupted || verdict.first_mismatch.is_none(), "machine {index}: {verdict:?}");
    }
    true
}

pub fn seeds() -> Vec<Vec<u8>> {
    random_seeds(12, 160)
}

fn any_settings(dice: &mut Dice) -> SessionSettings {
    settings(|it| {
        (it.max_repairs, it.connect_timeout_us) = (1000, u64::MAX);
        it.max_packet_bytes = dice.pick(&[1200, 400]);
        it.hash_interval_ticks = dice.pick(&[15, 1]);
        it.max_prediction_us = dice.pick(&[500_000, 100_000, 0]);
        it.snapshot_bytes_per_second = dice.pick(&[512 << 10, 2048]);
        it.drop_after_us = dice.pick(&[1_000_000, 2_000_000, 5_000_000]);
        it.hold_seat_us = dice.pick(&[30_000_000, 1_000_000, 0]);
    })
}

fn any_link(dice: &mut Dice) -> LinkSettings {
    let round_trip_ms = dice.pick(&[0, 30, 100, 300, 1500]);
    let mut link = LinkSettings::new(round_trip_ms, dice.pick(&[0, 20, 200]), 0);
    let mut chance = || Fx::from_ratio(dice.pick(&[0, 0, 0, 2, 10, 30, 60, 90]), 100);
    (link.loss, link.repeat, link.reorder, link.damage) = (chance(), chance(), chance(), chance());
    link.reorder_us = dice.pick(&[50_000, 500_000, 8_000_000]);
    link.bits_per_second = dice.pick(&[0, 0, 0, 1_000_000, 100_000, 20_000]);
    link.queue_bytes = dice.pick(&[8000, 1]);
    link
}

fn record(table: &mut Table, index: usize) {
    table[index].session.start_recording(&RecordSettings::default()).unwrap();
}

fn add_client(table: &mut Table, dice: &mut Dice) {
    let index = match dice.below(4) {
        3 => table.watch(any_link(dice)),
        seed => table.join(any_link(dice), Hand::mashing(seed as u64)),
    };
    record(table, index);
}

fn strike(table: &mut Table, dice: &mut Dice, is_corrupted: &mut [bool]) {
    let index = dice.below(table.len());
    let player = table[index].session.local_players().next().unwrap_or_default();
    let machine = &mut table[index];
    match dice.below(15) {
        0 => machine.set_links(link(60)),
        1 | 2 => machine.uplink.settings = any_link(dice),
        3 | 4 => machine.downlink.settings = any_link(dice),
        5 => machine.uplink.settings = dead_link(),
        6 => machine.downlink.settings = dead_link(),
        7 => machine.frame_us = dice.pick(&[16_667, 7000, 33_333, 80_000, 1_000_000]),
        8 => machine.clock_skew_ppm = i32::from(dice.any::<i8>()) * 150,
        9 => _ = machine.session.set_input_delay(dice.below(10) as u32),
        10 => _ = machine.session.send_command(player, &vec![1; dice.below(257)]),
        11 => {
            let object = object_of(machine.session.verified(), player);
            is_corrupted[index] |= machine.session.corrupt_verified(object, "Runner.score");
        }
        12 => table.freeze(index, dice.pick(&[100, 700, 3000, 7000])),
        13 => machine.address += MAX_MACHINES as u64,
        _ if table.len() < MAX_MACHINES => add_client(table, dice),
        _ => {}
    }
}

/// Mends every link and thaws every machine, and then sees that each player's press gets through.
fn heal(table: &mut Table, settings: &SessionSettings) {
    for index in 0..table.len() {
        table[index].set_links(link(60));
        table[index].frame_us = table[index].frame_us.min(80_000);
        table.freeze(index, 0);
    }
    // One end may have dropped a connection that the other has yet to give up.
    table.run_ms(settings.drop_after_us / 1000 + 1000);
    let is_playing = |table: &Table, index: usize| {
        let mut players = table[index].session.local_players();
        table.phase(index) == Phase::Running
            && players.all(|player| table[0].session.verified().has_player(player))
    };
    table.run_until(20_000, |table| (0..table.len()).all(|index| is_playing(table, index)));
    table.rest();
    for index in 0..table.len() {
        if table[index].session.local_players().count() > 0 {
            let shots = table.runner(index).shots;
            assert!(shots <= table[index].callbacks.shots_fired, "a press was doubled");
            table.fire(index);
            table.run_until(5000, |table| table.runner(index).shots > shots);
        }
    }
}
