//! Assembles a match's game from its levels, its rules and the scenes that they spawn.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use lockstride::collision::{Level, LevelBuilder, LevelError, Placement};
use lockstride::math::Vec3;
use lockstride::net::PredictionMode;
use lockstride::view::ViewSettings;
use lockstride::world::{Game, Joint, Migration, ObjectId, PlayerSpawner, Prefab, PrefabId};

use super::frame::Frame;
use super::level_file::load_level;
use super::object::ObjectNodes;
use super::registry::Registry;
use super::{at, walk};
use crate::fixed::to_vector3;
use crate::nodes::{
    LockstrideJoint3D, LockstridePlayerSpawner, LockstrideRules, LockstrideSpawnPoint3D, is_object,
    name_key, prediction_mode, view_settings,
};
use crate::script::{Address, Library, check_purity, constants, is_behaviour, members};
use crate::sim::SPAWN_POINT;

/// What a match is made from.
pub(crate) struct Design {
    pub(crate) levels: Vec<Gd<PackedScene>>,
    /// The first level's root, if that is in the tree already.
    pub(crate) live_level: Option<Gd<Node>>,
    pub(crate) spawnable_scenes: Vec<Gd<PackedScene>>,
    /// The match's children, which hold its spawner and rules.
    pub(crate) rules: Vec<Gd<Node>>,
    pub(crate) tick_rate: u32,
    pub(crate) gravity: Vec3,
    pub(crate) build_id: String,
    pub(crate) migrations: Vec<Migration>,
}

/// Where an object's nodes are in an instance of its scene.
pub(crate) struct Blueprint {
    /// From the parent object, or else from the scene's root. It is also a child's name.
    pub(crate) path: String,
    pub(crate) scale: Vector3,
    /// Each with its path from the object.
    pub(crate) scripts: Vec<(NodePath, usize)>,
    pub(crate) children: Vec<Blueprint>,
}

pub(crate) struct LevelScene {
    pub(crate) scene: Gd<PackedScene>,
    /// Each with the index of its placement.
    pub(crate) objects: Vec<(u32, Blueprint)>,
}

/// A game, and all that ties it to Godot.
pub(crate) struct Assembly {
    pub(crate) game: Game,
    pub(crate) library: Rc<Library>,
    pub(crate) levels: Vec<LevelScene>,
    pub(crate) live_level: Option<Gd<Node>>,
    pub(crate) scenes: BTreeMap<PrefabId, (Gd<PackedScene>, Blueprint)>,
    /// The rules' nodes in the tree, each with its script's index.
    pub(crate) rules: Vec<(Gd<Node>, usize)>,
    pub(crate) drawing: Vec<(PrefabId, ViewSettings, PredictionMode)>,
}

struct Assembler {
    registry: Registry,
    /// Scenes that may be spawned, each with whether it must be able to be.
    wanted: Vec<(Gd<PackedScene>, bool)>,
    /// By the node of each object that has been read.
    prefabs: BTreeMap<InstanceId, PrefabId>,
    drawing: Vec<(PrefabId, ViewSettings, PredictionMode)>,
}

pub(crate) fn assemble(design: Design) -> Result<Assembly, String> {
    let wanted = design.spawnable_scenes.into_iter().map(|scene| (scene, true)).collect();
    let mut this = Assembler {
        registry: Registry::new(),
        wanted,
        drawing: Vec::new(),
        prefabs: BTreeMap::new(),
    };
    let builder = &mut this.registry.builder;
    builder.tick_rate(design.tick_rate).gravity(design.gravity).build_id(&design.build_id);
    builder.prefab(Prefab::new(SPAWN_POINT));
    design.migrations.into_iter().for_each(|migration| _ = builder.migration(migration));

    let levels = (0..).zip(design.levels).map(|(index, scene)| {
        this.add_level(index, scene, design.live_level.as_ref().filter(|_| index == 0))
    });
    let levels = levels.collect::<Result<_, _>>()?;
    let rules = this.add_rules(&design.rules)?;
    let mut scenes = BTreeMap::new();
    while let Some((scene, is_required)) = this.wanted.pop() {
        let id = PrefabId::named(&scene.get_path().to_string());
        if !scenes.contains_key(&id) {
            let blueprint = this.add_scene(&scene, is_required)?;
            scenes.extend(blueprint.map(|blueprint| (id, (scene, blueprint))));
        }
    }
    Ok(Assembly {
        game: this.registry.builder.build().map_err(|error| error.to_string())?,
        library: Rc::new(this.registry.library),
        levels,
        live_level: design.live_level,
        scenes,
        rules,
        drawing: this.drawing,
    })
}

