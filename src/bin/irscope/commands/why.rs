//! `irscope why`: the chain of causes behind a state.

use super::{Pins, lattice::SOLVERS};
use crate::{
    Outcome,
    io::{Io, Listing},
};
use irscope::view::View;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    io: Io,
    /// The function that the value is in
    #[arg(value_name = "@FUNCTION")]
    owner: String,
    /// A value or a block, an edge as `%from->%to`, or `ret` for the function's result
    #[arg(value_name = "%VALUE")]
    subject: String,
    /// Solve each function alone, or the whole module
    #[arg(long, default_value = "ipsccp", value_parser = super::one_of(SOLVERS, View::name))]
    solver: View,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    pins: Pins,
    #[command(flatten)]
    specialize: super::specialize::Specialize,
}

pub fn run(Args { io, owner, subject, solver, listing, pins, specialize }: Args) -> Outcome {
    let mut options = io.options();
    options.view = solver;
    options.function = listing.function;
    options.pins = pins.pins;
    specialize.apply(&mut options);
    let document = io.load(&options)?;
    io.print(&io.accept(document.why(&options, &owner, &subject))?, listing.json)
}
