//! Fields, behaviours and prefabs that are added, widened, renamed and removed.

use super::*;

macro_rules! version {
    ($module:ident: $name:ident { $($field:ident: $kind:ty),* }) => {
        mod $module {
            use super::*;
            lockstride::schema! {
                pub(super) struct $name;
                pub(super) struct State { $(pub(super) $field: $kind),* }
            }
            impl Behaviour for $name {
                type State = State;
                type Input = ();
            }
            pub(super) fn game(state: State) -> GameBuilder {
                game_of("hero", Prefab::new("hero").with($name, state))
            }
        }
    };
}

version!(first: Hero { gold: u16, keys: u8 });
version!(grown: Hero { lives: u8, keys: Option<i16>, gold: Fx });
version!(renamed: Knight { money: u32, keys: u8, gold: u8 });
version!(narrowed: Hero { gold: u8 });
version!(bagged: Hero { gold: u16, bag: List<Text<8>, 4> });
version!(clashing: Body { gold: u16, keys: u8 });
version!(shopper: Hero { wants: Set<PrefabId, 4> });

fn save() -> World {
    played(&first::game(first::State { gold: 700, keys: 2 }), 3)
}

fn state<B: Behaviour>(world: &World) -> B::State {
    world.get::<B>(world.single::<B>().unwrap()).unwrap()
}

#[test]
fn fields_are_added_widened_and_reordered_with_no_code() {
    let (world, report) =
        load(&grown::game(grown::State { lives: 3, ..Default::default() }), &save());
    let wanted = grown::State { lives: 3, keys: Some(2), gold: Fx::from_int(700) };
    assert_eq!((state::<grown::Hero>(&world), world.tick()), (wanted, 3));
    assert_eq!(
        lines(&report),
        [
            "`Hero.lives` of prefab `hero` is new, and has its starting value",
            "`Hero.keys` of prefab `hero` was u8, and is now an optional value",
            "`Hero.keys` of prefab `hero` was u8, and is now i16",
            "`Hero.gold` of prefab `hero` was u16, and is now Fx",
        ]
    );
}

#[test]
fn other_starting_values_and_other_prefabs_change_nothing() {
    let mut game = first::game(Default::default());
    game.prefab(Prefab::new("barrel").body(Default::default()));
    let (world, report) = load(&game, &save());
    assert_eq!((world.hash(), report.changes), (save().hash(), Vec::new()));
    // The barrel has no objects, so taking it out again loses nothing.
    assert_eq!(load(&first::game(Default::default()), &world).0.hash(), save().hash());
}

#[test]
fn what_would_be_lost_is_refused_by_name_until_it_is_discarded() {
    let mut game = narrowed::game(Default::default());
    assert_eq!(
        refusal(&game, &save()),
        "loading would lose data: `Hero.gold` of prefab `hero` was u16, and is now u8, and the \
         game has no migration for it; `Hero.keys` of prefab `hero` is gone, and the game has no \
         migration for it; add a `rename` (the stored name first), `discard` or `convert` migration"
    );
    game.migration(Migration::discard("Hero.keys")).migration(Migration::discard("Hero"));
    // A rule is for its own path only.
    let refused = refusal(&game, &save());
    assert!(
        refused.contains("`Hero.gold`") && refused.ends_with("in the file: `Hero`"),
        "{refused}"
    );
    let (world, report) = load(game.migration(Migration::discard("Hero.gold")), &save());
    assert_eq!(
        (state::<narrowed::Hero>(&world).gold, count(&report, LoadChangeKind::Discarded)),
        (255, 2)
    );
    assert!(refusal(&game_of("hero", Prefab::new("hero")), &save()).contains("`Hero` of prefab"));
}

#[test]
fn renames_chain_and_free_their_old_names() {
    let mut game = renamed::game(renamed::State { gold: 9, ..Default::default() });
    game.migration(Migration::rename("Hero.gold", "Hero.coins"))
        .migration(Migration::rename("Hero", "Knight"))
        .migration(Migration::rename("Knight.coins", "money"));
    let wanted = renamed::State { money: 700, keys: 2, gold: 9 };
    let (world, _) = load(&game, &save());
    assert_eq!(state::<renamed::Knight>(&world), wanted);
    // A save that has both names is newer than the rules, even when it needs converting.
    let (world, _) = load(game.prefab(Prefab::new("new")), &world);
    assert_eq!(state::<renamed::Knight>(&world), wanted);
}

