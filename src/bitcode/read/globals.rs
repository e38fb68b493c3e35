//! The module's own records: its target, comdats and global values.

use std::collections::VecDeque;

use super::{Reader, Result, layout};
use crate::bitcode::Error;
use crate::bitcode::packing::{CONVENTION_MASK, VARIABLE_EXPLICIT_TYPE};
use crate::bitcode::schema::module::{self, *};
use crate::ir::*;

#[derive(Default)]
pub struct Globals {
    /// The properties of the next module-level assembly.
    next_asm: ModuleAsm,
    /// The functions whose blocks are still to come, in order.
    pub without_body: VecDeque<Global>,
    /// Operands are constants, which come after all globals.
    unset: Vec<Operand>,
    /// Set once something depends on the data layout.
    pub upgraded_layout: Option<Vec<u8>>,
}

struct Operand {
    global: Global,
    role: Option<FunctionOperand>,
    id: u64,
}

impl Reader<'_> {
    pub(super) fn module_record(&mut self) -> Result<()> {
        match self.record.code {
            VERSION => self.version = self.up_to(2, "a version")?,
            TRIPLE => self.module.triple = self.text()?,
            DATALAYOUT => {
                self.require(self.globals.upgraded_layout.is_none(), "the data layout before all functions")?;
                self.module.layout_text = self.text()?;
            }
            ASM => {
                let asm = ModuleAsm { text: self.text()?, ..std::mem::take(&mut self.globals.next_asm) };
                if !self.module.has(Feature::AsmProperties) {
                    self.module.inline_asm.clear();
                }
                self.module.append_asm(asm);
            }
            ASM_PROPERTY if self.module.has(Feature::AsmProperties) => self.asm_property()?,
            SOURCE_FILENAME => self.module.source_filename = Some(self.string()?),
            SECTIONNAME => self.string().map(|name| self.lists.sections.push(name))?,
            GCNAME => self.string().map(|name| self.lists.collectors.push(name))?,
            COMDAT => self.comdat()?,
            GLOBALVAR | FUNCTION | ALIAS | IFUNC => self.global()?,
            ALIAS_OLD => return self.unsupported("an alias from before LLVM 3.8"),
            _ => {}
        }
        Ok(())
    }

    /// A name, a NUL and a value, for the assembly that follows.
    fn asm_property(&mut self) -> Result<()> {
        let text = self.text()?;
        for (name, property) in ModuleAsm::PROPERTIES.into_iter().zip(&mut self.globals.next_asm.properties) {
            if let Some([0, value @ ..]) = text.strip_prefix(name.as_bytes()) {
                *property = value.to_vec();
                return Ok(());
            }
        }
        self.unsupported(format_args!("a property of assembly that {} does not have", self.module.dialect))
    }

    /// An offset and a size in the string table. The empty name is none.
    fn table_string(&mut self) -> Result<Option<Str>> {
        let (offset, size) = (self.or_zero(), self.or_zero());
        // A missing table is reported later, as the file is probably cut short before it.
        let Some(table) = self.string_table.filter(|_| size > 0) else { return Ok(None) };
        if offset.saturating_add(size) > table.len() as u64 {
            let length = table.len();
            return self
                .expected(format_args!("a name in the string table's {length} bytes, found {size} at {offset}"));
        }
        self.spend(size / 8)?;
        Ok(Some(self.module.strings.intern(&table[offset as usize..][..size as usize])))
    }

    fn name(&mut self) -> Result<Option<Str>> {
        if self.version < 2 { Ok(None) } else { self.table_string() }
    }

    fn comdat(&mut self) -> Result<()> {
        let name = self.name()?;
        let kind = ComdatKind::from_code(self.next("a selection kind")?).unwrap_or(ComdatKind::Any);
        let name = match name {
            None if self.version < 2 => self.counted_string()?,
            name => name.unwrap_or_else(|| self.module.strings.intern(b"")),
        };
        self.lists.comdats.push(self.module.comdats.push(ComdatData { name, kind, span: Span::NONE }));
        Ok(())
    }

    fn global(&mut self) -> Result<()> {
        if self.version == 0 {
            return self.unsupported("bitcode from before LLVM 3.3, or without a VERSION record");
        }
        let name = self.name()?;
        self.require(
            name.is_none_or(|name| self.module.global_with_name(name).is_none()),
            "a name that is still free",
        )?;
        let global = self.module.add_global(name, Type::PTR);
        let mut symbol = Symbol::default();
        let addr_space = match self.record.code {
            GLOBALVAR => self.variable(global, &mut symbol)?,
            FUNCTION => self.prototype(global, &mut symbol)?,
            _ => self.alias_or_ifunc(global, &mut symbol)?,
        };
        if symbol.linkage.is_local() {
            (symbol.visibility, symbol.dll_storage) = (Visibility::Default, None);
        }
        symbol.dso_local |= symbol.implies_dso_local();
        self.module[global].ty = self.module.types.ptr(addr_space);
        (self.module[global].symbol, self.module[global].span) = (symbol, self.span());
        self.define_value(global.into())
    }

    fn variable(&mut self, global: Global, symbol: &mut Symbol) -> Result<u32> {
        let ty = self.value_type()?;
        let word = self.up_to((1 << 26) - 1, "an address space and flags")?;
        if word & VARIABLE_EXPLICIT_TYPE == 0 {
            return self.unsupported("a global variable from before LLVM 3.7");
        }
        let mut variable = Variable { constant: word & 1 != 0, ..Variable::default() };
        self.global_operand(global, None);
        symbol.linkage = self.linkage()?;
        symbol.align = self.align()?;
        symbol.section = self.section()?;
        symbol.visibility = self.or_none().unwrap_or_default();
        symbol.thread_local = self.or_none();
        symbol.unnamed_addr = self.or_none();
        variable.externally_initialized = self.or_zero() != 0;
        symbol.dll_storage = self.or_none();
        symbol.comdat = self.comdat_id()?;
        variable.attrs = self.attributes().map(|list| self.module.attributes.function(list))?;
        symbol.dso_local = self.or_zero() != 0;
        symbol.partition = self.table_string()?;
        variable.sanitizer = self.or_zero() as u8 & 15;
        variable.code_model = self.or_none();
        self.module.define_global(global, ty, GlobalKind::Variable(variable));
        Ok((word >> 2) as u32)
    }

    fn prototype(&mut self, global: Global, symbol: &mut Symbol) -> Result<u32> {
        self.settle_layout()?;
        let ty = self.function_type()?;
        self.spend(self.module.types.signature(ty).map_or(0, |(_, params, _)| params.len() as u64))?;
        let mut function = Function::default();
        function.conv = CallConv(self.up_to(CONVENTION_MASK, "a calling convention")? as u16);
        if !self.flag("a flag")? {
            self.globals.without_body.push_back(global);
        }
        symbol.linkage = self.linkage()?;
        function.attrs = self.attributes()?;
        symbol.align = self.align()?;
        symbol.section = self.section()?;
        symbol.visibility = self.or_none().unwrap_or_default();
        function.gc = self.optional_item(|reader| &reader.lists.collectors, "a collector's ID")?;
        symbol.unnamed_addr = self.or_none();
        self.global_operand(global, Some(FunctionOperand::Prologue));
        symbol.dll_storage = self.or_none();
        symbol.comdat = self.comdat_id()?;
        self.global_operand(global, Some(FunctionOperand::Prefix));
        self.global_operand(global, Some(FunctionOperand::Personality));
        symbol.dso_local = self.or_zero() != 0;
        let addr_space = if self.remaining() > 0 { self.addr_space()? } else { self.module.layout.program_addr_space };
        symbol.partition = self.table_string()?;
        if self.remaining() > 0 && self.module.has(Feature::PreferredAlignment) {
            function.preferred_align = self.align()?;
        }
        self.module.define_global(global, ty, GlobalKind::Function(function));
        Ok(addr_space)
    }

    fn alias_or_ifunc(&mut self, global: Global, symbol: &mut Symbol) -> Result<u32> {
        let (ty, addr_space, id) = (self.ty()?, self.addr_space()?, self.next("a value ID")?);
        self.globals.unset.push(Operand { global, role: None, id });
        symbol.linkage = self.linkage()?;
        symbol.visibility = self.or_none().unwrap_or_default();
        let is_alias = self.record.code == ALIAS;
        if is_alias {
            symbol.dll_storage = self.or_none();
            symbol.thread_local = self.or_none();
            symbol.unnamed_addr = self.or_none();
        }
        symbol.dso_local = self.or_zero() != 0;
        symbol.partition = self.table_string()?;
        self.module.define_global(global, ty, if is_alias { GlobalKind::Alias } else { GlobalKind::IFunc });
        Ok(addr_space)
    }

    /// LLVM takes a code that it does not know for none.
    fn or_none<K: Keyword>(&mut self) -> Option<K> {
        K::from_code(self.or_zero())
    }

    fn linkage(&mut self) -> Result<Linkage> {
        Ok(match self.next("a linkage")? {
            1 => Linkage::Weak,
            4 => Linkage::LinkOnce,
            10 => Linkage::WeakOdr,
            11 => Linkage::LinkOnceOdr,
            13 | 14 => Linkage::Private,
            code => Linkage::from_code(code).unwrap_or_default(),
        })
    }

    fn section(&mut self) -> Result<Option<Str>> {
        let section = self.optional_item(|reader| &reader.lists.sections, "a section's ID")?;
        Ok(section.filter(|&name| !self.module[name].is_empty()))
    }

    fn comdat_id(&mut self) -> Result<Option<Comdat>> {
        self.optional_item(|reader| &reader.lists.comdats, "a comdat's ID")
    }

    fn global_operand(&mut self, global: Global, role: Option<FunctionOperand>) {
        if let Some(id) = self.or_zero().checked_sub(1) {
            self.globals.unset.push(Operand { global, role, id });
        }
    }

    /// Sets the operands whose constants have been read: initializers, then aliasees, then those of functions, each
    /// from the last global to the first.
    pub(super) fn set_global_operands(&mut self) -> Result<()> {
        let mut unset = std::mem::take(&mut self.globals.unset);
        unset.reverse();
        unset.sort_by_key(|operand| match self.module[operand.global].kind {
            GlobalKind::Variable(_) => 0,
            GlobalKind::Function(_) => 2,
            _ => 1,
        });
        for operand in unset {
            if operand.id < self.values.len().into() {
                self.set_global_operand(&operand)?;
            } else {
                self.globals.unset.push(operand);
            }
        }
        self.globals.unset.reverse();
        Ok(())
    }

    fn set_global_operand(&mut self, &Operand { global, role, id }: &Operand) -> Result<()> {
        let value = self.build(id as u32)?;
        let (data, ty) = (&self.module[global], self.module.type_of(value));
        let expected = match data.kind {
            GlobalKind::Variable(_) => data.value_type,
            GlobalKind::Alias => data.ty,
            GlobalKind::IFunc if !self.module.types.is_ptr(ty) => data.ty,
            _ => ty,
        };
        if ty != expected || matches!(self.module.constant(value), Some(Constant::InlineAsm(_))) {
            let (expected, found) = (self.type_text(expected), self.type_text(ty));
            return Err(
                self.at_global(global, format!("expected a constant of type {expected}, but value {id} is {found}"))
            );
        }
        match role {
            Some(role) => self.module.set_function_operand(global, role, value),
            None => self.module.set_operands(global, &[value]),
        }
        Ok(())
    }

    fn at_global(&self, global: Global, message: String) -> Error {
        let code = match self.module[global].kind {
            GlobalKind::Variable(_) => GLOBALVAR,
            GlobalKind::Function(_) => FUNCTION,
            GlobalKind::Alias => ALIAS,
            _ => IFUNC,
        };
        Error { bit: self.module[global].span.start.into(), block: Some(module::ID), code: Some(code), message }
    }

    /// Makes the data layout final, once something depends on it.
    fn settle_layout(&mut self) -> Result<()> {
        if self.globals.upgraded_layout.is_some() {
            return Ok(());
        }
        let m = &mut self.module;
        let text = layout::upgrade(&String::from_utf8_lossy(&m.layout_text), &String::from_utf8_lossy(&m.triple));
        match DataLayout::parse(text.as_bytes()) {
            Ok(layout) => (m.layout, self.globals.upgraded_layout) = (layout, Some(text.into())),
            Err(message) => return self.expected(format_args!("a valid data layout by now: {message}")),
        }
        Ok(())
    }

    /// Everything that the module's records left open must be known before a body, and at the module's end.
    pub(super) fn settle_globals(&mut self) -> Result<()> {
        self.settle_layout()?;
        self.set_global_operands()?;
        self.globals.unset.first().map_or(Ok(()), |&Operand { global, id, .. }| {
            Err(self.at_global(global, format!("expected a value ID below {}, found {id}", self.values.len())))
        })
    }

    pub(super) fn end_module(&mut self) -> Result<()> {
        self.settle_globals()?;
        if let Some(&function) = self.globals.without_body.front() {
            return Err(self.at_global(function, "expected a function block for this definition".to_owned()));
        }
        self.require(self.values.addressed_blocks.is_empty(), "a body for each function that a blockaddress names")
    }
}
