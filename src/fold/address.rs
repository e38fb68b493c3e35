//! Constant addresses. With the layout known, every `getelementptr` comes down to a base and a number of bytes.

use super::constants::{Values, int_width, is_interposable, operands_of, operation, uniform_int};
use super::expr::{MAX_DEPTH, expr};
use super::{cast, target};
use crate::ir::{
    Align, BinaryOp, CastOp, Constant, Expr, Flags, FunctionAlign, Global, GlobalKind, Linkage, Module, Op, Type, Value,
};
use crate::num::{Int, Range};

/// Folds a `getelementptr` to LLVM's canonical form, `getelementptr i8` with one index.
pub(super) fn gep(m: &mut Module, ty: Type, form: Expr, operands: &[Value]) -> Option<Value> {
    let Op::Gep { source } = form.op else { return None };
    if m.type_layout(source)?.scalable {
        return None;
    }
    if let Some(resized) = with_index_width(m, ty, source, operands) {
        let made = expr(m, ty, form, &resized);
        return Some(target::refold(m, made, MAX_DEPTH));
    }
    let is_scalar = m.types.is_ptr(ty) && operands[1..].iter().all(|&index| m.as_int(index).is_some());
    match indexed_offset(m, ty, source, &operands[1..]).filter(|_| is_scalar) {
        Some(offset) => Some(canonical(m, operands[0], offset, &form)),
        None => Some(expr(m, ty, form, operands)),
    }
}

/// The operands with every index but the fields' numbers cast to the pointer's index width, if that changes any.
fn with_index_width(m: &mut Module, ty: Type, source: Type, operands: &[Value]) -> Option<Values> {
    let index_type = m.types.int(m.pointer_layout(ty).index_bits);
    let mut resized = Values::from_slice(operands);
    let mut within = None;
    for index in &mut resized[1..] {
        let field = m.field_number(*index).unwrap_or(0);
        if !within.is_some_and(|within| m.types.is_struct(within)) {
            let wanted = m.types.shaped_like(m.type_of(*index), index_type);
            *index = target::resize(m, *index, wanted, CastOp::SExt)?;
        }
        within = within.map_or(Some(source), |within| m.types.member(within, field));
    }
    (*resized != *operands).then_some(resized)
}

fn canonical(m: &mut Module, mut base: Value, mut offset: Int, form: &Expr) -> Value {
    let (ty, width) = (m.type_of(base), offset.width());
    let in_range =
        |form: &Expr| form.in_range.as_deref().map(|(low, high)| Range::new(low.sext(width), high.sext(width)));
    let (mut flags, mut bounds, mut overflowed) = (form.flags, in_range(form), false);
    while let Some(Constant::Expr(inner @ Expr { op: Op::Gep { .. }, .. })) = m.constant(base).cloned() {
        flags &= inner.flags;
        let Some(step) = gep_offset(m, base) else { break };
        if let Some(inner) = in_range(&inner).map(|inner| inner.offset(&offset.neg())) {
            bounds = Some(bounds.map_or(inner.clone(), |outer| outer.intersect(&inner)));
        }
        (offset, overflowed) = offset.sadd_ov(&step);
        base = m.operands(base)[0];
    }
    if overflowed && !flags.contains(Flags::INBOUNDS) {
        flags.remove(Flags::NUSW);
    }
    if let Some(address) = literal_address(m, base, &offset) {
        return address;
    }
    if !offset.is_negative() {
        if variable_size(m, base).is_some_and(|size| size > 0 && offset.to_u64().is_some_and(|at| at <= size)) {
            flags |= Flags::INBOUNDS | Flags::NUSW;
        }
        flags.set(Flags::NUW, flags.intersects(Flags::NUW | Flags::NUSW));
    }
    let in_range = bounds.map(|bounds| Box::new((bounds.lower().clone(), bounds.upper().clone())));
    let offset = m.const_int(offset);
    expr(m, ty, Expr { op: Op::Gep { source: Type::I8 }, flags, in_range }, &[base, offset])
}

