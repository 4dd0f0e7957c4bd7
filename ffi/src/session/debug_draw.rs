//! Debug drawing
//!
//! One call gives what the simulation collides with, as coloured lines in order of kind. NULL
//! `settings` are the defaults. A buffer of `max_lines` is never too short.
//!
//! ```c
//! lks_view_debug_draw(session, &settings, lines, settings.max_lines, &count, NULL);
//! for (uint32_t i = 0; i < count; i++) draw_line(lines[i].from, lines[i].to, lines[i].colour);
//! ```

use std::cell::Cell;
use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use lockstride::debug_draw::{DebugDrawSettings, DebugLine, LineKinds};

use crate::boundary::calling::LksBool;
use crate::boundary::scratch::with_scratch;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{
    Buffer, Growable, Result, check_reserved, guard, read, read_growable, write_default,
};
use crate::collision::space::{LksSpace, with_space};
use crate::math::vec3::LksVec3;
use crate::session::handle::{LksSession, lock, with_input_context};
use crate::world::hitboxes::LksHitbox;
use crate::world::ids::LksObjectId;
use crate::world::reader::{LksReader, with_state};

thread_local!(static LINES: Cell<Vec<DebugLine>> = const { Cell::new(Vec::new()) });

/// Any of the `LKS_LINE_` bits.
pub type LksLineKinds = u32;

/// The level's colliders that are switched on. Grey.
pub const LKS_LINE_LEVEL: LksLineKinds = 1;
/// Moving colliders that are not bodies. Teal.
pub const LKS_LINE_COLLIDERS: LksLineKinds = 2;
/// Bodies that are awake. Orange.
pub const LKS_LINE_AWAKE_BODIES: LksLineKinds = 4;
/// Bodies that sleep. Blue.
pub const LKS_LINE_SLEEPING_BODIES: LksLineKinds = 8;
/// Characters, without their skin. Green.
pub const LKS_LINE_CHARACTERS: LksLineKinds = 16;
/// Triggers that are switched on. Yellow.
pub const LKS_LINE_TRIGGERS: LksLineKinds = 32;
/// The normal at each point of a body's contacts, and of each character's ground. Red.
pub const LKS_LINE_CONTACTS: LksLineKinds = 64;
/// The anchors, axes and limits of joints. Magenta.
pub const LKS_LINE_JOINTS: LksLineKinds = 128;
/// A cross at each body's centre of mass. White.
pub const LKS_LINE_CENTRES_OF_MASS: LksLineKinds = 256;
/// Hitboxes, where the newest tick has them. Pink.
pub const LKS_LINE_HITBOXES: LksLineKinds = 512;
/// Hitboxes, where a rewound query finds them. Violet. Only a view draws these.
pub const LKS_LINE_REWOUND_HITBOXES: LksLineKinds = 1024;

const _: () = assert!(
    LKS_LINE_LEVEL == LineKinds::LEVEL.bits()
        && LKS_LINE_COLLIDERS == LineKinds::COLLIDERS.bits()
        && LKS_LINE_AWAKE_BODIES == LineKinds::AWAKE_BODIES.bits()
        && LKS_LINE_SLEEPING_BODIES == LineKinds::SLEEPING_BODIES.bits()
        && LKS_LINE_CHARACTERS == LineKinds::CHARACTERS.bits()
        && LKS_LINE_TRIGGERS == LineKinds::TRIGGERS.bits()
        && LKS_LINE_CONTACTS == LineKinds::CONTACTS.bits()
        && LKS_LINE_JOINTS == LineKinds::JOINTS.bits()
        && LKS_LINE_CENTRES_OF_MASS == LineKinds::CENTRES_OF_MASS.bits()
        && LKS_LINE_HITBOXES == LineKinds::HITBOXES.bits()
        && LKS_LINE_REWOUND_HITBOXES == LineKinds::REWOUND_HITBOXES.bits()
);

/// A line in the world's coordinates.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksDebugLine {
    /// Where it starts. For a contact, the point of touch.
    pub from: LksVec3,
    /// Where it ends.
    pub to: LksVec3,
    /// The object that it belongs to, or 0 for the level. From a space, the collider's or the
    /// character's id.
    pub object: LksObjectId,
    /// The one kind of thing that it shows.
    pub kind: LksLineKinds,
    /// A colour for that kind, as 0xRRGGBB.
    pub colour: u32,
    /// For later releases.
    pub reserved: u64,
}

