//! A cursor over bits.

/// A position in a slice of bytes, counted in bits. A read that would pass the end gives `None`.
#[derive(Clone, Copy)]
pub struct Bits<'a> {
    bytes: &'a [u8],
    pub position: u64,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8], position: u64) -> Self {
        Self { bytes, position }
    }

    /// The position just after the last bit.
    pub fn end(&self) -> u64 {
        self.bytes.len() as u64 * 8
    }

    pub fn remaining(&self) -> u64 {
        self.end().saturating_sub(self.position)
    }

    /// Reads a field of at most 32 bits.
    #[inline]
    pub fn fixed(&mut self, width: u8) -> Option<u64> {
        let rest = self.bytes.get(usize::try_from(self.position / 8).ok()?..)?;
        let word = match rest.first_chunk() {
            Some(chunk) => u64::from_le_bytes(*chunk),
            None if self.remaining() < u64::from(width) => return None,
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        let value = word >> (self.position % 8) & ((1 << width) - 1);
        self.position += u64::from(width);
        Some(value)
    }

    /// Reads chunks of `width` bits. A number that runs past 64 bits gives `None` too.
    #[inline]
    pub fn vbr(&mut self, width: u8) -> Option<u64> {
        let more = 1 << (width - 1);
        let (mut value, mut shift) = (0, 0);
        loop {
            let chunk = self.fixed(width)?;
            value |= (chunk & (more - 1)).checked_shl(shift)?;
            if chunk & more == 0 {
                return Some(value);
            }
            shift += u32::from(width) - 1;
        }
    }

    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// Reads whole bytes from an aligned position.
    pub fn bytes(&mut self, count: u64) -> Option<&'a [u8]> {
        let rest = self.bytes.get(usize::try_from(self.position / 8).ok()?..)?;
        let bytes = rest.get(..usize::try_from(count).ok()?)?;
        self.position += count * 8;
        Some(bytes)
    }
}
