//! The command line. Each subcommand is a file in `commands`; `io` is what they share.

mod commands;
mod io;
mod output;
mod terminal;

use clap::Parser;
use std::process::ExitCode;

/// See how LLVM thinks: value numbering, use-list prediction, bitcode and constant propagation, on real IR.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// A command has failed, and has said why. Wrong calls never get this far: clap ends them with status 2.
pub struct Failed;

pub type Outcome<T = ()> = Result<T, Failed>;

fn main() -> ExitCode {
    // What follows `--` is another program's.
    let mut is_ours = true;
    let words = std::env::args_os().map(|word| {
        is_ours &= word != "--";
        if is_ours { commands::opt::with_two_dashes(word) } else { word }
    });
    match commands::capture::wrap_rustc().unwrap_or_else(|| Cli::parse_from(words).command.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failed) => ExitCode::FAILURE,
    }
}
