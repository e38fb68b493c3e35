//! `irscope trace`: the steps of a view.

use super::{Enumerator, Pins};
use crate::{
    Failed, Outcome,
    io::{Io, Listing},
};
use irscope::view::{Severity, View};

#[derive(clap::Args)]
pub struct Args {
    /// The algorithm to trace
    #[arg(value_parser = super::views())]
    view: View,
    #[command(flatten)]
    io: Io,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    enumerator: Enumerator,
    #[command(flatten)]
    pins: Pins,
    #[command(flatten)]
    specialize: super::specialize::Specialize,
}

pub fn run(Args { view, io, listing, enumerator, pins, specialize }: Args) -> Outcome {
    let mut options = io.options();
    enumerator.apply(&mut options);
    options.view = view;
    options.function = listing.function;
    options.pins = pins.pins;
    specialize.apply(&mut options);
    let document = io.load(&options)?;
    io.print(&io.accept(document.trace(&options))?, listing.json)?;
    // Of broken bitcode, the records were shown as far as they go.
    if document.warnings().iter().any(|warning| warning.severity == Severity::Error) { Err(Failed) } else { Ok(()) }
}
