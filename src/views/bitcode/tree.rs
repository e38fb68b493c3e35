//! The tree of blocks and records, and the sentence for each entry.

use super::file::BitcodeFile;
use super::meaning::quoted;
use super::{BitcodeView, RECORDS};
use crate::bitcode::decode::{Decoded, Meaning};
use crate::bitcode::outline::{Defines, ItemId, Kind};
use crate::bitcode::schema;
use crate::bitcode::stream::{BLOCK_INFO, UNABBREVIATED};
use crate::document::clip;
use crate::document::names::code;
use crate::protocol::*;
use crate::render::analysis::At;
use crate::render::compose::{counted, text};

/// How many operands stand in a row or a sentence. The rest are in the panel of operands.
const MOST_OPERANDS: usize = 28;

/// Names and keywords need no label; numbers and truth values do.
fn speaks_for_itself(meaning: &Meaning) -> bool {
    match meaning {
        Meaning::Words(words) => {
            words.starts_with(char::is_alphabetic) && !matches!(words.as_str(), "true" | "false" | "none")
        }
        meaning => !matches!(meaning, Meaning::Number(_)),
    }
}

impl BitcodeFile<'_> {
    pub fn title(&self, id: ItemId) -> String {
        let item = self.outline.item(id);
        match item.kind {
            Kind::Wrapper => "WRAPPER".to_owned(),
            Kind::Magic => "MAGIC".to_owned(),
            Kind::Enter { .. } => schema::block_name(item.block).into_owned(),
            Kind::End => "END_BLOCK".to_owned(),
            Kind::Abbrev { .. } => "DEFINE_ABBREV".to_owned(),
            Kind::Record => schema::record_name(item.block, item.code).into_owned(),
            Kind::Damage(_) => "unreadable".to_owned(),
        }
    }

    /// The ID of the abbreviation that a record uses, if it uses one.
    pub fn abbreviation(&self, id: ItemId) -> Option<u32> {
        Some(self.outline.record(id).abbrev).filter(|&abbrev| abbrev > UNABBREVIATED)
    }

    pub fn encodings(&self, id: ItemId) -> String {
        let encodings = self.outline.encodings(id).unwrap_or_default().iter().take(clip::limit(MOST_OPERANDS));
        format!("[{}]", encodings.map(ToString::to_string).collect::<Vec<_>>().join(", "))
    }

    /// The function whose block a scope is.
    pub fn function_name(&self, scope: u32) -> Option<Piece> {
        let id = self.outline.scopes[scope as usize].function?;
        Some(self.brief(0, &Meaning::Value { id, distance: None }))
    }

    /// The ID that a record defines, with the thing's name.
    pub fn definition(&self, id: ItemId) -> Option<Text> {
        let item = self.outline.item(id);
        let meaning = match item.defines {
            Defines::Type(id) => Meaning::Type(id.into()),
            Defines::Value | Defines::Instruction { has_value: true, .. } => {
                Meaning::Value { id: item.next_value, distance: None }
            }
            Defines::Metadata(first) if item.code == schema::metadata::STRINGS => {
                return Some(text!["metadata from ", first, " on"]);
            }
            Defines::Metadata(id) => Meaning::Metadata(id.into()),
            Defines::Listed(_, id) => return Some(text!["entry ", id]),
            _ => return None,
        };
        Some(self.explain(item.scope, &meaning))
    }

    /// The operands in one line: `terse` for a row, or in full for a sentence. Globals and debug-info nodes show only
    /// the fields that are set.
    fn operands(&self, id: ItemId, terse: bool) -> Text {
        let separator = if terse { ", " } else { "; " };
        let (item, record) = (self.outline.item(id), self.outline.record(id));
        let decoded = self.decode(id, &record, clip::limit(MOST_OPERANDS));
        let is_node = item.block == schema::metadata::ID && schema::record(item.block, item.code).is_none();
        let is_sparse = is_node || item.block == schema::module::ID && record.operands.len() > 8;
        let is_set = |decoded: &&Decoded| match &decoded.meaning {
            Meaning::Symbol(Some(name)) => !name.is_empty(),
            Meaning::Type(_) | Meaning::Metadata(_) | Meaning::Value { .. } => true,
            Meaning::Words(words) if words == "none" => false,
            _ => record.operands[decoded.operands.clone()] != [0],
        };
        let (mut line, mut last) = (Text::default(), "");
        for operand in decoded.iter().filter(|decoded| !is_sparse || is_set(decoded)) {
            let is_repeat = std::mem::replace(&mut last, operand.name) == operand.name;
            line.push((!line.0.is_empty()).then_some(if is_repeat { ", " } else { separator }));
            let meaning = if terse {
                text![self.brief(item.scope, &operand.meaning)]
            } else {
                self.explain(item.scope, &operand.meaning)
            };
            let names_itself = meaning
                .0
                .first()
                .is_some_and(|piece| piece.text.split(' ').next() == Some(operand.name) && piece.role == Role::Plain);
            let goes_without_saying = names_itself || terse && !is_node && speaks_for_itself(&operand.meaning);
            line.push(text![(!is_repeat && !goes_without_saying).then(|| format!("{}: ", operand.name)), meaning]);
        }
        let rest = record.operands.len() - decoded.last().map_or(0, |decoded| decoded.operands.end);
        line.push((rest > 0).then(|| format!(" and {rest} more")));
        if let Some(blob) = record.blob {
            let contents = (item.block == schema::string_table::ID).then(|| text![" ", code(quoted(blob))]);
            line.push(text![
                (!line.0.is_empty()).then_some(separator),
                "a blob of ",
                counted(blob.len(), "byte"),
                contents
            ]);
        }
        line
    }

    fn wrapper(&self) -> Text {
        let [_, _, offset, size, cpu] = self.outline.wrapper.unwrap_or_default();
        text![
            counted(size as usize, "byte"),
            " of bitcode at byte ",
            offset,
            ", for the CPU type ",
            code(format!("{cpu:#x}"))
        ]
    }

    /// What stands beside an entry's name in the tree.
    pub fn summary(&self, id: ItemId) -> Text {
        let item = self.outline.item(id);
        match item.kind {
            Kind::Wrapper => self.wrapper(),
            Kind::Magic => text![code("'B' 'C' C0 DE")],
            Kind::Enter { words, .. } => {
                let function = self.function_name(item.scope).filter(|_| item.block == schema::function::ID);
                text![function.map(|name| text![name, ", "]), counted(words as usize, "word"), self.wrong_length(id)]
            }
            Kind::End => Text::default(),
            Kind::Abbrev { id: abbrev } => text![abbrev, " = ", code(self.encodings(id))],
            Kind::Record => self.operands(id, true),
            Kind::Damage(error) => text![&self.outline.errors[error as usize].message],
        }
    }

    /// LLVM's reader skips some blocks by their length, so a wrong one matters even if all records are right.
    fn wrong_length(&self, id: ItemId) -> Option<Text> {
        let (outline, last) = (&self.outline, self.outline.last(id));
        let Kind::Enter { words, .. } = outline.item(id).kind else { return None };
        let actual = outline.bits(last).end.saturating_sub(outline.bits(id).end) / 32;
        (outline.item(last).kind == Kind::End && actual != u64::from(words))
            .then(|| text![" by its header, but ", actual, " in fact"])
    }

    pub fn sentence(&self, id: ItemId) -> Text {
        let (item, size) = (self.outline.item(id), counted(self.outline.size(id) as usize, "bit"));
        let (title, block) = (code(self.title(id)), code(schema::block_name(item.block)));
        let what = match item.kind {
            Kind::Wrapper => text!["A wrapper header announces ", self.wrapper()],
            Kind::Magic => text!["The magic number ", self.summary(id), " marks a bitstream of LLVM IR"],
            Kind::Enter { inner_width, .. } => {
                text![
                    title,
                    " starts (",
                    self.summary(id),
                    "). Each of its entries begins with a ",
                    u32::from(inner_width),
                    "-bit abbreviation ID"
                ]
            }
            Kind::End => text![block, " ends, padded to a multiple of 32 bits"],
            Kind::Abbrev { id: abbrev } => {
                let heirs = if item.block == BLOCK_INFO {
                    "every block that the last SETBID names"
                } else {
                    "the rest of this block"
                };
                text!["Abbreviation ", abbrev, " is defined as ", code(self.encodings(id)), ", for ", heirs]
            }
            Kind::Record => {
                let packing =
                    self.abbreviation(id).map_or("unabbreviated".to_owned(), |id| format!("abbreviation {id}"));
                let operands = self.operands(id, false);
                let defines = self.definition(id).map(|definition| text![" defines ", definition]);
                text![
                    title,
                    " (",
                    size,
                    ", ",
                    packing,
                    ")",
                    defines,
                    (!operands.0.is_empty()).then(|| text![", with ", operands])
                ]
            }
            Kind::Damage(error) => {
                return text!["The file cannot be read ", self.outline.errors[error as usize].to_string(), "."];
            }
        };
        text![
            "Bit ",
            item.bit,
            ": ",
            what,
            ".",
            self.fault_at(id).map(|fault| text![" Reading stops here: ", fault, "."])
        ]
    }
}

