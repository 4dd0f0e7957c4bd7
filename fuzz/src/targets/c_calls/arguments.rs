//! How a value of each C type is drawn.

use std::ffi::{CStr, c_char};
use std::mem::zeroed;
use std::ptr::null_mut;

use super::call::Call;
use super::caller::Handle;
use super::header::*;

/// The first are the starting game's prefabs.
pub(super) const NAMES: [&CStr; 9] =
    [c"walker", c"door", c"ball", c"ghost", c"Thing.bits", c"", c"-1.25", c"a.b[0]\n", c"\xff"];

pub(super) trait Argument {
    fn draw(call: &mut Call) -> Self;
}

macro_rules! arguments {
    ($call:ident: $($($Type:ty),+ => $value:expr;)*) => {
        $($(impl Argument for $Type {
            #[inline(never)]
            #[allow(unused_unsafe)]
            fn draw($call: &mut Call) -> Self {
                unsafe { $value }
            }
        })+)*
    };
}
pub(super) use arguments;

arguments! { call:
    u8, i16, u16, i32, f64 => call.caller.raw();
    u32 => match call.below(32) {
        30 => call.caller.raw(),
        31 => call.caller.pick(&[u32::MAX, 1000, 64, 65]),
        small => [1, 0, 1, 2, 3, small as u32][small % 6],
    };
    u64 => match call.below(8) {
        0..4 => object(call),
        4 => lks_prefab_named(NAMES[call.below(5)].as_ptr()),
        5 if call.below(2) == 0 => lks_joint_of(object(call), 1),
        5 | 6 => call.below(4) as u64,
        _ => (call.caller.raw::<i64>() >> call.below(64)).cast_unsigned(),
    };
    LksFx => call.caller.fx().raw();
    LksVec3 => LksVec3 { x: call.any(), y: call.any(), z: call.any() };
    LksQuat => match call.below(4) {
        0 | 1 => lks_quat_identity(),
        2 => lks_quat_from_euler(call.any()),
        _ => LksQuat { x: call.any(), y: call.any(), z: call.any(), w: call.any() },
    };
    LksPose => LksPose { position: call.any(), rotation: call.any() };
    *const c_char => {
        let name = NAMES[call.below(NAMES.len())];
        call.copy(name.to_bytes_with_nul()).cast()
    };

    *const LksSurface, *const LksMotorInput => tweaked(call, zeroed());
    *const LksRecipients => tweaked(call, LksRecipients { players: 3, authority: 1, ..zeroed() });
    *const LksFilter => tweaked(call, lks_filter_all());
    *const LksQueryShape => {
        let shape = match call.below(2) {
            0 => lks_query_shape_capsule(call.any(), call.any(), call.any()),
            _ => lks_query_shape_box(call.any(), call.any()),
        };
        tweaked(call, shape)
    };
    *const LksDebugDrawSettings => settings(call, lks_debug_draw_settings_default);
    *const LksCharacterSettings => settings(call, lks_character_settings_default);
    *const LksMotorSettings => settings(call, lks_motor_settings_default);
    *const LksSurfaceMaterial => settings(call, lks_surface_material_default);
    *const LksBodySettings => settings(call, lks_body_settings_default);
    LksJoint => {
        let (kind, key) = (call.below(8) as u32, call.below(2) as u64);
        let mut joint = LksJoint { kind, key, anchor: call.any(), ..zeroed() };
        [joint.object, joint.connected] = [(); 2].map(|()| match call.below(8) {
            6 => lks_object_root(),
            7 => lks_object_child(lks_object_root(), call.any()),
            _ => call.any(),
        });
        tweak(call, &raw mut joint, 0);
        joint
    };
    *const LksJoint => {
        let joint: LksJoint = call.any();
        call.copy(&[joint])
    };
    *const LksPose => {
        let pose: LksPose = call.any();
        call.copy(&[pose])
    };
    LksHitbox => {
        let mut hitbox = match call.below(3) {
            0 => lks_hitbox_sphere(call.any(), call.any(), call.any()),
            1 => lks_hitbox_capsule(call.any(), call.any(), call.any(), call.any()),
            _ => lks_hitbox_box(call.any(), call.any(), call.any()),
        };
        tweak(call, &raw mut hitbox, 0);
        hitbox
    };
    *const LksHitbox => {
        let hitbox: LksHitbox = call.any();
        call.copy(&[hitbox])
    };
    *const LksTether => {
        let ends = [(); 2].map(|()| LksAnchor { object: call.any(), point: call.any() });
        tweaked(call, LksTether { ends, max_length: lks_fx_from_int(2), ..zeroed() })
    };
    *const LksSessionSettings => settings(call, lks_session_settings_default);
    *const LksViewSettings => settings(call, lks_view_settings_default);
    *const LksLinkSettings => settings(call, lks_link_settings_default);
    *const LksRecordSettings => settings(call, lks_record_settings_default);

    *mut LksCharacter, *const LksCharacter => {
        let character = call.caller.characters.get(call.below(16) / 5);
        character.map_or(null_mut(), |character| character.get())
    };
    *mut LksMotor, *const LksMotor => call.caller.motor.get();
    *mut LksSim, *const LksSim => call.caller.sim.get();
    *mut LksSpace => call.caller.handle();
    *const LksSpace => match call.below(6) {
        0 | 1 => call.caller.handle::<LksSpace>(),
        2 => lks_world_space(call.any()),
        3 => lks_session_space(call.any()),
        4 => lks_sim_space(call.any()),
        _ => call.caller.shown.get().1,
    };
    *const LksReader => match call.below(6) {
        0 => lks_world_reader(call.any()),
        1 => lks_sim_reader(call.any()),
        2 => lks_session_predicted(call.any()),
        3 => lks_session_verified(call.any()),
        4 => lks_snapshot_reader(call.any()),
        _ => call.caller.shown.get().0,
    };

    *const LksShape, *const LksLevel, *const LksCollider, *const LksSchema, *const LksGame,
    *const LksReplay, *mut LksLevelBuilder, *mut LksGameBuilder, *mut LksLink, *const LksLink,
    *const LksSnapshot, *mut LksSnapshot, *const LksTickInput, *mut LksTickInput,
    *const LksUdpTransport, *mut LksUdpTransport, *const LksVirtualMatch, *mut LksVirtualMatch,
    *const LksWorld, *mut LksWorld, *const LksSession, *mut LksSession => call.caller.handle();

    *mut u32, *mut u64, *mut LksFx, *mut LksRng, *mut LksPose, *mut LksVec3,
    *mut LksLevelSummary, *mut LksTickTime, *mut LksMessageInfo, *mut LksSeenObject,
    *mut LksPlacement, *mut LksHit, *mut LksCharacterInfo, *mut LksMoved, *mut LksMotorInfo,
    *mut LksWorldInfo, *mut LksObjectInfo, *mut LksSessionInfo, *mut LksNotice, *mut LksStats,
    *mut LksBodyInfo, *mut LksTether, *mut LksJoint, *mut LksJointInfo, *mut LksMatchMachine,
    *mut LksLoadReport, *mut LksLoadChange, *mut LksShown, *mut LksReplayGap, *mut LksReplayInfo,
    *mut LksReplayReport => output(call);
}

