//! The dominator tree of a function, by Lengauer and Tarjan's algorithm with path compression.
//!
//! A block's children stand in the order in which a depth-first walk of the control-flow graph meets them, as in
//! LLVM: the order of predicate copies, and so of use-lists, follows from it. Numbering the tree in pre-order makes
//! each subtree an interval, so that a dominance query is two comparisons.

use super::{Block, Global, Module};

/// A block's number in the walk of the control-flow graph. The entry is 0.
type Vertex = u32;

const NONE: Vertex = Vertex::MAX;

/// Only the blocks that can be reached from the entry are in the tree.
#[derive(Default)]
pub struct Dominators {
    /// A function's blocks are neighbours in the module's arena; `vertices` covers that stretch.
    first_block: usize,
    vertices: Vec<Vertex>,
    nodes: Vec<Node>,
    preorder: Vec<Block>,
}

#[derive(Clone, Copy)]
struct Node {
    block: Block,
    idom: Vertex,
    depth: u32,
    /// The place in the tree's pre-order, and the size of the subtree that starts there.
    start: u32,
    size: u32,
}

impl Dominators {
    pub fn new(module: &Module, function: Global) -> Self {
        let blocks = &module.function(function).blocks;
        let (Some(low), Some(high)) = (blocks.iter().min(), blocks.iter().max()) else { return Self::default() };
        let mut tree = Dominators {
            first_block: low.index(),
            vertices: vec![NONE; high.index() - low.index() + 1],
            nodes: Vec::with_capacity(blocks.len()),
            preorder: Vec::new(),
        };
        let parents = tree.walk(module, blocks[0]);
        tree.find_idoms(module, &parents);
        tree.number();
        tree
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.vertex(block).is_some()
    }

    /// The immediate dominator. The entry has none.
    pub fn idom(&self, block: Block) -> Option<Block> {
        self.nodes.get(self.node(block)?.idom as usize).map(|node| node.block)
    }

    /// The entry's depth is 0.
    pub fn depth(&self, block: Block) -> Option<u32> {
        self.node(block).map(|node| node.depth)
    }

    /// A block's place in the tree's pre-order.
    pub fn position(&self, block: Block) -> Option<u32> {
        self.node(block).map(|node| node.start)
    }

    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        let (mut next, end) = self.node(block).map_or((0, 0), |node| (node.start + 1, node.start + node.size));
        std::iter::from_fn(move || {
            let child = *self.preorder[..end as usize].get(next as usize)?;
            next += self.node(child)?.size;
            Some(child)
        })
    }

    /// A block dominates itself, and every block dominates an unreachable one.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let Some(below) = self.node(below) else { return true };
        self.node(above).is_some_and(|above| below.start.wrapping_sub(above.start) < above.size)
    }

    /// Whether every path to `block` takes the edge, as one that uses an `invoke`'s result must.
    pub fn edge_dominates(&self, module: &Module, from: Block, to: Block, block: Block) -> bool {
        let mut other_ways_in = module.predecessors(to).filter(|&other| other == from || !self.dominates(to, other));
        self.dominates(to, block) && other_ways_in.nth(1).is_none()
    }

    fn vertex(&self, block: Block) -> Option<Vertex> {
        self.vertices.get(block.index().wrapping_sub(self.first_block)).copied().filter(|&vertex| vertex != NONE)
    }

    fn node(&self, block: Block) -> Option<&Node> {
        self.vertex(block).map(|vertex| &self.nodes[vertex as usize])
    }

    /// Numbers the blocks depth first, and gives each one's parent in that walk.
    fn walk(&mut self, module: &Module, entry: Block) -> Vec<Vertex> {
        let mut parents = Vec::with_capacity(self.nodes.capacity());
        let mut stack = vec![(entry, NONE)];
        while let Some((block, parent)) = stack.pop() {
            let Some(vertex @ &mut NONE) = self.vertices.get_mut(block.index().wrapping_sub(self.first_block)) else {
                continue;
            };
            *vertex = parents.len() as Vertex;
            parents.push(parent);
            self.nodes.push(Node { block, idom: NONE, depth: 0, start: 0, size: 1 });
            stack.extend(module.block_successors(block).rev().map(|successor| (successor, *vertex)));
        }
        parents
    }

    fn find_idoms(&mut self, module: &Module, parents: &[Vertex]) {
        let mut forest = Forest::new(parents.len());
        // For each vertex, a linked list of those whose semidominator it is.
        let (mut bucket, mut next_in_bucket) = (vec![NONE; parents.len()], vec![NONE; parents.len()]);
        for (vertex, &parent) in parents.iter().enumerate().skip(1).rev() {
            for predecessor in module.predecessors(self.nodes[vertex].block).filter_map(|block| self.vertex(block)) {
                let best = forest.best_on_path(predecessor);
                forest.semi[vertex] = forest.semi[vertex].min(forest.semi[best as usize]);
            }
            next_in_bucket[vertex] = std::mem::replace(&mut bucket[forest.semi[vertex] as usize], vertex as Vertex);
            forest.ancestor[vertex] = parent;
            let mut waiting = std::mem::replace(&mut bucket[parent as usize], NONE);
            while waiting != NONE {
                let best = forest.best_on_path(waiting);
                self.nodes[waiting as usize].idom = if forest.semi[best as usize] < parent { best } else { parent };
                waiting = next_in_bucket[waiting as usize];
            }
        }
        for vertex in 1..parents.len() {
            let idom = self.nodes[vertex].idom;
            if idom != forest.semi[vertex] {
                self.nodes[vertex].idom = self.nodes[idom as usize].idom;
            }
        }
    }

    /// Needs no walk, as a dominator's vertex is lower than those that it dominates.
    fn number(&mut self) {
        for vertex in (1..self.nodes.len()).rev() {
            let Node { idom, size, .. } = self.nodes[vertex];
            self.nodes[idom as usize].size += size;
        }
        let mut placed = vec![1; self.nodes.len()];
        self.preorder = vec![self.nodes[0].block; self.nodes.len()];
        for vertex in 1..self.nodes.len() {
            let Node { block, idom, size, .. } = self.nodes[vertex];
            let parent = self.nodes[idom as usize];
            let start = parent.start + placed[idom as usize];
            placed[idom as usize] += size;
            (self.nodes[vertex].start, self.nodes[vertex].depth) = (start, parent.depth + 1);
            self.preorder[start as usize] = block;
        }
    }
}

