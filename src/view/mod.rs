//! The public face of the crate: plain data for the page, the command line and other programs.

mod analysis;
mod bitcode;
mod bool_to_int;
#[doc(hidden)]
pub mod command;
mod compare;
mod compose;
mod diagnostic;
mod diff;
mod document;
mod entity;
mod ids;
mod lines;
mod link;
mod metadata;
mod names;
mod notes;
mod origin;
mod outline;
mod passes;
#[doc(hidden)]
pub mod protocol;
mod sccp;
#[doc(hidden)]
pub mod session;
mod steps;
mod timeline;
mod uselist;

pub use bitcode::{BitcodeDiff, DecodedOperand, DecodedRecord, Difference};
pub use diagnostic::{Diagnostic, Error, Place, Report};
pub use document::Document;
pub(crate) use entity::Entity;
pub use ids::IdTable;
pub use link::{Link, LinkError};
pub use passes::Pass;
pub use protocol::{Comparison, Options, Profile, Severity, View};
pub use sccp::{Explanation, LatticeRow, LatticeTable, Reason, Root};
pub use steps::{Step, Trace};

#[cfg(doctest)]
#[doc = include_str!("../../docs/api.md")]
struct Manual;
