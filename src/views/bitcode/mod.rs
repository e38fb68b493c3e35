//! The bitcode view: one step for each entry of the file, with every operand decoded and linked to what it names.
//!
//! For a text input the file is the one that we write. For a bitcode input it is the input, readable or not.

mod align;
mod details;
mod diff;
mod differences;
mod file;
mod ids;
mod meaning;
mod paired;
mod sizes;
mod tree;

use std::cell::OnceCell;
use std::ops::Range;

use crate::bitcode::outline::{Defines, ItemId, Kind};
use crate::bitcode::schema;
use crate::document::names::named;
use crate::document::{Document, Entity};
use crate::protocol::*;
use crate::render::analysis::{Analysis, At, Mark, Run};
use crate::render::compose::{counted, text};
use crate::trace::Step;
pub use diff::{BitcodeDiff, DecodedOperand, DecodedRecord, Difference};
pub use differences::{DifferenceGroup, DifferenceKind, DifferencePlace, DifferenceSide, Differences};
use file::BitcodeFile;
use paired::Paired;

const RECORDS: PanelId = 0;
const BLOCK_SIZES: PanelId = 1;
const FUNCTION_SIZES: PanelId = 2;
const COMPARISON: PanelId = 3;
const IDS: PanelId = 4;
const OPERANDS: PanelId = 5;
const BYTES: PanelId = 6;
const DIFFERENCES: PanelId = 7;
const SIDE_BY_SIDE: PanelId = 8;
const BOTH_OPERANDS: PanelId = 9;

pub(crate) fn run<'d>(document: &'d Document, options: &Options) -> Run<'d> {
    let sheet = BitcodeFile::of_input(document)
        .unwrap_or_else(|| BitcodeFile::written(document, &document.module, options.use_list_order));
    let function = options.function.as_deref().and_then(|name| document.function_named(name));
    let block =
        function.and_then(|function| sheet.scope_of(function)).map(|scope| sheet.outline.scopes[scope as usize].item);
    let traced = block.map_or(0..sheet.outline.items.len() as ItemId, |block| block..sheet.outline.last(block) + 1);
    Ok(Box::new(BitcodeView {
        sheet,
        traced,
        sizes: OnceCell::new(),
        function: function.map(|function| document.label(function)),
        comparison: OnceCell::new(),
        paired: OnceCell::new(),
        details: Default::default(),
    }))
}

struct BitcodeView<'d> {
    sheet: BitcodeFile<'d>,
    /// The entries that are steps.
    traced: Range<ItemId>,
    /// The one that is traced alone, like `@main`.
    function: Option<String>,
    sizes: OnceCell<sizes::Sizes>,
    comparison: OnceCell<Option<diff::Comparison>>,
    paired: OnceCell<Option<Paired<'d>>>,
    details: details::Cache,
}

impl<'d> BitcodeView<'d> {
    fn item_at(&self, step: Step) -> Option<ItemId> {
        Some(self.traced.start + step.checked_sub(1)?)
    }

    fn step_of(&self, item: ItemId) -> Option<Step> {
        self.traced.contains(&item).then(|| item - self.traced.start + 1)
    }

    /// The entry that the panels are about: the selection's, or else the step's. A damaged file opens at its fault.
    fn focus(&self, at: At) -> Option<ItemId> {
        let fault = self
            .sheet
            .fault
            .as_ref()
            .map(|fault| fault.0)
            .filter(|_| !at.follow_step && [0, self.steps()].contains(&at.step));
        at.focus()
            .and_then(|entity| self.sheet.item_of(entity))
            .or(fault)
            .or_else(|| self.chosen_function(at))
            .or(self.item_at(at.step))
    }

    /// The block of a function that the user has picked while the step is elsewhere.
    fn chosen_function(&self, at: At) -> Option<ItemId> {
        let of_step = self.item_at(at.step).and_then(|item| self.sheet.function(self.sheet.outline.item(item).scope));
        let unpicked = of_step.or(self.sheet.document.functions().first().copied());
        let function = at.function.filter(|&function| at.selection.is_none() && Some(function) != unpicked)?;
        Some(self.sheet.outline.scopes[self.sheet.scope_of(function)? as usize].item)
    }

    fn sizes(&self) -> &sizes::Sizes {
        self.sizes.get_or_init(|| sizes::Sizes::new(&self.sheet.outline))
    }

    fn comparison(&self) -> Option<&diff::Comparison> {
        self.comparison.get_or_init(|| diff::Comparison::with_llvm(&self.sheet, None)).as_ref()
    }

    fn paired(&self) -> Option<&Paired<'d>> {
        self.paired.get_or_init(|| Paired::of(&self.sheet, self.comparison()?, self.function.as_deref())).as_ref()
    }

    fn introduction(&self) -> Text {
        let outline = &self.sheet.outline;
        let records = outline.items.iter().filter(|item| item.kind == Kind::Record).count();
        let whose = if self.sheet.is_input { "The file has " } else { "Written as bitcode, the module takes " };
        let (bytes, records) = (counted(outline.file.len(), "byte"), counted(records, "record"));
        text![
            whose,
            bytes,
            " in ",
            records,
            ". Each step reads one entry: a record, an abbreviation, or the start or end of a block."
        ]
    }
}

