//! Games
//!
//! A game is the definition that all its worlds share. Every machine must add the same things in
//! the same order. Mistakes that involve several pieces show at `lks_game_builder_build`.

use std::ffi::c_char;
use std::sync::MutexGuard;

use lockstride::math::Fx;
use lockstride::world::{Game, GameBuilder, PlayerSpawner, PrefabId, SimError};

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{
    Buffer, Exclusive, Failure, Out, Result, Shared, array, borrow, check_reserved, free, guard,
    not_found, read_growable, text,
};
use crate::collision::level::LksLevel;
use crate::math::fx::LksFx;
use crate::math::pose::LksPose;
use crate::math::vec3::LksVec3;
use crate::world::behaviour::LksBehaviourDef;
use crate::world::ids::{
    LksBehaviourId, LksEventKind, LksInputId, LksObjectId, LksPrefabId, event_kind, from_index,
    input_id,
};
use crate::world::input::LksInputDef;
use crate::world::prefab::{LksPrefabDef, read_prefab};
use crate::world::rules::LksRulesDef;
use crate::world::schema::{LksSchema, read_schema, schema_or_empty};

/// Behaviours, prefabs, levels and rules. It never changes. Its callbacks can run for as long as
/// any world, session or snapshot of it lives, on the threads that step them.
pub struct LksGame(pub(crate) Game);

/// Collects the pieces of a game.
pub struct LksGameBuilder(Exclusive<GameBuilder>);

pub(super) unsafe fn lock<'a>(builder: *mut LksGameBuilder) -> Result<MutexGuard<'a, GameBuilder>> {
    borrow(builder, "builder")?.0.lock("builder")
}

/// An empty game at 60 ticks a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_new(
    builder: *mut *mut LksGameBuilder,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        Out::new(builder, "builder")?.set_new(LksGameBuilder(Exclusive::new(GameBuilder::new())))
    })
}

/// Sets the ticks in a second, from 1 to 1,000. Higher answers input sooner, and makes rollback
/// dearer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_set_tick_rate(
    builder: *mut LksGameBuilder,
    ticks_per_second: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(builder)?.tick_rate(ticks_per_second);
        Ok(())
    })
}

/// Sets the acceleration of falling bodies: up to 10,000 on each axis, and 10 downward by default.
/// A motor has its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_set_gravity(
    builder: *mut LksGameBuilder,
    gravity: LksVec3,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(builder)?.gravity(gravity.core());
        Ok(())
    })
}

/// Names this version of your code, which the library cannot compare for itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_set_build_id(
    builder: *mut LksGameBuilder,
    id: *const c_char,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(builder)?.build_id(text(id, "id")?);
        Ok(())
    })
}

/// Sets the most that all objects may hold, up to 512 MiB; 16 MiB by default. Past it, a create
/// fails. Each world reserves this much address space, so that STATE never moves during a tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_set_max_state_bytes(
    builder: *mut LksGameBuilder,
    bytes: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(builder)?.max_state_bytes(bytes);
        Ok(())
    })
}

/// Sets how far back a rewound query reaches, up to 2,000,000; 500,000 by default. Too low, and
/// players with a high ping must lead their targets; too high, and their targets are hit long after
/// they took cover. With 0, hitboxes are met in the present.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_set_max_rewind(
    builder: *mut LksGameBuilder,
    duration_us: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(builder)?.max_rewind_us(duration_us);
        Ok(())
    })
}

/// Adds a level. They count from 0, and a world starts in the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_add_level(
    builder: *mut LksGameBuilder,
    level: *const LksLevel,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        lock(builder)?.level(borrow(level, "level")?.0.clone());
        Ok(())
    })
}

/// Adds an INPUT type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_add_input(
    builder: *mut LksGameBuilder,
    def: *const LksInputDef,
    id: *mut LksInputId,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (def, out) = (read_growable(def, "def")?, Out::new(id, "id")?);
        let id = lock(builder)?.raw_input(
            read_schema(def.schema, "def.schema")?,
            def.settings(),
            Shared(def),
        );
        out.set(from_index(id.index()))
    })
}

/// Adds an event type, which takes its name from the schema.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_add_event(
    builder: *mut LksGameBuilder,
    schema: *const LksSchema,
    kind: *mut LksEventKind,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let out = Out::new(kind, "kind")?;
        out.set(from_index(lock(builder)?.raw_event(read_schema(schema, "schema")?).index()))
    })
}

