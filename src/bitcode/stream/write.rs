//! Writes a bitstream.

use super::{BLOCK_INFO, CHAR6_PLACE, DEFINE_ABBREV, END_BLOCK, ENTER_BLOCK, Encoding};
use super::{FIRST_ABBREV, SET_BLOCK_ID, UNABBREVIATED};
use std::ops::Range;

/// What the end of a block restores.
struct Outer {
    width: u8,
    first_abbrev: usize,
    /// Where the block's contents start; its length goes in the word before.
    start: usize,
}

pub struct BitWriter {
    bytes: Vec<u8>,
    /// Fewer than 32 bits that are not yet in `bytes`.
    pending: u64,
    pending_bits: u8,
    /// The width of abbreviation IDs in the open block.
    width: u8,
    outer: Vec<Outer>,
    encodings: Vec<Encoding>,
    /// The abbreviations of all open blocks, as ranges of `encodings`.
    abbrevs: Vec<Range<usize>>,
    first_abbrev: usize,
    inherited: Vec<(u32, Range<usize>)>,
}

impl Default for BitWriter {
    fn default() -> Self {
        Self {
            bytes: Vec::new(),
            pending: 0,
            pending_bits: 0,
            width: 2,
            outer: Vec::new(),
            encodings: Vec::new(),
            abbrevs: Vec::new(),
            first_abbrev: 0,
            inherited: Vec::new(),
        }
    }
}

impl BitWriter {
    pub fn position(&self) -> u64 {
        self.bytes.len() as u64 * 8 + u64::from(self.pending_bits)
    }

    /// A writer for blocks that [`Self::append`] will put into the open block.
    pub fn branch(&self) -> BitWriter {
        let (encodings, inherited) = (self.encodings.clone(), self.inherited.clone());
        BitWriter { width: self.width, encodings, inherited, ..BitWriter::default() }
    }

    /// Adds what a branch wrote. A block must just have ended, which leaves the position at a word's start.
    pub fn append(&mut self, branch: BitWriter) {
        assert_eq!(self.pending_bits, 0, "a branch starts at a word");
        self.bytes.append(&mut branch.finish());
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }

