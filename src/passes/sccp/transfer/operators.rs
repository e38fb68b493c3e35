//! Casts, arithmetic, comparisons and selects.

use super::{one, two};
use crate::fold;
use crate::ir::{BinaryOp, CastOp, Flags, Inst, Op, Value};
use crate::num::Int;
use crate::passes::sccp::operations::Operation;
use crate::passes::sccp::{Cell, Rule, Solver, State};

impl Solver<'_> {
    pub(super) fn visit_cast(&mut self, inst: Inst, op: CastOp) {
        if op == CastOp::BitCast
            && let Some(&predicate) = self.solution.predicates.get(inst)
        {
            return self.visit_copy(inst, predicate);
        }
        let (source, state) = self.operand(inst, 0);
        if state.is_unknown_or_undef() {
            return;
        }
        if let Some(constant) = self.constant(source, state) {
            let folded = fold::cast(self.module, op, constant, self.module[inst].ty);
            if let Some(result) = self.accept(inst, folded) {
                return self.mark_constant(Cell::of(inst), result, Rule::Fold, one(source));
            }
        }
        let nuw = self.module[inst].flags.contains(Flags::NUW);
        let (operation, from) = match (op, self.width(source), self.width(inst)) {
            (CastOp::ZExt, Some(from), Some(to)) => (Operation::ZExt { to }, from),
            (CastOp::SExt, Some(from), Some(to)) => (Operation::SExt { to }, from),
            (CastOp::Trunc, Some(from), Some(to)) => (Operation::Trunc { to, nuw }, from),
            _ => return self.mark_overdefined(inst, Rule::NoFold, one(source)),
        };
        let result = self.compute(operation, from, [state, State::Unknown]);
        self.merge_in_value(Cell::of(inst), result, Rule::Arithmetic, one(source));
    }

    pub(super) fn visit_fneg(&mut self, inst: Inst) {
        self.visit_unary(inst, |solver, constant| {
            let folded = fold::fneg(solver.module, constant);
            solver.accept(inst, folded)
        });
    }

    pub(super) fn visit_freeze(&mut self, inst: Inst) {
        self.visit_unary(inst, |solver, constant| {
            fold::is_guaranteed_not_undef_or_poison(solver.module, constant).then_some(constant)
        });
    }

    fn visit_unary(&mut self, inst: Inst, fold: impl FnOnce(&mut Self, Value) -> Option<Value>) {
        let (source, state) = self.operand(inst, 0);
        if state.is_unknown_or_undef() {
            return;
        }
        if let Some(constant) = self.constant(source, state)
            && let Some(result) = fold(self, constant)
        {
            self.mark_constant(Cell::of(inst), result, Rule::Fold, one(source));
        } else {
            self.mark_overdefined(inst, Rule::NoFold, one(source));
        }
    }

    pub(super) fn visit_binary(&mut self, inst: Inst, op: BinaryOp) {
        let ((left, left_state), (right, right_state)) =
            (self.operand(inst, 0), self.operand(inst, 1));
        let inputs = two(left, right);
        match (left_state, right_state) {
            _ if left_state.is_unknown_or_undef() || right_state.is_unknown_or_undef() => return,
            (State::Overdefined, State::Overdefined) => {
                return self.mark_overdefined(inst, Rule::Arithmetic, inputs);
            }
            (State::Constant(_), _) | (_, State::Constant(_)) => {
                let left = self.constant(left, left_state).unwrap_or(left);
                let right = self.constant(right, right_state).unwrap_or(right);
                let folded = fold::simplify_binary(self.module, inst, left, right);
                if let Some(result) = self.accept(inst, folded) {
                    // The simplification may have chosen a value for an undef.
                    let state = self.solution.lattice.of_constant(self.module, result, true);
                    return self.merge_in_value(Cell::of(inst), state, Rule::Fold, inputs);
                }
            }
            _ => {}
        }
        let Some(width) = self.width(inst) else {
            return self.mark_overdefined(inst, Rule::NoFold, inputs);
        };
        let flags = self.module[inst].flags;
        let (nuw, nsw) = (flags.contains(Flags::NUW), flags.contains(Flags::NSW));
        let state =
            self.compute(Operation::Binary { op, nuw, nsw }, width, [left_state, right_state]);
        self.merge_in_value(Cell::of(inst), state, Rule::Arithmetic, inputs);
    }

    pub(super) fn visit_compare(&mut self, inst: Inst) {
        let ((left, left_state), (right, right_state)) =
            (self.operand(inst, 0), self.operand(inst, 1));
        let (cell, op) = (Cell::of(inst), self.module[inst].op);
        let result =
            if let (State::Constant(left), State::Constant(right)) = (left_state, right_state) {
                let folded = fold::compare(self.module, op, left, right);
                self.accept(inst, folded)
            } else {
                let truth = self.decide(op, left_state, right_state);
                truth.map(|truth| {
                    fold::int_const(self.module, self.module[inst].ty, Int::from_bool(truth))
                })
            };
        let waits = left_state.is_unknown_or_undef() || right_state.is_unknown_or_undef();
        match result {
            Some(result) => self.mark_constant(cell, result, Rule::Compare, two(left, right)),
            None if waits && !self.solution.lattice.is_constant(self.solution.state(cell)) => {}
            None => self.mark_overdefined(inst, Rule::Compare, two(left, right)),
        }
    }

    fn decide(&mut self, op: Op, left: State, right: State) -> Option<bool> {
        let lattice = &self.solution.lattice;
        let (Op::ICmp(predicate), Some(range), State::Range { .. }) =
            (op, lattice.range(left), right)
        else {
            return lattice.decide(op, left, right);
        };
        let bit = self.compute(Operation::Compare(predicate), range.width(), [left, right]);
        self.solution.lattice.integer(bit).map(Int::is_one)
    }

    pub(super) fn visit_select(&mut self, inst: Inst) {
        let (condition, state) = self.operand(inst, 0);
        if state.is_unknown_or_undef() {
            return;
        }
        let is_scalar = !self.module.types.is_vector(self.module.type_of(condition));
        if is_scalar && let Some(truth) = self.solution.lattice.integer(state) {
            let (chosen, state) = self.operand(inst, if truth.is_zero() { 2 } else { 1 });
            return self.merge_in_value(
                Cell::of(inst),
                state,
                Rule::SelectOne,
                two(chosen, condition),
            );
        }
        let ((first, first_state), (second, second_state)) =
            (self.operand(inst, 1), self.operand(inst, 2));
        let mut new = self.solution.state(Cell::of(inst));
        for state in [first_state, second_state] {
            new = self.solution.lattice.merge_in(self.module, new, state);
        }
        self.set(Cell::of(inst), new, Rule::SelectEither, two(first, second));
    }
}
