//! A bitcode file as a tree of records, and a writer of its own for it: the tests' stand-in for another producer.
//!
//! The writer uses no abbreviations but for blobs, and leaves out all that holds an offset.

pub const MODULE: u64 = 8;
pub const ATTRIBUTE_LISTS: u64 = 9;
pub const ATTRIBUTE_GROUPS: u64 = 10;
pub const CONSTANTS: u64 = 11;
pub const FUNCTION: u64 = 12;
pub const SYMBOLS: u64 = 14;
pub const METADATA: u64 = 15;
pub const TYPES: u64 = 17;

#[derive(Clone, Debug)]
pub struct Record {
    pub code: u64,
    pub operands: Vec<u64>,
    pub blob: Option<Vec<u8>>,
}

#[derive(Clone, Debug)]
pub enum Entry {
    Record(Record),
    Block(Block),
    /// An abbreviation that nothing uses.
    Abbrev(Vec<Encoding>),
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub id: u64,
    pub entries: Vec<Entry>,
    /// Added to the length that its header declares.
    pub extra_words: i64,
}

#[derive(Clone, Copy, Debug)]
pub enum Encoding {
    Literal(u64),
    Fixed(u64),
    Vbr(u64),
    Array,
    Char6,
    Blob,
}

pub fn record(code: u64, operands: &[u64]) -> Entry {
    Entry::Record(Record { code, operands: operands.to_vec(), blob: None })
}

impl Block {
    /// The top level of a file without a wrapper.
    pub fn read(file: &[u8]) -> Block {
        let mut reader = Reader { file, bit: 32, inherited: Vec::new() };
        let mut top = reader.block(u64::MAX, 2);
        top.entries.retain(|entry| !matches!(entry, Entry::Block(Block { id: 25, .. })));
        top.blocks(MODULE)[0].entries.retain(|entry| match entry {
            Entry::Block(block) => !matches!(block.id, 0 | SYMBOLS),
            Entry::Record(record) => record.code != 13,
            Entry::Abbrev(_) => true,
        });
        for block in top.blocks(METADATA) {
            block.entries.retain(|entry| !matches!(entry, Entry::Record(Record { code: 38 | 39, .. })));
        }
        top
    }

    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer { file: b"BC\xC0\xDE".to_vec(), bit: 32 };
        writer.entries(self, 2);
        writer.file
    }

    /// The blocks with this ID, at any depth.
    pub fn blocks(&mut self, id: u64) -> Vec<&mut Block> {
        if self.id == id {
            return vec![self];
        }
        let inner =
            self.entries.iter_mut().filter_map(|entry| if let Entry::Block(it) = entry { Some(it) } else { None });
        inner.flat_map(|block| block.blocks(id)).collect()
    }

    /// The records with this code in the blocks with this ID.
    pub fn records(&mut self, id: u64, code: u64) -> Vec<&mut Record> {
        let entries = self.blocks(id).into_iter().flat_map(|block| &mut block.entries);
        let records = entries.filter_map(|entry| if let Entry::Record(it) = entry { Some(it) } else { None });
        records.filter(|record| record.code == code).collect()
    }
}

struct Reader<'a> {
    file: &'a [u8],
    bit: u64,
    inherited: Vec<(u64, Vec<Encoding>)>,
}

