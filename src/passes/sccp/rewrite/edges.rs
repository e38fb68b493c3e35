//! Removing dead blocks and infeasible edges, and the phi entries that go with them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{EditKind, Rewriter};
use crate::ir::{Block, Flags, Global, Inst, MdKind, Module, Node, Op, Type, Value};

/// Up to this length a phi is simply searched.
const SHORT_PHI: usize = 32;

/// Keeps the removal of all entries of a long phi from taking quadratic time.
#[derive(Default)]
pub(super) struct PhiIndex(FxHashMap<Inst, LongPhi>);

struct LongPhi {
    entries: BTreeSet<(Block, usize)>,
    /// Where a second distinct value was last found.
    witness: usize,
}

impl PhiIndex {
    /// Removes the first entry for `from`. The last entry takes its place, as in LLVM.
    fn remove_entry(&mut self, module: &mut Module, phi: Inst, from: Block) -> Option<()> {
        let blocks = module.phi_blocks(phi);
        let last = blocks.len().checked_sub(1)?;
        let position = if last < SHORT_PHI {
            blocks.iter().position(|&block| block == from)?
        } else {
            let long =
                || LongPhi { entries: blocks.iter().copied().zip(0..).collect(), witness: 0 };
            let entries = &mut self.0.entry(phi).or_insert_with(long).entries;
            let &(_, position) = entries.range((from, 0)..=(from, last)).next()?;
            entries.remove(&(from, position));
            if entries.remove(&(blocks[last], last)) {
                entries.insert((blocks[last], position));
            }
            position
        };
        module.phi_blocks_mut(phi).swap(position, last);
        module.set_operand(phi, position, module.operands(phi)[last]);
        module.truncate_operands(phi, last);
        Some(())
    }

    /// The one value that a phi has besides itself; poison if there is none.
    fn only_value(&mut self, module: &mut Module, phi: Inst) -> Option<Value> {
        let values = module.operands(phi);
        let Some(&first) = values.iter().find(|&&value| value != phi.into()) else {
            return Some(module.const_poison(module[phi].ty));
        };
        let long = self.0.get_mut(&phi);
        let start = long.as_ref().map_or(0, |long| long.witness.min(values.len()));
        let other = (start..values.len())
            .chain(0..start)
            .find(|&at| values[at] != first && values[at] != phi.into());
        if let Some(long) = long
            && let Some(other) = other
        {
            long.witness = other;
        }
        other.is_none().then_some(first)
    }
}

