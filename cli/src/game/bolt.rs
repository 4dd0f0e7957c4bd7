//! A projectile: it flies straight, knocks back what it strikes, and deletes itself.

use lockstride::body::ForceMode;
use lockstride::collision::Filter;
use lockstride::math::{Fx, Vec3};
use lockstride::world::{Behaviour, ObjectId, Outcome, Prefab, PrefabId, Sim};

use super::events::Struck;
use super::inventory::{Inventory, Item};
use super::rules::Score;

pub(super) const BOLT: PrefabId = PrefabId::named("bolt");

lockstride::schema! {
    /// A bolt's CONFIG.
    pub struct Bolt {
        radius: Fx,
        speed: Fx,
        /// What it adds to its target's velocity, with z along its flight.
        knockback: Vec3,
        /// What it gives a body, in newton seconds.
        impulse: Fx,
        life_ticks: u16,
    }

    /// A bolt's STATE.
    pub struct BoltState {
        pub(super) shooter: ObjectId,
        age_ticks: u16,
    }
}

pub(super) fn prefab() -> Prefab {
    let bolt = Bolt {
        radius: Fx::from_ratio(15, 100),
        speed: Fx::from_int(30),
        knockback: Vec3::from_ints(0, 5, 10),
        impulse: Fx::from_int(120),
        life_ticks: 90,
    };
    Prefab::new("bolt").with(bolt, BoltState::default())
}

impl Behaviour for Bolt {
    type State = BoltState;
    type Input = ();

    fn simulate(&self, _: &(), state: &mut BoltState, sim: &mut Sim) -> Outcome {
        let me = sim.id();
        let Some(pose) = sim.pose(me) else { return Ok(()) };

        // It looks along this tick's whole path, so no wall is too thin to stop it.
        let (ahead, reach) = (pose.rotation * Vec3::FORWARD, self.speed * sim.delta());
        let others = Filter::ALL.ignoring(state.shooter.raw());
        let hit = sim.space().cast_sphere(pose.position, self.radius, ahead, reach, others);
        sim.set_position(me, pose.position + ahead * hit.map_or(reach, |hit| hit.distance))?;

        if let Some(target) = hit.and_then(|hit| sim.object_of(hit.collider))
            && sim.motor(target).is_some()
        {
            let mut is_shielded = false;
            sim.update::<Inventory>(target, |it| is_shielded = it.take(Item::Shield, 1))?;
            if !is_shielded {
                sim.update_motor(target, |motor| {
                    motor.add_impulse(pose.rotation * self.knockback)
                })?;
            }
            sim.raise(&Struck { shooter: sim.owner(state.shooter), target: sim.owner(target) })?;
            // The shooter may have left while the bolt flew.
            if sim.exists(state.shooter) {
                sim.update::<Score>(state.shooter, |it| it.hits = it.hits.saturating_add(1))?;
            }
        }

        if let Some(hit) = hit
            && let Some(target) = sim.object_of(hit.collider).filter(|&it| sim.body(it).is_some())
        {
            sim.add_force_at(target, ahead * self.impulse, hit.point, ForceMode::Impulse)?;
            if sim.exists(state.shooter) {
                sim.try_update::<Inventory, _>(state.shooter, |it| it.find_splinter())?;
            }
        }

        state.age_ticks = state.age_ticks.saturating_add(1);
        if hit.is_some() || state.age_ticks >= self.life_ticks {
            sim.delete(me);
        }
        Ok(())
    }
}
