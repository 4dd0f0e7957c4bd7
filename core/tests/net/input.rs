//! Presses count once, held values last, and stand-ins are harmless.

use lockstride::math::Fx;
use lockstride::net::{InputContext, JoinRequest, LinkSettings, SessionCallbacks, SessionSettings};
use lockstride::schema;
use lockstride::session::{Session, VirtualMatch};
use lockstride::world::*;

use crate::forger::{self, Forger};
use crate::game::{self, Hand, MAX_BOOST, Pad, runner};
use crate::raw_peer::item;
use crate::table::{Table, dead_link, link};

/// A host with a player of its own, and one client.
fn host_and_client(link: LinkSettings) -> Table {
    let mut table = Table::new();
    table[0].session.add_player(&[]).unwrap();
    table.seat(1, link)
}

#[test]
fn from_20_to_500_frames_a_second_each_press_is_applied_once_and_held_movement_goes_as_far() {
    for frames_per_second in [20, 30, 59, 60, 61, 144, 500] {
        for index in [0, 1] {
            let mut table = host_and_client(link(80));
            table[index].frame_us = 1_000_000 / frames_per_second;
            table.run_ms(4000);

            table.pad(index).x = Axis::MAX;
            let frames = table[index].callbacks.frames + 2 * frames_per_second as u32;
            (0..25).for_each(|_| table.fire(index));
            table.run_until(3000, |table| table[index].callbacks.frames == frames);
            table.pad(index).x = Axis::ZERO;
            table.run_ms(1000);

            let state = table.runner(index);
            assert_eq!(state.shots, 25, "at {frames_per_second} frames a second");
            assert!(state.position.abs_diff(120) <= 1, "{} at {frames_per_second}", state.position);
            table.assert_clean_agreement();
        }
    }
}

#[test]
fn a_press_made_during_a_stall_is_not_lost() {
    let mut table = Table::new().seat(1, link(100));
    table[1].set_links(dead_link());
    table.run_until(1000, |table| table.stats(1).stalled_ticks > 0);
    for _ in 0..10 {
        table.fire(1);
        table.run_ms(300);
    }
    table[1].set_links(link(100));
    table.run_ms(2000);
    assert_eq!((table.runner(1).shots, table.stats(1).presses_applied), (10, 10));
    table.assert_clean_agreement();
}

#[test]
fn a_press_delivered_late_is_not_lost() {
    let mut table = Table::new().seat(1, link(100));
    table[1].uplink.settings = dead_link();
    (0..5).for_each(|_| table.fire(1));
    table.run_ms(300);
    assert_eq!(table.runner(1).shots, 0);
    table[1].uplink.settings = link(100);
    table.run_ms(1000);
    assert_eq!((table.runner(1).shots, table.stats(0).presses_dropped), (5, 0));
    table.assert_clean_agreement();
}

#[test]
fn a_late_press_stays_in_the_prediction_until_it_is_sealed_or_dropped() {
    for (outage_ms, shots_seen) in [(300, vec![2]), (2000, vec![2, 0])] {
        let mut table = Table::new().seat(1, link(100));
        table[1].uplink.settings = dead_link();
        (0..2).for_each(|_| table.fire(1));
        let mut seen = vec![];
        for duration_ms in [outage_ms, 1000] {
            table.watch_frames(1, duration_ms, |table| {
                seen.push(runner(table[1].session.predicted(), table.player(1)).shots);
            });
            table[1].uplink.settings = link(100);
        }
        seen.dedup();
        assert_eq!(seen, shots_seen);
    }
}

#[test]
fn a_press_over_half_a_second_late_is_dropped_and_counted() {
    let mut table = Table::new().seat(1, link(100));
    table[1].uplink.settings = dead_link();
    (0..5).for_each(|_| table.fire(1));
    table.run_ms(700);
    table[1].uplink.settings = link(100);
    table.run_ms(1000);
    assert_eq!((table.runner(1).shots, table.stats(0).presses_dropped), (0, 5));
    table.assert_clean_agreement();
}

#[test]
fn changing_the_input_delay_in_mid_match_neither_drops_nor_doubles_a_press() {
    let mut table = host_and_client(LinkSettings::new(80, 10, 5));
    for index in [0, 1] {
        table[index].callbacks = Hand::mashing(index as u64);
        for delay in [4, 0, 40, 39, 2, 60, 0] {
            table[index].session.set_input_delay(delay).unwrap();
            table.run_ms(2500);
            assert_eq!(table.stats(index).input_delay_ticks, delay);
        }
        table.rest();
        assert!(table.runner(index).shots > 80);
        assert_eq!(table.runner(index).shots, table[index].callbacks.shots_fired);
    }
    table.assert_clean_agreement();
}

