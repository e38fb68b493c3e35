//! Two tables about a pair of files: their differences in groups, and their entries side by side.
//!
//! The second file is one that the user has picked, or else LLVM's encoding of the first.

use std::cell::RefCell;
use std::rc::Rc;

use super::align::{Alignment, Cause, Pair};
use super::diff::{Comparison, Sides, llvm_encoding, without_links};
use super::differences::{DifferencePlace, Differences, signed_bits};
use super::file::BitcodeFile;
use super::{DIFFERENCES, SIDE_BY_SIDE};
use crate::bitcode::outline::ItemId;
use crate::document::Entity;
use crate::document::names::code;
use crate::protocol::*;
use crate::render::compose::{counted, text};

const TITLES: [(PanelId, &str); 2] = [(DIFFERENCES, "Differences"), (SIDE_BY_SIDE, "Side by side")];

pub(super) struct Paired<'d> {
    second: BitcodeFile<'d>,
    sides: Sides,
    pairs: Vec<Pair>,
    /// For each entry of the first file, the index of its pair.
    pair_of: Vec<u32>,
    differences: Differences,
    summary: Vec<Row>,
    /// The entry whose operands were last asked for.
    operands: RefCell<Option<(ItemId, Rc<Comparison>)>>,
}

impl<'d> Paired<'d> {
    /// `first` is an input that could be read. `function` is a name like `@main`.
    pub fn of(first: &BitcodeFile<'d>, comparison: &Comparison, function: Option<&str>) -> Option<Self> {
        let document = first.document;
        let encode = || llvm_encoding(first, comparison.use_list_order).map(Box::new);
        let picked = document.second.as_deref().filter(|second| !second.has_errors());
        let second = BitcodeFile::of_input(picked.or_else(|| document.reencoded.get_or_init(encode).as_deref())?)?;
        let (files, sides) = ([first, &second], Sides::of_page(document, picked));
        let alignment = Alignment::of(files);
        let differences = Differences::new(files, sides.names.clone(), &alignment, function);
        let mut pair_of = vec![0; first.outline.items.len()];
        for (pair, index) in alignment.pairs.iter().zip(0..) {
            if let Some(item) = pair.items[0] {
                pair_of[item as usize] = index;
            }
        }
        let summary = summary(first, &differences);
        Some(Paired {
            second,
            sides,
            pairs: alignment.pairs,
            pair_of,
            differences,
            summary,
            operands: RefCell::default(),
        })
    }

    /// The tabs before the files are aligned, which takes as long as reading both.
    pub fn placeholders() -> [Panel; 2] {
        TITLES.map(|(id, title)| Panel::table(id, title, &[], 0, None))
    }

    pub fn panels(&self, focus: Option<ItemId>) -> [Panel; 2] {
        let [first, second] = self.sides.titles().map(|title| (title, Width::Wide));
        let counts = self.differences.groups().map(|(title, group)| format!("{title}: {}.", group.count)).join(" ");
        let focus = focus.map(|item| self.pair_of[item as usize]);
        let [(_, summary), (_, entries)] = TITLES;
        let columns = [first, second, ("Differs in", Width::Short), ("Bits", Width::Number)];
        [
            Panel::table(DIFFERENCES, summary, &[first, second], self.summary.len() as u32, None)
                .caption(self.differences.cost()),
            Panel::table(SIDE_BY_SIDE, entries, &columns, self.pairs.len() as u32, focus).caption(counts),
        ]
        .map(|panel| {
            let panel = panel.offer("Compare with a file…", Action::PickSecond);
            if self.sides.is_llvm { panel } else { panel.offer("Compare with LLVM’s encoding", Action::DropSecond) }
        })
    }

    /// The operands of an entry beside those of its partner, if it has one.
    pub fn operands(&self, first: &BitcodeFile, item: ItemId) -> Option<Rc<Comparison>> {
        let partner = self.pairs[self.pair_of[item as usize] as usize].items[1]?;
        let mut last = self.operands.borrow_mut();
        last.take_if(|(last, _)| *last != item);
        let compare = || Comparison::of_entries([first, &self.second], [item, partner], self.sides.clone());
        Some(last.get_or_insert_with(|| (item, Rc::new(compare()))).1.clone())
    }

    pub fn summary_row(&self, index: u32) -> Row {
        self.summary[index as usize].clone()
    }

    pub fn pair_row(&self, first: &BitcodeFile, index: u32) -> Row {
        let (files, pair) = ([first, &self.second], self.pairs[index as usize]);
        let [left, right] = [0, 1].map(|side| {
            text![pair.items[side].map(|id| {
                let (file, summary) = (files[side], files[side].summary(id));
                text![code(file.title(id)), " ", if side == 0 { summary } else { without_links(summary) }]
            })]
        });
        let groups: Vec<&str> = [pair.order, pair.rest].into_iter().flatten().filter_map(label).collect();
        let bits = Some(pair.excess_bits(files)).filter(|&bits| bits != 0).map(|bits| format!("{bits:+}"));
        let tone = match (pair.rest, pair.order, pair.items) {
            (Some(Cause::Content), _, [Some(_), None]) => Tone::Removed,
            (Some(Cause::Content), _, [None, Some(_)]) => Tone::Added,
            (Some(Cause::Content), ..) => Tone::Changed,
            (Some(Cause::LeftAside), ..) => Tone::Pending,
            (_, Some(_), _) => Tone::Partial,
            _ => Tone::Plain,
        };
        let row = Row::new([left, right, text![groups.join(", ")], text![bits]]).tone(tone);
        match pair.items[0] {
            Some(item) => row.about(Entity::Record(item)),
            None => row,
        }
    }
}

/// The group that a cause counts in, by which the rows can be searched.
fn label(cause: Cause) -> Option<&'static str> {
    match cause {
        Cause::Content => Some("content"),
        Cause::Place | Cause::UseListOrder => Some("order"),
        Cause::Ids => Some("IDs"),
        Cause::Form | Cause::Abbreviation | Cause::OnlyIn(_) => Some("encoding"),
        Cause::LeftAside => Some("not compared"),
        Cause::Framing => None,
    }
}

/// Each group, each kind in it, and the places that the kind lists.
fn summary(first: &BitcodeFile, differences: &Differences) -> Vec<Row> {
    let amount = |count: u64, bits| text![counted(count as usize, "difference"), ", ", signed_bits(bits)];
    let place_row = |place: &DifferencePlace| {
        let cell = |side: usize| {
            let function = place.function.as_ref().map(|function| format!("{function}: "));
            text![place.sides[side].as_ref().map(|side| text![function, code(&side.text)])]
        };
        let row = Row { depth: 2, ..Row::new([0, 1].map(cell)) };
        match place.sides[0].as_ref().and_then(|side| first.outline.item_at(side.bit?)) {
            Some(item) => row.about(Entity::Record(item)),
            None => row,
        }
    };
    let mut rows = Vec::new();
    for (title, group) in differences.groups() {
        rows.push(Row::new([text![title], amount(group.count, group.bits)]).tone(Tone::Heading));
        for kind in &group.kinds {
            let amount = if kind.count == 0 { text![signed_bits(kind.bits)] } else { amount(kind.count, kind.bits) };
            rows.push(Row { depth: 1, ..Row::new([text![&kind.what], amount]) });
            rows.extend(kind.places.iter().map(place_row));
        }
    }
    rows
}
