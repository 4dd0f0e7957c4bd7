//! Signals between objects.

use lockstride::math::Pose;
use lockstride::schema;
use lockstride::world::*;
use support::shooter::*;

schema! {
    /// What a listener does after it has heard.
    enum Then { Nothing, Reply, Fail, DeleteNext, Echo, Fork }
    struct Ping { note: Text<4>, then: Then, left: u32 }
    struct Unheard;
    struct Heard { note: Text<8>, sender: ObjectId }
    struct Ear { letter: u8 }
    struct SecondEar;
}

impl Behaviour for Ear {
    type State = u32;
    type Input = ();

    fn subscribe(signals: &mut Subscriptions<Self>) {
        signals.on(Self::on_ping);
    }
}

impl Ear {
    fn on_ping(&self, signal: &Ping, count: &mut u32, sim: &mut Sim) -> Outcome {
        *count += 1;
        if !matches!(signal.then, Then::Echo | Then::Fork) {
            hear(self.letter.into(), signal, sim)?;
        }
        let again = Ping { left: signal.left.wrapping_sub(1), ..*signal };
        match signal.then {
            Then::Reply => sim.signal(sim.id(), &ping("re", Then::Nothing)),
            Then::Fail if self.letter == b'a' => {
                sim.broadcast(&ping("lost", Then::Nothing))?;
                Err(SimError::failed("deaf"))
            }
            Then::DeleteNext => {
                sim.delete(ears(sim)[1]);
                Ok(())
            }
            Then::Echo if signal.left > 0 => sim.signal(sim.id(), &again),
            Then::Fork => sim.broadcast(&again),
            _ => Ok(()),
        }
    }
}

impl Behaviour for SecondEar {
    type State = ();
    type Input = ();

    fn subscribe(signals: &mut Subscriptions<Self>) {
        signals.on(|_, signal: &Ping, _, sim| match signal.then {
            Then::Nothing => hear('2', signal, sim),
            _ => Ok(()),
        });
    }
}

fn hear(who: char, signal: &Ping, sim: &mut Sim) -> Outcome {
    let mut heard = Heard { sender: sim.sender(), ..Heard::default() };
    write!(heard.note, "{who}:{}", signal.note)?;
    sim.raise(&heard)
}

fn ping(note: &str, then: Then) -> Ping {
    Ping { note: note.parse().unwrap(), then, left: 0 }
}

fn ears(state: &Snapshot) -> Vec<ObjectId> {
    state.all::<Ear>().collect()
}

/// Objects `a`, a rock, `b` and `c`, in that order. The last has a second listener before its first.
fn game() -> GameBuilder {
    let mut builder = GameBuilder::new();
    builder
        .prefab(Prefab::new("a").with(Ear { letter: b'a' }, 0))
        .prefab(Prefab::new("b").with(Ear { letter: b'b' }, 0))
        .prefab(Prefab::new("c").with(SecondEar, ()).with(Ear { letter: b'c' }, 0))
        .prefab(Prefab::new("rock"))
        .event::<Heard>()
        .rules(OnStart(|sim: &mut Sim| {
            let mut names = ["a", "rock", "b", "c"].into_iter();
            names.try_for_each(|name| sim.create(PrefabId::named(name), Pose::IDENTITY).map(drop))
        }));
    builder
}

/// The world after a tick in which the rules ran `send`.
fn after(send: fn(&mut Sim) -> Outcome) -> World {
    let mut world =
        with_two_players(game().rules(OnCommand(move |_: &[u8], sim: &mut Sim| send(sim))));
    let mut input = TickInput::new(world.game());
    input.command(ANN, &[]);
    world.step_with(&input, OnFailure::Skip).unwrap();
    world
}

fn heard(world: &World) -> String {
    let notes = world.events().iter().map(|event| event.get::<Heard>().unwrap().note.to_string());
    notes.collect::<Vec<_>>().join(" ")
}

fn counts(world: &World) -> Vec<u32> {
    ears(world).into_iter().map(|id| world.get::<Ear>(id).unwrap()).collect()
}

#[test]
fn signals_arrive_in_the_order_sent_and_replies_after_them() {
    let world = after(|sim| {
        sim.signal(ears(sim)[1], &ping("x", Then::Reply))?;
        sim.broadcast(&ping("y", Then::Nothing))?;
        assert_eq!(sim.get::<Ear>(ears(sim)[1]), Some(0), "nothing runs until the sender returns");
        Ok(())
    });
    assert_eq!(heard(&world), "b:x a:y b:y 2:y c:y b:re");
    let senders: Vec<_> =
        world.events().iter().map(|it| it.get::<Heard>().unwrap().sender).collect();
    assert_eq!((senders[0], senders[5]), (ObjectId::NONE, ears(&world)[1]));
    assert_eq!(counts(&world), [1, 3, 1]);
}

