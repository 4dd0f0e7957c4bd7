//! Joining, leaving, scores, and coming back after a fall.

use lockstride::math::{Pose, Vec3};
use lockstride::world::{Behaviour, ObjectId, Outcome, PlayerId, Rules, Sim, SimError, Snapshot};

use super::events::Fell;
use super::inventory::{Inventory, Profile, ProfileState};
use super::player::PLAYER;
use super::range::stand_of;
use super::spawns::Spawns;

lockstride::schema! {
    /// Keeps a player's score, and brings them back when they fall off.
    pub struct Score;

    /// A player's score.
    pub struct ScoreState {
        /// How many of their bolts and shots have struck somebody.
        pub hits: u32,
        /// How often they have fallen off.
        pub falls: u32,
        /// How many of their hits were head shots.
        pub head_shots: u32,
    }
}

/// The object that `player` controls.
pub fn avatar_of(world: &Snapshot, player: PlayerId) -> Option<ObjectId> {
    world.all::<Score>().find(|&avatar| world.owner(avatar) == player)
}

pub(super) fn spawns<'a>(sim: &Sim<'a>) -> Result<&'a Spawns, SimError> {
    sim.resource().ok_or_else(|| SimError::failed("the game has no spawn points"))
}

fn spawn_point(player: PlayerId, sim: &mut Sim) -> Result<Pose, SimError> {
    let spawns = spawns(sim)?;
    Ok(stand_of(sim, player).unwrap_or_else(|| spawns.choose(sim)))
}

/// Puts a player back at a spawn point, with nothing in their pockets. It is a teleport, so no shot
/// that was aimed at where they were can still hit them.
pub(super) fn respawn(avatar: ObjectId, sim: &mut Sim) -> Outcome {
    let pose = spawn_point(sim.owner(avatar), sim)?;
    sim.teleport(avatar, pose)?;
    sim.update_motor(avatar, |motor| motor.set_velocity(Vec3::ZERO))?;
    sim.update::<Inventory>(avatar, |inventory| inventory.stacks.clear())
}

pub(super) struct FreeForAll;

impl Rules for FreeForAll {
    fn on_player_joined(&self, player: PlayerId, payload: &[u8], sim: &mut Sim) -> Outcome {
        let pose = spawn_point(player, sim)?;
        let avatar = sim.create(PLAYER, pose)?;
        sim.set::<Profile>(avatar, &ProfileState::of_payload(payload))?;
        sim.set_owner(avatar, player)
    }

    fn on_player_replaced(&self, player: PlayerId, payload: &[u8], sim: &mut Sim) -> Outcome {
        let Some(avatar) = avatar_of(sim, player).filter(|_| !payload.is_empty()) else {
            return Ok(());
        };
        sim.set::<Profile>(avatar, &ProfileState::of_payload(payload))
    }

    fn on_player_left(&self, player: PlayerId, sim: &mut Sim) -> Outcome {
        if let Some(avatar) = avatar_of(sim, player) {
            sim.delete(avatar);
        }
        Ok(())
    }
}

impl Behaviour for Score {
    type State = ScoreState;
    type Input = ();

    fn late_simulate(&self, _: &(), score: &mut ScoreState, sim: &mut Sim) -> Outcome {
        let (me, spawns) = (sim.id(), spawns(sim)?);
        if sim.pose(me).is_some_and(|pose| spawns.is_lost(pose.position)) {
            score.falls = score.falls.saturating_add(1);
            respawn(me, sim)?;
            sim.raise(&Fell { player: sim.owner(me) })?;
        }
        Ok(())
    }
}
