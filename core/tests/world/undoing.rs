//! A callback that does random things and then fails is the same as one that does nothing.

use lockstride::body::{BodySettings, BodyShape, ForceMode};
use lockstride::character::{CharacterSettings, MotorSettings};
use lockstride::collision::{Collider, Filter, Surface};
use lockstride::math::{Fx, Pose, Rng, Vec3};
use lockstride::schema;
use lockstride::world::*;

use crate::random_calls::{PREFABS, block, offset, random_call, room, seeds};

const FOREIGN: BehaviourId = BehaviourId::from_index(0);

/// What the unlucky callbacks do.
#[derive(Clone, Copy, PartialEq)]
enum Unlucky {
    DoNothing,
    CallAndFail,
}

schema! {
    struct Native;
    struct Noise { seen: u64 }
}

/// One random action of a callback, mostly from `random_call`.
fn act(seen: &mut u64, sim: &mut Sim) -> Outcome {
    let rng = &mut Rng::new(sim.random().next_u64());
    let objects: Vec<_> = sim.objects().collect();
    let mut pick = || rng.choose(&objects).copied().unwrap_or_default();
    let (id, other, push) = (pick(), pick(), offset(rng, Fx::from_int(4)));
    let outcome = match rng.below(40) {
        0 | 1 if objects.len() < 22 => {
            let name = if rng.below(2) == 0 { "crate" } else { rng.choose(&PREFABS).unwrap() };
            sim.create(PrefabId::named(name), Pose::at(Vec3 { y: Fx::ONE, ..push })).map(drop)
        }
        2 if objects.len() > 12 => Ok(_ = sim.delete(id)),
        3 => sim.add_force(id, push, ForceMode::VelocityChange),
        4 => sim.add_torque(id, push, ForceMode::Acceleration),
        5 => {
            let ends = [id, other].map(|end| Anchor::on(end, Vec3::ZERO));
            sim.set_tether(id, Some(Tether::rope(ends, Fx::from_int(3))))
        }
        6 | 7 => sim.raise(&Noise { seen: *seen }),
        8 => sim.set_owner(id, sim.players().last().unwrap_or_default()),
        9 => sim.update::<Native>(id, |theirs| *theirs ^= *seen),
        10 => sim.state_pointer(id, FOREIGN).map(|theirs| {
            // SAFETY: that STATE is a `u64`, and the callback has not returned.
            unsafe { *theirs.cast::<u64>() ^= *seen }
        }),
        11 => sim.update_motor(id, |motor| motor.set_velocity(push)),
        12 => {
            let found = sim.all::<Native>().chain(sim.all_with(FOREIGN));
            *seen = found.fold(*seen, |sum, id| sum.rotate_left(3) ^ id.raw());
            Ok(())
        }
        13..=16 => {
            let hit = sim.space().cast_ray(push, -push, Fx::from_int(9), Filter::ALL);
            *seen ^= hit.map_or(0, |hit| hit.distance.raw() as u64);
            Ok(())
        }
        // Moves that stay pending, for a later callback to make.
        17..=20 if sim.character(id).is_none() => {
            sim.set_position(id, sim.pose(id).unwrap_or_default().position + push / 16)
        }
        21 if rng.below(4) == 0 => {
            let loaded = Snapshot::from_bytes(sim.game(), &sim.to_bytes()).unwrap();
            assert_eq!((loaded.hash(), loaded.differences(sim, 1)), (sim.hash(), vec![]));
            Ok(())
        }
        // It is back in the space until the end of the tick.
        22..=25 if objects.len() > 12 && sim.character(sim.id()).is_some() => {
            sim.delete(sim.id());
            sim.teleport(sim.id(), Pose::IDENTITY)
        }
        _ if sim.id().is_none() => Ok(()),
        _ => random_call(seen, sim),
    };
    *seen = seen.rotate_left(1) ^ u64::from(outcome.is_ok());
    Ok(())
}

/// A third of all callbacks are unlucky.
fn play(salt: u64, seen: &mut u64, sim: &mut Sim) -> Outcome {
    let mut dice = Rng::from_stream(sim.id().raw() ^ salt, sim.tick());
    let is_unlucky = dice.below(3) == 0 && sim.tick() > 0;
    if !is_unlucky {
        return (0..dice.below(2)).try_for_each(|_| act(seen, sim));
    }
    if sim.resource() == Some(&Unlucky::DoNothing) {
        return Ok(());
    }
    (0..dice.below(12)).try_for_each(|_| act(seen, sim))?;
    // These are too rare otherwise.
    match dice.below(8) {
        0 => sim.load_level(0)?,
        1 => sim.set_level_collider_enabled(dice.below(2) as u32, dice.below(2) == 0)?,
        2 => {
            sim.delete(sim.id());
            act(seen, sim)?;
        }
        _ => {}
    }
    Err(SimError::failed("unlucky"))
}

impl Behaviour for Native {
    type State = u64;
    type Input = ();

    fn on_create(&self, seen: &mut u64, sim: &mut Sim) -> Outcome {
        play(1, seen, sim)
    }

