//! Matches that go on from a save: whose each seat is, and what the game can do with those that wait.

use lockstride::net::*;
use lockstride::replay::{RecordSettings, Replay};
use lockstride::session::Session;
use lockstride::world::*;
use support::game::{self, TestPlayer, object_of, runner};
use support::match_fixture::{MatchFixture, dead_link, link, settings};

const KEY: PrivateKey = PrivateKey([0x33; 32]);
const SEATS: [PlayerId; 4] = [
    PlayerId::from_seat(0),
    PlayerId::from_seat(1),
    PlayerId::from_seat(2),
    PlayerId::from_seat(3),
];

fn load(save: &[u8]) -> World {
    World::from_snapshot(&Snapshot::from_bytes(&game::game(), save).unwrap())
}

fn join(fixture: &mut MatchFixture, name: &[u8], ticket: Option<Ticket>) -> usize {
    let mut request = JoinRequest::player(name);
    request.ticket = ticket;
    let index = fixture.0.add_client(request, link(50), TestPlayer::default()).unwrap();
    fixture.run_until(5000, |it| matches!(it.phase(index), Phase::Running | Phase::Closed));
    fixture.run_ms(200);
    index
}

fn waiting(fixture: &MatchFixture) -> Vec<PlayerId> {
    fixture[0].session.waiting_players().collect()
}

/// Ada hosts, and Bob and Cy join. Gives each one's save and ticket.
fn first_evening() -> ([Vec<u8>; 3], [Option<Ticket>; 3]) {
    let mut fixture = MatchFixture::new();
    fixture[0].session.add_player(b"A").unwrap();
    [b"B", b"C"].into_iter().for_each(|name| _ = join(&mut fixture, name, None));
    let sessions = [0, 1, 2].map(|index| &fixture[index].session);
    (sessions.map(|it| it.verified().to_bytes()), sessions.map(Session::ticket))
}

fn serve(save: &[u8], change: impl FnOnce(&mut SessionSettings)) -> MatchFixture {
    MatchFixture::with(load(save), &settings(change), 99)
}

fn host(save: &[u8], ticket: Option<Ticket>) -> MatchFixture {
    let (mut fixture, settings) = (serve(save, |_| {}), settings(|it| it.ticket = ticket));
    fixture[0].session = Session::host(load(save), &settings, [7; 16], b"H").unwrap();
    fixture
}

/// Three players with no owners, as in a save of release 0.1.0.
fn ownerless_save() -> Vec<u8> {
    let (mut world, mut input) = (game::world(&game::game()), TickInput::new(&game::game()));
    SEATS.iter().zip([b"A", b"B", b"C"]).for_each(|(&seat, name)| input.join(seat, false, name));
    world.step(&input).unwrap();
    world.to_bytes()
}

#[test]
fn the_seats_of_a_save_wait_on_a_full_server_until_their_owners_come_in_any_order() {
    let (saves, tickets) = first_evening();
    let mut fixture = serve(&saves[1], |it| it.max_players = 3);
    fixture[0].callbacks.password = Some(b"a new password");
    fixture.run_ms(40_000);
    assert_eq!(
        (fixture[0].session.local_players().count(), waiting(&fixture)),
        (0, SEATS[..3].to_vec())
    );
    let stranger = join(&mut fixture, b"Xa new password", Some(Ticket([1; 16])));
    assert_eq!(fixture.cause(stranger), Some(Cause::Full));
    for seat in [2, 0, 1] {
        let index = join(&mut fixture, b"?", tickets[seat]);
        assert_eq!(fixture.notices(index), [Notice::Connected { peer: 0, resumed: true }]);
        assert_eq!(
            (fixture.player(index), fixture[index].session.ticket()),
            (SEATS[seat], tickets[seat])
        );
        let object = |world: &Snapshot| object_of(world, SEATS[seat]);
        assert_eq!(object(fixture[index].session.predicted()), object(&load(&saves[0])));
        fixture.fire(index);
        fixture.run_ms(200);
        assert_eq!((fixture.runner(index).name, fixture.runner(index).shots), (b"ABC"[seat], 1));
    }
    assert!(waiting(&fixture).is_empty() && fixture.0.finish().unwrap());
}

