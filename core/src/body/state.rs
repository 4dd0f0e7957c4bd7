//! A body's whole state, but for its pose, which is its object's.

use alloc::string::{String, ToString};

use super::arithmetic::{UNITY, free_part};
use super::geometry::BodyGeometry;
use super::inertia::world_inverse_inertia;
use super::placed_body::PlacedBody;
use super::settings::{
    BodySettings, BodyShape, Locks, MAX_BOUNCE_THRESHOLD, MAX_FRICTION, MAX_MASS, MIN_MASS,
};
use super::shape::ConvexShape;
use crate::character::{SettingError, within};
use crate::collision::{Collider, Surface};
use crate::math::units::{METRE, Point, Unit, length_of, metres_of};
use crate::math::{Fx, Quat, Vec3};
use crate::schema::plain_state;

/// How many times more easily than a ring of its size a body may be spun. It bounds the products in
/// a contact constraint.
const MAX_SCALED_INVERSE_INERTIA: Fx = Fx::from_int(256);

/// A body is at rest while it stays this near one pose. More would stop a ball on a gentle slope.
const AT_REST: i64 = METRE / 100;

/// How far a given centre of mass may be from the shape's own, on each axis. It bounds every arm.
const MAX_CENTRE_SHIFT: Fx = Fx::from_int(20);

const SPHERE: u8 = 0;
const CAPSULE: u8 = 1;
const CUBOID: u8 = 2;
const COLLIDER: u8 = 3;

/// What a push on a body means. These are Unity's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ForceMode {
    /// Newtons, or newton metres, for the length of one tick.
    #[default]
    Force,
    /// The same whatever the mass: m/s², or rad/s².
    Acceleration,
    /// Newton seconds, or newton metre seconds, at once.
    Impulse,
    /// The same whatever the mass: m/s, or rad/s.
    VelocityChange,
}

impl ForceMode {
    const fn is_resisted_by_mass(self) -> bool {
        matches!(self, Self::Force | Self::Impulse)
    }

    const fn is_sudden(self) -> bool {
        matches!(self, Self::Impulse | Self::VelocityChange)
    }
}

plain_state! {
    /// A copy of a body's state and settings. Its pose is its object's.
    #[doc(alias = "Rigidbody", alias = "RigidBody")]
    pub struct Body {
        pub(super) velocity: Vec3,
        pub(super) angular_velocity: Vec3,
        /// From the forces on it since the last step.
        pub(super) acceleration: Vec3,
        pub(super) angular_acceleration: Vec3,
        /// The id of the island that the body fell asleep with, until all of that is awake. Else zero.
        pub(super) island: u64,
        /// How far the body has moved, and its surface has turned, in its `still_ticks`, in metres.
        #[stored = "crept"]
        pub(super) sleep_drift: Vec3,
        #[stored = "crept_round"]
        pub(super) sleep_turn: Vec3,
        pub(super) size: Vec3,
        pub(super) mass: Fx,
        /// Zero for that of the shape.
        pub(super) inertia: Vec3,
        /// Per principal axis: mass x outer radius² / inertia.
        #[stored = "agility"]
        pub(super) scaled_inverse_inertia: Vec3,
        pub(super) friction: Fx,
        pub(super) restitution: Fx,
        pub(super) drag: Fx,
        pub(super) angular_drag: Fx,
        pub(super) gravity_scale: Fx,
        /// The game's. Here it is compared between machines and recorded like any other number.
        pub(super) gravity: Vec3,
        pub(super) scale: Vec3,
        /// Before the scale. Zero unless `has_centre_of_mass`.
        pub(super) centre_of_mass: Vec3,
        pub(super) inertia_rotation: Quat,
        pub(super) bounce_threshold: Fx,
        pub(super) rolling_resistance: Fx,
        pub(super) tag: u64,
        pub(super) mask: u32,
        pub(super) still_ticks: u32,
        pub(super) shape: u8,
        pub(super) layer: u8,
        pub(super) locks: u8,
        pub(super) can_sleep: u8,
        pub(super) is_sleeping: u8,
        pub(super) has_centre_of_mass: u8,
        pub(super) reserved_pair: u16,
    }
}

impl Body {
    /// Of its centre of mass, in m/s.
    pub const fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// About the world's axes, in rad/s.
    pub const fn angular_velocity(&self) -> Vec3 {
        self.angular_velocity
    }

    /// Whether it has come to rest and is not being simulated.
    pub const fn is_sleeping(&self) -> bool {
        self.is_sleeping != 0
    }

    /// The settings.
    pub fn settings(&self) -> BodySettings {
        let radius = self.size.x / 2;
        BodySettings {
            shape: match self.shape {
                SPHERE => BodyShape::Sphere { radius },
                CAPSULE => BodyShape::Capsule { radius, height: self.size.y },
                COLLIDER => BodyShape::Collider,
                _ => BodyShape::Cuboid { size: self.size },
            },
            scale: self.scale,
            centre_of_mass: (self.has_centre_of_mass != 0).then_some(self.centre_of_mass),
            inertia_rotation: self.inertia_rotation,
            bounce_threshold: self.bounce_threshold,
            rolling_resistance: self.rolling_resistance,
            mass: self.mass,
            inertia: Some(self.inertia).filter(|&inertia| inertia != Vec3::ZERO),
            friction: self.friction,
            restitution: self.restitution,
            drag: self.drag,
            angular_drag: self.angular_drag,
            gravity_scale: self.gravity_scale,
            locks: self.locks(),
            can_sleep: self.can_sleep != 0,
            surface: Surface { layer: self.layer, tag: self.tag },
            mask: self.mask,
        }
    }