/// An offset from null or from a number is a number. It does not carry beyond the index width.
fn literal_address(m: &mut Module, base: Value, offset: &Int) -> Option<Value> {
    let ty = m.type_of(base);
    let pointer = m.pointer_layout(ty);
    let start = match operands_of(m, base, Op::Cast(CastOp::IntToPtr)) {
        _ if !pointer.is_made_from_integers() => return None,
        Some([number]) => Some(m.as_int(number)?.zext(pointer.bits)).filter(|start| !start.is_zero())?,
        None => m.is_null(base).then(|| Int::zero(pointer.bits))?,
    };
    let low = start.trunc(offset.width());
    let address = m.const_int(start.xor(&low.xor(&low.add(offset)).zext(pointer.bits)));
    cast::build(m, CastOp::IntToPtr, address, ty)
}

/// The bytes of a global variable that is sure to exist.
fn variable_size(m: &mut Module, base: Value) -> Option<u64> {
    let global =
        base.as_global().filter(|&g| m[g].as_variable().is_some() && m[g].symbol.linkage != Linkage::ExternWeak)?;
    Some(m.type_layout(m[global].value_type)?.store_size())
}

/// The bytes that a `getelementptr` adds, if all its indices are numbers.
pub(super) fn gep_offset(m: &mut Module, gep: Value) -> Option<Int> {
    let (Op::Gep { source }, _) = operation(m, gep)? else { return None };
    let indices = Values::from_slice(&m.operands(gep)[1..]);
    indexed_offset(m, m.type_of(gep), source, &indices)
}

fn indexed_offset(m: &mut Module, pointer: Type, source: Type, indices: &[Value]) -> Option<Int> {
    let width = m.pointer_layout(pointer).index_bits;
    let (mut offset, mut within) = (Int::zero(width), None);
    for &index in indices {
        let index = uniform_int(m, index)?;
        let field = index.limited(u32::MAX);
        let reached = within.map_or(Some(source), |within| m.types.member(within, field.into()))?;
        let layout = m.type_layout(reached).filter(|layout| !layout.scalable || index.is_zero())?;
        offset = offset.add(&match within {
            Some(outer) if m.types.is_struct(outer) => Int::new(width, *m.field_offsets(outer)?.get(field as usize)?),
            Some(outer) if m.types.is_vector(outer) => index.sext(width).mul(&Int::new(width, layout.store_size())),
            _ => index.sext(width).mul(&Int::new(width, layout.alloc_size())),
        });
        within = Some(reached);
    }
    Some(offset)
}

/// Which steps [`strip_offsets`] takes back.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Through {
    InBounds,
    AnyGep,
    /// Also `inttoptr (add (ptrtoint BASE), OFFSET)`.
    Integers,
}

/// Splits a pointer into a base and a constant offset.
pub(super) fn strip_offsets(m: &mut Module, mut pointer: Value, through: Through) -> (Value, Int) {
    let width = m.pointer_layout(m.type_of(pointer)).index_bits;
    let mut offset = Int::zero(width);
    for _ in 0..MAX_DEPTH {
        let step = match operation(m, pointer) {
            Some((Op::Gep { .. }, flags)) if through == Through::InBounds && !flags.contains(Flags::INBOUNDS) => None,
            Some((Op::Gep { .. }, _)) => gep_offset(m, pointer)
                .filter(|step| step.significant_bits() <= width)
                .map(|step| (m.operands(pointer)[0], step)),
            Some((Op::Cast(CastOp::IntToPtr), _)) if through == Through::Integers => {
                offset_as_integer(m, m.operands(pointer)[0]).filter(|(_, step)| step.width() == width)
            }
            _ => same_address(m, pointer).map(|inner| (inner, Int::zero(width))),
        };
        let Some((inner, step)) = step else { break };
        (pointer, offset) = (inner, offset.add(&step.sext(width)));
    }
    (pointer, offset)
}

