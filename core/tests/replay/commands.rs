//! Typed commands, from a client to every machine and into a replay.

use lockstride::fuzz::Harness;
use lockstride::math::{Pose, Rng};
use lockstride::net::{JoinRequest, LinkSettings, SessionError, SessionSettings};
use lockstride::replay::RecordSettings;
use lockstride::schema;
use lockstride::session::VirtualMatch;
use lockstride::world::*;

use crate::replay_fixture::{SessionDriver, finish};

schema! {
    struct Say { line: Text<4000>, to: Set<PlayerId, 4> }
    struct Buy { count: u8, is_gift: bool }
    struct Diary;
}

impl Behaviour for Diary {
    type State = List<Text<12>, 8>;
    type Input = ();
}

fn note(text: String, sim: &mut Sim) -> Outcome {
    sim.try_update::<Diary, _>(sim.single::<Diary>().unwrap(), |diary| {
        if diary.is_full() {
            diary.remove(0);
        }
        Ok(diary.push(Text::truncated(&text))?)
    })
}

impl Command for Say {
    fn execute(&self, _: PlayerId, sim: &mut Sim) -> Outcome {
        note(format!("{} {}", self.line.len(), self.line), sim)
    }
}

impl Command for Buy {
    fn execute(&self, player: PlayerId, sim: &mut Sim) -> Outcome {
        note(format!("{} buys {}", player.raw(), self.count), sim)?;
        if self.is_gift { Err(SimError::failed("no gifts")) } else { Ok(()) }
    }
}

struct Keeper;

impl Rules for Keeper {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        sim.create(PrefabId::named("diary"), Pose::IDENTITY).map(drop)
    }

    fn on_command(&self, _: PlayerId, command: &[u8], sim: &mut Sim) -> Outcome {
        note(format!("{command:?}"), sim)
    }
}

fn bare() -> GameBuilder {
    let mut builder = GameBuilder::new();
    builder.prefab(Prefab::new("diary").with(Diary, List::new())).rules(Keeper);
    builder
}

fn diary(state: &Snapshot) -> Vec<String> {
    let notes = state.get::<Diary>(state.single::<Diary>().unwrap()).unwrap();
    notes.iter().map(ToString::to_string).collect()
}

fn say(line: &str) -> Say {
    Say { line: line.parse().unwrap(), ..Say::default() }
}

#[test]
fn typed_and_byte_commands_keep_their_order_over_a_bad_link_and_in_a_replay() {
    let game = bare().command::<Say>().command::<Buy>().build().unwrap();
    let settings = SessionSettings::default();
    let mut table = VirtualMatch::new(World::new(&game, 0).unwrap(), &settings, 3, ()).unwrap();
    table.machines_mut()[0].session.start_recording(&RecordSettings::default()).unwrap();
    let link = LinkSettings::new(100, 20, 10);
    let client = table.add_client(JoinRequest::player(&[]), link, ()).unwrap();
    table.run_for(2_000_000).unwrap();

    let session = &mut table.machines_mut()[client].session;
    let player = session.local_players().next().unwrap();
    session.send(player, &say("héllo")).unwrap();
    session.send_command(player, &[7]).unwrap();
    session.send(player, &Buy { count: 9, is_gift: true }).unwrap();
    session.send(player, &say(&"é".repeat(2000))).unwrap();
    session.send(player, &Buy { count: 3, is_gift: false }).unwrap();
    table.run_for(4_000_000).unwrap();

    let expected = ["6 héllo", "[7]", "4000 ééé", "1 buys 3"];
    assert!(table.machines().iter().all(|it| diary(it.session.verified()) == expected));
    let replay = finish(&mut table.machines_mut()[0].session);
    // A patch that adds a type, lists the others in another order, and changes one's fields.
    mod patch {
        lockstride::schema! { pub(super) struct Buy { pub is_gift: bool, pub coupon: Option<u8>, pub count: u32 } }
    }
    impl Command for patch::Buy {
        fn execute(&self, player: PlayerId, sim: &mut Sim) -> Outcome {
            assert_eq!(self.coupon, None);
            Buy { count: self.count as u8, is_gift: self.is_gift }.execute(player, sim)
        }
    }
    schema! { struct Wave; }
    impl Command for Wave {
        fn execute(&self, _: PlayerId, sim: &mut Sim) -> Outcome {
            note("wave".into(), sim)
        }
    }
    let patched =
        bare().command::<Wave>().command::<patch::Buy>().command::<Say>().build().unwrap();
    for game in [game, patched] {
        let verdict = replay.verify(&game).unwrap();
        assert!(verdict.first_mismatch.is_none(), "{verdict:?}");
    }
}

#[test]
fn a_tick_input_gives_each_kind_back_and_names_a_failed_handler() {
    let game = bare().command::<Buy>().build().unwrap();
    let (mut input, player) = (TickInput::new(&game), PlayerId::from_seat(0));
    let gift = Buy { count: 1, is_gift: true };
    input.join(player, false, &[]);
    input.command(player, &[1, 1]);
    let without = input.clone();
    input.send(player, &gift).unwrap();
    assert!(input.sent::<Buy>().eq([(player, gift)]) && input.commands().count() == 1);
    assert_ne!(input, without);
    let error = World::new(&game, 0).unwrap().step(&input).unwrap_err();
    assert_eq!(error.to_string(), "tick 1 failed in the command `Buy`: no gifts");
}

#[test]
fn a_type_that_is_unknown_or_too_large_is_refused_by_name() {
    let game = bare().build().unwrap();
    let error = SessionDriver::offline(&game).session.send(PlayerId::from_seat(0), &say(""));
    let Err(SessionError::Command(cause)) = error else { panic!("{error:?}") };
    assert!(cause.to_string().contains("Say is not registered"), "{cause}");
    let difference = bare().command::<Say>().build().unwrap().difference(&game);
    assert_eq!(difference.unwrap(), "command type `Say` differs, or is missing there");

    schema! { struct Essay { text: Text<4096> } }
    impl Command for Essay {
        fn execute(&self, _: PlayerId, _: &mut Sim) -> Outcome {
            Ok(())
        }
    }
    assert_eq!(
        bare().command::<Essay>().build().unwrap_err().to_string(),
        "command type `Essay`, which can take 4098 bytes, must be at most 4096 bytes"
    );
}

#[test]
fn the_fuzz_harness_sends_typed_commands_with_text() {
    let (game, mut random) = (bare().command::<Say>().build().unwrap(), Rng::new(1));
    let mut notes = (0..20).flat_map(|_| {
        let case: Vec<u8> = (0..300).map(|_| random.next_u32() as u8).collect();
        diary(&Harness::new(&game).max_ticks(100).check(&case).unwrap())
    });
    assert!(notes.any(|note| !note.is_ascii()));
}
