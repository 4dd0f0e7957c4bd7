//! Characters
//!
//! A character is a kinematic character controller: it knows where a capsule or a sphere can go.
//! Without a world, keep an `LksCharacter` in each entity and move it through a space:
//!
//! ```c
//! lks_character_init(&entity->character, entity->id, NULL, spawn, &error);
//! lks_character_move(&entity->character, space, displacement, NULL, &error);
//! ```
//!
//! To save it, `memcpy` it. To roll back, copy it back and call `lks_character_sync`.

use bytemuck::{Pod, Zeroable};
use lockstride::character::{Character, Ground, Moved, Stance};

use crate::boundary::calling::LksBool;
use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Buffer, Failure, Opaque, Out, Result, guard, write_growable};
use crate::character::settings::{LksCharacterSettings, read_settings};
use crate::collision::query::{LksColliderId, LksHit};
use crate::collision::space::{LksSpace, lock, with_space};
use crate::math::fx::{LksFx, fx};
use crate::math::vec3::LksVec3;

/// What is under a character: one of the `LKS_GROUND_` constants.
pub type LksGround = u32;

/// Nothing.
pub const LKS_GROUND_AIR: LksGround = 0;
/// Something too steep to stand on, down which it slides.
pub const LKS_GROUND_STEEP: LksGround = 1;
/// Walkable ground, the edge of a step, or steep faces that hold it up between them.
pub const LKS_GROUND_WALKABLE: LksGround = 2;

/// A named height: one of the `LKS_STANCE_` constants.
pub type LksStance = u32;

/// At `height`.
pub const LKS_STANCE_STANDING: LksStance = 0;
/// At `crouch_height`.
pub const LKS_STANCE_CROUCHING: LksStance = 1;
/// At `prone_height`. The capsule stays upright.
pub const LKS_STANCE_PRONE: LksStance = 2;

/// What a character met: any of the `LKS_COLLISION_` bits. The first three are Unity's.
pub type LksCollisionFlags = u32;

/// A wall, or a slope too steep to walk.
pub const LKS_COLLISION_SIDES: LksCollisionFlags = 1;
/// A ceiling.
pub const LKS_COLLISION_ABOVE: LksCollisionFlags = 2;
/// Walkable ground.
pub const LKS_COLLISION_BELOW: LksCollisionFlags = 4;
/// There is no room, and it overlaps something.
pub const LKS_COLLISION_CRUSHED: LksCollisionFlags = 8;
/// It was stopped by the edge of the world.
pub const LKS_COLLISION_WORLD_EDGE: LksCollisionFlags = 16;

/// All of a controller's state, settings included. It has no pointers or padding, so it can be
/// copied, compared, hashed and sent as bytes. Its size never changes: it has room to spare.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksCharacter {
    /// Read it with `lks_character_info`.
    pub opaque: [u64; 48],
}

/// A character as it stands.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksCharacterInfo {
    /// The id that it was made with.
    pub id: u64,
    /// A capsule's lowest point, or a sphere's centre.
    pub position: LksVec3,
    /// The direction against gravity, of length one.
    pub up: LksVec3,
    /// The height that it has now, which is less than it wants while there is no room.
    pub height: LksFx,
    /// The lowest stance that is as tall as it is now.
    pub stance: LksStance,
    /// What it met in its last move, and whether a collider has crushed it since.
    pub flags: LksCollisionFlags,
    /// What is under it.
    pub ground: LksGround,
    /// Whether that is `LKS_GROUND_WALKABLE`.
    pub is_grounded: LksBool,
    /// The normal of the surface under it: on a step's edge, that of the top. Zero in the air.
    pub ground_normal: LksVec3,
    /// What it stands on or slides down.
    pub ground_collider: LksColliderId,
    /// That collider's tag.
    pub ground_tag: u64,
    /// How far its platform last carried it. Zero again after each move.
    pub carried: LksVec3,
    /// For later releases.
    pub reserved: [u64; 12],
}

