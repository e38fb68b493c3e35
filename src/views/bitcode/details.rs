//! One entry in full: each run of its bits with its meaning, and the bytes that hold them.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::file::BitcodeFile;
use super::{BYTES, BitcodeView, OPERANDS};
use crate::bitcode::decode::{Decoded, Meaning};
use crate::bitcode::outline::{ItemId, Kind};
use crate::bitcode::stream::{DEFINE_ABBREV, END_BLOCK, ENTER_BLOCK, Field, FieldRole};
use crate::bitcode::{WRAPPER_FIELDS, schema};
use crate::document::clip;
use crate::document::names::code;
use crate::protocol::*;
use crate::render::compose::{counted, line_link, text};
use crate::sort::SharedSort;

/// The most bytes that are drawn, the most numbers in one cell, and the most operands that get a row.
const MOST_BYTES: u64 = 128;
const MOST_NUMBERS: usize = 4;
const MOST_ROWS: usize = 50_000;

/// A run of bits that means one thing.
pub(super) struct Part {
    pub name: &'static str,
    pub bits: Range<u64>,
    pub encoding: String,
    pub numbers: Vec<u64>,
    pub meaning: Meaning,
    /// It says how the record is packed, rather than what it holds.
    pub is_framing: bool,
}

impl Part {
    fn framing(
        name: &'static str,
        bits: Range<u64>,
        encoding: impl ToString,
        number: Option<u64>,
        words: impl ToString,
    ) -> Part {
        let (encoding, meaning) = (encoding.to_string(), Meaning::Words(words.to_string()));
        Part { name, bits, encoding, numbers: number.into_iter().collect(), meaning, is_framing: true }
    }
}

pub(super) fn numbers(numbers: &[u64]) -> String {
    let shown: Vec<_> = numbers.iter().take(clip::limit(MOST_NUMBERS)).map(u64::to_string).collect();
    shown.join(" ") + if numbers.len() > clip::limit(MOST_NUMBERS) { " …" } else { "" }
}

/// The parts of the entry that was asked for last, since its rows are fetched one by one.
pub(super) type Cache = RefCell<Option<(ItemId, Rc<[Part]>)>>;

impl BitcodeFile<'_> {
    /// The operands after the first `limit` meanings make one last part.
    pub fn parts(&self, id: ItemId, limit: usize) -> Vec<Part> {
        let (item, Range { start, end }) = (self.outline.item(id), self.outline.bits(id));
        let after_id = start + u64::from(item.width);
        let entry_id = |id: u32, name| {
            Part::framing("entry", start..after_id, format!("fixed{}", item.width), Some(id.into()), name)
        };
        match item.kind {
            Kind::Record => self.record_parts(id, limit),
            Kind::Wrapper => {
                let words = (0..).zip(WRAPPER_FIELDS).zip(self.outline.wrapper.unwrap_or_default());
                let part = |((index, name), word): ((u64, _), u32)| {
                    Part::framing(name, index * 32..index * 32 + 32, "fixed32", Some(word.into()), format!("{word:#x}"))
                };
                words.map(part).collect()
            }
            Kind::Magic => vec![Part::framing("magic", start..start + 32, "fixed32", None, "'B' 'C' C0 DE")],
            Kind::Enter { words, inner_width, .. } => {
                let chunks = |value: u32, width: u32| u64::from((value.max(1).ilog2() / (width - 1) + 1) * width);
                let after_block = after_id + chunks(item.block, 8);
                let after_width = after_block + chunks(inner_width.into(), 4);
                let (length, id_width) = (end.saturating_sub(32), counted(inner_width.into(), "bit"));
                vec![
                    entry_id(ENTER_BLOCK, "ENTER_SUBBLOCK"),
                    Part::framing(
                        "block",
                        after_id..after_block,
                        "vbr8",
                        Some(item.block.into()),
                        schema::block_name(item.block),
                    ),
                    Part::framing("ID width", after_block..after_width, "vbr4", Some(inner_width.into()), id_width),
                    Part::framing("padding", after_width..length, "", None, ""),
                    Part::framing(
                        "length",
                        length..end,
                        "fixed32",
                        Some(words.into()),
                        counted(words as usize, "word"),
                    ),
                ]
            }
            Kind::End => vec![entry_id(END_BLOCK, "END_BLOCK"), Part::framing("padding", after_id..end, "", None, "")],
            Kind::Abbrev { .. } => {
                vec![
                    entry_id(DEFINE_ABBREV, "DEFINE_ABBREV"),
                    Part::framing("layout", after_id..end, "", None, self.encodings(id)),
                ]
            }
            Kind::Damage(_) => vec![Part::framing("unreadable", start..end, "", None, self.summary(id))],
        }
    }

    fn record_parts(&self, id: ItemId, limit: usize) -> Vec<Part> {
        let (mut operands, mut parts) = (Vec::<Field>::new(), Vec::new());
        let record = self.outline.observe_record(id, |field| {
            let (name, words) = match field.role {
                FieldRole::Operand => return operands.push(field),
                FieldRole::Abbrev if self.outline.encodings(id).is_none() => ("abbreviation", "none".to_owned()),
                FieldRole::Abbrev => ("abbreviation", self.encodings(id)),
                FieldRole::Code => ("code", self.title(id)),
                FieldRole::Length => ("length", field.value.to_string()),
                FieldRole::Blob => ("blob", counted(field.value as usize, "byte")),
            };
            let part =
                Part::framing(name, field.bit..field.bit + field.width, field.encoding, Some(field.value), words);
            parts.push((operands.len(), part));
        });
        let mut decoded = self.decode(id, &record, limit);
        let rest = decoded.last().map_or(0, |last| last.operands.end)..record.operands.len();
        if !rest.is_empty() {
            decoded.push(Decoded {
                name: "and so on",
                meaning: Meaning::Words(counted(rest.len(), "more operand")),
                operands: rest,
            });
        }
        for decoded in decoded {
            let (first, last) = (operands[decoded.operands.start], operands[decoded.operands.end - 1]);
            let part = Part {
                name: decoded.name,
                bits: first.bit..last.bit + last.width,
                encoding: last.encoding.to_string(),
                numbers: record.operands[decoded.operands.clone()].to_vec(),
                meaning: decoded.meaning,
                is_framing: false,
            };
            parts.push((decoded.operands.start, part));
        }
        parts.shared_sort_by_key(|&(position, _)| position);
        parts.into_iter().map(|(_, part)| part).collect()
    }
}