/// The part of the walk's tree that has been processed.
struct Forest {
    semi: Vec<Vertex>,
    ancestor: Vec<Vertex>,
    /// The vertex with the least semidominator on the path that `ancestor` skips.
    best: Vec<Vertex>,
    path: Vec<usize>,
}

impl Forest {
    fn new(len: usize) -> Self {
        let own: Vec<Vertex> = (0..len as Vertex).collect();
        Forest { semi: own.clone(), ancestor: vec![NONE; len], best: own, path: Vec::new() }
    }

    /// The vertex with the least semidominator from `vertex` up to, but without, its root.
    fn best_on_path(&mut self, vertex: Vertex) -> Vertex {
        let mut top = vertex as usize;
        while self.ancestor.get(self.ancestor[top] as usize).is_some_and(|&above| above != NONE) {
            self.path.push(top);
            top = self.ancestor[top] as usize;
        }
        while let Some(below) = self.path.pop() {
            if self.semi[self.best[top] as usize] < self.semi[self.best[below] as usize] {
                self.best[below] = self.best[top];
            }
            self.ancestor[below] = self.ancestor[top];
            top = below;
        }
        self.best[vertex as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Dialect, Function, GlobalKind, Op, Type, Value};

    fn function_with(edges: &[Vec<usize>]) -> (Module, Global, Vec<Block>) {
        let mut module = Module::new(Dialect::Llvm22);
        let (function, ty) = (module.add_global(None, Type::PTR), module.types.function(Type::VOID, &[], false));
        module.define_global(function, ty, GlobalKind::Function(Function::default()));
        let blocks: Vec<Block> = edges.iter().map(|_| module.add_block(function)).collect();
        for (&block, targets) in blocks.iter().zip(edges) {
            let targets: Vec<Value> = targets.iter().map(|&target| blocks[target].into()).collect();
            let branch = module.add_inst(Op::IndirectBr, Type::VOID, &targets);
            module.append_inst(block, branch);
        }
        module.function_mut(function).blocks = blocks.clone();
        (module, function, blocks)
    }

    fn reached_without(edges: &[Vec<usize>], avoided: usize) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; edges.len()], vec![0]);
        while let Some(block) = pending.pop() {
            if block != avoided && !std::mem::replace(&mut reached[block], true) {
                pending.extend(&edges[block]);
            }
        }
        reached
    }

    #[test]
    fn a_dominator_is_a_block_that_no_path_avoids() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let len = random.usize(2..16);
            let edges: Vec<Vec<usize>> =
                (0..len).map(|_| (0..random.usize(..4)).map(|_| random.usize(1..len)).collect()).collect();
            let (module, function, blocks) = function_with(&edges);
            let tree = Dominators::new(&module, function);
            for (index, &above) in blocks.iter().enumerate() {
                let avoidable: Vec<bool> = blocks.iter().map(|&below| !tree.dominates(above, below)).collect();
                assert_eq!(avoidable, reached_without(&edges, index), "{edges:?}");
            }
        }
    }

    #[test]
    fn a_deep_tree_needs_no_deep_stack() {
        const LEN: usize = 100_000;
        let edges: Vec<Vec<usize>> = (1..=LEN).map(|next| vec![next.min(LEN - 1), 1]).collect();
        let (module, function, blocks) = function_with(&edges);
        assert_eq!(Dominators::new(&module, function).preorder, blocks);
    }
}
