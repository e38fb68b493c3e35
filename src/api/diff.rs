//! `diff`: a bitcode file against another, or against LLVM's encoding of it.

use crate::document::{Document, Error};
use crate::protocol::Options;
use crate::views::bitcode::BitcodeDiff;

/// How much to compare. Start from `DiffOptions::default()` and set fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DiffOptions {
    /// Align the files by meaning, and give [`BitcodeDiff::differences`].
    pub all: bool,
    /// Keep to this function, named with or without its `@`.
    pub function: Option<String>,
}

impl Document {
    /// Compares a bitcode input with LLVM's encoding of the module in it.
    pub fn diff_bitcode(&self) -> Result<BitcodeDiff, Error> {
        self.diff_bitcode_with(None, &DiffOptions::default())
    }

    /// Compares a bitcode input with another, or else with LLVM's encoding of it. Of two inputs either may be text,
    /// which stands for what `llvm-as` writes for it.
    pub fn diff_bitcode_with(&self, other: Option<&Document>, options: &DiffOptions) -> Result<BitcodeDiff, Error> {
        if other.is_none() && self.bitcode().is_none() {
            return Err(Error::new("the input is text; only bitcode can be compared"));
        }
        let (first, second) = (self.as_bitcode()?, other.map(Document::as_bitcode).transpose()?.flatten());
        let (first, second) = (first.as_ref().unwrap_or(self), second.as_ref().or(other));
        let mut function = None;
        for document in std::iter::once(first).chain(second) {
            let chosen = Options { function: options.function.clone(), ..Options::default() };
            let chosen = document.chosen_function(&chosen).map_err(|error| document.refusal(&error))?;
            function = chosen.map(|function| document.label(function));
        }
        let diff = BitcodeDiff::of(first, second, options.all, function.as_deref());
        diff.ok_or_else(|| Error::new("unsupported: this module cannot be written as LLVM would write it"))
    }
}
