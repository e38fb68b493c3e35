//! All differences between two files, in groups, with their counts and their cost in bits.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::align::{Alignment, Cause, ChangedLine, Pair};
use super::file::BitcodeFile;
use crate::bitcode::outline::{ItemId, Kind};
use crate::bitcode::schema;
use crate::render::compose::counted;
use crate::sort::SharedSort;

/// How much of a long line is shown, and how much of that comes before the place where it starts to differ.
const MOST_CHARS: usize = 400;
const CHARS_BEFORE: usize = 200;
/// How many kinds of a group are printed for a whole file.
const MOST_KINDS: usize = 8;

/// Every difference between two files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Differences {
    /// What to call the first file and the second.
    pub names: [String; 2],
    /// The size of each, or of the chosen function's block in each.
    pub bits: [u64; 2],
    /// What the modules say differently, once LLVM's reader has upgraded them. Each difference is a line of their text.
    pub content: DifferenceGroup,
    /// Entries that stand in another place or have other IDs, and the order of use-lists.
    pub order: DifferenceGroup,
    /// Entries that say the same in other bits, and those that the module is the same without.
    pub encoding: DifferenceGroup,
    /// How many more bits the first file has in what is not compared, such as the string table.
    pub left_aside_bits: i64,
    /// The function that all this is kept to, like `@main`.
    pub function: Option<String>,
}

/// The differences of content, of order and numbering, or of encoding.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DifferenceGroup {
    /// How many there are.
    pub count: u64,
    /// How many more bits they take in the first file. It is negative where they take fewer.
    pub bits: i64,
    /// The costliest first.
    pub kinds: Vec<DifferenceKind>,
}

/// The differences that have the same cause in the same kind of entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DifferenceKind {
    /// Like `INST_CALL in FUNCTION_BLOCK: another abbreviation`. The wording may change between releases.
    pub what: String,
    /// How many there are.
    pub count: u64,
    /// How many more bits they take in the first file.
    pub bits: i64,
    /// All of them for content or within a chosen function, and otherwise the first.
    pub places: Vec<DifferencePlace>,
}

/// One difference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DifferencePlace {
    /// Like `@main`.
    pub function: Option<String>,
    /// What the first file has there and what the second has, if anything.
    pub sides: [Option<DifferenceSide>; 2],
}

/// What one file has at a difference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DifferenceSide {
    /// Where the entry starts.
    pub bit: Option<u64>,
    /// For content, the line of the disassembly.
    pub line: Option<u32>,
    /// That line, or else the entry in words.
    pub text: String,
}

impl Cause {
    /// `names` are the files'.
    pub(super) fn words(self, names: &[String; 2]) -> String {
        match self {
            Cause::Content => "other content".to_owned(),
            Cause::Place => "in another place".to_owned(),
            Cause::Ids => "other IDs".to_owned(),
            Cause::UseListOrder => "another order of uses".to_owned(),
            Cause::Form => "another form".to_owned(),
            Cause::Abbreviation => "another abbreviation".to_owned(),
            Cause::OnlyIn(side) => format!("only in {}", names[side]),
            Cause::Framing => "the widths of abbreviation IDs, padding and offsets".to_owned(),
            Cause::LeftAside => "not compared".to_owned(),
        }
    }
}

impl BitcodeFile<'_> {
    /// An entry with its operands as the file has them, and its abbreviation.
    fn entry_text(&self, id: ItemId) -> String {
        let summary = format!("{} {}", self.title(id), self.summary(id));
        if self.outline.item(id).kind != Kind::Record {
            return summary;
        }
        let packing = if self.abbreviation(id).is_some() { self.encodings(id) } else { "unabbreviated".to_owned() };
        let operands = super::details::numbers(&self.outline.record(id).operands);
        format!("{} · ({operands}) as {packing}", summary.trim_end())
    }
}

