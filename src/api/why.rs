//! `why`: the causes of a value's final state.

use std::fmt;

use serde::Serialize;

use crate::document::{Document, Entity, Error, Report};
use crate::ir::Global;
use crate::num::Sign;
use crate::protocol::{Cause, Options};
use crate::views::sccp::Root;
use crate::views::sccp::recording::Recording;

/// Why something ends in its state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The shortest chain of causes, from what was asked about down to the root.
    pub causes: Vec<Reason>,
    /// What kind of thing the last cause is.
    pub root: Root,
    /// What would change the outcome.
    pub advice: Option<String>,
}

/// One link in a chain of causes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// The value, block or edge that it is about, like `@f:%x`.
    pub subject: String,
    /// What holds, and why. The wording may change between releases.
    pub sentence: String,
    /// The step of the trace at which it happened. What never happened, as reaching a dead block, has none.
    pub step: Option<u32>,
    /// The line of the input.
    pub line: Option<u32>,
    /// The variable's name and `file:line` in the program's source, where debug info gives them.
    pub origin: Option<String>,
}

impl Document {
    /// Explains the final state of `subject` in `function`: a value or a block like `%x`, an edge like `%a->%b`, or
    /// `ret` for the function's result. The options count as for [`lattice`](Self::lattice).
    ///
    /// ```
    /// use irscope::view::{Document, Options, Root};
    ///
    /// let options = Options::default();
    /// let document = Document::load("define i8 @f(i8 %x) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}", &options)?;
    /// assert_eq!(document.why(&options, "@f", "%y")?.value.root, Root::Argument);
    /// # Ok::<(), irscope::view::Error>(())
    /// ```
    pub fn why(&self, options: &Options, function: &str, subject: &str) -> Result<Report<Explanation>, Error> {
        let document = crate::views::sccp::document_for(self, options).map_err(|error| self.refusal(&error))?;
        document.explain(options, function, subject)
    }

    fn explain(&self, options: &Options, function: &str, subject: &str) -> Result<Report<Explanation>, Error> {
        let missing = || Error::new(format!("the module defines no function @{}", function.trim_start_matches('@')));
        let function = self.function_named(function).ok_or_else(missing)?;
        let missing = || {
            self.error(self.span(function), format!("{} has no value, block or edge {subject}", self.label(function)))
        };
        let entity = self.local_named(function, subject).ok_or_else(missing)?;
        let run = Recording::new(self, options).map_err(|notice| self.refusal(&notice))?;
        let chain = if run.only.is_none_or(|only| only == function) { run.chain(entity) } else { Vec::new() };
        let unexplained =
            || self.error(self.span(entity), format!("no step of this trace is about {}", self.label(entity)));
        let (root, advice) = run.root(*chain.last().ok_or_else(unexplained)?);
        let causes = chain.iter().map(|&link| {
            let Cause { text, step, line, origin, .. } = run.cause(link, Sign::Signed);
            Reason { subject: self.key(run.subject(link)), sentence: text.to_string(), step, line, origin }
        });
        let value = Explanation { causes: causes.collect(), root, advice: advice.map(|advice| advice.to_string()) };
        Ok(run.solved.report(value, Some(function)))
    }

    fn local_named(&self, function: Global, written: &str) -> Option<Entity> {
        let module = &self.module;
        let find = |name: &str| {
            let label = format!("%{}", name.trim().trim_start_matches('%'));
            module.locals(function).find(|&value| self.label(value) == label)
        };
        let edge = || {
            let (from, to) = written.split_once("->")?;
            let (from, to) = (find(from)?.as_block()?, find(to)?.as_block()?);
            module.block_successors(from).any(|successor| successor == to).then_some(Entity::Edge(from, to))
        };
        if written == "ret" { Some(function.into()) } else { find(written).map(Entity::from).or_else(edge) }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, cause) in (1..).zip(&self.causes) {
            let places = [
                cause.line.map(|line| format!("line {line}")),
                cause.step.map(|step| format!("step {step}")),
                cause.origin.clone(),
            ];
            let places: Vec<String> = places.into_iter().flatten().collect();
            writeln!(f, "{number}. {} [{}]", cause.sentence, places.join("; "))?;
        }
        writeln!(f, "Root: {}.", self.root.describe())?;
        self.advice.iter().try_for_each(|advice| writeln!(f, "{advice}"))
    }
}
