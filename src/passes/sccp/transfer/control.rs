//! Terminators, which decide the edges, and phis, which listen only to the feasible ones.
//!
//! This is where values and control flow meet. A branch on an unknown condition takes no edge yet,
//! one on a constant takes one, and any other takes all. An edge never becomes infeasible again,
//! just as a state never goes back.

use smallvec::SmallVec;

use crate::ir::{Block, Constant, Inst, Op, Value};
use crate::num::Range;
use crate::passes::sccp::{Cell, Event, Rule, Solver, State};
use crate::trace::Observer;

/// A phi with more incoming values is overdefined unseen.
pub(crate) const MAX_PHI_OPERANDS: usize = 64;

type Targets = SmallVec<[Block; 4]>;

impl<O: Observer<Event>> Solver<'_, O> {
    pub(super) fn visit_terminator(&mut self, inst: Inst) {
        let Some(from) = self.module[inst].block else { return };
        let chooses = match self.module[inst].op {
            Op::Br | Op::Switch => self.module.operands(inst).len() > 2,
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
            (Op::Br, _) => Some(
                successors
                    .nth(self.solution.lattice.integer(state)?.is_zero().into())
                    .into_iter()
                    .collect(),
            ),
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
            if self.solution.state(cell) == State::Overdefined {
                continue;
            }
            let incoming = self.module.operands(phi).iter().zip(self.module.phi_blocks(phi));
            let feasible = incoming.filter(|&(_, &from)| self.solution.is_feasible(from, block));
            let sources: SmallVec<[Cell; 8]> =
                feasible.map(|(&value, _)| Cell::of(value).field(cell.field)).collect();
            self.merge_incoming(cell, &sources);
        }
    }

    /// A range may grow once for each feasible edge and once more. It counts as having grown once
    /// for each edge already, so that a single edge cannot use up the turns of the others.
    fn merge_incoming(&mut self, cell: Cell, sources: &[Cell]) {
        let mut joined = self.solution.state(cell);
        let mut decisive = None;
        for &source in sources {
            let (before, state) = (joined, self.read(source));
            joined = self.solution.lattice.merge_in(self.module, joined, state);
            if joined != before {
                decisive = Some(source);
            }
        }
        let mut rival = None;
        if O::ACTIVE
            && let Some(decisive) = decisive
        {
            let state = self.read(decisive);
            rival = sources
                .iter()
                .copied()
                .find(|&source| ![State::Unknown, state].contains(&self.read(source)));
        }
        let edges = sources.len() as u8;
        self.merge_widening(cell, joined, edges + 1, Rule::Phi, [decisive, rival]);
        if let State::Range { id, or_undef, extensions } = self.solution.state(cell) {
            self.solution
                .set_state(cell, State::Range { id, or_undef, extensions: extensions.max(edges) });
        }
    }
}
