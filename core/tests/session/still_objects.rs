//! The view sets aside what has stopped changing, and must draw it as if it had not.

use std::collections::BTreeMap;

use lockstride::body::{BodySettings, BodyShape};
use lockstride::math::{Fx, Pose, Rng, Vec3};
use lockstride::view::{Shown, Timeline, View, ViewSettings};
use lockstride::world::*;

const PREFABS: [&str; 2] = ["predicted", "verified"];
const OBJECTS: usize = 150;
const AHEAD_TICKS: usize = 6;

lockstride::schema! { struct Chest; }

impl Behaviour for Chest {
    type State = u32;
    type Input = ();
}

/// A command is the seed of one random change.
struct Poltergeist;

impl Rules for Poltergeist {
    fn on_start(&self, sim: &mut Sim) -> Outcome {
        let mut prefabs = PREFABS.into_iter().cycle().take(OBJECTS).map(PrefabId::named);
        prefabs.try_for_each(|prefab| sim.create(prefab, Pose::IDENTITY).map(drop))
    }

    fn on_command(&self, _: PlayerId, seed: &[u8], sim: &mut Sim) -> Outcome {
        let mut dice = Rng::new(u64::from_le_bytes(seed.try_into().unwrap()));
        let id = *dice.choose(&sim.objects().collect::<Vec<_>>()).unwrap();
        let place = Pose::at(Vec3::from_ints(dice.range(1, 99), 0, 0));
        match dice.below(5) {
            0 => sim.create(PrefabId::named(dice.choose(&PREFABS).unwrap()), place).map(drop),
            1 => sim.delete(id).then_some(()).ok_or(SimError::NoObject(id)),
            2 => sim.update::<Chest>(id, |coins| *coins += 1),
            _ => sim.set_pose(id, place),
        }
    }
}

fn step(world: &mut World, dice: &mut Rng) {
    let mut input = TickInput::new(world.game());
    if dice.below(8) == 0 {
        input.command(PlayerId::AUTHORITY, &dice.next_u64().to_le_bytes());
    }
    world.step(&input).unwrap();
}

/// `ticks` are those that the object's timeline is drawn from, by tick.
fn check(view: &View, shown: &Shown, ticks: &[Snapshot]) {
    let time = view.time(shown.id).unwrap();
    let [before, now] = [time.tick.max(1) - 1, time.tick].map(|tick| &ticks[tick as usize]);
    let to = now.pose(shown.id).unwrap().position;
    let from = before.pose(shown.id).map_or(to, |pose| pose.position);
    assert_eq!(shown.pose.position, from.lerp(to, time.fraction), "{shown:?} at {time:?}");
    assert_eq!(view.state::<Chest>(shown.id), now.get::<Chest>(shown.id));
}

#[test]
fn objects_that_rest_and_wake_under_rollback_are_drawn_from_their_ticks() {
    let [near, far] = PREFABS.map(|name| Prefab::new(name).with(Chest, 0));
    let game = GameBuilder::new().prefab(near).prefab(far).rules(Poltergeist).build().unwrap();
    let [near, far] = PREFABS.map(PrefabId::named);
    let (mut view, mut settings) = (View::new(&game), ViewSettings::default());
    settings.fade_us = 0;
    view.set_settings(settings);
    settings.timeline = Timeline::Verified;
    view.set_prefab_settings(far, settings);

    let (mut verified, mut dice) = (World::new(&game, 1).unwrap(), Rng::new(1));
    let mut predicted = World::from_snapshot(&verified);
    let (mut history, mut engine, mut fewest) = (vec![verified.clone()], BTreeMap::new(), OBJECTS);
    view.record_verified(&verified);
    for frame in 0..400 {
        step(&mut verified, &mut dice);
        history.truncate(verified.tick() as usize);
        history.push(verified.clone());
        if frame == 250 {
            view.reset();
        }
        view.record_verified(&verified);
        predicted.restore(&verified).unwrap();
        view.record_predicted(&predicted);
        // Most guesses are that nothing happens.
        let mut guesses = Rng::new(frame / 4);
        for _ in 0..AHEAD_TICKS {
            step(&mut predicted, &mut guesses);
            view.record_predicted(&predicted);
            history.push(predicted.clone());
        }
        view.update(16_667, Fx::HALF);

        view.disappeared().iter().for_each(|it| assert!(engine.remove(&it.id).is_some()));
        view.appeared().iter().for_each(|it| assert!(engine.insert(it.id, *it).is_none()));
        view.changed().for_each(|it| assert!(engine.insert(it.id, *it).is_some()));
        assert_eq!(engine, view.shown().map(|it| (it.id, *it)).collect(), "frame {frame}");
        assert_eq!(engine.len(), view.shown().len());
        view.shown().for_each(|shown| check(&view, shown, &history));
        let mut wanted = predicted.objects().filter(|&id| predicted.prefab(id) == Some(near));
        assert!(wanted.all(|id| engine.contains_key(&id)));
        fewest = view.changed().len().min(fewest);
    }
    assert!(fewest < OBJECTS / 5, "{fewest} objects were never set aside");
}

#[test]
fn a_new_scale_is_listed_as_a_change_however_long_the_frames_are() {
    struct Pump;
    impl Rules for Pump {
        fn on_start(&self, sim: &mut Sim) -> Outcome {
            sim.create(PrefabId::named("ball"), Pose::IDENTITY).map(drop)
        }

        fn on_command(&self, _: PlayerId, size: &[u8], sim: &mut Sim) -> Outcome {
            let ball = sim.objects().next().unwrap();
            sim.set_body_scale(ball, Vec3::ONE * i32::from(size[0]))
        }
    }
    let mut body = BodySettings::new(BodyShape::Sphere { radius: Fx::HALF });
    body.gravity_scale = Fx::ZERO;
    let game =
        GameBuilder::new().prefab(Prefab::new("ball").body(body)).rules(Pump).build().unwrap();
    for ticks_a_frame in [1, 40] {
        let (mut world, mut view) = (World::new(&game, 1).unwrap(), View::new(&game));
        let (ball, mut drawn, mut still_frames) = (world.objects().next().unwrap(), None, 0);
        for _ in 0..600 / ticks_a_frame {
            for _ in 0..ticks_a_frame {
                let mut input = TickInput::new(&game);
                if let tick @ (205 | 245) = world.tick() {
                    input.command(PlayerId::AUTHORITY, &[tick as u8 / 40 - 3]);
                }
                world.step(&input).unwrap();
                view.record_verified(&world);
            }
            view.update(16_667 * ticks_a_frame, Fx::HALF);
            view.changed().for_each(|it| drawn = view.scale(it.id));
            assert_eq!(drawn, world.body(ball).map(|body| body.settings().scale));
            still_frames += u64::from(view.changed().len() == 0);
        }
        assert!(drawn == Some(Vec3::ONE * 3) && still_frames > 300 / ticks_a_frame);
    }
}