impl Rewriter<'_> {
    pub(super) fn prune(&mut self, function: Global, blocks: &[Block]) {
        let solution = self.solution;
        let (entry, rest) = blocks.split_at(1);
        for &block in rest.iter().chain(entry) {
            if !solution.is_executable(block) {
                self.change_to_unreachable(block);
            }
        }

        let mut trap = None;
        for &block in blocks {
            self.remove_non_feasible_edges(block, &mut trap);
        }

        let mut kept = Vec::with_capacity(blocks.len() + 1);
        for &block in blocks {
            if let Some(trap) = trap
                && trap.before == block
            {
                kept.push(trap.block);
            }
            let has_address = |module: &Module| module.users(block).any(Value::is_constant);
            if block == entry[0] || solution.is_executable(block) || has_address(self.module) {
                kept.push(block);
                continue;
            }
            while let Some(inst) = self.module.first_inst(block) {
                self.erase(inst);
            }
        }
        self.module.function_mut(function).blocks = kept;
    }

    /// Leaves of a dead block only its phis, its debug records and an `unreachable`.
    fn change_to_unreachable(&mut self, block: Block) {
        self.note(block, EditKind::DeadBlock, []);
        let successors: SmallVec<[Block; 2]> = self.module.block_successors(block).collect();
        for to in successors {
            self.remove_edge(block, to);
        }
        let doomed: Vec<Inst> = self
            .module
            .block_insts(block)
            .skip_while(|&inst| self.module[inst].op.is_phi())
            .collect();
        let end = self.append_unreachable(block);
        self.note(end, EditKind::DeadBlock, []);
        self.module[end].debug_loc = doomed.first().and_then(|&first| self.module[first].debug_loc);
        for inst in doomed {
            self.erase(inst);
        }
    }

    fn append_unreachable(&mut self, block: Block) -> Inst {
        let end = self.module.add_inst(Op::Unreachable, Type::VOID, &[]);
        self.module.append_inst(block, end);
        end
    }

    /// Takes one edge out of the phis of its target. A phi that is left with one value becomes that
    /// value.
    fn remove_edge(&mut self, from: Block, to: Block) {
        let phis: SmallVec<[Inst; 8]> = self.module.phis(to).collect();
        for phi in phis {
            self.note(phi, EditKind::DeadEdge(from, to), []);
            self.phi_index.remove_entry(self.module, phi, from);
            if let Some(value) = self.phi_index.only_value(self.module, phi) {
                self.replace(phi.into(), value, EditKind::DeadEdge(from, to));
                self.module.erase_inst(phi);
            }
        }
    }

    fn remove_non_feasible_edges(&mut self, from: Block, trap: &mut Option<Trap>) {
        let is_dead = |&to: &Block| !self.solution.is_feasible(from, to);
        let Some(inst) = self.module.last_inst(from) else { return };
        let mut targets =
            self.module.operands(inst).iter().filter_map(|operand| operand.as_block());
        if targets.all(|to| !is_dead(&to)) {
            return;
        }
        let Some(dead) = self.module.successors(inst).find(is_dead) else { return };
        let mut successors: Vec<Block> = self.module.successors(inst).collect();
        let first_live = successors.iter().position(|to| !is_dead(to));
        let branches = first_live.is_some_and(|first| {
            successors.iter().any(|to| *to != successors[first] && !is_dead(to))
        });
        self.note(inst, EditKind::DeadEdge(from, dead), []);
        if branches {
            return self.prune_switch(from, inst, trap);
        }
        let target = first_live.map(|first| successors.remove(first));
        for to in successors {
            self.remove_edge(from, to);
        }
        match target {
            Some(target) => self.remake(inst, Op::Br, Flags::empty(), &[target.into()]),
            None => {
                self.remake(inst, Op::Unreachable, Flags::empty(), &[]);
                self.module[inst].debug_loc = None;
            }
        }
    }

    /// Drops the cases that cannot be taken. The last case fills each gap, as in LLVM.
    fn prune_switch(&mut self, from: Block, switch: Inst, trap: &mut Option<Trap>) {
        let solution = self.solution;
        if let Some(default) = self.module.operands(switch)[1].as_block()
            && !solution.is_feasible(from, default)
        {
            let trap = trap.get_or_insert_with(|| self.add_trap(from, default)).block;
            self.remove_edge(from, default);
            self.module.set_operand(switch, 1, trap.into());
        }
        let cases = self.module.cases(switch).enumerate();
        let mut cases: Vec<Case> =
            cases.map(|(index, (value, to))| Case { index, value, to }).collect();
        let before = cases.len();
        let mut at = 0;
        while let Some(&Case { to, .. }) = cases.get(at) {
            if solution.is_feasible(from, to) {
                at += 1;
            } else {
                self.remove_edge(from, to);
                cases.swap_remove(at);
            }
        }
        if cases.len() < before {
            let mut operands = self.module.operands(switch)[..2].to_vec();
            for case in &cases {
                operands.extend([case.value, case.to.into()]);
            }
            self.module.set_operands(switch, &operands);
            self.keep_weights(switch, before, cases.iter().map(|case| case.index));
        }
    }

    /// Keeps the branch weights of the default and of some of the `count` cases that a switch had.
    fn keep_weights(
        &mut self,
        switch: Inst,
        count: usize,
        kept: impl Iterator<Item = usize>,
    ) -> Option<()> {
        let old = self.module.metadata.operands(self.module.attachment(switch, MdKind::PROF)?);
        let name = self.module.metadata.as_string((*old.first()?)?)?;
        if self.module[name] != *b"branch_weights" {
            return None;
        }
        let weights = old.get(old.len().checked_sub(count + 1)?..)?;
        let new: Vec<_> =
            [old[0], weights[0]].into_iter().chain(kept.map(|index| weights[index + 1])).collect();
        let node = self.module.metadata.node(Node::tuple(&new));
        self.module.set_attachment(switch, MdKind::PROF, Some(node));
        Some(())
    }

    fn add_trap(&mut self, from: Block, default: Block) -> Trap {
        let function = self.module[from].function;
        let name = self.make_unique_name(function, b"default.unreachable");
        let block = self.module.add_block(function);
        self.module[block].name = Some(name);
        let end = self.append_unreachable(block);
        self.note(block, EditKind::DeadEdge(from, default), []);
        self.note(end, EditKind::DeadEdge(from, default), []);
        Trap { block, before: default }
    }
}

struct Case {
    /// Its place among the cases before any was dropped, which is that of its weight.
    index: usize,
    value: Value,
    to: Block,
}

/// The one block of a function to which all infeasible switch defaults go.
#[derive(Clone, Copy)]
struct Trap {
    block: Block,
    /// It is placed before the first default that it replaces.
    before: Block,
}
