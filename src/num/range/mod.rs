//! Wrapped intervals: the integer part of the lattice.
//!
//! Picture the values of a width on a circle. A range is an arc of it, from `lower` up to but without `upper`,
//! and may pass through zero. A set that is no arc is covered by one, and there is often a choice of covers.
//!
//! The rules here are those of LLVM's `ConstantRange`. The solver's fixed point depends on the choice of cover, so each
//! operation gives that class's result, ties included, even where a tighter one exists.

mod arithmetic;
mod bits;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::fmt;

use super::Int;

/// Equal bounds stand for the full set if they are all ones, and for the empty set if they are zero.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Range {
    lower: Int,
    upper: Int,
}

/// A way to read bits as a number. It also says which cover to prefer: one that does not wrap in that reading.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Sign {
    Unsigned,
    Signed,
}

impl Sign {
    pub fn of(signed: bool) -> Sign {
        if signed { Sign::Signed } else { Sign::Unsigned }
    }

    pub fn smallest(self, width: u32) -> Int {
        match self {
            Sign::Unsigned => Int::zero(width),
            Sign::Signed => Int::signed_min(width),
        }
    }

    pub fn largest(self, width: u32) -> Int {
        self.smallest(width).dec()
    }

    #[inline]
    pub fn cmp(self, left: &Int, right: &Int) -> Ordering {
        match self {
            Sign::Unsigned => left.ucmp(right),
            Sign::Signed => left.scmp(right),
        }
    }
}

/// Construction and queries.
impl Range {
    /// Equal bounds give the empty set if they are zero, and the full set otherwise.
    pub fn new(lower: Int, upper: Int) -> Range {
        if lower.is_zero() { Range { lower, upper } } else { Range::non_empty(lower, upper) }
    }

    /// Equal bounds give the full set.
    pub fn non_empty(lower: Int, upper: Int) -> Range {
        if lower == upper { Range::full(lower.width()) } else { Range { lower, upper } }
    }

    /// From `first` up to and with `last`.
    pub fn inclusive(first: Int, last: &Int) -> Range {
        Range::non_empty(first, last.inc())
    }

    pub fn full(width: u32) -> Range {
        Range { lower: Int::all_ones(width), upper: Int::all_ones(width) }
    }

    pub fn empty(width: u32) -> Range {
        Range { lower: Int::zero(width), upper: Int::zero(width) }
    }

    pub fn single(value: Int) -> Range {
        Range { upper: value.inc(), lower: value }
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.lower.width()
    }

    #[inline]
    pub fn lower(&self) -> &Int {
        &self.lower
    }

    #[inline]
    pub fn upper(&self) -> &Int {
        &self.upper
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.lower == self.upper && !self.lower.is_zero()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.lower == self.upper && self.lower.is_zero()
    }

    pub fn single_element(&self) -> Option<&Int> {
        (self.lower.inc() == self.upper).then_some(&self.lower)
    }

    pub fn single_missing_element(&self) -> Option<&Int> {
        (self.upper.inc() == self.lower).then_some(&self.upper)
    }

    #[inline]
    fn last(&self) -> Int {
        self.upper.dec()
    }

    /// The number of elements less one, which fits the width. Not for the empty set.
    fn span(&self) -> Int {
        self.last().sub(&self.lower)
    }

    pub fn is_size_larger_than(&self, size: u64) -> bool {
        !self.is_empty() && self.span().to_u64().is_none_or(|span| span >= size)
    }

    pub fn is_smaller_than(&self, other: &Range) -> bool {
        !other.is_empty() && (self.is_empty() || self.span().ult(&other.span()))
    }

    /// Whether the arc steps from the largest value to the smallest. The full set does not.
    pub fn wraps(&self, sign: Sign) -> bool {
        self.lower != self.upper && sign.cmp(&self.lower, &self.last()).is_gt()
    }

    #[inline]
    pub fn min(&self, sign: Sign) -> Int {
        self.bounds(sign).0
    }

