//! The sentences for where values meet: a phi, a `select`, an argument, a result and a global.

use super::{Quote, Teller};
use crate::explain::cause::{Blame, Cause, Question};
use crate::explain::facts::Node;
use crate::explain::inputs::{Input, Role, Site};
use crate::ir::{Inst, Op};
use crate::passes::sccp::{Cell, MAX_EXTENSIONS, State};
use crate::protocol::Text;
use crate::render::compose::{line_link, listed, text};
use crate::sort::SharedSort;

/// The most values, dead ways and conditions that a sentence names.
const MAX_NAMED: usize = 4;

impl Teller<'_> {
    pub(super) fn merge(&self, cause: &Cause, cell: Cell) -> Text {
        let facts = self.facts;
        let is_one_kind = facts.range(cell).is_none()
            && facts.is_overdefined(cell)
            && cause.values().all(|value| !facts.is_overdefined(value));
        text![
            self.merged(cause, cell),
            is_one_kind.then_some(", and the lattice has no state for such a mix"),
            (facts.has_promise(cell) && cause.values().any(|value| !facts.covers(cell, value)))
                .then_some(", within what its attributes allow"),
            self.left_out(cause),
            self.choice(cause),
            self.cycle(cause, cell)
        ]
    }

    /// The values that meet, those to blame first.
    fn merged(&self, cause: &Cause, cell: Cell) -> Text {
        let mut merged: Vec<(Cell, Site, Blame)> = Vec::new();
        for &(input, blame) in &cause.inputs {
            if let (Role::Merged(site), Some(value)) = (input.role, input.value()) {
                merged.push((value, site, blame));
            }
        }
        let count = merged.len();
        if count > MAX_NAMED {
            // Of a constant that comes many times, the first stands for all.
            let mut seen = rustc_hash::FxHashSet::default();
            let mut ranked: Vec<_> =
                merged.iter().map(|&it| (!seen.insert(it.0), std::cmp::Reverse(it.2), it)).collect();
            ranked.shared_sort_by_key(|&(is_repeat, blame, _)| (is_repeat, blame));
            merged = ranked.into_iter().map(|(.., it)| it).collect();
        }
        let arrivals = listed(merged.into_iter().map(|(value, site, _)| self.arrival(value, site, cell)), MAX_NAMED);
        let is_phi = cell.value.as_inst().is_some_and(|inst| self.facts.module[inst].op.is_phi());
        match (cell.value.as_global(), count) {
            (Some(global), _) if self.solved.document.is_defined(global) => text!["it returns ", arrivals],
            (Some(_), 1) => text!["it has ", arrivals, ", and no executable store writes to it"],
            (Some(_), _) => text!["it has ", arrivals],
            (None, _) if cell.value.as_arg().is_some() => text!["it is passed ", arrivals],
            (None, 1) if is_phi => text!["the phi takes ", arrivals],
            (None, _) if is_phi => text!["the phi merges ", arrivals],
            (None, _) => text!["it selects between ", arrivals],
        }
    }

    fn arrival(&self, value: Cell, site: Site, into: Cell) -> Text {
        let document = self.solved.document;
        let place = match site {
            Site::Edge(from) => text![" from ", document.name(from)],
            Site::Initializer => text![" as its initializer"],
            Site::Side => Text::default(),
            Site::Inst(inst) if self.facts.module[inst].op == Op::Ret => text![self.on_line(inst)],
            Site::Inst(inst) if into.contents => text![" from the store", self.in_function(inst)],
            Site::Inst(inst) => text![" by the call", self.in_function(inst)],
        };
        // The copy for this very edge needs no second mention of it.
        let copy = self.facts.predicate(value.value);
        match copy.filter(|copy| copy.guard.edge().is_some_and(|(from, _)| site == Site::Edge(from))) {
            Some(copy) => text![document.name(copy.original), " (", self.quote_state(value), " there)", place],
            None => text![self.quote(value), place],
        }
    }

    /// " in @f on line 12"
    fn in_function(&self, inst: Inst) -> Text {
        let function = self.facts.module.function_of(inst);
        text![function.map(|function| text![" in ", self.solved.document.name(function)]), self.on_line(inst)]
    }

    /// " on line 12", with the place in the program's source if that is known.
    pub(super) fn on_line(&self, inst: Inst) -> Option<Text> {
        let document = self.solved.document;
        let source = document.source_place(inst).map(|place| format!(" ({place})"));
        Some(text![" on ", line_link(document.line(inst)?), source])
    }

    /// What would have brought another value, if it ran.
    fn left_out(&self, cause: &Cause) -> Option<Text> {
        let matters = |input: &Input| matches!(input.role, Role::LeftOut(_));
        let dead: Vec<Input> = cause.blamed(Blame::Side).filter(matters).collect();
        let way = |input: &Input| match (input.role, input.node) {
            (Role::LeftOut(Site::Inst(inst)), _) => {
                self.note(Quote { node: input.node, interim: None });
                text!["the dead ", self.facts.module[inst].op.name(), self.in_function(inst)]
            }
            (_, Node::Block(_)) => text!["the dead block ", self.quote_place(input.node)],
            _ => text!["the infeasible edge ", self.quote_place(input.node)],
        };
        (!dead.is_empty()).then(|| text!["; nothing comes from ", listed(dead.iter().map(way), MAX_NAMED)])
    }

    /// The conditions that choose among the values.
    fn choice(&self, cause: &Cause) -> Option<Text> {
        let conditions = cause.blamed(Blame::Side).filter(|input| matches!(input.role, Role::Condition(_)));
        let mut conditions: Vec<Cell> = conditions.filter_map(|input| input.node.cell()).collect();
        conditions.dedup();
        let named = listed(conditions.iter().map(|&condition| self.quote(condition)), MAX_NAMED);
        (!conditions.is_empty()).then(|| text!["; which one depends on ", named])
    }

    /// The first merged value that is computed from the merge itself.
    fn feedback(&self, cause: &Cause, cell: Cell) -> Option<Cell> {
        cause.values().find(|&value| self.facts.feeds_back(value, cell))
    }

    /// A cycle proves nothing by itself. It holds because the solver assumed it and found no contradiction.
    fn cycle(&self, cause: &Cause, cell: Cell) -> Option<Text> {
        let is_assumed = cause.question == Question::WhyKnown && !self.facts.has_no_value(cell);
        let back = self.feedback(cause, cell).filter(|_| is_assumed)?;
        let round = match back == cell {
            true => text![self.solved.name(cell), " comes back unchanged"],
            false => text![self.solved.name(back), " comes from ", self.solved.name(cell), " itself"],
        };
        Some(text![". This is a cycle, as ", round, ": the solver assumed the state, and nothing contradicts it"])
    }

    pub(super) fn widening(&self, cause: &Cause, cell: Cell, last: State) -> Text {
        self.note(Quote { node: Node::Cell(cell), interim: Some(last) });
        let flow = match self.input(cause, Role::Source) {
            Some(source) => text!["it takes ", self.quote(source)],
            None => self.merged(cause, cell),
        };
        let is_phi = cell.value.as_inst().is_some_and(|inst| self.facts.module[inst].op.is_phi());
        let limit = match is_phi {
            true => text!["a phi's range may grow only a few times"],
            false => text!["a range may grow only ", u32::from(MAX_EXTENSIONS), " times on its way here"],
        };
        let earlier = self.solved.state(last, self.sign);
        text![flow, ". Earlier it was ", earlier, ", and then it grew again; ", limit, ", so widening gave up"]
    }

    pub(super) fn stale(&self, cause: &Cause, cell: Cell, call: Inst) -> Text {
        let missed = self.input(cause, Role::Merged(Site::Inst(call))).map(|passed| self.solved.name(passed));
        text![
            self.merged(cause, cell),
            ". But ",
            missed,
            " got that state only during the first visit of this very call, after it was read, and LLVM never visits \
             the call again. So the state of ",
            self.solved.name(cell),
            " leaves out values that the call may pass"
        ]
    }
}
