//! Terminators, which decide the edges, and phis, which listen only to the feasible ones.
//!
//! This is where values and control flow meet. A branch on an unknown condition takes no edge yet,
//! one on a constant takes one, and any other takes all. An edge never becomes infeasible again,
//! just as a state never goes back.

use smallvec::SmallVec;

use crate::ir::{Block, Constant, Inst, Op, Value};
use crate::num::Range;
use crate::passes::sccp::{Cell, Rule, Solver, State};

/// A phi with more incoming values is overdefined unseen.
pub(crate) const MAX_PHI_OPERANDS: usize = 64;

type Targets = SmallVec<[Block; 4]>;

impl Solver<'_> {
    pub(super) fn visit_branch(&mut self, inst: Inst) {
        let Some(from) = self.module[inst].block else { return };
        let (first, second) = match *self.module.operands(inst) {
            [condition, if_false, if_true] => {
                let state = self.read(Cell::of(condition));
                match self.solution.lattice.integer(state) {
                    Some(truth) => (if truth.is_zero() { if_false } else { if_true }, None),
                    None if state.is_unknown_or_undef() => return,
                    None => (if_true, Some(if_false)),
                }
            }
            ref only => (only[0], None),
        };
        if let Some(to) = first.as_block() {
            self.mark_edge_executable(from, to);
        }
        if let Some(to) = second.and_then(Value::as_block) {
            self.mark_edge_executable(from, to);
        }
    }

    /// Any other than a `br`.
    pub(super) fn visit_terminator(&mut self, inst: Inst) {
        let Some(from) = self.module[inst].block else { return };
        let chooses = match self.module[inst].op {
            Op::Switch => self.module.operands(inst).len() > 2,
            Op::IndirectBr => true,
            // Any other terminator may take each of its edges, which is always safe to assume.
            _ => false,
        };
        let chosen = if chooses { self.chosen_targets(inst) } else { None };
        for to in chosen.unwrap_or_else(|| self.module.successors(inst).collect()) {
            self.mark_edge_executable(from, to);
        }
    }

    /// The successors that the condition allows, in their order; `None` if it rules nothing out.
    fn chosen_targets(&mut self, inst: Inst) -> Option<Targets> {
        let (_, state) = self.operand(inst, 0);
        let mut successors = self.module.successors(inst);
        match (self.module[inst].op, state) {
            _ if state.is_unknown_or_undef() => Some(Targets::new()),
            (Op::Switch, _) => {
                Some(self.cases_within(inst, self.solution.lattice.strict_range(state)?))
            }
            (_, State::Constant(address))
                if self.module.constant(address) == Some(&Constant::BlockAddress) =>
            {
                let target = self.module.operands(address).last()?.as_block();
                Some(successors.find(|&block| Some(block) == target).into_iter().collect())
            }
            _ => None,
        }
    }

    fn cases_within(&self, switch: Inst, range: &Range) -> Targets {
        let possible = |&(case, _): &(Value, Block)| {
            self.module.as_int(case).is_some_and(|case| range.contains(case))
        };
        let mut targets: Targets =
            self.module.cases(switch).filter(possible).map(|(_, block)| block).collect();
        if range.is_size_larger_than(targets.len() as u64) {
            targets.insert_many(0, self.module.successors(switch).next());
        }
        targets
    }

    pub(super) fn visit_phi(&mut self, phi: Inst) {
        if self.module.operands(phi).len() > MAX_PHI_OPERANDS {
            return self.mark_overdefined(phi, Rule::WidePhi, [None; 2]);
        }
        let Some(block) = self.module[phi].block else { return };
        for cell in Cell::of(phi).fields(self.module) {
            if self.solution.state(cell) != State::Overdefined {
                self.merge_incoming(phi, block, cell);
            }
        }
    }

    /// What a phi's entry brings to one of its cells, if the entry's edge is feasible.
    #[inline(always)]
    fn incoming(&self, phi: Inst, block: Block, number: usize, field: u32) -> Option<Cell> {
        let is_feasible = self.solution.is_feasible(self.module.phi_blocks(phi)[number], block);
        is_feasible.then(|| Cell::of(self.module.operands(phi)[number]).field(field))
    }

    /// A range may grow once for each feasible edge and once more. It counts as having grown once
    /// for each edge already, so that a single edge cannot use up the turns of the others.
    fn merge_incoming(&mut self, phi: Inst, block: Block, cell: Cell) {
        let mut joined = self.solution.state(cell);
        let (mut decisive, mut edges) = (None, 0);
        for number in 0..self.module.operands(phi).len() {
            let Some(source) = self.incoming(phi, block, number, cell.field) else { continue };
            edges += 1;
            let (before, state) = (joined, self.read(source));
            joined = self.solution.lattice.merge_in(self.module, joined, state);
            if joined != before {
                decisive = Some(source);
            }
            if joined == State::Overdefined {
                break;
            }
        }
        let rival =
            decisive.filter(|_| self.is_observed()).and_then(|it| self.rival(phi, block, it));
        self.merge_widening(cell, joined, edges + 1, Rule::Phi, [decisive, rival]);
        if let State::Range { id, or_undef, extensions } = self.solution.state(cell)
            && extensions < edges
        {
            self.solution.set_state(cell, State::Range { id, or_undef, extensions: edges });
        }
    }

    /// The first incoming value that says something else than `decisive`.
    fn rival(&mut self, phi: Inst, block: Block, decisive: Cell) -> Option<Cell> {
        let state = self.read(decisive);
        (0..self.module.operands(phi).len()).find_map(|number| {
            let source = self.incoming(phi, block, number, decisive.field)?;
            (![State::Unknown, state].contains(&self.read(source))).then_some(source)
        })
    }
}
