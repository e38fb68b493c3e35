//! A document that also knows the clones that function specialization makes.
//!
//! A view names, places and selects everything through its document, and a clone is in no text. So a run that
//! specializes gets a copy of the document whose module has the clones too. Each part of a clone has the span of what it
//! copies, and stands in for that in the source while the clone is the function on screen.

use rustc_hash::FxHashMap;

use super::{Document, Entity};
use crate::ir::{Global, Module, Value};

#[derive(Clone)]
pub(super) struct Clones {
    /// The module without them.
    input: Module,
    /// For a clone and all in it, what that is a copy of.
    origins: FxHashMap<Value, Value>,
    /// The other way round, in each clone.
    copies: FxHashMap<(Global, Value), Value>,
}

impl Document {
    /// `module` must be the input's with more in it, so that all handles stay valid.
    pub(crate) fn with_clones(&self, module: Module, origins: FxHashMap<Value, Value>) -> Document {
        let in_clone =
            |(&copy, &origin): (&Value, &Value)| Some(((module.function_of(copy).or(copy.as_global())?, origin), copy));
        let copies = origins.iter().filter_map(in_clone).collect();
        let mut document = self.without_clones();
        let input = std::mem::replace(&mut document.module, module);
        document.clones = Some(Box::new(Clones { input, origins, copies }));
        document
    }

    pub(crate) fn without_clones(&self) -> Document {
        let mut document = self.clone();
        if let Some(clones) = document.clones.take() {
            document.module = clones.input;
        }
        document.forget_derived();
        document
    }

    /// Whether it was made by [`Self::with_clones`], even if there were none.
    pub(crate) fn knows_clones(&self) -> bool {
        self.clones.is_some()
    }

    /// The module as the input has it: what passes and exports start from.
    pub(crate) fn input_module(&self) -> &Module {
        self.clones.as_ref().map_or(&self.module, |clones| &clones.input)
    }

    /// What a clone, or a part of one, is a copy of.
    pub(crate) fn copied_from(&self, value: impl Into<Value>) -> Option<Value> {
        self.clones.as_ref()?.origins.get(&value.into()).copied()
    }

    /// The input's function that a function is, or is a clone of.
    pub(crate) fn original(&self, function: Global) -> Global {
        self.copied_from(function).and_then(Value::as_global).unwrap_or(function)
    }

    /// What stands for an entity of the source while `shown` is on screen.
    pub(crate) fn counterpart(&self, entity: Entity, shown: Option<Global>) -> Entity {
        let copy = || self.clones.as_ref()?.copies.get(&(shown?, entity.value()?));
        copy().map_or(entity, |&copy| copy.into())
    }

    /// The clones and their values, which have no places of their own.
    pub(super) fn cloned_entities(&self) -> impl Iterator<Item = Entity> {
        let clones = self.functions().iter().filter(|&&function| self.copied_from(function).is_some());
        clones.flat_map(|&clone| self.module.locals(clone).chain([clone.into()])).map(Entity::from)
    }
}
