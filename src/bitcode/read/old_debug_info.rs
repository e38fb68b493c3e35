//! The layouts that debug-info records had in older releases, and the links between nodes that have since turned round.

use rustc_hash::FxHashMap;

use super::debug_info::Draft;
use super::upgrade::{field, kind, list, slot};
use super::{Reader, Result};
use crate::ir::debug_info::DiField::{self, *};
use crate::ir::debug_info::expression::{CONSTU, DEREF, FRAGMENT, PLUS_UCONST, STACK_VALUE};
use crate::ir::debug_info::names::DEFINITION;
use crate::ir::{self, Attachment, DiKind, Global, Md, MdKind, Node, NodeKind, RecordKind};
use crate::num::Int;

const MINUS: u64 = 0x1c;
const PLUS: u64 = 0x22;
const BIT_PIECE: u64 = 0x9d;

// Bits of a node's `flags`.
const FORWARD_DECLARATION: u64 = 1 << 2;
const OLD_MAIN_SUBPROGRAM: u64 = 1 << 21;

// Bits of `spFlags`, above the two of the virtuality.
const LOCAL_TO_UNIT: u64 = 1 << 2;
const OPTIMIZED: u64 = 1 << 4;
const MAIN_SUBPROGRAM: u64 = 1 << 8;

/// What can be upgraded only when all nodes are known.
#[derive(Default)]
pub struct Pending {
    /// Before LLVM 3.9 a type could be named by its identifier. A definition counts before a declaration.
    types: FxHashMap<Md, (Md, bool)>,
    subroutine_types: Vec<Md>,
    /// Until then, too, a unit listed its subprograms, and a subprogram named its function.
    listed_subprograms: Vec<(Md, Md)>,
    functions: Vec<(Global, Md)>,
    /// Before LLVM 4 a unit or a global had a variable without an expression.
    has_bare_variables: bool,
    /// Before LLVM 5 the `dbg.declare` of an argument began with a `DW_OP_deref`.
    has_extra_derefs: bool,
}

/// The sign is in the lowest bit, and a negative number is inverted rather than negated.
fn unrotate(operand: u64) -> i64 {
    (if operand & 1 == 0 { operand >> 1 } else { !(operand >> 1) }) as i64
}

