//! The playground's joints: in a prefab, in a level and during a tick.

use lockstride::collision::LevelBuilder;
use lockstride::math::{Fx, Pose, Vec3};
use lockstride::world::*;
use support::shorthand::vec3;

use crate::fuzz_input::FuzzInput;

const KINDS: [JointKind; 7] = {
    use JointKind::*;
    [Fixed, Hinge, Slider, Ball, Distance, Wheel, Filter]
};

/// A joint whose kind and options come from `bits`, and its numbers from `push`. It is valid unless
/// `push` is long.
fn any_joint([object, connected]: [ObjectId; 2], bits: u64, push: Vec3) -> Joint {
    let kind = KINDS[(bits % 7) as usize];
    let has = |bit: u32| bits >> (8 + bit) & 1 != 0 && kind != JointKind::Filter;
    let mut joint = Joint::new(kind, object, connected).at(push);
    joint.connected_anchor = has(0).then_some(push / 2);
    joint.break_force = has(1).then(|| push.length() * 2000 + Fx::ONE);
    joint.collide_connected = has(2);
    joint.swing_limit = (has(3) && kind == JointKind::Ball).then(|| push.z.abs());
    if kind != JointKind::Fixed {
        let least = if kind == JointKind::Distance { Fx::ZERO } else { -push.x.abs() };
        let spring =
            JointSpring { hertz: Fx::ONE + push.y.abs() * 9, damping: push.z.abs(), target: least };
        joint.limits = has(4).then(|| [least, push.y.abs()]);
        joint.motor =
            has(5).then(|| JointMotor { speed: push.x * 9, max_force: push.length() * 500 });
        joint.spring = has(6).then_some(spring);
    }
    joint
}

/// Gives a prefab a child on a joint, and perhaps a joint to the world.
pub(super) fn with_family(prefab: Prefab, child: &str, input: &mut FuzzInput) -> Prefab {
    let (root, push) = (ObjectId::ROOT, vec3(input.point(1.0)));
    let joint = any_joint([root.child(child), root], input.any(), push);
    let prefab = prefab.child(child, PrefabId::named(child), Pose::at(push)).joint(joint);
    match input.below(4) {
        3 => prefab.joint(any_joint([root, ObjectId::NONE], input.any(), push)),
        _ => prefab,
    }
}

/// Ties some placements to the one before, or the first to the world.
pub(super) fn add_to_level(level: &mut LevelBuilder, placements: usize, input: &mut FuzzInput) {
    for index in (0..placements as u32).step_by(3) {
        let before = index.checked_sub(1).map_or(ObjectId::NONE, ObjectId::of_placement);
        let ends = [ObjectId::of_placement(index), before];
        level.add_joint(any_joint(ends, input.any(), vec3(input.point(1.0)))).unwrap();
    }
}

/// One call on the joints of the object `id`.
pub(super) fn act(id: ObjectId, push: Vec3, seen: &mut u64, sim: &mut Sim) -> Outcome {
    let bits = sim.random().next_u64();
    let other = sim.objects().nth((bits >> 32) as usize % 16).unwrap_or_default();
    let known = sim.joints(id).last().unwrap_or_default();
    match bits >> 61 {
        0..3 if sim.all_joints().count() < 24 => {
            sim.create_joint(any_joint([id, other], bits, push).with_key(bits >> 59 & 1))?;
        }
        3 => sim.update_joint(known, |joint| {
            let kind = KINDS.iter().position(|&kind| kind == joint.kind).unwrap_or(0) as u64;
            let changed = any_joint([joint.object, joint.connected], (bits >> 16) * 7 + kind, push);
            *joint = changed.with_key(joint.key);
            joint.steering = if joint.kind == JointKind::Wheel { push.y } else { Fx::ZERO };
        })?,
        4 => _ = sim.delete_joint(known),
        5 => sim.ignore_collision(id, other, bits & 1 != 0)?,
        _ => {
            let status = sim.joint_status(known);
            *seen ^= status.map_or(0, |it| (it.force.y + it.position + it.frame.position.x).raw())
                as u64;
            *seen ^= sim.children(sim.parent(id)).count() as u64;
        }
    }
    Ok(())
}
