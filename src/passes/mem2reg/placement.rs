//! Where a slot needs phis, and what it holds at the ends of blocks.
//!
//! A phi may be needed in the iterated dominance frontier of the stores, and is needed if a load reads it, directly or
//! through other phis. Nothing here walks the blocks in which the slot is merely live, since many slots may be live in
//! many blocks.

use super::alloca_info::AllocaInfo;
use super::frontiers::Frontiers;
use crate::ir::{Block, Inst, Module, dominators::Dominators};
use rustc_hash::FxHashSet;

/// What gave a slot its contents.
#[derive(Clone, Copy)]
pub(super) enum Definition {
    /// Its operand is read late, since that may be a load which is yet to be replaced.
    Store(Inst),
    /// The phi at the start of this block.
    Phi(Block),
    Nothing,
}

#[derive(Default)]
pub(super) struct Placement {
    /// The blocks whose phis are read.
    pub phi_blocks: FxHashSet<Block>,
    frontier: FxHashSet<Block>,
    /// What blocks end with, from a position in the dominator tree's pre-order up to the next that is listed.
    stretches: Vec<(u32, Definition)>,
    /// Whether a load can be reached without passing a store.
    reads_nothing: bool,
}

impl Placement {
    /// The accesses must be in order.
    pub fn new(module: &Module, dominators: &Dominators, frontiers: &mut Frontiers, slot: &AllocaInfo) -> Self {
        let mut positions = slot.accesses.iter().filter_map(|access| dominators.position(access.block));
        let Some(first) = positions.next().filter(|_| !slot.is_local()) else { return Placement::default() };
        // A temporary of a deeply nested scope needs no phis in the scopes around that.
        let depth = frontiers.common_depth(first, positions.next_back().unwrap_or(first));
        let inner = Placement::deeper_than(depth, module, dominators, frontiers, slot);
        if inner.reads_nothing && depth > 0 {
            return Placement::deeper_than(0, module, dominators, frontiers, slot);
        }
        inner
    }

    fn deeper_than(
        depth: u32,
        module: &Module,
        dominators: &Dominators,
        frontiers: &mut Frontiers,
        slot: &AllocaInfo,
    ) -> Self {
        let at = |block, definition| Some((dominators.position(block)?, definition));
        let stores = slot.accesses.iter().filter(|access| access.is_store);
        let stores = stores.filter_map(|store| at(store.block, Definition::Store(store.inst)));
        let frontier = frontiers.iterated(dominators, stores.clone().map(|(position, _)| position).collect(), depth);
        let phis = frontier.iter().filter_map(|&block| at(block, Definition::Phi(block)));
        let stretches = stretches(frontiers, phis.chain(stores).collect());
        let mut placement = Placement { frontier, stretches, ..Placement::default() };

        let firsts = slot.accesses.chunk_by(|first, second| first.block == second.block).map(|accesses| accesses[0]);
        let loads = firsts.filter(|first| !first.is_store);
        let mut read: Vec<Definition> = loads.map(|load| placement.on_entry(dominators, load.block)).collect();
        while let Some(definition) = read.pop() {
            match definition {
                Definition::Phi(block) if placement.phi_blocks.insert(block) => {
                    let sources = module.predecessors(block).filter(|&source| dominators.is_reachable(source));
                    read.extend(sources.map(|source| placement.on_exit(dominators, source)));
                }
                Definition::Nothing => placement.reads_nothing = true,
                Definition::Phi(_) | Definition::Store(_) => {}
            }
        }
        placement
    }

    /// Without a phi, all ways in bring what the immediate dominator left.
    pub fn on_entry(&self, dominators: &Dominators, block: Block) -> Definition {
        if self.frontier.contains(&block) {
            return Definition::Phi(block);
        }
        dominators.idom(block).map_or(Definition::Nothing, |idom| self.on_exit(dominators, idom))
    }

    pub fn on_exit(&self, dominators: &Dominators, block: Block) -> Definition {
        let position = dominators.position(block);
        let begun = self.stretches.partition_point(|&(start, _)| Some(start) <= position);
        self.stretches[..begun].last().map_or(Definition::Nothing, |&(_, definition)| definition)
    }
}

/// A definition holds in its block's subtree, except where a later one does. Those of one block must be in order.
fn stretches(frontiers: &Frontiers, mut definitions: Vec<(u32, Definition)>) -> Vec<(u32, Definition)> {
    definitions.sort_by_key(|&(position, _)| position);
    let mut stretches = Vec::new();
    let mut open: Vec<(u32, Definition)> = Vec::new();
    let mut definitions = definitions.into_iter().peekable();
    loop {
        let next = definitions.peek().map_or(u32::MAX, |&(position, _)| position);
        while let Some((end, _)) = open.pop_if(|&mut (end, _)| end <= next) {
            stretches.push((end, open.last().map_or(Definition::Nothing, |&(_, outer)| outer)));
        }
        let Some((position, definition)) = definitions.next() else { return stretches };
        open.push((frontiers.subtree(position).end, definition));
        stretches.push((position, definition));
    }
}
