//! The view
//!
//! After each update the view says what to draw and where: interpolated between ticks, with
//! corrections smoothed. It never feeds the simulation. `UpdateView` is a loop over
//! `LKS_VIEW_SHOWN`, reading STATE with `lks_view_state`. An object's pose, STATE, events,
//! appearance and disappearance all belong to the `time` at which it is drawn.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use lockstride::view::{Shown, Timeline, View, ViewSettings};
use lockstride::world::{ObjectId, PrefabId, SimError, TickTime};

use crate::boundary::calling::LksBool;
use crate::boundary::scratch::with_scratch;
use crate::boundary::status::{LKS_NOT_FOUND, LksError, LksStatus};
use crate::boundary::{
    Buffer, Failure, Growable, Opaque, Out, Result, guard, read_growable, write_default,
};
use crate::character::controller::LksCharacter;
use crate::character::motor::LksMotor;
use crate::math::fx::{LksFx, fx};
use crate::math::pose::LksPose;
use crate::math::vec3::LksVec3;
use crate::session::handle::{LksSession, lock, with_input_context};
use crate::world::hitboxes::{LksHitbox, LksTickTime};
use crate::world::ids::{LksBehaviourId, LksObjectId, LksPlayerId, LksPrefabId, behaviour_id};
use crate::world::schema::write_struct;

/// One of the `LKS_VIEW_` constants.
pub type LksViewList = u32;

/// Everything to draw on this frame.
pub const LKS_VIEW_SHOWN: LksViewList = 0;
/// What is drawn on this frame and was not on the last.
pub const LKS_VIEW_APPEARED: LksViewList = 1;
/// What was drawn on the last frame, as it was then, and is not on this one.
pub const LKS_VIEW_DISAPPEARED: LksViewList = 2;
/// Those of `LKS_VIEW_SHOWN` that have appeared, or whose pose, scale, owner or STATE may not be as
/// on the last frame. It leaves out what has been at rest for half a second.
pub const LKS_VIEW_CHANGED: LksViewList = 3;

/// Which ticks an object is drawn from: one of the `LKS_TIMELINE_` constants.
pub type LksTimeline = u32;

/// The latest, with corrections smoothed. It is where the local player can touch it.
pub const LKS_TIMELINE_PREDICTED: LksTimeline = 0;
/// Verified ticks only, a little in the past. It is never wrong, and always late.
pub const LKS_TIMELINE_VERIFIED: LksTimeline = 1;
/// Predicted if a local player owns it, and verified otherwise.
pub const LKS_TIMELINE_PREDICTED_IF_OWNED: LksTimeline = 2;
/// The default: whichever makes shots land where they were aimed. A client draws an object from
/// verified ticks if its prefab rewinds to those, unless a local player owns or rides it. All else
/// is predicted, as is everything in a game without hitboxes.
pub const LKS_TIMELINE_AUTOMATIC: LksTimeline = 3;

/// Which STATE of a drawn object to read: one of the `LKS_DRAWN_` constants.
pub type LksDrawnState = u32;

/// That of the tick which is drawn.
pub const LKS_DRAWN_CURRENT: LksDrawnState = 0;
/// The same, with each fixed-point number, axis, angle, vector, rotation and pose outside a
/// collection blended as the object's pose is. Angles and rotations turn the short way round.
pub const LKS_DRAWN_BLENDED: LksDrawnState = 1;
/// That of the tick before, for a blend of your own. In the tick of the object's creation or
/// teleport, it equals the current one.
pub const LKS_DRAWN_PREVIOUS: LksDrawnState = 2;

/// An object as it is drawn: its render state.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksShown {
    /// The object.
    pub id: LksObjectId,
    /// What to draw for it.
    pub prefab: LksPrefabId,
    /// Where to draw it.
    pub pose: LksPose,
    /// The player who controls it, or 0.
    pub owner: LksPlayerId,
    /// Whether that player is on this machine.
    pub is_owner: LksBool,
    /// The time at which it is drawn, or zero if it has disappeared.
    pub time: LksTickTime,
}

/// How an object is shown. Machines may differ.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksViewSettings {
    /// Set by `lks_view_settings_default`.
    pub size: u32,
    /// Which ticks it is drawn from.
    pub timeline: LksTimeline,
    /// In metres; 5 by default. A larger correction snaps. Too low, and the object pops; too high,
    /// and it glides through walls.
    pub snap_distance: LksFx,
    /// The same for a correction of its rotation; 50 by default.
    pub snap_degrees: LksFx,
    /// How long a correction takes to fade; 150,000 by default, and 0 for no smoothing. Too short,
    /// and the object jerks; too long, and it is drawn where it cannot be hit.
    pub fade_us: u32,
    /// On the verified timeline, how long it coasts when ticks stop coming; 0 by default. More
    /// hides longer gaps, and overshoots further.
    pub max_extrapolation_us: u32,
}

