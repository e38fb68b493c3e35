//! The numbers of what has no name: values, structs, attribute groups and metadata nodes.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;

use crate::ir::attributes::Attr;
use crate::ir::*;
use crate::parallel;

#[derive(Default)]
pub(super) struct Slots {
    /// The number plus one.
    values: ValueMap<u32>,
    structs: Option<Arc<Structs>>,
    shared: Option<Arc<Shared>>,
}

/// The identified structs that a module uses, in the order in which LLVM finds them.
#[derive(Default)]
pub(super) struct Structs {
    pub numbered: Vec<Type>,
    pub named: Vec<Type>,
    pub numbers: SecondaryMap<Type, Option<u32>>,
}

/// What is printed once, at the end of the module, and referred to by number.
#[derive(Default)]
pub(super) struct Shared {
    pub groups: Vec<AttrSet>,
    pub group_numbers: Vec<Option<u32>>,
    pub nodes: Vec<Md>,
    /// By a node's index, its number plus one.
    node_numbers: Vec<u32>,
    pending: Vec<Md>,
}

impl Slots {
    /// Makes both walks over the module at once.
    pub fn of_whole(module: &Module) -> Slots {
        let (structs, shared) = parallel::join(true, || StructFinder::run(module), || Shared::new(module));
        Slots { values: ValueMap::for_locals(module), structs: Some(structs.into()), shared: Some(shared.into()) }
    }

    /// For a module that was made from `before`: attribute groups and nodes keep the numbers that they have there.
    pub fn continuing(before: &Module, after: &Module) -> Slots {
        let mut shared = Shared::new(before);
        shared.add_module(after);
        Slots { shared: Some(shared.into()), ..Slots::default() }
    }

    pub fn set(&mut self, value: Value, number: u32) {
        self.values[value] = number.saturating_add(1);
    }

    /// For a second printer, which numbers the values of its own functions.
    pub fn for_twin(&self, module: &Module) -> Slots {
        Slots { values: ValueMap::for_locals(module), structs: self.structs.clone(), shared: self.shared.clone() }
    }

    /// The number of a value without a name; `None` if it is not in the module.
    #[inline]
    pub fn value(&mut self, module: &Module, value: Value) -> Option<u32> {
        self.known(value).or_else(|| self.number_with(module, value))
    }

    /// As [`Self::value`], but `None` too if its scope has not been numbered yet.
    #[inline]
    pub fn known(&self, value: Value) -> Option<u32> {
        self.values[value].checked_sub(1)
    }

    /// Numbers the values of the scope that `value` is in.
    #[cold]
    fn number_with(&mut self, module: &Module, value: Value) -> Option<u32> {
        let mut count = 0;
        let mut visit = |value: Value, is_numbered: bool| {
            count += u32::from(is_numbered);
            self.values[value] = if is_numbered { count } else { 0 };
        };
        if value.as_global().is_some() {
            for &global in [&module.variables, &module.aliases, &module.ifuncs, &module.functions].into_iter().flatten()
            {
                visit(global.into(), module[global].name.is_none());
            }
        } else {
            let function = module[module.function_of(value)?].as_function()?;
            for &arg in &function.args {
                visit(arg.into(), module[arg].name.is_none());
            }
            for &block in &function.blocks {
                visit(block.into(), module[block].name.is_none());
                for inst in module.block_insts(block) {
                    visit(inst.into(), module[inst].name.is_none() & (module[inst].ty != Type::VOID));
                }
            }
        }
        self.known(value)
    }

    pub fn structs(&mut self, module: &Module) -> &Structs {
        self.structs.get_or_insert_with(|| StructFinder::run(module).into())
    }

    #[inline]
    pub fn shared(&mut self, module: &Module) -> &Shared {
        match &mut self.shared {
            Some(shared) => shared,
            none => none.insert(Shared::new(module).into()),
        }
    }
}

impl Shared {
    #[inline(never)]
    fn new(module: &Module) -> Self {
        let mut shared = Self::default();
        shared.add_module(module);
        shared
    }

    #[inline]
    pub fn node_number(&self, md: Md) -> Option<u32> {
        self.node_numbers.get(md.index())?.checked_sub(1)
    }

