//! Levels, placements, colliders and queries.

use lockstride::collision::{
    Collider, ColliderId, Filter, Level, LevelBuilder, Placement, Shape, Space, Surface,
};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::schema;
use lockstride::world::*;
use support::shooter::*;

schema! {
    struct Switch { door: ObjectId, opens_at: u64 }
}

impl Behaviour for Switch {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        if sim.tick() == self.opens_at {
            sim.set_collider_enabled(self.door, false)?;
            sim.set_level_collider_enabled(0, false)?;
        }
        Ok(())
    }
}

fn cube() -> Shape {
    Shape::cuboid(Vec3::from_ints(2, 2, 2)).unwrap()
}

/// A block at x = `block_x`, and placements.
fn level(block_x: i32, placements: &[(&str, Pose, Vec<u8>)]) -> Level {
    let mut level = LevelBuilder::new();
    level.add(&cube(), at(block_x, 0, 0), Surface::default()).unwrap();
    for (prefab, pose, config) in placements.iter().cloned() {
        level.add_placement(Placement::new(prefab, pose).with_config(config)).unwrap();
    }
    level.build()
}

fn game_with(first: Level) -> GameBuilder {
    let door = Collider::new(&cube(), Surface::new(0, 77)).unwrap();
    let sensor = Collider::new(&Shape::sphere(Fx::from_int(2)).unwrap(), Surface::default());
    let mut builder = GameBuilder::new();
    builder
        .level(first)
        .level(level(20, &[("marker", at(7, 0, 7), vec![])]))
        .prefab(Prefab::new("door").collider(door).trigger(sensor.unwrap()))
        .prefab(Prefab::new("switch").with(Switch::default(), ()))
        .prefab(Prefab::new("marker"))
        .prefab(gunner_prefab(6))
        .rules(PlayerSpawner::new(GUNNER).at_markers(PrefabId::named("marker")))
        .rules(OnCommand(|level: &[u8], sim: &mut Sim| sim.load_level(level[0].into())));
    builder
}

fn hall() -> GameBuilder {
    let switch = pack(&Switch { door: ObjectId::of_placement(1), opens_at: 3 });
    game_with(level(
        10,
        &[
            ("switch", Pose::IDENTITY, switch),
            ("door", at(5, 0, 0), vec![]),
            ("marker", at(1, 0, 1), vec![]),
            ("marker", at(2, 0, 2), vec![]),
        ],
    ))
}

fn look(space: &Space, filter: Filter) -> Option<(i32, ColliderId)> {
    let hit = space.cast_ray(Vec3::ZERO, Vec3::RIGHT, Fx::from_int(99), filter)?;
    Some((hit.distance.round_to_int(), hit.collider))
}

#[test]
fn a_placement_refers_to_another_and_switched_colliders_roll_back() {
    let mut world = with_two_players(&hall());
    let door = world.game().placed_object(0, 1).unwrap();
    assert_eq!(world.config::<Switch>(world.single::<Switch>().unwrap()).unwrap().door, door);
    for (filter, distance) in [(Filter::ALL, 4), (Filter::ALL.with_triggers(), 3)] {
        let hit = look(world.space(), filter).unwrap();
        assert_eq!((hit.0, world.object_of(hit.1)), (distance, Some(door)));
    }
    let closed = world.snapshot().clone();

    idle(&mut world, 2);
    assert!(!world.is_collider_enabled(door) && world.is_trigger_enabled(door));
    assert!(!world.is_level_collider_enabled(0) && closed.is_level_collider_enabled(0));
    assert_eq!(look(world.space(), Filter::ALL), None);
    let loaded = Snapshot::from_bytes(world.game(), &world.to_bytes()).unwrap();
    assert_eq!(look(World::from_snapshot(&loaded).space(), Filter::ALL), None);
    let fields: Vec<_> = closed.differences(&world, 9).into_iter().map(|it| it.field).collect();
    assert!(fields.contains(&"level collider 0 is off".into()), "{fields:?}");

    world.restore(&closed).unwrap();
    assert_eq!(look(world.space(), Filter::ALL).unwrap().0, 4);
    assert_eq!(
        look(world.space(), Filter::ALL.ignoring(door.raw())),
        Some((9, ColliderId::Level(0)))
    );
}

#[test]
fn a_trigger_beside_a_collider_is_named_and_ignored_by_its_objects_id() {
    let mut world = with_two_players(&hall());
    let door = world.game().placed_object(0, 1).unwrap();
    let (all, name) = (Filter::ALL.with_triggers(), ColliderId::Moving(door.raw()));
    let centre = world.pose(door).unwrap().position;
    let space = world.space();
    assert_eq!(look(space, all), Some((3, name)));
    assert_eq!(look(space, all.ignoring(door.raw())), Some((9, ColliderId::Level(0))));

    let mut hits = Vec::new();
    space.overlap_sphere(centre, Fx::HALF, all, &mut hits);
    assert_eq!(hits.iter().map(|hit| hit.collider).collect::<Vec<_>>(), [name; 2]);
    space.overlap_sphere(centre, Fx::HALF, all.ignoring(door.raw()), &mut hits);
    assert_eq!(hits, []);
}

#[test]
fn changing_level_swaps_geometry_and_placements_and_keeps_the_players() {
    let mut world = with_two_players(&hall());
    let [ann, bob] = [ANN, BOB].map(|player| object_of(&world, player));
    assert_eq!([world.pose(ann), world.pose(bob)], [Some(at(1, 0, 1)), Some(at(2, 0, 2))]);
    idle(&mut world, 2);
    let before = world.snapshot().clone();

    step_with(&mut world, |input| input.command(ANN, &[1]));
    assert_eq!((world.level(), world.objects().count()), (1, 3));
    assert_eq!(world.pose(bob), Some(at(7, 0, 7)));
    assert_eq!(look(world.space(), Filter::ALL.with_triggers()).unwrap().0, 19);

    world.restore(&before).unwrap();
    assert_eq!((world.level(), look(world.space(), Filter::ALL)), (0, None));
    step_with(&mut world, |input| input.command(ANN, &[0]));
    assert_eq!(look(world.space(), Filter::ALL).unwrap().0, 4, "a reload closes the door");

    let mut input = TickInput::new(world.game());
    input.command(ANN, &[2]);
    assert_eq!(world.step(&input).unwrap_err().cause, SimError::NoLevel(2));
}

#[test]
fn bad_placements_are_refused_and_another_level_is_named() {
    let dangling = pack(&Switch { door: ObjectId::of_placement(4), opens_at: 0 });
    for (prefab, config, cause) in [
        ("gate", vec![], "the game has no prefab `gate`"),
        ("switch", vec![1], "the CONFIG of `switch` packs into 16 bytes, and it has 1"),
        ("switch", dangling, "`Switch.door` refers to placement 4, which the level lacks"),
    ] {
        let error = game_with(level(0, &[(prefab, Pose::IDENTITY, config)])).build().unwrap_err();
        assert_eq!(error.to_string(), format!("level 0, placement 0: {cause}"));
    }

    let (world, other) = (with_two_players(&hall()), game_with(level(3, &[])).build().unwrap());
    let difference = other.difference(world.game());
    assert_eq!(difference.unwrap(), "level 0 differs");
    let error = World::new(&other, 1).unwrap().restore(&world).unwrap_err();
    assert_eq!(error, SnapshotError::OtherGame("levels"));
}
