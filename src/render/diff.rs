//! A function before and after a pass, as a table.
//!
//! The pass ran on a clone, so an instruction has the same handle on both sides. Lines are matched by that and not
//! by their text. Both sides use the input's numbers, so that `%7` is one value throughout, and a new value gets a
//! number past the input's last.

use super::analysis::At;
use super::compose::{counted, text};
use crate::document::clip;
use crate::document::names::code;
use crate::document::{Document, Entity};
use crate::ir::{Global, GlobalKind, Module, Type, Value, ValueKind};
use crate::protocol::*;
use crate::text::print::Snippets;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Ref, RefCell};
use std::ops::Range;

/// The most bytes of a line.
const MAX_LINE: usize = 400;

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 3;

/// A shorter run of unchanged lines is not worth folding.
const MIN_FOLD: usize = 4;

pub(crate) struct Diff<'d> {
    document: &'d Document,
    after: Module,
    before_snippets: Snippets,
    after_snippets: Snippets,
    /// The variables that the pass removed, which head every function's diff.
    removed_variables: Vec<Global>,
    shown: RefCell<Shown>,
}

/// What was last asked for.
#[derive(Default)]
struct Shown {
    function: Option<Global>,
    lines: Vec<Line>,
    selection: Option<Entity>,
    /// The lines that each row stands for: one, or a folded run.
    rows: Vec<Range<usize>>,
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
        let (before_snippets, after_snippets) = (Snippets::default(), Snippets::continuing(&document.module, &after));
        let diff =
            Diff { document, after, before_snippets, after_snippets, removed_variables, shown: RefCell::default() };
        diff.number(document.module.all_globals().map(Value::from), diff.after.all_globals().map(Value::from));
        diff
    }

    /// Gives the values of one scope the input's numbers.
    fn number(&self, before: impl Iterator<Item = Value>, after: impl Iterator<Item = Value>) {
        let is_numbered =
            |module: &Module, value| module.name_of(value).is_none() && module.type_of(value) != Type::VOID;
        let old = before.filter(|&value| is_numbered(&self.document.module, value));
        let old: FxHashMap<Value, u32> = old.map(|value| (value, self.document.numbers()[value])).collect();
        let mut free = old.values().max().map_or(0, |last| last.saturating_add(1))..=u32::MAX;
        let new = after.filter(|&value| is_numbered(&self.after, value) && !old.contains_key(&value));
        self.after_snippets.set_numbers(old.clone().into_iter().chain(new.zip(&mut free)));
        self.before_snippets.set_numbers(old);
    }

    /// A value of the module after the pass, as an operand.
    pub fn operand_after(&self, value: Value) -> String {
        // It is asked about lines of the function that is shown, which has its numbers.
        self.after_snippets.text(&self.after, clip::limit(MAX_LINE), |printer| printer.operand(value))
    }

    /// The whole module after the pass.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.document.printed(&self.after)).into_owned()
    }

    /// The table for `at.function`, with buttons for the result.
    pub fn panel(&self, id: PanelId, title: &str, at: At) -> Panel {
        let shown = self.shown(at);
        let Shown { lines, rows, .. } = &*shown;
        let count = |tone| lines.iter().filter(|line| line.tone == tone).count();
        let caption = match (at.function, count(Tone::Removed), count(Tone::Added)) {
            (None, ..) => text!["The module defines no function."],
            (Some(function), 0, 0) => text!["The pass leaves ", self.document.name(function), " as it is."],
            (Some(function), removed, added) => {
                text!["In ", self.document.name(function), ": ", counted(removed, "line"), " out, ", added, " in."]
            }
        };
        let selected = rows.iter().position(|row| Some(lines[row.start].entity) == at.focus());
        let focus = selected.or_else(|| rows.iter().position(|row| lines[row.start].tone != Tone::Plain));
        let columns = [("±", Width::Number), ("IR", Width::Wide), ("Why", Width::Wide)];
        let download = Download { label: "Download".into(), file_name: "after.ll".into(), export: Export::Rewritten };
        let mut panel = Panel::table(id, title, &columns, rows.len() as u32, focus.map(|row| row as u32));
        if let Some(next) = self.next_change(lines, at.selection) {
            panel = panel.offer("Next change", Action::Select(next.into()));
        }
        panel
            .caption(caption)
            .offer("Copy the result", Action::Copy(Export::Rewritten))
            .offer("Download", Action::Download(download))
    }

    /// What to select to see the next run of changed lines, going round at the end. A new value cannot be selected, so
    /// the next line that the input has stands for it.
    fn next_change(&self, lines: &[Line], selection: Option<Entity>) -> Option<Entity> {
        let starts_change =
            |&at: &usize| lines[at].tone != Tone::Plain && (at == 0 || lines[at - 1].tone == Tone::Plain);
        let selectable =
            |start| (start..lines.len()).find(|&at| self.document.entity(lines[at].entity.into()).is_some());
        let changes: Vec<usize> = (0..lines.len()).filter(starts_change).filter_map(selectable).collect();
        let selected = lines.iter().position(|line| Some(line.entity) == selection);
        let next = changes.iter().find(|&&change| Some(change) > selected).or(changes.first())?;
        Some(lines[*next].entity).filter(|&entity| Some(entity) != selection)
    }

    /// The rows after those of the variables, which head every function's table.
    pub fn function_rows(&self, at: At) -> Range<u32> {
        self.removed_variables.len() as u32..self.shown(at).rows.len() as u32
    }

    /// `fact` says why an entity was removed, added or changed; the document does not know a new one. Where it
    /// has nothing on a changed instruction, it is asked about the operands that were replaced.
    pub fn row(&self, at: At, index: u32, fact: impl Fn(Entity) -> Option<Text>) -> Row {
        let shown = self.shown(at);
        let lines = &shown.lines;
        let Some(run) = shown.rows.get(index as usize) else { return Row::default() };
        if run.len() > 1 {
            return self.folded(&lines[run.clone()]);
        }
        let Line { entity, tone } = lines[run.start];
        let is_second_half = run.start > 0 && lines[run.start - 1].entity == entity;
        let why = (tone != Tone::Plain && !is_second_half)
            .then(|| fact(entity).or_else(|| self.replaced_operands(entity).find_map(&fact)));
        let (sign, module, snippets) = match tone {
            Tone::Added => ("+", &self.after, &self.after_snippets),
            Tone::Removed => ("-", &self.document.module, &self.before_snippets),
            _ => ("", &self.after, &self.after_snippets),
        };
        let (line, depth) = print(module, snippets, entity);
        let subject = self.document.entity(entity.into()).map(Subject::from);
        Row { subject, depth, ..Row::new([text![sign], text![code(line)], text![why.flatten()]]).tone(tone) }
    }

    /// Selecting the row selects its first line, which unfolds it. A search and an export get the lines too.
    fn folded(&self, lines: &[Line]) -> Row {
        let mut words = text!["… ", lines.len(), " unchanged lines"];
        for line in lines.iter().take(clip::limit(0)) {
            words.push(text!["\n", code(print(&self.after, &self.after_snippets, line.entity).0)]);
        }
        Row {
            depth: 1,
            ..Row::new([Text::default(), words, Text::default()]).tone(Tone::Pending).about(lines[0].entity)
        }
    }

    fn replaced_operands(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let old = entity.value().filter(|_| self.document.entity(entity.into()).is_some());
        let pairs =
            old.into_iter().flat_map(|user| self.document.module.operands(user).iter().zip(self.after.operands(user)));
        pairs.filter(|(before, after)| before != after).map(|(&before, _)| before.into())
    }

    fn shown(&self, at: At) -> Ref<'_, Shown> {
        let is_current = |shown: &Shown| (shown.function, shown.selection) == (at.function, at.selection);
        if !is_current(&self.shown.borrow()) {
            let mut shown = self.shown.borrow_mut();
            if shown.function != at.function {
                shown.lines = at.function.map(|function| self.compare(function)).unwrap_or_default();
            }
            (shown.function, shown.selection) = (at.function, at.selection);
            shown.rows = fold(&shown.lines, at.selection);
        }
        self.shown.borrow()
    }

    fn compare(&self, function: Global) -> Vec<Line> {
        let (before, after) = (contents(&self.document.module, function), contents(&self.after, function));
        let is_left = self.after[function].as_function().is_some();
        let left = is_left.then(|| self.after.locals(function));
        self.number(self.document.module.locals(function), left.into_iter().flatten());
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

/// The lines of each row. Unchanged lines far from any change share a row, unless the selection is among them.
fn fold(lines: &[Line], selection: Option<Entity>) -> Vec<Range<usize>> {
    let (mut rows, mut start) = (Vec::new(), 0);
    for run in lines.chunk_by(|a, b| (a.tone == Tone::Plain) == (b.tone == Tone::Plain)) {
        let end = start + run.len();
        // The function's header always stays in sight.
        let hidden = start + if start == 0 { 1 } else { CONTEXT }..end.saturating_sub(if end == lines.len() {
            0
        } else {
            CONTEXT
        });
        let folds = run[0].tone == Tone::Plain
            && hidden.len() >= MIN_FOLD
            && lines[hidden.clone()].iter().all(|line| Some(line.entity) != selection);
        for at in start..end {
            if !folds || !hidden.contains(&at) {
                rows.push(at..at + 1);
            } else if at == hidden.start {
                rows.push(hidden.clone());
            }
        }
        start = end;
    }
    rows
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