    fn add_module(&mut self, module: &Module) {
        self.group_numbers.resize(module.attributes.set_count(), None);
        self.node_numbers.resize(module.metadata.iter().len(), 0);
        for &global in module.variables.iter().chain(&module.ifuncs) {
            self.add_attachments(module, &module[global].attachments);
            self.add_group(module[global].as_variable().map(|variable| variable.attrs).unwrap_or_default());
        }
        for &node in module.named_metadata.iter().flat_map(|named| &named.nodes) {
            self.add_node(module, node);
        }
        for &function in &module.functions {
            self.add_group(module.attributes.function(module.function(function).attrs));
        }
        for &function in &module.functions {
            self.add_attachments(module, &module[function].attachments);
            module.function_insts(function).for_each(|inst| self.add_inst(module, inst));
        }
    }

    fn add_inst(&mut self, module: &Module, inst: Inst) {
        for record in module.records(inst) {
            module[record].args().iter().for_each(|&arg| self.add_node(module, arg));
            self.add_node(module, module[record].debug_loc);
        }
        if let Some(call) = module[inst].op.call() {
            self.add_group(module.attributes.function(call.attrs));
            for md in module.operands(inst).iter().filter_map(|operand| operand.as_metadata()) {
                self.add_node(module, md);
            }
        }
        if let Some(location) = module[inst].debug_loc {
            self.add_node(module, location);
        }
        self.add_attachments(module, module.attachments(inst));
    }

    fn add_group(&mut self, set: AttrSet) {
        if !set.is_empty() && self.group_numbers[set.index()].is_none() {
            self.group_numbers[set.index()] = Some(self.groups.len() as u32);
            self.groups.push(set);
        }
    }

    fn add_attachments(&mut self, module: &Module, attachments: &[Attachment]) {
        attachments.iter().for_each(|attachment| self.add_node(module, attachment.node));
    }

    /// Numbers `root` and what it reaches, in pre-order.
    #[inline]
    fn add_node(&mut self, module: &Module, root: Md) {
        if self.node_numbers[root.index()] == 0 {
            self.add_new_node(module, root);
        }
    }

    fn add_new_node(&mut self, module: &Module, root: Md) {
        let mut next = Some(root);
        while let Some(md) = next {
            if self.node_numbers[md.index()] == 0
                && module.metadata.node_kind(md).is_some_and(|kind| !is_inline(module, kind))
            {
                self.nodes.push(md);
                self.node_numbers[md.index()] = self.nodes.len() as u32;
                for &operand in module.metadata.operands(md).iter().rev().flatten() {
                    if self.node_numbers[operand.index()] == 0 {
                        self.pending.push(operand);
                    }
                }
            }
            next = self.pending.pop();
        }
    }
}

/// Whether nodes of this kind are printed where they are used, and have no number.
#[inline]
pub(super) fn is_inline(module: &Module, kind: NodeKind) -> bool {
    kind == NodeKind::ArgList || (kind == NodeKind::Di(DiKind::Expression) && module.has(Feature::ShortSpellings))
}

/// Walks a module for its structs. Like LLVM's walk, it passes over the metadata attached to globals.
struct StructFinder<'m> {
    module: &'m Module,
    found: Structs,
    seen_types: SecondaryMap<Type, bool>,
    seen_values: ValueMap<bool>,
    seen_lists: Vec<bool>,
    /// By an instruction's index, whether an operand may lead to a struct. Few do.
    has_rich_operands: Vec<bool>,
    pending: Vec<Value>,
}

impl<'m> StructFinder<'m> {
    fn run(module: &'m Module) -> Structs {
        let is_rich = |value: Value| match value.as_const() {
            Some(constant) => module[constant].ty > Type::I64 || !module.operands(constant).is_empty(),
            None => value.as_metadata().is_some(),
        };
        let mut finder = Self {
            module,
            found: Structs::default(),
            seen_types: SecondaryMap::new(),
            seen_values: ValueMap::default(),
            seen_lists: vec![false; module.attributes.list_count()],
            has_rich_operands: module.insts_using(is_rich),
            pending: Vec::new(),
        };
        let total = module.types.iter().filter(|&ty| matches!(module[ty], TypeData::Named { .. })).count();
        finder.walk(total);
        finder.found
    }

