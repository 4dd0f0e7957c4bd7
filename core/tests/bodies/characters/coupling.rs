//! Bodies are not walls: characters among bodies on platforms, in the air, and underfoot.

use lockstride::body::{BodySettings, ForceMode, Locks};
use lockstride::character::{CharacterSettings, CollisionFlags, MotorInput, MotorSettings};
use lockstride::collision::Surface;
use lockstride::math::{Fx, Vec3};
use lockstride::world::{Joint, ObjectId, OnFailure, Outcome, Sim, SimError};

use crate::stage::*;

/// A scene whose object 0 is a character, and object 1 perhaps a platform.
struct Trial {
    play: Play,
    rate: u32,
    platform: Vec3,
}

fn staged(rate: u32, mut stage: Stage, feet: Vec3) -> Stage {
    stage.game.tick_rate(rate);
    stage.object(lockstride::math::Pose::at(feet), |prefab| {
        prefab.character(CharacterSettings::default()).motor(MotorSettings::default())
    });
    stage
}

fn advance(sim: &mut Sim, ids: &[ObjectId], platform: Vec3, input: &MotorInput) -> Outcome {
    if platform != Vec3::ZERO {
        sim.set_position(ids[1], sim.pose(ids[1]).unwrap().position + platform * sim.delta())?;
    }
    sim.step_motor(ids[0], input).map(drop)
}

impl Trial {
    fn new(stage: &Stage, rate: u32, platform: Vec3) -> Self {
        Self { play: stage.start(), rate, platform }
    }

    /// Returns the feet after each tick. Nothing here may crush the character.
    fn hold(&mut self, seconds: f64, walk: Vec3, jump: bool) -> Vec<Vec3> {
        let (platform, ticks) = (self.platform, (seconds * f64::from(self.rate)).round() as u32);
        let tick = |tick| {
            let input = MotorInput::new(walk / 5, jump && tick == 0);
            self.play.act(1, move |sim, ids| advance(sim, ids, platform, &input));
            let character = self.play.world.character(self.play.ids[0]).unwrap();
            assert!(
                !character.flags().contains(CollisionFlags::CRUSHED),
                "crushed at {}",
                character.position()
            );
            character.position()
        };
        (0..ticks).map(tick).collect()
    }

    fn wait(&mut self, seconds: f64) -> Vec<Vec3> {
        self.hold(seconds, Vec3::ZERO, false)
    }

    /// Starts the platform, with the body that is object 2 aboard. A character is not carried in the
    /// tick of its spawn, so that must have passed.
    fn depart(&mut self, velocity: Vec3) {
        self.platform = velocity;
        self.play.act(1, move |sim, ids| {
            sim.add_force(ids[2], velocity, ForceMode::VelocityChange)?;
            advance(sim, ids, velocity, &MotorInput::default())
        });
    }

    /// Where an object is, as seen from the platform.
    fn aboard(&self, index: usize) -> Vec3 {
        self.play.place(index) - self.play.place(1)
    }
}

const FEET: Vec3 = Vec3::new(Fx::ZERO, Fx::from_ratio(2, 100), Fx::ZERO);

fn highest(path: &[Vec3]) -> Fx {
    path.iter().map(|feet| feet.y).max().unwrap()
}

fn weightless(settings: BodySettings) -> BodySettings {
    with(settings, |it| it.gravity_scale = Fx::ZERO)
}

#[test]
fn a_moving_wall_pushes_a_character_and_the_crate_ahead_of_it() {
    for (rate, speed, mass) in [(60, 2.0, 1.0), (20, 9.0, 0.05), (120, 4.0, 4000.0)] {
        let mut stage = staged(rate, Stage::floored(), FEET);
        stage.platform(v(2.0, 6.0, 9.0), at(-2.0, 2.0, 0.0));
        stage.body(weighing(mass, block(2.0, 1.4, 2.0)), at(2.0, 0.7, 0.0));
        let mut trial = Trial::new(&stage, rate, v(speed, 0.0, 0.0));
        trial.wait(2.0);
        near(trial.aboard(0).x, 1.52, 0.011);
        near(trial.aboard(2).x, 3.04, 0.03);
    }
}

