//! Reads a bitstream one entry at a time, whatever its bytes are.
//!
//! Nothing is allocated on a length's say-so, and the work is bounded by the size of the file.

use super::{BLOCK_INFO, Bits, CHAR6, DEFINE_ABBREV, ENTER_BLOCK, Encoding};
use super::{FIRST_ABBREV, SET_BLOCK_ID, UNABBREVIATED};
use crate::bitcode::{Error, ErrorKind};
use rustc_hash::FxHashMap;

const MAX_DEPTH: usize = 64;
const MAX_WIDTH: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// The start of a block, with the width of its abbreviation IDs and its declared length in 32-bit words.
    Enter {
        id: u32,
        width: u8,
        words: u32,
    },
    End,
    /// The definition of an abbreviation, which the [`Record`] identifies.
    Abbrev,
    Record,
}

/// The entry that was read last. One value is reused, so that reading allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Record<'a> {
    /// Where it starts, from the start of the file.
    pub bit: u64,
    /// The block that holds it.
    pub block: Option<u32>,
    /// The abbreviation ID that the record uses, or that the definition receives.
    pub abbrev: u32,
    /// That abbreviation's number among all of the file's.
    pub definition: Option<u32>,
    pub code: u32,
    pub operands: Vec<u64>,
    pub blob: Option<&'a [u8]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldRole {
    Abbrev,
    Code,
    /// The number of operands, of an array's elements or of a blob's bytes.
    Length,
    Operand,
    Blob,
}

/// One run of bits in a record.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub role: FieldRole,
    pub encoding: Encoding,
    pub bit: u64,
    pub width: u64,
    pub value: u64,
}

/// Something in a block's frame that a reader of its records does not stumble over.
#[derive(Clone, Debug)]
pub enum Misfit {
    /// The block, which has `depth` others around it, does not end where its header says.
    Length { depth: usize, is_too_long: bool, error: Error },
    /// Bits that only lead to a word's boundary are not zero.
    Padding(Error),
}

#[derive(Clone)]
struct Scope {
    id: u32,
    width: u8,
    /// Where its header starts, and where its entries do.
    header: u64,
    start: u64,
    declared_end: u64,
    /// How many abbreviations the block info held for this ID on entry.
    inherited: usize,
    /// Which of [`Abbreviations::lists`] has them.
    list: usize,
    own: Vec<u32>,
}

#[derive(Clone, Default)]
struct Abbreviations {
    definitions: Vec<Box<[Encoding]>>,
    /// What blocks inherit, and for each block ID which of these lists.
    lists: Vec<Vec<u32>>,
    heirs: FxHashMap<u32, usize>,
    /// The lists that the next block info must empty.
    filled: Vec<usize>,
    heir: Option<u32>,
}

#[derive(Clone)]
pub struct Stream<'a> {
    bits: Bits<'a>,
    scopes: Vec<Scope>,
    abbrevs: Abbreviations,
    /// Literal operands take no bits, so without this a small file could hold any number of them.
    operand_budget: u64,
    pub misfits: Vec<Misfit>,
}

/// What a failed read was looking for.
type Expected = std::borrow::Cow<'static, str>;

impl<'a> Stream<'a> {
    /// Starts at the top level, at bit `start`.
    pub fn new(bytes: &'a [u8], start: u64) -> Self {
        let bits = Bits::new(bytes, start);
        let (scopes, abbrevs) = (Vec::new(), Abbreviations::default());
        Self { bits, scopes, abbrevs, operand_budget: bits.end() + 1024, misfits: Vec::new() }
    }

    /// Goes on at another entry of the open block.
    pub fn jump(&mut self, bit: u64) {
        self.bits.position = bit;
    }

    /// How many blocks are open.
    pub fn depth(&self) -> usize {
        self.scopes.len()
    }

    pub fn position(&self) -> u64 {
        self.bits.position
    }

    /// How many bits are left.
    pub fn remaining(&self) -> u64 {
        self.bits.remaining()
    }

    /// The width of abbreviation IDs here.
    pub fn width(&self) -> u8 {
        self.scopes.last().map_or(2, |scope| scope.width)
    }

    /// Every abbreviation that was read, by [`Record::definition`].
    pub fn into_definitions(self) -> Vec<Box<[Encoding]>> {
        self.abbrevs.definitions
    }

    /// Reads the next entry, or gives `None` after the last top-level block.
    #[inline]
    pub fn next(&mut self, record: &mut Record<'a>) -> Result<Option<Entry>, Error> {
        match self.record(record) {
            Ok(true) => Ok(Some(Entry::Record)),
            other => self.other_entry(record, other.err()),
        }
    }

