//! The module's own records: its target, comdats, and a record for each global value.

use rustc_hash::FxHashMap;

use super::abbrevs::code;
use super::{Writer, code_of, width_for};
use crate::bitcode::packing::{VARIABLE_EXPLICIT_TYPE, pack_align};
use crate::bitcode::schema::module::*;
use crate::bitcode::stream::Encoding::*;
use crate::bitcode::stream::{UNABBREVIATED, narrowest_element};
use crate::ir::{Feature, FunctionOperand, Global, GlobalKind, Keyword, MdKind, Module, Str, Value, Variable};

/// Section or collector names, numbered from 1 as they are first used.
#[derive(Default)]
struct Numbered(FxHashMap<Str, u64>);

impl Numbered {
    fn id(&self, name: Option<Str>) -> u64 {
        name.and_then(|name| self.0.get(&name).copied()).unwrap_or(0)
    }
}

impl<'m> Writer<'m> {
    pub(super) fn globals(&mut self) {
        let m = self.module;
        for comdat in self.ids.comdats().to_vec() {
            self.push_symbol(Some(m[comdat].name));
            self.push(m[comdat].kind.code());
            self.emit(UNABBREVIATED, COMDAT);
        }
        for (code, text) in [(TRIPLE, &m.triple), (DATALAYOUT, &m.layout_text)] {
            if !text.is_empty() {
                self.plain_text(code, text);
            }
        }
        for asm in &m.inline_asm {
            for (name, value) in asm.given_properties() {
                self.signed_text(ASM_PROPERTY, &[name.as_bytes(), b"\0", value].concat());
            }
            self.plain_text(ASM, &asm.text);
        }
        let (mut sections, mut collectors) = (Numbered::default(), Numbered::default());
        for &global in m.variables.iter().chain(&m.functions) {
            self.number(&mut sections, SECTIONNAME, m[global].symbol.section);
            self.number(&mut collectors, GCNAME, m[global].as_function().and_then(|function| function.gc));
        }
        let simple_variable = self.variable_abbrev(sections.0.len());
        let source = self.module.source_filename.map_or(self.file_name.as_bytes(), |name| &self.module[name]);
        let abbrev = self.out.define(&[code(SOURCE_FILENAME), Array, narrowest_element(source)]);
        self.out.record(abbrev, SOURCE_FILENAME, source);
        if m.has(Feature::GuidList) {
            self.guid_list(source);
        }

        for global in m.all_globals() {
            self.push_symbol(m[global].name);
            self.push_type(m[global].value_type);
            let section = sections.id(m[global].symbol.section);
            match &m[global].kind {
                GlobalKind::Variable(variable) => self.variable(global, variable, section, simple_variable),
                GlobalKind::Function(function) => self.prototype(global, section, collectors.id(function.gc)),
                _ => self.alias_or_ifunc(global),
            }
        }
    }

    /// One GUID for each value of the module, and 0 where there is none.
    fn guid_list(&mut self, source: &[u8]) {
        let abbrev = self.out.define(&[code(GUIDLIST), Array, Fixed(32)]);
        for index in 0..self.ids.values().len() {
            let global = self.ids.values()[index].as_global();
            let guid = global.and_then(|global| guid(self.module, global, source)).unwrap_or(0);
            self.record.extend([guid >> 32, guid & u64::from(u32::MAX)]);
        }
        self.emit(abbrev, GUIDLIST);
    }

    fn number(&mut self, names: &mut Numbered, code: u32, name: Option<Str>) {
        if let Some(name) = name.filter(|name| !self.module[*name].is_empty() && !names.0.contains_key(name)) {
            names.0.insert(name, names.0.len() as u64 + 1);
            self.plain_text(code, &self.module[name]);
        }
    }

    /// Equal names share their place in the string table.
    fn push_symbol(&mut self, name: Option<Str>) {
        let m = self.module;
        let name: &'m [u8] = name.map_or(&[], |name| &m[name]);
        let offset = *self.string_offsets.entry(name).or_insert_with(|| {
            self.string_table.extend_from_slice(name);
            (self.string_table.len() - name.len()) as u64
        });
        self.record.extend([offset, name.len() as u64]);
    }

    fn variable_abbrev(&mut self, sections: usize) -> u32 {
        let m = self.module;
        let Some(largest_type) = m.variables.iter().map(|&global| self.ids.type_id(m[global].value_type)).max() else {
            return UNABBREVIATED;
        };
        let largest_align = m.variables.iter().filter_map(|&global| m[global].symbol.align).max();
        let up_to = |largest| if largest == 0 { Literal(0) } else { Fixed(width_for(largest)) };
        let (ty, align) = (Fixed(width_for(largest_type as usize)), up_to(pack_align(largest_align) as usize));
        self.out.define(&[code(GLOBALVAR), Vbr(8), Vbr(8), ty, Vbr(6), Vbr(6), Fixed(5), align, up_to(sections)])
    }

