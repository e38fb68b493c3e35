//! The operators of [`Int`].

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use super::{Int, Repr};

/// Wrapping arithmetic, logic and changes of width.
impl Int {
    /// For one word, `native` is inlined and so comes down to 64 bits.
    #[inline(always)]
    fn combine(&self, other: &Int, native: fn(u128, u128) -> u128, big: fn(BigUint, BigUint) -> BigUint) -> Int {
        debug_assert_eq!(self.width(), other.width());
        match (&self.0, &other.0) {
            (&Repr::Word(width, a), &Repr::Word(_, b)) => Int::from_word(width, native(a.into(), b.into()) as u64),
            _ => self.combine_wide(other, native, big),
        }
    }

    #[cold]
    fn combine_wide(&self, other: &Int, native: fn(u128, u128) -> u128, big: fn(BigUint, BigUint) -> BigUint) -> Int {
        match self.native().zip(other.native()) {
            Some((left, right)) => Int::from_u128(self.width(), native(left, right)),
            None => Int::from_big(self.width(), &big(self.big(), other.big())),
        }
    }

    /// An operator of one operand, which for a wide value is made of others.
    #[inline(always)]
    fn map(&self, word: impl Fn(u64) -> u64, wide: impl Fn(&Int) -> Int) -> Int {
        match self.0 {
            Repr::Word(width, value) => Int::from_word(width, word(value)),
            Repr::Wide(..) => self.map_wide(&wide),
        }
    }

    #[cold]
    #[inline(never)]
    fn map_wide(&self, wide: &dyn Fn(&Int) -> Int) -> Int {
        wide(self)
    }

    #[inline]
    pub fn add(&self, other: &Int) -> Int {
        self.combine(other, u128::wrapping_add, |a, b| a + b)
    }

    #[inline]
    pub fn sub(&self, other: &Int) -> Int {
        let subtrahend = other.word().unwrap_or(0);
        self.map(|word| word.wrapping_sub(subtrahend), |wide| wide.add(&other.neg()))
    }

    pub fn mul(&self, other: &Int) -> Int {
        self.combine(other, u128::wrapping_mul, |a, b| a * b)
    }

    /// Division by zero gives zero.
    pub fn udiv(&self, other: &Int) -> Int {
        self.combine(other, |a, b| a.checked_div(b).unwrap_or(0), |a, b| if b.is_zero() { b } else { a.div_floor(&b) })
    }

    pub fn urem(&self, other: &Int) -> Int {
        self.sub(&self.udiv(other).mul(other))
    }

    pub fn sdiv(&self, other: &Int) -> Int {
        let quotient = self.abs().udiv(&other.abs());
        if self.is_negative() == other.is_negative() { quotient } else { quotient.neg() }
    }

    pub fn srem(&self, other: &Int) -> Int {
        self.sub(&self.sdiv(other).mul(other))
    }

    #[inline]
    pub fn and(&self, other: &Int) -> Int {
        self.combine(other, |a, b| a & b, |a, b| a & b)
    }

    #[inline]
    pub fn or(&self, other: &Int) -> Int {
        self.combine(other, |a, b| a | b, |a, b| a | b)
    }

