//! What can be known about a value, and how two pieces of knowledge combine.
//!
//! A state is a claim about all that a value can be at run time. `Unknown` claims that it is never
//! computed, and `Overdefined` claims nothing; constants and ranges lie between. Merging gives a
//! state that covers both inputs, so a value only ever moves towards overdefined, which is why the
//! solver ends. A range could take 2^32 steps to get there, as a loop's counter would, so where a
//! cycle may close it is widened: after a few extensions it jumps to overdefined.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::fold;
use crate::ir::{BinaryOp, Feature, Flags, IntPredicate, Module, Op, Value};
use crate::num::{Int, Range};

/// An interned range: equal handles mean equal ranges. It is neither empty nor full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RangeId(u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum State {
    #[default]
    Unknown,
    Undef,
    /// Any constant but an integer, which is a range of one element.
    Constant(Value),
    NotConstant(Value),
    Range {
        id: RangeId,
        or_undef: bool,
        /// How often it has grown, for widening. The count travels with the range into an unknown
        /// value.
        extensions: u8,
    },
    Overdefined,
}

impl State {
    /// Whether instructions that read it wait for more.
    pub(crate) fn is_unknown_or_undef(self) -> bool {
        matches!(self, State::Unknown | State::Undef)
    }

    /// Whether two states are equal but for how often they have grown.
    pub(crate) fn says_the_same(self, other: State) -> bool {
        match (self, other) {
            (State::Range { id, or_undef, .. }, State::Range { id: twin, or_undef: also, .. }) => {
                (id, or_undef) == (twin, also)
            }
            _ => self == other,
        }
    }

    fn is_range_or_undef(self) -> bool {
        matches!(self, State::Range { or_undef: true, .. })
    }
}

/// The range has grown more often than it may.
pub(super) struct Widened;

/// The operations on states, and the ranges that states refer to.
#[derive(Default)]
pub(crate) struct Lattice {
    ranges: Vec<Range>,
    table: HashTable<RangeId>,
    /// A module asks the same few questions of range arithmetic again and again.
    results: FxHashMap<Arithmetic, State>,
}

/// An integer operation on two states.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Arithmetic {
    pub op: BinaryOp,
    pub flags: Flags,
    pub width: u32,
    pub operands: [State; 2],
}

impl Lattice {
    pub(crate) fn range(&self, state: State) -> Option<&Range> {
        match state {
            State::Range { id, .. } => Some(&self.ranges[id.0 as usize]),
            _ => None,
        }
    }

    pub(crate) fn integer(&self, state: State) -> Option<&Int> {
        self.range(state)?.single_element()
    }

    /// Whether the state names one value.
    pub(crate) fn is_constant(&self, state: State) -> bool {
        matches!(state, State::Constant(_)) || self.integer(state).is_some()
    }

    /// Whether the state allows several values, so that no constant can stand for it.
    pub(crate) fn varies(&self, state: State) -> bool {
        !state.is_unknown_or_undef() && !self.is_constant(state)
    }

    /// The range, unless an undef could escape it. One that stands beside a single element becomes
    /// that element.
    pub(crate) fn strict_range(&self, state: State) -> Option<&Range> {
        self.range(state)
            .filter(|range| !state.is_range_or_undef() || range.single_element().is_some())
    }

    /// The integers that a value in this state can be.
    pub(crate) fn to_range(&self, module: &mut Module, state: State, width: u32) -> Range {
        match state {
            State::Unknown => Range::empty(width),
            State::Constant(constant) => fold::to_range(module, constant),
            _ => self.strict_range(state).cloned().unwrap_or_else(|| Range::full(width)),
        }
    }

    /// Like [`Self::to_range`], where an undef may be taken to lie in the range.
    pub(super) fn to_loose_range(&self, module: &mut Module, state: State, width: u32) -> Range {
        self.range(state).cloned().unwrap_or_else(|| self.to_range(module, state, width))
    }

    pub(super) fn of_range(&mut self, range: Range, or_undef: bool) -> State {
        if range.is_full() {
            State::Overdefined
        } else if !range.is_empty() {
            State::Range { id: self.intern(range), or_undef, extensions: 0 }
        } else if or_undef {
            State::Undef
        } else {
            State::Unknown
        }
    }

    pub(super) fn of_constant(
        &mut self,
        module: &Module,
        constant: Value,
        or_undef: bool,
    ) -> State {
        match module.as_int(constant) {
            Some(int) => self.of_range(Range::single(int.clone()), or_undef),
            None if module.is_undef(constant) => State::Undef,
            None => State::Constant(constant),
        }
    }

