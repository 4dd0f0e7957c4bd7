//! How each object is shown.

use crate::math::Fx;

/// Which ticks an object is drawn from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timeline {
    /// Whichever makes shots land where they were aimed. A client draws an object from verified
    /// ticks if its prefab's [`RewindMode`](crate::world::RewindMode) says so, unless a local player
    /// owns or rides it. All else is predicted, as is everything in a game without hitboxes.
    #[default]
    Automatic,
    /// The latest, with corrections smoothed. It is where the local player can touch it.
    Predicted,
    /// Verified ticks only, a little in the past. It is never wrong, and always late.
    #[doc(alias = "snapshot interpolation")]
    Verified,
    /// Predicted if a local player owns it, and verified otherwise.
    PredictedIfOwned,
}

/// How an object is shown. None of it affects the simulation, and machines may differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewSettings {
    /// Which ticks the object is drawn from.
    pub timeline: Timeline,
    /// In metres; 5 by default. A larger correction snaps. Too low, and the object pops; too high,
    /// and it glides through walls.
    pub snap_distance: Fx,
    /// The same for a correction of its rotation; 50 by default.
    pub snap_degrees: Fx,
    /// How long a correction takes to fade; 150,000 by default, and 0 for no smoothing. Too short,
    /// and the object jerks; too long, and it is drawn where it cannot be hit.
    pub fade_us: u32,
    /// On the verified timeline, how long it coasts when ticks stop coming; 0 by default. More
    /// hides longer gaps, and overshoots further.
    pub max_extrapolation_us: u32,
}

impl Default for ViewSettings {
    fn default() -> Self {
        Self {
            timeline: Timeline::Automatic,
            snap_distance: Fx::from_int(5),
            snap_degrees: Fx::from_int(50),
            fade_us: 150_000,
            max_extrapolation_us: 0,
        }
    }
}