// SAFETY: it is `Pod`.
unsafe impl Growable for LksViewSettings {
    const FIRST_SIZE: usize = offset_of!(Self, max_extrapolation_us) + size_of::<u32>();

    fn defaults() -> Self {
        let core = ViewSettings::default();
        Self {
            size: 0,
            timeline: LKS_TIMELINE_AUTOMATIC,
            snap_distance: core.snap_distance.raw(),
            snap_degrees: core.snap_degrees.raw(),
            fade_us: core.fade_us,
            max_extrapolation_us: core.max_extrapolation_us,
        }
    }
}

unsafe fn read_settings(settings: *const LksViewSettings) -> Result<ViewSettings> {
    let (given, mut core) = (read_growable(settings, "settings")?, ViewSettings::default());
    core.timeline = match given.timeline {
        LKS_TIMELINE_PREDICTED => Timeline::Predicted,
        LKS_TIMELINE_VERIFIED => Timeline::Verified,
        LKS_TIMELINE_PREDICTED_IF_OWNED => Timeline::PredictedIfOwned,
        LKS_TIMELINE_AUTOMATIC => Timeline::Automatic,
        other => return Err(Failure::bad_constant("timeline", other)),
    };
    core.snap_distance = fx(given.snap_distance);
    core.snap_degrees = fx(given.snap_degrees);
    core.fade_us = given.fade_us;
    core.max_extrapolation_us = given.max_extrapolation_us;
    Ok(core)
}

impl LksShown {
    fn of(view: &View, shown: &Shown) -> Self {
        Self {
            id: shown.id.raw(),
            prefab: shown.prefab.raw(),
            pose: shown.pose.into(),
            owner: shown.owner.raw(),
            is_owner: shown.is_owner.into(),
            time: view.time(shown.id).unwrap_or_default().into(),
        }
    }
}

unsafe fn with_view<T>(
    session: *const LksSession,
    look: impl FnOnce(&View) -> Result<T>,
) -> Result<T> {
    with_input_context(session, |input| match input {
        Some(input) => look(input.borrow().view()),
        None => look(lock(session)?.view()),
    })
}

/// Lists objects of the view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_list(
    session: *const LksSession,
    list: LksViewList,
    objects: *mut LksShown,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        with_view(session, |view| {
            let buffer = Buffer::new(objects, capacity, count, "objects")?;
            let convert = |shown| LksShown::of(view, shown);
            match list {
                LKS_VIEW_CHANGED => buffer.fill(view.changed().map(convert)),
                LKS_VIEW_SHOWN => buffer.fill(view.shown().map(convert)),
                LKS_VIEW_APPEARED => buffer.fill(view.appeared().iter().map(convert)),
                LKS_VIEW_DISAPPEARED => buffer.fill(view.disappeared().iter().map(convert)),
                other => Err(Failure::bad_constant("list", other)),
            }
        })
    })
}

/// Gives one object; `LKS_NOT_FOUND` if it is not drawn on this frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_get(
    session: *const LksSession,
    object: LksObjectId,
    shown: *mut LksShown,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let id = ObjectId::from_raw(object);
        let found = with_view(session, |view| Ok(view.get(id).map(|it| LksShown::of(view, it))))?;
        Out::new(shown, "shown")?.set(found.ok_or_else(|| not_drawn(id))?)
    })
}

fn not_drawn(id: ObjectId) -> Failure {
    Failure::lazy(LKS_NOT_FOUND, [id.raw(), 0], |f, [object, _]| {
        write!(f, "object {} is not drawn", ObjectId::from_raw(object))
    })
}

/// Explains a read that gave nothing.
fn missing_part(view: &View, id: ObjectId, part: &'static str) -> Failure {
    if view.get(id).is_some() { SimError::Lacks(id, part).into() } else { not_drawn(id) }
}

/// Copies the STATE of an object's behaviour, at the time at which the object is drawn, into a
/// struct of `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_state(
    session: *const LksSession,
    object: LksObjectId,
    behaviour: LksBehaviourId,
    which: LksDrawnState,
    state: *mut c_void,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    thread_local!(static BLENDED: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    let (id, behaviour) = (ObjectId::from_raw(object), behaviour_id(behaviour));
    guard(error, || {
        with_view(session, |view| {
            let current = view.state_bytes(id, behaviour);
            let write = |bytes: Option<&[u8]>| {
                let bytes = bytes.ok_or_else(|| missing_part(view, id, "such behaviour"))?;
                write_struct(bytes, state, size, "state")
            };
            match which {
                LKS_DRAWN_CURRENT => write(current),
                LKS_DRAWN_PREVIOUS => write(view.previous_state_bytes(id, behaviour)),
                LKS_DRAWN_BLENDED => with_scratch(&BLENDED, |buffer| {
                    buffer.resize(current.map_or(0, <[u8]>::len), 0);
                    write(view.blend_state_bytes(id, behaviour, buffer))
                }),
                other => Err(Failure::bad_constant("which", other)),
            }
        })
    })
}

