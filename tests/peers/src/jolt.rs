//! Jolt's `CharacterVirtual`, driven as in Jolt's own sample, `CharacterVirtualTest.cpp`.

use anyhow::Result;
use oxijolt::{
    Activation, BodyId, BodySettings, CharacterId, CharacterSettings, ExtendedUpdateSettings,
    GroundState, PhysicsWorld, Quat, QueryFilter, RVec3, RayCast, Shape, Vec3, WorldSettings,
};

use crate::course::{Course, Peer, Platform, Ray, Standing, float};

/// The sample counts a character that rises slower than this, in m/s, as still on the ground.
const LEAVING_GROUND_SPEED: f32 = 0.1;

pub(crate) struct Jolt {
    world: PhysicsWorld,
    platforms: Vec<BodyId>,
    characters: Vec<(CharacterId, ExtendedUpdateSettings)>,
}

impl Peer for Jolt {
    fn new(course: &Course) -> Result<Self> {
        let mut world = PhysicsWorld::new(WorldSettings::default())?;
        let vertices: Vec<_> =
            course.vertices.iter().map(|&[x, y, z]| Vec3::new(x, y, z)).collect();
        let (mesh, _) = Shape::new_mesh(&vertices, &course.triangles)?;
        world.create_body(&mesh, &BodySettings::new_static())?;
        let mut platforms = Vec::new();
        for platform in &course.platforms {
            let [x, y, z] = (platform.size / 2).to_array().map(float);
            let settings = BodySettings::new_kinematic().position(place(course, platform, 0.0).0);
            platforms.push(world.create_body(&Shape::new_box(Vec3::new(x, y, z))?, &settings)?);
        }
        world.optimize_broad_phase();

        let mut characters = Vec::new();
        for walker in &course.walkers {
            let settings = CharacterSettings::humanoid(walker.height, walker.radius)?
                .max_slope_angle(walker.slope_limit_radians)
                .character_padding(walker.skin)
                .collide_with_characters(walker.hits_characters)
                // Only what touches the lower cap is ground.
                .supporting_volume(up(1.0), -walker.radius);
            // Jolt lifts the capsule above the position by its padding.
            let [x, y, z] = walker.feet;
            let position = RVec3::new(x, y - walker.skin, z);
            let id = world.create_character(&settings, position, Quat::IDENTITY)?;
            world.refresh_character_contacts(id, &QueryFilter::new())?;
            let update = ExtendedUpdateSettings::default()
                .walk_stairs_step_up(up(walker.step_height))
                .stick_to_floor_step_down(up(-walker.snap_distance));
            characters.push((id, update));
        }
        Ok(Self { world, platforms, characters })
    }

    fn step(&mut self, course: &Course, tick: u32) -> Result<()> {
        let &Course { delta, gravity, .. } = course;
        self.move_platforms(course, tick)?;
        let filter = QueryFilter::new();
        for ((id, update), walker) in self.characters.iter().zip(&course.walkers) {
            let ([x, z], jump) = walker.wish(tick);
            let character = self.world.character(*id)?;
            let (mut rise, mut carried) = (character.linear_velocity().y, Vec3::ZERO);
            if character.ground_state() == GroundState::OnGround && rise < LEAVING_GROUND_SPEED {
                rise = if jump { walker.jump_speed } else { 0.0 };
                if !self.platforms.is_empty() {
                    carried = character.ground_velocity();
                }
            }
            let velocity = Vec3::new(x + carried.x, rise - gravity * delta, z + carried.z);
            self.world.character_mut(*id)?.set_linear_velocity(velocity)?;
            self.world.update_character(*id, delta, up(-gravity), update, &filter)?;
        }
        Ok(())
    }

    fn standings(&self) -> Result<Vec<Standing>> {
        let standing = |&(id, _)| {
            let character = self.world.character(id)?;
            let position = character.position();
            let grounded = character.ground_state() == GroundState::OnGround;
            Ok(Standing { x: position.x.into(), z: position.z.into(), grounded })
        };
        self.characters.iter().map(standing).collect()
    }

    fn cast_ray(&self, ray: &Ray) -> Option<f32> {
        let ([x, y, z], [dx, dy, dz]) = (ray.origin, ray.direction.map(|each| each * ray.length));
        let ray = RayCast::new(RVec3::new(x, y, z), Vec3::new(dx, dy, dz));
        Some(self.world.cast_ray(&ray, &QueryFilter::new()).ok()??.distance)
    }
}

impl Jolt {
    /// Places them directly, which spares Jolt the cost of a physics step.
    fn move_platforms(&mut self, course: &Course, tick: u32) -> Result<()> {
        let run = Platform::RUN_TICKS;
        let ticks_out = run - ((tick + 1) % (2 * run)).abs_diff(run);
        let sign = if tick % (2 * run) < run { 1.0 } else { -1.0 };
        for (&id, platform) in self.platforms.iter().zip(&course.platforms) {
            let (position, rotation) = place(course, platform, ticks_out as f32 * course.delta);
            let [x, y, z] = platform.velocity.to_array().map(|each| sign * float(each));
            let mut body = self.world.body_mut(id)?;
            body.set_position_and_rotation(position, rotation, Activation::DontActivate)?;
            body.set_linear_velocity(Vec3::new(x, y, z))?;
            body.set_angular_velocity(up(sign * float(platform.degrees_a_second).to_radians()))?;
        }
        Ok(())
    }
}

fn place(course: &Course, platform: &Platform, seconds: f32) -> (RVec3, Quat) {
    let [start, velocity] =
        [platform.start - course.centre, platform.velocity].map(|each| each.to_array());
    let [x, y, z] = [0, 1, 2].map(|axis| float(start[axis]) + float(velocity[axis]) * seconds);
    let (sin, cos) = (float(platform.degrees_a_second).to_radians() * seconds / 2.0).sin_cos();
    (RVec3::new(x, y, z), Quat { x: 0.0, y: sin, z: 0.0, w: cos })
}

fn up(length: f32) -> Vec3 {
    Vec3::new(0.0, length, 0.0)
}
