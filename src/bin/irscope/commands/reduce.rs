//! `irscope reduce`: a small test that shows one state.

use super::why::Subject;
use crate::{Outcome, io::Io};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    io: Io,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(Args { io, subject: Subject { owner, subject, solver } }: Args) -> Outcome {
    let mut options = io.options();
    options.view = solver;
    let document = io.load(&options)?;
    let module = io.accept(document.reduce(&options, &owner, &subject))?;
    io.write(|out| out.write_all(&module))
}