/// Sets how far a correction may move each `LksFx`, `LksAxis` or `LksAngle` (in radians) of a
/// predicted event before it counts as another event; 0.01 by default. Other fields must be equal.
/// Too low, and a sound plays twice; too high, and a wrong amount is never cancelled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_set_event_tolerance(
    builder: *mut LksGameBuilder,
    kind: LksEventKind,
    tolerance: LksFx,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let is_found =
            lock(builder)?.set_event_tolerance(event_kind(kind), Fx::from_raw(tolerance));
        let missing = || not_found!("the game has no event type {kind}", kind);
        is_found.then_some(()).ok_or_else(missing)
    })
}

/// Adds a behaviour, for prefabs to use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_add_behaviour(
    builder: *mut LksGameBuilder,
    def: *const LksBehaviourDef,
    id: *mut LksBehaviourId,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (def, out) = (read_growable(def, "def")?, Out::new(id, "id")?);
        let (state, config) = (schema_or_empty(def.state), schema_or_empty(def.config));
        let input = (def.input != 0).then(|| input_id(def.input));
        let name = text(def.name, "def.name")?;
        out.set(from_index(
            lock(builder)?.raw_behaviour(name, state, config, input, Shared(def)).index(),
        ))
    })
}

/// Adds a prefab. `id`, which may be NULL, gets `lks_prefab_named` of its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_add_prefab(
    builder: *mut LksGameBuilder,
    def: *const LksPrefabDef,
    id: *mut LksPrefabId,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (named, prefab) = read_prefab(def)?;
        lock(builder)?.prefab(prefab);
        Out::optional(id).set(named.raw())
    })
}

/// Adds a set of rules. Several sets run in the order added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_add_rules(
    builder: *mut LksGameBuilder,
    def: *const LksRulesDef,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let def = read_growable(def, "def")?;
        check_reserved(&def.reserved, "def")?;
        lock(builder)?.rules(Shared(def));
        Ok(())
    })
}

/// Adds ready-made rules that create an object of `prefab` for each player who joins, and delete it
/// when they leave. Seats take the spawn points in turn. These are the objects of the prefab
/// `marker`, if that is not 0 and the level has any, or else `points`, or else the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_add_player_spawner(
    builder: *mut LksGameBuilder,
    prefab: LksPrefabId,
    marker: LksPrefabId,
    points: *const LksPose,
    point_count: u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let spawner =
            PlayerSpawner::new(PrefabId::from_raw(prefab)).at_markers(PrefabId::from_raw(marker));
        let points = array(points, point_count, "points")?;
        lock(builder)?
            .rules(points.iter().fold(spawner, |spawner, point| spawner.at(point.core())));
        Ok(())
    })
}

/// Checks the pieces and makes the game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_build(
    builder: *mut LksGameBuilder,
    game: *mut *mut LksGame,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        Out::new(game, "game")?.set_new(LksGame(lock(builder)?.build().map_err(Failure::invalid)?))
    })
}

/// Frees a builder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_free(builder: *mut LksGameBuilder) {
    free(builder);
}

/// Gives one number for all that must match between machines: the simulation's revision, the tick
/// rate, schemas, prefabs, CONFIG, levels and the build id. Sessions compare these by themselves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_fingerprint(
    game: *const LksGame,
    hash: *mut u64,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || Out::new(hash, "hash")?.set(borrow(game, "game")?.0.fingerprint()))
}

/// Writes a prefab's name. The `length` counts the zero byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_prefab_name(
    game: *const LksGame,
    prefab: LksPrefabId,
    name: *mut c_char,
    capacity: u32,
    length: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let id = PrefabId::from_raw(prefab);
        let found = borrow(game, "game")?.0.prefab_name(id).ok_or(SimError::NoPrefab(id))?;
        Buffer::new(name, capacity, length, "name")?.fill_text(found)
    })
}

/// Gives the id that a placement's object has while its level is active.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_placed_object(
    game: *const LksGame,
    level: u32,
    placement: u32,
    object: *mut LksObjectId,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let found = borrow(game, "game")?.0.placed_object(level, placement);
        let missing = || not_found!("level {level} has no placement {placement}", level, placement);
        Out::new(object, "object")?.set(found.ok_or_else(missing)?.raw())
    })
}

/// Frees a game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_free(game: *mut LksGame) {
    free(game);
}
