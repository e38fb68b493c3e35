//! How a value, block or edge stands at a step: the note beside it in the source, and its tone.

use super::recording::Recording;
use super::solved::Solved;
use crate::document::Entity;
use crate::ir::{Block, Inst, Value};
use crate::num::Sign;
use crate::passes::sccp::{Cell, Event, Scope, State, What};
use crate::protocol::Tone;
use crate::render::compose::listed;
use crate::sort::SharedSort;
use crate::trace::Step;

/// A terminator with more successors than this is not summed up.
const MAX_SUCCESSORS: usize = 1024;

impl Recording<'_> {
    pub fn standing(&self, entity: Entity, step: Step, sign: Sign) -> Option<(String, Tone)> {
        let solved = &self.solved;
        if self.only.is_some()
            && solved.document.function_of(entity).is_some_and(|function| Some(function) != self.only)
        {
            return None;
        }
        let value = match entity {
            Entity::Value(value) => value,
            Entity::Edge(from, to) => {
                let tone = self.edge_tone(from, to, step);
                return Some((word(tone, "feasible", "infeasible").to_owned(), tone));
            }
            _ => return None,
        };
        if let Some(block) = solved.home(value) {
            match self.block_tone(block, step) {
                tone if value == block.into() => return Some((word(tone, "executable", "dead").to_owned(), tone)),
                Tone::Dead if value.as_global().is_some() && self.is_abandoned(block, step) => {
                    return Some(("replaced by its clones".to_owned(), Tone::Dead));
                }
                Tone::Dead if value.as_global().is_some() => return Some(("never called".to_owned(), Tone::Dead)),
                Tone::Live => {}
                tone => return Some((String::new(), tone)),
            }
        }
        match solved.cell(value) {
            Some(cell) => Some(self.value_standing(cell, step, sign)),
            None => self.branch_standing(value.as_inst()?, step),
        }
    }

    pub fn value_standing(&self, cell: Cell, step: Step, sign: Sign) -> (String, Tone) {
        let Solved { document, known, .. } = &self.solved;
        let (state, tone) = self.solved.summary(cell, sign, |cell| self.state(cell, step));
        match cell.value.as_global() {
            Some(global) => {
                (format!("{} {state}", if document.is_defined(global) { "result:" } else { "holds:" }), tone)
            }
            None if tone != Tone::Pending
                && cell.value.as_inst().is_some_and(|inst| known.doubts.contains_key(&inst)) =>
            {
                (format!("{state} (may differ from LLVM)"), Tone::Warning)
            }
            None => (state, tone),
        }
    }

    /// Names the targets of a branch that goes only some of its ways.
    fn branch_standing(&self, inst: Inst, step: Step) -> Option<(String, Tone)> {
        let Solved { document, module, .. } = &self.solved;
        let from = module[inst].block.filter(|_| module.operands(inst).len() <= 2 * MAX_SUCCESSORS)?;
        let (mut taken, others): (Vec<Block>, Vec<Block>) =
            module.successors(inst).partition(|&to| self.is_feasible(from, to, step));
        taken.shared_sort();
        taken.dedup();
        let targets = listed(taken.iter().map(|&to| document.label(to)), 3);
        (!taken.is_empty() && !others.is_empty()).then(|| (format!("only to {targets}"), Tone::Good))
    }

    pub fn block_tone(&self, block: Block, step: Step) -> Tone {
        if self.is_executable(block, step) { Tone::Live } else { self.unreached_tone(block, step) }
    }

    pub fn edge_tone(&self, from: Block, to: Block, step: Step) -> Tone {
        if self.is_feasible(from, to, step) { Tone::Live } else { self.unreached_tone(from, step) }
    }

    /// What has not been reached is dead only once its function is solved.
    fn unreached_tone(&self, block: Block, step: Step) -> Tone {
        let module = &self.solved.module;
        let function = module[block].function;
        let is_over = |event: &Event| event.function != Some(function) || matches!(event.what, What::FixedPoint(_));
        let was_solved_alone = self.solved.scope == Scope::Function
            && self.is_executable(module.function(function).blocks[0], step)
            && self.log.get(step).is_some_and(is_over);
        if self.is_end(step) || was_solved_alone || self.is_abandoned(block, step) { Tone::Dead } else { Tone::Pending }
    }
}

impl Solved<'_> {
    /// How an entity ends, for comparing two solves.
    pub fn outcome(&self, entity: Entity, sign: Sign) -> Option<(String, Tone)> {
        let lively = |live, yes: &str, no: &str| {
            Some(if live { (yes.to_owned(), Tone::Live) } else { (no.to_owned(), Tone::Dead) })
        };
        let value: Value = match entity {
            Entity::Edge(from, to) => return lively(self.known.is_feasible(from, to), "feasible", "infeasible"),
            _ => entity.value()?,
        };
        let is_live = self.home(value).is_none_or(|block| self.known.is_executable(block));
        match self.cell(value).filter(|_| is_live) {
            Some(cell) => Some(self.summary(cell, sign, |cell| self.known.state(cell))),
            None if value.as_block().is_some() || !is_live => lively(is_live, "executable", "dead"),
            None => None,
        }
    }

    /// Whether an entity ends alike in another solve of the same document. Quick to say yes.
    pub fn ends_as_in(&self, other: &Solved, entity: Entity) -> bool {
        let given_up = |solved: &Solved, cell: Cell| {
            cell.fields(&solved.module).all(|cell| solved.known.state(cell) == State::Overdefined)
        };
        let cell = entity.value().and_then(|value| self.cell(value));
        cell.is_some_and(|cell| given_up(self, cell) && given_up(other, cell))
            || self.outcome(entity, Sign::Signed) == other.outcome(entity, Sign::Signed)
    }
}

fn word(tone: Tone, live: &'static str, dead: &'static str) -> &'static str {
    match tone {
        Tone::Live => live,
        Tone::Dead => dead,
        _ => "not reached yet",
    }
}