    /// Writes `value`, which must fit in `width` bits.
    #[inline(always)]
    pub fn fixed(&mut self, value: u32, width: u8) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    #[inline(always)]
    pub fn vbr(&mut self, mut value: u64, width: u8) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, width);
            value >>= width - 1;
        }
        self.fixed(value as u32, width);
    }

    fn align(&mut self) {
        if self.pending_bits > 0 {
            self.fixed(0, 32 - self.pending_bits);
        }
    }

    /// Fills in 32 bits that were written as zeros at `position`.
    pub fn patch(&mut self, position: u64, value: u32) {
        let shifted = u64::from(value) << (position % 8);
        for (place, byte) in ((position / 8) as usize..).zip(&shifted.to_le_bytes()[..5]) {
            match place.checked_sub(self.bytes.len()) {
                None => self.bytes[place] |= byte,
                Some(beyond) => self.pending |= u64::from(*byte) << (beyond * 8),
            }
        }
    }

    pub fn enter(&mut self, block: u32, width: u8) {
        self.fixed(ENTER_BLOCK, self.width);
        self.vbr(block.into(), 8);
        self.vbr(width.into(), 4);
        self.align();
        self.fixed(0, 32);
        self.outer.push(Outer { width: self.width, first_abbrev: self.first_abbrev, start: self.bytes.len() });
        self.width = width;
        self.first_abbrev = self.abbrevs.len();
        self.abbrevs.extend(self.inherited.iter().filter(|(heir, _)| *heir == block).map(|(_, range)| range.clone()));
    }

    pub fn exit(&mut self) {
        self.fixed(END_BLOCK, self.width);
        self.align();
        let outer = self.outer.pop().expect("a block is open");
        let words = (self.bytes.len() - outer.start) / 4;
        self.patch(outer.start as u64 * 8 - 32, words as u32);
        self.abbrevs.truncate(self.first_abbrev);
        (self.width, self.first_abbrev) = (outer.width, outer.first_abbrev);
    }

    /// Defines an abbreviation for the open block, and gives its ID. Its first encoding is that of the record's code.
    pub fn define(&mut self, encodings: &[Encoding]) -> u32 {
        let range = self.definition(encodings);
        self.abbrevs.push(range);
        (self.abbrevs.len() - 1 - self.first_abbrev) as u32 + FIRST_ABBREV
    }

    /// Writes the block that gives abbreviations to all later blocks with the listed IDs.
    pub fn block_info(&mut self, blocks: &[(u32, &[&[Encoding]])]) {
        self.enter(BLOCK_INFO, 2);
        for &(heir, abbrevs) in blocks {
            self.plain(SET_BLOCK_ID, &[heir]);
            for encodings in abbrevs {
                let range = self.definition(encodings);
                self.inherited.push((heir, range));
            }
        }
        self.exit();
    }

    fn definition(&mut self, encodings: &[Encoding]) -> Range<usize> {
        self.fixed(DEFINE_ABBREV, self.width);
        self.vbr(encodings.len() as u64, 5);
        for &encoding in encodings {
            let (kind, width) = match encoding {
                Encoding::Literal(value) => {
                    self.fixed(1, 1);
                    self.vbr(value, 8);
                    continue;
                }
                Encoding::Fixed(width) => (1, Some(width)),
                Encoding::Vbr(width) => (2, Some(width)),
                Encoding::Array => (3, None),
                Encoding::Char6 => (4, None),
                Encoding::Blob => (5, None),
            };
            self.fixed(kind << 1, 4);
            if let Some(width) = width {
                self.vbr(width.into(), 5);
            }
        }
        self.encodings.extend_from_slice(encodings);
        self.encodings.len() - encodings.len()..self.encodings.len()
    }

    /// Writes a record without an abbreviation.
    pub fn plain<T: Copy + Into<u64>>(&mut self, code: u32, operands: &[T]) {
        self.fixed(UNABBREVIATED, self.width);
        self.vbr(code.into(), 6);
        self.vbr(operands.len() as u64, 6);
        for &operand in operands {
            self.vbr(operand.into(), 6);
        }
    }

    /// Writes a record that fits `abbrev`, which may be [`UNABBREVIATED`].
    pub fn record<T: Copy + Into<u64>>(&mut self, abbrev: u32, code: u32, operands: &[T]) {
        if abbrev == UNABBREVIATED {
            return self.plain(code, operands);
        }
        self.fixed(abbrev, self.width);
        let first = self.abbrevs[self.first_abbrev + (abbrev - FIRST_ABBREV) as usize].clone();
        self.scalar(self.encodings[first.start], code.into());
        for (index, place) in (first.start + 1..first.end).enumerate() {
            match self.encodings[place] {
                Encoding::Array => {
                    let element = self.encodings[place + 1];
                    self.vbr((operands.len() - index) as u64, 6);
                    return operands[index..].iter().for_each(|&operand| self.scalar(element, operand.into()));
                }
                Encoding::Blob => return,
                encoding => self.scalar(encoding, operands[index].into()),
            }
        }
    }

    /// Writes a record whose abbreviation ends in a blob.
    pub fn blob(&mut self, abbrev: u32, code: u32, operands: &[u64], blob: &[u8]) {
        self.record(abbrev, code, operands);
        self.vbr(blob.len() as u64, 6);
        self.align();
        self.bytes.extend_from_slice(blob);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
    }

    #[inline(always)]
    fn scalar(&mut self, encoding: Encoding, value: u64) {
        match encoding {
            Encoding::Fixed(width) => self.fixed((value & ((1 << width) - 1)) as u32, width),
            Encoding::Vbr(width) => self.vbr(value, width),
            Encoding::Char6 => self.fixed(CHAR6_PLACE[usize::from(value as u8)].into(), 6),
            Encoding::Literal(_) | Encoding::Array | Encoding::Blob => {}
        }
    }
}
