//! A client that predicts only what is near.

use std::collections::{BTreeMap, BTreeSet};

use lockstride::math::{Fx, Vec3};
use lockstride::net::{LinkSettings, PredictionMode, SessionSettings};
use lockstride::session::Session;
use lockstride::view::EventStatus;
use lockstride::world::*;
use support::shorthand::{float, fx};

use crate::yard::*;

const RADIUS: Fx = Fx::from_int(10);

/// At x = 0, 20, 40 and 60.
fn drones(sim: &mut Sim) -> Outcome {
    (0..4).for_each(|index| _ = put(sim, "drone", [20.0 * f64::from(index), 2.0, 0.0]));
    Ok(())
}

fn settled(setup: fn(&mut Sim) -> Outcome) -> Yard {
    let mut yard = Yard::new(setup);
    yard.client().set_prediction_radius(RADIUS).unwrap();
    yard.run(3000);
    yard
}

fn set_mode(yard: &mut Yard, prefab: &str, mode: PredictionMode) {
    yard.client().set_prefab_prediction(PrefabId::named(prefab), mode).unwrap();
}

fn culled(yard: &mut Yard, prefab: &str) -> Vec<bool> {
    yard.all(prefab).into_iter().map(|id| yard.client().is_culled(id)).collect()
}

/// Checks on each frame that the drones are drawn where they are at their time, that no clock jumps,
/// and that each beep comes once, on time.
#[derive(Default)]
struct Witness {
    times: BTreeMap<ObjectId, TickTime>,
    heard: BTreeMap<ObjectId, u32>,
    confirmed: BTreeMap<ObjectId, u32>,
    /// The least and the most ticks that a clock has moved in a frame.
    steps: Option<(f64, f64)>,
}

impl Witness {
    fn look(&mut self, session: &Session) {
        let view = session.view();
        for id in session.verified().all::<Drone>() {
            let time = view.time(id).unwrap();
            let ticks = float(time.ticks_since(TickTime::end_of(0)));
            let drawn = float(view.pose(id).unwrap().position.z) / DRIFT;
            assert!((drawn - ticks).abs() < 0.01, "drawn at tick {drawn} for {ticks}");
            assert_eq!(view.state::<Drone>(id), Some(time.tick as u32));
            if let Some(last) = self.times.insert(id, time) {
                let step = float(time.ticks_since(last));
                let (least, most) = self.steps.unwrap_or((step, step));
                self.steps = Some((least.min(step), most.max(step)));
            }
        }
        for delivery in session.events().deliveries() {
            let (id, age) = (delivery.event.object, delivery.event.get::<Beep>().unwrap().age);
            assert_ne!(delivery.status, EventStatus::Cancelled);
            if delivery.is_first {
                assert!(self.heard.insert(id, age).is_none_or(|last| last + BEEP_TICKS == age));
                assert!(self.times[&id].tick >= delivery.event.tick, "a beep came early");
            }
            if delivery.status == EventStatus::Confirmed {
                assert!(self.confirmed.insert(id, age).is_none_or(|last| last + BEEP_TICKS == age));
            }
        }
        for (id, &age) in &self.heard {
            assert!(self.times[id].tick < u64::from(age + BEEP_TICKS), "a beep is late");
        }
    }
}

#[test]
fn far_objects_follow_the_verified_ticks_although_every_guess_holds() {
    let (mut yard, mut witness) = (settled(drones), Witness::default());
    let [near, far, ..] = yard.all("drone")[..] else { panic!() };
    yard.watch(2000, |session| {
        witness.look(session);
        let (predicted, verified) = (session.predicted(), session.verified());
        assert!(predicted.tick() > verified.tick() + 8);
        assert_eq!(predicted.get::<Drone>(near), Some(predicted.tick() as u32));
        assert_eq!(predicted.get::<Drone>(far), Some(verified.tick() as u32));
        assert!(session.view().time(far).unwrap().tick < verified.tick());
        assert_eq!(session.view().time(near), session.view().predicted_time());
        assert_eq!(session.stats().culled_objects, 3);
    });
    assert_eq!(witness.confirmed.len(), 4);
    yard.assert_agreement();
}

#[test]
fn a_prediction_that_culls_nothing_is_kept() {
    let mut yard = Yard::new(drones);
    yard.client().set_prediction_radius(Fx::from_int(100)).unwrap();
    yard.run(3000);
    let rollbacks = yard.client().stats().rollbacks;
    yard.run(1000);
    assert_eq!(yard.client().stats().rollbacks, rollbacks);
    // Nothing is mispredicted as the pilot leaves them behind.
    yard.hand(CLIENT).stick.speed = -60;
    yard.run(4000);
    assert_eq!(culled(&mut yard, "drone"), [true; 4]);
}

