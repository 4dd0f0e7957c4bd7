//! Presses count once, held values last, and stand-ins are harmless.

use lockstride::math::Fx;
use lockstride::net::{InputContext, JoinRequest, LinkSettings, SessionCallbacks, SessionSettings};
use lockstride::schema;
use lockstride::session::{Session, VirtualMatch};
use lockstride::world::*;
use support::game::{self, MAX_BOOST, Pad, TestPlayer, runner};
use support::match_fixture::{MatchFixture, dead_link, link};
use support::raw_peer::item;

use crate::mitm::{self, Mitm};

/// A host with a player of its own, and one client.
fn host_and_client(link: LinkSettings) -> MatchFixture {
    let mut fixture = MatchFixture::new();
    fixture[0].session.add_player(&[]).unwrap();
    fixture.with_players(1, link)
}

#[test]
fn from_20_to_500_frames_a_second_each_press_is_applied_once_and_held_movement_goes_as_far() {
    for frames_per_second in [20, 30, 59, 60, 61, 144, 500] {
        for index in [0, 1] {
            let mut fixture = host_and_client(link(80));
            fixture[index].frame_us = 1_000_000 / frames_per_second;
            fixture.run_ms(4000);

            fixture.pad(index).x = Axis::MAX;
            let frames = fixture[index].callbacks.frames + 2 * frames_per_second as u32;
            (0..25).for_each(|_| fixture.fire(index));
            fixture.run_until(3000, |fixture| fixture[index].callbacks.frames == frames);
            fixture.pad(index).x = Axis::ZERO;
            fixture.run_ms(1000);

            let state = fixture.runner(index);
            assert_eq!(state.shots, 25, "at {frames_per_second} frames a second");
            assert!(state.position.abs_diff(120) <= 1, "{} at {frames_per_second}", state.position);
            fixture.assert_clean_agreement();
        }
    }
}

#[test]
fn a_press_made_during_a_stall_is_not_lost() {
    let mut fixture = MatchFixture::new().with_players(1, link(100));
    fixture[1].set_links(dead_link());
    fixture.run_until(1000, |fixture| fixture.stats(1).stalled_ticks > 0);
    for _ in 0..10 {
        fixture.fire(1);
        fixture.run_ms(300);
    }
    fixture[1].set_links(link(100));
    fixture.run_ms(2000);
    assert_eq!((fixture.runner(1).shots, fixture.stats(1).presses_applied), (10, 10));
    fixture.assert_clean_agreement();
}

#[test]
fn a_press_delivered_late_is_not_lost() {
    let mut fixture = MatchFixture::new().with_players(1, link(100));
    fixture[1].uplink.settings = dead_link();
    (0..5).for_each(|_| fixture.fire(1));
    fixture.run_ms(300);
    assert_eq!(fixture.runner(1).shots, 0);
    fixture[1].uplink.settings = link(100);
    fixture.run_ms(1000);
    assert_eq!((fixture.runner(1).shots, fixture.stats(0).presses_dropped), (5, 0));
    fixture.assert_clean_agreement();
}

#[test]
fn a_late_press_stays_in_the_prediction_until_it_is_sealed_or_dropped() {
    for (outage_ms, shots_seen) in [(300, vec![2]), (2000, vec![2, 0])] {
        let mut fixture = MatchFixture::new().with_players(1, link(100));
        fixture[1].uplink.settings = dead_link();
        (0..2).for_each(|_| fixture.fire(1));
        let mut seen = vec![];
        for duration_ms in [outage_ms, 1000] {
            fixture.watch_frames(1, duration_ms, |fixture| {
                seen.push(runner(fixture[1].session.predicted(), fixture.player(1)).shots);
            });
            fixture[1].uplink.settings = link(100);
        }
        seen.dedup();
        assert_eq!(seen, shots_seen);
    }
}

#[test]
fn a_press_over_half_a_second_late_is_dropped_and_counted() {
    let mut fixture = MatchFixture::new().with_players(1, link(100));
    fixture[1].uplink.settings = dead_link();
    (0..5).for_each(|_| fixture.fire(1));
    fixture.run_ms(700);
    fixture[1].uplink.settings = link(100);
    fixture.run_ms(1000);
    assert_eq!((fixture.runner(1).shots, fixture.stats(0).presses_dropped), (0, 5));
    fixture.assert_clean_agreement();
}

#[test]
fn changing_the_input_delay_in_mid_match_neither_drops_nor_doubles_a_press() {
    let mut fixture = host_and_client(LinkSettings::new(80, 10, 5));
    for index in [0, 1] {
        fixture[index].callbacks = TestPlayer::mashing(index as u64);
        for delay in [4, 0, 40, 39, 2, 60, 0] {
            fixture[index].session.set_input_delay(delay).unwrap();
            fixture.run_ms(2500);
            assert_eq!(fixture.stats(index).input_delay_ticks, delay);
        }
        fixture.stop_input();
        assert!(fixture.runner(index).shots > 80);
        assert_eq!(fixture.runner(index).shots, fixture[index].callbacks.shots_fired);
    }
    fixture.assert_clean_agreement();
}

#[test]
fn input_delay_holds_a_press_back_by_that_many_ticks() {
    let mut fixture = host_and_client(link(100));
    for index in [0, 1] {
        fixture[index].session.set_input_delay(6).unwrap();
        fixture.run_ms(5000);
        let (player, pressed_tick) =
            (fixture.player(index), fixture[index].session.predicted().tick());
        fixture.fire(index);
        fixture.run_until(500, |fixture| {
            runner(fixture[index].session.predicted(), player).shots == 1
        });
        assert_eq!(fixture[index].session.predicted().tick(), pressed_tick + 1 + 6);
    }
}

