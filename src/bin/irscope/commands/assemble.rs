//! `irscope as`: the module as bitcode.

use std::io::IsTerminal;

use crate::{Failed, Outcome, io::Io, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    io: Io,
    /// Do not keep use-list order, which lets constants be sorted
    #[arg(long)]
    no_use_list_order: bool,
}

pub fn run(Args { io, no_use_list_order }: Args) -> Outcome {
    let mut options = io.options();
    options.use_list_order = !no_use_list_order;
    if io.output.is_none() && std::io::stdout().is_terminal() {
        terminal::say(format_args!("error: bitcode is not for a terminal; give `-o PATH`, or `-o -` to insist"));
        return Err(Failed);
    }
    let document = io.load_to_convert(&options, &[], Default::default())?;
    let file = io.accept(document.to_bitcode(&options))?;
    io.write_module(&document, |out| out.write_all(&file))
}
