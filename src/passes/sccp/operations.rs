//! The operations on the ranges of states.
//!
//! Ranges are interned and a module has few of them, so it asks the same questions again and again.
//! Each is worked out once.

use super::{Lattice, State};
use crate::ir::{BinaryOp, Feature, IntPredicate, Module, Op};
use crate::num::{Int, Range};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Binary {
        op: BinaryOp,
        nuw: bool,
        nsw: bool,
    },
    ZExt {
        to: u32,
    },
    SExt {
        to: u32,
    },
    Trunc {
        to: u32,
        nuw: bool,
    },
    /// Gives one bit.
    Compare(IntPredicate),
    /// What is left of the first operand where it stands in this relation to the second.
    Narrow(IntPredicate),
    /// Says nothing of undef.
    Union,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Question {
    operation: Operation,
    width: u32,
    left: State,
    right: State,
}

impl Lattice {
    /// The operands have `width` bits. A cast ignores the second.
    pub(super) fn compute(
        &mut self,
        module: &mut Module,
        operation: Operation,
        width: u32,
        [left, right]: [State; 2],
    ) -> State {
        let (left, right) = (left.without_history(), right.without_history());
        let question = Question { operation, width, left, right };
        if let Some(&answer) = self.answers.get(&question) {
            return answer;
        }
        let range = self.work_out(module, question);
        let answer = self.of_range(range, false);
        self.answers.insert(question, answer);
        answer
    }

    #[inline(never)]
    fn work_out(&self, module: &mut Module, question: Question) -> Range {
        let Question { operation, width, left, right } = question;
        let bounds_products = module.has(Feature::ProductsBoundedInEachReading);
        let mut range = |state| self.to_range(module, state, width);
        match operation {
            Operation::Binary { op: BinaryOp::Mul, nuw, nsw } if bounds_products => {
                range(left).mul_bounded(&range(right), nuw, nsw)
            }
            Operation::Binary { op, nuw, nsw } => range(left).binary(op, &range(right), nuw, nsw),
            Operation::ZExt { to } => range(left).zext(to),
            Operation::SExt { to } => range(left).sext(to),
            Operation::Trunc { to, nuw } => range(left).truncate(to, nuw),
            Operation::Compare(predicate) => match self.decide(Op::ICmp(predicate), left, right) {
                Some(truth) => Range::single(Int::from_bool(truth)),
                None => Range::full(1),
            },
            Operation::Narrow(relation) => {
                let before = self.to_loose_range(module, left, width);
                let before = if before.is_empty() { Range::full(width) } else { before };
                match self.range(right) {
                    Some(bound) => narrowed(before, relation, bound),
                    None => before,
                }
            }
            Operation::Union => {
                let left = self.to_loose_range(module, left, width);
                left.union(&self.to_loose_range(module, right, width))
            }
        }
    }
}

fn narrowed(before: Range, relation: IntPredicate, bound: &Range) -> Range {
    let narrowed = Range::allowed_icmp_region(relation, bound).intersect(&before);
    // An intersection may be two pieces, and the range around them may take in the hole of a `!= c`
    // again.
    if before.single_missing_element().is_some() && !before.contains_range(&narrowed) {
        before
    } else {
        narrowed
    }
}
