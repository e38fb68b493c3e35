//! The subcommands, and the flags that several of them take.

mod assemble;
pub mod capture;
mod check;
mod completions;
mod diff;
mod fmt;
mod ids;
mod lattice;
mod link;
pub mod opt;
mod reduce;
mod report;
mod specialize;
mod trace;
mod why;

use crate::Outcome;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use irscope::view::{Options, Profile, View};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the module as LLVM does after loading it
    Fmt(fmt::Args),
    /// Print the IDs of types, values, blocks and metadata, and the use-list shuffles
    Ids(ids::Args),
    /// Print the state in which SCCP or IPSCCP leaves each value, block and edge
    Lattice(lattice::Args),
    /// Run your compiler, and save the module as IPSCCP meets it and as the pipeline leaves it
    Capture(capture::Args),
    /// List the checks, branches and divisions that are folded and that remain, by root cause
    Report(report::Args),
    /// Explain why a source line, a value, a block or an edge ends in its state
    Why(why::Args),
    /// Print a small module, as a test for LLVM, in which a value ends in the same state for the same reason
    Reduce(reduce::Args),
    /// Print the steps that the playground shows, one per line
    Trace(trace::Args),
    /// Run passes and print the module, as `opt -S` does
    Opt(opt::Args),
    /// Write the module as bitcode, as `llvm-as` does
    As(assemble::Args),
    /// Say whether LLVM will read a bitcode file, and if not, list every fault
    Check(check::Args),
    /// Show how a bitcode file differs from LLVM's encoding of it, or from another file
    Diff(diff::Args),
    /// Print a permalink that opens the module in the playground
    Link(link::Args),
    /// Print a script that completes these commands in a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Fmt(args) => fmt::run(args),
            Command::Ids(args) => ids::run(args),
            Command::Lattice(args) => lattice::run(args),
            Command::Capture(args) => capture::run(args),
            Command::Report(args) => report::run(args),
            Command::Why(args) => why::run(args),
            Command::Reduce(args) => reduce::run(args),
            Command::Trace(args) => trace::run(args),
            Command::Opt(args) => opt::run(args),
            Command::As(args) => assemble::run(args),
            Command::Check(args) => check::run(args),
            Command::Diff(args) => diff::run(args),
            Command::Link(args) => link::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}

/// The flags that choose an enumerator.
#[derive(clap::Args)]
pub struct Enumerator {
    /// Whose enumerator to follow [default: that of the release]
    #[arg(long, value_parser = one_of(Profile::ALL, Profile::name))]
    profile: Option<Profile>,
    /// Do not keep use-list order, which lets constants be sorted
    #[arg(long)]
    no_use_list_order: bool,
}

impl Enumerator {
    pub fn apply(&self, options: &mut Options) {
        if let Some(profile) = self.profile {
            if let Some(llvm) = options.llvm.filter(|&llvm| profile.release().is_some_and(|own| own != llvm)) {
                let message = format!("the profile {} does not work on LLVM {}'s IR\n", profile.name(), llvm.name());
                clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message).exit();
            }
            options.set_profile(profile);
        }
        options.use_list_order = !self.no_use_list_order;
    }
}

/// The flag of the commands that explain.
#[derive(clap::Args)]
pub struct Solver {
    /// Solve each function alone, or the whole module
    #[arg(long, default_value = "ipsccp", value_parser = one_of(lattice::SOLVERS, View::name))]
    pub solver: View,
}

/// The flag of the commands that solve.
#[derive(clap::Args)]
pub struct Pins {
    /// Fix an argument, a load, a call or a global (@G=VALUE) to a constant or a range before solving
    #[arg(long = "pin", value_name = "@F:%X=VALUE")]
    pub pins: Vec<String>,
}

/// Accepts the names of `all`, and lists them in help and completions.
pub fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&item| name(item)))
        .try_map(move |given| all.iter().copied().find(|&item| name(item) == given).ok_or("no such name"))
}

fn views() -> impl TypedValueParser<Value = View> {
    one_of(View::ALL, View::name)
}
