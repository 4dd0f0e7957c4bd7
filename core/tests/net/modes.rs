//! One game offline, hosted, served and watched; bots, commands and misuse.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use lockstride::collision::{Filter, LevelBuilder, Shape, Space, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::net::{
    InputContext, JoinRequest, LinkSettings, Phase, SessionCallbacks, SessionError, SessionSettings,
};
use lockstride::schema;
use lockstride::session::{Session, VirtualMatch};
use lockstride::world::*;

use crate::game::{self, Hand, Pad, runner};
use crate::table::{Table, dead_link, link, settings};

fn offline(game: &Game) -> Session {
    Session::offline(game::world(game), &SessionSettings::default(), b"Z").unwrap()
}

#[test]
fn an_offline_session_samples_each_frame_and_simulates_each_tick() {
    let mut session = offline(&game::game());
    let mut hand =
        Hand { pad: Pad { x: Axis::MAX, fire: Press(true), ..Pad::default() }, ..Hand::default() };
    (0..=250).for_each(|frame| session.update(5_000_000 + frame * 4000, &mut hand).unwrap());
    let state = runner(session.predicted(), session.local_players().next().unwrap());
    // The player joins in tick 1, and its object first simulates in tick 2.
    assert_eq!((session.verified().tick(), hand.frames, hand.ticks), (60, 251, 59));
    assert_eq!((state.position, state.shots, state.name), (59, 1, b'Z'));
    assert!(session.poll_transmit().is_none());

    session.handle_datagram(0, 1, b"hello");
    assert_eq!(session.stats().packets_rejected, 1);
    session.end_match().unwrap();
    session.update(9_000_000, &mut hand).unwrap();
    assert_eq!((session.phase(), session.verified().tick()), (Phase::Ended, 60));
}

#[test]
fn a_clock_that_jumps_or_goes_back_costs_bounded_work() {
    let mut session = offline(&game::game());
    for (now_us, tick) in
        [(100, 0), (0, 0), (3_600_000_000, 15), (5, 15), (u64::MAX, 30), (u64::MAX, 30)]
    {
        session.update(now_us, &mut ()).unwrap();
        assert_eq!(session.verified().tick(), tick);
    }
}

#[test]
fn a_saved_world_carries_on_with_its_players_and_bots() {
    let mut session = offline(&game::game());
    let bot = session.add_bot(&[]).unwrap();
    let mut hand = Hand { pad: Pad { x: Axis::MAX, ..Pad::default() }, ..Hand::default() };
    (0..=10).for_each(|frame| session.update(frame * 100_000, &mut hand).unwrap());
    let mut again =
        Session::offline(World::from_snapshot(session.verified()), session.settings(), &[])
            .unwrap();
    (0..=10).for_each(|frame| again.update(frame * 100_000, &mut hand).unwrap());
    assert!(again.local_players().eq(session.local_players()) && again.verified().is_bot(bot));
    assert!(
        again.verified().players().map(|id| runner(again.verified(), id).position).eq([119; 2])
    );
}

#[test]
fn a_host_its_bots_a_client_and_a_spectator_play_one_match() {
    let mut table = Table::new();
    table[0].callbacks = Hand::mashing(0);
    let host = table[0].session.add_player(&[]).unwrap();
    let bot = table[0].session.add_bot(&[]).unwrap();
    table.join(LinkSettings::new(100, 20, 5), Hand::mashing(1));
    let spectator = table.watch(LinkSettings::new(100, 20, 5));
    table.run_ms(5000);
    table.rest();
    table.assert_clean_agreement();

    let world = table[spectator].session.verified();
    assert!(world.players().count() == 3 && world.is_bot(bot) && !world.is_bot(host));
    assert_eq!(
        runner(world, host).shots + runner(world, bot).shots,
        table[0].callbacks.shots_fired
    );
    assert!(table[0].session.local_players().eq([host]));
    assert_eq!((table[spectator].callbacks.frames, table.stats(spectator).rollbacks), (0, 0));
}

