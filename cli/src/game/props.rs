//! Crates and a ball. The world moves them; all that they do themselves is come back after a fall.

use lockstride::body::{BodySettings, BodyShape};
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::{Behaviour, Outcome, Prefab, Sim};

use super::rules::spawns;

lockstride::schema! {
    /// Puts a body back where it began when it falls off the level.
    pub struct Prop;

    /// A prop's STATE.
    pub struct PropState { home: Pose }
}

pub(super) fn crate_prefab() -> Prefab {
    let mut body = BodySettings::new(BodyShape::Cuboid { size: Vec3::ONE });
    body.mass = Fx::from_int(20);
    Prefab::new("crate").body(body).with(Prop, PropState::default())
}

pub(super) fn ball_prefab() -> Prefab {
    let mut body = BodySettings::new(BodyShape::Sphere { radius: Fx::from_ratio(6, 10) });
    body.mass = Fx::from_int(8);
    body.restitution = Fx::from_ratio(6, 10);
    // Or it would never stop rolling, and never sleep.
    body.angular_drag = Fx::ONE;
    Prefab::new("ball").body(body).with(Prop, PropState::default())
}

impl Behaviour for Prop {
    type State = PropState;
    type Input = ();

    fn on_create(&self, state: &mut PropState, sim: &mut Sim) -> Outcome {
        state.home = sim.pose(sim.id()).unwrap_or_default();
        Ok(())
    }

    fn late_simulate(&self, _: &(), state: &mut PropState, sim: &mut Sim) -> Outcome {
        let (me, spawns) = (sim.id(), spawns(sim)?);
        if sim.pose(me).is_some_and(|pose| spawns.is_lost(pose.position)) {
            // From over the head of whoever stands there now.
            sim.teleport(me, Pose::at(Vec3::UP * 4) * state.home)?;
            sim.set_body_velocity(me, Vec3::ZERO)?;
            sim.set_body_angular_velocity(me, Vec3::ZERO)?;
        }
        Ok(())
    }
}
