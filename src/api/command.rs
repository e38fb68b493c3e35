//! The command line's jobs as data, for the JavaScript package.

use super::diff::DiffOptions;
use super::opt::Pass;
use crate::document::{Diagnostic, Document, Error, Report};
use crate::protocol::Options;
use crate::session::link::Link;
use serde::{Deserialize, Serialize};
use std::fmt::Display;

#[derive(Deserialize)]
pub struct Command {
    name: Name,
    #[serde(default)]
    options: Options,
    #[serde(default)]
    json: bool,
    /// For `opt`, with commas between them.
    #[serde(default)]
    passes: String,
    /// For `why`, in [`Options::function`].
    #[serde(default)]
    subject: String,
    /// For `link`.
    anchor: Option<String>,
    /// For `diff`: whether to give all differences, and at which byte of the input a second one starts.
    #[serde(default)]
    all: bool,
    second: Option<usize>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Name {
    Fmt,
    Ids,
    Lattice,
    Why,
    Trace,
    Opt,
    As,
    Check,
    Diff,
    Link,
}

#[derive(Default, Serialize)]
pub struct Outcome {
    pub ok: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// Left out of serialization, which would make an array of numbers of it.
    #[serde(skip)]
    pub output: Vec<u8>,
}

impl Command {
    pub fn run(&self, input: Vec<u8>) -> Outcome {
        let mut outcome = Outcome::default();
        match self.produce(input, &mut outcome) {
            Ok(output) => (outcome.ok, outcome.output) = (true, output),
            Err(error) => outcome.diagnostics.extend(error.diagnostics),
        }
        outcome
    }

    fn produce(&self, input: Vec<u8>, outcome: &mut Outcome) -> Result<Vec<u8>, Error> {
        let options = &self.options;
        if let Name::Link = self.name {
            let link = Link::to_step(input, options.clone(), self.anchor.as_deref().unwrap_or("start"))?;
            return Ok(outcome.accept(link).to_fragment().into_bytes());
        }
        match self.name {
            Name::Check => return self.render(Document::check_bitcode(&input, options)),
            Name::Diff => return self.diff(input, outcome),
            _ => {}
        }
        let mut document = Document::load(input, options)?;
        outcome.diagnostics = document.warnings();
        if matches!(self.name, Name::Fmt | Name::Opt) {
            outcome.diagnostics.extend(document.omissions());
        }
        match self.name {
            Name::Ids => self.render(outcome.accept(document.ids(options)?)),
            Name::Lattice => self.render(outcome.accept(document.lattice(options)?)),
            Name::Why => {
                let function = options.function.as_deref().unwrap_or_default();
                self.render(outcome.accept(document.why(options, function, &self.subject)?))
            }
            Name::Trace => self.render(outcome.accept(document.trace(options)?)),
            Name::As => Ok(outcome.accept(document.to_bitcode(options)?)),
            Name::Opt => {
                for name in self.passes.split(',') {
                    let pass = Pass::ALL.iter().find(|pass| pass.name() == name);
                    let pass = pass.ok_or_else(|| Error::new(format!("unknown pass `{name}`")))?;
                    outcome.accept(document.optimize_with(*pass, options.specialize.unwrap_or_default())?);
                }
                Ok(document.printed(&document.module))
            }
            Name::Fmt | Name::Link | Name::Check | Name::Diff => Ok(document.printed(&document.module)),
        }
    }

    fn diff(&self, mut input: Vec<u8>, outcome: &mut Outcome) -> Result<Vec<u8>, Error> {
        let second = self.second.map(|start| input.split_off(start.min(input.len())));
        let mut load = |input: Vec<u8>| {
            Document::require_readable_bitcode(&input, &self.options)?;
            let document = Document::load(input, &self.options)?;
            outcome.diagnostics.extend(document.warnings());
            Ok::<_, Error>(document)
        };
        let (first, second) = (load(input)?, second.map(load).transpose()?);
        let options = DiffOptions { all: self.all, function: self.options.function.clone() };
        self.render(first.diff_bitcode_with(second.as_ref(), &options)?)
    }

    fn render(&self, value: impl Display + Serialize) -> Result<Vec<u8>, Error> {
        if self.json { serde_json::to_vec(&value).map_err(Error::new) } else { Ok(value.to_string().into_bytes()) }
    }
}

impl Outcome {
    fn accept<T>(&mut self, report: Report<T>) -> T {
        self.diagnostics.extend(report.warnings);
        report.value
    }
}