#[test]
fn input_callbacks_and_cameras_can_query_the_predicted_world() {
    fn height(space: &Space) -> Option<Fx> {
        let hit = space.cast_ray(
            Vec3::UP * Fx::from_int(5),
            -Vec3::UP,
            Fx::from_int(9),
            Filter::default(),
        );
        hit.map(|hit| hit.distance)
    }

    struct Lookout(Option<Fx>);

    impl SessionCallbacks for Lookout {
        fn get_final_input(&mut self, input: &mut InputContext) -> Outcome {
            self.0 = height(input.space());
            Ok(())
        }
    }

    let mut level = LevelBuilder::new();
    let floor = Shape::cuboid(Vec3::new(Fx::ONE, Fx::from_int(2), Fx::ONE)).unwrap();
    level.add(&floor, Pose::IDENTITY, Surface::default()).unwrap();
    let world = game::world(&game::builder(1).level(level.build()).build().unwrap());
    let mut table =
        VirtualMatch::new(world, &SessionSettings::default(), 1, Lookout(None)).unwrap();
    table.machines_mut()[0].session.add_bot(&[]).unwrap();
    table.add_client(JoinRequest::player(&[]), link(50), Lookout(None)).unwrap();
    table.run_for(1_000_000).unwrap();
    for machine in table.machines_mut() {
        for distance in [machine.callbacks.0, height(machine.session.space())] {
            assert!((distance.unwrap() - Fx::from_int(4)).abs() < Fx::from_ratio(1, 1000));
        }
    }
}

#[test]
fn a_spectator_sees_verified_ticks_at_an_even_pace_through_jitter() {
    let mut table = Table::new().seat(1, link(50));
    let spectator = table.watch(LinkSettings::new(100, 60, 3));
    table[spectator].frame_us = 5000;
    table.run_ms(5000);
    let (mut previous, mut frames_since) = (table.tick(spectator), 0);
    table.watch_frames(spectator, 10_000, |table| {
        let tick = table.tick(spectator);
        frames_since = if tick == previous { frames_since + 1 } else { 0 };
        assert!(tick - previous <= 1 && frames_since <= 4 && table.tick(0) - tick < 12);
        assert_eq!(table[spectator].session.predicted().tick(), tick);
        previous = tick;
    });
}

#[test]
fn commands_are_sealed_once_each_in_order_through_loss_and_reconnects_and_are_not_predicted() {
    let impatient = settings(|settings| settings.drop_after_us = 1_000_000);
    let lossy = LinkSettings::new(100, 40, 25);
    let mut table = Table::with(game::world(&game::game()), &impatient, 3).seat(1, lossy);
    table[0].callbacks.diary = Some(vec![]);
    let (player, mut sent) = (table.player(1), vec![]);
    for round in 0..12 {
        // Losing only the way back leaves commands that arrived but were never acknowledged.
        table[1].downlink.settings = if round % 3 == 0 { lossy } else { dead_link() };
        table[1].uplink.settings = if round % 3 == 1 { dead_link() } else { lossy };
        table.watch_frames(1, 1200, |table| {
            let command = [sent.len() as u8].repeat(sent.len() % 257);
            match table[1].session.send_command(player, &command) {
                Ok(()) => sent.push(command),
                Err(error) => assert_eq!(error, SessionError::TooManyCommands),
            }
            let [predicted, verified] = [table[1].session.predicted(), table[1].session.verified()];
            assert_eq!(runner(predicted, player).commands, runner(verified, player).commands);
        });
        table[1].set_links(lossy);
        table.run_ms(2500);
    }
    let sealed = table[0].callbacks.diary().iter().flat_map(|(_, input)| input.commands());
    assert!(sent.len() > 300 && table.stats(1).reconnects >= 8);
    assert!(sealed.map(|(_, command)| command).eq(&sent));
    table.assert_clean_agreement();
}

#[test]
fn a_tick_larger_than_a_packet_arrives() {
    let mut table = Table::new().seat(1, LinkSettings::new(100, 20, 10));
    let bots: Vec<_> = (0..40).map(|_| table[0].session.add_bot(&[7; 512]).unwrap()).collect();
    bots.iter().for_each(|&bot| table[0].session.send_command(bot, &[1; 256]).unwrap());
    table.run_ms(1000);
    assert!(bots.iter().all(|&bot| runner(table[1].session.verified(), bot).commands == 1));
    assert!(table.stats(0).largest_packet <= 1200);
    table.assert_clean_agreement();
}

schema! {
    struct Fuse {}
}

impl Behaviour for Fuse {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let probe = sim.resource::<Arc<Probe>>().unwrap();
        probe.ticks.fetch_add(1, Relaxed);
        Ok(())
    }
}

#[derive(Default)]
struct Probe {
    ticks: AtomicU32,
}

struct LightFuse;

impl Rules for LightFuse {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        sim.create(PrefabId::named("fuse"), Pose::IDENTITY).map(drop)
    }
}

/// The same game each time, with a probe of its own that counts ticks.
fn probed_game() -> (Game, Arc<Probe>) {
    let probe = Arc::new(Probe::default());
    let mut builder = game::builder(1);
    builder.prefab(Prefab::new("fuse").with(Fuse {}, ())).rules(LightFuse).resource(probe.clone());
    (builder.build().unwrap(), probe)
}

