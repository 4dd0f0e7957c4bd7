//! One clock for each drawn object: its pose, STATE, events and lifetime, in whole matches.

use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::net::{InputContext, JoinRequest, LinkSettings, SessionCallbacks, SessionSettings};
use lockstride::session::{Session, VirtualMatch};
use lockstride::view::{EventStatus, Timeline, ViewSettings};
use lockstride::world::*;

const ROCKET: PrefabId = PrefabId::named("rocket");
/// How far a rocket flies in a tick: 20 m/s.
const STEP: Fx = Fx::from_ratio(1, 3);
const FRAME_US: u64 = 6_944;
const TOLERANCE: Fx = Fx::from_ratio(1, 1_000_000);

lockstride::schema! {
    struct Pad { turn: Axis, fire: Press, fuse_ticks: u8 }
    struct Turret;
    struct Aim { yaw: Angle, barrel: Quat, turned_degrees: Fx, ticks: u32 }
    struct Rocket;
    struct Flight { fuse_ticks: u8, age_ticks: u8, flown: Vec3 }
    struct Launch;
    struct Explosion { at: Vec3 }
}

impl Input for Pad {}

impl Behaviour for Turret {
    type State = Aim;
    type Input = Pad;

    fn simulate(&self, pad: &Pad, aim: &mut Aim, sim: &mut Sim) -> Outcome {
        aim.ticks += 1;
        aim.turned_degrees += pad.turn * Fx::from_int(2);
        aim.yaw = Angle::from_degrees(aim.turned_degrees);
        aim.barrel = Quat::from_yaw_degrees(aim.turned_degrees);
        sim.set_rotation(sim.id(), aim.barrel)?;
        if pad.fire.is_pressed() {
            let rocket = sim.create(ROCKET, Pose::IDENTITY)?;
            sim.update::<Rocket>(rocket, |flight| flight.fuse_ticks = pad.fuse_ticks)?;
            sim.set_owner(rocket, sim.owner(sim.id()))?;
            sim.raise(&Launch)?;
        }
        Ok(())
    }
}

impl Behaviour for Rocket {
    type State = Flight;
    type Input = ();

    fn simulate(&self, _: &(), flight: &mut Flight, sim: &mut Sim) -> Outcome {
        flight.age_ticks += 1;
        flight.flown.z += STEP;
        if flight.age_ticks == flight.fuse_ticks {
            sim.raise(&Explosion { at: flight.flown })?;
            sim.delete(sim.id());
        }
        sim.set_position(sim.id(), flight.flown)
    }
}

#[derive(Default)]
struct Hands(Pad);

impl SessionCallbacks for Hands {
    fn update_input(&mut self, input: &mut InputContext) -> Outcome {
        let pad = self.0;
        self.0.fire = Press(false);
        input.update(|it: &mut Pad| *it = pad)
    }
}

const GUNNER: usize = 1;
const WATCHER: usize = 2;

/// A server, a gunner with a short link, and a watcher with a ping of 200 ms.
struct Duel(VirtualMatch<Hands>);

fn on(timeline: Timeline) -> ViewSettings {
    let mut settings = ViewSettings::default();
    settings.timeline = timeline;
    settings
}

impl Duel {
    fn new(timeline: Timeline) -> Self {
        let mut builder = GameBuilder::new();
        builder
            .prefab(Prefab::new("turret").with(Turret, Aim::default()))
            .prefab(Prefab::new("rocket").with(Rocket, Flight::default()))
            .event::<Launch>()
            .event::<Explosion>()
            .rules(PlayerSpawner::new(PrefabId::named("turret")));
        let world = World::new(&builder.build().unwrap(), 0).unwrap();
        let mut game =
            VirtualMatch::new(world, &SessionSettings::default(), 5, Hands::default()).unwrap();
        for link in [LinkSettings::new(20, 0, 0), LinkSettings::new(200, 20, 2)] {
            let index = game.add_client(JoinRequest::player(&[]), link, Hands::default()).unwrap();
            game.machines_mut()[index].frame_us = FRAME_US;
            game.machines_mut()[index].session.view_mut().set_settings(on(timeline));
        }
        game.run_for(3_000_000).unwrap();
        Self(game)
    }

    fn pad(&mut self) -> &mut Pad {
        &mut self.0.machines_mut()[GUNNER].callbacks.0
    }

    fn fire(&mut self, fuse_ticks: u8) {
        (self.pad().fire, self.pad().fuse_ticks) = (Press(true), fuse_ticks);
    }