    fn optional(&self, value: Option<Value>) -> u64 {
        value.map_or(0, |value| self.value_id(value) + 1)
    }

    fn comdat_id(&self, global: Global) -> u64 {
        self.module[global].symbol.comdat.map_or(0, |comdat| self.ids.comdat_id(comdat).into())
    }

    fn addr_space(&self, global: Global) -> u64 {
        self.module.types.addr_space(self.module[global].ty).unwrap_or(0).into()
    }

    fn variable(&mut self, global: Global, variable: &Variable, section: u64, simple: u32) {
        let symbol = &self.module[global].symbol;
        self.record.extend([
            self.addr_space(global) << 2 | VARIABLE_EXPLICIT_TYPE | u64::from(variable.constant),
            self.optional(self.module.initializer(global)),
            symbol.linkage.code(),
            pack_align(symbol.align),
            section,
        ]);
        let more = [
            symbol.visibility.code(),
            code_of(symbol.thread_local),
            code_of(symbol.unnamed_addr),
            variable.externally_initialized.into(),
            code_of(symbol.dll_storage),
            self.comdat_id(global),
            self.ids.variable_attributes_id(variable.attrs).into(),
            symbol.dso_local.into(),
        ];
        let last = [variable.sanitizer.into(), code_of(variable.code_model)];
        let has_partition = symbol.partition.is_some_and(|name| !self.module[name].is_empty());
        if !has_partition && more.iter().chain(&last).all(|&operand| operand == 0) {
            return self.emit(simple, GLOBALVAR);
        }
        self.record.extend(more);
        self.push_symbol(symbol.partition);
        self.record.extend(last);
        self.emit(UNABBREVIATED, GLOBALVAR);
    }

    fn prototype(&mut self, global: Global, section: u64, collector: u64) {
        let m = self.module;
        let (symbol, function) = (&m[global].symbol, m.function(global));
        let operand = |which| self.optional(m.function_operand(global, which));
        let operands = [
            function.conv.0.into(),
            m[global].is_declaration().into(),
            symbol.linkage.code(),
            self.ids.attribute_list_id(function.attrs).into(),
            pack_align(symbol.align),
            section,
            symbol.visibility.code(),
            collector,
            code_of(symbol.unnamed_addr),
            operand(FunctionOperand::Prologue),
            code_of(symbol.dll_storage),
            self.comdat_id(global),
            operand(FunctionOperand::Prefix),
            operand(FunctionOperand::Personality),
            symbol.dso_local.into(),
            self.addr_space(global),
        ];
        self.record.extend(operands);
        self.push_symbol(symbol.partition);
        if m.has(Feature::PreferredAlignment) {
            self.push(pack_align(function.preferred_align));
        }
        self.emit(UNABBREVIATED, FUNCTION);
    }

    fn alias_or_ifunc(&mut self, global: Global) {
        let m = self.module;
        let (symbol, is_alias) = (&m[global].symbol, matches!(m[global].kind, GlobalKind::Alias));
        let target = self.value_id(m.operands(global)[0]);
        self.record.extend([self.addr_space(global), target, symbol.linkage.code(), symbol.visibility.code()]);
        if is_alias {
            self.record.extend([
                code_of(symbol.dll_storage),
                code_of(symbol.thread_local),
                code_of(symbol.unnamed_addr),
            ]);
        }
        self.push(symbol.dso_local);
        self.push_symbol(symbol.partition);
        self.emit(UNABBREVIATED, if is_alias { ALIAS } else { IFUNC });
    }
}

/// The number by which ThinLTO knows a global. A definition has one only in its `!guid`; that of a declaration, an
/// alias or one of LLVM's own is a hash of its name, which for a local one includes the `source` file's.
fn guid(module: &Module, global: Global, source: &[u8]) -> Option<u64> {
    const GUID: MdKind = MdKind::fixed("guid");
    let (data, name) = (&module[global], module.global_name(global));
    if !data.is_declaration() && !matches!(data.kind, GlobalKind::Alias) && !name.starts_with(b"llvm.") {
        let node = data.attachments.iter().find(|attachment| attachment.kind == GUID)?.node;
        return module.as_int(module.metadata.as_value((*module.metadata.operands(node).first()?)?)?)?.to_u64();
    }
    let name = name.strip_prefix(b"\x01").unwrap_or(name);
    let digest = match data.symbol.linkage.is_local() {
        true => md5::compute([if source.is_empty() { b"<unknown>" } else { source }, b";", name].concat()),
        false => md5::compute(name),
    };
    digest.first_chunk().copied().map(u64::from_le_bytes)
}
