//! Removing dead blocks and infeasible edges, and the phi entries that go with them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Edit, EditKind, Rewriter};
use crate::ir::{Block, Flags, Global, Inst, MdKind, Module, Node, Op, Type, Value};
use crate::trace::Observer;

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
            let long = || LongPhi { entries: blocks.iter().copied().zip(0..).collect(), witness: 0 };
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
        let other = (start..values.len()).chain(0..start).find(|&at| values[at] != first && values[at] != phi.into());
        if let Some((long, other)) = long.zip(other) {
            long.witness = other;
        }
        other.is_none().then_some(first)
    }
}

impl<O: Observer<Edit>> Rewriter<'_, O> {
    pub(super) fn prune(&mut self, function: Global, blocks: &[Block]) {
        let known = self.known;
        let (entry, rest) = blocks.split_at(1);
        rest.iter().chain(entry).filter(|&&block| !known.is_executable(block)).for_each(|&block| self.gut(block));

        let mut trap = None;
        blocks.iter().for_each(|&block| self.prune_terminator(block, &mut trap));

        let mut kept = Vec::with_capacity(blocks.len() + 1);
        for &block in blocks {
            kept.extend(trap.filter(|trap| trap.before == block).map(|trap| trap.block));
            let has_address = |module: &Module| module.users(block).any(Value::is_constant);
            if block == entry[0] || known.is_executable(block) || has_address(self.module) {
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
    fn gut(&mut self, block: Block) {
        self.note(block, EditKind::DeadBlock, []);
        let successors: SmallVec<[Block; 2]> = self.module.block_successors(block).collect();
        successors.into_iter().for_each(|to| self.remove_edge(block, to));
        let doomed: Vec<Inst> =
            self.module.block_insts(block).skip_while(|&inst| self.module[inst].op.is_phi()).collect();
        let end = self.append_unreachable(block);
        self.note(end, EditKind::DeadBlock, []);
        self.module[end].debug_loc = doomed.first().and_then(|&first| self.module[first].debug_loc);
        doomed.into_iter().for_each(|inst| self.erase(inst));
    }

    fn append_unreachable(&mut self, block: Block) -> Inst {
        let end = self.module.add_inst(Op::Unreachable, Type::VOID, &[]);
        self.module.append_inst(block, end);
        end
    }

    /// Takes one edge out of the phis of its target. A phi that is left with one value becomes that value.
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

    fn prune_terminator(&mut self, from: Block, trap: &mut Option<Trap>) {
        let is_dead = |&to: &Block| !self.known.is_feasible(from, to);
        let (Some(inst), Some(dead)) = (self.module.last_inst(from), self.module.block_successors(from).find(is_dead))
        else {
            return;
        };
        let mut successors: Vec<Block> = self.module.successors(inst).collect();
        let first_live = successors.iter().position(|to| !is_dead(to));
        let branches =
            first_live.is_some_and(|first| successors.iter().any(|to| *to != successors[first] && !is_dead(to)));
        self.note(inst, EditKind::DeadEdge(from, dead), []);
        if branches {
            return self.prune_switch(from, inst, trap);
        }
        let target = first_live.map(|first| successors.remove(first));
        successors.into_iter().for_each(|to| self.remove_edge(from, to));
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
        let known = self.known;
        if let Some(default) = self.module.operands(switch)[1].as_block().filter(|&to| !known.is_feasible(from, to)) {
            let trap = trap.get_or_insert_with(|| self.add_trap(from, default)).block;
            self.remove_edge(from, default);
            self.module.set_operand(switch, 1, trap.into());
        }
        let mut cases: Vec<(usize, (Value, Block))> = self.module.cases(switch).enumerate().collect();
        let (before, mut at) = (cases.len(), 0);
        while let Some(&(_, (_, to))) = cases.get(at) {
            if known.is_feasible(from, to) {
                at += 1;
            } else {
                self.remove_edge(from, to);
                cases.swap_remove(at);
            }
        }
        if cases.len() < before {
            let head = self.module.operands(switch)[..2].iter().copied();
            let operands: Vec<Value> =
                head.chain(cases.iter().flat_map(|&(_, (case, to))| [case, to.into()])).collect();
            self.module.set_operands(switch, &operands);
            self.keep_weights(switch, before, cases.iter().map(|&(index, _)| index));
        }
    }

    /// Keeps the branch weights of the default and of some of the `count` cases that a switch had.
    fn keep_weights(&mut self, switch: Inst, count: usize, kept: impl Iterator<Item = usize>) -> Option<()> {
        let old = self.module.metadata.operands(self.module.attachment(switch, MdKind::PROF)?);
        let name = self.module.metadata.as_string((*old.first()?)?)?;
        let weights =
            old.get(old.len().checked_sub(count + 1)?..).filter(|_| self.module[name] == *b"branch_weights")?;
        let new: Vec<_> = [old[0], weights[0]].into_iter().chain(kept.map(|index| weights[index + 1])).collect();
        let node = self.module.metadata.node(Node::tuple(&new));
        self.module.set_attachment(switch, MdKind::PROF, Some(node));
        Some(())
    }

    fn add_trap(&mut self, from: Block, default: Block) -> Trap {
        let function = self.module[from].function;
        let name = self.names.unused(self.module, self.known, function, b"default.unreachable");
        let block = self.module.add_block(function);
        self.module[block].name = Some(name);
        let end = self.append_unreachable(block);
        [block.into(), Value::from(end)]
            .into_iter()
            .for_each(|new| self.note(new, EditKind::DeadEdge(from, default), []));
        Trap { block, before: default }
    }
}

/// The one block of a function to which all infeasible switch defaults go.
#[derive(Clone, Copy)]
struct Trap {
    block: Block,
    /// It is placed before the first default that it replaces.
    before: Block,
}
