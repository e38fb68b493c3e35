//! Type IDs, in post-order. Only a named struct can be referred to before its ID, which is how cycles are cut.

use cranelift_entity::SecondaryMap;

use super::{Action, Cause, Enumerator, Event};
use crate::ir::{Const, Constant, Module, Op, Type, TypeData, Value};
use crate::trace::Observer;
use crate::uselist::written_operand;

const UNSEEN: u32 = u32::MAX;
/// A named struct whose fields are being numbered.
const OPEN: u32 = u32::MAX - 1;

#[derive(Clone)]
pub(super) struct TypeTable {
    list: Vec<Type>,
    ids: Vec<u32>,
    /// The constants whose types, with those of all their parts, have IDs.
    scanned: SecondaryMap<Const, bool>,
}

impl TypeTable {
    pub(super) fn new(module: &Module) -> Self {
        TypeTable { list: Vec::new(), ids: vec![UNSEEN; module.types.iter().count()], scanned: SecondaryMap::new() }
    }
}

impl<O: Observer<Event>> Enumerator<'_, O> {
    /// In the order of their IDs.
    pub(crate) fn types(&self) -> &[Type] {
        &self.types.list
    }

    #[inline]
    pub(crate) fn type_id(&self, ty: Type) -> u32 {
        self.types.ids[ty.index()]
    }

    #[inline]
    pub(super) fn add_type(&mut self, ty: Type, cause: Cause) {
        if self.type_id(ty) == UNSEEN {
            self.add_new_type(ty, cause);
        }
    }

    #[inline]
    pub(super) fn add_type_of(&mut self, value: Value) {
        self.add_type(self.module.type_of(value), Cause::TypeOf(value));
    }

    #[cold]
    fn add_new_type(&mut self, ty: Type, cause: Cause) {
        let module = self.module;
        let mut stack = Vec::new();
        let mut next = Some((ty, cause));
        loop {
            if let Some((ty, cause)) = next {
                if matches!(module[ty], TypeData::Named { .. }) {
                    self.types.ids[ty.index()] = OPEN;
                }
                stack.push((ty, cause, module.types.subtypes(ty)));
            }
            let Some(&mut (ty, cause, ref mut parts)) = stack.last_mut() else { return };
            next = parts.find(|&part| self.type_id(part) == UNSEEN).map(|part| (part, Cause::Subtype(ty)));
            if next.is_none() {
                stack.pop();
                // A typed pointer to a recursive struct is met again inside the struct, and gets its ID there.
                if self.type_id(ty) >= OPEN {
                    self.types.ids[ty.index()] = self.types.list.len() as u32;
                    self.types.list.push(ty);
                    self.emit(Action::Type(ty), cause);
                }
            }
        }
    }

    /// The type table is written before any function, so it must hold the types of their constants' parts too.
    #[inline]
    pub(super) fn add_operand_types(&mut self, operand: Value) {
        self.add_type_of(operand);
        if operand.as_const().is_some() && !self.module.operands(operand).is_empty() {
            self.add_part_types(operand);
        }
    }

    fn add_part_types(&mut self, constant: Value) {
        let mut stack = smallvec::SmallVec::<[(Value, usize); 8]>::new();
        stack.extend(self.start_scan(constant));
        while let Some(&mut (constant, ref mut done)) = stack.last_mut() {
            let part = written_operand(self.module, constant, *done);
            *done += 1;
            match part {
                Some(part) if part.as_block().is_some() => {}
                Some(part) => {
                    self.add_type_of(part);
                    stack.extend(self.start_scan(part));
                }
                None => {
                    stack.pop();
                    self.add_source_type(constant);
                }
            }
        }
    }

    fn start_scan(&mut self, value: Value) -> Option<(Value, usize)> {
        let scanned = std::mem::replace(&mut self.types.scanned[value.as_const()?], true);
        (!scanned && !self.has_id(value)).then_some((value, 0))
    }

    pub(super) fn add_source_type(&mut self, constant: Value) {
        if let Some(Constant::Expr(expr)) = self.module.constant(constant)
            && let Op::Gep { source } = expr.op
            && self.profile.named_types
        {
            self.add_type(source, Cause::NamedBy(constant));
        }
    }
}
