//! Hitboxes in the present: their shapes, stances, poses and switches.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::character::Stance;
use lockstride::collision::{ColliderId, Filter, LevelBuilder, Placement, QueryShape};
use lockstride::debug_draw::{DebugDrawSettings, LineKinds};
use lockstride::math::{Pose, Quat, Vec3};
use lockstride::world::*;

use crate::stage::*;

#[test]
fn hitboxes_stand_in_for_the_character_and_block_nothing() {
    let sign = Hitbox::cuboid(7, at(0, 1, 0), v(2.0, 2.0, 0.2)).on_layer(3);
    let mut stage =
        Stage::with(|game| game.prefab(soldier()).prefab(Prefab::new("sign").hitbox(sign)));
    let target = stage.create(SOLDIER, at(0, 0, 15), BOB);
    let head = stage.shoot(0.0, 0.0, 1.85).unwrap();
    assert_eq!((head.collider, head.tag), (ColliderId::Hitbox(target.raw()), HEAD));
    assert_eq!(stage.world.object_of(head.collider), Some(target));
    near(head.distance, 14.85, 1e-5);
    assert_eq!(stage.tag_hit(0.0, 0.25, 1.0), Some(BODY));
    assert_eq!(stage.tag_hit(0.0, 0.4, 1.0), None, "within the character, and beside its hitboxes");

    stage.create(PrefabId::named("sign"), at(0, 0, 5), PlayerId::NONE);
    assert_eq!(stage.tag_hit(0.0, 0.0, 1.85), Some(7));
    let (eye, far) = (v(0.0, 1.85, 0.0), fx(99.0));
    let past_sign =
        stage.look(0.0, move |it| it.cast_ray(eye, Vec3::FORWARD, far, Filter::ALL.layers(1)));
    assert_eq!(past_sign, Some(head));
    let plain = stage.world.space().cast_ray(eye, Vec3::FORWARD, far, Filter::ALL).unwrap();
    assert_eq!(plain.collider, ColliderId::Character(target.raw()));
    stage.run(move |sim| sim.move_character(target, v(0.0, 0.0, -14.0)).map(drop));
    near(stage.world.pose(target).unwrap().position.z, 1.0, 1e-4);
}

#[test]
fn each_object_gives_one_hit_to_a_cast_through_all_and_to_an_overlap() {
    let mut stage = Stage::new();
    let ids = [5, 10].map(|z| ColliderId::Hitbox(stage.create(SOLDIER, at(0, 0, z), BOB).raw()));
    let [through, around] = stage.look(0.0, |seen| {
        let [mut through, mut around] = [Vec::new(), Vec::new()];
        let plank = QueryShape::cuboid(at(0.0, 1.5, 0.0), v(0.1, 1.0, 0.1));
        seen.cast_all(&plank, Vec3::FORWARD, fx(99.0), Filter::ALL, &mut through);
        seen.overlap(&QueryShape::sphere(v(0.0, 2.2, 10.0), fx(0.6)), Filter::ALL, &mut around);
        [through, around].map(|hits| Vec::from_iter(hits.iter().map(|it| (it.collider, it.tag))))
    });
    assert_eq!(through, ids.map(|id| (id, BODY)));
    assert_eq!(around, [(ids[1], HEAD)]);
}

#[test]
fn a_crouch_lowers_the_head_and_shortens_the_body() {
    let mut stage = Stage::new();
    let id = stage.create(SOLDIER, at(0, 0, 15), BOB);
    stage.idle(5);
    stage.run(move |sim| {
        sim.update_character(id, |it| it.set_stance(Stance::Crouching))?;
        sim.move_character(id, Vec3::ZERO).map(drop)
    });
    let [head, body] = Vec::from_iter(stage.world.hitboxes(id))[..] else { panic!() };
    near(head.pose.position.y, 1.05, 1e-6);
    near(body.pose.position.y, 0.45, 1e-6);
    assert!(
        matches!(body.shape, HitboxShape::Capsule { height, .. } if (float(height) - 0.9).abs() < 1e-6)
    );
    assert_eq!([1.85, 1.05].map(|y| stage.tag_hit(1.5, 0.0, y)), [None, Some(HEAD)]);
    assert_eq!([1.85, 1.05].map(|y| stage.tag_hit(2.0, 0.0, y)), [Some(HEAD), Some(BODY)]);
    assert_eq!(stage.look(2.0, move |seen| seen.height(id)), Some(fx(2.0)));
}

