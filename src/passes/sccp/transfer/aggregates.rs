//! Structs, which have a state for each field. Arrays, and structs within structs, are not
//! followed.

use super::two;
use crate::fold;
use crate::ir::{BinaryOp, Indices, Inst, Value};
use crate::num::{Int, Range};
use crate::passes::sccp::callees::Intrinsic;
use crate::passes::sccp::{Cell, Rule, Solver, State};

impl Solver<'_> {
    pub(super) fn visit_extract(&mut self, inst: Inst, indices: Indices) {
        let aggregate = self.module.operands(inst)[0];
        let Some(field) = self.direct_field(aggregate, indices) else {
            return self.mark_overdefined(inst, Rule::Unhandled, [None; 2]);
        };
        if let Some(call) = aggregate.as_inst()
            && let Some(Intrinsic::WithOverflow { op, signed }) =
                self.solution.intrinsics.called_by(self.module, call)
        {
            return self.visit_overflow(inst, call, op, signed, field);
        }
        self.move_field(Cell::of(aggregate).field(field), Cell::of(inst));
    }

    pub(super) fn visit_insert(&mut self, inst: Inst, indices: Indices) {
        let (aggregate, member) = (self.module.operands(inst)[0], self.module.operands(inst)[1]);
        let Some(field) = self.direct_field(aggregate, indices) else {
            return self.mark_overdefined(inst, Rule::Unhandled, [None; 2]);
        };
        for cell in Cell::of(inst).fields(self.module) {
            if cell.field != field {
                self.move_field(Cell::of(aggregate).field(cell.field), cell);
            } else if self.module.types.is_struct(self.module.type_of(member)) {
                self.set(cell, State::Overdefined, Rule::Unhandled, [None; 2]);
            } else {
                self.move_field(Cell::of(member), cell);
            }
        }
    }

    fn direct_field(&self, aggregate: Value, indices: Indices) -> Option<u32> {
        match self.module[indices] {
            [field] if self.module.types.is_struct(self.module.type_of(aggregate)) => Some(field),
            _ => None,
        }
    }

    fn move_field(&mut self, from: Cell, to: Cell) {
        let state = self.read(from);
        self.merge_in_value(to, state, Rule::Field, [Some(from), None]);
    }

    /// A field of a checked operation comes straight from the call's arguments. The first is the
    /// result, and the second says whether it overflowed.
    fn visit_overflow(&mut self, inst: Inst, call: Inst, op: BinaryOp, signed: bool, field: u32) {
        let (left, left_state) = self.operand(call, 0);
        let (right, right_state) = self.operand(call, 1);
        self.add_additional_user(&[left, right], inst);
        if left_state.is_unknown_or_undef() || right_state.is_unknown_or_undef() {
            return;
        }
        let Some(width) = self.width(left) else { return };
        let inputs = two(left, right);
        let (left, right) = (self.range(left_state, width), self.range(right_state, width));
        if field != 1 {
            self.merge_range(inst, left.binary(op, &right, false, false), Rule::Arithmetic, inputs);
        } else if Range::guaranteed_no_wrap_region(op, &right, signed).contains_range(&left) {
            let never = fold::int_const(self.module, self.module[inst].ty, Int::from_bool(false));
            self.mark_constant(Cell::of(inst), never, Rule::Overflow, inputs);
        } else {
            self.mark_overdefined(inst, Rule::Overflow, inputs);
        }
    }
}
