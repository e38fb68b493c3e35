//! The order in which the enumerator goes through a module, and through a function that is to be
//! written.
//!
//! An ID is simply a thing's place in the order of first meetings, so this order decides all IDs.
//! The globals come first, since any constant may name them, and then the constants that they are
//! initialized with. The tables of types, attributes and metadata are written before any body, so
//! all bodies are scanned for those ahead of time. A function's own values get their IDs only when
//! it is incorporated: arguments, then constants, then instructions.

use super::dxil::TypedPointers;
use super::metadata::{MODULE, Owner};
use super::{Action, Cause, Enumerator, Event, Stage};
use crate::ir::{Global, GlobalKind, Inst, Md, MdData, NodeKind, Op, Record, Type, Value};
use crate::sort::SharedSort;
use crate::trace::Observer;
use crate::uselist::{located_values, separate_mask};

/// A wrapped argument or instruction, or a `DIArgList`, and where a function refers to it.
struct LocalMetadata {
    md: Md,
    cause: Cause,
    inst: Inst,
}

impl<O: Observer<Event>> Enumerator<'_, O> {
    pub(super) fn walk_module(&mut self) {
        let module = self.module;
        let profile = self.profile;
        let pointers = profile.has_typed_pointers().then(|| TypedPointers::new(module));
        if profile.leading_pointer
            && let Some(leading) = pointers.as_ref().and_then(TypedPointers::leading)
        {
            self.add_type(leading, Cause::LeadingPointer);
        }
        let typed =
            |global| pointers.as_ref().filter(|_| profile.typed_globals)?.to(module, global);
        for global in module.all_globals() {
            self.add_global(global, typed(global));
        }

        self.begin(Stage::Initializers);
        self.start_constants();
        for &global in [&module.variables, &module.aliases, &module.ifuncs, &module.functions]
            .into_iter()
            .flatten()
        {
            self.add_global_operands(global, typed(global));
        }

        self.begin(Stage::ModuleMetadata);
        self.add_type(Type::METADATA, Cause::MetadataType);
        for (index, named) in (0..).zip(&module.named_metadata) {
            for &node in &named.nodes {
                self.add_metadata(MODULE, node, Cause::Named(index));
            }
        }
        for &variable in &module.variables {
            self.add_attachments(MODULE, variable);
        }

        self.begin(Stage::Bodies);
        for &function in &module.functions {
            self.scan_function(function);
        }

        self.begin(Stage::Sort);
        self.finish_constants();
        self.sort_metadata();
    }

    fn add_global(&mut self, global: Global, typed_pointer: Option<Type>) {
        let data = &self.module[global];
        self.visit(global);
        if let Some(comdat) = data.symbol.comdat {
            self.add_comdat(comdat);
        }
        self.add_type_of(global.into());
        self.push_value(global.into(), Cause::Site);
        self.add_named_type(data.value_type, global.into());
        if let GlobalKind::Function(function) = &data.kind {
            if let Some(ty) = typed_pointer {
                self.add_type(ty, Cause::TypedPointer);
            }
            self.add_attributes(function.attrs);
        }
    }

    fn add_global_operands(&mut self, global: Global, typed_pointer: Option<Type>) {
        self.visit(global);
        self.add_constant_operands(self.module.operands(global));
        if let Some(variable) = self.module[global].as_variable() {
            if let Some(ty) = typed_pointer {
                self.add_type(ty, Cause::TypedPointer);
            }
            self.add_variable_attributes(variable.attrs);
        }
    }

    #[inline]
    fn add_constant_operands(&mut self, operands: &[Value]) {
        for &operand in operands {
            if operand.as_const().is_some() {
                self.add_constant(operand, Cause::Operand);
            }
        }
    }

    #[inline]
    fn add_named_type(&mut self, ty: Type, by: Value) {
        if self.profile.named_types {
            self.add_type(ty, Cause::NamedBy(by));
        }
    }

    fn add_attachments(&mut self, owner: Owner, global: Global) {
        self.visit(global);
        for attachment in &self.module[global].attachments {
            self.add_metadata(owner, attachment.node, Cause::Attachment(attachment.kind));
        }
    }

    /// The types of arguments came with the function's own.
    fn scan_function(&mut self, function: Global) {
        let module = self.module;
        let owner = if module[function].is_declaration() { MODULE } else { self.owner(function) };
        self.add_attachments(owner, function);
        self.number_blocks(function);
        for inst in module.function_insts(function) {
            self.scan_inst(owner, inst);
        }
    }

    #[inline]
    fn scan_inst(&mut self, owner: Owner, inst: Inst) {
        let (module, data) = (self.module, &self.module[inst]);
        self.visit(inst);
        for record in module.records(inst) {
            self.scan_record(owner, record);
        }
        match module.operands(inst) {
            [args @ .., normal, unwind, callee]
                if self.profile.callee_before_targets && matches!(data.op, Op::Invoke(_)) =>
            {
                self.scan_operands(owner, args);
                self.scan_operands(owner, &[*callee, *normal, *unwind]);
            }
            operands => self.scan_operands(owner, operands),
        }
        if let Op::ShuffleVector { mask } = data.op {
            self.add_type_of(mask);
        }
        if let Some(ty) = data.op.named_type() {
            self.add_named_type(ty, inst.into());
        }
        self.add_type(data.ty, Cause::TypeOf(inst.into()));
        if let Some(call) = data.op.call() {
            self.add_attributes(call.attrs);
            self.add_named_type(call.ty, inst.into());
        }
        for attachment in module.attachments(inst) {
            self.add_metadata(owner, attachment.node, Cause::Attachment(attachment.kind));
        }
        // A location is written in a record of its own, so only what it refers to needs an ID.
        if let Some(location) = data.debug_loc {
            for &operand in module.metadata.operands(location).iter().flatten() {
                self.add_metadata(owner, operand, Cause::Location);
            }
        }
    }

    #[inline]
    fn scan_operands(&mut self, owner: Owner, operands: &[Value]) {
        for &operand in operands {
            match operand.as_metadata() {
                Some(md) => self.add_metadata_argument(owner, md, Cause::Operand),
                None => self.add_operand_types(operand),
            }
        }
    }

    fn scan_record(&mut self, owner: Owner, record: Record) {
        let data = &self.module[record];
        let order: &[Md] = match *data.args() {
            [value, variable, expression] => &[value, expression, variable, data.debug_loc],
            [value, variable, expression, id, address, address_expression] => {
                &[value, expression, variable, data.debug_loc, address, id, address_expression]
            }
            [label, ..] => &[label, data.debug_loc],
            [] => &[],
        };
        for &md in order {
            self.add_metadata_argument(owner, md, Cause::Record(record));
        }
    }

    /// Adds a function's arguments, constants, instructions and metadata to the tables, until
    /// [`Self::purge`].
    pub(crate) fn incorporate(&mut self, function: Global) {
        let (module, data) = (self.module, self.module.function(function));
        self.begin(Stage::Function);
        self.function = Some(function);
        self.visit(function);
        self.emit(Action::Incorporate(function), Cause::Site);
        for &arg in &data.args {
            self.push_value(arg.into(), Cause::Site);
        }

        self.start_constants();
        let mut locals = Vec::new();
        let mut results = std::mem::take(&mut self.results);
        for &block in &data.blocks {
            for inst in module.block_insts(block) {
                self.visit(inst);
                // Cutting it off again costs less than a branch that is hard to predict.
                results.push(inst);
                results.truncate(results.len() - usize::from(module[inst].ty == Type::VOID));
                if self.has_local_metadata {
                    self.find_local_metadata(inst, &mut locals);
                }
                self.add_constant_operands(module.operands(inst));
                if let Some(mask) = separate_mask(module, &module[inst].op) {
                    self.add_constant(mask, Cause::Operand);
                }
            }
            self.emit(Action::Value(block.into()), Cause::Site);
        }
        self.visit(function);
        self.finish_constants();

        for inst in results.drain(..) {
            self.visit(inst);
            self.push_value(inst.into(), Cause::Site);
        }
        self.results = results;
        // A list cannot refer forward, so the lists come after all wrapped values.
        let owner = self.owner(function);
        locals.shared_sort_by_key(|local| module.metadata.as_node(local.md).is_some());
        for LocalMetadata { md, cause, inst } in locals {
            self.visit(inst);
            self.add_local_metadata(owner, md, cause);
        }
    }

    #[inline]
    fn find_local_metadata(&self, inst: Inst, found: &mut Vec<LocalMetadata>) {
        let (module, metadata) = (self.module, &self.module.metadata);
        let is_local = |md| metadata.as_value(md).is_some_and(|value| !value.is_constant());
        let mut look_at = |md, cause| match metadata.get(md) {
            MdData::Node(list) if list.kind == NodeKind::ArgList => {
                for &member in list.operands.iter().flatten() {
                    if is_local(member) {
                        found.push(LocalMetadata { md: member, cause, inst });
                    }
                }
                found.push(LocalMetadata { md, cause, inst });
            }
            _ if is_local(md) => found.push(LocalMetadata { md, cause, inst }),
            _ => {}
        };
        if module[inst].op.call().is_some() || module[inst].op.is_pad() {
            for md in module.operands(inst).iter().filter_map(|operand| operand.as_metadata()) {
                look_at(md, Cause::Operand);
            }
        }
        for record in module.records(inst) {
            for md in located_values(&module[record]) {
                look_at(md, Cause::Record(record));
            }
        }
    }

    /// Drops what [`Self::incorporate`] added.
    pub(crate) fn purge(&mut self) {
        let Some(function) = self.function.take() else { return };
        self.purge_values();
        self.purge_metadata();
        self.visit(function);
        self.emit(Action::Purge(function), Cause::Site);
    }
}
