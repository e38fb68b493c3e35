//! Comparisons of constants. Most of it is about addresses, whose order is unknown and whose equality often is not.

use std::cmp::Ordering;

use super::address::{Through, strip_offsets};
use super::constants::{all_ones, int_const, int_width, is_expr, is_interposable, map_lanes, operands_of, operation};
use super::float_mode::{Denormals, flush};
use super::ranges::holds;
use super::{binary, target};
use crate::ir::IntPredicate::{self, *};
use crate::ir::{
    BinaryOp, CastOp, Constant, Flags, FloatPredicate, Global, GlobalKind, Keyword, Linkage, Module, Op, Type,
    UnnamedAddr, Value,
};
use crate::num::{Float, Int};

fn truth(m: &mut Module, operand: Value, value: bool) -> Value {
    let ty = m.types.shaped_like(m.type_of(operand), Type::I1);
    int_const(m, ty, Int::from_bool(value))
}

pub(super) fn float_holds(predicate: FloatPredicate, left: Float, right: Float) -> bool {
    let outcome = match left.compare(right) {
        Some(Ordering::Equal) => FloatPredicate::Oeq,
        Some(Ordering::Greater) => FloatPredicate::Ogt,
        Some(Ordering::Less) => FloatPredicate::Olt,
        None => FloatPredicate::Uno,
    };
    predicate.code() & outcome.code() != 0
}

/// The solver does not tell the folder which function it is in, so a denormal might be flushed, and stops the fold.
pub(super) fn floats(m: &mut Module, predicate: FloatPredicate, left: Value, right: Value) -> Option<Value> {
    let (left, right) = (flush(m, left, Denormals::Dynamic)?, flush(m, right, Denormals::Dynamic)?);
    plain_floats(m, predicate, left, right)
}

fn plain_floats(m: &mut Module, predicate: FloatPredicate, left: Value, right: Value) -> Option<Value> {
    let ty = m.types.shaped_like(m.type_of(left), Type::I1);
    let result = match predicate {
        FloatPredicate::False | FloatPredicate::True => predicate == FloatPredicate::True,
        _ if m.is_poison(left) || m.is_poison(right) => return Some(m.const_poison(ty)),
        _ if m.is_undef(left) || m.is_undef(right) => predicate >= FloatPredicate::Uno,
        _ if ty != Type::I1 => return map_lanes(m, ty, &[left, right], |m, x| plain_floats(m, predicate, x[0], x[1])),
        FloatPredicate::One | FloatPredicate::Ueq if left == right => predicate == FloatPredicate::Ueq,
        _ => float_holds(predicate, m.as_float(left)?, m.as_float(right)?),
    };
    Some(truth(m, left, result))
}

pub(super) fn ints(m: &mut Module, mut predicate: IntPredicate, mut left: Value, mut right: Value) -> Option<Value> {
    loop {
        if !is_expr(m, left) && is_expr(m, right) {
            (predicate, left, right) = (predicate.swapped(), right, left);
        }
        let Some(inner) = without_pointer_casts(m, left, right) else { break };
        (left, right) = inner;
    }
    if is_expr(m, left) && m.types.is_ptr(m.type_of(left)) && !predicate.is_signed() {
        // Within an object, addresses are ordered as their offsets are, and an offset may be negative.
        let through = if matches!(predicate, Eq | Ne) { Through::Integers } else { Through::InBounds };
        let (a, b) = (strip_offsets(m, left, through), strip_offsets(m, right, through));
        let bias = Int::signed_min(a.1.width());
        if a.0 == b.0 {
            return Some(m.const_bool(holds(predicate, &a.1.xor(&bias), &b.1.xor(&bias))));
        }
    }
    plain_ints(m, predicate, left, right)
}

/// If `left` is a lossless cast between pointer and integer, and `right` the same or null: what was cast.
fn without_pointer_casts(m: &mut Module, left: Value, right: Value) -> Option<(Value, Value)> {
    let (op @ Op::Cast(cast), _) = operation(m, left)? else { return None };
    let inner = m.operands(left)[0];
    let other = if m.is_null(right) { m.const_null(m.type_of(inner)) } else { operands_of::<1>(m, right, op)?[0] };
    match cast {
        CastOp::IntToPtr => {
            let ty = target::pointer_sized(m, m.type_of(left));
            Some((target::resize(m, inner, ty, CastOp::ZExt)?, target::resize(m, other, ty, CastOp::ZExt)?))
        }
        CastOp::PtrToInt | CastOp::PtrToAddr => {
            let whole = int_width(m, m.type_of(left)) == m.pointer_layout(m.type_of(inner)).index_bits;
            (whole && m.type_of(inner) == m.type_of(other)).then_some((inner, other))
        }
        _ => None,
    }
}

