//! Whether a value may stand in for `undef`, which poison may not.

use crate::ir::{
    BinaryOp, Block, CastOp, Constant, Inst, MdKind, Module, Op, Value, ValueKind,
    attributes::{AttrKind, AttrSet},
    dominators::Dominators,
};

/// How far to look: through operands, along the instructions that follow, and up the dominator tree.
const MAX_DEPTH: u32 = 6;
const MAX_FOLLOWERS: usize = 32;
const MAX_DOMINATORS: usize = 256;

const NOUNDEF: MdKind = MdKind::fixed("noundef");

/// Whether `value` is known not to be poison, anywhere or on entry to `block`.
pub(super) fn is_never_poison(module: &Module, dominators: &Dominators, value: Value, block: Option<Block>) -> bool {
    Prover { module, dominators }.proves(value, block, 0)
}

struct Prover<'a> {
    module: &'a Module,
    dominators: &'a Dominators,
}

impl Prover<'_> {
    fn proves(&self, value: Value, block: Option<Block>, depth: u32) -> bool {
        depth < MAX_DEPTH
            && (self.by_definition(value, block, depth)
                || self.is_used_at_once(value)
                || block.is_some_and(|block| self.was_branched_on(value, block)))
    }

    fn by_definition(&self, value: Value, block: Option<Block>, depth: u32) -> bool {
        let module = self.module;
        let operands = || module.operands(value).iter().all(|&operand| self.proves(operand, block, depth + 1));
        match value.kind() {
            ValueKind::Arg(arg) => {
                let attrs = module.function(module[arg].function).attrs;
                self.promises(module.attributes.param(attrs, module[arg].position as usize))
            }
            ValueKind::Const(constant) => {
                !matches!(module[constant].kind, Constant::Poison | Constant::Expr(_)) && operands()
            }
            ValueKind::Inst(inst) => match module[inst].op {
                Op::Freeze | Op::Alloca { .. } => true,
                Op::Load(_) => module.attachment(inst, NOUNDEF).is_some(),
                Op::Call(_) | Op::Invoke(_) => {
                    self.call_lists(inst).any(|list| self.promises(module.attributes.ret(list)))
                }
                // A wide phi would make the search take too long.
                Op::Phi(_) if module.operands(inst).len() <= 8 && module[inst].flags.is_empty() => {
                    let mut incoming = module.operands(inst).iter().zip(module.phi_blocks(inst));
                    incoming.all(|(&operand, &from)| operand == value || self.proves(operand, Some(from), depth + 1))
                }
                _ => self.makes_no_poison(inst) && operands(),
            },
            _ => true,
        }
    }

    fn promises(&self, attrs: AttrSet) -> bool {
        let kinds = [AttrKind::NoUndef, AttrKind::Dereferenceable, AttrKind::DereferenceableOrNull];
        kinds.into_iter().any(|kind| self.module.attributes.has(attrs, kind))
    }

    /// The attributes of a call, and those of its callee.
    fn call_lists(&self, inst: Inst) -> impl Iterator<Item = crate::ir::AttrList> {
        let callee = self.module.called_function(inst).map(|callee| self.module.function(callee).attrs);
        self.module[inst].op.call().map(|call| call.attrs).into_iter().chain(callee)
    }

    fn makes_no_poison(&self, inst: Inst) -> bool {
        let module = self.module;
        module[inst].flags.is_empty()
            && match module[inst].op {
                Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => {
                    let amount = module.as_int(module.operands(inst)[1]);
                    amount.is_some_and(|amount| amount.limited(amount.width()) < amount.width())
                }
                Op::Cast(cast) => match cast {
                    CastOp::FpToSi | CastOp::FpToUi => false,
                    CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::BitCast => true,
                    CastOp::UiToFp | CastOp::SiToFp | CastOp::FpTrunc | CastOp::FpExt => true,
                    CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr | CastOp::AddrSpaceCast => true,
                },
                Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Gep { .. } => true,
                Op::ExtractValue(_) | Op::InsertValue(_) => true,
                _ => false,
            }
    }

    /// Whether the code that is sure to follow the definition would be undefined if the value were poison.
    fn is_used_at_once(&self, value: Value) -> bool {
        let module = self.module;
        let next = |&inst: &Inst| {
            let mut targets = module.successors(inst);
            let only_target = targets.next().filter(|_| targets.next().is_none());
            module
                .next_inst(inst)
                .or_else(|| module.block_insts(only_target?).find(|&first| !module[first].op.is_phi()))
        };
        let first = match value.kind() {
            ValueKind::Inst(inst) => next(&inst),
            ValueKind::Arg(arg) => module.function_insts(module[arg].function).next(),
            _ => None,
        };
        let mut poisoned = vec![value];
        for inst in std::iter::successors(first, next).take(MAX_FOLLOWERS) {
            let mut hit = module.operands(inst).iter().enumerate().filter(|(_, operand)| poisoned.contains(operand));
            if hit.clone().any(|(number, _)| self.forbids_poison(inst, number)) {
                return true;
            }
            if hit.any(|(number, _)| passes_poison(module[inst].op, number)) {
                poisoned.push(inst.into());
            }
            let has =
                |kind| self.call_lists(inst).any(|list| module.attributes.has(module.attributes.function(list), kind));
            if module[inst].op.call().is_some() && !(has(AttrKind::WillReturn) && has(AttrKind::NoUnwind)) {
                break;
            }
        }
        false
    }

    fn forbids_poison(&self, inst: Inst, operand: usize) -> bool {
        let module = self.module;
        match module[inst].op {
            Op::Load(_) | Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::Br | Op::Switch => operand == 0,
            Op::Store(_) | Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) => {
                operand == 1
            }
            Op::Call(call) | Op::Invoke(call) if operand < call.arg_count as usize => {
                self.call_lists(inst).any(|list| self.promises(module.attributes.param(list, operand)))
            }
            Op::Call(_) | Op::Invoke(_) => operand + 1 == module.operands(inst).len(),
            Op::Ret => module.function_of(inst).is_some_and(|function| {
                module.attributes.has(module.attributes.ret(module.function(function).attrs), AttrKind::NoUndef)
            }),
            _ => false,
        }
    }

    /// Whether a dominator has branched on the value, or on something computed directly from it.
    fn was_branched_on(&self, value: Value, block: Block) -> bool {
        let module = self.module;
        let above = std::iter::successors(self.dominators.idom(block), |&block| self.dominators.idom(block));
        let branches = above.take(MAX_DOMINATORS).filter_map(|block| module.last_inst(block));
        let mut conditions = branches
            .filter(|&last| matches!(module[last].op, Op::Br | Op::Switch))
            .map(|last| module.operands(last)[0]);
        let computes = |inst: Inst| {
            let mut operands = module.operands(inst).iter().enumerate();
            operands.any(|(number, &operand)| operand == value && passes_poison(module[inst].op, number))
        };
        conditions.any(|condition| condition == value || condition.as_inst().is_some_and(computes))
    }
}

fn passes_poison(op: Op, operand: usize) -> bool {
    matches!(op, Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Gep { .. })
        || (op == Op::Select && operand == 0)
}
