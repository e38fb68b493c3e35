//! Says what each operand of a record means, by the record's layout in the schema.
//!
//! Nothing here can fail. What a damaged record lacks is left out, and what it has too much of is listed as it is.

mod codes;
mod debug_info;
mod summary;

use std::ops::Range;

use super::outline::{Item, ItemId, Outline};
use super::packing::{BUNDLE_METADATA, CALL_HAS_FLAGS, attribute_form as form, attribute_payload, unpack_signed};
use super::schema::{self, Code, List, Operand};
use crate::ir::attributes::AttrKind;
use crate::ir::{DiKind, Dialect};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The operand itself says it all.
    Number(u64),
    Words(String),
    Text(Vec<u8>),
    /// A name in the string table, if it lies inside.
    Symbol(Option<Vec<u8>>),
    Type(u64),
    Value {
        id: u32,
        distance: Option<i64>,
    },
    Block(u64),
    Metadata(u64),
    Listed(List, u64),
    Instruction(u64),
    /// An attribute with a number, packed as the kind has it.
    Attribute(AttrKind, u64),
    /// A number in a debug-info node, with the node's kind and the field's index.
    Field(DiKind, usize, u64),
}

/// One operand, or a run of them that means one thing.
#[derive(Clone, Debug)]
pub struct Decoded {
    pub name: &'static str,
    pub operands: Range<usize>,
    pub meaning: Meaning,
}

/// Stops after `limit` meanings. `is_float` tells `fadd` from `add`, if the type of the record's result is known.
pub fn decode(outline: &Outline, id: ItemId, operands: &[u64], is_float: Option<bool>, limit: usize) -> Vec<Decoded> {
    let item = outline.item(id);
    let mut decoder = Decoder { outline, item, operands, cursor: 0, is_float, limit, found: Vec::new() };
    match (schema::record(item.block, item.code), DiKind::from_code(item.code)) {
        _ if matches!(item.block, schema::summary::ID | schema::full_summary::ID) => decoder.summary(),
        (Some(record), _) => decoder.all(record.operands),
        (_, Some(kind)) if item.block == schema::metadata::ID => decoder.debug_info(kind),
        _ => None,
    };
    while decoder.one("operand", Meaning::Number).is_some() {}
    decoder.found
}

/// Each method gives `None` once the operands or the limit run out.
struct Decoder<'a> {
    outline: &'a Outline<'a>,
    item: &'a Item,
    operands: &'a [u64],
    cursor: usize,
    is_float: Option<bool>,
    limit: usize,
    found: Vec<Decoded>,
}

fn words(text: impl ToString) -> Meaning {
    Meaning::Words(text.to_string())
}

fn characters(operands: &[u64]) -> Vec<u8> {
    operands.iter().map(|&operand| operand as u8).collect()
}

