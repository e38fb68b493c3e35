//! Keeps source variables visible: "it lives at this address" becomes "it now has this value" at each store and phi.

use crate::ir::{
    Block, Global, Inst, Md, Module, Node, Record, RecordKind, Span, Value, debug_info::expression::DEREF,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Where a `#dbg_assign` has its address.
const ASSIGN_ADDRESS: usize = 4;

/// A function's records that may speak of a slot.
pub(super) struct DebugRecords {
    /// By the metadata that wraps the address, which follows when a pointer is replaced by a slot.
    by_address: FxHashMap<Md, Vec<Record>>,
    /// Records move as instructions go, so these are removed in one sweep at the end.
    obsolete: FxHashSet<Record>,
    /// The last phi of a block when it was last looked for. New phis go to the front.
    last_phis: FxHashMap<Block, Inst>,
}

/// A source variable, or a fragment of one, that lives in a slot.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Variable {
    variable: Md,
    expression: Md,
    location: Md,
    /// Whether the slot's contents and `expression` give the variable. If not, it is shown as optimized out.
    is_known: bool,
}

impl DebugRecords {
    pub fn new(module: &Module, function: Global) -> Self {
        let mut by_address = FxHashMap::<_, Vec<_>>::default();
        for record in module.function_insts(function).flat_map(|inst| module.records(inst)) {
            let args = module[record].args();
            by_address.entry(*args.get(ASSIGN_ADDRESS).unwrap_or(&args[0])).or_default().push(record);
        }
        DebugRecords { by_address, obsolete: FxHashSet::default(), last_phis: FxHashMap::default() }
    }

    /// The variables that live in a slot. The records that say so are given up.
    pub fn take_variables(&mut self, module: &mut Module, alloca: Inst) -> Vec<Variable> {
        let records: Vec<Record> =
            module.metadata.wrappers(alloca.into()).filter_map(|md| self.by_address.remove(&md)).flatten().collect();
        let mut seen = FxHashSet::default();
        let mut variables = Vec::new();
        for record in records {
            if let Some(variable) = Variable::new(module, record) {
                self.obsolete.insert(record);
                variables.extend(
                    seen.insert((variable.variable, variable.expression, variable.location)).then_some(variable),
                );
            }
        }
        variables
    }

    pub fn describe_phi(&mut self, module: &mut Module, variables: &[Variable], phi: Inst) {
        let Some(block) = module[phi].block.filter(|_| !variables.is_empty()) else { return };
        let last = self.last_phis.entry(block).or_insert(phi);
        if module[*last].block.is_none() {
            *last = phi;
        }
        while let Some(next) = module.next_inst(*last).filter(|&next| module[next].op.is_phi()) {
            *last = next;
        }
        let mut rest = std::iter::successors(module.next_inst(*last), |&inst| module.next_inst(inst));
        let Some(first) = rest.find(|&inst| !module[inst].op.is_pad()) else { return };
        for variable in variables.iter().rev() {
            let record = variable.record(module, phi.into());
            module.prepend_record(first, record);
        }
    }

    pub fn finish(self, module: &mut Module, function: Global) {
        let all =
            module.function_insts(function).flat_map(|inst| module.records(inst).map(move |record| (inst, record)));
        for (inst, record) in all.filter(|(_, record)| self.obsolete.contains(record)).collect::<Vec<_>>() {
            module.remove_record(inst, record);
        }
    }
}

impl Variable {
    /// `None` for a record that is about the slot's address and not its contents.
    fn new(module: &mut Module, record: Record) -> Option<Variable> {
        let &[_, variable, mut expression, ..] = module[record].args() else { return None };
        let node = module.metadata.as_node(expression)?;
        let after_deref = node.ints.strip_prefix(&[DEREF]).map(<[u64]>::to_vec);
        let is_known = match module[record].kind {
            RecordKind::Declare | RecordKind::Assign => after_deref.is_none_or(|rest| rest.is_empty()),
            _ => {
                let kind = node.kind;
                expression = module.metadata.node(Node { kind, ints: &after_deref?, ..Node::tuple(&[]) });
                true
            }
        };
        Some(Variable { variable, expression, location: without_line(module, module[record].debug_loc)?, is_known })
    }

    fn record(self, module: &mut Module, value: Value) -> Record {
        let value = if self.is_known { value } else { module.const_poison(module.type_of(value)) };
        let args = [module.metadata.value(value), self.variable, self.expression];
        module.add_record(RecordKind::Value, &args, self.location, Span::NONE)
    }
}

/// The same scope at line 0: the line of a declaration is not that of the assignments.
fn without_line(module: &mut Module, location: Md) -> Option<Md> {
    let node = module.metadata.as_node(location)?;
    let (kind, operands, zeros) = (node.kind, node.operands.to_vec(), vec![0; node.ints.len()]);
    Some(module.metadata.node(Node { kind, distinct: false, operands: &operands, ints: &zeros }))
}

/// The store must still be in its block; its records pass to the next instruction when it goes.
pub(super) fn describe_store(module: &mut Module, variables: &[Variable], store: Inst) {
    for variable in variables {
        let record = variable.record(module, module.operands(store)[0]);
        module.append_record(store, record);
    }
}
