//! The module before and after the pass, with the fact behind each change.

use rustc_hash::FxHashMap;

use super::recording::Recording;
use super::sentences::sentence;
use super::solved::Solved;
use crate::document::Entity;
use crate::document::names::code;
use crate::ir::{Flags, Value};
use crate::num::Sign;
use crate::passes::sccp::specialize::Verdict;
use crate::passes::sccp::{Cell, Edit, EditKind, State, run_pass};
use crate::protocol::{Options, Text};
use crate::render::compose::{step_link, text};
use crate::render::diff::Diff;
use crate::trace::{Log, Step};

/// The most reasons that one line of the diff gives.
const MAX_REASONS: usize = 3;

/// The pass solves for itself: `sccp` sees the attributes that it gave to earlier functions, and neither sees pins.
pub(super) struct Rewrite<'d> {
    pub diff: Diff<'d>,
    solved: Solved<'d>,
    edits: FxHashMap<Value, Vec<Edit>>,
}

impl<'d> Rewrite<'d> {
    pub fn new(shown: &Solved<'d>, options: &Options) -> Self {
        // The run itself has read these options, so they hold no error.
        let request = super::clones::request(shown.document, options).unwrap_or_default();
        let (mut module, mut log) = (shown.document.input_module().clone(), Log::default());
        let known = run_pass(&mut module, shown.scope, &request, &mut log);
        let mut edits: FxHashMap<Value, Vec<Edit>> = FxHashMap::default();
        for (_, &edit) in log.iter() {
            let list = edits.entry(edit.target).or_default();
            // What removes an instruction makes the earlier edits of its operands moot.
            if matches!(edit.kind, EditKind::Folded | EditKind::ConstantGlobal) {
                list.clear();
            }
            if list.len() < MAX_REASONS
                && !list.iter().any(|other| (other.kind, other.facts) == (edit.kind, edit.facts))
            {
                list.push(edit);
            }
        }
        Rewrite {
            diff: Diff::new(shown.document, module.clone()),
            solved: Solved::of(shown.document, shown.scope, module, known),
            edits,
        }
    }

    /// Why an entity was changed, added or removed. Each fact links to the step of `run` that found it.
    pub fn explain(&self, run: &Recording, entity: Entity, sign: Sign) -> Option<Text> {
        let document = self.solved.document;
        if let Entity::DebugRecord(record) = entity {
            let (metadata, location) = (&document.module.metadata, document.module[record].args()[0]);
            let locations = metadata.operands(location).iter().flatten().copied().chain([location]);
            let reason = locations
                .filter_map(|md| metadata.as_value(md))
                .find_map(|value| self.explain(run, value.into(), sign));
            return reason.or_else(|| Some(text!["What the record describes is gone."]));
        }
        let value = entity.value()?;
        let old_block = value.as_inst().and_then(|inst| document.module.insts.get(inst)?.block);
        let is_dead =
            |block| self.edits.get(&Value::from(block)).is_some_and(|edits| edits[0].kind == EditKind::DeadBlock);
        if let Some(block) = old_block.or(value.as_block()).filter(|&block| is_dead(block)) {
            return Some(text![document.name(block), " is dead."]);
        }
        let made = &self.solved.known.specializations;
        let verdict = value.as_inst().and_then(|call| made.verdicts.get(&call));
        if let (Some(&Verdict::Specialized(clone)), None) = (verdict, self.edits.get(&value)) {
            return Some(text!["The call goes to the clone ", document.name(clone), "."]);
        }
        let is_realigned = |inst| document.module.layout_defaults.alignments.binary_search(&inst).is_ok();
        if !self.edits.contains_key(&value) && value.as_inst().is_some_and(is_realigned) {
            return Some(text!["The data layout that the triple implies has another default alignment."]);
        }
        let reasons = self.edits.get(&value)?.iter().map(|edit| sentence(self.reason(run, edit, sign)));
        reasons.reduce(|first, second| text![first, " ", second])
    }

    fn reason(&self, run: &Recording, edit: &Edit, sign: Sign) -> Text {
        let facts = edit.facts.iter().flatten().map(|&(cell, state)| self.fact(run, cell, state, sign));
        let facts = facts.reduce(|first, second| text![first, " and ", second]);
        let effect = match edit.kind {
            EditKind::Folded | EditKind::ConstantOperand => return facts.unwrap_or_else(|| text!["it has no fields"]),
            EditKind::SimplerOperand => return text!["an operand was a mask that clears nothing"],
            EditKind::DeadBlock => return text!["the block is dead"],
            EditKind::DeadEdge(from, to) => return text!["the edge ", self.solved.edge(from, to), " is never taken"],
            EditKind::Unsigned => text!["the sign makes no difference"],
            EditKind::Flags(flags) => {
                let words = Flags::KEYWORDS.iter().filter(|(_, flag)| flags.contains(*flag)).map(|&(word, _)| word);
                text![code(words.collect::<Vec<_>>().join(" ")), " holds"]
            }
            EditKind::NeedlessMask => text!["the mask clears nothing"],
            EditKind::Subtraction => text!["a subtraction gives the same result"],
            EditKind::RangeCheck => text!["one comparison is enough"],
            EditKind::Attribute => text!["an attribute records it"],
            EditKind::Memory => text!["memory of an argument may now be a global's"],
            EditKind::UnusedResult => text!["no caller needs the result"],
            EditKind::ConstantGlobal => text!["the variable is not needed"],
            EditKind::Superseded => text!["clones have taken over all its calls"],
        };
        text![facts.map(|facts| text![facts, ", so "]), effect]
    }

    fn fact(&self, run: &Recording, cell: Cell, state: State, sign: Sign) -> Text {
        let words = self.solved.state(state, sign);
        let link =
            self.step_of(run, cell, &words, sign).map(|step| text![" (", step_link(format!("step {step}"), step), ")"]);
        text![self.solved.name(cell), " is ", words, link]
    }

    /// The step at which the trace found the same fact, if it did.
    fn step_of(&self, run: &Recording, cell: Cell, words: &Text, sign: Sign) -> Option<Step> {
        // The two solves make the same copies in the same order, but not under the same handles.
        let value = match self.solved.predicate(cell.value) {
            Some(predicate) => {
                let function = self.solved.document.module.function_of(predicate.original)?;
                let mut pairs = self.solved.known.copies(function).zip(run.solved.known.copies(function));
                let (_, twin) = pairs.find(|&(own, _)| Value::from(own) == cell.value)?;
                Some(twin.into())
                    .filter(|&twin| run.solved.predicate(twin).is_some_and(|twin| twin.guard == predicate.guard))?
            }
            None => cell.value,
        };
        let step = *run.changes.all(Cell { value, ..cell }).last()?;
        (run.solved.state(run.change(step)?.new, sign) == *words).then_some(step)
    }
}