    /// The rest of an entry that is no record, or the error of one that `failed`.
    #[inline(never)]
    fn other_entry(&mut self, record: &mut Record<'a>, failed: Option<Box<Expected>>) -> Result<Option<Entry>, Error> {
        let entry = match failed {
            Some(expected) => Err(*expected),
            None if self.scopes.is_empty() && self.only_padding_remains() => return Ok(None),
            None => self.frame(record),
        };
        entry.map(Some).map_err(|expected| {
            let ending = if self.bits.remaining() < MAX_WIDTH { ", but the file ends" } else { "" };
            Error::at(record, format!("expected {expected}{ending}"))
        })
    }

    /// Archivers and linkers pad bitcode with zeros or newlines.
    fn only_padding_remains(&self) -> bool {
        let mut rest = self.bits;
        rest.bytes(rest.remaining() / 8).is_none_or(|rest| rest.iter().all(|&byte| matches!(byte, 0 | b'\n')))
    }

    /// Leaves the open block by its declared length. Fails if that leads backward or out of the file.
    pub fn skip_block(&mut self) -> bool {
        let reachable = self.bits.position..=self.bits.end();
        let Some(scope) = self.scopes.pop_if(|scope| reachable.contains(&scope.declared_end)) else { return false };
        self.bits.position = scope.declared_end;
        true
    }

    /// Leaves all blocks but the outer `depth`, by the declared length of the outermost, wherever reading has got to.
    pub fn abandon(&mut self, depth: usize) -> bool {
        let Some(end) = self.scopes.get(depth).map(|scope| scope.declared_end) else { return false };
        self.scopes.truncate(depth);
        self.bits.position = end;
        end <= self.bits.end()
    }

    fn align(&mut self, record: &Record) {
        let mut padding = self.bits;
        self.bits.align();
        if padding.fixed((self.bits.position - padding.position) as u8).is_some_and(|bits| bits != 0) {
            let error = Error::at(record, "expected zeros up to the next multiple of 32 bits".to_owned());
            self.misfits.push(Misfit::Padding(error.of_kind(ErrorKind::Tolerated)));
        }
    }

    fn leave(&mut self, record: &Record) {
        self.align(record);
        let Some(scope) = self.scopes.pop().filter(|scope| scope.declared_end != self.bits.position) else { return };
        let [declared, actual] = [scope.declared_end, self.bits.position].map(|end| (end - scope.start) / 32);
        let message = format!("expected the block's length, which is {actual} words, found {declared}");
        let error = Error { block: Some(scope.id), ..Error::new(scope.header, message) };
        self.misfits.push(Misfit::Length { depth: self.scopes.len(), is_too_long: declared > actual, error });
    }

    /// Reads the start or the end of a block, or an abbreviation.
    fn frame(&mut self, record: &mut Record<'a>) -> Result<Entry, Expected> {
        record.abbrev = self.bits.fixed(self.width()).ok_or("a record or the end of the block")? as u32;
        match record.abbrev {
            ENTER_BLOCK => self.enter(record),
            _ if self.scopes.is_empty() => Err("the start of a block".into()),
            DEFINE_ABBREV => self.define(record),
            _ => {
                self.leave(record);
                Ok(Entry::End)
            }
        }
    }

    /// Starts the next entry, and reads it if it is a record.
    fn record(&mut self, record: &mut Record<'a>) -> Result<bool, Box<Expected>> {
        record.bit = self.bits.position;
        record.block = self.scopes.last().map(|scope| scope.id);
        (record.code, record.definition, record.blob) = (u32::MAX, None, None);
        record.operands.clear();
        // A copy can stay in registers.
        let mut bits = self.bits;
        let id = self.scopes.last().and_then(|scope| bits.fixed(scope.width));
        let Some(id @ UNABBREVIATED..) = id.map(|id| id as u32) else { return Ok(false) };
        (record.abbrev, self.bits.position) = (id, bits.position);
        if id != UNABBREVIATED {
            record.definition = Some(self.look_up(id)?);
        }
        let encodings = record.definition.map(|definition| &*self.abbrevs.definitions[definition as usize]);
        let cost = encodings.map_or(0, |encodings| encodings.len() as u64);
        self.operand_budget =
            self.operand_budget.checked_sub(cost).ok_or(Expected::from("no more operands than the file has bits"))?;
        let mut decoder = Decoder { bits, observe: |_| {} };
        let read = decoder.record(encodings, record);
        self.bits.position = decoder.bits.position;
        read?;
        if record.block == Some(BLOCK_INFO) && record.code == SET_BLOCK_ID {
            self.abbrevs.heir = record.operands.first().and_then(|&id| u32::try_from(id).ok());
        }
        Ok(true)
    }

