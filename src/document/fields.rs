//! What a load reads, in the words of the source: `config.buckets`, `state->window`.
//!
//! The address is taken apart into a variable and a constant offset, and the variable's type in the debug info says
//! which member lies there.

use std::cell::RefCell;

use super::Document;
use super::origin::{fields, operand, string};
use super::variables::Variable;
use crate::ir::debug_info::{DiField, Fields};
use crate::ir::{Constant, Inst, Md, Module, Op, Type, Value};

/// How many offsets, loads, members and type names are looked through.
const MAX_DEPTH: u32 = 16;

const DW_TAG_POINTER_TYPE: u64 = 0x0f;
const DW_TAG_ARRAY_TYPE: u64 = 0x01;
const DW_TAG_MEMBER: u64 = 0x0d;
const DW_TAG_INHERITANCE: u64 = 0x1c;
/// A pointer, and both kinds of reference.
const POINTER_TAGS: [u64; 3] = [DW_TAG_POINTER_TYPE, 0x10, 0x42];
/// `typedef`, `const`, `volatile`, `restrict` and `_Atomic`.
const ALIAS_TAGS: [u64; 5] = [0x16, 0x26, 0x35, 0x37, 0x47];

/// A place in memory that has a name.
pub(super) struct Named {
    pub name: String,
    ty: Md,
    /// If the name is that of a pointer to it, how the source goes on to a member: `->` or `.`.
    access: Option<&'static str>,
}

impl Document {
    /// `None` unless the debug info names a member or a variable there.
    pub(crate) fn loaded_field(&self, load: Inst) -> Option<String> {
        let named = self.place_at(self.module.operands(load)[0], MAX_DEPTH)?;
        Some(if named.access.is_some() { format!("*{}", named.name) } else { named.name })
    }

    fn place_at(&self, mut pointer: Value, depth: u32) -> Option<Named> {
        let (module, mut offset) = (&self.module, 0_u64);
        for _ in 0..depth {
            let op = match module.constant(pointer) {
                Some(Constant::Expr(expr)) => Some(expr.op),
                _ => pointer.as_inst().map(|inst| module[inst].op),
            };
            let variable = self.variable(pointer).filter(|_| offset == 0 || !matches!(op, Some(Op::Gep { .. })));
            let whole = match (variable, op) {
                (Some(variable), _) => {
                    let named = self.named(variable)?;
                    let is_address = pointer.as_global().is_some() || matches!(op, Some(Op::Alloca { .. }));
                    if is_address { named } else { self.pointee(named)? }
                }
                (_, Some(Op::Gep { source })) => {
                    offset = offset.checked_add(self.offset(source, &module.operands(pointer)[1..])?)?;
                    pointer = module.operands(pointer)[0];
                    continue;
                }
                (_, Some(Op::Load(_))) => self.pointee(self.place_at(module.operands(pointer)[0], depth / 2)?)?,
                _ => return None,
            };
            return self.member(whole, offset.checked_mul(8)?);
        }
        None
    }

    /// A variable, or the member that is just its fragment.
    pub(super) fn named(&self, variable: Variable) -> Option<Named> {
        let name = string(&self.module, variable.node, DiField::Name)?;
        let whole = Named { name, ty: operand(&self.module, variable.node, DiField::Type)?, access: None };
        let Some((bit, size)) = variable.fragment else { return Some(whole) };
        let member = self.member(whole, bit)?;
        (self.number(self.without_aliases(member.ty)?, DiField::Size) == size).then_some(member)
    }

    fn pointee(&self, pointer: Named) -> Option<Named> {
        let ty = self.without_aliases(pointer.ty).filter(|&ty| POINTER_TAGS.contains(&self.tag(ty)))?;
        let name = if pointer.access.is_some() { format!("(*{})", pointer.name) } else { pointer.name };
        // Rust names its pointer types, like `&Ring`.
        let is_c_pointer = self.tag(ty) == DW_TAG_POINTER_TYPE && string(&self.module, ty, DiField::Name).is_none();
        let access = Some(if is_c_pointer { "->" } else { "." });
        Some(Named { name, ty: operand(&self.module, ty, DiField::BaseType)?, access })
    }

