//! Casts of constants, as far as they can be folded without the data layout.

use super::constants::{all_ones, bits_of, int_width, is_all_ones, map_lanes, operation, with_bits};
use super::expr::unfolded;
use crate::ir::CastOp::{self, *};
use crate::ir::{Feature, Module, Op, Type, TypeData, Value};
use crate::num::{Float, FloatKind, Sign};

/// Folds the cast, or else makes an expression of it if LLVM has one for `op`.
pub(super) fn build(m: &mut Module, op: CastOp, value: Value, ty: Type) -> Option<Value> {
    let has_expr = matches!(op, Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast);
    fold(m, op, value, ty).or_else(|| has_expr.then(|| unfolded(m, ty, Op::Cast(op), &[value])))
}

pub(super) fn fold(m: &mut Module, op: CastOp, value: Value, ty: Type) -> Option<Value> {
    let from = m.type_of(value);
    if from == ty {
        return Some(value);
    }
    if m.is_poison(value) {
        return Some(m.const_poison(ty));
    }
    if m.is_undef(value) {
        // These cannot give every value of their type, so `undef` is taken to be zero.
        return Some(if matches!(op, ZExt | SExt | UiToFp | SiToFp) { m.const_null(ty) } else { m.const_undef(ty) });
    }
    if m.is_null(value) && op != AddrSpaceCast && m[ty] != TypeData::X86Amx {
        return Some(m.const_null(ty));
    }
    if let Some((joined, inner)) = join_with_inner_cast(m, op, value, ty) {
        return build(m, joined, inner, ty);
    }
    if m.types.is_vector(ty) && m.types.lanes(ty) == m.types.lanes(from) {
        let lane_type = m.types.scalar(ty);
        return map_lanes(m, ty, &[value], |m, lane| build(m, op, lane[0], lane_type));
    }
    if op == BitCast { bitcast(m, value, ty) } else { convert(m, op, value, ty) }
}

/// If `value` is itself a cast, the one cast that does the work of both, and its operand.
pub(super) fn join_with_inner_cast(m: &Module, outer: CastOp, value: Value, ty: Type) -> Option<(CastOp, Value)> {
    let (Op::Cast(inner), _) = operation(m, value)? else { return None };
    let source = m.operands(value)[0];
    let (from, middle) = (m.type_of(source), m.type_of(value));
    let space = |ty| m.types.addr_space(m.types.scalar(ty));
    let same_shape = m.types.lanes(from) == m.types.lanes(middle) && m.types.lanes(middle) == m.types.lanes(ty);
    let joined = match (inner, outer) {
        (BitCast, BitCast) => BitCast,
        _ if !same_shape => return None,
        (Trunc | PtrToInt, Trunc) | (IntToPtr | AddrSpaceCast, BitCast) => inner,
        (Trunc | PtrToInt | PtrToAddr, BitCast) if m.types.is_int(ty) => inner,
        (BitCast, PtrToInt | PtrToAddr | AddrSpaceCast) => outer,
        (AddrSpaceCast, AddrSpaceCast) if space(from) == space(ty) => BitCast,
        (AddrSpaceCast, AddrSpaceCast) => AddrSpaceCast,
        _ => return None,
    };
    Some((joined, source))
}

fn convert(m: &mut Module, op: CastOp, value: Value, ty: Type) -> Option<Value> {
    let (width, sign) = (int_width(m, ty), Sign::of(matches!(op, FpToSi | SiToFp)));
    Some(match op {
        Trunc | ZExt => m.const_int(m.as_int(value)?.zext(width)),
        SExt => m.const_int(m.as_int(value)?.sext(width)),
        FpTrunc | FpExt => m.const_float(m.as_float(value)?.convert(m.types.float_kind(ty)?)),
        UiToFp | SiToFp => m.const_float(Float::from_int(m.types.float_kind(ty)?, m.as_int(value)?, sign)),
        FpToUi | FpToSi => match m.as_float(value)?.to_int(width, sign) {
            Some(int) => m.const_int(int),
            None => m.const_poison(ty),
        },
        _ => return None,
    })
}

/// Which lane a bit lands in depends on the byte order, as does the order of a `ppc_fp128`'s halves.
fn bitcast(m: &mut Module, value: Value, ty: Type) -> Option<Value> {
    if is_all_ones(m, value) {
        return all_ones(m, ty);
    }
    let float = m.as_float(value);
    let bits = bits_of(m, value)?;
    if m.types.is_vector(ty) {
        let one_lane = m.types.vector(m.type_of(value), 1, false);
        let vector = m.const_splat(one_lane, value);
        return build(m, BitCast, vector, ty);
    }
    match (float.map(|float| float.kind), m.types.float_kind(ty)) {
        (Some(_), Some(_)) if !m.has(Feature::FoldsFloatToFloatBitcasts) => None,
        (Some(FloatKind::PpcFp128), None) | (None, Some(FloatKind::PpcFp128)) => None,
        _ => with_bits(m, ty, bits),
    }
}
