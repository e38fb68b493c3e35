//! `irscope check`: whether LLVM will read a bitcode file.

use crate::{Failed, Outcome, io::Io};
use irscope::view::{Check, Document};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    io: Io,
    /// Print JSON, also on failure
    #[arg(long)]
    json: bool,
}

pub fn run(Args { io, json }: Args) -> Outcome {
    let check = match io.read() {
        Ok(input) => Document::check_bitcode(&input, &io.options()),
        Err(Failed) if json => Check::of_error("the input cannot be read"),
        Err(Failed) => return Err(Failed),
    };
    io.print(&check, json)?;
    if check.ok { Ok(()) } else { io.fail(&check.verdict()) }
}
