//! The first record in which a file differs from another, or from LLVM's encoding of it, decoded on both sides.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::COMPARISON;
use super::align::Alignment;
use super::details::{Part, numbers};
use super::differences::Differences;
use super::file::BitcodeFile;
use crate::bitcode::compare::{Mismatch, first_mismatch};
use crate::bitcode::decode::Meaning;
use crate::bitcode::outline::{ItemId, Kind};
use crate::bitcode::{self, schema};
use crate::document::names::{code, named};
use crate::document::{Document, Entity};
use crate::ir::{Global, Module};
use crate::protocol::{Options, Panel, PanelId, Piece, Role, Row, Text, Tone, Width};
use crate::render::compose::text;

/// How many operands of a long record are shown, starting a little before the first that differs.
const MOST_OPERANDS: usize = 48;
const CONTEXT: usize = 24;
const THIS_FILE: &str = "this file";

/// How a bitcode file compares with another, or with what LLVM writes for the module in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BitcodeDiff {
    /// The first difference, if there is one.
    pub difference: Option<Difference>,
    /// All of them, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub differences: Option<Differences>,
    #[serde(skip)]
    sides: Sides,
}

/// What the two sides are called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sides {
    pub names: [String; 2],
    /// The second is LLVM's encoding of the first.
    pub is_llvm: bool,
}

impl Sides {
    pub fn of(document: &Document, other: Option<&Document>) -> Sides {
        let names = match other {
            Some(other) if other.file_name == document.file_name => ["the first".to_owned(), "the second".to_owned()],
            Some(other) => [document.file_name.clone(), other.file_name.clone()],
            None => [THIS_FILE.to_owned(), document.module.dialect.to_string()],
        };
        Sides { names, is_llvm: other.is_none() }
    }

    /// In the page, the first file is the one that is open.
    pub fn of_page(document: &Document, other: Option<&Document>) -> Sides {
        let Sides { names: [_, second], is_llvm } = Sides::of(document, other);
        Sides { names: [THIS_FILE.to_owned(), second], is_llvm }
    }

    /// As the start of a line.
    pub fn titles(&self) -> [&str; 2] {
        [if self.names[0] == THIS_FILE { "This file" } else { &self.names[0] }, &self.names[1]]
    }

    fn no_difference(&self) -> String {
        let llvm = &self.names[1];
        if self.is_llvm {
            format!("Every record is as {llvm} writes it.")
        } else {
            "Every record is the same.".to_owned()
        }
    }

    fn headline(&self, difference: &Difference) -> &'static str {
        match (difference.only_encoding, self.is_llvm) {
            (true, true) => "Every record has LLVM's contents, but the abbreviations first differ",
            (true, false) => "Every record has the same contents, but the abbreviations first differ",
            (false, _) => "The first difference is",
        }
    }
}

/// Two entries that should be the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Difference {
    /// All records say the same, and this is the first that is abbreviated in another way.
    pub only_encoding: bool,
    /// The entry in the input.
    pub file: DecodedRecord,
    /// The entry that LLVM writes in its place, or that the second file has there.
    pub llvm: DecodedRecord,
}

/// A record, the definition of an abbreviation, or the start or end of a block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DecodedRecord {
    /// Where it starts in its file.
    pub bit: u64,
    /// Like `FUNCTION_BLOCK`.
    pub block: String,
    /// Like `@main`, inside a function's block.
    pub function: Option<String>,
    /// Like `INST_BINOP`.
    pub name: String,
    /// Of a long record, those around the first that differs.
    pub operands: Vec<DecodedOperand>,
}

/// An operand, or a run of them that means one thing, such as a name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DecodedOperand {
    /// Like `left`.
    pub name: String,
    /// The numbers in the file.
    pub raw: Vec<u64>,
    /// Like `relative 3 = value 14 = %sum`. The wording may change between releases.
    pub meaning: String,
    /// The other side has something else here.
    pub differs: bool,
}

impl BitcodeDiff {
    /// Both documents are readable bitcode, and each defines the `function`, which is a name like `@main`.
    pub(crate) fn of(document: &Document, other: Option<&Document>, all: bool, function: Option<&str>) -> Option<Self> {
        let (file, sides) = (BitcodeFile::of_input(document)?, Sides::of(document, other));
        let theirs = other.and_then(BitcodeFile::of_input);
        let comparison = match &theirs {
            Some(theirs) => Comparison::of_files([&file, theirs], function, sides.clone()),
            None => Comparison::with_llvm(&file, function)?,
        };
        let mut diff = BitcodeDiff { difference: comparison.difference, differences: None, sides };
        if all {
            let encoded = if other.is_none() { llvm_encoding(&file, comparison.use_list_order) } else { None };
            let theirs = theirs.or_else(|| BitcodeFile::of_input(encoded.as_ref()?))?;
            let files = [&file, &theirs];
            diff.differences = Some(Differences::new(files, diff.sides.names.clone(), &Alignment::of(files), function));
        }
        Some(diff)
    }

    /// Whether the files differ, by the comparison that was asked for.
    pub fn differs(&self) -> bool {
        self.differences.as_ref().map_or(self.difference.is_some(), |differences| !differences.is_empty())
    }
}