impl<'a> Decoder<'a> {
    fn rest(&self) -> &'a [u64] {
        &self.operands[self.cursor..]
    }

    fn run(&mut self, name: &'static str, count: usize, meaning: impl FnOnce(&[u64]) -> Meaning) -> Option<()> {
        let run = self.rest().get(..count).filter(|_| self.found.len() < self.limit)?;
        self.found.push(Decoded { name, operands: self.cursor..self.cursor + count, meaning: meaning(run) });
        self.cursor += count;
        Some(())
    }

    fn one(&mut self, name: &'static str, meaning: impl FnOnce(u64) -> Meaning) -> Option<()> {
        self.run(name, 1, |run| meaning(run[0]))
    }

    fn all(&mut self, layout: &[Operand]) -> Option<()> {
        layout.iter().try_for_each(|&operand| self.operand(operand))
    }

    fn operand(&mut self, operand: Operand) -> Option<()> {
        let absolute = |id| Meaning::Value { id: u32::try_from(id).unwrap_or(u32::MAX), distance: None };
        match operand {
            Operand::Number(name) => self.one(name, Meaning::Number),
            Operand::Signed(name) => self.one(name, |operand| words(unpack_signed(operand))),
            Operand::Flag(name) => self.one(name, |flag| words(flag != 0)),
            Operand::Coded(name, code) => {
                let meaning = self.coded(code, *self.rest().first()?);
                self.one(name, |_| meaning)
            }
            Operand::Align => self.one("align", |operand| words(codes::align(operand))),
            Operand::Type(name) => self.one(name, Meaning::Type),
            Operand::Absolute(name) => self.one(name, absolute),
            Operand::Optional(name) => self.one(name, |id| id.checked_sub(1).map_or(words("none"), absolute)),
            Operand::Relative(name) => self.relative(name, *self.rest().first()? as i32).map(drop),
            Operand::Typed(name) => match self.relative(name, *self.rest().first()? as i32)? {
                id if id >= self.item.next_value => self.one("its type", Meaning::Type),
                _ => Some(()),
            },
            Operand::Incoming => self.relative("value", unpack_signed(*self.rest().first()?) as i32).map(drop),
            Operand::Block(name) => self.one(name, Meaning::Block),
            Operand::Node(name) => self.one(name, Meaning::Metadata),
            Operand::Nullable(name) => self.one(name, |id| id.checked_sub(1).map_or(words("null"), Meaning::Metadata)),
            Operand::Listed(name, list) => {
                self.one(name, |id| if id < list.first_id() { words("none") } else { Meaning::Listed(list, id) })
            }
            Operand::Symbol(_) if self.outline.version < 2 => Some(()),
            Operand::Symbol(name) => {
                let outline = self.outline;
                self.run(name, 2, |run| Meaning::Symbol(outline.symbol(run[0], run[1]).map(<[u8]>::to_vec)))
            }
            Operand::Text(name) => self.run(name, self.rest().len().max(1), |run| Meaning::Text(characters(run))),
            Operand::CountedText(name) => {
                let count = usize::try_from(*self.rest().first()?).ok()?.checked_add(1)?;
                self.run(name, count, |run| Meaning::Text(characters(&run[1..])))
            }
            Operand::Repeat(group) => {
                while self.rest().len() >= group.len() {
                    self.all(group)?;
                }
                Some(())
            }
            Operand::RepeatButLast(&operand) => (1..self.rest().len()).try_for_each(|_| self.operand(operand)),
            Operand::Counted(name, group) => {
                let count = *self.rest().first()?;
                self.one(name, Meaning::Number)?;
                (0..count).try_for_each(|_| self.all(group))
            }
            Operand::Range => self.range(),
            Operand::Attribute => self.attribute(),
            Operand::CallFlags if self.operands[1] & CALL_HAS_FLAGS == 0 => Some(()),
            Operand::CallFlags => self.operand(Operand::Coded("flags", Code::FastMath)),
            Operand::Call => self.call(),
            Operand::BundleInput if self.rest().first() == Some(&BUNDLE_METADATA) => {
                self.one("marker", |_| words("metadata follows")).and_then(|()| self.relative_metadata("input"))
            }
            Operand::BundleInput => self.operand(Operand::Typed("input")),
            Operand::Owner if self.operands.len().is_multiple_of(2) => Some(()),
            Operand::Owner => self.one("instruction", Meaning::Instruction),
        }
    }

    /// Gives the value's ID. In the oldest files, operands are absolute.
    fn relative(&mut self, name: &'static str, distance: i32) -> Option<u32> {
        let (id, distance) = match self.outline.version {
            0 => (distance as u32, None),
            _ => (self.item.next_value.wrapping_sub(distance as u32), Some(distance.into())),
        };
        self.one(name, |_| Meaning::Value { id, distance }).map(|()| id)
    }

    /// Metadata as an argument counts back from the next value's ID too.
    fn relative_metadata(&mut self, name: &'static str) -> Option<()> {
        let next = self.item.next_value;
        self.one(name, |distance| Meaning::Metadata(next.wrapping_sub(distance as u32).into()))
    }

    fn call(&mut self) -> Option<()> {
        let outline = self.outline;
        let signature = outline.type_entry(*self.rest().first()?).map(|entry| outline.record(entry.item));
        self.all(&[Operand::Type("type"), Operand::Typed("callee")])?;
        for &param in signature.filter(|record| record.code == schema::types::FUNCTION)?.operands.get(2..)? {
            match outline.type_entry(param).map(|entry| outline.item(entry.item).code) {
                Some(schema::types::METADATA) => self.relative_metadata("argument")?,
                Some(schema::types::LABEL) => self.operand(Operand::Block("argument"))?,
                _ => self.operand(Operand::Relative("argument"))?,
            }
        }
        self.operand(Operand::Repeat(&[Operand::Typed("argument")]))
    }

    fn range(&mut self) -> Option<()> {
        let &[width, lengths, ..] = self.rest() else { return None };
        self.one("width", Meaning::Number)?;
        let (lower, upper) = if width <= 64 { (1, 1) } else { (lengths & 0xffff_ffff, lengths >> 32) };
        if width > 64 {
            self.one("words", |_| words(format_args!("{lower} and {upper}")))?;
        }
        (0..lower).try_for_each(|_| self.operand(Operand::Signed("from")))?;
        (0..upper).try_for_each(|_| self.operand(Operand::Signed("up to")))
    }

    fn attribute(&mut self) -> Option<()> {
        const NAME: &str = "attribute";
        let &[form, code, ref after @ ..] = self.rest() else { return None };
        let kind = AttrKind::from_code(code, Dialect::NEWEST);
        let name = |_: &[u64]| words(codes::attribute(code));
        match form {
            form::KEY | form::KEY_AND_VALUE => {
                let parts = self.rest()[1..].split(|&operand| operand == 0).take(if form == form::KEY { 1 } else { 2 });
                let count = 1 + parts.clone().map(|part| part.len() + 1).sum::<usize>();
                let quoted: Vec<_> = parts.map(|part| format!("\"{}\"", characters(part).escape_ascii())).collect();
                self.run(NAME, count, |_| words(quoted.join("=")))
            }
            form::INT => self.run(NAME, 3, |run| {
                kind.map_or_else(|| name(run), |kind| Meaning::Attribute(kind, attribute_payload(kind, run[2])))
            }),
            form::TYPE => self.run(NAME, 2, name).and_then(|()| self.one("its type", Meaning::Type)),
            form::RANGE => self.run(NAME, 2, name).and_then(|()| self.range()),
            form::RANGE_LIST => {
                self.run(NAME, 2, name)?;
                self.all(&[Operand::Number("ranges"), Operand::Number("width")])?;
                (0..after[0]).try_for_each(|_| self.all(&[Operand::Signed("from"), Operand::Signed("up to")]))
            }
            _ => self.run(NAME, 2, name),
        }
    }
}
