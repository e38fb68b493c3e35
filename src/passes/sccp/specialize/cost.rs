//! What an instruction costs, in place of LLVM's `TargetTransformInfo`.
//!
//! LLVM has large tables for each target and processor. The figures here are those that `opt
//! -passes='print<cost-model>'` gives for x86-64, and for a module without a triple. Where they
//! depend on more than is looked at here, the bounds say so. Other targets get the figures of
//! x86-64 with a wider margin.

use super::Estimate;
use crate::ir::intrinsics::Intrinsic;
use crate::ir::{BinaryOp, CastOp, Constant, Inst, Module, Op, Triple, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Size,
    Latency,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    /// Without a triple, LLVM has a few rules for all.
    Generic,
    X86_64,
    Other,
}

const FREE: Estimate = Estimate::ZERO;
const BASIC: Estimate = Estimate::exact(1);
const EXPENSIVE: Estimate = Estimate::exact(4);
const BASIC_OR_FREE: Estimate = Estimate::between(0, 1, 1);
const FREE_OR_BASIC: Estimate = Estimate::between(0, 0, 1);

/// The intrinsics that become no code.
const FREE_INTRINSICS: [&str; 15] = [
    "allow.",
    "annotation",
    "assume",
    "coro.",
    "expect",
    "experimental.noalias.",
    "invariant.",
    "is.constant",
    "launder.",
    "lifetime.",
    "objectsize",
    "pseudoprobe",
    "sideeffect",
    "strip.",
    "threadlocal.",
];

impl Target {
    pub(super) fn of(module: &Module) -> Target {
        let triple = Triple::new(&module.triple);
        match triple.arch {
            "" | "unknown" => Target::Generic,
            _ if triple.is_x86_64() => Target::X86_64,
            _ => Target::Other,
        }
    }

    /// By how many percent a sum of costs may be off, besides the bounds of its terms.
    pub(super) fn margin(self) -> u32 {
        match self {
            Target::Generic | Target::X86_64 => 2,
            Target::Other => 30,
        }
    }

    pub(super) fn cost(self, module: &mut Module, inst: Inst, kind: Kind) -> Estimate {
        let cost = self.scalar_cost(module, inst, kind);
        let first = module.operands(inst).first().map(|&operand| module.type_of(operand));
        let is_call = module[inst].op.call().is_some() && intrinsic_name(module, inst).is_none();
        if self == Target::Generic || is_call || cost.high == 0 {
            return cost;
        }
        // A value that no register holds is split, in ways that depend on the processor.
        let parts =
            [Some(module[inst].ty), first].into_iter().flatten().map(|ty| registers(module, ty));
        match parts.max().flatten() {
            Some(parts) => {
                Estimate::between(cost.low.min(1), cost.value, cost.high.saturating_mul(parts))
            }
            None => cost,
        }
    }

