//! Ranges in the IR's terms: by opcode, by predicate, and of a constant.

use super::constants::{int_width, members, splat_value};
use crate::ir::IntPredicate::{self, *};
use crate::ir::{BinaryOp, Module, Value};
use crate::num::{Int, Range, Sign};

/// The values of an integer constant, or of a vector's lanes, poison aside.
pub fn to_range(m: &mut Module, value: Value) -> Range {
    let width = int_width(m, m.type_of(value));
    let scalar = splat_value(m, value).unwrap_or(value);
    if let Some(int) = m.as_int(scalar) {
        return Range::single(int.clone());
    }
    let Some(lanes) = members(m, value).filter(|_| !m.is_undef(value)) else { return Range::full(width) };
    let ranges = lanes.into_iter().filter(|&lane| !m.is_poison(lane));
    let ranges = ranges.map(|lane| m.as_int(lane).cloned().map_or(Range::full(width), Range::single));
    ranges.fold(Range::empty(width), |all, lane| all.union(&lane))
}

/// Whether `left PREDICATE right` is true.
pub(super) fn holds(predicate: IntPredicate, left: &Int, right: &Int) -> bool {
    let order = Sign::of(predicate.is_signed()).cmp(left, right);
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

impl Range {
    /// The flags count for `add`, `sub`, `mul` and `shl`.
    pub fn binary(&self, op: BinaryOp, other: &Range, nuw: bool, nsw: bool) -> Range {
        match op {
            BinaryOp::Add => self.add_no_wrap(other, nuw, nsw),
            BinaryOp::Sub => self.sub_no_wrap(other, nuw, nsw),
            BinaryOp::Mul => self.mul_no_wrap(other, nuw, nsw),
            BinaryOp::Shl => self.shl_no_wrap(other, nuw, nsw),
            BinaryOp::UDiv => self.udiv(other),
            BinaryOp::SDiv => self.sdiv(other),
            BinaryOp::URem => self.urem(other),
            BinaryOp::SRem => self.srem(other),
            BinaryOp::LShr => self.lshr(other),
            BinaryOp::AShr => self.ashr(other),
            BinaryOp::And => self.and(other),
            BinaryOp::Or => self.or(other),
            BinaryOp::Xor => self.xor(other),
            BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => {
                Range::full(self.width())
            }
        }
    }

    /// The left operands for which `op` wraps with no element of `other`.
    pub fn guaranteed_no_wrap_region(op: BinaryOp, other: &Range, signed: bool) -> Range {
        let sign = Sign::of(signed);
        match op {
            BinaryOp::Add => other.no_wrap_addends(sign),
            BinaryOp::Sub => other.no_wrap_minuends(sign),
            BinaryOp::Mul => other.no_wrap_factors(sign),
            BinaryOp::Shl => other.no_wrap_shiftees(sign),
            _ => Range::empty(other.width()),
        }
    }

    /// Whether the comparison is true of every pair of elements.
    pub fn icmp(&self, predicate: IntPredicate, other: &Range) -> bool {
        let sign = Sign::of(predicate.is_signed());
        match predicate {
            _ if self.is_empty() || other.is_empty() => true,
            Eq => self == other && self.single_element().is_some(),
            Ne => !self.contains(other.lower()) && !other.contains(self.lower()),
            Ult | Ule | Slt | Sle => holds(predicate, &self.max(sign), &other.min(sign)),
            Ugt | Uge | Sgt | Sge => holds(predicate, &self.min(sign), &other.max(sign)),
        }
    }

    /// The left operands for which the comparison is true of some element of `other`.
    pub fn allowed_icmp_region(predicate: IntPredicate, other: &Range) -> Range {
        let (sign, width) = (Sign::of(predicate.is_signed()), other.width());
        match predicate {
            _ if other.is_empty() => other.clone(),
            Eq => other.clone(),
            Ne if other.single_element().is_some() => other.inverse(),
            Ne => Range::full(width),
            Ule | Sle => Range::inclusive(sign.smallest(width), &other.max(sign)),
            Uge | Sge => Range::inclusive(other.min(sign), &sign.largest(width)),
            Ult | Slt => Range::inclusive(other.max(sign), &sign.largest(width)).inverse(),
            Ugt | Sgt => Range::inclusive(sign.smallest(width), &other.min(sign)).inverse(),
        }
    }

    pub fn exact_icmp_region(predicate: IntPredicate, value: &Int) -> Range {
        Range::allowed_icmp_region(predicate, &Range::single(value.clone()))
    }

    /// A comparison with a constant that is true of exactly the elements.
    pub fn equivalent_icmp(&self) -> Option<(IntPredicate, Int)> {
        let (lower, upper) = (self.lower(), self.upper());
        if lower == upper {
            return Some((if self.is_empty() { Ult } else { Uge }, Int::zero(self.width())));
        }
        let forms = [
            (self.single_element().is_some(), Eq, lower),
            (self.single_missing_element().is_some(), Ne, upper),
            (lower.is_signed_min(), Slt, upper),
            (lower.is_zero(), Ult, upper),
            (upper.is_signed_min(), Sge, lower),
            (upper.is_zero(), Uge, lower),
        ];
        forms.into_iter().find(|form| form.0).map(|(_, predicate, bound)| (predicate, bound.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Keyword;

    #[test]
    fn comparisons_agree_with_brute_force() {
        for width in 1..=3 {
            let values: Vec<Int> = (0..1 << width).map(|value| Int::new(width, value)).collect();
            let ranges: Vec<Range> = values
                .iter()
                .flat_map(|lower| values.iter().map(|upper| Range::new(lower.clone(), upper.clone())))
                .collect();
            let elements = |range: &Range| values.iter().filter(|x| range.contains(x)).collect::<Vec<_>>();
            for (range, &predicate) in ranges.iter().flat_map(|range| IntPredicate::ALL.iter().map(move |p| (range, p)))
            {
                let allowed = values.iter().filter(|x| elements(range).iter().any(|y| holds(predicate, x, y)));
                assert_eq!(elements(&Range::allowed_icmp_region(predicate, range)), allowed.collect::<Vec<_>>());
                for left in &ranges {
                    let always = elements(left).iter().all(|x| elements(range).iter().all(|y| holds(predicate, x, y)));
                    assert_eq!(left.icmp(predicate, range), always, "{left:?} {predicate:?} {range:?}");
                }
                if let Some((predicate, bound)) = range.equivalent_icmp() {
                    assert_eq!(&Range::exact_icmp_region(predicate, &bound), range);
                }
            }
        }
    }
}
