//! Bitcode: a writer that matches `llvm-as` record for record, a reader, and an outline of any bitstream.
//!
//! [`stream`] is the container, [`schema`] names its records, and `packing` has the layouts within one operand.

pub mod compare;
mod container;
mod contents;
pub mod decode;
mod error;
pub mod outline;
mod packing;
mod producer;
mod read;
mod rules;
pub mod schema;
pub mod stream;
mod tables;
mod write;

use container::Container;
pub use container::{WRAPPER_FIELDS, is_bitcode};
pub use contents::{Contents, split_files};
pub use error::{Error, ErrorKind};
pub use producer::producer_release;
pub use read::{Checked, Finding, Summary, check, read, read_as_written};
pub use tables::{Body, Tables};
pub use write::{write, write_with_tables};