#[test]
fn any_friend_can_host_any_friends_save_evening_after_evening() {
    let (saves, tickets) = first_evening();
    let mut save = saves[1].clone();
    for hosting in [2, 1, 0] {
        let mut fixture = host(&save, tickets[hosting]);
        assert!(fixture[0].session.local_players().eq([SEATS[hosting]]));
        for seat in (0..3).filter(|&seat| seat != hosting) {
            let index = join(&mut fixture, b"?", tickets[seat]);
            assert_eq!(
                (fixture.player(index), fixture.runner(index).name),
                (SEATS[seat], b"ABC"[seat])
            );
            save = fixture[index].session.predicted().to_bytes();
        }
        fixture.assert_clean_agreement();
    }
}

#[test]
fn a_host_with_no_ticket_is_the_one_who_saved_and_a_new_friend_gets_a_new_seat() {
    let (saves, tickets) = first_evening();
    for seat in 0..3 {
        let mut fixture = host(&saves[seat], None);
        assert!(fixture[0].session.local_players().eq([SEATS[seat]]));
        let (save, ticket) =
            (fixture[0].session.verified().to_bytes(), fixture[0].session.ticket());
        assert!(host(&save, ticket)[0].session.local_players().eq([SEATS[seat]]));
        let twin = join(&mut fixture, b"?", ticket);
        assert!(fixture[twin].session.close_reason().unwrap().detail.contains("same ticket"));
        let friend = join(&mut fixture, b"?", tickets[(seat + 1) % 3]);
        assert_eq!(fixture.player(friend), SEATS[(seat + 1) % 3]);
    }
    let fixture = host(&saves[0], Some(Ticket([5; 16])));
    assert_eq!((fixture.player(0), waiting(&fixture)), (SEATS[3], SEATS[..3].to_vec()));
}

#[test]
fn nothing_in_a_save_is_a_ticket_and_the_owners_are_in_no_hash() {
    let (saves, tickets) = first_evening();
    let owners = saves[0].windows(4).position(|tag| tag == b"SEAT").unwrap();
    for ticket in tickets {
        assert!(saves.iter().all(|save| save.windows(16).all(|it| it != ticket.unwrap().0)));
    }
    let mut fixture = serve(&saves[0], |_| {});
    for guess in saves[0][owners..][..176].windows(16).step_by(4) {
        let index = join(&mut fixture, b"X", Some(Ticket(guess.try_into().unwrap())));
        assert_eq!(waiting(&fixture), SEATS[..3]);
        fixture[index].session.close();
    }
    let hash = |entropy| {
        let settings = SessionSettings::default();
        let mut host =
            Session::host(game::world(&game::game()), &settings, [entropy; 16], b"A").unwrap();
        (0..2).for_each(|frame| host.update(frame * 100_000, &mut ()).unwrap());
        (host.verified().players().count(), host.verified().hash())
    };
    assert!(hash(1) == hash(2) && hash(1).0 == 1);
}

#[test]
fn players_who_pass_a_ticket_of_zeros_each_get_one_of_their_own() {
    let mut fixture = MatchFixture::new();
    let both = [b"A", b"B"].map(|name| join(&mut fixture, name, Some(Ticket([0; 16]))));
    assert_eq!(both.map(|index| fixture.player(index)), SEATS[..2]);
    fixture.assert_clean_agreement();
}

#[test]
fn an_offline_evening_plays_its_own_seat_and_keeps_the_others_for_their_owners() {
    let (saves, tickets) = first_evening();
    for (save, ticket) in [(&saves[1], None), (&saves[0], tickets[1])] {
        let mut alone =
            Session::offline(load(save), &settings(|it| it.ticket = ticket), b"?").unwrap();
        let mut player = TestPlayer::mashing(1);
        (0..20).for_each(|frame| alone.update(frame * 100_000, &mut player).unwrap());
        let shots = SEATS[..3].iter().map(|&seat| runner(alone.verified(), seat).shots > 0);
        assert!(alone.local_players().eq([SEATS[1]]) && shots.eq([false, true, false]));

        let mut fixture = serve(&alone.verified().to_bytes(), |_| {});
        for seat in 0..3 {
            let index = join(&mut fixture, b"?", tickets[seat]);
            assert_eq!(fixture.player(index), SEATS[seat]);
        }
    }
}