#[test]
fn objects_cross_the_border_with_no_jump_and_every_event() {
    for (link, frame_us) in
        [((150, 0, 0), 16_667), ((150, 0, 0), 6944), ((250, 30, 10), 16_667), ((30, 5, 2), 33_333)]
    {
        let link = LinkSettings::new(link.0, link.1, link.2);
        let mut yard = Yard::with(drones, &SessionSettings::default(), link);
        yard.play.machines_mut()[CLIENT].frame_us = frame_us;
        yard.client().set_prediction_radius(RADIUS).unwrap();
        yard.hand(0).is_noisy = link.loss > Fx::ZERO;
        yard.run(3000);
        let (mut witness, mut states) = (Witness::default(), BTreeMap::<_, Vec<bool>>::new());
        for (speed, duration_ms) in [(15, 6000), (-15, 6000), (0, 1500)] {
            yard.hand(CLIENT).stick.speed = speed;
            yard.watch(duration_ms, |session| {
                witness.look(session);
                for id in session.verified().all::<Drone>() {
                    states.entry(id).or_default().push(session.is_culled(id));
                }
            });
        }
        let crossings = |id| states[&id].windows(2).filter(|it| it[0] != it[1]).count();
        assert_eq!(
            yard.all("drone").into_iter().map(crossings).collect::<Vec<_>>(),
            [2, 4, 4, 4],
            "{link:?}, {frame_us} us"
        );
        let (frame_ticks, (least, most)) = (frame_us as f64 * 60e-6, witness.steps.unwrap());
        assert!(least >= 0.0 && most <= 2.05 * frame_ticks, "{least} to {most}");
        assert!(
            link.loss > Fx::ZERO || least >= 0.45 * frame_ticks,
            "a pause: {least}, {frame_us} us"
        );
        yard.assert_agreement();
    }
}

#[test]
fn the_settings_change_in_play_with_no_jump() {
    let (mut yard, mut witness) = (Yard::new(drones), Witness::default());
    yard.run(3000);
    for (radius, mode, wanted) in [
        (10, PredictionMode::Near, [false, true, true, true]),
        (10, PredictionMode::Always, [false; 4]),
        (0, PredictionMode::OnContact, [true; 4]),
        (0, PredictionMode::Near, [false; 4]),
    ] {
        yard.client().set_prediction_radius(Fx::from_int(radius)).unwrap();
        set_mode(&mut yard, "drone", mode);
        yard.watch(1500, |session| witness.look(session));
        assert_eq!(culled(&mut yard, "drone"), wanted);
    }
    let (least, most) = witness.steps.unwrap();
    assert!(least >= 0.45 && most <= 2.05, "{least} to {most}");
}

#[test]
fn what_touches_or_is_joined_crosses_together() {
    let mut yard = settled(|sim| {
        for (prefab, z) in [("crate", 0.0), ("sleeper", 2.0)] {
            (20..50).for_each(|x| _ = put(sim, prefab, [f64::from(x), 0.5, z]));
        }
        let ends = [20.0, 49.0].map(|x| put(sim, "ball", [x, 3.0, -2.0]));
        sim.create_joint(Joint::distance(ends[0], ends[1], Vec3::ZERO, fx(30.0)))?;
        put(sim, "kite", [20.0, 6.0, 0.0]);
        put(sim, "raft", [50.0, 4.0, -5.0]);
        put(sim, "stander", [70.0, 4.6, -5.0]);
        put(sim, "pier", [50.0, 4.0, 6.0]);
        put(sim, "wall", [70.0, 6.5, 6.0]);
        Ok(())
    });
    let groups =
        [["crate"; 2], ["sleeper"; 2], ["ball"; 2], ["kite", "drone"], ["raft", "stander"]]
            .map(|names| names.map(|name| yard.all(name)).concat());
    assert!(yard.client().verified().body(groups[1][0]).unwrap().is_sleeping());
    for (speed, duration_ms, is_near) in [(0, 100, false), (17, 1000, true), (-17, 1000, false)] {
        let look = |session: &Session| {
            for group in &groups {
                let states: BTreeSet<_> = group.iter().map(|&id| session.is_culled(id)).collect();
                let times: BTreeSet<_> = group.iter().map(|&id| session.view().time(id)).collect();
                assert_eq!((states.len(), times.len()), (1, 1), "{times:?}");
            }
        };
        yard.hand(CLIENT).stick.speed = speed;
        yard.watch(duration_ms, look);
        yard.hand(CLIENT).stick.speed = 0;
        yard.watch(1000, look);
        assert!(groups.iter().flatten().all(|&id| yard.client().is_culled(id) != is_near));
        // A collider that stands still does not bring all that lies on it.
        assert_eq!([culled(&mut yard, "pier"), culled(&mut yard, "wall")], [[!is_near], [true]]);
    }
    yard.assert_agreement();
}

#[test]
fn a_culled_body_is_solid_to_what_its_mask_lets_it_meet() {
    let mut yard = settled(|sim| {
        put(sim, "mist", [1.5, 2.0, 0.0]);
        put(sim, "wall", [3.5, 2.0, 0.0]);
        Ok(())
    });
    for prefab in ["mist", "wall"] {
        set_mode(&mut yard, prefab, PredictionMode::OnContact);
    }
    yard.run(1000);
    let (wall, mut furthest) = (yard.all("wall")[0], 0.0_f64);
    yard.hand(CLIENT).stick.throw = Press(true);
    yard.watch(250, |session| {
        let world = session.predicted();
        let ball = world.objects().find(|&id| world.prefab(id) == Some(PrefabId::named("ball")));
        if let Some(ball) = ball.filter(|_| session.is_culled(wall)) {
            furthest = furthest.max(float(world.pose(ball).unwrap().position.x));
        }
    });
    assert!((furthest - 2.75).abs() < 0.02, "the ball got to {furthest}");
    yard.run(500);
    assert_eq!([culled(&mut yard, "mist"), culled(&mut yard, "wall")], [[true], [false]]);
    yard.assert_agreement();
}

