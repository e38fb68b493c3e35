//! Casts and binary operators once more, now with the data layout: pointer widths, alignments and byte order.

use super::address::{self, Through, clear_low_bits, offset_from_global, strip_offsets};
use super::cast::{build as build_cast, join_with_inner_cast};
use super::constants::{
    Values, bits_of, fixed_lanes, int_const, int_width, is_expr, members, operands_of, operation, with_bits,
};
use super::expr::expr;
use super::known::known_bits;
use super::{binary, load};
use crate::ir::{BinaryOp, CastOp, Constant, Feature, Module, Op, Type, Value};
use crate::num::Int;

/// Folds an expression again, from its leaves up.
pub(super) fn refold(m: &mut Module, value: Value, depth: u32) -> Value {
    let ty = m.type_of(value);
    let form = match m.constant(value) {
        _ if depth == 0 => return value,
        Some(Constant::Expr(form)) => Some(form.clone()),
        Some(Constant::Aggregate) if m.types.is_vector(ty) => None,
        _ => return value,
    };
    let mut operands = Values::from_slice(m.operands(value));
    // Expressions share their parts, so the depth is shared too: that bounds the work.
    let share = (depth - 1) / operands.iter().filter(|&&operand| is_expr(m, operand)).count().clamp(1, 2) as u32;
    operands.iter_mut().for_each(|operand| *operand = refold(m, *operand, share));
    let Some(form) = form else { return m.const_aggregate(ty, &operands) };
    let folded = match form.op {
        Op::Binary(op) => binary(m, op, operands[0], operands[1]),
        Op::Cast(op) => cast(m, op, operands[0], ty),
        Op::Gep { .. } => address::gep(m, ty, form, &operands),
        _ => Some(expr(m, ty, form, &operands)),
    };
    folded.unwrap_or(value)
}

pub(super) fn binary(m: &mut Module, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let symbolic = match op {
        _ if !is_expr(m, left) && !is_expr(m, right) => None,
        BinaryOp::And => masked_address(m, left, right),
        BinaryOp::Sub => address_difference(m, left, right),
        _ => None,
    };
    symbolic.or_else(|| binary::build(m, op, left, right))
}

/// Alignment makes an address's low bits known, so a mask may change nothing, or leave a number.
fn masked_address(m: &mut Module, left: Value, right: Value) -> Option<Value> {
    let ty = m.type_of(left);
    let (a, b) = (known_bits(m, left), known_bits(m, right));
    if a.zeros.or(&b.ones).is_all_ones() {
        return Some(left);
    }
    if b.zeros.or(&a.ones).is_all_ones() {
        return Some(right);
    }
    if let Some(result) = a.and(&b).constant() {
        return Some(int_const(m, ty, result));
    }
    let (address, mask) = if is_expr(m, left) { (left, right) } else { (right, left) };
    (m.as_int(mask)?.active_bits() <= clear_low_bits(m, address)).then(|| m.const_null(ty))
}

fn address_difference(m: &mut Module, left: Value, right: Value) -> Option<Value> {
    let ty = m.type_of(left);
    let width = int_width(m, ty);
    let (left, right) = (offset_from_global(m, left)?, offset_from_global(m, right)?);
    (left.0 == right.0).then(|| int_const(m, ty, left.1.zext(width).sub(&right.1.zext(width))))
}

pub(super) fn cast(m: &mut Module, op: CastOp, value: Value, ty: Type) -> Option<Value> {
    let (op, value) = join_with_inner_cast(m, op, value, ty).unwrap_or((op, value));
    match op {
        CastOp::BitCast => return reinterpret(m, value, ty).or_else(|| build_cast(m, op, value, ty)),
        CastOp::PtrToInt | CastOp::PtrToAddr => {
            if let Some([number]) = operands_of(m, value, Op::Cast(CastOp::IntToPtr))
                && m.type_of(number) == ty
                && int_width(m, ty) <= m.pointer_layout(m.type_of(value)).bits
            {
                return cast(m, CastOp::BitCast, number, ty);
            }
            if let Some(address) = address_as_integer(m, op, value) {
                return resize(m, address, ty, CastOp::ZExt);
            }
        }
        CastOp::IntToPtr => {
            let lossless = int_width(m, m.type_of(value)) >= m.pointer_layout(ty).bits;
            if let Some([pointer]) = operands_of(m, value, Op::Cast(CastOp::PtrToInt))
                && lossless
                && m.type_of(pointer) == ty
            {
                return cast(m, CastOp::BitCast, pointer, ty);
            }
        }
        _ => {}
    }
    build_cast(m, op, value, ty)
}

/// Truncates an integer to `ty`, or extends it with `extend`.
pub(super) fn resize(m: &mut Module, value: Value, ty: Type, extend: CastOp) -> Option<Value> {
    if m.type_of(value) == ty {
        return Some(value);
    }
    let narrows = int_width(m, ty) < int_width(m, m.type_of(value));
    cast(m, if narrows { CastOp::Trunc } else { extend }, value, ty)
}

