//! Solves a changed module, as its reader would.
//!
//! Parsing puts use-lists into the order of the text, and that order can decide a state. So what is handed out as text
//! is judged by its text.

use super::facts::{Facts, Node};
use super::provenance::Provenance;
use crate::ir::{Module, Value};
use crate::passes::sccp::{Cell, Scope, Solution, Solver};
use crate::text::{self, LoadOptions, print};
use crate::trace::Silent;

/// A module that was printed and read again.
pub struct Reread {
    pub text: Vec<u8>,
    pub module: Module,
    pub subject: Node,
}

impl Reread {
    /// `None` if the module is not valid, or has lost the subject.
    pub fn new(printed: &Module, subject: Node, file_name: &str) -> Option<Reread> {
        let text = print::module(printed, file_name);
        let module =
            text::load(&text, LoadOptions { dialect: Some(printed.dialect), strict: true, ..LoadOptions::default() })
                .module?;
        // Handles change, but the order of everything stays.
        let find = |value: Value| {
            let global = value.as_global().or(printed.function_of(value))?;
            let twin = match printed[global].name {
                Some(name) => module.find_global(&printed[name])?,
                None => module.all_globals().nth(printed.all_globals().position(|other| other == global)?)?,
            };
            match value.as_global() {
                Some(_) => Some(twin.into()),
                None => module.locals(twin).nth(printed.locals(global).position(|other| other == value)?),
            }
        };
        let subject = match subject {
            Node::Cell(cell) => Node::Cell(Cell { value: find(cell.value)?, ..cell }),
            Node::Block(block) => Node::Block(find(block.into())?.as_block()?),
            Node::Edge(from, to) => Node::Edge(find(from.into())?.as_block()?, find(to.into())?.as_block()?),
            Node::Untracked(global) => Node::Untracked(find(global.into())?.as_global()?),
        };
        Some(Reread { text, module, subject })
    }

    /// Solves a copy, and lets `read` look at the result.
    pub fn with_facts<T>(&self, scope: Scope, read: impl FnOnce(&Facts) -> T) -> T {
        let (mut module, mut provenance) = (self.module.clone(), Provenance::default());
        let (solution, _) = Solver::new(&mut module, Vec::new(), &mut provenance).solve(scope, None);
        read(&Facts::new(&self.module, &module, &solution, &provenance, scope))
    }
}

/// Solves as much of a module as the subject can depend on.
pub fn solve(module: &mut Module, scope: Scope, subject: Node) -> Solution {
    let function = match subject {
        Node::Cell(cell) => module.function_of(cell.value),
        Node::Block(block) | Node::Edge(block, _) => Some(module[block].function),
        Node::Untracked(_) => None,
    };
    Solver::new(module, Vec::new(), &mut Silent).solve(scope, function).0
}
