//! Lists, text, maps, sets and optional values.

use std::collections::{BTreeMap, BTreeSet};

use lockstride::__private::fields_of;
use lockstride::collision::{LevelBuilder, Placement};
use lockstride::math::{Fx, Pose, Rng, Vec3};
use lockstride::schema;
use lockstride::world::*;
use support::shooter::*;

use crate::snapshots::check_altered_snapshots;

type Name = Text<12>;

schema! {
    enum Rarity { Common, Rare }
    struct Item { rarity: Rarity, count: u32, tags: Set<i8, 3> }
    struct Bag;
    struct Contents {
        gold: u8,
        owner: Name,
        items: List<Item, 4>,
        held: Option<Item>,
        notes: [List<Name, 2>; 2],
        weight: Fx,
    }
    struct Scores;
}

impl Behaviour for Bag {
    type State = Contents;
    type Input = ();
}

impl Behaviour for Scores {
    type State = Map<Name, i32, 3>;
    type Input = ();
}

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

fn item(count: u32) -> Item {
    Item { count, tags: [-1, 1].into(), ..Item::default() }
}

fn contents() -> Contents {
    Contents {
        owner: name("Zoë"),
        items: [0, 1, 2, 3].map(item).into(),
        held: Some(item(9)),
        notes: [[name("a")].into(), List::new()],
        ..Contents::default()
    }
}

/// A world of one object, whose rules run `change` on each command.
fn world_with(change: fn(ObjectId, &mut Sim) -> Outcome) -> World {
    let scores = [(name("Bob"), 2), (name("Ann"), 1)].into();
    let mut builder = GameBuilder::new();
    builder
        .prefab(Prefab::new("hero").with(Bag, contents()).with(Scores, scores))
        .rules(OnStart(|sim: &mut Sim| {
            sim.create(PrefabId::named("hero"), Pose::IDENTITY).map(drop)
        }))
        .rules(OnCommand(move |_: &[u8], sim: &mut Sim| change(sim.single::<Bag>().unwrap(), sim)));
    with_two_players(&builder)
}

fn changed(change: fn(ObjectId, &mut Sim) -> Outcome) -> Result<World, TickError> {
    let mut world = world_with(change);
    let mut input = TickInput::new(world.game());
    input.command(ANN, &[]);
    world.step(&input).map(|()| world)
}

fn differences(change: fn(ObjectId, &mut Sim) -> Outcome) -> Vec<String> {
    let found = changed(|_, _| Ok(())).unwrap().differences(&changed(change).unwrap(), 99);
    found.iter().map(|it| format!("{}: {} | {}", it.field, it.ours, it.theirs)).collect()
}

#[test]
fn they_behave_as_the_standard_collections_do() {
    let mut random = Rng::new(1);
    let (mut list, mut vector) = (List::<i16, 9>::new(), Vec::new());
    let (mut map, mut tree) = (Map::<i16, u64, 9>::new(), BTreeMap::new());
    let (mut set, mut tree_set) = (Set::<i16, 9>::new(), BTreeSet::new());
    let (mut bytes, mut refusals) = (vec![0; Map::<i16, u64, 9>::SIZE], 0);
    for round in 0..5000 {
        let (key, index) = (random.below(16) as i16 - 8, random.below(9) as usize);
        match random.below(16) {
            0..=8 => {
                let index = index.min(vector.len());
                match list.insert(index, key) {
                    Ok(()) => vector.insert(index, key),
                    Err(_) => assert_eq!(vector.len(), 9),
                }
                match map.insert(key, round) {
                    Ok(old) => assert_eq!(old, tree.insert(key, round)),
                    Err(_) => refusals += usize::from(tree.len() == 9 && !tree.contains_key(&key)),
                }
                match set.insert(key) {
                    Ok(is_new) => assert_eq!(is_new, tree_set.insert(key)),
                    Err(_) => assert!(tree_set.len() == 9 && !tree_set.contains(&key)),
                }
            }
            9..=11 => {
                assert_eq!(list.pop(), vector.pop());
                assert_eq!(map.remove(&key), tree.remove(&key));
                assert_eq!(set.remove(&key), tree_set.remove(&key));
            }
            12 if index < vector.len() => assert_eq!(list.remove(index), vector.remove(index)),
            13 if index < vector.len() => {
                assert_eq!(list.swap_remove(index), vector.swap_remove(index));
            }
            _ => {
                list.retain(|it| it % 5 != key);
                vector.retain(|it| it % 5 != key);
                map.retain(|it, _| it % 5 != key);
                tree.retain(|it, _| it % 5 != key);
            }
        }
        assert!(*list == *vector && map.iter().eq(&tree) && set.iter().eq(&tree_set));
        // Written over what the last round left, and over zeros.
        let mut fresh = vec![0; bytes.len()];
        [&mut bytes, &mut fresh].into_iter().for_each(|bytes| map.write(bytes));
        assert_eq!((Map::read(&bytes), &bytes), (map, &fresh));
    }
    assert!(refusals > 100);
}

