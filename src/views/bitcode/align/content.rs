//! What two modules say differently.
//!
//! Globals, types and named metadata pair up by name, and the lines of two bodies by their shapes. Metadata nodes pair
//! up by being named in the same place of lines that are a pair. Two lines are then the same if their shapes are, and
//! their links lead to lines that are pairs. So one change is one difference, however many numbers it moves.

use crate::sort::SharedSort;
use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{Definition, Line, LineId, Link, Listing};
use super::sequence::{align, pair_replacements};

/// How a line compares with the other file.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    pub partner: Option<LineId>,
    pub is_changed: bool,
    /// It names a node that is changed, such as its debug location.
    pub has_changed_node: bool,
}

/// A line that is changed, or that only one file has.
pub struct Change {
    pub lines: [Option<LineId>; 2],
    /// The header of the function that it is in, or from which it was first reached.
    pub function: [Option<LineId>; 2],
}

pub struct Content {
    pub standings: [Vec<Standing>; 2],
    pub changes: Vec<Change>,
}

struct Matcher<'a> {
    listings: [&'a Listing<'a>; 2],
    content: Content,
    /// A uniqued node can be paired with several, where only some of its users have changed.
    node_pairs: FxHashSet<[LineId; 2]>,
    waiting: VecDeque<[LineId; 2]>,
    function: [Option<LineId>; 2],
}

impl Content {
    pub fn of(listings: [&Listing; 2]) -> Content {
        let standings = listings.map(|listing| vec![Standing::default(); listing.lines.len()]);
        let content = Content { standings, changes: Vec::new() };
        let (node_pairs, waiting) = Default::default();
        let mut matcher = Matcher { listings, content, node_pairs, waiting, function: [None; 2] };
        let mut pairs = pair_by_name(listings);
        // What the whole module shares is reached first, so that it is not put down to the first function.
        pairs.shared_sort_by_key(|pair| pair.iter().flatten().any(|definition| definition.lines.len() > 1));
        for pair in pairs {
            matcher.definition(pair);
        }
        let mut content = matcher.content;
        for (listing, standings) in listings.into_iter().zip(&mut content.standings) {
            for (id, line) in listing.lines.iter().enumerate() {
                let is_changed = |link: &Link| matches!(*link, Link::Node { line, .. } if standings[line].is_changed);
                standings[id].has_changed_node = line.links.iter().any(is_changed);
            }
        }
        content
    }
}

fn pair_by_name<'a>([left, right]: [&'a Listing; 2]) -> Vec<[Option<&'a Definition>; 2]> {
    let mut others = FxHashMap::<u32, VecDeque<&Definition>>::default();
    for definition in &right.definitions {
        others.entry(definition.name).or_default().push_back(definition);
    }
    let mut next = |name| others.get_mut(&name)?.pop_front();
    let mut pairs: Vec<_> = left.definitions.iter().map(|it| [Some(it), next(it.name)]).collect();
    pairs.extend(right.definitions.iter().filter_map(|it| Some([None, Some(next(it.name)?)])));
    pairs
}

