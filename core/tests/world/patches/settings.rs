//! Built-in parts that are added, and their settings.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::character::{CharacterSettings, MotorSettings, Stance};

use super::*;

fn crates(change: impl FnOnce(&mut BodySettings)) -> GameBuilder {
    let (mut settings, mut game) =
        (BodySettings::new(BodyShape::Cuboid { size: Vec3::ONE }), GameBuilder::new());
    change(&mut settings);
    game.level(with(floor(0), [-3, 3].map(|x| Placement::new("crate", at(x, 1, 0)))));
    game.prefab(Prefab::new("crate").body(settings));
    game
}

#[test]
fn a_setting_follows_the_prefab_unless_play_has_changed_it() {
    let fill_the_first = OnStart(|sim| {
        let id = sim.objects().next().unwrap();
        let mut settings = sim.body(id).unwrap().settings();
        settings.mass = Fx::from_int(77);
        sim.set_body_settings(id, &settings)
    });
    let save = played(crates(|_| {}).rules(fill_the_first), 120);
    let mut game = crates(|it| (it.mass, it.friction) = (Fx::from_int(30), cm(11)));
    let (world, report) = load(&game, &save);
    let settings = world.objects().map(|id| world.body(id).unwrap().settings());
    let settings: Vec<_> = settings.map(|it| (it.mass, it.friction)).collect();
    assert_eq!(settings, [77, 30].map(|mass| (Fx::from_int(mass), cm(11))));
    assert!(report.changes.iter().any(|it| it.field == "Body.mass"), "{report}");

    let (mut world, _) = load(game.gravity(Vec3::UP * 10), &save);
    play(&mut world, 60);
    assert!(world.objects().all(|id| world.pose(id).unwrap().position.y > Fx::from_int(4)));
}

#[test]
fn a_body_that_has_grown_is_lifted_out_of_the_floor() {
    let game = crates(|it| it.shape = BodyShape::Cuboid { size: Vec3::ONE * 3 });
    let (world, _) = load(&game, &played(&crates(|_| {}), 120));
    for id in world.objects() {
        assert_eq!(world.body(id).unwrap().settings().shape.size(), Vec3::ONE * 3);
        assert!((world.pose(id).unwrap().position.y - cm(150)).abs() < cm(2));
    }
}

#[test]
fn a_crouching_character_takes_the_new_crouch_and_speed() {
    let walker = |crouch_cm, speed| {
        let (mut character, mut motor) = (CharacterSettings::default(), MotorSettings::default());
        (character.crouch_height, motor.speed) = (Some(cm(crouch_cm)), Fx::from_int(speed));
        game_of("walker", Prefab::new("walker").character(character).motor(motor))
    };
    let crouch = OnStart(|sim| {
        let id = sim.objects().next().unwrap();
        sim.update_character(id, |it| it.set_stance(Stance::Crouching))?;
        sim.move_character(id, Vec3::DOWN * 2).map(drop)
    });
    let (world, _) = load(&walker(110, 9), &played(walker(130, 4).rules(crouch), 1));
    let id = world.objects().next().unwrap();
    assert_eq!(world.motor(id).unwrap().settings().speed, Fx::from_int(9));
    let (mut character, mut space) =
        (world.character(id).unwrap(), lockstride::collision::Space::new(floor(0).build()));
    character.move_by(&mut space, Vec3::ZERO);
    assert_eq!((character.stance(), character.height()), (Stance::Crouching, cm(110)));
}

#[test]
fn an_added_part_starts_where_its_object_is_and_a_removed_one_is_refused() {
    let bare = game_of("it", Prefab::new("it"));
    let save = played(&bare, 5);
    let (world, _) = load(&game_of("it", Prefab::new("it").character(Default::default())), &save);
    let id = world.objects().next().unwrap();
    let character = world.character(id).unwrap();
    assert_eq!((character.id(), character.position()), (id.raw(), Vec3::UP));
    assert!(refusal(&bare, &world).contains("`Character` of prefab `it` is gone"));
    assert!(load(bare.clone().migration(Migration::discard("Character")), &world).0.exists(id));
}
