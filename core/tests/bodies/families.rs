//! Children and joints in prefabs, and joints in levels.

use lockstride::collision::{Level, Placement};
use lockstride::math::{Pose, Vec3};
use lockstride::world::*;

use crate::stage::*;

const ROOT: ObjectId = ObjectId::ROOT;
const WORLD: ObjectId = ObjectId::NONE;
const CRANE: PrefabId = PrefabId::named("crane");
const ARM: PrefabId = PrefabId::named("arm");
const LINK: PrefabId = PrefabId::named("link");

/// A crane is fixed to the world and has two arms, each with a hand.
fn with_cranes() -> Stage {
    let arm = Prefab::new("arm").body(cube()).child("hand", LINK, at(0.0, -2.0, 0.0));
    let mut crane = Prefab::new("crane").body(cube()).joint(Joint::fixed(ROOT, WORLD).with_key(1));
    for (name, x) in [("left", -2.0), ("right", 2.0)] {
        let weld = Joint::fixed(ROOT.child(name), ROOT);
        crane = crane.child(name, ARM, at(x, 0.0, 0.0)).joint(weld);
    }
    let mut stage = Stage::default();
    stage.game.prefab(crane).prefab(Prefab::new("link").body(cube()));
    stage.game.prefab(arm.joint(Joint::ball(ROOT.child("hand"), ROOT, Vec3::UP).with_key(2)));
    stage
}

fn create_crane(play: &mut Play, pose: Pose) -> ObjectId {
    play.act(1, move |sim, _| sim.create(CRANE, pose).map(drop));
    play.world.objects().filter(|&id| play.world.prefab(id) == Some(CRANE)).last().unwrap()
}

fn place_of(play: &Play, id: ObjectId) -> Vec3 {
    play.world.pose(id).unwrap().position
}

#[test]
fn one_create_spawns_the_children_and_their_joints_with_the_same_ids_each_time() {
    let mut play = with_cranes().start();
    let (before, pose) = (play.world.snapshot().clone(), turned(at(0.0, 9.0, 0.0), 0.0, 90.0, 0.0));
    let crane = create_crane(&mut play, pose);
    let [left, right] = ["left", "right"].map(|name| crane.child(name));
    play.run(90);
    let world = &play.world;
    assert_eq!(world.children(crane).collect::<Vec<_>>(), [left, right]);
    assert_eq!((world.parent(left.child("hand")), world.parent(crane)), (left, WORLD));
    assert_eq!(world.joint(JointId::of(left.child("hand"), 2)).unwrap().connected, left);
    assert_eq!((world.all_joints().count(), world.joints(crane).count()), (5, 3));
    near(place_of(&play, right.child("hand")).distance(v(0.0, 7.0, -2.0)), 0.0, 0.02);

    let stored = Snapshot::from_bytes(world.game(), &world.to_bytes()).unwrap();
    assert_eq!((stored.hash(), stored.parent(left)), (world.hash(), crane));
    play.world.restore(&before).unwrap();
    assert_eq!(create_crane(&mut play, pose), crane);
    assert_eq!(play.run(90).world.hash(), stored.hash());
}

#[test]
fn children_are_deleted_with_their_parent_and_no_others() {
    let mut play = with_cranes().start();
    let [first, second] = [0.0, 20.0].map(|x| create_crane(&mut play, at(x, 0.0, 0.0)));
    let counts = |play: &Play| (play.world.objects().count(), play.world.all_joints().count());
    let delete = |id| {
        move |sim: &mut Sim, _: &[ObjectId]| {
            sim.delete(id);
            assert_eq!(Snapshot::clone(sim).hash(), sim.hash());
            Ok(())
        }
    };
    assert_eq!(counts(play.act(1, delete(first.child("left")))), (9, 8));
    assert_eq!(play.world.children(first).collect::<Vec<_>>(), [first.child("right")]);
    assert_eq!(counts(play.act(1, delete(first))), (6, 5));
    assert!(play.world.exists(second.child("right").child("hand")));
}

