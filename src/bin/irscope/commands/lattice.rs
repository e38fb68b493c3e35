//! `irscope lattice`: the solver's fixed point.

use super::Pins;
use crate::{
    Outcome,
    io::{Io, Listing},
};
use irscope::view::View;

pub(super) const SOLVERS: &[View] = &[View::Sccp, View::Ipsccp];

#[derive(clap::Args)]
pub struct Args {
    /// Solve each function alone, or the whole module
    #[arg(value_parser = super::one_of(SOLVERS, View::name))]
    solver: View,
    #[command(flatten)]
    io: Io,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    pins: Pins,
    #[command(flatten)]
    specialize: super::specialize::Specialize,
}

pub fn run(Args { solver, io, listing, pins, specialize }: Args) -> Outcome {
    let mut options = io.options();
    options.view = solver;
    options.function = listing.function;
    options.pins = pins.pins;
    specialize.apply(&mut options);
    let document = io.load(&options)?;
    io.print(&io.accept(document.lattice(&options))?, listing.json)
}
