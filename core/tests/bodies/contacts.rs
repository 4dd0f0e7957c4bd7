//! Contact callbacks, the list of contacts, triggers and queries.

use lockstride::collision::{Collider, ColliderId, Filter, Shape, Surface};
use lockstride::math::{Fx, Vec3};

use crate::stage::*;

#[test]
fn a_landing_is_told_once_with_its_place_speed_and_impulse() {
    let mut play = Stage::floored().body(weighing(3.0, cube()), at(2.0, 5.5, 0.0)).start();
    assert!(play.run(200).body(0).is_sleeping());
    let [(tick, listener, true, contact)] = HEARD.take()[..] else { panic!() };
    assert!((60..=61).contains(&tick) && listener == play.ids[0] && contact.other.is_none());
    assert_eq!((contact.collider, contact.tag), (ColliderId::Level(0), 100));
    assert_eq!(contact.normal, Vec3::UP);
    near(contact.point.distance(v(2.0, 0.0, 0.0)), 0.0, 0.02);
    near(contact.speed, 10.0, 0.2);
    near(contact.impulse, 30.0, 0.6);

    // Asleep, it still rests there with its weight.
    let [resting] = play.world.contacts(play.ids[0]).collect::<Vec<_>>()[..] else { panic!() };
    near(resting.impulse * 60, 30.0, 0.1);
}

#[test]
fn both_bodies_hear_a_bounce_begin_and_end() {
    let tagged = |tag| with(ball(0.5), |it| (it.restitution, it.surface.tag) = (Fx::ONE, tag));
    let mut stage = Stage::weightless();
    stage.body(tagged(7), at(-3.0, 0.0, 0.0)).moving(v(9.0, 0.0, 0.0), Vec3::ZERO);
    let mut play = stage.body(tagged(8), at(0.0, 0.0, 0.0)).start();
    near(play.run(60).body(1).velocity().x, 9.0, 0.01);
    let (heard, [a, b]) = (HEARD.take(), [play.ids[0], play.ids[1]]);
    let seen: Vec<_> =
        heard.iter().map(|it| (it.1, it.2, it.3.other, it.3.tag, it.3.normal)).collect();
    let (left, right) = (Vec3::LEFT, Vec3::RIGHT);
    assert_eq!(
        seen,
        [
            (a, true, b, 8, left),
            (b, true, a, 7, right),
            (a, false, b, 8, left),
            (b, false, a, 7, right)
        ]
    );
    near(heard[0].3.impulse, 9.0, 0.01);
}

#[test]
fn characters_and_platforms_hear_of_bodies_and_of_their_deletion() {
    let mut stage = Stage::default();
    stage.walker(at(0.0, 1.02, 0.0), Vec3::ZERO).body(weighing(20.0, cube()), at(0.0, 0.5, 0.0));
    let mut play = stage.platform(v(9.0, 1.0, 9.0), at(0.0, -0.5, 0.0)).start();
    assert!(play.run(90).body(1).is_sleeping());
    assert_eq!([0, 1, 2].map(|index| play.tally(index).contacts), [1, 2, 1]);
    let under = play.world.contacts(play.ids[2]).next().unwrap();
    near(under.impulse * 60, 1000.0, 30.0);
    let rider = ColliderId::Character(play.ids[0].raw());
    assert_eq!(play.world.contacts(play.ids[1]).filter(|it| it.collider == rider).count(), 1);
    play.act(1, |sim, ids| {
        sim.delete(ids[1]);
        Ok(())
    });
    assert_eq!([0, 2].map(|index| play.tally(index).contacts), [0, 0]);
}

#[test]
fn a_trigger_notices_a_body_that_passes_through_it() {
    let zone =
        Collider::new(&Shape::cuboid(v(4.0, 4.0, 4.0)).unwrap(), Surface::default()).unwrap();
    for body in [ball(0.5), cube(), capsule(0.5, 2.0)] {
        let mut stage = Stage::weightless();
        stage.body(body, at(-5.05, 0.0, 0.0)).moving(v(6.0, 0.0, 0.0), Vec3::ZERO);
        let mut play = stage.object(at(0.0, 0.0, 0.0), |it| it.trigger(zone.clone())).start();
        for _ in 0..100 {
            let is_inside = i32::from(play.run(1).place(0).x.abs() < fx(2.5));
            assert_eq!([0, 1].map(|index| play.tally(index).triggers), [is_inside; 2]);
        }
        assert_eq!(play.body(0).velocity(), v(6.0, 0.0, 0.0));
    }
}

#[test]
fn queries_find_a_body_where_it_is_now() {
    let mut play = Stage::floored().body(cube(), at(0.0, 3.0, 0.0)).start();
    let hit = play
        .run(90)
        .world
        .space()
        .cast_ray(v(0.0, 9.0, 0.0), Vec3::DOWN, Fx::MAX, Filter::ALL)
        .unwrap();
    near(hit.distance, 8.0, 0.002);
    assert_eq!(play.world.object_of(hit.collider), Some(play.ids[0]));
}
