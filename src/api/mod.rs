//! One file for each command, with its public method of `Document`.

mod assemble;
pub mod check;
pub mod command;
mod convert;
pub mod diff;
pub mod ids;
pub mod lattice;
mod link;
pub mod opt;
mod question;
mod reduce;
pub mod report;
pub mod source;
pub mod trace;
pub mod why;