    fn look_up(&self, id: u32) -> Result<u32, Expected> {
        let scope = self.scopes.last().expect("records stand in blocks");
        let index = (id - FIRST_ABBREV) as usize;
        let found = match index.checked_sub(scope.inherited) {
            Some(own) => scope.own.get(own),
            None => self.abbrevs.lists[scope.list].get(index),
        };
        let limit = || scope.inherited + scope.own.len() + FIRST_ABBREV as usize;
        found.copied().ok_or_else(|| format!("an abbreviation ID below {}, found {id}", limit()).into())
    }

    fn enter(&mut self, record: &Record) -> Result<Entry, Expected> {
        let id = self.bits.vbr(8).and_then(|id| u32::try_from(id).ok()).ok_or("a block ID")?;
        let width = self.bits.vbr(4).filter(|width| (1..=MAX_WIDTH).contains(width));
        let width = width.ok_or("an abbreviation width from 1 to 32")? as u8;
        self.align(record);
        let words = self.bits.fixed(32).ok_or("the block's length")?;
        if self.scopes.len() == MAX_DEPTH {
            return Err(format!("blocks nested at most {MAX_DEPTH} deep").into());
        }
        if id == BLOCK_INFO {
            for list in self.abbrevs.filled.drain(..) {
                self.abbrevs.lists[list].clear();
            }
            self.abbrevs.heir = None;
        }
        let (list, inherited) =
            self.abbrevs.heirs.get(&id).map_or((0, 0), |&list| (list, self.abbrevs.lists[list].len()));
        let (header, start) = (record.bit, self.bits.position);
        let declared_end = start + words * 32;
        self.scopes.push(Scope { id, width, header, start, declared_end, inherited, list, own: Vec::new() });
        Ok(Entry::Enter { id, width, words: words as u32 })
    }

    fn define(&mut self, record: &mut Record<'a>) -> Result<Entry, Expected> {
        let count = self.bits.vbr(5).ok_or("the number of an abbreviation's operands")?;
        let encodings = (0..count).map(|_| self.encoding()).collect::<Result<Box<[_]>, _>>()?;
        // Like LLVM, we look at the shape of an abbreviation only when a record uses it.
        if encodings.is_empty() {
            return Err("an abbreviation with at least a code".into());
        }
        let definition = self.abbrevs.definitions.len() as u32;
        let scope = self.scopes.last_mut().expect("definitions stand in blocks");
        let (list, before) = if scope.id == BLOCK_INFO {
            let heir = self.abbrevs.heir.ok_or("a SETBID record before the first abbreviation")?;
            let Abbreviations { lists, heirs, filled, .. } = &mut self.abbrevs;
            let list = *heirs.entry(heir).or_insert(lists.len());
            lists.resize(lists.len().max(list + 1), Vec::new());
            filled.push(list);
            (&mut lists[list], 0)
        } else {
            (&mut scope.own, scope.inherited)
        };
        (record.abbrev, record.definition) = ((before + list.len()) as u32 + FIRST_ABBREV, Some(definition));
        list.push(definition);
        self.abbrevs.definitions.push(encodings);
        Ok(Entry::Abbrev)
    }

    fn encoding(&mut self) -> Result<Encoding, Expected> {
        const EXPECTED: &str = "an abbreviation's operand";
        if self.bits.fixed(1).ok_or(EXPECTED)? == 1 {
            return Ok(Encoding::Literal(self.bits.vbr(8).ok_or(EXPECTED)?));
        }
        Ok(match self.bits.fixed(3).ok_or(EXPECTED)? {
            kind @ (1 | 2) => match (kind, self.bits.vbr(5).ok_or(EXPECTED)?) {
                (_, 0) => Encoding::Literal(0),
                (1, width @ ..=MAX_WIDTH) => Encoding::Fixed(width as u8),
                (2, width @ ..=MAX_WIDTH) => Encoding::Vbr(width as u8),
                (_, width) => return Err(format!("a width of at most 32 bits, found {width}").into()),
            },
            3 => Encoding::Array,
            4 => Encoding::Char6,
            5 => Encoding::Blob,
            kind => return Err(format!("an encoding from 1 to 5, found {kind}").into()),
        })
    }
}

/// Reads again the record at which `bits` stands, and shows its fields to `observe` as far as they can be read.
pub fn reread<'a>(
    bits: Bits<'a>,
    width: u8,
    encodings: Option<&[Encoding]>,
    record: &mut Record<'a>,
    observe: impl FnMut(Field),
) {
    (record.bit, record.blob) = (bits.position, None);
    record.operands.clear();
    let mut decoder = Decoder { bits, observe };
    record.abbrev = decoder.field(FieldRole::Abbrev, Encoding::Fixed(width)).unwrap_or_default() as u32;
    decoder.record(encodings, record).ok();
}

