//! A small module in which a subject has the same state and the same root.
//!
//! The parts of the module that the subject depends on are listed, nearest first. Ever longer beginnings of that list
//! are [cut out](super::slice) until one reproduces the result, and then parts are dropped from its end while it still
//! does. Every attempt is printed, read and solved, so a wrong guess costs time and never truth.

use rustc_hash::FxHashSet;

use super::Root;
use super::cause::{Blame, Cause, Question};
use super::facts::{Facts, Node};
use super::graph::{Link, Search, Tree};
use super::inputs::{Input, Role, Site};
use super::loss::Evidence;
use super::outcome::Outcome;
use super::slice::{Part, slice};
use super::trial::Reread;
use crate::ir::{Inst, Value};

/// The most causes whose parts are listed.
const MAX_CAUSES: usize = 4000;

/// The tree of a known value is kept whole up to this many causes, since all of it is the reason.
const SMALL_TREE: usize = 24;

/// The most attempts to drop parts.
const MAX_DROPS: usize = 32;

pub struct Reduced {
    pub reread: Reread,
    pub outcome: Outcome,
    pub root: Root,
    /// No smaller module was found, so this is the input.
    pub is_whole: bool,
}

/// `name` is for a subject that has only a number. `None` if not even the whole module, as text, gives the result.
pub fn reduce(facts: &Facts, subject: Node, name: &str) -> Option<Reduced> {
    let tree = Tree::new(facts, subject);
    let outcome = Outcome::of(facts.module, facts.solution, subject);
    let reproduces = |reread: &Reread| {
        reread.with_facts(facts.scope, |other| {
            Outcome::of(other.module, other.solution, reread.subject).text == outcome.text
                && other.question(reread.subject) == facts.question(subject)
                && Tree::main_chain(other, reread.subject).root == tree.root
        })
    };
    let attempt = |parts: &[Part]| Reread::new(&slice(facts, parts, subject, name)?, subject, "").filter(reproduces);

    let mut list = PartList { facts, parts: Vec::new(), seen: FxHashSet::default() };
    list.add_tree(&tree);
    let needed = list.parts.len();
    list.add_all_inputs(subject);
    let mut parts = list.parts;

    let mut extra = 0;
    let mut best = attempt(&parts[..needed]);
    while best.is_none() && needed + extra < parts.len() {
        extra = (2 * extra + 2).min(parts.len() - needed);
        best = attempt(&parts[..needed + extra]);
    }
    let Some(mut best) = best else {
        let reread = Reread::new(facts.input, subject, "").filter(reproduces)?;
        return Some(Reduced { reread, outcome, root: tree.root, is_whole: true });
    };

    parts.truncate(needed + extra);
    let (mut chunk, mut end) = (extra.div_ceil(4), parts.len());
    for _ in 0..MAX_DROPS {
        if end == needed {
            (chunk, end) = (chunk / 2, parts.len());
        }
        if chunk == 0 || end == needed {
            break;
        }
        let start = end.saturating_sub(chunk).max(needed);
        let fewer = [&parts[..start], &parts[end..]].concat();
        if let Some(smaller) = attempt(&fewer) {
            (best, parts) = (smaller, fewer);
        }
        end = start;
    }
    Some(Reduced { reread: best, outcome, root: tree.root, is_whole: false })
}

struct PartList<'a> {
    facts: &'a Facts<'a>,
    parts: Vec<Part>,
    seen: FxHashSet<Part>,
}

