//! Any jumble of shapes, platforms and characters in a closed room with thin walls. Judged by brute
//! force in floats: nobody is inside anything two-sided unless crushed, a crush never reaches into
//! the level, and nobody gets out.

use lockstride::character::{CollisionFlags, MotorInput, Stance};
use lockstride::collision::Shape;
use lockstride::math::Pose;
use support::oracle::{Obstacle, add_scaled, dot, length, sub};
use support::shorthand::{V, floats, fx, vec3};
use support::stage::{EXACT, Stage, axis_of};

use crate::fuzz_input::FuzzInput;
use crate::random_seeds;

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
    was_in_room: Vec<bool>,
}

pub fn run(bytes: &[u8]) -> bool {
    let input = &mut FuzzInput::new(bytes);
    let mut scene = Scene::new(input);
    let mut ticks = 0;
    while ticks < MAX_TICKS && !input.is_empty() {
        scene.act_at_random(input);
        for _ in 0..input.pick(&[1, 1, 3, 12]) {
            scene.tick();
            ticks += 1;
        }
    }
    ticks > 0
}

pub fn seeds() -> Vec<Vec<u8>> {
    random_seeds(24, 600)
}

fn room(scale: f64) -> Obstacle {
    let corner =
        |bits: u32| [0, 1, 2].map(|i| ROOM[i] * f64::from(bits >> i & 1).mul_add(2.0, -1.0));
    let corners: Vec<_> = (0..8).map(|bits| vec3(corner(bits).map(|it| it * scale))).collect();
    let faces =
        [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    let triangles = faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Obstacle::shell(Shape::mesh(&corners, triangles.as_flattened()).unwrap())
}

impl Scene {
    fn new(input: &mut FuzzInput) -> Self {
        let scale = input.pick(&[1.0, 1.0, 0.05, 0.5, 8.0]);
        let origin = input.pick(&[[0.0; 3], [-4096.0, 100.3, 0.7], [31_000.0; 3]]);
        let obstacle = |input: &mut FuzzInput| {
            let mut obstacle = input.solid(4.0 * scale, 5.0 * scale);
            obstacle.pose.position += vec3(add_scaled(origin, [0.0, -1.5, 0.0], scale));
            obstacle
        };
        let (obstacles, platforms, characters) =
            (input.below(9), input.below(3), 1 + input.below(4));
        let fixed: Vec<_> =
            (0..obstacles).map(|_| obstacle(input)).chain([room(scale).at(origin)]).collect();
        let mut stage = Stage::new(&fixed).at_rate(input.pick(&[60, 30, 10, 240])).crushing();
        for _ in 0..platforms {
            stage = stage.platform(obstacle(input), input.point(2.0 * scale), [0.0; 3]);
        }
        for _ in 0..characters {
            stage = stage.custom(place(input, origin, scale), |character, motor| {
                *character = input.character(scale);
                (motor.gravity, motor.jump_height) = (fx(10.0 * scale), fx(scale));
            });
        }
        let (inputs, was_in_room) =
            (vec![MotorInput::default(); characters], vec![false; characters]);
        Self { stage, origin, scale, inputs, was_in_room }
    }

    fn act_at_random(&mut self, input: &mut FuzzInput) {
        let (stage, scale) = (&mut self.stage, self.scale);
        let index = input.below(stage.characters.len());
        let character = &mut stage.characters[index];
        let speed = input.pick(&[4.0, 4.0, 0.01, 9.0, 57.0]) * scale;
        match input.below(16) {
            7 => character.drop_through(),
            0..7 => {
                self.inputs[index] = MotorInput::new(vec3(input.point(speed)), input.below(4) == 3)
            }
            8 => stage.motors[index].add_impulse(vec3(input.point(speed))),
            9 => _ = character.move_by(&mut stage.space, vec3(input.point(speed / 4.0))),
            10 => character.set_stance(input.pick(&[
                Stance::Standing,
                Stance::Crouching,
                Stance::Prone,
            ])),
            11 => _ = character.set_height(fx(input.size(6.0 * scale))),
            12 => _ = character.set_up(vec3(input.point(1.0))),
            13 => {
                match input.any() {
                    false => character.teleport(vec3(place(input, self.origin, scale))),
                    true => character.set_settings(&input.character(scale)).unwrap(),
                }
                character.settle(&mut stage.space);
                self.was_in_room[index] = false;
            }
            kind => {
                let index = input.below(stage.platforms.len());
                let Some(platform) = stage.platforms.get_mut(index) else { return };
                let spin = input.pick(&[0.0, 60.0, 400.0]);
                (platform.velocity, platform.spin) =
                    (input.point(speed.min(57.0)), input.point(spin));
                if kind == 15 && input.any() {
                    let pose = &mut platform.obstacle.pose;
                    *pose = Pose::new(vec3(place(input, self.origin, scale)), pose.rotation);
                    let id = Stage::FIRST_PLATFORM + index as u64;
                    stage.space.set_collider(id, &platform.collider, *pose);
                }
            }
        }
    }

    fn tick(&mut self) {
        let stage = &mut self.stage;
        for platform in &mut stage.platforms {
            let offset = sub(floats(platform.obstacle.pose.position), self.origin);
            if length(offset) > 6.0 * self.scale && dot(offset, platform.velocity) > 0.0 {
                platform.velocity = sub([0.0; 3], platform.velocity);
            }
        }
        stage.advance(&self.inputs);
        stage.check();

        for (character, was_in_room) in stage.characters.iter().zip(&mut self.was_in_room) {
            let (axis, radius) = axis_of(character);
            let offset = sub(axis[0], self.origin);
            let is_in_room = (0..3).all(|i| offset[i].abs() < ROOM[i] * self.scale);
            let is_crushed = character.flags().contains(CollisionFlags::CRUSHED);
            assert!(is_in_room || !*was_in_room, "out of the room: {character:#?}");
            if is_crushed && *was_in_room {
                let is_clear = |obstacle: &Obstacle| {
                    obstacle.material.is_one_sided
                        || obstacle.distance(axis, radius) > radius - EXACT
                };
                assert!(stage.fixed.iter().all(is_clear), "crushed into the level: {character:#?}");
            }
            *was_in_room |= is_in_room && !is_crushed;
        }
    }
}

fn place(input: &mut FuzzInput, origin: V, scale: f64) -> V {
    let [x, y, z] = input.point(5.0);
    add_scaled(origin, [x, y / 3.0 - 1.5, z], scale)
}