/// Reads the fields of one record, and shows each to `observe`.
struct Decoder<'a, F> {
    bits: Bits<'a>,
    observe: F,
}

impl<'a, F: FnMut(Field)> Decoder<'a, F> {
    #[inline(always)]
    fn field(&mut self, role: FieldRole, encoding: Encoding) -> Option<u64> {
        let bit = self.bits.position;
        let value = match encoding {
            Encoding::Literal(value) => value,
            Encoding::Fixed(width) => self.bits.fixed(width)?,
            Encoding::Vbr(6) => self.bits.vbr6()?,
            Encoding::Vbr(width) => {
                let value;
                (value, self.bits.position) = self.bits.after_vbr(width);
                value?
            }
            Encoding::Char6 => CHAR6[self.bits.fixed(6)? as usize].into(),
            Encoding::Array | Encoding::Blob => return None,
        };
        (self.observe)(Field { role, encoding, bit, width: self.bits.position - bit, value });
        Some(value)
    }

    #[inline(always)]
    fn record(&mut self, encodings: Option<&[Encoding]>, record: &mut Record<'a>) -> Result<(), Expected> {
        let Some(encodings) = encodings else {
            record.code = self.code(Encoding::Vbr(6))?;
            return self.array(Encoding::Vbr(6), record);
        };
        if matches!(encodings[0], Encoding::Array | Encoding::Blob) {
            return Err("an abbreviation that starts with a code, not with an array or a blob".into());
        }
        record.code = self.code(encodings[0])?;
        for (index, &encoding) in encodings.iter().enumerate().skip(1) {
            match encoding {
                Encoding::Array => {
                    let [element @ (Encoding::Fixed(_) | Encoding::Vbr(_) | Encoding::Char6)] = encodings[index + 1..]
                    else {
                        return Err("an abbreviation whose array is followed only by a fixed, vbr or char6".into());
                    };
                    return self.array(element, record);
                }
                Encoding::Blob => record.blob = Some(self.blob()?),
                _ => self.operand(encoding, record)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn code(&mut self, encoding: Encoding) -> Result<u32, Expected> {
        let code = self.field(FieldRole::Code, encoding).and_then(|code| u32::try_from(code).ok());
        code.ok_or_else(|| "a record's code".into())
    }

    #[inline(always)]
    fn array(&mut self, element: Encoding, record: &mut Record<'a>) -> Result<(), Expected> {
        let length = self.field(FieldRole::Length, Encoding::Vbr(6)).ok_or("the number of operands")?;
        if length > self.bits.remaining() {
            return Err(expected_array(length, self.bits.remaining()));
        }
        // The first loop is the second, with no choice of encoding left in it.
        if element == Encoding::Vbr(6) {
            for _ in 0..length {
                self.operand(Encoding::Vbr(6), record)?;
            }
        } else {
            for _ in 0..length {
                self.operand(element, record)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn operand(&mut self, encoding: Encoding, record: &mut Record<'a>) -> Result<(), Expected> {
        let Some(value) = self.field(FieldRole::Operand, encoding) else {
            return Err(expected_operand(record.operands.len(), encoding, self.bits.remaining()));
        };
        record.operands.push(value);
        Ok(())
    }

    #[inline(always)]
    fn blob(&mut self) -> Result<&'a [u8], Expected> {
        let length = self.field(FieldRole::Length, Encoding::Vbr(6)).ok_or("a blob's length")?;
        self.bits.align();
        let bit = self.bits.position;
        let blob =
            self.bits.bytes(length).ok_or_else(move || format!("a blob of {length} bytes before the file ends"))?;
        self.bits.align();
        if self.bits.position > self.bits.end() {
            return Err("zeros after the blob, up to a multiple of 32 bits".into());
        }
        (self.observe)(Field {
            role: FieldRole::Blob,
            encoding: Encoding::Blob,
            bit,
            width: length * 8,
            value: length,
        });
        Ok(blob)
    }
}

#[cold]
fn expected_array(length: u64, remaining: u64) -> Expected {
    format!("{length} operands in the {remaining} bits before the file ends").into()
}

#[cold]
fn expected_operand(index: usize, encoding: Encoding, remaining: u64) -> Expected {
    let too_long = if remaining < MAX_WIDTH { "" } else { ", of at most 64 bits" };
    format!("operand {index} as {encoding}{too_long}").into()
}