#[test]
fn text_is_never_cut_inside_a_character() {
    let whole = "aé漢😀";
    let starts = [
        Text::<2>::truncated(whole).to_string(),
        Text::<5>::truncated(whole).to_string(),
        Text::<9>::truncated(whole).to_string(),
        Text::<10>::truncated(whole).to_string(),
    ];
    assert_eq!(starts, ["a", "aé", "aé漢", whole]);
    let mut text = name(whole);
    assert!(text.push('漢').is_err() && write!(text, "{}{}", 1, 23).is_err() && text == whole);
    write!(text, "{}", 12).unwrap();
    text.truncate(8);
    assert_eq!(text, "aé漢");
    assert_eq!(format!("{:?}", name("मस्\n\"")), "\"मस्\\n\\\"\"");
}

#[test]
fn rust_memory_and_files_agree_on_the_order_of_any_key() {
    schema! { struct Mixed { sign: i8, note: Option<Text<2>>, place: Vec3, path: List<i16, 2> } }
    let mut random = Rng::new(3);
    let mut set = Set::<Mixed, 200>::new();
    while !set.is_full() {
        let mut small = || random.below(3) as i8 - 1;
        let mut key = Mixed { sign: small(), ..Mixed::default() };
        key.note = (small() != 0).then(|| ["", "é", "z"][(small() + 1) as usize].parse().unwrap());
        key.place.y = Fx::from_int(small().into());
        (0..=small()).for_each(|_| key.path.push(i16::from(small()) * 256).unwrap());
        set.insert(key).unwrap();
    }
    let plain = |it: &Mixed| (it.sign, it.note, it.place.y, it.path.to_vec());
    assert!(set.iter().map(plain).is_sorted());
    // Unpacking checks the order in memory, and a prefab's is checked again as a file's.
    assert_eq!(unpack(&pack(&set)), Some(set));
    schema! { struct Holder; }
    impl Behaviour for Holder {
        type State = Set<Mixed, 200>;
        type Input = ();
    }
    let world_of = |set| {
        let mut builder = GameBuilder::new();
        builder.prefab(Prefab::new("it").with(Holder, set));
        let create = |sim: &mut Sim| sim.create(PrefabId::named("it"), Pose::IDENTITY).map(drop);
        with_two_players(builder.rules(OnStart(create)))
    };
    let mut fewer = set;
    set.iter().step_by(7).for_each(|key| assert!(fewer.remove(key)));
    assert_eq!(world_of(set).differences(&world_of(fewer), 999).len(), 200_usize.div_ceil(7));
}

#[test]
fn equal_contents_give_equal_hashes_whatever_their_history() {
    let detour = changed(|id, sim| {
        sim.try_update::<Scores, _>(id, |scores| {
            scores.remove("Ann");
            Ok(scores.insert(name("Zed, the 3rd"), 7)?)
        })?;
        sim.update::<Bag>(id, |bag| (bag.held, bag.owner) = (None, name("a longer one")))?;
        sim.update::<Bag>(id, |bag| bag.items.clear())?;
        sim.set::<Bag>(id, &contents())?;
        sim.set::<Scores>(id, &[(name("Ann"), 1), (name("Bob"), 2)].into())
    });
    let (detour, direct) = (detour.unwrap(), changed(|_, _| Ok(())).unwrap());
    assert_eq!((detour.hash(), detour.to_bytes()), (direct.hash(), direct.to_bytes()));
}