impl BitcodeView<'_> {
    pub(super) fn records_panel(&self, focus: Option<ItemId>) -> Panel {
        let columns =
            [("Bit", Width::Number), ("Size", Width::Number), ("Abbrev", Width::Number), ("Entry", Width::Wide)];
        let (rows, bytes) = (self.sheet.outline.items.len() as u32, counted(self.sheet.outline.file.len(), "byte"));
        let whose = if self.sheet.is_input { "The input file" } else { "The module as llvm-as writes it" };
        Panel::table(RECORDS, "Records", &columns, rows, focus).caption(text![
            whose,
            ", ",
            bytes,
            ". Offsets and sizes are in bits."
        ])
    }

    pub(super) fn record_row(&self, at: At, id: ItemId) -> Row {
        let (sheet, item) = (&self.sheet, self.sheet.outline.item(id));
        let tone = match item.kind {
            Kind::Damage(_) => Tone::Bad,
            _ if sheet.fault_at(id).is_some() => Tone::Bad,
            _ if self.item_at(at.step) == Some(id) => Tone::Current,
            Kind::Enter { .. } => Tone::Heading,
            _ => Tone::Plain,
        };
        let has_name = matches!(item.defines, Defines::Instruction { has_value: true, .. })
            || matches!(item.defines, Defines::Metadata(_)) && item.code != schema::metadata::VALUE;
        let name = sheet.defined(id).filter(|_| has_name).map(|entity| sheet.document.name(entity));
        let name = name.filter(|name| !name.text.contains('…')).map(|name| text![name, " = "]);
        let entry = text![name, code(sheet.title(id)), " ", sheet.summary(id)];
        let cells = [text![item.bit], text![sheet.outline.size(id)], text![sheet.abbreviation(id)], entry];
        Row { depth: item.depth, step: self.step_of(id), ..Row::new(cells).tone(tone).about(sheet.handle(id)) }
    }
}
