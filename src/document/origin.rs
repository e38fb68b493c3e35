//! Where a value comes from in the program that was compiled, as far as debug info and mangling tell.

use super::names::clipped;
use super::{Document, Entity};
use crate::ir::debug_info::{DiField, Fields};
use crate::ir::{Global, Inst, Md, MdKind, Module, NodeKind, Value, ValueKind};
use rustc_hash::FxHashMap;

impl Document {
    /// Like `count, main.c:12`.
    pub(crate) fn origin(&self, entity: impl Into<Entity>) -> Option<String> {
        let module = &self.module;
        let value = entity.into().value()?;
        let own = match value.kind() {
            ValueKind::Inst(inst) => module[inst].debug_loc,
            ValueKind::Block(block) => module.block_insts(block).find_map(|inst| module[inst].debug_loc),
            ValueKind::Global(global) => {
                let node = module[global].attachments.iter().find(|attachment| attachment.kind == MdKind::DBG);
                node.map(|attachment| operand(module, attachment.node, DiField::Var).unwrap_or(attachment.node))
            }
            _ => None,
        };
        let variable = self.variables().get(&value).copied();
        let name = value.as_global().and_then(|global| self.demangled(global));
        let name = name.or_else(|| string(module, variable.or(own)?, DiField::Name));
        let place = [own, variable].into_iter().flatten().find_map(|node| place(module, node));
        [name, place].into_iter().flatten().reduce(|name, place| format!("{name}, {place}"))
    }

    /// The `file:line` that an instruction was compiled from.
    pub(crate) fn source_place(&self, inst: Inst) -> Option<String> {
        place(&self.module, self.module[inst].debug_loc?)
    }

    /// The Rust or C++ name of a global.
    pub(crate) fn demangled(&self, global: Global) -> Option<String> {
        let name = str::from_utf8(self.module.global_name(global)).ok()?;
        if let Ok(rust) = rustc_demangle::try_demangle(name) {
            return Some(format!("{rust:#}"));
        }
        // Without this test, a C function called `f` would read as the type `float`.
        let cpp = name.starts_with("_Z").then(|| cpp_demangle::Symbol::new(name))?;
        cpp.ok()?.demangle().ok()
    }

    /// The same without the parameters of a C++ function, for a sentence.
    pub(crate) fn short_name(&self, global: Global) -> Option<String> {
        let name = str::from_utf8(self.module.global_name(global)).ok()?;
        if rustc_demangle::try_demangle(name).is_ok() || !name.starts_with("_Z") {
            return self.demangled(global).map(|name| clipped(&name));
        }
        let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
        Some(clipped(&cpp_demangle::Symbol::new(name).ok()?.demangle_with_options(&options).ok()?))
    }

    /// The first source variable that each value is said to hold, or to be the address of.
    fn variables(&self) -> &FxHashMap<Value, Md> {
        self.variables.get_or_init(|| {
            let mut variables = FxHashMap::default();
            for record in self.module.records.values() {
                if let [location, variable, ..] = *record.args()
                    && let Some(value) = self.module.metadata.as_value(location).filter(|value| !value.is_constant())
                {
                    variables.entry(value).or_insert(variable);
                }
            }
            variables
        })
    }
}

fn fields(module: &Module, md: Md) -> Option<Fields<'_>> {
    let node = module.metadata.as_node(md)?;
    let NodeKind::Di(kind) = node.kind else { return None };
    Some(Fields { schema: kind.schema(module.dialect), operands: node.operands, ints: node.ints })
}

fn operand(module: &Module, md: Md, key: DiField) -> Option<Md> {
    fields(module, md)?.operand(key)
}

fn string(module: &Module, md: Md, key: DiField) -> Option<String> {
    let string = module.metadata.as_string(operand(module, md, key)?)?;
    Some(String::from_utf8_lossy(&module[string]).into_owned())
}

/// The `file:line` of a location, a variable or a subprogram. Line 0 means that there is none.
fn place(module: &Module, md: Md) -> Option<String> {
    let line = Some(fields(module, md)?.int(DiField::Line)).filter(|&line| line != 0)?;
    let in_scope = || operand(module, operand(module, md, DiField::Scope)?, DiField::File);
    let file = operand(module, md, DiField::File).or_else(in_scope)?;
    Some(format!("{}:{line}", string(module, file, DiField::Filename)?))
}
