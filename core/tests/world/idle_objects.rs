//! A world skips what has not changed. In a yard where most things rest and a few are disturbed, no
//! result may depend on what it remembers.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::character::{CharacterSettings, MotorInput, MotorSettings};
use lockstride::collision::{Collider, Filter, LevelBuilder, Surface};
use lockstride::math::{Fx, Pose, Rng, Vec3};
use lockstride::schema;
use lockstride::world::*;
use support::shooter::{at, idle};

use crate::random_calls::{block, offset, seeds};

const PREFABS: [&str; 6] = ["crate", "crate", "crate", "slab", "zone", "walker"];
const OBJECTS: usize = 90;

schema! {
    struct Witness;
    struct Vandal;
}

/// It has no `simulate`. Its STATE is a digest of what it has been told.
impl Behaviour for Witness {
    type State = u64;
    type Input = ();

    fn on_trigger_enter(&self, other: ObjectId, seen: &mut u64, sim: &mut Sim) -> Outcome {
        *seen = seen.rotate_left(5) ^ other.raw();
        if seen.is_multiple_of(16) { meddle(seen, sim) } else { Ok(()) }
    }

    fn on_contact_exit(&self, contact: &Contact, seen: &mut u64, sim: &mut Sim) -> Outcome {
        *seen = seen.rotate_left(3) ^ contact.other.raw();
        if seen.is_multiple_of(64) { meddle(seen, sim) } else { Ok(()) }
    }

    fn on_delete(&self, seen: &mut u64, sim: &mut Sim) -> Outcome {
        meddle(seen, sim)
    }
}

/// It acts both before and after the bodies' step.
impl Behaviour for Vandal {
    type State = u64;
    type Input = ();

    fn simulate(&self, _: &(), seen: &mut u64, sim: &mut Sim) -> Outcome {
        if sim.random().below(8) == 0 { meddle(seen, sim) } else { Ok(()) }
    }

    fn late_simulate(&self, _: &(), seen: &mut u64, sim: &mut Sim) -> Outcome {
        self.simulate(&(), seen, sim)
    }
}

fn meddle(seen: &mut u64, sim: &mut Sim) -> Outcome {
    let rng = &mut Rng::new(sim.random().next_u64());
    let all: Vec<_> = sim.all::<Witness>().collect();
    let [id, other] = [(); 2].map(|()| *rng.choose(&all).unwrap());
    let (here, there) = (sim.pose(id).unwrap().position, sim.pose(other).unwrap().position);
    let (step, is_on) = (offset(rng, Fx::HALF), rng.below(3) > 0);
    let above = Pose::at(there + Vec3::UP + step);
    let outcome = match rng.below(12) {
        0 => sim.create(PrefabId::named(rng.choose(&PREFABS).unwrap()), above).map(drop),
        1 if all.len() > OBJECTS / 2 => {
            sim.delete(id);
            Ok(())
        }
        2 => sim.teleport(id, above),
        3 | 4 => sim.set_position(id, here + step),
        5 => sim.set_collider_enabled(id, is_on),
        6 => sim.set_trigger_enabled(id, is_on),
        7 => sim.step_motor(id, &MotorInput::new(step, !is_on)).map(drop),
        8 if id != other => {
            let rope = Joint::distance(id, other, Vec3::ZERO, here.distance(there) + Fx::ONE);
            _ = sim.create_joint(if is_on { rope } else { Joint::filter(id, other) });
            Ok(())
        }
        9 => sim.teleport(id, above).and(Err(SimError::failed("on purpose"))),
        _ => {
            let filter = Filter::ALL.with_triggers();
            let hit = sim.space().cast_ray(here + Vec3::UP * 5, -Vec3::UP, Fx::from_int(9), filter);
            let touched =
                sim.contacts(id).fold(0, |all: u64, it| all.rotate_left(9) ^ it.other.raw());
            *seen ^= touched ^ hit.map_or(1, |hit| hit.distance.raw() as u64);
            Ok(())
        }
    };
    outcome.or_else(|error| if matches!(error, SimError::Lacks(..)) { Ok(()) } else { Err(error) })
}

struct Yard;