/// The integer, or the vector of them, that is as wide as a pointer of type `ty`.
pub(super) fn pointer_sized(m: &mut Module, ty: Type) -> Type {
    let int = m.types.int(m.pointer_layout(ty).bits);
    m.types.shaped_like(ty, int)
}

/// A pointer that was made from integers, as an integer again.
fn address_as_integer(m: &mut Module, op: CastOp, pointer: Value) -> Option<Value> {
    let ty = m.type_of(pointer);
    match operation(m, pointer)?.0 {
        Op::Cast(CastOp::IntToPtr) => {
            let (number, sized) = (m.operands(pointer)[0], pointer_sized(m, ty));
            resize(m, number, sized, CastOp::ZExt)
        }
        Op::Gep { .. } if m.types.is_ptr(ty) => {
            let (base, offset) = strip_offsets(m, pointer, Through::AnyGep);
            if m.is_null(base) {
                return Some(m.const_int(offset));
            }
            // `getelementptr i8, BASE, (sub 0, X)` is how a subtraction from a pointer is spelled.
            let [base, index] = operands_of(m, pointer, Op::Gep { source: Type::I8 })?;
            let [zero, subtrahend] = operands_of(m, index, Op::Binary(BinaryOp::Sub))?;
            (m.is_null(zero) && int_width(m, m.type_of(index)) == offset.width()).then_some(())?;
            let base = build_cast(m, op, base, m.type_of(index))?;
            binary::build(m, BinaryOp::Sub, base, subtrahend)
        }
        _ => None,
    }
}

/// A `bitcast` that moves bits between lanes. An `undef` lane counts as zero, unless it fills whole new lanes.
fn reinterpret(m: &mut Module, value: Value, ty: Type) -> Option<Value> {
    if let Some(uniform) = load::from_uniform(m, value, ty) {
        return Some(uniform);
    }
    let from = m.type_of(value);
    let count = |ty| if m.types.is_vector(ty) { fixed_lanes(m, ty) } else { Some(1) };
    let (old_count, new_count) = (count(from)?, count(ty)?);
    if m.types.is_vector(from) && m.types.byte_width(ty).is_some() {
        return None;
    }
    if old_count == new_count && (m.types.is_vector(ty) || !m.types.is_vector(from)) {
        return None;
    }
    let mut old = if m.types.is_vector(from) { members(m, value)? } else { vec![value] };
    let lane_type = m.types.scalar(ty);
    let new_width = u32::try_from(m.types.primitive_bits(lane_type)?).ok()?;
    let old_width = u32::try_from(m.types.primitive_bits(m.types.scalar(from))?).ok()?;
    if m.layout.big_endian {
        old.reverse();
    }
    let defined_bits = |&lane: &Value| if m.is_undef(lane) { Some(None) } else { bits_of(m, lane).map(Some) };
    let bits = old.iter().map(defined_bits).collect::<Option<Vec<_>>>()?;
    let mut new = Vec::with_capacity(new_count as usize);
    for start in (0..u64::from(new_count)).map(|lane| lane * u64::from(new_width)) {
        let [first, last] = [start, start + u64::from(new_width) - 1].map(|bit| (bit / u64::from(old_width)) as usize);
        let sources = &old[first..=last];
        let poisoned = sources.iter().filter(|&&lane| m.is_poison(lane)).count();
        let is_undefined = m.types.is_vector(ty) && sources.iter().all(|&lane| m.is_undef(lane));
        let holds_bytes = |ty| m.types.byte_width(m.types.scalar(ty)).is_some();
        new.push(match m.has(Feature::BitcastsKeepPoisonLanes) {
            true if poisoned == sources.len() => m.const_poison(lane_type),
            // A byte keeps its poison bit by bit, which no constant can say, and an integer made of one is all poison.
            true if poisoned > 0 && holds_bytes(ty) => return None,
            true if poisoned > 0 && holds_bytes(from) => m.const_poison(lane_type),
            true if poisoned > 0 && is_undefined => m.const_poison(lane_type),
            true if is_undefined => m.const_undef(lane_type),
            false if new_count > old_count && m.is_undef(sources[0]) => m.const_undef(lane_type),
            _ => with_bits(m, lane_type, extract_bits(&bits, old_width, start, new_width))?,
        });
    }
    if m.layout.big_endian {
        new.reverse();
    }
    Some(if m.types.is_vector(ty) { m.const_aggregate(ty, &new) } else { new[0] })
}

/// `width` bits from bit `start` on, of lanes laid end to end with the first lowest.
fn extract_bits(lanes: &[Option<Int>], lane_width: u32, start: u64, width: u32) -> Int {
    let mut words = vec![0; width.div_ceil(64) as usize];
    for bit in 0..u64::from(width) {
        let (lane, within) = ((start + bit) / u64::from(lane_width), (start + bit) % u64::from(lane_width));
        let is_set = lanes[lane as usize].as_ref().is_some_and(|lane| lane.bit(within as u32));
        words[(bit / 64) as usize] |= u64::from(is_set) << (bit % 64);
    }
    Int::from_words(width, &words)
}
