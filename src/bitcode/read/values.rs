//! The table of values, and the operands that refer to it.

use rustc_hash::FxHashMap;

use super::constants::Recipe;
use super::{Reader, Result};
use crate::bitcode::packing::unpack_signed;
use crate::bitcode::schema::use_lists;
use crate::ir::{Block, Global, Type, Value, limits};

/// How many parts a type or constant may have when it is written out.
const MAX_PARTS: u32 = 1 << 24;

#[derive(Default)]
pub struct Values {
    /// `None` for a constant with operands until its first use, since that is when it joins their use-lists. Without a
    /// recipe, `None` stands in for a value whose record could not be read.
    pub table: Vec<Option<Value>>,
    pub recipes: FxHashMap<u32, Recipe>,
    /// Some recipe is of an expression that is no longer a constant.
    pub has_removed: bool,
    pub extents: FxHashMap<Value, Extent>,
    /// Placeholders for the IDs that were used before their definition.
    pub forward: FxHashMap<u32, Value>,
    /// The blocks that constants name in functions that are yet to be read, by position.
    pub addressed_blocks: FxHashMap<Global, FxHashMap<u32, Block>>,
}

impl Values {
    #[inline]
    pub fn len(&self) -> u32 {
        self.table.len() as u32
    }
}

/// The size of a type or constant as a tree. Shared parts let a few records describe an enormous one.
#[derive(Clone, Copy)]
pub struct Extent {
    pub depth: u32,
    pub size: u32,
}

impl Extent {
    pub const LEAF: Extent = Extent { depth: 1, size: 1 };
}

impl Reader<'_> {
    pub(super) fn enclose(&self, parts: impl Iterator<Item = Extent>) -> Result<Extent> {
        let whole = parts.fold(Extent::LEAF, |whole, part| Extent {
            depth: whole.depth.max(part.depth + 1),
            size: whole.size.saturating_add(part.size),
        });
        if whole.depth > limits::NESTING {
            return self.refuse(limits::too_deep());
        }
        if whole.size > MAX_PARTS {
            return self.unsupported(format_args!("a type or constant of more than {MAX_PARTS} parts"));
        }
        Ok(whole)
    }

    #[inline]
    pub(super) fn define_value(&mut self, value: Value) -> Result<()> {
        let id = self.values.len();
        self.values.table.push(Some(value));
        if !self.values.forward.is_empty()
            && let Some(placeholder) = self.values.forward.remove(&id)
        {
            let (used, defined) = (self.module.type_of(placeholder), self.module.type_of(value));
            if used != defined {
                let (used, defined) = (self.type_text(used), self.type_text(defined));
                let error =
                    self.expected(format_args!("a result of type {used}, as value {id} was used, found {defined}"));
                return error.or_else(|error| self.survive(error));
            }
            self.module.replace_all_uses(placeholder, value);
        }
        Ok(())
    }

    /// The value with an ID, which may be yet to come, and which must have the type `ty`.
    #[inline]
    pub(super) fn value_with_id(&mut self, id: u32, ty: Type) -> Result<Value> {
        let value = match ty {
            Type::METADATA => return self.metadata_argument(id).map(Value::from),
            _ if id < self.values.len() => self.build(id)?,
            _ if ty == Type::LABEL || self.body.function.is_none() => {
                return self.wrong(format_args!("one of the {} values so far", self.values.len()));
            }
            _ => *self.values.forward.entry(id).or_insert_with(|| self.module.add_forward(ty)),
        };
        let found = self.module.type_of(value);
        if found != ty {
            let (ty, found, index) = (self.type_text(ty), self.type_text(found), self.cursor - 1);
            return self.expected(format_args!("a value of type {ty} as operand {index}, but value {id} is {found}"));
        }
        Ok(value)
    }

    /// The distance back wraps round at 32 bits for a forward reference.
    #[inline]
    pub(super) fn relative_id(&mut self) -> Result<u32> {
        let operand = self.next("a value")? as u32;
        Ok(if self.version == 0 { operand } else { self.values.len().wrapping_sub(operand) })
    }

    #[inline]
    pub(super) fn relative(&mut self, ty: Type) -> Result<Value> {
        let id = self.relative_id()?;
        self.value_with_id(id, ty)
    }

    /// A relative value whose type follows only if it is a forward reference.
    #[inline]
    pub(super) fn typed(&mut self) -> Result<Value> {
        let id = self.relative_id()?;
        if id < self.values.len() {
            if self.pointees.is_active {
                self.pointees.typed.push(self.pointees.of_value(id));
            }
            return self.build(id);
        }
        if self.remaining() == 0 {
            return self.wrong(format_args!("a distance from 1 to {}, or else a type after it,", self.values.len()));
        }
        let ty = self.value_type()?;
        self.pointees.typed.extend(self.pointees.named.pop());
        self.value_with_id(id, ty)
    }

    pub(super) fn incoming(&mut self, ty: Type) -> Result<Value> {
        if self.version == 0 {
            return self.relative(ty);
        }
        let distance = unpack_signed(self.next("an incoming value")?);
        self.value_with_id(self.values.len().wrapping_sub(distance as u32), ty)
    }

    pub(super) fn absolute(&mut self, ty: Type) -> Result<Value> {
        let id = self.number("a value ID")?;
        self.value_with_id(id, ty)
    }

    /// A value that has been defined, by its ID. It is `None` for a constant that nothing has used.
    pub(super) fn known(&mut self) -> Result<Option<Value>> {
        self.item(|reader| &reader.values.table, "a value ID")
    }

    #[inline]
    pub(super) fn block(&mut self) -> Result<Block> {
        self.item(|reader| &reader.body.blocks, "a block ID")
    }

    pub(super) fn use_list(&mut self) -> Result<()> {
        if !matches!(self.record.code, use_lists::BB | use_lists::DEFAULT) {
            return self.skip_record();
        }
        self.require(self.remaining() >= 3, "at least two indices and an ID")?;
        let indices = self.take(self.remaining() as u64 - 1, "indices")?;
        let positions: Vec<u32> = indices.iter().map(|&index| index as u32).collect();
        let value = if self.record.code == use_lists::BB { Some(self.block()?.into()) } else { self.known()? };
        // Like LLVM, we pass over a shuffle that does not fit: an upgrade may have changed the uses.
        if let Some(value) = value {
            self.module.shuffle_uses(value, &positions);
        }
        Ok(())
    }
}