/// What loading upgrades, such as the attributes of intrinsics, is no difference in encoding.
fn as_written(file: &BitcodeFile) -> Option<Module> {
    let document = file.document;
    bitcode::read_as_written(&file.outline.file, document.reading.as_ref()?.member.index, document.module.dialect).ok()
}

/// What LLVM writes for the module of a file, as an input. An old module may have to be upgraded to be written.
pub(super) fn llvm_encoding(file: &BitcodeFile, use_list_order: bool) -> Option<Document> {
    let document = file.document;
    let options = Options { llvm: Some(document.llvm()), ..Options::default() };
    let encode = |module: &Module| {
        let encoded = Document::read(bitcode::write(module, "<stdin>", use_list_order), &options);
        (!encoded.has_errors()).then_some(encoded)
    };
    encode(&as_written(file)?).or_else(|| encode(&document.module))
}

/// The items of the module's block, or of that of a function.
fn block(file: &BitcodeFile, function: Option<Global>) -> Range<ItemId> {
    let start = function.and_then(|function| file.scope_of(function)).map(|it| file.outline.scopes[it as usize].item);
    start.map_or_else(|| file.outline.module_items(), |start| start..file.outline.last(start) + 1)
}

fn mismatch(files: [&BitcodeFile; 2], function: Option<&str>) -> Option<Mismatch> {
    let blocks = files.map(|file| block(file, function.and_then(|name| file.document.function_named(name))));
    first_mismatch(files.map(|file| &file.outline), blocks)
}

pub(super) struct Comparison {
    difference: Option<Difference>,
    sides: Sides,
    caption: Text,
    rows: Vec<Row>,
    /// The mode of LLVM's writer that comes closer to the file.
    pub use_list_order: bool,
}

impl Comparison {
    /// `None` unless the input is a readable bitcode file.
    pub fn with_llvm(file: &BitcodeFile, function: Option<&str>) -> Option<Comparison> {
        if !file.is_input || file.document.has_errors() {
            return None;
        }
        let (module, sides) = (as_written(file)?, Sides::of(file.document, None));
        // A file without shuffles may have been written with use-list order or without. The closer match counts.
        let has_shuffles = file.outline.items.iter().any(|item| item.block == schema::use_lists::ID);
        let mut closest: Option<(BitcodeFile, Option<Mismatch>, bool)> = None;
        let progress =
            |mismatch: Option<Mismatch>| mismatch.map_or((2, 0), |it| (u8::from(it.only_encoding), it.items[0]));
        for &use_list_order in if has_shuffles { &[true][..] } else { &[false, true] } {
            if closest.as_ref().is_some_and(|closest| closest.1.is_none()) {
                break;
            }
            let llvm = BitcodeFile::written(file.document, &module, use_list_order);
            let found = mismatch([file, &llvm], function);
            if closest.as_ref().is_none_or(|closest| progress(closest.1) < progress(found)) {
                closest = Some((llvm, found, use_list_order));
            }
        }
        let (llvm, found, use_list_order) = closest?;
        Some(Comparison { use_list_order, ..Comparison::at([file, &llvm], found, sides) })
    }

    fn of_files(files: [&BitcodeFile; 2], function: Option<&str>, sides: Sides) -> Comparison {
        Comparison::at(files, mismatch(files, function), sides)
    }

    /// Two entries, with their abbreviations, whether they differ or not.
    pub fn of_entries(files: [&BitcodeFile; 2], items: [ItemId; 2], sides: Sides) -> Comparison {
        Comparison::at(files, Some(Mismatch { items, only_encoding: true }), sides)
    }

