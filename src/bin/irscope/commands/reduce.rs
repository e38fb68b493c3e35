//! `irscope reduce`: a small test that shows one state.

use super::Solver;
use crate::{Outcome, io::Io};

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
    #[command(flatten)]
    solver: Solver,
}

pub fn run(Args { io, owner, subject, solver }: Args) -> Outcome {
    let mut options = io.options();
    options.view = solver.solver;
    let document = io.load(&options)?;
    let module = io.accept(document.reduce(&options, &owner, &subject))?;
    io.write(|out| out.write_all(&module))
}
