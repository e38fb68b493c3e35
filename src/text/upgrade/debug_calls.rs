//! Turns calls of `llvm.dbg.*` into debug records.

use smallvec::SmallVec;

use super::intrinsics::Upgrader;
use crate::ir::debug_info::expression::{self, DEREF, FRAGMENT, STACK_VALUE};
use crate::ir::{Inst, Keyword, Md, Module, Record, RecordKind, Value};

impl Upgrader<'_> {
    /// `name` is the intrinsic's, such as `dbg.value`.
    pub fn debug_call(&mut self, call: Inst, name: &str, args: &[Value]) {
        let record = match *args {
            // Only an offset of zero can be carried over.
            [_, offset, _, _] if name == "dbg.value" && !self.module.is_null(offset) => None,
            [value, _, variable, expression] if name == "dbg.value" => {
                Some(record(self.module, call, name, &[value, variable, expression]))
            }
            _ => Some(record(self.module, call, name, args)),
        };
        match record {
            Some(Some(record)) => self.module.append_record(call, record),
            Some(None) => self.broken_call = self.broken_call.or(Some(self.module[call].span)),
            None => {}
        }
        self.module.erase_inst(call);
    }
}

/// `None` if the call has no location or the wrong arguments.
fn record(module: &mut Module, call: Inst, name: &str, args: &[Value]) -> Option<Record> {
    let kind = RecordKind::from_name(name.strip_prefix("dbg.")?.as_bytes()).unwrap_or(RecordKind::Value);
    let mut args = args.iter().map(|arg| arg.as_metadata()).collect::<Option<SmallVec<[Md; 6]>>>()?;
    let is_location = |position: usize| kind != RecordKind::Label && position.is_multiple_of(4);
    let fits = |(position, &md): (usize, &Md)| is_location(position) || module.metadata.as_node(md).is_some();
    (args.len() == kind.arg_count() && args.iter().enumerate().all(fits)).then_some(())?;
    if name == "dbg.addr" {
        let elements = module.metadata.as_expression(args[2])?;
        let before = expression::operations(elements).take_while(|operation| !matches!(operation[0], STACK_VALUE | FRAGMENT));
        let (front, back) = elements.split_at(before.map(<[u64]>::len).sum());
        args[2] = module.metadata.expression(&[front, &[DEREF], back].concat());
    }
    Some(module.add_record(kind, &args, module[call].debug_loc?, module[call].span))
}
