//! Writes a bitstream.

use super::sink::{Buffer, Sink};
use super::{BLOCK_INFO, CHAR6_PLACE, DEFINE_ABBREV, END_BLOCK, ENTER_BLOCK, Encoding};
use super::{FIRST_ABBREV, SET_BLOCK_ID, UNABBREVIATED};
use smallvec::SmallVec;
use std::ops::Range;

/// Room is made for so many operands at a time. No abbreviation has as many before its array.
const BATCH: usize = 4096;

/// What the end of a block restores.
struct Outer {
    width: u8,
    first_abbrev: usize,
    /// Where the block's contents start; its length goes in the word before.
    start: u64,
}

/// An [`Encoding`], in a form that treats literals, fixed fields and VBRs alike.
#[derive(Clone, Copy)]
struct Packing {
    /// The bits of a value that are written.
    mask: u64,
    /// The least value that takes another chunk.
    more: u64,
    width: u32,
}

impl Packing {
    fn of(encoding: Encoding) -> Packing {
        match encoding {
            Encoding::Fixed(width) => Packing { mask: (1 << width) - 1, more: u64::MAX, width: width.into() },
            Encoding::Vbr(width) => Packing { mask: u64::MAX, more: 1 << (width - 1), width: width.into() },
            Encoding::Literal(_) => Packing { mask: 0, more: u64::MAX, width: 0 },
            Encoding::Array | Encoding::Blob | Encoding::Char6 => unreachable!("these come only after the scalars"),
        }
    }

    #[inline(always)]
    fn write(self, sink: &mut Sink, value: u64) {
        sink.chunks(value & self.mask, self.width, self.more);
    }
}

#[derive(Clone)]
struct Abbrev {
    /// Where the packings are of the code and of the operands before any array or blob.
    scalars: Range<usize>,
    /// That of the array's elements.
    element: Option<Encoding>,
}

pub struct BitWriter {
    buffer: Buffer,
    /// The width of abbreviation IDs in the open block.
    width: u8,
    outer: Vec<Outer>,
    packings: Vec<Packing>,
    /// The abbreviations of all open blocks.
    abbrevs: Vec<Abbrev>,
    first_abbrev: usize,
    inherited: Vec<(u32, Abbrev)>,
}

impl Default for BitWriter {
    fn default() -> Self {
        Self {
            buffer: Buffer::default(),
            width: 2,
            outer: Vec::new(),
            packings: Vec::new(),
            abbrevs: Vec::new(),
            first_abbrev: 0,
            inherited: Vec::new(),
        }
    }
}

impl BitWriter {
    pub fn position(&self) -> u64 {
        self.buffer.position()
    }

    /// A writer for blocks that [`Self::append`] will put into the open block.
    pub fn branch(&self) -> BitWriter {
        let (packings, inherited) = (self.packings.clone(), self.inherited.clone());
        BitWriter { width: self.width, packings, inherited, ..BitWriter::default() }
    }

    /// Adds what a branch wrote. A block must just have ended, which leaves the position at a word's start.
    pub fn append(&mut self, branch: BitWriter) {
        assert!(self.position().is_multiple_of(32), "a branch starts at a word");
        self.buffer.extend(&branch.finish());
    }

    pub fn finish(self) -> Vec<u8> {
        self.buffer.finish()
    }

    /// Writes `value`, which must fit in `width` bits.
    #[inline(never)]
    pub fn fixed(&mut self, value: u32, width: u8) {
        self.buffer.write(1, |sink| sink.fixed(value.into(), width.into()));
    }

    #[inline(never)]
    pub fn vbr(&mut self, value: u64, width: u8) {
        self.buffer.write(1, |sink| Packing::of(Encoding::Vbr(width)).write(sink, value));
    }

    /// Fills in 32 bits that were written as zeros at `position`.
    pub fn patch(&mut self, position: u64, value: u32) {
        self.buffer.patch(position, value);
    }

    pub fn enter(&mut self, block: u32, width: u8) {
        self.fixed(ENTER_BLOCK, self.width);
        self.vbr(block.into(), 8);
        self.vbr(width.into(), 4);
        self.buffer.align();
        self.fixed(0, 32);
        self.outer.push(Outer { width: self.width, first_abbrev: self.first_abbrev, start: self.position() });
        self.width = width;
        self.first_abbrev = self.abbrevs.len();
        self.abbrevs.extend(self.inherited.iter().filter(|(heir, _)| *heir == block).map(|(_, abbrev)| abbrev.clone()));
    }

    pub fn exit(&mut self) {
        self.fixed(END_BLOCK, self.width);
        self.buffer.align();
        let outer = self.outer.pop().expect("a block is open");
        let words = (self.position() - outer.start) / 32;
        self.patch(outer.start - 32, words as u32);
        self.abbrevs.truncate(self.first_abbrev);
        (self.width, self.first_abbrev) = (outer.width, outer.first_abbrev);
    }

