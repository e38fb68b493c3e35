//! Remedies are experiments: an edit is made on a copy, the copy is solved, and the edit counts only if the subject
//! improves.
//!
//! Each experiment is a whole solve, so the search goes one at a time, and its caller can stop or pause in between.

use std::collections::VecDeque;

use super::edit::{Edit, Guess, SUPPOSED_OBJECT};
use super::facts::{Facts, Node};
use super::outcome::Outcome;
use super::proposals::{Alternatives, propose};
use super::trial::{Reread, solve};
use crate::ir::{Module, Op, Value};
use crate::passes::sccp::Scope;

/// The most real edits that are offered. A what-if comes on top.
const MAX_REAL: usize = 3;

#[derive(Clone, Debug)]
pub struct Remedy {
    pub edits: Vec<Edit>,
    /// How the subject ends with them.
    pub outcome: Outcome,
}

impl Remedy {
    pub fn apply(&self, input: &Module) -> Module {
        edited(input, &self.edits)
    }

    pub fn is_what_if(&self) -> bool {
        matches!(self.edits[..], [Edit::Suppose(..), ..])
    }
}

enum Task {
    /// Try the first, and the next if it fails.
    Try(Alternatives),
    /// These edits work. Try them without each one from this index on.
    Shrink(Vec<Edit>, usize),
    /// They work in memory. See that they also do as text.
    Confirm(Vec<Edit>),
}

pub struct RemedySearch {
    subject: Node,
    scope: Scope,
    before: Outcome,
    tasks: VecDeque<Task>,
    pub found: Vec<Remedy>,
}

impl RemedySearch {
    pub fn new(facts: &Facts, subject: Node) -> Self {
        let before = Outcome::of(facts.module, facts.solution, subject);
        let mut tasks = VecDeque::new();
        if !before.is_settled() {
            let proposals = propose(facts, subject);
            tasks.extend(proposals.real.into_iter().chain([proposals.supposed]).map(Task::Try));
        }
        RemedySearch { subject, scope: facts.scope, before, tasks, found: Vec::new() }
    }

    pub fn is_done(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Makes at most one experiment.
    pub fn advance(&mut self, input: &Module) {
        let next = match self.tasks.pop_front() {
            Some(Task::Try(mut alternatives)) if !alternatives.is_empty() => {
                let edits = alternatives.remove(0);
                let works = self.is_wanted(&edits) && self.works(input, &edits);
                Some(if works { Task::Shrink(edits, 0) } else { Task::Try(alternatives) })
            }
            Some(Task::Shrink(edits, index)) if edits.len() > 1 && index < edits.len() => {
                let fewer = [&edits[..index], &edits[index + 1..]].concat();
                Some(if self.works(input, &fewer) {
                    Task::Shrink(fewer, index)
                } else {
                    Task::Shrink(edits, index + 1)
                })
            }
            Some(Task::Shrink(edits, _)) => Some(match edits[..] {
                // A made-up address says something only by being equal to another.
                [Edit::Suppose(pointer, Guess::Address)] => Task::Try(vec![vec![Edit::Suppose(pointer, Guess::Null)]]),
                _ => Task::Confirm(edits),
            }),
            Some(Task::Confirm(edits)) => {
                if let Some(outcome) = self.outcome_as_text(input, &edits).filter(|it| self.is_good(&edits, it)) {
                    self.found.push(Remedy { edits, outcome });
                }
                None
            }
            Some(Task::Try(_)) | None => None,
        };
        if let Some(task) = next {
            self.tasks.push_front(task);
        }
    }

    /// Several edits together are of no use once one of them has worked alone.
    fn is_wanted(&self, edits: &[Edit]) -> bool {
        let is_covered = self.found.iter().any(|remedy| remedy.edits.iter().all(|edit| edits.contains(edit)));
        matches!(edits, [Edit::Suppose(..), ..]) || self.found.len() < MAX_REAL && !is_covered
    }

    /// A what-if that only narrows a range, or gives an address that it has made up, would tell nobody anything.
    fn is_good(&self, edits: &[Edit], outcome: &Outcome) -> bool {
        let tells = outcome.is_settled() && !outcome.text.contains(SUPPOSED_OBJECT);
        outcome.improves_on(&self.before) && (tells || !matches!(edits, [Edit::Suppose(..), ..]))
    }

    fn works(&self, input: &Module, edits: &[Edit]) -> bool {
        let mut module = edited(input, edits);
        if !self.keeps_subject(input, &module) {
            return false;
        }
        let solution = solve(&mut module, self.scope, self.subject);
        self.is_good(edits, &Outcome::of(&module, &solution, self.subject))
    }

    /// An edit may change a cause, but the question must stay the same: promoting slots can remove the subject, or all
    /// that it compares.
    fn keeps_subject(&self, input: &Module, edited: &Module) -> bool {
        let Some(inst) = self.subject.inst() else { return true };
        let is_gone = |value: Value| value.as_inst().is_some_and(|inst| edited[inst].block.is_none());
        let mut variables = input.operands(inst).iter().copied().filter(|value| value.as_const().is_none()).peekable();
        let compares_nothing = variables.peek().is_some() && variables.all(is_gone);
        !(is_gone(inst.into()) || matches!(input[inst].op, Op::ICmp(_)) && compares_nothing)
    }

    fn outcome_as_text(&self, input: &Module, edits: &[Edit]) -> Option<Outcome> {
        let Reread { mut module, subject, .. } = Reread::new(&edited(input, edits), self.subject, "")?;
        let solution = solve(&mut module, self.scope, subject);
        Some(Outcome::of(&module, &solution, subject))
    }
}

fn edited(input: &Module, edits: &[Edit]) -> Module {
    let mut module = input.clone();
    for edit in edits {
        edit.apply(&mut module);
    }
    module
}
