//! `irscope fmt`: parse and print.

use crate::{Outcome, io::Io};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    io: Io,
}

pub fn run(Args { io }: Args) -> Outcome {
    let document = io.load_to_convert(&io.options(), &[], Default::default())?;
    io.show(&document.omissions());
    io.write_module(&document, |out| document.print(out))
}