impl Differences {
    /// `function` is a name like `@main`.
    pub(super) fn new(
        files: [&BitcodeFile; 2],
        names: [String; 2],
        alignment: &Alignment,
        function: Option<&str>,
    ) -> Self {
        let [content, order, encoding] = Default::default();
        let mut all = Differences {
            names,
            bits: [0; 2],
            content,
            order,
            encoding,
            left_aside_bits: 0,
            function: function.map(str::to_owned),
        };
        let functions = files.map(|file| {
            let label = |scope| file.function(scope).map(|function| file.document.label(function));
            (0..file.outline.scopes.len() as u32).map(label).collect::<Vec<_>>()
        });
        let function_of = |pair: &Pair| {
            let in_side =
                |side: usize| functions[side][files[side].outline.item(pair.items[side]?).scope as usize].as_deref();
            in_side(0).or_else(|| in_side(1))
        };
        let mut kinds = BTreeMap::<(Cause, u32, u32, bool), DifferenceKind>::new();
        let mut framing_bits = 0;
        for pair in alignment.pairs.iter().filter(|pair| function.is_none() || function_of(pair) == function) {
            for (side, item) in pair.items.into_iter().enumerate() {
                all.bits[side] += item.map_or(0..0, |item| files[side].outline.bits(item)).count() as u64;
            }
            let mut bits = pair.excess_bits(files);
            match pair.rest {
                Some(Cause::Content) => all.content.bits += std::mem::take(&mut bits),
                Some(Cause::LeftAside) => all.left_aside_bits += std::mem::take(&mut bits),
                _ => {}
            }
            let is_counted = |cause: &Cause| !matches!(cause, Cause::Content | Cause::LeftAside | Cause::Framing);
            for cause in [pair.rest, pair.order].into_iter().flatten().filter(is_counted) {
                let (side, id) = pair.first();
                let item = files[side].outline.item(id);
                let key = (cause, item.block, item.code, matches!(item.kind, Kind::Enter { .. }));
                let kind = kinds.entry(key).or_insert_with(|| all.kind(files[side], id, cause));
                (kind.count, kind.bits) = (kind.count + 1, kind.bits + std::mem::take(&mut bits));
                if kind.places.is_empty() || function.is_some() {
                    kind.places.push(entry_place(files, pair, function_of(pair)));
                }
            }
            framing_bits += bits;
        }
        for ((cause, ..), kind) in kinds {
            let is_order = matches!(cause, Cause::Place | Cause::Ids | Cause::UseListOrder);
            if is_order { &mut all.order } else { &mut all.encoding }.add(kind);
        }
        if framing_bits != 0 {
            let what = Cause::Framing.words(&all.names);
            all.encoding.add(DifferenceKind { what, count: 0, bits: framing_bits, places: Vec::new() });
        }
        let changes = alignment.changes.iter().filter(|it| function.is_none() || it.function.as_deref() == function);
        let places: Vec<_> = changes.map(|change| line_place(files, change)).collect();
        if !places.is_empty() {
            let (count, bits) = (places.len() as u64, std::mem::take(&mut all.content.bits));
            all.content.add(DifferenceKind { what: Cause::Content.words(&all.names), count, bits, places });
        }
        for group in [&mut all.order, &mut all.encoding] {
            group.kinds.shared_sort_by_key(|kind| std::cmp::Reverse((kind.bits.abs(), kind.count)));
        }
        all
    }

    fn kind(&self, file: &BitcodeFile, id: ItemId, cause: Cause) -> DifferenceKind {
        let (item, title) = (file.outline.item(id), file.title(id));
        let what = match (item.kind, cause) {
            (Kind::Enter { .. }, Cause::Abbreviation) => format!("{title}: another width of abbreviation IDs"),
            (Kind::Enter { .. }, _) => format!("{title}: {}", cause.words(&self.names)),
            _ => format!("{title} in {}: {}", schema::block_name(item.block), cause.words(&self.names)),
        };
        DifferenceKind { what, count: 0, bits: 0, places: Vec::new() }
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.groups().iter().all(|(_, group)| group.count == 0)
    }

