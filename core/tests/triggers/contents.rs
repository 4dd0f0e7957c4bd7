//! Asking who is in a trigger.

use lockstride::math::Pose;
use lockstride::world::{ObjectId, Snapshot};

use crate::stage::*;

fn names(state: &Snapshot, ids: impl Iterator<Item = ObjectId>) -> String {
    let name_of = |id| state.game().prefab_name(state.prefab(id).unwrap()).unwrap();
    let mut names: Vec<_> = ids.map(name_of).collect();
    names.sort_unstable();
    names.join(" ")
}

fn rooms() -> Stage {
    Stage::default()
        .with("hall", |name| zone(name, cuboid(20.0, 9.0, 9.0)), Pose::IDENTITY)
        .with("nook", |name| zone(name, sphere(2.0)), at(5.0, 0.0, 0.0))
        .with("ann", person, at(5.0, 0.0, 0.0))
        .with("ball", ball, at(-5.0, 0.0, 0.0))
        .with("far", person, at(50.0, 0.0, 0.0))
}

#[test]
fn a_trigger_lists_those_who_have_entered_and_not_left() {
    let mut world = rooms().once(|sim| go(sim, "ann", v(-4.0, 0.0, 0.0))).start();
    let [hall, nook, ann, far] = ["hall", "nook", "ann", "far"].map(|name| id(&world, name));
    for wanted in [["ann ball", "ann", "hall nook", ""], ["ann ball", "", "hall", ""]] {
        step(&mut world, "hall");
        let inside = [hall, nook].map(|zone| names(&world, world.objects_in_trigger(zone)));
        let around = [ann, far].map(|each| names(&world, world.triggers_containing(each)));
        assert_eq!([inside, around].concat(), wanted);
    }
}

#[test]
fn a_deleted_object_is_in_no_list() {
    let stage = rooms().once(|sim| {
        let [hall, nook, ann, ball] = ["hall", "nook", "ann", "ball"].map(|name| id(sim, name));
        assert!(sim.delete(nook) && sim.delete(ball));
        assert!(sim.objects_in_trigger(hall).eq([ann]) && sim.triggers_containing(ann).eq([hall]));
        assert_eq!(sim.objects_in_trigger(nook).chain(sim.triggers_containing(ball)).count(), 0);
        Ok(())
    });
    assert_eq!(stage.heard_by("ann", 2).matches('-').count(), 1);
}