fn offset_as_integer(m: &Module, sum: Value) -> Option<(Value, Int)> {
    let [address, offset] = operands_of(m, sum, Op::Binary(BinaryOp::Add))?;
    Some((operands_of::<1>(m, address, Op::Cast(CastOp::PtrToInt))?[0], m.as_int(offset)?.clone()))
}

/// What a pointer cast or a final alias stands for.
pub(super) fn same_address(m: &Module, pointer: Value) -> Option<Value> {
    let is_final_alias = |global: Global| matches!(m[global].kind, GlobalKind::Alias) && !is_interposable(m, global);
    let is_cast = matches!(operation(m, pointer), Some((Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast), _)));
    (is_cast || pointer.as_global().is_some_and(is_final_alias)).then(|| m.operands(pointer).first().copied())?
}

/// The object that a pointer points into, whatever the offset. LLVM takes ten steps at most.
pub(super) fn underlying_object(m: &Module, pointer: Value) -> Value {
    let inner = |&pointer: &Value| match operation(m, pointer) {
        Some((Op::Gep { .. }, _)) => Some(m.operands(pointer)[0]),
        _ => same_address(m, pointer),
    };
    std::iter::successors(Some(pointer), inner).take(11).last().unwrap_or(pointer)
}

/// An address, or the integer made of one, as a global and an offset. An alias counts as a global of its own.
pub(super) fn offset_from_global(m: &mut Module, mut value: Value) -> Option<(Global, Int)> {
    let mut steps = Vec::new();
    for _ in 0..MAX_DEPTH {
        if let Some(global) = value.as_global() {
            let zero = Int::zero(m.pointer_layout(m[global].ty).index_bits);
            return Some((global, steps.iter().fold(zero, |sum, step: &Int| sum.add(&step.sext(sum.width())))));
        }
        match m.constant(value)? {
            Constant::Expr(Expr { op: Op::Gep { .. }, .. }) => steps.push(gep_offset(m, value)?),
            Constant::Expr(Expr { op: Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::BitCast), .. }) => {}
            Constant::DsoLocalEquivalent => {}
            _ => return None,
        }
        value = m.operands(value)[0];
    }
    None
}

/// The alignment that a global's address is known to have.
pub(super) fn known_align(m: &mut Module, global: Global) -> Align {
    let (stated, ty) = (m[global].symbol.align, m[global].value_type);
    match (&m[global].kind, m.layout.function_align) {
        (GlobalKind::Function(_), Some(FunctionAlign::Fixed(align))) => align,
        (GlobalKind::Function(_), Some(FunctionAlign::AtLeast(align))) => align.max(stated.unwrap_or(align)),
        (GlobalKind::Variable(_), _) => stated.unwrap_or_else(|| {
            let linkage = m[global].symbol.linkage;
            let is_ours = !m[global].is_declaration()
                && (linkage.is_local() || matches!(linkage, Linkage::External | Linkage::Appending));
            // A large variable that this module defines is given 16 bytes.
            m.type_layout(ty).map_or(Align(0), |layout| match is_ours {
                true if layout.bits > 128 => layout.align.preferred.max(Align(4)),
                true => layout.align.preferred,
                false => layout.align.abi,
            })
        }),
        _ => Align(0),
    }
}

/// How many low bits of a global's address are zero. Where the layout is silent, LLVM takes two for a function.
pub(super) fn clear_low_bits(m: &mut Module, address: Value) -> u32 {
    let casts = [CastOp::PtrToInt, CastOp::PtrToAddr].into_iter();
    let pointer = casts.filter_map(|cast| operands_of(m, address, Op::Cast(cast))).next();
    let Some(global) = pointer.and_then(|[pointer]| pointer.as_global()) else { return 0 };
    let unstated = m[global].as_function().is_some() && m.layout.function_align.is_none();
    let align = if unstated { Align(2) } else { known_align(m, global) };
    int_width(m, m.type_of(address)).min(align.0.into())
}
