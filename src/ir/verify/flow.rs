//! The shape of a function: terminators, phis against predecessors, and definitions before their uses.

use super::Verifier;
use crate::ir::dominators::Dominators;
use crate::ir::*;

/// The edges from one predecessor, as one phi sees them.
#[derive(Clone, Copy, Default)]
pub(super) struct Edges {
    /// The block that `count` is for.
    target: Option<Block>,
    count: u32,
    /// The phi that `entries` and `value` are for.
    phi: Option<Inst>,
    entries: u32,
    value: Option<Value>,
}

impl Verifier<'_> {
    pub(super) fn body(&mut self, function: Global) {
        let module = self.module;
        let blocks = &module.function(function).blocks;
        let Some(&entry) = blocks.first() else { return };
        if let Some(branch) = module.predecessors(entry).next().and_then(|block| module.terminator(block)) {
            return self.error(module[branch].span, "nothing may branch to the entry block");
        }
        if let Some(&open) = blocks.iter().find(|&&block| module.terminator(block).is_none()) {
            return self.error(module[open].span, "this block does not end in a terminator such as `br` or `ret`");
        }
        let tree = Dominators::new(module, function);
        for &block in blocks {
            self.block(block, &tree);
        }
    }

    fn block(&mut self, block: Block, tree: &Dominators) {
        let module = self.module;
        let (mut edge_count, mut at_top, is_reachable) = (None, true, tree.is_reachable(block));
        self.passed[0] = Some(block);
        for inst in module.block_insts(block) {
            let data = &module[inst];
            if data.op.is_phi() {
                if !at_top {
                    self.error(data.span, "a phi must come before the other instructions of its block");
                }
                let edge_count = *edge_count.get_or_insert_with(|| self.count_edges(block));
                self.phi(inst, block, edge_count, tree);
            } else {
                at_top = false;
                if data.op.is_terminator() && module.next_inst(inst).is_some() {
                    self.error(data.span, "a terminator must be the last instruction of its block");
                }
                if is_reachable {
                    self.operands(inst, block, tree);
                }
            }
            self.facts(inst);
            self.passed[inst.index() + 1] = Some(block);
        }
    }

    fn count_edges(&mut self, block: Block) -> usize {
        let count = |from: Block| {
            if self.edges[from].target != Some(block) {
                self.edges[from] = Edges { target: Some(block), ..Edges::default() };
            }
            self.edges[from].count += 1;
            1
        };
        self.module.predecessors(block).map(count).sum()
    }

    fn phi(&mut self, phi: Inst, block: Block, edge_count: usize, tree: &Dominators) {
        let (module, span) = (self.module, self.module[phi].span);
        for (&value, &from) in module.operands(phi).iter().zip(module.phi_blocks(phi)) {
            let edges = &mut self.edges[from];
            if edges.phi != Some(phi) {
                (edges.phi, edges.entries, edges.value) = (Some(phi), 0, Some(value));
            }
            edges.entries += 1;
            let fault = if edges.target != Some(block) {
                "is not a predecessor of this phi's block"
            } else if edges.value != Some(value) {
                "gives this phi two different values"
            } else if edges.entries > edges.count {
                "has more entries in this phi than edges to its block"
            } else {
                match value.as_inst() {
                    Some(def) if !reaches_edge(module, tree, def, from, block) => self.not_dominated(phi, def),
                    _ => {}
                }
                continue;
            };
            return self.error(span, format!("{} {fault}", self.describe(from, "one of the incoming blocks")));
        }
        if module.operands(phi).len() < edge_count {
            let is_short =
                |&from: &Block| self.edges[from].phi != Some(phi) || self.edges[from].entries < self.edges[from].count;
            let from = module.predecessors(block).find(is_short).unwrap_or(block);
            self.error(
                span,
                format!("this phi lacks an entry for an edge from {}", self.describe(from, "a predecessor")),
            );
        }
    }

    #[inline]
    fn operands(&mut self, inst: Inst, block: Block, tree: &Dominators) {
        let module = self.module;
        for operand in module.operands(inst) {
            if self.passed[operand.as_inst().map_or(0, |def| def.index() + 1)] != Some(block)
                && let Some(def) = operand.as_inst()
                && (module[def].block == Some(block) || !reaches(module, tree, def, block))
            {
                self.not_dominated(inst, def);
            }
        }
    }

    fn not_dominated(&mut self, user: Inst, def: Inst) {
        let message = if user == def && !self.module[user].op.is_phi() {
            "only a phi can use its own result".to_owned()
        } else {
            let name = self.describe(def, "an operand");
            format!("{name} is not defined on every path to this use: its definition must dominate it")
        };
        self.error(self.module[user].span, message);
    }
}

/// Whether the result of `def` is there by the end of `block`. That of an `invoke` starts on its normal edge.
#[inline]
fn reaches(module: &Module, tree: &Dominators, def: Inst, block: Block) -> bool {
    let Some(home) = module[def].block else { return false };
    match normal_target(module, def) {
        Some(target) => !tree.is_reachable(block) || tree.edge_dominates(module, home, target, block),
        None => tree.dominates(home, block),
    }
}

fn reaches_edge(module: &Module, tree: &Dominators, def: Inst, from: Block, to: Block) -> bool {
    (module[def].block == Some(from) && normal_target(module, def) == Some(to)) || reaches(module, tree, def, from)
}

#[inline]
fn normal_target(module: &Module, inst: Inst) -> Option<Block> {
    if matches!(module[inst].op, Op::Invoke(_)) { module.successors(inst).next() } else { None }
}
