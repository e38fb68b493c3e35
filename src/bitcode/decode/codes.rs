//! The names of opcodes, predicates and packed flags.

use super::{Decoder, Meaning};
use crate::bitcode::packing::*;
use crate::bitcode::schema::{self, Code, constants, function};
use crate::ir::attributes::AttrKind;
use crate::ir::*;

fn keyword<K: Keyword>(code: u64) -> Option<String> {
    match K::from_code(code) {
        Some(keyword) => Some(keyword.name().to_owned()),
        None => (code == 0).then(|| "none".to_owned()),
    }
}

/// The parts that are not empty, or "none".
fn joined<S: AsRef<str>>(parts: impl IntoIterator<Item = S>) -> String {
    let parts: Vec<S> = parts.into_iter().collect();
    let parts: Vec<&str> = parts.iter().map(S::as_ref).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "none".to_owned() } else { parts.join(" ") }
}

fn if_set(word: u64, bit: u64, name: &str) -> &str {
    if word & bit == 0 { "" } else { name }
}

fn flags(bits: FlagBits, operand: u64) -> String {
    let mut rest = unpack_flags(bits, operand);
    joined(
        Flags::KEYWORDS
            .into_iter()
            .filter_map(|(name, flag)| rest.contains(flag).then(|| rest.remove(flag)).map(|()| name)),
    )
}

fn convention(number: u64) -> String {
    let known = CallConv::KEYWORDS.iter().find(|row| u64::from(row.1) == number);
    known.map_or_else(|| format!("cc{number}"), |row| row.0.to_owned())
}

pub fn align(operand: u64) -> String {
    match operand {
        0 => "none".to_owned(),
        1..=64 => (1u64 << (operand - 1)).to_string(),
        _ => format!("2^{}", operand - 1),
    }
}

pub fn attribute(code: u64) -> String {
    let old = || OLD_ATTRIBUTES.iter().find(|row| row.0 == code).map(|row| row.1);
    AttrKind::from_code(code, Dialect::NEWEST)
        .map(AttrKind::name)
        .or_else(old)
        .map_or_else(|| format!("unknown ({code})"), str::to_owned)
}

/// The float and integer operators that share a code.
fn binary_ops(code: u64) -> impl Iterator<Item = BinaryOp> {
    BinaryOp::ALL.iter().copied().filter(move |op| op.code() == code)
}

impl Decoder<'_> {
    pub(super) fn coded(&self, code: Code, word: u64) -> Meaning {
        let name = match code {
            Code::BlockId => u32::try_from(word).ok().map(|id| schema::block_name(id).into_owned()),
            Code::Slot => Some(match word {
                FUNCTION_SLOT => "the function".to_owned(),
                0 => "the result".to_owned(),
                _ => format!("parameter {}", word - 1),
            }),
            Code::Linkage => keyword::<Linkage>(word),
            Code::Visibility => keyword::<Visibility>(word),
            Code::DllStorage => keyword::<DllStorage>(word),
            Code::ThreadLocal if word == TlsModel::GeneralDynamic.code() => Some("thread_local".to_owned()),
            Code::ThreadLocal => keyword::<TlsModel>(word),
            Code::UnnamedAddr => keyword::<UnnamedAddr>(word),
            Code::Selection => keyword::<ComdatKind>(word),
            Code::Model => keyword::<CodeModel>(word),
            Code::Cast => keyword::<CastOp>(word),
            Code::Rmw => keyword::<RmwOp>(word),
            Code::Ordering => keyword::<AtomicOrdering>(word),
            Code::Predicate => keyword::<FloatPredicate>(word).or_else(|| keyword::<IntPredicate>(word)),
            Code::Unary => (word == 0).then(|| "fneg".to_owned()),
            Code::Binary => self.binary(word),
            Code::Clause => Some(if word == 0 { "catch" } else { "filter" }.to_owned()),
            Code::Convention => Some(convention(word)),
            Code::Float => Some(format!("{word:#X}")),
            Code::Flags => self.operation().map(|op| flags(flag_bits(&op), word)),
            Code::GepFlags => Some(flags(GEP_FLAGS, word)),
            Code::FastMath => Some(flags(FAST_MATH, word)),
            _ => Some(packed_word(code, word)),
        };
        Meaning::Words(name.unwrap_or_else(|| format!("unknown ({word})")))
    }

    fn binary(&self, code: u64) -> Option<String> {
        let names = binary_ops(code).filter(|op| self.is_float.is_none_or(|is_float| op.is_float() == is_float));
        Some(names.map(Keyword::name).collect::<Vec<_>>().join(" or ")).filter(|names| !names.is_empty())
    }

    /// The operation whose flags come next.
    fn operation(&self) -> Option<Op> {
        let code = if self.item.block == constants::ID { self.operands[0] } else { self.operands[self.cursor - 1] };
        match (self.item.block, self.item.code) {
            (function::ID, function::INST_CAST) => CastOp::from_code(code).map(Op::Cast),
            (function::ID, function::INST_CMP2) => {
                FloatPredicate::from_code(code).map(Op::FCmp).or(IntPredicate::from_code(code).map(Op::ICmp))
            }
            _ => {
                // Only fast-math flags go beyond the lowest two bits.
                let is_float = self.is_float.unwrap_or(self.operands[self.cursor] > 3);
                binary_ops(code).find(|op| op.is_float() == is_float).map(Op::Binary)
            }
        }
    }
}

fn packed_word(code: Code, word: u64) -> String {
    match code {
        Code::Sanitizer => joined(Sanitizer::ALL.iter().map(|marker| if_set(word, marker.code(), marker.name()))),
        Code::VariableWord => {
            let space = if word >> 2 == 0 { String::new() } else { format!("addrspace({})", word >> 2) };
            joined([space.as_str(), if word & 1 == 0 { "global" } else { "constant" }])
        }
        Code::InvokeWord => convention(word & CONVENTION_MASK),
        Code::CallWord => joined([tail_kind(word).map_or("", Keyword::name), &convention(word >> 1 & CONVENTION_MASK)]),
        Code::AllocaWord => {
            let flags = unpack_flags(ALLOCA_FLAGS, word);
            let named = |flag, name| if flags.contains(flag) { name } else { "" };
            let align = format!("align {}", align(unpack_alloca_align(word)));
            joined([named(Flags::INALLOCA, "inalloca"), named(Flags::SWIFTERROR, "swifterror"), &align])
        }
        _ => joined(
            (0..)
                .zip(["sideeffect", "alignstack", "inteldialect", "unwind"])
                .map(|(bit, name)| if_set(word, 1 << bit, name)),
        ),
    }
}
