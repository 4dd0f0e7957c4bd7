//! The calls that limit what a client's prediction costs.

use super::Session;
use crate::character::SettingError;
use crate::math::Fx;
use crate::net::{PredictionMode, SessionError};
use crate::world::{ObjectId, PrefabId};

impl Session {
    /// Has a client predict only what is within this many metres of its players, or everything with
    /// zero. The rest is culled: simulated only on verified ticks, and drawn from those. Too small,
    /// and players run into objects that are drawn late.
    ///
    /// It cannot cause a desync, so machines may differ. An authority simulates everything, and
    /// keeps the setting in case it becomes a client.
    #[doc(alias("prediction culling", "prediction area"))]
    pub fn set_prediction_radius(&mut self, radius: Fx) -> Result<(), SessionError> {
        if radius < Fx::ZERO {
            let error = SettingError { name: "radius", allowed: "zero or more", value: radius };
            return Err(SessionError::Setting(error));
        }
        self.endpoint.scope.radius = radius;
        Ok(())
    }

    /// Says when a client predicts the objects of one prefab.
    pub fn set_prefab_prediction(
        &mut self,
        prefab: PrefabId,
        mode: PredictionMode,
    ) -> Result<(), SessionError> {
        if !self.verified().game().prefab_ids().any(|known| known == prefab) {
            return Err(SessionError::UnknownPrefab(prefab));
        }
        self.endpoint.scope.set_mode(prefab, mode);
        Ok(())
    }

    /// Whether the [predicted](Self::predicted) ticks have skipped the object, so that it is still
    /// as the verified tick left it.
    pub fn is_culled(&self, id: ObjectId) -> bool {
        self.predicted().is_culled(id)
    }

    /// Has a client keep each [`update`](Self::update) within this time, or stops with 0. While its
    /// rollbacks would take longer, it adds input delay, up to
    /// [`max_input_delay_us`](crate::net::SessionSettings::max_input_delay_us), and beyond that
    /// shrinks its [prediction radius](Self::set_prediction_radius). It needs a
    /// [clock](Self::set_clock).
    #[doc(alias("spiral of death", "rollback budget"))]
    pub fn set_frame_budget(&mut self, budget_us: u32) -> Result<(), SessionError> {
        if budget_us > 0 && !self.endpoint.host_clock.is_given() {
            return Err(SessionError::NoClock);
        }
        self.endpoint.budget.set_limit(budget_us);
        Ok(())
    }
}