/// The outcome of a move.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LksMoved {
    /// How far the character really went.
    pub displacement: LksVec3,
    /// What it met.
    pub flags: LksCollisionFlags,
    /// How many of `hits` are set. The rest are left alone.
    pub hit_count: u32,
    /// For later releases.
    pub reserved: [u64; 4],
    /// The first walls and ceilings that it met and the ground that it landed on, each once.
    pub hits: [LksHit; 16],
}

impl Opaque for LksCharacter {
    type Core = Character;
    const MARK: [u8; 8] = *b"LKSCHAR1";
}

impl From<&Character> for LksCharacterInfo {
    fn from(character: &Character) -> Self {
        Self {
            id: character.id(),
            position: character.position().into(),
            up: character.up().into(),
            height: character.height().raw(),
            stance: match character.stance() {
                Stance::Standing => LKS_STANCE_STANDING,
                Stance::Crouching => LKS_STANCE_CROUCHING,
                Stance::Prone => LKS_STANCE_PRONE,
            },
            flags: character.flags().bits(),
            ground: match character.ground() {
                Ground::Air => LKS_GROUND_AIR,
                Ground::Steep => LKS_GROUND_STEEP,
                Ground::Walkable => LKS_GROUND_WALKABLE,
            },
            is_grounded: character.is_grounded().into(),
            ground_normal: character.ground_normal().into(),
            ground_collider: character.ground_collider().map_or(Zeroable::zeroed(), Into::into),
            ground_tag: character.ground_tag(),
            carried: character.carried().into(),
            reserved: [0; _],
        }
    }
}

/// `out` may be NULL, and then the hits cost nothing.
pub(crate) unsafe fn write_moved(moved: Moved<'_>, out: *mut LksMoved) -> Result {
    if out.is_null() {
        return Ok(());
    }
    // Field by field: clearing the unused hits would cost a fifth as much as a move.
    let hits = &moved.hits[..moved.hits.len().min(16)];
    Out::optional(&raw mut (*out).displacement).set(moved.displacement.into())?;
    Out::optional(&raw mut (*out).flags).set(moved.flags.bits())?;
    Out::optional(&raw mut (*out).hit_count).set(hits.len() as u32)?;
    for (index, &hit) in hits.iter().enumerate() {
        Out::optional(&raw mut (*out).hits[index]).set(hit.into())?;
    }
    Out::optional(&raw mut (*out).reserved).set([0; _])
}

pub(crate) fn read_stance(stance: LksStance) -> Result<Stance> {
    match stance {
        LKS_STANCE_STANDING => Ok(Stance::Standing),
        LKS_STANCE_CROUCHING => Ok(Stance::Crouching),
        LKS_STANCE_PRONE => Ok(Stance::Prone),
        other => Err(Failure::bad_constant("stance", other)),
    }
}

unsafe fn change(
    character: *mut LksCharacter,
    error: *mut LksError,
    change: impl FnOnce(&mut Character) -> Result,
) -> LksStatus {
    guard(error, || LksCharacter::change(character, "character", change))
}

/// Makes a standing character in the air. `id` names it to the space and in hits. NULL `settings`
/// are the defaults. If it overlaps something, its first move pushes it clear.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_init(
    character: *mut LksCharacter,
    id: u64,
    settings: *const LksCharacterSettings,
    position: LksVec3,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let made = Character::new(id, &read_settings(settings)?, position.core())?;
        Out::new(character, "character")?.set(LksCharacter::wrap(&made))
    })
}

/// Gives its position, ground, stance and flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_info(
    character: *const LksCharacter,
    info: *mut LksCharacterInfo,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        Out::new(info, "info")?.set((&LksCharacter::load(character, "character")?).into())
    })
}

