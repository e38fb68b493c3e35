//! The tree of causes behind one state: a main chain down to a root, and a branch for each other input that matters.
//!
//! For what varies, the main chain is the shortest one along the blame, unless there is a loss nearby without which the
//! subject would be constant. Then it ends at that loss, since nothing behind it needs to change.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Root;
use super::cause::{Blame, Cause, Kind, Question};
use super::facts::{Facts, Node};
use super::loss::Loss;
use crate::num::Int;

/// How many causes nearest to the subject are searched for a loss that decides it, or for its longest derivation.
const HORIZON: usize = 24;

/// The most causes in all branches, and the most that the search for one branch looks at.
const MAX_BRANCH_LINKS: usize = 120;

/// How deep branches nest.
const MAX_NESTING: usize = 8;

pub struct Link {
    pub cause: Rc<Cause>,
    pub loss: Option<Loss>,
    /// The constant that the tree's [`goal`](Tree::goal) would be without that loss.
    pub decides: Option<Int>,
    /// The chains that explain its other inputs, by their index in the tree.
    pub branches: Vec<usize>,
}

pub struct Tree {
    /// The main chain comes first.
    pub chains: Vec<Vec<Link>>,
    pub root: Root,
    /// Some inputs that matter have no branch, for lack of room.
    pub is_cut: bool,
}

impl Tree {
    pub fn new(facts: &Facts, subject: Node) -> Tree {
        let mut tree = Tree::main_chain(facts, subject);
        let mut shown: FxHashSet<Node> = tree.chains[0].iter().map(|link| link.cause.node).collect();
        let most = shown.len() + MAX_BRANCH_LINKS;
        let mut open: VecDeque<(usize, usize)> = VecDeque::from([(0, 0)]);
        while let Some((chain, nesting)) = open.pop_front() {
            for position in 0..tree.chains[chain].len() {
                let cause = tree.chains[chain][position].cause.clone();
                for input in cause.blamed(Blame::Side) {
                    if shown.contains(&input.node) {
                        continue;
                    }
                    if shown.len() >= most || nesting == MAX_NESTING {
                        tree.is_cut = true;
                        break;
                    }
                    let mut search = Search::new(facts, input.node, facts.question_for(&cause, input));
                    let end = search.nearest_end(&shown, MAX_BRANCH_LINKS);
                    let branch: Vec<Link> = search.chain(end).into_iter().map(|cause| link(facts, cause)).collect();
                    shown.extend(branch.iter().map(|link| link.cause.node));
                    let index = tree.chains.len();
                    tree.chains[chain][position].branches.push(index);
                    tree.chains.push(branch);
                    open.push_back((index, nesting + 1));
                }
            }
        }
        tree
    }

    /// The tree without its branches.
    pub fn main_chain(facts: &Facts, subject: Node) -> Tree {
        let (search, End { index, root, deciding }) = Search::main(facts, subject);
        let mut chain: Vec<Link> = search.chain(index).into_iter().map(|cause| link(facts, cause)).collect();
        if let (Some(last), Some((loss, constant))) = (chain.last_mut(), deciding) {
            (last.loss, last.decides) = (Some(loss), Some(constant));
        }
        Tree { chains: vec![chain], root, is_cut: false }
    }

    /// The value that the question comes down to: the subject, or for a block or an edge the nearest condition.
    pub fn goal(&self) -> Option<Node> {
        self.chains[0].iter().map(|link| link.cause.node).find(|node| node.cell().is_some())
    }
}

fn link(facts: &Facts, cause: &Cause) -> Link {
    let range = cause.node.cell().and_then(|cell| facts.range(cell));
    let loss = facts.loss(cause).filter(|loss| range.is_some_and(|range| loss.is_large(&range)));
    Link { cause: facts.cause(cause.node, cause.question), loss, decides: None, branches: Vec::new() }
}

/// Where a main chain ends.
pub struct End {
    pub index: usize,
    pub root: Root,
    /// The loss there, if it decides the subject, and the constant that it decides for.
    deciding: Option<(Loss, Int)>,
}

/// A breadth-first search from an effect to its causes.
pub struct Search<'a> {
    facts: &'a Facts<'a>,
    /// Each cause, with the index of the effect from which it was reached.
    found: Vec<(Rc<Cause>, Option<usize>)>,
    seen: FxHashSet<Node>,
    /// Those before this index have had their inputs added.
    expanded: usize,
}