#[test]
fn a_heavy_body_pushes_a_character_and_the_sleeping_crate_ahead_of_it() {
    for (rate, speed, mass) in [(60, 8.0, 1.0), (30, 3.0, 300.0)] {
        let mut stage = staged(rate, Stage::floored(), FEET);
        let ram =
            with(block(2.0, 3.0, 8.0), |it| (it.mass, it.friction) = (fx(30_000.0), Fx::ZERO));
        stage.body(ram, at(-2.0 - speed, 1.5, 0.0)).moving(v(speed, 0.0, 0.0), Vec3::ZERO);
        stage.body(weighing(mass, block(2.0, 1.4, 2.0)), at(2.0, 0.7, 0.0));
        let mut trial = Trial::new(&stage, rate, Vec3::ZERO);
        trial.wait(3.0);
        assert!(trial.aboard(0).x > fx(1.499) && trial.aboard(2).x > fx(2.99));
        assert!(trial.play.body(1).velocity().x > fx(speed * 0.8));
    }
}

#[test]
fn a_parcel_on_the_head_rides_a_lift_with_its_bearer() {
    for (rate, speed, mass) in [(60, 2.0, 1.0), (20, 15.0, 2000.0), (120, -6.0, 0.05)] {
        let (mut stage, velocity) = (staged(rate, Stage::default(), FEET), v(0.0, speed, 0.0));
        stage.platform(v(6.0, 1.0, 6.0), at(0.0, -0.5, 0.0));
        let parcel = with(block(1.0, 0.2, 1.0), |it| (it.mass, it.locks) = (fx(mass), Locks::TURN));
        stage.body(parcel, at(0.0, 2.6, 0.0));
        let mut trial = Trial::new(&stage, rate, Vec3::ZERO);
        trial.wait(0.1);
        trial.depart(velocity);
        trial.wait(1.0);
        let rest = trial.aboard(2);
        near(rest.y, 2.64, 0.012);
        for _ in 0..10 {
            trial.wait(0.05);
            near(trial.aboard(0).distance(v(0.0, 0.52, 0.0)), 0.0, 0.011);
            near(trial.aboard(2).distance(rest), 0.0, 0.003);
        }
    }
}

#[test]
fn pushing_and_climbing_a_crate_aboard_a_train_is_like_doing_so_ashore() {
    for (rate, mass, jumps) in [(60, 10.0, false), (20, 100.0, false), (60, 900.0, true)] {
        let ends = [0.0, -20.0, 3.0].map(|speed| {
            let (mut stage, velocity) =
                (staged(rate, Stage::default(), FEET), v(speed, 0.0, speed / 2.0));
            stage.platform(v(60.0, 1.0, 60.0), at(0.0, -0.5, 0.0));
            stage.body(weighing(mass, block(3.0, 0.8, 3.0)), at(2.5, 0.4, 0.0));
            let mut trial = Trial::new(&stage, rate, Vec3::ZERO);
            trial.wait(0.1);
            trial.depart(velocity);
            trial.wait(0.25);
            trial.hold(1.0, v(2.0, 0.0, 0.0), jumps);
            trial.wait(1.0);
            [trial.aboard(0), trial.aboard(2)]
        });
        assert!(
            if jumps { ends[0][0].y > fx(1.3) } else { ends[0][1].x > fx(3.4) },
            "{:?}",
            ends[0]
        );
        for end in ends {
            (0..2).for_each(|index| near(end[index].distance(ends[0][index]), 0.0, 0.05));
        }
    }
}

#[test]
fn a_jump_shares_its_momentum_with_what_it_meets() {
    for (rate, mass) in [(60, 0.05), (20, 0.05), (240, 20.0), (60, 80.0), (60, 5000.0)] {
        let mut stage = staged(rate, Stage::floored(), FEET);
        stage.body(weightless(weighing(mass, ball(0.3))), at(0.0, 2.64, 0.0));
        let mut trial = Trial::new(&stage, rate, Vec3::ZERO);
        trial.wait(0.75);
        // The head meets the ball 0.3 m up, with the speed that would have taken it 0.7 m further.
        let kept = 80.0 / (80.0 + mass);
        near(highest(&trial.hold(1.0, Vec3::ZERO, true)), 0.32 + 0.7 * kept * kept, 0.03);
        near(trial.play.body(1).velocity().y, 14.0_f64.sqrt() * kept, 0.3);
    }
}

