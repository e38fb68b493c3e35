//! `irscope diff`: how a bitcode file differs from LLVM's encoding of it, or from another file.

use crate::io::{Io, Listing};
use crate::{Failed, Outcome};
use irscope::view::{DiffOptions, Document};
use std::{mem::ManuallyDrop, path::PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    io: Io,
    /// The file to compare with [default: what LLVM writes for the module in FILE]
    other: Option<PathBuf>,
    /// Align the files by meaning, and show all differences by group, not only the first record that differs
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    listing: Listing,
    /// End with status 1 if there is a difference
    #[arg(long)]
    exit_code: bool,
}

pub fn run(Args { io, other, all, listing, exit_code }: Args) -> Outcome {
    let document = load(&io)?;
    let other = other.map(|other| load(&io.with_file(other))).transpose()?;
    let mut options = DiffOptions::default();
    (options.all, options.function) = (all, listing.function);
    let diff = io.check(document.diff_bitcode_with(other.as_deref(), &options))?;
    io.print(&diff, listing.json)?;
    if exit_code && diff.differs() { Err(Failed) } else { Ok(()) }
}

fn load(io: &Io) -> Outcome<ManuallyDrop<Document>> {
    let (input, options) = (io.read()?, io.options());
    io.check(Document::require_readable_bitcode(&input, &options))?;
    io.parse(input, &options)
}
