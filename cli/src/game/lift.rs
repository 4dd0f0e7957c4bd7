//! A lift. It only moves itself: the world carries whoever stands on it.

use lockstride::collision::{Collider, LevelError, Shape, Surface};
use lockstride::math::{Fx, Vec3};
use lockstride::world::{Behaviour, Outcome, Prefab, Sim};

lockstride::schema! {
    /// A lift's CONFIG, which each placement gives for itself.
    pub struct Lift {
        pub(super) bottom: Vec3,
        pub(super) top: Vec3,
        pub(super) speed: Fx,
        pub(super) wait_ticks: u16,
    }

    /// A lift's STATE.
    pub struct LiftState { is_rising: bool, waited_ticks: u16 }
}

/// A pillar that sinks into the floor, so that nobody can be caught under it.
pub(super) fn prefab() -> Result<Prefab, LevelError> {
    let pillar = Collider::new(&Shape::cuboid(Vec3::from_ints(3, 3, 3))?, Surface::default())?;
    Ok(Prefab::new("lift").collider(pillar).with(Lift::default(), LiftState::default()))
}

impl Behaviour for Lift {
    type State = LiftState;
    type Input = ();

    fn simulate(&self, _: &(), state: &mut LiftState, sim: &mut Sim) -> Outcome {
        let Some(pose) = sim.pose(sim.id()) else { return Ok(()) };
        let stop = if state.is_rising { self.top } else { self.bottom };
        if pose.position != stop {
            let next = pose.position.move_towards(stop, self.speed * sim.delta());
            sim.set_position(sim.id(), next)?;
        } else if state.waited_ticks < self.wait_ticks {
            state.waited_ticks += 1;
        } else {
            *state = LiftState { is_rising: !state.is_rising, waited_ticks: 0 };
        }
        Ok(())
    }
}
