//! A character's size and limits.

use core::ops::RangeInclusive;

use crate::collision::Surface;
use crate::math::Fx;

/// A setting that was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` must be {allowed}, but is {value}")]
#[non_exhaustive]
pub struct SettingError {
    /// The name of the field or argument.
    pub name: &'static str,
    /// The values that it may have.
    pub allowed: &'static str,
    /// The value that it had.
    pub value: Fx,
}

pub(crate) fn within(
    name: &'static str,
    value: Fx,
    range: RangeInclusive<Fx>,
    allowed: &'static str,
) -> Result<Fx, SettingError> {
    if range.contains(&value) { Ok(value) } else { Err(SettingError { name, allowed, value }) }
}

// With these limits, everything that a move tests lies within 125 m, inside the narrow phase's bit
// budget.
pub(super) const MIN_RADIUS: Fx = Fx::from_ratio(1, 100);
pub(super) const MAX_RADIUS: Fx = Fx::from_int(5);
pub(super) const MAX_HEIGHT: Fx = Fx::from_int(20);
/// The controller treats ground as a height over x and z, which a wall does not have. Higher limits
/// act as this one.
pub(super) const MAX_SLOPE_DEGREES: Fx = Fx::from_int(85);

/// The shape of a character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CharacterShape {
    /// Upright along y, with steps and stances. Its position is its feet.
    #[default]
    Capsule,
    /// Any direction can be up. It takes no steps, and rides over whatever it meets at a walkable
    /// angle. Its position is its centre, and the heights and `step_height` do not apply.
    Sphere,
}

/// A character's size and limits. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CharacterSettings {
    /// A capsule by default.
    pub shape: CharacterShape,
    /// From 0.01 to 5; 0.5 by default. A move is cut into quarters of this, so a small radius at a
    /// high speed costs more.
    pub radius: Fx,
    /// Standing, caps included. From twice the radius to 20; 2 by default.
    pub height: Fx,
    /// From twice the radius to `height`. By default 60% of `height`, or as low as the radius allows.
    pub crouch_height: Option<Fx>,
    /// From twice the radius, which is the default, to the crouching height.
    pub prone_height: Option<Fx>,
    /// The gap kept to surfaces, from 0 to the radius; 0.02 by default. It is given up before a
    /// character counts as crushed. Too much and the character floats and sticks in doorways.
    #[doc(alias("skin_width", "padding", "contact_offset"))]
    pub skin: Fx,
    /// The highest ledge that it walks onto, inclusive, from 0 to `height`; 0.3 by default. At 0 it
    /// takes no steps, though its round foot still rolls over what it meets at a walkable angle.
    pub step_height: Fx,
    /// The steepest walkable slope in degrees, inclusive, from 0 to 90; 45 by default. Values over 85
    /// act as 85.
    pub slope_limit: Fx,
    /// The longest drop over which it stays on the ground, from 0 to 20; 0.3 by default. Under the
    /// height of a stair it hops down stairs. At 0 it also flies off the crests of slopes.
    #[doc(alias("stick_to_floor", "snap_to_ground"))]
    pub snap_distance: Fx,
    /// Whether a moving collider carries it when it stands there. True by default.
    pub rides_platforms: bool,
    /// Its own layer and tag, as queries and other characters see them.
    pub surface: Surface,
    /// A bit for each layer that blocks it; all by default. Two characters block each other only if
    /// each has the other's layer here.
    pub mask: u32,
    /// In kilograms, from 0.01 to 1,000,000; 80 by default. It weighs down the body that it stands
    /// on, and decides how far a body or a rope moves it.
    pub mass: Fx,
    /// The most with which it pushes a body or holds against one, in newtons, from 0 to 1,000,000;
    /// 800 by default, which slides a crate of up to 160 kg with the default friction and gravity.
    pub push_force: Fx,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self {
            shape: CharacterShape::Capsule,
            radius: Fx::from_ratio(1, 2),
            height: Fx::from_int(2),
            crouch_height: None,
            prone_height: None,
            skin: Fx::from_ratio(2, 100),
            step_height: Fx::from_ratio(3, 10),
            slope_limit: Fx::from_int(45),
            snap_distance: Fx::from_ratio(3, 10),
            rides_platforms: true,
            surface: Surface::default(),
            mask: u32::MAX,
            mass: Fx::from_int(80),
            push_force: Fx::from_int(800),
        }
    }
}

/// The least height allowed. A height written as twice the radius may round lower, so this is 2^-32
/// m under that.
pub(super) fn least_height(radius: Fx) -> Fx {
    radius * 2 - Fx::from_raw(1)
}

impl CharacterSettings {
    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<(), SettingError> {
        self.stance_heights().map(drop)
    }

    /// Checks everything, and gives the standing, crouching and prone heights.
    pub(crate) fn stance_heights(&self) -> Result<[Fx; 3], SettingError> {
        let zero = Fx::ZERO;
        let radius = within("radius", self.radius, MIN_RADIUS..=MAX_RADIUS, "from 0.01 to 5 m")?;
        within("skin", self.skin, zero..=radius, "from 0 to the radius")?;
        within("slope_limit", self.slope_limit, zero..=Fx::from_int(90), "from 0 to 90 degrees")?;
        within("snap_distance", self.snap_distance, zero..=MAX_HEIGHT, "from 0 to 20 m")?;
        let layer = Fx::from_int(self.surface.layer.into());
        within("layer", layer, zero..=Fx::from_int(31), "from 0 to 31")?;
        let million = Fx::from_int(1_000_000);
        within("mass", self.mass, Fx::from_ratio(1, 100)..=million, "from 0.01 to 1000000 kg")?;
        within("push_force", self.push_force, zero..=million, "from 0 to 1000000 N")?;
        if self.shape == CharacterShape::Sphere {
            return Ok([radius * 2; 3]);
        }
        let least = least_height(radius);
        let height =
            within("height", self.height, least..=MAX_HEIGHT, "from twice the radius to 20 m")?;
        within("step_height", self.step_height, zero..=height, "from 0 to the height")?;
        let shortest = (radius * 2).min(height);
        let crouch = self.crouch_height.unwrap_or((height * 3 / 5).max(shortest));
        within("crouch_height", crouch, least..=height, "from twice the radius to the height")?;
        let prone = self.prone_height.unwrap_or(shortest.min(crouch));
        within(
            "prone_height",
            prone,
            least..=crouch,
            "from twice the radius to the crouching height",
        )?;
        Ok([height, crouch, prone])
    }
}
