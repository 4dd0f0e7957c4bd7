//! Snapshots
//!
//! A snapshot is a copy of a world's whole state. Keep a ring of them for rollback: saving into one
//! again reuses its memory.

use std::sync::Arc;

use lockstride::world::{LoadReport, Snapshot};

use crate::boundary::status::{LksError, LksStatus};
use crate::boundary::{Exclusive, Failure, Out, array, borrow, free, guard};
use crate::world::game::LksGame;
use crate::world::reader::{LksReader, Source, with_finished_state};

/// A saved state.
pub struct LksSnapshot {
    pub(crate) state: Arc<Exclusive<Snapshot>>,
    reader: LksReader,
    pub(super) report: LoadReport,
}

impl LksSnapshot {
    fn new(state: Snapshot) -> Self {
        let state = Arc::new(Exclusive::new(state));
        Self {
            reader: LksReader(Source::Snapshot(state.clone())),
            state,
            report: LoadReport::default(),
        }
    }
}

/// A snapshot of what `from` shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_snapshot_new(
    from: *const LksReader,
    snapshot: *mut *mut LksSnapshot,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        with_finished_state(from, |state| {
            Out::new(snapshot, "snapshot")?.set_new(LksSnapshot::new(state.clone()))
        })
    })
}

/// Loads what `lks_read_bytes` wrote, in this version of the game or an earlier one. Fields are
/// matched by name, and the game's migrations run. What would lose data is `LKS_BAD_DATA`. Any bytes
/// are safe, to load and then to simulate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_snapshot_from_bytes(
    game: *const LksGame,
    bytes: *const u8,
    length: u64,
    snapshot: *mut *mut LksSnapshot,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        // Copies, since a migration could free the handle or the bytes.
        let (game, out) = (borrow(game, "game")?.0.clone(), Out::new(snapshot, "snapshot")?);
        let file: Vec<u8> = array(bytes, length, "bytes")?.into();
        let loaded = Snapshot::load(&game, &file);
        let (state, report) = loaded.map_err(Failure::bad_data)?;
        out.set_new(LksSnapshot { report, ..LksSnapshot::new(state) })
    })
}

/// Replaces the snapshot with what `from` shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_snapshot_save(
    snapshot: *mut LksSnapshot,
    from: *const LksReader,
    error: *mut LksError,
) -> LksStatus {
    guard(error, || {
        with_finished_state(from, |state| {
            borrow(snapshot, "snapshot")?.state.lock("snapshot")?.clone_from(state);
            Ok(())
        })
    })
}

/// Reads the snapshot. NULL gives NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_snapshot_reader(snapshot: *const LksSnapshot) -> *const LksReader {
    borrow(snapshot, "snapshot").map_or(std::ptr::null(), |snapshot| &snapshot.reader)
}

/// Frees a snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lks_snapshot_free(snapshot: *mut LksSnapshot) {
    free(snapshot);
}
