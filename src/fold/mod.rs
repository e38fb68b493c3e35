//! Constant folding, as LLVM does it.
//!
//! There are two levels. Making a constant expression, with [`expr`], folds what needs no knowledge of the target.
//! The solver's entry points go further: they use the data layout, read constant globals and evaluate calls.
//! Inside, `None` means that LLVM does not fold the operation.

mod binary;
mod cast;
mod constants;
mod expr;
mod ranges;

pub use constants::*;
pub use expr::expr;
pub use ranges::to_range;
