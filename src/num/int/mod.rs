//! Two's-complement integers of any width. As in LLVM, an integer has no sign; the operation has one.
//!
//! Up to 64 bits, a value is one word, and its operations are a few instructions. Wider ones are on the heap: up to
//! 128 bits they are computed with `u128`, and beyond that through `num-bigint`.
//! Both operands of a binary operation must have the same width, and arithmetic wraps.

mod arithmetic;

use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, BigUint, Sign};
use smallvec::SmallVec;

/// An integer of a fixed width. The bits above the width are always zero.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Word(u32, u64),
    /// The box keeps every integer small.
    Wide(u32, Box<SmallVec<[u64; 2]>>),
}

/// The widest integers that the machine computes with.
const NATIVE_BITS: u32 = u128::BITS;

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
        if width <= u64::BITS { Int::from_word(width, value as u64) } else { Int::wide(width, value, 0) }
    }

    /// For a width of at most 64.
    #[inline]
    fn from_word(width: u32, value: u64) -> Int {
        Int(Repr::Word(width, value & u64::MAX.unbounded_shr(u64::BITS - width)))
    }

    /// `value`, with `filler` in each word above it.
    #[cold]
    fn wide(width: u32, value: u128, filler: u64) -> Int {
        let low = [value as u64, (value >> 64) as u64];
        Int::wide_with(width, |index| low.get(index).copied().unwrap_or(filler))
    }

    fn wide_with(width: u32, word: impl Fn(usize) -> u64) -> Int {
        let mut words: Box<SmallVec<_>> = Box::new((0..word_count(width)).map(word).collect());
        words[word_count(width) - 1] &= u64::MAX >> (width.wrapping_neg() % 64);
        Int(Repr::Wide(width, words))
    }

    /// `value`, sign-extended or truncated.
    #[inline]
    pub fn from_i64(width: u32, value: i64) -> Int {
        if width <= u64::BITS {
            return Int::from_word(width, value as u64);
        }
        Int::wide(width, i128::from(value) as u128, (value >> 63) as u64)
    }

    #[inline]
    pub fn from_bool(value: bool) -> Int {
        Int::new(1, value.into())
    }

    /// From little-endian words, zero-extended or truncated.
    pub fn from_words(width: u32, words: &[u64]) -> Int {
        let word = |index: usize| words.get(index).copied().unwrap_or(0);
        if width <= u64::BITS { Int::from_word(width, word(0)) } else { Int::wide_with(width, word) }
    }

    /// From ASCII digits without sign or prefix, wrapped to the width. The digits must be valid in the radix.
    pub fn from_digits(width: u32, digits: &[u8], radix: u32, negative: bool) -> Int {
        let magnitude = if width <= NATIVE_BITS {
            let push = |value: u128, &digit: &u8| {
                value.wrapping_mul(radix.into()).wrapping_add(char::from(digit).to_digit(radix).unwrap_or(0).into())
            };
            Int::from_u128(width, digits.iter().fold(0, push))
        } else {
            Int::from_big(width, &BigUint::parse_bytes(digits, radix).unwrap_or_default())
        };
        if negative { magnitude.neg() } else { magnitude }
    }

    #[inline]
    pub fn zero(width: u32) -> Int {
        Int::new(width, 0)
    }

    #[inline]
    pub fn one(width: u32) -> Int {
        Int::new(width, 1)
    }

    /// -1, which is also the largest unsigned value.
    #[inline]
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
    #[inline]
    pub fn low_bits(width: u32, count: u32) -> Int {
        if width <= u64::BITS {
            return Int::from_word(width, !u64::MAX.unbounded_shl(count));
        }
        Int::all_ones(width).shl(count).not()
    }

    /// The highest `count` bits set.
    #[inline]
    pub fn high_bits(width: u32, count: u32) -> Int {
        Int::low_bits(width, width.saturating_sub(count)).not()
    }

    #[inline]
    pub fn width(&self) -> u32 {
        let (Repr::Word(width, _) | Repr::Wide(width, _)) = self.0;
        width
    }

    /// Little-endian; as many words as the width needs.
    #[inline]
    pub fn words(&self) -> &[u64] {
        match &self.0 {
            Repr::Word(_, word) => std::slice::from_ref(word),
            Repr::Wide(_, words) => words,
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        self.word().or_else(|| (self.active_bits() <= 64).then(|| self.words()[0]))
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        self.signed_word().or_else(|| (self.significant_bits() <= 64).then(|| self.words()[0] as i64))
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
    fn word(&self) -> Option<u64> {
        match self.0 {
            Repr::Word(_, word) => Some(word),
            Repr::Wide(..) => None,
        }
    }

    #[inline]
    fn signed_word(&self) -> Option<i64> {
        let Repr::Word(width, word) = self.0 else { return None };
        let unused = u64::BITS - width;
        Some((word.wrapping_shl(unused) as i64).wrapping_shr(unused))
    }

    fn native(&self) -> Option<u128> {
        (self.width() <= NATIVE_BITS).then(|| self.low_u128())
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
        self.word().map_or_else(|| self.wide_active_bits() == 0, |word| word == 0)
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    pub fn is_all_ones(&self) -> bool {
        self.not().is_zero()
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        self.signed_word().map_or_else(|| self.bit(self.width() - 1), |word| word < 0)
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

    pub fn bit(&self, index: u32) -> bool {
        self.words().get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    pub fn count_ones(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// The bits that the unsigned value needs.
    #[inline]
    pub fn active_bits(&self) -> u32 {
        self.word().map_or_else(|| self.wide_active_bits(), |word| u64::BITS - word.leading_zeros())
    }

    #[cold]
    fn wide_active_bits(&self) -> u32 {
        let words = self.words();
        words.iter().rposition(|&word| word != 0).map_or(0, |top| (top as u32 + 1) * 64 - words[top].leading_zeros())
    }

    /// The bits that the signed value needs, its sign included.
    pub fn significant_bits(&self) -> u32 {
        1 + if self.is_negative() { self.not().active_bits() } else { self.active_bits() }
    }

    #[inline]
    pub fn leading_zeros(&self) -> u32 {
        self.width() - self.active_bits()
    }

    #[inline]
    pub fn leading_ones(&self) -> u32 {
        self.not().leading_zeros()
    }

    pub fn trailing_zeros(&self) -> u32 {
        let words = self.words();
        words.iter().position(|&word| word != 0).map_or(self.width(), |at| at as u32 * 64 + words[at].trailing_zeros())
    }

    #[inline]
    pub fn ucmp(&self, other: &Int) -> Ordering {
        match (self.word(), other.word()) {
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
        match (self.signed_word(), other.signed_word()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.scmp_wide(other),
        }
    }

    #[cold]
    fn scmp_wide(&self, other: &Int) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.ucmp_wide(other))
    }

    #[inline]
    pub fn ult(&self, other: &Int) -> bool {
        self.ucmp(other).is_lt()
    }

    #[inline]
    pub fn ule(&self, other: &Int) -> bool {
        self.ucmp(other).is_le()
    }

    #[inline]
    pub fn ugt(&self, other: &Int) -> bool {
        self.ucmp(other).is_gt()
    }

    #[inline]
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

    #[inline]
    pub fn umin(&self, other: &Int) -> Int {
        if self.ule(other) { self } else { other }.clone()
    }

    #[inline]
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
        match self.to_i64() {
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