    fn turret(&self) -> ObjectId {
        let session = &self.0.machines()[GUNNER].session;
        let (world, player) = (session.verified(), session.local_players().next().unwrap());
        world.all::<Turret>().find(|&id| world.owner(id) == player).unwrap()
    }

    /// Calls `look` after each of a machine's frames.
    fn watch(&mut self, machine: usize, duration_ms: u64, mut look: impl FnMut(&mut Session)) {
        let deadline_us = self.0.now_us() + duration_ms * 1000;
        while let Some(index) = self.0.step_until(deadline_us).unwrap() {
            if index == machine {
                look(&mut self.0.machines_mut()[index].session);
            }
        }
    }
}

/// What a machine has drawn and heard of one rocket.
#[derive(Default)]
struct Sightings {
    /// For each frame that drew the rocket.
    times: Vec<TickTime>,
    places: Vec<Fx>,
    appearances: u32,
    explosions: u32,
}

impl Sightings {
    /// Checks that everything about the rocket belongs to the time at which it is drawn.
    fn look(&mut self, session: &Session) {
        let view = session.view();
        self.appearances += view.appeared().iter().filter(|it| it.prefab == ROCKET).count() as u32;
        for rocket in view.objects(session.predicted(), session.verified()) {
            let Some(flight) = rocket.state::<Rocket>() else { continue };
            let ticks = Fx::from_int(i32::from(flight.age_ticks) - 1) + rocket.time().fraction;
            let place = rocket.blended_state::<Rocket>().unwrap().flown;
            assert!((place.z - STEP * ticks.max(Fx::ZERO)).abs() < TOLERANCE);
            assert!(place.distance(rocket.pose.position) < TOLERANCE);
            self.times.push(rocket.time());
            self.places.push(place.z);
        }
        for news in session.events().deliveries().filter(|news| news.is_first) {
            let Some(Explosion { at }) = news.event.get() else { continue };
            let [rocket] = view.disappeared() else { panic!("it explodes without disappearing") };
            // Its last frame was within two frames of the start of the tick in which it exploded.
            assert!(rocket.pose.position.distance(at) < STEP * 2, "{:?}", rocket.pose.position);
            self.explosions += 1;
        }
    }
}

#[test]
fn a_rocket_explodes_where_and_when_it_is_drawn_with_the_state_that_is_on_screen() {
    for (timeline, machine) in [
        (Timeline::PredictedIfOwned, WATCHER),
        (Timeline::PredictedIfOwned, GUNNER),
        (Timeline::Verified, GUNNER),
        (Timeline::Predicted, WATCHER),
    ] {
        // The shorter flight ends in the predicted ticks before it starts in the verified ones.
        for fuse_ticks in [60, 3] {
            if (timeline, fuse_ticks) == (Timeline::Predicted, 3) {
                continue;
            }
            let (mut duel, mut seen) = (Duel::new(timeline), Sightings::default());
            duel.fire(fuse_ticks);
            duel.watch(machine, 2000, |session| seen.look(session));
            assert_eq!((seen.appearances, seen.explosions), (1, 1), "{timeline:?} {fuse_ticks}");
        }
    }
}

#[test]
fn an_event_on_the_verified_timeline_is_confirmed_alone_as_its_objects_appear() {
    let (mut duel, mut launches) = (Duel::new(Timeline::Verified), 0);
    let turret = duel.turret();
    duel.fire(60);
    duel.watch(GUNNER, 1000, |session| {
        let news = session.events().deliveries().find(|it| it.event.get::<Launch>().is_some());
        assert_eq!(news.is_some(), !session.view().appeared().is_empty());
        if let Some(news) = news {
            assert_eq!((news.status, news.is_first), (EventStatus::Confirmed, true));
            assert_eq!(news.event.tick, session.view().time(turret).unwrap().tick);
            assert_eq!(session.events().verified().count(), 1);
            launches += 1;
        }
    });
    assert_eq!(launches, 1);
}

#[test]
fn an_event_that_is_held_back_is_still_delivered_when_the_match_ends() {
    let (mut duel, mut heard) = (Duel::new(Timeline::Verified), 0);
    duel.fire(1);
    while duel.0.machines()[0].session.verified().all::<Rocket>().next().is_none() {
        duel.0.run_for(1000).unwrap();
    }
    duel.0.run_for(20_000).unwrap();
    duel.0.machines_mut()[0].session.end_match().unwrap();
    duel.watch(WATCHER, 1000, |session| heard += session.events().verified().count());
    assert_eq!(heard, 2);
}

