//! Where a slot needs phis.

use super::alloca_info::AllocaInfo;
use crate::ir::{Block, Module, dominators::Dominators};
use rustc_hash::FxHashSet;
use std::collections::BinaryHeap;

fn storing_blocks(slot: &AllocaInfo) -> FxHashSet<Block> {
    slot.accesses.iter().filter(|access| access.is_store).map(|access| access.block).collect()
}

/// The blocks from whose start a load can be reached without passing a store. The accesses must be in order.
pub(super) fn live_in(module: &Module, dominators: &Dominators, slot: &AllocaInfo) -> FxHashSet<Block> {
    let storing = storing_blocks(slot);
    let firsts = slot.accesses.chunk_by(|first, second| first.block == second.block).map(|accesses| &accesses[0]);
    let mut pending: Vec<Block> = firsts.filter(|first| !first.is_store).map(|load| load.block).collect();
    let mut live = FxHashSet::default();
    while let Some(block) = pending.pop() {
        if dominators.is_reachable(block) && live.insert(block) {
            pending.extend(module.predecessors(block).filter(|source| !storing.contains(source)));
        }
    }
    live
}

/// The live part of the iterated dominance frontier of the stores, after Sreedhar and Gao: going from the deepest
/// definition up, an edge out of its subtree that leads no deeper than it ends in its frontier.
pub(super) fn phi_blocks(
    module: &Module,
    dominators: &Dominators,
    slot: &AllocaInfo,
    live: &FxHashSet<Block>,
) -> Vec<Block> {
    let mut phi_blocks = FxHashSet::default();
    let mut walked = FxHashSet::default();
    let mut roots: BinaryHeap<_> =
        storing_blocks(slot).into_iter().map(|block| (dominators.depth(block), block)).collect();
    while let Some((depth @ Some(_), root)) = roots.pop() {
        let mut pending = vec![root];
        while let Some(block) = pending.pop() {
            if !walked.insert(block) {
                continue;
            }
            for target in module.block_successors(block) {
                if dominators.depth(target) <= depth && live.contains(&target) && phi_blocks.insert(target) {
                    roots.push((dominators.depth(target), target));
                }
            }
            // Where the slot is dead, only a later store can matter, and that is a root of its own.
            pending.extend(dominators.children(block).filter(|child| live.contains(child)));
        }
    }
    phi_blocks.into_iter().collect()
}