#[test]
fn a_fall_goes_on_through_a_balloon() {
    for (rate, radius, aside) in [(60, 0.1, 0.2), (30, 0.3, 0.0), (120, 1.0, 0.4), (60, 0.3, 0.7)] {
        let mut stage = staged(rate, Stage::default(), v(0.0, 5.0, 0.0));
        stage.body(weightless(weighing(0.05, ball(radius))), at(aside, 0.0, 0.0));
        let end = *Trial::new(&stage, rate, Vec3::ZERO).wait(1.5).last().unwrap();
        near(end.y, 5.0 - 11.25, 0.4);
    }
}

#[test]
fn a_walker_brushes_aside_a_light_thing_at_the_top_of_its_head() {
    let mut stage = staged(60, Stage::floored(), FEET);
    stage.body(weightless(weighing(0.05, ball(0.3))), at(2.0, 2.25, 0.0));
    let end =
        *Trial::new(&stage, 60, Vec3::ZERO).hold(2.0, v(3.0, 0.0, 0.0), false).last().unwrap();
    near(end.x, 6.0, 0.2);
}

#[test]
fn a_heavy_body_takes_the_speed_that_a_jumper_had_from_a_train() {
    let mut stage = staged(60, Stage::floored(), v(0.0, 0.52, 0.0));
    stage.platform(v(2.0, 0.5, 2.0), at(0.0, 0.25, 0.0));
    stage.body(weighing(500_000.0, block(4.0, 6.0, 9.0)), at(8.0, 3.0, 0.0));
    let mut trial = Trial::new(&stage, 60, v(12.0, 0.0, 0.0));
    trial.wait(0.1);
    trial.hold(0.1, Vec3::ZERO, true);
    trial.platform = Vec3::ZERO;
    near(trial.wait(2.0).last().unwrap().x, 5.48, 0.05);
}

#[test]
fn stepping_off_a_light_crate_launches_nothing() {
    for (rate, side, mass) in [(60, 1.0, 1.0), (30, 0.6, 5.0), (120, 1.0, 0.1), (60, 0.4, 1.0)] {
        let mut stage = staged(rate, Stage::floored(), v(0.0, side + 0.02, 0.0));
        stage.body(weighing(mass, block(side, side, side)), at(0.0, side / 2.0, 0.0));
        let mut trial = Trial::new(&stage, rate, Vec3::ZERO);
        trial.wait(0.25);
        for pair in trial.hold(1.5, v(2.0, 0.0, 0.0), false).windows(2) {
            let speed =
                float((pair[1] - pair[0]).project_on_plane(Vec3::UP).length()) * f64::from(rate);
            let fallen = (side + 0.02 - float(pair[1].y)).max(0.0);
            assert!(speed < (4.0 + 20.0 * fallen).sqrt() + 0.5, "{side} m, {mass} kg: {speed}");
        }
        assert!(trial.play.place(1).distance(v(0.0, side / 2.0, 0.0)) < fx(side));
    }
}

#[test]
fn a_character_stands_still_on_a_stack_of_light_crates() {
    for (rate, mass) in [(60, 1.0), (20, 5.0)] {
        let (feet, mut stage) = (v(0.1, 3.02, -0.15), Stage::floored());
        stage = staged(rate, stage, feet);
        (0..3).for_each(|level| {
            _ = stage.body(weighing(mass, cube()), at(0.0, 0.5 + f64::from(level), 0.0))
        });
        let mut trial = Trial::new(&stage, rate, Vec3::ZERO);
        trial.wait(4.0).iter().for_each(|now| near(now.distance(feet), 0.0, 0.05));
        assert_eq!(trial.play.sleepers(), 3);
    }
}

#[test]
fn a_light_crate_pushed_against_a_wall_stays_out_of_it() {
    for (rate, mass) in [(60, 0.1), (20, 1.0)] {
        let mut stage = staged(rate, Stage::floored(), FEET);
        stage
            .solid(v(0.0, 9.0, 9.0), at(4.0, 0.0, 0.0))
            .body(weighing(mass, cube()), at(2.0, 0.5, 0.0));
        let mut trial = Trial::new(&stage, rate, Vec3::ZERO);
        trial.hold(2.0, v(6.0, 0.0, 0.0), false);
        near(trial.play.place(1).distance(v(3.5, 0.5, 0.0)), 0.0, 0.02);
    }
}

