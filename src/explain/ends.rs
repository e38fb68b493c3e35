//! Where long chains of causes end, for all their subjects at once.
//!
//! A search from each of a module's checks would walk the same long chains again and again. Here one search goes the
//! other way, from the ends to their effects. It finds the same ends: the best by [`Ending`], of those the nearest, and
//! of those the one behind the earliest inputs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cause::{Cause, Kind};
use super::facts::{Facts, Node};

/// How good a cause is to end a chain with, the best first. All but `Root` are for blame that goes in circles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// It passes on another question than its input would be asked alone, so only a search from the subject can tell.
    Unsure,
    /// It blames nothing.
    Root,
    Widened,
    /// A merge by which a constant operand enters a circle.
    Literal,
    /// The same for any other value that does not vary.
    WayIn,
    Other,
}

/// The way from a cause to its end. A lesser one is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    ending: Ending,
    length: u32,
}

impl Way {
    fn longer(self) -> Way {
        Way { length: self.length + 1, ..self }
    }
}

/// With each node, it has all that the node blames.
#[derive(Default)]
pub struct Ends(FxHashMap<Node, (Way, Node)>);

impl Facts<'_> {
    pub fn ending(&self, cause: &Cause) -> Ending {
        let is_way_in = || cause.is_merge() && cause.values().any(|cell| !self.varies(cell));
        match cause.kind {
            _ if cause.is_root() => Ending::Root,
            Kind::Widened(_) => Ending::Widened,
            _ if !is_way_in() => Ending::Other,
            _ if cause.values().any(|cell| cell.is_literal()) => Ending::Literal,
            _ => Ending::WayIn,
        }
    }

    /// The cause that a subject's blame ends at, losses aside. `None` if that takes a search from the subject.
    pub fn far_end(&self, subject: Node) -> Option<Rc<Cause>> {
        let mut ends = self.ends.borrow_mut();
        if !ends.0.contains_key(&subject) {
            ends.add(self, subject);
        }
        let (way, end) = ends.0[&subject];
        (!matches!(way.ending, Ending::Unsure | Ending::Other)).then(|| self.cause(end, self.question(end)))
    }
}

/// A cause whose end is not known yet, and the indices of those that blame it.
struct Open {
    cause: Rc<Cause>,
    effects: Vec<usize>,
}

impl Ends {
    fn add(&mut self, facts: &Facts, subject: Node) {
        let new = |node| Open { cause: facts.cause(node, facts.question(node)), effects: Vec::new() };
        let (mut open, mut indices) = (vec![new(subject)], FxHashMap::from_iter([(subject, 0)]));
        let mut offers = BinaryHeap::new();
        let mut index = 0;
        while let Some(cause) = open.get(index).map(|open| open.cause.clone()) {
            let mut best = Way { ending: facts.ending(&cause), length: 0 };
            for input in cause.main_inputs() {
                if facts.question_for(&cause, input) != facts.question(input.node) {
                    best = Way { ending: Ending::Unsure, length: 0 };
                }
                if let Some(&(way, _)) = self.0.get(&input.node) {
                    best = best.min(way.longer());
                    continue;
                }
                let blamed = *indices.entry(input.node).or_insert_with(|| {
                    open.push(new(input.node));
                    open.len() - 1
                });
                open[blamed].effects.push(index);
            }
            offers.push(Reverse((best, index)));
            index += 1;
        }
        // This is Dijkstra's algorithm.
        while let Some(Reverse((way, index))) = offers.pop() {
            let Open { cause, effects } = &open[index];
            if self.0.contains_key(&cause.node) {
                continue;
            }
            let mut behind = cause.main_inputs().filter_map(|input| self.0.get(&input.node));
            let end = behind.find(|(rest, _)| rest.longer() == way).map_or(cause.node, |&(_, end)| end);
            self.0.insert(cause.node, (way, end));
            offers.extend(effects.iter().map(|&effect| Reverse((way.longer(), effect))));
        }
    }
}
