//! Binary operators on constants, as far as they can be folded without the data layout.

use super::constants::{
    all_ones, float_const, is_all_ones, is_expr, map_lanes, matches, operands_of, splat_value, uniform_int,
};
use super::expr::unfolded;
use crate::ir::BinaryOp::{self, *};
use crate::ir::{Constant, Module, Op, Type, Value};
use crate::num::{Float, FloatOp, Int, Round};

pub(super) fn is_commutative(op: BinaryOp) -> bool {
    matches!(op, Add | Mul | And | Or | Xor | FAdd | FMul)
}

pub(super) fn is_division(op: BinaryOp) -> bool {
    matches!(op, UDiv | SDiv | URem | SRem)
}

pub(super) fn float_op(op: BinaryOp) -> Option<FloatOp> {
    Some(match op {
        FAdd => FloatOp::Add,
        FSub => FloatOp::Sub,
        FMul => FloatOp::Mul,
        FDiv => FloatOp::Div,
        FRem => FloatOp::Mod,
        _ => return None,
    })
}

/// Folds the operation, or else makes an expression of it if LLVM has one for `op`.
pub(super) fn build(m: &mut Module, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let has_expr = matches!(op, Add | Sub | Xor);
    fold(m, op, left, right).or_else(|| has_expr.then(|| unfolded(m, m.type_of(left), Op::Binary(op), &[left, right])))
}

pub(super) fn fold(m: &mut Module, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let ty = m.type_of(left);
    if is_commutative(op) && is_identity(m, op, left) {
        return Some(right);
    }
    if is_identity(m, op, right) {
        return Some(left);
    }
    if m.is_poison(left) || m.is_poison(right) {
        return Some(m.const_poison(ty));
    }
    let lanes = m.types.lanes(ty);
    if (m.is_undef(left) || m.is_undef(right)) && lanes.is_none_or(|(_, scalable)| scalable) {
        return with_undef(m, op, left, right);
    }
    if is_division(op) && m.is_null(right) {
        return Some(m.const_poison(ty));
    }
    if let Some((left, right)) = m.as_int(left).zip(m.as_int(right)) {
        return Some(match on_ints(op, left, right) {
            Some(result) => m.const_int(result),
            None => m.const_poison(ty),
        });
    }
    if let Some((left, right)) = m.as_float(left).zip(m.as_float(right)) {
        return Some(m.const_float(left.apply(float_op(op)?, right, Round::NearestTiesToEven).value));
    }
    let splats = splat_value(m, left).is_some() && splat_value(m, right).is_some();
    if lanes.is_some_and(|(_, scalable)| !scalable || splats) {
        return map_lanes(m, ty, &[left, right], |m, lane| build(m, op, lane[0], lane[1]));
    }
    with_expr(m, op, left, right)
}

/// Whether `value`, on the right, leaves the other operand as it is.
fn is_identity(m: &mut Module, op: BinaryOp, value: Value) -> bool {
    let scalar = splat_value(m, value).unwrap_or(value);
    let is_float = |expected| m.as_float(scalar).is_some_and(|float| float == Float::from_f64(float.kind, expected));
    match op {
        Add | Sub | Or | Xor | Shl | LShr | AShr | FSub => m.is_null(scalar),
        Mul | UDiv | SDiv => m.as_int(scalar).is_some_and(Int::is_one),
        And => m.as_int(scalar).is_some_and(Int::is_all_ones),
        FAdd => is_float(-0.0),
        FMul | FDiv => is_float(1.0),
        URem | SRem | FRem => false,
    }
}

/// `None` is poison. The divisor is not zero.
fn on_ints(op: BinaryOp, left: &Int, right: &Int) -> Option<Int> {
    let amount = || Some(right.limited(left.width())).filter(|&amount| amount < left.width());
    Some(match op {
        SDiv | SRem if left.is_signed_min() && right.is_all_ones() && left.width() > 1 => return None,
        Add => left.add(right),
        Sub => left.sub(right),
        Mul => left.mul(right),
        UDiv => left.udiv(right),
        SDiv => left.sdiv(right),
        URem => left.urem(right),
        SRem => left.srem(right),
        And => left.and(right),
        Or => left.or(right),
        Xor => left.xor(right),
        Shl => left.shl(amount()?),
        LShr => left.lshr(amount()?),
        AShr => left.ashr(amount()?),
        FAdd | FSub | FMul | FDiv | FRem => return None,
    })
}

/// The result is `undef` if it could be anything. Otherwise the `undef` operand is given a convenient value.
fn with_undef(m: &mut Module, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let ty = m.type_of(left);
    let both = m.is_undef(left) && m.is_undef(right);
    let is_odd = [left, right].into_iter().any(|operand| uniform_int(m, operand).is_some_and(|int| int.bit(0)));
    let is_negation = matches(m, left, |lane| matches!(lane, Constant::Float(x) if x.is_zero() && x.is_negative()));
    Some(match op {
        UDiv | SDiv | URem | SRem | Shl | LShr | AShr if m.is_undef(right) => m.const_poison(ty),
        UDiv | SDiv | URem | SRem if m.is_null(right) => m.const_poison(ty),
        Xor if both => m.const_null(ty),
        Add | Sub | Xor => m.const_undef(ty),
        _ if both => left,
        Mul if is_odd => m.const_undef(ty),
        FSub if is_negation => right,
        Or => all_ones(m, ty)?,
        FAdd | FSub | FMul | FDiv | FRem => float_const(m, ty, Float::nan(m.types.float_kind(m.types.scalar(ty))?)),
        _ => m.const_null(ty),
    })
}

/// At least one operand is an expression.
fn with_expr(m: &mut Module, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let ty = m.type_of(left);
    if m.as_int(left).is_some() && is_commutative(op) {
        return build(m, op, right, left);
    }
    if let Some(int) = m.as_int(right).cloned() {
        match op {
            And | Mul if int.is_zero() => return Some(right),
            Or if is_all_ones(m, right) => return Some(right),
            URem | SRem if int.is_one() => return Some(m.const_null(ty)),
            _ => {}
        }
    }
    if m.as_int(left).is_some_and(Int::is_zero) && op != Sub {
        return Some(left);
    }
    if let Some([first, second]) = operands_of(m, left, Op::Binary(op)).filter(|_| matches!(op, Add | Xor)) {
        let rest = build(m, op, second, right)?;
        if operands_of::<2>(m, rest, Op::Binary(op)).is_none() {
            return build(m, op, first, rest);
        }
    } else if is_commutative(op) && !is_expr(m, left) && is_expr(m, right) {
        return fold(m, op, right, left);
    }
    // With one bit, the only amount or divisor that is defined changes nothing.
    match op {
        _ if ty != Type::I1 => None,
        Add | Sub => build(m, Xor, left, right),
        Shl | LShr | AShr | UDiv | SDiv => Some(left),
        URem | SRem => Some(m.const_null(ty)),
        _ => None,
    }
}
