//! Logic, shifts and bit counts on ranges. Most of it rests on one fact: the elements of a range that does not
//! wrap share the leading bits that its two ends share.

use super::Range;
use super::Sign::{Signed, Unsigned};
use super::arithmetic::hull;
use crate::num::Int;

/// What is known of each bit: those of `least` are set, and none but those of `most` are.
struct Known {
    least: Int,
    most: Int,
}

impl Known {
    fn between((min, max): &(Int, Int)) -> Known {
        let varying = Int::low_bits(min.width(), min.xor(max).active_bits());
        Known { least: min.and(&varying.not()), most: min.or(&varying) }
    }

    fn range(self) -> Range {
        Range::inclusive(self.least, &self.most)
    }
}

impl Range {
    fn known(&self) -> Known {
        Known::between(&self.bounds(Unsigned))
    }

    fn not(&self) -> Range {
        self.neg().offset(&Int::all_ones(self.width()))
    }

    pub fn and(&self, other: &Range) -> Range {
        self.lift(other, || {
            let (a, b) = (self.bounds(Unsigned), other.bounds(Unsigned));
            let by_order = Range::inclusive(and_floor(&a, &b), &a.1.umin(&b.1));
            let (a, b) = (Known::between(&a), Known::between(&b));
            Known { least: a.least.and(&b.least), most: a.most.and(&b.most) }.range().intersect(&by_order)
        })
    }

    pub fn or(&self, other: &Range) -> Range {
        self.lift(other, || {
            let (a, b) = (self.known(), other.known());
            let ceiling = and_floor(&self.not().bounds(Unsigned), &other.not().bounds(Unsigned)).not();
            let by_order = Range::inclusive(self.unsigned_min().umax(&other.unsigned_min()), &ceiling);
            Known { least: a.least.or(&b.least), most: a.most.or(&b.most) }.range().intersect(&by_order)
        })
    }

    pub fn xor(&self, other: &Range) -> Range {
        self.lift(other, || {
            for (mask, rest) in [(other, self), (self, other)] {
                if mask.single_element().is_some_and(Int::is_all_ones) {
                    return rest.not();
                }
            }
            let (a, b) = (self.known(), other.known());
            let varying = a.least.xor(&a.most).or(&b.least.xor(&b.most));
            let fixed = a.least.xor(&b.least).and(&varying.not());
            let by_bits = Known { most: fixed.or(&varying), least: fixed }.range();
            // Where one operand's bits are all set in the other, `xor` is a subtraction that never borrows.
            let within = |inner: &Known, outer: &Known| inner.most.and(&outer.least) == inner.most;
            let difference = match (within(&a, &b), within(&b, &a)) {
                (true, _) => other.sub(self),
                (_, true) => self.sub(other),
                _ => return by_bits,
            };
            by_bits.intersect_preferring(&difference, Some(Unsigned))
        })
    }

    pub fn lshr(&self, other: &Range) -> Range {
        self.corners(other, Unsigned, |value, amount| value.lshr(amount.limited(value.width())))
    }

    pub fn ashr(&self, other: &Range) -> Range {
        let shift = |value: &Int, amount: &Int| value.ashr(amount.limited(value.width()));
        self.lift(other, || hull(&self.bounds(Signed), &other.bounds(Unsigned), Signed, shift))
    }

    pub fn shl(&self, other: &Range) -> Range {
        self.lift(other, || {
            let width = self.width();
            let (min, max) = self.bounds(Unsigned);
            let (least, most) = other.amounts();
            if other.single_element().is_some() {
                return match least {
                    _ if least == width => Range::empty(width),
                    _ if least <= min.xor(&max).leading_zeros() => Range::inclusive(min.shl(least), &max.shl(least)),
                    _ => Range::inclusive(Int::zero(width), &Int::all_ones(width).shl(least)),
                };
            }
            let most = if other.unsigned_max().limited(u32::MAX) > width { u32::MAX } else { most };
            if most <= min.leading_ones() && min.is_negative() {
                Range::inclusive(min.shl(most), &max.shl(least))
            } else if most <= max.leading_zeros() {
                Range::inclusive(min.shl(least), &max.shl(most))
            } else {
                Range::full(width)
            }
        })
    }

    pub fn shl_no_wrap(&self, other: &Range, nuw: bool, nsw: bool) -> Range {
        self.lift(other, || {
            let unsigned = || shl_upward(self.bounds(Unsigned), other.amounts(), 0);
            match (nuw, nsw) {
                (false, false) => self.shl(other),
                (true, false) => unsigned(),
                (false, true) => self.shl_signed(other.amounts()),
                (true, true) => self.shl_signed(other.amounts()).intersect(&unsigned()),
            }
        })
    }

