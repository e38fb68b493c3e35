//! The module's own records: its target, comdats and global values.

use std::collections::VecDeque;

use super::pointees::TypeId;
use super::{Reader, Result, layout};
use crate::bitcode::packing::{CONVENTION_MASK, VARIABLE_EXPLICIT_TYPE};
use crate::bitcode::schema::module::{self, *};
use crate::bitcode::{Error, ErrorKind};
use crate::ir::attributes::{Attr, AttrKind, AttrSlot};
use crate::ir::*;
use crate::sort::SharedSort;

#[derive(Default)]
pub struct Globals {
    /// The properties of the next module-level assembly.
    next_asm: ModuleAsm,
    /// The functions whose blocks are still to come, in order.
    pub without_body: VecDeque<Definition>,
    /// What to say of the first name, if the file turns out to be whole and yet to have no string table.
    pub first_name: Option<Error>,
    /// Operands are constants, which come after all globals.
    unset: Vec<Operand>,
    pub layout_warning: Option<Diagnostic>,
    /// Where the DATALAYOUT record starts.
    layout_bit: u64,
    /// Set once something depends on the data layout.
    pub upgraded_layout: Option<Vec<u8>>,
}

pub struct Definition {
    /// `None` if its record could not be read.
    pub function: Option<Global>,
    pub id: u32,
    pub type_id: TypeId,
}

/// The convention of x86 interrupt handlers, whose first parameter was `byval` before it had to say so.
const X86_INTERRUPT: CallConv = CallConv(83);

struct Operand {
    global: Global,
    role: Option<FunctionOperand>,
    id: u64,
}

