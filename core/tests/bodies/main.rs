//! Dynamic bodies, through the public API.

mod characters;
mod contacts;
mod energy;
mod forces;
mod limits;
mod platforms;
mod resting;
mod rollback;
mod speed;
mod stage;
mod tethers;
