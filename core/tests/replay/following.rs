//! A playback that follows a player shows what that player's own view drew.

use lockstride::collision::{ColliderId, Filter};
use lockstride::math::{Fx, Vec3};
use lockstride::net::{InputContext, JoinRequest, LinkSettings, SessionCallbacks, SessionSettings};
use lockstride::replay::Replay;
use lockstride::session::{Session, VirtualMatch};
use lockstride::world::*;
use support::shorthand::at;

const SHOOTER: PlayerId = PlayerId::from_seat(0);
const TARGET: PlayerId = PlayerId::from_seat(1);
/// How far the target moves in a tick: 6 m/s.
const STEP: Fx = Fx::from_ratio(1, 10);
const FRAME_US: u64 = 6_944;

lockstride::schema! {
    struct Aim { x: Fx, fire: Press }
    struct Duellist;
    struct Hurt;
}

impl Input for Aim {}

impl Behaviour for Duellist {
    type State = bool;
    type Input = Aim;

    fn simulate(&self, aim: &Aim, is_hit: &mut bool, sim: &mut Sim) -> Outcome {
        let me = sim.id();
        if sim.owner(me) == TARGET {
            if std::mem::take(is_hit) {
                sim.raise(&Hurt)?;
            }
            return sim.set_position(me, sim.pose(me).unwrap().position + Vec3::RIGHT * STEP);
        }
        let from = Vec3::new(aim.x, Fx::ZERO, Fx::from_int(5));
        let hit = sim.rewind(SHOOTER).cast_ray(from, Vec3::FORWARD, Fx::from_int(20), Filter::ALL);
        match hit.map(|hit| hit.collider) {
            Some(collider @ ColliderId::Hitbox(_)) if aim.fire.is_pressed() => {
                sim.update::<Self>(sim.object_of(collider).unwrap(), |is_hit| *is_hit = true)
            }
            _ => Ok(()),
        }
    }
}

fn target_x(view: &lockstride::view::View) -> Option<Fx> {
    Some(view.shown().find(|it| it.owner == TARGET)?.pose.position.x)
}

/// Aims at the target as it is drawn.
struct Marksman {
    fires: bool,
}

impl SessionCallbacks for Marksman {
    fn update_input(&mut self, input: &mut InputContext) -> Outcome {
        let (x, fire) = (target_x(input.view()), Press(std::mem::take(&mut self.fires)));
        input.update(|aim: &mut Aim| *aim = Aim { x: x.unwrap_or_default(), fire })
    }
}

/// The clip that the target cuts on hearing that it is hurt.
fn duel(round_trip_ms: u32) -> (Game, Replay) {
    let head = Hitbox::sphere(1, Vec3::ZERO, Fx::from_ratio(15, 100));
    let game = GameBuilder::new()
        .prefab(Prefab::new("duellist").with(Duellist, false).hitbox(head))
        .event::<Hurt>()
        .rules(PlayerSpawner::new(PrefabId::named("duellist")).at(at(0, 0, 0)).at(at(0, 0, 15)))
        .build()
        .unwrap();
    let (world, idle) = (World::new(&game, 1).unwrap(), || Marksman { fires: false });
    let mut network = VirtualMatch::new(world, &SessionSettings::default(), 1, idle()).unwrap();
    for link in [round_trip_ms, 40].map(|ms| LinkSettings::new(ms, 0, 0)) {
        let index = network.add_client(JoinRequest::player(&[]), link, idle()).unwrap();
        network.machines_mut()[index].frame_us = FRAME_US;
        network.machines_mut()[index].session.set_replay_buffer(2_000_000, 1 << 20).unwrap();
        network.run_for(3_000_000).unwrap();
    }
    network.machines_mut()[1].callbacks.fires = true;
    while let Some(index) = network.step_until(8_000_000).unwrap() {
        let session = &network.machines()[index].session;
        if let Some(news) = session.events().verified().find(|_| index == 2) {
            return (game, session.clip(news.event.tick - 60, news.event.tick).unwrap());
        }
    }
    panic!("the shot missed");
}

#[test]
fn the_target_is_where_the_shooter_aimed_from_the_first_frame_and_its_last_event_is_heard() {
    for round_trip_ms in [0, 100, 200] {
        let (game, clip) = duel(round_trip_ms);
        let [mut followed, mut plain] =
            [(); 2].map(|()| Session::playback(&game, &SessionSettings::default(), &clip).unwrap());
        followed.follow(SHOOTER).unwrap();
        let mut events = 0;
        for frame in 0..300 {
            followed.update(frame * FRAME_US, &mut ()).unwrap();
            plain.update(frame * FRAME_US, &mut ()).unwrap();
            events += followed.events().deliveries().len();
            // Inputs are a tick apart, and the last few that saw these frames are not in the clip.
            if followed.verified().tick() + 4 < clip.info().last_tick {
                let aim = followed.followed_input::<Aim>().unwrap().x;
                let [seen, present] = [&followed, &plain].map(|it| target_x(it.view()).unwrap());
                assert!(
                    (aim - seen).abs() < STEP * 3 / 2,
                    "{aim} and {seen} at {round_trip_ms} ms"
                );
                assert!(present - aim > STEP * 4, "{aim} and {present} at {round_trip_ms} ms");
            }
        }
        assert_eq!((events, target_x(followed.view())), (1, target_x(plain.view())));
        assert_eq!(followed.stats().desyncs, 0);
    }
}
