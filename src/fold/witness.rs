//! Shows that an operation is not a given constant, by running it on a few inputs.
//!
//! LLVM's analyses know more than ours, so where our rules find no constant, theirs still might. But theirs are
//! sound: if the operation once gives another result, they do not fold it. Arguments, loads and calls are free to be
//! anything that their attributes allow, since the simplifier is told nothing of the branches around them.

use rustc_hash::FxHashMap;

use super::constants::{ANALYSIS_DEPTH, Values, float_const, int_const, members, operation, splat_value};
use super::expr::expr;
use super::known::{attributes_of, excluded_classes, known_bits};
use super::{call, can_fold_call, compare, float_mode, target};

use crate::ir::{BinaryOp, CastOp, Expr, Flags, MdKind, Module, Op, Value};
use crate::num::{Float, Int, Range};

const TRIALS: u64 = 48;
/// The most operations that one trial runs.
const STEPS: usize = 64;

/// Whether `left OP right` was seen to differ from each of the constants among `candidates`.
pub(super) fn refutes(m: &mut Module, op: BinaryOp, [left, right]: [Value; 2], candidates: &[Value]) -> bool {
    let constants = candidates.iter().filter(|candidate| candidate.is_constant());
    let mut standing: Vec<Value> = constants.copied().collect();
    (0..TRIALS).any(|number| {
        let mut trial = Trial { m, number, seen: FxHashMap::default() };
        let operands = trial.run(left, ANALYSIS_DEPTH + 2).zip(trial.run(right, ANALYSIS_DEPTH + 2));
        let Some(result) = operands.and_then(|(left, right)| target::binary(trial.m, op, left, right)) else {
            return false;
        };
        let result = lanes(trial.m, result);
        standing.retain(|&candidate| {
            // A candidate may be an expression, which has a value of its own in each trial.
            let Some(candidate) = trial.run(candidate, 0) else { return true };
            let mut pairs = lanes(trial.m, candidate).into_iter().zip(&result);
            pairs.all(|(a, &b)| a == b || trial.m.is_undef(a) || trial.m.is_undef(b))
        });
        standing.is_empty()
    })
}

fn lanes(m: &mut Module, constant: Value) -> Vec<Value> {
    members(m, constant).unwrap_or_else(|| vec![splat_value(m, constant).unwrap_or(constant)])
}

/// Whether a flag makes the operation poison for one lane of its operands. Such a trial shows nothing, since LLVM may
/// take poison for anything. A cast has its operand on both sides, and a result of `width` bits.
fn breaks_promise(op: Op, flags: Flags, left: &Int, right: &Int, width: u32) -> bool {
    flags.iter().any(|flag| match (op, flag) {
        (Op::Binary(op), Flags::NUW | Flags::NSW) => {
            !Range::guaranteed_no_wrap_region(op, &Range::single(right.clone()), flag == Flags::NSW).contains(left)
        }
        (Op::Binary(BinaryOp::LShr | BinaryOp::AShr), Flags::EXACT) => left.trailing_zeros() < right.limited(width),
        (Op::Binary(BinaryOp::UDiv), Flags::EXACT) => right.is_zero() || !left.urem(right).is_zero(),
        (Op::Binary(BinaryOp::SDiv), Flags::EXACT) => right.is_zero() || !left.abs().urem(&right.abs()).is_zero(),
        (_, Flags::DISJOINT) => !left.and(right).is_zero(),
        (_, Flags::SAMESIGN) => left.is_negative() != right.is_negative(),
        (_, Flags::NNEG) => left.is_negative(),
        (Op::Cast(CastOp::Trunc), Flags::NUW) => left.active_bits() > width,
        (Op::Cast(CastOp::Trunc), Flags::NSW) => left.significant_bits() > width,
        _ => false,
    })
}

struct Trial<'m> {
    m: &'m mut Module,
    number: u64,
    seen: FxHashMap<Value, Option<Value>>,
}