    #[inline]
    pub fn max(&self, sign: Sign) -> Int {
        self.bounds(sign).1
    }

    pub fn bounds(&self, sign: Sign) -> (Int, Int) {
        let last = self.last();
        let holds_ends = if self.lower == self.upper { self.is_full() } else { sign.cmp(&self.lower, &last).is_gt() };
        if holds_ends { (sign.smallest(self.width()), sign.largest(self.width())) } else { (self.lower.clone(), last) }
    }

    #[inline]
    pub fn unsigned_min(&self) -> Int {
        self.min(Sign::Unsigned)
    }

    #[inline]
    pub fn unsigned_max(&self) -> Int {
        self.max(Sign::Unsigned)
    }

    pub fn signed_min(&self) -> Int {
        self.min(Sign::Signed)
    }

    pub fn signed_max(&self) -> Int {
        self.max(Sign::Signed)
    }

    pub fn is_all_non_negative(&self) -> bool {
        !self.signed_min().is_negative()
    }

    /// The bits that every element fits in, read as unsigned.
    pub fn active_bits(&self) -> u32 {
        if self.is_empty() { 0 } else { self.unsigned_max().active_bits() }
    }

    /// The bits that every element fits in, read as signed.
    pub fn min_signed_bits(&self) -> u32 {
        if self.is_empty() { 0 } else { self.signed_min().significant_bits().max(self.signed_max().significant_bits()) }
    }

    pub fn contains(&self, value: &Int) -> bool {
        match self.lower.ucmp(&self.upper) {
            Ordering::Less => self.lower.ule(value) && value.ult(&self.upper),
            Ordering::Equal => !self.lower.is_zero(),
            Ordering::Greater => self.lower.ule(value) || value.ult(&self.upper),
        }
    }

    pub fn contains_range(&self, other: &Range) -> bool {
        let (starts_later, ends_sooner) = (self.lower.ule(&other.lower), other.upper.ule(&self.upper));
        match (self.lower.ucmp(&self.upper), other.lower.ucmp(&other.upper)) {
            (Ordering::Equal, _) | (_, Ordering::Equal) => self.is_full() || other.is_empty(),
            // Only this one passes the top, so the other may lie in either of its two pieces.
            (Ordering::Greater, Ordering::Less) => starts_later || ends_sooner,
            (own, others) => own == others && starts_later && ends_sooner,
        }
    }
}

/// Set operations and changes of width.
impl Range {
    pub fn inverse(&self) -> Range {
        if self.lower == self.upper {
            return Range { lower: self.lower.not(), upper: self.upper.not() };
        }
        Range { lower: self.upper.clone(), upper: self.lower.clone() }
    }

    /// Every element plus `offset`.
    pub fn offset(&self, offset: &Int) -> Range {
        if self.lower == self.upper {
            return self.clone();
        }
        Range { lower: self.lower.add(offset), upper: self.upper.add(offset) }
    }

    /// The smallest arc that covers the intersection.
    pub fn intersect(&self, other: &Range) -> Range {
        self.intersect_preferring(other, None)
    }

    /// The smallest arc that covers the union.
    pub fn union(&self, other: &Range) -> Range {
        self.union_preferring(other, None)
    }

    fn intersect_preferring(&self, other: &Range, sign: Option<Sign>) -> Range {
        let (a, b) = self.in_tie_order(other);
        if let Some((_, inner)) = nested(a, b) {
            return inner.clone();
        }
        match (a.contains(&b.lower), b.contains(&a.lower)) {
            // They overlap at both ends, and only the two themselves cover both overlaps.
            (true, true) => preferred(a.clone(), b.clone(), sign),
            (true, false) => b.up_to_end_of(a),
            (false, true) => a.up_to_end_of(b),
            (false, false) => Range::empty(self.width()),
        }
    }

