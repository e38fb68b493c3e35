//! See how LLVM thinks. Everything public is in [`view`].

mod api;
mod bitcode;
mod document;
#[rustfmt::skip] // It has a rustfmt.toml of its own; see `./x fmt`.
mod enumerate;
mod explain;
mod fold;
mod ir;
mod num;
mod object;
mod parallel;
mod passes;
mod progress;
mod protocol;
mod render;
mod session;
mod sort;
mod text;
mod trace;
mod upgrade;
#[rustfmt::skip] // As `enumerate`.
mod uselist;
mod views;

/// The public face of the crate: plain data for the page, the command line and other programs.
pub mod view {
    pub use crate::api::check::{Check, CheckedModule, Finding};
    pub use crate::api::diff::DiffOptions;
    pub use crate::api::ids::IdTable;
    pub use crate::api::lattice::{LatticeRow, LatticeTable};
    pub use crate::api::opt::Pass;
    pub use crate::api::report::{Blocker, ModuleReport, ReportChange, Site};
    pub use crate::api::source::{Answer, Answers};
    pub use crate::api::trace::{Step, Trace};
    pub use crate::api::why::{Explanation, Fact, Reason, Remedy};
    pub use crate::document::{Diagnostic, Document, Error, Place, Report};
    pub use crate::explain::Root;
    pub use crate::protocol::{Comparison, FuncSpec, Options, Profile, Release, Severity, View};
    pub use crate::session::link::{Link, LinkError};
    pub use crate::views::bitcode::{BitcodeDiff, DecodedOperand, DecodedRecord, Difference};
    pub use crate::views::bitcode::{DifferenceGroup, DifferenceKind, DifferencePlace, DifferenceSide, Differences};

    #[doc(hidden)]
    pub mod command {
        pub use crate::api::command::{Command, Outcome};
    }

    #[doc(hidden)]
    pub mod protocol {
        pub use crate::protocol::*;
    }

    #[doc(hidden)]
    pub mod session {
        pub use crate::session::Session;
    }
}

#[cfg(doctest)]
#[doc = include_str!("../docs/api.md")]
struct Manual;
