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
    match Cli::parse_from(std::env::args_os().map(commands::opt::with_two_dashes)).command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failed) => ExitCode::FAILURE,
    }
}
