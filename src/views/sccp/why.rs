//! A chain of causes in words, for the page and for the command line.

use super::causes::Link;
use super::recording::Recording;
use super::sentences::{Narrator, sentence};
use super::solved::Solved;
use crate::document::Entity;
use crate::document::names::code;
use crate::ir::{Block, Op};
use crate::num::Sign;
use crate::passes::sccp::{Cell, What};
use crate::protocol::{Cause, Text};
use crate::render::compose::text;
use crate::trace::Step;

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

    pub fn subject(&self, link: Link) -> Entity {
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
            What::Clone { clone: function, .. } | What::Abandon(function) => function.into(),
            What::Redirect { call, .. } | What::Promote { call, .. } => call.into(),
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
            None if self.solved.known.specializations.dead.contains(&function) => {
                text!["clones have taken over all calls of ", document.name(function)]
            }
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
