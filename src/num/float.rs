//! Floats of every LLVM format, kept as their bits, and their spelling in textual IR until LLVM 22.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float as ApFloat, FloatConvert};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, PartialOrd, Ord)]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
}

impl FloatKind {
    pub const fn bits(self) -> u32 {
        match self {
            FloatKind::Half | FloatKind::BFloat => 16,
            FloatKind::Float => 32,
            FloatKind::Double => 64,
            FloatKind::X86Fp80 => 80,
            FloatKind::Fp128 | FloatKind::PpcFp128 => 128,
        }
    }

    /// The type's keyword.
    pub const fn name(self) -> &'static str {
        match self {
            FloatKind::Half => "half",
            FloatKind::BFloat => "bfloat",
            FloatKind::Float => "float",
            FloatKind::Double => "double",
            FloatKind::X86Fp80 => "x86_fp80",
            FloatKind::Fp128 => "fp128",
            FloatKind::PpcFp128 => "ppc_fp128",
        }
    }

    pub(super) fn from_letter(letter: u8) -> Option<Self> {
        use FloatKind::*;
        [Half, BFloat, X86Fp80, Fp128, PpcFp128].into_iter().find(|kind| kind.letter() == Some(letter))
    }

    /// The letter after `0x` in a literal. `float` and `double` have none: both are spelled as a double.
    const fn letter(self) -> Option<u8> {
        match self {
            FloatKind::Half => Some(b'H'),
            FloatKind::BFloat => Some(b'R'),
            FloatKind::Float | FloatKind::Double => None,
            FloatKind::X86Fp80 => Some(b'K'),
            FloatKind::Fp128 => Some(b'L'),
            FloatKind::PpcFp128 => Some(b'M'),
        }
    }
}

/// A float as a `bitcast` to an integer would show it. Equality is that of the bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Float {
    pub kind: FloatKind,
    pub bits: u128,
}

const WRONG_TYPE: &str = "floating point constant invalid for type";
pub(super) const MALFORMED: &str = "malformed floating point constant";
pub(super) const TOO_LONG: &str = "floating point constant has too many digits";

impl Float {
    /// Reads a literal: decimal, `0x…` (both are doubles, which a narrower type must hold exactly), or the bits
    /// of another format after `0xH`, `0xR`, `0xK`, `0xL` or `0xM`.
    pub fn parse(kind: FloatKind, literal: &[u8]) -> Result<Float, &'static str> {
        let Some(hex) = literal.strip_prefix(b"0x") else {
            // Rust would also read `+inf`.
            let decimal = str::from_utf8(literal).ok().filter(|text| !text.ends_with("inf"));
            let value = decimal.and_then(|text| text.parse::<f64>().ok()).ok_or(MALFORMED)?;
            return Float::from_double_literal(kind, value.to_bits());
        };
        match hex.split_first() {
            None => Err(MALFORMED),
            Some((first, _)) if first.is_ascii_hexdigit() => Float::from_double_literal(kind, hex_word(hex)?),
            Some((&letter, _)) if kind.letter() != Some(letter) => Err(WRONG_TYPE),
            Some((_, digits)) => Ok(Float::from_bits(kind, raw_bits(kind, digits)?)),
        }
    }

    fn from_double_literal(kind: FloatKind, double: u64) -> Result<Float, &'static str> {
        let bits = match kind {
            FloatKind::Half => narrow::<Half>(double),
            FloatKind::BFloat => narrow::<BFloat>(double),
            FloatKind::Float => narrow::<Single>(double),
            FloatKind::Double => Some(double.into()),
            FloatKind::X86Fp80 | FloatKind::Fp128 | FloatKind::PpcFp128 => None,
        };
        bits.map(|bits| Float { kind, bits }).ok_or(WRONG_TYPE)
    }

    /// Appends the literal that LLVM prints.
    pub fn write(&self, out: &mut Vec<u8>) {
        let Some(letter) = self.kind.letter() else { return self.write_as_double(out) };
        out.extend_from_slice(&[b'0', b'x', letter]);
        // The 128-bit formats show their low word first.
        let bits = if self.kind.bits() == 128 { self.bits.rotate_left(64) } else { self.bits };
        write_hex(bits, self.kind.bits() / 4, out);
    }

    /// Six significant digits if they give the value back, and the double's bits otherwise.
    fn write_as_double(&self, out: &mut Vec<u8>) {
        let double = if self.kind == FloatKind::Float { widen(self.bits as u32) } else { self.bits as u64 };
        let value = f64::from_bits(double);
        if value.is_finite() {
            let text = match self.kind {
                FloatKind::Float => format!("{:#1$.6}", Single::from_bits(self.bits), 0),
                _ => format!("{:#1$.6}", Double::from_bits(self.bits), 0),
            };
            if text.parse() == Ok(value) {
                return out.extend_from_slice(text.as_bytes());
            }
        }
        out.extend_from_slice(b"0x");
        write_hex(double.into(), 16 - double.leading_zeros() / 4, out);
    }
}

/// The bits of a double in a narrower format, if nothing is lost. A signalling NaN stays one.
fn narrow<F: ApFloat>(double: u64) -> Option<u128>
where
    Double: FloatConvert<F>,
{
    let value = Double::from_bits(double.into());
    let mut lossy = false;
    let narrowed: F = value.convert(&mut lossy).value;
    let narrowed = if value.is_signaling() { F::snan(Some(narrowed.to_bits())).copy_sign(narrowed) } else { narrowed };
    (!lossy).then(|| narrowed.to_bits())
}

/// The bits of a `float` as a double. The host's conversion may change a NaN, so that is done by hand.
fn widen(single: u32) -> u64 {
    let value = f32::from_bits(single);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    u64::from(single >> 31) << 63 | 0x7FF << 52 | u64::from(single & 0x7F_FFFF) << 29
}

/// Literals with too few digits are legal, and each format fills its words in its own way.
pub(super) fn raw_bits(kind: FloatKind, digits: &[u8]) -> Result<u128, &'static str> {
    let first_len = match kind {
        _ if digits.is_empty() => return Err(MALFORMED),
        FloatKind::Half | FloatKind::BFloat => return Ok((hex_word(digits)? as u16).into()),
        FloatKind::X86Fp80 => digits.len().min(4),
        _ if digits.len() >= 16 => 16,
        _ => 0,
    };
    let (first, second) = digits.split_at(first_len);
    if second.len() > 16 {
        return Err(TOO_LONG);
    }
    let bits = u128::from(hex_word(first)?) << 64 | u128::from(hex_word(second)?);
    Ok(if kind == FloatKind::X86Fp80 { bits } else { bits.rotate_left(64) })
}

fn hex_word(digits: &[u8]) -> Result<u64, &'static str> {
    digits.iter().try_fold(0u64, |word, &digit| {
        let digit = char::from(digit).to_digit(16).ok_or(MALFORMED)?;
        Ok(word.checked_mul(16).ok_or(TOO_LONG)? | u64::from(digit))
    })
}

pub(super) fn write_hex(bits: u128, digits: u32, out: &mut Vec<u8>) {
    out.extend((0..digits).rev().map(|at| b"0123456789ABCDEF"[(bits >> (at * 4)) as usize & 15]));
}
