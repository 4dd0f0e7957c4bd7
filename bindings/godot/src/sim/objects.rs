//! Finding, spawning and despawning objects, and reaching their STATE.

use godot::classes::Script;
use godot::prelude::*;
use lockstride::math::{Pose, Quat};
use lockstride::world::{ObjectId, PrefabId, Sim, SimError};

use super::{BORROWED, Borrowed, LockstrideSim, id_to_int, player_from_int};
use crate::fixed::{Rotation, Vector};
use crate::script::Library;

/// The name of the prefab of every `LockstrideSpawnPoint3D`.
pub(crate) const SPAWN_POINT: &str = "LockstrideSpawnPoint3D";

pub(super) fn ids(objects: impl Iterator<Item = ObjectId>) -> Array<i64> {
    objects.map(id_to_int).collect()
}

fn resolve(sim: &Sim, object: &Variant) -> Result<ObjectId, SimError> {
    if let Ok(id) = object.try_to::<i64>() {
        return Ok(ObjectId::from_raw(id as u64));
    }
    let library = Library::current();
    let address = object.object_id().and_then(|node| library.addresses.get(&node));
    let address = address.ok_or_else(|| {
        SimError::failed(format!("{object} is neither an id nor a Lockstride object's node"))
    })?;
    let root = match address.placement {
        Some((level, index)) => sim.game().placed_object(level, index),
        None => {
            let parent = |&id: &ObjectId| Some(sim.parent(id)).filter(|it| !it.is_none());
            std::iter::successors(Some(sim.id()), parent).last()
        }
    };
    Ok(address.id_under(root.unwrap_or_default()))
}

#[godot_api(secondary)]
impl LockstrideSim {
    /// A `LockstrideSim` for another object: by its id, or by its node in the same scene, such as an
    /// exported one.
    #[func]
    fn object(&self, id_or_node: Variant) -> Gd<Self> {
        Self::new(Some(self.with("object", |sim, _| resolve(sim, &id_or_node))), self.viewer)
    }

    /// Whether the object exists.
    #[func]
    fn exists(&self) -> bool {
        self.with("exists", |sim, id| Ok(sim.exists(id)))
    }

    /// The `State` of the object's script of this class, to read or to change. It is null if there is
    /// no such object or script.
    #[func]
    fn get_state(&self, script: Gd<Script>) -> Variant {
        self.with("get_state", |sim, id| {
            let library = Library::current();
            let found = library.extending(&script).find_map(|index| {
                let script = &library.scripts[index];
                Some((index, script.state.as_ref()?, sim.state_bytes(id, script.behaviour?)?))
            });
            let Some((script, state, bytes)) = found else { return Ok(Variant::nil()) };
            let known = BORROWED.with_borrow(|all| {
                let known = all.iter().find(|it| (it.id, it.script) == (id, script));
                known.map(|it| it.object.to_variant())
            });
            Ok(known.unwrap_or_else(|| {
                let mut object = state.layout.instantiate();
                state.layout.load(bytes, &mut object);
                let value = object.to_variant();
                BORROWED.with_borrow_mut(|all| all.push(Borrowed { id, script, object }));
                value
            }))
        })
    }

    /// The ids of the objects that have a script of this class, oldest first.
    #[func]
    fn find_objects(&self, script: Gd<Script>) -> Array<i64> {
        self.with("find_objects", |sim, _| {
            let library = Library::current();
            let behaviours =
                library.extending(&script).filter_map(|it| library.scripts[it].behaviour);
            let behaviours: Vec<_> = behaviours.collect();
            let has_it =
                |&id: &ObjectId| behaviours.iter().any(|&it| sim.state_bytes(id, it).is_some());
            Ok(ids(sim.objects().filter(has_it)))
        })
    }

    /// The ids of the level's `LockstrideSpawnPoint3D` nodes.
    #[func]
    fn get_spawn_points(&self) -> Array<i64> {
        let marker = Some(PrefabId::named(SPAWN_POINT));
        self.with("get_spawn_points", |sim, _| {
            Ok(ids(sim.objects().filter(|&id| sim.prefab(id) == marker)))
        })
    }

    /// The players who are in the match.
    #[func]
    fn get_players(&self) -> Array<i64> {
        self.with("get_players", |sim, _| Ok(sim.players().map(|it| i64::from(it.raw())).collect()))
    }

    /// Creates an object from a scene, and returns a `LockstrideSim` for it. Its scripts start in the
    /// next tick. The scene must be in a script's constant or exported variable, or in the match's
    /// `spawnable_scenes`.
    #[func]
    fn spawn(
        &self,
        scene: Gd<PackedScene>,
        position: Vector,
        #[opt(default = Rotation(Quat::IDENTITY))] rotation: Rotation,
    ) -> Gd<Self> {
        let path = scene.get_path().to_string();
        let id = self.with("spawn", |sim, _| {
            match sim.create(PrefabId::named(&path), Pose::new(position.0, rotation.0)) {
                Err(SimError::NoPrefab(_)) => Err(SimError::failed(format!(
                    "`{path}` is not among the match's `spawnable_scenes`"
                ))),
                created => created,
            }
        });
        Self::new(Some(id), None)
    }

    /// Deletes the object, with the objects under it and its joints.
    #[func]
    fn despawn(&self) {
        self.with("despawn", |sim, id| Ok(sim.delete(id)));
    }

    /// Gives the object to a player, whose input it then gets, or with 0 to nobody.
    #[func]
    fn set_player(&self, player: i64) {
        self.with("set_player", |sim, id| sim.set_owner(id, player_from_int(player)));
    }

    /// Switches the object's collider on or off.
    #[func]
    fn set_collision_enabled(&self, enabled: bool) {
        self.with("set_collision_enabled", |sim, id| sim.set_collider_enabled(id, enabled));
    }

    /// Switches the object's trigger on or off.
    #[func]
    fn set_trigger_enabled(&self, enabled: bool) {
        self.with("set_trigger_enabled", |sim, id| sim.set_trigger_enabled(id, enabled));
    }

    /// Switches all the object's hitboxes on or off.
    #[func]
    fn set_hitboxes_enabled(&self, enabled: bool) {
        self.with("set_hitboxes_enabled", |sim, id| sim.set_hitboxes_enabled(id, enabled));
    }
}
