//! Levels, placements and level colliders that are added, moved and removed.

use lockstride::collision::StableKey;

use super::*;

lockstride::schema! {
    struct Chest;
    struct ChestState { age: u32, x: Fx, twin: ObjectId }
}

impl Behaviour for Chest {
    type State = ChestState;
    type Input = ();

    fn on_create(&self, state: &mut ChestState, sim: &mut Sim) -> Outcome {
        state.x = sim.pose(sim.id()).unwrap().position.x;
        state.twin = sim.all::<Chest>().last().unwrap();
        Ok(())
    }

    fn simulate(&self, _: &(), state: &mut ChestState, _: &mut Sim) -> Outcome {
        state.age += 1;
        Ok(())
    }
}

/// Chests by their keys and their x. An empty name is no key.
fn room(key: &str, chests: &[(&str, i32)]) -> Level {
    let named = |name: &str| if name.is_empty() { StableKey::NONE } else { StableKey::named(name) };
    let mut level = floor(0);
    level.set_key(named(key));
    with(
        level,
        chests.iter().map(|&(key, x)| Placement::new("chest", at(x, 0, 0)).with_key(named(key))),
    )
}

fn game(levels: impl IntoIterator<Item = Level>) -> GameBuilder {
    let mut game = GameBuilder::new();
    game.prefab(Prefab::new("chest").with(Chest, Default::default()));
    levels.into_iter().for_each(|level| _ = game.level(level));
    game
}

/// For each placement of the active level: its object's age, and the x at which that was created.
fn chests(world: &World) -> Vec<Option<(u32, Fx)>> {
    let ids = (0..).map_while(|index| world.game().placed_object(world.level(), index));
    ids.map(|id| world.get::<Chest>(id).map(|it| (it.age, it.x))).collect()
}

fn chest(age: u32, x: i32) -> Option<(u32, Fx)> {
    Some((age, Fx::from_int(x)))
}

#[test]
fn keyed_objects_keep_their_ids_and_state_through_any_edit() {
    let save = played(&game([room("hall", &[("a", 1), ("b", 2), ("c", 3)])]), 10);
    let edited = room("hall", &[("new", 9), ("c", 5), ("b", 2)]);
    let (mut world, report) = load(&game([room("porch", &[]), edited.clone()]), &save);
    play(&mut world, 1);
    assert_eq!((world.level(), world.objects().count()), (1, 3));
    assert_eq!(chests(&world), [chest(1, 9), chest(11, 3), chest(11, 2)]);
    let c = world.game().placed_object(1, edited.find_placement("c").unwrap()).unwrap();
    assert_eq!((Some(c), world.pose(c)), (save.game().placed_object(0, 2), Some(at(5, 0, 0))));
    use LoadChangeKind::*;
    assert_eq!(
        [ObjectAdded, ObjectRemoved, ObjectMoved, IdChanged].map(|it| count(&report, it)),
        [1, 1, 1, 0]
    );
}

#[test]
fn what_play_deleted_or_moved_stays_so() {
    let meddle = OnStart(|sim| {
        let [first, second] = [0, 1].map(|index| sim.game().placed_object(0, index).unwrap());
        sim.delete(first);
        sim.teleport(second, at(7, 0, 0))
    });
    let save = played(game([room("", &[("a", 1), ("b", 2)])]).rules(meddle), 2);
    let (world, _) = load(&game([room("", &[("a", 4), ("b", 5)])]), &save);
    assert_eq!(chests(&world), [None, chest(2, 7)]);
    assert_eq!(world.pose(world.objects().next().unwrap()), Some(at(7, 0, 0)));
}

#[test]
fn without_keys_objects_are_found_by_their_poses_and_references_follow() {
    let save = played(&game([room("", &[("", 1), ("", 2)])]), 10);
    for (edit, wanted) in [
        (&[("", 9), ("", 1), ("", 2)][..], &[chest(0, 0), chest(10, 1), chest(10, 2)][..]),
        (&[("", 2)], &[chest(10, 2)]),
        (&[("", 4), ("", 2)], &[chest(10, 1), chest(10, 2)]),
        (&[("a", 1), ("b", 2)], &[chest(10, 1), chest(10, 2)]),
    ] {
        let (world, _) = load(&game([room("", edit)]), &save);
        assert_eq!(chests(&world), wanted);
        let twin = world.get::<Chest>(world.objects().next().unwrap()).unwrap().twin;
        assert_eq!(world.get::<Chest>(twin).unwrap().x, Fx::from_int(2));
    }
    // The removed chest's id now belongs to another, which is not the twin.
    let (world, _) = load(
        &game([room("", &[("new", 7), ("", 1)])]),
        &played(&game([room("", &[("", 1), ("b", 2)])]), 1),
    );
    assert!(world.objects().all(|id| !world.exists(world.get::<Chest>(id).unwrap().twin)));
}

