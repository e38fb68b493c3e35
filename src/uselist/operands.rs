//! Operands as a bitcode file has them, which are a few more than use-lists know of.

use crate::ir::{
    Constant, Dialect, Inst, Md, MdData, Module, NodeKind, Op, RecordData, RecordKind, Value,
};

/// The mask of a `shufflevector`, unless it is among the operands as in LLVM 3.9.
#[inline]
pub(crate) fn separate_mask(module: &Module, op: &Op) -> Option<Value> {
    match *op {
        Op::ShuffleVector { mask } if module.dialect != Dialect::Llvm39 => Some(mask),
        _ => None,
    }
}

/// Goes through the operands of a constant or a global, the last of which may be a mask. A stack of
/// these walks nested constants without recursion.
pub(crate) struct OperandCursor {
    pub user: Value,
    done: usize,
}

impl OperandCursor {
    #[inline]
    pub(crate) fn new(user: Value) -> Self {
        OperandCursor { user, done: 0 }
    }

    #[inline]
    pub(crate) fn next(&mut self, module: &Module) -> Option<Value> {
        let operands = module.operands(self.user);
        let index = self.done;
        self.done += 1;
        if let Some(&operand) = operands.get(index) {
            return Some(operand);
        }
        match module.constant(self.user)? {
            Constant::Expr(expr) if index == operands.len() => separate_mask(module, &expr.op),
            _ => None,
        }
    }
}

/// The arguments of a debug record that can wrap values: its location, and an assignment's address.
#[inline]
pub(crate) fn located_values(record: &RecordData) -> impl Iterator<Item = Md> {
    let args = if record.kind == RecordKind::Label { &[] } else { record.args() };
    args.first().into_iter().chain(args.get(4)).copied()
}

/// Calls `visit` on the value that `md` wraps, or on each in a `DIArgList`.
#[inline]
pub(super) fn for_wrapped(module: &Module, md: Md, mut visit: impl FnMut(Value)) {
    match module.metadata.get(md) {
        MdData::Value(value) => visit(value),
        MdData::Node(list) if list.kind == NodeKind::ArgList => {
            for &member in list.operands.iter().flatten() {
                if let Some(value) = module.metadata.as_value(member) {
                    visit(value);
                }
            }
        }
        _ => {}
    }
}

/// Calls `visit` on the values in the debug records before `inst`.
#[inline]
pub(super) fn for_recorded(module: &Module, inst: Inst, mut visit: impl FnMut(Value)) {
    for record in module.records(inst) {
        for md in located_values(&module[record]) {
            for_wrapped(module, md, &mut visit);
        }
    }
}
