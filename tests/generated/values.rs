//! Types, and constants that favour the edges of their type.

use std::fmt;

use fastrand::Rng;

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Int(u32),
    Float(&'static str),
    Ptr,
    Vector(u32, Box<Ty>),
    /// `{ i32, i1 }`, which is also what `llvm.*.with.overflow.i32` returns.
    Pair,
}

/// As a vector's length, stands for `vscale x 2`.
pub const SCALABLE: u32 = 0;
pub const BOOL: Ty = Ty::Int(1);
pub const I32: Ty = Ty::Int(32);
pub const FLOATS: [(&str, &str, u32); 7] = [
    ("half", "f16", 16),
    ("bfloat", "bf16", 16),
    ("float", "f32", 32),
    ("double", "f64", 64),
    ("x86_fp80", "f80", 80),
    ("fp128", "f128", 128),
    ("ppc_fp128", "ppcf128", 128),
];
pub const INT_OPS: [&str; 13] =
    ["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"];
pub const FLOAT_OPS: [&str; 5] = ["fadd", "fsub", "fmul", "fdiv", "frem"];
pub const INT_PREDICATES: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
pub const FLOAT_PREDICATES: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"];
pub const RANGE_INTRINSICS: [&str; 8] =
    ["umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"];

impl Ty {
    pub fn scalar(&self) -> &Ty {
        if let Ty::Vector(_, lane) = self { lane } else { self }
    }

    /// `scalar` with as many lanes as this type.
    pub fn shaped(&self, scalar: Ty) -> Ty {
        if let Ty::Vector(len, _) = self { Ty::Vector(*len, scalar.into()) } else { scalar }
    }

    /// Of one lane.
    pub fn bits(&self) -> u32 {
        match self.scalar() {
            Ty::Int(bits) => *bits,
            Ty::Float(name) => FLOATS.iter().find(|row| row.0 == *name).unwrap().2,
            other => panic!("{other} has no width"),
        }
    }

    /// As part of an intrinsic's name.
    pub fn mangled(&self) -> String {
        match self {
            Ty::Float(name) => FLOATS.iter().find(|row| row.0 == *name).unwrap().1.into(),
            Ty::Vector(SCALABLE, lane) => format!("nxv2{}", lane.mangled()),
            Ty::Vector(len, lane) => format!("v{len}{}", lane.mangled()),
            Ty::Ptr => "p0".into(),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ty::Int(bits) => write!(f, "i{bits}"),
            Ty::Float(name) => f.write_str(name),
            Ty::Ptr => f.write_str("ptr"),
            Ty::Vector(SCALABLE, lane) => write!(f, "<vscale x 2 x {lane}>"),
            Ty::Vector(len, lane) => write!(f, "<{len} x {lane}>"),
            Ty::Pair => f.write_str("{ i32, i1 }"),
        }
    }
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub fn one_in(rng: &mut Rng, n: u32) -> bool {
    rng.u32(..n) == 0
}

/// Flags that the integer operator `op` may carry, each followed by a space.
pub fn flags(rng: &mut Rng, op: &str) -> &'static str {
    match op {
        "add" | "sub" | "mul" | "shl" | "trunc" => pick(rng, &["", "", "nuw ", "nsw ", "nuw nsw "]),
        "udiv" | "sdiv" | "lshr" | "ashr" => pick(rng, &["", "", "exact "]),
        "or" => pick(rng, &["", "", "disjoint "]),
        "zext" | "uitofp" => pick(rng, &["", "", "nneg "]),
        "icmp" => pick(rng, &["", "", "", "samesign "]),
        "getelementptr" => pick(rng, &["", "inbounds ", "nuw ", "nusw ", "inbounds nuw "]),
        _ => "",
    }
}

