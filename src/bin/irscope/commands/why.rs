//! `irscope why`: the causes behind a state, and its remedies.

use super::{Pins, Solver};
use crate::{
    Outcome,
    io::{Io, Listing},
};
use irscope::view::Document;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    io: Io,
    /// The function that the value is in; or alone, a source line as FILE:LINE, a variable or a function
    #[arg(value_name = "@FUNCTION")]
    owner: String,
    /// A value, a block or a variable, an edge as `%from->%to`, or `ret` for the function's result
    #[arg(value_name = "%VALUE")]
    subject: Option<String>,
    #[command(flatten)]
    solver: Solver,
    /// Print every branch of the tree of causes, not only the nearest
    #[arg(long)]
    all: bool,
    /// Print only the causes, which is quicker
    #[arg(long)]
    no_remedies: bool,
    /// Print the module with the edit of the Nth remedy
    #[arg(long, value_name = "N", requires = "subject", conflicts_with_all = ["all", "no_remedies", "json"])]
    remedy: Option<usize>,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    pins: Pins,
    #[command(flatten)]
    specialize: super::specialize::Specialize,
}

pub fn run(Args { io, owner, subject, solver, all, no_remedies, remedy, listing, pins, specialize }: Args) -> Outcome {
    let mut options = io.options();
    options.view = solver.solver;
    options.function = listing.function;
    options.pins = pins.pins;
    specialize.apply(&mut options);
    let document = io.load(&options)?;
    let Some(subject) = subject else {
        return io.print_all(&io.accept(document.why_in_source(&options, &owner, !no_remedies))?, listing.json, all);
    };
    if let Some(number) = remedy {
        let module = io.accept(document.remedied(&options, &owner, &subject, number))?;
        return io.write(|out| out.write_all(&module));
    }
    let ask = if no_remedies { Document::causes } else { Document::why };
    io.print_all(&io.accept(ask(&document, &options, &owner, &subject))?, listing.json, all)
}
