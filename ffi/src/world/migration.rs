//! Migrations
//!
//! Saves and replays load by name into later versions of a game. What would lose data is refused,
//! unless the game has a migration for it. A migration does nothing to a file that does not need it.
//!
//! ```c
//! static LksStatus keys_to_bag(void *user, LksSim *sim, LksObjectId object) {
//!     uint8_t keys;
//!     void *bag;
//!     LksStatus status = lks_sim_read_old(sim, "Hero.keys", LKS_TYPE_U8, NULL, &keys, 1, NULL);
//!     if (status == LKS_OK) status = lks_sim_state(sim, object, bag_id, sizeof(Bag), &bag, NULL);
//!     if (status == LKS_OK) ((Bag *)bag)->keys = keys;
//!     return status;
//! }
//! lks_game_builder_add_migration(builder, LKS_MIGRATION_CONVERT, "Hero.keys", NULL,
//!                                keys_to_bag, NULL, &error);
//! ```

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::ptr;

use lockstride::world::{Migration, OldObject, Outcome, Sim};

use crate::boundary::context::guard_sim;
use crate::boundary::status::{LKS_BAD_DATA, LKS_NOT_FOUND, LKS_WRONG_PHASE, LksError, LksStatus};
use crate::boundary::{Failure, Out, Result, Shared, guard, text};
use crate::world::game::{LksGameBuilder, lock};
use crate::world::ids::LksObjectId;
use crate::world::schema::{LksSchema, LksType, check_struct_size, read_type, write_struct};
use crate::world::sim::{LksSim, lend};

/// One of the `LKS_MIGRATION_` constants.
pub type LksMigrationKind = u32;

/// The behaviour, INPUT type or field at `path` is now called `new_name`.
pub const LKS_MIGRATION_RENAME: LksMigrationKind = 1;
/// A load may lose what `path` held. A narrowed number takes the nearest value, and a shortened
/// array or collection keeps its first elements.
pub const LKS_MIGRATION_DISCARD: LksMigrationKind = 2;
/// The same, and then `convert` runs for each object in which `path` was removed, narrowed or added.
pub const LKS_MIGRATION_CONVERT: LksMigrationKind = 3;
/// The prefab called `path` is now called `new_name`.
pub const LKS_MIGRATION_RENAME_PREFAB: LksMigrationKind = 4;
/// A load may leave out the objects of the removed prefab called `path`.
pub const LKS_MIGRATION_DISCARD_PREFAB: LksMigrationKind = 5;
/// The same, and then `convert` runs for each of them.
pub const LKS_MIGRATION_CONVERT_PREFAB: LksMigrationKind = 6;
/// The prefab called `path` was made for its one placement. Later versions know it by that
/// placement's key, and may rename or remove it freely.
pub const LKS_MIGRATION_TIE_PREFAB: LksMigrationKind = 7;

/// Runs for one stored object, when all have been loaded. `object` is its id, which names nothing if
/// its prefab is gone. A failure refuses the file.
pub type LksMigrationFn = Option<
    unsafe extern "C" fn(user: *mut c_void, sim: *mut LksSim, object: LksObjectId) -> LksStatus,
>;

thread_local! {
    /// The handle of the innermost running migration and its `OldObject`, or nulls.
    static RUNNING: Cell<(*const LksSim, *const c_void)> = const { Cell::new((ptr::null(), ptr::null())) };
}

impl Shared<(LksMigrationFn, *mut c_void)> {
    fn run(&self, old: &OldObject, sim: &mut Sim) -> Outcome {
        let (Some(callback), user) = self.0 else { return Ok(()) };
        lend(sim, |sim| {
            let outer = RUNNING.replace((sim.cast_const(), ptr::from_ref(old).cast()));
            // SAFETY: the caller gave the function for exactly these arguments.
            let status = unsafe { callback(user, sim, old.id().raw()) };
            RUNNING.set(outer);
            status
        })
    }
}

/// Runs `body` on the running migration's object, if that has a value at `path`.
fn with_old(sim: *const LksSim, path: &str, body: impl FnOnce(&OldObject) -> Result) -> Result {
    let (handle, old) = RUNNING.get();
    // SAFETY: if it is not null, `run` is further up this thread's stack and holds the object.
    let old = unsafe { old.cast::<OldObject>().as_ref() }.filter(|_| handle == sim);
    let old =
        old.ok_or_else(|| Failure::new(LKS_WRONG_PHASE, "only a migration has old values"))?;
    if !old.has(path) {
        return Err(Failure::new(
            LKS_NOT_FOUND,
            format!("the stored `{}` has no `{path}`", old.prefab()),
        ));
    }
    body(old)
}

/// Adds a migration. `path` names a behaviour and then fields, as in `Bag.items.count`. `new_name`,
/// `convert` and `user` are for the kinds that mention them, and are otherwise NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_game_builder_add_migration(
    builder: *mut LksGameBuilder,
    kind: LksMigrationKind,
    path: *const c_char,
    new_name: *const c_char,
    convert: LksMigrationFn,
    user: *mut c_void,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        let (path, shared) = (text(path, "path")?, Shared((convert, user)));
        let callback = convert.map(|_| move |old: &OldObject, sim: &mut Sim| shared.run(old, sim));
        let callback = callback.ok_or_else(|| Failure::null("convert"));
        let migration = match kind {
            LKS_MIGRATION_RENAME => Migration::rename(path, text(new_name, "new_name")?),
            LKS_MIGRATION_DISCARD => Migration::discard(path),
            LKS_MIGRATION_CONVERT => Migration::convert(path, callback?),
            LKS_MIGRATION_RENAME_PREFAB => {
                Migration::rename_prefab(path, text(new_name, "new_name")?)
            }
            LKS_MIGRATION_DISCARD_PREFAB => Migration::discard_prefab(path),
            LKS_MIGRATION_CONVERT_PREFAB => Migration::convert_prefab(path, callback?),
            LKS_MIGRATION_TIE_PREFAB => Migration::tie_prefab(path),
            other => return Err(Failure::bad_constant("kind", other)),
        };
        lock(builder)?.migration(migration);
        Ok(())
    })
}

/// In a migration, reads the value that the file holds at `path`, such as `Bag.items[3].count` or
/// `Object.pose`. It gives `LKS_NOT_FOUND` if there is none, and `LKS_BAD_DATA` unless `kind` is the
/// stored type or a wider one.
///
/// `schema` is for `LKS_TYPE_STRUCT`. A struct is read by name, and may leave fields out. To read an
/// array or a collection, give a struct that has it as its one field, called `value`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_read_old(
    sim: *const LksSim,
    path: *const c_char,
    kind: LksType,
    schema: *const LksSchema,
    value: *mut c_void,
    size: u32,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |_| {
        let (path, (kind, wanted)) = (text(path, "path")?, read_type(kind, schema)?);
        check_struct_size(size, wanted, "value")?;
        with_old(sim, path, |old| {
            let mut bytes = vec![0; wanted];
            old.read(path, kind, &mut bytes).map_err(|cause| Failure::new(LKS_BAD_DATA, cause))?;
            write_struct(&bytes, value, size, "value")
        })
    })
}

/// In a migration, gives how many elements the stored array or collection at `path` has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_sim_count_old(
    sim: *const LksSim,
    path: *const c_char,
    count: *mut u32,
    error: *mut LksError,
) -> LksStatus {
    guard_sim(sim, error, |_| {
        let (path, out) = (text(path, "path")?, Out::new(count, "count")?);
        with_old(sim, path, |old| out.set(old.count(path).map_err(Failure::bad_data)?))
    })
}
