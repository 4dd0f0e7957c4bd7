//! A snapshot on its way to one client, and whether the link will ever get it there.

use crate::net::transfer::Parcel;

/// A transfer is judged by its mean pace once it has run this long.
const WARN_AFTER_US: u64 = 5_000_000;
const GIVE_UP_AFTER_US: u64 = 15_000_000;
/// The same by what has arrived, which heavy loss alone can hold up for a while.
const UNACKED_GIVE_UP_AFTER_US: u64 = 60_000_000;
/// The whole transfer's expected length, at which the link is too slow, and at which it is hopeless.
const SLOW_US: u64 = 60_000_000;
const HOPELESS_US: u64 = 600_000_000;

pub(super) struct Download {
    parcel: Parcel,
    /// Where in the bulk stream it starts.
    start: u64,
    began_us: u64,
    /// A repair goes beside play, while any other client waits for its snapshot.
    pub is_repair: bool,
}

impl Download {
    pub(super) fn new(parcel: Parcel, start: u64, now_us: u64, is_repair: bool) -> Self {
        Self { parcel, start, began_us: now_us, is_repair }
    }

    pub(super) fn has_begun(&self, sent: u64) -> bool {
        sent > self.start
    }

    /// Its bytes from `offset` in the bulk stream on.
    pub(super) fn since(&self, offset: u64) -> &[u8] {
        &self.parcel[(offset - self.start) as usize..]
    }

    /// `offset` is how far the stream has got. Times of 62 bits and sizes of 64 fit in 128.
    fn will_outlast(&self, now_us: u64, offset: u64, after_us: u64, limit_us: u64) -> bool {
        let (elapsed_us, total) = (now_us - self.began_us, self.parcel.len() as u64);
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
