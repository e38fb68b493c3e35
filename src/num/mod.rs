//! Exact arithmetic: integers of any width, LLVM's seven float formats, and wrapped intervals of integers.
//! Nothing here depends on the host, so a browser and the CLI get the same bits.

mod float;
mod float_literal;
mod float_math;
mod int;
mod range;

pub use float::{Float, FloatKind};
pub use float_math::{FloatClass, FloatOp, Round, Status};
pub use int::Int;
pub use range::{Range, Sign};
