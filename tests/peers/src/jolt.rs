//! Jolt's `CharacterVirtual`, driven as in Jolt's own sample, `CharacterVirtualTest.cpp`.

use anyhow::Result;
use oxijolt::{
    BodySettings, CharacterId, CharacterSettings, ExtendedUpdateSettings, GroundState,
    PhysicsWorld, Quat, QueryFilter, RVec3, Shape, Vec3, WorldSettings,
};

use crate::course::{Course, Peer, Standing};

/// The sample counts a character that rises slower than this, in m/s, as still on the ground.
const LEAVING_GROUND_SPEED: f32 = 0.1;

pub(crate) struct Jolt {
    world: PhysicsWorld,
    characters: Vec<(CharacterId, ExtendedUpdateSettings)>,
}

impl Peer for Jolt {
    fn new(course: &Course) -> Result<Self> {
        let mut world = PhysicsWorld::new(WorldSettings::default())?;
        let vertices: Vec<_> =
            course.vertices.iter().map(|&[x, y, z]| Vec3::new(x, y, z)).collect();
        let (mesh, _) = Shape::new_mesh(&vertices, &course.triangles)?;
        world.create_body(&mesh, &BodySettings::new_static())?;
        world.optimize_broad_phase();

        let mut characters = Vec::new();
        for walker in &course.walkers {
            let settings = CharacterSettings::humanoid(walker.height, walker.radius)?
                .max_slope_angle(walker.slope_limit_radians)
                .character_padding(walker.skin)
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
        Ok(Self { world, characters })
    }

    fn step(&mut self, course: &Course, tick: u32) -> Result<()> {
        let &Course { delta, gravity, .. } = course;
        let filter = QueryFilter::new();
        for ((id, update), walker) in self.characters.iter().zip(&course.walkers) {
            let ([x, z], jump) = walker.wish(tick);
            let character = self.world.character(*id)?;
            let mut rise = character.linear_velocity().y;
            if character.ground_state() == GroundState::OnGround && rise < LEAVING_GROUND_SPEED {
                rise = if jump { walker.jump_speed } else { 0.0 };
            }
            let velocity = Vec3::new(x, rise - gravity * delta, z);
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
}

fn up(length: f32) -> Vec3 {
    Vec3::new(0.0, length, 0.0)
}