    /// The least and the greatest shift amount, each at most the width.
    fn amounts(&self) -> (u32, u32) {
        (self.unsigned_min().limited(self.width()), self.unsigned_max().limited(self.width()))
    }

    fn shl_signed(&self, amounts: (u32, u32)) -> Range {
        let width = self.width();
        let (min, max) = self.bounds(Signed);
        let (mut upward, mut downward) = (Range::empty(width), Range::empty(width));
        if !max.is_negative() {
            upward = shl_upward((min.smax(&Int::zero(width)), max.clone()), amounts, 1);
        }
        if min.is_negative() {
            downward = shl_downward((min, max.smin(&Int::all_ones(width))), amounts);
        }
        upward.union_preferring(&downward, Some(Signed))
    }

    pub fn ctlz(&self, zero_is_poison: bool) -> Range {
        // LLVM takes one span over both parts of a wrapped range.
        let (least, most) = self.bounds(Unsigned);
        let least =
            if zero_is_poison { self.without_zero().map(|piece| piece.0).min_by(Int::ucmp) } else { Some(least) };
        let count = |value: &Int| Int::new(self.width(), value.leading_zeros().into());
        least.map_or(Range::empty(self.width()), |least| {
            self.lift(self, || Range::inclusive(count(&most), &count(&least)))
        })
    }

    pub fn cttz(&self, zero_is_poison: bool) -> Range {
        self.count(zero_is_poison, |first, last| match first.xor(last).active_bits() {
            0 => (first.trailing_zeros(), first.trailing_zeros()),
            varying => (0, first.trailing_zeros().max(varying - 1)),
        })
    }

    pub fn ctpop(&self) -> Range {
        self.count(false, |first, last| {
            let varying = first.xor(last).active_bits();
            let shared = first.lshr(varying).count_ones();
            // LLVM does not look past the shared bits in the upper part of a wrapped range.
            let looks_further = !(self.wraps(Unsigned) && last.is_all_ones());
            let never_all_clear = looks_further && first.trailing_zeros() < varying;
            let never_all_set = last.not().trailing_zeros() < varying;
            (shared + u32::from(never_all_clear), shared + varying - u32::from(never_all_set))
        })
    }

    /// Joins the bounds that `per_piece` gives for the first and last element of each part.
    fn count(&self, skip_zero: bool, per_piece: impl Fn(&Int, &Int) -> (u32, u32)) -> Range {
        let width = self.width();
        let join = |all: Range, (first, last): (Int, Int)| {
            let (least, most) = per_piece(&first, &last);
            all.union(&Range::inclusive(Int::new(width, least.into()), &Int::new(width, most.into())))
        };
        let none = Range::empty(width);
        if skip_zero { self.without_zero().fold(none, join) } else { self.pieces().fold(none, join) }
    }
}

/// A lower bound of `and`. An operand keeps its leading bits for as long as the other has ones or the same bits.
fn and_floor(a: &(Int, Int), b: &(Int, Int)) -> Int {
    let width = a.0.width();
    let differing = a.0.xor(&a.1).or(&b.0.xor(&b.1)).or(&a.0.xor(&b.0));
    let shared = Int::high_bits(width, differing.leading_zeros());
    let kept =
        |of: &Int, (min, max): &(Int, Int)| of.and(&Int::high_bits(width, min.and(max).or(&shared).leading_ones()));
    kept(&a.0, b).umax(&kept(&b.0, a))
}

/// Shifts of non-negative values that lose no set bit and leave the top `reserved` bits clear.
fn shl_upward((min, max): (Int, Int), (least, most): (u32, u32), reserved: u32) -> Range {
    let width = min.width();
    let (room_of_min, room_of_max) = (min.leading_zeros() - reserved, max.leading_zeros() - reserved);
    if least >= width || least > room_of_min {
        return Range::empty(width);
    }
    let mut last = if least <= room_of_max { max.shl(most.min(room_of_max)) } else { min.shl(least) };
    // A smaller value can go further than the largest, and so fill the top bits.
    let further = least.max(room_of_max + 1);
    if further <= most.min(room_of_min) {
        last = last.umax(&Int::all_ones(width).shl(further).and(&Int::low_bits(width, width - reserved)));
    }
    Range::inclusive(min.shl(least), &last)
}

/// Shifts of negative values that keep the sign.
fn shl_downward((min, max): (Int, Int), (least, most): (u32, u32)) -> Range {
    let (room_of_min, room_of_max) = (min.leading_ones() - 1, max.leading_ones() - 1);
    if least > room_of_max {
        return Range::empty(min.width());
    }
    let most = most.min(room_of_max);
    let first = if most > room_of_min { Int::signed_min(min.width()) } else { min.shl(most) };
    Range::inclusive(first, &max.shl(least))
}
