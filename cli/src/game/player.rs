//! A player: what they can press, and how they move and shoot.

use lockstride::character::{CharacterSettings, MotorInput, MotorSettings, Stance};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::{
    Angle, Axis, Behaviour, Input, ObjectId, Outcome, Prefab, PrefabId, Press, Sim,
};

use super::arena::Ladder;
use super::bolt::{BOLT, Bolt};
use super::events::{Dashed, Fired, Jumped};
use super::inventory::{Inventory, InventoryState, Profile, ProfileState};
use super::rifle::{RifleState, hitboxes, rifle};
use super::rules::{Score, ScoreState};

pub(super) const PLAYER: PrefabId = PrefabId::named("player");
pub(super) const RADIUS: Fx = Fx::from_ratio(4, 10);
pub(super) const HEIGHT: Fx = Fx::from_ratio(18, 10);
/// In metres a second.
pub const RUN_SPEED: Fx = Fx::from_int(6);
pub(super) const GRAVITY: Fx = Fx::from_int(20);

lockstride::schema! {
    /// All that a player sends, on each tick.
    pub struct Controls {
        /// To the right of where they face.
        pub strafe: Axis,
        /// Toward where they face.
        pub forward: Axis,
        /// Where they face: zero is +z, and a quarter turn is +x.
        pub yaw: Angle,
        /// How far they aim below the horizon.
        pub pitch: Angle,
        /// From the ground, and once more in the air.
        pub jump: Press,
        /// A burst of speed.
        pub dash: Press,
        /// One bolt.
        pub fire: Press,
        /// One shot of the rifle.
        pub shoot: Press,
        /// Held. It is kept while input is missing, or a lost packet would stand them up.
        pub crouch: bool => keep,
    }

    struct Runner { dash_speed: Fx, dash_cooldown_ticks: u16, climb_speed: Fx }
    struct RunnerState { ticks_until_dash: u16, ladder: ObjectId }

    struct Gun { reload_ticks: u16 }
    struct GunState { ticks_until_loaded: u16 }
}

impl Input for Controls {}

impl Controls {
    /// The direction of a shot.
    pub fn aim(&self) -> Vec3 {
        let degrees = Vec3::new(self.pitch.degrees(), self.yaw.degrees(), Fx::ZERO);
        Quat::from_euler_degrees(degrees) * Vec3::FORWARD
    }

    /// Turns them to aim along `direction`.
    pub fn aim_along(&mut self, direction: Vec3) {
        let level = Vec3::new(direction.x, Fx::ZERO, direction.z).length();
        self.yaw = Angle::from_degrees(direction.x.atan2_degrees(direction.z));
        self.pitch = Angle::from_degrees((-direction.y).atan2_degrees(level));
    }
}

pub(super) fn prefab() -> Prefab {
    let mut body = CharacterSettings::default();
    body.radius = RADIUS;
    body.height = HEIGHT;
    body.crouch_height = Some(Fx::from_ratio(11, 10));

    let mut legs = MotorSettings::default();
    legs.speed = RUN_SPEED;
    legs.crouch_speed = Fx::from_int(3);
    legs.gravity = GRAVITY;
    legs.jump_height = Fx::from_ratio(12, 10);
    legs.air_jumps = 1;
    legs.coyote_time = Fx::from_ratio(1, 10);
    legs.jump_buffer_time = Fx::from_ratio(1, 10);
    legs.air_knockback_braking = Fx::from_int(10);

    let runner = Runner {
        dash_speed: Fx::from_int(12),
        dash_cooldown_ticks: 60,
        climb_speed: Fx::from_int(3),
    };
    let [head, trunk] = hitboxes();
    Prefab::new("player")
        .character(body)
        .motor(legs)
        .hitbox(head)
        .hitbox(trunk)
        .with(runner, RunnerState::default())
        .with(Gun { reload_ticks: 15 }, GunState::default())
        .with(rifle(), RifleState::default())
        .with(Score, ScoreState::default())
        .with(Profile, ProfileState::default())
        .with(Inventory, InventoryState::default())
}

impl Behaviour for Runner {
    type State = RunnerState;
    type Input = Controls;

    fn simulate(&self, controls: &Controls, state: &mut RunnerState, sim: &mut Sim) -> Outcome {
        let me = sim.id();
        let facing = Quat::from_yaw_degrees(controls.yaw.degrees());
        sim.set_rotation(me, facing)?;

        // Clamped, so that a diagonal is no faster.
        let stick = Vec3::new(controls.strafe.into(), Fx::ZERO, controls.forward.into());
        let walk = facing * stick.clamp_magnitude(Fx::ONE);

        // Under a low roof, the character stays down until there is room.
        let stance = if controls.crouch { Stance::Crouching } else { Stance::Standing };
        sim.update_character(me, |character| character.set_stance(stance))?;

        state.ticks_until_dash = state.ticks_until_dash.saturating_sub(1);
        if controls.dash.is_pressed() && state.ticks_until_dash == 0 {
            state.ticks_until_dash = self.dash_cooldown_ticks;
            let direction = walk.try_normalize().unwrap_or(facing * Vec3::FORWARD);
            sim.update_motor(me, |motor| motor.add_impulse(direction * self.dash_speed))?;
            sim.raise(&Dashed)?;
        }

        // Pushing toward a ladder climbs it, and no push hangs on.
        let ladder = sim.pose(state.ladder);
        if let Some(ladder) = ladder {
            let climb = walk.dot(ladder.rotation * Vec3::FORWARD) * self.climb_speed;
            sim.update_motor(me, |motor| {
                motor.add_impulse(Vec3::UP * (climb - motor.velocity().y));
            })?;
        }
        let gravity_scale = if ladder.is_some() { Fx::ZERO } else { Fx::ONE };
        sim.update_motor(me, |motor| motor.set_gravity_scale(gravity_scale))?;

        let jump = controls.jump.is_pressed() && ladder.is_none();
        sim.step_motor(me, &MotorInput::new(walk, jump))?;
        if sim.motor(me).is_some_and(|motor| motor.has_jumped()) {
            sim.raise(&Jumped)?;
        }
        Ok(())
    }

    fn on_trigger_enter(&self, other: ObjectId, state: &mut RunnerState, sim: &mut Sim) -> Outcome {
        if sim.get::<Ladder>(other).is_some() {
            state.ladder = other;
        }
        Ok(())
    }

    fn on_trigger_exit(&self, other: ObjectId, state: &mut RunnerState, _: &mut Sim) -> Outcome {
        if state.ladder == other {
            state.ladder = ObjectId::NONE;
        }
        Ok(())
    }
}

impl Behaviour for Gun {
    type State = GunState;
    type Input = Controls;

    fn simulate(&self, controls: &Controls, state: &mut GunState, sim: &mut Sim) -> Outcome {
        let me = sim.id();
        state.ticks_until_loaded = state.ticks_until_loaded.saturating_sub(1);
        if controls.fire.is_pressed()
            && state.ticks_until_loaded == 0
            && let (Some(pose), Some(body)) = (sim.pose(me), sim.character(me))
        {
            state.ticks_until_loaded = self.reload_ticks;
            // From inside the chest, so that nobody fires from the far side of a wall.
            let chest = pose.position + Vec3::UP * (body.height() * 3 / 4);
            let bolt = sim.create(BOLT, Pose::new(chest, pose.rotation))?;
            sim.update::<Bolt>(bolt, |bolt| bolt.shooter = me)?;
            sim.raise(&Fired)?;
        }
        Ok(())
    }
}
