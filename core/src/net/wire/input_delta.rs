//! Delta compression of one player's input record against the one before it.
//!
//! An unchanged record is one bit. Each changed field adds how many unchanged ones come before it, in
//! Elias's gamma code, so fields that seldom change cost almost nothing. A field wider than a flag
//! also adds the size and the digits of its wrapping difference: about 13 bits for a yaw that follows
//! a mouse.

use super::Malformed;
use super::bits::{BitReader, BitWriter};
use crate::world::{Leaf, Scalar};

fn width(leaf: &Leaf) -> u32 {
    match leaf.kind {
        Scalar::Bool | Scalar::Press => 1,
        kind => kind.size() as u32 * 8,
    }
}

fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

/// The most bytes that one record can take: 2 + 6 + 63 bits a field.
pub(crate) fn max_bytes(leaves: &[Leaf]) -> usize {
    leaves.len() * 9 + 1
}

/// Both records must be canonical. Brings `previous` up to date.
pub(crate) fn write(bits: &mut BitWriter, leaves: &[Leaf], previous: &mut [u8], row: &[u8]) {
    if previous != row {
        let mut step = 1_u64;
        for leaf in leaves {
            let width = width(leaf);
            let change = leaf.read(row).wrapping_sub(leaf.read(previous)) & mask(width);
            if change == 0 {
                step += 1;
                continue;
            }
            bits.flag(true);
            bits.gamma(core::mem::replace(&mut step, 1));
            if width > 1 {
                let sign = (change >> (width - 1)).wrapping_neg();
                let zigzag = (change << 1 ^ sign) & mask(width);
                bits.bits(zigzag.ilog2().into(), width.ilog2());
                bits.bits(zigzag, zigzag.ilog2()); // the leading one goes without saying
            }
        }
        previous.copy_from_slice(row);
    }
    bits.flag(false);
}

/// Turns the previous record into the next.
pub(crate) fn read(bits: &mut BitReader, leaves: &[Leaf], row: &mut [u8]) -> Result<(), Malformed> {
    let mut leaves = leaves.iter();
    while bits.flag()? {
        let leaf = leaves.nth(bits.gamma()? as usize - 1).ok_or(Malformed)?;
        let (width, mut change) = (width(leaf), 1);
        if width > 1 {
            let digits = bits.bits(width.ilog2())? as u32;
            let zigzag = 1 << digits | bits.bits(digits)?;
            change = zigzag >> 1 ^ (zigzag & 1).wrapping_neg();
        }
        leaf.write(row, leaf.read(row).wrapping_add(change) & mask(width));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use alloc::{vec, vec::Vec};

    use super::*;
    use crate::math::Rng;
    use crate::world::Data;

    crate::schema! {
        struct Pad { flags: [bool; 40], wide: [u64; 3], yaw: u16, narrow: [u8; 20] }
    }

    #[test]
    fn any_few_or_many_changes_come_back_within_the_bound() {
        let (schema, mut dice) = (Pad::schema(), Rng::new(1));
        let [mut row, mut written, mut decoded] = [(); 3].map(|()| vec![0; schema.size()]);
        for rarity in (1..40).cycle().take(400) {
            for leaf in schema.leaves() {
                if dice.below(rarity) == 0 {
                    leaf.write(&mut row, dice.next_u64() & mask(width(leaf)));
                }
            }
            let mut bytes = Vec::new();
            write(&mut BitWriter::new(&mut bytes), schema.leaves(), &mut written, &row);
            read(&mut BitReader::new(&bytes), schema.leaves(), &mut decoded).unwrap();
            assert!(decoded == row && bytes.len() <= max_bytes(schema.leaves()));
        }
    }

    #[test]
    fn one_change_among_64_fields_takes_two_bytes_and_a_field_past_the_end_is_refused() {
        let (schema, mut bytes) = (Pad::schema(), Vec::new());
        let [mut row, mut previous] = [(); 2].map(|()| vec![0; schema.size()]);
        schema.leaves()[39].write(&mut row, 1);
        write(&mut BitWriter::new(&mut bytes), schema.leaves(), &mut previous, &row);
        assert_eq!(bytes.len(), 2);
        assert!(read(&mut BitReader::new(&bytes), &schema.leaves()[..39], &mut row).is_err());
    }
}
