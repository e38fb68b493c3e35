//! Two files aligned by meaning: which entry of one stands for which of the other, and how each pair differs.
//!
//! The modules are compared first, as LLVM's reader leaves them; that gives the differences of content. An entry is then
//! known by what it is about, so it finds its partner wherever that stands and whatever its IDs are. What still differs
//! between partners is order, numbering or encoding. Every bit of both files is put down to exactly one cause.

mod content;
mod listing;
mod records;
mod sequence;

use self::content::Content;
use self::listing::{LineId, Listing, Texts};
use super::file::BitcodeFile;
use crate::bitcode::outline::ItemId;

/// Why an entry is not the same in both files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Cause {
    /// It belongs to a difference of content.
    Content,
    Place,
    Ids,
    UseListOrder,
    /// Other operands, or another code, for the same meaning.
    Form,
    Abbreviation,
    /// Only one file has it, and the module is the same without: an unused constant, say.
    OnlyIn(usize),
    /// It is the same but for its size: a wider abbreviation ID, padding, or an offset.
    Framing,
    /// It is not compared, such as the linker's symbol table.
    LeftAside,
}

/// An entry of each file, or of only one.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub items: [Option<ItemId>; 2],
    /// What differs in order or numbering, if anything does.
    pub order: Option<Cause>,
    /// What else differs.
    pub rest: Option<Cause>,
}

/// A difference of content: a line of each disassembly, or of only one.
pub(super) struct ChangedLine {
    pub sides: [Option<ShownLine>; 2],
    /// Like `@main`.
    pub function: Option<String>,
}

pub(super) struct ShownLine {
    /// From 1.
    pub number: u32,
    pub text: String,
    /// The record that it was read from.
    pub item: Option<ItemId>,
}

pub(super) struct Alignment {
    pub changes: Vec<ChangedLine>,
    /// Every entry of both files, in the order of the first.
    pub pairs: Vec<Pair>,
}

impl Alignment {
    /// Both files are inputs that could be read.
    pub fn of(files: [&BitcodeFile; 2]) -> Alignment {
        let mut texts = Texts::default();
        let [left, right] = files.map(|file| Listing::new(&file.document.source, &mut texts));
        let listings = [&left, &right];
        let content = Content::of(listings);
        let (pairs, line_items) = records::pair(files, listings, &content, &mut texts);
        let shown = |side: usize, line: LineId| {
            let number = files[side].document.lines().line_of(listings[side].lines[line].bytes.start as u32);
            ShownLine { number, text: listings[side].shown(line), item: line_items[side][line] }
        };
        let function_name = |side: usize, header: LineId| {
            let function = files[side].defined(line_items[side][header]?)?;
            Some(files[side].document.label(function))
        };
        let changes = content.changes.iter().map(|change| ChangedLine {
            sides: [0, 1].map(|side| Some(shown(side, change.lines[side]?))),
            function: (0..2).find_map(|side| function_name(side, change.function[side]?)),
        });
        Alignment { changes: changes.collect(), pairs }
    }
}

impl Pair {
    /// How many more bits it takes in the first file.
    pub fn excess_bits(&self, files: [&BitcodeFile; 2]) -> i64 {
        let [left, right] = [0, 1].map(|side| self.items[side].map_or(0..0, |item| files[side].outline.bits(item)));
        (left.end - left.start) as i64 - (right.end - right.start) as i64
    }

    /// The first side that has an entry, and the entry.
    pub fn first(&self) -> (usize, ItemId) {
        (0..2).find_map(|side| Some((side, self.items[side]?))).expect("a pair has an entry")
    }
}