/// A number that fits `bits`, read as signed.
pub fn int(rng: &mut Rng, bits: u32) -> i128 {
    let unused = 128 - bits.min(128);
    let value = match rng.u32(..10) {
        0..=4 => rng.i128(-2..12),
        5 => (i128::MIN >> unused).wrapping_add(rng.i128(-2..2)),
        6 => (1i128 << rng.u32(..bits.min(127))) - rng.i128(0..2),
        7 => rng.i128(-130..260),
        _ => rng.i128(..),
    };
    value << unused >> unused
}

/// `range(TYPE LOW, HIGH)`
pub fn range(rng: &mut Rng, bits: u32) -> String {
    let low = int(rng, bits);
    let high = std::iter::repeat_with(|| int(rng, bits)).find(|&high| high != low).unwrap();
    format!("range(i{bits} {low}, {high})")
}

pub fn float(rng: &mut Rng, name: &str) -> String {
    let plain =
        [0.0, -0.0, 1.0, -1.0, 2.0, 0.5, -2.5, 3.0, 10.0, 100.0, 255.0, 1024.0, f64::INFINITY, f64::NEG_INFINITY];
    let value: f64 = pick(rng, &plain);
    let (exponent_bits, width) = match name {
        "half" => (5, 16),
        "bfloat" => (8, 16),
        "float" => (8, 32),
        "x86_fp80" => (15, 79),
        "fp128" => (15, 128),
        _ => (11, 64),
    };
    let (fraction_bits, bias) = (width - 1 - exponent_bits, (1 << (exponent_bits - 1)) - 1);
    let noise = rng.u128(..) >> (128 - fraction_bits) >> pick(rng, &[0, 0, 1, fraction_bits - 1]);
    let (exponent, fraction) = match rng.u32(..10) {
        0 => (pick(rng, &[0, 1, 2 * bias, 2 * bias + 1]), noise),
        1 => (rng.u128(..=2 * bias), noise),
        2 | 3 => (bias - 4 + rng.u128(..12), noise),
        _ if value == 0.0 => (0, 0),
        _ if value.is_infinite() => (2 * bias + 1, 0),
        _ => (
            u128::from(value.to_bits() >> 52 & 0x7ff) + bias - 1023,
            u128::from(value.to_bits()) << 76 >> (128 - fraction_bits),
        ),
    };
    let top = u128::from(value.is_sign_negative()) << exponent_bits | exponent;
    let bits = top << fraction_bits | fraction;
    match name {
        "half" => format!("0xH{bits:04X}"),
        "bfloat" => format!("0xR{bits:04X}"),
        "float" => format!("bitcast (i32 {bits} to float)"),
        "double" => format!("0x{bits:016X}"),
        "x86_fp80" => format!("0xK{top:04X}{:016X}", u128::from(exponent != 0) << 63 | fraction),
        "fp128" => format!("0xL{:032X}", bits.rotate_left(64)),
        _ => format!("0xM{bits:016X}0000000000000000"),
    }
}

/// A constant without its type. `scalar` may give a lane of its own choice, such as an address.
pub fn constant(rng: &mut Rng, ty: &Ty, scalar: &dyn Fn(&mut Rng, &Ty) -> Option<String>) -> String {
    match ty {
        _ if one_in(rng, 16) => pick(rng, &["undef", "undef", "poison", "zeroinitializer"]).into(),
        Ty::Vector(len, lane) if *len == SCALABLE || one_in(rng, 3) => {
            format!("splat ({lane} {})", constant(rng, lane, scalar))
        }
        Ty::Vector(len, lane) => {
            let lanes: Vec<_> = (0..*len).map(|_| format!("{lane} {}", constant(rng, lane, scalar))).collect();
            format!("<{}>", lanes.join(", "))
        }
        Ty::Pair => format!("{{ i32 {}, i1 {} }}", constant(rng, &I32, scalar), constant(rng, &BOOL, scalar)),
        _ if let Some(chosen) = scalar(rng, ty) => chosen,
        Ty::Int(bits) => int(rng, *bits).to_string(),
        Ty::Float(name) => float(rng, name),
        Ty::Ptr => "null".into(),
    }
}
