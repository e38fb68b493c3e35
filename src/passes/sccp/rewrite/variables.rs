//! Removing the global variables that never change, and keeping debug info right about them.

use rustc_hash::FxHashMap;

use super::{EditKind, Rewriter};
use crate::ir::debug_info::expression::{CONSTU, STACK_VALUE};
use crate::ir::{CastOp, Constant, DiKind, Global, Md, MdKind, Module, Node, NodeKind, Op, Value};
use crate::num::Int;
use crate::passes::sccp::Cell;

/// Where a `DIGlobalVariableExpression` has its expression.
const EXPRESSION_OPERAND: usize = 1;

impl Rewriter<'_> {
    /// `destroyed` are the dead constants that the solver cleared away.
    /// The functions that specialization has left without calls go too.
    pub(super) fn remove_globals(&mut self, destroyed: &[Value]) {
        let solution = self.solution;
        let never_changes = |&global: &Global| {
            solution.tracks(global)
                && !solution.lattice.varies(solution.state(Cell::contents(global)))
        };
        let mut globals: Vec<Global> =
            self.module.variables.iter().copied().filter(never_changes).collect();
        let mut nodes_changed = false;
        for &global in &globals {
            self.note(global, EditKind::ConstantGlobal, [Cell::contents(global)]);
            for access in self.module.users(global).filter_map(Value::as_inst).collect::<Vec<_>>() {
                self.note(access, EditKind::ConstantGlobal, [Cell::contents(global)]);
                self.erase(access);
            }
            nodes_changed |= describe_as_constant(self.module, global).is_some();
        }
        for &function in &solution.specializations.dead {
            self.note(function, EditKind::Superseded, []);
            let callers = self.module.users(function).filter_map(Value::as_inst);
            for inst in callers.chain(self.module.function_insts(function)).collect::<Vec<_>>() {
                self.erase(inst);
            }
            globals.push(function);
        }
        let gone: Vec<Value> =
            destroyed.iter().copied().chain(globals.iter().map(|&global| global.into())).collect();
        nodes_changed |= forget_in_metadata(self.module, &gone);
        self.module.remove_globals(&globals);
        if nodes_changed {
            self.module.unique_metadata();
        }
    }
}

/// Gives the debugger the variable's value, in place of its address.
fn describe_as_constant(module: &mut Module, global: Global) -> Option<()> {
    let mut descriptions =
        module[global].attachments.iter().filter(|attachment| attachment.kind == MdKind::DBG);
    let description = descriptions.next()?.node;
    if descriptions.next().is_some() {
        return None;
    }
    module
        .metadata
        .as_node(description)
        .filter(|node| node.kind == NodeKind::Di(DiKind::GlobalVariableExpression))?;
    let initializer = module.initializer(global)?;
    let bits = match module.constant(initializer)? {
        Constant::Int(int) => as_debug_value(int)?,
        Constant::Float(float) if float.kind.bits() <= u64::BITS => float.bits as u64,
        Constant::Null => 0,
        Constant::Expr(expr) if expr.op == Op::Cast(CastOp::IntToPtr) => {
            as_debug_value(module.as_int(module.operands(initializer)[0])?)?
        }
        _ => return None,
    };
    let expression = module.metadata.expression(&[CONSTU, bits, STACK_VALUE]);
    module.metadata.set_operand(description, EXPRESSION_OPERAND, Some(expression));
    Some(())
}

/// An integer is sign-extended, except that `true` is 1.
fn as_debug_value(int: &Int) -> Option<u64> {
    if int.width() == 1 { Some(int.is_one().into()) } else { Some(int.to_i64()? as u64) }
}

/// Takes constants that no longer exist out of the metadata. Returns whether any was mentioned.
///
/// A debug record gets poison, as does a debug-info node for a constant expression. Any other node
/// gets null, and becomes distinct, since it no longer is what it was uniqued as.
fn forget_in_metadata(module: &mut Module, gone: &[Value]) -> bool {
    let wrappers =
        gone.iter().flat_map(|&value| module.metadata.wrappers(value).map(move |md| (md, value)));
    let wrappers: FxHashMap<Md, Value> = wrappers.collect();
    if wrappers.is_empty() {
        return false;
    }
    for md in module.metadata.iter() {
        let Some(node) = module.metadata.as_node(md).filter(|node| node.kind != NodeKind::ArgList)
        else {
            continue;
        };
        let is_lost = |operand: &Md| {
            wrappers
                .get(operand)
                .is_some_and(|value| node.kind == NodeKind::Tuple || value.as_global().is_some())
        };
        if node.operands.iter().flatten().any(is_lost) {
            let operands: Vec<_> = node
                .operands
                .iter()
                .map(|operand| operand.filter(|operand| !is_lost(operand)))
                .collect();
            let (kind, ints) = (node.kind, node.ints.to_vec());
            module
                .metadata
                .define(md, Node { kind, distinct: true, operands: &operands, ints: &ints });
        }
    }
    for &value in gone {
        let poison = module.const_poison(module.type_of(value));
        module.metadata.replace_value(value, poison);
    }
    true
}