    fn scalar_cost(self, module: &mut Module, inst: Inst, kind: Kind) -> Estimate {
        let (is_generic, is_latency) = (self == Target::Generic, kind == Kind::Latency);
        let operands = module.operands(inst);
        match module[inst].op {
            Op::Phi(_) | Op::Freeze | Op::ExtractValue(_) => FREE,
            Op::Alloca { .. } if operands[0].is_constant() => FREE,
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call_cost(module, inst, kind),
            Op::Binary(op) => self.binary_cost(module, op, operands[1], kind),
            Op::Cast(op) => self.cast_cost(module, inst, op),
            Op::Gep { source } => self.address_cost(module, inst, source),
            Op::Load(_) if is_latency => EXPENSIVE,
            // The constant has to be made first.
            Op::Store(_) if !is_generic && is_number(module, operands[0]) => Estimate::exact(2),
            Op::Store(_) if !is_generic && operands[0].is_constant() => Estimate::between(1, 1, 2),
            Op::FNeg if is_generic && is_latency => Estimate::exact(3),
            Op::FCmp(_) if !is_generic && is_latency => Estimate::between(1, 5, 10),
            Op::FCmp(_) if !is_generic => Estimate::between(1, 1, 3),
            Op::Select if !is_generic && module.types.is_float(module[inst].ty) => {
                Estimate::between(1, 3, 3)
            }
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector { .. } => {
                Estimate::between(0, 1, 2)
            }
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Resume | Op::Unreachable => BASIC,
            Op::CleanupRet | Op::CatchRet | Op::CatchSwitch { .. } => BASIC,
            Op::LandingPad | Op::CleanupPad | Op::CatchPad | Op::VaArg | Op::InsertValue(_) => {
                BASIC
            }
            Op::Alloca { .. } | Op::Load(_) | Op::Store(_) | Op::Fence { .. } => BASIC,
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } => BASIC,
            Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Select => BASIC,
        }
    }

    /// A real call costs one for itself and one for each argument.
    fn call_cost(self, module: &Module, call: Inst, kind: Kind) -> Estimate {
        if let Some(name) = intrinsic_name(module, call) {
            return match name {
                _ if FREE_INTRINSICS.iter().any(|free| name.starts_with(free)) => FREE,
                _ if self == Target::Generic => BASIC,
                "memcpy" => EXPENSIVE,
                "memset" | "memmove" => BASIC,
                "fmuladd" if kind == Kind::Latency => Estimate::between(4, 8, 8),
                "fmuladd" => Estimate::between(1, 2, 2),
                _ => Estimate::between(1, 2, 6),
            };
        }
        let Some(callee) = module.called_function(call) else {
            return Estimate::exact(module.call_args(call).len() as u64 + 1);
        };
        let cost = module.function(callee).args.len() as u64 + 1;
        // LLVM expects the C library's simplest functions to become one instruction.
        if crate::fold::can_fold_call(module, call) {
            Estimate::between(1, 1, cost)
        } else {
            Estimate::exact(cost)
        }
    }

    fn binary_cost(self, module: &Module, op: BinaryOp, right: Value, kind: Kind) -> Estimate {
        use BinaryOp::*;
        let is_power_of_two = module.as_int(right).is_some_and(|int| int.is_power_of_two());
        match (self, kind, op) {
            (Target::Generic, _, UDiv | SDiv | URem | SRem | FDiv | FRem) => EXPENSIVE,
            (Target::Generic, Kind::Latency, FAdd | FSub | FMul) => Estimate::exact(3),
            (Target::Generic, ..) => BASIC,
            (_, _, UDiv | URem | Mul) if is_power_of_two => BASIC,
            (_, _, SDiv | SRem) if is_power_of_two => Estimate::between(4, 4, 6),
            (_, _, UDiv | SDiv | URem | SRem | FRem) => EXPENSIVE,
            (_, Kind::Latency, Mul) => Estimate::between(2, 4, 6),
            (_, Kind::Latency, FAdd | FSub) => Estimate::between(2, 3, 5),
            (_, Kind::Latency, FMul) => Estimate::between(3, 5, 6),
            (_, Kind::Latency, FDiv) => Estimate::between(11, 38, 40),
            (
                _,
                _,
                Add | Sub | Mul | Shl | LShr | AShr | And | Or | Xor | FAdd | FSub | FMul | FDiv,
            ) => BASIC,
        }
    }

    fn cast_cost(self, module: &Module, inst: Inst, op: CastOp) -> Estimate {
        let source = module.operands(inst)[0];
        let (from, to) = (module.type_of(source), module[inst].ty);
        let is_loaded =
            source.as_inst().is_some_and(|source| matches!(module[source].op, Op::Load(_)));
        let is_generic = self == Target::Generic;
        match op {
            CastOp::BitCast if from == to => FREE,
            CastOp::BitCast | CastOp::AddrSpaceCast => BASIC_OR_FREE,
            // These are free if the data layout calls the integer a native one.
            CastOp::Trunc | CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr
                if is_generic =>
            {
                BASIC_OR_FREE
            }
            CastOp::Trunc if module.types.is_vector(to) => BASIC,
            CastOp::Trunc | CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr => FREE,
            // A load can extend what it loads, and any operation on 32 bits clears the upper half.
            CastOp::ZExt | CastOp::SExt if !is_generic && is_loaded => FREE,
            CastOp::ZExt if !is_generic && from == Type::I32 && to == Type::I64 => FREE,
            CastOp::ZExt | CastOp::SExt | CastOp::FpTrunc | CastOp::FpExt => BASIC,
            CastOp::FpToUi | CastOp::FpToSi | CastOp::UiToFp | CastOp::SiToFp => BASIC,
        }
    }

    /// An address is free if a load could compute it: a base, an offset and one scaled index.
    fn address_cost(self, module: &mut Module, inst: Inst, source: Type) -> Estimate {
        let operands = module.operands(inst).to_vec();
        if self == Target::Generic || operands[0].as_global().is_some() {
            return FREE_OR_BASIC;
        }
        let mut indexed = Some(source);
        let mut scales = Vec::new();
        for (depth, &index) in operands[1..].iter().enumerate() {
            if depth > 0 {
                let field = module.as_int(index).and_then(|int| int.to_i64()).unwrap_or(0);
                let position = |ty| if module.types.is_struct(ty) { field as u64 } else { 0 };
                indexed = indexed.and_then(|ty| module.types.member(ty, position(ty)));
            }
            if module.as_int(index).is_none() {
                scales.push(
                    indexed.and_then(|ty| module.type_layout(ty)).map(|layout| layout.alloc_size()),
                );
            }
        }
        match scales[..] {
            [] | [Some(0 | 1 | 2 | 4 | 8)] => FREE,
            _ => BASIC,
        }
    }
}

fn intrinsic_name(module: &Module, call: Inst) -> Option<&'static str> {
    Intrinsic::find(module.global_name(module.called_function(call)?), module.dialect)
        .map(Intrinsic::name)
}

fn is_number(module: &Module, value: Value) -> bool {
    matches!(module.constant(value), Some(Constant::Int(_) | Constant::Float(_)))
}

/// At most how many operations one on this type becomes. `None` for what fits a general register.
fn registers(module: &Module, ty: Type) -> Option<u64> {
    if let Some((lanes, _)) = module.types.lanes(ty) {
        return Some(u64::from(lanes).max(2));
    }
    if module.types.is_aggregate(ty) {
        return Some(4);
    }
    module.types.primitive_bits(ty).filter(|&bits| bits > 64).map(|bits| 2 * bits.div_ceil(64))
}
