//! The variable of the source that a value is, or is a part of, or is the address of.

use super::Document;
use super::origin::{SourceLocation, operand, own_frame, string};
use crate::ir::debug_info::DiField;
use crate::ir::debug_info::expression::FRAGMENT;
use crate::ir::{Md, MdKind, Module, RecordData, RecordKind, Value};
use rustc_hash::FxHashMap;

/// What a debug record says of a value.
#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub(super) node: Md,
    /// The first bit and the size, if the value is only a part: the length of a slice, or a field after SROA.
    pub(super) fragment: Option<(u64, u64)>,
    is_inlined: bool,
}

impl Variable {
    fn of(module: &Module, record: &RecordData) -> Option<(Value, Variable)> {
        let &[location, node, expression, ..] = record.args() else { return None };
        let value = module.metadata.as_value(location).filter(|value| !value.is_constant())?;
        let fragment = match *module.metadata.as_expression(expression)? {
            [] => None,
            [FRAGMENT, bit, size] if record.kind != RecordKind::Declare => Some((bit, size)),
            // The variable is only computed from the value.
            _ => return None,
        };
        let is_inlined = operand(module, record.debug_loc, DiField::InlinedAt).is_some();
        Some((value, Variable { node, fragment, is_inlined }))
    }

    /// A value often has several names. The least rank is the one that the function's author would use.
    fn rank(&self) -> (bool, bool) {
        (self.is_inlined, self.fragment.is_some())
    }
}

impl Document {
    /// Like `count`, `input.length`, or `part of state` where the debug info does not say which.
    pub(crate) fn variable_name(&self, value: Value) -> Option<String> {
        let variable = self.variable(value)?;
        let whole = string(&self.module, variable.node, DiField::Name)?;
        Some(match variable.fragment {
            Some(_) => self.named(variable).map_or_else(|| format!("part of {whole}"), |member| member.name),
            None => whole,
        })
    }

    /// Whether the value has this name, or is a part of a variable that has.
    pub(crate) fn is_variable(&self, value: Value, name: &str) -> bool {
        let Some(variable) = self.variable(value) else { return false };
        string(&self.module, variable.node, DiField::Name).is_some_and(|whole| whole == name)
            || variable.fragment.is_some() && self.named(variable).is_some_and(|member| member.name == name)
    }

    /// Where a variable gets this value, or else where it is declared.
    pub(crate) fn variable_place(&self, value: Value) -> Option<SourceLocation<'_>> {
        let assigned = value.as_inst().and_then(|inst| self.source_place(inst));
        assigned.or_else(|| own_frame(&self.module, self.variable(value)?.node))
    }

    pub(super) fn variable(&self, value: Value) -> Option<Variable> {
        let module = &self.module;
        if let Some(global) = value.as_global() {
            let attached = module[global].attachments.iter().find(|attachment| attachment.kind == MdKind::DBG)?;
            let node = operand(module, attached.node, DiField::Var)?;
            return Some(Variable { node, fragment: None, is_inlined: false });
        }
        // The `self` of a library's method that was inlined would pass for a variable of the user's function.
        let is_foreign = |variable: &Variable| {
            variable.is_inlined && own_frame(module, variable.node).is_some_and(|place| place.is_library)
        };
        self.variables().get(&value).copied().filter(|variable| !is_foreign(variable))
    }

    fn variables(&self) -> &FxHashMap<Value, Variable> {
        self.variables.get_or_init(|| {
            let mut variables = FxHashMap::default();
            for (value, variable) in self.module.records.values().filter_map(|it| Variable::of(&self.module, it)) {
                let best: &mut Variable = variables.entry(value).or_insert(variable);
                if variable.rank() < best.rank() {
                    *best = variable;
                }
            }
            variables
        })
    }
}
