//! Folds the new phis that have only one value.

use super::{erase, poison::is_never_poison};
use crate::ir::{Inst, Module, Op, Value, dominators::Dominators};
use rustc_hash::FxHashSet;

pub(super) fn fold_phis(module: &mut Module, dominators: &Dominators, mut pending: Vec<Inst>) {
    let mut standing: FxHashSet<Inst> = pending.iter().copied().collect();
    pending.reverse();
    while let Some(phi) = pending.pop() {
        let Some(value) = standing.contains(&phi).then(|| only_value(module, dominators, phi)).flatten() else {
            continue;
        };
        standing.remove(&phi);
        pending.extend(module.users(phi).filter_map(Value::as_inst).filter(|user| standing.contains(user)));
        module.replace_all_uses(phi.into(), value);
        erase(module, phi);
    }
}

fn only_value(module: &mut Module, dominators: &Dominators, phi: Inst) -> Option<Value> {
    let (mut only, mut undef, mut poison) = (None, None, false);
    for &operand in module.operands(phi).iter().filter(|&&operand| operand != phi.into()) {
        if module.is_poison(operand) {
            poison = true;
        } else if module.is_undef(operand) {
            undef = Some(operand);
        } else if *only.get_or_insert(operand) != operand {
            return None;
        }
    }
    let Some(only) = only else { return Some(undef.unwrap_or_else(|| module.const_poison(module[phi].ty))) };
    // The value is now also taken on the ways that brought none: it must be there, and be no worse than `undef`.
    let block = module[phi].block?;
    let is_there = || match only.as_inst().and_then(|inst| Some((inst, module[inst].block?))) {
        Some((inst, home)) if matches!(module[inst].op, Op::Invoke(_) | Op::CallBr(_)) => {
            module.successors(inst).next().is_some_and(|normal| dominators.edge_dominates(module, home, normal, block))
        }
        Some((_, home)) => home != block && dominators.dominates(home, block),
        None => true,
    };
    let fits = match undef {
        Some(_) => is_there() && is_never_poison(module, dominators, only, Some(block)),
        None => !poison || is_there(),
    };
    fits.then_some(only)
}