    pub(super) fn groups(&self) -> [(&'static str, &DifferenceGroup); 3] {
        [("Content", &self.content), ("Order and numbering", &self.order), ("Encoding", &self.encoding)]
    }

    /// What the encoding costs, in a sentence.
    pub(super) fn cost(&self) -> String {
        let ([first, second], bits) = (&self.names, self.encoding.bits);
        let share = 100.0 * bits.abs() as f64 / self.bits[0].max(1) as f64;
        let amount = counted(bits.unsigned_abs() as usize, "bit");
        match bits {
            0 => format!("The encoding of {first} takes as many bits as that of {second}."),
            1.. => {
                format!("The encoding of {first} takes {amount} more than that of {second}: {share:.1}% of its size.")
            }
            _ => {
                format!("The encoding of {first} takes {amount} fewer than that of {second}: {share:.1}% of its size.")
            }
        }
    }
}

impl DifferenceGroup {
    fn add(&mut self, kind: DifferenceKind) {
        (self.count, self.bits) = (self.count + kind.count, self.bits + kind.bits);
        self.kinds.push(kind);
    }
}

fn entry_place(files: [&BitcodeFile; 2], pair: &Pair, function: Option<&str>) -> DifferencePlace {
    let side = |side: usize| {
        let id = pair.items[side]?;
        let text = clip(&files[side].entry_text(id), 0);
        Some(DifferenceSide { bit: Some(files[side].outline.item(id).bit), line: None, text })
    };
    DifferencePlace { function: function.map(str::to_owned), sides: [0, 1].map(side) }
}

pub(super) fn line_place(files: [&BitcodeFile; 2], change: &ChangedLine) -> DifferencePlace {
    let alike = match &change.sides {
        [Some(left), Some(right)] => {
            // A node's own number says nothing.
            let [left, right] =
                [left, right].map(|line| line.text.trim_start_matches(|it: char| it == '!' || it.is_ascii_digit()));
            left.chars().zip(right.chars()).take_while(|(left, right)| left == right).count()
        }
        _ => 0,
    };
    let side = |side: usize| {
        let line = change.sides[side].as_ref()?;
        let bit = line.item.map(|item| files[side].outline.item(item).bit);
        Some(DifferenceSide { bit, line: Some(line.number), text: clip(&line.text, alike) })
    };
    DifferencePlace { function: change.function.clone(), sides: [0, 1].map(side) }
}

pub(super) fn signed_bits(bits: i64) -> String {
    format!("{bits:+} {}", if bits.abs() == 1 { "bit" } else { "bits" })
}

/// A part of a long text that has the character at `position`.
fn clip(text: &str, position: usize) -> String {
    let length = text.chars().count();
    let start = position.saturating_sub(CHARS_BEFORE).min(length.saturating_sub(MOST_CHARS));
    let [before, after] = [start > 0, start + MOST_CHARS < length].map(|is_cut| if is_cut { "…" } else { "" });
    format!("{before}{}{after}", text.chars().skip(start).take(MOST_CHARS).collect::<String>())
}

impl fmt::Display for DifferencePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (sign, side) in ['-', '+'].into_iter().zip(&self.sides) {
            let Some(DifferenceSide { bit, line, text }) = side else { continue };
            let place =
                [self.function.clone(), line.map(|line| format!("line {line}")), bit.map(|bit| format!("bit {bit}"))];
            writeln!(f, "    {sign} {}: {text}", place.into_iter().flatten().collect::<Vec<_>>().join(", "))?;
        }
        Ok(())
    }
}

impl fmt::Display for Differences {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((sign, name), bits) in ["---", "+++"].into_iter().zip(&self.names).zip(self.bits) {
            writeln!(f, "{sign} {name}: {}", counted(bits as usize, "bit"))?;
        }
        writeln!(f, "\n{:20} {:>11} {:>12}", "", "differences", "bits")?;
        for (title, group) in self.groups() {
            writeln!(f, "{title:20} {:11} {:+12}", group.count, group.bits)?;
        }
        writeln!(f, "{:20} {:11} {:+12}\n\n{}", "Not compared", "", self.left_aside_bits, self.cost())?;
        for (title, group) in self.groups().into_iter().filter(|(_, group)| !group.kinds.is_empty()) {
            writeln!(f, "\n{title}")?;
            let shown = if self.function.is_some() { group.kinds.len() } else { group.kinds.len().min(MOST_KINDS) };
            let (kinds, rest) = group.kinds.split_at(shown);
            for DifferenceKind { what, count, bits, places } in kinds {
                let count = if *count == 0 { String::new() } else { format!("{count} × ") };
                writeln!(f, "  {count}{what} ({})", signed_bits(*bits))?;
                for place in places {
                    write!(f, "{place}")?;
                }
            }
            if !rest.is_empty() {
                let (count, bits) = rest.iter().fold((0, 0), |sum, kind| (sum.0 + kind.count, sum.1 + kind.bits));
                let kinds = counted(rest.len(), "other kind");
                writeln!(f, "  {count} more, of {kinds} ({}); `--json` or `--function` lists them", signed_bits(bits))?;
            }
        }
        Ok(())
    }
}
