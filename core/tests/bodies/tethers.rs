//! Ropes and rods.

use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::{Anchor, ObjectId, Outcome, Sim, Tether};

use crate::stage::*;

fn centre(id: ObjectId) -> Anchor {
    Anchor::on(id, Vec3::ZERO)
}

fn hang(length: f64, from: Vec3) -> impl Fn(&mut Sim, &[ObjectId]) -> Outcome + Clone {
    move |sim, ids| {
        sim.set_tether(
            ids[0],
            Some(Tether::rope([Anchor::fixed(from), centre(ids[0])], fx(length))),
        )
    }
}

#[test]
fn a_pendulum_keeps_time_and_length_and_gains_no_height() {
    let start = v(2.5 * 0.2_f64.sin(), -2.5 * 0.2_f64.cos(), 0.0);
    let mut play = Stage::default().body(ball(0.2), Pose::at(start)).start();
    let (mut crossings, mut before) = (Vec::new(), play.act(1, hang(2.5, Vec3::ZERO)).place(0));
    for tick in 0..600 {
        let place = play.run(1).place(0);
        near(place.length(), 2.5, 0.001);
        // At rest, a body has half a substep of gravity to come: a height of 0.02 mm.
        assert!(place.y <= start.y + fx(0.000_022));
        crossings.extend((before.x > Fx::ZERO && place.x <= Fx::ZERO).then_some(tick));
        before = place;
    }
    // Pi seconds.
    assert!((377..=379).contains(&(crossings[2] - crossings[0])), "{crossings:?}");
}

#[test]
fn a_rope_is_slack_until_it_is_taut_and_then_bears_the_weight() {
    let mut play = Stage::default().body(weighing(30.0, cube()), Pose::IDENTITY).start();
    play.act(30, hang(3.0, Vec3::ZERO));
    near(play.body(0).velocity().y, -5.0, 1e-4);
    assert_eq!(play.world.tether_tension(play.ids[0]), Some(Fx::ZERO));
    assert!(play.run(120).body(0).is_sleeping());
    near(play.place(0).y, -3.0, 0.001);
    near(play.world.tether_tension(play.ids[0]).unwrap(), 300.0, 1.0);

    near(play.act(120, hang(2.0, Vec3::ZERO)).place(0).y, -2.0, 0.001);
    play.act(1, |sim, ids| sim.set_tether(ids[0], None));
    assert!(play.run(60).place(0).y < fx(-6.0) && play.world.tether(play.ids[0]).is_none());
}

#[test]
fn a_rod_pushes_too() {
    let mut stage = Stage::weightless();
    stage.body(ball(0.2), Pose::IDENTITY).moving(v(4.0, 0.0, 0.0), Vec3::ZERO);
    let mut play = stage.body(weighing(3.0, ball(0.2)), at(2.0, 0.0, 0.0)).start();
    play.act(1, |sim, ids| {
        sim.set_tether(ids[0], Some(Tether::rod([centre(ids[0]), centre(ids[1])], fx(2.0))))
    });
    assert!(play.world.tether_tension(play.ids[0]).unwrap() < fx(-100.0));
    near(play.run(60).place(0).distance(play.place(1)), 2.0, 0.001);
    (0..2).for_each(|index| near(play.body(index).velocity().x, 1.0, 0.001));
}

#[test]
fn a_chain_swings_without_stretching_and_parts_at_a_deleted_link() {
    let mut stage = Stage::default();
    for link in 0..8 {
        stage.body(block(0.4, 0.1, 0.1), at(0.5 * f64::from(link) + 0.3, 0.0, 0.0));
    }
    let mut play = stage.start();
    play.act(1, |sim, ids| {
        let mut above = Anchor::fixed(Vec3::ZERO);
        for &id in ids {
            sim.set_tether(
                id,
                Some(Tether::rope([above, Anchor::on(id, v(-0.2, 0.0, 0.0))], fx(0.1))),
            )?;
            above = Anchor::on(id, v(0.2, 0.0, 0.0));
        }
        Ok(())
    });
    for _ in 0..300 {
        assert!(play.run(1).place(7).length() < fx(3.9), "{}", play.place(7));
    }
    play.act(1, |sim, ids| {
        sim.delete(ids[3]);
        Ok(())
    });
    assert!(play.run(180).place(7).y < fx(-20.0) && play.place(2).length() < fx(1.4));
    assert!(play.world.tether(play.ids[4]).is_none() && play.world.tether(play.ids[5]).is_some());
}