#[test]
fn a_callback_reads_old_values_by_name() {
    let mut game = bagged::game(Default::default());
    game.migration(Migration::convert("Hero.keys", |old, sim| {
        assert!(
            old.has("Hero.gold") && !old.has("Hero.bag") && old.get::<u8>("Hero.gold").is_err()
        );
        assert_eq!((old.prefab(), old.get("Object.pose.position.y")), ("hero", Ok(Fx::ONE)));
        let mut hero = sim.get::<bagged::Hero>(old.id()).unwrap();
        for _ in 0..old.get::<u32>("Hero.keys")? {
            hero.bag.push(Text::truncated("key"))?;
        }
        sim.set::<bagged::Hero>(old.id(), &hero)
    }));
    let (world, report) = load(&game, &save());
    let hero = state::<bagged::Hero>(&world);
    assert_eq!((hero.gold, hero.bag.len(), hero.bag[1].as_str()), (700, 2, "key"));
    assert_eq!(count(&report, LoadChangeKind::Converted), 1);

    let hoarder = played(&first::game(first::State { gold: 700, keys: 5 }), 0);
    assert!(refusal(&game, &hoarder).contains("in the migration of `Hero.keys`, for object"));

    let mut back = first::game(Default::default());
    back.migration(Migration::convert("Hero.bag", |old, sim| {
        assert_eq!(old.get::<Text<16>>("Hero.bag[1]")?.as_str(), "key");
        assert!(!old.has("Hero.bag[2]"));
        let keys = old.count("Hero.bag")? as u8;
        sim.update::<first::Hero>(old.id(), |hero| hero.keys = keys)
    }));
    assert_eq!(load(&back, &world).0.hash(), save().hash());
}

#[test]
fn a_behaviour_is_not_mistaken_for_the_part_of_its_name() {
    let start = clashing::State { gold: 5, keys: 6 };
    let save = played(&clashing::game(start), 1);
    let prefab =
        Prefab::new("hero").body(Default::default()).with(clashing::Body, Default::default());
    let (world, _) = load(&game_of("hero", prefab), &save);
    assert_eq!(state::<clashing::Body>(&world), start);
}

#[test]
fn a_removed_prefab_is_refused_renamed_or_converted() {
    let mut game = game_of("knight", Prefab::new("knight").with(first::Hero, Default::default()));
    assert!(refusal(&game, &save()).contains("prefab `hero` is gone"));

    let (world, _) =
        load(game.clone().migration(Migration::rename_prefab("hero", "knight")), &save());
    assert_eq!(world.single::<first::Hero>(), world.game().placed_object(0, 0));
    assert_eq!(state::<first::Hero>(&world).gold, 700);

    game.migration(Migration::convert_prefab("hero", |old, sim| {
        let (heir, gold) = (sim.single::<first::Hero>().unwrap(), old.get::<u16>("Hero.gold")?);
        sim.update::<first::Hero>(heir, |hero| hero.gold = gold / 2)
    }));
    let (world, _) = load(&game, &save());
    assert_eq!((world.objects().count(), state::<first::Hero>(&world).gold), (1, 350));
}

#[test]
fn prefab_ids_in_state_follow_a_rename_and_do_not_dangle() {
    let shop = |names: [&str; 2]| {
        let mut state = shopper::State::default();
        names.iter().for_each(|name| _ = state.wants.insert(PrefabId::named(name)).unwrap());
        let mut game = shopper::game(state);
        game.prefab(Prefab::new(names[0])).prefab(Prefab::new(names[1]));
        game
    };
    let save = played(&shop(["axe", "bow"]), 0);
    // Some of these sort before the axe, and some after.
    for name in ["longbow", "crossbow", "sling", "dart", "wand"] {
        let mut game = shop(["axe", name]);
        assert!(refusal(&game, &save).contains("refers to prefab `bow`"));
        let (world, _) = load(game.migration(Migration::rename_prefab("bow", name)), &save);
        assert_eq!(world.hash(), played(&game, 0).hash());
    }
}

#[test]
fn objects_that_outgrow_the_limit_are_refused() {
    let mut game = bagged::game(Default::default());
    game.migration(Migration::discard("Hero.keys")).max_state_bytes(100);
    assert!(refusal(&game, &save()).contains("max_state_bytes"));
}