#[test]
fn references_into_another_level_follow_its_first_keys() {
    lockstride::schema! { struct Diary; }
    impl Behaviour for Diary {
        type State = ObjectId;
        type Input = ();
    }
    let note = OnStart(|sim| {
        let (diary, chest) =
            (sim.create(PrefabId::named("diary"), Pose::IDENTITY)?, sim.game().placed_object(1, 1));
        sim.set::<Diary>(diary, &chest.unwrap())
    });
    let with_diary = |cellar| {
        game([room("", &[]), cellar])
            .prefab(Prefab::new("diary").with(Diary, ObjectId::NONE))
            .clone()
    };
    let save = played(with_diary(room("", &[("", 1), ("", 2)])).rules(note), 0);
    let (world, _) = load(&with_diary(room("cellar", &[("a", 1), ("b", 2)])), &save);
    assert_ne!(world.game().placed_object(1, 1), save.game().placed_object(1, 1));
    assert_eq!(
        world.get::<Diary>(world.single::<Diary>().unwrap()),
        world.game().placed_object(1, 1)
    );
}

#[test]
fn a_level_is_found_by_its_key_or_content_and_is_refused_when_it_is_gone() {
    let hall = |key| room(key, &[("", 1)]);
    let (world, _) = load(&game([room("", &[]), hall("")]), &played(&game([hall("")]), 4));
    assert_eq!((world.level(), chests(&world)), (1, vec![chest(4, 1)]));
    let refused = refusal(&game([room("cave", &[("", 2)])]), &played(&game([hall("hall")]), 4));
    assert_eq!(refused, "loading would lose data: level 0, which it is in, is gone");
}

#[test]
fn a_collider_that_was_switched_off_stays_off() {
    let walls = |walls: &[(StableKey, i32)]| {
        let mut level = LevelBuilder::new();
        for &(key, x) in walls {
            let index =
                level.add(&Shape::cuboid(Vec3::ONE).unwrap(), at(x, 0, 0), Surface::default());
            level.set_collider_key(index.unwrap(), key).unwrap();
        }
        game([Level::from_bytes(&level.build().to_bytes()).unwrap()])
    };
    let [gate, other, none] =
        [StableKey::named("gate"), StableKey::named("other"), StableKey::NONE];
    for (before, after, off) in [
        ([(other, 1), (gate, 2)], [(gate, 8), (other, 1), (none, 2)], vec![0]),
        ([(none, 1), (none, 2)], [(none, 0), (none, 1), (none, 2)], vec![2]),
        ([(none, 1), (none, 2)], [(none, 1), (none, 3), (none, 4)], vec![1]),
        ([(none, 1), (gate, 2)], [(none, 1), (other, 3), (none, 4)], vec![]),
    ] {
        let save = played(
            walls(&before).rules(OnStart(|sim| sim.set_level_collider_enabled(1, false))),
            1,
        );
        let (world, _) = load(&walls(&after), &save);
        assert_eq!(
            (0..3).filter(|&it| !world.is_level_collider_enabled(it)).collect::<Vec<_>>(),
            off
        );
    }
}

#[test]
fn things_that_share_a_key_get_ids_of_their_own() {
    let twins = || room("hall", &[("a", 1), ("a", 2)]);
    let game = game([twins(), twins()]).build().unwrap();
    let ids =
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(level, index)| game.placed_object(level, index));
    assert_eq!(std::collections::BTreeSet::from(ids).len(), 4);
}

#[test]
fn a_tied_prefab_goes_by_its_placement() {
    let scene = |chests: &[(&str, i32)]| {
        let (mut game, name) = (GameBuilder::new(), |index| format!("Chest #{index}"));
        let placed = |(index, &(key, x))| Placement::new(&name(index), at(x, 0, 0)).with_key(key);
        game.level(with(floor(0), chests.iter().enumerate().map(placed)));
        for name in (0..chests.len()).map(name) {
            game.prefab(Prefab::new(&name).with(Chest, Default::default()));
            game.migration(Migration::tie_prefab(&name));
        }
        game
    };
    let save = played(&scene(&[("a", 1), ("b", 2), ("c", 3)]), 10);
    let (world, _) = load(&scene(&[("c", 4), ("b", 5)]), &save);
    assert_eq!((chests(&world), world.objects().count()), (vec![chest(10, 3), chest(10, 2)], 2));
}