    /// Defines an abbreviation for the open block, and gives its ID. Its first encoding is that of the record's code.
    pub fn define(&mut self, encodings: &[Encoding]) -> u32 {
        let abbrev = self.definition(encodings);
        self.abbrevs.push(abbrev);
        (self.abbrevs.len() - 1 - self.first_abbrev) as u32 + FIRST_ABBREV
    }

    /// Writes the block that gives abbreviations to all later blocks with the listed IDs.
    pub fn block_info(&mut self, blocks: &[(u32, &[&[Encoding]])]) {
        self.enter(BLOCK_INFO, 2);
        for &(heir, abbrevs) in blocks {
            self.plain(SET_BLOCK_ID, &[heir]);
            for encodings in abbrevs {
                let abbrev = self.definition(encodings);
                self.inherited.push((heir, abbrev));
            }
        }
        self.exit();
    }

    fn definition(&mut self, encodings: &[Encoding]) -> Abbrev {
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
        let start = self.packings.len();
        let scalars = encodings.iter().take_while(|encoding| !matches!(encoding, Encoding::Array | Encoding::Blob));
        self.packings.extend(scalars.map(|&encoding| Packing::of(encoding)));
        let element = if let [.., Encoding::Array, element] = *encodings { Some(element) } else { None };
        Abbrev { scalars: start..self.packings.len(), element }
    }

    /// Writes a record without an abbreviation.
    pub fn plain<T: Copy + Into<u64>>(&mut self, code: u32, operands: &[T]) {
        self.record(UNABBREVIATED, code, operands);
    }

    /// Writes a record that fits `abbrev`, which may be [`UNABBREVIATED`].
    pub fn record<T: Copy + Into<u64>>(&mut self, abbrev: u32, code: u32, operands: &[T]) {
        let widen = |batch: &[T]| batch.iter().map(|&operand| operand.into()).collect::<SmallVec<[u64; 32]>>();
        let (first, rest) = operands.split_at(operands.len().min(BATCH));
        if let Some(element) = self.start_record(abbrev, code, &widen(first), operands.len()) {
            for batch in rest.chunks(BATCH) {
                self.more_elements(element, &widen(batch));
            }
        }
    }

    /// As [`Self::record`], without a copy of the operands.
    #[inline]
    pub fn wide_record(&mut self, abbrev: u32, code: u32, operands: &[u64]) {
        if operands.len() > BATCH {
            return self.record(abbrev, code, operands);
        }
        self.start_record(abbrev, code, operands, operands.len());
    }

    /// Writes a record of `len` operands as far as the `first` of them go. Gives the encoding of any others.
    #[inline(never)]
    fn start_record(&mut self, abbrev: u32, code: u32, first: &[u64], len: usize) -> Option<Encoding> {
        let mut element = Some(Encoding::Vbr(6));
        self.buffer.write(3 + first.len(), |sink| {
            let mut scalars = 0;
            sink.fixed(abbrev.into(), self.width.into());
            if abbrev == UNABBREVIATED {
                sink.vbr6(code.into());
            } else {
                let abbrev = &self.abbrevs[self.first_abbrev + (abbrev - FIRST_ABBREV) as usize];
                let packings = &self.packings[abbrev.scalars.clone()];
                (scalars, element) = (packings.len() - 1, abbrev.element);
                packings[0].write(sink, code.into());
                for (packing, &operand) in packings[1..].iter().zip(&first[..scalars]) {
                    packing.write(sink, operand);
                }
            }
            if let Some(element) = element {
                sink.chunks((len - scalars) as u64, 6, 1 << 5);
                write_elements(sink, element, &first[scalars..]);
            }
        });
        element
    }

    #[cold]
    fn more_elements(&mut self, element: Encoding, values: &[u64]) {
        self.buffer.write(values.len(), |sink| write_elements(sink, element, values));
    }

    /// Writes a record whose abbreviation ends in a blob.
    pub fn blob(&mut self, abbrev: u32, code: u32, operands: &[u64], blob: &[u8]) {
        self.wide_record(abbrev, code, operands);
        self.vbr(blob.len() as u64, 6);
        self.buffer.align();
        self.buffer.extend(blob);
    }
}

#[inline(always)]
fn write_elements(sink: &mut Sink, element: Encoding, values: &[u64]) {
    match element {
        Encoding::Vbr(6) => {
            for &value in values {
                sink.vbr6(value);
            }
        }
        Encoding::Char6 => {
            for &value in values {
                sink.fixed(CHAR6_PLACE[usize::from(value as u8)].into(), 6);
            }
        }
        _ => {
            let packing = Packing::of(element);
            for &value in values {
                packing.write(sink, value);
            }
        }
    }
}