/// Moves by `displacement` as far as the space allows, like Unity's `Move`. It adds no gravity.
///
/// The character slides along walls, follows walkable ground without losing horizontal speed, takes
/// steps, and never ends inside anything unless it says `LKS_COLLISION_CRUSHED`. Any upward part
/// leaves the ground. `moved` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_move(
    character: *mut LksCharacter,
    space: *mut LksSpace,
    displacement: LksVec3,
    moved: *mut LksMoved,
    error: *mut LksError,
) -> LksStatus {
    change(character, error, |character| {
        write_moved(character.move_by(&mut *lock(space)?, displacement.core()), moved)
    })
}

/// Depenetration: pushes the character clear of whatever it overlaps and finds its ground again,
/// without a move. Use it when something has appeared on a character that will not move in this
/// tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_settle(
    character: *mut LksCharacter,
    space: *mut LksSpace,
    error: *mut LksError,
) -> LksStatus {
    change(character, error, |character| lock(space).map(|mut space| character.settle(&mut space)))
}

/// Tells the space where it is, and changes nothing else. Call it after making a character or
/// copying one back, so that other characters, colliders and queries meet it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_sync(
    character: *const LksCharacter,
    space: *mut LksSpace,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        LksCharacter::load(character, "character")?.sync(&mut *lock(space)?);
        Ok(())
    })
}

/// Lists the ids of the triggers that it overlaps, in order. A trigger notices a character whose
/// mask has the trigger's layer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_triggers(
    character: *const LksCharacter,
    space: *const LksSpace,
    triggers: *mut u64,
    capacity: u32,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        with_space(space, |space| {
            let mut found = Vec::new();
            LksCharacter::load(character, "character")?.triggers(space, &mut found);
            Buffer::new(triggers, capacity, count, "triggers")?.fill(found.into_iter())
        })
    })
}

/// Puts it somewhere else, in the air, without touching anything on the way. Others see the change
/// at its next move or settle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_teleport(
    character: *mut LksCharacter,
    position: LksVec3,
    error: *mut LksError,
) -> LksStatus {
    change(character, error, |character| {
        character.teleport(position.core());
        Ok(())
    })
}

/// Asks for any height. The feet stay put. The next move shrinks it at once, and each move tries to
/// grow it until there is room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_set_height(
    character: *mut LksCharacter,
    height: LksFx,
    error: *mut LksError,
) -> LksStatus {
    change(character, error, |character| Ok(character.set_height(fx(height))?))
}

/// Asks for a stance's height, in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_set_stance(
    character: *mut LksCharacter,
    stance: LksStance,
    error: *mut LksError,
) -> LksStatus {
    change(character, error, |character| {
        read_stance(stance).map(|stance| character.set_stance(stance))
    })
}

/// Turns a sphere's up direction, which may have any length but zero. A capsule's is always +y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_set_up(
    character: *mut LksCharacter,
    up: LksVec3,
    error: *mut LksError,
) -> LksStatus {
    change(character, error, |character| Ok(character.set_up(up.core())?))
}

/// Lets go of the ground, so that the next move neither snaps down nor steps, and no platform
/// carries it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_leave_ground(
    character: *mut LksCharacter,
    error: *mut LksError,
) -> LksStatus {
    change(character, error, |character| {
        character.leave_ground();
        Ok(())
    })
}

/// Lets it fall through the one-sided floor that it stands on, or is about to land on. On other
/// ground, this does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_drop_through(
    character: *mut LksCharacter,
    error: *mut LksError,
) -> LksStatus {
    change(character, error, |character| {
        character.drop_through();
        Ok(())
    })
}

/// Fills a struct of `size` bytes with its settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_settings(
    character: *const LksCharacter,
    settings: *mut LksCharacterSettings,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        write_growable(
            settings,
            size,
            LksCharacter::load(character, "character")?.settings().into(),
            "settings",
        )
    })
}

/// Changes its settings, keeping the position and the wanted stance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_character_set_settings(
    character: *mut LksCharacter,
    settings: *const LksCharacterSettings,
    error: *mut LksError,
) -> LksStatus {
    change(character, error, |character| Ok(character.set_settings(&read_settings(settings)?)?))
}