#[test]
fn input_delay_holds_a_press_back_by_that_many_ticks() {
    let mut table = host_and_client(link(100));
    for index in [0, 1] {
        table[index].session.set_input_delay(6).unwrap();
        table.run_ms(5000);
        let (player, pressed_tick) = (table.player(index), table[index].session.predicted().tick());
        table.fire(index);
        table.run_until(500, |table| runner(table[index].session.predicted(), player).shots == 1);
        assert_eq!(table[index].session.predicted().tick(), pressed_tick + 1 + 6);
    }
}

#[test]
fn extrapolation_never_repeats_a_shot_and_goes_neutral_at_its_cap_while_keeping_the_aim() {
    let mut table = Table::new().seat(2, link(60));
    table[0].callbacks.diary = Some(vec![]);
    let aim = Angle::from_degrees(Fx::from_int(70));
    let held = Pad { x: Axis::MAX, aim, sprint: true, weapon: 2, ..Pad::default() };
    *table.pad(1) = held;
    table.fire(1);
    table[1].uplink.settings = dead_link();
    table.run_ms(1000);

    let player = table.player(1);
    let diary = table[0].callbacks.diary().iter().map(|(_, input)| input);
    let sealed: Vec<_> = diary.skip_while(|input| !input.get::<Pad>(player).fire.0).collect();
    assert!(sealed.len() > 40 && sealed[1..].iter().all(|input| input.is_stand_in(player)));
    assert!(
        sealed[1..=8].iter().all(|input| input.get::<Pad>(player) == Pad { sprint: false, ..held })
    );
    let neutral = Pad { aim, weapon: 2, ..Pad::default() };
    assert!(sealed[9..].iter().all(|input| input.get::<Pad>(player) == neutral));

    // Clients use the same rule, even one that never saw the last real input.
    let newcomer = table.join(link(60), Hand::default());
    table.wait_for_all();
    table.run_ms(500);
    let rollbacks = [2, newcomer].map(|index| table.stats(index).rollbacks);
    table.run_ms(1000);
    assert_eq!([2, newcomer].map(|index| table.stats(index).rollbacks), rollbacks);
    assert_eq!(runner(table[newcomer].session.predicted(), player).facing, aim);
}

#[test]
fn a_remote_player_who_holds_a_key_is_predicted_to_move_on_every_tick() {
    for (round_trip_ms, loss) in [(100, 0), (250, 0), (200, 20)] {
        let mut table = Table::new().seat(2, LinkSettings::new(round_trip_ms, 20, loss));
        table.pad(2).x = Axis::MAX;
        table.run_ms(1000);
        let player = table.player(2);
        table.watch_frames(1, 3000, |table| {
            let [predicted, verified] = [table[1].session.predicted(), table[1].session.verified()];
            let steps = runner(predicted, player).position - runner(verified, player).position;
            assert_eq!(steps as u64, predicted.tick() - verified.tick());
        });
    }
}

schema! {
    struct Menu { choice: u8, wide: i64, precise: Fx, many: [i32; 3] }
    struct Clerk {}
}

impl Input for Menu {
    const EXTRAPOLATE: bool = false;

    /// Would show if it ran twice on one value.
    fn sanitize(&mut self, _: PlayerId) {
        self.choice += 1;
    }
}

impl Behaviour for Clerk {
    type State = ();
    type Input = Menu;
}

#[test]
fn a_second_input_type_crosses_the_wire_exactly_is_sanitized_once_and_can_refuse_extrapolation() {
    fn menu(step: u64) -> Menu {
        let bits = lockstride::math::Rng::new(step).next_u64() >> (step % 64);
        let wide = [bits as i64, i64::MIN, i64::MAX, -1, 0][step as usize % 5];
        Menu {
            choice: 9,
            wide,
            precise: Fx::from_raw(!bits as i64),
            many: [bits as i32, 0, step as i32],
        }
    }

    #[derive(Default)]
    struct Typist {
        step: u64,
        real: Vec<Menu>,
        stand_ins: Vec<Menu>,
    }

    impl SessionCallbacks for Typist {
        fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
            self.step += 1;
            input.update(|value| *value = menu(self.step))
        }

        fn on_verified_tick(&mut self, input: &TickInput, world: &Snapshot) {
            for player in world.players() {
                let list =
                    if input.is_stand_in(player) { &mut self.stand_ins } else { &mut self.real };
                list.push(input.get(player));
            }
        }
    }

    let game = game::builder(1).prefab(Prefab::new("clerk").with(Clerk {}, ())).build().unwrap();
    let mut table =
        VirtualMatch::new(game::world(&game), &SessionSettings::default(), 1, Typist::default())
            .unwrap();
    table.add_client(JoinRequest::player(&[]), link(50), Typist::default()).unwrap();
    table.run_for(8_000_000).unwrap();
    table.machines_mut()[1].uplink.settings = dead_link();
    table.run_for(500_000).unwrap();
    for Typist { real, stand_ins, .. } in table.machines().iter().map(|machine| &machine.callbacks)
    {
        assert!(
            real.len() > 400
                && real
                    .iter()
                    .all(|&value| value == Menu { choice: 10, ..menu(value.many[2] as u64) })
        );
        assert!(stand_ins.len() > 15 && stand_ins.iter().all(|&value| value == Menu::default()));
    }
}

