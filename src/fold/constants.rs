//! Questions about constants and globals, and the lane-by-lane plumbing that all folds of vectors share.

use smallvec::SmallVec;

use super::expr::extract_element;
use crate::ir::attributes::AttrKind;
use crate::ir::{CastOp, Constant, Flags, Global, Linkage, Module, Op, Type, TypeData, Value};
use crate::num::{Float, Int};

/// How many operations deep LLVM's analyses of a value go.
pub(super) const ANALYSIS_DEPTH: u32 = 6;

pub(super) type Values = SmallVec<[Value; 4]>;

/// An instruction or a constant expression, with its flags.
pub(super) fn operation(m: &Module, value: Value) -> Option<(Op, Flags)> {
    match (value.as_inst(), m.constant(value)) {
        (Some(inst), _) => Some((m[inst].op, m[inst].flags)),
        (_, Some(Constant::Expr(expr))) => Some((expr.op, expr.flags)),
        _ => None,
    }
}

/// The operands of `value`, if it is the operation `op`.
pub(super) fn operands_of<const N: usize>(m: &Module, value: Value, op: Op) -> Option<[Value; N]> {
    operation(m, value).filter(|found| found.0 == op).and_then(|_| m.operands(value).try_into().ok())
}

pub(super) fn is_expr(m: &Module, value: Value) -> bool {
    matches!(m.constant(value), Some(Constant::Expr(_)))
}

/// The width of an integer, or of each lane of a vector of them; 0 for other types.
pub(super) fn int_width(m: &Module, ty: Type) -> u32 {
    m.types.int_width(m.types.scalar(ty)).unwrap_or(0)
}

/// `int` as a constant of type `ty`, in every lane if that is a vector.
pub fn int_const(m: &mut Module, ty: Type, int: Int) -> Value {
    let scalar = m.const_int(int);
    m.const_splat(ty, scalar)
}

pub(super) fn float_const(m: &mut Module, ty: Type, float: Float) -> Value {
    let scalar = m.const_float(float);
    m.const_splat(ty, scalar)
}

/// For integers, floats, and vectors of them.
pub(super) fn all_ones(m: &mut Module, ty: Type) -> Option<Value> {
    let scalar = m.types.scalar(ty);
    Some(match m.types.float_kind(scalar) {
        Some(kind) => float_const(m, ty, Float::from_bits(kind, u128::MAX >> (128 - kind.bits()))),
        None if let Some(width) = m.types.byte_width(scalar) => {
            let byte = m.const_byte(Int::all_ones(width));
            m.const_splat(ty, byte)
        }
        None => int_const(m, ty, Int::all_ones(m.types.int_width(scalar)?)),
    })
}

pub(super) fn is_all_ones(m: &mut Module, value: Value) -> bool {
    let is_ones = |m: &Module, scalar| bits_of(m, scalar).is_some_and(|bits| bits.is_all_ones());
    // Each load from a vector asks this, so its first lane spares a look at all others.
    if m.types.is_vector(m.type_of(value)) && m.const_member(value, 0).is_some_and(|first| !is_ones(m, first)) {
        return false;
    }
    let scalar = splat_value(m, value).unwrap_or(value);
    is_ones(m, scalar)
}

/// The bits of an integer, a byte or a float.
pub(super) fn bits_of(m: &Module, value: Value) -> Option<Int> {
    match m.constant(value)? {
        Constant::Int(bits) | Constant::Byte(bits) => Some(bits.clone()),
        Constant::Float(float) => Some(float.to_bits()),
        _ => None,
    }
}

/// The integer, the byte or the float of type `ty` that has these bits.
pub(super) fn with_bits(m: &mut Module, ty: Type, bits: Int) -> Option<Value> {
    match m[ty] {
        TypeData::Int(_) => Some(m.const_int(bits)),
        TypeData::Byte(_) => Some(m.const_byte(bits)),
        TypeData::Float(kind) => Some(m.const_float(Float::from_bits(kind, bits.low_u128()))),
        _ => None,
    }
}

/// The one value in all lanes of a constant vector. A vector that is `undef` as a whole has none.
pub(super) fn splat_value(m: &mut Module, vector: Value) -> Option<Value> {
    let ty = m.type_of(vector);
    m.types.lanes(ty)?;
    let uniform = match *m.constant(vector)? {
        Constant::Zero | Constant::Poison | Constant::FloatSplat(_) => true,
        Constant::Data(data) => all_equal(m.data_elements(ty, data)),
        Constant::Aggregate => all_equal(m.operands(vector).iter()),
        _ => return broadcast_value(m, vector),
    };
    if uniform { m.const_member(vector, 0) } else { None }
}

fn all_equal<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    let first = items.next();
    items.all(|item| Some(item) == first)
}

/// A scalable splat is spelled as an insertion into lane 0, shuffled to all lanes.
fn broadcast_value(m: &Module, vector: Value) -> Option<Value> {
    let (Op::ShuffleVector { mask }, _) = operation(m, vector)? else { return None };
    let [first, second, ..] = *m.operands(vector) else { return None };
    let [into, element, lane] = operands_of(m, first, Op::InsertElement)?;
    (m.is_null(mask) && m.is_undef(second) && m.is_undef(into) && m.is_null(lane)).then_some(element)
}

/// The integer that a constant is, or has in all lanes.
pub(super) fn uniform_int(m: &mut Module, value: Value) -> Option<Int> {
    let scalar = splat_value(m, value).unwrap_or(value);
    m.as_int(scalar).cloned()
}