    /// A prefab's body, at rest and awake. `collider` is the prefab's.
    pub(crate) fn with_geometry(
        settings: &BodySettings,
        collider: Option<&Collider>,
        gravity: Vec3,
    ) -> Result<(Self, BodyGeometry), String> {
        settings.check().map_err(|error| error.to_string())?;
        let geometry = BodyGeometry::new(settings, collider).map_err(|error| error.to_string())?;
        let mut body = Self { gravity, ..bytemuck::Zeroable::zeroed() };
        body.set_settings(settings, &geometry).map_err(|error| error.to_string())?;
        Ok((body, geometry))
    }

    /// For settings that have been checked, and the geometry of their scale. A refusal changes nothing.
    pub(crate) fn set_settings(
        &mut self,
        settings: &BodySettings,
        geometry: &BodyGeometry,
    ) -> Result<(), SettingError> {
        if let Some(centre) = settings.centre_of_mass {
            for shift in (centre.scale(settings.scale) - geometry.centre.metres()).to_array() {
                let allowed = "within 20 m of the shape's own on each axis";
                within("centre_of_mass", shift, -MAX_CENTRE_SHIFT..=MAX_CENTRE_SHIFT, allowed)?;
            }
        }
        (self.scale, self.has_centre_of_mass) =
            (settings.scale, settings.centre_of_mass.is_some().into());
        self.centre_of_mass = settings.centre_of_mass.unwrap_or(Vec3::ZERO);
        let outer_radius = metres_of(self.centre_and_shape(geometry).1.outer_radius);
        let scaled_inverse_inertia = match settings.inertia {
            Some(inertia) => {
                inertia.map(|moment| (settings.mass * outer_radius).mul_div(outer_radius, moment))
            }
            None => {
                let growth = outer_radius / metres_of(geometry.shape.outer_radius);
                geometry.unit_inertia.map(|square| growth.mul_div(growth, square.max(Fx::EPSILON)))
            }
        };
        *self = Self {
            size: settings.shape.size(),
            mass: settings.mass,
            inertia: settings.inertia.unwrap_or(Vec3::ZERO),
            inertia_rotation: settings.inertia_rotation,
            scaled_inverse_inertia: scaled_inverse_inertia
                .min(Vec3::splat(MAX_SCALED_INVERSE_INERTIA)),
            bounce_threshold: settings.bounce_threshold,
            rolling_resistance: settings.rolling_resistance,
            friction: settings.friction,
            restitution: settings.restitution,
            drag: settings.drag,
            angular_drag: settings.angular_drag,
            gravity_scale: settings.gravity_scale,
            tag: settings.surface.tag,
            mask: settings.mask,
            shape: match settings.shape {
                BodyShape::Sphere { .. } => SPHERE,
                BodyShape::Capsule { .. } => CAPSULE,
                BodyShape::Cuboid { .. } => CUBOID,
                BodyShape::Collider => COLLIDER,
            },
            layer: settings.surface.layer,
            locks: settings.locks.0,
            can_sleep: settings.can_sleep.into(),
            ..*self
        };
        self.set_velocity(self.velocity);
        self.set_angular_velocity(self.angular_velocity);
        Ok(())
    }

    pub(crate) const fn scale(&self) -> Vec3 {
        self.scale
    }

    /// The centre of mass in its own coordinates, and the shape whose radii are about that.
    #[inline]
    pub(crate) fn centre_and_shape(&self, geometry: &BodyGeometry) -> (Point, ConvexShape) {
        let limit = length_of(MAX_CENTRE_SHIFT);
        let shift = match self.has_centre_of_mass {
            0 => Point::ZERO,
            _ => Point::of(self.centre_of_mass.scale(self.scale)) - geometry.centre,
        };
        if shift == Point::ZERO {
            return (geometry.centre, geometry.shape);
        }
        let (shift, shape) = (shift.map(|each| each.clamp(-limit, limit)), &geometry.shape);
        let bounds = ConvexShape::bounds(shape.outer_radius + shift.length(), shape.inner_radius);
        (geometry.centre + shift, bounds)
    }

    /// From the principal axes to its own.
    #[inline]
    pub(super) fn inertia_rotation(&self, geometry: &BodyGeometry) -> Quat {
        if self.inertia == Vec3::ZERO { geometry.inertia_rotation } else { self.inertia_rotation }
    }

    pub(super) const fn locks(&self) -> Locks {
        Locks(self.locks % 64)
    }

    pub(crate) const fn gravity(&self) -> Vec3 {
        self.gravity
    }

