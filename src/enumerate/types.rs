//! Type IDs, in post-order. Only a named struct can be referred to before its ID, which is how
//! cycles are cut.
//!
//! A type's record names its parts by their IDs, so `[4 x i32]` comes after `i32`. A named struct
//! is marked as open while its fields are numbered; a field that leads back to it finds the mark
//! and goes no further.

use cranelift_entity::SecondaryMap;

use super::{Action, Cause, Enumerator, Event};
use crate::ir::{Const, Constant, Module, Op, Type, TypeData, Value};
use crate::trace::Observer;
use crate::uselist::OperandCursor;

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

/// A type whose parts are being numbered.
struct OpenType<Parts> {
    ty: Type,
    cause: Cause,
    parts: Parts,
}

impl TypeTable {
    pub(super) fn new(module: &Module) -> Self {
        TypeTable {
            list: Vec::new(),
            ids: vec![UNSEEN; module.types.iter().count()],
            scanned: SecondaryMap::new(),
        }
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
        let open = |table: &mut TypeTable, ty: Type, cause| {
            if matches!(module[ty], TypeData::Named { .. }) {
                table.ids[ty.index()] = OPEN;
            }
            OpenType { ty, cause, parts: module.types.subtypes(ty) }
        };
        let mut stack = vec![open(&mut self.types, ty, cause)];
        while let Some(top) = stack.last_mut() {
            let (ty, cause) = (top.ty, top.cause);
            if let Some(part) = top.parts.find(|&part| self.type_id(part) == UNSEEN) {
                stack.push(open(&mut self.types, part, Cause::Subtype(ty)));
                continue;
            }
            stack.pop();
            // A typed pointer to a recursive struct is met again inside the struct, and gets its ID
            // there.
            if self.type_id(ty) >= OPEN {
                self.types.ids[ty.index()] = self.types.list.len() as u32;
                self.types.list.push(ty);
                self.emit(Action::Type(ty), cause);
            }
        }
    }

    /// The type table is written before any function, so it must hold the types of their constants'
    /// parts too.
    #[inline]
    pub(super) fn add_operand_types(&mut self, operand: Value) {
        self.add_type_of(operand);
        if operand.as_const().is_some() && !self.module.operands(operand).is_empty() {
            self.add_part_types(operand);
        }
    }

    fn add_part_types(&mut self, constant: Value) {
        if !self.start_scan(constant) {
            return;
        }
        let mut stack = smallvec::SmallVec::<[OperandCursor; 8]>::new();
        stack.push(OperandCursor::new(constant));
        while let Some(top) = stack.last_mut() {
            let Some(part) = top.next(self.module) else {
                self.add_source_type(top.user);
                stack.pop();
                continue;
            };
            if part.as_block().is_none() {
                self.add_type_of(part);
                if self.start_scan(part) {
                    stack.push(OperandCursor::new(part));
                }
            }
        }
    }

    /// Gives whether the value is a constant whose parts have yet to be looked at.
    fn start_scan(&mut self, value: Value) -> bool {
        let Some(constant) = value.as_const() else { return false };
        let was_scanned = std::mem::replace(&mut self.types.scanned[constant], true);
        !was_scanned && !self.has_id(value)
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