impl Reader<'_> {
    fn fixed(&mut self, width: u64) -> u64 {
        self.bit += width;
        let bit = |at: u64| u64::from(self.file[at as usize / 8] >> (at % 8) & 1);
        (0..width).map(|index| bit(self.bit - width + index) << index).sum()
    }

    fn vbr(&mut self, width: u64) -> u64 {
        let (chunk, more) = (self.fixed(width), 1 << (width - 1));
        if chunk & more == 0 { chunk } else { (chunk - more) | self.vbr(width) << (width - 1) }
    }

    fn align(&mut self) {
        self.bit = self.bit.next_multiple_of(32);
    }

    fn block(&mut self, id: u64, width: u64) -> Block {
        let mut abbrevs: Vec<_> = self.inherited.iter().filter(|it| it.0 == id).map(|it| it.1.clone()).collect();
        let (mut block, mut heir) = (Block { id, ..Block::default() }, 0);
        while self.bit < self.file.len() as u64 * 8 {
            match self.fixed(width) {
                0 => break,
                1 => {
                    let (id, width) = (self.vbr(8), self.vbr(4));
                    self.align();
                    self.bit += 32;
                    block.entries.push(Entry::Block(self.block(id, width)));
                }
                2 => {
                    let abbrev = (0..self.vbr(5)).map(|_| self.encoding()).collect();
                    if id == 0 { self.inherited.push((heir, abbrev)) } else { abbrevs.push(abbrev) }
                }
                abbrev => {
                    let plain = vec![Encoding::Vbr(6), Encoding::Array, Encoding::Vbr(6)];
                    let record = self.record(abbrev.checked_sub(4).map_or(&plain, |index| &abbrevs[index as usize]));
                    heir = record.operands.first().copied().unwrap_or(0);
                    block.entries.push(Entry::Record(record));
                }
            }
        }
        self.align();
        block
    }

    fn encoding(&mut self) -> Encoding {
        if self.fixed(1) == 1 {
            return Encoding::Literal(self.vbr(8));
        }
        match self.fixed(3) {
            1 => Encoding::Fixed(self.vbr(5)),
            2 => Encoding::Vbr(self.vbr(5)),
            3 => Encoding::Array,
            4 => Encoding::Char6,
            _ => Encoding::Blob,
        }
    }

    fn record(&mut self, abbrev: &[Encoding]) -> Record {
        let (mut operands, mut blob) = (Vec::new(), None);
        for (index, &encoding) in abbrev.iter().enumerate() {
            match encoding {
                Encoding::Array => {
                    operands.extend((0..self.vbr(6)).map(|_| self.scalar(abbrev[index + 1])));
                    break;
                }
                Encoding::Blob => {
                    let length = self.vbr(6);
                    self.align();
                    blob = Some((0..length).map(|_| self.fixed(8) as u8).collect());
                    self.align();
                }
                scalar => operands.push(self.scalar(scalar)),
            }
        }
        Record { code: operands.remove(0), operands, blob }
    }

    fn scalar(&mut self, encoding: Encoding) -> u64 {
        const CHAR6: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        match encoding {
            Encoding::Literal(value) => value,
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Vbr(width) => self.vbr(width),
            _ => CHAR6[self.fixed(6) as usize].into(),
        }
    }
}

struct Writer {
    file: Vec<u8>,
    bit: u64,
}

impl Writer {
    fn fixed(&mut self, value: u64, width: u64) {
        self.file.resize((self.bit + width).div_ceil(8) as usize, 0);
        crate::set_bits(&mut self.file, self.bit, width, value);
        self.bit += width;
    }

    fn vbr(&mut self, value: u64, width: u64) {
        let more = 1 << (width - 1);
        self.fixed(if value < more { value } else { value & (more - 1) | more }, width);
        if value >= more {
            self.vbr(value >> (width - 1), width);
        }
    }

    fn align(&mut self) {
        self.fixed(0, self.bit.next_multiple_of(32) - self.bit);
    }

    fn entries(&mut self, block: &Block, width: u64) {
        const INNER_WIDTH: u64 = 5;
        let mut next_abbrev = 4;
        for entry in &block.entries {
            match entry {
                Entry::Block(inner) => {
                    self.fixed(1, width);
                    self.vbr(inner.id, 8);
                    self.vbr(INNER_WIDTH, 4);
                    self.align();
                    self.fixed(0, 32);
                    let start = self.bit;
                    self.entries(inner, INNER_WIDTH);
                    self.fixed(0, INNER_WIDTH);
                    self.align();
                    let words = ((self.bit - start) / 32).saturating_add_signed(inner.extra_words);
                    crate::set_bits(&mut self.file, start - 32, 32, words);
                }
                Entry::Abbrev(encodings) => {
                    self.define(encodings, width);
                    next_abbrev += 1;
                }
                Entry::Record(Record { code, operands, blob: None }) => {
                    self.fixed(3, width);
                    for &number in [*code, operands.len() as u64].iter().chain(operands) {
                        self.vbr(number, 6);
                    }
                }
                Entry::Record(Record { code, operands, blob: Some(blob) }) => {
                    let literals = [code].into_iter().chain(operands).map(|&number| Encoding::Literal(number));
                    self.define(&literals.chain([Encoding::Blob]).collect::<Vec<_>>(), width);
                    self.fixed(next_abbrev, width);
                    next_abbrev += 1;
                    self.vbr(blob.len() as u64, 6);
                    self.align();
                    for &byte in blob {
                        self.fixed(byte.into(), 8);
                    }
                    self.align();
                }
            }
        }
    }

    fn define(&mut self, encodings: &[Encoding], width: u64) {
        self.fixed(2, width);
        self.vbr(encodings.len() as u64, 5);
        for &encoding in encodings {
            let (kind, size) = match encoding {
                Encoding::Literal(value) => {
                    self.fixed(1, 1);
                    self.vbr(value, 8);
                    continue;
                }
                Encoding::Fixed(size) => (1, Some(size)),
                Encoding::Vbr(size) => (2, Some(size)),
                Encoding::Array => (3, None),
                Encoding::Char6 => (4, None),
                Encoding::Blob => (5, None),
            };
            self.fixed(kind << 1, 4);
            if let Some(size) = size {
                self.vbr(size, 5);
            }
        }
    }
}