    pub(crate) const fn mask(&self) -> u32 {
        self.mask
    }

    pub(crate) fn mass(&self) -> Fx {
        self.mass.clamp(MIN_MASS, MAX_MASS)
    }

    /// In steps of 2^-24.
    pub(crate) fn friction(&self) -> i64 {
        length_of(self.friction.clamp(Fx::ZERO, MAX_FRICTION))
    }

    /// In steps of 2^-24.
    pub(crate) fn restitution(&self) -> i64 {
        length_of(self.restitution).clamp(0, UNITY)
    }

    /// In steps of 2^-24 m/s.
    pub(crate) fn bounce_threshold(&self) -> i64 {
        length_of(self.bounce_threshold.clamp(Fx::ZERO, MAX_BOUNCE_THRESHOLD))
    }

    /// In steps of 2^-24.
    pub(crate) fn rolling_resistance(&self) -> i64 {
        length_of(self.rolling_resistance.clamp(Fx::ZERO, Fx::ONE))
    }

    /// The rows of the scaled inverse inertia tensor, about the world's axes, in steps of 2^-24.
    pub(super) fn scaled_inverse_inertia(&self, axes: &[Unit; 3]) -> [Point; 3] {
        let own = Point::of(self.scaled_inverse_inertia)
            .map(|each| each.clamp(1, length_of(MAX_SCALED_INVERSE_INERTIA)));
        world_inverse_inertia(own, axes, self.locks().turns())
    }

    pub(crate) fn set_velocity(&mut self, velocity: Vec3) {
        self.velocity = free_part(velocity, self.locks().moves());
    }

    pub(crate) fn set_angular_velocity(&mut self, angular_velocity: Vec3) {
        self.angular_velocity = free_part(angular_velocity, self.locks().turns());
    }

    pub(crate) fn add_force(&mut self, force: Vec3, mode: ForceMode) {
        let change = if mode.is_resisted_by_mass() { force / self.mass() } else { force };
        if mode.is_sudden() {
            self.set_velocity(self.velocity + change);
        } else {
            self.acceleration += change;
        }
    }

    /// `point` is where the force acts.
    pub(crate) fn add_force_at(
        &mut self,
        (force, point): (Vec3, Vec3),
        mode: ForceMode,
        placed: &PlacedBody,
    ) {
        self.add_force(force, mode);
        let per_mass = if mode.is_resisted_by_mass() { force / self.mass() } else { force };
        let torque = (point - placed.centre.metres()).cross(per_mass);
        self.add_spin(self.angular_response(torque, placed), mode);
    }

    pub(crate) fn add_torque(&mut self, torque: Vec3, mode: ForceMode, placed: &PlacedBody) {
        if mode.is_resisted_by_mass() {
            self.add_spin(self.angular_response(torque / self.mass(), placed), mode);
        } else {
            self.add_spin(torque, mode);
        }
    }

    fn angular_response(&self, torque_per_mass: Vec3, placed: &PlacedBody) -> Vec3 {
        let outer_radius = metres_of(placed.shape.outer_radius);
        let rows = self.scaled_inverse_inertia(&placed.axes);
        Vec3::from_array(
            rows.map(|row| row.metres().dot(torque_per_mass / outer_radius) / outer_radius),
        )
    }

    fn add_spin(&mut self, change: Vec3, mode: ForceMode) {
        if mode.is_sudden() {
            self.set_angular_velocity(self.angular_velocity + change);
        } else {
            self.angular_acceleration += change;
        }
    }

    /// The rest of its island follows at the next step.
    pub(crate) const fn wake(&mut self) {
        (self.is_sleeping, self.still_ticks) = (0, 0);
    }

    pub(crate) const fn island(&self) -> u64 {
        self.island
    }

    /// Takes the outcome of a step, which uses up the forces. Returns for how many ticks it has
    /// been ready to sleep.
    pub(crate) fn finish_step(
        &mut self,
        velocities: [Vec3; 2],
        sleep_motion: Option<[Point; 2]>,
    ) -> u32 {
        [self.velocity, self.angular_velocity] = velocities;
        (self.acceleration, self.angular_acceleration, self.island) = (Vec3::ZERO, Vec3::ZERO, 0);
        let before = if self.still_ticks > 0 {
            [self.sleep_drift, self.sleep_turn]
        } else {
            [Vec3::ZERO; 2]
        };
        let total = sleep_motion
            .map(|sleep_motion| [0, 1].map(|part| Point::of(before[part]) + sleep_motion[part]));
        let is_at_rest = |total: &[Point; 2]| total.iter().all(|each| each.is_within(AT_REST));
        let total = total.filter(|total| self.can_sleep != 0 && is_at_rest(total));
        [self.sleep_drift, self.sleep_turn] = total.unwrap_or_default().map(Point::metres);
        self.still_ticks = total.map_or(0, |_| self.still_ticks.saturating_add(1));
        self.still_ticks
    }

    pub(crate) const fn fall_asleep(&mut self, island: u64) {
        (self.velocity, self.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        (self.is_sleeping, self.island) = (1, island);
    }
}
