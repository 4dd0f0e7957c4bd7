//! Every kind of joint, from a prefab and from a level.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::collision::Placement;
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::*;

use crate::Result;
use crate::case::{Case, Named, cm};
use crate::game;
use crate::scenes::play;
use crate::terrain::floor;

pub(crate) const CASES: &[Named] = &[("joints/cart", cart), ("joints/puppets", puppets)];

const ROOT: ObjectId = ObjectId::ROOT;

/// It steers to one side, waves a flag on a mast, and pushes a ram out in front.
fn cart_prefab() -> Prefab {
    let (one, half, knob) = (Fx::ONE, Fx::HALF, PrefabId::named("knob"));
    let mut chassis = BodySettings::new(BodyShape::Cuboid { size: cm(120, 30, 200) });
    chassis.mass = Fx::from_int(60);
    let mut cart = Prefab::new("cart").body(chassis);
    for (name, x, z) in [("a", -70, 70), ("b", 70, 70), ("c", -70, -70), ("d", 70, -70)] {
        let mut wheel = Joint::wheel(ROOT.child(name), ROOT, Vec3::RIGHT)
            .with_limits(-one / 5, one / 5)
            .with_spring(one * 5, one, Fx::ZERO)
            .with_motor(one * 6, one * 40);
        wheel.steering = if z > 0 { one / 5 } else { Fx::ZERO };
        cart = cart.child(name, knob, Pose::at(cm(x, -30, z))).joint(wheel);
    }
    let [mast, flag, ram] = ["mast", "flag", "ram"].map(|name| ROOT.child(name));
    let socket = Joint::ball(mast, ROOT, Vec3::UP).at(cm(0, -80, 0)).with_swing_limit(half);
    cart.child("mast", knob, Pose::at(cm(0, 100, 0)))
        .child("flag", knob, Pose::at(cm(70, 100, 0)))
        .child("ram", knob, Pose::at(cm(0, 0, 130)))
        .joint(socket.with_limits(-half, half).with_spring(one * 2, half, Fx::ZERO))
        .joint(Joint::hinge(flag, mast, Vec3::UP).at(cm(-70, 0, 0)).with_motor(one * 3, one * 10))
        .joint(
            Joint::slider(ram, ROOT, Vec3::FORWARD)
                .with_limits(Fx::ZERO, half)
                .with_motor(half, one * 90),
        )
        .joint(Joint::filter(flag, ROOT))
}

fn cart() -> Result<Case> {
    let mut level = floor(Vec3::ZERO)?;
    let mut place = |prefab, position| -> Result<ObjectId> {
        Ok(ObjectId::of_placement(level.add_placement(Placement::new(prefab, Pose::at(position)))?))
    };
    let (cart, load) = (place("cart", cm(0, 62, 500))?, place("knob", cm(0, 30, 200))?);
    level.add_joint(Joint::distance(load, cart, cm(0, 0, -100), Fx::from_int(3)))?;
    level.add_joint(Joint::fixed(load, ObjectId::NONE).with_break_force(Fx::from_int(200)))?;

    let mut knob = BodySettings::new(BodyShape::Sphere { radius: Fx::from_ratio(3, 10) });
    (knob.mass, knob.friction) = (Fx::from_int(5), Fx::ONE);
    let mut game = game::builder(level, "walker", &[])?;
    let game = game.prefab(cart_prefab()).prefab(Prefab::new("knob").body(knob)).build()?;
    let (world, digest) = play(&game, 0, 180, |_, _| {})?;
    let [cart, load] = [0, 1].map(|index| world.pose(game.placed_object(0, index)?));
    let (cart, load) = cart.zip(load).ok_or("the cart or its load is gone")?;
    digest.finish(format!(
        "a cart curves to {:.2} and tears its load off its peg, to {:.2}; {} of 10 joints hold",
        cart.position,
        load.position,
        world.all_joints().count()
    ))
}

/// A trunk with a head fixed on it, and two arms that each have a socket and an elbow.
fn puppet_prefab() -> Prefab {
    let (one, half, bone) = (Fx::ONE, Fx::HALF, PrefabId::named("bone"));
    let mut trunk = BodySettings::new(BodyShape::Cuboid { size: cm(40, 60, 30) });
    trunk.mass = Fx::from_int(6);
    let mut puppet = Prefab::new("puppet")
        .body(trunk)
        .child("head", bone, Pose::at(cm(0, 52, 0)))
        .joint(Joint::fixed(ROOT.child("head"), ROOT).at(cm(0, -20, 0)));
    for (upper, lower, x) in [("a", "b", -32), ("c", "d", 32)] {
        let socket = Joint::ball(ROOT.child(upper), ROOT, Vec3::DOWN).at(cm(0, 20, 0));
        let elbow =
            Joint::hinge(ROOT.child(lower), ROOT.child(upper), Vec3::RIGHT).at(cm(0, 21, 0));
        puppet = puppet
            .child(upper, bone, Pose::at(cm(x, 0, 0)))
            .child(lower, bone, Pose::at(cm(x, -42, 0)))
            .joint(socket.with_limits(-half, half).with_swing_limit(one))
            .joint(elbow.with_limits(Fx::ZERO, one * 2).with_motor(one, half));
    }
    puppet
}

/// Enough to fill vector lanes with each kind of joint and of contact.
fn puppets() -> Result<Case> {
    let mut level = floor(Vec3::ZERO)?;
    for index in 0..11 {
        let position = cm(index % 4 * 110, 100 + index / 4 * 160, 300 + index * 7);
        let rotation = Quat::from_euler_degrees(Vec3::from_ints(index * 9 + 5, index * 40, 0));
        level.add_placement(Placement::new("puppet", Pose::new(position, rotation)))?;
    }
    let bone = BodyShape::Capsule { radius: Fx::from_ratio(8, 100), height: Fx::from_ratio(2, 5) };
    let mut game = game::builder(level, "walker", &[])?;
    let game = game
        .prefab(puppet_prefab())
        .prefab(Prefab::new("bone").body(BodySettings::new(bone)))
        .build()?;
    let (world, digest) = play(&game, 0, 100, |_, _| {})?;
    let last = game.placed_object(0, 10).and_then(|id| world.pose(id)).ok_or("a puppet is gone")?;
    digest.finish(format!("eleven puppets fall in a heap, the last at {:.2}", last.position))
}
