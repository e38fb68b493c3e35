//! Two's-complement integers of any width. As in LLVM, an integer has no sign; the operation has one.
//!
//! Up to 128 bits, a value is inline and is computed with `u128`. Wider ones go through `num-bigint`.
//! Both operands of a binary operation must have the same width, and arithmetic wraps.

mod arithmetic;

use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, BigUint, Sign};

/// An integer of a fixed width. The bits above the width are always zero.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Inline(u32, [u64; 2]),
    Wide(u32, Box<[u64]>),
}

const INLINE_BITS: u32 = u128::BITS;

fn word_count(width: u32) -> usize {
    width.div_ceil(64).max(1) as usize
}

/// Construction and conversion.
impl Int {
    /// `value`, zero-extended or truncated.
    #[inline]
    pub fn new(width: u32, value: u64) -> Int {
        Int::from_u128(width, value.into())
    }

    #[inline]
    pub fn from_u128(width: u32, value: u128) -> Int {
        if width > INLINE_BITS {
            std::hint::cold_path();
            return Int::from_words(width, &[value as u64, (value >> 64) as u64]);
        }
        let value = value & u128::MAX.checked_shr(INLINE_BITS - width).unwrap_or(0);
        Int(Repr::Inline(width, [value as u64, (value >> 64) as u64]))
    }

    /// `value`, sign-extended or truncated.
    #[inline]
    pub fn from_i64(width: u32, value: i64) -> Int {
        Int::from_i128(width, value.into())
    }

    #[inline]
    fn from_i128(width: u32, value: i128) -> Int {
        if width > INLINE_BITS && value < 0 {
            std::hint::cold_path();
            return Int::from_u128(width, !value as u128).not();
        }
        Int::from_u128(width, value as u128)
    }

    pub fn from_bool(value: bool) -> Int {
        Int::new(1, value.into())
    }

    /// From little-endian words, zero-extended or truncated.
    pub fn from_words(width: u32, words: &[u64]) -> Int {
        let word = |index: usize| words.get(index).copied().unwrap_or(0);
        if width <= INLINE_BITS {
            return Int::from_u128(width, u128::from(word(0)) | u128::from(word(1)) << 64);
        }
        let mut words: Box<[u64]> = (0..word_count(width)).map(word).collect();
        words[words.len() - 1] &= u64::MAX >> (width.wrapping_neg() % 64);
        Int(Repr::Wide(width, words))
    }

    /// From ASCII digits without sign or prefix, wrapped to the width. The digits must be valid in the radix.
    pub fn from_digits(width: u32, digits: &[u8], radix: u32, negative: bool) -> Int {
        let magnitude = if width <= INLINE_BITS {
            let push = |value: u128, &digit: &u8| {
                value.wrapping_mul(radix.into()).wrapping_add(char::from(digit).to_digit(radix).unwrap_or(0).into())
            };
            Int::from_u128(width, digits.iter().fold(0, push))
        } else {
            Int::from_big(width, &BigUint::parse_bytes(digits, radix).unwrap_or_default())
        };
        if negative { magnitude.neg() } else { magnitude }
    }

    pub fn zero(width: u32) -> Int {
        Int::new(width, 0)
    }

    pub fn one(width: u32) -> Int {
        Int::new(width, 1)
    }

    /// -1, which is also the largest unsigned value.
    pub fn all_ones(width: u32) -> Int {
        Int::from_i64(width, -1)
    }

    pub fn signed_min(width: u32) -> Int {
        Int::one_bit(width, width.saturating_sub(1))
    }

    pub fn signed_max(width: u32) -> Int {
        Int::signed_min(width).not()
    }

    pub fn one_bit(width: u32, bit: u32) -> Int {
        Int::one(width).shl(bit)
    }

    /// The lowest `count` bits set.
    pub fn low_bits(width: u32, count: u32) -> Int {
        Int::all_ones(width).shl(count).not()
    }

    /// The highest `count` bits set.
    pub fn high_bits(width: u32, count: u32) -> Int {
        Int::all_ones(width).lshr(count).not()
    }

    #[inline]
    pub fn width(&self) -> u32 {
        let (Repr::Inline(width, _) | Repr::Wide(width, _)) = self.0;
        width
    }