fn plain_ints(m: &mut Module, predicate: IntPredicate, left: Value, right: Value) -> Option<Value> {
    let operand_type = m.type_of(left);
    let ty = m.types.shaped_like(operand_type, Type::I1);
    let when_equal = matches!(predicate, Eq | Uge | Ule | Sge | Sle);
    let has_undef = m.is_undef(left) || m.is_undef(right);
    let result = match predicate {
        _ if m.is_poison(left) || m.is_poison(right) => return Some(m.const_poison(ty)),
        _ if has_undef && (left == right || matches!(predicate, Eq | Ne)) => return Some(m.const_undef(ty)),
        _ if has_undef => when_equal,
        Uge | Ult if m.is_null(right) => when_equal,
        Eq | Ne if operand_type == ty => return bools(m, predicate, left, right),
        _ if ty != Type::I1 => return map_lanes(m, ty, &[left, right], |m, x| plain_ints(m, predicate, x[0], x[1])),
        _ if left == right => when_equal,
        _ if let Some((left, right)) = m.as_int(left).zip(m.as_int(right)) => holds(predicate, left, right),
        Ule | Ugt if m.is_null(left) => when_equal,
        Eq | Ne if are_distinct(m, left, right) || are_distinct(m, right, left) => predicate == Ne,
        Ugt | Ule if m.is_null(right) && is_above_null(m, left) => predicate == Ugt,
        Ult | Uge if m.is_null(left) && is_above_null(m, right) => predicate == Ult,
        _ => return None,
    };
    Some(truth(m, left, result))
}

/// Equality of `i1` is an `xor`, which can be an expression.
fn bools(m: &mut Module, predicate: IntPredicate, mut left: Value, mut right: Value) -> Option<Value> {
    if predicate == Eq {
        let ones = all_ones(m, m.type_of(left))?;
        let inverted = if is_expr(m, left) { &mut right } else { &mut left };
        *inverted = binary::build(m, BinaryOp::Xor, *inverted, ones)?;
    }
    binary::build(m, BinaryOp::Xor, left, right)
}

fn is_above_null(m: &Module, pointer: Value) -> bool {
    let exists = |global: Global| m[global].symbol.linkage != Linkage::ExternWeak;
    match operation(m, pointer) {
        Some((Op::Gep { .. }, flags)) => {
            flags.contains(Flags::INBOUNDS) && m.operands(pointer)[0].as_global().is_some_and(exists)
        }
        _ => pointer.as_global().is_some_and(|global| {
            exists(global)
                && !matches!(m[global].kind, GlobalKind::Alias)
                && m.types.addr_space(m[global].ty) == Some(0)
        }),
    }
}

/// Not symmetric: ask both ways.
fn are_distinct(m: &mut Module, left: Value, right: Value) -> bool {
    let function_of_label = |m: &Module, value: Value| match m.constant(value)? {
        Constant::BlockAddress => m.function_of(*m.operands(value).last()?),
        _ => None,
    };
    if let Some(function) = function_of_label(m, left) {
        // Two blocks of one function may be merged.
        let elsewhere = function_of_label(m, right).is_some_and(|other| other != function);
        return elsewhere || m.is_null(right) || right.as_global().is_some();
    }
    match (start_of_global(m, left), start_of_global(m, right)) {
        (Some(a), Some(b)) => a != b && has_own_address(m, a) && has_own_address(m, b),
        _ => m.is_null(right) && is_above_null(m, left),
    }
}

fn start_of_global(m: &Module, pointer: Value) -> Option<Global> {
    match (operation(m, pointer), m.operands(pointer)) {
        (Some((Op::Gep { .. }, _)), [base, indices @ ..]) if indices.iter().all(|&i| m.is_null(i)) => base.as_global(),
        _ => pointer.as_global(),
    }
}

/// Whether no other global can be at the same address.
fn has_own_address(m: &mut Module, global: Global) -> bool {
    let ty = m[global].value_type;
    let may_be_merged = is_interposable(m, global) || m[global].symbol.unnamed_addr == Some(UnnamedAddr::Global);
    match m[global].kind {
        _ if may_be_merged => false,
        GlobalKind::Alias => false,
        GlobalKind::Variable(_) => m.type_layout(ty).is_some_and(|layout| layout.bits > 0),
        _ => true,
    }
}