#[test]
fn a_bolt_is_drawn_once_and_heard_once_wherever_it_ends() {
    // It flies 15 m.
    for (radius, mode) in
        (2..20).map(|it| (it, PredictionMode::Near)).chain([(0, PredictionMode::OnContact)])
    {
        let mut yard = Yard::new(drones);
        yard.client().set_prediction_radius(Fx::from_int(radius)).unwrap();
        set_mode(&mut yard, "bolt", mode);
        yard.run(2000);
        for shooter in [CLIENT, 0] {
            yard.hand(shooter).stick.fire = Press(true);
            let (mut path, mut appearances, mut beeps) = (Vec::new(), 0, Vec::new());
            yard.watch(1500, |session| {
                let (view, bolt) = (session.view(), PrefabId::named("bolt"));
                appearances += view.appeared().iter().filter(|it| it.prefab == bolt).count();
                let shown = view.shown().find(|it| it.prefab == bolt);
                path.extend(shown.map(|it| float(it.pose.position.x)));
                let is_late = |id| view.time(id).unwrap().tick < session.verified().tick();
                assert!(mode == PredictionMode::Near || shown.is_none_or(|it| is_late(it.id)));
                for it in session.events().deliveries() {
                    if it.event.get::<Beep>().unwrap().age == 0 {
                        assert!(shown.is_none() && it.status != EventStatus::Cancelled);
                        beeps.push(it.is_first);
                    }
                }
            });
            assert_eq!(appearances, 1, "radius {radius}");
            assert!(beeps == [true] || beeps == [true, false], "radius {radius}: {beeps:?}");
            let is_smooth = path.windows(2).all(|it| (0.0..=0.6).contains(&(it[1] - it[0])));
            assert!(is_smooth && path.last() > Some(&13.9), "radius {radius}: {path:?}");
        }
    }
}

#[test]
fn a_clip_with_predicted_ticks_simulates_everything() {
    let mut yard = settled(drones);
    yard.client().set_replay_buffer(2_000_000, 1 << 20).unwrap();
    yard.run(1000);
    let (clip, tick) = (yard.client().clip(0, u64::MAX).unwrap(), yard.client().predicted().tick());
    assert!(tick > yard.client().verified().tick() && yard.client().stats().culled_objects > 0);
    let report = clip.verify(yard.client().verified().game()).unwrap();
    assert!(report.first_mismatch.is_none());
    while yard.play.machines()[0].session.verified().tick() < tick {
        yard.play.step_until(u64::MAX).unwrap();
    }
    assert_eq!(report.hash, yard.play.machines()[0].session.verified().hash());
}

#[test]
fn a_copy_of_the_predicted_world_culls_nothing() {
    let mut yard = settled(drones);
    let mut copy = World::from_snapshot(yard.client().predicted());
    let far = yard.all("drone")[3];
    let age = copy.get::<Drone>(far).unwrap();
    copy.step(&TickInput::new(copy.game())).unwrap();
    assert_eq!(copy.get::<Drone>(far), Some(age + 1));
}

#[test]
fn a_client_that_becomes_the_host_simulates_everything() {
    let mut settings = SessionSettings::default();
    settings.allow_lone_survivor = true;
    let mut yard = Yard::with(drones, &settings, LinkSettings::new(150, 0, 0));
    yard.client().set_prediction_radius(RADIUS).unwrap();
    yard.run(3000);
    assert_eq!(culled(&mut yard, "drone"), [false, true, true, true]);
    yard.play.machines_mut()[0].next_frame_us = u64::MAX;
    let mut witness = Witness::default();
    yard.watch(4000, |session| witness.look(session));
    assert_eq!(culled(&mut yard, "drone"), [false; 4]);
    let session = yard.client();
    assert!(session.is_authority() && session.stats().culled_objects == 0);
    for id in session.verified().all::<Drone>() {
        assert_eq!(session.verified().get::<Drone>(id), Some(session.verified().tick() as u32));
        assert_eq!(session.view().time(id), session.view().predicted_time());
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    let mut yard = Yard::new(drones);
    let session = yard.client();
    let errors = [
        session.set_prediction_radius(-Fx::ONE),
        session.set_prefab_prediction(PrefabId::named("dron"), PredictionMode::Always),
        session.set_frame_budget(8000),
    ];
    for (error, words) in errors.into_iter().zip(["`radius`", "no prefab", "set_clock"]) {
        assert!(error.unwrap_err().to_string().contains(words));
    }
    session.set_prediction_radius(Fx::MAX).unwrap();
    yard.run(2000);
    assert_eq!(culled(&mut yard, "drone"), [false; 4]);
}
