//! What triggers add to a tick.
//!
//! Each row steps two worlds in turn, which differ only in whether their zones have a trigger, and
//! keeps the median time of each.

use std::time::Instant;

use lockstride::body::{BodySettings, BodyShape};
use lockstride::character::CharacterSettings;
use lockstride::collision::{Collider, LevelBuilder, Placement, Shape, Surface};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;

const COUNT: i32 = 256;
const ROUNDS: usize = 300;

lockstride::schema! { struct Pacer; }

impl Behaviour for Pacer {
    type State = ();
    type Input = ();

    fn simulate(&self, _: &(), _: &mut (), sim: &mut Sim) -> Outcome {
        let (me, velocity) = (sim.id(), Vec3::RIGHT * if sim.tick() % 40 < 20 { 5 } else { -5 });
        match sim.character(me) {
            Some(_) => sim.move_character(me, (velocity + Vec3::DOWN) * sim.delta()).map(drop),
            None => sim.set_body_velocity(me, velocity),
        }
    }
}

/// Each visitor has a zone of its own, this far above it.
fn world(visitor: &Prefab, zone: Prefab, height: i32) -> World {
    let mut level = LevelBuilder::new();
    let slab = Shape::cuboid(Vec3::from_ints(190, 2, 190)).unwrap();
    level.add(&slab, Pose::at(Vec3::DOWN), Surface::default()).unwrap();
    for index in 0..COUNT {
        let spot = Vec3::from_ints(index % 16 * 8 - 64, 1, index / 16 * 8 - 64);
        level.add_placement(Placement::new("visitor", Pose::at(spot))).unwrap();
        level.add_placement(Placement::new("zone", Pose::at(spot + Vec3::UP * height))).unwrap();
    }
    let game = GameBuilder::new().level(level.build()).prefab(visitor.clone()).prefab(zone).build();
    World::new(&game.unwrap(), 0).unwrap()
}

pub(crate) fn measure() {
    let cube = Shape::cuboid(Vec3::splat(Fx::from_int(2))).unwrap();
    let zone = Prefab::new("zone").trigger(Collider::new(&cube, Surface::default()).unwrap());
    let visitor = Prefab::new("visitor");
    let crate_ = visitor.clone().body(BodySettings::new(BodyShape::Cuboid { size: Vec3::ONE }));
    for (what, visitor) in [
        ("walking characters", visitor.character(CharacterSettings::default()).with(Pacer, ())),
        ("sliding crates", crate_.clone().with(Pacer, ())),
        ("sleeping crates", crate_),
    ] {
        for (place, height) in [("far from", 20), ("at", 0)] {
            let mut worlds =
                [zone.clone(), Prefab::new("zone")].map(|it| world(&visitor, it, height));
            let mut times = [Vec::new(), Vec::new()];
            for _ in 0..ROUNDS {
                for (world, times) in worlds.iter_mut().zip(&mut times) {
                    let (input, started) = (TickInput::new(world.game()), Instant::now());
                    world.step(&input).unwrap();
                    times.push(started.elapsed());
                }
            }
            let [with, without] = times.map(|mut times| {
                times.sort();
                times[ROUNDS / 2].as_secs_f64() * 1e9 / f64::from(COUNT)
            });
            let ratio = with / without;
            println!(
                "{what} {place} triggers: {with:.0} ns each, {ratio:.2} times without ({without:.0})"
            );
        }
    }
}
