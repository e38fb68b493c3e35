//! How each cell came by its final state.
//!
//! Final states cannot tell a range that was widened, or an undef that was resolved, from any other overdefined
//! value. This observer keeps the last change of each cell, and no log.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::ir::{Block, Global, Inst, Value, ValueMap};
use crate::passes::sccp::{Cell, Event, Rule, State, What};
use crate::trace::{MAX_STEPS, Observer, Step};

#[derive(Clone, Copy)]
pub struct LastChange {
    pub rule: Rule,
    /// The instruction that was being visited.
    pub at: Option<Inst>,
    pub step: Option<Step>,
}

/// What first led to a block or a function.
#[derive(Clone, Copy)]
pub struct Arrival {
    /// The terminator or the call. A function that anyone may call has none.
    pub by: Option<Inst>,
    pub step: Option<Step>,
}

/// A [`LastChange`] in less room: there is one for each value. Step 0 is none.
#[derive(Clone, Copy)]
struct Packed {
    rule: Rule,
    at: Option<Inst>,
    step: Step,
}

#[derive(Default)]
pub struct Provenance {
    /// Steps are counted as in a trace that keeps to this function.
    only: Option<Global>,
    steps: Step,
    first_fields: ValueMap<Option<Packed>>,
    other_fields: FxHashMap<Value, Vec<Option<Packed>>>,
    widened: FxHashMap<Cell, State>,
    entries: FxHashMap<Global, Arrival>,
    arrivals: SecondaryMap<Block, Option<Arrival>>,
    later_edges: FxHashMap<(Block, Block), Step>,
}

impl Provenance {
    pub fn new(only: Option<Global>) -> Self {
        Provenance { only, ..Provenance::default() }
    }

    pub fn last_change(&self, cell: Cell) -> Option<LastChange> {
        let Packed { rule, at, step } = match cell.field.checked_sub(1) {
            None => self.first_fields[cell.value]?,
            Some(index) => (*self.other_fields.get(&cell.value)?.get(index as usize)?)?,
        };
        Some(LastChange { rule, at, step: (step > 0).then_some(step) })
    }

    /// The last range of a cell on which widening gave up.
    pub fn before_widening(&self, cell: Cell) -> Option<State> {
        self.widened.get(&cell).copied()
    }

    pub fn entry(&self, function: Global) -> Option<Arrival> {
        self.entries.get(&function).copied()
    }

    /// For a block that is not an entry.
    pub fn arrival(&self, block: Block) -> Option<Arrival> {
        self.arrivals[block]
    }

    /// The step at which a feasible edge became so.
    pub fn edge_step(&self, from: Block, to: Block) -> Option<Step> {
        let step = self.later_edges.get(&(from, to)).copied().or_else(|| self.arrivals[to]?.step);
        step.filter(|&step| step > 0)
    }
}

impl Observer<Event> for Provenance {
    const ACTIVE: bool = true;

    fn emit(&mut self, event: Event) -> Step {
        let is_step = event.is_traced(self.only) && (self.steps as usize) < MAX_STEPS;
        self.steps += Step::from(is_step);
        let (at, step) = (event.at, is_step.then_some(self.steps));
        match event.what {
            What::Change(change) => {
                let last = Packed { rule: change.rule, at, step: step.unwrap_or(0) };
                if change.cell.field == 0 {
                    self.first_fields[change.cell.value] = Some(last);
                } else {
                    let fields = self.other_fields.entry(change.cell.value).or_default();
                    fields.resize(fields.len().max(change.cell.field as usize), None);
                    fields[change.cell.field as usize - 1] = Some(last);
                }
                if change.widened {
                    self.widened.insert(change.cell, change.old);
                } else if change.rule == Rule::Invalidated {
                    self.widened.remove(&change.cell);
                }
            }
            What::Enter(function) => {
                self.entries.insert(function, Arrival { by: at, step });
            }
            What::Edge { to, first: true, .. } => self.arrivals[to] = Some(Arrival { by: at, step }),
            What::Edge { from, to, first: false } => {
                self.later_edges.insert((from, to), step.unwrap_or(0));
            }
            What::Visit(_) | What::Revisit(_) | What::FixedPoint(_) => {}
            What::Clone { .. } | What::Redirect { .. } | What::Abandon(_) | What::Promote { .. } => {}
        }
        // No step is kept, so the solver need not keep its worklists' past either.
        0
    }
}