impl<'a> Search<'a> {
    pub fn new(facts: &'a Facts<'a>, start: Node, question: Question) -> Self {
        let found = vec![(facts.cause(start, question), None)];
        Search { facts, found, seen: FxHashSet::from_iter([start]), expanded: 0 }
    }

    /// The search for a subject's main chain.
    pub fn main(facts: &'a Facts<'a>, subject: Node) -> (Self, End) {
        let mut search = Search::new(facts, subject, facts.question(subject));
        search.widen_to(HORIZON, Blame::Main);
        let deciding = (0..search.len().min(HORIZON)).find_map(|index| search.deciding_loss(index));
        let index = deciding.as_ref().map(|&(index, ..)| index).or_else(|| search.longest_derivation());
        let index = index.unwrap_or_else(|| search.nearest_end(&FxHashSet::default(), usize::MAX));
        let last = search.cause(index);
        let root = match &deciding {
            Some((_, loss, _)) if !matches!(last.kind, Kind::Widened(_)) => loss.root(),
            _ => facts.root(last),
        };
        (search, End { index, root, deciding: deciding.map(|(_, loss, constant)| (loss, constant)) })
    }

    pub fn len(&self) -> usize {
        self.found.len()
    }

    pub fn cause(&self, index: usize) -> &Cause {
        &self.found[index].0
    }

    /// Goes on until it has `count` causes or there are no more. It follows inputs with at least that blame.
    pub fn widen_to(&mut self, count: usize, least: Blame) {
        while self.expanded < self.found.len() && self.found.len() < count {
            let effect = self.expanded;
            let inputs: Vec<_> = self.cause(effect).blamed(least).collect();
            for input in inputs {
                if !input.node.cell().is_some_and(|cell| cell.is_literal()) && self.seen.insert(input.node) {
                    let question = self.facts.question_for(self.cause(effect), input);
                    self.found.push((self.facts.cause(input.node, question), Some(effect)));
                }
            }
            self.expanded += 1;
        }
    }

    /// From the start to one of the causes.
    pub fn chain(&self, end: usize) -> Vec<&Cause> {
        let indices = std::iter::successors(Some(end), |&index| self.found[index].1);
        let mut chain: Vec<&Cause> = indices.map(|index| self.cause(index)).collect();
        chain.reverse();
        chain
    }

    /// The same from its first value on, which for a block or an edge is a condition.
    pub fn values_to(&self, end: usize) -> Vec<&Cause> {
        self.chain(end).into_iter().skip_while(|cause| cause.node.cell().is_none()).collect()
    }

    fn deciding_loss(&self, index: usize) -> Option<(usize, Loss, Int)> {
        let loss = self.facts.loss(self.cause(index))?;
        let result = self.facts.carry(&self.values_to(index), loss.tighter.clone())?;
        Some((index, loss, result.single_element()?.clone()))
    }

    /// For something that is known, the farthest root nearby. All inputs are needed then, and the longest derivation
    /// is the one that takes explaining.
    fn longest_derivation(&self) -> Option<usize> {
        let is_root = |&index: &usize| self.cause(index).blamed(Blame::Main).next().is_none();
        let roots = (0..self.len().min(HORIZON)).rev().filter(is_root);
        roots.max_by_key(|&index| self.chain(index).len()).filter(|_| self.cause(0).question == Question::WhyKnown)
    }

    /// The nearest cause that blames nothing, or only what is `shown` elsewhere.
    fn nearest_end(&mut self, shown: &FxHashSet<Node>, most: usize) -> usize {
        self.seen.extend(shown);
        let mut index = 0;
        while index < self.len().min(most) {
            if self.cause(index).blamed(Blame::Main).all(|input| shown.contains(&input.node)) {
                return index;
            }
            index += 1;
            self.widen_to(index + 1, Blame::Main);
        }
        // All blame goes in circles, so the root is where one was widened, or else where a constant enters one.
        let is_way_in = |cause: &Cause| cause.is_merge() && cause.values().any(|cell| !self.facts.varies(cell));
        let brings_literal = |cause: &Cause| is_way_in(cause) && cause.values().any(|cell| cell.is_literal());
        let first = |test: &dyn Fn(&Cause) -> bool| (0..index).find(|&index| test(self.cause(index)));
        first(&|cause| matches!(cause.kind, Kind::Widened(_)))
            .or_else(|| first(&brings_literal))
            .or_else(|| first(&is_way_in))
            .unwrap_or(index - 1)
    }
}
