//! What is measured once of each function, as LLVM's `CodeMetrics` does.

use rustc_hash::FxHashSet;

use super::Estimate;
use super::cost::{self, Kind};
use crate::ir::attributes::AttrKind;
use crate::ir::{Global, Inst, Module, Op, Type, Value};
use crate::passes::sccp::callees::Intrinsic;
use crate::passes::sccp::rewrite::is_removable;

pub(super) struct Metrics {
    pub size: Estimate,
    /// It calls itself directly.
    pub is_recursive: bool,
    /// The first instruction of which there must be no copy.
    pub not_duplicatable: Option<Inst>,
}

impl Metrics {
    pub(super) fn new(module: &mut Module, function: Global) -> Metrics {
        let mut metrics =
            Metrics { size: Estimate::ZERO, is_recursive: false, not_duplicatable: None };
        let ephemeral = ephemeral_values(module, function);
        let target = cost::Target::of(module);
        for inst in module.function_insts(function).collect::<Vec<_>>() {
            if ephemeral.contains(&inst.into()) {
                continue;
            }
            metrics.size += target.cost(module, inst, Kind::Size);
            metrics.is_recursive |= module.called_function(inst) == Some(function);
            if metrics.not_duplicatable.is_none() && !can_be_duplicated(module, inst) {
                metrics.not_duplicatable = Some(inst);
            }
        }
        metrics.size = metrics.size.widened(target.margin());
        metrics
    }
}

fn can_be_duplicated(module: &Module, inst: Inst) -> bool {
    let data = &module[inst];
    let callee = module.called_function(inst);
    let forbids =
        |attrs| module.attributes.has(module.attributes.function(attrs), AttrKind::NoDuplicate);
    if data.op == Op::IndirectBr
        || data.op.call().is_some_and(|call| forbids(call.attrs))
        || callee.is_some_and(|callee| forbids(module.function(callee).attrs))
    {
        return false;
    }
    // No phi can merge two tokens, so LLVM never duplicates one that leaves its block.
    let is_convergence =
        |callee| module.global_name(callee).starts_with(b"llvm.experimental.convergence.");
    data.ty != Type::TOKEN
        || callee.is_some_and(is_convergence)
        || module
            .users(inst)
            .filter_map(Value::as_inst)
            .all(|user| module[user].block == data.block)
}

/// The assumes, and what is computed only for them. None of it becomes code.
fn ephemeral_values(module: &Module, function: Global) -> FxHashSet<Value> {
    let is_assume =
        |&inst: &Inst| matches!(Intrinsic::called_by(module, inst), Some(Intrinsic::Assume));
    let mut queue: Vec<Inst> = module.function_insts(function).filter(is_assume).collect();
    let mut ephemeral = FxHashSet::default();
    let mut seen = FxHashSet::default();
    let mut next = 0;
    while let Some(&inst) = queue.get(next) {
        next += 1;
        if !module.users(inst).all(|user| ephemeral.contains(&user)) {
            continue;
        }
        ephemeral.insert(inst.into());
        for operand in module.operands(inst).iter().filter_map(|operand| operand.as_inst()) {
            if seen.insert(operand) && is_removable(module, operand) {
                queue.push(operand);
            }
        }
    }
    ephemeral
}
