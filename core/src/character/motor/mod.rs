//! The motor: turns input into velocity, and velocity into the moves of a controller.

mod coupling;
mod settings;
mod state;
mod step;
pub use self::settings::MotorSettings;
pub use self::state::{Motor, MotorInput};

pub(crate) use coupling::MotorIntent;
