//! A character's whole state, and everything that reads or sets it without moving it.

use super::report::{CollisionFlags, Ground, Stance};
use super::settings::{
    CharacterSettings, CharacterShape, MAX_HEIGHT, MAX_SLOPE_DEGREES, SettingError, least_height,
    within,
};
use crate::collision::{ColliderId, Surface};
use crate::math::units::{Point, WORLD_EXTENT};
use crate::math::{Fx, Vec3};
use crate::schema::plain_state;

plain_state! {
    /// A character controller: where a capsule or a sphere can go.
    ///
    /// This is all of its state, settings included, as plain bytes. Copy it to save it; to roll
    /// back, copy it back and call [`sync`](Self::sync). Any bytes are safe to use.
    #[doc(alias("CharacterController", "KinematicCharacterController"))]
    pub struct Character {
        pub(super) id: u64,
        pub(super) position: Vec3,
        pub(super) height: Fx,
        pub(super) wanted_height: Fx,
        pub(super) up: Vec3,
        pub(super) ground_normal: Vec3,
        /// The id or the index of the ground's collider, as `ground_kind` says.
        pub(super) ground_id: u64,
        pub(super) ground_tag: u64,
        /// The height that steps are measured from, relative to the centre of the lower cap.
        #[stored = "foothold"]
        pub(super) step_base: Fx,
        /// How far a platform has carried the character since its last move.
        pub(super) carried: Vec3,
        /// The stamp of the level in which the character is known to be clear and supported, or
        /// zero. A move in any other level begins with depenetration.
        #[stored = "settled_in"]
        pub(super) settled_level_stamp: u64,
        pub(super) radius: Fx,
        pub(super) standing_height: Fx,
        pub(super) crouch_height: Fx,
        pub(super) prone_height: Fx,
        pub(super) skin: Fx,
        pub(super) step_height: Fx,
        pub(super) slope_limit: Fx,
        pub(super) snap_distance: Fx,
        pub(super) mass: Fx,
        pub(super) push_force: Fx,
        pub(super) tag: u64,
        pub(super) mask: u32,
        /// The cosine of the slope limit, in 2^-30.
        pub(super) slope_cosine: u32,
        /// The tangent of the slope limit, in 2^-24.
        pub(super) slope_tangent: u32,
        pub(super) layer: u8,
        pub(super) is_sphere: u8,
        pub(super) rides_platforms: u8,
        pub(super) ground: u8,
        pub(super) ground_kind: u8,
        /// Whether `ground_normal` is a face's, and so tells the height of the ground nearby.
        pub(super) is_on_face: u8,
        pub(super) flags: u8,
        /// Set between a crush by a moving collider and the next move, which reports it too.
        pub(super) was_crushed: u8,
        /// Set between a change of `up` and the next move, which must find the ground again.
        #[stored = "has_turned"]
        pub(super) has_up_changed: u8,
        /// What the character is doing with one-sided triangles: see `controller/one_sided.rs`.
        #[stored = "reserved"]
        pub(super) one_sided: u8,
        /// Set while `carried` holds a conveyor's part, to which a platform adds its own.
        #[stored = "reserved_pair"]
        pub(super) is_conveyed: u16,
    }
}

const IN_LEVEL: u8 = 0;
const ON_KINEMATIC: u8 = 1;
const ON_CHARACTER: u8 = 2;

/// Added to the slope limit, so that a slope modelled at exactly the limit is walkable after its
/// vertices have been snapped.
const SLOPE_SLACK_DEGREES: Fx = Fx::from_ratio(1, 20);

fn check_position(position: Vec3) -> Result<Vec3, SettingError> {
    for coordinate in position.to_array() {
        within(
            "position",
            coordinate,
            -WORLD_EXTENT..=WORLD_EXTENT,
            "within 32000 m of the origin",
        )?;
    }
    Ok(position)
}

impl Character {
    /// A standing character in the air. `id` names it to the space and in hits.
    ///
    /// If it overlaps something, its first move pushes it clear.
    pub fn new(
        id: u64,
        settings: &CharacterSettings,
        position: Vec3,
    ) -> Result<Self, SettingError> {
        let position = check_position(position)?;
        let mut character = Self { id, position, up: Vec3::UP, ..bytemuck::Zeroable::zeroed() };
        character.set_settings(settings)?;
        Ok(character)
    }

    /// The same character under another id, as when many are made from one template.
    #[must_use]
    pub(crate) const fn with_id(self, id: u64) -> Self {
        Self { id, ..self }
    }

    /// Counts as settled in the level that `other` is settled in.
    pub(crate) const fn take_level_stamp(&mut self, other: &Self) {
        self.settled_level_stamp = other.settled_level_stamp;
    }