impl Assembler {
    /// A copy of a scene that lasts as long as the library.
    fn instantiate(&mut self, scene: &Gd<PackedScene>) -> Result<Gd<Node>, String> {
        let root = scene.instantiate().ok_or(format!("cannot instantiate {}", scene.get_path()))?;
        let names = walk(&root, &|_| true).into_iter().map(|node| node.get_name());
        self.registry.library.names.extend(names.map(|name| (name_key(&name), name)));
        self.registry.library.hidden_roots.push(root.clone());
        Ok(root)
    }

    /// Each placed object is a prefab of its own, since an instance can override anything.
    fn add_level(
        &mut self,
        index: u32,
        scene: Gd<PackedScene>,
        live: Option<&Gd<Node>>,
    ) -> Result<LevelScene, String> {
        let root = self.instantiate(&scene)?;
        if is_object(&root) {
            return Err(at(&root)("a level's root cannot be a Lockstride object"));
        }
        let scene_path = Some(scene.get_path().to_string()).filter(|path| !path.is_empty());
        let scene_path = scene_path.unwrap_or_else(|| format!("level {index}"));
        let mut level = reopen(&load_level(&root)?).map_err(at(&root))?;
        level.set_key(scene_path.as_str());
        let mut objects = Vec::new();
        for node in walk(&root, &|node| !is_object(node)) {
            let path = root.get_path_to(&node).to_string();
            let mut place = |prefab: &str| {
                let placement = Placement::new(prefab, Frame::of_node(&node).pose());
                level.add_placement(placement.with_key(path.as_str())).map_err(at(&node))
            };
            if node.clone().try_cast::<LockstrideSpawnPoint3D>().is_ok() {
                place(SPAWN_POINT)?;
            } else if is_object(&node) {
                let name = format!("{scene_path}:{path}");
                let placement = place(&name)?;
                let address = Address { placement: Some((index, placement)), path: Vec::new() };
                let (prefab, blueprint) = self.read_object(&node, &name, path, address)?;
                self.registry.builder.prefab(prefab).migration(Migration::tie_prefab(&name));
                objects.push((placement, blueprint));
            }
        }
        for (node, joint) in self.read_joints(&root)? {
            level.add_joint(joint).map_err(at(&node))?;
        }
        live.into_iter().for_each(|live| self.share_addresses(&root, live));
        self.registry.builder.level(level.build());
        Ok(LevelScene { scene, objects })
    }

    /// The rules' exported variables refer to the nodes in the tree, and not to the copy's.
    fn share_addresses(&mut self, copy: &Gd<Node>, live: &Gd<Node>) {
        let addresses = &mut self.registry.library.addresses;
        for node in walk(copy, &|_| true) {
            let twin = live.get_node_or_null(&copy.get_path_to(&node));
            let address = addresses.get(&node.instance_id()).cloned();
            addresses.extend(twin.map(|twin| twin.instance_id()).zip(address));
        }
    }

    /// `None` for a scene that is only an effect or the like.
    fn add_scene(
        &mut self,
        scene: &Gd<PackedScene>,
        is_required: bool,
    ) -> Result<Option<Blueprint>, String> {
        let (root, name) = (self.instantiate(scene)?, scene.get_path().to_string());
        if !is_object(&root) || name.is_empty() {
            let cause =
                "a scene that is spawned must be saved, with a Lockstride object as its root";
            return if is_required { Err(at(&root)(cause)) } else { Ok(None) };
        }
        let (prefab, blueprint) = self.read_object(&root, &name, ".".into(), Address::default())?;
        let joints = self.read_joints(&root)?.into_iter();
        self.registry.builder.prefab(joints.fold(prefab, |prefab, (_, joint)| prefab.joint(joint)));
        Ok(Some(blueprint))
    }