    #[inline]
    pub fn xor(&self, other: &Int) -> Int {
        self.combine(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    #[inline]
    pub fn not(&self) -> Int {
        self.map(|value| !value, |wide| Int::wide_with(wide.width(), |index| !wide.words()[index]))
    }

    pub fn neg(&self) -> Int {
        self.not().inc()
    }

    pub fn abs(&self) -> Int {
        if self.is_negative() { self.neg() } else { self.clone() }
    }

    /// Plus one.
    #[inline]
    pub fn inc(&self) -> Int {
        self.map(|value| value.wrapping_add(1), |wide| wide.add(&Int::one(wide.width())))
    }

    /// Minus one.
    #[inline]
    pub fn dec(&self) -> Int {
        self.map(|value| value.wrapping_sub(1), |wide| wide.add(&Int::all_ones(wide.width())))
    }

    /// Shifts by the width or more push every bit out.
    #[inline]
    pub fn shl(&self, amount: u32) -> Int {
        let wide = |wide: &Int| match wide.native() {
            Some(value) => Int::from_u128(wide.width(), value.unbounded_shl(amount)),
            None => Int::from_big(wide.width(), &(wide.big() << amount.min(wide.width()))),
        };
        self.map(|word| word.unbounded_shl(amount), wide)
    }

    #[inline]
    pub fn lshr(&self, amount: u32) -> Int {
        let wide = |wide: &Int| match wide.native() {
            Some(value) => Int::from_u128(wide.width(), value.unbounded_shr(amount)),
            None => Int::from_big(wide.width(), &(wide.big() >> amount)),
        };
        self.map(|word| word.unbounded_shr(amount), wide)
    }

    pub fn ashr(&self, amount: u32) -> Int {
        if self.is_negative() { self.not().lshr(amount).not() } else { self.lshr(amount) }
    }

    /// Zero-extends, or truncates to a smaller width.
    pub fn zext(&self, width: u32) -> Int {
        self.word().map_or_else(|| Int::from_words(width, self.words()), |word| Int::new(width, word))
    }

    /// Sign-extends, or truncates to a smaller width.
    pub fn sext(&self, width: u32) -> Int {
        match self.signed_word() {
            Some(word) => Int::from_i64(width, word),
            None if self.is_negative() => self.not().zext(width).not(),
            None => self.zext(width),
        }
    }

    pub fn trunc(&self, width: u32) -> Int {
        self.zext(width)
    }

    pub fn reverse_bits(&self) -> Int {
        self.mirrored(u64::reverse_bits)
    }

    pub fn swap_bytes(&self) -> Int {
        self.mirrored(u64::swap_bytes)
    }

    fn mirrored(&self, mirror: fn(u64) -> u64) -> Int {
        let words: Vec<u64> = self.words().iter().rev().copied().map(mirror).collect();
        let padded = words.len() as u32 * 64;
        Int::from_words(padded, &words).lshr(padded - self.width()).trunc(self.width())
    }
}

/// Arithmetic that notices overflow. The `_ov` forms give the wrapped result and whether it wrapped.
impl Int {
    pub fn uadd_ov(&self, other: &Int) -> (Int, bool) {
        let sum = self.add(other);
        let wrapped = sum.ult(self);
        (sum, wrapped)
    }

    pub fn sadd_ov(&self, other: &Int) -> (Int, bool) {
        let sum = self.add(other);
        let wrapped = sum.slt(self) != other.is_negative();
        (sum, wrapped)
    }

    pub fn ssub_ov(&self, other: &Int) -> (Int, bool) {
        let difference = self.sub(other);
        let wrapped = difference.sgt(self) != other.is_negative();
        (difference, wrapped)
    }

    pub fn umul_ov(&self, other: &Int) -> (Int, bool) {
        let width = self.width();
        if let Some((left, right)) = self.word().zip(other.word()) {
            let product = u128::from(left) * u128::from(right);
            return (Int::from_u128(width, product), product >> width != 0);
        }
        let product = self.zext(2 * width).mul(&other.zext(2 * width));
        (product.trunc(width), product.active_bits() > width)
    }

    pub fn smul_ov(&self, other: &Int) -> (Int, bool) {
        let width = self.width();
        if let Some((left, right)) = self.signed_word().zip(other.signed_word()) {
            let product = i128::from(left) * i128::from(right);
            let wrapped = Int::from_u128(width, product as u128);
            let overflows = wrapped.signed_word().map(i128::from) != Some(product);
            return (wrapped, overflows);
        }
        let product = self.sext(2 * width).mul(&other.sext(2 * width));
        (product.trunc(width), product.significant_bits() > width)
    }

    pub fn uadd_sat(&self, other: &Int) -> Int {
        unsigned_ceiling(self.uadd_ov(other))
    }

    pub fn usub_sat(&self, other: &Int) -> Int {
        self.umax(other).sub(other)
    }

    pub fn umul_sat(&self, other: &Int) -> Int {
        unsigned_ceiling(self.umul_ov(other))
    }

    pub fn sadd_sat(&self, other: &Int) -> Int {
        signed_limit(self.sadd_ov(other), self.is_negative())
    }

    pub fn ssub_sat(&self, other: &Int) -> Int {
        signed_limit(self.ssub_ov(other), self.is_negative())
    }

    pub fn smul_sat(&self, other: &Int) -> Int {
        signed_limit(self.smul_ov(other), self.is_negative() != other.is_negative())
    }
}

fn unsigned_ceiling((value, wrapped): (Int, bool)) -> Int {
    if wrapped { Int::all_ones(value.width()) } else { value }
}

fn signed_limit((value, wrapped): (Int, bool), negative: bool) -> Int {
    match (wrapped, negative) {
        (false, _) => value,
        (true, true) => Int::signed_min(value.width()),
        (true, false) => Int::signed_max(value.width()),
    }
}
