//! A scene as the peers need it: one mesh and walking capsules, in floats.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use lockstride::character::{Character, CharacterShape};
use lockstride::collision::{Collider, Shape, Surface};
use lockstride::math::{Fx, Vec3};
use lockstride_cli::scene::{Action, CharacterDef, Scene};

/// Another library's character controller, set up for a course.
pub(crate) trait Peer: Sized {
    fn new(course: &Course) -> Result<Self>;

    /// Moves every character through one tick.
    fn step(&mut self, course: &Course, tick: u32) -> Result<()>;

    fn standings(&self) -> Result<Vec<Standing>>;

    /// Finds the first hit and its normal, and gives its distance.
    fn cast_ray(&self, ray: &Ray) -> Option<f32>;
}

pub(crate) struct Ray {
    pub(crate) origin: [f32; 3],
    /// Of length one.
    pub(crate) direction: [f32; 3],
    pub(crate) length: f32,
}

/// A box that slides and spins, and turns both round after every [`Self::RUN_TICKS`].
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "jolt"), expect(dead_code))]
pub(crate) struct Platform {
    pub(crate) size: Vec3,
    pub(crate) start: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) degrees_a_second: Fx,
}

impl Platform {
    pub(crate) const RUN_TICKS: u32 = 120;
}

/// Where a character is, seen from above, and whether it is on walkable ground.
pub(crate) struct Standing {
    pub(crate) x: f64,
    pub(crate) z: f64,
    pub(crate) grounded: bool,
}

impl Standing {
    pub(crate) fn of(character: &Character) -> Self {
        let [x, _, z] = character.position().to_array().map(|c| f64::from_bits(c.to_f64_bits()));
        Self { x, z, grounded: character.is_grounded() }
    }
}

pub(crate) struct Course {
    pub(crate) name: String,
    pub(crate) scene: Scene,
    /// The length of a tick in seconds.
    pub(crate) delta: f32,
    pub(crate) gravity: f32,
    /// The peers' origin: floats are finest there, and Jolt must stay near it.
    pub(crate) centre: Vec3,
    pub(crate) vertices: Vec<[f32; 3]>,
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) walkers: Vec<Walker>,
    #[cfg_attr(not(feature = "jolt"), expect(dead_code))]
    pub(crate) platforms: Vec<Platform>,
}

impl Course {
    /// Refuses a scene that would give the peers different work.
    pub(crate) fn new(name: String, scene: Scene) -> Result<Self> {
        ensure!(scene.is_static(), "the peers get no colliders that move or are switched");
        ensure!(
            scene.characters.iter().filter(|actor| actor.hits_characters).count() < 2,
            "the peers' characters pass through each other: set `hits_characters = false`"
        );
        Self::with_platforms(name, scene, Vec::new())
    }

    /// `platforms` describes the scene's moving colliders.
    pub(crate) fn with_platforms(
        name: String,
        scene: Scene,
        platforms: Vec<Platform>,
    ) -> Result<Self> {
        let (actors, summary) = (&scene.characters, scene.level.summary());
        ensure!(
            scene.ticks > 0 && !actors.is_empty(),
            "there are no ticks or no characters to time"
        );
        ensure!(
            scene.level.colliders().all(|(shape, ..)| is_made_of_triangles(shape)),
            "the peers get triangles only, so no sphere or capsule colliders"
        );
        ensure!(summary.triangles > 0, "there is nothing to walk on");
        let centre = summary.min.lerp(summary.max, Fx::HALF);
        let used_layers =
            scene.level.colliders().fold(0, |layers, (_, _, surface)| layers | 1 << surface.layer);
        let mut walkers = Vec::new();
        for (index, actor) in actors.iter().enumerate() {
            let is_plain = actor.settings.shape == CharacterShape::Capsule
                && actor.settings.mask & used_layers == used_layers
                && has_plain_motor(actor, scene.gravity);
            ensure!(
                is_plain,
                "character {index}: the peers get no spheres, masks or motor options"
            );
            walkers.push(Walker::new(actor, centre, scene.gravity)?);
        }

        // Shared vertices let the peers find the edges between triangles.
        let (mut vertices, mut index_of) = (Vec::new(), HashMap::new());
        let mut index = |corner: Vec3| {
            *index_of.entry(corner).or_insert_with(|| {
                vertices.push((corner - centre).to_array().map(float));
                vertices.len() as u32 - 1
            })
        };
        let triangles = scene.level.triangles().iter().map(|each| each.map(&mut index)).collect();
        Ok(Self {
            centre,
            vertices,
            triangles,
            walkers,
            platforms,
            ..Self::without_peers(name, scene)
        })
    }

    /// For Lockstride alone.
    pub(crate) fn without_peers(name: String, scene: Scene) -> Self {
        Self {
            name,
            delta: 1.0 / scene.tick_rate as f32,
            gravity: float(scene.gravity),
            scene,
            centre: Vec3::ZERO,
            platforms: Vec::new(),
            vertices: Vec::new(),
            triangles: Vec::new(),
            walkers: Vec::new(),
        }
    }
}

pub(crate) fn is_made_of_triangles(shape: &Shape) -> bool {
    Collider::new(shape, Surface::default()).is_ok_and(|each| each.parts().summary().triangles > 0)
}

fn has_plain_motor(actor: &CharacterDef, gravity: Fx) -> bool {
    let mut plain = CharacterDef::plain_motor(gravity);
    plain.jump_height = actor.motor.jump_height;
    actor.motor == plain
}

pub(crate) struct Walker {
    pub(crate) feet: [f32; 3],
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) skin: f32,
    pub(crate) step_height: f32,
    pub(crate) slope_limit_radians: f32,
    pub(crate) snap_distance: f32,
    pub(crate) jump_speed: f32,
    #[cfg_attr(not(feature = "jolt"), expect(dead_code))]
    pub(crate) hits_characters: bool,
    /// Each from its tick on.
    moves: Vec<(u32, [f32; 2])>,
    jumps: Vec<u32>,
}

impl Walker {
    fn new(actor: &CharacterDef, centre: Vec3, gravity: Fx) -> Result<Self> {
        let (mut moves, mut jumps) = (vec![(0, [0.0; 2])], Vec::new());
        for cue in &actor.script {
            match cue.action {
                Action::Move(walk) => moves.push((cue.tick, [float(walk.x), float(walk.z)])),
                Action::Jump => jumps.push(cue.tick),
                _ => bail!("tick {}: the peers get no inputs but `move` and `jump`", cue.tick),
            }
        }
        let settings = &actor.settings;
        Ok(Self {
            feet: (actor.position - centre).to_array().map(float),
            radius: float(settings.radius),
            height: float(settings.height),
            skin: float(settings.skin),
            step_height: float(settings.step_height),
            slope_limit_radians: float(settings.slope_limit.to_radians()),
            snap_distance: float(settings.snap_distance),
            jump_speed: float((gravity * actor.motor.jump_height * 2).sqrt()),
            hits_characters: actor.hits_characters,
            moves,
            jumps,
        })
    }

    /// The wanted velocity on x and z, and whether jump is pressed.
    pub(crate) fn wish(&self, tick: u32) -> ([f32; 2], bool) {
        let (_, walk) = self.moves[self.moves.partition_point(|&(from, _)| from <= tick) - 1];
        (walk, self.jumps.binary_search(&tick).is_ok())
    }
}

pub(crate) fn float(value: Fx) -> f32 {
    f32::from_bits(value.to_f32_bits())
}
