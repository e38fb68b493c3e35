//! Constants that a recursive function is passed by address.
//!
//! Fortran passes a number as the address of a stack slot, which is no constant. If the slot is
//! stored to once and the callee only reads it, a constant global can take its place, and the next
//! round can clone for that.

use super::Specializer;
use crate::ir::attributes::AttrKind;
use crate::ir::{Flags, Global, GlobalKind, Inst, Linkage, Module, Op, Value, Variable};
use crate::passes::sccp::What;

/// An argument that is the address of a slot with a known content.
pub(super) struct StackValue {
    call: Inst,
    position: usize,
    content: Value,
}

impl Specializer<'_, '_> {
    pub(super) fn stack_values(&mut self, function: Global) -> Vec<StackValue> {
        let module = &*self.solver.module;
        let mut calls: Vec<Inst> = module.users(function).filter_map(Value::as_inst).collect();
        calls.retain(|&call| matches!(module[call].op, Op::Call(_)) && self.is_live(call));
        calls.dedup();
        let mut found = Vec::new();
        for call in calls {
            for position in 0..self.solver.module.call_args(call).len() {
                if let Some(stored) = only_store(self.solver.module, call, position)
                    && let Some(Ok(content)) = self.candidate_constant(stored)
                {
                    found.push(StackValue { call, position, content });
                }
            }
        }
        found
    }

    /// Gives whether it found any.
    pub(super) fn promote_stack_values(&mut self, function: Global) -> bool {
        let found = self.stack_values(function);
        for &StackValue { call, position, content } in &found {
            let module = &mut *self.solver.module;
            self.promoted += 1;
            let name = format!("specialized.arg.{}", self.promoted);
            let name = self.cloner.make_unique_name(module, name.as_bytes());
            let pointer = module.types.ptr(module.layout.globals_addr_space);
            let variable = module.add_global(Some(name), pointer);
            let kind = GlobalKind::Variable(Variable { constant: true, ..Variable::default() });
            module.define_global(variable, module.type_of(content), kind);
            module.set_operands(variable, &[content]);
            module[variable].symbol.linkage = Linkage::Internal;
            module[variable].symbol.dso_local = true;
            module.set_operand(call, position, variable.into());
            self.solver.announce(Some(call), What::Promote { call, variable });
        }
        !found.is_empty()
    }
}

/// What is stored in the integer slot that a call reads, if that store and the call are all its
/// users.
fn only_store(module: &Module, call: Inst, position: usize) -> Option<Value> {
    let promises = [AttrKind::ReadOnly, AttrKind::ReadNone, AttrKind::ByVal];
    if !promises.into_iter().any(|kind| has_param_attr(module, call, position, kind)) {
        return None;
    }
    let slot = module.call_args(call)[position].as_inst()?;
    let Op::Alloca { ty, .. } = module[slot].op else { return None };
    let mut others = module.users(slot).filter(|&user| user != call.into());
    let store = others.next()?.as_inst()?;
    let is_plain_store =
        matches!(module[store].op, Op::Store(_)) && !module[store].flags.contains(Flags::VOLATILE);
    (module.types.is_int(ty) && is_plain_store && others.next().is_none())
        .then(|| module.operands(store)[0])
}

fn has_param_attr(module: &Module, call: Inst, position: usize, kind: AttrKind) -> bool {
    let declared = module.called_function(call).map(|callee| module.function(callee).attrs);
    let mut lists = module[call].op.call().map(|call| call.attrs).into_iter().chain(declared);
    lists.any(|list| module.attributes.has(module.attributes.param(list, position), kind))
}
