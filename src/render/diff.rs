//! A function before and after a pass, as a table.
//!
//! The pass ran on a clone, so an instruction has the same handle on both sides. Lines are matched by that and not
//! by their text, which changes all over as soon as values are numbered anew.

use super::analysis::At;
use super::compose::{counted, text};
use crate::document::clip;
use crate::document::names::code;
use crate::document::{Document, Entity};
use crate::ir::{Global, GlobalKind, Module, Value, ValueKind};
use crate::protocol::*;
use crate::text::print::Snippets;
use rustc_hash::FxHashSet;
use std::cell::{Ref, RefCell};

/// The most bytes of a line.
const MAX_LINE: usize = 400;

pub(crate) struct Diff<'d> {
    document: &'d Document,
    after: Module,
    after_snippets: Snippets,
    /// The variables that the pass removed, which head every function's diff.
    removed_variables: Vec<Global>,
    /// The lines of the function that was last asked for.
    shown: RefCell<(Option<Global>, Vec<Line>)>,
}

#[derive(Clone, Copy)]
struct Line {
    entity: Entity,
    /// `Plain`, `Removed` or `Added`.
    tone: Tone,
}

impl<'d> Diff<'d> {
    pub fn new(document: &'d Document, after: Module) -> Self {
        let mut removed_variables = document.input_module().variables.clone();
        removed_variables.retain(|&variable| matches!(after[variable].kind, GlobalKind::Undefined));
        Diff { document, after, after_snippets: Snippets::default(), removed_variables, shown: RefCell::default() }
    }

    /// A value of the module after the pass, as an operand.
    pub fn operand_after(&self, value: Value) -> String {
        self.after_snippets.text(&self.after, clip::limit(MAX_LINE), |printer| printer.operand(value))
    }