    /// Stops early once all `total` structs are found, which mostly spares it the debug info.
    fn walk(&mut self, total: usize) {
        let module = self.module;
        let is_done = |finder: &Self| finder.found.named.len() + finder.found.numbered.len() == total;
        for &global in module.variables.iter().chain(&module.aliases) {
            self.ty(module[global].value_type);
            module.operands(global).iter().for_each(|&operand| self.value(operand));
        }
        module.ifuncs.iter().for_each(|&ifunc| self.ty(module[ifunc].value_type));
        for &function in &module.functions {
            if is_done(self) {
                return;
            }
            self.ty(module[function].value_type);
            self.attributes(module.function(function).attrs);
            module.operands(function).iter().for_each(|&operand| self.value(operand));
            module.function_insts(function).for_each(|inst| self.inst(inst));
        }
        if !is_done(self) {
            module.named_metadata.iter().flat_map(|named| &named.nodes).for_each(|&node| self.value(node.into()));
        }
    }

    fn inst(&mut self, inst: Inst) {
        let module = self.module;
        self.ty(module[inst].ty);
        if self.has_rich_operands[inst.index()] {
            module.operands(inst).iter().for_each(|&operand| self.value(operand));
        }
        if let Some(ty) = module[inst].op.named_type() {
            self.ty(ty);
        }
        if let Some(call) = module[inst].op.call() {
            self.attributes(call.attrs);
        }
        module.attachments(inst).iter().for_each(|attachment| self.value(attachment.node.into()));
        for record in module.records(inst).filter(|&record| module[record].kind != RecordKind::Label) {
            // The location, and an assignment's address.
            module[record].args().iter().step_by(4).for_each(|&location| self.value(location.into()));
        }
    }

    fn attributes(&mut self, list: AttrList) {
        if std::mem::replace(&mut self.seen_lists[list.index()], true) {
            return;
        }
        let store = &self.module.attributes;
        for attr in store.slots(list).flat_map(|(_, set)| &store[set]) {
            if let Attr::Type(_, ty) = attr {
                self.ty(*ty);
            }
        }
    }

    #[inline]
    fn value(&mut self, root: Value) {
        if (root.as_const().is_some() || root.as_metadata().is_some()) && !self.seen_values[root] {
            self.new_value(root);
        }
    }

    #[inline(never)]
    fn new_value(&mut self, root: Value) {
        self.pending.push(root);
        while let Some(value) = self.pending.pop() {
            if !std::mem::replace(&mut self.seen_values[value], true) {
                self.expand(value);
            }
        }
    }

    fn expand(&mut self, value: Value) {
        let module = self.module;
        match value.kind() {
            ValueKind::Const(constant) if !matches!(module[constant].kind, Constant::InlineAsm(_)) => {
                self.ty(module[constant].ty);
                if let Constant::Expr(Expr { op: Op::Gep { source }, .. }) = module[constant].kind {
                    self.ty(source);
                }
                self.pending.extend(module.operands(constant).iter().rev());
            }
            ValueKind::Md(md) => {
                self.pending.extend(module.metadata.as_value(md));
                self.pending.extend(module.metadata.operands(md).iter().rev().flatten().map(|&md| Value::from(md)));
            }
            _ => {}
        }
    }

    #[inline]
    fn ty(&mut self, root: Type) {
        if !self.seen_types[root] {
            self.new_type(root);
        }
    }

    #[inline(never)]
    fn new_type(&mut self, root: Type) {
        self.seen_types[root] = true;
        let mut pending = vec![root];
        while let Some(ty) = pending.pop() {
            match self.module[ty] {
                TypeData::Named { name: Some(_), .. } => self.found.named.push(ty),
                TypeData::Named { name: None, .. } => {
                    self.found.numbers[ty] = Some(self.found.numbered.len() as u32);
                    self.found.numbered.push(ty);
                }
                _ => {}
            }
            let parts = self.module.types.subtypes(ty).rev();
            pending.extend(parts.filter(|&part| !std::mem::replace(&mut self.seen_types[part], true)));
        }
    }
}