#[test]
fn seats_with_no_owner_go_to_those_who_come_first_or_whom_admit_chooses_and_are_then_theirs() {
    let save = ownerless_save();
    let alone = Session::offline(load(&save), &SessionSettings::default(), &[]).unwrap();
    assert!(alone.local_players().eq(SEATS[..3].iter().copied()));
    assert_eq!(waiting(&serve(&save, |_| {})), SEATS[..3]);

    let mut fixture = host(&save, None);
    assert!(fixture[0].session.local_players().eq([SEATS[0]]));
    fixture[0].callbacks.gives_seats = Some(vec![SEATS[2]]);
    let cy = join(&mut fixture, b"c", None);
    let late = join(&mut fixture, b"x", None);
    assert!(fixture[late].session.close_reason().unwrap().detail.contains("not waiting"));
    fixture[0].callbacks.gives_seats = None;
    let bob = join(&mut fixture, b"b", None);
    assert_eq!(
        [0, bob, cy].map(|it| (fixture.player(it), fixture.runner(it).name)),
        [(SEATS[0], b'H'), (SEATS[1], b'b'), (SEATS[2], b'c')]
    );

    let mut next = serve(&fixture[cy].session.verified().to_bytes(), |_| {});
    for index in [bob, cy, 0] {
        let again = join(&mut next, b"?", fixture[index].session.ticket());
        assert_eq!(next.player(again), fixture.player(index));
    }
}

#[test]
fn a_seat_can_go_to_a_newcomer_or_a_bot_or_be_freed_and_a_replay_follows() {
    let (saves, tickets) = first_evening();
    let mut fixture = serve(&saves[0], |_| {});
    fixture[0].session.start_recording(&RecordSettings::default()).unwrap();
    fixture[0].callbacks = TestPlayer::mashing(1);
    let watcher = fixture.spectate(link(50));
    fixture.wait_for_all();
    fixture[0].session.open_seat(SEATS[0]).unwrap();
    fixture[0].session.give_to_bot(SEATS[1], b"R").unwrap();
    fixture[0].session.remove_player(SEATS[2]).unwrap();
    let newcomer = join(&mut fixture, b"N", None);
    fixture.run_ms(1000);
    let world = fixture[watcher].session.verified();
    assert!(world.players().eq([SEATS[0], SEATS[1]]) && world.is_bot(SEATS[1]));
    assert!(runner(world, SEATS[1]).name == b'R' && runner(world, SEATS[1]).shots > 0);
    assert_eq!((fixture.player(newcomer), runner(world, SEATS[0]).name), (SEATS[0], b'N'));
    assert_eq!(object_of(world, SEATS[0]), object_of(&load(&saves[0]), SEATS[0]));
    let mut next = serve(&world.to_bytes(), |_| {});
    let taken = SessionError::NotWaiting(SEATS[0]);
    assert_eq!(fixture[0].session.open_seat(SEATS[0]), Err(taken.clone()));
    assert_eq!(fixture[0].session.give_to_bot(SEATS[0], &[]), Err(taken));
    assert!(fixture[0].session.remove_player(SEATS[0]).is_err());

    for fixture in [&mut fixture, &mut next] {
        let [ada, bob] = [0, 1].map(|seat| join(fixture, b"?", tickets[seat]));
        assert_eq!([ada, bob].map(|index| fixture.player(index)), [SEATS[2], SEATS[1]]);
        let shots = fixture.runner(bob).shots;
        fixture.run_ms(500);
        assert!(
            !fixture[0].session.verified().is_bot(SEATS[1]) && fixture.runner(bob).shots == shots
        );
        fixture.assert_clean_agreement();
    }
    let replay =
        Replay::from_bytes(fixture[0].session.poll_recording(usize::MAX).unwrap().to_vec())
            .unwrap();
    let mut playback =
        Session::playback(&game::game(), &SessionSettings::default(), &replay).unwrap();
    (0..100).for_each(|frame| playback.update(frame * 200_000, &mut ()).unwrap());
    assert_eq!(
        (playback.poll_notice(), playback.verified().hash()),
        (None, fixture[0].session.verified().hash())
    );
}

