//! Rapier's `KinematicCharacterController`, set up as in Rapier's user guide.

use std::hint::black_box;

use anyhow::Result;
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose, Vector};

use crate::course::{Course, Peer, Ray, Standing};

pub(crate) struct Rapier {
    world: PhysicsWorld,
    characters: Vec<Character>,
}

struct Character {
    controller: KinematicCharacterController,
    capsule: Capsule,
    centre: Vector,
    rise: f32,
    grounded: bool,
}

impl Peer for Rapier {
    fn new(course: &Course) -> Result<Self> {
        let mut world = PhysicsWorld::new();
        let vertices = course.vertices.iter().copied().map(Vector::from_array).collect();
        world.insert_collider(ColliderBuilder::trimesh(vertices, course.triangles.clone())?, None);
        // Queries see a collider once a step has put it in the broad phase.
        world.step();

        let characters = course.walkers.iter().map(|walker| Character {
            controller: KinematicCharacterController {
                offset: CharacterLength::Absolute(walker.skin),
                autostep: (walker.step_height > 0.0).then(|| CharacterAutostep {
                    max_height: CharacterLength::Absolute(walker.step_height),
                    ..CharacterAutostep::default()
                }),
                max_slope_climb_angle: walker.slope_limit_radians,
                min_slope_slide_angle: walker.slope_limit_radians,
                snap_to_ground: (walker.snap_distance > 0.0)
                    .then_some(CharacterLength::Absolute(walker.snap_distance)),
                ..KinematicCharacterController::default()
            },
            capsule: Capsule::new_y(walker.height / 2.0 - walker.radius, walker.radius),
            centre: Vector::from_array(walker.feet) + Vector::Y * (walker.height / 2.0),
            rise: 0.0,
            grounded: false,
        });
        Ok(Self { world, characters: characters.collect() })
    }

    fn step(&mut self, course: &Course, tick: u32) -> Result<()> {
        let &Course { delta, gravity, .. } = course;
        let queries = self.world.query_pipeline();
        for (character, walker) in self.characters.iter_mut().zip(&course.walkers) {
            let ([x, z], jump) = walker.wish(tick);
            // Pressed into a flat floor, the controller stalls, so there is no gravity on the
            // ground. It still reports ground in the first few centimetres of a jump.
            if character.grounded && character.rise <= 0.0 {
                character.rise = if jump { walker.jump_speed } else { 0.0 };
            } else {
                character.rise -= gravity * delta;
            }
            let movement = character.controller.move_shape(
                delta,
                &queries,
                &character.capsule,
                &Pose::from_translation(character.centre),
                Vector::new(x, character.rise, z) * delta,
                |_| {},
            );
            character.centre += movement.translation;
            character.grounded = movement.grounded;
        }
        Ok(())
    }

    fn standings(&self) -> Result<Vec<Standing>> {
        let standing = |&Character { centre, grounded, .. }| Standing {
            x: centre.x.into(),
            z: centre.z.into(),
            grounded,
        };
        Ok(self.characters.iter().map(standing).collect())
    }

    fn cast_ray(&self, &Ray { origin, direction, length }: &Ray) -> Option<f32> {
        let ray = rapier3d::prelude::Ray::new(origin.into(), direction.into());
        let hit = self.world.query_pipeline().cast_ray_and_get_normal(&ray, length, true);
        black_box(hit).map(|(_, hit)| hit.time_of_impact)
    }
}
