//! What a clone would save, found without making it: the job of LLVM's `InstCostVisitor`.
//!
//! Each constant is followed through its users. A user that folds is saved, and is followed in its
//! turn. A branch that folds saves the blocks that only it leads to. This is a cheap and rough
//! forecast of the solver: it knows no ranges, and gives up at a block with several ways in.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cost::{Kind, Target};
use super::frequency::Frequencies;
use super::{ConstantArg, Estimate};
use crate::fold;
use crate::ir::{Block, Constant, Global, Inst, Module, Op, Value};
use crate::num::Int;
use crate::passes::sccp::{Cell, Solution};

/// A block with more predecessors is never counted as dead.
const MAX_PREDECESSORS: usize = 2;
/// A phi with more incoming values is never counted as constant.
const MAX_INCOMING: usize = 8;
/// How many phis are looked at to see whether a web of them has one value.
const MAX_PHI_VISITS: usize = 100;

pub(super) struct Savings<'a> {
    module: &'a mut Module,
    solution: &'a mut Solution,
    target: Target,
    /// What would be constant. A branch is here with its condition, so that it counts only once.
    constants: FxHashMap<Value, Value>,
    dead_blocks: FxHashSet<Block>,
    seen_phis: FxHashSet<Inst>,
    /// The phis to try again when all arguments have been followed.
    pending_phis: Vec<Inst>,
    size: Estimate,
}

/// A use of a value that would be constant.
#[derive(Clone, Copy)]
struct KnownUse {
    user: Inst,
    value: Value,
    constant: Value,
}

impl<'a> Savings<'a> {
    pub(super) fn new(
        module: &'a mut Module,
        solution: &'a mut Solution,
        function: Global,
        signature: &[ConstantArg],
    ) -> Self {
        let mut savings = Savings {
            target: Target::of(module),
            module,
            solution,
            constants: FxHashMap::default(),
            dead_blocks: FxHashSet::default(),
            seen_phis: FxHashSet::default(),
            pending_phis: Vec::new(),
            size: Estimate::ZERO,
        };
        for &ConstantArg { position, value } in signature {
            let arg = savings.module.function(function).args[position];
            savings.follow(arg.into(), value);
        }
        while let Some(phi) = savings.pending_phis.pop() {
            if savings.is_open(phi)
                && let Some(constant) = savings.fold_phi(phi)
            {
                savings.size += savings.target.cost(savings.module, phi, Kind::Size);
                savings.follow(phi.into(), constant);
            }
        }
        savings
    }

    pub(super) fn code_size(&self) -> Estimate {
        self.size.widened(self.target.margin())
    }

    /// The time of all that folds, by how often it would have run. Dead blocks do not count.
    pub(super) fn latency(&mut self, function: Global) -> Estimate {
        let frequencies = Frequencies::new(self.module, function);
        let mut total = Estimate::ZERO;
        for inst in self.constants.keys().filter_map(|value| value.as_inst()) {
            if let Some(block) = self.module[inst].block {
                total += self
                    .target
                    .cost(self.module, inst, Kind::Latency)
                    .times(frequencies.weight(block));
            }
        }
        total.widened(self.target.margin())
    }

    fn is_live(&self, block: Block) -> bool {
        self.solution.is_executable(block) && !self.dead_blocks.contains(&block)
    }

    /// Whether an instruction would run, and has not been counted.
    fn is_open(&self, inst: Inst) -> bool {
        !self.constants.contains_key(&inst.into())
            && self.module[inst].block.is_some_and(|block| self.is_live(block))
    }

    /// Goes depth first through all that folds once `value` is `constant`.
    fn follow(&mut self, value: Value, constant: Value) {
        let mut stack = Vec::new();
        self.record(value, constant, &mut stack);
        while let Some(known) = stack.pop() {
            if self.is_open(known.user)
                && let Some(result) = self.fold(known)
            {
                self.size += self.target.cost(self.module, known.user, Kind::Size);
                self.record(known.user.into(), result, &mut stack);
            }
        }
    }

    fn record(&mut self, value: Value, constant: Value, stack: &mut Vec<KnownUse>) {
        self.constants.insert(value, constant);
        let start = stack.len();
        for user in self.module.users(value).filter_map(Value::as_inst) {
            stack.push(KnownUse { user, value, constant });
        }
        stack[start..].reverse();
    }

    fn constant(&mut self, value: Value) -> Option<Value> {
        self.solution
            .constant_or_undef(self.module, value)
            .or_else(|| self.constants.get(&value).copied())
    }

    fn all_constant(&mut self, values: &[Value]) -> Option<Vec<Value>> {
        values.iter().map(|&value| self.constant(value)).collect()
    }

