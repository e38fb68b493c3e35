//! Dominance frontiers, found on demand: all of them together can be quadratic in the size of a function.
//!
//! A block's frontier is where the edges out of its subtree lead that go no deeper in the dominator tree than the block
//! itself (Sreedhar and Gao). With the edges in the tree's pre-order, those of a subtree are an interval, and a tree of
//! minima finds the ones that count without a look at the others.

use std::ops::Range;

use crate::ir::{Block, Global, Module, dominators::Dominators};
use rustc_hash::{FxHashMap, FxHashSet};

/// Its blocks are given by their positions in the dominator tree's pre-order.
pub(super) struct Frontiers {
    depths: Minima,
    /// Where each block's subtree ends.
    ends: Vec<u32>,
    /// Where each block's edges start, and at last how many there are.
    first_edges: Vec<usize>,
    targets: Vec<Block>,
    /// For each edge, the depth from which on it shows its target to be in the frontier of a dominator of its source.
    /// Dominators that have an earlier edge to the same target need no second one.
    counts_from: Minima,
}

impl Frontiers {
    pub fn new(module: &Module, function: Global, dominators: &Dominators) -> Self {
        let blocks = module.function(function).blocks.iter();
        let mut blocks: Vec<(u32, Block)> = blocks.filter_map(|&it| Some((dominators.position(it)?, it))).collect();
        blocks.sort_unstable();
        let depth = |block| dominators.depth(block).expect("a reachable block leads to reachable ones");
        let mut ends = vec![blocks.len() as u32; blocks.len()];
        let (mut first_edges, mut targets, mut counts_from) = (Vec::new(), Vec::new(), Vec::new());
        let mut last_sources = FxHashMap::default();
        let mut path: Vec<u32> = Vec::new();
        for &(position, block) in &blocks {
            for finished in path.drain(depth(block) as usize..) {
                ends[finished as usize] = position;
            }
            path.push(position);
            first_edges.push(targets.len());
            for target in module.block_successors(block).filter(|&target| depth(target) <= depth(block)) {
                let earlier = last_sources.insert(target, position);
                let served = earlier.map_or(0, |earlier| path.partition_point(|&above| above <= earlier));
                targets.push(target);
                counts_from.push(depth(target).max(served as u32));
            }
        }
        first_edges.push(targets.len());
        let depths: Vec<u32> = blocks.iter().map(|&(_, block)| depth(block)).collect();
        Frontiers { depths: Minima::new(&depths), ends, first_edges, targets, counts_from: Minima::new(&counts_from) }
    }

    /// The positions of the blocks that a block dominates.
    pub fn subtree(&self, position: u32) -> Range<u32> {
        position..self.ends[position as usize]
    }

    /// The depth of the nearest block that dominates all from `first` to `last`.
    pub fn common_depth(&self, first: u32, last: u32) -> u32 {
        let between = self.depths.least(first as usize + 1..last as usize + 1);
        self.depths.get(first as usize).min(between - 1)
    }

    /// The iterated frontier of some blocks, as far as it lies deeper than `depth`.
    pub fn iterated(&mut self, dominators: &Dominators, mut pending: Vec<u32>, depth: u32) -> FxHashSet<Block> {
        let mut frontier = FxHashSet::default();
        // An edge is taken out once it is found, so that nested blocks do not each find it again.
        let mut taken = Vec::new();
        while let Some(position) = pending.pop() {
            let Range { start, end } = self.subtree(position);
            let edges = self.first_edges[start as usize]..self.first_edges[end as usize];
            while let Some(edge) = self.counts_from.find(edges.clone(), self.depths.get(position as usize)) {
                taken.push((edge, self.counts_from.get(edge)));
                self.counts_from.set(edge, u32::MAX);
                let target = self.targets[edge];
                if dominators.depth(target) > Some(depth) && frontier.insert(target) {
                    pending.extend(dominators.position(target));
                }
            }
        }
        for (edge, counts_from) in taken {
            self.counts_from.set(edge, counts_from);
        }
        frontier
    }
}

/// A segment tree: the second half holds some numbers, and each node before them the lesser of its two children.
struct Minima(Vec<u32>);

impl Minima {
    fn new(numbers: &[u32]) -> Self {
        let mut nodes = numbers.repeat(2);
        for node in (1..numbers.len()).rev() {
            nodes[node] = nodes[2 * node].min(nodes[2 * node + 1]);
        }
        Minima(nodes)
    }

    fn len(&self) -> usize {
        self.0.len() / 2
    }

    fn get(&self, index: usize) -> u32 {
        self.0[self.len() + index]
    }

    fn set(&mut self, index: usize, number: u32) {
        let mut node = self.len() + index;
        self.0[node] = number;
        while node > 1 {
            node /= 2;
            self.0[node] = self.0[2 * node].min(self.0[2 * node + 1]);
        }
    }

    /// Of the few nodes that together cover a range, the one with the least number.
    fn least_node(&self, range: Range<usize>) -> Option<usize> {
        let (mut start, mut end) = (self.len() + range.start, self.len() + range.end);
        let mut least: Option<usize> = None;
        while start < end {
            for (node, sticks_out) in [(start, start % 2 == 1), (end - 1, end % 2 == 1)] {
                if sticks_out && least.is_none_or(|least| self.0[node] < self.0[least]) {
                    least = Some(node);
                }
            }
            (start, end) = (start.div_ceil(2), end / 2);
        }
        least
    }

    fn least(&self, range: Range<usize>) -> u32 {
        self.least_node(range).map_or(u32::MAX, |node| self.0[node])
    }

    /// An index in a range whose number is at most `bound`.
    fn find(&self, range: Range<usize>, bound: u32) -> Option<usize> {
        let mut node = self.least_node(range).filter(|&node| self.0[node] <= bound)?;
        while node < self.len() {
            node = if self.0[2 * node] <= bound { 2 * node } else { 2 * node + 1 };
        }
        Some(node - self.len())
    }
}
