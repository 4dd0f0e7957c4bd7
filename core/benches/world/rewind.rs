//! What lag compensation adds to a tick, and what a rewound ray costs beside a plain one.

use std::hint::black_box;

use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;

use crate::{Crowd, Pacer, compare, floor, start};

const SHOOTER: PlayerId = PlayerId::from_seat(0);
/// Enough that the rest of the tick is lost among them.
const RAYS: i32 = 500;

/// On a command, shoots down at the walkers' places in turn: rewound if the command's byte is set.
struct Rifle(i32);

impl Rules for Rifle {
    fn on_command(&self, _: PlayerId, command: &[u8], sim: &mut Sim) -> Outcome {
        let (reach, filter) = (Fx::from_int(100), sim.others());
        for index in 0..RAYS {
            let eye = start(index % self.0) + Vec3::from_ints(index % 3, 2, -15);
            let aim = Vec3::from_ints(0, -1, 15);
            black_box(match command {
                [0] => sim.space().cast_ray(eye, aim, reach, filter),
                _ => sim.rewind(SHOOTER).cast_ray(eye, aim, reach, filter),
            });
        }
        Ok(())
    }
}

fn stepper(count: i32, has_hitboxes: bool, command: Option<u8>) -> impl FnMut() {
    let mut pacer = Prefab::new("pacer").character(Default::default()).motor(Default::default());
    if has_hitboxes {
        pacer = (pacer.hitbox(Hitbox::sphere(1, Vec3::UP * 2, Fx::HALF / 3)))
            .hitbox(Hitbox::capsule(2, Pose::at(Vec3::UP), Fx::HALF / 2, Fx::from_int(2)));
    }
    let mut game = GameBuilder::new();
    game.level(floor()).prefab(pacer.with(Pacer, ())).rules(Crowd(count)).rules(Rifle(count));
    let mut world = World::new(&game.build().unwrap(), 0).unwrap();
    let mut input = TickInput::new(world.game());
    input.join(SHOOTER, false, &[]);
    input.set_view_lag(SHOOTER, Fx::ONE, Fx::from_ratio(37, 2));
    (0..40).for_each(|_| world.step(&input).unwrap());
    if command.is_none() {
        println!("  {} bytes an object", world.to_bytes().len() / count as usize);
    }
    command.into_iter().for_each(|byte| input.command(SHOOTER, &[byte]));
    move || world.step(&input).unwrap()
}

pub(crate) fn measure() {
    for count in [16, 64] {
        println!("{count} walking characters, with two hitboxes each and without");
        compare(
            count,
            "a tick",
            stepper(count, true, None),
            "without",
            stepper(count, false, None),
        );
        let [rewound, plain] = [1, 0].map(|byte| stepper(count, true, Some(byte)));
        compare(RAYS, "a rewound ray, with each ray as an object", rewound, "a plain one", plain);
    }
}
