//! `irscope opt`: run passes.

use crate::{Outcome, io::Io};
use irscope::view::Pass;
use std::ffi::OsString;

#[derive(clap::Args)]
pub struct Args {
    /// The passes to run, in order; `-passes=` works too
    #[arg(long, required = true, value_name = "PASS", value_delimiter = ',', value_parser = super::one_of(Pass::ALL, Pass::name))]
    passes: Vec<Pass>,
    #[command(flatten)]
    io: Io,
    #[command(flatten)]
    limits: super::specialize::Limits,
    /// Accepted as by `opt`: the output is always text
    #[arg(short = 'S')]
    _text: bool,
}

/// LLVM's tools take long flags with one dash, and people will type `-passes=` that way.
pub fn with_two_dashes(argument: OsString) -> OsString {
    match argument.to_str() {
        Some(flag) if is_llvm_flag(flag) => format!("-{flag}").into(),
        _ => argument,
    }
}

fn is_llvm_flag(argument: &str) -> bool {
    let name = argument.split_once('=').map_or(argument, |(name, _)| name);
    name == "-passes" || name == "-force-specialization" || name.starts_with("-funcspec-")
}

pub fn run(Args { passes, io, limits, .. }: Args) -> Outcome {
    let document = io.load_to_convert(&io.options(), &passes, limits.settings())?;
    io.show(&document.omissions());
    io.write_module(&document, |out| document.print(out))
}