impl Rules for Yard {
    /// In pairs, the second on top of the first.
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        for index in 0..OBJECTS as i32 {
            let (place, prefab) = (index / 2, *sim.random().choose(&PREFABS).unwrap());
            let position = Vec3::from_ints(place % 7 * 4, index % 2, place / 7 * 4);
            sim.create(PrefabId::named(prefab), Pose::at(position + Vec3::UP / 2))?;
        }
        sim.create(PrefabId::named("vandal"), Pose::IDENTITY).map(drop)
    }
}

fn yard() -> Game {
    let solid = |shape| Collider::new(&shape, Surface::default()).unwrap();
    let witness = |name| Prefab::new(name).with(Witness, 0);
    let mut level = LevelBuilder::new();
    level.add(&block(200, 2, 200), at(0, -1, 0), Surface::default()).unwrap();
    let character = CharacterSettings::default();
    GameBuilder::new()
        .level(level.build())
        .prefab(witness("crate").body(BodySettings::new(BodyShape::Cuboid { size: Vec3::ONE })))
        .prefab(witness("slab").collider(solid(block(2, 1, 2))))
        .prefab(witness("zone").trigger(solid(block(2, 1, 2))))
        .prefab(witness("walker").character(character).motor(MotorSettings::default()))
        .prefab(Prefab::new("vandal").with(Vandal, 0))
        .rules(Yard)
        .build()
        .unwrap()
}

fn step(world: &mut World) {
    world.step_with(&TickInput::new(world.game()), OnFailure::Skip).unwrap();
}

#[test]
fn a_world_that_rolls_back_at_random_agrees_with_one_that_is_loaded_on_every_tick() {
    let game = yard();
    let (mut most_asleep, mut most_joints) = (0, 0);
    for seed in 0..seeds().div_ceil(2) {
        let (mut dice, mut rolled) = (Rng::new(seed), World::new(&game, seed).unwrap());
        let mut expected = vec![rolled.to_bytes()];
        let mut saved = vec![rolled.snapshot().clone(); 4];
        while rolled.tick() < 300 {
            if dice.below(6) == 0 {
                rolled.restore(&saved[dice.below(4) as usize]).unwrap();
            }
            step(&mut rolled);
            let tick = rolled.tick() as usize;
            if tick == expected.len() {
                let loaded = Snapshot::from_bytes(&game, &expected[tick - 1]).unwrap();
                let mut fresh = World::from_snapshot(&loaded);
                step(&mut fresh);
                expected.push(fresh.to_bytes());
            }
            let right = Snapshot::from_bytes(&game, &expected[tick]).unwrap();
            if rolled.hash() != right.hash() {
                panic!("seed {seed}, tick {tick}: {:?}", rolled.differences(&right, 3));
            }
            rolled.save(&mut saved[dice.below(4) as usize]);
            let is_asleep = |&id: &ObjectId| rolled.body(id).is_some_and(|it| it.is_sleeping());
            most_asleep = rolled.objects().filter(is_asleep).count().max(most_asleep);
            most_joints = rolled.all_joints().count().max(most_joints);
        }
    }
    assert!(most_asleep > OBJECTS / 4 && most_joints > 2, "{most_asleep}, {most_joints}");
}

#[test]
fn a_behaviour_that_calls_its_own_empty_simulate_still_keeps_what_it_writes() {
    schema! {
        struct Late;
    }
    impl Behaviour for Late {
        type State = u32;
        type Input = ();

        fn late_simulate(&self, _: &(), ticks: &mut u32, sim: &mut Sim) -> Outcome {
            *ticks += 1;
            self.simulate(&(), ticks, sim)
        }
    }
    let mut level = LevelBuilder::new();
    level.add_placement(lockstride::collision::Placement::new("late", Pose::IDENTITY)).unwrap();
    let prefab = Prefab::new("late").with(Late, 0);
    let game = GameBuilder::new().level(level.build()).prefab(prefab).build().unwrap();
    let mut world = World::new(&game, 0).unwrap();
    idle(&mut world, 5);
    assert_eq!(world.get::<Late>(world.single::<Late>().unwrap()), Some(5));
}
