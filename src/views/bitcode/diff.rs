//! The first record in which a file differs from LLVM's encoding of the same module, decoded on both sides.

use std::fmt;

use serde::Serialize;

use super::COMPARISON;
use super::details::{Part, numbers};
use super::file::BitcodeFile;
use crate::bitcode::compare::{Mismatch, first_mismatch};
use crate::bitcode::decode::Meaning;
use crate::bitcode::outline::{ItemId, Kind};
use crate::bitcode::{read_as_written, schema};
use crate::document::names::{code, named};
use crate::document::{Document, Entity};
use crate::protocol::{Panel, Row, Text, Tone, Width};
use crate::render::compose::text;

const NO_DIFFERENCE: &str = "Every record is as LLVM 22 writes it.";

/// How many operands of a long record are shown, starting a little before the first that differs.
const MOST_OPERANDS: usize = 48;
const CONTEXT: usize = 24;

/// How a bitcode file compares with what LLVM 22 writes for the module in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BitcodeDiff {
    /// The first difference, if there is one.
    pub difference: Option<Difference>,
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
    /// The entry that LLVM writes in its place.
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
    /// `None` unless the input is a readable bitcode file.
    pub(crate) fn of(document: &Document) -> Option<BitcodeDiff> {
        let comparison = Comparison::new(&BitcodeFile::of_input(document)?)?;
        Some(BitcodeDiff { difference: comparison.difference })
    }
}

pub(super) struct Comparison {
    difference: Option<Difference>,
    caption: Text,
    rows: Vec<Row>,
}

impl Comparison {
    /// `None` unless the input is a readable bitcode file.
    pub fn new(file: &BitcodeFile) -> Option<Comparison> {
        if !file.is_input || file.document.has_errors() {
            return None;
        }
        // What loading upgrades, such as the attributes of intrinsics, is no difference in encoding.
        let module = read_as_written(&file.outline.file, file.document.module.dialect).ok()?;
        // A file without shuffles may have been written with use-list order or without. The closer match counts.
        let has_shuffles = file.outline.items.iter().any(|item| item.block == schema::use_lists::ID);
        let mut closest: Option<(BitcodeFile, Mismatch)> = None;
        for &use_list_order in if has_shuffles { &[true][..] } else { &[true, false] } {
            let llvm = BitcodeFile::written(file.document, &module, use_list_order);
            let Some(mismatch) = first_mismatch([&file.outline, &llvm.outline]) else {
                return Some(Comparison { difference: None, caption: text![NO_DIFFERENCE], rows: Vec::new() });
            };
            let progress = |mismatch: Mismatch| (mismatch.only_encoding, mismatch.items[0]);
            if closest.as_ref().is_none_or(|(_, other)| progress(*other) < progress(mismatch)) {
                closest = Some((llvm, mismatch));
            }
        }
        closest.map(|(llvm, mismatch)| Comparison::of([file, &llvm], mismatch))
    }

    fn of(sheets: [&BitcodeFile; 2], Mismatch { items, only_encoding }: Mismatch) -> Comparison {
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
            sheets[side].explain(sheets[side].outline.item(items[side]).scope, &part.meaning)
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
            caption: text![difference.headline(), " ", link, difference.file.place(), "."],
            difference: Some(difference),
            rows,
        }
    }

    pub fn panel(&self) -> Panel {
        let columns = [("This file", Width::Wide), ("LLVM 22", Width::Wide)];
        Panel::table(COMPARISON, "Compare with LLVM", &columns, self.rows.len() as u32, None)
            .caption(self.caption.clone())
    }

    pub fn row(&self, index: u32) -> Row {
        self.rows[index as usize].clone()
    }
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

impl Difference {
    fn headline(&self) -> &'static str {
        if self.only_encoding {
            "Every record has LLVM's contents, but the abbreviations first differ"
        } else {
            "The first difference is"
        }
    }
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
        let Some(difference @ Difference { file, llvm, .. }) = &self.difference else {
            return writeln!(f, "{NO_DIFFERENCE}");
        };
        writeln!(f, "{} at bit {}{}.", difference.headline(), file.bit, file.place())?;
        let width = file.operands.iter().chain(&llvm.operands).map(|operand| operand.name.len()).max().unwrap_or(0);
        for (side, record, other) in [("This file", file, llvm), ("LLVM 22", llvm, file)] {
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