#[test]
fn a_join_that_is_broken_off_leaves_the_seat_to_its_owner() {
    let (saves, tickets) = first_evening();
    let mut fixture = serve(&saves[0], |_| {});
    fixture[0].session.open_seat(SEATS[1]).unwrap();
    for ticket in [None, tickets[1]] {
        let mut request = JoinRequest::player(b"X");
        request.ticket = ticket;
        let index = fixture.0.add_client(request, link(50), TestPlayer::default()).unwrap();
        fixture.run_until(2000, |fixture| waiting(fixture).len() == 2);
        fixture[index].next_frame_us = u64::MAX;
        fixture.run_ms(40_000);
        assert_eq!(waiting(&fixture), SEATS[..3]);
    }
    let bob = join(&mut fixture, b"?", tickets[1]);
    assert_eq!((fixture.player(bob), fixture.runner(bob).name), (SEATS[1], b'B'));
}

#[test]
fn kept_seats_outlast_a_leave_and_a_long_drop_with_no_command_doubled_but_not_a_kick() {
    let keeping = settings(|it| (it.keep_seats, it.hold_seat_us) = (true, 1_000_000));
    let mut fixture =
        MatchFixture::with(game::world(&game::game()), &keeping, 1).with_players(3, link(50));
    let players = [1, 2, 3].map(|index| fixture.player(index));
    fixture[1].session.close();
    fixture[2].downlink.settings = dead_link();
    fixture[2].session.send_command(players[1], &[]).unwrap();
    fixture[0].session.remove_peer(3, "").unwrap();
    fixture.run_ms(500);
    fixture[2].uplink.settings = dead_link();
    fixture.run_ms(10_000);
    assert!(waiting(&fixture).len() == 2 && !fixture[0].session.verified().has_player(players[2]));
    fixture[2].set_links(link(50));
    let ticket = fixture[1].session.ticket();
    let again = join(&mut fixture, b"?", ticket);
    fixture.run_ms(1000);
    assert_eq!([again, 2].map(|index| fixture.player(index)), players[..2]);
    assert_eq!(fixture.runner(2).commands, 1);
}

#[test]
fn a_killed_server_gets_its_clients_back_from_its_last_save_and_they_are_told_of_the_reset() {
    for private_key in [None, Some(KEY)] {
        let settings = settings(|it| it.private_key = private_key);
        let mut fixture = MatchFixture::with(game::world(&game::game()), &settings, 1)
            .with_players(2, LinkSettings::new(80, 20, 5));
        let watcher = fixture.spectate(link(50));
        let players = [1, 2].map(|index| fixture.player(index));
        let (save, saved_tick) = (fixture[0].session.verified().to_bytes(), fixture.tick(0));
        let late = join(&mut fixture, b"L", None);
        fixture.fire(1);
        fixture.run_ms(20_000);
        (0..fixture.len()).for_each(|index| _ = fixture.notices(index));
        fixture[0].session = Session::server(load(&save), &settings, [9; 16]).unwrap();
        fixture.freeze(0, 8000);
        fixture.run_ms(1000);
        fixture[2].session.send_command(players[1], &[]).unwrap();
        let lost_tick = fixture.tick(1);
        fixture.run_ms(9000);

        for index in [1, 2, watcher, late] {
            let resets: Vec<_> = (fixture.notices(index).into_iter())
                .filter_map(|it| {
                    if let Notice::Reset { from_tick, to_tick } = it {
                        Some([from_tick, to_tick])
                    } else {
                        None
                    }
                })
                .collect();
            let [[from, to]] = resets[..] else { panic!("{resets:?}") };
            assert!(from.abs_diff(lost_tick) < 10 && (saved_tick..saved_tick + 120).contains(&to));
        }
        assert_eq!([1, 2].map(|index| fixture.player(index)), players);
        assert_eq!((fixture.runner(1).shots, fixture.runner(late).name), (0, b'L'));
        assert_eq!((fixture.runner(2).commands, fixture.stats(2).commands_dropped), (0, 1));
        fixture.fire(1);
        fixture[2].session.send_command(players[1], &[]).unwrap();
        fixture.run_ms(1000);
        assert_eq!((fixture.runner(1).shots, fixture.runner(2).commands), (1, 1));
        fixture.assert_clean_agreement();
    }
}

