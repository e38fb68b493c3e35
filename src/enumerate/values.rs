//! Value IDs: one table for the module, which a function extends while it is incorporated.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::SmallVec;

use super::{Action, Cause, Enumerator, Event};
use crate::ir::{Block, Global, Value, ValueMap};
use crate::trace::Observer;
use crate::uselist::written_operand;

#[derive(Clone, Default)]
pub(super) struct ValueTable {
    list: Vec<Value>,
    /// How often each was met.
    counts: Vec<u32>,
    /// The ID plus one. Blocks count from their function's entry.
    ids: ValueMap<u32>,
    /// The constants of the incorporated function, or else of the module.
    constants: Range<usize>,
    module_constants: Range<usize>,
}

impl<O: Observer<Event>> Enumerator<'_, O> {
    /// The module's values and then the incorporated function's, in the order of their IDs.
    pub(crate) fn values(&self) -> &[Value] {
        &self.values.list
    }

    /// The IDs of the incorporated function's constants, or else of the module's. Before them come the arguments or
    /// the globals; after them, the instructions.
    pub(crate) fn constants(&self) -> Range<usize> {
        self.values.constants.clone()
    }

    /// The number by which a record refers to an operand, be it a value, metadata or a block of any function.
    #[inline]
    pub(crate) fn value_id(&self, value: impl Into<Value>) -> u32 {
        let value = value.into();
        match value.as_metadata() {
            Some(md) => self.metadata_id(md),
            None => self.values.ids[value].wrapping_sub(1),
        }
    }

    #[inline]
    pub(super) fn has_id(&self, value: Value) -> bool {
        self.values.ids[value] != 0
    }

    /// For a value that has no ID yet, and whose type and parts have theirs.
    #[inline]
    pub(super) fn push_value(&mut self, value: Value, cause: Cause) {
        self.values.list.push(value);
        self.values.counts.push(1);
        self.values.ids[value] = self.values.list.len() as u32;
        self.emit(Action::Value(value), cause);
    }

    /// Numbers a constant after its parts, or counts one more meeting with it.
    #[inline]
    pub(super) fn add_constant(&mut self, constant: Value, cause: Cause) {
        if !self.count(constant, cause) {
            self.add_new_constant(constant, cause);
        }
    }

    /// Gives whether the value has an ID.
    #[inline]
    fn count(&mut self, value: Value, cause: Cause) -> bool {
        let Some(id) = (self.values.ids[value] as usize).checked_sub(1) else { return false };
        if self.sorts_constants && id >= self.values.constants.start {
            self.values.counts[id] += 1;
            self.emit(Action::Count(value), cause);
        }
        true
    }

    fn add_new_constant(&mut self, constant: Value, cause: Cause) {
        let mut stack = SmallVec::<[(Value, Cause, usize); 8]>::new();
        self.add_type_of(constant);
        stack.push((constant, cause, 0));
        while let Some(&mut (constant, cause, ref mut done)) = stack.last_mut() {
            let part = written_operand(self.module, constant, *done);
            *done += 1;
            match part {
                Some(part) if part.as_const().is_some() && !self.count(part, Cause::PartOf(constant)) => {
                    self.add_type_of(part);
                    stack.push((part, Cause::PartOf(constant), 0));
                }
                Some(_) => {}
                None => {
                    stack.pop();
                    self.add_source_type(constant);
                    self.push_value(constant, cause);
                }
            }
        }
    }

    /// Every function's blocks have IDs from the start, as a `blockaddress` may name any of them.
    pub(super) fn number_blocks(&mut self, function: Global) {
        let blocks: &[Block] = &self.module.function(function).blocks;
        for (id, &block) in (1..).zip(blocks) {
            self.values.ids[block.into()] = id;
        }
    }

    pub(super) fn start_constants(&mut self) {
        self.values.constants = self.values.list.len()..self.values.list.len();
    }

    /// Sorting by type saves the records that switch types. Integers go first, so that the indices of a constant
    /// `getelementptr` are known when it is read.
    pub(super) fn finish_constants(&mut self) {
        self.values.constants.end = self.values.list.len();
        let range = self.constants();
        if self.function.is_none() {
            self.values.module_constants = range.clone();
        }
        if !self.sorts_constants || range.len() < 2 {
            return;
        }
        let types = &self.module.types;
        let keyed = range.clone().map(|id| {
            let value = self.values.list[id];
            let ty = self.module.type_of(value);
            (!types.is_int(types.scalar(ty)), self.type_id(ty), Reverse(self.values.counts[id]), id as u32, value)
        });
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_unstable();
        for (id, (.., value)) in range.zip(keyed) {
            self.values.list[id] = value;
            self.values.ids[value] = id as u32 + 1;
        }
        self.emit(Action::SortConstants, Cause::Site);
    }

    pub(super) fn purge_values(&mut self) {
        let table = &mut self.values;
        table.constants = table.module_constants.clone();
        table.counts.truncate(table.constants.end);
        for value in table.list.drain(table.constants.end..) {
            table.ids[value] = 0;
        }
    }
}
