//! The order in which a reader meets values, and the use-lists that follow from it.
//!
//! Each value gets a position: the moment at which a reader creates it. A reader puts each new use
//! at the front of the list, so the users after the definition stand latest first. A user before
//! the definition takes a placeholder, whose list is also latest first. When the definition comes,
//! those uses move over one by one, each to the front, which turns them around. So if a loop's
//! increment is at position 20, with phis at 11 and 14 and other users at 23 and 26, the reader
//! builds the list 26, 23, 11, 14.

use smallvec::SmallVec;

use super::operands::{OperandCursor, for_recorded, for_wrapped};
use super::{Action, Event, Reader, WrappedConstants, introsort};
use crate::ir::{Global, Inst, Module, Use, Value, ValueMap};
use crate::trace::Observer;

pub(crate) struct ReadingOrder<'m> {
    pub(super) module: &'m Module,
    pub(super) reader: &'m Reader,
    /// From 1. Constants without a use-list neither use nor are used, so they are left out.
    positions: ValueMap<u32>,
    /// By an instruction's index, whether it may have an operand that is a global, metadata or a
    /// constant with a use-list. Few have.
    shares_operands: Vec<bool>,
    len: u32,
    /// The positions after the first up to the second are those of globals.
    last_early_constant: u32,
    last_global: u32,
}

/// A use of a value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub slot: Use,
    /// Its place in the list in memory, among the uses that are written.
    pub index: u32,
    /// Rises along the list that a reader builds.
    rank: u64,
}

/// The bit of a rank that marks a forward reference.
const FORWARD: u64 = 1 << 63;

impl Entry {
    pub(crate) fn is_forward(&self) -> bool {
        self.rank & FORWARD != 0
    }
}

impl<'m> ReadingOrder<'m> {
    pub(crate) fn new(
        module: &'m Module,
        reader: &'m Reader,
        observer: &mut impl Observer<Event>,
    ) -> Self {
        let positions = ValueMap::for_locals(module);
        let is_shared = |value: Value| {
            !value.is_local() && (value.as_const().is_none() || module.has_use_list(value))
        };
        let order = ReadingOrder {
            module,
            reader,
            positions,
            shares_operands: module.insts_using(is_shared),
            len: 0,
            last_early_constant: 0,
            last_global: 0,
        };
        let mut wrapped = module.metadata.iter().filter_map(|md| module.metadata.as_value(md));
        let wraps_constants = wrapped.any(|value| order.is_new_constant(value));
        let mut builder = Builder { order, observer, function: None, wraps_constants };
        builder.place_globals();
        for function in module.definitions() {
            builder.place_body(function);
        }
        builder.order
    }

    /// From 1; `None` for a value that is not written.
    #[inline]
    pub(crate) fn position(&self, value: Value) -> Option<u32> {
        Some(self.positions[value]).filter(|&position| position != 0)
    }

    /// The operands, unless all are local values and constants without a use-list.
    #[inline]
    pub(super) fn shared_operands(&self, inst: Inst) -> &'m [Value] {
        if self.shares_operands[inst.index()] { self.module.operands(inst) } else { &[] }
    }

    #[inline]
    fn is_global(&self, position: u32) -> bool {
        self.last_early_constant < position && position <= self.last_global
    }

    #[inline]
    fn is_new_constant(&self, value: Value) -> bool {
        value.as_const().is_some()
            && self.module.has_use_list(value)
            && self.position(value).is_none()
    }

    /// The uses of `value` that are written, in their order in memory, each with its rank in the
    /// list that a reader builds.
    #[inline]
    pub(crate) fn uses(&self, value: Value) -> impl Iterator<Item = Entry> + '_ {
        let defined =
            self.position(value).filter(|&position| !self.is_global(position)).unwrap_or(0);
        let written = self
            .module
            .uses(value)
            .filter_map(|slot| Some((slot, self.position(self.module.user(slot))?)));
        (0..).zip(written).map(move |(index, (slot, mut user))| {
            // The slots of one user rise with its operand numbers.
            let mut operand = slot.index() as u64;
            let forward = user <= defined;
            if self.reader.initializers_first && self.is_global(user) {
                user = self.last_early_constant + 1 + self.last_global - user;
                if !self.reader.orders_global_operands {
                    operand = 0;
                }
            }
            let time = u64::from(user) << 32 | operand;
            Entry { slot, index, rank: if forward { FORWARD | time } else { FORWARD - 1 - time } }
        })
    }

    /// Sorts the result of [`Self::uses`] into the list that a reader builds.
    pub(crate) fn sort(&self, uses: &mut [Entry]) {
        if self.reader.orders_global_operands {
            uses.sort_unstable_by_key(|entry| entry.rank);
        } else {
            introsort::sort(uses, |entry| entry.rank);
        }
    }

    /// Whether the uses rise so that no sort would move them.
    #[inline]
    pub(super) fn is_settled(uses: &[Entry]) -> bool {
        uses.is_sorted_by(|a, b| a.rank < b.rank)
    }
}