/// Copies an object's character in the tick that is drawn, for its stance, height and ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_character(
    session: *const LksSession,
    object: LksObjectId,
    character: *mut LksCharacter,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let id = ObjectId::from_raw(object);
        let found = with_view(session, |view| {
            view.character(id).ok_or_else(|| missing_part(view, id, "character"))
        })?;
        Out::new(character, "character")?.set(LksCharacter::wrap(&found))
    })
}

/// Copies an object's motor in the tick that is drawn, for its velocity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_motor(
    session: *const LksSession,
    object: LksObjectId,
    motor: *mut LksMotor,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let id = ObjectId::from_raw(object);
        let found = with_view(session, |view| {
            view.motor(id).ok_or_else(|| missing_part(view, id, "motor"))
        })?;
        Out::new(motor, "motor")?.set(LksMotor::wrap(&found))
    })
}

/// Gives the scale of an object's body in the tick that is drawn, or 1 if it has no body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_scale(
    session: *const LksSession,
    object: LksObjectId,
    scale: *mut LksVec3,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let id = ObjectId::from_raw(object);
        let found = with_view(session, |view| view.scale(id).ok_or_else(|| not_drawn(id)))?;
        Out::new(scale, "scale")?.set(found.into())
    })
}

/// Lists an object's hitboxes as they are drawn, in the world's coordinates. That is where a rewound
/// query finds them for input that is made now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_hitboxes(
    session: *const LksSession,
    object: LksObjectId,
    hitboxes: *mut LksHitbox,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (id, buffer) =
            (ObjectId::from_raw(object), Buffer::new(hitboxes, capacity, count, "hitboxes")?);
        with_view(session, |view| {
            view.get(id).ok_or_else(|| not_drawn(id))?;
            buffer.fill_from(|| view.hitboxes(id).map(LksHitbox::from))
        })
    })
}

unsafe fn write_time(found: Option<TickTime>, time: *mut LksTickTime) -> Result {
    let found = found.ok_or_else(|| Failure::new(LKS_NOT_FOUND, "no frame has been drawn yet"))?;
    Out::new(time, "time")?.set(found.into())
}

/// Gives the time at which the last frame drew the predicted objects; `LKS_NOT_FOUND` until a frame
/// has been drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_predicted_time(
    session: *const LksSession,
    time: *mut LksTickTime,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || with_view(session, |view| write_time(view.predicted_time(), time)))
}

/// The same for the objects that rewind. A rewound query goes back to it for input that is made now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_rewind_time(
    session: *const LksSession,
    time: *mut LksTickTime,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || with_view(session, |view| write_time(view.rewind_time(), time)))
}

/// The automatic timeline, with smoothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_settings_default(
    settings: *mut LksViewSettings,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || write_default(settings, size, "settings"))
}

/// Sets how objects are shown unless their prefab or they themselves have settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_set_settings(
    session: *mut LksSession,
    settings: *const LksViewSettings,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(session)?.view_mut().set_settings(read_settings(settings)?);
        Ok(())
    })
}

/// Sets how the objects of one prefab are shown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_set_prefab_settings(
    session: *mut LksSession,
    prefab: LksPrefabId,
    settings: *const LksViewSettings,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(session)?
            .view_mut()
            .set_prefab_settings(PrefabId::from_raw(prefab), read_settings(settings)?);
        Ok(())
    })
}

/// Sets how one object is shown, for as long as it exists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_set_object_settings(
    session: *mut LksSession,
    object: LksObjectId,
    settings: *const LksViewSettings,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(session)?
            .view_mut()
            .set_object_settings(ObjectId::from_raw(object), read_settings(settings)?);
        Ok(())
    })
}

/// Sets how far the verified timeline runs behind the newest verified tick: 100,000 by default, and
/// at most 2,000,000. Too little, and objects pause whenever a packet is late.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_set_verified_delay(
    session: *mut LksSession,
    delay_us: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(session).map(|mut session| session.view_mut().set_verified_delay(delay_us))
    })
}

/// Switches the view off or on. It is on at first, except on a dedicated server.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_set_enabled(
    session: *mut LksSession,
    is_enabled: LksBool,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || lock(session).map(|mut session| session.set_view_enabled(is_enabled != 0)))
}
