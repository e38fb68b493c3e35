//! Float arithmetic in software, so that every format rounds as LLVM's does and NaNs keep their bits.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Category, Float as ApFloat, FloatConvert, StatusAnd};
pub use rustc_apfloat::{Round, Status};

use super::{Float, FloatKind, Int, Sign};

/// Evaluates `$body` with `$F` naming the software type of a format. `ppc_fp128`, which is a sum of two doubles
/// and no IEEE format, may have a body of its own.
macro_rules! in_format {
    ($kind:expr, $F:ident => $body:expr) => {
        in_format!($kind, $F => $body, ppc => { type $F = DoubleDouble; $body })
    };
    ($kind:expr, $F:ident => $body:expr, ppc => $ppc:expr) => {
        match $kind {
            FloatKind::Half => { type $F = Half; $body }
            FloatKind::BFloat => { type $F = BFloat; $body }
            FloatKind::Float => { type $F = Single; $body }
            FloatKind::Double => { type $F = Double; $body }
            FloatKind::X86Fp80 => { type $F = X87DoubleExtended; $body }
            FloatKind::Fp128 => { type $F = Quad; $body }
            FloatKind::PpcFp128 => $ppc,
        }
    };
}
pub(super) use in_format;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    /// C's `fmod`.
    Mod,
    /// IEEE's `remainder`.
    Remainder,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FloatClass {
    SignalingNan,
    QuietNan,
    Infinite,
    Normal,
    Subnormal,
    Zero,
}

/// Construction and classes.
impl Float {
    /// `x86_fp80` has redundant encodings, which LLVM does not keep.
    pub fn from_bits(kind: FloatKind, bits: u128) -> Float {
        Float {
            kind,
            bits: if kind == FloatKind::X86Fp80 { X87DoubleExtended::from_bits(bits).to_bits() } else { bits },
        }
    }

    pub fn zero(kind: FloatKind, negative: bool) -> Float {
        Float::from_f64(kind, if negative { -0.0 } else { 0.0 })
    }

    pub fn nan(kind: FloatKind) -> Float {
        Float { kind, bits: in_format!(kind, F => F::NAN.to_bits()) }
    }

    pub fn from_f64(kind: FloatKind, value: f64) -> Float {
        Float { kind: FloatKind::Double, bits: value.to_bits().into() }.convert(kind)
    }

    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatKind::Double).bits as u64)
    }

    pub fn to_bits(self) -> Int {
        Int::from_u128(self.kind.bits(), self.bits)
    }

    pub fn class(self) -> FloatClass {
        if self.kind == FloatKind::PpcFp128
            && self.halves().map(Float::class) == [FloatClass::Normal, FloatClass::Subnormal]
        {
            return FloatClass::Subnormal;
        }
        in_format!(self.kind, F => {
            let value = F::from_bits(self.bits);
            match value.category() {
                Category::NaN if value.is_signaling() => FloatClass::SignalingNan,
                Category::NaN => FloatClass::QuietNan,
                Category::Infinity => FloatClass::Infinite,
                Category::Normal if value.is_denormal() => FloatClass::Subnormal,
                Category::Normal => FloatClass::Normal,
                Category::Zero => FloatClass::Zero,
            }
        })
    }

    /// Its bit in a mask of `nofpclass` or `llvm.is.fpclass`. After the NaNs come the classes from -∞ to +∞.
    pub fn class_bit(self) -> u32 {
        let from_zero = match self.class() {
            FloatClass::SignalingNan => return 0,
            FloatClass::QuietNan => return 1,
            FloatClass::Zero => 0,
            FloatClass::Subnormal => 1,
            FloatClass::Normal => 2,
            FloatClass::Infinite => 3,
        };
        if self.is_negative() { 5 - from_zero } else { 6 + from_zero }
    }

    pub fn is_nan(self) -> bool {
        matches!(self.class(), FloatClass::SignalingNan | FloatClass::QuietNan)
    }

    pub fn is_signaling(self) -> bool {
        self.class() == FloatClass::SignalingNan
    }

    pub fn is_finite(self) -> bool {
        !self.is_nan() && self.class() != FloatClass::Infinite
    }

    pub fn is_zero(self) -> bool {
        self.class() == FloatClass::Zero
    }

    pub fn is_negative(self) -> bool {
        in_format!(self.kind, F => F::from_bits(self.bits).is_negative())
    }

    /// `None` if either is a NaN.
    pub fn compare(self, other: Float) -> Option<Ordering> {
        in_format!(self.kind, F => F::from_bits(self.bits).partial_cmp(&F::from_bits(other.bits)))
    }

    fn with(self, bits: u128) -> Float {
        Float { bits, ..self }
    }
}

/// Arithmetic.
impl Float {
    pub fn neg(self) -> Float {
        let signs = if self.kind == FloatKind::PpcFp128 { 1 << 127 | 1 << 63 } else { 1 << (self.kind.bits() - 1) };
        self.with(self.bits ^ signs)
    }

    pub fn with_sign(self, negative: bool) -> Float {
        if self.is_negative() == negative { self } else { self.neg() }
    }

    /// A NaN with its quiet bit set; anything else as it is.
    pub fn quiet(self) -> Float {
        if self.is_nan() { self.with(self.bits | Float::nan(self.kind).bits) } else { self }
    }

