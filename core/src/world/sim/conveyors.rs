//! Running, stopping and reversing conveyors.

use super::context::Sim;
use crate::character::advance_conveyors;
use crate::collision::MAX_SURFACE_VELOCITY_SCALE;
use crate::math::Fx;
use crate::schema::ObjectId;
use crate::world::game::{Outcome, SimError};
use crate::world::state::Group;

impl Sim<'_> {
    /// Multiplies the [surface velocity](crate::collision::Material::surface_velocity) of an object's
    /// collider from now on, by up to 10 either way. Zero stops the belt and -1 reverses it.
    pub fn set_surface_velocity_scale(&mut self, id: ObjectId, scale: Fx) -> Outcome {
        let entry = self.entry(id)?;
        let offset = self.prefab_type(entry).parts.conveyor;
        let offset = offset.ok_or(SimError::Lacks(id, "collider with a surface velocity"))?;
        let scale = scale.clamp(-MAX_SURFACE_VELOCITY_SCALE, MAX_SURFACE_VELOCITY_SCALE);
        if *self.objects.part::<Fx>(entry, offset) != scale {
            *self.state.objects.part_mut(entry, offset) = scale;
            self.flush_collider_moves();
            self.disturb_around(entry);
        }
        Ok(())
    }

    /// Has the belts carry the characters through this tick.
    #[inline(never)]
    pub(crate) fn run_conveyors(&mut self) {
        self.flush_collider_moves();
        // Only this phase reads the space's scales, so neither a restore nor an undo need keep them.
        for entry in self.state.objects.entries_of(Group::Conveyors) {
            if let Some(offset) = self.state.prefab_type(entry).parts.conveyor {
                let scale = *self.state.objects.part(entry, offset);
                self.space.set_surface_velocity_scale(entry.id.raw(), scale);
            }
        }
        let delta = self.game.delta;
        self.carry_characters(|space, crowd| advance_conveyors(space, crowd, delta));
    }
}
