//! Turns calls of `llvm.dbg.*` into debug records.

use smallvec::SmallVec;

use super::intrinsics::Upgrader;
use crate::ir::debug_info::expression::{self, CONSTU, DEREF, FRAGMENT, PLUS_UCONST, STACK_VALUE};
use crate::ir::{Inst, Keyword, Md, RecordKind, Span, Value};

impl Upgrader<'_> {
    /// `name` is the intrinsic's, such as `dbg.value`.
    pub fn debug_call(&mut self, call: Inst, name: &str, args: &[Value]) {
        let converted = match (name, args) {
            // LLVM drops a value at any other offset than zero.
            ("dbg.value", &[_, offset, _, _]) if !self.module.is_null(offset) => Some(()),
            ("dbg.value", &[value, _, variable, expression]) => self.record(call, name, &[value, variable, expression]),
            _ => self.record(call, name, args),
        };
        if converted.is_none() {
            self.broken_call.get_or_insert(self.module[call].span);
        }
        self.module.erase_inst(call);
    }

    /// `None` if the call has no location or the wrong arguments.
    fn record(&mut self, call: Inst, name: &str, args: &[Value]) -> Option<()> {
        let (location, span) = (self.module[call].debug_loc?, self.module[call].span);
        let kind = RecordKind::from_name(name.strip_prefix("dbg.")?.as_bytes()).unwrap_or(RecordKind::Value);
        let mut args = args.iter().map(|arg| arg.as_metadata()).collect::<Option<SmallVec<[Md; 6]>>>()?;
        let is_location = |position: usize| kind != RecordKind::Label && position.is_multiple_of(4);
        let fits = |(position, &md): (usize, &Md)| is_location(position) || self.module.metadata.as_node(md).is_some();
        (args.len() == kind.arg_count() && args.iter().enumerate().all(fits)).then_some(())?;
        if name == "dbg.addr" {
            args[2] = self.dereferenced(args[2], span)?;
        }
        let record = self.module.add_record(kind, &args, location, span);
        self.module.append_record(call, record);
        Some(())
    }

    /// The expression for the value at the address that `address` computes.
    fn dereferenced(&mut self, address: Md, span: Span) -> Option<Md> {
        let operations = expression::operations(self.module.metadata.as_expression(address)?);
        let mut operations: Vec<&[u64]> = operations.filter(|&operation| operation != [PLUS_UCONST, 0]).collect();
        let count = |op: u64| operations.iter().filter(|operation| operation[0] == op).count();
        if count(CONSTU) > 0 || count(PLUS_UCONST) > 1 {
            self.unsimplified.get_or_insert(span);
        }
        let end = operations.iter().take_while(|operation| !matches!(operation[0], STACK_VALUE | FRAGMENT)).count();
        operations.insert(end, &[DEREF]);
        let elements = operations.concat();
        Some(self.module.metadata.expression(&elements))
    }
}
