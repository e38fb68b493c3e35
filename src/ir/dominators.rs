//! The dominator tree of a function, by Lengauer and Tarjan's algorithm with path compression.
//!
//! A block's children stand in the order in which a depth-first walk of the control-flow graph meets them, as in
//! LLVM: the order of predicate copies, and so of use-lists, follows from it. Numbering the tree in pre-order makes
//! each subtree an interval, so that a dominance query is two comparisons.

use super::{Block, Global, Module, Op};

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
        };
        let mut forest = tree.walk(module, blocks[0]);
        tree.find_idoms(&mut forest);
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

    /// The positions of the blocks that a block dominates.
    #[inline]
    pub fn subtree(&self, block: Block) -> Option<std::ops::Range<u32>> {
        self.node(block).map(|node| node.start..node.start + node.size)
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

    /// Numbers the blocks depth first, and notes the edges between them.
    fn walk(&mut self, module: &Module, entry: Block) -> Forest {
        let len = self.nodes.capacity();
        let mut forest = Forest { vertices: Vec::with_capacity(len), edges: Vec::with_capacity(len), path: Vec::new() };
        let mut stack = Vec::with_capacity(len);
        stack.push((entry, NONE));
        while let Some((block, from)) = stack.pop() {
            let Some(vertex) = self.vertices.get_mut(block.index().wrapping_sub(self.first_block)) else { continue };
            if *vertex != NONE {
                forest.add_edge(from, *vertex);
                continue;
            }
            *vertex = forest.add_vertex();
            self.nodes.push(Node { block, idom: from, depth: 0, start: 0, size: 1 });
            let Some(last) = module.last_inst(block) else { continue };
            match (&module[last].op, module.operands(last)) {
                // A branch's operands have its successors in reverse already.
                (Op::Br, operands) => {
                    for successor in operands.iter().filter_map(|operand| operand.as_block()) {
                        stack.push((successor, *vertex));
                    }
                }
                _ => stack.extend(module.successors(last).rev().map(|successor| (successor, *vertex))),
            }
        }
        forest
    }

    fn find_idoms(&mut self, forest: &mut Forest) {
        for vertex in (1..self.nodes.len()).rev() {
            let parent = self.nodes[vertex].idom;
            let (mut semi, mut next_edge) = (parent, forest.vertices[vertex].first_edge);
            while let Some(&Edge { from, next }) = forest.edges.get(next_edge as usize) {
                let best = forest.best_on_path(from);
                (semi, next_edge) = (semi.min(forest.vertices[best as usize].semi), next);
            }
            (forest.vertices[vertex].semi, forest.vertices[vertex].ancestor) = (semi, parent);
            // Most often the parent is the semidominator, and then it is the immediate dominator too.
            if semi != parent {
                forest.vertices[vertex].next_in_bucket =
                    std::mem::replace(&mut forest.vertices[semi as usize].bucket, vertex as Vertex);
            }
            let mut waiting = std::mem::replace(&mut forest.vertices[parent as usize].bucket, NONE);
            while waiting != NONE {
                let best = forest.best_on_path(waiting);
                let is_lower = forest.vertices[best as usize].semi < parent;
                self.nodes[waiting as usize].idom = if is_lower { best } else { parent };
                waiting = forest.vertices[waiting as usize].next_in_bucket;
            }
        }
        for vertex in 1..self.nodes.len() {
            let idom = self.nodes[vertex].idom;
            if idom != forest.vertices[vertex].semi {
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
        for vertex in 1..self.nodes.len() {
            let Node { idom, size, .. } = self.nodes[vertex];
            let parent = self.nodes[idom as usize];
            let start = parent.start + placed[idom as usize];
            placed[idom as usize] += size;
            (self.nodes[vertex].start, self.nodes[vertex].depth) = (start, parent.depth + 1);
        }
    }
}

/// The walk's graph, and the part of its tree that has been processed.
struct Forest {
    vertices: Vec<ForestVertex>,
    /// Those that are not in the walk's tree, in a linked list for each target.
    edges: Vec<Edge>,
    path: Vec<usize>,
}

#[derive(Clone, Copy)]
struct ForestVertex {
    first_edge: u32,
    semi: Vertex,
    ancestor: Vertex,
    /// The vertex with the least semidominator on the path that `ancestor` skips.
    best: Vertex,
    /// A linked list of those whose semidominator this is.
    bucket: Vertex,
    next_in_bucket: Vertex,
}

struct Edge {
    from: Vertex,
    next: u32,
}

impl Forest {
    fn add_vertex(&mut self) -> Vertex {
        let own = self.vertices.len() as Vertex;
        self.vertices.push(ForestVertex {
            first_edge: NONE,
            semi: own,
            ancestor: NONE,
            best: own,
            bucket: NONE,
            next_in_bucket: NONE,
        });
        own
    }

    fn add_edge(&mut self, from: Vertex, to: Vertex) {
        let next = std::mem::replace(&mut self.vertices[to as usize].first_edge, self.edges.len() as u32);
        self.edges.push(Edge { from, next });
    }

    /// The vertex with the least semidominator from `vertex` up to, but without, its root.
    fn best_on_path(&mut self, vertex: Vertex) -> Vertex {
        let vertices = &mut self.vertices[..];
        let mut top = vertex as usize;
        while vertices.get(vertices[top].ancestor as usize).is_some_and(|above| above.ancestor != NONE) {
            self.path.push(top);
            top = vertices[top].ancestor as usize;
        }
        while let Some(below) = self.path.pop() {
            let ForestVertex { best, ancestor, .. } = vertices[top];
            if vertices[best as usize].semi < vertices[vertices[below].best as usize].semi {
                vertices[below].best = best;
            }
            vertices[below].ancestor = ancestor;
            top = below;
        }
        vertices[vertex as usize].best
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
        let tree = Dominators::new(&module, function);
        assert!(blocks.iter().zip(0..).all(|(&block, position)| tree.position(block) == Some(position)));
    }
}
