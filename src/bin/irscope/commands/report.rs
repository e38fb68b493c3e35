//! `irscope report`: what is folded, what remains, and what blocks it.

use super::{Pins, Solver};
use crate::{
    Outcome,
    io::{Io, Listing},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    io: Io,
    /// Print only what has been gained and lost since the module OLD
    #[arg(long, value_name = "OLD")]
    against: Option<PathBuf>,
    /// Print every cause and every finding
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    solver: Solver,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    pins: Pins,
}

pub fn run(Args { io, against, all, solver, listing, pins }: Args) -> Outcome {
    let mut options = io.options();
    options.view = solver.solver;
    options.function = listing.function;
    options.pins = pins.pins;
    let report_of = |io: &Io| io.accept(io.load(&options)?.module_report(&options));
    let report = report_of(&io)?;
    match against {
        Some(old) => io.print_all(&report.against(&report_of(&io.with_file(old))?), listing.json, all),
        None => io.print_all(&report, listing.json, all),
    }
}
