//! Every change that a callback can make to the world.

use lockstride::body::{BodyShape, ForceMode, Locks};
use lockstride::character::{MotorInput, Stance};
use lockstride::collision::{Filter, Hit, QueryShape};
use lockstride::math::{Fx, Pose, Quat, Vec3};
use lockstride::world::{Anchor, ObjectId, Outcome, PrefabId, Sim, Tether};

use super::PREFABS;
use super::behaviours::Noise;

const MAX_OBJECTS: usize = 20;
/// The kind of action that ties or unties a tether. The top three bits of any kind are its options.
pub(super) const TIE: u8 = 30;

pub(super) fn create(prefab: u8, position: Vec3, sim: &mut Sim) -> Option<ObjectId> {
    let prefab = PrefabId::named(PREFABS[usize::from(prefab) % PREFABS.len()]);
    let has_room = sim.objects().count() < MAX_OBJECTS;
    has_room.then(|| sim.create(prefab, Pose::at(position)).ok())?
}

pub(super) struct Action {
    pub(super) kind: u8,
    pub(super) target: ObjectId,
    /// Whatever vector it needs: a few metres at most.
    pub(super) push: Vec3,
}

impl Action {
    /// A refusal, as of a part that the target lacks, goes into the digest.
    pub(super) fn apply(&self, seen: &mut u64, sim: &mut Sim) {
        let is_refused = self.attempt(seen, sim).is_err();
        *seen = seen.rotate_left(1) ^ u64::from(is_refused);
    }

    fn attempt(&self, seen: &mut u64, sim: &mut Sim) -> Outcome {
        let Self { kind, target: id, push } = *self;
        let Some(Pose { position, .. }) = sim.pose(id) else { return Ok(()) };
        let (is_on, turn) = (kind & 0xc0 != 0, Quat::from_euler_degrees(push * 45));
        let modes = [
            ForceMode::Force,
            ForceMode::Acceleration,
            ForceMode::Impulse,
            ForceMode::VelocityChange,
        ];
        let mode = modes[usize::from(kind / 64)];
        let filter = sim.others().with_triggers();
        let mut note = |hit: Option<Hit>| {
            let bits = hit.map_or(0, |hit| (hit.distance + hit.normal.y + hit.point.z).raw());
            *seen = seen.rotate_left(7) ^ bits as u64;
        };
        match kind % 32 {
            5 | 12 | 21 | 24 if kind & 0x20 != 0 => super::joints::act(id, push, seen, sim)?,
            4 | 13 | 22 | 26 if kind & 0x20 != 0 => super::hitboxes::act(id, push, seen, sim)?,
            0 | 1 => _ = create(kind / 32 + kind % 2 * 8, push * 3, sim),
            2 if is_on => _ = sim.delete(id),
            3 => sim.teleport(id, Pose::new(push * 3, turn))?,
            4 | 5 => sim.set_position(id, position + push)?,
            6 if kind & 0x20 != 0 => sim.set_surface_velocity_scale(id, push.x)?,
            6 => sim.set_rotation(id, turn)?,
            7 => sim.set_collider_enabled(id, is_on)?,
            8 => sim.set_trigger_enabled(id, is_on)?,
            9 => sim.set_level_collider_enabled(u32::from(kind / 32 % 2), is_on)?,
            10 if !is_on => sim.load_level(u32::from(kind / 32))?,
            11 => sim.set_owner(id, sim.players().last().filter(|_| is_on).unwrap_or_default())?,
            12 => sim.raise(&Noise { seen: *seen })?,
            13 => _ = sim.move_character(id, push)?,
            14 => _ = sim.step_motor(id, &MotorInput::new(push, is_on))?,
            15 => sim.update_motor(id, |motor| motor.add_impulse(push * 8))?,
            16 => sim.update_motor(id, |motor| motor.set_gravity_scale(push.x))?,
            17 if is_on => sim.update_character(id, |it| it.drop_through())?,
            17 => sim.update_character(id, |it| it.set_stance(Stance::Prone))?,
            18 => sim.update_character(id, |it| it.set_height(push.length() * 3))??,
            19 => sim.update_character(id, |it| it.set_up(push))??,
            20 => sim.update_character(id, |it| {
                let mut settings = it.settings();
                settings.radius = (Fx::ONE + push.x.abs()) / 4;
                it.set_settings(&settings)
            })??,
            21 => note(sim.space().cast_ray(position, push, Fx::from_int(9), filter)),
            22 => {
                let (ends, radius) = ([position, position + Vec3::UP], push.y.abs());
                note(sim.space().cast_capsule(ends, radius, push, Fx::from_int(4), filter));
            }
            23 if kind & 0x20 != 0 => {
                let pose = Pose::new(position, Quat::from_euler(push));
                let (cuboid, mut hits) = (QueryShape::cuboid(pose, push.abs()), Vec::new());
                if is_on {
                    sim.space().cast_all(&cuboid, push, Fx::from_int(9), filter, &mut hits);
                } else {
                    sim.space().overlap(&cuboid, filter, &mut hits);
                }
                hits.into_iter().map(Some).for_each(note);
            }
            23 => note(sim.space().closest_point(position + push, Fx::from_int(4), Filter::ALL)),
            24 => {
                let mut hits = Vec::new();
                sim.space().overlap_sphere(position, push.length(), filter, &mut hits);
                hits.into_iter().map(Some).for_each(note);
            }
            25 => sim.add_force_at(id, push * 9, position + Vec3::RIGHT, mode)?,
            26 => sim.add_torque(id, push * 9, mode)?,
            27 => sim.set_body_velocity(id, push * i32::from(kind / 4))?,
            28 if is_on => sim.set_body_angular_velocity(id, push * 20)?,
            28 if kind & 0x20 != 0 => sim.set_body_scale(id, push.abs() / 2)?,
            28 => sim.wake_body(id)?,
            29 => {
                let mut settings = sim.body(id).map(|body| body.settings()).unwrap_or_default();
                settings.locks = Locks::from_bits(u32::from(kind / 32) * 9).unwrap_or_default();
                (settings.gravity_scale, settings.drag) = (push.y, push.z.abs());
                if !is_on {
                    settings.shape = BodyShape::Cuboid { size: push.abs() };
                }
                sim.set_body_settings(id, &settings)?;
            }
            TIE => {
                let ends = [Anchor::on(id, push / 4), Anchor::on(sim.id(), Vec3::ZERO)];
                let ends = if kind & 0x20 == 0 { ends } else { [ends[0], Anchor::fixed(push)] };
                let tie = if kind & 0x40 == 0 { Tether::rope } else { Tether::rod };
                sim.set_tether(sim.id(), is_on.then(|| tie(ends, push.length() * 2)))?;
            }
            31 => {
                let impulses = sim.contacts(id).map(|contact| contact.impulse);
                let sum = impulses.fold(sim.tether_tension(id).unwrap_or_default(), |a, b| a + b);
                let points = sim.contact_points_of(id).map(|it| it.impulse + it.point.y);
                *seen ^= points.fold(sum, |a, b| a + b).raw() as u64;
                let pairs = sim.objects_in_trigger(id).chain(sim.triggers_containing(id));
                pairs.for_each(|other| *seen = seen.rotate_left(1) ^ other.raw());
            }
            _ => {}
        }
        Ok(())
    }
}
