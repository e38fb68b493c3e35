//! Improving one instruction: a constant in its place, an unsigned operation for a signed one, or
//! more flags.

use smallvec::SmallVec;

use super::{EditKind, Rewriter, effects};
use crate::fold;
use crate::ir::{BinaryOp, CastOp, Feature, Flags, Inst, MdKind, Op, TailKind, Type, Value};
use crate::num::Range;
use crate::passes::sccp::{Cell, State};

/// All that decides whether a binary operation can wrap.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Arithmetic {
    op: BinaryOp,
    ty: Type,
    operands: [State; 2],
}

impl Rewriter<'_> {
    /// Applies the first improvement that fits to an instruction with a result.
    #[inline]
    pub(super) fn simplify(&mut self, inst: Inst) {
        let varies = self.solution.lattice.varies(self.solution.state(Cell::of(inst)));
        if !varies && self.fold(inst) {
            return;
        }
        let is_improved = match self.module[inst].op {
            Op::Binary(_) | Op::Cast(_) => self.make_unsigned(inst) || self.add_flags(inst),
            Op::Gep { .. } => self.add_address_flag(inst),
            _ => false,
        };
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
        if missing.is_empty() {
            return false;
        }
        let holding = match (op, self.module.operands(inst)) {
            (Op::Binary(op), &[left, right]) => self.wrap_flags(op, left, right),
            (Op::Cast(CastOp::Trunc), &[source]) => {
                let (source, types) = (self.range(source), &self.module.types);
                let width = types.int_width(types.scalar(self.module[inst].ty)).unwrap_or(0);
                let mut flags = Flags::empty();
                flags.set(Flags::NSW, source.min_signed_bits() <= width);
                flags.set(Flags::NUW, source.active_bits() <= width);
                flags
            }
            (Op::Cast(CastOp::ZExt | CastOp::UiToFp), &[source]) => {
                if self.is_non_negative(source) { Flags::NNEG } else { Flags::empty() }
            }
            _ => Flags::empty(),
        };
        self.set_flags(inst, holding & missing, 0)
    }

    /// Offsets that are not negative, and do not wrap as signed, do not wrap as unsigned.
    fn add_address_flag(&mut self, inst: Inst) -> bool {
        let (flags, count) = (self.module[inst].flags, self.module.operands(inst).len());
        flags & (Flags::NUSW | Flags::NUW) == Flags::NUSW
            && (1..count).all(|number| self.is_non_negative(self.module.operands(inst)[number]))
            && self.set_flags(inst, Flags::NUW, 1)
    }

    /// The flags follow from the operands from `first` on. Returns whether there are any.
    fn set_flags(&mut self, inst: Inst, flags: Flags, first: usize) -> bool {
        if flags.is_empty() {
            return false;
        }
        self.module[inst].flags |= flags;
        if self.observer.is_some() {
            let operands = self.module.operands(inst)[first..].to_vec();
            self.note(inst, EditKind::Flags(flags), operands.into_iter().map(Cell::of));
        }
        true
    }

    fn wrap_flags(&mut self, op: BinaryOp, left: Value, right: Value) -> Flags {
        let state = |value: Value| match value {
            _ if value.is_constant() => State::Constant(value),
            _ if self.fresh.contains(&value) => State::Overdefined,
            _ => self.solution.state(Cell::of(value)).without_history(),
        };
        let question =
            Arithmetic { op, ty: self.module.type_of(left), operands: [state(left), state(right)] };
        if let Some(&flags) = self.wrap_flags.get(&question) {
            return flags;
        }
        let (left, right) = (self.range(left), self.range(right));
        let mut flags = Flags::empty();
        for (flag, signed) in [(Flags::NUW, false), (Flags::NSW, true)] {
            let safe = Range::guaranteed_no_wrap_region(op, &right, signed);
            flags.set(flag, safe.contains_range(&left));
        }
        self.wrap_flags.insert(question, flags);
        flags
    }
}
