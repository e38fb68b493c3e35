//! Why a file cannot be read, and where.

use super::schema;
use super::stream::Record;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The start of the entry at fault, in bits from the start of the file.
    pub bit: u64,
    pub block: Option<u32>,
    pub code: Option<u32>,
    pub message: String,
}

impl Error {
    pub(super) fn new(bit: u64, message: impl Into<String>) -> Self {
        Self { bit, block: None, code: None, message: message.into() }
    }

    #[cold]
    pub(super) fn at(record: &Record, message: String) -> Self {
        Self { bit: record.bit, block: record.block, code: Some(record.code).filter(|&code| code != u32::MAX), message }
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