#[test]
fn an_out_of_range_input_from_a_modified_client_is_clamped_by_the_authority() {
    let mut forger = Forger::seated();
    let tick = forger.server.verified().tick() + 1;
    forger.send_records(&[forger::seek(tick), forger::input(&[Some(255)])]);
    forger.run_ticks(1);
    assert_eq!(runner(forger.server.verified(), forger.player).last_boost, MAX_BOOST);
}

#[test]
fn a_client_predicts_its_own_input_as_the_authority_will_clamp_it() {
    let mut table = Table::new().seat(1, link(100));
    let rollbacks = table.stats(1).rollbacks;
    *table.pad(1) = Pad { x: Axis::MAX, boost: 200, ..Pad::default() };
    table.run_ms(1000);
    assert_eq!((table.runner(1).last_boost, table.stats(1).rollbacks), (MAX_BOOST, rollbacks));
}

#[test]
fn nobody_can_send_input_for_another_player() {
    let mut forger = Forger::seated();
    let tick = forger.server.verified().tick() + 1;
    // Inputs carry no player, so a second one is just bytes past the end.
    forger.send_records(&[forger::seek(tick), forger::input(&[Some(1), Some(2)])]);
    forger.run_ticks(1);
    let world = forger.server.verified();
    assert_eq!(
        [forger.player, forger.victim].map(|player| runner(world, player).last_boost),
        [1, 0]
    );

    // A command names a place in the sender's own list, which has no second place.
    forger.send_records(&[item(forger::COMMAND, &[1, 42])]);
    forger.run_ticks(3);
    assert_eq!(runner(forger.server.verified(), forger.victim).commands, 0);
    assert!(!forger.server.verified().has_player(forger.player));

    let mut table = Table::new().seat(2, link(50));
    let other = table.player(2);
    assert!(table[1].session.send_command(other, &[]).is_err());
    assert!(table[0].session.send_command(other, &[]).is_err());
}

#[test]
fn a_held_key_wired_to_a_press_overflows_a_bounded_queue_and_is_counted() {
    let mut table = host_and_client(link(50));
    table[0].frame_us = 2000;
    (0..1000).for_each(|_| table.fire(0));
    table.run_ms(1200);
    let stats = table.stats(0);
    assert!(stats.presses_dropped > 0);
    assert_eq!((stats.presses_made, stats.presses_applied + stats.presses_dropped), (1000, 1000));
}

#[test]
fn an_input_that_the_sanitizer_fails_on_is_sealed_as_neutral_and_the_match_goes_on() {
    struct Superstitious;

    impl RawInput for Superstitious {
        fn sanitize(&self, _: PlayerId, input: &mut [u8]) -> Outcome {
            if input[0] == 13 { Err(SimError::failed("unlucky")) } else { Ok(()) }
        }
    }

    #[derive(Default)]
    struct Counter(u8, Vec<u8>);

    impl SessionCallbacks for Counter {
        fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
            self.0 += 1;
            input.bytes_mut(InputId::from_index(0)).unwrap()[0] = self.0;
            Ok(())
        }

        fn on_verified_tick(&mut self, input: &TickInput, _: &Snapshot) {
            self.1.push(input.input(PlayerId::from_seat(0))[0]);
        }
    }

    let mut builder = GameBuilder::new();
    builder.raw_input(Menu::schema(), InputSettings::default(), Superstitious);
    let world = game::world(&builder.build().unwrap());
    let mut session = Session::offline(world, &SessionSettings::default(), &[]).unwrap();
    let mut counter = Counter::default();
    let failures = (0..=3).filter(|frame| session.update(frame * 100_000, &mut counter).is_err());
    assert!(failures.eq([3]));
    session.update(300_000, &mut counter).unwrap();
    assert_eq!(counter.1[11..], [11, 12, 0, 14, 15, 16, 17]);
}
