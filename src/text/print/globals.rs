//! The module's outline, its globals, and the blocks of its functions.

use cranelift_entity::SecondaryMap;

use super::slots::Slots;
use super::{Drain, Printer};
use crate::ir::intrinsics::Intrinsic;
use crate::ir::*;

/// Where the comment after a label starts.
const COMMENT_COLUMN: usize = 50;

impl Printer<'_> {
    pub(super) fn module(&mut self, file_name: &str, drain: Drain) {
        let module = self.module;
        if self.shares(module.insts.len()) {
            self.slots = Slots::of_whole(module);
        }
        self.header(file_name);
        self.struct_definitions();
        self.comdats();
        for list in [&module.variables, &module.aliases, &module.ifuncs] {
            self.put_if(!list.is_empty(), "\n");
            for &global in list {
                self.global(global);
                self.put("\n");
            }
        }
        let weight = |&function: &Global| module.function(function).blocks.len() + 1;
        self.each(&module.functions, module.insts.len(), weight, drain, |printer, &function| {
            printer.put("\n");
            printer.function(function);
        });
        self.attribute_groups();
        self.metadata_definitions(drain);
    }

    fn header(&mut self, file_name: &str) {
        let module = self.module;
        if !file_name.is_empty() && !file_name.contains('\n') {
            self.put("; ModuleID = '");
            self.put(file_name);
            self.put("'\n");
        }
        let source = module.source_filename.map_or(file_name.as_bytes(), |name| &module[name]);
        let lines = [
            ("source_filename = ", source),
            ("target datalayout = ", &module.layout_text),
            ("target triple = ", &module.triple),
        ];
        for (key, value) in lines.into_iter().filter(|line| !line.1.is_empty()) {
            self.put(key);
            self.quoted(value);
            self.put("\n");
        }
        self.put_if(!module.inline_asm.is_empty(), "\n");
        for asm in &module.inline_asm {
            self.module_asm(asm);
        }
    }

    fn module_asm(&mut self, asm: &ModuleAsm) {
        let has_heading = self.module.has(Feature::AsmProperties);
        if has_heading {
            let has_properties = asm.given_properties().next().is_some();
            self.put(if has_properties { "module asm(" } else { "module asm" });
            self.list(asm.given_properties(), |printer, (name, value)| {
                printer.put(name);
                printer.put(": ");
                printer.quoted(value);
            });
            self.put(if has_properties { ")\n" } else { "\n" });
        }
        for line in asm.text.split_inclusive(|&byte| byte == b'\n') {
            self.put(if has_heading { "    " } else { "module asm " });
            self.quoted(line.strip_suffix(b"\n").unwrap_or(line));
            self.put("\n");
        }
    }

    fn struct_definitions(&mut self) {
        let structs = self.slots.structs(self.module);
        let types = [&structs.numbered[..], &structs.named].concat();
        self.put_if(!types.is_empty(), "\n");
        for ty in types {
            self.ty(ty);
            self.put(" = type ");
            self.struct_body(ty);
            self.put("\n");
        }
    }

    /// Only the comdats in use, in the order of their first use.
    fn comdats(&mut self) {
        let module = self.module;
        let mut seen = SecondaryMap::<Comdat, bool>::new();
        for comdat in module.functions.iter().chain(&module.variables).filter_map(|&user| module[user].symbol.comdat) {
            if !std::mem::replace(&mut seen[comdat], true) {
                self.put("\n$");
                self.name(&module[module[comdat].name]);
                self.put(" = comdat ");
                self.put(module[comdat].kind.name());
                self.put("\n");
            }
        }
    }

    /// The line that defines a variable, an alias or an ifunc, or the header of a function.
    pub fn global(&mut self, global: Global) {
        let (data, start) = (&self.module[global], self.out.len());
        if let GlobalKind::Function(function) = &data.kind {
            self.function_header(global, function);
        } else {
            self.operand(global.into());
            self.put(" = ");
            self.put_if(data.is_declaration() && data.symbol.linkage == Linkage::External, "external ");
            self.linkage(&data.symbol);
            if !matches!(data.kind, GlobalKind::IFunc) {
                self.storage(&data.symbol);
            }
            match &data.kind {
                GlobalKind::Variable(variable) => self.variable(global, variable),
                _ => self.indirect_symbol(global),
            }
        }
        self.mark(global, start);
    }

    /// A keyword and a space.
    fn keyword(&mut self, keyword: Option<impl Keyword>) {
        if let Some(keyword) = keyword {
            self.put(keyword.name());
            self.put(" ");
        }
    }

    fn linkage(&mut self, symbol: &Symbol) {
        self.keyword(Some(symbol.linkage).filter(|&linkage| linkage != Linkage::External));
        self.put_if(symbol.dso_local && !symbol.implies_dso_local(), "dso_local ");
        self.keyword(Some(symbol.visibility).filter(|&visibility| visibility != Visibility::Default));
    }

    fn storage(&mut self, symbol: &Symbol) {
        self.keyword(symbol.dll_storage);
        match symbol.thread_local {
            None => {}
            Some(TlsModel::GeneralDynamic) => self.put("thread_local "),
            Some(model) => ["thread_local(", model.name(), ") "].into_iter().for_each(|part| self.put(part)),
        }
        self.keyword(symbol.unnamed_addr);
    }

    fn string_property(&mut self, key: &str, value: Option<Str>) {
        if let Some(value) = value.map(|value| &self.module[value]).filter(|value| !value.is_empty()) {
            self.put(key);
            self.quoted(value);
        }
    }

    fn comdat_reference(&mut self, key: &str, data: &GlobalData) {
        let Some(name) = data.symbol.comdat.map(|comdat| self.module[comdat].name) else { return };
        self.put(key);
        if data.name != Some(name) {
            self.put("($");
            self.name(&self.module[name]);
            self.put(")");
        }
    }

    fn variable(&mut self, global: Global, variable: &Variable) {
        let data = &self.module[global];
        if let Some(space @ 1..) = self.module.types.addr_space(data.ty) {
            self.number_in("addrspace(", space, ") ");
        }
        self.put_if(variable.externally_initialized, "externally_initialized ");
        self.put(if variable.constant { "constant " } else { "global " });
        match self.module.initializer(global) {
            Some(initializer) => self.typed_operand(initializer),
            None => self.ty(data.value_type),
        }
        self.string_property(", section ", data.symbol.section);
        self.string_property(", partition ", data.symbol.partition);
        if let Some(model) = variable.code_model {
            self.put(", code_model ");
            self.quoted(model.name().as_bytes());
        }
        for marker in Sanitizer::ALL.iter().filter(|marker| marker.code() & u64::from(variable.sanitizer) != 0) {
            self.put(", ");
            self.put(marker.name());
        }
        self.comdat_reference(", comdat", data);
        self.alignment(data.symbol.align);
        self.attachments(&data.attachments, ", ");
        self.group_reference(variable.attrs);
    }

    /// An alias or an ifunc.
    fn indirect_symbol(&mut self, global: Global) {
        let (module, data) = (self.module, &self.module[global]);
        self.put(if matches!(data.kind, GlobalKind::IFunc) { "ifunc " } else { "alias " });
        self.ty(data.value_type);
        for &target in module.operands(global) {
            self.put(", ");
            match module.constant(target) {
                Some(Constant::Expr(_)) => self.operand(target),
                _ => self.typed_operand(target),
            }
        }
        self.string_property(", partition ", data.symbol.partition);
        self.attachments(&data.attachments, ", ");
    }

    /// A whole function, with the comments above it.
    pub fn function(&mut self, global: Global) {
        let (module, function) = (self.module, self.module.function(global));
        let attrs = &module.attributes[module.attributes.function(function.attrs)];
        let named = &attrs[..attrs.partition_point(|attr| attr.kind().is_some())];
        if !named.is_empty() {
            self.put("; Function Attrs:");
            for attr in named {
                self.put(" ");
                self.attribute(attr);
            }
            self.put("\n");
        }
        let name = module.global_name(global);
        let is_unknown = name.starts_with(b"llvm.") && Intrinsic::find(name, module.dialect).is_none();
        self.put_if(is_unknown && module.dialect.is_current(), "; Unknown intrinsic\n");
        self.global(global);
        if !function.blocks.is_empty() {
            self.put(" {");
            function.blocks.iter().for_each(|&block| self.block(block, block == function.blocks[0]));
            self.put("}");
        }
        self.put("\n");
    }

    fn function_header(&mut self, global: Global, function: &Function) {
        let (module, data) = (self.module, &self.module[global]);
        let (symbol, is_defined) = (&data.symbol, !function.blocks.is_empty());
        self.put(if is_defined { "define" } else { "declare" });
        self.attachments(if is_defined { &[] } else { &data.attachments }, " ");
        self.put(" ");
        self.linkage(symbol);
        self.keyword(symbol.dll_storage);
        self.convention(function.conv);
        self.return_attrs(function.attrs);
        self.ty(module.return_type(global));
        self.put(" ");
        self.operand(global.into());
        self.parameters(data, function);
        if let Some(unnamed_addr) = symbol.unnamed_addr {
            self.word(unnamed_addr.name());
        }
        if let Some(space) = self.program_space(data.ty) {
            self.number_in(" addrspace(", space, ")");
        }
        self.group_reference(module.attributes.function(function.attrs));
        self.string_property(" section ", symbol.section);
        self.string_property(" partition ", symbol.partition);
        self.comdat_reference(" comdat", data);
        if let Some(align) = symbol.align {
            self.number_in(" align ", align.bytes(), "");
        }
        if let Some(align) = function.preferred_align {
            self.number_in(" prefalign(", align.bytes(), ")");
        }
        self.string_property(" gc ", function.gc);
        use FunctionOperand::{Personality, Prefix, Prologue};
        for (key, which) in [(" prefix ", Prefix), (" prologue ", Prologue), (" personality ", Personality)] {
            if let Some(operand) = module.function_operand(global, which) {
                self.put(key);
                self.typed_operand(operand);
            }
        }
        self.attachments(if is_defined { &data.attachments } else { &[] }, " ");
    }

    fn parameters(&mut self, data: &GlobalData, function: &Function) {
        let module = self.module;
        self.put("(");
        self.list(function.args.iter().enumerate(), |printer, (index, &arg)| {
            let start = printer.out.len();
            printer.ty(module[arg].ty);
            printer.spaced_attrs(module.attributes.param(function.attrs, index));
            if !function.blocks.is_empty() {
                printer.put(" ");
                printer.operand(arg.into());
            }
            printer.mark(arg, start);
        });
        let vararg = module.types.signature(data.value_type).is_some_and(|(.., vararg)| vararg);
        self.close_parameters(vararg, function.args.len());
    }

    fn block(&mut self, block: Block, is_entry: bool) {
        let module = self.module;
        self.put("\n");
        let start = self.out.len();
        let has_label = !is_entry || module[block].name.is_some();
        if has_label {
            self.label(block.into(), module[block].name);
            self.put(":");
        }
        self.mark(block, start);
        if !is_entry {
            self.out.put_start(&[b' '; COMMENT_COLUMN], (start + COMMENT_COLUMN).saturating_sub(self.out.len()).max(1));
            let mut predecessors = module.predecessors(block).map(Value::from).peekable();
            self.put(if predecessors.peek().is_some() { "; preds = " } else { "; No predecessors!" });
            self.list(predecessors, Self::operand);
        }
        self.put_if(has_label, "\n");
        for inst in module.block_insts(block) {
            for record in module.records(inst) {
                self.put("    ");
                self.record(record);
                self.put("\n");
            }
            self.put("  ");
            let start = self.out.len();
            self.inst(inst);
            self.mark(inst, start);
            self.put("\n");
        }
    }
}
