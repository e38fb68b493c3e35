//! The things that a user can select, and their opaque form on the page.

use super::Document;
use crate::ir::{self, Arg, Block, Comdat, Const, Global, Inst, Md, Span, Type, Value, ValueKind};
use crate::protocol::Subject;

/// Make one with `into()`, which keeps metadata out of `Value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Entity {
    /// An instruction, argument, block, global or constant.
    Value(Value),
    Edge(Block, Block),
    Type(Type),
    Metadata(Md),
    Comdat(Comdat),
    DebugRecord(ir::Record),
    /// An entry of the bitcode view, as that view counts them.
    Record(u32),
}

impl From<Value> for Entity {
    fn from(value: Value) -> Entity {
        value.as_metadata().map_or(Entity::Value(value), Entity::Metadata)
    }
}

macro_rules! entities {
    ($($handle:ty => $variant:ident),*) => {$(
        impl From<$handle> for Entity {
            fn from(handle: $handle) -> Entity {
                Entity::$variant(handle.into())
            }
        }
    )*};
}
entities!(Inst => Value, Arg => Value, Block => Value, Global => Value, Const => Value);
entities!(Type => Type, Md => Metadata, Comdat => Comdat, ir::Record => DebugRecord);

impl Entity {
    pub fn value(self) -> Option<Value> {
        if let Entity::Value(value) = self { Some(value) } else { None }
    }
}

impl From<Entity> for Subject {
    fn from(entity: Entity) -> Subject {
        let (tag, first, second) = match entity {
            Entity::Value(value) => match value.kind() {
                ValueKind::Inst(inst) => (0, inst.index(), 0),
                ValueKind::Arg(arg) => (1, arg.index(), 0),
                ValueKind::Block(block) => (2, block.index(), 0),
                ValueKind::Global(global) => (3, global.index(), 0),
                ValueKind::Const(constant) => (4, constant.index(), 0),
                ValueKind::Md(md) => (7, md.index(), 0),
                ValueKind::Forward(_) => (u8::MAX, 0, 0),
            },
            Entity::Edge(from, to) => (5, from.index(), to.index()),
            Entity::Type(ty) => (6, ty.index(), 0),
            Entity::Metadata(md) => (7, md.index(), 0),
            Entity::Comdat(comdat) => (8, comdat.index(), 0),
            Entity::DebugRecord(record) => (9, record.index(), 0),
            Entity::Record(record) => (10, record as usize, 0),
        };
        Subject(tag, first as u32, second as u32)
    }
}

impl Document {
    /// The entity behind a subject. One that is left over from another input may be gone.
    pub(crate) fn entity(&self, Subject(tag, first, second): Subject) -> Option<Entity> {
        let module = &self.module;
        let (index, other) = (first as usize, second as usize);
        let (entity, count): (Entity, usize) = match tag {
            0 => (Inst::new(index).into(), module.insts.len()),
            1 => (Arg::new(index).into(), module.args.len()),
            2 => (Block::new(index).into(), module.blocks.len()),
            3 => (Global::new(index).into(), module.globals.len()),
            4 => (Const::new(index).into(), module.constant_count()),
            5 if other < module.blocks.len() => {
                (Entity::Edge(Block::new(index), Block::new(other)), module.blocks.len())
            }
            6 => (Type::new(index).into(), module.types.iter().count()),
            7 => (Md::new(index).into(), module.metadata.iter().len()),
            8 => (Comdat::new(index).into(), module.comdats.len()),
            9 => (ir::Record::new(index).into(), module.records.len()),
            10 => (Entity::Record(first), usize::MAX),
            _ => return None,
        };
        Some(entity).filter(|&entity| index < count && self.is_in_module(entity))
    }

    /// The arenas also hold what loading has removed.
    fn is_in_module(&self, entity: Entity) -> bool {
        match entity {
            Entity::Value(value) => match value.kind() {
                ValueKind::Inst(inst) => self.module[inst].block.is_some(),
                ValueKind::Global(global) => !matches!(self.module[global].kind, ir::GlobalKind::Undefined),
                _ => true,
            },
            Entity::Edge(from, to) => self.module.block_successors(from).any(|successor| successor == to),
            _ => true,
        }
    }

    /// Where an entity is defined. An edge is at the branch that makes it.
    pub(crate) fn span(&self, entity: impl Into<Entity>) -> Span {
        let module = &self.module;
        match entity.into() {
            Entity::Value(value) => module.span_of(value),
            Entity::Edge(from, _) => module.last_inst(from).map_or(Span::NONE, |branch| module[branch].span),
            Entity::Type(ty) => module.types.span(ty),
            Entity::Metadata(md) => module.metadata.span(md),
            Entity::Comdat(comdat) => module[comdat].span,
            Entity::DebugRecord(record) => module[record].span,
            Entity::Record(_) => Span::NONE,
        }
    }

    /// The function that a local entity belongs to.
    pub(crate) fn scope_of(&self, entity: Entity) -> Option<Global> {
        match entity {
            Entity::Value(value) => self.module.function_of(value),
            Entity::Edge(from, _) => Some(self.module[from].function),
            _ => None,
        }
    }

    /// The same, but a defined function belongs to itself.
    pub(crate) fn function_of(&self, entity: Entity) -> Option<Global> {
        self.scope_of(entity).or_else(|| entity.value()?.as_global().filter(|&global| self.is_defined(global)))
    }

    /// Whether a global is a function with a body.
    pub(crate) fn is_defined(&self, global: Global) -> bool {
        self.module[global].as_function().is_some_and(|function| !function.blocks.is_empty())
    }

    pub(crate) fn function_by_id(&self, id: u32) -> Option<Global> {
        let global = Global::new(id as usize);
        Some(global).filter(|_| global.index() < self.module.globals.len() && self.is_defined(global))
    }
}
