//! Keeps the tree in step with the session's view: the level's scene, and a node for each object.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::node::{PhysicsInterpolationMode, ProcessMode};
use godot::prelude::*;
use lockstride::math::Pose;
use lockstride::session::Session;
use lockstride::view::{EventStatus, Shown};
use lockstride::world::{ObjectId, PlayerId};

use super::calls::Calls;
use crate::baking::{Assembly, Blueprint};
use crate::fixed::{to_transform, to_vector3};
use crate::nodes::LockstrideCharacter3D;
use crate::script::{Hook, Library};
use crate::sim::id_to_int;

/// An object's node. That of a placed object or a child stays while the object is gone, hidden.
struct Slot {
    node: Gd<Node3D>,
    /// Where it was last drawn.
    pose: Option<Pose>,
    scale: Vector3,
    scripts: Vec<(Gd<Node>, usize)>,
    /// The object whose instance this is part of, unless it is part of the level's.
    spawned_root: Option<ObjectId>,
    /// The owner, and whether they are local. `None` until the object is first drawn.
    owner: Option<(PlayerId, bool)>,
    /// While it is hidden, what hiding has replaced.
    hidden: Option<(bool, ProcessMode)>,
    /// Its transform in its scene, and whether it was top level there.
    original: (Transform3D, bool),
}

#[derive(Default)]
pub(super) struct Views {
    /// The index and the root of the level that is shown.
    level: Option<(u32, Gd<Node>)>,
    slots: BTreeMap<ObjectId, Slot>,
    /// The slots to bring up to date in this frame. Those of idle objects are left alone.
    stale: Vec<ObjectId>,
    /// Those with a script that has `_update_view`.
    watched: BTreeSet<ObjectId>,
    /// Those that are drawn and that a player owns.
    owned: BTreeSet<ObjectId>,
}

impl Views {
    pub(super) fn node_of(&self, id: ObjectId) -> Option<Gd<Node3D>> {
        let slot =
            self.slots.get(&id).filter(|it| it.hidden.is_none() && it.node.is_instance_valid());
        Some(slot?.node.clone())
    }

    pub(super) fn samplers(&self, library: &Library) -> Vec<(PlayerId, Gd<Node>, usize)> {
        let slots = self.owned.iter().filter_map(|id| self.slots.get(id));
        let owned = slots.filter_map(|slot| Some((slot.owner?.0, slot)));
        let scripts = owned.flat_map(|(owner, slot)| {
            slot.scripts.iter().map(move |(node, script)| (owner, node.clone(), *script))
        });
        scripts.filter(|it| library.scripts[it.2].input.is_some()).collect()
    }

    pub(super) fn update(&mut self, session: &Session, assembly: &Assembly, calls: &mut Calls) {
        let view = session.view();
        // A correction may give an id to an object of another scene.
        for &Shown { id, prefab, .. } in view.disappeared() {
            if view.get(id).is_some_and(|shown| shown.prefab != prefab) {
                self.remove(|root| root == Some(id));
            }
        }
        let is_first = self.level.is_none();
        self.show_level(session, assembly, calls);
        let appeared = view.shown().take_while(|_| is_first).chain(view.appeared());
        appeared.for_each(|shown| self.spawn(shown, assembly, calls));
        self.stale.extend(view.changed().chain(view.disappeared()).map(|shown| shown.id));
        self.stale.extend(&self.watched);
        self.stale.sort_unstable();
        self.stale.dedup();
        let mut has_despawned = false;
        for id in self.stale.drain(..) {
            let Some(slot) = self.slots.get_mut(&id) else { continue };
            let (shown, is_root) = (view.get(id), slot.spawned_root == Some(id));
            has_despawned |= shown.is_none() && is_root;
            match shown {
                _ if !slot.node.is_instance_valid() => {}
                Some(shown) => slot.draw(shown, session, &assembly.library, calls),
                None if !is_root => slot.hide(calls),
                None => {}
            }
            match shown.is_some_and(|shown| !shown.owner.is_none()) {
                true => self.owned.insert(id),
                false => self.owned.remove(&id),
            };
        }
        // A node is freed at the end of the frame, so it still gets its last signals.
        self.deliver_events(session, assembly, calls);
        if has_despawned {
            self.remove(|root| root.is_some_and(|id| view.get(id).is_none()));
        }
    }

