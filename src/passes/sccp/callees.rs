//! The intrinsics for which the solver or the rewrite has a rule of its own.

use cranelift_entity::SecondaryMap;

use crate::ir::{BinaryOp, Global, Inst, Module, Op, intrinsics};
use crate::num::Range;

#[derive(Clone, Copy)]
pub(crate) enum Intrinsic {
    Assume,
    Lifetime,
    /// Another that only states a fact, so that an address given to it does not escape.
    Annotation,
    VScale,
    VectorLength,
    WithOverflow {
        op: BinaryOp,
        signed: bool,
    },
    ThreeWayCompare {
        signed: bool,
    },
    /// Its result's range follows from the ranges of its arguments.
    OnRanges(fn(&[Range]) -> Range),
    /// It has effects on paper, but may go if its result is not used.
    Removable,
    /// A floating-point operation that names its exception behaviour.
    Constrained,
}

/// What each function of a module is, so that no call has to look up a name.
#[derive(Default)]
pub(crate) struct Intrinsics(SecondaryMap<Global, Option<Intrinsic>>);

impl Intrinsics {
    pub(super) fn new(module: &Module) -> Self {
        let mut table = SecondaryMap::new();
        for &function in &module.functions {
            if let Some(intrinsic) = Intrinsic::of(module, function) {
                table[function] = Some(intrinsic);
            }
        }
        Intrinsics(table)
    }

    /// As [`Intrinsic::called_by`].
    #[inline]
    pub(crate) fn called_by(&self, module: &Module, inst: Inst) -> Option<Intrinsic> {
        let Op::Call(call) = module[inst].op else { return None };
        let callee = module.operands(inst).last()?.as_global()?;
        self.0[callee].filter(|_| module[callee].value_type == call.ty)
    }
}

/// The last argument of `abs`, `ctlz` and `cttz`, which makes one input poison.
fn poison_flag(args: &[Range]) -> bool {
    args.last().and_then(Range::single_element).is_some_and(|flag| flag.is_one())
}

impl Intrinsic {
    /// The intrinsic that a plain `call` calls.
    pub(crate) fn called_by(module: &Module, inst: Inst) -> Option<Intrinsic> {
        if !matches!(module[inst].op, Op::Call(_)) {
            return None;
        }
        Self::of(module, module.called_function(inst)?)
    }

    fn of(module: &Module, function: Global) -> Option<Intrinsic> {
        let name = module.global_name(function);
        Self::named(intrinsics::Intrinsic::find(name, module.dialect)?.name())
    }

    pub(super) fn only_states_a_fact(self) -> bool {
        matches!(self, Intrinsic::Assume | Intrinsic::Lifetime | Intrinsic::Annotation)
    }

    fn named(name: &str) -> Option<Intrinsic> {
        use Intrinsic::*;
        let overflow = |op| WithOverflow { op, signed: name.starts_with('s') };
        Some(match name {
            "assume" => Assume,
            "lifetime.start" | "lifetime.end" => Lifetime,
            "sideeffect" | "pseudoprobe" | "invariant.start" | "invariant.end" | "objectsize" => {
                Annotation
            }
            "experimental.noalias.scope.decl" | "ptr.annotation" | "var.annotation" => Annotation,
            "vscale" => VScale,
            "experimental.get.vector.length" => VectorLength,
            "sadd.with.overflow" | "uadd.with.overflow" => overflow(BinaryOp::Add),
            "ssub.with.overflow" | "usub.with.overflow" => overflow(BinaryOp::Sub),
            "smul.with.overflow" | "umul.with.overflow" => overflow(BinaryOp::Mul),
            "scmp" | "ucmp" => ThreeWayCompare { signed: name == "scmp" },
            "uadd.sat" => OnRanges(|args| args[0].uadd_sat(&args[1])),
            "usub.sat" => OnRanges(|args| args[0].usub_sat(&args[1])),
            "sadd.sat" => OnRanges(|args| args[0].sadd_sat(&args[1])),
            "ssub.sat" => OnRanges(|args| args[0].ssub_sat(&args[1])),
            "umin" => OnRanges(|args| args[0].umin(&args[1])),
            "umax" => OnRanges(|args| args[0].umax(&args[1])),
            "smin" => OnRanges(|args| args[0].smin(&args[1])),
            "smax" => OnRanges(|args| args[0].smax(&args[1])),
            "abs" => OnRanges(|args| args[0].abs(poison_flag(args))),
            "ctlz" => OnRanges(|args| args[0].ctlz(poison_flag(args))),
            "cttz" => OnRanges(|args| args[0].cttz(poison_flag(args))),
            "ctpop" => OnRanges(|args| args[0].ctpop()),
            "stacksave"
            | "launder.invariant.group"
            | "allow.runtime.check"
            | "allow.ubsan.check" => Removable,
            "wasm.trunc.signed" | "wasm.trunc.unsigned" | "ptrauth.auth" | "ptrauth.resign" => {
                Removable
            }
            _ if name.starts_with("experimental.constrained.") => Constrained,
            _ => return None,
        })
    }
}
