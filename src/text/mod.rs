//! The text format: from bytes as people bring them to a checked [`Module`], and back.

mod lex;
mod parse;
pub mod print;
pub mod upgrade;

use crate::ir::{Diagnostic, Dialect, Module, Span, limits, verify};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoadOptions {
    pub dialect: Dialect,
    /// Take only what `llvm-as` takes.
    pub strict: bool,
    /// Which of several pass dumps to read, counted from 1.
    pub dump: Option<usize>,
}

bitflags::bitflags! {
    /// Kinds of result.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Affects: u8 {
        /// IDs of values and metadata, and use-list order.
        const NUMBERING = 1;
        /// The solver's states, and rewrites.
        const LATTICE = 2;
        const BITCODE = 4;
    }
}

/// A part of the input that is missing or left out, and the results that it could have changed.
#[derive(Clone, Debug)]
pub struct Gap {
    pub span: Span,
    pub what: String,
    pub affects: Affects,
}

struct Loaded {
    module: Module,
    /// What was repaired or upgraded.
    warnings: Vec<Diagnostic>,
    gaps: Vec<Gap>,
}

/// One `*** IR Dump … ***` section.
#[derive(Clone, Debug)]
pub struct Dump {
    /// Such as `After SROAPass on main`.
    pub title: String,
    /// From the banner to the next one.
    pub span: Span,
}

/// What came of loading a text.
pub struct Load {
    /// The text that spans point into, where that is not the input: UTF-16 is turned into UTF-8.
    pub decoded: Option<Vec<u8>>,
    pub module: Option<Module>,
    /// Errors if there is no module, and warnings.
    pub diagnostics: Vec<Diagnostic>,
    pub gaps: Vec<Gap>,
    pub dumps: Vec<Dump>,
    /// The dialect that would read this text, where the one asked for does not.
    pub other_dialect: Option<Dialect>,
}

impl Gap {
    /// To be shown with each result that the gap [`Affects`].
    pub fn warning(&self) -> Diagnostic {
        Diagnostic::warning(self.span, format!("may differ from LLVM: {}", self.what))
    }
}

pub fn load(bytes: &[u8], options: LoadOptions) -> Load {
    let mut load = Load {
        decoded: None,
        module: None,
        diagnostics: Vec::new(),
        gaps: Vec::new(),
        dumps: Vec::new(),
        other_dialect: None,
    };
    if bytes.len() > limits::INPUT_BYTES {
        load.diagnostics.push(Diagnostic::error(Span::NONE, limits::too_large(bytes.len())));
        return load;
    }
    match checked_module(bytes, options) {
        Ok(loaded) => (load.module, load.diagnostics, load.gaps) = (Some(loaded.module), loaded.warnings, loaded.gaps),
        Err(errors) => load.diagnostics = errors,
    }
    load
}

fn checked_module(text: &[u8], options: LoadOptions) -> Result<Loaded, Vec<Diagnostic>> {
    let mut loaded = parse::module(text, options.dialect, !options.strict)?;
    upgrade::module(&mut loaded.module, &mut loaded.warnings);
    let mut errors = verify::module(&loaded.module);
    errors.extend(loaded.warnings.extract_if(.., |warning| warning.is_error()));
    if errors.is_empty() { Ok(loaded) } else { Err(errors) }
}