impl BitcodeView<'_> {
    fn parts(&self, id: ItemId) -> Rc<[Part]> {
        let mut cache = self.details.borrow_mut();
        cache.take_if(|(cached, _)| *cached != id);
        cache.get_or_insert_with(|| (id, self.sheet.parts(id, MOST_ROWS).into())).1.clone()
    }

    pub(super) fn detail_panels(&self, id: ItemId) -> [Panel; 2] {
        let (sheet, parts) = (&self.sheet, self.parts(id));
        let about = || sheet.subject(id).map(|entity| text![" Belongs to ", sheet.document.name(entity), "."]);
        let line = sheet
            .subject(id)
            .and_then(|entity| sheet.document.line(entity))
            .map(|line| text![" See ", line_link(line), "."]);
        let caption = text![
            counted(sheet.outline.size(id) as usize, "bit"),
            " from bit ",
            sheet.outline.item(id).bit,
            ".",
            sheet.definition(id).map(|definition| text![" Defines ", definition, "."]).or_else(about),
            line,
            sheet.fault_at(id).map(|fault| text![" Reading stops here: ", fault, "."]),
        ];
        let columns = [
            ("Field", Width::Short),
            ("Encoding", Width::Short),
            ("Bits", Width::Number),
            ("Raw", Width::Short),
            ("Meaning", Width::Wide),
        ];
        [
            Panel::table(OPERANDS, sheet.title(id), &columns, parts.len() as u32, None)
                .caption(caption)
                .slot(Slot::Detail),
            Panel::figure(BYTES, "Bytes", Figure::Bytes(self.bytes(id, &parts))).slot(Slot::Detail),
        ]
    }

    pub(super) fn operand_row(&self, id: ItemId, index: u32) -> Row {
        let parts = self.parts(id);
        let Some(part) = parts.get(index as usize) else { return Row::default() };
        let meaning = self.sheet.explain(self.sheet.outline.item(id).scope, &part.meaning);
        let bits = part.bits.end.saturating_sub(part.bits.start);
        Row::new([text![part.name], text![&part.encoding], text![bits], text![code(numbers(&part.numbers))], meaning])
    }

    fn bytes(&self, id: ItemId, parts: &[Part]) -> Bytes {
        let (outline, scope) = (&self.sheet.outline, self.sheet.outline.item(id).scope);
        let (bits, length) = (outline.bits(id), outline.file.len() as u64);
        let first = (bits.start / 32 * 4).min(length);
        let last = (bits.end.div_ceil(32) * 4).min(first + MOST_BYTES).min(length);
        let fields = parts.iter().take_while(|part| part.bits.start < last * 8).filter(|part| !part.bits.is_empty());
        let field = |part: &Part| BitField {
            start: (part.bits.start - first * 8) as u32,
            bits: (part.bits.end.min(last * 8) - part.bits.start) as u32,
            label: text![part.name, " ", self.sheet.brief(scope, &part.meaning)],
        };
        Bytes {
            offset: first as u32,
            bytes: outline.file[first as usize..last as usize].to_vec(),
            fields: fields.map(field).collect(),
        }
    }
}
