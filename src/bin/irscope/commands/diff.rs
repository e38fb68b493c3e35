//! `irscope diff`: the first record that differs from LLVM's encoding.

use crate::{Outcome, io::Io};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    io: Io,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { io, json }: Args) -> Outcome {
    let document = io.load(&io.options())?;
    io.print(&io.check(document.diff_bitcode())?, json)
}