fn probed_table(round_trip_ms: u32) -> (Table, [Arc<Probe>; 2]) {
    let [(hosted, first), (joined, second)] = [probed_game(), probed_game()];
    let mut table = Table::with(game::world(&hosted), &SessionSettings::default(), 1);
    table[0].session.add_player(&[]).unwrap();
    table[0].callbacks = Hand::mashing(0);
    let (request, link) = (JoinRequest::player(&[]), link(round_trip_ms));
    table
        .0
        .add_client_with(&joined, &SessionSettings::default(), request, link, Hand::mashing(1))
        .unwrap();
    table.run_ms(3000);
    (table, [first, second])
}

#[test]
fn a_frame_that_rolls_back_n_ticks_steps_n_plus_one_and_the_authority_steps_each_once() {
    let (mut table, probes) = probed_table(100);
    let progress = |table: &Table| [table.tick(1), table[1].session.predicted().tick()];
    let (mut before, mut steps) = (progress(&table), probes[1].ticks.load(Relaxed));
    table.watch_frames(1, 2000, |table| {
        let stepped = probes[1].ticks.load(Relaxed) - steps;
        assert_eq!(u64::from(stepped), progress(table)[1] - before[0]);
        (before, steps) = (progress(table), steps + stepped);
    });
    assert_eq!(u64::from(probes[0].ticks.load(Relaxed)), table.tick(0));
}

#[test]
fn an_impatient_authority_still_waits_out_a_clients_input_delay_at_the_end() {
    let impatient = settings(|it| (it.drop_after_us, it.hold_seat_us) = (1_000_000, 0));
    let mut table = Table::with(game::world(&game::game()), &impatient, 1).seat(1, link(50));
    table[1].session.set_input_delay(100).unwrap();
    table.run_ms(4000);
    assert!(table.tick(0) - table.tick(1) > 60, "the client is over a second behind");
    table.assert_clean_agreement();
}

#[test]
fn misuse_is_refused_by_name() {
    fn assert_send<T: Send>() {}
    assert_send::<Session>();

    let game = game::game();
    let start =
        |settings| Session::offline(game::world(&game), &settings, &[]).err().unwrap().to_string();
    assert_eq!(
        start(settings(|it| it.max_packet_bytes = 64)),
        "`max_packet_bytes` is 64, but must be from 400 to 16384"
    );
    assert!(start(settings(|it| it.hash_interval_ticks = 0)).contains("hash_interval_ticks"));
    assert!(start(settings(|it| it.max_players = 65)).contains("max_players"));
    let long = Session::client(
        &game,
        &SessionSettings::default(),
        [0; 16],
        0,
        JoinRequest::player(&[0; 513]),
    );
    assert_eq!(
        long.err().unwrap().to_string(),
        "the join payload is 513 bytes long, but at most 512 fit"
    );

    let mut table = Table::new().seat(1, link(50));
    let player = table.player(1);
    assert_eq!(table[1].session.add_bot(&[]), Err(SessionError::NotAuthority));
    assert_eq!(table[1].session.end_match(), Err(SessionError::NotAuthority));
    assert!(matches!(
        table[1].session.send_command(player, &[0; 257]),
        Err(SessionError::TooLong { .. })
    ));
    assert!(table[1].session.set_input_delay(121).is_err());
    assert!(!table[1].session.corrupt_verified(ObjectId::NONE, "Runner.score"));
    assert_eq!(table[0].session.remove_player(player), Err(SessionError::UnknownPlayer(player)));
    assert_eq!(table[0].session.remove_peer(9, ""), Err(SessionError::UnknownPeer(9)));
    assert_eq!(std::iter::from_fn(|| table[0].session.add_bot(&[]).ok()).count(), 63);
    assert_eq!(table[0].session.add_bot(&[]), Err(SessionError::Full));
    table.assert_clean_agreement();
    assert_eq!(table[1].session.send_command(player, &[]), Err(SessionError::Over));
}

#[test]
fn a_game_without_input_can_be_played_and_says_so_if_given_some() {
    let mut table = Table::with(
        game::world(&GameBuilder::new().build().unwrap()),
        &SessionSettings::default(),
        1,
    );
    table.watch(link(50));
    table.join(link(50), Hand::default());
    let error = table.0.run_for(1_000_000).unwrap_err().to_string();
    assert!(error.contains("no behaviour has `net::game::Pad` as its INPUT"), "{error}");

    let world = game::world(table[0].session.verified().game());
    let mut quiet = VirtualMatch::new(world, &SessionSettings::default(), 1, ()).unwrap();
    quiet.add_client(JoinRequest::player(&[]), link(50), ()).unwrap();
    quiet.run_for(2_000_000).unwrap();
    assert!(
        quiet.finish().unwrap() && quiet.machines()[1].session.verified().players().count() == 1
    );
}
