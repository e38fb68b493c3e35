//! A chain of causes in words, for the page and for the command line.

use std::fmt;

use serde::Serialize;

use super::causes::Link;
use super::recording::Recording;
use super::roots::Root;
use super::sentences::{Narrator, sentence};
use super::solved::Solved;
use crate::ir::{Block, Global, Op, Value};
use crate::num::Sign;
use crate::passes::sccp::{Cell, What};
use crate::trace::Step;
use crate::view::compose::{code, text};
use crate::view::protocol::{Cause, Options, Text};
use crate::view::{Document, Entity, Error, Report};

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
        let (module, data) = (&self.module, self.module.function(function));
        let find = |name: &str| {
            let label = format!("%{}", name.trim().trim_start_matches('%'));
            let heads =
                data.args.iter().map(|&arg| Value::from(arg)).chain(data.blocks.iter().map(|&block| block.into()));
            heads.chain(module.function_insts(function).map(Value::from)).find(|&value| self.label(value) == label)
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

impl Recording<'_> {
    pub fn cause(&self, link: Link, sign: Sign) -> Cause {
        let (solved, subject) = (&self.solved, self.subject(link));
        let step = if let Link::Event(step, _) = link { Some(step) } else { None };
        // The place of a merge into an argument, a result or a global is the call, the `ret` or the store.
        let visited = step.and_then(|step| self.log.get(step)?.at).map(|inst| solved.place(inst.into()).into());
        Cause {
            text: sentence(self.words(link, sign)),
            subject: Some(subject.into()),
            step,
            line: solved.document.line(visited.unwrap_or(subject)),
            origin: solved.document.origin(subject),
            advice: None,
        }
    }

    fn subject(&self, link: Link) -> Entity {
        match link {
            Link::Event(step, _) => self.entity(step).expect("the events in a chain are about something"),
            Link::NeverComputed(value) | Link::Untracked(value) => value.into(),
            Link::DeadBlock(block) => block.into(),
            Link::InfeasibleEdge(from, to) => Entity::Edge(from, to),
            Link::StillUnknown(cell) | Link::Untraced(cell) => self.solved.entity(cell.value),
        }
    }

    /// What a step is about.
    pub fn entity(&self, step: Step) -> Option<Entity> {
        Some(match self.log.get(step)?.what {
            What::Change(change) => self.solved.entity(change.cell.value),
            What::Enter(function) => self.solved.module.function(function).blocks[0].into(),
            What::Edge { from, to, .. } => Entity::Edge(from, to),
            What::Visit(block) => block.into(),
            What::Revisit(inst) => self.solved.entity(inst),
            What::FixedPoint(function) => function?.into(),
        })
    }

    fn words(&self, link: Link, sign: Sign) -> Text {
        let solved @ Solved { document, known, .. } = &self.solved;
        let is = |cell: Cell, state| text![solved.name(cell), " is ", solved.state(state, sign)];
        match link {
            Link::Event(step, _) => {
                let narrator = Narrator { run: self, step, sign };
                match self.log.get(step).map(|event| (event, event.what)) {
                    Some((event, What::Change(change))) => {
                        text![is(change.cell, change.new), ": ", narrator.reason(event, &change)]
                    }
                    Some((_, What::Edge { from, to, .. })) => {
                        text!["the edge ", solved.edge(from, to), " is feasible: ", narrator.branch(from)]
                    }
                    Some((event, What::Enter(function))) => narrator.entry(function, event.at),
                    _ => Text::default(),
                }
            }
            Link::NeverComputed(value) if value.as_inst().is_some() => {
                text![document.name(value), " never runs: its block is dead"]
            }
            Link::NeverComputed(value) => text![document.name(value), " stays unknown: the function never runs"],
            Link::DeadBlock(block) => self.dead_block(block),
            Link::InfeasibleEdge(from, to) => {
                let why = match solved.condition(from).map(Cell::of).filter(|_| known.is_executable(from)) {
                    Some(cell) if cell.is_literal() => text!["the condition is the constant ", solved.name(cell)],
                    Some(cell) => is(cell, known.state(cell)),
                    None => text![document.name(from), " is dead"],
                };
                text!["the edge ", solved.edge(from, to), " is never taken: ", why]
            }
            Link::StillUnknown(cell) => {
                let why = match cell.value.as_inst().map(|inst| solved.module[inst].op) {
                    None if cell.contents => "no executable block returns a value",
                    Some(Op::Load(_)) => {
                        "it loads through a pointer that is null or undef, so it may be anything that suits"
                    }
                    Some(Op::Call(_) | Op::Invoke(_) | Op::CallBr(_)) => "the callee never returns a value",
                    _ => "no value ever reaches it",
                };
                text![solved.name(cell), " stays unknown: ", why]
            }
            Link::Untraced(cell) => text![solved.name(cell), " gets its state at a step that this trace leaves out"],
            Link::Untracked(global) => {
                let is_function =
                    global.as_global().is_some_and(|global| solved.module[global].as_function().is_some());
                text![
                    "the solver does not follow what ",
                    document.name(global),
                    if is_function { " returns" } else { " holds" }
                ]
            }
        }
    }

    fn dead_block(&self, block: Block) -> Text {
        let Solved { document, module, .. } = &self.solved;
        let function = module[block].function;
        let why = match module.predecessors(block).next() {
            _ if module.function(function).blocks[0] == block => {
                let callers =
                    if module.is_used(function) { "no executable block calls it" } else { "nothing calls it" };
                text![document.name(function), " is ", code("internal"), ", and ", callers]
            }
            Some(_) => text!["no edge into it is feasible"],
            None => text!["no branch leads to it"],
        };
        text![document.name(block), " is dead: ", why]
    }
}
