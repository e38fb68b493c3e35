//! Bits on their way into bytes. Field widths vary from one record to the next, so this avoids branches on them.

/// The most bytes that one field takes, as a VBR of the narrowest chunks.
const FIELD_BYTES: usize = 16;
/// How far the buffer is lengthened at a time. Zeros that are never overwritten would cost memory.
const GROWTH: usize = 4096;

/// The bits so far. All that lies after them in `bytes` is zero.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    position: u64,
}

/// Appends fields. It holds the last, incomplete byte, so that a run of fields never reads memory.
pub struct Sink<'a> {
    bytes: &'a mut [u8],
    pending: u64,
    position: u64,
}

impl Buffer {
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Lets `write` append at most so many `fields`.
    #[inline(always)]
    pub fn write(&mut self, fields: usize, write: impl FnOnce(&mut Sink)) {
        let at = (self.position / 8) as usize;
        let end = at + (fields + 1) * FIELD_BYTES;
        if self.bytes.len() < end {
            self.grow(end);
        }
        let mut sink = Sink { pending: self.bytes[at].into(), bytes: &mut self.bytes, position: self.position };
        write(&mut sink);
        self.position = sink.position;
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.bytes.resize(len + self.bytes.len().min(GROWTH), 0);
    }

    /// Goes on to the start of a word.
    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// Appends whole bytes at the start of a word, and goes on to the next.
    pub fn extend(&mut self, bytes: &[u8]) {
        self.bytes.resize((self.position / 8) as usize, 0);
        self.bytes.extend_from_slice(bytes);
        self.position += 8 * bytes.len() as u64;
        self.align();
    }

    /// Fills in 32 bits that were written as zeros at `position`.
    pub fn patch(&mut self, position: u64, value: u32) {
        let shifted = u64::from(value) << (position % 8);
        for (byte, part) in self.bytes[(position / 8) as usize..].iter_mut().zip(shifted.to_le_bytes()) {
            *byte |= part;
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes.resize((self.position / 8) as usize, 0);
        self.bytes
    }
}

impl Sink<'_> {
    /// Writes `value`, which must fit in `width` bits: 56 at most.
    #[inline(always)]
    pub fn fixed(&mut self, value: u64, width: u32) {
        let (at, used) = ((self.position / 8) as usize, (self.position % 8) as u32);
        let word = self.pending | value << used;
        self.bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
        self.pending = word >> ((used + width) & !7);
        self.position += u64::from(width);
    }

    /// Writes chunks of `width` bits, in each of which the bit `more` says that another follows.
    #[inline(always)]
    pub fn chunks(&mut self, mut value: u64, width: u32, more: u64) {
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    /// The encoding of most operands, with up to five chunks at once.
    #[inline(always)]
    pub fn vbr6(&mut self, mut value: u64) {
        const MORE: u64 = 0o40_40_40_40_40;
        // Adding the upper part to a number shifts that part by one bit, which makes room for a chunk's top bit.
        let spread = |value: u64| [5, 11, 17, 23].into_iter().fold(value, |bits, top| bits + (bits >> top << top));
        while value >> 25 != 0 {
            self.fixed(spread(value & ((1 << 25) - 1)) | MORE, 30);
            value >>= 25;
        }
        let bits = spread(value);
        let before_last = (bits | 1).ilog2() / 6 * 6;
        self.fixed(bits | MORE & ((1 << before_last) - 1), before_last + 6);
    }
}
