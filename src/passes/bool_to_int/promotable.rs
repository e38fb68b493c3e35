//! Which `i1` phis may be widened.
//!
//! All start out promotable. The first round strikes out those that touch anything but calls, returns, phis,
//! constants and arguments; each later round strikes out the neighbours of those that the last one did.

use super::{Event, as_phi};
use crate::{
    ir::{Global, Inst, Module, Op, Type, Value},
    trace::Observer,
};
use rustc_hash::FxHashSet;

/// Why a phi was struck out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NotPromotable {
    /// An instruction that needs an `i1` uses it.
    User(Inst),
    /// An instruction that computes an `i1` feeds it.
    Operand(Inst),
    /// It feeds a phi that was struck out.
    StruckUser(Inst),
    /// A phi that was struck out feeds it.
    StruckOperand(Inst),
}

pub(super) fn find(module: &Module, function: Global, observer: &mut impl Observer<Event>) -> FxHashSet<Inst> {
    let all = module.function(function).blocks.iter().flat_map(|&block| module.phis(block));
    let phis: Vec<Inst> = all.filter(|&phi| module[phi].ty == Type::I1).collect();
    let mut promotable = FxHashSet::default();
    if phis.is_empty() {
        return promotable;
    }
    for &phi in &phis {
        promotable.insert(phi);
        observer.emit(Event::Assume(phi));
    }
    let mut suspects: Vec<_> = phis.iter().filter_map(|&phi| Some((phi, own_reason(module, phi)?))).collect();
    let mut round = 1;
    loop {
        suspects.retain(|(phi, _)| promotable.remove(phi));
        if suspects.is_empty() {
            observer.emit(Event::Settle { function, promotable: promotable.len() as u32, rounds: round });
            return promotable;
        }
        for (phi, reason) in std::mem::take(&mut suspects) {
            observer.emit(Event::Strike { phi, round, reason });
            let operands = module.operands(phi).iter().filter_map(|&operand| as_phi(module, operand));
            suspects.extend(operands.map(|operand| (operand, NotPromotable::StruckUser(phi))));
            let users = module.users(phi).filter_map(|user| as_phi(module, user));
            suspects.extend(users.map(|user| (user, NotPromotable::StruckOperand(phi))));
        }
        round += 1;
    }
}

fn own_reason(module: &Module, phi: Inst) -> Option<NotPromotable> {
    let is_other = |&inst: &Inst| !matches!(module[inst].op, Op::Ret | Op::Call(_) | Op::Phi(_));
    let user = module.users(phi).filter_map(Value::as_inst).find(is_other);
    let operand = || module.operands(phi).iter().copied().filter_map(Value::as_inst).find(is_other);
    user.map(NotPromotable::User).or_else(|| operand().map(NotPromotable::Operand))
}
