//! Arithmetic on ranges. An empty operand gives an empty result, and so does an operation that is never defined.

use super::Sign::{Signed, Unsigned};
use super::{Range, Sign};
use crate::num::Int;

impl Range {
    /// Applies `operation` unless an operand is empty.
    pub(super) fn lift(&self, other: &Range, operation: impl FnOnce() -> Range) -> Range {
        if self.is_empty() || other.is_empty() { Range::empty(self.width()) } else { operation() }
    }

    /// For an operation that is monotone in each operand: its extremes lie at the corners.
    pub(super) fn corners(&self, other: &Range, sign: Sign, operation: impl Fn(&Int, &Int) -> Int) -> Range {
        self.lift(other, || hull(&self.bounds(sign), &other.bounds(sign), sign, operation))
    }

    pub fn add(&self, other: &Range) -> Range {
        self.lift(other, || match self.span().uadd_ov(&other.span()) {
            (_, true) => Range::full(self.width()),
            _ => Range::inclusive(self.lower.add(&other.lower), &self.last().add(&other.last())),
        })
    }

    pub fn sub(&self, other: &Range) -> Range {
        self.add(&other.neg())
    }

    pub(super) fn neg(&self) -> Range {
        self.lift(self, || Range::inclusive(self.last().neg(), &self.lower.neg()))
    }

    /// Multiplies at twice the width in both readings, and keeps the smaller result.
    pub fn mul(&self, other: &Range) -> Range {
        for (factor, rest) in [(self, other), (other, self)] {
            match factor.single_element() {
                Some(factor) if factor.is_one() => return rest.clone(),
                Some(factor) if factor.is_all_ones() => return rest.neg(),
                _ => {}
            }
        }
        let unsigned = self.wrapping_product(other, Unsigned);
        if unsigned.is_all_non_negative() {
            return unsigned;
        }
        let signed = self.wrapping_product(other, Signed);
        if unsigned.is_smaller_than(&signed) { unsigned } else { signed }
    }

