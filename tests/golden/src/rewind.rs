//! Rewound queries against a target that turns, crouches and poses a hitbox behind a moving door.

use lockstride::character::{CharacterSettings, Stance};
use lockstride::collision::{Collider, ColliderId, Filter, QueryShape, Shape, Surface};
use lockstride::math::{Fx, Pose, Quat, Rng, Vec3};
use lockstride::world::*;

use crate::Result;
use crate::case::{Case, Digest, Named, cm};
use crate::game::{Mover, place};
use crate::terrain::floor;

pub(crate) const CASES: &[Named] = &[("rewind/range", range)];

const SHOOTER: PlayerId = PlayerId::from_seat(0);

lockstride::schema! {
    struct Target;
    struct Wounds { by_tag: [u32; 4], sum: Vec3 }
}

/// Moves, and then has the player shoot at each of its hitboxes.
impl Behaviour for Target {
    type State = Wounds;
    type Input = ();

    fn simulate(&self, _: &(), wounds: &mut Wounds, sim: &mut Sim) -> Outcome {
        let (me, tick) = (sim.id(), sim.tick() as i32);
        let stance = if tick % 50 < 35 { Stance::Standing } else { Stance::Crouching };
        sim.update_character(me, |it| it.set_stance(stance))?;
        sim.move_character(me, cm(if tick % 60 < 30 { 8 } else { -8 }, -1, 0))?;
        sim.set_rotation(me, Quat::from_yaw_degrees(Fx::from_int(7 * tick)))?;
        let tilt = Quat::from_euler_degrees(Vec3::RIGHT * 11 * tick);
        sim.set_hitbox_pose(me, 2, (tick % 40 < 25).then(|| Pose::new(cm(60, 100, 0), tilt)))?;

        let (seen, eye, mut hits) = (sim.rewind(SHOOTER), cm(0, 170, -1500), Vec::new());
        for hitbox in seen.hitboxes(me) {
            let (centre, reach) = (hitbox.pose.position, Fx::from_int(50));
            seen.overlap(&QueryShape::sphere(centre, Fx::HALF), Filter::ALL, &mut hits);
            wounds.sum += hits.iter().fold(Vec3::ZERO, |sum, hit| sum + hit.point);
            if let Some(hit) = seen.cast_ray(eye, centre - eye, reach, Filter::ALL) {
                let is_hitbox = matches!(hit.collider, ColliderId::Hitbox(_));
                wounds.by_tag[if is_hitbox { hit.tag as usize } else { 3 }] += 1;
                wounds.sum += hit.point + hit.normal;
            }
        }
        Ok(())
    }
}

fn range() -> Result<Case> {
    let mut level = floor(Vec3::ZERO)?;
    place(&mut level, "target", Pose::at(cm(0, 2, 0)))?;
    place(&mut level, "door", Pose::at(cm(-100, 150, -500)))?;
    let metres = |centimetres| Fx::from_ratio(centimetres, 100);
    let target = (Prefab::new("target").character(CharacterSettings::default()))
        .hitbox(Hitbox::sphere(0, cm(0, 185, 0), metres(15)))
        .hitbox(Hitbox::capsule(1, Pose::at(cm(0, 85, 0)), metres(30), metres(170)))
        .hitbox(Hitbox::cuboid(2, Pose::at(cm(50, 60, 0)), cm(10, 120, 50)));
    let door = Collider::new(&Shape::cuboid(cm(60, 300, 10))?, Surface::default())?;
    let slide =
        Mover { reverse_ticks: 45, velocity: Vec3::RIGHT * 4, spin_degrees: Fx::from_int(50) };
    let mut game = GameBuilder::new();
    game.prefab(target.with(Target, Wounds::default()));
    let game = game
        .prefab(Prefab::new("door").collider(door).with(slide, ()))
        .level(level.build())
        .build()?;

    let (mut world, mut digest, mut rng) = (World::new(&game, 1)?, Digest::default(), Rng::new(2));
    for _ in 0..150 {
        let mut input = TickInput::new(&game);
        input.join(SHOOTER, false, &[]);
        input.set_view_lag(SHOOTER, Fx::ONE, rng.next_fx() * 35);
        world.step(&input)?;
        digest.words(&[world.hash()]);
    }
    let wounds =
        world.single::<Target>().and_then(|id| world.get::<Target>(id)).ok_or("it is gone")?;
    let [head, body, shield, door] = wounds.by_tag;
    digest.finish(format!(
        "shots hit the head {head} times, the body {body}, the shield {shield} and the door {door}"
    ))
}
