//! Improving one instruction: a constant in its place, an unsigned operation for a signed one, or
//! more flags.

use smallvec::SmallVec;

use super::{Edit, EditKind, Rewriter, effects};
use crate::fold;
use crate::ir::{BinaryOp, CastOp, Feature, Flags, Inst, MdKind, Op, TailKind, Type, Value};
use crate::num::Range;
use crate::passes::sccp::{Cell, State};
use crate::trace::Observer;

impl<O: Observer<Edit>> Rewriter<'_, O> {
    /// Applies the first improvement that fits.
    pub(super) fn simplify(&mut self, inst: Inst) {
        if self.module[inst].ty == Type::VOID {
            return;
        }
        let is_improved = self.fold(inst) || self.make_unsigned(inst) || self.add_flags(inst);
        if !is_improved {
            self.match_patterns(inst);
        }
    }

    /// What the solution says of an integer operand.
    pub(super) fn range(&mut self, value: Value) -> Range {
        let width = self
            .module
            .types
            .int_width(self.module.types.scalar(self.module.type_of(value)))
            .unwrap_or(1);
        if value.is_constant() {
            fold::to_range(self.module, value)
        } else if self.fresh.contains(&value) {
            Range::full(width)
        } else {
            self.solution.lattice.to_range(self.module, self.solution.state(Cell::of(value)), width)
        }
    }

    /// Spares most operands the making of a range.
    fn is_non_negative(&mut self, value: Value) -> bool {
        match self.module.as_int(value) {
            Some(int) => !int.is_negative(),
            None => {
                (value.is_constant() || self.solution.state(Cell::of(value)) != State::Overdefined)
                    && self.range(value).is_all_non_negative()
            }
        }
    }

    fn fold(&mut self, inst: Inst) -> bool {
        let Some(constant) = self.solution.constant_or_undef(self.module, inst.into()) else {
            return false;
        };
        let removable = effects::is_removable(self.module, inst);
        // A `ret` must return its `musttail` call, and an attached call reads the result without
        // being a use.
        let is_must_tail =
            self.module[inst].op.call().is_some_and(|call| call.tail == Some(TailKind::MustTail));
        if is_must_tail && !removable
            || effects::bundle_names(self.module, inst).any(|tag| tag == b"clang.arc.attachedcall")
        {
            if let Some(callee) = self.module.called_function(inst) {
                self.needed_results.insert(callee);
            }
            return false;
        }
        self.replace(inst.into(), constant, EditKind::ConstantOperand);
        if removable {
            self.note(inst, EditKind::Folded, Cell::of(inst).fields(self.module));
            if self.module.has(Feature::ImplicitRefsOutliveCalls) {
                self.inherit_implicit_refs(inst);
            }
            self.module.erase_inst(inst);
        }
        true
    }

    /// What a callee keeps alive for the linker must stay so when its call is gone.
    fn inherit_implicit_refs(&mut self, call: Inst) {
        const IMPLICIT_REF: MdKind = MdKind::fixed("implicit.ref");
        let Some((callee, caller)) =
            self.module.called_function(call).zip(self.module.function_of(call))
        else {
            return;
        };
        for attachment in self.module[callee].attachments.clone() {
            if attachment.kind == IMPLICIT_REF {
                self.module[caller].attach(attachment);
            }
        }
    }

    fn make_unsigned(&mut self, inst: Inst) -> bool {
        let exact = self.module[inst].flags & Flags::EXACT;
        let (op, flags, signed_operands) = match self.module[inst].op {
            Op::Cast(CastOp::SExt) => (Op::Cast(CastOp::ZExt), Flags::NNEG, 1),
            Op::Cast(CastOp::SiToFp) => (Op::Cast(CastOp::UiToFp), Flags::NNEG, 1),
            Op::Binary(BinaryOp::AShr) => (Op::Binary(BinaryOp::LShr), exact, 1),
            Op::Binary(BinaryOp::SDiv) => (Op::Binary(BinaryOp::UDiv), exact, 2),
            Op::Binary(BinaryOp::SRem) => (Op::Binary(BinaryOp::URem), Flags::empty(), 2),
            _ => return false,
        };
        let operands = SmallVec::<[Value; 2]>::from_slice(self.module.operands(inst));
        let signed = &operands[..signed_operands];
        if !signed.iter().all(|&operand| self.is_non_negative(operand)) {
            return false;
        }
        self.note(inst, EditKind::Unsigned, signed.iter().copied().map(Cell::of));
        self.remake(inst, op, flags, &operands);
        true
    }

    fn add_flags(&mut self, inst: Inst) -> bool {
        let (op, present) = (self.module[inst].op, self.module[inst].flags);
        let missing = op.allowed_flags() & (Flags::NUW | Flags::NSW | Flags::NNEG) & !present;
        let is_address = matches!(op, Op::Gep { .. });
        if missing.is_empty() || is_address && !present.contains(Flags::NUSW) {
            return false;
        }
        let operands =
            SmallVec::<[Value; 4]>::from_slice(&self.module.operands(inst)[is_address.into()..]);
        let proven: Flags = match op {
            Op::Binary(op) => {
                let (left, right) = (self.range(operands[0]), self.range(operands[1]));
                let holds = |&flag: &Flags| {
                    Range::guaranteed_no_wrap_region(op, &right, flag == Flags::NSW)
                        .contains_range(&left)
                };
                missing.iter().filter(holds).collect()
            }
            Op::Cast(CastOp::Trunc) => {
                let source = self.range(operands[0]);
                let width = self
                    .module
                    .types
                    .int_width(self.module.types.scalar(self.module[inst].ty))
                    .unwrap_or(0);
                let needed = |flag| {
                    if flag == Flags::NSW { source.min_signed_bits() } else { source.active_bits() }
                };
                missing.iter().filter(|&flag| needed(flag) <= width).collect()
            }
            Op::Cast(CastOp::ZExt | CastOp::UiToFp) | Op::Gep { .. }
                if operands.iter().all(|&operand| self.is_non_negative(operand)) =>
            {
                missing
            }
            _ => Flags::empty(),
        };
        if !proven.is_empty() {
            self.module[inst].flags |= proven;
            self.note(inst, EditKind::Flags(proven), operands.into_iter().map(Cell::of));
        }
        !proven.is_empty()
    }
}