    /// The product in one reading: at twice the width, and then cut to this one.
    fn wrapping_product(&self, other: &Range, sign: Sign) -> Range {
        let width = self.width();
        if width > u64::BITS {
            let extend = |range: &Range| if sign == Signed { range.sext(2 * width) } else { range.zext(2 * width) };
            return extend(self).corners(&extend(other), sign, Int::mul).truncate(width, false);
        }
        // The same in the machine's integers. With its top bit flipped, a signed one sorts as an unsigned one.
        let flip = u128::from(sign == Signed) << 127;
        let ends = |range: &Range| {
            let (first, last) = range.bounds(sign);
            let read = |end: Int| end.to_i64().filter(|_| sign == Signed).map_or(end.low_u128(), |end| end as u128);
            (read(first), read(last))
        };
        self.lift(other, || {
            let (a, b) = (ends(self), ends(other));
            let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].map(|(a, b)| a.wrapping_mul(b) ^ flip);
            let (least, most) = corners.iter().fold((u128::MAX, 0), |(least, most), &it| (it.min(least), it.max(most)));
            if (most - least) >> width != 0 {
                return Range::full(width);
            }
            Range::inclusive(Int::from_u128(width, least), &Int::from_u128(width, most))
        })
    }

    pub fn add_no_wrap(&self, other: &Range, nuw: bool, nsw: bool) -> Range {
        self.add(other).narrow(nsw, || self.sadd_sat(other)).narrow(nuw, || self.uadd_sat(other))
    }

    pub fn sub_no_wrap(&self, other: &Range, nuw: bool, nsw: bool) -> Range {
        if nuw && self.unsigned_max().ult(&other.unsigned_min()) {
            return Range::empty(self.width());
        }
        self.sub(other).narrow(nsw, || self.ssub_sat(other)).narrow(nuw, || self.usub_sat(other))
    }

    pub fn mul_no_wrap(&self, other: &Range, nuw: bool, nsw: bool) -> Range {
        let width = self.width();
        if self.is_full() && other.is_full() {
            return Range::full(width);
        }
        let product = self.mul(other);
        let product = product.narrow(nsw, || self.corners(other, Signed, Int::smul_sat));
        let product = product.narrow(nuw, || self.corners(other, Unsigned, Int::umul_sat));
        product.narrow(nuw && nsw && self.scales(other), || Range::new(Int::zero(width), Int::signed_min(width)))
    }

    /// As [`Self::mul_no_wrap`], but each flag cuts off its own reading of the product before the two are compared.
    pub fn mul_bounded(&self, other: &Range, nuw: bool, nsw: bool) -> Range {
        let (width, double) = (self.width(), 2 * self.width());
        let is_trivial = |range: &Range| {
            range.is_empty() || range.single_element().is_some_and(|it| it.is_one() || it.is_all_ones())
        };
        if is_trivial(self) || is_trivial(other) || !(nuw || nsw) {
            return self.mul(other);
        }
        let unsigned = match nuw {
            true if self.unsigned_min().umul_ov(&other.unsigned_min()).1 => return Range::empty(width),
            true => self.corners(other, Unsigned, Int::umul_sat),
            false => self.wrapping_product(other, Unsigned),
        };
        if !nsw && unsigned.is_all_non_negative() {
            return unsigned;
        }
        let signed = self.sext(double).corners(&other.sext(double), Signed, Int::mul);
        let signed = signed.narrow(nsw, || Range::full(width).sext(double)).truncate(width, false);
        let product = if unsigned.is_smaller_than(&signed) { unsigned } else { signed };
        product.narrow(nuw && nsw && self.scales(other), || Range::new(Int::zero(width), Int::signed_min(width)))
    }

    /// Whether either factor is above 1. A negative number is huge when read as unsigned, and twice that wraps.
    fn scales(&self, other: &Range) -> bool {
        [self, other].into_iter().any(|range| range.signed_min().is_positive() && !range.signed_min().is_one())
    }

    fn narrow(self, wanted: bool, bound: impl FnOnce() -> Range) -> Range {
        if wanted { self.intersect(&bound()) } else { self }
    }

    pub fn uadd_sat(&self, other: &Range) -> Range {
        self.corners(other, Unsigned, Int::uadd_sat)
    }

    pub fn sadd_sat(&self, other: &Range) -> Range {
        self.corners(other, Signed, Int::sadd_sat)
    }

    pub fn usub_sat(&self, other: &Range) -> Range {
        self.corners(other, Unsigned, Int::usub_sat)
    }

    pub fn ssub_sat(&self, other: &Range) -> Range {
        self.corners(other, Signed, Int::ssub_sat)
    }

    pub fn umin(&self, other: &Range) -> Range {
        self.choose(other, Unsigned, Int::umin)
    }

    pub fn umax(&self, other: &Range) -> Range {
        self.choose(other, Unsigned, Int::umax)
    }

    pub fn smin(&self, other: &Range) -> Range {
        self.choose(other, Signed, Int::smin)
    }

    pub fn smax(&self, other: &Range) -> Range {
        self.choose(other, Signed, Int::smax)
    }

    /// The result is one of the operands, which keeps the hole of a wrapped one out of it.
    fn choose(&self, other: &Range, sign: Sign, pick: fn(&Int, &Int) -> Int) -> Range {
        let picked = self.corners(other, sign, pick);
        if !self.wraps(sign) && !other.wraps(sign) {
            return picked;
        }
        picked.intersect_preferring(&self.union_preferring(other, Some(sign)), Some(sign))
    }

    pub fn abs(&self, min_is_poison: bool) -> Range {
        let width = self.width();
        let ceiling = if min_is_poison { Int::signed_max(width) } else { Int::signed_min(width) };
        let (first, last) = (self.lower.abs(), self.last().abs());
        let least = if self.contains(&Int::zero(width)) { Int::zero(width) } else { first.umin(&last) };
        if self.is_empty() || least.ugt(&ceiling) {
            return Range::empty(width);
        }
        Range::inclusive(least, &if self.contains(&Int::signed_min(width)) { ceiling } else { first.umax(&last) })
    }

    pub fn udiv(&self, other: &Range) -> Range {
        let divisor = other.without_zero().reduce(|all, piece| (all.0.umin(&piece.0), all.1.umax(&piece.1)));
        match divisor {
            Some(divisor) if !self.is_empty() => hull(&self.bounds(Unsigned), &divisor, Unsigned, Int::udiv),
            _ => Range::empty(self.width()),
        }
    }

    pub(super) fn without_zero(&self) -> impl Iterator<Item = (Int, Int)> {
        let one = Int::one(self.width());
        self.pieces().filter(|(_, last)| !last.is_zero()).map(move |(first, last)| (first.umax(&one), last))
    }

    /// Divides sign by sign, since the quotient is monotone within each of the four quadrants.
    pub fn sdiv(&self, other: &Range) -> Range {
        let ((positive, negative), (by_positive, by_negative)) = (self.split_by_sign(), other.split_by_sign());
        let divide = |dividend: &Range, divisor: &Range| dividend.corners(divisor, Signed, Int::sdiv);
        let above = self.negative_quotients(other).fold(divide(&positive, &by_positive), |all, part| all.union(&part));
        let below = divide(&positive, &by_negative).union(&divide(&negative, &by_positive));
        let quotient = below.union_preferring(&above, Some(Signed));
        let zero = Int::zero(self.width());
        let has_divisor = !by_positive.is_empty() || !by_negative.is_empty();
        if has_divisor && self.contains(&zero) { quotient.union(&Range::single(zero)) } else { quotient }
    }

    /// Negative by negative. The least value divided by -1 is undefined, so where both occur,
    /// each is left out in turn.
    fn negative_quotients(&self, other: &Range) -> impl Iterator<Item = Range> {
        let (dividend, divisor) = (self.split_by_sign().1, other.split_by_sign().1);
        let (most, nearest) = (dividend.signed_min(), divisor.signed_max());
        let smallest = dividend.signed_max().sdiv(&divisor.signed_min());
        let up_to = |dividend: &Int, divisor: &Int| Range::inclusive(smallest.clone(), &dividend.sdiv(divisor));
        let parts = if dividend.is_empty() || divisor.is_empty() {
            [None, None]
        } else if most.is_signed_min() && nearest.is_all_ones() {
            let next_divisor = if other.lower == nearest { other.last() } else { nearest.dec() };
            let next_dividend = if self.last() == most { self.lower.clone() } else { most.inc() };
            [
                divisor.single_element().is_none().then(|| up_to(&most, &next_divisor)),
                dividend.single_element().is_none().then(|| up_to(&next_dividend, &nearest)),
            ]
        } else {
            [Some(up_to(&most, &nearest)), None]
        };
        parts.into_iter().flatten()
    }

    fn split_by_sign(&self) -> (Range, Range) {
        let width = self.width();
        let negative = Range::new(Int::signed_min(width), Int::zero(width));
        let positive = if width == 1 { Range::empty(1) } else { Range::new(Int::one(width), Int::signed_min(width)) };
        (self.intersect(&positive), self.intersect(&negative))
    }

    pub fn urem(&self, other: &Range) -> Range {
        self.remainder(other, Int::urem, || {
            if self.unsigned_max().ult(&other.unsigned_min()) {
                return self.clone();
            }
            Range::inclusive(Int::zero(self.width()), &self.unsigned_max().umin(&other.unsigned_max().dec()))
        })
    }

    /// A remainder has the dividend's sign, and is nearer to zero than the divisor.
    pub fn srem(&self, other: &Range) -> Range {
        self.remainder(other, Int::srem, || {
            let zero = Int::zero(self.width());
            let (least_divisor, most_divisor) = other.abs(false).bounds(Unsigned);
            let (min, max) = self.bounds(Signed);
            let one_sign = min.is_negative() == max.is_negative();
            if one_sign && min.abs().umax(&max.abs()).ult(&least_divisor) {
                return self.clone();
            }
            let limit = most_divisor.dec();
            let first = if min.is_negative() { min.umax(&limit.neg()) } else { zero.clone() };
            Range::inclusive(first, &max.smax(&zero).umin(&limit))
        })
    }

    fn remainder(&self, other: &Range, exact: fn(&Int, &Int) -> Int, estimate: impl FnOnce() -> Range) -> Range {
        self.lift(other, || match (self.single_element(), other.single_element()) {
            (_, Some(divisor)) if divisor.is_zero() => Range::empty(self.width()),
            (Some(dividend), Some(divisor)) => Range::single(exact(dividend, divisor)),
            _ => estimate(),
        })
    }
}

