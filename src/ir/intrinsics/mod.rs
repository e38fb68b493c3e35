//! LLVM's intrinsics: their names, signatures and attributes.

mod comments;
mod mangling;
mod signature;
mod table;

pub use self::comments::Comment;
use self::table::Table;
use super::attributes::{Attr, AttrKind, AttrSlot, Payload};
use super::{AttrList, Dialect, Module, Type};
use crate::num::Int;

/// The first part of the name of an intrinsic that belongs to one target.
const TARGETS: &str =
    "aarch64 amdgcn arm avr bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 spv ve wasm x86 xcore";

/// An intrinsic of one release, whatever types it is overloaded on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intrinsic {
    dialect: Dialect,
    row: usize,
}

impl Intrinsic {
    /// The intrinsic that a function of this name is. Only an overloaded one may have a suffix, and any will do.
    pub fn find(name: &[u8], dialect: Dialect) -> Option<Self> {
        let name = name.strip_prefix(b"llvm.")?;
        let ends = memchr::memchr_iter(b'.', name).chain([name.len()]);
        let found = Self { dialect, row: ends.map_while(|end| Table::of(dialect).first_with(&name[..end])).last()? };
        match name.strip_prefix(found.name().as_bytes())? {
            [] => Some(found),
            [b'.', ..] if found.is_overloaded() => Some(found),
            _ => None,
        }
    }

    /// The intrinsic whose [`Self::name`] this is.
    pub fn named(name: &str, dialect: Dialect) -> Option<Self> {
        Table::of(dialect)
            .first_with(name.as_bytes())
            .map(|row| Self { dialect, row })
            .filter(|found| found.name() == name)
    }

    /// The name without `llvm.` and without the types: `memcpy`, `sadd.with.overflow`.
    pub fn name(self) -> &'static str {
        Table::of(self.dialect).name(self.row)
    }

    /// Whether a function of this name would be an intrinsic of one target, known or not.
    pub fn is_target_name(name: &[u8]) -> bool {
        let target = name.strip_prefix(b"llvm.").and_then(|name| name.split(|&byte| byte == b'.').next());
        TARGETS.split(' ').any(|known| Some(known.as_bytes()) == target)
    }

    /// Whether the result is a literal struct of several values.
    pub fn returns_struct(self) -> bool {
        Table::of(self.dialect).signature(self.row).starts_with("struct")
    }

    fn is_overloaded(self) -> bool {
        Table::of(self.dialect).signature(self.row).contains("any")
    }

    /// The types that the function type `ty` gives the overloads, or `None` if it is not this intrinsic's.
    pub fn overloads(self, module: &Module, ty: Type) -> Option<Vec<Type>> {
        signature::overloads(module, Table::of(self.dialect).signature(self.row), ty)
    }

    /// The full name of a declaration with these overloads, and whether it leaves an unnamed struct unsaid. Such a
    /// name needs a number after it.
    pub fn mangle(self, module: &Module, overloads: &[Type]) -> (Vec<u8>, bool) {
        mangling::name(module, self.name(), overloads)
    }

    /// The attributes that LLVM gives a declaration of the function type `ty`.
    pub fn attributes(self, module: &mut Module, ty: Type) -> AttrList {
        let mut list = AttrList::default();
        for (index, set) in Table::of(self.dialect).attributes(self.row).split(',').enumerate() {
            let mut words = set.split_whitespace();
            let position = (index > 0).then(|| words.next()?.parse::<usize>().ok()).flatten();
            let slot = match position {
                None if index > 0 => continue,
                None => AttrSlot::Function,
                Some(0) => AttrSlot::Return,
                Some(position) => AttrSlot::Param(position - 1),
            };
            let owner = position.and_then(|position| module.types.subtypes(ty).nth(position));
            let width = owner.and_then(|owner| module.types.int_width(module.types.scalar(owner)));
            let mut attrs = words.filter_map(|word| attribute(word, width, self.dialect)).collect();
            let set = module.attributes.intern_set(&mut attrs, &module.strings);
            list = module.attributes.replaced(list, slot, set);
        }
        list
    }
}

/// An attribute as the table spells it. A range has the `width` of the value that it is on.
fn attribute(word: &str, width: Option<u32>, dialect: Dialect) -> Option<Attr> {
    let mut parts = word.split('=');
    let kind = AttrKind::from_name(parts.next()?.as_bytes(), dialect)?;
    let mut number = || parts.next()?.parse::<i64>().ok();
    Some(match kind.payload() {
        Payload::Int => Attr::Int(kind, number()? as u64),
        Payload::Range => Attr::Range(Int::from_i64(width?, number()?), Int::from_i64(width?, number()?)),
        _ => Attr::Flag(kind),
    })
}