#[test]
fn a_seesaw_throws_a_character_as_it_does_a_ball_of_the_same_mass() {
    let pivot = Locks::MOVE | Locks::TURN_X | Locks::TURN_Y;
    let plank = with(block(8.0, 0.2, 2.0), |it| (it.mass, it.locks) = (fx(40.0), pivot));
    for rate in [30, 60, 240] {
        let [thrown, flown] = [v(-3.0, 1.12, 9.0), v(-3.0, 1.12, 0.0)].map(|feet| {
            let mut stage = staged(rate, Stage::floored(), feet);
            stage.body(weighing(80.0, ball(0.2)), at(-3.0, 1.3, 9.0 - float(feet.z)));
            stage.solid(v(0.5, 0.9, 2.0), at(-3.75, 0.45, 0.0)).body(plank, at(0.0, 1.0, 0.0));
            stage.body(weighing(800.0, cube()), at(3.0, 7.0, 0.0));
            let mut trial = Trial::new(&stage, rate, Vec3::ZERO);
            let watched = usize::from(feet.z != Fx::ZERO);
            let tick = |_| (trial.wait(1.0 / f64::from(rate)), trial.play.place(watched)).1;
            float(highest(&(0..3 * rate).map(tick).collect::<Vec<_>>()))
        });
        assert!(
            thrown > 4.0 && (flown / thrown - 1.0).abs() < 0.15,
            "{rate}: {flown}, not {thrown}"
        );
    }
}

#[test]
fn a_body_that_is_a_lift_keeps_its_rider_when_it_reverses() {
    let mut stage = staged(60, Stage::default(), FEET);
    let lift = with(block(4.0, 1.0, 4.0), |it| (it.mass, it.locks) = (fx(90_000.0), Locks::TURN));
    let mut play = stage.body(weightless(lift), at(0.0, -0.5, 0.0)).start();
    for speed in [0.0, 2.3, -2.3, 2.3, 0.0].into_iter().flat_map(|speed| [speed; 20]) {
        play.act(1, move |sim, ids| {
            sim.set_body_velocity(ids[1], v(0.0, speed, 0.0))?;
            sim.step_motor(ids[0], &MotorInput::default()).map(drop)
        });
        assert!(play.world.character(play.ids[0]).unwrap().is_grounded());
        near(play.place(0).y - play.place(1).y, 0.52, 0.001);
    }
}

#[test]
fn pushing_a_crate_on_a_raft_does_not_drive_the_raft() {
    let mut stage = staged(60, Stage::floored(), v(-4.0, 1.02, 0.0));
    let raft = with(block(20.0, 1.0, 6.0), |it| (it.mass, it.friction) = (fx(500.0), fx(1e-4)));
    let load = with(block(2.0, 1.0, 2.0), |it| (it.mass, it.friction) = (fx(1500.0), fx(10.0)));
    stage.body(raft, at(0.0, 0.5, 0.0)).body(load, at(-2.48, 1.5, 0.0));
    let mut trial = Trial::new(&stage, 60, Vec3::ZERO);
    trial.hold(3.0, v(1.0, 0.0, 0.0), false);
    // Unopposed, 800 N would have given the 2 tonnes 2,400 N s.
    let momentum = trial.play.body(1).velocity().x * 580 + trial.play.body(2).velocity().x * 1500;
    near(momentum, 0.0, 100.0);
}

#[test]
fn a_body_whose_mask_lacks_a_characters_layer_does_not_block_it() {
    let mut stage = staged(60, Stage::default(), FEET);
    stage
        .level
        .add(
            &lockstride::collision::Shape::cuboid(v(40.0, 0.0, 40.0)).unwrap(),
            at(0.0, 0.0, 0.0),
            Surface::new(1, 0),
        )
        .unwrap();
    stage.body(weighing(5000.0, cube()), at(2.0, 0.5, 0.0));
    let (mut trial, walk) = (Trial::new(&stage, 60, Vec3::ZERO), v(3.0, 0.0, 0.0));
    near(trial.hold(1.0, walk, false).last().unwrap().x, 0.98, 0.01);
    trial.play.act(1, |sim, ids| {
        sim.set_body_settings(
            ids[1],
            &with(sim.body(ids[1]).unwrap().settings(), |it| it.mask = 0b10),
        )
    });
    near(trial.hold(1.0, walk, false).last().unwrap().x, 3.95, 0.1);
    near(trial.play.place(1).x, 2.0, 0.01);
}

