//! Prefabs that ask to be detected by triggers.

use lockstride::collision::{Collider, Surface};
use lockstride::math::Pose;
use lockstride::world::{GameBuilder, Prefab, Snapshot};

use crate::stage::*;

fn flight(prefab: Prefab) -> Stage {
    let stage = Stage::default().many("it", prefab, &[at(-2.0, 0.0, 0.0)]);
    stage.with("gate", gate, Pose::IDENTITY).act(|sim| go(sim, "it", v(1.0, 0.0, 0.0)))
}

#[test]
fn what_a_script_moves_is_noticed_only_if_it_asks() {
    for prefab in [Prefab::new("it").collider(single(sphere(0.1))), zone("it", sphere(0.1))] {
        assert_eq!(flight(prefab.clone()).heard_by("gate", 5), "");
        assert_eq!(flight(prefab.clone().detected_by_triggers()).heard_by("gate", 5), "+it | -it");
        assert_eq!(flight(prefab.detected_by_triggers()).heard_by("it", 5), "+gate | -gate");
    }
}

#[test]
fn a_trigger_beside_a_collider_a_character_or_a_body_is_not_what_is_noticed() {
    for prefab in [rocket, person, ball] {
        let prefab = prefab("it").trigger(single(sphere(30.0))).detected_by_triggers();
        let mut world = flight(prefab).start();
        assert_eq!([(); 4].map(|()| step(&mut world, "gate")), ["", "+it", "-it", ""]);
    }
}

#[test]
fn two_triggers_that_both_ask_meet_once() {
    let spell = |name: &str| zone(name, sphere(0.1)).detected_by_triggers();
    for (name, wanted) in [("a", "+b -b"), ("b", "+a -a")] {
        let stage = Stage::default().with("a", spell, at(-1.0, 0.0, 0.0));
        let stage = stage.with("b", spell, at(0.0, 0.0, -1.0));
        let stage =
            stage.once(|sim| go(sim, "a", v(2.0, 0.0, 0.0)).and(go(sim, "b", v(0.0, 0.0, 2.0))));
        assert_eq!(stage.heard_by(name, 3), wanted);
    }
}

#[test]
fn switching_the_noticed_part_off_is_an_exit() {
    let stage =
        Stage::default().with("it", rocket, Pose::IDENTITY).with("gate", gate, Pose::IDENTITY);
    let stage = stage.act(|sim| sim.set_collider_enabled(id(sim, "it"), sim.tick() != 2));
    assert_eq!(stage.heard_by("gate", 4), "+it | -it | +it");
}

#[test]
fn a_mask_without_the_triggers_layer_crosses_unnoticed() {
    for (layer, wanted) in [(3, ""), (4, "+gate -gate")] {
        let (mut settings, mut surface) =
            (lockstride::character::CharacterSettings::default(), Surface::default());
        (settings.mask, surface.layer) = (!(1 << 3), layer);
        let shape = Collider::new(&cuboid(0.1, 9.0, 9.0), surface).unwrap();
        let heard = Stage::default()
            .with("it", |name| Prefab::new(name).character(settings), at(-2.0, 0.0, 0.0))
            .with("gate", |name| Prefab::new(name).trigger(shape), Pose::IDENTITY)
            .once(|sim| go(sim, "it", v(4.0, 0.0, 0.0)))
            .heard_by("it", 3);
        assert_eq!(heard, wanted);
    }
}

#[test]
fn asking_changes_the_fingerprint_and_stored_snapshots_still_load() {
    let plain = zone("it", sphere(0.1));
    let [without, with] = [plain.clone(), plain.detected_by_triggers()].map(flight);
    let (without, mut world) = (without.game(), with.start());
    assert_eq!(without.difference(world.game()).unwrap(), "prefab `it` differs");

    assert_eq!([(); 2].map(|()| step(&mut world, "gate")), ["", "+it"]);
    world = lockstride::world::World::from_snapshot(
        &Snapshot::from_bytes(&without, &world.to_bytes()).unwrap(),
    );
    assert_eq!(step(&mut world, "gate"), "-it");
}

#[test]
fn a_prefab_with_no_shape_cannot_ask() {
    let error = GameBuilder::new().prefab(Prefab::new("ghost").detected_by_triggers()).build();
    assert_eq!(
        error.unwrap_err().to_string(),
        "prefab `ghost`: it has no collider or trigger by which triggers could detect it"
    );
}
