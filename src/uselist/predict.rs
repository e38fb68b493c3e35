//! Which values need a shuffle, and in whose block it is written.
//!
//! A shuffle must come after the value's last use. Functions are therefore visited from the last to
//! the first, and a constant or a global belongs to the first that mentions it. What is left
//! belongs to the module.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::operands::{OperandCursor, for_recorded, for_wrapped, separate_mask};
use super::order::Entry;
use super::{Action, Event, ReadingOrder, WrappedConstants};
use crate::ir::{Global, Inst, Value, ValueMap};
use crate::trace::Observer;

struct Shuffle {
    value: Value,
    /// Where its indices are in [`Shuffles::indices`].
    indices: Range<usize>,
}

/// The shuffles of a module.
#[derive(Default)]
pub(crate) struct Shuffles {
    /// In the order in which they were found.
    found: Vec<Shuffle>,
    indices: Vec<u32>,
    scopes: FxHashMap<Option<Global>, Range<usize>>,
}

impl Shuffles {
    /// The indices of the `nth` shuffle that was found.
    pub(crate) fn found(&self, nth: usize) -> &[u32] {
        &self.indices[self.found[nth].indices.clone()]
    }

    /// Those in the block of a function or of the module, in the order in which they are written.
    /// For each use in the reader's list, a shuffle gives its place in memory.
    pub(crate) fn of(
        &self,
        scope: Option<Global>,
    ) -> impl ExactSizeIterator<Item = (Value, &[u32])> {
        let found = &self.found[self.scopes.get(&scope).cloned().unwrap_or_default()];
        found.iter().rev().map(|shuffle| (shuffle.value, &self.indices[shuffle.indices.clone()]))
    }
}

pub(crate) fn predict(order: &ReadingOrder<'_>, observer: &mut impl Observer<Event>) -> Shuffles {
    let module = order.module;
    let mut predictor = Predictor {
        order,
        observer,
        function: None,
        shuffles: Shuffles::default(),
        visited: ValueMap::for_locals(module),
        uses: Vec::new(),
        stack: Vec::new(),
    };
    for scope in module.definitions().rev().map(Some).chain([None]) {
        let start = predictor.shuffles.found.len();
        predictor.function = scope;
        match scope {
            Some(function) => predictor.visit_body(function),
            None => {
                for global in module.all_globals() {
                    predictor.visit_constant(global.into());
                }
            }
        }
        let end = predictor.shuffles.found.len();
        if start < end {
            predictor.shuffles.scopes.insert(scope, start..end);
        }
    }
    predictor.shuffles
}

struct Predictor<'a, O> {
    order: &'a ReadingOrder<'a>,
    observer: &'a mut O,
    function: Option<Global>,
    shuffles: Shuffles,
    visited: ValueMap<bool>,
    uses: Vec<Entry>,
    /// The constants whose parts are being visited.
    stack: Vec<OperandCursor>,
}

impl<O: Observer<Event>> Predictor<'_, O> {
    fn visit_body(&mut self, function: Global) {
        let (module, constants_first) = (self.order.module, self.order.reader.constants_first);
        let data = module.function(function);
        for &block in &data.blocks {
            self.visit(block.into());
        }
        for &arg in &data.args {
            self.visit(arg.into());
        }
        if constants_first {
            for inst in module.function_insts(function) {
                self.visit_operands(inst);
            }
        }
        for inst in module.function_insts(function) {
            if !constants_first {
                self.visit_operands(inst);
            }
            self.visit(inst.into());
        }
    }

    #[inline]
    fn visit_operands(&mut self, inst: Inst) {
        let module = self.order.module;
        if module.records(inst).next().is_some()
            || !self.order.shared_operands(inst).is_empty()
            || separate_mask(module, &module[inst].op).is_some()
        {
            self.visit_shared_operands(inst);
        }
    }

    fn visit_shared_operands(&mut self, inst: Inst) {
        let module = self.order.module;
        let sees_wrapped = self.order.reader.wrapped_constants == WrappedConstants::InFunction;
        if sees_wrapped {
            for_recorded(module, inst, |value| self.visit_wrapped(value));
        }
        for &operand in self.order.shared_operands(inst) {
            if operand.is_constant() {
                self.visit_constant(operand);
            } else if sees_wrapped && let Some(md) = operand.as_metadata() {
                for_wrapped(module, md, |value| self.visit_wrapped(value));
            }
        }
        if let Some(mask) = separate_mask(module, &module[inst].op) {
            self.visit_constant(mask);
        }
    }

    fn visit_wrapped(&mut self, value: Value) {
        if value.is_constant() {
            self.visit_constant(value);
        } else {
            self.visit(value);
        }
    }

    /// Visits a constant or a global, then all that it is made of, through initializers too.
    fn visit_constant(&mut self, constant: Value) {
        if !self.visit(constant) {
            return;
        }
        self.stack.push(OperandCursor::new(constant));
        while let Some(top) = self.stack.last_mut() {
            let Some(part) = top.next(self.order.module) else {
                self.stack.pop();
                continue;
            };
            if part.is_constant() && self.visit(part) {
                self.stack.push(OperandCursor::new(part));
            }
        }
    }

    /// Gives whether the value is new.
    #[inline(always)]
    fn visit(&mut self, value: Value) -> bool {
        let module = self.order.module;
        if std::mem::replace(&mut self.visited[value], true) {
            return false;
        }
        if module.first_use(value).and_then(|first| module.next_use(first)).is_some() {
            self.compare(value);
        }
        true
    }

    /// Sorts the uses into the reader's order. Their places in memory, read off in that order, are
    /// the shuffle.
    #[inline(never)]
    fn compare(&mut self, value: Value) {
        self.uses.clear();
        self.uses.extend(self.order.uses(value));
        if self.uses.len() < 2 {
            return;
        }
        if !ReadingOrder::is_settled(&self.uses) {
            self.order.sort(&mut self.uses);
        }
        let action = if self.uses.is_sorted_by_key(|entry| entry.index) {
            Action::Keep
        } else {
            Action::Shuffle
        };
        if action == Action::Shuffle {
            let Shuffles { found, indices, .. } = &mut self.shuffles;
            found.push(Shuffle { value, indices: indices.len()..indices.len() + self.uses.len() });
            indices.extend(self.uses.iter().map(|entry| entry.index));
        }
        self.observer.emit(Event { value, function: self.function, action });
    }
}
