//! What a tick goes on from, how it tells, and copies made in the middle of one.

use std::sync::{Arc, Mutex};

use lockstride::character::CharacterSettings;
use lockstride::collision::{Collider, LevelBuilder, Placement, Surface};
use lockstride::math::Pose;
use lockstride::schema;
use lockstride::world::*;
use support::shooter::*;

use crate::random_calls::block;

const DUD: PrefabId = PrefabId::named("dud");

schema! {
    struct Dud;
    struct Gate;
}

impl Behaviour for Dud {
    type State = u32;
    type Input = ();

    fn on_create(&self, runs: &mut u32, _: &mut Sim) -> Outcome {
        *runs = 1000;
        Err(SimError::failed("stillborn"))
    }

    fn simulate(&self, _: &(), runs: &mut u32, _: &mut Sim) -> Outcome {
        *runs += 1;
        Ok(())
    }

    fn late_simulate(&self, _: &(), _: &mut u32, sim: &mut Sim) -> Outcome {
        Err(SimError::failed(format!("I am {}", sim.id())))
    }

    fn on_delete(&self, _: &mut u32, sim: &mut Sim) -> Outcome {
        sim.set_position(ObjectId::from_raw(!sim.id().raw()), Default::default())
    }
}

fn skip(world: &mut World, fill: impl FnOnce(&mut TickInput)) -> Vec<(String, u64)> {
    let mut input = TickInput::new(world.game());
    fill(&mut input);
    world.step_with(&input, OnFailure::Skip).unwrap();
    let place = |error: TickError| error.place.split(" of object").next().unwrap().to_owned();
    world.failures().map(|failure| (place(failure.error), failure.count)).collect()
}

#[test]
fn objects_whose_callbacks_fail_are_still_created_and_deleted_and_their_failures_are_folded() {
    let mut builder = GameBuilder::new();
    builder.prefab(Prefab::new("dud").with(Dud, 0));
    builder.rules(OnStart(|sim: &mut Sim| {
        (0..500).try_for_each(|_| sim.create(DUD, Pose::IDENTITY).map(drop))
    }));
    builder.rules(OnCommand(|_: &[u8], sim: &mut Sim| {
        sim.for_each::<Dud>(|id, sim| Ok(_ = sim.delete(id)))
    }));
    let mut world = World::new(&builder.build().unwrap(), 0).unwrap();
    let first = world.objects().next().unwrap();

    let late = [1, 1, 1, 497].map(|count| ("Dud.LateSimulate".into(), count));
    let failures = skip(&mut world, |input| input.join(ANN, false, &[]));
    assert_eq!((&failures[0], &failures[1..]), (&("Dud.OnCreate".into(), 500), &late[..]));
    let error = world.failures().next().unwrap().error;
    assert_eq!((error.tick, error.object, error.cause), (1, first, SimError::failed("stillborn")));
    assert_eq!(skip(&mut world, |_| {}), late);
    assert_eq!(world.get::<Dud>(first), Some(2));

    let saved = world.snapshot().clone();
    assert!(world.step(&TickInput::new(world.game())).is_err());
    assert_eq!((world.hash(), world.failures().len()), (saved.hash(), 0));
    assert_eq!(skip(&mut world, |input| input.command(ANN, &[])), [("Dud.OnDelete".into(), 500)]);
    assert_eq!(world.objects().count(), 0);
    world.restore(&saved).unwrap();
    assert_eq!(world.failures().len(), 0);
}

#[test]
fn a_player_joins_a_full_world_and_gets_the_same_id_once_there_is_room() {
    let mut gunner_bytes = 0;
    crate::snapshots::rewrite(&with_two_players(&shooter()).to_bytes(), |tag, content| {
        gunner_bytes += if tag == b"OBJS" { content.len() / 2 } else { 0 };
    });
    let mut builder = shooter();
    builder.max_state_bytes(gunner_bytes as u32);
    let mut world = World::new(&builder.build().unwrap(), 7).unwrap();
    let failures =
        skip(&mut world, |input| [ANN, BOB].iter().for_each(|&id| input.join(id, false, &[])));
    assert_eq!(failures, [("OnPlayerJoined".into(), 1)]);
    assert_eq!((world.players().count(), world.objects().count()), (2, 1));

    skip(&mut world, |input| [ANN, BOB].iter().for_each(|&id| input.leave(id)));
    assert_eq!(skip(&mut world, |input| input.join(BOB, false, &[])), []);
    assert_eq!(object_of(&world, BOB), object_of(&with_two_players(&shooter()), BOB));
}

