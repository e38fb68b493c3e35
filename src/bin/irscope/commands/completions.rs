//! `irscope completions`: a script for a shell.

use crate::{Cli, Outcome};
use clap::CommandFactory;

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(Args { shell }: Args) -> Outcome {
    // The generator panics if it cannot write, so keep a closed pipe away from it.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "irscope", &mut script);
    crate::io::write_to("-".as_ref(), |out| out.write_all(&script))
}
