//! The bytes on the wire. Every decoder here takes any input without a panic.

pub(crate) mod bits;
pub(crate) mod briefing;
pub(crate) mod bytes;
pub(crate) mod directory;
pub(crate) mod frames;
pub(crate) mod gossip;
pub(crate) mod handshake;
pub(crate) mod input_delta;
pub(crate) mod join;
pub(crate) mod messages;
pub(crate) mod records;
pub(crate) mod tick_codec;

/// Raised when old and new builds can no longer talk. A new frame or record kind does not need it.
pub(crate) const PROTOCOL_VERSION: u16 = 2;

/// No match reaches this tick, and refusing it keeps all tick arithmetic clear of overflow.
pub(crate) const TICK_LIMIT: u64 = 1 << 62;

/// The bytes are not what an honest peer sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Malformed;

pub(crate) fn require(condition: bool) -> Result<(), Malformed> {
    if condition { Ok(()) } else { Err(Malformed) }
}

/// Undoes a wrap-around, as for a truncated packet number: gives the number nearest to `near` whose
/// lowest `bits` bits are `low`.
pub(crate) fn unwrap_near(low: u64, bits: u32, near: i128) -> i128 {
    let span = 1i128 << bits;
    near + (i128::from(low) - near + span / 2).rem_euclid(span) - span / 2
}

#[cfg(test)]
mod tests {
    use super::unwrap_near;

    #[test]
    fn unwrapping_crosses_a_wrap_in_both_directions() {
        assert_eq!(unwrap_near(2, 16, 65_530), 65_538);
        assert_eq!(unwrap_near(65_530, 16, 65_538), 65_530);
        assert_eq!(unwrap_near(65_535, 16, 0), -1);
    }
}