impl<H: Handle> Argument for *mut *mut H {
    fn draw(call: &mut Call) -> Self {
        call.new_handle()
    }
}

fn output<T>(call: &mut Call) -> *mut T {
    call.output(size_of::<T>())
}

/// One that exists in the running callback's world, or else in any.
unsafe fn object(call: &mut Call) -> LksObjectId {
    let (mut objects, mut count, choice) = ([0; 16], 0, call.below(16));
    let in_callback = lks_sim_reader(call.caller.sim.get());
    for reader in [in_callback, call.any()] {
        if lks_read_objects(reader, 0, objects.as_mut_ptr(), 16, &mut count, null_mut()) == LKS_OK {
            return objects[choice % count.max(1) as usize];
        }
    }
    0
}

/// Overwrites a few words of a struct of integers, past its first `kept` bytes.
pub(super) unsafe fn tweak<T>(call: &mut Call, value: *mut T, kept: usize) {
    for _ in 0..call.below(4) {
        let offset = kept + 4 * call.below((size_of::<T>() - kept) / 4);
        let place = value.byte_add(offset);
        if offset.is_multiple_of(8) && offset + 8 <= size_of::<T>() && call.below(4) < 3 {
            place.cast::<LksFx>().write_unaligned(call.any());
        } else {
            place.cast::<u32>().write_unaligned(call.any());
        }
    }
}

unsafe fn tweaked<T>(call: &mut Call, mut value: T) -> *const T {
    tweak(call, &raw mut value, 0);
    call.copy(&[value])
}

type FillDefaults<T> = unsafe extern "C" fn(*mut T, u32, *mut LksError) -> LksStatus;

pub(super) unsafe fn defaults<T>(fill: FillDefaults<T>) -> T {
    let mut value = zeroed();
    assert_eq!(fill(&mut value, size_of::<T>() as u32, null_mut()), LKS_OK);
    value
}

unsafe fn settings<T>(call: &mut Call, fill: FillDefaults<T>) -> *const T {
    let mut value = defaults(fill);
    tweak(call, &raw mut value, size_of::<u32>());
    growable(call, value)
}

/// At times with the size of a later header, or with one that was never set.
pub(super) unsafe fn growable<T>(call: &mut Call, mut value: T) -> *const T {
    let (size, spare) = match call.below(32) {
        29 => (size_of::<T>() as u32 + 8, 8),
        30 => (0, 0),
        31 => (u32::MAX, 0),
        _ => (size_of::<T>() as u32, 0),
    };
    (&raw mut value).cast::<u32>().write(size);
    call.copy_with_spare(&[value], spare)
}
