//! `irscope ids`: the ID table.

use super::Enumerator;
use crate::{
    Outcome,
    io::{Io, Listing},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    io: Io,
    #[command(flatten)]
    enumerator: Enumerator,
    #[command(flatten)]
    listing: Listing,
}

pub fn run(Args { io, enumerator, listing }: Args) -> Outcome {
    let mut options = io.options();
    enumerator.apply(&mut options);
    options.function = listing.function;
    let document = io.load(&options)?;
    io.print(&io.accept(document.ids(&options))?, listing.json)
}
