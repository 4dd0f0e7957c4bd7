//! A prefab's built-in parts, and their places in an object's record.

use alloc::string::{String, ToString};
use alloc::sync::Arc;

use super::builder::GameBuilder;
use super::family::Family;
use super::hitbox::HitboxesPart;
use super::prefab::Prefab;
use super::record_builder::RecordBuilder;
use super::rewind::{RIDER_LABEL, RewindMode, Rider};
use crate::body::{Body, BodyGeometry, BodySettings, BodyShape, DistanceJointState};
use crate::character::{Character, Motor, SettingError};
use crate::collision::{Collider, Surface};
use crate::math::{Fx, Pose, Vec3};
use crate::schema::{Data, PlainState, mix, plain_state};

// The parts' names in a record. Files hold them, so they can never change.
pub(super) const HEADER_LABEL: &str = "Object";
pub(crate) const CHARACTER_LABEL: &str = "Character";
pub(crate) const MOTOR_LABEL: &str = "Motor";
pub(crate) const BODY_LABEL: &str = "Body";
pub(crate) const DISTANCE_JOINT_LABEL: &str = "Tether";
const CONVEYOR_LABEL: &str = "Conveyor";
pub(crate) const PREVIOUS_POSE_LABEL: &str = "Trail";

plain_state! {
    pub(crate) struct Conveyor {
        pub(crate) scale: Fx,
    }
}

#[derive(Clone)]
pub(crate) struct Parts {
    /// Offsets in the record. A motor comes after its character.
    pub(crate) character: Option<usize>,
    pub(crate) motor: Option<usize>,
    /// A body has one too, at the prefab's scale. `Snapshot::collider_of` gives an object's own.
    pub(crate) collider: Option<Collider>,
    pub(crate) trigger: Option<Collider>,
    /// Whether triggers notice it although it is neither a character nor a body.
    pub(crate) is_detected: bool,
    pub(crate) body: Option<BodyPart>,
    pub(crate) tether: Option<usize>,
    /// In a game with bodies, a kinematic collider's pose when they last stepped.
    pub(crate) previous_pose: Option<usize>,
    pub(crate) family: Family,
    /// What the surface velocity is multiplied by, if the collider has one.
    pub(crate) conveyor: Option<usize>,
    pub(crate) hitboxes: Option<HitboxesPart>,
    /// A character's, in a game that rewinds.
    pub(crate) rider: Option<usize>,
    pub(crate) rewind: RewindMode,
    /// The game's bound, or zero if the mode is off.
    max_rewind_us: u32,
    /// How far a kinematic collider reaches from the object.
    pub(crate) collider_reach: Fx,
}

#[derive(Clone)]
pub(crate) struct BodyPart {
    pub(crate) offset: usize,
    pub(crate) surface: Surface,
    /// At the prefab's own scale.
    pub(crate) geometry: Arc<BodyGeometry>,
    pub(crate) settings: BodySettings,
    /// The prefab's collider, before any scale.
    pub(crate) source: Option<Collider>,
}

impl BodyPart {
    /// It is built anew for any scale but the prefab's.
    pub(crate) fn geometry_at(&self, scale: Vec3) -> Result<Arc<BodyGeometry>, SettingError> {
        if scale == self.settings.scale {
            return Ok(self.geometry.clone());
        }
        let settings = BodySettings { scale, ..self.settings };
        settings.check()?;
        let geometry = BodyGeometry::new(&settings, self.source.as_ref());
        geometry.map(Arc::new).map_err(|error| error.of_scale(scale))
    }
}

