//! Any jumble of shapes, platforms and characters in a closed room with thin walls. Judged by brute
//! force in floats: nobody is inside anything unless crushed, a crush never reaches into the level,
//! and nobody gets out.

use lockstride::character::{CollisionFlags, MotorInput, Stance};
use lockstride::collision::Shape;
use lockstride::math::Pose;

use crate::dice::Dice;
use crate::oracle::{Thing, V, add_scaled, dot, floats, fx, length, sub, vec3};
use crate::random_seeds;
use crate::stage::{EXACT, Stage, axis_of};

const MAX_TICKS: usize = 100;
/// From the middle of the room to a side wall and to the floor, at a scale of one.
const ROOM: V = [6.0, 3.0, 6.0];

struct Scene {
    stage: Stage,
    origin: V,
    scale: f64,
    inputs: Vec<MotorInput>,
    /// For each character, whether it has been clear and in the room since it was last put
    /// somewhere or resized.
    is_housed: Vec<bool>,
}

pub fn run(input: &[u8]) -> bool {
    let dice = &mut Dice::new(input);
    let mut scene = Scene::new(dice);
    let mut ticks = 0;
    while ticks < MAX_TICKS && !dice.is_empty() {
        scene.meddle(dice);
        for _ in 0..dice.pick(&[1, 1, 3, 12]) {
            scene.tick();
            ticks += 1;
        }
    }
    ticks > 0
}

pub fn seeds() -> Vec<Vec<u8>> {
    random_seeds(24, 600)
}

fn room(scale: f64) -> Thing {
    let corner =
        |bits: u32| [0, 1, 2].map(|i| ROOM[i] * f64::from(bits >> i & 1).mul_add(2.0, -1.0));
    let corners: Vec<_> = (0..8).map(|bits| vec3(corner(bits).map(|it| it * scale))).collect();
    let faces =
        [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    let triangles = faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Thing::shell(Shape::mesh(&corners, triangles.as_flattened()).unwrap())
}

impl Scene {
    fn new(dice: &mut Dice) -> Self {
        let scale = dice.pick(&[1.0, 1.0, 0.05, 0.5, 8.0]);
        let origin = dice.pick(&[[0.0; 3], [-4096.0, 100.3, 0.7], [31_000.0; 3]]);
        let thing = |dice: &mut Dice| {
            let mut thing = dice.thing(4.0 * scale, 5.0 * scale);
            thing.pose.position += vec3(add_scaled(origin, [0.0, -1.5, 0.0], scale));
            thing
        };
        let (things, platforms, characters) = (dice.below(9), dice.below(3), 1 + dice.below(4));
        let fixed: Vec<_> =
            (0..things).map(|_| thing(dice)).chain([room(scale).at(origin)]).collect();
        let mut stage = Stage::new(&fixed).at_rate(dice.pick(&[60, 30, 10, 240])).crushing();
        for _ in 0..platforms {
            stage = stage.platform(thing(dice), dice.point(2.0 * scale), [0.0; 3]);
        }
        for _ in 0..characters {
            stage = stage.custom(place(dice, origin, scale), |character, motor| {
                *character = dice.character(scale);
                (motor.gravity, motor.jump_height) = (fx(10.0 * scale), fx(scale));
            });
        }
        let (inputs, is_housed) =
            (vec![MotorInput::default(); characters], vec![false; characters]);
        Self { stage, origin, scale, inputs, is_housed }
    }

    fn meddle(&mut self, dice: &mut Dice) {
        let (stage, scale) = (&mut self.stage, self.scale);
        let index = dice.below(stage.characters.len());
        let character = &mut stage.characters[index];
        let speed = dice.pick(&[4.0, 4.0, 0.01, 9.0, 57.0]) * scale;
        match dice.below(16) {
            0..8 => {
                self.inputs[index] = MotorInput::new(vec3(dice.point(speed)), dice.below(4) == 3)
            }
            8 => stage.motors[index].add_impulse(vec3(dice.point(speed))),
            9 => _ = character.move_by(&mut stage.space, vec3(dice.point(speed / 4.0))),
            10 => character.set_stance(dice.pick(&[
                Stance::Standing,
                Stance::Crouching,
                Stance::Prone,
            ])),
            11 => _ = character.set_height(fx(dice.size(6.0 * scale))),
            12 => _ = character.set_up(vec3(dice.point(1.0))),
            13 => {
                match dice.any() {
                    false => character.teleport(vec3(place(dice, self.origin, scale))),
                    true => character.set_settings(&dice.character(scale)).unwrap(),
                }
                character.settle(&mut stage.space);
                self.is_housed[index] = false;
            }
            kind => {
                let index = dice.below(stage.platforms.len());
                let Some(platform) = stage.platforms.get_mut(index) else { return };
                let spin = dice.pick(&[0.0, 60.0, 400.0]);
                (platform.velocity, platform.spin) =
                    (dice.point(speed.min(57.0)), dice.point(spin));
                if kind == 15 && dice.any() {
                    let pose = &mut platform.thing.pose;
                    *pose = Pose::new(vec3(place(dice, self.origin, scale)), pose.rotation);
                    let id = Stage::FIRST_PLATFORM + index as u64;
                    stage.space.set_collider(id, &platform.collider, *pose);
                }
            }
        }
    }

    fn tick(&mut self) {
        let stage = &mut self.stage;
        for platform in &mut stage.platforms {
            let offset = sub(floats(platform.thing.pose.position), self.origin);
            if length(offset) > 6.0 * self.scale && dot(offset, platform.velocity) > 0.0 {
                platform.velocity = sub([0.0; 3], platform.velocity);
            }
        }
        stage.advance(&self.inputs);
        stage.check();

        for (character, is_housed) in stage.characters.iter().zip(&mut self.is_housed) {
            let (axis, radius) = axis_of(character);
            let offset = sub(axis[0], self.origin);
            let is_in_room = (0..3).all(|i| offset[i].abs() < ROOM[i] * self.scale);
            let is_crushed = character.flags().contains(CollisionFlags::CRUSHED);
            assert!(is_in_room || !*is_housed, "out of the room: {character:#?}");
            if is_crushed && *is_housed {
                let is_clear = |thing: &Thing| thing.distance(axis, radius) > radius - EXACT;
                assert!(stage.fixed.iter().all(is_clear), "crushed into the level: {character:#?}");
            }
            *is_housed |= is_in_room && !is_crushed;
        }
    }
}

fn place(dice: &mut Dice, origin: V, scale: f64) -> V {
    let [x, y, z] = dice.point(5.0);
    add_scaled(origin, [x, y / 3.0 - 1.5, z], scale)
}
