//! The part of LLVM's instruction simplifier that the solver reaches.
//!
//! The solver asks only about a binary operator with a float, a vector or a constant expression for an operand, and
//! only a constant is of use to it. The other operand may be an instruction, which the rules look into. They may go
//! through values that are not constant on the way. The instruction's own flags play no part.

use super::address::{Through, strip_offsets};
use super::binary::{is_commutative, is_division};
use super::constants::{
    Values, all_ones, float_const, int_const, int_width, map_lanes, matches, members, operands_of, operation,
    uniform_int,
};
use super::known::{known_bits, sign_if_finite};
use super::limits::limits;
use super::witness::refutes;
use super::{Doubt, Folded, float_mode, is_double_double, target};
use crate::ir::BinaryOp::{self, *};
use crate::ir::{CastOp, Constant, Flags, Inst, IntPredicate, Keyword, Module, Op, Value};
use crate::num::{Float, Int, Range};

/// How many times the rules may apply themselves to the parts of an operation.
const RECURSION: u32 = 3;

/// The constant that the binary operator `inst` gives for these operands.
pub fn simplify_binary(m: &mut Module, inst: Inst, left: Value, right: Value) -> Folded {
    let Op::Binary(op) = m[inst].op else { return Folded::default() };
    let mut simplifier = Simplifier { m, at: inst, unsure: false, budget: 1024 };
    let value = simplifier.simplify(op, left, right, RECURSION).filter(|value| value.is_constant());
    if value.is_none() && simplifier.unsure {
        return Folded { value, doubt: Some(Doubt::Simplification(op.name())) };
    }
    let divides = matches!(op, FDiv | FRem) && left.is_constant() && right.is_constant();
    Folded::new(m, value, (divides && is_double_double(m, m[inst].ty)).then_some(Doubt::DoubleDouble))
}

struct Simplifier<'m> {
    m: &'m mut Module,
    at: Inst,
    /// Whether a rule that rests on an analysis failed, where LLVM's may know more.
    unsure: bool,
    /// Bounds the work on phis of phis.
    budget: u32,
}

