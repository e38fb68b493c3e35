//! What makes two entries the same thing, whichever rules numbered them and whichever LLVM read them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, Rule};
use crate::document::Entity;
use crate::ir::{Dialect, Feature, Module, Span, Type};
use crate::views::numbering::setup::Setup;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key(u32);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    Handle(Entity),
    Place { span: Span, is_node: bool },
    Text(String),
}

/// What the two sides have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shared {
    Module,
    Source,
    /// The sources are two disassemblies.
    Bitcode,
}

pub(super) struct Keys {
    shared: Shared,
    dialects: [Dialect; 2],
    /// By identity, shuffle, and how many entries of a table had both before.
    keys: FxHashMap<(Identity, Box<[u32]>, u32), Key>,
    /// Those that cannot exist under the other reading.
    peculiar: FxHashMap<Key, Rule>,
}

impl Keys {
    pub fn new(setups: [&Setup; 2]) -> Keys {
        let dialects = setups.map(|setup| setup.module().dialect);
        let shared = if dialects[0] == dialects[1] {
            Shared::Module
        } else if setups[0].document.source == setups[1].document.source {
            Shared::Source
        } else {
            Shared::Bitcode
        };
        Keys { shared, dialects, keys: FxHashMap::default(), peculiar: FxHashMap::default() }
    }

    pub fn of_table(&mut self, setup: &Setup, entries: &[Entry]) -> Vec<Key> {
        let mut repeats = FxHashMap::<Key, u32>::default();
        let key = |entry| {
            let first = self.key(setup, entry, 0);
            match *repeats.entry(first).and_modify(|count| *count += 1).or_default() {
                0 => first,
                repeat => self.key(setup, entry, repeat),
            }
        };
        entries.iter().map(key).collect()
    }

    /// Why only one reading has the entry, where its nature proves that.
    pub fn peculiarity(&self, key: Key) -> Option<Rule> {
        self.peculiar.get(&key).copied()
    }

    fn key(&mut self, setup: &Setup, entry: &Entry, repeat: u32) -> Key {
        let (identity, fresh) = (self.identity(setup, entry.entity), Key(self.keys.len() as u32));
        let key = *self.keys.entry((identity, entry.shuffle.clone(), repeat)).or_insert(fresh);
        if key == fresh
            && let Some(rule) = self.find_peculiarity(setup.module(), entry)
        {
            self.peculiar.insert(key, rule);
        }
        key
    }

    fn identity(&self, setup: &Setup, entity: Entity) -> Identity {
        if self.shared == Shared::Module && setup.own(entity).is_some() {
            return Identity::Handle(entity);
        }
        let (module, entity) = (setup.module(), unwrapped(setup.module(), entity));
        // One side may declare these in its text, and the other on the way to its calls.
        if let Some(name) = entity.value().and_then(|value| value.as_global()).map(|it| module.global_name(it))
            && name.starts_with(b"llvm.dbg.")
        {
            return Identity::Text(String::from_utf8_lossy(name).into_owned());
        }
        match setup.own(entity).map(|own| setup.document.span(own)).filter(|span| !span.is_none()) {
            Some(_) if self.shared == Shared::Bitcode => Identity::Text(setup.document.key(entity)),
            Some(span) => Identity::Place { span, is_node: matches!(entity, Entity::Metadata(_)) },
            None => Identity::Text(whole_text(setup, entity)),
        }
    }

    fn find_peculiarity(&self, module: &Module, entry: &Entry) -> Option<Rule> {
        let differ_in = |feature| self.dialects[0].has(feature) != self.dialects[1].has(feature);
        let entity = unwrapped(module, entry.entity);
        let constant = entity.value().and_then(|value| module.constant(value));
        if !entry.shuffle.is_empty() {
            let is_plain = constant.is_some_and(|constant| constant.is_plain());
            return (is_plain && differ_in(Feature::PlainConstantsHaveUses)).then_some(Rule::ConstantUseLists);
        }
        let ty = match entity {
            Entity::Type(ty) => ty,
            _ => module.type_of(constant.and(entity.value())?),
        };
        (differ_in(Feature::OpaquePointers) && holds_pointer(module, ty)).then_some(Rule::TypedPointers)
    }
}

/// The value, for metadata that only wraps one.
fn unwrapped(module: &Module, entity: Entity) -> Entity {
    match entity {
        Entity::Metadata(md) => module.metadata.as_value(md).map_or(entity, Entity::from),
        _ => entity,
    }
}

/// In one spelling, and not cut short, as mangled names can differ in their last bytes alone.
fn whole_text(setup: &Setup, entity: Entity) -> String {
    setup.printed_up_to(usize::MAX, |printer| {
        printer.spelling = Dialect::default();
        match entity {
            Entity::Type(ty) => printer.ty(ty),
            Entity::Metadata(md) => printer.metadata(md),
            _ => entity.value().into_iter().for_each(|value| printer.typed_operand(value)),
        }
    })
}

fn holds_pointer(module: &Module, ty: Type) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        if module.types.is_ptr(ty) {
            return true;
        }
        pending.extend(module.types.subtypes(ty).filter(|&part| seen.insert(part)));
    }
    false
}