impl Reader<'_> {
    /// The columns of the current record, unless they are today's or the first of today's.
    #[inline]
    pub(super) fn old_columns(&self, kind: DiKind, header: u64) -> Option<&'static [DiField]> {
        let (version, count) = (header >> 1, self.record.operands.len());
        #[rustfmt::skip]
        let columns: &[DiField] = match kind {
            DiKind::Subrange if version == 0 => &[],
            DiKind::Subrange if version == 1 => &[Count],
            DiKind::Enumerator if header & 4 == 0 => &[Unused, Name],
            DiKind::Namespace if count == 5 => &[Scope, Unused, Name],
            DiKind::Module if count < 8 => &[Scope, Name, ConfigMacros, IncludePath, Apinotes],
            DiKind::TemplateValueParameter if count == 5 => &[Tag, Name, Type, Value],
            DiKind::ImportedEntity if count == 6 => &[Tag, Scope, Entity, Unused, Name],
            DiKind::StringType if count == 8 => &[Tag, Name, StringLength, StringLengthExpression, Size, Align, Encoding],
            // Two branches once gave a fourteenth operand different meanings.
            DiKind::DerivedType if count == 14 => &[
                Tag, Name, File, Line, Scope, BaseType, Size, Align, Offset, Flags, ExtraData, DwarfAddressSpace,
            ],
            DiKind::GlobalVariable if version < 2 => &[
                Scope, Name, LinkageName, File, Line, Type, IsLocal, IsDefinition, Unused, Declaration, Align,
            ],
            DiKind::LocalVariable if header & 2 == 0 && count > 8 => &[Unused, Scope, Name, File, Line, Type, Arg, Flags],
            DiKind::Subprogram if header & 4 == 0 && count == 18 => &[
                Scope, Name, LinkageName, File, Line, Type, Unused, Unused, ScopeLine, ContainingType, Unused,
                VirtualIndex, Flags, Unused, TemplateParams, Declaration, RetainedNodes,
            ],
            DiKind::Subprogram if header & 4 == 0 => &[
                Scope, Name, LinkageName, File, Line, Type, Unused, Unused, ScopeLine, ContainingType, Unused,
                VirtualIndex, Flags, Unused, Unit, TemplateParams, Declaration, RetainedNodes, ThisAdjustment, ThrownTypes,
            ],
            _ => return None,
        };
        Some(columns)
    }

    fn wrapped_int(&mut self, value: i64) -> Option<Md> {
        let constant = self.module.const_int(Int::from_i64(64, value));
        Some(self.module.metadata.value(constant))
    }

    fn expression(&mut self, elements: &[u64]) -> Md {
        self.module.metadata.node(Node { kind: NodeKind::Di(DiKind::Expression), ints: elements, ..Node::tuple(&[]) })
    }

    /// Sets the fields that are not simply one column of the record.
    #[inline]
    pub(super) fn upgrade_fields(&mut self, kind: DiKind, header: u64, draft: &mut Draft) -> Result<()> {
        let operands = &self.record.operands;
        match kind {
            DiKind::Subrange if header >> 1 < 2 => {
                let (count, lower) = (operands[1] as i64, unrotate(operands[2]));
                if header >> 1 == 0 {
                    draft.set_operand(Count, self.wrapped_int(count));
                }
                draft.set_operand(LowerBound, self.wrapped_int(lower));
            }
            DiKind::Enumerator if header & 4 == 0 => draft.push_wide(&Int::from_i64(64, unrotate(operands[1]))),
            DiKind::File if draft.int(ChecksumKind) == 0 || draft.operand(Checksum).is_none() => {
                draft.set(ChecksumKind, 0);
                draft.set_operand(Checksum, None);
            }
            DiKind::GlobalVariableExpression if draft.operand(Expr).is_none() => {
                draft.set_operand(Expr, Some(self.expression(&[])));
            }
            DiKind::Subprogram => {
                let mut flags = draft.int(SpFlags);
                if header & 4 == 0 {
                    let bit = |index: usize, flag: u64| if operands[index] == 0 { 0 } else { flag };
                    flags = operands[11] & 3 | bit(7, LOCAL_TO_UNIT) | bit(8, DEFINITION) | bit(14, OPTIMIZED);
                }
                if draft.int(Flags) & OLD_MAIN_SUBPROGRAM != 0 {
                    draft.set(Flags, draft.int(Flags) & !OLD_MAIN_SUBPROGRAM);
                    flags |= MAIN_SUBPROGRAM;
                }
                draft.set(SpFlags, flags);
                if header & 2 == 0 {
                    draft.set_operand(Unit, None);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The rest of the record, with the operations as they are now.
    pub(super) fn old_expression(&mut self, version: u64) -> Vec<u64> {
        let mut old = self.record.operands[self.cursor..].to_vec();
        let last_three = old.len().checked_sub(3);
        if let Some(piece) = last_three.filter(|&at| version == 0 && old[at] == BIT_PIECE) {
            old[piece] = FRAGMENT;
        }
        if version <= 1 {
            self.old_debug_info.has_extra_derefs = true;
            // A leading `deref` was applied last.
            if old.first() == Some(&DEREF) {
                let end = last_three.filter(|&at| old[at] == FRAGMENT).unwrap_or(old.len());
                old[..end].rotate_left(1);
            }
        }
        let (mut new, mut rest) = (Vec::new(), &old[..]);
        while let Some((&operation, after)) = rest.split_first() {
            let count = match operation {
                CONSTU | MINUS | PLUS => 1,
                FRAGMENT => 2,
                _ => 0,
            };
            let arguments;
            (arguments, rest) = after.split_at(count.min(after.len()));
            match operation {
                PLUS => new.extend([&[PLUS_UCONST], arguments].concat()),
                MINUS => new.extend([&[CONSTU], arguments, &[MINUS]].concat()),
                _ => new.extend([&[operation], arguments].concat()),
            }
        }
        new
    }

    /// What the record's operand at `index` names, if that is no column of today's.
    fn old_operand(&mut self, index: usize) -> Result<Option<Md>> {
        self.cursor = index;
        self.nullable()
    }

    fn with_expression(&mut self, variable: Md, expression: Option<Md>) -> Md {
        let operands = [Some(variable), expression.or_else(|| Some(self.expression(&[])))];
        let kind = NodeKind::Di(DiKind::GlobalVariableExpression);
        self.module.metadata.node(Node { kind, distinct: true, ..Node::tuple(&operands) })
    }

    /// Before LLVM 4 a variable named its global, its constant value or its expression.
    pub(super) fn old_global_variable(&mut self, node: Node) -> Result<()> {
        self.old_debug_info.has_bare_variables = true;
        let named = self.old_operand(9)?;
        let value = named.and_then(|md| self.module.metadata.as_value(md));
        let constant = value.and_then(|value| self.module.as_int(value)?.to_u64());
        let expression = constant.map(|constant| self.expression(&[CONSTU, constant, STACK_VALUE]));
        if let Some(expression) = expression.or(named.filter(|_| value.is_none())) {
            let operands = [Some(self.module.metadata.node(node)), Some(expression)];
            let kind = NodeKind::Di(DiKind::GlobalVariableExpression);
            self.define_node(Node { kind, distinct: true, ..Node::tuple(&operands) });
            return Ok(());
        }
        let variable = self.define_node(node);
        if let Some(global) = value.and_then(ir::Value::as_global).filter(|&it| self.module[it].as_variable().is_some())
        {
            let node = self.with_expression(variable, None);
            self.module[global].attach(Attachment { kind: MdKind::DBG, node });
        }
        Ok(())
    }

    #[inline]
    pub(super) fn note_old_links(&mut self, kind: DiKind, header: u64, md: Md, draft: &Draft) -> Result<()> {
        match kind {
            DiKind::CompileUnit => {
                let list = self.old_operand(11)?;
                self.old_debug_info.listed_subprograms.extend(list.map(|list| (md, list)));
            }
            DiKind::Subprogram if header & 6 == 0 && self.record.operands.len() > 18 => {
                let function = self.old_operand(15)?.and_then(|md| self.module.metadata.as_value(md)?.as_global());
                self.old_debug_info.functions.extend(function.map(|function| (function, md)));
            }
            DiKind::SubroutineType if header < 2 => self.old_debug_info.subroutine_types.push(md),
            DiKind::CompositeType if header & 2 == 0 => {
                if let Some(identifier) = draft.operand(Identifier) {
                    let is_definition = draft.int(Flags) & FORWARD_DECLARATION == 0;
                    let known = self.old_debug_info.types.entry(identifier).or_insert((md, is_definition));
                    if is_definition && !known.1 {
                        *known = (md, true);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Changes nodes in place, so they must be uniqued afterwards.
    pub(super) fn upgrade_old_debug_info(&mut self) {
        let m = &mut self.module;
        for (unit, subprograms) in std::mem::take(&mut self.old_debug_info.listed_subprograms) {
            for subprogram in m.metadata.operands(subprograms).to_vec().into_iter().flatten() {
                if let Some(slot) = slot(m, subprogram, Unit) {
                    m.metadata.set_operand(subprogram, slot, Some(unit));
                }
            }
        }
        for (function, node) in std::mem::take(&mut self.old_debug_info.functions) {
            if m[function].as_function().is_some() && !m[function].is_declaration() {
                m[function].attachments.retain(|attachment| attachment.kind != MdKind::DBG);
                m[function].attach(Attachment { kind: MdKind::DBG, node });
            }
        }
        if !self.old_debug_info.types.is_empty() {
            self.resolve_type_names();
        }
        if self.old_debug_info.has_bare_variables {
            self.give_variables_expressions();
        }
    }

    fn resolve_type_names(&mut self) {
        let (m, pending) = (&mut self.module, &self.old_debug_info);
        let resolve = |name: Option<Md>| pending.types.get(&name?).map(|known| known.0);
        for md in m.metadata.iter() {
            for key in [Scope, BaseType, ExtraData, VtableHolder, ContainingType, Type, Entity] {
                if let Some((slot, ty)) = slot(m, md, key).zip(resolve(field(m, md, key))) {
                    m.metadata.set_operand(md, slot, Some(ty));
                }
            }
        }
        for &md in &pending.subroutine_types {
            let names = list(m, md, Types);
            let types: Vec<Option<Md>> = names.iter().map(|&name| resolve(name).or(name)).collect();
            if let Some(slot) = slot(m, md, Types).filter(|_| types != names) {
                let types = m.metadata.node(Node::tuple(&types));
                m.metadata.set_operand(md, slot, Some(types));
            }
        }
    }

    fn give_variables_expressions(&mut self) {
        let is_bare = |m: &ir::Module, md| kind(m, md) == Some(DiKind::GlobalVariable);
        let units = self.module.find_named_metadata(b"llvm.dbg.cu").map(|units| units.nodes.clone());
        for unit in units.unwrap_or_default() {
            let Some(variables) = field(&self.module, unit, Globals) else { continue };
            for (index, variable) in list(&self.module, unit, Globals).into_iter().enumerate() {
                if let Some(variable) = variable.filter(|&variable| is_bare(&self.module, variable)) {
                    let whole = self.with_expression(variable, None);
                    self.module.metadata.set_operand(variables, index, Some(whole));
                }
            }
        }
        for global in self.module.variables.clone() {
            for index in 0..self.module[global].attachments.len() {
                let Attachment { kind, node } = self.module[global].attachments[index];
                if kind == MdKind::DBG && is_bare(&self.module, node) {
                    self.module[global].attachments[index].node = self.with_expression(node, None);
                }
            }
        }
    }

    /// To be called once the calls of `dbg.declare` have become records.
    pub(super) fn drop_extra_derefs(&mut self) {
        if !self.old_debug_info.has_extra_derefs {
            return;
        }
        for record in self.module.records.keys() {
            let (m, data) = (&self.module, &self.module[record]);
            let (RecordKind::Declare, &[address, _, expression]) = (data.kind, data.args()) else { continue };
            let is_argument = m.metadata.as_value(address).is_some_and(|address| address.as_arg().is_some());
            if let Some([DEREF, rest @ ..]) =
                m.metadata.as_node(expression).map(|node| node.ints).filter(|_| is_argument)
            {
                let rest = rest.to_vec();
                self.module[record].args_mut()[2] = self.expression(&rest);
            }
        }
    }
}