#[test]
fn a_level_loads_without_the_placements_that_there_is_no_room_for() {
    let mut crowded = LevelBuilder::new();
    (0..100).for_each(|x| _ = crowded.add_placement(Placement::new("rock", at(x, 0, 0))).unwrap());
    let mut builder = GameBuilder::new();
    builder.level(LevelBuilder::new().build()).level(crowded.build()).prefab(Prefab::new("rock"));
    builder.max_state_bytes(4096).rules(OnCommand(|_: &[u8], sim: &mut Sim| sim.load_level(1)));
    let mut world = World::new(&builder.build().unwrap(), 0).unwrap();
    let failures = skip(&mut world, |input| {
        input.join(ANN, false, &[]);
        input.command(ANN, &[]);
    });
    let placed = world.objects().count() as u64;
    assert!(world.level() == 1 && placed > 10);
    assert_eq!(failures, [("the level's placements".into(), 100 - placed)]);
}

/// Counts who is inside.
impl Behaviour for Gate {
    type State = u32;
    type Input = ();

    fn on_trigger_enter(&self, _: ObjectId, inside: &mut u32, _: &mut Sim) -> Outcome {
        *inside += 1;
        Ok(())
    }
}

#[test]
fn with_too_many_in_triggers_some_wait_until_they_are_fewer() {
    let zone = Collider::new(&block(900, 9, 9), Surface::default()).unwrap();
    let mut builder = GameBuilder::new();
    builder.prefab(Prefab::new("gate").trigger(zone).with(Gate, 0));
    builder.prefab(Prefab::new("guest").character(CharacterSettings::default()));
    builder.rules(OnStart(|sim: &mut Sim| {
        (0..260).try_for_each(|x| {
            sim.create(PrefabId::named("gate"), Pose::IDENTITY)?;
            sim.create(PrefabId::named("guest"), at(x, 0, 0)).map(drop)
        })
    }));
    builder.rules(OnCommand(|_: &[u8], sim: &mut Sim| {
        let surplus: Vec<_> = sim.all::<Gate>().skip(1).collect();
        surplus.into_iter().for_each(|id| _ = sim.delete(id));
        Ok(())
    }));
    let mut world = World::new(&builder.build().unwrap(), 0).unwrap();
    let gate = world.objects().next().unwrap();
    assert_eq!(skip(&mut world, |input| input.join(ANN, false, &[])), [("the triggers".into(), 1)]);
    assert!((250..260).contains(&world.get::<Gate>(gate).unwrap()));
    assert_eq!(skip(&mut world, |input| input.command(ANN, &[])), []);
    assert_eq!(world.get::<Gate>(gate), Some(260));
}

/// Looks at the `Sim` after it has deleted Bob's object, and while Ann's is still hers.
struct Copier(Arc<Mutex<Vec<Snapshot>>>);

impl Copier {
    fn copy(&self, sim: &Sim) -> Outcome {
        let copy = Snapshot::clone(sim);
        assert_eq!((sim.hash(), sim.to_bytes()), (copy.hash(), copy.to_bytes()));
        assert_eq!([sim.differences(&copy, 1), copy.differences(sim, 1)], [[], []]);
        self.0.lock().unwrap().push(copy);
        Ok(())
    }
}

impl Rules for Copier {
    fn on_command(&self, _: PlayerId, _: &[u8], sim: &mut Sim) -> Outcome {
        let before = Snapshot::clone(sim);
        sim.delete(object_of(sim, BOB));
        assert_ne!(sim.hash(), before.hash());
        assert_eq!(sim.differences(&before, 9).len(), 1);
        self.copy(sim)
    }

    fn on_player_left(&self, _: PlayerId, sim: &mut Sim) -> Outcome {
        assert_eq!(sim.owner(object_of(sim, ANN)), ANN);
        self.copy(sim)
    }
}

#[test]
fn a_copy_made_in_a_callback_lacks_what_was_deleted_and_agrees_with_its_bytes() {
    let (copies, mut builder) = (Arc::default(), GameBuilder::new());
    builder.prefab(gunner_prefab(1)).rules(Copier(Arc::clone(&copies)));
    builder.rules(PlayerSpawner::new(GUNNER));
    let mut world = with_two_players(&builder);
    let anns = object_of(&world, ANN);
    step_with(&mut world, |input| input.command(ANN, &[]));
    step_with(&mut world, |input| input.leave(ANN));

    let copies = copies.lock().unwrap();
    assert_eq!(copies.len(), 2);
    for copy in copies.iter() {
        let loaded = Snapshot::from_bytes(copy.game(), &copy.to_bytes()).unwrap();
        assert_eq!(loaded.objects().collect::<Vec<_>>(), [anns]);
        assert_eq!((loaded.hash(), loaded.differences(copy, 1)), (copy.hash(), vec![]));
        let mut fresh = World::from_snapshot(&loaded);
        world.restore(copy).unwrap();
        [&mut world, &mut fresh].into_iter().for_each(|world| idle(world, 2));
        assert_eq!(world.to_bytes(), fresh.to_bytes());
    }
}
