//! The source tab's side of a run: states on the program's variables, and the way between its lines and the IR's.

use super::timeline::Timeline;
use crate::document::origin::string;
use crate::document::program::{Identity, LineIndex, Product};
use crate::document::{Document, Entity};
use crate::ir::debug_info::DiField;
use crate::ir::{Inst, Md, Op, Value};
use crate::protocol::*;
use crate::render::analysis::At;
use crate::render::compose::{listed, text};
use crate::sort::SharedSort;
use std::rc::Rc;

/// The most lines in one answer, and the most of a line's notes, of a variable's states and of related lines of IR.
const MAX_LINES: usize = 2000;
const MAX_NOTES: usize = 6;
const MAX_STATES: usize = 3;
const MAX_RELATED: usize = 500;

pub(super) fn identify(document: &Document, name: &str, text: &str) -> ProgramMatch {
    let (paths, notice) = match document.identify(name, text) {
        Identity::Known { paths, differs: false } => (paths, None),
        Identity::Known { paths, differs: true } => {
            (paths, Some(text!["The IR records another checksum for ", name, ", so its lines may be off."]))
        }
        Identity::Ambiguous(paths) => {
            let paths = listed(paths.into_iter(), 4);
            (Vec::new(), Some(text!["No lines are linked: no checksum tells which of ", paths, " this is."]))
        }
        Identity::Unknown if document.has_debug_info() => {
            (Vec::new(), Some(text!["No lines are linked: the IR’s debug info names no file ", name, "."]))
        }
        Identity::Unknown => {
            (Vec::new(), Some(text!["No lines are linked: the IR has no debug info, which -g would give it."]))
        }
    };
    ProgramMatch { paths, notice: notice.map(|sentence| Notice::new(Severity::Warning, sentence)) }
}

/// One run, as seen from one file at one step.
pub(super) struct Reader<'t, 'd> {
    timeline: &'t Timeline<'d>,
    index: Rc<LineIndex>,
    at: At,
}

/// The values that go by one name on one line.
struct Named {
    name: String,
    values: Vec<Value>,
    /// The constants that are assigned to it, which have no state. The address of a global is one.
    literals: Vec<Value>,
}

impl<'t, 'd> Reader<'t, 'd> {
    pub fn new(timeline: &'t Timeline<'d>, paths: Vec<String>, cursor: Cursor) -> Self {
        let mut last = timeline.last_line_index.borrow_mut();
        last.take_if(|index| index.paths != paths);
        let index = last.get_or_insert_with(|| Rc::new(LineIndex::new(timeline.document, paths))).clone();
        Reader { timeline, index, at: timeline.at(cursor) }
    }

    pub fn notes(&self, first: u32, last: u32) -> ProgramNotes {
        let lines = self.index.between(first, last).take(MAX_LINES).map(|products| products[0].0);
        let selection = self.at.selection.and_then(|entity| self.line_of(entity));
        ProgramNotes {
            notes: lines.flat_map(|line| self.notes_on(line)).collect(),
            step: self.timeline.subject(self.at.step).and_then(|entity| self.line_of(entity)),
            selection,
            related: selection.map(|line| self.related(line)).unwrap_or_default(),
        }
    }

    fn line_of(&self, entity: Entity) -> Option<u32> {
        let document = self.timeline.document;
        let value = match entity {
            Entity::Edge(from, _) => document.module.last_inst(from)?.into(),
            _ => entity.value()?,
        };
        self.index.line_of(document, value)
    }

    fn insts(&self, line: u32) -> impl Iterator<Item = Inst> + Clone {
        self.index.on(line).filter_map(|product| if let Product::Inst(inst) = product { Some(inst) } else { None })
    }

    fn related(&self, line: u32) -> Vec<u32> {
        let document = self.timeline.document;
        let function = self.at.selection.and_then(|entity| document.function_of(entity));
        let own = self.insts(line).filter(|&inst| document.module.function_of(inst) == function);
        own.filter_map(|inst| document.line(inst)).take(MAX_RELATED).collect()
    }

    fn notes_on(&self, line: u32) -> Vec<Annotation> {
        let note = |(text, tone, subject): (String, Tone, Value)| {
            let position = Position { line, column: u32::MAX };
            Annotation { position, text, tone, subject: Entity::from(subject).into() }
        };
        let is_dead = |inst: Inst| self.timeline.analysis.never_runs(self.at, inst);
        if let Some(first) = self.insts(line).next().filter(|_| self.insts(line).all(is_dead)) {
            let block = self.timeline.document.module[first].block.map_or(first.into(), Value::from);
            return vec![note(("never runs".to_owned(), Tone::Dead, block))];
        }
        let states = self.states(line);
        // That tone would hatch the whole line.
        let in_part = |(text, tone, value)| (text, if tone == Tone::Dead { Tone::Pending } else { tone }, value);
        self.outcomes(line).into_iter().chain(states).take(MAX_NOTES).map(in_part).map(note).collect()
    }

    fn standing(&self, value: Value) -> Option<(String, Tone)> {
        self.timeline.analysis.annotate(self.at, value.into())
    }

    /// Like "bounds check: survives", once for all sites of the line that end alike.
    fn outcomes(&self, line: u32) -> Vec<(String, Tone, Value)> {
        let module = &self.timeline.document.module;
        let mut outcomes: Vec<(String, Tone, Value)> = Vec::new();
        for product in self.index.on(line) {
            let Product::Site(site) = product else { continue };
            let Some((outcome, tone)) = self.timeline.analysis.outcome(self.at, site.inst) else { continue };
            let text = format!("{}: {outcome}", site.sort.words());
            if outcomes.iter().all(|(other, ..)| *other != text) {
                outcomes.push((text, tone, site.operand(module)));
            }
        }
        outcomes
    }