    fn fold(&mut self, KnownUse { user, value, constant }: KnownUse) -> Option<Value> {
        let (op, ty) = (self.module[user].op, self.module[user].ty);
        let operands = self.module.operands(user).to_vec();
        match op {
            Op::Br | Op::Switch => {
                self.remove_untaken_targets(user, constant);
                Some(constant)
            }
            Op::Phi(_) => self.fold_phi(user),
            Op::Select => {
                let condition = self.constant(operands[0])?;
                let chosen = operands[if self.module.is_null(condition) { 2 } else { 1 }];
                // A constant on the side that is not chosen is no cause for the select to fold.
                if value == operands[0] || value == chosen { self.constant(chosen) } else { None }
            }
            Op::ICmp(_) | Op::FCmp(_) => self.fold_compare(user, [operands[0], operands[1]]),
            Op::Binary(_) => {
                let [left, right] =
                    [0, 1].map(|side| self.constant(operands[side]).unwrap_or(operands[side]));
                fold::simplify_binary(self.module, user, left, right).value
            }
            Op::Cast(op) => fold::cast(self.module, op, constant, ty).value,
            Op::FNeg => fold::fneg(self.module, constant).value,
            Op::Freeze => {
                fold::is_guaranteed_not_undef_or_poison(self.module, constant).then_some(constant)
            }
            Op::Load(_) if self.module.constant(constant) == Some(&Constant::Null) => None,
            Op::Load(_) => fold::load(self.module, constant, ty).value,
            Op::Gep { .. } => {
                let constants = self.all_constant(&operands)?;
                fold::gep(self.module, user, &constants).value
            }
            Op::Call(call) | Op::Invoke(call) if fold::can_fold_call(self.module, user) => {
                let constants = self.all_constant(&operands[..call.arg_count as usize])?;
                fold::call(self.module, user, &constants).value
            }
            // What is not known to fold saves nothing.
            _ => None,
        }
    }

    /// A range that the solver has for the other operand may decide it too.
    fn fold_compare(&mut self, inst: Inst, operands: [Value; 2]) -> Option<Value> {
        let op = self.module[inst].op;
        let constants = operands.map(|operand| self.constant(operand));
        if let [Some(left), Some(right)] = constants {
            return fold::compare(self.module, op, left, right).value;
        }
        let [left, right] = [0, 1].map(|side| match constants[side] {
            Some(constant) => self.solution.lattice.of_constant(self.module, constant, false),
            None => self.solution.state(Cell::of(operands[side])),
        });
        let truth = self.solution.lattice.decide(op, left, right)?;
        Some(fold::int_const(self.module, self.module[inst].ty, Int::from_bool(truth)))
    }

    /// The incoming values, less the phi itself and the instructions that come from dead blocks.
    fn live_incoming(&self, phi: Inst) -> Vec<Value> {
        let incoming = self.module.operands(phi).iter().zip(self.module.phi_blocks(phi));
        let counts = |&(&value, &from): &(&Value, &Block)| {
            value.as_inst().is_none_or(|inst| inst != phi && self.is_live(from))
        };
        incoming.filter(counts).map(|(&value, _)| value).collect()
    }

    /// The one constant that comes into a phi, also through other phis.
    fn fold_phi(&mut self, root: Inst) -> Option<Value> {
        if self.module.operands(root).len() > MAX_INCOMING {
            return None;
        }
        let is_first_try = self.seen_phis.insert(root);
        let mut only = None;
        let mut seen = FxHashSet::default();
        let mut pending = vec![root];
        for _ in 0..=MAX_PHI_VISITS {
            let Some(phi) = pending.pop() else { return only };
            if self.module.operands(phi).len() > MAX_INCOMING {
                return None;
            }
            if !seen.insert(phi) {
                continue;
            }
            for value in self.live_incoming(phi) {
                match self.constant(value) {
                    Some(constant) if *only.get_or_insert(constant) == constant => {}
                    Some(_) => return None,
                    None if is_first_try => {
                        self.pending_phis.push(root);
                        return None;
                    }
                    None => {
                        pending.push(value.as_inst().filter(|&inst| self.module[inst].op.is_phi())?)
                    }
                }
            }
            only?;
        }
        None
    }

    /// Counts the blocks that die with the edges that `condition` rules out. LLVM leaves out a
    /// switch's default.
    fn remove_untaken_targets(&mut self, terminator: Inst, condition: Value) {
        let module = &*self.module;
        let (Some(from), Some(int)) = (module[terminator].block, module.as_int(condition)) else {
            return;
        };
        let mut dying: Vec<Block> = if module[terminator].op == Op::Br {
            module.successors(terminator).nth(int.is_one().into()).into_iter().collect()
        } else {
            let case = module.cases(terminator).find(|&(case, _)| case == condition);
            let taken = case.map(|(_, to)| to).or(module.successors(terminator).next());
            module.cases(terminator).map(|(_, to)| to).filter(|&to| Some(to) != taken).collect()
        };
        dying.retain(|&to| self.dies_with(from, to));
        while let Some(block) = dying.pop() {
            if !self.dead_blocks.insert(block) {
                continue;
            }
            for inst in self.module.block_insts(block).collect::<Vec<_>>() {
                if !self.constants.contains_key(&inst.into()) {
                    self.size += self.target.cost(self.module, inst, Kind::Size);
                }
            }
            dying.extend(
                self.module.block_successors(block).filter(|&to| self.dies_with(block, to)),
            );
        }
    }

    /// Whether `from` is the last way into `block`.
    fn dies_with(&self, from: Block, block: Block) -> bool {
        self.is_live(block)
            && self.module.predecessors(block).nth(MAX_PREDECESSORS).is_none()
            && self
                .module
                .predecessors(block)
                .all(|other| other == from || other == block || !self.is_live(other))
    }
}
