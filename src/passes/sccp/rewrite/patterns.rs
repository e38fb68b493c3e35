//! Instructions that ranges make needless or simpler.

use super::{EditKind, Rewriter};
use crate::fold;
use crate::ir::{BinaryOp, CastOp, Flags, Inst, IntPredicate, Op, Value};
use crate::num::{Int, Range};
use crate::passes::sccp::Cell;
use crate::passes::sccp::callees::Intrinsic;

impl Rewriter<'_> {
    #[inline]
    pub(super) fn match_patterns(&mut self, inst: Inst) -> Option<()> {
        match (self.module[inst].op, self.module.operands(inst)) {
            (Op::Binary(BinaryOp::And), &[value, mask]) => self.drop_mask(inst, value, mask),
            (Op::ICmp(predicate), &[left, right]) if right.is_constant() => {
                self.relax_range_check(inst, predicate, left.as_inst()?, right)
            }
            (Op::Call(_), &[left, right, ..]) => {
                match self.solution.intrinsics.called_by(self.module, inst)? {
                    Intrinsic::ThreeWayCompare { signed } => {
                        self.subtract(inst, signed, left, right)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The integer that a constant is in all its lanes.
    fn splat(&mut self, value: Value, poison_allowed: bool) -> Option<Int> {
        if let Some(int) = self.module.as_int(value) {
            return Some(int.clone());
        }
        if !value.is_constant() || self.module.is_undef(value) {
            return None;
        }
        let int = fold::to_range(self.module, value).single_element()?.clone();
        (poison_allowed
            || fold::int_const(self.module, self.module.type_of(value), int.clone()) == value)
            .then_some(int)
    }

    fn drop_mask(&mut self, inst: Inst, value: Value, mask: Value) -> Option<()> {
        let mask = self
            .splat(mask, true)
            .filter(|mask| !mask.is_zero() && mask.count_ones() == mask.active_bits())?;
        if !self.range(value).unsigned_max().ule(&mask) {
            return None;
        }
        self.note(inst, EditKind::NeedlessMask, [Cell::of(value)]);
        self.replace(inst.into(), value, EditKind::SimplerOperand);
        self.module.erase_inst(inst);
        Some(())
    }

    /// `scmp` and `ucmp` give -1, 0 or 1, as does a subtraction of values that are that close.
    fn subtract(&mut self, inst: Inst, signed: bool, left: Value, right: Value) -> Option<()> {
        let (lefts, rights) = (self.range(left), self.range(right));
        let (width, at_most) =
            (lefts.width(), if signed { IntPredicate::Sle } else { IntPredicate::Ule });
        let one = Range::single(Int::one(width));
        let are_few = width > 1 && !lefts.is_size_larger_than(3) && !rights.is_size_larger_than(3);
        if !(are_few
            && rights.sub(&one).icmp(at_most, &lefts)
            && lefts.icmp(at_most, &rights.add(&one)))
        {
            return None;
        }
        self.note(inst, EditKind::Subtraction, [left, right].map(Cell::of));
        let function = self.module.function_of(inst)?;
        let name = self.module[inst].name.map(|name| self.module[name].to_vec());
        let name = name.map(|name| self.make_unique_name(function, &name));
        let (sub, flags) =
            (Op::Binary(BinaryOp::Sub), if signed { Flags::NSW } else { Flags::empty() });
        let result_width =
            self.module.types.int_width(self.module.types.scalar(self.module[inst].ty))?;
        if result_width == width {
            self.remake(inst, sub, flags, &[left, right]);
            self.module[inst].name = name;
            return Some(());
        }
        let difference = self.module.add_inst(sub, self.module.type_of(left), &[left, right]);
        self.module.insert_before(inst, difference);
        self.module.move_records(inst, difference);
        let debug_loc = self.module[inst].debug_loc;
        let data = &mut self.module[difference];
        data.name = name;
        data.flags = flags;
        data.debug_loc = debug_loc;
        self.note(difference, EditKind::Subtraction, [left, right].map(Cell::of));
        let cast = if result_width > width { CastOp::SExt } else { CastOp::Trunc };
        self.remake(inst, Op::Cast(cast), Flags::empty(), &[difference.into()]);
        self.module[inst].name = None;
        Some(())
    }

    /// Outside the range of the checked value the answer is free, so the check may shrink or grow
    /// to a plain `icmp`.
    fn relax_range_check(
        &mut self,
        inst: Inst,
        predicate: IntPredicate,
        first: Inst,
        bound: Value,
    ) -> Option<()> {
        let (value, accepted) = self.range_check(predicate, first, bound)?;
        let possible = Some(self.range(value)).filter(|range| !range.is_full())?;
        let narrowed =
            accepted.exact_intersect(&possible).and_then(|range| range.equivalent_icmp());
        let (predicate, bound) =
            narrowed.or_else(|| accepted.exact_union(&possible.inverse())?.equivalent_icmp())?;
        let bound = fold::int_const(self.module, self.module.type_of(value), bound);
        self.note(inst, EditKind::RangeCheck, [Cell::of(value)]);
        self.remake(inst, Op::ICmp(predicate), Flags::empty(), &[value, bound]);
        self.module[inst].name = None;
        Some(())
    }

    /// The value that an `add` or an `and`, compared with `bound`, really tests, and the range that
    /// passes.
    fn range_check(
        &mut self,
        predicate: IntPredicate,
        first: Inst,
        bound: Value,
    ) -> Option<(Value, Range)> {
        let (Op::Binary(op), &[value, constant]) =
            (self.module[first].op, self.module.operands(first))
        else {
            return None;
        };
        if !constant.is_constant() || self.module.uses(first).nth(1).is_some() {
            return None;
        }
        let bound = self.splat(bound, false)?;
        if op == BinaryOp::Add || self.module[first].flags.contains(Flags::DISJOINT) {
            let offset = Range::single(self.splat(constant, false)?);
            return Some((value, Range::exact_icmp_region(predicate, &bound).sub(&offset)));
        }
        let size = self.splat(constant, true)?.neg();
        if op != BinaryOp::And
            || !size.is_power_of_two()
            || bound.trailing_zeros() < size.trailing_zeros()
        {
            return None;
        }
        let equal = Range::new(bound.clone(), bound.add(&size));
        match predicate {
            IntPredicate::Eq => Some((value, equal)),
            IntPredicate::Ne => Some((value, equal.inverse())),
            _ => None,
        }
    }
}
