//! Constant folding, as LLVM does it.
//!
//! There are two levels. Making a constant expression, with [`expr`], folds what needs no knowledge of the target.
//! The solver's entry points, which return [`Folded`], go further: they use the data layout, read constant globals
//! and evaluate calls. Inside, `None` means that LLVM does not fold the operation.

mod address;
mod binary;
mod call;
mod cast;
mod compare;
mod constants;
mod expr;
mod float_mode;
mod known;
mod limits;
mod load;
mod ranges;
mod simplify;
mod target;
mod witness;

use std::fmt;

use smallvec::SmallVec;

pub use call::{call, call_with_library_of, can_fold_call};
pub use constants::{int_const, is_guaranteed_not_undef_or_poison, is_interposable, null_is_defined};
pub use expr::expr;
pub use known::Bits;
pub use ranges::to_range;
pub use simplify::simplify_binary;

use crate::ir::{CastOp, Expr, Inst, Module, Op, Type, Value};
use crate::num::FloatKind;

/// The outcome of a fold. With or without a value, it is LLVM's unless there is a doubt.
#[derive(Clone, Debug, Default)]
pub struct Folded {
    pub value: Option<Value>,
    pub doubt: Option<Doubt>,
}

/// Why LLVM's outcome may be another. It displays as a noun phrase.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// LLVM has the machine that it runs on compute this function.
    CLibrary(&'static str),
    /// LLVM can fold this intrinsic of one target, and we cannot.
    Call(&'static str),
    /// LLVM may prove something about the operand that is not constant.
    Simplification(&'static str),
    /// LLVM's division, conversions and functions of `ppc_fp128` round in their own way.
    DoubleDouble,
    /// The constant is beyond [`MAX_OPERATIONS`] or [`MAX_REINTERPRETED_BITS`].
    TooLarge,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Doubt::CLibrary(name) => {
                write!(f, "the C library's `{name}`, which varies with the machine that LLVM runs on")
            }
            Doubt::Call(name) => write!(f, "the folding of `llvm.{name}`, which is not modelled"),
            Doubt::Simplification(op) => {
                write!(f, "the analysis of this `{op}`'s variable operand, which is modelled only in part")
            }
            Doubt::TooLarge => f.write_str("a constant that is too large for us to fold"),
            Doubt::DoubleDouble => f.write_str("arithmetic on `ppc_fp128`, which is modelled only in part"),
        }
    }
}

/// The operations in a folded expression, as it is printed. A chain of instructions could otherwise nest one without
/// limit, or double its text at each step.
const MAX_OPERATIONS: usize = 200;
const MAX_REINTERPRETED_BITS: u64 = 1 << 20;

impl Folded {
    fn new(m: &Module, value: Option<Value>, doubt: Option<Doubt>) -> Folded {
        let mut pending: SmallVec<[Value; 8]> = value.into_iter().collect();
        let mut operations = 0;
        while let Some(part) = pending.pop() {
            let is_expr = constants::is_expr(m, part);
            operations += usize::from(is_expr);
            if operations > MAX_OPERATIONS {
                return Folded { value: None, doubt: Some(Doubt::TooLarge) };
            }
            if is_expr || m.types.is_vector(m.type_of(part)) {
                pending.extend_from_slice(m.operands(part));
            }
        }
        Folded { value, doubt }
    }
}

fn is_double_double(m: &Module, ty: Type) -> bool {
    m.types.float_kind(m.types.scalar(ty)) == Some(FloatKind::PpcFp128)
}

pub fn cast(m: &mut Module, op: CastOp, operand: Value, ty: Type) -> Folded {
    if op == CastOp::BitCast && m.types.primitive_bits(ty) > Some(MAX_REINTERPRETED_BITS) {
        return Folded { value: None, doubt: Some(Doubt::TooLarge) };
    }
    let value = target::cast(m, op, operand, ty);
    // A `ppc_fp128` whose lower half is zero converts as a double does.
    let is_one_double = |value| m.as_float(value).is_some_and(|x| x.halves()[1].is_zero());
    let is_sure = match op {
        CastOp::FpToUi | CastOp::FpToSi => !is_double_double(m, m.type_of(operand)) || is_one_double(operand),
        CastOp::UiToFp | CastOp::SiToFp => {
            !is_double_double(m, ty) || m.as_int(operand).is_some_and(|int| int.active_bits() <= 53)
        }
        CastOp::BitCast => {
            let types = [m.type_of(operand), ty];
            !types.iter().any(|&ty| is_double_double(m, ty)) || !types.iter().any(|&ty| m.types.is_vector(ty))
        }
        CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::FpTrunc | CastOp::FpExt => true,
        CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr | CastOp::AddrSpaceCast => true,
    };
    Folded::new(m, value, (!is_sure).then_some(Doubt::DoubleDouble))
}

pub fn fneg(m: &mut Module, value: Value) -> Folded {
    Folded { value: float_mode::negate(m, value), doubt: None }
}

/// `op` is an `icmp` or an `fcmp`.
pub fn compare(m: &mut Module, op: Op, left: Value, right: Value) -> Folded {
    let value = match op {
        Op::ICmp(predicate) => compare::ints(m, predicate, left, right),
        Op::FCmp(predicate) => compare::floats(m, predicate, left, right),
        _ => None,
    };
    Folded::new(m, value, None)
}

/// The `getelementptr` instruction `inst`, with constants for its operands.
pub fn gep(m: &mut Module, inst: Inst, operands: &[Value]) -> Folded {
    let value = address::gep(m, m[inst].ty, Expr::new(m[inst].op, m[inst].flags), operands);
    Folded::new(m, value, None)
}

/// What a load of type `ty` from a constant address gives.
pub fn load(m: &mut Module, pointer: Value, ty: Type) -> Folded {
    let value = load::from_pointer(m, pointer, ty);
    let is_unsure = value.is_some() && m.types.is_vector(ty) && is_double_double(m, ty);
    Folded { value, doubt: is_unsure.then_some(Doubt::DoubleDouble) }
}