    pub fn apply(self, op: FloatOp, other: Float, round: Round) -> StatusAnd<Float> {
        if self.kind == FloatKind::PpcFp128 {
            match op {
                FloatOp::Add | FloatOp::Mul => {}
                // This order gives the lower double the sign that LLVM's has.
                FloatOp::Sub => return self.neg().apply(FloatOp::Add, other, round).map(Float::neg),
                _ => return self.as_quad().apply(op, other.as_quad(), round).map(|x| x.convert(self.kind)),
            }
        }
        in_format!(self.kind, F => {
            let (left, right) = (F::from_bits(self.bits), F::from_bits(other.bits));
            let result = match op {
                FloatOp::Add => left.add_r(right, round),
                FloatOp::Sub => left.sub_r(right, round),
                FloatOp::Mul => left.mul_r(right, round),
                FloatOp::Div => left.div_r(right, round),
                FloatOp::Mod => left.c_fmod(right),
                FloatOp::Remainder => left.ieee_rem(right),
            };
            result.map(|value| self.with(value.to_bits()))
        })
    }

    pub fn mul_add(self, factor: Float, addend: Float, round: Round) -> StatusAnd<Float> {
        in_format!(self.kind,
            F => {
                let [a, b, c] = [self, factor, addend].map(|x| F::from_bits(x.bits));
                a.mul_add_r(b, c, round).map(|value| self.with(value.to_bits()))
            },
            ppc => self.as_quad().mul_add(factor.as_quad(), addend.as_quad(), round).map(|x| x.convert(self.kind))
        )
    }

    pub fn round_to_integral(self, round: Round) -> StatusAnd<Float> {
        in_format!(self.kind,
            F => F::from_bits(self.bits).round_to_integral(round).map(|value| self.with(value.to_bits())),
            ppc => self.as_quad().round_to_integral(round).map(|x| x.convert(self.kind))
        )
    }

    /// A `ppc_fp128`'s two doubles, the higher first.
    pub fn halves(self) -> [Float; 2] {
        [self.bits as u64, (self.bits >> 64) as u64].map(|bits| Float { kind: FloatKind::Double, bits: bits.into() })
    }

    /// Beyond sums and products, `rustc_apfloat` panics on some `ppc_fp128`s, so those operations use an `fp128`.
    /// The last bits may then be other than LLVM's.
    fn as_quad(self) -> Float {
        let [high, low] = self.halves().map(|half| half.convert(FloatKind::Fp128));
        if low.is_zero() { high } else { high.apply(FloatOp::Add, low, Round::NearestTiesToEven).value }
    }

    /// Times two to the power of `exponent`.
    pub fn scale(self, exponent: i32) -> Float {
        self.with(in_format!(self.kind, F => F::from_bits(self.bits).scalbn(exponent).to_bits()))
    }

    /// The power of two at or below the magnitude of a finite value other than zero.
    pub fn exponent(self) -> i32 {
        in_format!(self.kind, F => F::from_bits(self.bits).ilogb())
    }
}

/// Conversions. All round to nearest, ties to even, unless they say otherwise.
impl Float {
    pub fn convert(self, kind: FloatKind) -> Float {
        if kind == self.kind {
            return self;
        }
        let bits = in_format!(self.kind,
            F => in_format!(kind, G => convert::<F, G>(self.bits), ppc => self.to_double_double()),
            // LLVM drops the lower of the two doubles.
            ppc => self.halves()[0].convert(kind).bits
        );
        Float { kind, bits }
    }

    fn to_double_double(self) -> u128 {
        let high = self.convert(FloatKind::Double);
        if !high.is_finite() {
            return high.quiet().bits;
        }
        let rest = self.apply(FloatOp::Sub, high.convert(self.kind), Round::NearestTiesToEven).value;
        high.bits | rest.convert(FloatKind::Double).bits << 64
    }

    pub fn from_int(kind: FloatKind, value: &Int, sign: Sign) -> Float {
        let negative = sign == Sign::Signed && value.is_negative();
        let magnitude = if negative { value.neg() } else { value.clone() };
        // No format has 128 bits of precision, so all that matters of the bits below is whether any is set.
        let dropped = magnitude.active_bits().saturating_sub(128);
        let top = magnitude.lshr(dropped).low_u128() | u128::from(magnitude.trailing_zeros() < dropped);
        let bits = in_format!(kind,
            F => F::from_u128(top).value.to_bits(),
            ppc => Quad::from_u128(top).map(|x| Float { kind: FloatKind::Fp128, bits: x.to_bits() }).value.convert(kind).bits
        );
        Float { kind, bits }.scale(dropped as i32).with_sign(negative)
    }

    /// Rounds toward zero. `None` for a NaN, and for a value that does not fit.
    pub fn to_int(self, width: u32, sign: Sign) -> Option<Int> {
        if !self.is_finite() {
            return None;
        }
        if self.kind == FloatKind::PpcFp128 {
            return self.as_quad().to_int(width, sign);
        }
        let dropped = if self.is_zero() { 0 } else { (self.exponent() - 126).max(0) };
        let top = self.with_sign(false).scale(-dropped);
        let top = in_format!(self.kind, F => F::from_bits(top.bits).to_u128(128).value);
        let wide = width.max(128 + dropped as u32) + 1;
        let magnitude = Int::from_u128(wide, top).shl(dropped as u32);
        let value = if self.is_negative() { magnitude.neg() } else { magnitude };
        let needed = if sign == Sign::Signed { value.significant_bits() } else { value.active_bits() };
        (needed <= width).then(|| value.trunc(width))
    }
}

fn convert<F: FloatConvert<G>, G: ApFloat>(bits: u128) -> u128 {
    F::from_bits(bits).convert(&mut false).value.to_bits()
}
