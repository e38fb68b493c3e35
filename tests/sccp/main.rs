//! The solver, its rewrite and its explanations. Every `.ll` file in `cases` is compared with LLVM.

mod pictures;
mod pins;
mod rewrite;
mod shapes;
mod specialize;
#[path = "../support/mod.rs"]
mod support;
mod table;
mod targets;
mod view;
mod why;

use std::path::Path;

use irscope::view::{Document, Options, View};

/// The names and texts of the `.ll` files in a folder of the project.
fn modules(folder: &str) -> Vec<(String, String)> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let paths =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "ll"));
    let found: Vec<_> =
        paths.map(|path| (path.display().to_string(), std::fs::read_to_string(&path).unwrap())).collect();
    assert!(!found.is_empty(), "{folder} has no modules");
    found
}

fn options(view: View, pins: &[&str]) -> Options {
    let mut options = Options::default();
    options.view = view;
    options.pins = pins.iter().map(|&pin| pin.to_owned()).collect();
    options
}

fn load(text: &str) -> Document {
    Document::load(text, &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// What a pass makes of a module, from us and from LLVM. Comments are left out: their order tells only of LLVM's edits.
fn both_rewrites(pass: &str, text: &str) -> [String; 2] {
    let flag = format!("-passes={pass}");
    let ours = support::irscope(&["opt", &flag, "-"], text);
    let theirs = support::llvm("opt", &["-S", "-disable-debug-info-type-map", &flag], text);
    [ours, theirs].map(|output| {
        let text = support::without_file_name(&output.text());
        let lines = text.lines().map(|line| line.split(';').next().unwrap().trim_end());
        lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
    })
}