impl Parts {
    /// Appends the parts that have state to `record`.
    pub(super) fn lay_out(
        prefab: &Prefab,
        game: &GameBuilder,
        rewind: RewindMode,
        record: &mut RecordBuilder,
    ) -> Result<Self, String> {
        if prefab.motor.is_some() && prefab.character.is_none() {
            return Err("it has a motor and no character for it to move".into());
        }
        if prefab.character.is_some() && prefab.collider.is_some() {
            return Err("its character would be stuck inside its own collider".into());
        }
        if prefab.body.is_some() && prefab.character.is_some() {
            return Err("its body cannot share the object with a character".into());
        }
        if prefab.body.is_some_and(|it| it.shape != BodyShape::Collider)
            && prefab.collider.is_some()
        {
            return Err("its body cannot share the object with a collider, unless that is the \
                body's shape"
                .into());
        }
        let is_detected = prefab.is_detected && prefab.character.is_none() && prefab.body.is_none();
        if is_detected && prefab.collider.is_none() && prefab.trigger.is_none() {
            return Err("it has no collider or trigger by which triggers could detect it".into());
        }
        let body =
            prefab.body.map(|it| lay_out_body(it, prefab.collider.clone(), game.gravity, record));
        let body = body.transpose()?;
        let own_collider = body.as_ref().map(|part| part.geometry.collider.clone());
        let has_previous_pose = prefab.collider.is_some() && body.is_none() && game.has_physics;
        let character = prefab.character.map(|settings| Character::new(0, &settings, Vec3::ZERO));
        let character = character.transpose().map_err(|error| error.to_string())?;
        let motor = prefab.motor.as_ref().map(Motor::new);
        let motor = motor.transpose().map_err(|error| error.to_string())?;
        let collider = own_collider.or_else(|| prefab.collider.clone());
        let has_conveyors = collider.as_ref().is_some_and(|it| it.parts().0.has_conveyors);
        let trigger = prefab.trigger.clone();
        let trigger = if collider.is_some() { trigger.map(Collider::into_second) } else { trigger };
        let has_rewind = game.rewind_us() > 0;
        if prefab.rewind.is_some_and(|wanted| wanted != rewind) {
            return Err("it has a rewind mode, and the game's max_rewind_us is 0".into());
        }
        Ok(Self {
            collider_reach: collider.as_ref().map_or(Fx::ZERO, Collider::reach),
            character: character.map(|part| push(record, CHARACTER_LABEL, part)),
            motor: motor.map(|part| push(record, MOTOR_LABEL, part)),
            collider,
            trigger,
            is_detected,
            family: Family::of(prefab, &game.prefabs)?,
            body,
            tether: prefab
                .has_tether
                .then(|| push(record, DISTANCE_JOINT_LABEL, DistanceJointState::blank())),
            previous_pose: has_previous_pose.then(|| {
                record
                    .push(PREVIOUS_POSE_LABEL, &Pose::schema(), bytemuck::bytes_of(&Pose::IDENTITY))
                    .start
            }),
            conveyor: has_conveyors
                .then(|| push(record, CONVEYOR_LABEL, Conveyor { scale: Fx::ONE })),
            hitboxes: (!prefab.hitboxes.is_empty())
                .then(|| HitboxesPart::lay_out(&prefab.hitboxes, character.as_ref(), record))
                .transpose()?,
            rider: (has_rewind && character.is_some())
                .then(|| push(record, RIDER_LABEL, Rider::blank())),
            rewind,
            max_rewind_us: if rewind == RewindMode::Off { 0 } else { game.rewind_us() },
        })
    }

    /// Of its collider and its trigger, or zeros. Replays store them, so a prefab that does not ask
    /// to be detected, has no children, joints or hitboxes, and does not rewind, keeps the plain hashes.
    pub(super) fn geometry_hashes(&self) -> [u64; 2] {
        let hash =
            |part: &Collider| if self.is_detected { mix(part.hash(), 1) } else { part.hash() };
        let [collider, trigger] =
            [&self.collider, &self.trigger].map(|part| part.as_ref().map_or(0, hash));
        let family = (!self.family.is_empty()).then(|| self.family.hash());
        let rewind = (self.rewind != RewindMode::Off).then_some(self.rewind as u64);
        let others = [family, self.hitboxes.as_ref().map(HitboxesPart::hash), rewind];
        [others.into_iter().flatten().fold(collider, mix), trigger]
    }

    /// The same with how far the prefab rewinds, which a file has no other place for.
    pub(super) fn stored_hashes(&self) -> [u64; 2] {
        let [collider, trigger] = self.geometry_hashes();
        match self.max_rewind_us {
            0 => [collider, trigger],
            duration_us => [mix(collider, duration_us.into()), trigger],
        }
    }
}

fn lay_out_body(
    settings: BodySettings,
    source: Option<Collider>,
    gravity: Vec3,
    record: &mut RecordBuilder,
) -> Result<BodyPart, String> {
    if source.as_ref().is_some_and(|it| it.parts().has_materials()) {
        return Err(
            "its body's shape has a material, which only a static or a kinematic collider \
            can have. Put friction and restitution in the body's settings"
                .into(),
        );
    }
    let (body, geometry) = Body::with_geometry(&settings, source.as_ref(), gravity)?;
    let (offset, surface) = (push(record, BODY_LABEL, body), settings.surface);
    Ok(BodyPart { offset, surface, geometry: Arc::new(geometry), settings, source })
}

fn push<T: PlainState>(record: &mut RecordBuilder, label: &str, part: T) -> usize {
    record.push(label, &T::schema(), bytemuck::bytes_of(&part)).start
}
