//! Loads from constant globals. A load that lines up with a member gives that member, so addresses survive it.
//! Any other is pieced together from the initializer's bytes.

use super::address::{Through, strip_offsets, underlying_object};
use super::constants::{all_ones, is_all_ones, is_interposable, operands_of};
use super::{cast, target};
use crate::ir::{CastOp, Constant, Feature, Module, Op, Type, TypeData, Value};
use crate::num::{FloatKind, Int};

/// LLVM pieces together no more bytes than this.
const MAX_BYTES: u64 = 32;
const MAX_BYTES_OF_WIDE_LOAD: u64 = 128;

pub(super) fn from_pointer(m: &mut Module, pointer: Value, ty: Type) -> Option<Value> {
    let object = underlying_object(m, pointer);
    let global = object.as_global()?;
    let variable = m[global].as_variable()?;
    let is_final = variable.constant && !variable.externally_initialized && !is_interposable(m, global);
    let contents = m.initializer(global).filter(|_| is_final)?;
    let (base, offset) = strip_offsets(m, pointer, Through::AnyGep);
    let at_offset = if base == object { from_offset(m, contents, offset.to_i64()?, ty) } else { None };
    at_offset.or_else(|| from_uniform(m, contents, ty))
}

fn from_offset(m: &mut Module, contents: Value, offset: i64, ty: Type) -> Option<Value> {
    let member = u64::try_from(offset).ok().and_then(|offset| member_at(m, contents, offset));
    if let Some(loaded) = member.and_then(|member| from_start(m, member, ty)) {
        return Some(loaded);
    }
    let layout = m.type_layout(m.type_of(contents))?;
    if !layout.scalable && offset >= layout.alloc_size() as i64 {
        return Some(m.const_poison(ty));
    }
    from_uniform(m, contents, ty).or_else(|| from_bytes(m, contents, offset, ty).filter(|_| !layout.scalable))
}

/// Memory that is the same throughout reads the same as any type.
pub(super) fn from_uniform(m: &mut Module, contents: Value, ty: Type) -> Option<Value> {
    if m.is_undef(contents) {
        return Some(if m.is_poison(contents) { m.const_poison(ty) } else { m.const_undef(ty) });
    }
    m.type_layout(m.type_of(contents)).filter(|layout| layout.bits % 8 == 0)?;
    if m.is_null(contents) && m[ty] != TypeData::X86Amx {
        return Some(m.const_null(ty));
    }
    if is_all_ones(m, contents) { all_ones(m, ty) } else { None }
}

/// The outermost member that starts at `offset`. Vectors are not entered.
fn member_at(m: &mut Module, mut value: Value, mut offset: u64) -> Option<Value> {
    if offset > 0 && !matches!(m.constant(value)?, Constant::Aggregate | Constant::Data(_)) {
        return None;
    }
    while offset > 0 {
        let ty = m.type_of(value);
        let (index, start) = member_around(m, ty, offset).filter(|_| !m.types.is_vector(ty))?;
        (value, offset) = (m.const_member(value, index)?, offset - start);
    }
    Some(value)
}

/// The index and the start of the last member of `ty` that starts at or before `offset`.
fn member_around(m: &mut Module, ty: Type, offset: u64) -> Option<(u64, u64)> {
    m.type_layout(ty).filter(|layout| offset < layout.alloc_size() && !layout.scalable)?;
    if m.types.is_struct(ty) {
        let starts = m.field_offsets(ty)?;
        let index = starts.partition_point(|&start| start <= offset).checked_sub(1)?;
        return Some((index as u64, starts[index]));
    }
    let stride = stride(m, ty)?;
    offset.checked_div(stride).map(|index| (index, index * stride))
}

/// The distance between the elements of an array, or of a vector whose lanes are whole bytes.
fn stride(m: &mut Module, ty: Type) -> Option<u64> {
    let element = m.type_layout(m.types.member(ty, 0)?)?;
    if m.types.is_vector(ty) {
        (element.bits % 8 == 0).then(|| element.store_size())
    } else {
        Some(element.alloc_size())
    }
}

