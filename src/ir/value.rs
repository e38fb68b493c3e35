//! A value is anything that can be an operand: a kind and an index, packed into 32 bits.

use std::num::NonZeroU32;

use super::{Arg, Block, Const, Global, Inst, Md, Module, Span, Str, Type};

entity! {
    /// Stands for a local value that is used before its definition. None is left once a module is loaded.
    Forward
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(NonZeroU32);

const TAG_BITS: u32 = 3;

macro_rules! value_kinds {
    ($($tag:literal $kind:ident $getter:ident,)*) => {
        /// A [`Value`], unpacked. `Md` is metadata as the argument of a call.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ValueKind { $($kind($kind),)* }

        impl Value {
            #[inline(always)]
            pub fn kind(self) -> ValueKind {
                match self.tag() {
                    $($tag => ValueKind::$kind($kind::new(self.index())),)*
                    _ => unreachable!("every value is made with a known tag"),
                }
            }

            $(#[inline]
            pub fn $getter(self) -> Option<$kind> {
                (self.tag() == $tag).then(|| $kind::new(self.index()))
            })*
        }

        $(impl From<$kind> for Value {
            #[inline]
            fn from(handle: $kind) -> Value {
                Value(const { NonZeroU32::new($tag).unwrap() } | (handle.index() as u32) << TAG_BITS)
            }
        })*
    };
}

value_kinds! {
    1 Inst as_inst,
    2 Arg as_arg,
    3 Block as_block,
    4 Global as_global,
    5 Const as_const,
    6 Md as_metadata,
    7 Forward as_forward,
}

impl Value {
    #[inline]
    fn tag(self) -> usize {
        (self.0.get() & ((1 << TAG_BITS) - 1)) as usize
    }

    #[inline]
    fn index(self) -> usize {
        (self.0.get() >> TAG_BITS) as usize
    }

    /// An instruction, an argument or a block.
    #[inline]
    pub fn is_local(self) -> bool {
        self.as_inst().is_some() || self.as_arg().is_some() || self.as_block().is_some()
    }

    /// A global or a [`Const`]: the same in every function.
    #[inline]
    pub fn is_constant(self) -> bool {
        self.as_const().is_some() || self.as_global().is_some()
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.kind().fmt(f)
    }
}

/// A dense side table over all values. A value that was never written reads as the default.
#[derive(Clone, Default)]
pub struct ValueMap<T> {
    by_kind: [Vec<T>; 1 << TAG_BITS],
    default: T,
}

impl<T: Clone + Default> ValueMap<T> {
    /// A table that need not grow for the module's instructions and blocks. If the default is zero, a part that is
    /// never written takes no memory.
    pub fn for_locals(module: &Module) -> Self {
        let mut map = Self { by_kind: Default::default(), default: T::default() };
        map.by_kind[Value::from(Inst::new(0)).tag()] = vec![T::default(); module.insts.len()];
        map.by_kind[Value::from(Block::new(0)).tag()] = vec![T::default(); module.blocks.len()];
        map
    }
}

impl<T> std::ops::Index<Value> for ValueMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, value: Value) -> &T {
        self.by_kind[value.tag()].get(value.index()).unwrap_or(&self.default)
    }
}

impl<T: Clone> std::ops::IndexMut<Value> for ValueMap<T> {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut T {
        let table = &mut self.by_kind[value.tag()];
        if value.index() >= table.len() {
            grow(table, value.index(), &self.default);
        }
        &mut table[value.index()]
    }
}

#[cold]
fn grow<T: Clone>(table: &mut Vec<T>, index: usize, default: &T) {
    table.resize(index + 64 + index.min(4096) / 4, default.clone());
}

impl Module {
    #[inline]
    pub fn type_of(&self, value: impl Into<Value>) -> Type {
        // Most operands are instructions, and a test is cheaper than a jump through a table.
        let value = value.into();
        value.as_inst().map_or_else(|| self.type_by_kind(value), |inst| self[inst].ty)
    }

    fn type_by_kind(&self, value: Value) -> Type {
        match value.kind() {
            ValueKind::Inst(inst) => self[inst].ty,
            ValueKind::Arg(arg) => self[arg].ty,
            ValueKind::Block(_) => Type::LABEL,
            ValueKind::Global(global) => self[global].ty,
            ValueKind::Const(constant) => self[constant].ty,
            ValueKind::Md(_) => Type::METADATA,
            ValueKind::Forward(forward) => self.forwards[forward],
        }
    }

    /// The name without its sigil; `None` for a numbered value.
    pub fn name_of(&self, value: impl Into<Value>) -> Option<Str> {
        match value.into().kind() {
            ValueKind::Inst(inst) => self[inst].name,
            ValueKind::Arg(arg) => self[arg].name,
            ValueKind::Block(block) => self[block].name,
            ValueKind::Global(global) => self[global].name,
            ValueKind::Const(_) | ValueKind::Md(_) | ValueKind::Forward(_) => None,
        }
    }

    /// Where the value is defined.
    pub fn span_of(&self, value: impl Into<Value>) -> Span {
        match value.into().kind() {
            ValueKind::Inst(inst) => self[inst].span,
            ValueKind::Arg(arg) => self[arg].span,
            ValueKind::Block(block) => self[block].span,
            ValueKind::Global(global) => self[global].span,
            ValueKind::Md(md) => self.metadata.span(md),
            ValueKind::Const(_) | ValueKind::Forward(_) => Span::NONE,
        }
    }

    /// The function that an instruction, argument or block belongs to.
    pub fn function_of(&self, value: impl Into<Value>) -> Option<Global> {
        match value.into().kind() {
            ValueKind::Inst(inst) => self[inst].block.map(|block| self[block].function),
            ValueKind::Arg(arg) => Some(self[arg].function),
            ValueKind::Block(block) => Some(self[block].function),
            _ => None,
        }
    }

    /// A placeholder, to be given to [`Module::replace_all_uses`] when the value is defined.
    pub fn add_forward(&mut self, ty: Type) -> Value {
        self.forwards.push(ty).into()
    }
}
