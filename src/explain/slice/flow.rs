//! The control flow of a slice: which edges stay, and the merging of the blocks that are left in a row.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::{Part, Slicer};
use crate::ir::{Block, Global, Op};

pub type Edges = BTreeSet<(Block, Block)>;

impl Slicer<'_> {
    /// The edges among the parts, and enough others to reach the `needed` blocks. Adds the parts that those call for.
    pub(super) fn choose_edges(&mut self, function: Global, needed: &[Block]) -> Option<Edges> {
        let (module, solution) = (self.facts.input, self.facts.solution);
        let ways_in = self.shortest_ways(function);
        let mut edges = Edges::new();
        for &block in needed {
            let own = module.block_successors(block).filter(|&to| self.parts.contains(&Part::Edge(block, to)));
            edges.extend(own.map(|to| (block, to)));
            let mut to = block;
            while let Some(&from) = ways_in.get(&to) {
                edges.insert((from, to));
                to = from;
            }
        }
        let pad_of = |block| module.block_insts(block).find(|&inst| !module[inst].op.is_phi());
        let pad_of = |block| pad_of(block).filter(|&inst| module[inst].op.is_pad());
        // An `invoke` needs its pad, and a pad can only be reached by an `invoke`.
        for &block in needed {
            let last = module.last_inst(block)?;
            if self.has(last) && matches!(module[last].op, Op::Invoke(_)) {
                let unwind = module.successors(last).nth(1)?;
                edges.insert((block, unwind));
                self.parts.insert(Part::Value(pad_of(unwind)?.into()));
            }
        }
        for &(from, to) in &edges {
            let is_ruled_out = solution.is_executable(from) && !solution.is_feasible(from, to);
            if is_ruled_out || pad_of(to).is_some_and(|pad| self.has(pad)) {
                self.parts.insert(Part::Value(module.last_inst(from)?.into()));
            }
        }
        Some(edges)
    }

    /// For each block, the one before it on a way from the entry. The way takes edges among the parts where it can,
    /// and infeasible ones only where it must.
    fn shortest_ways(&self, function: Global) -> FxHashMap<Block, Block> {
        let (module, solution) = (self.facts.input, self.facts.solution);
        let entry = module.function(function).blocks[0];
        let mut ways_in = FxHashMap::default();
        let (mut open, mut last_resorts) = (VecDeque::from([(entry, entry)]), VecDeque::new());
        while let Some((from, block)) = open.pop_front().or_else(|| last_resorts.pop_front()) {
            if ways_in.contains_key(&block) {
                continue;
            }
            ways_in.insert(block, from);
            for to in module.block_successors(block) {
                match (solution.is_feasible(block, to), self.parts.contains(&Part::Edge(block, to))) {
                    (true, true) => open.push_front((block, to)),
                    (true, false) => open.push_back((block, to)),
                    (false, true) => last_resorts.push_front((block, to)),
                    (false, false) => last_resorts.push_back((block, to)),
                }
            }
        }
        ways_in.remove(&entry);
        ways_in
    }

    /// Joins each block to the one before it, where the only way between them leads nowhere else. A block
    /// that is a part stays.
    pub(super) fn merge_blocks(&mut self, function: Global) {
        let mut merged = BTreeSet::new();
        for block in self.cut.function(function).blocks.clone() {
            while let Some(next) = self.only_successor(block).filter(|&next| !self.has(next)) {
                let cut = &mut self.cut;
                let Some(branch) = cut.last_inst(block) else { break };
                cut.erase_inst(branch);
                for inst in cut.block_insts(next).collect::<Vec<_>>() {
                    cut.detach_inst(inst);
                    cut.append_inst(block, inst);
                }
                let phis: Vec<_> = cut.block_successors(block).flat_map(|successor| cut.phis(successor)).collect();
                for phi in phis {
                    for from in cut.phi_blocks_mut(phi).iter_mut().filter(|from| **from == next) {
                        *from = block;
                    }
                }
                merged.insert(next);
            }
        }
        self.cut.function_mut(function).blocks.retain(|block| !merged.contains(block));
    }

    fn only_successor(&self, block: Block) -> Option<Block> {
        let cut = &self.cut;
        let last = cut.last_inst(block).filter(|&last| cut[last].op == Op::Br && cut.operands(last).len() == 1)?;
        let next = cut.successors(last).next().filter(|&next| next != block)?;
        (cut.predecessors(next).nth(1).is_none() && cut.phis(next).next().is_none()).then_some(next)
    }
}