#[test]
fn differences_name_elements_and_keys() {
    let in_bag = differences(|id, sim| {
        sim.update::<Bag>(id, |bag| {
            bag.owner = name("नमस्");
            bag.items[3].count = 30;
            bag.items[0].tags = [1, 5].into();
            bag.held = None;
            bag.notes[1] = [name("b")].into();
            bag.weight = Fx::ONE;
        })
    });
    assert_eq!(
        in_bag,
        [
            "Bag.owner: \"Zoë\" | \"नमस्\"",
            "Bag.items[0].tags[-1]: present | absent",
            "Bag.items[0].tags[5]: absent | present",
            "Bag.items[3].count: 3 | 30",
            "Bag.held: {rarity: 0, count: 9, tags: {-1, 1}} | none",
            "Bag.notes[1][0]: absent | \"b\"",
            "Bag.weight: 0 | 1",
        ]
    );
    let in_scores =
        differences(|id, sim| sim.set::<Scores>(id, &[(name("Al"), 4), (name("Ann"), 5)].into()));
    let expected =
        ["Scores[\"Al\"]: absent | 4", "Scores[\"Ann\"]: 1 | 5", "Scores[\"Bob\"]: 2 | absent"];
    assert_eq!(in_scores, expected);

    let world = world_with(|_, _| Ok(()));
    let rows = fields_of(&world, world.single::<Bag>().unwrap());
    for (path, value) in [("Bag.owner", "\"Zoë\""), ("Bag.held.count", "9"), ("Scores", "2 of 3")]
    {
        assert!(rows.contains(&(path.into(), value.into())), "{path} in {rows:?}");
    }
}

#[test]
fn going_past_a_capacity_names_the_field() {
    let cause = |change| changed(change).unwrap_err().cause.to_string();
    assert_eq!(
        cause(|id, sim| sim.try_update::<Bag, _>(id, |bag| Ok(bag.items.push(item(5))?))),
        "`Contents.items` has no room: its capacity is 4"
    );
    assert_eq!(
        cause(|id, sim| sim
            .try_update::<Bag, _>(id, |bag| { Ok(bag.notes[0][0].push_str("twelve bytes")?) })),
        "`Contents.notes` has no room: its capacity is 12 bytes of UTF-8"
    );
    let mut tags = Item::default().tags;
    let errors = (0..4).filter_map(|tag| tags.insert(tag).err());
    assert_eq!(errors.map(|error| error.field()).collect::<Vec<_>>(), ["Item.tags"]);
}

#[test]
fn packed_bytes_hold_the_contents_and_any_others_are_refused() {
    let list = List::<u16, 1000>::from([1, 2]);
    assert_eq!(pack(&list), [2, 1, 0, 2, 0]);
    assert_eq!(unpack::<List<u16, 2>>(&pack(&list)).unwrap(), [1, 2]);
    assert_eq!(pack(&Text::<999>::truncated(&"x".repeat(200)))[..3], [0xC8, 1, b'x']);

    let flaw = |schema: Schema, packed: &[u8]| schema.unpacked(packed).unwrap_err().flaw;
    let over = Flaw::OverCapacity { length: 2, capacity: 1 };
    assert_eq!(flaw(Option::<u8>::schema(), &[2, 1, 1]), over);
    assert_eq!(flaw(Name::schema(), &[1, 0xC3]), Flaw::NotUtf8);
    assert_eq!(flaw(Name::schema(), &[2, b'a']), Flaw::CutShort);
    assert_eq!(flaw(Name::schema(), &[0x80, 0]), Flaw::CutShort);
    assert_eq!(flaw(Name::schema(), &[0xFF; 9]), Flaw::CutShort);
    assert_eq!(flaw(Name::schema(), &[0, 0]), Flaw::LeftOver);
    assert_eq!(flaw(Set::<i8, 3>::schema(), &[2, 1, 0xFF]), Flaw::OutOfOrder);
    assert_eq!(flaw(Set::<bool, 3>::schema(), &[2, 1, 2]), Flaw::RepeatedKey);
    // Two bytes that are no variant both read as the first.
    assert_eq!(*unpack::<Set<Rarity, 3>>(&[3, 1, 7, 8]).unwrap(), [Rarity::Common, Rarity::Rare]);
}

#[test]
fn altered_snapshots_with_collections_are_refused_or_simulate_safely() {
    check_altered_snapshots(&world_with(|_, _| Ok(())), 2000);
}

/// Writes its CONFIG over the start of its STATE, as careless C might.
struct Scribbler;

impl RawBehaviour for Scribbler {
    fn call(&self, _: Callback, sim: &mut Sim) -> Outcome {
        let own = sim.pointers()?;
        // SAFETY: `scribbled` gives both structs 16 bytes.
        unsafe { own.state.copy_from(own.config, 16) };
        Ok(())
    }
}