    /// Instantiates the scene of an object that was spawned, unless it has a node.
    fn spawn(&mut self, shown: &Shown, assembly: &Assembly, calls: &mut Calls) {
        if !self.slots.contains_key(&shown.id)
            && let Some((scene, blueprint)) = assembly.scenes.get(&shown.prefab)
            && let Some(root) = scene.instantiate()
        {
            let (id, library) = (shown.id, &*assembly.library);
            self.add_slots(&root, (id, blueprint), Some(id), (library, calls));
            calls.add_child(&root);
            calls.emit("object_spawned", vslice![root]);
        }
    }

    fn show_level(&mut self, session: &Session, assembly: &Assembly, calls: &mut Calls) {
        let (index, game) = (session.predicted().level(), session.predicted().game());
        let is_new = self.level.as_ref().is_none_or(|level| level.0 != index);
        let Some(level) = assembly.levels.get(index as usize).filter(|_| is_new) else { return };
        self.remove_level(assembly);
        let Some(root) = assembly.live_level.clone().or_else(|| level.scene.instantiate()) else {
            return;
        };
        for (placement, blueprint) in &level.objects {
            let id = game.placed_object(index, *placement);
            id.into_iter().for_each(|id| {
                self.add_slots(&root, (id, blueprint), None, (&assembly.library, calls))
            });
        }
        if assembly.live_level.is_none() {
            calls.add_child(&root);
        }
        calls.emit("level_changed", vslice![index, root]);
        self.level = Some((index, root));
    }

    fn add_slots(
        &mut self,
        parent: &Gd<Node>,
        (id, blueprint): (ObjectId, &Blueprint),
        spawned_root: Option<ObjectId>,
        (library, calls): (&Library, &Calls),
    ) {
        let Some(mut node) = parent.try_get_node_as::<Node3D>(&blueprint.path) else { return };
        let original = (node.get_transform(), node.is_set_as_top_level());
        // The view has smoothed the pose, and gives it in the world's coordinates.
        node.set_as_top_level(true);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        node.set("object_id", &id_to_int(id).to_variant());
        node.set("current_match", &calls.match_node.to_variant());
        for child in &blueprint.children {
            self.add_slots(
                &node.clone().upcast(),
                (id.child(&child.path), child),
                spawned_root,
                (library, calls),
            );
        }
        let scripts = blueprint.scripts.iter();
        let scripts =
            scripts.filter_map(|(path, script)| Some((node.get_node_or_null(path)?, *script)));
        let (scripts, scale) = (scripts.collect(), blueprint.scale);
        let slot = Slot {
            node,
            pose: None,
            scale,
            scripts,
            spawned_root,
            owner: None,
            hidden: None,
            original,
        };
        if slot.scripts.iter().any(|it| library.scripts[it.1].method(Hook::UpdateView).is_some()) {
            self.watched.insert(id);
        }
        self.stale.push(id);
        self.slots.insert(id, slot);
    }

    fn deliver_events(&self, session: &Session, assembly: &Assembly, calls: &mut Calls) {
        for delivery in session.events().deliveries() {
            let (event, is_cancelled) = (delivery.event, delivery.status == EventStatus::Cancelled);
            let kind = assembly.library.events.get(event.kind.index());
            let Some(kind) = kind.filter(|_| delivery.is_first || is_cancelled) else { continue };
            let values = kind.arguments.values(event.payload);
            if !is_cancelled {
                let scripts =
                    self.slots.get(&event.object).map_or(&assembly.rules, |it| &it.scripts);
                for (node, _) in scripts.iter().filter(|it| it.1 == kind.script) {
                    calls.emit_on(node, &kind.signal, &values);
                }
            }
            let signal = if is_cancelled { "event_cancelled" } else { "event_emitted" };
            let values: VarArray = values.into_iter().collect();
            calls.emit(signal, vslice![id_to_int(event.object), kind.signal, values]);
        }
    }

