//! How flags, signs, alignments and wide integers are packed into operands.

use super::schema::types;
use crate::ir::attributes::{AttrKind, packed::Memory};
use crate::ir::debug_info::DiField;
use crate::ir::{Align, DiKind, Flags, Keyword, Op, TailKind};
use crate::num::{FloatKind, Int};

/// Each float format with the code of its type record.
pub const FLOAT_TYPES: [(FloatKind, u32); 7] = [
    (FloatKind::Half, types::HALF),
    (FloatKind::BFloat, types::BFLOAT),
    (FloatKind::Float, types::FLOAT),
    (FloatKind::Double, types::DOUBLE),
    (FloatKind::X86Fp80, types::X86_FP80),
    (FloatKind::Fp128, types::FP128),
    (FloatKind::PpcFp128, types::PPC_FP128),
];

/// Moves the sign to the lowest bit, so that small negative numbers stay short.
pub fn pack_signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

pub fn unpack_signed(operand: u64) -> i64 {
    match (operand & 1, (operand >> 1) as i64) {
        (0, magnitude) => magnitude,
        (_, 0) => i64::MIN,
        (_, magnitude) => -magnitude,
    }
}

/// Without the zero words at the top, but never without any.
pub fn active_words(words: &[u64]) -> &[u64] {
    &words[..words.iter().rposition(|&word| word != 0).map_or(words.len().min(1), |last| last + 1)]
}

pub fn push_words(out: &mut Vec<u64>, words: &[u64]) {
    out.extend(active_words(words).iter().map(|&word| pack_signed(word as i64)));
}

pub fn unpack_int(width: u32, operands: &[u64]) -> Int {
    Int::from_words(width, &operands.iter().map(|&word| unpack_signed(word) as u64).collect::<Vec<_>>())
}

/// The width, then the bounds. Wide bounds have their numbers of words before them.
pub fn push_range(out: &mut Vec<u64>, lower: &Int, upper: &Int) {
    out.push(lower.width().into());
    if lower.width() <= 64 {
        out.extend([lower, upper].map(|bound| pack_signed(bound.to_i64().unwrap_or_default())));
    } else {
        let [low, high] = [lower, upper].map(|bound| active_words(bound.words()).len() as u64);
        out.push(low | high << 32);
        push_words(out, lower.words());
        push_words(out, upper.words());
    }
}

pub fn pack_align(align: Option<Align>) -> u64 {
    align.map_or(0, |align| u64::from(align.0) + 1)
}

/// Flags with their bits.
pub type FlagBits = &'static [(Flags, u64)];

/// Bit 0 is the old "unsafe algebra", which stands for all of them.
pub const FAST_MATH: FlagBits = &[
    (Flags::NNAN, 1 << 1),
    (Flags::NINF, 1 << 2),
    (Flags::NSZ, 1 << 3),
    (Flags::ARCP, 1 << 4),
    (Flags::CONTRACT, 1 << 5),
    (Flags::AFN, 1 << 6),
    (Flags::REASSOC, 1 << 7),
];
/// `nneg` was there first, so the fast-math flags stand one bit higher than elsewhere.
const UITOFP_FLAGS: FlagBits = &[
    (Flags::NNEG, 1),
    (Flags::NNAN, 1 << 2),
    (Flags::NINF, 1 << 3),
    (Flags::NSZ, 1 << 4),
    (Flags::ARCP, 1 << 5),
    (Flags::CONTRACT, 1 << 6),
    (Flags::AFN, 1 << 7),
    (Flags::REASSOC, 1 << 8),
];
/// In the operand of an `atomicrmw` that has the operation.
pub const RMW_ELEMENTWISE: u64 = 1 << 5;
pub const GEP_FLAGS: FlagBits = &[(Flags::INBOUNDS, 1), (Flags::NUSW, 2), (Flags::NUW, 4)];
pub const ALLOCA_FLAGS: FlagBits = &[(Flags::INALLOCA, 1 << 5), (Flags::SWIFTERROR, 1 << 7)];

/// What the optional flags operand of an operation holds.
pub fn flag_bits(op: &Op) -> FlagBits {
    match op.allowed_flags() {
        Flags::FAST => FAST_MATH,
        Flags::EXACT => &[(Flags::EXACT, 1)],
        Flags::DISJOINT => &[(Flags::DISJOINT, 1)],
        Flags::NNEG => &[(Flags::NNEG, 1)],
        Flags::SAMESIGN => &[(Flags::SAMESIGN, 1)],
        allowed if allowed.contains(Flags::NNEG) => UITOFP_FLAGS,
        allowed if allowed.contains(Flags::INBOUNDS) => GEP_FLAGS,
        allowed if allowed.contains(Flags::NSW) => &[(Flags::NUW, 1), (Flags::NSW, 2)],
        _ => &[],
    }
}

pub fn pack_flags(bits: FlagBits, flags: Flags) -> u64 {
    bits.iter().filter(|(flag, _)| flags.contains(*flag)).map(|(_, bit)| bit).sum()
}

