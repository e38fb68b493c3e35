//! Errors and warnings as the public API gives them: complete in themselves, with the line that they point at.

use super::lines::Lines;
use crate::protocol::Severity;
use serde::Serialize;
use std::{fmt, ops::Range};

/// How many bytes of a long line an excerpt keeps, on each side of its place.
const EXCERPT_REACH: usize = 100;

/// A result, and the warnings that go with it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report<T> {
    /// What was asked for.
    pub value: T,
    /// A warning with the words `may differ from LLVM` names something in the input that irscope does not model.
    pub warnings: Vec<Diagnostic>,
}

/// Why there is no result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// At least one error, and the warnings that came with it.
    pub diagnostics: Vec<Diagnostic>,
}

/// One error, warning or note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// What is wrong. It may quote the input, control characters included.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where, if it is about one place.
    #[serde(flatten)]
    pub place: Option<Place>,
}

/// A place in the input, or in the disassembly if the input is bitcode.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// From 1.
    pub line: u32,
    /// From 1, in UTF-16 code units.
    pub column: u32,
    /// The line, or as much of a long one as surrounds the place.
    #[serde(skip)]
    pub excerpt: String,
    /// The bytes of `excerpt` that are meant.
    #[serde(skip)]
    pub highlight: Range<usize>,
}

impl Place {
    pub(crate) fn new(text: &[u8], lines: &Lines, span: Range<usize>) -> Place {
        let position = lines.position(text, span.start as u32);
        let line = lines.range(text, position.line);
        let start = span.start.clamp(line.start, line.end);
        let end = span.end.clamp(start, line.end.min(start + EXCERPT_REACH));
        let before = line.start.max(start.saturating_sub(EXCERPT_REACH))..start;
        let after = end..line.end.min(end + EXCERPT_REACH);
        let [before, meant, after] = [before, start..end, after].map(|part| String::from_utf8_lossy(&text[part]));
        Place {
            line: position.line,
            column: position.column + 1,
            highlight: before.len()..before.len() + meant.len(),
            excerpt: [before, meant, after].concat(),
        }
    }
}

impl Diagnostic {
    /// One that is about no place in particular.
    pub(crate) fn general(severity: Severity, message: impl ToString) -> Diagnostic {
        Diagnostic { severity, message: message.to_string(), help: None, place: None }
    }
}

impl Error {
    /// An error that is about no place in particular.
    pub(crate) fn new(message: impl ToString) -> Error {
        Error { diagnostics: vec![Diagnostic::general(Severity::Error, message)] }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}:{}: ", place.line, place.column)?;
        }
        write!(f, "{}: {}", self.severity.name(), self.message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Error {}
