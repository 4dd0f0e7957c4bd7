//! A snapshot or an answer on its way to one client, and an estimate of whether it will ever arrive.

use crate::net::stream::snapshot_transfer::PackedSnapshot;

/// A download's mean sending rate counts toward a warning after the first of these times, and
/// toward giving up after the second.
const WARN_AFTER_US: u64 = 5_000_000;
const GIVE_UP_AFTER_US: u64 = 15_000_000;
/// The acked rate counts toward giving up only after this, since heavy loss can hold acks up for a
/// while.
const UNACKED_GIVE_UP_AFTER_US: u64 = 60_000_000;
/// The whole transfer's expected length, at which the link is too slow, and at which it is
/// hopeless.
const SLOW_US: u64 = 60_000_000;
const HOPELESS_US: u64 = 600_000_000;

pub(super) struct SnapshotDownload {
    packed: PackedSnapshot,
    /// Where the snapshot starts in the bulk stream.
    start: u64,
    began_us: u64,
    /// Whether the client plays on during the download. Otherwise it waits for the snapshot.
    pub is_repair: bool,
}

impl SnapshotDownload {
    pub(super) fn new(packed: PackedSnapshot, start: u64, now_us: u64, is_repair: bool) -> Self {
        Self { packed, start, began_us: now_us, is_repair }
    }

    pub(super) fn has_begun(&self, sent: u64) -> bool {
        sent > self.start
    }

    /// The snapshot's bytes from `offset` in the bulk stream on.
    pub(super) fn since(&self, offset: u64) -> &[u8] {
        &self.packed[(offset - self.start) as usize..]
    }

    /// Whether the download has run for `after_us`, and at its mean rate will take over `limit_us`
    /// in all. `offset` is how far the stream has got. Times of 62 bits and sizes of 64 fit in 128.
    fn will_outlast(&self, now_us: u64, offset: u64, after_us: u64, limit_us: u64) -> bool {
        let (elapsed_us, total) = (now_us - self.began_us, self.packed.len() as u64);
        let done = offset - self.start;
        elapsed_us >= after_us
            && done < total
            && u128::from(elapsed_us) * u128::from(total) > u128::from(limit_us) * u128::from(done)
    }

    pub(super) fn is_slow(&self, now_us: u64, sent: u64) -> bool {
        self.will_outlast(now_us, sent, WARN_AFTER_US, SLOW_US)
    }

    pub(super) fn is_hopeless(&self, now_us: u64, sent: u64, acked: u64) -> bool {
        self.will_outlast(now_us, sent, GIVE_UP_AFTER_US, HOPELESS_US)
            || self.will_outlast(now_us, acked, UNACKED_GIVE_UP_AFTER_US, HOPELESS_US)
    }
}
