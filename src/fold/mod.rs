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
mod load;
mod ranges;
mod simplify;
mod target;

use std::fmt;

pub use call::{call, can_fold_call, is_math_call_noop};
pub use constants::{int_const, is_guaranteed_not_undef_or_poison, is_interposable, null_is_defined};
pub use expr::expr;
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
    /// LLVM can fold this intrinsic or function, and we cannot.
    Call(&'static str),
    /// LLVM may prove something about the operand that is not constant.
    Simplification(&'static str),
    /// LLVM's division, conversions and functions of `ppc_fp128` round in their own way.
    DoubleDouble,
    LongVector,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Doubt::CLibrary(name) => write!(f, "the C library's `{name}`, whose last digit depends on the host"),
            Doubt::Call(name) => write!(f, "the folding of `{name}`, which is not modelled"),
            Doubt::Simplification(op) => {
                write!(f, "the analysis of this `{op}`'s variable operand, which is modelled only in part")
            }
            Doubt::DoubleDouble => f.write_str("arithmetic on `ppc_fp128`, which is modelled only in part"),
            Doubt::LongVector => write!(f, "a vector of over {} lanes, which is not folded", constants::MAX_LANES),
        }
    }
}

impl Folded {
    /// The outcome of a fold that is modelled in full, unless one of `types` has too many lanes.
    fn over(m: &Module, types: &[Type], value: Option<Value>) -> Folded {
        let is_long = |&ty: &Type| m.types.lanes(ty).is_some_and(|(len, _)| len > constants::MAX_LANES);
        Folded { value, doubt: types.iter().any(is_long).then_some(Doubt::LongVector) }
    }

    /// Adds a doubt if one of `types` is `ppc_fp128`.
    fn unsure_of_double_double(self, m: &Module, types: &[Type]) -> Folded {
        let is_one = |&ty: &Type| m.types.float_kind(m.types.scalar(ty)) == Some(FloatKind::PpcFp128);
        Folded { doubt: self.doubt.or(types.iter().any(is_one).then_some(Doubt::DoubleDouble)), ..self }
    }
}

pub fn cast(m: &mut Module, op: CastOp, value: Value, ty: Type) -> Folded {
    let folded = target::cast(m, op, value, ty);
    let types = [m.type_of(value), ty];
    let outcome = Folded::over(m, &types, folded);
    // What one double holds is converted as a double is.
    let fits_a_double =
        |value| m.as_float(value).is_some_and(|x| x.kind == FloatKind::PpcFp128 && x.halves()[1].is_zero());
    let is_plain = op != CastOp::BitCast && (fits_a_double(value) || folded.is_some_and(fits_a_double));
    if is_plain || matches!(op, CastOp::FpExt | CastOp::FpTrunc) {
        outcome
    } else {
        outcome.unsure_of_double_double(m, &types)
    }
}

pub fn fneg(m: &mut Module, value: Value) -> Folded {
    let folded = float_mode::negate(m, value);
    Folded::over(m, &[m.type_of(value)], folded)
}

/// `op` is an `icmp` or an `fcmp`.
pub fn compare(m: &mut Module, op: Op, left: Value, right: Value) -> Folded {
    let folded = match op {
        Op::ICmp(predicate) => compare::ints(m, predicate, left, right),
        Op::FCmp(predicate) => compare::floats(m, predicate, left, right),
        _ => None,
    };
    Folded::over(m, &[m.type_of(left)], folded)
}

/// The `getelementptr` instruction `inst`, with constants for its operands.
pub fn gep(m: &mut Module, inst: Inst, operands: &[Value]) -> Folded {
    let (ty, form) = (m[inst].ty, Expr::new(m[inst].op, m[inst].flags));
    let folded = address::gep(m, ty, form, operands);
    Folded::over(m, &[ty], folded)
}

/// What a load of type `ty` from a constant address gives.
pub fn load(m: &mut Module, pointer: Value, ty: Type) -> Folded {
    let folded = load::from_pointer(m, pointer, ty);
    Folded::over(m, &[ty], folded)
}
