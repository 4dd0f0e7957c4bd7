//! Hitboxes, and the calls that pose them and query the past.

use lockstride::collision::{Filter, Hit, QueryShape};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::{Hitbox, ObjectId, Outcome, Prefab, RewindMode, Sim};
use support::shorthand::{fx, vec3};

use crate::fuzz_input::FuzzInput;

/// Gives a prefab up to three hitboxes, and perhaps a mode.
pub(super) fn with_hitboxes(mut prefab: Prefab, input: &mut FuzzInput) -> Prefab {
    for tag in 0..input.pick(&[2, 0, 1, 3]) {
        let pose = Pose::new(vec3(input.point(1.0)), Quat::from_euler(vec3(input.point(3.0))));
        let size = vec3([(); 3].map(|()| input.size(1.0))).max(Vec3::splat(fx(0.01)));
        prefab = prefab.hitbox(match input.below(3) {
            0 => Hitbox::sphere(tag, pose.position, size.x),
            1 => Hitbox::capsule(tag, pose, size.x / 2, size.x + size.y),
            _ => Hitbox::cuboid(tag, pose, size),
        });
    }
    let modes =
        [None, Some(RewindMode::Verified), Some(RewindMode::Predicted), Some(RewindMode::Off)];
    input.pick(&modes).into_iter().fold(prefab, Prefab::rewind)
}

/// Changes the object's hitboxes, or shoots at it as its owner or the last player saw the world.
pub(super) fn act(id: ObjectId, push: Vec3, seen: &mut u64, sim: &mut Sim) -> Outcome {
    let (index, choice) = ((*seen % 3) as u32, (*seen / 3).wrapping_add(sim.tick()) % 12);
    let pose = Pose::new(push, Quat::from_euler(push));
    let player = if index == 0 { sim.owner(id) } else { sim.players().last().unwrap_or_default() };
    match choice {
        0 | 1 => return sim.set_hitbox_pose(id, index, (push.x > Fx::ZERO).then_some(pose)),
        2 => return sim.set_hitbox_enabled(id, index, push.x > -Fx::HALF),
        3 => return sim.set_hitboxes_enabled(id, push.x > -Fx::HALF),
        _ => {}
    }
    let (world, mut hits) = (sim.rewind(player), Vec::new());
    let start = world.pose(id).map_or(Vec3::ZERO, |it| it.position) - push;
    let cuboid = QueryShape::cuboid(Pose { position: start, ..pose }, push.abs());
    match choice % 4 {
        0 => hits.extend(world.cast_ray(start, push, Fx::from_int(9), Filter::ALL)),
        1 => world.cast_all(&cuboid, push, Fx::from_int(9), Filter::ALL, &mut hits),
        2 => world.overlap(&cuboid, Filter::ALL.with_triggers(), &mut hits),
        _ => world.overlap(&QueryShape::sphere(start, push.length()), Filter::ALL, &mut hits),
    }
    let of_hit = |hit: Hit| (hit.distance + hit.normal.y + hit.point.z).raw() as u64 ^ hit.tag;
    let boxes = world.hitboxes(id).map(|it| it.pose.position.y.raw() as u64);
    hits.into_iter().map(of_hit).chain(boxes).for_each(|bits| *seen = seen.rotate_left(7) ^ bits);
    Ok(())
}