impl<'a> Matcher<'a> {
    fn line(&self, side: usize, id: LineId) -> &'a Line {
        &self.listings[side].lines[id]
    }

    fn report(&mut self, lines: [Option<LineId>; 2]) {
        for (standings, line) in self.content.standings.iter_mut().zip(lines) {
            if let Some(line) = line {
                standings[line].is_changed = true;
            }
        }
        self.content.changes.push(Change { lines, function: self.function });
    }

    fn pair(&mut self, [left, right]: [LineId; 2]) {
        let [lefts, rights] = &mut self.content.standings;
        if lefts[left].partner.is_none() && rights[right].partner.is_none() {
            (lefts[left].partner, rights[right].partner) = (Some(right), Some(left));
        }
    }

    fn definition(&mut self, pair: [Option<&Definition>; 2]) {
        let headers = pair.map(|definition| definition.map(|definition| definition.lines.start));
        let has_body = pair.iter().flatten().any(|definition| definition.lines.len() > 1);
        self.function = if has_body { headers } else { [None; 2] };
        let [Some(left), Some(right)] = pair else { return self.report(headers) };
        let bodies = [left, right].map(|definition| definition.lines.start + 1..definition.lines.end);
        let lines = [0, 1].map(|side| &self.listings[side].lines[bodies[side].clone()]);
        let shapes = lines.map(|lines| lines.iter().map(|line| (line.shape, line.names)).collect::<Vec<_>>());
        let heads = lines.map(|lines| lines.iter().map(|line| line.head).collect::<Vec<_>>());
        let in_bodies = pair_replacements(&align([&shapes[0], &shapes[1]], [&heads[0], &heads[1]])).into_iter();
        let in_bodies = in_bodies.map(|step| [0, 1].map(|side| Some(bodies[side].start + step[side]?)));
        let steps: Vec<_> = std::iter::once(headers).chain(in_bodies).collect();
        for step in &steps {
            if let [Some(left), Some(right)] = *step {
                self.pair([left, right]);
            }
        }
        for step in steps {
            match step {
                [Some(left), Some(right)] => self.compare([left, right]),
                _ => self.report(step),
            }
        }
        while let Some(nodes) = self.waiting.pop_front() {
            self.compare(nodes);
        }
    }

    fn compare(&mut self, ids: [LineId; 2]) {
        let [left, right] = [0, 1].map(|side| self.line(side, ids[side]));
        let are_same_local = |(&left, &right): (&Link, &Link)| match (left, right) {
            (Link::Local { line, position }, Link::Local { line: other, position: other_position }) => {
                position == other_position && self.content.standings[0][line].partner == Some(other)
            }
            _ => true,
        };
        let looks_the_same = (left.shape, left.names) == (right.shape, right.names);
        let is_same = looks_the_same && left.links.iter().zip(&right.links).all(are_same_local);
        if !(self.pair_nodes([left, right]) && is_same) {
            self.report(ids.map(Some));
        }
    }

    /// Gives whether the nodes of two lines pair up one for one.
    fn pair_nodes(&mut self, lines: [&Line; 2]) -> bool {
        let nodes = lines.map(|line| {
            let node = |link: &Link| if let Link::Node { label, line } = *link { Some((label, line)) } else { None };
            line.links.iter().filter_map(node).collect::<Vec<_>>()
        });
        let keys = |key: fn(&Line) -> u32| {
            [0, 1].map(|side| {
                nodes[side].iter().map(|&(label, id)| (label, key(self.line(side, id)))).collect::<Vec<_>>()
            })
        };
        let (shapes, heads) = (keys(|line| line.shape), keys(|line| line.head));
        let mut all_pair = true;
        for step in align([&shapes[0], &shapes[1]], [&heads[0], &heads[1]]) {
            all_pair &= match step {
                [Some(left), Some(right)] => self.pair_node([nodes[0][left].1, nodes[1][right].1]),
                _ => false,
            };
        }
        all_pair
    }

    fn pair_node(&mut self, ids: [LineId; 2]) -> bool {
        if self.node_pairs.contains(&ids) {
            return true;
        }
        let is_taken = |side: usize| self.content.standings[side][ids[side]].partner.is_some();
        let is_distinct = |side: usize| self.line(side, ids[side]).is_distinct;
        // Past this, the graphs have so little in common that more pairs would only be noise.
        let is_crowded = self.node_pairs.len() > 2 * (self.listings[0].lines.len() + self.listings[1].lines.len());
        if (is_taken(0) || is_taken(1)) && (is_distinct(0) || is_distinct(1) || is_crowded) {
            return false;
        }
        self.node_pairs.insert(ids);
        self.pair(ids);
        self.waiting.push_back(ids);
        true
    }
}