impl Reader<'_> {
    pub(super) fn module_record(&mut self) -> Result<()> {
        match self.record.code {
            VERSION => self.version = self.up_to(2, "a version")?,
            TRIPLE => {
                self.require(self.globals.upgraded_layout.is_none(), "the triple before all functions")?;
                self.module.triple = self.text()?;
            }
            DATALAYOUT => {
                self.require(self.globals.upgraded_layout.is_none(), "the data layout before all functions")?;
                // LLVM joins a second record to the first.
                let text = self.text()?;
                self.module.layout_text.extend(text);
                self.globals.layout_bit = self.record.bit;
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
            GLOBALVAR | FUNCTION | ALIAS | ALIAS_OLD | IFUNC => self.global()?,
            VSTOFFSET => self.symbol_table_offset()?,
            HASH if self.summary.is_some() => self.require(self.remaining() == 5, "a hash of 5 words")?,
            HASH | DEPLIB | GUIDLIST => {}
            _ => self.skip_record()?,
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
        let Some(table) = self.place.string_table else {
            // The file is probably cut short before the table, which is the better thing to report.
            if (offset, size) != (0, 0) && self.globals.first_name.is_none() {
                let message = "expected a STRTAB_BLOCK after the module, to hold this name".to_owned();
                self.globals.first_name = Some(Error::at(&self.record, message));
            }
            return Ok(None);
        };
        if offset.saturating_add(size) > table.len() as u64 {
            let length = table.len();
            return self
                .expected(format_args!("a name in the string table's {length} bytes, found {size} at {offset}"));
        }
        if size == 0 {
            return Ok(None);
        }
        self.spend(size / 8)?;
        Ok(Some(self.module.strings.intern(&table[offset as usize..][..size as usize])))
    }

    /// LLVM checks where the partition of an alias is. For a function it drops one that is out of bounds.
    fn partition(&mut self) -> Result<Option<Str>> {
        match (self.record.code, &self.record.operands[self.cursor..]) {
            (_, [] | [_]) => Ok(None),
            (GLOBALVAR | FUNCTION, [_, 0, ..]) => self.take(2, "a partition").and(Ok(None)),
            (FUNCTION, _) => self.table_string().or_else(|_| {
                self.tolerate("the partition is not in the string table, so LLVM drops it");
                Ok(None)
            }),
            _ => self.table_string(),
        }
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
        let comdat = self.comdat_named(name);
        self.module[comdat].kind = kind;
        self.lists.comdats.push(comdat);
        Ok(())
    }

    fn global(&mut self) -> Result<()> {
        let name = self.name()?;
        let global = self.module.add_global(None, Type::PTR);
        self.name_global(global, name);
        self.module[global].span = self.span();
        let mut symbol = Symbol::default();
        self.pointees.begin_record();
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
        self.module[global].symbol = symbol;
        self.define_value(global.into())
    }

    /// Old records give the type of the global as a pointer. This is what it points to, and its address space.
    fn pointed_to(&mut self, pointer: Type) -> Result<(Type, u32)> {
        let ty = self.pointee(self.pointees.last_named(), "the global")?;
        Ok((ty, self.module.types.addr_space(pointer).unwrap_or(0)))
    }

    fn variable(&mut self, global: Global, symbol: &mut Symbol) -> Result<u32> {
        let ty = self.value_type()?;
        let word = self.up_to((1 << 26) - 1, "an address space and flags")?;
        let is_explicit = word & VARIABLE_EXPLICIT_TYPE != 0;
        let (ty, addr_space) = if is_explicit { (ty, (word >> 2) as u32) } else { self.pointed_to(ty)? };
        self.require(self.module.types.is_first_class(ty), "the type of a value")?;
        self.pointees.set_global(self.values.len(), self.pointees.last_named());
        let mut variable = Variable { constant: word & 1 != 0, ..Variable::default() };
        let initializer = self.or_zero();
        let linkage = self.next("a linkage")?;
        symbol.linkage = self.linkage(linkage);
        symbol.align = self.align()?;
        symbol.section = self.section()?;
        symbol.visibility = self.or_none().unwrap_or_default();
        symbol.thread_local = self.thread_local();
        symbol.unnamed_addr = self.or_none();
        variable.externally_initialized = self.or_zero() != 0;
        symbol.dll_storage = self.dll_storage(linkage);
        symbol.comdat = self.comdat_id(global, linkage)?;
        let attrs = self.attributes();
        variable.attrs = self.module.attributes.function(attrs);
        symbol.dso_local = self.or_zero() == 1;
        symbol.partition = self.partition()?;
        variable.sanitizer = self.or_zero() as u8 & 15;
        if self.record.operands.get(self.cursor).is_some_and(|&model| model != 0) {
            variable.code_model = Some(self.keyword("a code model")?);
        }
        self.module.define_global(global, ty, GlobalKind::Variable(variable));
        self.global_operand(global, None, initializer);
        Ok(addr_space)
    }

    fn prototype(&mut self, global: Global, symbol: &mut Symbol) -> Result<u32> {
        self.settle_layout()?;
        let mut ty = self.ty()?;
        let mut type_id = self.last_operand() as TypeId;
        if self.pointees.is_active && self.module.types.is_ptr(ty) {
            (ty, type_id) = (self.pointed_to(ty)?.0, self.pointees.last_named());
        }
        let Some(params) = self.module.types.signature(ty).map(|signature| signature.1.len()) else {
            return self.wrong("a function type");
        };
        self.spend(params as u64)?;
        self.pointees.set_global(self.values.len(), type_id);
        let mut function = Function::default();
        function.conv = CallConv(self.up_to(CONVENTION_MASK, "a calling convention")? as u16);
        let has_body = !self.flag("a flag")?;
        let linkage = self.next("a linkage")?;
        symbol.linkage = self.linkage(linkage);
        function.attrs = self.attributes();
        function.attrs = self.parameter_types(&function, type_id)?;
        symbol.align = self.align()?;
        symbol.section = self.section()?;
        symbol.visibility = Visibility::from_code(self.next("a visibility")?).unwrap_or_default();
        function.gc = self.optional_item(|reader| &reader.lists.collectors, "a collector's ID")?;
        symbol.unnamed_addr = self.or_none();
        let prologue = self.or_zero();
        symbol.dll_storage = self.dll_storage(linkage);
        symbol.comdat = self.comdat_id(global, linkage)?;
        let (prefix, personality) = (self.or_zero(), self.or_zero());
        symbol.dso_local = self.or_zero() == 1;
        let addr_space = if self.remaining() > 0 { self.addr_space()? } else { self.module.layout.program_addr_space };
        symbol.partition = self.partition()?;
        if self.remaining() > 0 && self.module.has(Feature::PreferredAlignment) {
            function.preferred_align = self.align()?;
        }
        self.module.define_global(global, ty, GlobalKind::Function(function));
        self.global_operand(global, Some(FunctionOperand::Prologue), prologue);
        self.global_operand(global, Some(FunctionOperand::Prefix), prefix);
        self.global_operand(global, Some(FunctionOperand::Personality), personality);
        if has_body {
            self.globals.without_body.push_back(Definition { function: Some(global), id: self.values.len(), type_id });
        }
        Ok(addr_space)
    }

    /// A function's attributes, with the types that older files left to its pointers.
    fn parameter_types(&mut self, function: &Function, type_id: TypeId) -> Result<AttrList> {
        let mut attrs = function.attrs;
        if !self.lists.has_untyped_attributes && function.conv != X86_INTERRUPT {
            return Ok(attrs);
        }
        let params = self.pointees.parts[type_id as usize][1..].to_vec();
        attrs = self.add_missing_types(attrs, &params)?;
        let is_by_value = self.module.attributes.has(self.module.attributes.param(attrs, 0), AttrKind::ByVal);
        if let Some(&frame) = params.first().filter(|_| function.conv == X86_INTERRUPT && !is_by_value) {
            let by_value = Attr::Type(AttrKind::ByVal, self.pointee(frame, "the `byval` of an interrupt handler")?);
            attrs = self.module.attributes.list_with(attrs, AttrSlot::Param(0), by_value, &self.module.strings);
        }
        Ok(attrs)
    }

    fn alias_or_ifunc(&mut self, global: Global, symbol: &mut Symbol) -> Result<u32> {
        let ty = self.ty()?;
        let (ty, addr_space) =
            if self.record.code == ALIAS_OLD { self.pointed_to(ty)? } else { (ty, self.addr_space()?) };
        self.pointees.set_global(self.values.len(), self.pointees.last_named());
        let (id, linkage) = (self.next("a value ID")?, self.next("a linkage")?);
        symbol.linkage = self.linkage(linkage);
        symbol.visibility = self.or_none().unwrap_or_default();
        let is_alias = self.record.code != IFUNC;
        if is_alias {
            symbol.dll_storage = self.dll_storage(linkage);
            symbol.thread_local = self.thread_local();
            symbol.unnamed_addr = self.or_none();
        }
        symbol.dso_local = self.or_zero() == 1;
        symbol.partition = self.partition()?;
        self.module.define_global(global, ty, if is_alias { GlobalKind::Alias } else { GlobalKind::IFunc });
        self.globals.unset.push(Operand { global, role: None, id });
        Ok(addr_space)
    }

    /// LLVM takes a code that it does not know for none.
    fn or_none<K: Keyword>(&mut self) -> Option<K> {
        let code = self.or_zero();
        let keyword = K::from_code(code);
        if keyword.is_none() && code != 0 {
            self.tolerate(format_args!("LLVM takes the unknown code {code} as operand {} for 0", self.cursor - 1));
        }
        keyword
    }

    fn thread_local(&mut self) -> Option<TlsModel> {
        let code = self.or_zero();
        (code != 0).then(|| TlsModel::from_code(code).unwrap_or(TlsModel::GeneralDynamic))
    }

    /// Before it had an operand of its own, it was a linkage.
    fn dll_storage(&mut self, linkage: u64) -> Option<DllStorage> {
        match (self.remaining(), linkage) {
            (0, 5) => Some(DllStorage::Import),
            (0, 6) => Some(DllStorage::Export),
            _ => self.or_none(),
        }
    }

    fn linkage(&mut self, code: u64) -> Linkage {
        match code {
            1 => Linkage::Weak,
            4 => Linkage::LinkOnce,
            5 | 6 | 15 => Linkage::External,
            10 => Linkage::WeakOdr,
            11 => Linkage::LinkOnceOdr,
            13 | 14 => Linkage::Private,
            _ => Linkage::from_code(code).unwrap_or_else(|| {
                self.tolerate(format_args!("LLVM takes the unknown linkage {code} for `external`"));
                Linkage::External
            }),
        }
    }

    fn section(&mut self) -> Result<Option<Str>> {
        self.require(self.remaining() > 0, "a section's ID, or 0, before the record ends")?;
        let section = self.optional_item(|reader| &reader.lists.sections, "a section's ID")?;
        Ok(section.filter(|&name| !self.module[name].is_empty()))
    }

    fn comdat_id(&mut self, global: Global, linkage: u64) -> Result<Option<Comdat>> {
        if self.remaining() == 0 && matches!(linkage, 1 | 4 | 10 | 11) {
            self.names.implicit_comdats.insert(global);
        }
        self.optional_item(|reader| &reader.lists.comdats, "a comdat's ID")
    }

    /// `operand` is a value ID plus one, or 0 for none.
    fn global_operand(&mut self, global: Global, role: Option<FunctionOperand>, operand: u64) {
        if let Some(id) = operand.checked_sub(1) {
            self.globals.unset.push(Operand { global, role, id });
        }
    }

    /// Sets the operands whose constants have been read: initializers, then aliasees, then those of functions, each
    /// from the last global to the first.
    pub(super) fn set_global_operands(&mut self) -> Result<()> {
        let mut unset = std::mem::take(&mut self.globals.unset);
        unset.reverse();
        unset.shared_sort_by_key(|operand| match self.module[operand.global].kind {
            GlobalKind::Variable(_) => 0,
            GlobalKind::Function(_) => 2,
            _ => 1,
        });
        for operand in unset {
            if operand.id >= self.values.len().into() {
                self.globals.unset.push(operand);
            } else if let Err(error) = self.set_global_operand(&operand) {
                self.survive(error)?;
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
        Error::new(self.module[global].span.start.into(), message).in_record(module::ID, code)
    }

    /// Makes the data layout final, once something depends on it.
    fn settle_layout(&mut self) -> Result<()> {
        if self.globals.upgraded_layout.is_some() {
            return Ok(());
        }
        let m = &mut self.module;
        let text = layout::upgrade(&String::from_utf8_lossy(&m.layout_text), &String::from_utf8_lossy(&m.triple));
        let mut parsed = DataLayout::parse(text.as_bytes(), m.dialect);
        // `check` says what LLVM does. For any other command, a shader of DXC's is worth opening.
        if let (Err(message), false) = (&parsed, self.findings.goes_on) {
            let warning = format!("may differ from LLVM, which refuses this file: {message}");
            self.globals.layout_warning = Some(Diagnostic::warning(Span::NONE, warning));
            parsed = DataLayout::parse_old(text.as_bytes(), m.dialect);
        }
        match parsed {
            Ok(layout) => (m.layout, self.globals.upgraded_layout) = (layout, Some(text.into())),
            Err(message) => {
                self.globals.upgraded_layout = Some(Vec::new());
                let error = Error::new(self.globals.layout_bit, format!("expected a valid data layout, but {message}"));
                return self.survive(error.in_record(module::ID, DATALAYOUT));
            }
        }
        Ok(())
    }

    /// Everything that the module's records left open must be known before a body, and at the module's end.
    pub(super) fn settle_globals(&mut self) -> Result<()> {
        self.settle_layout()?;
        self.set_global_operands()?;
        for Operand { global, role, id } in std::mem::take(&mut self.globals.unset) {
            let error = self.at_global(global, format!("expected a value ID below {}, found {id}", self.values.len()));
            match role {
                // LLVM goes on waiting for the operand of a function, and so leaves it out.
                Some(_) => self.findings.add(error.of_kind(ErrorKind::Tolerated)),
                None => self.survive(error)?,
            }
        }
        Ok(())
    }

    pub(super) fn end_module(&mut self) -> Result<()> {
        self.settle_globals()?;
        self.check_offsets();
        for function in std::mem::take(&mut self.globals.without_body).into_iter().filter_map(|it| it.function) {
            self.survive(self.at_global(function, "expected a function block for this definition".to_owned()))?;
        }
        let is_addressed = !self.values.addressed_blocks.is_empty() && !self.findings.is_incomplete();
        self.recover(self.require(!is_addressed, "a body for each function that a blockaddress names"))
    }
}