    /// The whole module after the pass.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.document.printed(&self.after)).into_owned()
    }

    /// The table for `at.function`, with buttons for the result.
    pub fn panel(&self, id: PanelId, title: &str, at: At) -> Panel {
        let lines = self.lines(at);
        let count = |tone| lines.iter().filter(|line| line.tone == tone).count();
        let caption = match (at.function, count(Tone::Removed), count(Tone::Added)) {
            (None, ..) => text!["The module defines no function."],
            (Some(function), 0, 0) => text!["The pass leaves ", self.document.name(function), " as it is."],
            (Some(function), removed, added) => {
                text!["In ", self.document.name(function), ": ", counted(removed, "line"), " out, ", added, " in."]
            }
        };
        let selected = lines.iter().position(|line| Some(line.entity) == at.focus());
        let focus = selected.or_else(|| lines.iter().position(|line| line.tone != Tone::Plain));
        let columns = [("±", Width::Number), ("IR", Width::Wide), ("Why", Width::Wide)];
        let download = Download { label: "Download".into(), file_name: "after.ll".into(), export: Export::Rewritten };
        Panel::table(id, title, &columns, lines.len() as u32, focus.map(|row| row as u32))
            .caption(caption)
            .offer("Copy the result", Action::Copy(Export::Rewritten))
            .offer("Download", Action::Download(download))
    }

    /// The rows after those of the variables, which head every function's table.
    pub fn function_rows(&self, at: At) -> std::ops::Range<u32> {
        self.removed_variables.len() as u32..self.lines(at).len() as u32
    }

    /// `fact` says why an entity was removed, added or changed; the document does not know a new one. Where it
    /// has nothing on a changed instruction, it is asked about the operands that were replaced.
    pub fn row(&self, at: At, index: u32, fact: impl Fn(Entity) -> Option<Text>) -> Row {
        let lines = self.lines(at);
        let Some(&Line { entity, tone }) = lines.get(index as usize) else { return Row::default() };
        let is_second_half = index > 0 && lines[index as usize - 1].entity == entity;
        let why = (tone != Tone::Plain && !is_second_half)
            .then(|| fact(entity).or_else(|| self.replaced_operands(entity).find_map(&fact)));
        let (sign, module, snippets) = match tone {
            Tone::Added => ("+", &self.after, &self.after_snippets),
            Tone::Removed => ("-", &self.document.module, &self.document.snippets),
            _ => ("", &self.after, &self.after_snippets),
        };
        let (line, depth) = print(module, snippets, entity);
        let subject = self.document.entity(entity.into()).map(Subject::from);
        Row { subject, depth, ..Row::new([text![sign], text![code(line)], text![why.flatten()]]).tone(tone) }
    }

    fn replaced_operands(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let old = entity.value().filter(|_| self.document.entity(entity.into()).is_some());
        let pairs =
            old.into_iter().flat_map(|user| self.document.module.operands(user).iter().zip(self.after.operands(user)));
        pairs.filter(|(before, after)| before != after).map(|(&before, _)| before.into())
    }

    fn lines(&self, at: At) -> Ref<'_, [Line]> {
        if self.shown.borrow().0 != at.function {
            self.shown.replace((at.function, at.function.map(|function| self.compare(function)).unwrap_or_default()));
        }
        Ref::map(self.shown.borrow(), |(_, lines)| lines.as_slice())
    }

    fn compare(&self, function: Global) -> Vec<Line> {
        let (before, after) = (contents(&self.document.module, function), contents(&self.after, function));
        let mut to_come: FxHashSet<Entity> = after.iter().copied().collect();
        let mut after = after.into_iter();
        let line = |tone| move |entity| Line { entity, tone };
        let mut lines: Vec<Line> =
            self.removed_variables.iter().map(|&variable| variable.into()).map(line(Tone::Removed)).collect();
        for entity in before {
            if !to_come.contains(&entity) {
                lines.push(Line { entity, tone: Tone::Removed });
                continue;
            }
            let added = after.by_ref().take_while(|&next| next != entity);
            lines.extend(added.filter(|next| to_come.remove(next)).map(line(Tone::Added)));
            match (self.is_changed(entity), entity) {
                (true, _) => lines.extend([Tone::Removed, Tone::Added].map(|tone| Line { entity, tone })),
                (false, Entity::DebugRecord(_)) => {}
                (false, _) => lines.push(Line { entity, tone: Tone::Plain }),
            }
        }
        lines.extend(after.map(line(Tone::Added)));
        lines
    }

    fn is_changed(&self, entity: Entity) -> bool {
        let (old, new) = (&self.document.module, &self.after);
        match (entity, entity.value().map(|value| value.kind())) {
            (_, Some(ValueKind::Inst(inst))) => {
                (old[inst].op != new[inst].op && !old[inst].op.is_phi())
                    || old[inst].flags != new[inst].flags
                    || old.operands(inst) != new.operands(inst)
                    || old.phi_blocks(inst) != new.phi_blocks(inst)
                    || old.attachments(inst) != new.attachments(inst)
            }
            (_, Some(ValueKind::Global(function))) => old.function(function).attrs != new.function(function).attrs,
            (Entity::DebugRecord(record), _) => {
                let location = |module: &Module| module.metadata.as_value(module[record].args()[0]);
                old[record].args() != new[record].args() || location(old) != location(new)
            }
            _ => false,
        }
    }
}

/// What a function has a line for, in order.
fn contents(module: &Module, function: Global) -> Vec<Entity> {
    let Some(data) = module[function].as_function() else { return Vec::new() };
    let mut all = vec![function.into()];
    for &block in &data.blocks {
        all.push(block.into());
        for inst in module.block_insts(block) {
            all.extend(module.records(inst).map(Entity::from).chain([inst.into()]));
        }
    }
    all
}

/// A line and its indentation.
fn print(module: &Module, snippets: &Snippets, entity: Entity) -> (String, u8) {
    let kind = entity.value().map(|value| value.kind());
    let line = snippets.text(module, clip::limit(MAX_LINE), |printer| match (entity, kind) {
        (Entity::DebugRecord(record), _) => printer.record(record),
        (_, Some(ValueKind::Inst(inst))) => printer.inst(inst),
        (_, Some(ValueKind::Global(global))) => printer.global(global),
        (_, Some(ValueKind::Block(block))) => printer.operand(block.into()),
        _ => {}
    });
    match kind {
        Some(ValueKind::Block(_)) => (format!("{}:", line.trim_start_matches('%')), 0),
        _ => (
            line.lines().map(str::trim).collect::<Vec<_>>().join(" "),
            u8::from(!matches!(kind, Some(ValueKind::Global(_)))),
        ),
    }
}
