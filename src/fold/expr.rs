//! Makes constant expressions. LLVM never holds one that it can fold without knowing the target, so whoever reads
//! IR has to fold in the same way. The operations on vectors and `getelementptr` are here; the others have files.

use super::constants::{Values, fixed_lanes, lane_of, operands_of, operation, splat_value};
use super::{binary, cast};
use crate::ir::{Constant, Dialect, Expr, Flags, Module, Op, Type, Value};

/// How deep a fold looks into an expression.
pub(super) const MAX_DEPTH: u32 = 64;

/// The constant that `expr` of `operands` is. The operands must fit the operation, and `ty` must be its type.
pub fn expr(m: &mut Module, ty: Type, expr: Expr, operands: &[Value]) -> Value {
    let folded = match (expr.op, operands) {
        (Op::Gep { source }, [_, ..]) => return gep(m, ty, source, expr, operands),
        (Op::Cast(op), &[value]) => cast::fold(m, op, value, ty),
        (Op::Binary(op), &[left, right]) => binary::fold(m, op, left, right),
        (Op::ExtractElement, &[vector, index]) => Some(extract_element(m, vector, index)),
        (Op::InsertElement, &[vector, element, index]) => insert_element(m, vector, element, index),
        (Op::ShuffleVector { mask }, &[first, second, ..]) => shuffle(m, ty, [first, second], mask),
        _ => None,
    };
    folded.unwrap_or_else(|| m.intern_constant(ty, Constant::Expr(expr), operands))
}

/// An expression without flags, as it is.
pub(super) fn unfolded(m: &mut Module, ty: Type, op: Op, operands: &[Value]) -> Value {
    m.intern_constant(ty, Constant::Expr(Expr::new(op, Flags::empty())), operands)
}

fn gep(m: &mut Module, ty: Type, source: Type, expr: Expr, operands: &[Value]) -> Value {
    let (base, indices) = (operands[0], &operands[1..]);
    if m.is_undef(base) {
        return if m.is_poison(base) { m.const_poison(ty) } else { m.const_undef(ty) };
    }
    let goes_nowhere = indices.iter().all(|&index| m.is_null(index) || m.is_undef(index));
    let keeps_type = m.types.scalar(ty) == m.types.scalar(m.type_of(base));
    if indices.is_empty() || goes_nowhere && keeps_type && expr.in_range.is_none() {
        return if m.type_of(base) == ty { base } else { m.const_splat(ty, base) };
    }
    if !m.types.is_vector(ty) || m.dialect == Dialect::Llvm39 {
        return m.intern_constant(ty, Constant::Expr(expr), operands);
    }
    // In the vector form, a field's number is a scalar and every other index is a vector.
    let mut operands = Values::from_slice(operands);
    let mut within = None;
    for index in &mut operands[1..] {
        if within.is_some_and(|within| m.types.is_struct(within)) {
            *index = splat_value(m, *index).unwrap_or(*index);
        } else if !m.types.is_vector(m.type_of(*index)) {
            let spread = m.types.shaped_like(ty, m.type_of(*index));
            *index = m.const_splat(spread, *index);
        }
        within = within.map_or(Some(source), |within| m.types.member(within, m.field_number(*index).unwrap_or(0)));
    }
    m.intern_constant(ty, Constant::Expr(expr), &operands)
}

pub(super) fn extract_element(m: &mut Module, mut vector: Value, index: Value) -> Value {
    let ty = m.types.scalar(m.type_of(vector));
    let (len, scalable) = m.types.lanes(m.type_of(vector)).unwrap_or_default();
    let lane = m.as_int(index).map(|lane| lane.limited(u32::MAX));
    while let Some(([into, element, at], lane)) = operands_of(m, vector, Op::InsertElement).zip(lane) {
        match m.as_int(at) {
            Some(at) if at.limited(u32::MAX) == lane => return element,
            Some(_) => vector = into,
            None => break,
        }
    }
    if m.is_poison(vector) || m.is_undef(index) {
        return m.const_poison(ty);
    }
    let folded = match lane {
        _ if m.is_undef(vector) => Some(m.const_undef(ty)),
        Some(lane) if lane >= len && !scalable => Some(m.const_poison(ty)),
        Some(_) if matches!(operation(m, vector), Some((Op::Gep { .. }, _))) => lane_of_gep(m, ty, vector, index),
        Some(lane) if lane < len => m.const_member(vector, lane.into()).or_else(|| splat_value(m, vector)),
        _ => None,
    };
    folded.unwrap_or_else(|| unfolded(m, ty, Op::ExtractElement, &[vector, index]))
}

fn lane_of_gep(m: &mut Module, ty: Type, vector: Value, index: Value) -> Option<Value> {
    let Constant::Expr(form) = m.constant(vector)?.clone() else { return None };
    let mut operands = Values::from_slice(m.operands(vector));
    for operand in &mut operands {
        if m.types.is_vector(m.type_of(*operand)) {
            *operand = extract_element(m, *operand, index);
        }
    }
    Some(expr(m, ty, form, &operands))
}

fn insert_element(m: &mut Module, vector: Value, element: Value, index: Value) -> Option<Value> {
    let ty = m.type_of(vector);
    if m.is_undef(index) {
        return Some(m.const_poison(ty));
    }
    if m.is_null(vector) && m.is_null(element) {
        return Some(vector);
    }
    let (at, len) = (m.as_int(index)?.limited(u32::MAX), fixed_lanes(m, ty)?);
    if at >= len {
        return Some(m.const_poison(ty));
    }
    let lanes: Vec<_> = (0..len).map(|lane| if lane == at { element } else { lane_of(m, vector, lane) }).collect();
    Some(m.const_aggregate(ty, &lanes))
}

fn shuffle(m: &mut Module, ty: Type, sources: [Value; 2], mask: Value) -> Option<Value> {
    if m.is_undef(mask) {
        return Some(m.const_poison(ty));
    }
    if m.is_null(mask) {
        let first = lane_of(m, sources[0], 0);
        if m.is_null(first) || m.is_undef(first) {
            return Some(m.const_splat(ty, first));
        }
    }
    let source_len = fixed_lanes(m, m.type_of(sources[0]))?;
    let lanes = (0..fixed_lanes(m, ty)?).map(|lane| {
        let choice = m.const_member(mask, lane.into())?;
        Some(match m.as_int(choice).map(|choice| choice.limited(u32::MAX)) {
            Some(at) if at / source_len < 2 => lane_of(m, sources[(at / source_len) as usize], at % source_len),
            _ => m.const_undef(m.types.scalar(ty)),
        })
    });
    let lanes = lanes.collect::<Option<Vec<_>>>()?;
    Some(m.const_aggregate(ty, &lanes))
}