    pub(super) fn compute(&mut self, module: &mut Module, question: Arithmetic) -> State {
        if let Some(&result) = self.results.get(&question) {
            return result;
        }
        let Arithmetic { op, flags, width, operands } = question;
        let [left, right] = operands.map(|state| self.to_range(module, state, width));
        let (nuw, nsw) = (flags.contains(Flags::NUW), flags.contains(Flags::NSW));
        let range = match op {
            BinaryOp::Mul if module.has(Feature::ProductsBoundedInEachReading) => {
                left.mul_bounded(&right, nuw, nsw)
            }
            _ => left.binary(op, &right, nuw, nsw),
        };
        let result = self.of_range(range, false);
        self.results.insert(question, result);
        result
    }

    /// The least state that covers both.
    #[inline]
    pub(super) fn merge_in(&mut self, module: &mut Module, old: State, other: State) -> State {
        match (old, other) {
            (_, State::Unknown) | (State::Constant(_), State::Undef) => old,
            (State::Unknown, _) | (State::Undef, State::Constant(_)) => other,
            (State::Overdefined, _) | (_, State::Overdefined) => State::Overdefined,
            _ if old == other => old,
            _ => self.merge_in_different(module, old, other),
        }
    }

    fn merge_in_different(&mut self, module: &mut Module, old: State, other: State) -> State {
        match (old, other) {
            (State::Undef, State::Range { id, .. }) => {
                State::Range { id, or_undef: true, extensions: 0 }
            }
            (State::Range { id, extensions, .. }, State::Undef) => {
                State::Range { id, or_undef: true, extensions }
            }
            (State::Range { id, or_undef, extensions }, _) => {
                let range = &self.ranges[id.0 as usize];
                let union = range.union(&self.to_loose_range(module, other, range.width()));
                match self.of_range(union, or_undef || other.is_range_or_undef()) {
                    State::Range { id, or_undef, .. } => State::Range { id, or_undef, extensions },
                    overdefined => overdefined,
                }
            }
            (State::Constant(vector), _) if is_integer_vector(module, vector) => {
                let lanes = fold::to_range(module, vector);
                let union = lanes.union(&self.to_loose_range(module, other, lanes.width()));
                self.of_range(union, other.is_range_or_undef())
            }
            _ => State::Overdefined,
        }
    }

    /// Like [`Self::merge_in`], but a range may grow only `limit` times.
    pub(super) fn widen(
        &mut self,
        module: &mut Module,
        old: State,
        other: State,
        limit: u8,
    ) -> Result<State, Widened> {
        match (old, self.merge_in(module, old, other)) {
            (State::Range { id: before, .. }, State::Range { id, or_undef, extensions })
                if id != before =>
            {
                if extensions >= limit {
                    return Err(Widened);
                }
                Ok(State::Range { id, or_undef, extensions: extensions + 1 })
            }
            (_, joined) => Ok(joined),
        }
    }

    /// What is known of a value of which both states hold. Where they cannot be combined, the first
    /// wins.
    pub(super) fn intersect(&mut self, first: State, second: State) -> State {
        match (first, second) {
            (State::Unknown, _) | (_, State::Unknown) => State::Unknown,
            (State::Overdefined, only) | (only, State::Overdefined) => only,
            _ if self.is_constant(first) => first,
            _ if self.is_constant(second) => second,
            _ => match self.range(first).zip(self.range(second)) {
                Some((a, b)) => self.of_range(
                    a.intersect(b),
                    first.is_range_or_undef() || second.is_range_or_undef(),
                ),
                None => first,
            },
        }
    }

    /// The outcome of a comparison, if it is the same for all values that the states allow.
    pub(super) fn decide(&self, op: Op, left: State, right: State) -> Option<bool> {
        let Op::ICmp(predicate) = op else { return None };
        if let (State::Constant(a), State::NotConstant(b))
        | (State::NotConstant(a), State::Constant(b)) = (left, right)
        {
            let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
            return (is_equality && a == b).then_some(predicate == IntPredicate::Ne);
        }
        let (left, right) = self.range(left).zip(self.range(right))?;
        if left.icmp(predicate, right) {
            Some(true)
        } else {
            left.icmp(predicate.inverse(), right).then_some(false)
        }
    }

    fn intern(&mut self, range: Range) -> RangeId {
        let Lattice { ranges, table, .. } = self;
        let hash = |range: &Range| FxBuildHasher.hash_one(range);
        let entry = table.entry(
            hash(&range),
            |id| ranges[id.0 as usize] == range,
            |id| hash(&ranges[id.0 as usize]),
        );
        let entry = entry.or_insert_with(|| {
            ranges.push(range);
            RangeId(ranges.len() as u32 - 1)
        });
        *entry.get()
    }
}

fn is_integer_vector(module: &Module, value: Value) -> bool {
    let ty = module.type_of(value);
    module.types.is_vector(ty) && module.types.is_int(module.types.scalar(ty))
}
