//! A scene as a game: what it holds becomes prefabs, and its scripts behaviours.

use lockstride::body::BodySettings;
use lockstride::character::{Character, CharacterSettings, MotorSettings};
use lockstride::collision::Collider;
use lockstride::math::{Pose, Vec3};
use lockstride::world::{
    Anchor, GameBuilder, ObjectId, Outcome, Prefab, PrefabId, Rules, Sim, Tether, TickInput, World,
};

use super::behaviours::{Glide, Script, ScriptState, Switchboard, scene};
use crate::error::Result;
use crate::scene::{Attachment, Scene};

/// A scene being played.
pub struct Run<'a> {
    scene: &'a Scene,
    pub(super) world: World,
    /// Always neutral. A scene may have more characters than a game has players, so scripts stand
    /// in for input.
    input: TickInput,
    characters: Vec<ObjectId>,
    bodies: Vec<ObjectId>,
}

impl<'a> Run<'a> {
    /// At the spawn.
    pub(super) fn new(scene: &'a Scene) -> Result<Self> {
        let game = describe(scene).build().map_err(|cause| scene.error(cause))?;
        let world = World::new(&game, 0).map_err(|cause| scene.error(cause))?;
        let characters = world.all::<Script>().collect();
        let bodies = world.objects().filter(|&id| world.body(id).is_some()).collect();
        Ok(Self { scene, world, input: TickInput::new(&game), characters, bodies })
    }

    /// The same world, for a caller that steps it with neutral input.
    #[cfg(feature = "window")]
    pub(crate) fn spawn(scene: &'a Scene) -> Result<World> {
        Ok(Self::new(scene)?.world)
    }

    /// The hash of the world.
    pub fn hash(&self) -> u64 {
        self.world.hash()
    }

    /// How many ticks have been played.
    pub fn tick(&self) -> u64 {
        self.world.tick()
    }

    /// In the scene's order.
    pub fn characters(&self) -> impl Iterator<Item = Character> {
        self.characters.iter().filter_map(|&id| self.world.character(id))
    }

    /// The bodies' poses, in the scene's order.
    pub fn bodies(&self) -> impl Iterator<Item = Pose> {
        self.bodies.iter().filter_map(|&id| self.world.pose(id))
    }

    pub(super) fn step(&mut self) -> Result<()> {
        self.world.step(&self.input).map_err(|cause| self.scene.error(cause))
    }
}

/// Objects run in the order of their creation: switches, then movers, then characters.
fn describe(scene: &Scene) -> GameBuilder {
    let mut game = GameBuilder::new();
    let mut spawns = Spawns::default();
    let mut add = |name: String, prefab: &dyn Fn(Prefab) -> Prefab| {
        game.prefab(prefab(Prefab::new(&name)));
        PrefabId::named(&name)
    };
    if !scene.switches.is_empty() {
        let prefab = add("switchboard".into(), &|prefab| prefab.with(Switchboard, ()));
        spawns.colliders.push((prefab, Pose::IDENTITY));
    }
    for (mover, index) in scene.movers.iter().zip(0..) {
        let prefab = add(format!("mover {index}"), &|prefab| {
            prefab.collider(mover.collider.clone()).with(Glide { mover: index }, ())
        });
        spawns.colliders.push((prefab, mover.motion.pose(0)));
    }
    // Characters that are alike share a prefab, as a game's would.
    let mut kinds: Vec<(&CharacterSettings, &MotorSettings, PrefabId)> = Vec::new();
    for actor in &scene.characters {
        let (settings, motor) = (&actor.settings, &actor.motor);
        let known = kinds.iter().find(|kind| kind.0 == settings && kind.1 == motor);
        let prefab = known.map(|kind| kind.2).unwrap_or_else(|| {
            let prefab = add(format!("character kind {}", kinds.len()), &|prefab| {
                prefab.character(*settings).motor(*motor).with(Script, ScriptState::default())
            });
            kinds.push((settings, motor, prefab));
            prefab
        });
        spawns.characters.push((prefab, Pose::at(actor.position)));
    }
    let mut kinds: Vec<((&BodySettings, Option<u64>), PrefabId)> = Vec::new();
    for body in &scene.bodies {
        let kind = (&body.settings, body.collider.as_ref().map(Collider::hash));
        let known = kinds.iter().find(|known| known.0 == kind).map(|known| known.1);
        spawns.bodies.push(known.unwrap_or_else(|| {
            let prefab = add(format!("body kind {}", kinds.len()), &|prefab| {
                body.collider.iter().cloned().fold(prefab.body(body.settings), Prefab::collider)
            });
            kinds.push((kind, prefab));
            prefab
        }));
    }
    if !scene.tethers.is_empty() {
        spawns.tether = add("tether".into(), &Prefab::tether);
    }
    game.tick_rate(scene.tick_rate)
        .gravity(Vec3::DOWN * scene.gravity)
        .level(scene.level.clone())
        .resource(scene.clone())
        .rules(spawns);
    game
}

#[derive(Default)]
struct Spawns {
    colliders: Vec<(PrefabId, Pose)>,
    characters: Vec<(PrefabId, Pose)>,
    bodies: Vec<PrefabId>,
    tether: PrefabId,
}

impl Rules for Spawns {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        for &(prefab, pose) in &self.colliders {
            sim.create(prefab, pose)?;
        }
        let (scene, mut characters, mut bodies) = (scene(sim)?, Vec::new(), Vec::new());
        for (&(prefab, pose), actor) in self.characters.iter().zip(0..) {
            let id = sim.create(prefab, pose)?;
            sim.update::<Script>(id, |state| state.actor = actor)?;
            characters.push(id);
        }
        for (&prefab, body) in self.bodies.iter().zip(&scene.bodies) {
            let id = sim.create(prefab, body.pose)?;
            sim.set_body_velocity(id, body.velocity)?;
            sim.set_body_angular_velocity(id, body.angular_velocity)?;
            bodies.push(id);
        }
        for joint in &scene.joints {
            sim.create_joint(joint.between(&bodies))?;
        }
        for link in &scene.tethers {
            let ends = link.ends.map(|(holder, point)| match holder {
                Attachment::World => Anchor::fixed(point),
                Attachment::Body(index) => Anchor::on(bodies[index], point),
                Attachment::Character(index) => Anchor::on(characters[index], point),
            });
            let mut tether = Tether::rope(ends, link.max_length);
            tether.min_length = link.min_length;
            let id = sim.create(self.tether, Pose::IDENTITY)?;
            sim.set_tether(id, Some(tether))?;
        }
        Ok(())
    }
}