#[test]
fn a_teleport_moves_the_children_and_the_prefabs_joint_to_the_world() {
    let mut play = with_cranes().start();
    let crane = create_crane(&mut play, Pose::IDENTITY);
    play.run(60).act(1, move |sim, _| {
        sim.teleport(crane, turned(at(100.0, 0.0, 0.0), 0.0, 90.0, 0.0))?;
        near(sim.pose(crane.child("left")).unwrap().position.z, 2.0, 0.02);
        Ok(())
    });
    let hand = place_of(play.run(90), crane.child("left").child("hand"));
    near(hand.distance(v(100.0, -2.0, 2.0)), 0.0, 0.02);
    assert_eq!(play.world.all_joints().count(), 5);
}

#[test]
fn a_family_that_does_not_fit_is_refused_whole() {
    let mut stage = with_cranes();
    stage.game.max_state_bytes(3000);
    let mut play = stage.start();
    play.act(1, |sim, _| {
        assert!(matches!(sim.create(CRANE, Pose::IDENTITY), Err(SimError::Full(_))));
        assert_eq!((sim.objects().count(), sim.all_joints().count()), (1, 0));
        sim.create(ARM, Pose::IDENTITY).map(drop)
    });
}

#[test]
fn a_failed_callback_leaves_joints_and_children_as_they_were() {
    let mut stage = with_cranes();
    stage
        .solid(v(60.0, 1.0, 60.0), at(0.0, -0.5, 0.0))
        .walker(at(0.0, 0.02, 0.0), v(3.0, 0.0, 0.0));
    let mut play = stage.platform(v(2.0, 2.0, 2.0), at(3.0, 1.0, 0.0)).start();
    let [kept, doomed] = [10.0, 20.0].map(|y| create_crane(&mut play, at(0.0, y, 0.0)));
    let start = play.world.snapshot().clone();
    let untouched = play.run(90).world.snapshot().clone();
    play.world.restore(&start).unwrap();
    play.act_once(OnFailure::Skip, move |sim, ids| {
        sim.ignore_collision(ids[0], ids[1], true)?;
        let new = sim.create(CRANE, Pose::IDENTITY)?;
        sim.create_joint(Joint::fixed(new, kept))?;
        sim.update_joint(JointId::of(kept, 1), |it| it.break_force = Some(fx(1.0)))?;
        assert!(sim.delete_joint(JointId::of(kept, 1)) && sim.delete(doomed) && sim.delete(new));
        sim.create_joint(Joint::ball(kept, WORLD, Vec3::UP).with_key(1))?;
        Err(SimError::failed("no"))
    })
    .unwrap();
    assert_eq!(play.world.failures().len(), 1);
    assert_eq!(play.run(89).world.differences(&untouched, 3), []);
}

#[test]
fn a_mistaken_prefab_is_refused_by_name() {
    let (plain, here) = (|| Prefab::new("it"), Pose::IDENTITY);
    let weld = Joint::fixed(ROOT, WORLD);
    let hand = Joint::fixed(ROOT.child("a").child("hand"), WORLD).with_key(2);
    for (prefab, named) in [
        (plain().child("a", PrefabId::named("it"), here), "contains itself"),
        (plain().child("a", PrefabId::named("other"), here), "child `a`"),
        (plain().child("a", LINK, here).child("a", LINK, here), "two children called `a`"),
        (plain().joint(Joint::fixed(ROOT.child("b"), ROOT)), "joint 0: `object`"),
        (plain().joint(weld).joint(weld.with_limits(fx(0.0), fx(1.0))), "joint 1: `limits`"),
        (plain().joint(Joint::fixed(ROOT, ROOT)), "itself"),
        (plain().child("a", ARM, here).joint(hand), "key 2"),
    ] {
        let error = with_cranes().game.prefab(prefab).build().unwrap_err().to_string();
        assert!(error.contains("prefab `it`") && error.contains(named), "{error}");
    }
    let game = |prefab| with_cranes().game.prefab(prefab).build().unwrap();
    let difference = game(plain().joint(weld)).difference(&game(plain().joint(weld.colliding())));
    assert_eq!(difference.unwrap(), "prefab `it` differs");
}

