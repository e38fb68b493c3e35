//! What can be known about a value, and how two pieces of knowledge combine.
//!
//! A state is a claim about all that a value can be at run time. `Unknown` claims that it is never
//! computed, and `Overdefined` claims nothing; constants and ranges lie between. Merging gives a
//! state that covers both inputs, so a value only ever moves towards overdefined, which is why the
//! solver ends. A range could take 2^32 steps to get there, as a loop's counter would, so where a
//! cycle may close it is widened: after a few extensions it jumps to overdefined.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::operations::{Operation, Question};
use crate::fold;
use crate::ir::{IntPredicate, Module, Op, Value};
use crate::num::{Int, Range};

/// An interned range: equal handles mean equal ranges. It is neither empty nor full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RangeId(u32);

/// The lowest bit says whether the range has one element, which most rules ask first.
impl RangeId {
    fn new(index: usize, is_single: bool) -> Self {
        RangeId((index as u32) << 1 | u32::from(is_single))
    }

    fn index(self) -> usize {
        (self.0 >> 1) as usize
    }

    fn is_single(self) -> bool {
        self.0 & 1 == 1
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// One word tells nearly all states apart, and the derived hash would take four.
impl Hash for State {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match *self {
            State::Constant(value) | State::NotConstant(value) => value.hash(hasher),
            State::Range { id, .. } => id.hash(hasher),
            State::Unknown | State::Undef | State::Overdefined => u32::MAX.hash(hasher),
        }
    }
}

impl State {
    /// Whether instructions that read it wait for more.
    #[inline]
    pub(crate) fn is_unknown_or_undef(self) -> bool {
        matches!(self, State::Unknown | State::Undef)
    }

    /// Whether two states are equal but for how often they have grown.
    pub(crate) fn says_the_same(self, other: State) -> bool {
        self.without_history() == other.without_history()
    }

    /// The same state, had it never grown.
    #[inline]
    pub(crate) fn without_history(self) -> State {
        match self {
            State::Range { id, or_undef, .. } => State::Range { id, or_undef, extensions: 0 },
            _ => self,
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
    pub(super) answers: FxHashMap<Question, State>,
}

impl Lattice {
    pub(crate) fn range(&self, state: State) -> Option<&Range> {
        match state {
            State::Range { id, .. } => Some(&self.ranges[id.index()]),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn integer(&self, state: State) -> Option<&Int> {
        match state {
            State::Range { id, .. } if id.is_single() => Some(self.ranges[id.index()].lower()),
            _ => None,
        }
    }

    /// Whether the state names one value.
    #[inline]
    pub(crate) fn is_constant(&self, state: State) -> bool {
        match state {
            State::Range { id, .. } => id.is_single(),
            _ => matches!(state, State::Constant(_)),
        }
    }

    /// Whether the state allows several values, so that no constant can stand for it.
    #[inline]
    pub(crate) fn varies(&self, state: State) -> bool {
        !state.is_unknown_or_undef() && !self.is_constant(state)
    }

    /// The range, unless an undef could escape it. One that stands beside a single element becomes
    /// that element.
    pub(crate) fn strict_range(&self, state: State) -> Option<&Range> {
        self.range(state).filter(|_| !state.is_range_or_undef() || self.is_constant(state))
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
            (State::Range { id, or_undef, extensions }, State::Range { id: twin, .. })
                if id == twin =>
            {
                State::Range { id, or_undef: or_undef || other.is_range_or_undef(), extensions }
            }
            (State::Range { id, or_undef, extensions }, _) => {
                let width = self.ranges[id.index()].width();
                match self.compute(module, Operation::Union, width, [old, other]) {
                    State::Range { id, .. } => {
                        let or_undef = or_undef || other.is_range_or_undef();
                        State::Range { id, or_undef, extensions }
                    }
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
    #[inline]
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
            |id| ranges[id.index()] == range,
            |id| hash(&ranges[id.index()]),
        );
        let entry = entry.or_insert_with(|| {
            let id = RangeId::new(ranges.len(), range.single_element().is_some());
            ranges.push(range);
            id
        });
        *entry.get()
    }
}

fn is_integer_vector(module: &Module, value: Value) -> bool {
    let ty = module.type_of(value);
    module.types.is_vector(ty) && module.types.is_int(module.types.scalar(ty))
}
