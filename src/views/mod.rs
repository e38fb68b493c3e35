//! One folder for each view, which turns an algorithm's events into sentences, tables and figures.

pub mod bitcode;
pub mod bool_to_int;
pub mod numbering;
pub mod sccp;

use self::numbering::{ids, metadata, uselist};
use crate::document::Document;
use crate::protocol::{Options, View};
use crate::render::analysis::Run;

/// Runs [`Options::view`].
pub(crate) fn run<'d>(document: &'d Document, options: &Options) -> Run<'d> {
    match options.view {
        View::Ids => ids::run(document, options),
        View::Metadata => metadata::run(document, options),
        View::Uselist => uselist::run(document, options),
        View::Bitcode => bitcode::run(document, options),
        View::Sccp | View::Ipsccp => sccp::run(document, options),
        View::BoolToInt => bool_to_int::run(document, options),
    }
}
