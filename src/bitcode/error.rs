//! Why a file cannot be read, and where.

use super::schema;
use super::stream::Record;
use std::fmt;

/// What LLVM makes of a thing that is wrong with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// Its reader stops here: with an error, or by an assertion or a crash where it takes the file on trust.
    Refused,
    /// It may well be right, but we cannot read it.
    Unsupported,
    /// Its reader builds the module, and its verifier rejects that.
    Invalid,
    /// Its reader passes over it.
    Tolerated,
    /// It only follows from an earlier error, and is never shown.
    Consequence,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Error {
    pub kind: ErrorKind,
    /// The start of the entry at fault, in bits from the start of the file.
    pub bit: u64,
    pub block: Option<u32>,
    pub code: Option<u32>,
    pub message: String,
}

impl Error {
    pub(super) fn new(bit: u64, message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Refused, bit, block: None, code: None, message: message.into() }
    }

    #[cold]
    pub(super) fn at(record: &Record, message: String) -> Self {
        let code = Some(record.code).filter(|&code| code != u32::MAX);
        Self { block: record.block, code, ..Self::new(record.bit, message) }
    }

    pub(super) fn in_record(self, block: u32, code: u32) -> Self {
        Self { block: Some(block), code: Some(code), ..self }
    }

    pub(super) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at bit {}", self.bit)?;
        if let Some(block) = self.block {
            if let Some(code) = self.code {
                write!(f, ", record {}", schema::record_name(block, code))?;
            }
            write!(f, " in {}", schema::block_name(block))?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Error {}
