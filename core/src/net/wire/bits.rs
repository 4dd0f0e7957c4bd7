//! Bit packing: values of any width, lowest bit first.

use alloc::vec::Vec;

use super::Malformed;

pub(crate) struct BitWriter<'a> {
    bytes: &'a mut Vec<u8>,
    /// Bits taken in the last byte; 0 when it is full.
    used: u32,
}

impl<'a> BitWriter<'a> {
    pub(crate) fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, used: 0 }
    }

    /// Writes `flag` and returns it, so that the writer's branches read like the reader's.
    pub(crate) fn flag(&mut self, flag: bool) -> bool {
        match self.bytes.last_mut() {
            Some(last) if self.used > 0 => *last |= u8::from(flag) << self.used,
            _ => self.bytes.push(u8::from(flag)),
        }
        self.used = (self.used + 1) % 8;
        flag
    }

    pub(crate) fn bits(&mut self, value: u64, count: u32) {
        for bit in 0..count {
            self.flag(value >> bit & 1 == 1);
        }
    }

    /// Elias's gamma code, for a value from 1 to 65,535: a zero for each digit after the first, and
    /// then the digits.
    pub(crate) fn gamma(&mut self, value: u64) {
        self.bits(0, value.ilog2());
        self.flag(true);
        self.bits(value, value.ilog2());
    }
}

pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> BitReader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub(crate) fn bytes_read(&self) -> usize {
        self.position.div_ceil(8)
    }

    pub(crate) fn flag(&mut self) -> Result<bool, Malformed> {
        let byte = self.bytes.get(self.position / 8).ok_or(Malformed)?;
        let flag = byte >> (self.position % 8) & 1 == 1;
        self.position += 1;
        Ok(flag)
    }

    pub(crate) fn bits(&mut self, count: u32) -> Result<u64, Malformed> {
        (0..count).try_fold(0, |value, bit| Ok(value | u64::from(self.flag()?) << bit))
    }

    pub(crate) fn gamma(&mut self) -> Result<u64, Malformed> {
        for digits in 0..16 {
            if self.flag()? {
                return Ok(1 << digits | self.bits(digits)?);
            }
        }
        Err(Malformed)
    }
}