    fn at(sheets: [&BitcodeFile; 2], mismatch: Option<Mismatch>, sides: Sides) -> Comparison {
        let Some(Mismatch { items, only_encoding }) = mismatch else {
            let caption = text![sides.no_difference()];
            return Comparison { difference: None, sides, caption, rows: Vec::new(), use_list_order: true };
        };
        let parts = [0, 1].map(|side| {
            let is_record = sheets[side].outline.item(items[side]).kind == Kind::Record;
            let is_shown = |part: &Part| only_encoding || !is_record || !part.is_framing || part.name == "blob";
            sheets[side]
                .parts(items[side], usize::MAX)
                .into_iter()
                .filter(|part| is_shown(part) && part.name != "padding")
                .collect::<Vec<_>>()
        });
        let marks = marks([&parts[0], &parts[1]]);
        let differs = |side: usize, index: usize| marks[side].get(index) == Some(&true);
        let count = parts[0].len().max(parts[1].len());
        let first =
            (0..count).find(|&index| differs(0, index) || differs(1, index)).unwrap_or(0).saturating_sub(CONTEXT);
        let window = first..count.min(first + MOST_OPERANDS);
        let meaning = |side: usize, part: &Part| {
            let text = sheets[side].explain(sheets[side].outline.item(items[side]).scope, &part.meaning);
            if std::ptr::eq(sheets[side].document, sheets[0].document) { text } else { without_links(text) }
        };

        let [file, llvm] = [0, 1].map(|side| {
            let operands = window.clone().filter_map(|index| {
                let part = parts[side].get(index)?;
                let (name, raw, meaning) =
                    (part.name.to_owned(), part.numbers.clone(), meaning(side, part).to_string());
                Some(DecodedOperand { name, raw, meaning, differs: differs(side, index) })
            });
            decoded_record(sheets[side], items[side], operands.collect())
        });
        let heading = Row::new([&file, &llvm].map(|record| text![code(&record.name), " at bit ", record.bit]));
        let reads_the_same = |index: usize| {
            let [left, right] = [0, 1].map(|side| parts[side].get(index).map(|part| &part.meaning));
            left == right
        };
        let rows = window.map(|index| {
            let cell = |side: usize| {
                text![parts[side].get(index).map(|part| {
                    let stored = (differs(side, index) && reads_the_same(index))
                        .then(|| text![" (stored as ", code(numbers(&part.numbers)), ")"]);
                    text![part.name, ": ", meaning(side, part), stored]
                })]
            };
            Row::new([0, 1].map(cell)).tone(if differs(0, index) || differs(1, index) {
                Tone::Changed
            } else {
                Tone::Plain
            })
        });
        let rows = std::iter::once(heading.tone(Tone::Heading).about(Entity::Record(items[0]))).chain(rows).collect();
        let difference = Difference { only_encoding, file, llvm };
        let link = named(format!("at bit {}", difference.file.bit), Entity::Record(items[0]));
        Comparison {
            caption: text![sides.headline(&difference), " ", link, difference.file.place(), "."],
            difference: Some(difference),
            sides,
            rows,
            use_list_order: true,
        }
    }

    pub fn panel(&self) -> Panel {
        self.table(COMPARISON, "Compare with LLVM").caption(self.caption.clone())
    }

    pub fn table(&self, id: PanelId, title: &str) -> Panel {
        let columns = self.sides.titles().map(|title| (title, Width::Wide));
        Panel::table(id, title, &columns, self.rows.len() as u32, None)
    }

    pub fn row(&self, index: u32) -> Row {
        self.rows.get(index as usize).cloned().unwrap_or_default()
    }
}

/// For the second file, whose links would lead to things of the first module.
pub(super) fn without_links(text: Text) -> Text {
    let unlinked = |piece: Piece| if matches!(piece.role, Role::Name(_)) { code(piece.text) } else { piece };
    Text(text.0.into_iter().map(unlinked).collect())
}

/// Which parts of each side differ. Where one side has more, those that match from the end do not count.
fn marks(parts: [&[Part]; 2]) -> [Vec<bool>; 2] {
    let same = |(left, right): &(&Part, &Part)| {
        // A name counts by its bytes, wherever the string table has them.
        let same_numbers = left.numbers == right.numbers || matches!(left.meaning, Meaning::Symbol(_));
        left.name == right.name && left.meaning == right.meaning && same_numbers
    };
    let [left, right] = parts;
    if left.len() == right.len() {
        return [(); 2].map(|()| left.iter().zip(right).map(|pair| !same(&pair)).collect());
    }
    let before = left.iter().zip(right).take_while(same).count();
    let after = left[before..].iter().rev().zip(right[before..].iter().rev()).take_while(same).count();
    parts.map(|side| (0..side.len()).map(|index| (before..side.len() - after).contains(&index)).collect())
}

fn decoded_record(sheet: &BitcodeFile, id: ItemId, operands: Vec<DecodedOperand>) -> DecodedRecord {
    let item = sheet.outline.item(id);
    let (block, function) = (schema::block_name(item.block).into_owned(), sheet.function_name(item.scope));
    DecodedRecord { bit: item.bit, block, function: function.map(|name| name.text), name: sheet.title(id), operands }
}

impl DecodedRecord {
    fn place(&self) -> String {
        format!(
            ", in {}{}",
            self.block,
            self.function.as_ref().map_or(String::new(), |function| format!(" of {function}"))
        )
    }
}

impl fmt::Display for BitcodeDiff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(differences) = &self.differences {
            return differences.fmt(f);
        }
        let Some(difference @ Difference { file, llvm, .. }) = &self.difference else {
            return writeln!(f, "{}", self.sides.no_difference());
        };
        writeln!(f, "{} at bit {}{}.", self.sides.headline(difference), file.bit, file.place())?;
        let width = file.operands.iter().chain(&llvm.operands).map(|operand| operand.name.len()).max().unwrap_or(0);
        let [first, second] = self.sides.titles();
        for (side, record, other) in [(first, file, llvm), (second, llvm, file)] {
            writeln!(f, "\n{side}: {} at bit {}{}", record.name, record.bit, record.place())?;
            for (index, DecodedOperand { name, meaning, differs, raw }) in record.operands.iter().enumerate() {
                write!(f, "{} {name:width$}  {meaning}", if *differs { '!' } else { ' ' })?;
                if *differs && other.operands.get(index).is_some_and(|other| other.meaning == *meaning) {
                    write!(f, "  (stored as {})", numbers(raw))?;
                }
                writeln!(f)?;
            }
        }
        Ok(())
    }
}
