//! Large worlds
//!
//! A client simulates each tick about ten times. It can limit that to what is near its players, and
//! keep within a budget of time. Neither can cause a desync, so machines may differ.
//!
//! ```c
//! lks_session_set_prediction_radius(session, LKS_FX(30), &error);
//! lks_session_set_prefab_prediction(session, ball, LKS_PREDICT_ALWAYS, &error);
//! lks_session_set_frame_budget(session, 8000, &error);
//! ```

use lockstride::math::Fx;
use lockstride::net::PredictionMode;
use lockstride::world::{ObjectId, PrefabId};

use crate::boundary::calling::LksBool;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Failure, Out, guard};
use crate::math::fx::LksFx;
use crate::session::handle::{LksSession, lock};
use crate::world::ids::{LksObjectId, LksPrefabId};

/// When a client predicts the objects of a prefab: one of the `LKS_PREDICT_` constants. In every mode
/// it predicts those that a local player owns, and those that touch or are joined to a predicted object.
pub type LksPredictionMode = u32;

/// The default: within the prediction radius, or anywhere if there is none. Targets that rewind to
/// the predicted time are predicted anywhere, since shots would miss them otherwise.
pub const LKS_PREDICT_NEAR: LksPredictionMode = 0;
/// At any distance: for a ball that all watch, or an object whose place means nothing.
pub const LKS_PREDICT_ALWAYS: LksPredictionMode = 1;
/// At no distance: for debris, or a crowd that is dear to simulate.
pub const LKS_PREDICT_ON_CONTACT: LksPredictionMode = 2;

/// Has a client predict only what is within this many metres of its players, or everything with 0.
/// The rest is culled: simulated only on verified ticks, and drawn from those. Too small, and players
/// run into objects that are drawn late.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_set_prediction_radius(
    session: *mut LksSession,
    radius: LksFx,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.set_prediction_radius(Fx::from_raw(radius))?))
}

/// Says when a client predicts the objects of one prefab.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_set_prefab_prediction(
    session: *mut LksSession,
    prefab: LksPrefabId,
    mode: LksPredictionMode,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let mode = match mode {
            LKS_PREDICT_NEAR => PredictionMode::Near,
            LKS_PREDICT_ALWAYS => PredictionMode::Always,
            LKS_PREDICT_ON_CONTACT => PredictionMode::OnContact,
            _ => {
                return Err(Failure::invalid(format_args!("{mode} is not an `LksPredictionMode`")));
            }
        };
        Ok(lock(session)?.set_prefab_prediction(PrefabId::from_raw(prefab), mode)?)
    })
}

/// Gives whether the predicted ticks have skipped the object, so that it is still as the verified tick
/// left it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_is_culled(
    session: *const LksSession,
    object: LksObjectId,
    is_culled: *mut LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let out = Out::new(is_culled, "is_culled")?;
        out.set(lock(session)?.is_culled(ObjectId::from_raw(object)).into())
    })
}

/// Has a client keep each update within this time, or stops with 0. While its rollbacks would take
/// longer, it adds input delay, up to `max_input_delay_us`, and beyond that shrinks its prediction
/// radius.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_session_set_frame_budget(
    session: *mut LksSession,
    budget_us: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Ok(lock(session)?.set_frame_budget(budget_us)?))
}