impl PartList<'_> {
    fn add(&mut self, part: Part) {
        if self.seen.insert(part) {
            self.parts.push(part);
        }
    }

    fn add_value(&mut self, value: impl Into<Value>) {
        self.add(Part::Value(self.facts.original(value.into())));
    }

    /// What a reader of the explanation expects to find, whether the result needs it or not.
    fn add_tree(&mut self, tree: &Tree) {
        let is_small = tree.chains.iter().map(Vec::len).sum::<usize>() <= SMALL_TREE;
        let is_known = tree.chains[0][0].cause.question == Question::WhyKnown;
        let links: Vec<&Link> =
            tree.chains.iter().take(if is_small && is_known { usize::MAX } else { 1 }).flatten().collect();
        let nodes: FxHashSet<Node> = links.iter().map(|link| link.cause.node).collect();
        for link in links {
            self.add_cause(&link.cause);
            let mut reached = FxHashSet::default();
            for &(input, _) in &link.cause.inputs {
                if nodes.contains(&input.node) && reached.insert(input.node) {
                    self.add_site(&link.cause, input);
                }
            }
            match link.loss.as_ref().filter(|_| link.decides.is_some()).map(|loss| &loss.evidence) {
                Some(Evidence::KnownBits(support)) => support.iter().for_each(|&inst| self.add_value(inst)),
                Some(Evidence::Guard(guard)) => {
                    self.add_branch(Node::Edge(guard.from, guard.to));
                    guard.test.iter().for_each(|&inst| self.add_value(inst));
                }
                _ => {}
            }
        }
    }

    fn add_all_inputs(&mut self, subject: Node) {
        let mut search = Search::new(self.facts, subject, self.facts.question(subject));
        search.widen_to(MAX_CAUSES, Blame::None);
        for index in 0..search.len() {
            let cause = search.cause(index);
            self.add_cause(cause);
            for &(input, _) in &cause.inputs {
                self.add_site(cause, input);
            }
        }
    }

    fn add_cause(&mut self, cause: &Cause) {
        let facts = self.facts;
        match cause.node {
            Node::Cell(cell) => match facts.predicate(cell.value) {
                Some(predicate) => {
                    if let Some((from, to)) = predicate.guard.edge() {
                        self.add(Part::Edge(from, to));
                    }
                    if let Some(guard) = predicate.guard.inst(facts.module) {
                        self.add_condition(guard, facts.original(predicate.condition), 0);
                    }
                }
                None => {
                    self.add_value(cell.value);
                    if let Some(call) = cell.value.as_inst().and_then(|inst| facts.checked_operation(inst)) {
                        self.add_value(call);
                    }
                }
            },
            Node::Block(block) => self.add_value(block),
            Node::Edge(..) => self.add_branch(cause.node),
            Node::Untracked(global) => self.add_value(global),
        }
    }

    /// Adds a guard and the `and`s and `or`s that lead from it to one of its conditions. Gives whether they do.
    fn add_condition(&mut self, inst: Inst, condition: Value, depth: u32) -> bool {
        /// The solver looks at no more parts of a condition.
        const MAX_DEPTH: u32 = 8;
        let module = self.facts.input;
        let mut conditions =
            module.operands(inst).iter().filter(|&&it| module.type_of(it) == module.type_of(condition));
        let leads_there = Value::from(inst) == condition
            || depth < MAX_DEPTH
                && !module[inst].op.is_phi()
                && conditions.any(|&operand| match operand.as_inst() {
                    Some(next) => self.add_condition(next, condition, depth + 1),
                    None => operand == condition,
                });
        if leads_there {
            self.add_value(inst);
        }
        leads_there
    }

    fn add_branch(&mut self, edge: Node) {
        let Node::Edge(from, to) = edge else { return };
        self.add(Part::Edge(from, to));
        if let Some(last) = self.facts.module.last_inst(from).filter(|_| self.facts.condition(from).is_some()) {
            self.add_value(last);
        }
    }

    /// What carries an input to its effect.
    fn add_site(&mut self, effect: &Cause, input: Input) {
        let module = self.facts.module;
        let block = effect.node.inst().and_then(|inst| module[inst].block);
        match (input.role, block, input.node) {
            (Role::Merged(Site::Edge(from)) | Role::LeftOut(Site::Edge(from)), Some(to), _) => {
                self.add(Part::Edge(from, to))
            }
            (Role::Merged(Site::Inst(inst)) | Role::LeftOut(Site::Inst(inst)) | Role::Condition(inst), ..) => {
                self.add_value(inst);
            }
            (Role::Control, _, Node::Block(from)) if let Node::Block(to) = effect.node => {
                if !self.facts.is_entry(to) {
                    return self.add(Part::Edge(from, to));
                }
                let calls = self.facts.calls_of(module[to].function);
                if let Some(call) = calls.into_iter().find(|&call| module[call].block == Some(from)) {
                    self.add_value(call);
                }
            }
            _ => {}
        }
    }
}
