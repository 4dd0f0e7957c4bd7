//! The kinematic character controller: where a capsule or a sphere can go.
//!
//! `movement` lists the steps of a move: depenetration, then an upward, a horizontal and a downward
//! leg, each made of substeps that collide and slide. `ground_following` and `steps` give step up and
//! stick to floor. `fast_path` and `blocked_move` are short cuts that give the same bits.
//!
//! Lengths are in 2^-24 m, and directions in 2^-30.

mod blocked_move;
mod collide_and_slide;
mod depenetration;
mod fast_path;
mod ground_following;
mod ground_rules;
mod horizontal;
mod move_trace;
mod movement;
mod mover;
mod one_sided;
mod plane_solver;
mod steps;
mod vertical;
pub(super) use self::depenetration::Clearance;
pub(super) use self::mover::CharacterMover;