    /// Little-endian; as many words as the width needs.
    #[inline]
    pub fn words(&self) -> &[u64] {
        match &self.0 {
            Repr::Inline(width, words) => &words[..word_count(*width)],
            Repr::Wide(_, words) => words,
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        let words = self.words();
        words[1..].iter().all(|&word| word == 0).then_some(words[0])
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.inline_signed() {
            Some(value) => value.try_into().ok(),
            None => (self.significant_bits() <= 64).then(|| self.words()[0] as i64),
        }
    }

    pub fn low_u128(&self) -> u128 {
        self.words().iter().take(2).rev().fold(0, |value, &word| value << 64 | u128::from(word))
    }

    /// The unsigned value, or `limit` if that is smaller.
    pub fn limited(&self, limit: u32) -> u32 {
        self.to_u64().map_or(limit, |value| value.min(limit.into()) as u32)
    }

    pub fn write_unsigned(&self, out: &mut Vec<u8>) {
        match self.to_u64() {
            Some(value) => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
            None => out.extend_from_slice(self.big().to_string().as_bytes()),
        }
    }

    pub fn write_signed(&self, out: &mut Vec<u8>) {
        match self.to_i64() {
            Some(value) => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
            None => out.extend_from_slice(self.big_signed().to_string().as_bytes()),
        }
    }

    #[inline]
    fn inline(&self) -> Option<u128> {
        match self.0 {
            Repr::Inline(_, [low, high]) => Some(u128::from(low) | u128::from(high) << 64),
            Repr::Wide(..) => None,
        }
    }

    #[inline]
    fn inline_signed(&self) -> Option<i128> {
        let value = self.inline()?;
        let unused = INLINE_BITS - self.width();
        Some((value.wrapping_shl(unused) as i128).wrapping_shr(unused))
    }

    fn big(&self) -> BigUint {
        BigUint::new(self.words().iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
    }

    fn big_signed(&self) -> BigInt {
        BigInt::from_biguint(if self.is_negative() { Sign::Minus } else { Sign::Plus }, self.abs().big())
    }

    fn from_big(width: u32, value: &BigUint) -> Int {
        Int::from_words(width, &value.to_u64_digits())
    }
}

/// Tests, bit counts and comparisons.
impl Int {
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.inline().map_or_else(|| self.words().iter().all(|&word| word == 0), |value| value == 0)
    }

    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    pub fn is_all_ones(&self) -> bool {
        self.count_ones() == self.width()
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        self.bit(self.width().saturating_sub(1))
    }

    pub fn is_positive(&self) -> bool {
        !self.is_negative() && !self.is_zero()
    }

    pub fn is_signed_min(&self) -> bool {
        self.is_negative() && self.is_power_of_two()
    }

    pub fn is_power_of_two(&self) -> bool {
        self.count_ones() == 1
    }

    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        self.words().get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    pub fn count_ones(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// The bits that the unsigned value needs.
    pub fn active_bits(&self) -> u32 {
        let words = self.words();
        words.iter().rposition(|&word| word != 0).map_or(0, |top| (top as u32 + 1) * 64 - words[top].leading_zeros())
    }

    /// The bits that the signed value needs, its sign included.
    pub fn significant_bits(&self) -> u32 {
        1 + if self.is_negative() { self.not().active_bits() } else { self.active_bits() }
    }

    pub fn leading_zeros(&self) -> u32 {
        self.width() - self.active_bits()
    }

    pub fn leading_ones(&self) -> u32 {
        self.not().leading_zeros()
    }

    pub fn trailing_zeros(&self) -> u32 {
        let words = self.words();
        words.iter().position(|&word| word != 0).map_or(self.width(), |at| at as u32 * 64 + words[at].trailing_zeros())
    }

    #[inline]
    pub fn ucmp(&self, other: &Int) -> Ordering {
        match (self.inline(), other.inline()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.ucmp_wide(other),
        }
    }

    #[cold]
    fn ucmp_wide(&self, other: &Int) -> Ordering {
        self.words().iter().rev().cmp(other.words().iter().rev())
    }

    #[inline]
    pub fn scmp(&self, other: &Int) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.ucmp(other))
    }

    pub fn ult(&self, other: &Int) -> bool {
        self.ucmp(other).is_lt()
    }

    pub fn ule(&self, other: &Int) -> bool {
        self.ucmp(other).is_le()
    }

    pub fn ugt(&self, other: &Int) -> bool {
        self.ucmp(other).is_gt()
    }

    pub fn uge(&self, other: &Int) -> bool {
        self.ucmp(other).is_ge()
    }

    pub fn slt(&self, other: &Int) -> bool {
        self.scmp(other).is_lt()
    }

    pub fn sle(&self, other: &Int) -> bool {
        self.scmp(other).is_le()
    }

    pub fn sgt(&self, other: &Int) -> bool {
        self.scmp(other).is_gt()
    }

    pub fn sge(&self, other: &Int) -> bool {
        self.scmp(other).is_ge()
    }

    pub fn umin(&self, other: &Int) -> Int {
        if self.ule(other) { self } else { other }.clone()
    }

    pub fn umax(&self, other: &Int) -> Int {
        if self.uge(other) { self } else { other }.clone()
    }

    pub fn smin(&self, other: &Int) -> Int {
        if self.sle(other) { self } else { other }.clone()
    }

    pub fn smax(&self, other: &Int) -> Int {
        if self.sge(other) { self } else { other }.clone()
    }
}

/// Signed decimal.
impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.inline_signed() {
            Some(value) => value.fmt(f),
            None => self.big_signed().fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {self}", self.width())
    }
}