impl Trial<'_> {
    /// What `value` is in this trial. `None` if it is poison, or cannot be run.
    fn run(&mut self, value: Value, depth: u32) -> Option<Value> {
        if let Some(&known) = self.seen.get(&value) {
            return known;
        }
        let is_deep = depth == 0 || self.seen.len() > STEPS;
        let result = match operation(self.m, value) {
            None if value.is_constant() && !self.has_expression_lane(value) => Some(value),
            Some((op, flags)) if !is_deep => self.run_operation(value, op, flags, depth - 1),
            _ => self.free(value),
        };
        self.seen.insert(value, result);
        result
    }

    fn has_expression_lane(&self, vector: Value) -> bool {
        self.m.operands(vector).iter().any(|&lane| operation(self.m, lane).is_some())
    }

    fn run_operation(&mut self, value: Value, op: Op, flags: Flags, depth: u32) -> Option<Value> {
        let (ty, operands) = (self.m.type_of(value), Values::from_slice(self.m.operands(value)));
        let has_pointer = operands.iter().any(|&x| self.m.types.is_ptr(self.m.types.scalar(self.m.type_of(x))));
        let result = match op {
            Op::Phi(_) => {
                // What comes round a loop may be anything.
                let earlier = self.free(value);
                self.seen.insert(value, earlier);
                self.run(*operands.get(self.choice().checked_rem(operands.len())?)?, depth)?
            }
            Op::Select => {
                let condition = self.run(operands[0], depth)?;
                let condition = splat_value(self.m, condition).unwrap_or(condition);
                self.run(operands[1 + usize::from(self.m.as_int(condition)?.is_zero())], depth)?
            }
            Op::Call(_) if let Some(inst) = value.as_inst().filter(|&inst| can_fold_call(self.m, inst)) => {
                let args = Values::from_slice(self.m.call_args(inst));
                let args = self.run_all(&args, depth)?;
                call(self.m, inst, &args).value?
            }
            _ if has_pointer => return self.free(value),
            Op::FNeg | Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) => {
                let operands = self.run_all(&operands, depth)?;
                self.compute(value, op, flags, &operands)?
            }
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector { .. } => {
                let operands = self.run_all(&operands, depth)?;
                expr(self.m, ty, Expr::new(op, Flags::empty()), &operands)
            }
            _ => return self.free(value),
        };
        let lane = splat_value(self.m, result).unwrap_or(result);
        let is_promised_finite = flags.intersects(Flags::NNAN | Flags::NINF);
        (!is_promised_finite || self.m.as_float(lane).is_none_or(Float::is_finite)).then_some(result)
    }

    fn run_all(&mut self, values: &[Value], depth: u32) -> Option<Values> {
        values.iter().map(|&value| self.run(value, depth)).collect()
    }

    fn compute(&mut self, value: Value, op: Op, flags: Flags, operands: &[Value]) -> Option<Value> {
        let (ty, m) = (self.m.type_of(value), &mut *self.m);
        let (first, last) = (lanes(m, *operands.first()?), lanes(m, *operands.last()?));
        let width = m.types.int_width(m.types.scalar(ty)).unwrap_or(0);
        let mut pairs = first.into_iter().zip(last).filter_map(|(left, right)| m.as_int(left).zip(m.as_int(right)));
        if pairs.any(|(left, right)| breaks_promise(op, flags, left, right, width)) {
            return None;
        }
        match (op, operands) {
            (Op::Binary(op), &[left, right]) => target::binary(m, op, left, right),
            (Op::Cast(op), &[operand]) => target::cast(m, op, operand, ty),
            (Op::FNeg, &[operand]) => float_mode::negate(m, operand),
            (_, &[left, right]) => compare(m, op, left, right).value,
            _ => None,
        }
    }

    /// The first trials make the same choice everywhere, and the later ones mix.
    fn choice(&self) -> usize {
        let mixed = (self.number * 64 + self.seen.len() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
        (if self.number < 8 { self.number } else { mixed }) as usize
    }

    /// A value for something that is not looked into.
    fn free(&mut self, value: Value) -> Option<Value> {
        let (choice, m) = (self.choice(), &mut *self.m);
        let (ty, promises) = (m.type_of(value), attributes_of(m, value));
        if let Some(kind) = m.types.float_kind(m.types.scalar(ty)) {
            let choices = [1.0, -1.0, f64::INFINITY, f64::NAN, 0.0, 300.5].map(|x| Float::from_f64(kind, x));
            let excluded = excluded_classes(m, value);
            let chosen = Some(choices[choice % choices.len()]).filter(|x| excluded >> x.class_bit() & 1 == 0)?;
            return Some(float_const(m, ty, chosen));
        }
        let width = m.types.int_width(m.types.scalar(ty))?;
        let stated = promises.iter().find_map(|&set| m.attributes.range(set)).or_else(|| {
            let bounds = m.metadata.operands(m.attachment(value.as_inst()?, MdKind::RANGE)?);
            let bound = |at: usize| m.as_int(m.metadata.as_value((*bounds.get(at)?)?)?);
            bound(0).zip(bound(1))
        });
        let int = match (stated.filter(|bounds| bounds.0.width() == width), choice % 8) {
            (Some((lower, _)), 0..4) => lower.clone(),
            (Some((_, upper)), _) => upper.dec(),
            (None, 0) => Int::all_ones(width),
            (None, 1) => Int::signed_max(width),
            (None, 2) => Int::signed_min(width),
            (None, small @ 3..7) => Int::new(width, small as u64 - 3),
            (None, _) => Int::new(width, choice as u64).lshr(choice as u32 / 8 % 24),
        };
        let known = known_bits(m, value);
        Some(int_const(m, ty, int.and(&known.max()).or(&known.ones)))
    }
}
