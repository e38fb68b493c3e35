//! Attribute groups. They are usually defined last, so their uses are collected and filled in at the end.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Parsed, Parser, Token, ensure};
use crate::ir::attributes::{AttrKind, AttrSlot};
use crate::ir::{Align, AttrList, AttrSet, Global, GlobalKind, Span, Value, ValueKind};

/// Each `#N` of one function, call or variable.
pub(super) type GroupUses = SmallVec<[(u32, Span); 2]>;

impl Parser<'_> {
    /// `attributes #7 = { … }`
    pub(super) fn group_definition(&mut self) -> Parsed<()> {
        let start = self.span;
        self.bump();
        let number = self.sigil_number(Token::Group)?;
        self.expect(Token::Equal)?;
        self.expect(Token::LBrace)?;
        let attrs = self.group_attrs()?;
        self.expect(Token::RBrace)?;
        let attrs = self.merged(self.groups.get(&number).copied().unwrap_or_default(), attrs);
        self.groups.insert(number, attrs);
        ensure(!attrs.is_empty(), self.since(start), "an attribute group cannot be empty")
    }

    #[inline]
    pub(super) fn use_groups(&mut self, user: Value, groups: GroupUses) {
        self.group_uses.extend(groups.into_iter().map(|(number, span)| (user, number, span)));
    }

    /// Adds each group to its users. Returns the uses of groups that are not defined, which LLVM ignores.
    pub(super) fn apply_groups(&mut self) -> Vec<Span> {
        let (mut missing, mut known) = (Vec::new(), FxHashMap::default());
        for (user, number, span) in std::mem::take(&mut self.group_uses) {
            let Some(&group) = self.groups.get(&number) else {
                missing.push(span);
                continue;
            };
            if let Some(&mut list) = self.list_of(user) {
                let merged = *known.entry((list, group)).or_insert_with(|| {
                    let set = self.merged(self.module.attributes.function(list), group);
                    self.module.attributes.replaced(list, AttrSlot::Function, set)
                });
                self.list_of(user).into_iter().for_each(|list| *list = merged);
                user.as_global().into_iter().for_each(|function| self.take_alignment_attribute(function));
            } else if let Some(global) = user.as_global()
                && let Some(own) = self.module[global].as_variable().map(|variable| variable.attrs)
                && let merged = self.merged(own, group)
                && let GlobalKind::Variable(variable) = &mut self.module[global].kind
            {
                variable.attrs = merged;
            }
        }
        missing
    }

    /// A function's `align` may stand among its attributes, but it is not one.
    pub(super) fn take_alignment_attribute(&mut self, function: Global) {
        let (list, store) = (self.module.function(function).attrs, &mut self.module.attributes);
        if let Some(bytes) = store.int(store.function(list), AttrKind::Align) {
            self.module.function_mut(function).attrs = store.list_without(list, AttrSlot::Function, &[AttrKind::Align]);
            self.module[function].symbol.align = Align::from_bytes(bytes);
        }
    }

    fn list_of(&mut self, user: Value) -> Option<&mut AttrList> {
        match user.kind() {
            ValueKind::Inst(inst) => self.module[inst].op.call_mut().map(|call| &mut call.attrs),
            ValueKind::Global(global) => match &mut self.module[global].kind {
                GlobalKind::Function(function) => Some(&mut function.attrs),
                _ => None,
            },
            _ => None,
        }
    }

    /// Where both have an attribute of one kind, `later` wins.
    fn merged(&mut self, earlier: AttrSet, later: AttrSet) -> AttrSet {
        if earlier.is_empty() {
            return later;
        }
        let store = &mut self.module.attributes;
        store.intern_set(&mut [&store[earlier], &store[later]].concat(), &self.module.strings)
    }
}