#[test]
fn a_signal_that_nobody_can_hear_is_no_error() {
    let world = after(|sim| {
        let (rock, gone) = (sim.objects().nth(1).unwrap(), ears(sim)[2]);
        sim.delete(gone);
        for target in [rock, gone, ObjectId::NONE] {
            sim.signal(target, &ping("x", Then::Nothing))?;
        }
        sim.broadcast(&Unheard)?;
        sim.broadcast(&ping("y", Then::DeleteNext))
    });
    assert_eq!((heard(&world).as_str(), world.failures().len()), ("a:y", 0));
}

#[test]
fn a_new_object_hears_before_its_on_create() {
    let world = after(|sim| {
        let created = sim.create(PrefabId::named("b"), Pose::IDENTITY)?;
        sim.signal(created, &ping("x", Then::Nothing))
    });
    assert_eq!(counts(&world), [0, 0, 0, 1]);
}

#[test]
fn a_failed_callback_sends_nothing_and_a_failed_listener_is_undone_alone() {
    let world = after(|sim| {
        sim.broadcast(&ping("x", Then::Nothing))?;
        Err(SimError::failed("no"))
    });
    assert_eq!((heard(&world).as_str(), counts(&world)), ("", vec![0, 0, 0]));

    let world = after(|sim| sim.broadcast(&ping("x", Then::Fail)));
    assert_eq!((heard(&world).as_str(), counts(&world)), ("b:x c:x", vec![0, 1, 1]));
    let failure = world.failures().next().unwrap().error;
    assert!(failure.place.starts_with("Ear.OnSignal(Ping) of object"), "{failure}");
}

#[test]
fn a_chain_is_bounded_in_length_and_a_tick_in_deliveries() {
    let world = after(|sim| sim.signal(ears(sim)[0], &Ping { left: 999, ..ping("", Then::Echo) }));
    assert_eq!((counts(&world)[0], world.failures().len()), (1000, 0));

    let cause = |world: &World| world.failures().next().unwrap().error.cause.to_string();
    let world = after(|sim| sim.signal(ears(sim)[0], &Ping { left: 1000, ..ping("", Then::Echo) }));
    assert_eq!(counts(&world)[0], 999);
    assert_eq!(cause(&world), "the signal `Ping` would make a chain of more than 1000 signals");

    let mut world = after(|sim| sim.broadcast(&ping("", Then::Fork)));
    assert_eq!(
        cause(&world),
        "the signal `Ping` would call more than 1048576 listeners in one tick"
    );
    idle(&mut world, 1);
}

#[test]
fn an_object_hears_its_own_signal_between_its_behaviours() {
    schema! { struct Shouter; struct Witness; }
    impl Behaviour for Shouter {
        type State = ();
        type Input = ();

        fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
            sim.broadcast(&ping("x", Then::Nothing))
        }
    }
    impl Behaviour for Witness {
        type State = u32;
        type Input = ();

        fn simulate(&self, _: &(), seen: &mut u32, sim: &mut Sim) -> Outcome {
            assert!(sim.sender().is_none());
            *seen = sim.get::<Ear>(sim.id()).unwrap();
            Ok(())
        }
    }
    let prefab = Prefab::new("it").with(Shouter, ()).with(Witness, 0).with(Ear { letter: b'i' }, 0);
    let mut builder = GameBuilder::new();
    builder.prefab(prefab).event::<Heard>().rules(OnStart(|sim: &mut Sim| {
        (0..2).try_for_each(|_| sim.create(PrefabId::named("it"), Pose::IDENTITY).map(drop))
    }));
    let world = with_two_players(&builder);
    let seen: Vec<_> = world.objects().map(|id| world.get::<Witness>(id).unwrap()).collect();
    assert_eq!(seen, [1, 2]);
}

#[test]
fn games_whose_listeners_differ_refuse_each_other() {
    struct Mute;
    impl RawListener for Mute {
        fn call(&self, _: &[u8], _: &mut Sim) -> Outcome {
            Ok(())
        }
    }
    let mut other = game();
    assert!(other.raw_listener(SignalKind::from_index(0), BehaviourId::from_index(0), Mute));
    let difference = game().build().unwrap().difference(&other.build().unwrap());
    assert_eq!(difference.unwrap(), "signal type `Ping`, or what listens for it, differs");
}