impl Analysis for BitcodeView<'_> {
    fn steps(&self) -> Step {
        self.traced.len() as Step
    }

    fn is_cut(&self) -> bool {
        false
    }

    fn mark(&self, step: Step) -> Mark {
        let id = self.traced.start + step - 1;
        let item = self.sheet.outline.item(id);
        let (kind, entity) = match item.kind {
            Kind::Record => ("record", self.sheet.subject(id)),
            Kind::Enter { .. } => ("enter", self.sheet.subject(id)),
            Kind::End => ("end", None),
            Kind::Abbrev { .. } => ("abbreviation", None),
            Kind::Damage(_) => ("damage", None),
            Kind::Wrapper | Kind::Magic => ("header", None),
        };
        Mark { kind, entity, function: self.sheet.function(item.scope) }
    }

    fn sentence(&self, at: At) -> Text {
        self.item_at(at.step).map_or_else(|| self.introduction(), |item| self.sheet.sentence(item))
    }

    fn phases(&self) -> Vec<Phase> {
        let mut phases: Vec<Phase> = Vec::new();
        for (id, start) in self.traced.clone().zip(1..) {
            let item = self.sheet.outline.item(id);
            let title = match (item.kind, item.depth, item.block) {
                (Kind::Enter { .. }, 1, schema::function::ID) => "Functions",
                _ if start == 1 => "Header",
                (Kind::Enter { .. }, 1, schema::types::ID) => "Types",
                (Kind::Enter { .. }, 1, schema::attribute_groups::ID) => "Attributes",
                (Kind::Record, 1, schema::module::ID) if item.code != schema::module::VERSION => "Globals",
                (Kind::Enter { .. }, 1, schema::constants::ID) => "Constants",
                (Kind::Enter { .. }, 1, schema::metadata_kinds::ID | schema::metadata::ID) => "Metadata",
                (Kind::Enter { .. }, 1, schema::symbols::ID) => "Symbols",
                _ => continue,
            };
            if phases.iter().all(|phase| phase.title != title) {
                phases.push(Phase { title: title.to_owned(), start });
            }
        }
        phases
    }

    fn notices(&self) -> Vec<Notice> {
        let outline = &self.sheet.outline;
        let damaged = (0..).zip(&outline.items).filter(|(_, item)| matches!(item.kind, Kind::Damage(_)));
        // Loading has reported the first fault; this leads to it, and names the others.
        let first = self.sheet.fault.iter().map(|&(item, _)| {
            let link = named(format!("the entry at bit {}", outline.item(item).bit), Entity::Record(item));
            Notice::new(Severity::Note, text!["Reading stopped at ", link, "."])
        });
        let later = damaged.filter(|&(id, _)| self.sheet.fault_at(id).is_none());
        first.chain(later.map(|(id, _)| Notice::new(Severity::Warning, self.sheet.sentence(id)))).collect()
    }

    fn panels(&self, at: At) -> Vec<Panel> {
        let focus = self.focus(at);
        let mut panels = vec![self.records_panel(focus)];
        let paired = (at.shows(DIFFERENCES) || at.shows(SIDE_BY_SIDE)).then(|| self.paired()).flatten();
        match paired {
            Some(paired) => panels.extend(paired.panels(focus)),
            None if self.comparison().is_some() => panels.extend(Paired::placeholders()),
            None => {}
        }
        panels.extend(self.comparison().map(diff::Comparison::panel));
        panels.extend(self.sizes().panels(&self.sheet));
        // Two files need the whole width.
        if let Some(paired) = paired.filter(|_| at.front != Front::All) {
            let operands = focus.filter(|_| at.selection.is_some()).and_then(|item| paired.operands(&self.sheet, item));
            panels.extend(operands.map(|it| it.table(BOTH_OPERANDS, "Both entries").slot(Slot::Detail)));
            return panels;
        }
        panels.push(self.ids_panel(at));
        panels.extend(focus.into_iter().flat_map(|item| self.detail_panels(item)));
        panels
    }

    fn row(&self, at: At, panel: PanelId, index: u32) -> Row {
        match panel {
            RECORDS => self.record_row(at, index),
            FUNCTION_SIZES => self.sizes().function_row(&self.sheet, index),
            COMPARISON => self.comparison().map(|comparison| comparison.row(index)).unwrap_or_default(),
            DIFFERENCES => self.paired().map(|paired| paired.summary_row(index)).unwrap_or_default(),
            SIDE_BY_SIDE => self.paired().map(|paired| paired.pair_row(&self.sheet, index)).unwrap_or_default(),
            BOTH_OPERANDS => {
                let operands = self.focus(at).and_then(|item| self.paired()?.operands(&self.sheet, item));
                operands.map(|operands| operands.row(index)).unwrap_or_default()
            }
            IDS => self.id_row(at, index),
            _ => self.focus(at).map(|item| self.operand_row(item, index)).unwrap_or_default(),
        }
    }

    fn function_rows(&self, at: At, panel: PanelId) -> Option<Range<u32>> {
        if panel == IDS { self.function_ids(at) } else { None }
    }

    fn annotate(&self, at: At, entity: Entity) -> Option<(String, Tone)> {
        let id = self.sheet.item_of(entity)?;
        let (outline, item) = (&self.sheet.outline, self.sheet.outline.item(id));
        if self.sheet.defined(id) != Some(entity) && entity != Entity::Record(id) {
            return None;
        }
        let number = match item.defines {
            Defines::Value | Defines::Instruction { has_value: true, .. } => format!("ID {} · ", item.next_value),
            Defines::Metadata(number) | Defines::Type(number) => format!("ID {number} · "),
            _ => String::new(),
        };
        let tone = if self.item_at(at.step) == Some(id) { Tone::Current } else { Tone::Plain };
        Some((number + &counted(outline.size(id) as usize, "bit"), tone))
    }
}
