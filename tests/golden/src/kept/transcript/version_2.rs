//! What only version 2 of the formats can hold. It prints nothing for an older file.

use lockstride::math::Vec3;
use lockstride::world::{ObjectId, Snapshot};

use super::{list, number, numbers, pose, surface, vector};
use crate::kept::games::caravan::{Trader, Ware};

pub(super) fn parts(world: &Snapshot, id: ObjectId) -> Vec<String> {
    let parent = Some(world.parent(id)).filter(|it| !it.is_none());
    let scale = world.body(id).map(|it| it.settings().scale).filter(|&it| it != Vec3::ONE);
    let mut lines = Vec::new();
    lines.extend(parent.map(|it| format!("child of {:016x}", it.raw())));
    lines.extend(scale.map(|it| format!("scale {}", vector(it))));
    lines.extend(world.joints(id).filter_map(|joint_id| {
        let (it, status) = world.joint(joint_id).zip(world.joint_status(joint_id))?;
        let settings = [
            it.limits.map(|limits| format!("limits {}", numbers(&limits))),
            it.swing_limit.map(|limit| format!("swing {}", number(limit))),
            it.motor.map(|it| format!("motor {}", numbers(&[it.speed, it.max_force]))),
            it.spring.map(|it| format!("spring {}", numbers(&[it.hertz, it.damping, it.target]))),
            it.break_force.map(|force| format!("breaks at {}", number(force))),
        ];
        (it.object == id).then(|| {
            format!(
                "joint {:016x}, key {}: {:?} to {:016x} at {}, axis {}; [{}]; force {}",
                joint_id.raw(),
                it.key,
                it.kind,
                it.connected.raw(),
                vector(it.connected_anchor.unwrap_or_default()),
                vector(it.axis),
                list(settings.into_iter().flatten()),
                vector(status.force),
            )
        })
    }));
    let hitboxes = world.hitboxes(id);
    lines.extend(hitboxes.map(|it| format!("hitbox: {}; {}", pose(it.pose), surface(it.surface))));
    lines.extend(world.get::<Trader>(id).map(|it| {
        format!(
            "Trader: wares [{}]; last [{}]; spent [{}]",
            list(it.wares.iter().map(ware)),
            list(it.last.iter().map(ware)),
            list(it.spent.iter().map(|(name, sum)| format!("{name} {sum}"))),
        )
    }));
    lines
}

pub(super) fn ware(it: &Ware) -> String {
    format!("{} ({})", it.name, list(it.marks.iter()))
}