struct Builder<'m, 'o, O> {
    order: ReadingOrder<'m>,
    observer: &'o mut O,
    function: Option<Global>,
    /// Whether metadata wraps any constant that has a use-list.
    wraps_constants: bool,
}

impl<O: Observer<Event>> Builder<'_, '_, O> {
    fn place_globals(&mut self) {
        let (module, reader) = (self.order.module, self.order.reader);
        let Module { variables, aliases, ifuncs, functions, .. } = module;
        if reader.initializers_first {
            for &global in [variables, aliases, ifuncs, functions].into_iter().flatten() {
                self.place_operands(global);
            }
            if reader.wrapped_constants == WrappedConstants::BeforeGlobals {
                for function in module.definitions() {
                    for inst in module.function_insts(function) {
                        self.place_wrapped(inst);
                    }
                }
            }
            self.order.last_early_constant = self.order.len;
            for &global in [functions, aliases, ifuncs, variables].into_iter().flatten() {
                self.place(global);
            }
        } else {
            for &global in [variables, aliases, ifuncs, functions]
                .into_iter()
                .flat_map(|list| list.iter().rev())
            {
                self.place_operands(global);
                self.place(global);
            }
        }
        self.order.last_global = self.order.len;
    }

    fn place_body(&mut self, function: Global) {
        let (module, reader) = (self.order.module, self.order.reader);
        self.function = Some(function);
        // A function's first record says how many blocks it has, so they exist before all else.
        for &block in &module.function(function).blocks {
            self.place(block);
        }
        if reader.wrapped_constants == WrappedConstants::InFunction && self.wraps_constants {
            for inst in module.function_insts(function) {
                self.place_wrapped(inst);
            }
        }
        for &arg in &module.function(function).args {
            self.place(arg);
        }
        if reader.constants_first {
            for inst in module.function_insts(function) {
                self.place_inst_operands(inst);
            }
        }
        for inst in module.function_insts(function) {
            if !reader.constants_first {
                self.place_inst_operands(inst);
            }
            self.place(inst);
        }
    }

    #[inline]
    fn place_wrapped(&mut self, inst: Inst) {
        let module = self.order.module;
        for_recorded(module, inst, |value| self.place_constant(value));
        let operands = self.order.shared_operands(inst);
        for md in operands.iter().filter_map(|operand| operand.as_metadata()) {
            for_wrapped(module, md, |value| self.place_constant(value));
        }
    }

    #[inline]
    fn place_inst_operands(&mut self, inst: Inst) {
        let module = self.order.module;
        for &operand in self.order.shared_operands(inst) {
            self.place_constant(operand);
        }
        if let Some(mask) = super::separate_mask(module, &module[inst].op) {
            self.place_constant(mask);
        }
    }

    #[inline]
    fn place_operands(&mut self, user: impl Into<Value>) {
        for &operand in self.order.module.operands(user) {
            self.place_constant(operand);
        }
    }

    #[inline]
    fn place_constant(&mut self, value: Value) {
        if self.order.is_new_constant(value) {
            self.place_with_parts(value);
        }
    }

    fn place_with_parts(&mut self, constant: Value) {
        let mut stack = SmallVec::<[OperandCursor; 8]>::new();
        stack.push(OperandCursor::new(constant));
        while let Some(top) = stack.last_mut() {
            match top.next(self.order.module) {
                Some(part) if self.order.is_new_constant(part) => {
                    stack.push(OperandCursor::new(part))
                }
                Some(_) => {}
                None => {
                    self.place(top.user);
                    stack.pop();
                }
            }
        }
    }

    #[inline]
    fn place(&mut self, value: impl Into<Value>) {
        let value = value.into();
        self.order.len += 1;
        self.order.positions[value] = self.order.len;
        self.observer.emit(Event { value, function: self.function, action: Action::Place });
    }
}
