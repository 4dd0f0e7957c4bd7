//! Forces, velocities and settings of bodies.

use alloc::sync::Arc;

use super::context::Sim;
use crate::body::{Body, BodyGeometry, BodySettings, ForceMode, PlacedBody};
use crate::character::SettingError;
use crate::math::{Fx, Vec3};
use crate::schema::ObjectId;
use crate::world::game::{BodyPart, COLLIDER_OFF, Outcome, SimError};
use crate::world::state::{Entry, key_of};

impl Sim<'_> {
    /// Pushes an object's body at its centre of mass. A force or an acceleration acts for one tick.
    pub fn add_force(&mut self, id: ObjectId, force: Vec3, mode: ForceMode) -> Outcome {
        self.change_body(id, |body| body.add_force(force, mode))
    }

    /// [`add_force`](Self::add_force) at a point of the world, which also turns the body.
    pub fn add_force_at(
        &mut self,
        id: ObjectId,
        force: Vec3,
        point: Vec3,
        mode: ForceMode,
    ) -> Outcome {
        let placed = self.place_body(id)?;
        self.change_body(id, |body| body.add_force_at((force, point), mode, &placed))
    }

    /// Turns an object's body about the world's axes.
    pub fn add_torque(&mut self, id: ObjectId, torque: Vec3, mode: ForceMode) -> Outcome {
        let placed = self.place_body(id)?;
        self.change_body(id, |body| body.add_torque(torque, mode, &placed))
    }

    /// Replaces the velocity of the centre of mass of an object's body.
    pub fn set_body_velocity(&mut self, id: ObjectId, velocity: Vec3) -> Outcome {
        self.change_body(id, |body| body.set_velocity(velocity))
    }

    /// Replaces the angular velocity of an object's body, in rad/s about the world's axes.
    pub fn set_body_angular_velocity(&mut self, id: ObjectId, velocity: Vec3) -> Outcome {
        self.change_body(id, |body| body.set_angular_velocity(velocity))
    }

    /// Changes the settings of an object's body, but for its shape and surface, which must stay as
    /// they are. A new scale resizes it about its origin, at once. A refusal changes nothing.
    pub fn set_body_settings(&mut self, id: ObjectId, settings: &BodySettings) -> Outcome {
        let (entry, game) = (self.entry(id)?, self.game);
        let mut changed = self.change_body(id, |body| *body)?;
        let before = changed.settings();
        let refusal = |name, value| SettingError { name, allowed: "the prefab's", value };
        if settings.shape != before.shape {
            return Err(refusal("shape", settings.shape.size().y).into());
        } else if settings.surface != before.surface {
            return Err(refusal("surface", Fx::from_int(settings.surface.layer.into())).into());
        }
        settings.check()?;
        let part = game.prefabs[usize::from(entry.prefab)].parts.body.as_ref();
        let part = part.ok_or(SimError::Lacks(id, "body"))?;
        changed.set_settings(settings, &*self.find_geometry(entry, part, settings.scale)?)?;
        if (settings.scale, settings.mask) == (before.scale, before.mask) {
            return self.change_body(id, |body| *body = changed);
        }
        // A move that is already asked for is made at the old size, and with the old mask.
        self.flush_collider_moves();
        self.change_body(id, |body| *body = changed)?;
        self.replace_parts(entry);
        if settings.scale != before.scale {
            self.track_appearance(entry, COLLIDER_OFF);
        }
        Ok(())
    }

    /// [`set_body_settings`](Self::set_body_settings) with only a new
    /// [`scale`](BodySettings::scale).
    pub fn set_body_scale(&mut self, id: ObjectId, scale: Vec3) -> Outcome {
        let settings = self.change_body(id, |body| body.settings())?;
        self.set_body_settings(id, &BodySettings { scale, ..settings })
    }

    /// Wakes an object's body, and all that fell asleep with it. Any change to a body does.
    pub fn wake_body(&mut self, id: ObjectId) -> Outcome {
        self.change_body(id, Body::wake)
    }

    /// Also sees that the state has it.
    fn find_geometry(
        &mut self,
        entry: Entry,
        part: &BodyPart,
        scale: Vec3,
    ) -> Result<Arc<BodyGeometry>, SettingError> {
        let Some(key) = key_of(entry, scale, part) else { return Ok(part.geometry.clone()) };
        let (tick, recent) = (self.tick(), &mut self.scratch.recent_scales);
        let known = self.state.scaled_bodies.get(key).or_else(|| recent.get(key)).cloned();
        let geometry = known.map_or_else(|| part.geometry_at(scale), Ok)?;
        recent.keep(key, &geometry, tick);
        self.state.scaled_bodies.keep(key, &geometry, tick);
        Ok(geometry)
    }

    fn place_body(&self, id: ObjectId) -> Result<PlacedBody, SimError> {
        Ok(self.placed_body(self.entry(id)?).ok_or(SimError::Lacks(id, "body"))?.0)
    }

    fn change_body<R>(
        &mut self,
        id: ObjectId,
        change: impl FnOnce(&mut Body) -> R,
    ) -> Result<R, SimError> {
        let entry = self.entry(id)?;
        let body = self.state.body_mut(entry).ok_or(SimError::Lacks(id, "body"))?;
        let before = *body;
        let result = change(body);
        if *body != before {
            body.wake();
        }
        Ok(result)
    }
}
