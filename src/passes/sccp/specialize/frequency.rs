//! How often each block runs for one call of its function, in place of LLVM's `BlockFrequencyInfo`.
//!
//! Each edge gets a probability: from `!prof` if it has that, and otherwise from rules of thumb,
//! such as that a loop goes round 31 times. Frequencies then flow along the edges. A loop is solved
//! from the inside out: if a share `p` of its header's frequency comes back, the header runs `1 /
//! (1 - p)` times for each entry (Wu and Larus, "Static branch frequency and program profile
//! analysis").

use rustc_hash::{FxHashMap, FxHashSet};

use super::Estimate;
use crate::ir::dominators::Dominators;
use crate::ir::{Block, Global, Inst, IntPredicate, MdKind, Module, Op};
use crate::sort::SharedSort;

/// How much likelier it is to stay in a loop than to leave it.
const ITERATIONS: f64 = 31.0;
/// The weight of an edge to an `unreachable` or a landing pad.
const SELDOM: f64 = 1e-6;
/// The most rounds of a loop that has no way out.
const ENDLESS: f64 = 4096.0;
/// How much likelier a value is to be unequal to zero, or to another pointer, than equal.
const UNEQUAL: f64 = 20.0 / 12.0;
/// By what factor a frequency may be off, as LLVM has more rules of thumb than these.
const MARGIN: f64 = 1.7;
const ROUNDING: f64 = 1e-9;

pub(super) struct Frequencies(FxHashMap<Block, f64>);

impl Frequencies {
    pub(super) fn new(module: &Module, function: Global) -> Frequencies {
        let order = reverse_post_order(module, function);
        let dominators = Dominators::new(module, function);
        let mut flow =
            Flow { module, dominators, exits: FxHashSet::default(), rounds: FxHashMap::default() };
        let ranks: FxHashMap<Block, usize> = order.iter().copied().zip(0..).collect();
        // An inner loop's header comes after the outer one's.
        for &header in order.iter().rev() {
            let Some(body) = flow.loop_body(header) else { continue };
            for &block in &body {
                for to in module.block_successors(block).filter(|to| !body.contains(to)) {
                    flow.exits.insert((block, to));
                }
            }
            let mut body = Vec::from_iter(body);
            body.shared_sort_by_key(|block| ranks[block]);
            let returning = flow.propagate(&body).returning;
            flow.rounds.insert(header, 1.0 / (1.0 - returning).max(1.0 / ENDLESS));
        }
        Frequencies(flow.propagate(&order).frequencies)
    }

    /// LLVM rounds the frequency down, so what runs on only some calls counts for nothing.
    pub(super) fn weight(&self, block: Block) -> Estimate {
        let frequency = self.0.get(&block).copied().unwrap_or(0.0);
        if (frequency - 1.0).abs() < ROUNDING {
            return Estimate::exact(1);
        }
        let whole = |frequency: f64| (frequency + ROUNDING) as u64;
        Estimate::between(whole(frequency / MARGIN), whole(frequency), whole(frequency * MARGIN))
    }
}

struct Flow<'m> {
    module: &'m Module,
    dominators: Dominators,
    /// The edges that leave a loop.
    exits: FxHashSet<(Block, Block)>,
    /// How often each loop's header runs for one entry.
    rounds: FxHashMap<Block, f64>,
}

struct Propagated {
    frequencies: FxHashMap<Block, f64>,
    /// What came back to the first block.
    returning: f64,
}