    /// In the order of their first values. Those in the function on the screen come first.
    fn named(&self, line: u32) -> Vec<Named> {
        let module = &self.timeline.document.module;
        let mut all: Vec<Named> = Vec::new();
        for product in self.index.on(line) {
            let (node, value): (Md, Value) = match product {
                Product::Variable { variable, value } => (variable, value),
                Product::Global { node, global } => (node, global.into()),
                Product::Inst(_) | Product::Site(_) => continue,
            };
            let Some(name) = string(module, node, DiField::Name) else { continue };
            if all.len() < 2 * MAX_NOTES && all.iter().all(|named| named.name != name) {
                all.push(Named { name: name.clone(), values: Vec::new(), literals: Vec::new() });
            }
            let Some(named) = all.iter_mut().find(|named| named.name == name) else { continue };
            let is_literal = value.is_constant() && matches!(product, Product::Variable { .. });
            if is_literal { named.literals.push(value) } else { named.values.push(value) }
        }
        for named in &mut all {
            named.values.shared_sort_by_key(|&value| module.function_of(value) != self.at.function);
        }
        all
    }

    /// The variables that the solver has given up on share a note.
    fn states(&self, line: u32) -> Vec<(String, Tone, Value)> {
        let mut notes: Vec<(Vec<String>, (String, Tone, Value))> = Vec::new();
        for named in self.named(line) {
            let Some(state) = self.state(&named) else { continue };
            let is_alike = |other: &(String, Tone, Value)| state.1 == Tone::Bad && other.0 == state.0;
            match notes.iter_mut().find(|(_, other)| is_alike(other)) {
                Some((names, _)) => names.push(named.name),
                None => notes.push((vec![named.name], state)),
            }
        }
        let worded = |(names, (state, tone, value)): (Vec<String>, (String, Tone, Value))| match value.as_global() {
            // The state of a global starts with a word of its own, like "result:" or "holds:".
            Some(global) if self.timeline.document.is_defined(global) => (state, tone, value),
            Some(_) => (format!("{} {state}", names.join(", ")), tone, value),
            None => (format!("{}: {state}", names.join(", ")), tone, value),
        };
        notes.into_iter().map(worded).collect()
    }

    /// A variable has a value for each assignment, and for each copy of its function. The note holds for them all.
    fn state(&self, Named { values, literals, .. }: &Named) -> Option<(String, Tone, Value)> {
        let document = self.timeline.document;
        let mut states: Vec<(String, Tone, Value)> = Vec::new();
        for &value in values {
            let Some((state, tone)) = self.standing(value).filter(|(state, _)| !state.is_empty()) else { continue };
            if tone == Tone::Bad {
                states = vec![(state, tone, value)];
                break;
            }
            if states.len() <= MAX_STATES && states.iter().all(|(other, ..)| *other != state) {
                states.push((state, tone, value));
            }
        }
        let &(_, tone, subject) = states.first()?;
        let mut words: Vec<String> = states.into_iter().map(|(state, ..)| state).collect();
        for &literal in literals.iter().filter(|_| tone != Tone::Bad) {
            let label = document.label(literal);
            if words.len() <= MAX_STATES && !words.contains(&label) {
                words.push(label);
            }
        }
        let tone = if words.len() > 1 && tone == Tone::Good { Tone::Partial } else { tone };
        if let Some(rest) = words.get_mut(MAX_STATES) {
            "…".clone_into(rest);
        }
        Some((words.join(" or "), tone, subject))
    }

    /// What a click on a word of a line selects: that variable, or else what decides the line's first check.
    pub fn subject(&self, line: u32, word: &str) -> Option<Entity> {
        let module = &self.timeline.document.module;
        let named = self.named(line);
        let selectable = |named: &Named| named.values.first().copied();
        let is_elsewhere = |inst: Inst| module.function_of(inst) != self.at.function;
        let sites = self.index.on(line).filter_map(|it| if let Product::Site(site) = it { Some(site) } else { None });
        let site = sites.min_by_key(|site| (site.failure.is_none(), is_elsewhere(site.inst)));
        let results = self.insts(line).filter(|&inst| module.uses(inst).next().is_some());
        let value = (named.iter().find(|named| named.name == word).and_then(selectable))
            .or_else(|| self.used(line, word))
            .or_else(|| site.map(|site| site.operand(module)))
            .or_else(|| named.iter().find_map(selectable))
            .or_else(|| results.max_by_key(|&inst| !is_elsewhere(inst)).map(Value::from))
            .or_else(|| self.insts(line).min_by_key(|&inst| is_elsewhere(inst)).map(Value::from))?;
        Some(value.into())
    }

    /// The value that the line reads under this name: an operand, or the load of a variable in memory.
    fn used(&self, line: u32, word: &str) -> Option<Value> {
        let Document { module, .. } = self.timeline.document;
        let is_named = |value| self.timeline.document.is_variable(value, word);
        let read = |inst: Inst| {
            let operand = module.operands(inst).iter().copied().find(|&operand| is_named(operand))?;
            let is_in_memory = operand.as_global().is_some()
                || operand.as_inst().is_some_and(|slot| matches!(module[slot].op, Op::Alloca { .. }));
            Some(if is_in_memory && matches!(module[inst].op, Op::Load(_)) { inst.into() } else { operand })
        };
        let reads =
            self.insts(line).filter_map(|inst| Some((module.function_of(inst) != self.at.function, read(inst)?)));
        reads.min_by_key(|&(is_elsewhere, _)| is_elsewhere).map(|(_, value)| value)
    }
}