fn scribbled<T: Data>(length: u8, elements: &[u8]) -> Result<Vec<u8>, String> {
    assert_eq!(T::SIZE, 16);
    let mut bytes = [0xAB; 16];
    bytes[..4].copy_from_slice(&[length, 0, 0, 0]);
    bytes[4..][..elements.len()].copy_from_slice(elements);
    let mut builder = GameBuilder::new();
    let id = builder.raw_behaviour("Pad", T::schema(), <[u8; 16]>::schema(), None, Scribbler);
    builder.prefab(Prefab::new("it").with_raw(id, &bytes, &[0; 16]));
    builder.rules(OnStart(|sim: &mut Sim| {
        sim.create(PrefabId::named("it"), Pose::IDENTITY).map(drop)
    }));
    let mut world = World::new(&builder.build().unwrap(), 0).unwrap();
    world.step_with(&TickInput::new(world.game()), OnFailure::Skip).unwrap();
    let state = world.state_bytes(world.objects().next().unwrap(), id).unwrap().to_vec();
    match world.failures().next() {
        Some(failure) if state == [0; 16] => Err(failure.error.cause.to_string()),
        _ => Ok(state),
    }
}

#[test]
fn what_another_language_leaves_in_a_collection_is_tidied_or_refused() {
    let tidy = |start: &[u8]| Ok([start, &[0; 16][start.len()..]].concat());
    assert_eq!(scribbled::<List<bool, 11>>(2, &[0, 7]), tidy(&[2, 0, 0, 0, 0, 1]));
    assert_eq!(scribbled::<Text<11>>(1, b"ab"), tidy(&[1, 0, 0, 0, b'a']));
    assert_eq!(
        scribbled::<Map<i8, u8, 6>>(2, &[5, 0xFF, 9, 9, 9, 9, 50, 60]),
        tidy(&[2, 0, 0, 0, 0xFF, 5, 0, 0, 0, 0, 60, 50])
    );
    let refused = |cause: &str| Err(cause.to_owned());
    let over = refused("`Pad` has a length of 12, and a capacity of 11");
    assert_eq!(scribbled::<List<bool, 11>>(12, &[]), over);
    assert_eq!(scribbled::<Set<u8, 12>>(3, &[4, 2, 4]), refused("`Pad` has a key twice"));
    let cut = scribbled::<List<Text<7>, 1>>(1, &[1, 0, 0, 0, 0xC3, 0xA9]);
    assert_eq!(cut, refused("`Pad[0]` is not UTF-8"));
}

#[test]
fn placed_objects_inside_collections_are_resolved() {
    schema! { struct Switch { doors: Map<ObjectId, u32, 8>, spare: Option<List<ObjectId, 2>> } }
    impl Behaviour for Switch {
        type State = ();
        type Input = ();
    }
    let game = |spare: u32| {
        let doors = [1, 2, 3, 4, 5].map(|index| (ObjectId::of_placement(index), index)).into();
        let switch = Switch { doors, spare: Some([ObjectId::of_placement(spare)].into()) };
        let mut level = LevelBuilder::new();
        let mut placement = Placement::new("switch", Pose::IDENTITY);
        placement.config = pack(&switch);
        level.add_placement(placement).unwrap();
        (0..5).for_each(|_| _ = level.add_placement(Placement::new("door", Pose::IDENTITY)));
        let mut builder = GameBuilder::new();
        builder.prefab(Prefab::new("switch").with(Switch::default(), ()));
        builder.prefab(Prefab::new("door")).level(level.build()).build()
    };
    let world = World::new(&game(2).unwrap(), 0).unwrap();
    let placed = |index| world.game().placed_object(0, index).unwrap();
    let switch = world.config::<Switch>(placed(0)).unwrap();
    assert!((1..=5).all(|index| switch.doors[&placed(index)] == index));
    assert_eq!(switch.spare.unwrap(), [placed(2)]);
    // Other languages search the bytes as they are.
    let mut bytes = vec![0; Switch::SIZE];
    switch.write(&mut bytes);
    assert_eq!(world.config_bytes(placed(0), BehaviourId::from_index(0)).unwrap(), bytes);
    let error = game(6).unwrap_err().to_string();
    assert!(error.ends_with("`Switch.spare[0]` refers to placement 6, which the level lacks"));
}

#[test]
fn an_input_type_refuses_collections() {
    schema! { struct Typing { keys: u8, words: [Name; 2] } }
    impl Input for Typing {}
    let error = GameBuilder::new().input::<Typing>().build().unwrap_err();
    assert_eq!(error, GameError::CollectionInInput("Typing.words[0]".into()));
}
