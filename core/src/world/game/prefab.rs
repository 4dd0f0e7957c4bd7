//! Recipes for objects.

use alloc::string::String;
use alloc::vec::Vec;

use super::behaviour::Behaviour;
use super::builder::GameBuilder;
use super::family::Child;
use super::hitbox::Hitbox;
use super::joint::Joint;
use super::rewind::RewindMode;
use crate::body::BodySettings;
use crate::character::{CharacterSettings, MotorSettings};
use crate::collision::Collider;
use crate::math::Pose;
use crate::schema::{BehaviourId, PrefabId, bytes_of};

/// A kind of object: its behaviours in the order in which they run, and its built-in parts.
///
/// Every object has a pose, an owner and a random stream.
#[derive(Clone, Debug)]
#[must_use]
pub struct Prefab {
    pub(super) name: String,
    pub(super) behaviours: Vec<Attached>,
    pub(super) character: Option<CharacterSettings>,
    pub(super) motor: Option<MotorSettings>,
    pub(super) collider: Option<Collider>,
    pub(super) trigger: Option<Collider>,
    pub(super) body: Option<BodySettings>,
    pub(super) has_tether: bool,
    pub(super) is_detected: bool,
    pub(super) children: Vec<Child>,
    pub(super) joints: Vec<Joint>,
    pub(super) hitboxes: Vec<Hitbox>,
    pub(super) rewind: Option<RewindMode>,
}

#[derive(Clone, Debug)]
pub(crate) struct Attached {
    pub(crate) source: Source,
    pub(crate) config: Vec<u8>,
    pub(crate) state: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    /// Registers the behaviour if it is new to the game.
    Rust(fn(&mut GameBuilder) -> BehaviourId),
    Raw(BehaviourId),
}

impl Prefab {
    /// An empty prefab, whose id is [`PrefabId::named`](crate::world::PrefabId::named) of `name`.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            behaviours: Vec::new(),
            character: None,
            motor: None,
            collider: None,
            trigger: None,
            body: None,
            has_tether: false,
            is_detected: false,
            children: Vec::new(),
            joints: Vec::new(),
            hitboxes: Vec::new(),
            rewind: None,
        }
    }

    /// Gives it a character, for [`Sim::move_character`](crate::world::Sim::move_character). The object's
    /// position is the character's.
    pub fn character(self, settings: CharacterSettings) -> Self {
        Self { character: Some(settings), ..self }
    }

    /// Gives its character a motor, for [`Sim::step_motor`](crate::world::Sim::step_motor).
    pub fn motor(self, settings: MotorSettings) -> Self {
        Self { motor: Some(settings), ..self }
    }

    /// Gives it a kinematic collider, which follows its pose and carries and pushes characters.
    /// One that came from [`Collider::into_trigger`] becomes its trigger instead. Beside a body whose
    /// shape is [`BodyShape::Collider`](crate::body::BodyShape::Collider), it is that shape.
    pub fn collider(self, collider: Collider) -> Self {
        if collider.is_trigger() {
            return self.trigger(collider);
        }
        Self { collider: Some(collider), ..self }
    }

    /// Gives it a trigger of this geometry, which follows its pose and notices characters, bodies
    /// and what is [`detected_by_triggers`](Self::detected_by_triggers).
    pub fn trigger(self, geometry: Collider) -> Self {
        Self { trigger: Some(geometry.into_trigger()), ..self }
    }

    /// Has triggers on every layer notice it, as they do a kinematic body in Unity or Jolt: by its
    /// collider, or by its trigger if it has no collider. Use it for what a script moves, such as a
    /// rocket. Characters and bodies are noticed without it.
    pub fn detected_by_triggers(self) -> Self {
        Self { is_detected: true, ..self }
    }

    /// Gives it a dynamic body, which moves the object and is also its collider.
    pub fn body(self, settings: BodySettings) -> Self {
        Self { body: Some(settings), ..self }
    }

    /// Gives it a tether, which is untied until [`Sim::set_tether`](crate::world::Sim::set_tether).
    pub fn tether(self) -> Self {
        Self { has_tether: true, ..self }
    }

    /// Adds a hitbox, which follows the object's pose and its character's stance. Its index is the
    /// number added before it. A game with any hitbox [rewinds](crate::world::Sim::rewind).
    pub fn hitbox(mut self, hitbox: Hitbox) -> Self {
        self.hitboxes.push(hitbox);
        self
    }

    /// Says how its objects rewind, in place of the default for its parts. Any mode but
    /// [`RewindMode::Off`] makes the game rewind.
    pub fn rewind(self, mode: RewindMode) -> Self {
        Self { rewind: Some(mode), ..self }
    }

    /// Adds a child: an object of another prefab, at `pose` in this object's coordinates. It is
    /// created, teleported, given an owner and deleted with this object, and otherwise moves by
    /// itself. [`ObjectId::child`](crate::world::ObjectId::child) finds it by `name`.
    pub fn child(mut self, name: &str, prefab: PrefabId, pose: Pose) -> Self {
        self.children.push(Child { name: name.into(), prefab, pose });
        self
    }

    /// Adds a joint, whose objects are [`ObjectId::ROOT`](crate::world::ObjectId::ROOT), a child of
    /// that, or the world. A point of the world is in the coordinates of the root as it is created.
    pub fn joint(mut self, joint: Joint) -> Self {
        self.joints.push(joint);
        self
    }

    /// Adds a behaviour, with its CONFIG and its starting STATE.
    pub fn with<B: Behaviour>(mut self, config: B, state: B::State) -> Self {
        let source = Source::Rust(GameBuilder::behaviour::<B>);
        self.behaviours.push(Attached {
            source,
            config: bytes_of(&config),
            state: bytes_of(&state),
        });
        self
    }

    /// Adds a behaviour by id, with the bytes of its CONFIG and starting STATE structs.
    pub fn with_raw(mut self, behaviour: BehaviourId, config: &[u8], state: &[u8]) -> Self {
        let source = Source::Raw(behaviour);
        self.behaviours.push(Attached { source, config: config.into(), state: state.into() });
        self
    }
}