    fn union_preferring(&self, other: &Range, sign: Option<Sign>) -> Range {
        let (a, b) = self.in_tie_order(other);
        let reaches = |from: &Range, to: &Range| from.upper == to.lower || from.contains(&to.lower);
        if let Some((outer, _)) = nested(a, b) {
            return outer.clone();
        }
        match (reaches(a, b), reaches(b, a)) {
            (true, true) => Range::full(self.width()),
            (true, false) => a.up_to_end_of(b),
            (false, true) => b.up_to_end_of(a),
            // Two gaps lie between them, and one has to be filled.
            (false, false) => preferred(a.up_to_end_of(b), b.up_to_end_of(a), sign),
        }
    }

    fn up_to_end_of(&self, other: &Range) -> Range {
        Range { lower: self.lower.clone(), upper: other.upper.clone() }
    }

    /// Which of two equally good covers wins depends on the order of the operands. LLVM puts first
    /// the one whose upper bound is below its lower bound.
    fn in_tie_order<'a>(&'a self, other: &'a Range) -> (&'a Range, &'a Range) {
        if self.lower.ule(&self.upper) && other.lower.ugt(&other.upper) { (other, self) } else { (self, other) }
    }

    /// The intersection, if it is one arc.
    pub fn exact_intersect(&self, other: &Range) -> Option<Range> {
        Some(self.intersect(other)).filter(|both| self.contains_range(both) && other.contains_range(both))
    }

    /// The union, if it is one arc.
    pub fn exact_union(&self, other: &Range) -> Option<Range> {
        self.inverse().exact_intersect(&other.inverse()).map(|neither| neither.inverse())
    }

    pub fn zext(&self, width: u32) -> Range {
        if self.is_empty() {
            return Range::empty(width);
        }
        Range::inclusive(self.unsigned_min().zext(width), &self.unsigned_max().zext(width))
    }

    pub fn sext(&self, width: u32) -> Range {
        if self.is_empty() {
            return Range::empty(width);
        }
        Range::inclusive(self.signed_min().sext(width), &self.signed_max().sext(width))
    }

    /// With `nuw`, the elements that do not fit are left out. LLVM makes no use of `nsw` here.
    pub fn truncate(&self, width: u32, nuw: bool) -> Range {
        if self.is_empty() {
            return Range::empty(width);
        }
        if !nuw {
            let covers_all = self.span().active_bits() > width;
            let arc = Range::non_empty(self.lower.trunc(width), self.upper.trunc(width));
            return if covers_all { Range::full(width) } else { arc };
        }
        let fits = |(first, _): &(Int, Int)| first.active_bits() <= width;
        let limit = Int::low_bits(self.width(), width);
        self.pieces()
            .filter(fits)
            .map(|(first, last)| Range::inclusive(first.trunc(width), &last.umin(&limit).trunc(width)))
            .fold(Range::empty(width), |all, piece| all.union(&piece))
    }

    /// The first and last elements of the one or two parts that do not pass through zero.
    fn pieces(&self) -> impl Iterator<Item = (Int, Int)> {
        let pieces = if self.wraps(Sign::Unsigned) {
            [Some((self.lower.clone(), Int::all_ones(self.width()))), Some((Int::zero(self.width()), self.last()))]
        } else {
            [(!self.is_empty()).then(|| self.bounds(Sign::Unsigned)), None]
        };
        pieces.into_iter().flatten()
    }
}

/// The outer and the inner range, if one holds the other.
fn nested<'a>(a: &'a Range, b: &'a Range) -> Option<(&'a Range, &'a Range)> {
    [(a, b), (b, a)].into_iter().find(|(outer, inner)| outer.contains_range(inner))
}

/// The cover that does not wrap, if that matters and tells them apart; else the smaller; else the second.
fn preferred(first: Range, second: Range, sign: Option<Sign>) -> Range {
    let first_wins = match sign {
        Some(sign) if first.wraps(sign) != second.wraps(sign) => second.wraps(sign),
        _ => first.is_smaller_than(&second),
    };
    if first_wins { first } else { second }
}

impl fmt::Debug for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} [{}, {})", self.width(), self.lower, self.upper)
    }
}
