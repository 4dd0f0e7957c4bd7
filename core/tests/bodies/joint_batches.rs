//! Hinges, ball joints and fixed joints are solved in batches, while their numbers fit 32 bits.

use lockstride::math::{Fx, Pose, Rng, Vec3};
use lockstride::world::*;

use crate::stage::*;

const LINKS: usize = 3;

/// Chains that hang from the world, 10 m apart. `change` sees each joint.
fn chains(seeds: &[u64], kinds: &[JointKind], change: fn(Joint) -> Joint) -> Play {
    let (mut stage, mut joints) = (Stage::default(), Vec::new());
    for &seed in seeds {
        let (mut dice, z) = (Rng::new(seed), 10.0 * seed as f64);
        for link in 0..LINKS {
            let body = weighing(float(dice.range_fx(Fx::ONE, fx(4.0))), block(0.5, 0.3, 0.2));
            stage
                .body(body, at(0.6 * link as f64, 0.0, z))
                .moving(dice.direction(), dice.direction());
            let kind = kinds[dice.below(kinds.len() as u64) as usize];
            let mut joint = Joint::new(kind, ObjectId::NONE, ObjectId::NONE).at(v(-0.3, 0.0, 0.0));
            if kind != JointKind::Fixed {
                joint.axis = dice.direction();
                joint = joint.with_limits(fx(-0.3), fx(0.2)).with_motor(fx(0.5), fx(0.2));
            }
            joint.swing_limit = (kind == JointKind::Ball).then(|| fx(0.4));
            joints.push(change(joint).with_key(1));
        }
    }
    let mut play = stage.start();
    play.act(1, move |sim, ids| {
        for (index, mut joint) in joints.iter().copied().enumerate() {
            joint.object = ids[index];
            joint.connected = if index % LINKS == 0 { ObjectId::NONE } else { ids[index - 1] };
            sim.create_joint(joint)?;
        }
        Ok(())
    });
    play
}

#[test]
fn a_batch_agrees_with_the_general_solver() {
    // A joint with a spring is never in a batch, and this one is too weak to matter.
    let sprung = |joint: Joint| joint.with_spring(fx(0.0101), Fx::ZERO, Fx::ZERO);
    let (seeds, kinds) = ([1, 2, 3, 4, 5, 6], [JointKind::Hinge, JointKind::Ball]);
    let [mut batched, mut general] = [|it| it, sprung].map(|change| chains(&seeds, &kinds, change));
    for _ in 0..30 {
        let plays = [&*batched.run(1), &*general.run(1)];
        for index in 0..seeds.len() * LINKS {
            let [a, b] =
                plays.map(|it| it.world.joint_status(JointId::of(it.ids[index], 1)).unwrap());
            near(a.frame.position.distance(b.frame.position), 0.0, 0.002);
            near(a.position - b.position, 0.0, 0.005);
        }
    }
    assert_ne!(batched.pose(LINKS - 1), general.pose(LINKS - 1), "both took one path");
    assert!(batched.place(LINKS - 1).y < fx(-0.1), "the chain never swung");
}

#[test]
fn a_chain_moves_the_same_whatever_shares_its_batches() {
    let kinds = [JointKind::Hinge, JointKind::Ball, JointKind::Fixed];
    let seeds: Vec<u64> = (1..20).collect();
    let mut together = chains(&seeds, &kinds, |it| it);
    together.run(40);
    for (place, &seed) in seeds.iter().enumerate().step_by(3) {
        let mut alone = chains(&[seed], &kinds, |it| it);
        alone.run(40);
        for link in 0..LINKS {
            assert_eq!(alone.pose(link), together.pose(place * LINKS + link), "seed {seed}");
        }
    }
}

#[test]
fn a_blow_beyond_a_batchs_range_keeps_the_momentum_and_the_joint() {
    for kind in [JointKind::Hinge, JointKind::Ball, JointKind::Fixed] {
        for speed in [20.0, 70.0, 150.0, 450.0] {
            let mut stage = Stage::weightless();
            let mut play =
                stage.body(cube(), Pose::IDENTITY).body(cube(), at(1.2, 0.0, 0.0)).start();
            let id = play.join(Joint::new(kind, play.ids[1], play.ids[0]).at(v(-0.6, 0.0, 0.0)));
            play.act(1, move |sim, ids| sim.set_body_velocity(ids[1], Vec3::RIGHT * fx(speed)))
                .run(20);
            for body in 0..2 {
                near(play.body(body).velocity().distance(v(speed / 2.0, 0.0, 0.0)), 0.0, 0.01);
            }
            let status = play.world.joint_status(id).unwrap();
            near(status.frame.position.distance(status.connected_frame.position), 0.0, 0.001);
        }
    }
}