    fn simulate(&self, _: &(), seen: &mut u64, sim: &mut Sim) -> Outcome {
        play(2, seen, sim)
    }

    fn on_trigger_enter(&self, other: ObjectId, seen: &mut u64, sim: &mut Sim) -> Outcome {
        play(other.raw(), seen, sim)
    }

    fn on_contact_enter(&self, contact: &Contact, seen: &mut u64, sim: &mut Sim) -> Outcome {
        play(contact.other.raw(), seen, sim)
    }

    fn on_delete(&self, seen: &mut u64, sim: &mut Sim) -> Outcome {
        play(3, seen, sim)
    }
}

/// Has every callback, and writes its STATE in place as C does.
struct Foreign;

impl RawBehaviour for Foreign {
    fn call(&self, callback: Callback, sim: &mut Sim) -> Outcome {
        let own = sim.pointers()?.state.cast::<u64>();
        // SAFETY: its STATE is a `u64`, and the callback has not returned.
        let mut seen = unsafe { *own };
        let outcome = play(10 + format!("{callback:?}").len() as u64, &mut seen, sim);
        // SAFETY: likewise.
        unsafe { *own = seen };
        outcome
    }
}

struct Referee(u64);

impl Rules for Referee {
    fn on_level_loaded(&self, sim: &mut Sim) -> Outcome {
        play(self.0, &mut 0, sim)
    }

    fn on_player_joined(&self, _: PlayerId, _: &[u8], sim: &mut Sim) -> Outcome {
        play(self.0 + 1, &mut 0, sim)
    }

    fn on_player_left(&self, _: PlayerId, sim: &mut Sim) -> Outcome {
        play(self.0 + 2, &mut 0, sim)
    }

    fn on_command(&self, _: PlayerId, _: &[u8], sim: &mut Sim) -> Outcome {
        play(self.0 + 3, &mut 0, sim)
    }
}

fn game(unlucky: Unlucky) -> Game {
    let mut builder = GameBuilder::new();
    let foreign = builder.raw_behaviour("Foreign", u64::schema(), <()>::schema(), None, Foreign);
    assert_eq!(foreign, FOREIGN);
    let prefab = |name| Prefab::new(name).with(Native, 0).with_raw(foreign, &[], &[0; 8]);
    let [walker, lantern, deck, door, zone, ghost] = PREFABS.map(prefab);
    let solid = |x, y, z| Collider::new(&block(x, y, z), Surface::default()).unwrap();
    let (character, body) = (CharacterSettings::default(), BodyShape::Cuboid { size: Vec3::ONE });
    builder.level(room(-1)).level(room(2)).resource(unlucky).event::<Noise>();
    builder.rules(Referee(100)).rules(Referee(200));
    builder
        .prefab(walker.character(character).motor(MotorSettings::default()))
        .prefab(lantern.character(character).trigger(solid(2, 2, 2)))
        .prefab(deck.collider(solid(3, 1, 3)).detected_by_triggers())
        .prefab(door.collider(solid(1, 2, 1)).trigger(solid(3, 3, 3)))
        .prefab(zone.trigger(solid(4, 4, 4)))
        .prefab(ghost)
        .prefab(prefab("crate").body(BodySettings::new(body)).tether());
    builder.build().unwrap()
}

#[test]
fn a_failed_callback_leaves_no_trace_in_the_state_the_events_or_any_later_tick() {
    let [calm, wild] = [Unlucky::DoNothing, Unlucky::CallAndFail].map(game);
    let mut places = std::collections::BTreeSet::new();
    // Those of `Native`, `Foreign` and `Referee`. Some are rare, so it goes on until each has failed.
    let callbacks = 5 + 8 + 4;
    for seed in 0..seeds().max(40) {
        if seed >= seeds() && places.len() == callbacks {
            break;
        }
        let [mut expected, mut straight] = [&calm, &wild].map(|it| World::new(it, seed).unwrap());
        let mut dice = Rng::new(seed);
        for _ in 0..200 {
            let (mut input, player) = (TickInput::new(&calm), PlayerId::from_seat(0));
            match dice.below(4) {
                0 => input.join(player, false, &[]),
                1 => input.leave(player),
                _ => input.command(player, &[]),
            }
            let loaded = Snapshot::from_bytes(&wild, &straight.to_bytes()).unwrap();
            let mut fresh = World::from_snapshot(&loaded);
            expected.step(&input).unwrap();
            for world in [&mut straight, &mut fresh] {
                world.step_with(&input, OnFailure::Skip).unwrap();
                assert_eq!(world.differences(&expected, 3), [], "seed {seed}, {world:?}");
                assert_eq!(world.to_bytes(), expected.to_bytes());
                assert!(world.events().iter().eq(expected.events().iter()), "seed {seed}");
            }
            assert!(straight.failures().eq(fresh.failures()));
            let place = |it: Failure| it.error.place.split(' ').next().map(String::from);
            places.extend(straight.failures().filter_map(place));
        }
    }
    assert_eq!(places.len(), callbacks, "{places:?}");
}