impl Simplifier<'_> {
    fn simplify(&mut self, op: BinaryOp, mut left: Value, mut right: Value, depth: u32) -> Option<Value> {
        self.unsure |= self.budget == 0;
        self.budget = self.budget.checked_sub(1)?;
        if left.is_constant() && right.is_constant() {
            let folded = match op.is_float() {
                true => float_mode::binary(self.m, self.at, op, left, right),
                false => target::binary(self.m, op, left, right),
            };
            if folded.is_some() {
                return folded;
            }
        } else if left.is_constant() && is_commutative(op) {
            (left, right) = (right, left);
        }
        if self.m.is_poison(left) || self.m.is_poison(right) {
            return Some(self.m.const_poison(self.m.type_of(left)));
        }
        let simplified = match op {
            _ if op.is_float() => self.float(op, left, right),
            Sub => self.subtraction(left, right, depth),
            Shl | LShr | AShr => self.shift(op, left, right, depth),
            _ if is_division(op) => self.division(op, left, right).or_else(|| self.thread(op, left, right, depth)),
            _ => self.commutative(op, left, right, depth),
        };
        // On single bits, arithmetic is logic.
        simplified.or_else(|| match op {
            _ if int_width(self.m, self.m.type_of(left)) != 1 => None,
            Mul => self.simplify(And, left, right, depth.checked_sub(1)?),
            Add | Sub => self.simplify(Xor, left, right, depth.checked_sub(1)?),
            _ => None,
        })
    }

    /// Our analysis proved nothing, and LLVM's might prove that the result is one of `candidates`, or poison.
    fn consider(&mut self, op: BinaryOp, operands: [Value; 2], candidates: &[Value]) {
        self.unsure = self.unsure || !refutes(self.m, op, operands, candidates);
    }

    fn is_int(&mut self, value: Value, test: impl Fn(&Int) -> bool) -> bool {
        matches(self.m, value, |lane| matches!(lane, Constant::Int(int) if test(int)))
    }

    fn is_float(&mut self, value: Value, test: impl Fn(Float) -> bool) -> bool {
        matches(self.m, value, |lane| matches!(lane, &Constant::Float(float) if test(float)))
    }

    /// `undef` or `poison` in every lane.
    fn is_undef(&mut self, value: Value) -> bool {
        self.m.is_undef(value)
            || members(self.m, value).is_some_and(|all| all.iter().all(|&lane| self.m.is_undef(lane)))
    }

    fn parts(&self, value: Value, op: BinaryOp) -> Option<[Value; 2]> {
        operands_of(self.m, value, Op::Binary(op))
    }

    fn zero(&mut self, like: Value) -> Option<Value> {
        Some(self.m.const_null(self.m.type_of(like)))
    }

    fn poison(&mut self, like: Value) -> Option<Value> {
        Some(self.m.const_poison(self.m.type_of(like)))
    }

    fn commutative(&mut self, op: BinaryOp, left: Value, right: Value, depth: u32) -> Option<Value> {
        let (ty, undef) = (self.m.type_of(left), self.is_undef(right));
        let (zero, ones) = (self.is_int(right, Int::is_zero), self.is_int(right, Int::is_all_ones));
        let complements = self.is_complement(left, right) || self.is_complement(right, left);
        match op {
            Add | Xor if undef => return Some(right),
            Mul | And if undef || zero => return self.zero(left),
            Or if undef || ones => return all_ones(self.m, ty),
            Add | Xor | Or if zero => return Some(left),
            And if ones => return Some(left),
            Mul if self.is_int(right, Int::is_one) => return Some(left),
            And | Or if left == right => return Some(left),
            Xor if left == right => return self.zero(left),
            And if complements => return self.zero(left),
            Add | Xor | Or if complements => return all_ones(self.m, ty),
            Add if let Some(rest) = self.minuend(left, right).or(self.minuend(right, left)) => return Some(rest),
            And | Or
                if self.parts(left, if op == And { Or } else { And }).is_some_and(|parts| parts.contains(&right)) =>
            {
                return Some(right);
            }
            _ => {}
        }
        let depth = depth.checked_sub(1)?;
        let distributes_over: &[_] = match op {
            Mul => &[Add],
            And => &[Or, Xor],
            Or => &[And],
            _ => &[],
        };
        self.reassociate(op, left, right, depth)
            .or_else(|| self.reassociate(op, right, left, depth))
            .or_else(|| distributes_over.iter().find_map(|&inner| self.distribute(op, inner, left, right, depth)))
            .or_else(|| if matches!(op, Add | Xor) { None } else { self.thread(op, left, right, depth + 1) })
    }

    fn is_complement(&mut self, value: Value, of: Value) -> bool {
        self.parts(value, Xor).is_some_and(|[a, b]| {
            a == of && self.is_int(b, Int::is_all_ones) || b == of && self.is_int(a, Int::is_all_ones)
        })
    }

    /// `A`, if `difference` is `A - subtrahend`.
    fn minuend(&self, difference: Value, subtrahend: Value) -> Option<Value> {
        self.parts(difference, Sub).filter(|parts| parts[1] == subtrahend).map(|parts| parts[0])
    }

    /// `(A op B) op C`, if `C` simplifies with one of the two, and the outcome with the other.
    fn reassociate(&mut self, op: BinaryOp, pair: Value, other: Value, depth: u32) -> Option<Value> {
        let [a, b] = self.parts(pair, op)?;
        [(b, a), (a, b)].into_iter().find_map(|(near, far)| match self.simplify(op, near, other, depth)? {
            joined if joined == near => Some(pair),
            joined => self.simplify(op, far, joined, depth),
        })
    }

    /// `(A inner B) op C` as `(A op C) inner (B op C)`. An `undef` may not be used twice.
    fn distribute(&mut self, op: BinaryOp, inner: BinaryOp, pair: Value, other: Value, depth: u32) -> Option<Value> {
        let [a, b] = self.parts(pair, inner)?;
        let (a, b) = (self.simplify(op, a, other, depth)?, self.simplify(op, b, other, depth)?);
        self.simplify(inner, a, b, depth)
    }

    /// An operation on a select or a phi, if every choice gives the same.
    fn thread(&mut self, op: BinaryOp, left: Value, right: Value, depth: u32) -> Option<Value> {
        let depth = depth.checked_sub(1)?;
        let chooses = |value| matches!(operation(self.m, value), Some((Op::Select | Op::Phi(_), _)));
        let (choice, other) = [(left, right), (right, left)].into_iter().find(|pair| chooses(pair.0))?;
        let is_phi = operation(self.m, choice)?.0.is_phi();
        let choices = Values::from_slice(&self.m.operands(choice)[usize::from(!is_phi)..]);
        let mut outcomes = choices.into_iter().filter(|&value| value != choice).map(|value| match choice == left {
            true => self.simplify(op, value, other, depth),
            false => self.simplify(op, other, value, depth),
        });
        let first = outcomes.next()?;
        if is_phi {
            return first.filter(|_| other.as_inst().is_none() && outcomes.all(|outcome| outcome == first));
        }
        match (first, outcomes.next()?) {
            (Some(undef), rest) if self.is_undef(undef) => rest,
            (rest, Some(undef)) if self.is_undef(undef) => rest,
            (first, second) => first.filter(|_| first == second),
        }
    }

    fn subtraction(&mut self, left: Value, right: Value, depth: u32) -> Option<Value> {
        let ty = self.m.type_of(left);
        if self.is_undef(left) || self.is_undef(right) {
            return Some(self.m.const_undef(ty));
        }
        if self.is_int(right, Int::is_zero) {
            return Some(left);
        }
        if left == right {
            return self.zero(left);
        }
        let depth = depth.checked_sub(1)?;
        // Each is a way to regroup: subtract the first two, then combine that with the third.
        let sum_on_left = self.parts(left, Add).map(|[a, b]| [(b, right, Add, a), (a, right, Add, b)]);
        let sum_on_right = self.parts(right, Add).map(|[a, b]| [(left, a, Sub, b), (left, b, Sub, a)]);
        let difference_on_right = self.parts(right, Sub).map(|[a, b]| (left, a, Add, b));
        let mut groupings = sum_on_left.into_iter().chain(sum_on_right).flatten().chain(difference_on_right);
        let regrouped = groupings.find_map(|(minuend, subtrahend, op, rest)| {
            let difference = self.simplify(Sub, minuend, subtrahend, depth)?;
            self.simplify(op, difference, rest, depth)
        });
        regrouped.or_else(|| self.pointer_difference(left, right))
    }

    fn pointer_difference(&mut self, left: Value, right: Value) -> Option<Value> {
        let ty = self.m.type_of(left);
        let [left, right] = [left, right].map(|address| {
            let [pointer] = operands_of(self.m, address, Op::Cast(CastOp::PtrToInt))?;
            Some(strip_offsets(self.m, pointer, Through::InBounds))
        });
        let (left, right) = left.zip(right).filter(|(left, right)| left.0 == right.0)?;
        let width = int_width(self.m, ty);
        Some(int_const(self.m, ty, left.1.sub(&right.1.sext(left.1.width())).sext(width)))
    }

    fn shift(&mut self, op: BinaryOp, value: Value, amount: Value, depth: u32) -> Option<Value> {
        let width = int_width(self.m, self.m.type_of(value));
        if self.is_int(value, Int::is_zero) {
            return self.zero(value);
        }
        // An extended bit is 0 or -1, and only 0 is a valid amount.
        let extended = operands_of(self.m, amount, Op::Cast(CastOp::SExt));
        if extended.is_some_and(|[bit]| int_width(self.m, self.m.type_of(bit)) == 1)
            || self.is_int(amount, Int::is_zero)
        {
            return Some(value);
        }
        let lanes = members(self.m, amount).unwrap_or_else(|| vec![amount]);
        if lanes.iter().all(|&lane| self.m.is_undef(lane) || self.is_int(lane, |int| int.limited(width) == width)) {
            return self.poison(value);
        }
        if let Some(threaded) = self.thread(op, value, amount, depth) {
            return Some(threaded);
        }
        let known = known_bits(self.m, amount);
        if known.ones.limited(width) == width {
            return self.poison(value);
        }
        // An amount whose low bits are zero is zero or too large.
        if known.max().trailing_zeros() >= width.next_power_of_two().trailing_zeros() {
            return Some(value);
        }
        if self.is_undef(value) || op != Shl && value == amount {
            return self.zero(value);
        }
        if op == AShr && self.is_int(value, Int::is_all_ones) {
            return all_ones(self.m, self.m.type_of(value));
        }
        let has_poison = members(self.m, value).is_some_and(|all| all.iter().any(|&lane| self.m.is_poison(lane)));
        if op == AShr && !has_poison && self.is_int(value, |int| int.significant_bits() == 1) {
            return Some(value);
        }
        if !amount.is_constant() {
            self.consider(op, [value, amount], &[value]);
        }
        self.undone(value, amount, op)
    }

    /// `A`, if `value` is `A` shifted the other way by the same amount, with a promise that no bit was lost.
    fn undone(&self, value: Value, amount: Value, op: BinaryOp) -> Option<Value> {
        let (Op::Binary(first), flags) = operation(self.m, value)? else { return None };
        let needed = match (first, op) {
            (LShr | AShr, Shl) => Flags::EXACT,
            (Shl, LShr) => Flags::NUW,
            (Shl, AShr) => Flags::NSW,
            _ => return None,
        };
        self.parts(value, first).filter(|parts| parts[1] == amount && flags.contains(needed)).map(|parts| parts[0])
    }

    fn division(&mut self, op: BinaryOp, dividend: Value, divisor: Value) -> Option<Value> {
        let ty = self.m.type_of(dividend);
        let (zero, signed) = (self.m.const_null(ty), matches!(op, SDiv | SRem));
        let pick = |quotient, remainder| Some(if matches!(op, UDiv | SDiv) { quotient } else { remainder });
        if self.is_undef(divisor) || self.is_int(divisor, Int::is_zero) {
            return self.poison(dividend);
        }
        if self.is_undef(dividend) || self.is_int(dividend, Int::is_zero) {
            return Some(zero);
        }
        if dividend == divisor {
            return pick(int_const(self.m, ty, Int::one(int_width(self.m, ty))), zero);
        }
        match known_bits(self.m, divisor).max().active_bits() {
            0 => return self.poison(dividend),
            // It must be one, unless LLVM knows that last bit too.
            1 if divisor.is_constant() || refutes(self.m, Or, [divisor, zero], &[zero]) => return pick(dividend, zero),
            1 => self.unsure = true,
            _ => {}
        }
        if self.is_smaller(dividend, divisor, signed) {
            return pick(zero, dividend);
        }
        if !dividend.is_constant() || !divisor.is_constant() {
            self.consider(op, [dividend, divisor], &[zero, dividend]);
        }
        None
    }

    /// Whether the dividend is nearer to zero than the divisor. Only for an unsigned division by a constant does LLVM
    /// look at known bits.
    fn is_smaller(&mut self, dividend: Value, divisor: Value, signed: bool) -> bool {
        let constants = (uniform_int(self.m, dividend), uniform_int(self.m, divisor));
        let is = |range: &Range, predicate, bound: Int| range.icmp(predicate, &Range::single(bound));
        match constants {
            (_, Some(bound)) if !signed => {
                known_bits(self.m, dividend).max().ult(&bound)
                    || is(&limits(self.m, dividend), IntPredicate::Ult, bound)
            }
            (Some(bound), _) if !signed => is(&limits(self.m, divisor), IntPredicate::Ugt, bound),
            (_, Some(bound)) if !bound.abs().is_negative() => {
                let range = limits(self.m, dividend);
                is(&range, IntPredicate::Sgt, bound.abs().neg()) && is(&range, IntPredicate::Slt, bound.abs())
            }
            (Some(bound), _) if !bound.abs().is_negative() => {
                let range = limits(self.m, divisor);
                is(&range, IntPredicate::Slt, bound.abs().neg()) || is(&range, IntPredicate::Sgt, bound.abs())
            }
            _ => false,
        }
    }

    fn float(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let ty = self.m.type_of(left);
        let kind = self.m.types.float_kind(self.m.types.scalar(ty))?;
        for operand in [left, right] {
            if self.is_undef(operand) {
                return Some(float_const(self.m, ty, Float::nan(kind)));
            }
            if self.is_float(operand, Float::is_nan) {
                let quiet =
                    |m: &mut Module, x: &[Value]| Some(m.as_float(x[0]).map_or(x[0], |nan| m.const_float(nan.quiet())));
                return if self.m.types.is_vector(ty) {
                    map_lanes(self.m, ty, &[operand], quiet)
                } else {
                    quiet(self.m, &[operand])
                };
            }
        }
        let is = |expected: f64| move |float| float == Float::from_f64(kind, expected);
        match op {
            FAdd if self.is_float(right, is(-0.0)) => Some(left),
            FSub if self.is_float(right, is(0.0)) => Some(left),
            FMul | FDiv if self.is_float(right, is(1.0)) => Some(left),
            FMul if self.is_float(left, is(1.0)) => Some(right),
            FMul if self.is_float(right, Float::is_zero) => self.times_zero(left, right),
            FMul if self.is_float(left, Float::is_zero) => self.times_zero(right, left),
            _ => None,
        }
    }

    /// A zero, if the factor is finite and its sign is known.
    fn times_zero(&mut self, factor: Value, zero: Value) -> Option<Value> {
        let negated = float_mode::negate(self.m, zero)?;
        let product = sign_if_finite(self.m, factor).map(|negative| if negative { negated } else { zero });
        if product.is_none() {
            self.consider(FMul, [factor, zero], &[zero, negated]);
        }
        product
    }
}