#[test]
fn extrapolation_never_repeats_a_shot_and_goes_neutral_at_its_cap_while_keeping_the_aim() {
    let mut fixture = MatchFixture::new().with_players(2, link(60));
    fixture[0].callbacks.verified_log = Some(vec![]);
    let aim = Angle::from_degrees(Fx::from_int(70));
    let held = Pad { x: Axis::MAX, aim, sprint: true, weapon: 2, ..Pad::default() };
    *fixture.pad(1) = held;
    fixture.fire(1);
    fixture[1].uplink.settings = dead_link();
    fixture.run_ms(1000);

    let player = fixture.player(1);
    let verified_log = fixture[0].callbacks.verified_log().iter().map(|(_, input)| input);
    let sealed: Vec<_> =
        verified_log.skip_while(|input| !input.get::<Pad>(player).fire.0).collect();
    assert!(sealed.len() > 40 && sealed[1..].iter().all(|input| input.is_stand_in(player)));
    assert!(
        sealed[1..=8].iter().all(|input| input.get::<Pad>(player) == Pad { sprint: false, ..held })
    );
    let neutral = Pad { aim, weapon: 2, ..Pad::default() };
    assert!(sealed[9..].iter().all(|input| input.get::<Pad>(player) == neutral));

    // Clients use the same rule, even one that never saw the last real input.
    let newcomer = fixture.join(link(60), TestPlayer::default());
    fixture.wait_for_all();
    fixture.run_ms(500);
    let rollbacks = [2, newcomer].map(|index| fixture.stats(index).rollbacks);
    fixture.run_ms(1000);
    assert_eq!([2, newcomer].map(|index| fixture.stats(index).rollbacks), rollbacks);
    assert_eq!(runner(fixture[newcomer].session.predicted(), player).facing, aim);
}

#[test]
fn a_remote_player_who_holds_a_key_is_predicted_to_move_on_every_tick() {
    for (round_trip_ms, loss) in [(100, 0), (250, 0), (200, 20)] {
        let mut fixture =
            MatchFixture::new().with_players(2, LinkSettings::new(round_trip_ms, 20, loss));
        fixture.pad(2).x = Axis::MAX;
        fixture.run_ms(1000);
        let player = fixture.player(2);
        fixture.watch_frames(1, 3000, |fixture| {
            let [predicted, verified] =
                [fixture[1].session.predicted(), fixture[1].session.verified()];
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
    let mut fixture =
        VirtualMatch::new(game::world(&game), &SessionSettings::default(), 1, Typist::default())
            .unwrap();
    fixture.add_client(JoinRequest::player(&[]), link(50), Typist::default()).unwrap();
    fixture.run_for(8_000_000).unwrap();
    fixture.machines_mut()[1].uplink.settings = dead_link();
    fixture.run_for(500_000).unwrap();
    for Typist { real, stand_ins, .. } in
        fixture.machines().iter().map(|machine| &machine.callbacks)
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
    let mut mitm = Mitm::seated();
    let tick = mitm.server.verified().tick() + 1;
    mitm.send_records(&[mitm::seek(tick), mitm::input(&[Some(255)])]);
    mitm.run_ticks(1);
    assert_eq!(runner(mitm.server.verified(), mitm.player).last_boost, MAX_BOOST);
}

#[test]
fn a_client_predicts_its_own_input_as_the_authority_will_clamp_it() {
    let mut fixture = MatchFixture::new().with_players(1, link(100));
    let rollbacks = fixture.stats(1).rollbacks;
    *fixture.pad(1) = Pad { x: Axis::MAX, boost: 200, ..Pad::default() };
    fixture.run_ms(1000);
    assert_eq!((fixture.runner(1).last_boost, fixture.stats(1).rollbacks), (MAX_BOOST, rollbacks));
}

#[test]
fn nobody_can_send_input_for_another_player() {
    let mut mitm = Mitm::seated();
    let tick = mitm.server.verified().tick() + 1;
    // Inputs are for the listed players, so a second one is just bytes past the end.
    mitm.send_records(&[mitm::seek(tick), mitm::input(&[Some(1), Some(2)])]);
    mitm.run_ticks(1);
    let world = mitm.server.verified();
    assert_eq!([mitm.player, mitm.victim].map(|player| runner(world, player).last_boost), [1, 0]);

    // A command names a seat, and this one is the host's.
    mitm.send_records(&[item(mitm::COMMAND, &[0, 42])]);
    mitm.run_ticks(3);
    assert_eq!(runner(mitm.server.verified(), mitm.victim).commands, 0);
    assert!(!mitm.server.verified().has_player(mitm.player));

    let mut fixture = MatchFixture::new().with_players(2, link(50));
    let other = fixture.player(2);
    assert!(fixture[1].session.send_command(other, &[]).is_err());
    assert!(fixture[0].session.send_command(other, &[]).is_err());
}

#[test]
fn a_held_key_wired_to_a_press_overflows_a_bounded_queue_and_is_counted() {
    let mut fixture = host_and_client(link(50));
    fixture[0].frame_us = 2000;
    (0..1000).for_each(|_| fixture.fire(0));
    fixture.run_ms(1200);
    let stats = fixture.stats(0);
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
