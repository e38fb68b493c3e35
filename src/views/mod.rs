//! One folder for each view, which turns an algorithm's events into sentences, tables and figures.

pub mod bitcode;
pub mod bool_to_int;
pub mod numbering;
pub mod sccp;

use self::numbering::{ids, metadata, uselist};
use crate::document::Document;
use crate::ir::Diagnostic;
use crate::protocol::{Options, View};
use crate::render::analysis::Run;
use crate::text::Affects;

type Job<T> = fn(&Document, &Options) -> T;

/// What a view's folder gives the session.
pub(crate) struct Entry {
    pub run: for<'d> fn(&'d Document, &Options) -> Run<'d>,
    /// The same work without a trace, for the benchmark.
    pub run_untraced: Option<Job<Result<(), Diagnostic>>>,
    /// The kind of result, which says what gaps in a pasted text could change it.
    pub result: Affects,
    /// The command with which LLVM does what the view shows, for a `RUN:` line.
    pub llvm_command: Job<String>,
}

pub(crate) fn entry(view: View) -> Entry {
    let new = |run, result, llvm_command| Entry { run, run_untraced: None, result, llvm_command };
    let solver =
        |command| Entry { run_untraced: Some(sccp::run_untraced), ..new(sccp::run, Affects::LATTICE, command) };
    match view {
        View::Ids => Entry { run_untraced: Some(ids::run_untraced), ..new(ids::run, Affects::NUMBERING, dump_records) },
        View::Metadata => new(metadata::run, Affects::NUMBERING, dump_records),
        View::Uselist => new(uselist::run, Affects::NUMBERING, |_, _| "verify-uselistorder < %s".to_owned()),
        View::Bitcode => new(bitcode::run, Affects::BITCODE, dump_records),
        View::Sccp => solver(|_, _| "opt -S -passes=sccp < %s".to_owned()),
        View::Ipsccp => solver(|_, options| match options.specialize {
            Some(settings) => format!("opt -S -passes=ipsccp{} < %s", settings.flags()),
            None => "opt -S -passes='ipsccp<no-func-spec>' < %s".to_owned(),
        }),
        View::BoolToInt => new(bool_to_int::run, Affects::empty(), bool_to_int::llvm_command),
    }
}

fn dump_records(_: &Document, options: &Options) -> String {
    format!("llvm-as --preserve-bc-uselistorder={} < %s | llvm-bcanalyzer -dump", options.use_list_order)
}