    /// Its children's prefabs are added to the game.
    fn read_object(
        &mut self,
        root: &Gd<Node>,
        name: &str,
        path: String,
        address: Address,
    ) -> Result<(Prefab, Blueprint), String> {
        let (nodes, id) = (ObjectNodes::of(root), PrefabId::named(name));
        let mut prefab = nodes.prefab(name).map_err(at(root))?;
        let scale = to_vector3(Frame::of_node(root).scale());
        let mut blueprint = Blueprint { path, scale, scripts: Vec::new(), children: Vec::new() };
        self.drawing.push((id, view_settings(root), prediction_mode(root)));
        self.prefabs.insert(root.instance_id(), id);
        for node in &nodes.own {
            self.registry.library.addresses.insert(node.instance_id(), address.clone());
            if let Some(script) = node.get_script().filter(is_behaviour) {
                let index;
                (prefab, index) = self.registry.add_behaviour((id, prefab), node, &script)?;
                blueprint.scripts.push((root.get_path_to(node), index));
                self.want_scenes_of(node);
            } else if let Some(finding) = check_purity(node).pop() {
                // Its only callback is misspelt.
                return Err(finding);
            }
        }
        for child in &nodes.children {
            let (path, mut address) = (root.get_path_to(child).to_string(), address.clone());
            let (name, pose) =
                (format!("{name}/{path}"), Frame::of_node(child).within(nodes.pose).pose());
            prefab = prefab.child(&path, PrefabId::named(&name), pose);
            address.path.push(path.clone());
            let (child, own) = self.read_object(child, &name, path, address)?;
            self.registry.builder.prefab(child);
            blueprint.children.push(own);
        }
        Ok((prefab, blueprint))
    }

    /// The joints anywhere in a scene whose objects have been read, but for those that
    /// only a script attaches.
    fn read_joints(&mut self, root: &Gd<Node>) -> Result<Vec<(Gd<Node>, Joint)>, String> {
        let read = |node: &Gd<Node>, joint: &LockstrideJoint3D| {
            let (object, connected) = joint.ends()?;
            let ends = [Some(object), connected];
            let ids = ends.each_ref().map(|end| {
                let address = end
                    .as_ref()
                    .and_then(|it| self.registry.library.addresses.get(&it.instance_id()));
                address.map_or(ObjectId::NONE, |address| {
                    address.id_under(
                        address.placement.map_or(ObjectId::ROOT, |it| ObjectId::of_placement(it.1)),
                    )
                })
            });
            // In a prefab, a point of the world is in the coordinates of the root.
            let world = Some(root).filter(|root| is_object(root));
            let poses = ends.each_ref().map(|end| {
                let end = end.as_ref().or(world).map_or(Frame::IDENTITY, Frame::of_node);
                Frame::of_node(node).within(end.pose()).pose()
            });
            joint.joint(ids, poses)
        };
        let (mut attached, mut all) = (Vec::new(), Vec::new());
        for node in walk(root, &|_| true) {
            let Ok(own) = node.clone().try_cast::<LockstrideJoint3D>() else { continue };
            let (joint, own) = (read(&node, &own.bind()).map_err(at(&node))?, own.bind());
            let prefab = self.prefabs.get(&own.ends()?.0.instance_id());
            all.extend(prefab.map(|&prefab| ((prefab, joint.key), joint)));
            attached.extend(own.attached.then_some((node, joint)));
        }
        self.registry.library.joints.extend(all);
        Ok(attached)
    }

    fn add_rules(&mut self, nodes: &[Gd<Node>]) -> Result<Vec<(Gd<Node>, usize)>, String> {
        let mut rules = Vec::new();
        for node in nodes {
            if let Ok(spawner) = node.clone().try_cast::<LockstridePlayerSpawner>() {
                let scene = spawner.bind().player_scene.clone();
                let scene = scene.ok_or("it needs a `player_scene`").map_err(at(node))?;
                let spawner = PlayerSpawner::new(PrefabId::named(&scene.get_path().to_string()));
                self.registry.builder.rules(spawner.at_markers(PrefabId::named(SPAWN_POINT)));
                self.wanted.push((scene, true));
            } else if node.clone().try_cast::<LockstrideRules>().is_ok()
                && let Some(script) = node.get_script()
            {
                rules.push((node.clone(), self.registry.add_rules(node, &script)?));
                self.want_scenes_of(node);
            }
        }
        Ok(rules)
    }

    /// Those in the constants and variables of a node's script, also within arrays.
    fn want_scenes_of(&mut self, node: &Gd<Node>) {
        let Some(script) = node.get_script() else { return };
        let variables = members(&script).into_iter().map(|member| node.get(&member.name));
        for value in constants(&script).iter_shared().map(|(_, value)| value).chain(variables) {
            let list = value.try_to::<AnyArray>().map(|array| array.iter_shared().collect());
            let values: Vec<Variant> = list.unwrap_or_else(|_| vec![value]);
            self.wanted.extend(values.iter().filter_map(|it| Some((it.try_to().ok()?, false))));
        }
    }
}

/// A builder with the colliders of `level`.
fn reopen(level: &Level) -> Result<LevelBuilder, LevelError> {
    let mut builder = LevelBuilder::new();
    for (shape, pose, surface) in level.colliders() {
        let index = builder.add(shape, pose, surface)?;
        builder.set_material(index, level.material(index))?;
    }
    Ok(builder)
}
