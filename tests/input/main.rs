//! Input as people bring it: pasted, wrong, huge or damaged.

mod causes;
mod errors;
mod limits;
mod mutation;
mod paste;
mod shapes;
#[path = "../support/mod.rs"]
mod support;

use irscope::view::{Diagnostic, Document, Options, Severity};

/// The errors for a text that must not load.
#[track_caller]
fn errors(text: impl Into<Vec<u8>>) -> Vec<Diagnostic> {
    let Err(error) = Document::load(text, &Options::default()) else { panic!("the text loaded") };
    error.diagnostics.into_iter().filter(|diagnostic| diagnostic.severity == Severity::Error).collect()
}

fn place(diagnostic: &Diagnostic) -> (u32, u32) {
    diagnostic.place.as_ref().map_or((0, 0), |place| (place.line, place.column))
}