    /// Changes the settings, keeping the position and the wanted stance. A refusal changes nothing.
    ///
    /// The next move pushes a wider character clear, and grows a taller one when there is room.
    pub fn set_settings(&mut self, settings: &CharacterSettings) -> Result<(), SettingError> {
        let heights = settings.stance_heights()?;
        let is_new = self.radius == Fx::ZERO;
        let stance = self.stance_at(self.wanted_height) as usize;
        let has_own_height = !is_new && self.wanted_height != self.stance_heights()[stance];
        let wanted = if has_own_height { self.wanted_height } else { heights[stance] };
        let slope = settings.slope_limit.min(MAX_SLOPE_DEGREES) + SLOPE_SLACK_DEGREES;
        let (sine, cosine) = slope.sin_cos_degrees();
        let is_sphere = settings.shape == CharacterShape::Sphere;
        let (least, most) = if is_sphere {
            (heights[0], heights[0])
        } else {
            (least_height(settings.radius), MAX_HEIGHT)
        };
        *self = Self {
            height: if is_new { wanted } else { self.height.clamp(least, most) },
            wanted_height: wanted.clamp(least, most),
            up: if is_sphere { self.up } else { Vec3::UP },
            settled_level_stamp: 0,
            radius: settings.radius,
            standing_height: heights[0],
            crouch_height: heights[1],
            prone_height: heights[2],
            skin: settings.skin,
            step_height: if is_sphere { Fx::ZERO } else { settings.step_height },
            slope_limit: settings.slope_limit,
            snap_distance: settings.snap_distance,
            mass: settings.mass,
            push_force: settings.push_force,
            tag: settings.surface.tag,
            mask: settings.mask,
            slope_cosine: (cosine.raw() >> 2) as u32,
            slope_tangent: ((sine / cosine).raw() >> 8) as u32,
            layer: settings.surface.layer,
            is_sphere: is_sphere.into(),
            rides_platforms: settings.rides_platforms.into(),
            ..*self
        };
        Ok(())
    }

    /// The settings, with the default heights filled in.
    pub const fn settings(&self) -> CharacterSettings {
        CharacterSettings {
            shape: if self.is_sphere == 0 {
                CharacterShape::Capsule
            } else {
                CharacterShape::Sphere
            },
            radius: self.radius,
            height: self.standing_height,
            crouch_height: Some(self.crouch_height),
            prone_height: Some(self.prone_height),
            skin: self.skin,
            step_height: self.step_height,
            slope_limit: self.slope_limit,
            snap_distance: self.snap_distance,
            rides_platforms: self.rides_platforms != 0,
            surface: Surface { layer: self.layer, tag: self.tag },
            mask: self.mask,
            mass: self.mass,
            push_force: self.push_force,
        }
    }

    /// The id that it was made with.
    pub const fn id(&self) -> u64 {
        self.id
    }

    /// A capsule's lowest point, or a sphere's centre.
    pub const fn position(&self) -> Vec3 {
        self.position
    }

    /// The height that it has now, which is less than it wants while there is no room.
    pub const fn height(&self) -> Fx {
        self.height
    }

    /// The lowest stance that is as tall as it is now.
    pub fn stance(&self) -> Stance {
        self.stance_at(self.height)
    }

    fn stance_at(&self, height: Fx) -> Stance {
        if height >= self.standing_height || height > self.crouch_height {
            Stance::Standing
        } else if height >= self.crouch_height || height > self.prone_height {
            Stance::Crouching
        } else {
            Stance::Prone
        }
    }

    const fn stance_heights(&self) -> [Fx; 3] {
        [self.standing_height, self.crouch_height, self.prone_height]
    }

    /// Asks for a stance's height. See [`set_height`](Self::set_height).
    pub const fn set_stance(&mut self, stance: Stance) {
        self.wanted_height = self.stance_heights()[stance as usize];
    }

    /// Asks for any height. The feet stay put. The next move shrinks it at once, and each move
    /// tries to grow it until there is room. A sphere keeps its size.
    pub fn set_height(&mut self, height: Fx) -> Result<(), SettingError> {
        within(
            "height",
            height,
            least_height(self.radius)..=MAX_HEIGHT,
            "from twice the radius to 20 m",
        )?;
        if self.is_sphere == 0 {
            self.wanted_height = height;
        }
        Ok(())
    }

    /// The direction against gravity, of length one.
    pub const fn up(&self) -> Vec3 {
        self.up
    }