    /// Removes the slots whose `spawned_root` is chosen.
    fn remove(&mut self, is_chosen: impl Fn(Option<ObjectId>) -> bool) {
        for (id, mut slot) in self.slots.extract_if(.., |_, slot| is_chosen(slot.spawned_root)) {
            self.watched.remove(&id);
            self.owned.remove(&id);
            match slot.spawned_root {
                _ if !slot.node.is_instance_valid() => {}
                Some(root) if root == id => slot.node.queue_free(),
                Some(_) => {}
                None => slot.restore(),
            }
        }
    }

    fn remove_level(&mut self, assembly: &Assembly) {
        self.remove(|root| root.is_none());
        let root = self
            .level
            .take()
            .filter(|it| assembly.live_level.is_none() && it.1.is_instance_valid());
        root.into_iter().for_each(|(_, mut root)| root.queue_free());
    }

    /// Leaves the tree as it was before the match.
    pub(super) fn clear(&mut self, assembly: &Assembly) {
        self.remove_level(assembly);
        self.remove(|_| true);
    }
}

impl Slot {
    fn draw(&mut self, shown: &Shown, session: &Session, library: &Library, calls: &mut Calls) {
        if self.pose.replace(shown.pose) != self.pose {
            self.node.set_transform(to_transform(shown.pose, self.scale));
        }
        if self.owner.replace((shown.owner, shown.is_owner)) != self.owner {
            self.node.set("owner_player", &shown.owner.raw().to_variant());
            self.node.set("is_local", &shown.is_owner.to_variant());
        }
        if let Some((is_visible, process_mode)) = self.hidden.take() {
            self.switch(is_visible, process_mode, calls);
        }
        if let Some(drawn) = session.view().character(shown.id)
            && let Ok(mut character) = self.node.clone().try_cast::<LockstrideCharacter3D>()
        {
            let (mut character, motor) = (character.bind_mut(), session.view().motor(shown.id));
            character.is_drawn_on_floor = drawn.is_grounded();
            character.drawn_velocity = motor.map_or(Vector3::ZERO, |it| to_vector3(it.velocity()));
        }
        for (node, script) in &self.scripts {
            let script = &library.scripts[*script];
            let Some(method) = script.method(Hook::UpdateView) else { continue };
            let state = script.state.as_ref().zip(script.behaviour).map(|(state, behaviour)| {
                let mut object = state.layout.instantiate();
                let mut bytes = vec![0; state.layout.schema.size()];
                let bytes = session.view().blend_state_bytes(shown.id, behaviour, &mut bytes);
                bytes.inspect(|bytes| state.layout.load(bytes, &mut object));
                object.to_variant()
            });
            calls.push(node, method.clone(), state.as_slice());
        }
    }

    fn hide(&mut self, calls: &mut Calls) {
        if self.hidden.is_none() {
            self.hidden = Some((self.node.is_visible(), self.node.get_process_mode()));
            self.switch(false, ProcessMode::DISABLED, calls);
        }
    }

    fn switch(&self, is_visible: bool, process_mode: ProcessMode, calls: &mut Calls) {
        calls.push(&self.node.clone().upcast(), "set_visible", vslice![is_visible]);
        calls.push(&self.node.clone().upcast(), "set_process_mode", vslice![process_mode]);
    }

    fn restore(&mut self) {
        self.node.set_as_top_level(self.original.1);
        self.node.set_transform(self.original.0);
        for name in ["object_id", "owner_player", "is_local"] {
            self.node.set(name, &0.to_variant());
        }
        self.node.set("current_match", &Variant::nil());
        if let Some((is_visible, process_mode)) = self.hidden {
            self.node.set_visible(is_visible);
            self.node.set_process_mode(process_mode);
        }
    }
}