    /// The innermost member of `whole` that starts at a bit.
    fn member(&self, mut whole: Named, mut bit: u64) -> Option<Named> {
        let module = &self.module;
        for _ in 0..MAX_DEPTH {
            let ty = self.without_aliases(whole.ty)?;
            if self.tag(ty) == DW_TAG_ARRAY_TYPE {
                let element = operand(module, ty, DiField::BaseType)?;
                bit = bit.checked_rem(self.number(self.without_aliases(element)?, DiField::Size))?;
                whole = Named { name: format!("{}[…]", whole.name), ty: element, access: None };
                continue;
            }
            let Some(elements) = operand(module, ty, DiField::Elements) else { break };
            let mut members = module.metadata.operands(elements).iter().flatten().copied();
            let holds = |&member: &Md| self.holds(member, bit);
            // The members of a union, or bit-fields, leave it open which one is meant.
            let Some(member) = members.find(holds).filter(|_| !members.any(|other| holds(&other))) else {
                return Some(whole);
            };
            bit -= self.number(member, DiField::Offset);
            whole.ty = operand(module, member, DiField::BaseType)?;
            if let Some(name) = string(module, member, DiField::Name) {
                let dot = whole.access.take().unwrap_or(".");
                whole.name = format!("{}{dot}{name}", whole.name);
            }
        }
        (bit == 0).then_some(whole)
    }

    /// Whether an element of a composite type is a member that has this bit in it.
    fn holds(&self, member: Md, bit: u64) -> bool {
        let Some(own) = fields(&self.module, member) else { return false };
        let Some(within) = bit.checked_sub(self.number_of(own, DiField::Offset)) else { return false };
        let size = match self.number_of(own, DiField::Size) {
            0 => {
                let ty = own.operand(DiField::BaseType).and_then(|ty| self.without_aliases(ty));
                ty.map_or(0, |ty| self.number(ty, DiField::Size))
            }
            size => size,
        };
        within < size && [DW_TAG_MEMBER, DW_TAG_INHERITANCE].contains(&own.int(DiField::Tag))
    }

    fn tag(&self, md: Md) -> u64 {
        fields(&self.module, md).map_or(0, |fields| fields.int(DiField::Tag))
    }

    /// A size or an offset, which may be a wrapped constant.
    fn number(&self, md: Md, key: DiField) -> u64 {
        fields(&self.module, md).map_or(0, |fields| self.number_of(fields, key))
    }

    fn number_of(&self, fields: Fields, key: DiField) -> u64 {
        let module = &self.module;
        let wrapped = fields.operand(key).and_then(|it| module.as_int(module.metadata.as_value(it)?)?.to_u64());
        wrapped.unwrap_or_else(|| fields.int(key))
    }

    fn without_aliases(&self, ty: Md) -> Option<Md> {
        let chain = std::iter::successors(Some(ty), |&ty| operand(&self.module, ty, DiField::BaseType));
        chain.take(MAX_DEPTH as usize).find(|&ty| !ALIAS_TAGS.contains(&self.tag(ty)))
    }

    /// The bytes that a `getelementptr` adds. An unknown index into an array counts as 0, since all elements are alike.
    fn offset(&self, source: Type, indices: &[Value]) -> Option<u64> {
        let module = &self.module;
        let layouts = self.layouts.get_or_init(|| {
            // Laying out a type changes its module, and needs nothing of it but this.
            let mut bare = Module::new(module.dialect);
            (bare.types, bare.layout) = (module.types.clone(), module.layout.clone());
            RefCell::new(bare)
        });
        let mut bare = layouts.borrow_mut();
        let constant = |index: Value| module.as_int(index).and_then(|int| int.to_u64());
        let (&first, rest) = indices.split_first()?;
        let (mut ty, mut offset) = (source, constant(first)?.checked_mul(bare.type_layout(source)?.alloc_size())?);
        for &index in rest {
            let position = constant(index).unwrap_or(0);
            let member = module.types.member(ty, if module.types.is_struct(ty) { position } else { 0 })?;
            let step = match module.types.is_struct(ty) {
                true => *bare.field_offsets(ty)?.get(position as usize)?,
                false => position.checked_mul(bare.type_layout(member)?.alloc_size())?,
            };
            (ty, offset) = (member, offset.checked_add(step)?);
        }
        Some(offset)
    }
}
