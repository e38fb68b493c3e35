//! The tree of causes behind one state: a main chain down to a root, and a branch for each other input that matters.
//!
//! For what varies, the main chain is the shortest one along the blame, unless there is a loss nearby without which the
//! subject would be constant. Then it ends at that loss, since nothing behind it needs to change.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Root;
use super::cause::{Blame, Cause, Kind, Question};
use super::ends::Ending;
use super::facts::{Facts, Node};
use super::inputs::Input;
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
    let loss = facts.loss(cause).filter(|loss| range.is_some_and(|range| loss.is_large(&range))).cloned();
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
    /// How many main inputs of the next one have been added.
    followed: usize,
}

impl<'a> Search<'a> {
    pub fn new(facts: &'a Facts<'a>, start: Node, question: Question) -> Self {
        let found = Vec::with_capacity(HORIZON);
        let seen = FxHashSet::with_capacity_and_hasher(HORIZON, Default::default());
        let mut search = Search { facts, found, seen, expanded: 0, followed: 0 };
        search.seen.insert(start);
        search.found.push((facts.cause(start, question), None));
        search
    }

    /// The search for a subject's main chain.
    pub fn main(facts: &'a Facts<'a>, subject: Node) -> (Self, End) {
        let mut search = Search::new(facts, subject, facts.question(subject));
        let end = search.end_within_horizon().unwrap_or_else(|| search.end_beyond_horizon());
        (search, end)
    }

    /// The root and the last node of a subject's main chain, for who asks this of many subjects.
    pub fn main_end(facts: &'a Facts<'a>, subject: Node) -> (Root, Node) {
        let mut search = Search::new(facts, subject, facts.question(subject));
        let near = search.end_within_horizon();
        if near.is_none()
            && let Some(cause) = facts.far_end(subject)
        {
            return (facts.root(&cause), cause.node);
        }
        let end = near.unwrap_or_else(|| search.end_beyond_horizon());
        (end.root, search.cause(end.index).node)
    }

    fn end_within_horizon(&mut self) -> Option<End> {
        // A range is carried through integers alone. So once the search has found a root, it goes on only while it
        // has a cause to expand that is reached that way.
        let is_known = self.cause(0).question == Question::WhyKnown;
        let mut carries = SmallVec::<[bool; HORIZON]>::new();
        let (mut deciding, mut root, mut last_carrier) = (None, None, 0);
        while deciding.is_none()
            && carries.len() < HORIZON
            && (root.is_none() || is_known || self.expanded <= last_carrier)
        {
            let index = carries.len();
            self.follow_main(index + 1);
            let Some((cause, effect)) = self.found.get(index) else { break };
            let module = self.facts.module;
            let is_integer = cause.node.cell().is_none_or(|cell| module.types.is_int(cell.ty(module)));
            carries.push(is_integer && effect.is_none_or(|effect| carries[effect]));
            if cause.is_root() {
                root.get_or_insert(index);
            }
            if carries[index] {
                (deciding, last_carrier) = (self.deciding_loss(index), index);
            }
        }
        let index = deciding.as_ref().map(|&(index, ..)| index).or_else(|| self.longest_derivation());
        let index = index.or(root)?;
        let last = self.cause(index);
        let root = match &deciding {
            Some((_, loss, _)) if !matches!(last.kind, Kind::Widened(_)) => loss.root(),
            _ => self.facts.root(last),
        };
        Some(End { index, root, deciding: deciding.map(|(_, loss, constant)| (loss, constant)) })
    }

    fn end_beyond_horizon(&mut self) -> End {
        let index = self.nearest_end(&FxHashSet::default(), usize::MAX);
        End { index, root: self.facts.root(self.cause(index)), deciding: None }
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
            for input in self.found[self.expanded].0.clone().blamed(least) {
                self.add(input);
            }
            self.expanded += 1;
        }
    }

    /// The same for the main blame, but it stops at `count` even amid the inputs of one cause.
    fn follow_main(&mut self, count: usize) {
        while self.expanded < self.found.len() && self.found.len() < count {
            match self.cause(self.expanded).main_input(self.followed) {
                Some(input) => {
                    self.add(input);
                    self.followed += 1;
                }
                None => (self.expanded, self.followed) = (self.expanded + 1, 0),
            }
        }
    }

    /// Adds an input of the cause that is being expanded, if it is new.
    fn add(&mut self, input: Input) {
        if !input.node.cell().is_some_and(|cell| cell.is_literal()) && self.seen.insert(input.node) {
            let question = self.facts.question_for(self.cause(self.expanded), input);
            self.found.push((self.facts.cause(input.node, question), Some(self.expanded)));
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
        result.single_element().map(|constant| (index, loss.clone(), constant.clone()))
    }

    /// For something that is known, the farthest root nearby. All inputs are needed then, and the longest derivation
    /// is the one that takes explaining.
    fn longest_derivation(&self) -> Option<usize> {
        if self.cause(0).question != Question::WhyKnown {
            return None;
        }
        let roots = (0..self.len()).rev().filter(|&index| self.cause(index).is_root());
        roots.max_by_key(|&index| self.chain(index).len())
    }

    /// The nearest cause that blames nothing, or only what is `shown` elsewhere.
    fn nearest_end(&mut self, shown: &FxHashSet<Node>, most: usize) -> usize {
        self.seen.extend(shown);
        let mut index = 0;
        while index < self.len().min(most) {
            if self.cause(index).main_inputs().all(|input| shown.contains(&input.node)) {
                return index;
            }
            index += 1;
            self.follow_main(index + 1);
        }
        // All blame goes in circles, so the root is where one was widened, or else where a constant enters one.
        let best = (0..index).map(|index| (self.facts.ending(self.cause(index)), index)).min();
        best.filter(|&(ending, _)| ending != Ending::Other).map_or(index - 1, |(_, index)| index)
    }
}
