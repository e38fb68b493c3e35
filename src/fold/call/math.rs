//! Functions that LLVM has the host's C library compute, in double precision.
//!
//! We use `libm`, so that every platform gets the same answer. It can differ from another library's in the last
//! digit, so every result that is not exact carries a doubt. LLVM gives up if the library reports any exception but
//! "inexact"; here that is told from the result.

use super::Site;
use crate::fold::Doubt;
use crate::ir::Value;
use crate::num::{Float, FloatKind};

pub(super) fn is_host_format(kind: FloatKind) -> bool {
    matches!(kind, FloatKind::Half | FloatKind::Float | FloatKind::Double)
}

/// A function's value, and whether that is the mathematical one.
struct Outcome {
    value: f64,
    exact: bool,
}

fn unary(name: &str, x: f64) -> Option<Outcome> {
    let function: fn(f64) -> f64 = match name {
        "exp2" => return Some(power(2.0, x)),
        "exp10" => return Some(power(10.0, x)),
        "acos" => libm::acos,
        "asin" => libm::asin,
        "atan" => libm::atan,
        "cos" => libm::cos,
        "cosh" => libm::cosh,
        "erf" => libm::erf,
        "exp" => libm::exp,
        "log" => libm::log,
        "log10" => libm::log10,
        "log1p" => libm::log1p,
        "log2" => libm::log2,
        "logb" => |x| libm::ilogb(x).into(),
        "sin" => libm::sin,
        "sinh" => libm::sinh,
        "sqrt" => libm::sqrt,
        "tan" => libm::tan,
        "tanh" => libm::tanh,
        _ => return None,
    };
    let value = function(x);
    let undoes = |base| Some(power(base, value)).is_some_and(|back| back.exact && back.value == x);
    let exact = match name {
        // IEEE 754 says how a square root is rounded.
        "sqrt" | "logb" => true,
        "log2" => undoes(2.0),
        "log10" => undoes(10.0),
        "log" | "acos" => x == 1.0,
        _ => x == 0.0,
    };
    Some(Outcome { value, exact })
}

fn power(x: f64, y: f64) -> Outcome {
    let value = libm::pow(x, y);
    let is_special = [x, y].into_iter().any(|x| x == 0.0 || x.is_infinite()) || x == 1.0;
    // x is an odd number times a power of two, and so is an integral power of it.
    let odd = (libm::frexp(x).0.abs() * (1u64 << 53) as f64) as u64;
    let odd = odd.checked_shr(odd.trailing_zeros()).unwrap_or(0);
    let fits = odd == 1 || y > 0.0 && odd.checked_pow(y as u32).is_some_and(|odd| odd < 1 << 53);
    Outcome { value, exact: !value.is_nan() && (is_special || libm::trunc(y) == y && fits) }
}

fn outcome(name: &str, args: &[Float]) -> Option<Outcome> {
    let wide: Vec<f64> = args.iter().map(|x| x.to_f64()).collect();
    let outcome = match (name, &wide[..]) {
        (_, &[x]) if x.is_finite() => unary(name, x)?,
        ("pow", &[x, y]) => power(x, y),
        ("atan2", &[y, x]) => {
            let value = libm::atan2(y, x);
            Outcome { value, exact: value == 0.0 && (y == 0.0 || x.is_infinite()) }
        }
        _ => return None,
    };
    let all_finite = wide.iter().all(|x| x.is_finite());
    let is_exception = match outcome.value {
        _ if args.iter().any(|x| x.kind == FloatKind::Double && x.is_signaling()) => true,
        value if value.is_nan() => !wide.iter().any(|x| x.is_nan()),
        value if value.is_infinite() => all_finite,
        0.0 => !outcome.exact || matches!(name, "pow" | "exp2" | "exp10") && all_finite && wide[0] != 0.0,
        value => value.is_subnormal(),
    };
    (!is_exception).then_some(outcome)
}

impl Site<'_> {
    pub(super) fn on_host(&mut self, name: &'static str, args: &[Float]) -> Option<Float> {
        Some(self.accept(name, outcome(name, args)?, args.first()?.kind))
    }

    /// `llvm.powi`, which LLVM folds whatever the library reports. A `half` is rounded by way of `float`.
    pub(super) fn integer_power(&mut self, x: Float, n: i32) -> Float {
        if x.kind == FloatKind::Double && x.is_signaling() {
            return x.quiet();
        }
        let kind = if x.kind == FloatKind::Half { FloatKind::Float } else { x.kind };
        self.accept("pow", power(x.to_f64(), n.into()), kind).convert(x.kind)
    }

    /// Some builds of LLVM fold the logarithm of an `fp128`, and others do not. We do not.
    pub(super) fn quad_logarithm(&mut self) -> Option<Value> {
        self.doubt = Some(Doubt::CLibrary("logf128"));
        None
    }

    fn accept(&mut self, name: &'static str, outcome: Outcome, kind: FloatKind) -> Float {
        if !outcome.exact {
            self.doubt = Some(Doubt::CLibrary(name));
        }
        Float::from_f64(kind, outcome.value)
    }
}