#[test]
fn a_save_does_not_let_another_key_pose_as_a_server_with_a_lasting_one() {
    let mut fixture = MatchFixture::with(
        game::world(&game::game()),
        &settings(|it| it.private_key = Some(KEY)),
        1,
    )
    .with_players(1, link(50));
    let mut pinned = JoinRequest::player(&[]);
    pinned.server_key = Some(KEY.public_key());
    fixture.0.add_client(pinned, link(50), TestPlayer::default()).unwrap();
    fixture.wait_for_all();
    let world = load(&fixture[1].session.verified().to_bytes());
    fixture[0].session = Session::server(world, &SessionSettings::default(), [9; 16]).unwrap();
    fixture.run_ms(7000);
    assert_eq!(
        [1, 2].map(|it| fixture.cause(it)),
        [Cause::AuthorityLeft, Cause::WrongKey].map(Some)
    );
    assert_eq!(fixture.notices(0), [], "the other server saw a join");
}

#[test]
fn a_restarted_server_is_sent_credentials_only_under_its_old_key() {
    struct Door(Vec<Vec<u8>>);

    impl SessionCallbacks for Door {
        fn admit(&mut self, applicant: &mut Applicant) -> Admission {
            self.0.push(applicant.credentials.clone());
            Admission::Accept
        }
    }

    for (private_key, again) in [(None, &b""[..]), (Some(KEY), b"secret")] {
        let (world, settings) =
            (game::world(&game::game()), settings(|it| it.private_key = private_key));
        let mut fixture =
            lockstride::session::VirtualMatch::new(world, &settings, 1, Door(vec![])).unwrap();
        let save = fixture.machines()[0].session.verified().to_bytes();
        let mut request = JoinRequest::player(&[]);
        request.credentials = b"secret".to_vec();
        fixture.add_client(request, link(50), Door(vec![])).unwrap();
        fixture.machines_mut()[1].session.request_player(&[], b"secret").unwrap();
        fixture.run_for(2_000_000).unwrap();
        fixture.machines_mut()[0].session =
            Session::server(load(&save), &settings, [9; 16]).unwrap();
        fixture.run_for(7_000_000).unwrap();
        assert_eq!(fixture.machines()[0].callbacks.0, [b"secret", b"secret", again, again]);
    }
}

#[test]
fn owners_survive_a_patch_a_repair_and_a_skip() {
    let mut fixture = MatchFixture::new().with_players(1, link(50));
    let object = object_of(fixture[1].session.verified(), fixture.player(1));
    assert!(fixture[1].session.corrupt_verified(object, "Runner.score"));
    let second = join(&mut fixture, b"B", None);
    fixture[1].frame_us = 1_000_000;
    fixture.run_until(20_000, |fixture| fixture.phase(1) == Phase::Loading);
    let third = join(&mut fixture, b"C", None);
    fixture[1].frame_us = 16_667;
    fixture.run_ms(3000);
    assert!(fixture.stats(1).repairs == 1 && fixture.stats(1).skipped_ticks > 0);

    let mut patched = game::builder(1);
    let patched = patched.prefab(Prefab::new("crate")).build().unwrap();
    let loaded = Snapshot::from_bytes(&patched, &fixture[1].session.verified().to_bytes()).unwrap();
    for (ticket, index) in [
        (None, 1),
        (fixture[second].session.ticket(), second),
        (fixture[third].session.ticket(), third),
    ] {
        let settings = settings(|it| it.ticket = ticket);
        let host = Session::host(World::from_snapshot(&loaded), &settings, [7; 16], &[]).unwrap();
        assert!(host.local_players().eq([fixture.player(index)]));
    }
}