impl Flow<'_> {
    /// The blocks from which a back edge to `header` can be reached, if it has one.
    fn loop_body(&self, header: Block) -> Option<FxHashSet<Block>> {
        let is_inside = |&block: &Block| {
            self.dominators.is_reachable(block) && self.dominators.dominates(header, block)
        };
        let mut pending: Vec<Block> = self.module.predecessors(header).filter(is_inside).collect();
        if pending.is_empty() {
            return None;
        }
        let mut body = FxHashSet::from_iter([header]);
        while let Some(block) = pending.pop() {
            if body.insert(block) {
                pending.extend(self.module.predecessors(block).filter(is_inside));
            }
        }
        Some(body)
    }

    /// Sends a frequency of 1 from the first of `blocks`, which are in reverse post-order.
    fn propagate(&self, blocks: &[Block]) -> Propagated {
        let mut frequencies = FxHashMap::default();
        let mut incoming = FxHashMap::from_iter([(blocks[0], 1.0)]);
        for &block in blocks {
            let frequency =
                incoming.remove(&block).unwrap_or(0.0) * self.rounds.get(&block).unwrap_or(&1.0);
            frequencies.insert(block, frequency);
            let weights = self.edge_weights(block);
            let total: f64 = weights.iter().sum();
            for (to, weight) in self.module.block_successors(block).zip(weights) {
                *incoming.entry(to).or_insert(0.0) += frequency * weight / total;
            }
        }
        Propagated { frequencies, returning: incoming.get(&blocks[0]).copied().unwrap_or(0.0) }
    }

    /// One for each successor.
    fn edge_weights(&self, from: Block) -> Vec<f64> {
        let module = self.module;
        let Some(terminator) = module.last_inst(from) else { return Vec::new() };
        let weight = |to: Block| {
            let is_pad = module
                .block_insts(to)
                .find(|&inst| !module[inst].op.is_phi())
                .is_some_and(|inst| module[inst].op.is_pad());
            if is_pad || module.last_inst(to).is_some_and(|last| module[last].op == Op::Unreachable)
            {
                SELDOM
            } else if self.exits.contains(&(from, to)) {
                1.0 / ITERATIONS
            } else {
                1.0
            }
        };
        let weights: Vec<f64> = module.successors(terminator).map(weight).collect();
        if let Some(stated) = stated_weights(module, terminator)
            && stated.len() == weights.len()
        {
            return stated;
        }
        match odds_of_condition(module, terminator) {
            Some(odds) if weights == [1.0, 1.0] => vec![odds, 1.0],
            _ => weights,
        }
    }
}

fn stated_weights(module: &Module, terminator: Inst) -> Option<Vec<f64>> {
    let operands = module.metadata.operands(module.attachment(terminator, MdKind::PROF)?);
    let number = |&md| module.as_int(module.metadata.as_value(md)?);
    let weights = operands.iter().flatten().filter_map(number);
    Some(weights.map(|weight| f64::from(weight.limited(u32::MAX)).max(SELDOM)).collect())
}

/// How much likelier a branch's true edge is, if it compares pointers or tests a sign.
fn odds_of_condition(module: &Module, branch: Inst) -> Option<f64> {
    let (Op::Br, &[condition, _, _]) = (module[branch].op, module.operands(branch)) else {
        return None;
    };
    let condition = condition.as_inst()?;
    let (Op::ICmp(predicate), &[_, right]) = (module[condition].op, module.operands(condition))
    else {
        return None;
    };
    let is_pointer = module.types.is_ptr(module.type_of(right));
    let is_zero = module.as_int(right).is_some_and(|int| int.is_zero());
    match predicate {
        IntPredicate::Ne if is_pointer || is_zero => Some(UNEQUAL),
        IntPredicate::Eq if is_pointer || is_zero => Some(1.0 / UNEQUAL),
        IntPredicate::Sgt if is_zero => Some(UNEQUAL),
        IntPredicate::Slt if is_zero => Some(1.0 / UNEQUAL),
        _ => None,
    }
}

fn reverse_post_order(module: &Module, function: Global) -> Vec<Block> {
    let entry = module.function(function).blocks[0];
    let mut order = Vec::new();
    let mut seen = FxHashSet::from_iter([entry]);
    let mut stack = vec![(entry, module.block_successors(entry))];
    while let Some((block, successors)) = stack.last_mut() {
        if let Some(next) = successors.find(|&next| seen.insert(next)) {
            stack.push((next, module.block_successors(next)));
        } else {
            order.push(*block);
            stack.pop();
        }
    }
    order.reverse();
    order
}
