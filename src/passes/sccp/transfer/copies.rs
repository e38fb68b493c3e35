//! The copies that carry predicates: what a condition says about its operand.

use super::{one, two};
use crate::ir::{CastOp, Flags, Inst, IntPredicate, Module, Op, Value};
use crate::passes::sccp::operations::Operation;
use crate::passes::sccp::{Cell, Guard, Predicate, Rule, Solver, State};

/// What a condition says: the copy stands in `relation` to `other`.
pub(crate) struct Constraint {
    /// Absent for a comparison of floats, from which the solver learns nothing.
    pub relation: Option<IntPredicate>,
    pub other: Value,
}

impl Predicate {
    /// Whether it comes from the `"nonnull"` bundle of an assume, and not from a condition.
    pub(crate) fn is_non_null_bundle(&self) -> bool {
        matches!(self.guard, Guard::Assume(assume) if self.condition == assume.into())
    }

    #[inline]
    pub(crate) fn constraint(&self, module: &mut Module) -> Option<Constraint> {
        let holds = self.guard.holds();
        let equal_to = |other| Constraint { relation: Some(IntPredicate::Eq), other };
        if let Guard::Case { case, .. } = self.guard {
            return (self.condition == self.renamed).then(|| equal_to(case));
        }
        if self.is_non_null_bundle() {
            let null = module.const_null(module.type_of(self.original));
            return Some(Constraint { relation: Some(IntPredicate::Ne), other: null });
        }
        if self.condition == self.renamed {
            return Some(equal_to(module.const_bool(holds)));
        }
        let condition = self.condition.as_inst()?;
        let (relation, other) = match (module[condition].op, module.operands(condition)) {
            (Op::Cast(CastOp::Trunc), &[source])
                if source == self.renamed && module[condition].flags.contains(Flags::NUW) =>
            {
                (Some(IntPredicate::Ne), module.const_null(module.type_of(source)))
            }
            (Op::ICmp(relation), &[left, right]) if left == self.renamed => (Some(relation), right),
            (Op::ICmp(relation), &[left, right]) if right == self.renamed => {
                (Some(relation.swapped()), left)
            }
            (Op::FCmp(_), &[own, other] | &[other, own]) if own == self.renamed => (None, other),
            _ => return None,
        };
        let relation = if holds { relation } else { relation.map(IntPredicate::inverse) };
        Some(Constraint { relation, other })
    }
}

impl Solver<'_> {
    pub(super) fn visit_copy(&mut self, copy: Inst, predicate: Predicate) {
        let (source, state) = self.operand(copy, 0);
        let Some(Constraint { relation, other }) = predicate.constraint(self.module) else {
            return self.merge_in_value(Cell::of(copy), state, Rule::Predicate, one(source));
        };
        let bound = self.read(Cell::of(other));
        let narrowed = match (relation, state, bound) {
            (_, _, State::Unknown) => State::Unknown,
            (Some(relation), State::Range { .. }, _) | (Some(relation), _, State::Range { .. }) => {
                let width = self.width(copy).expect("only integers have ranges");
                // A branch on undef is undefined behaviour, so the copy is no undef.
                self.compute(Operation::Narrow(relation), width, [state, bound])
            }
            (Some(IntPredicate::Eq), _, State::Constant(_) | State::NotConstant(_)) => bound,
            (Some(IntPredicate::Ne), _, State::Constant(constant)) => State::NotConstant(constant),
            _ => {
                return self.merge_in_value(
                    Cell::of(copy),
                    state,
                    Rule::Predicate,
                    two(source, other),
                );
            }
        };
        if !other.is_constant() {
            self.add_additional_user(&[other], copy);
        }
        self.merge_in_value(Cell::of(copy), narrowed, Rule::Predicate, two(source, other));
    }
}