pub fn unpack_flags(bits: FlagBits, operand: u64) -> Flags {
    let flags: Flags = bits.iter().filter(|(_, bit)| operand & bit != 0).map(|(flag, _)| *flag).collect();
    match () {
        () if operand & 1 != 0 && bits == FAST_MATH => Flags::FAST,
        () if flags.contains(Flags::INBOUNDS) => flags | Flags::NUSW,
        () => flags,
    }
}

/// The word of a `call` or `callbr`: the convention from bit 1, the bits of `TailKind`, and these.
pub const CALL_EXPLICIT_TYPE: u64 = 1 << 15;
pub const CALL_HAS_FLAGS: u64 = 1 << 17;
/// The word of an `invoke`: the convention, and this.
pub const INVOKE_EXPLICIT_TYPE: u64 = 1 << 13;
pub const CONVENTION_MASK: u64 = 0x3ff;

/// `musttail` is the one with two bits, of which the higher decides.
pub fn tail_kind(word: u64) -> Option<TailKind> {
    TailKind::ALL.iter().rev().copied().find(|kind| word & (1 << kind.code().ilog2()) != 0)
}

/// The word of an `alloca` has [`ALLOCA_FLAGS`], this, and the alignment in bits 0 to 4 and 8 to 10.
pub const ALLOCA_EXPLICIT_TYPE: u64 = 1 << 6;

pub fn pack_alloca_align(align: u64) -> u64 {
    align & 31 | align >> 5 << 8
}

pub fn unpack_alloca_align(word: u64) -> u64 {
    word & 31 | (word >> 8 & 7) << 5
}

/// The word of a global variable: `constant` in bit 0, this, and the address space from bit 2.
pub const VARIABLE_EXPLICIT_TYPE: u64 = 2;

/// Comes before a bundle operand that is metadata.
pub const BUNDLE_METADATA: u64 = 1 << 31;

/// The index of an attribute group that belongs to the function. The result has 0, and parameters count from 1.
pub const FUNCTION_SLOT: u64 = 0xffff_ffff;

/// What comes before each attribute of a group.
pub mod attribute_form {
    pub const FLAG: u64 = 0;
    pub const INT: u64 = 1;
    pub const KEY: u64 = 3;
    pub const KEY_AND_VALUE: u64 = 4;
    pub const WITHOUT_TYPE: u64 = 5;
    pub const TYPE: u64 = 6;
    pub const RANGE: u64 = 7;
    pub const RANGE_LIST: u64 = 8;
}

pub const NO_CAPTURE: u64 = 11;

/// The codes of the attributes that `captures` has replaced, and on functions `memory`.
pub const OLD_ATTRIBUTES: [(u64, &str); 7] = [
    (NO_CAPTURE, "nocapture"),
    (20, "readnone"),
    (21, "readonly"),
    (45, "argmemonly"),
    (49, "inaccessiblememonly"),
    (50, "inaccessiblemem_or_argmemonly"),
    (52, "writeonly"),
];

/// The `memory` attribute has a version in its top byte. Version 0 knew no `errnomem`.
pub const MEMORY_VERSION_SHIFT: u32 = 56;

/// An attribute's number as the IR holds it.
pub fn attribute_payload(kind: AttrKind, operand: u64) -> u64 {
    match kind {
        // What was then "other" memory has since been split into it and `errnomem`.
        AttrKind::Memory if operand >> MEMORY_VERSION_SHIFT == 0 => {
            Memory(operand & 0x3f).with(Memory::OTHER, operand >> 4 & 3).0
        }
        AttrKind::Memory => operand & Memory::ANY.0,
        AttrKind::Captures | AttrKind::DenormalFpEnv => operand & 0xff,
        AttrKind::NoFpClass => operand & 0x3ff,
        _ => operand,
    }
}

/// Marks a compile unit's language as a `DW_LNAME_`.
pub const VERSIONED_LANGUAGE: u64 = 1 << 63;

/// The fields that share the `PtrAuthKey` column, with their shifts and widths.
pub const PTR_AUTH_FIELDS: [(DiField, u32, u32); 5] = [
    (DiField::PtrAuthKey, 0, 4),
    (DiField::PtrAuthIsAddressDiscriminated, 4, 1),
    (DiField::PtrAuthExtraDiscriminator, 5, 16),
    (DiField::PtrAuthIsaPointer, 21, 1),
    (DiField::PtrAuthAuthenticatesNullValues, 22, 1),
];

/// The field that a debug-info record keeps in bit 1 of its first operand.
pub fn header_flag(kind: DiKind) -> Option<DiField> {
    match kind {
        DiKind::Enumerator => Some(DiField::IsUnsigned),
        DiKind::Namespace => Some(DiField::ExportSymbols),
        DiKind::Label => Some(DiField::IsArtificial),
        _ => None,
    }
}