#[test]
fn a_posed_hitbox_turns_with_its_object_and_is_rewound() {
    let mut stage = Stage::new();
    let id =
        stage.create(SOLDIER, Pose::new(v(0.0, 0.0, 15.0), Quat::from_yaw_degrees(fx(180.0))), BOB);
    stage.idle(5);
    for x in [4, 6] {
        stage.run(move |sim| sim.set_hitbox_pose(id, 0, Some(at(x, 1, 0))));
    }
    assert_eq!(stage.tag_hit(0.0, -6.0, 1.0), Some(HEAD));
    assert_eq!(stage.tag_hit(1.5, -5.0, 1.0), Some(HEAD));
    assert_eq!(stage.tag_hit(3.0, 0.0, 1.85), Some(HEAD));
    stage.run(move |sim| sim.set_hitbox_pose(id, 0, None));
    assert_eq!(stage.tag_hit(0.0, 0.0, 1.85), Some(HEAD));
    assert_eq!(stage.tag_hit(2.0, -6.0, 1.0), Some(HEAD));

    stage.run(move |sim| sim.set_hitbox_enabled(id, 0, false));
    assert_eq!([0.0, 8.0].map(|lag| stage.tag_hit(lag, 0.0, 1.85)), [None; 2]);
    assert_eq!(stage.tag_hit(8.0, 0.0, 1.0), Some(BODY));
}

#[test]
fn a_failed_callback_leaves_the_hitboxes_as_they_were() {
    let mut stage = Stage::new();
    let id = stage.create(SOLDIER, at(0, 0, 15), BOB);
    let before = Vec::from_iter(stage.world.hitboxes(id));
    let refusal = stage.try_run(move |sim| {
        sim.set_hitbox_pose(id, 0, Some(at(1, 1, 1)))?;
        sim.set_hitboxes_enabled(id, false)?;
        sim.set_hitbox_enabled(id, 2, false)
    });
    assert_eq!(refusal, Err(SimError::NoHitbox(id, 2)));
    assert_eq!(Vec::from_iter(stage.world.hitboxes(id)), before);
    let far = stage.try_run(move |sim| sim.set_hitbox_pose(id, 0, Some(at(1001, 0, 0))));
    assert!(far.unwrap_err().to_string().contains("within 1000 m"));
}

#[test]
fn settings_that_cannot_take_effect_are_refused_by_name() {
    let refusal = |game: &mut GameBuilder| game.build().unwrap_err().to_string();
    let flat = soldier().hitbox(Hitbox::capsule(3, Pose::IDENTITY, fx(1.0), fx(1.0)));
    let text = refusal(GameBuilder::new().prefab(flat));
    assert!(text.contains("hitbox 2") && text.contains("height"), "{text}");
    assert!(refusal(GameBuilder::new().max_rewind_us(1)).contains("no prefab has hitboxes"));
    assert!(
        refusal(GameBuilder::new().prefab(soldier()).max_rewind_us(2_000_001)).contains("at most")
    );
    let insistent = soldier().rewind(RewindMode::Verified);
    assert!(refusal(GameBuilder::new().prefab(insistent).max_rewind_us(0)).contains("is 0"));

    let mut level = LevelBuilder::new();
    level
        .add_placement(Placement::new("barrel", Pose::IDENTITY).with_scale(Vec3::ONE * 2))
        .unwrap();
    let barrel = (Prefab::new("barrel")
        .body(BodySettings::new(BodyShape::Cuboid { size: Vec3::ONE })))
    .hitbox(Hitbox::sphere(1, Vec3::UP, fx(0.1)));
    let text = refusal(GameBuilder::new().level(level.build()).prefab(barrel));
    assert!(text.contains("hitboxes of `barrel` do not scale"), "{text}");
}

#[test]
fn debug_lines_lie_on_the_hitboxes() {
    let crate_box = Hitbox::cuboid(1, at(0, 1, 0), v(2.0, 2.0, 2.0));
    let mut stage = Stage::with(|game| game.prefab(Prefab::new("soldier").hitbox(crate_box)));
    let id = stage.create(SOLDIER, at(0, 0, 15), BOB);
    let mut lines = Vec::new();
    stage.world.debug_draw(&DebugDrawSettings::default().only(LineKinds::HITBOXES), &mut lines);
    assert_eq!(lines.len(), 12);
    for line in lines {
        assert_eq!((line.object, line.from.distance(line.to)), (id, fx(2.0)));
        assert_eq!((line.from - v(0.0, 1.0, 15.0)).abs(), Vec3::ONE);
    }
}
