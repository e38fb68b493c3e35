//! Floats as LLVM 23 spells them: each in its own format, where earlier releases go through a double.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float as ApFloat, Round, Status};

use super::float::{MALFORMED, TOO_LONG, raw_bits, write_hex};
use super::float_math::in_format;
use super::{Float, FloatKind};

/// Enough for every digit of the smallest `fp128`. Reading a decimal takes quadratic time.
const LONGEST_LITERAL: usize = 20_000;

impl Float {
    /// Reads a decimal or `0x1.8p3`, which is rounded to the format; `+inf`, `-qnan`, `+nan(0x1)` or `+snan(0x1)`;
    /// all the bits after `f0x`; or one of the older hexadecimal forms.
    pub fn parse_in_format(kind: FloatKind, literal: &[u8]) -> Result<Float, &'static str> {
        const WRONG_SIZE: &str = "this literal does not have as many bits as its type";
        if literal.len() > LONGEST_LITERAL {
            return Err(TOO_LONG);
        }
        let text = str::from_utf8(literal).map_err(|_| MALFORMED)?;
        let bits = if let Some(digits) = text.strip_prefix("f0x") {
            if digits.len() * 4 != kind.bits() as usize {
                return Err(WRONG_SIZE);
            }
            u128::from_str_radix(digits, 16).map_err(|_| MALFORMED)?
        } else if let [b'0', b'x', letter, digits @ ..] = literal
            && let Some(named) = FloatKind::from_letter(*letter)
        {
            if named.bits() != kind.bits() {
                return Err(WRONG_SIZE);
            }
            raw_bits(named, digits)?
        } else if text.starts_with("0x") && !text.contains('.') {
            return Float::parse(kind, literal);
        } else {
            if kind == FloatKind::PpcFp128 {
                // The first of its two doubles has to hold the number too.
                read::<Double>(text)?;
            }
            in_format!(kind, F => read::<F>(text))?
        };
        Ok(Float::from_bits(kind, bits))
    }

    /// Appends the literal: a name, six significant digits if they give the value back, or else the bits.
    pub fn write_in_format(&self, out: &mut Vec<u8>) {
        // A `ppc_fp128` is a sum of two doubles, and is named as the first if the second is zero.
        let first = match self.kind {
            FloatKind::PpcFp128 if self.bits >> 64 == 0 => Float { kind: FloatKind::Double, ..*self },
            _ => *self,
        };
        // LLVM cannot read this spelling back, but it is what it prints for a negated infinity.
        if self.kind == FloatKind::PpcFp128
            && self.bits >> 64 == 1 << 63
            && f64::from_bits(self.bits as u64).is_infinite()
        {
            return out.extend_from_slice(if self.is_negative() { b"-Inf" } else { b"+Inf" });
        }
        let name = (first.kind != FloatKind::PpcFp128)
            .then(|| in_format!(first.kind, F => special_name::<F>(first)))
            .flatten();
        let is_finite = |half: u128| f64::from_bits(half as u64).is_finite();
        let is_number = self.kind != FloatKind::PpcFp128 || (is_finite(self.bits) && is_finite(self.bits >> 64));
        match name.or_else(|| is_number.then(|| in_format!(self.kind, F => short_decimal::<F>(self.bits)))?) {
            Some(text) => out.extend_from_slice(text.as_bytes()),
            None => {
                out.extend_from_slice(b"f0x");
                write_hex(self.bits, self.kind.bits() / 4, out);
            }
        }
    }
}

fn read<F: ApFloat>(text: &str) -> Result<u128, &'static str> {
    let magnitude = text.strip_prefix(['+', '-']).unwrap_or(text);
    let payload = |name: &str| {
        let digits = magnitude.strip_prefix(name)?.strip_prefix("(0x")?.strip_suffix(')')?;
        u128::from_str_radix(digits, 16).ok()
    };
    let value = if magnitude == "inf" {
        F::INFINITY
    } else if magnitude == "qnan" {
        F::qnan(None)
    } else if let Some(payload) = payload("nan") {
        F::qnan(Some(payload))
    } else if let Some(payload) = payload("snan") {
        F::snan(Some(payload))
    } else if magnitude.starts_with(|first: char| first.is_ascii_digit()) {
        let rounded = F::from_str_r(magnitude, Round::NearestTiesToEven).map_err(|_| MALFORMED)?;
        if rounded.status.contains(Status::OVERFLOW) {
            return Err("this number is too large for its type");
        }
        if rounded.status.contains(Status::UNDERFLOW) && rounded.value.is_zero() {
            return Err("this number is too small for its type");
        }
        rounded.value
    } else {
        return Err(MALFORMED);
    };
    Ok(if text.starts_with('-') { -value } else { value }.to_bits())
}

/// The spelling of an infinity or a NaN.
fn special_name<F: ApFloat>(float: Float) -> Option<String> {
    let value = F::from_bits(float.bits);
    let sign = if value.is_negative() { '-' } else { '+' };
    if !value.is_nan() {
        return value.is_infinite().then(|| format!("{sign}inf"));
    }
    let quiet_bit = 1 << (F::PRECISION - 2);
    let payload = float.bits & (quiet_bit - 1);
    Some(match (float.bits & quiet_bit != 0, payload) {
        (true, 0) => format!("{sign}qnan"),
        (true, _) => format!("{sign}nan(0x{payload:X})"),
        (false, _) => format!("{sign}snan(0x{payload:X})"),
    })
}

fn short_decimal<F: ApFloat>(bits: u128) -> Option<String> {
    let value = F::from_bits(bits);
    let text = format!("{value:#0$.6}", 0);
    F::from_str_r(&text, Round::NearestTiesToEven).is_ok_and(|read| read.value == value).then_some(text)
}