#[test]
fn a_rocket_changes_timeline_both_ways_without_a_jump_in_time_or_place() {
    for (from, to) in
        [(Timeline::Predicted, Timeline::Verified), (Timeline::Verified, Timeline::Predicted)]
    {
        // The rocket explodes between the timelines, or well after it has arrived.
        for fuse_ticks in [45, 55, 150] {
            let (mut duel, mut seen) = (Duel::new(from), Sightings::default());
            duel.fire(fuse_ticks);
            duel.watch(WATCHER, 700, |session| seen.look(session));
            duel.0.machines_mut()[WATCHER].session.view_mut().set_settings(on(to));
            let mut lag_ticks = Fx::ZERO;
            duel.watch(WATCHER, 2500, |session| {
                seen.look(session);
                let view = session.view();
                if let Some(rocket) = view.shown().find(|it| it.prefab == ROCKET) {
                    lag_ticks =
                        view.predicted_time().unwrap().ticks_since(view.time(rocket.id).unwrap());
                }
            });
            assert_eq!((seen.appearances, seen.explosions), (1, 1));
            let most = STEP * Fx::from_ratio(2 * 60 * FRAME_US as i32, 1_000_000) + TOLERANCE;
            for pair in seen.places.windows(2) {
                assert!((Fx::ZERO..=most).contains(&(pair[1] - pair[0])), "{to:?}: {pair:?}");
            }
            assert!(seen.times.is_sorted());
            if fuse_ticks == 150 {
                let is_late = to == Timeline::Verified;
                assert!(if is_late { lag_ticks > Fx::from_int(18) } else { lag_ticks == Fx::ZERO });
            }
        }
    }
}

#[test]
fn an_object_that_was_drawn_to_its_end_as_predicted_is_not_drawn_again_as_verified() {
    let (mut duel, mut seen) = (Duel::new(Timeline::Verified), Sightings::default());
    duel.fire(60);
    duel.watch(WATCHER, 2000, |session| {
        seen.look(session);
        if let Some(rocket) = session.view().appeared().first().copied() {
            session.view_mut().set_object_settings(rocket.id, on(Timeline::Predicted));
        }
    });
    assert_eq!((seen.appearances, seen.explosions), (1, 1));
}

#[test]
fn an_aim_is_blended_as_the_pose_is_through_whole_turns_and_corrections() {
    for timeline in [Timeline::Predicted, Timeline::Verified] {
        let mut duel = Duel::new(timeline);
        let (turret, mut yaws) = (duel.turret(), Vec::new());
        // Past half a turn, and then to and fro, which the watcher mispredicts each time.
        for (turn, duration_ms) in
            [(Axis::MAX, 1900), (Axis::ZERO, 500), (Axis::MIN, 700), (Axis::ZERO, 900)]
        {
            duel.pad().turn = turn;
            duel.watch(WATCHER, duration_ms, |session| {
                let view = session.view();
                let (aim, plain) = (
                    view.blended_state::<Turret>(turret).unwrap(),
                    view.state::<Turret>(turret).unwrap(),
                );
                let yaw = Quat::from_yaw_degrees(aim.yaw.degrees());
                let turned = Quat::from_yaw_degrees(aim.turned_degrees);
                // The pose's corrections fade together, and a field's each on its own.
                let slack = if timeline == Timeline::Verified { (1, 100) } else { (5, 1) };
                let off = view.pose(turret).unwrap().rotation.angle_to_degrees(yaw);
                assert!(off < Fx::from_ratio(slack.0, slack.1), "{timeline:?}: {off}");
                for other in [aim.barrel, turned] {
                    assert!(other.angle_to_degrees(yaw) < Fx::from_ratio(1, 20));
                }
                assert_eq!(aim.ticks, plain.ticks);
                assert_eq!(view.previous_state::<Turret>(turret).unwrap().ticks + 1, plain.ticks);
                yaws.push(aim.yaw);
            });
        }
        // A frame turns 0.83 degrees, and a correction that was not smoothed would be about 25.
        for pair in yaws.windows(2) {
            let step = Angle::from_degrees(pair[1].degrees() - pair[0].degrees()).degrees();
            assert!(step.abs() < Fx::from_int(3), "{timeline:?}: {step}");
        }
        let truth = duel.0.machines()[0].session.verified().get::<Turret>(turret).unwrap();
        assert_eq!(yaws.last(), Some(&truth.yaw));
    }
}