#[test]
fn a_failed_callback_takes_back_the_lead_that_a_platform_gave() {
    let places = [false, true].map(|fails| {
        let (mut stage, velocity) = (staged(60, Stage::default(), FEET), v(20.0, 0.0, 0.0));
        stage.platform(v(9.0, 1.0, 9.0), at(0.0, -0.5, 0.0)).body(cube(), at(-1.1, 0.5, 0.0));
        let mut trial = Trial::new(&stage, 60, Vec3::ZERO);
        trial.wait(0.1);
        let outcome = trial.play.act_once(OnFailure::Skip, move |sim, ids| {
            if fails {
                advance(sim, ids, -velocity, &MotorInput::default())?;
                return Err(SimError::NoObject(ObjectId::NONE));
            }
            Ok(())
        });
        outcome.unwrap();
        assert_eq!(trial.play.world.failures().len(), usize::from(fails));
        [trial.play.place(0), trial.play.place(2)]
    });
    assert_eq!(places[0], places[1]);
}

#[test]
fn a_character_opens_a_door() {
    for (rate, mass) in [(60, 25.0), (20, 2.0)] {
        let mut stage = staged(rate, Stage::floored(), v(1.0, 0.02, -2.0));
        stage.body(weighing(mass, block(1.8, 2.0, 0.06)), at(0.9, 1.1, 0.0));
        let mut trial = Trial::new(&stage, rate, Vec3::ZERO);
        trial.play.act(1, |sim, ids| {
            let hinge = Joint::hinge(ids[1], ObjectId::NONE, Vec3::UP).at(v(-0.9, 0.0, 0.0));
            sim.create_joint(hinge.with_limits(fx(-2.0), fx(2.0))).map(drop)
        });
        assert!(trial.hold(3.0, v(0.0, 0.0, 2.0), false).last().unwrap().z > fx(3.0));
        near(
            trial.play.pose(1).transform_point(v(-0.9, 0.0, 0.0)).distance(v(0.0, 1.1, 0.0)),
            0.0,
            0.01,
        );
    }
}

#[test]
fn a_character_crosses_a_plank_bridge_without_leaving_it() {
    for (rate, mass, speed) in [(60, 15.0, 3.0), (30, 5.0, 5.0)] {
        let mut stage = staged(rate, Stage::default(), v(-1.0, 0.02, 0.0));
        stage
            .solid(v(4.0, 1.0, 4.0), at(-2.05, -0.5, 0.0))
            .solid(v(8.0, 1.0, 4.0), at(12.05, -0.5, 0.0));
        for plank in 0..8 {
            stage.body(
                weighing(mass, block(0.96, 0.1, 2.0)),
                at(f64::from(plank) + 0.5, -0.05, 0.0),
            );
        }
        let mut trial = Trial::new(&stage, rate, Vec3::ZERO);
        trial.play.act(1, |sim, ids| {
            let hinge =
                |plank, other, x| Joint::hinge(plank, other, Vec3::FORWARD).at(v(x, 0.0, 0.0));
            sim.create_joint(hinge(ids[1], ObjectId::NONE, -0.5))?;
            for index in 1..=8 {
                let next = ids.get(index + 1).copied().unwrap_or(ObjectId::NONE);
                sim.create_joint(hinge(ids[index], next, 0.5))?;
            }
            Ok(())
        });
        trial.wait(1.0);
        for _ in 0..(12.0 / speed * f64::from(rate)) as u32 {
            let feet = trial.hold(1.0 / f64::from(rate), v(speed, 0.0, 0.0), false)[0];
            assert!(
                trial.play.world.character(trial.play.ids[0]).unwrap().is_grounded(),
                "at {feet}"
            );
        }
        near(trial.play.place(0).x, 11.0, 0.5);
    }
}

#[test]
fn a_jump_that_stops_short_under_a_corner_still_strikes_it() {
    let mut stage = staged(20, Stage::floored(), FEET);
    stage.body(weightless(weighing(1.0, block(0.2, 0.2, 0.2))), at(0.3, 2.32, 0.0));
    let mut trial = Trial::new(&stage, 20, Vec3::ZERO);
    trial.wait(0.25);
    near(highest(&trial.hold(1.0, Vec3::ZERO, true)), 1.0, 0.05);
}