#[test]
fn a_levels_joints_are_stored_and_come_back_with_it() {
    let mut stage = with_cranes();
    let [crane, load] = [("crane", 0.0), ("link", -4.0)].map(|(prefab, y)| {
        let index = stage.level.add_placement(Placement::new(prefab, at(0.0, y, 0.0)));
        ObjectId::of_placement(index.unwrap())
    });
    let bare = stage.level.clone().build();
    let hook = Joint::fixed(load, crane.child("left").child("hand")).with_key(3);
    let rail = Joint::slider(load, WORLD, Vec3::UP);
    assert_eq!([hook, rail].map(|it| stage.level.add_joint(it).unwrap()), [0, 1]);
    let error = stage.level.add_joint(hook.with_swing_limit(fx(1.0))).unwrap_err();
    assert!(error.to_string().contains("`swing_limit`"));
    let level = stage.level.clone().build();
    let loaded = Level::from_bytes(&level.to_bytes()).unwrap();
    assert_eq!(loaded.joints().collect::<Vec<_>>(), [hook, rail]);
    assert!(loaded.hash() == level.hash() && level.hash() != bare.hash());

    let mut play = stage.start();
    let load = play.world.game().placed_object(0, 1).unwrap();
    near(place_of(play.run(60), load).y, -4.0, 0.02);
    play.act(1, move |sim, _| {
        assert!(sim.delete_joint(JointId::of(load, 3)));
        Ok(())
    });
    assert!(place_of(play.run(60), load).y < fx(-8.0));
    near(place_of(play.act(1, |sim, _| sim.load_level(0)).run(60), load).y, -4.0, 0.02);
    assert_eq!(play.world.all_joints().count(), 7);

    stage.level.add_joint(Joint::fixed(ObjectId::of_placement(2), WORLD)).unwrap();
    assert!(stage.build().unwrap_err().to_string().starts_with("level 0, joint 2: `object`"));
}

#[test]
fn a_save_keeps_its_families_and_joints_when_the_level_is_edited() {
    // Each placement is welded to the world by the level, unless it is a crane.
    let edition = |placements: &[(&str, f64)]| {
        let mut stage = with_cranes();
        for &(prefab, x) in placements {
            let index = stage.level.add_placement(Placement::new(prefab, at(x, 0.0, 0.0))).unwrap();
            if prefab != "crane" {
                stage.level.add_joint(Joint::fixed(ObjectId::of_placement(index), WORLD)).unwrap();
            }
        }
        stage.start()
    };
    let saved = edition(&[("crane", 0.0), ("arm", 20.0)]).world.to_bytes();
    let mut play = edition(&[("link", 40.0), ("crane", 0.3)]);
    let game = play.world.game().clone();
    play.world.restore(&Snapshot::from_bytes(&game, &saved).unwrap()).unwrap();
    let [link, crane] = [0, 1].map(|index| game.placed_object(0, index).unwrap());
    let hand = crane.child("left").child("hand");
    near(place_of(play.run(90), hand).distance(v(-1.7, -2.0, 0.0)), 0.0, 0.02);
    near(place_of(&play, link).distance(v(40.0, 0.0, 0.0)), 0.0, 0.02);
    assert!(play.world.joint(JointId::of(hand, 2)).is_some());
    assert_eq!((play.world.objects().count(), play.world.all_joints().count()), (7, 6));
}

#[test]
fn a_placements_scale_reaches_its_children_and_the_anchors_of_their_joints() {
    let leaf = ROOT.child("leaf");
    let hinge = Joint::hinge(leaf, ROOT, Vec3::UP).at(v(0.0, 0.0, -0.5)).with_key(1);
    let gate = Prefab::new("gate").body(cube()).joint(hinge.connected_at(v(1.5, 0.0, 0.0)));
    let mut stage = Stage::weightless();
    // The leaf's z is the gate's x.
    stage.game.prefab(gate.child("leaf", LINK, turned(at(2.0, 0.0, 0.0), 0.0, 90.0, 0.0)));
    stage.game.prefab(Prefab::new("link").body(cube()));
    let placement = Placement::new("gate", Pose::IDENTITY).with_scale(v(3.0, 1.0, 1.0));
    stage.level.add_placement(placement).unwrap();
    let mut play = stage.start();
    let leaf = play.run(30).world.game().placed_object(0, 0).unwrap().child("leaf");
    near(place_of(&play, leaf).distance(v(6.0, 0.0, 0.0)), 0.0, 0.001);
    near(play.world.body(leaf).unwrap().settings().scale.distance(v(1.0, 1.0, 3.0)), 0.0, 0.001);
    near(play.world.joint(JointId::of(leaf, 1)).unwrap().anchor.z, -1.5, 0.001);
}