/// The values `x` for which `x OP y` does not wrap, whichever `y` of `self` is taken.
impl Range {
    pub fn no_wrap_addends(&self, sign: Sign) -> Range {
        let (down, up) = self.reach(sign);
        Range::inclusive(sign.smallest(self.width()).sub(&down), &sign.largest(self.width()).sub(&up))
    }

    pub fn no_wrap_minuends(&self, sign: Sign) -> Range {
        let (down, up) = self.reach(sign);
        Range::inclusive(sign.smallest(self.width()).add(&up), &sign.largest(self.width()).add(&down))
    }

    /// How far below and above zero the range goes.
    fn reach(&self, sign: Sign) -> (Int, Int) {
        let zero = Int::zero(self.width());
        match sign {
            Unsigned => (zero, self.unsigned_max()),
            Signed => (self.signed_min().smin(&zero), self.signed_max().smax(&zero)),
        }
    }

    pub fn no_wrap_factors(&self, sign: Sign) -> Range {
        let width = self.width();
        let (smallest, largest) = (sign.smallest(width), sign.largest(width));
        // Division rounds toward zero, which is inward at both ends.
        let for_factor = |factor: Int| match sign {
            _ if factor.is_zero() => Range::full(width),
            Unsigned => Range::inclusive(smallest.clone(), &largest.udiv(&factor)),
            Signed if factor.is_all_ones() => Range::inclusive(largest.neg(), &largest),
            Signed if factor.is_negative() => Range::inclusive(largest.sdiv(&factor), &smallest.sdiv(&factor)),
            Signed => Range::inclusive(smallest.sdiv(&factor), &largest.sdiv(&factor)),
        };
        for_factor(self.min(sign)).intersect(&for_factor(self.max(sign)))
    }

    /// Amounts of the width or more give poison anyway, and do not count.
    pub fn no_wrap_shiftees(&self, sign: Sign) -> Range {
        let width = self.width();
        let amounts = self.intersect(&Range::new(Int::zero(width), Int::new(width, width.into())));
        let most = if amounts.is_empty() { 0 } else { amounts.unsigned_max().limited(width) };
        Range::inclusive(sign.smallest(width).ashr(most), &sign.largest(width).lshr(most))
    }
}

/// The least arc, in a reading, around an operation's results at the four corners.
pub(super) fn hull(left: &(Int, Int), right: &(Int, Int), sign: Sign, operation: impl Fn(&Int, &Int) -> Int) -> Range {
    let mut least = operation(&left.0, &right.0);
    let mut most = least.clone();
    for (left, right) in [(&left.0, &right.1), (&left.1, &right.0), (&left.1, &right.1)] {
        let corner = operation(left, right);
        if sign.cmp(&corner, &least).is_lt() {
            least = corner;
        } else if sign.cmp(&corner, &most).is_gt() {
            most = corner;
        }
    }
    Range::inclusive(least, &most)
}
