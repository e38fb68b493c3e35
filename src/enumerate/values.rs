//! Value IDs: one table for the module, which a function extends while it is incorporated.
//!
//! A constant gets its ID after its parts, at the first meeting. Later meetings are counted,
//! because the constants of the module and of each function are then sorted: by type, and within a
//! type with the most used first.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::SmallVec;

use super::{Action, Cause, Enumerator, Event};
use crate::ir::{Block, Global, Module, Value, ValueMap};
use crate::trace::Observer;
use crate::uselist::OperandCursor;

/// The order of constants after the sort. The fields are compared from the first to the last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    is_no_integer: bool,
    type_id: u32,
    count: Reverse<u32>,
    old_id: usize,
}

/// A constant whose parts are being numbered.
struct OpenConstant {
    parts: OperandCursor,
    cause: Cause,
}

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

impl ValueTable {
    pub(super) fn new(module: &Module) -> Self {
        ValueTable { ids: ValueMap::for_locals(module), ..Self::default() }
    }
}

impl<O: Observer<Event>> Enumerator<'_, O> {
    /// The module's values and then the incorporated function's, in the order of their IDs.
    pub(crate) fn values(&self) -> &[Value] {
        &self.values.list
    }

    /// The IDs of the incorporated function's constants, or else of the module's. Before them come
    /// the arguments or the globals; after them, the instructions.
    pub(crate) fn constants(&self) -> Range<usize> {
        self.values.constants.clone()
    }

    /// The number by which a record refers to an operand, be it a value, metadata or a block of any
    /// function.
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
        let mut stack = SmallVec::<[OpenConstant; 8]>::new();
        self.add_type_of(constant);
        stack.push(OpenConstant { parts: OperandCursor::new(constant), cause });
        while let Some(top) = stack.last_mut() {
            let (whole, cause) = (top.parts.user, top.cause);
            let Some(part) = top.parts.next(self.module) else {
                stack.pop();
                self.add_source_type(whole);
                self.push_value(whole, cause);
                continue;
            };
            let cause = Cause::PartOf(whole);
            if part.as_const().is_some() && !self.count(part, cause) {
                self.add_type_of(part);
                stack.push(OpenConstant { parts: OperandCursor::new(part), cause });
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

    /// Sorting by type saves the records that switch types. Integers go first, so that the indices
    /// of a constant `getelementptr` are known when it is read.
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
        let mut sorted = self.values.list[range.clone()].to_vec();
        sorted.sort_by_cached_key(|&value| {
            let ty = self.module.type_of(value);
            let old_id = self.value_id(value) as usize;
            SortKey {
                is_no_integer: !types.is_int(types.scalar(ty)),
                type_id: self.type_id(ty),
                count: Reverse(self.values.counts[old_id]),
                old_id,
            }
        });
        for (id, value) in range.zip(sorted) {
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