#[test]
fn a_rope_follows_an_object_that_is_moved_by_hand() {
    let mut stage = Stage::default();
    let mut play = stage.body(cube(), at(0.0, -2.0, 0.0)).object(Pose::IDENTITY, |it| it).start();
    play.act(1, |sim, ids| {
        sim.set_tether(ids[0], Some(Tether::rope([centre(ids[0]), centre(ids[1])], fx(2.0))))
    });
    assert!(play.run(60).body(0).is_sleeping());
    play.act(60, |sim, ids| {
        sim.set_position(ids[1], sim.pose(ids[1]).unwrap().position + v(0.0, 0.1, 0.0))
    });
    near(play.place(0).y, 4.0, 0.01);
    near(play.body(0).velocity().y, 6.0, 0.01);
}

#[test]
fn a_character_swings_on_a_rope() {
    let mut play = Stage::default().walker(at(-4.0, -3.0, 0.0), Vec3::ZERO).start();
    play.act(1, hang(5.0, Vec3::ZERO));
    let path: Vec<Vec3> = (0..240).map(|_| play.run(1).place(0)).collect();
    path.iter().for_each(|place| near(place.length(), 5.0, 0.02));
    let furthest = path.iter().map(|place| place.x).max().unwrap();
    assert!(furthest > fx(1.5) && furthest < fx(4.0), "{furthest}");
}

#[test]
fn a_leash_stops_a_character_which_stays_there_on_the_ground() {
    let mut play = Stage::floored().walker(at(0.0, 0.02, 0.0), v(5.0, 0.0, 0.0)).start();
    play.act(5, hang(3.0, v(0.0, 1.0, 0.0)));
    for _ in 0..120 {
        play.run(1);
        assert!(play.world.character(play.ids[0]).unwrap().is_grounded());
    }
    near(play.place(0).x, 2.835, 0.02);
    play.act(60, |sim, ids| sim.set::<Walker>(ids[0], &Vec3::ZERO));
    near(play.place(0).x, 2.835, 0.05);
}

#[test]
fn a_character_tows_a_crate_and_is_dragged_by_a_heavy_one() {
    let tie = |sim: &mut Sim, ids: &[ObjectId]| {
        let ends = [Anchor::on(ids[0], v(0.0, 0.5, 0.0)), centre(ids[1])];
        sim.set_tether(ids[0], Some(Tether::rope(ends, fx(3.0))))
    };
    let mut stage = Stage::floored();
    stage
        .walker(at(0.0, 0.02, 0.0), v(3.0, 0.0, 0.0))
        .body(weighing(20.0, cube()), at(-2.0, 0.5, 0.0));
    let mut play = stage.start();
    near(play.act(180, tie).body(1).velocity().x, 3.0, 0.1);
    near(play.place(0).x - play.place(1).x, 3.0, 0.02);

    let mut stage = Stage::floored();
    stage.walker(at(0.0, 0.02, 0.0), Vec3::ZERO);
    stage.body(
        with(cube(), |it| (it.mass, it.friction) = (fx(20_000.0), Fx::ZERO)),
        at(2.0, 0.5, 0.0),
    );
    let mut play = stage.moving(v(5.0, 0.0, 0.0), Vec3::ZERO).start();
    near(play.act(120, tie).place(0).x, 8.9, 0.2);
}
