//! `diff`: a bitcode file against LLVM's encoding of it.

use crate::document::{Document, Error};
use crate::views::bitcode::BitcodeDiff;

impl Document {
    /// Compares a bitcode input with LLVM's encoding of the module in it.
    pub fn diff_bitcode(&self) -> Result<BitcodeDiff, Error> {
        BitcodeDiff::of(self).ok_or_else(|| Error::new("the input is text; only bitcode can be compared"))
    }
}