/// What to draw, and where.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksDebugDrawSettings {
    /// Set by `lks_debug_draw_settings_default`.
    pub size: u32,
    /// What to draw; everything by default.
    pub kinds: LksLineKinds,
    /// The centre of the region to draw, which is an axis-aligned box.
    pub centre: LksVec3,
    /// How far the region reaches from its centre on each axis; over the whole world by default.
    pub half_extents: LksVec3,
    /// The most lines to give; 100,000 by default. Objects come first, and a level that does not
    /// fit in the rest is drawn only around the centre.
    pub max_lines: u32,
    /// Must be 0.
    pub reserved: u32,
}

// SAFETY: it is `Pod`.
unsafe impl Growable for LksDebugDrawSettings {
    const FIRST_SIZE: usize = offset_of!(Self, reserved) + size_of::<u32>();

    fn defaults() -> Self {
        let core = DebugDrawSettings::default();
        Self {
            size: 0,
            kinds: core.kinds.bits(),
            centre: core.centre.into(),
            half_extents: core.half_extents.into(),
            max_lines: core.max_lines,
            reserved: 0,
        }
    }
}

impl From<&DebugLine> for LksDebugLine {
    fn from(line: &DebugLine) -> Self {
        Self {
            from: line.from.into(),
            to: line.to.into(),
            object: line.object.raw(),
            kind: line.kind.bits(),
            colour: line.colour(),
            reserved: 0,
        }
    }
}

unsafe fn fill(
    settings: *const LksDebugDrawSettings,
    buffer: Buffer<LksDebugLine, u32>,
    draw: impl FnOnce(&DebugDrawSettings, &mut Vec<DebugLine>) -> Result,
) -> Result {
    let mut core = DebugDrawSettings::default();
    if !settings.is_null() {
        let given = read_growable(settings, "settings")?;
        check_reserved(&given.reserved, "settings")?;
        core = core.within(given.centre.core(), given.half_extents.core());
        (core.kinds, core.max_lines) = (LineKinds::from_bits(given.kinds), given.max_lines);
    }
    with_scratch(&LINES, |lines| {
        draw(&core, lines)?;
        buffer.fill(lines.iter().map(LksDebugLine::from))
    })
}

/// Everything, in the whole world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_debug_draw_settings_default(
    settings: *mut LksDebugDrawSettings,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || write_default(settings, size, "settings"))
}

/// Lists the lines of a session's predicted tick, with each object where the view shows it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_view_debug_draw(
    session: *const LksSession,
    settings: *const LksDebugDrawSettings,
    lines: *mut LksDebugLine,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        fill(settings, Buffer::new(lines, capacity, count, "lines")?, |settings, lines| {
            with_input_context(session, |input| {
                match input.map(|input| input.borrow()) {
                    Some(input) => input.view().debug_draw(input.world(), settings, lines),
                    None => lock(session)?.debug_draw(settings, lines),
                }
                Ok(())
            })
        })
    })
}

/// Lists the lines of a state, exactly as at its tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_read_debug_draw(
    reader: *const LksReader,
    settings: *const LksDebugDrawSettings,
    lines: *mut LksDebugLine,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        fill(settings, Buffer::new(lines, capacity, count, "lines")?, |settings, lines| {
            with_state(reader, |state| {
                state.debug_draw(settings, lines);
                Ok(())
            })
        })
    })
}

/// Lists the lines of a space, which knows nothing of contacts or joints, and takes a body for a
/// collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_space_debug_draw(
    space: *const LksSpace,
    settings: *const LksDebugDrawSettings,
    lines: *mut LksDebugLine,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        fill(settings, Buffer::new(lines, capacity, count, "lines")?, |settings, lines| {
            with_space(space, |space| {
                space.debug_draw(settings, lines);
                Ok(())
            })
        })
    })
}

/// Lists the lines of one hitbox, such as one that a shot has hit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_hitbox_debug_draw(
    hitbox: *const LksHitbox,
    is_rewound: LksBool,
    lines: *mut LksDebugLine,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let hitbox = read(hitbox, "hitbox")?.core()?;
        fill(std::ptr::null(), Buffer::new(lines, capacity, count, "lines")?, |_, lines| {
            lines.clear();
            hitbox.debug_draw(is_rewound != 0, lines);
            Ok(())
        })
    })
}