    /// Turns a sphere's up direction, which may have any length but zero. A capsule's is always +y.
    pub fn set_up(&mut self, up: Vec3) -> Result<(), SettingError> {
        let refusal = |allowed, value| SettingError { name: "up", allowed, value };
        let up = up.try_normalize().ok_or(refusal("a vector with a length above 0", Fx::ZERO))?;
        if self.is_sphere == 0 && up != Vec3::UP {
            return Err(refusal("+y for a capsule, with a y of 1", up.y));
        }
        if up != self.up {
            (self.up, self.has_up_changed) = (up, 1);
        }
        Ok(())
    }

    /// What is under the character.
    pub const fn ground(&self) -> Ground {
        match self.ground {
            1 => Ground::Steep,
            2 => Ground::Walkable,
            _ => Ground::Air,
        }
    }

    /// Whether its ground is [`Ground::Walkable`].
    pub const fn is_grounded(&self) -> bool {
        matches!(self.ground(), Ground::Walkable)
    }

    /// Whether a surface whose normal has this much along the up direction is within the slope limit.
    pub(super) fn is_walkable(&self, normal_rise: Fx) -> bool {
        normal_rise.raw() >> 2 >= i64::from(self.slope_cosine)
    }

    /// The normal of the surface under it: on a step's edge, that of the step's top. Zero in the air.
    pub const fn ground_normal(&self) -> Vec3 {
        self.ground_normal
    }

    /// What the character stands on or slides down. `None` in the air.
    pub const fn ground_collider(&self) -> Option<ColliderId> {
        match (self.ground(), self.ground_kind) {
            (Ground::Air, _) => None,
            (_, ON_KINEMATIC) => Some(ColliderId::Moving(self.ground_id)),
            (_, ON_CHARACTER) => Some(ColliderId::Character(self.ground_id)),
            _ => Some(ColliderId::Level(self.ground_id as u32)),
        }
    }

    /// What carries the character: its walkable ground, or the kinematic collider whose belt has
    /// just tipped it off.
    pub(super) const fn ridden_collider(&self) -> Option<ColliderId> {
        match self.ground() {
            Ground::Walkable => self.ground_collider(),
            Ground::Air if self.is_conveyed != 0 && self.ground_kind == ON_KINEMATIC => {
                Some(ColliderId::Moving(self.ground_id))
            }
            Ground::Air | Ground::Steep => None,
        }
    }

    pub(super) fn set_ground_collider(&mut self, collider: ColliderId) {
        (self.ground_kind, self.ground_id) = match collider {
            ColliderId::Level(index) => (IN_LEVEL, index.into()),
            ColliderId::Moving(id) | ColliderId::Hitbox(id) => (ON_KINEMATIC, id),
            ColliderId::Character(id) => (ON_CHARACTER, id),
        };
    }

    /// The tag of its ground collider. Zero in the air.
    pub const fn ground_tag(&self) -> u64 {
        self.ground_tag
    }

    /// What the character met in its last move, and whether a collider has crushed it since.
    pub const fn flags(&self) -> CollisionFlags {
        CollisionFlags(self.flags)
    }

    /// False from a teleport until the character has been pushed clear, and while it is squeezed.
    pub(crate) const fn is_settled(&self) -> bool {
        self.settled_level_stamp != 0
    }

    /// How far its platform and its conveyor last carried it. Zero again after each move.
    pub const fn carried(&self) -> Vec3 {
        self.carried
    }

    /// Lets go of the ground, so that the next move neither snaps down nor steps, and no platform
    /// carries it. It lands again when it next moves down onto something.
    pub const fn leave_ground(&mut self) {
        self.ground = Ground::Air as u8;
        self.ground_normal = Vec3::ZERO;
        (self.ground_kind, self.ground_id, self.ground_tag) = (IN_LEVEL, 0, 0);
        (self.step_base, self.is_on_face) = (Fx::ZERO, 0);
    }

    /// Puts it somewhere else, in the air, without touching anything on the way. A position outside
    /// the world stops at its edge.
    ///
    /// Others see the change, and it is pushed clear of what is there, at its next move or
    /// [`settle`](Self::settle).
    pub fn teleport(&mut self, position: Vec3) {
        self.leave_ground();
        self.position = position.map(|each| each.clamp(-WORLD_EXTENT, WORLD_EXTENT));
        let is_inside = Point::of(position).is_in_world();
        self.flags = if is_inside { CollisionFlags::NONE } else { CollisionFlags::WORLD_EDGE }.0;
        (self.carried, self.settled_level_stamp, self.was_crushed) = (Vec3::ZERO, 0, 0);
        (self.one_sided, self.is_conveyed) = (0, 0);
    }
}
