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

    /// At least 57 of the next bits, unless the end is near.
    #[inline(always)]
    fn peek(&self) -> Option<u64> {
        let at = usize::try_from(self.position / 8).ok()?;
        let chunk = self.bytes.get(at..at.checked_add(8)?)?.first_chunk()?;
        Some(u64::from_le_bytes(*chunk) >> (self.position % 8))
    }

    #[cold]
    fn peek_at_end(bytes: &[u8], position: u64, width: u8) -> Option<u64> {
        let rest = bytes.get(usize::try_from(position / 8).ok()?..)?;
        let word = rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        (Bits::new(bytes, position).remaining() >= u64::from(width)).then_some(word >> (position % 8))
    }

    /// Reads a field of at most 32 bits.
    #[inline(always)]
    pub fn fixed(&mut self, width: u8) -> Option<u64> {
        let word = match self.peek() {
            Some(word) => word,
            None => Self::peek_at_end(self.bytes, self.position, width)?,
        };
        self.position += u64::from(width);
        Some(word & ((1 << width) - 1))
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

    /// The encoding of most operands. Up to five chunks are read at once, with no branch on their number.
    #[inline(always)]
    pub fn vbr6(&mut self) -> Option<u64> {
        const MORE: u64 = 0o40_40_40_40_40;
        let Some(word) = self.peek().filter(|word| !word & MORE != 0) else {
            let value;
            (value, self.position) = self.after_vbr(6);
            return value;
        };
        let ends = !word & MORE;
        self.position += u64::from(ends.trailing_zeros()) + 1;
        let bits = word & (ends ^ (ends - 1));
        Some((0..5).fold(0, |value, chunk| value | (bits >> chunk) & (31 << (5 * chunk))))
    }

    /// As [`Self::vbr`], with the new position. It takes a copy, so that the caller's cursor can stay in registers.
    #[inline]
    pub fn after_vbr(self, width: u8) -> (Option<u64>, u64) {
        let mut copy = self;
        (copy.vbr(width), copy.position)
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
