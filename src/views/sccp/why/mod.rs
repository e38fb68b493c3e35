//! The answer to "why?" in words: causes, losses and remedies, for the page and for the command line.
//!
//! A sentence states only what [`crate::explain`] has evidence for. Where the solver does not decide something, it says
//! so, and never that the outcome is open.

mod causes;
mod losses;
mod merges;
mod obstacles;
mod panel;
mod remedies;
pub mod reproducer;

use std::cell::RefCell;
use std::ops::Range;

pub(super) use self::panel::Inquiry;
use super::sentences::sentence;
use super::solved::Solved;
use crate::document::{Document, Entity};
use crate::explain::cause::Kind;
use crate::explain::facts::{Facts, Node};
use crate::explain::graph::{Link, Tree};
use crate::explain::provenance::Provenance;
use crate::ir::{Block, Global, Value};
use crate::num::Sign;
use crate::passes::sccp::{Cell, Scope, State};
use crate::protocol::{Options, Role, Text};
use crate::render::compose::text;
use crate::trace::Step;

/// Puts the causes of one subject into words.
pub(crate) struct Teller<'a> {
    solved: &'a Solved<'a>,
    facts: &'a Facts<'a>,
    sign: Sign,
    /// The function of the subject. A remedy names any other.
    home: Option<Global>,
    quoted: RefCell<Vec<Quote>>,
}

/// A state that a sentence mentions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Quote {
    pub node: Node,
    /// A state from before the fixed point, if it is not the final one that is meant.
    pub interim: Option<State>,
}

pub(crate) struct Told {
    pub subject: Entity,
    pub text: Text,
    pub loss: Option<Text>,
    pub quoted: Vec<Quote>,
    pub step: Option<Step>,
    pub line: Option<u32>,
    pub origin: Option<String>,
}

impl<'a> Teller<'a> {
    pub fn new(solved: &'a Solved<'a>, facts: &'a Facts<'a>, subject: Node, sign: Sign) -> Self {
        let home = solved.document.function_of(solved.entity_of(subject));
        Teller { solved, facts, sign, home, quoted: RefCell::default() }
    }

    /// The causes of one chain of a tree. Each says when the chain goes into another function.
    pub fn tell<'t>(&'t self, tree: &'t Tree, chain: usize) -> impl Iterator<Item = (&'t Link, Told)> {
        self.tell_some(tree, chain, 0..tree.chains[chain].len())
    }

    fn tell_some<'t>(
        &'t self,
        tree: &'t Tree,
        chain: usize,
        positions: Range<usize>,
    ) -> impl Iterator<Item = (&'t Link, Told)> {
        let (links, goal) = (&tree.chains[chain], tree.goal());
        let effect = |position: usize| Some(links[position.checked_sub(1)?].cause.node);
        positions.map(move |position| (&links[position], self.link(&links[position], effect(position), goal)))
    }

    /// `goal` is the value that a loss may decide.
    fn link(&self, link: &Link, effect: Option<Node>, goal: Option<Node>) -> Told {
        let (solved, cause) = (self.solved, &link.cause);
        let (document, subject) = (solved.document, solved.entity_of(cause.node));
        let scope = document.scope_of(subject);
        let before = effect.map_or(self.home, |effect| document.function_of(solved.entity_of(effect)));
        let elsewhere = scope.filter(|_| scope != before);
        let text =
            sentence(text![elsewhere.map(|function| text!["in ", document.name(function), ", "]), self.cause(cause)]);
        let loss = link.loss.as_ref().map(|loss| self.loss(link, loss, goal));
        // A copy stands at its branch.
        let place = cause.node.cell().map_or(subject, |cell| solved.place(cell.value).into());
        Told {
            subject,
            text: self.demangled(text),
            loss: loss.map(|loss| self.demangled(loss)),
            quoted: self.quoted.take(),
            step: self.step(cause.node).filter(|_| cause.kind != Kind::Unreached),
            line: document.line(place),
            origin: document.origin(place).or_else(|| document.origin(subject)),
        }
    }

    /// Calls each global as its author does.
    fn demangled(&self, mut text: Text) -> Text {
        let document = self.solved.document;
        for piece in &mut text.0 {
            if let Role::Name(subject) = piece.role
                && let Some(global) = document.entity(subject).and_then(Entity::value).and_then(Value::as_global)
                && let Some(name) = document.short_name(global)
            {
                piece.text = name;
            }
        }
        text
    }

    /// The step at which a node got its final state.
    fn step(&self, node: Node) -> Option<Step> {
        let provenance = self.facts.provenance;
        match node {
            Node::Cell(cell) => provenance.last_change(cell)?.step,
            Node::Block(block) if self.facts.is_entry(block) => {
                provenance.entry(self.facts.module[block].function)?.step
            }
            Node::Block(block) => provenance.arrival(block)?.step,
            Node::Edge(from, to) => provenance.edge_step(from, to),
            Node::Untracked(_) => None,
        }
    }

    fn note(&self, quote: Quote) {
        let mut quoted = self.quoted.borrow_mut();
        if !quoted.contains(&quote) {
            quoted.push(quote);
        }
    }

    /// The final state of a cell.
    fn state(&self, cell: Cell) -> Text {
        self.solved.state(self.facts.state(cell), self.sign)
    }

    /// The same, as a fact that the sentence rests on.
    fn quote_state(&self, cell: Cell) -> Text {
        self.note(Quote { node: Node::Cell(cell), interim: None });
        self.state(cell)
    }

    /// A constant operand as itself, and any other as "`%x` (`7`)".
    fn quote(&self, cell: Cell) -> Text {
        text![self.solved.name(cell), (!cell.is_literal()).then(|| text![" (", self.quote_state(cell), ")"])]
    }
}

impl Solved<'_> {
    /// `provenance` is from this solve, or from one just like it.
    pub fn facts<'a>(&'a self, provenance: &'a Provenance) -> Facts<'a> {
        Facts::new(&self.document.module, &self.module, &self.known, provenance, self.scope)
    }

    /// What stands for a node in the document.
    pub fn entity_of(&self, node: Node) -> Entity {
        match node {
            Node::Cell(cell) => self.entity(cell.value),
            Node::Block(block) => block.into(),
            Node::Edge(from, to) => Entity::Edge(from, to),
            Node::Untracked(global) => global.into(),
        }
    }
}

/// What a question about an entity is about, if the solver has anything to say of it. SCCP solves `only` that function.
pub(crate) fn node_of(facts: &Facts, entity: Entity, only: Option<Global>) -> Option<Node> {
    let (node, block) = match entity {
        Entity::Edge(from, to) => (Node::Edge(from, to), Some(from)),
        _ => (facts.node(entity.value()?)?, facts.home(entity.value()?)),
    };
    let is_solved =
        |block: Block| facts.scope == Scope::Module || only.is_none_or(|only| only == facts.module[block].function);
    block.is_none_or(is_solved).then_some(node)
}

/// Whether a run's states are those of the module alone, as remedies and reproducers need.
pub(crate) fn is_plain(document: &Document, options: &Options) -> bool {
    options.pins.is_empty() && !document.knows_clones()
}