/// The lanes of a constant vector of fixed length, unless it is an expression.
pub(super) fn members(m: &mut Module, vector: Value) -> Option<Vec<Value>> {
    (0..fixed_lanes(m, m.type_of(vector))?).map(|lane| m.const_member(vector, lane.into())).collect()
}

pub(super) fn fixed_lanes(m: &Module, ty: Type) -> Option<u32> {
    m.types.lanes(ty).filter(|&(_, scalable)| !scalable).map(|(len, _)| len)
}

/// Whether a constant passes `test`: a scalar itself, a vector in every lane that is not poison, and in one at least.
pub(super) fn matches(m: &mut Module, value: Value, test: impl Fn(&Constant) -> bool) -> bool {
    if !value.is_constant() {
        return false;
    }
    let lanes = match splat_value(m, value) {
        Some(splat) => vec![splat],
        None => members(m, value).unwrap_or_else(|| vec![value]),
    };
    let mut defined = lanes.into_iter().filter(|&lane| !m.is_poison(lane)).peekable();
    defined.peek().is_some() && defined.all(|lane| m.constant(lane).is_some_and(&test))
}

/// Folds vectors into one of type `ty`: once if all are splats, or else lane by lane.
pub(super) fn map_lanes(
    m: &mut Module,
    ty: Type,
    vectors: &[Value],
    mut fold: impl FnMut(&mut Module, &[Value]) -> Option<Value>,
) -> Option<Value> {
    if let Some(splats) = vectors.iter().map(|&vector| splat_value(m, vector)).collect::<Option<Values>>() {
        let folded = fold(m, &splats)?;
        return Some(m.const_splat(ty, folded));
    }
    let lanes = (0..fixed_lanes(m, ty)?).map(|lane| {
        let operands: Values = vectors.iter().map(|&vector| lane_of(m, vector, lane)).collect();
        fold(m, &operands)
    });
    let lanes = lanes.collect::<Option<Vec<_>>>()?;
    Some(m.const_aggregate(ty, &lanes))
}

/// A lane of any constant vector, as an expression if need be.
pub(super) fn lane_of(m: &mut Module, vector: Value, lane: u32) -> Value {
    let index = m.const_int(Int::new(32, lane.into()));
    extract_element(m, vector, index)
}

/// Whether address 0 is valid memory, in `function` or in general.
pub fn null_is_defined(m: &Module, function: Option<Global>, addr_space: u32) -> bool {
    let says_so = |function| m.has_fn_attr(function, AttrKind::NullPointerIsValid);
    addr_space != 0 || function.is_some_and(says_so)
}

/// Whether the linker or the loader may put another definition in the global's place.
pub fn is_interposable(m: &Module, global: Global) -> bool {
    let symbol = &m[global].symbol;
    matches!(symbol.linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common | Linkage::ExternWeak)
        || !symbol.dso_local && has_semantic_interposition(m)
        || m[global].as_function().is_some_and(|function| !function.blocks.is_empty())
            && m.has_fn_attr(global, AttrKind::NoIpa)
}

fn has_semantic_interposition(m: &Module) -> bool {
    let flags = m.find_named_metadata(b"llvm.module.flags").map_or(&[][..], |flags| &flags.nodes);
    flags.iter().any(|&flag| match *m.metadata.operands(flag) {
        [_, Some(key), Some(value)] => {
            m.metadata.as_string(key).is_some_and(|key| m[key] == *b"SemanticInterposition")
                && m.metadata.as_value(value).is_some_and(|value| !m.is_null(value))
        }
        _ => false,
    })
}

/// Whether `freeze` leaves the constant as it is. LLVM does not look into arrays, aliases or deep expressions.
pub fn is_guaranteed_not_undef_or_poison(m: &Module, constant: Value) -> bool {
    is_well_defined(m, constant, ANALYSIS_DEPTH)
}

fn is_well_defined(m: &Module, value: Value, depth: u32) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return false };
    let Some(constant) = m.constant(value) else {
        return value
            .as_global()
            .is_some_and(|global| m[global].as_variable().is_some() || m[global].as_function().is_some());
    };
    let (operands, is_vector) = (m.operands(value), m.types.is_vector(m.type_of(value)));
    match constant {
        Constant::Int(_) | Constant::Float(_) | Constant::FloatSplat(_) | Constant::Null => true,
        Constant::Zero | Constant::Data(_) => is_vector,
        Constant::Aggregate => is_vector && operands.iter().all(|&lane| !m.is_undef(lane) && !is_expr(m, lane)),
        Constant::Expr(expr) => {
            let defined = |operands: &[Value]| operands.iter().all(|&operand| is_well_defined(m, operand, depth));
            match expr.op {
                Op::Gep { .. } if operands[1..].iter().all(|&index| m.is_null(index)) => defined(&operands[..1]),
                Op::Gep { .. } | Op::Binary(_) | Op::Cast(_) => {
                    let may_be_poison = !expr.flags.is_empty() || expr.in_range.is_some();
                    !may_be_poison && expr.op != Op::Cast(CastOp::AddrSpaceCast) && defined(operands)
                }
                _ => broadcast_value(m, value).is_some_and(|lane| m.constant(lane).is_some_and(Constant::is_plain)),
            }
        }
        _ => false,
    }
}
