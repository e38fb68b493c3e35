//! `irscope why`: the causes behind a state, and its remedies.

use super::{Pins, lattice::SOLVERS};
use crate::{
    Outcome,
    io::{Io, Listing},
};
use irscope::view::View;

/// What `why` and `reduce` ask about.
#[derive(clap::Args)]
pub struct Subject {
    /// The function that the value is in
    #[arg(value_name = "@FUNCTION")]
    pub owner: String,
    /// A value or a block, an edge as `%from->%to`, or `ret` for the function's result
    #[arg(value_name = "%VALUE")]
    pub subject: String,
    /// Solve each function alone, or the whole module
    #[arg(long, default_value = "ipsccp", value_parser = super::one_of(SOLVERS, View::name))]
    pub solver: View,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    io: Io,
    #[command(flatten)]
    subject: Subject,
    /// Print every branch of the tree of causes, not only the nearest
    #[arg(long)]
    all: bool,
    /// Print only the causes, which is quicker
    #[arg(long)]
    no_remedies: bool,
    /// Print the module with the edit of the Nth remedy
    #[arg(long, value_name = "N", conflicts_with_all = ["all", "no_remedies", "json"])]
    remedy: Option<usize>,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    pins: Pins,
    #[command(flatten)]
    specialize: super::specialize::Specialize,
}

pub fn run(Args { io, subject, all, no_remedies, remedy, listing, pins, specialize }: Args) -> Outcome {
    let Subject { owner, subject, solver } = subject;
    let mut options = io.options();
    options.view = solver;
    options.function = listing.function;
    options.pins = pins.pins;
    specialize.apply(&mut options);
    let document = io.load(&options)?;
    if let Some(number) = remedy {
        let module = io.accept(document.remedied(&options, &owner, &subject, number))?;
        return io.write(|out| out.write_all(&module));
    }
    let ask = if no_remedies { irscope::view::Document::causes } else { irscope::view::Document::why };
    let explanation = io.accept(ask(&document, &options, &owner, &subject))?;
    if all && !listing.json {
        return io.write(|out| write!(out, "{explanation:#}"));
    }
    io.print(&explanation, listing.json)
}
