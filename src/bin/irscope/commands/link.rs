//! `irscope link`: a permalink.

use super::{Enumerator, Pins};
use crate::{Outcome, io::Io, terminal};
use irscope::view::{Link, View, protocol::Bookmark};

const LONGEST_ADDRESS: usize = 2 << 20;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    io: Io,
    /// Where the playground is served
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8722/")]
    base: String,
    /// The view to open
    #[arg(long, default_value = "ids", value_parser = super::views())]
    view: View,
    /// The step to open: a number, `end`, or an anchor that `trace` prints
    #[arg(long, value_name = "STEP", default_value = "0", value_parser = anchor)]
    step: String,
    /// Trace only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    #[command(flatten)]
    enumerator: Enumerator,
    #[command(flatten)]
    pins: Pins,
    #[command(flatten)]
    specialize: super::specialize::Specialize,
}

fn anchor(text: &str) -> Result<String, &'static str> {
    Bookmark::from_anchor(text).map(|_| text.to_owned()).ok_or("expected a number, `end`, or an anchor")
}

pub fn run(Args { io, base, view, step, function, enumerator, pins, specialize }: Args) -> Outcome {
    let mut options = io.options();
    enumerator.apply(&mut options);
    options.view = view;
    options.function = function;
    options.pins = pins.pins;
    specialize.apply(&mut options);
    let input = io.read()?;
    io.find_dump(&input, &mut options)?;
    let link = io.accept(Link::to_step(input, options, &step))?;
    let base = base.split('#').next().unwrap_or_default();
    let address = format!("{base}#{}", link.to_fragment());
    if address.len() > LONGEST_ADDRESS {
        terminal::say(format_args!(
            "warning: the link has {} characters, and Chromium opens an address of up to {LONGEST_ADDRESS}; \
             paste it into the page's editor instead",
            address.len()
        ));
    }
    io.write(|out| writeln!(out, "{address}"))
}
