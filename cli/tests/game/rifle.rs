//! The rifle: body shots, head shots and cover.

use lockstride::math::{Fx, Vec3};
use lockstride::world::{PlayerId, Press};
use lockstride_cli::game::{Controls, KnockedOut, Shot, eye};

use crate::stage::*;

/// Ada shoots at a point that is this many centimetres above Bob's feet.
fn shoot(stage: &mut Stage, centimetres: i32) -> Shot {
    let (ada, mut controls) = (stage.body(ADA), Controls::default());
    let point = stage.body(BOB).position() + Vec3::UP * Fx::from_ratio(centimetres, 100);
    controls.aim_along(point - eye(ada.position(), ada.height()));
    stage.play(Controls { shoot: Press(true), ..controls }, 30);
    *stage.raised::<Shot>().last().unwrap()
}

#[test]
fn a_body_shot_pushes_a_head_shot_knocks_out_and_a_high_shot_misses() {
    let mut stage = Stage::with_ada_at(0.0, 0.0).and(BOB, 8.0, 0.0);
    assert_eq!(shoot(&mut stage, 185).target, PlayerId::NONE);

    let shot = shoot(&mut stage, 90);
    assert_eq!((shot.target, shot.is_head_shot), (BOB, false));
    assert_near(metres(shot.to)[0], 7.6, 0.01);
    assert!(stage.feet(BOB)[0] > 8.05 && stage.raised::<KnockedOut>().is_empty());

    let before = stage.body(BOB).position();
    assert!(shoot(&mut stage, 165).is_head_shot);
    assert_eq!(stage.raised::<KnockedOut>(), [KnockedOut { shooter: ADA, target: BOB }]);
    assert!(stage.body(BOB).position().distance(before) > Fx::ONE);
    assert_eq!((stage.score(ADA).hits, stage.score(ADA).head_shots), (2, 1));
}

#[test]
fn the_tunnel_is_cover() {
    let mut stage = Stage::with_ada_at(-5.0, -11.0).and(BOB, 6.0, -11.0);
    let shot = shoot(&mut stage, 165);
    assert_eq!((shot.target, stage.score(ADA).hits), (PlayerId::NONE, 0));
    assert_near(metres(shot.to)[0], -4.0, 0.01);
}