/// Goes down through first members until one has the size of `ty`, and casts it.
fn from_start(m: &mut Module, mut value: Value, ty: Type) -> Option<Value> {
    let wanted = m.type_layout(ty)?;
    while m.type_of(value) != ty {
        let from = m.type_of(value);
        let have = m.type_layout(from).filter(|have| have.bits >= wanted.bits && have.scalable >= wanted.scalable)?;
        if let Some(uniform) = from_uniform(m, value, ty) {
            return Some(uniform);
        }
        let op = match (&m[from], &m[ty]) {
            (TypeData::Int(_), TypeData::Ptr { .. }) => CastOp::IntToPtr,
            (TypeData::Ptr { .. }, TypeData::Int(_)) => CastOp::PtrToInt,
            _ => CastOp::BitCast,
        };
        if have.bits == wanted.bits && is_integral(m, from) == is_integral(m, ty) && m.types.is_valid_cast(op, from, ty)
        {
            return target::cast(m, op, value, ty);
        }
        let first = if m.types.is_struct(from) { member_around(m, from, 0)?.0 } else { stride(m, from).map(|_| 0)? };
        value = m.const_member(value, first)?;
    }
    Some(value)
}

fn is_integral(m: &Module, ty: Type) -> bool {
    !m.types.is_ptr(m.types.scalar(ty)) || m.pointer_layout(ty).is_integral()
}

fn from_bytes(m: &mut Module, contents: Value, offset: i64, ty: Type) -> Option<Value> {
    let scalar = m.types.scalar(ty);
    let (is_ptr, is_number) =
        (m.types.is_ptr(scalar), matches!(m[scalar], TypeData::Int(_) | TypeData::Byte(_) | TypeData::Float(_)));
    let layout = m.type_layout(ty).filter(|layout| (is_ptr || is_number) && !layout.scalable)?;
    let most = if m.has(Feature::FoldsWideLoads) && !m.types.is_int(ty) { MAX_BYTES_OF_WIDE_LOAD } else { MAX_BYTES };
    let len = Some(layout.store_size()).filter(|len| (1..=most).contains(len))? as usize;
    let int = if offset <= -(len as i64) {
        let int_type = m.types.int(layout.bits as u32);
        m.const_poison(int_type)
    } else {
        let mut bytes = vec![0; len];
        read(m, contents, offset, &mut bytes)?;
        if m.layout.big_endian {
            bytes.reverse();
        }
        let word = |chunk: &[u8]| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        m.const_int(Int::from_words(layout.bits as u32, &bytes.chunks(8).map(word).collect::<Vec<_>>()))
    };
    if m.is_null(int) {
        return Some(m.const_null(ty));
    }
    if !is_ptr {
        return target::cast(m, CastOp::BitCast, int, ty);
    }
    let address_type = target::pointer_sized(m, ty);
    let address = target::cast(m, CastOp::BitCast, int, address_type).filter(|_| is_integral(m, ty))?;
    cast::build(m, CastOp::IntToPtr, address, ty)
}

/// Copies the bytes from `offset` on. Padding, `undef` and what is out of bounds stay zero. Fails on bytes that are
/// not known, such as an address's.
fn read(m: &mut Module, contents: Value, offset: i64, out: &mut [u8]) -> Option<()> {
    for (at, byte) in (0..).zip(out) {
        if let Ok(at) = u64::try_from(offset.checked_add(at)?) {
            *byte = byte_at(m, contents, at)?;
        }
    }
    Some(())
}

fn byte_at(m: &mut Module, mut value: Value, mut offset: u64) -> Option<u8> {
    let bits = loop {
        let ty = m.type_of(value);
        if offset >= m.type_layout(ty)?.store_size() {
            return Some(0);
        }
        match m.constant(value)? {
            Constant::Zero | Constant::Undef | Constant::Poison => return Some(0),
            Constant::Int(int) if int.width() % 8 == 0 => break int.clone(),
            Constant::Float(float) if matches!(float.kind, FloatKind::Half | FloatKind::Float | FloatKind::Double) => {
                break float.to_bits();
            }
            Constant::Aggregate | Constant::Data(_) => {
                let (index, start) = member_around(m, ty, offset)?;
                (value, offset) = (m.const_member(value, index)?, offset - start);
            }
            _ => {
                let [number] = operands_of(m, value, Op::Cast(CastOp::IntToPtr))?;
                value = (m.type_of(number) == target::pointer_sized(m, ty)).then_some(number)?;
            }
        }
    };
    let shift = if m.layout.big_endian { bits.width() - 8 - offset as u32 * 8 } else { offset as u32 * 8 };
    Some((bits.words()[shift as usize / 64] >> (shift % 64)) as u8)
}
