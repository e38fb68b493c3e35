//! Intrinsics on floats that LLVM computes itself, in software.

use super::Site;
use super::math::is_host_format;
use crate::fold::binary::float_op;
use crate::fold::compare::float_holds;
use crate::fold::float_mode::{Denormals, Mode};
use crate::ir::{BinaryOp, Feature, FloatPredicate, Keyword, Module, Value};
use crate::num::{Float, FloatClass, FloatKind, Int, Round, Sign, Status};

/// The direction in which the function `name` rounds to an integer.
pub(super) fn integral_rounding(name: &str) -> Option<Round> {
    Some(match name {
        "ceil" => Round::TowardPositive,
        "floor" => Round::TowardNegative,
        "trunc" => Round::TowardZero,
        "round" => Round::NearestTiesToAway,
        "nearbyint" | "rint" | "roundeven" => Round::NearestTiesToEven,
        _ => return None,
    })
}

impl Site<'_> {
    pub(super) fn float(&mut self, name: &'static str, args: &[Value]) -> Option<Value> {
        let ty = self.scalar_type();
        let is_choice = name.starts_with("min") || name.starts_with("max");
        match *args {
            [x] if self.m.is_undef(x) => {
                return matches!(name, "cos" | "canonicalize" | "fptosi.sat" | "fptoui.sat")
                    .then(|| self.m.const_null(ty));
            }
            [x, other] | [other, x] if is_choice && self.m.is_undef(x) => return Some(other),
            [x] if name == "convert.from.fp16" => {
                let half = Float::from_bits(FloatKind::Half, self.m.as_int(x)?.low_u128());
                return Some(self.m.const_float(half.convert(self.m.types.float_kind(ty)?)));
            }
            [x, n] if let Some(n) = self.m.as_int(n).cloned() => {
                return self.with_integer(name, self.m.as_float(x)?, &n);
            }
            _ => {}
        }
        let floats = args.iter().map(|&arg| self.m.as_float(arg)).collect::<Option<Vec<_>>>()?;
        let result = match (name, &floats[..]) {
            ("convert.to.fp16", [x]) => return Some(self.m.const_int(x.convert(FloatKind::Half).to_bits())),
            ("fptosi.sat" | "fptoui.sat", &[x]) => {
                return Some(self.m.const_int(saturate(
                    x,
                    self.m.types.int_width(ty)?,
                    Sign::of(name == "fptosi.sat"),
                )));
            }
            ("canonicalize", &[x]) => canonicalize(x, Mode::at(self.m, self.inst, x.kind))?,
            ("copysign", [x, sign]) => x.with_sign(sign.is_negative()),
            ("fma" | "fmuladd", &[x, y, z]) => x.mul_add(y, z, Round::NearestTiesToEven).value,
            (_, &[x, y]) if is_choice => choose(self.m, name, x, y)?,
            ("log", [x]) if x.kind == FloatKind::Fp128 => return self.quad_logarithm(),
            (_, [x, ..]) if !is_host_format(x.kind) => return None,
            ("fabs", [x]) => x.with_sign(false),
            (_, [x]) if let Some(round) = integral_rounding(name) => x.round_to_integral(round).value,
            ("log" | "log2" | "log10", [x]) if x.is_zero() => Float::from_f64(x.kind, f64::NEG_INFINITY),
            ("log" | "log2" | "log10", [x]) if x.is_finite() && x.is_negative() => Float::nan(x.kind),
            _ => self.on_host(name, &floats)?,
        };
        Some(self.m.const_float(result))
    }

    fn with_integer(&mut self, name: &'static str, x: Float, n: &Int) -> Option<Value> {
        let result = match name {
            "is.fpclass" => return Some(self.m.const_bool(n.bit(x.class_bit()))),
            "ldexp" => x.scale(n.to_i64()?.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
            "powi" if is_host_format(x.kind) => self.integer_power(x, n.to_i64()? as i32),
            _ => return None,
        };
        Some(self.m.const_float(result))
    }

    /// A constrained operation is folded if it raises no exception, or if neither that nor its rounding can be seen.
    pub(super) fn constrained(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let m = &*self.m;
        let strings =
            m.call_args(self.inst).iter().filter_map(|arg| Some(&m[m.metadata.as_string(arg.as_metadata()?)?]));
        let strings: Vec<&[u8]> = strings.collect();
        let says = |setting: &str| strings.contains(&setting.as_bytes());
        let stated = ROUNDINGS.iter().find(|(setting, _)| says(setting)).map(|&(_, round)| round);
        let round = stated.unwrap_or(Round::NearestTiesToEven);
        let unobserved = |status| status == Status::OK || !says("round.dynamic") && !says("fpexcept.strict");
        let floats = args.iter().map(|&arg| m.as_float(arg)).collect::<Option<Vec<_>>>()?;
        let outcome = match floats[..] {
            [x, y] if name.starts_with("fcmp") => {
                let invalid = [x, y].into_iter().any(|x| x.is_signaling() || name == "fcmps" && x.is_nan());
                let holds = float_holds(FloatPredicate::from_name(strings.first()?)?, x, y);
                return (!invalid || unobserved(Status::INVALID_OP)).then(|| self.m.const_bool(holds));
            }
            [x, y] => x.apply(float_op(BinaryOp::from_name(name.as_bytes())?)?, y, round),
            [x, y, z] => x.mul_add(y, z, round),
            [x] if is_host_format(x.kind) && name != "roundeven" => {
                let follows_mode = matches!(name, "rint" | "nearbyint");
                let rounded = x.round_to_integral(if follows_mode { stated? } else { integral_rounding(name)? });
                Status::OK.and(match rounded.status {
                    _ if x.is_signaling() => says("fpexcept.ignore").then(|| Float::nan(x.kind))?,
                    Status::INEXACT if name == "rint" && says("fpexcept.strict") => return None,
                    _ => rounded.value,
                })
            }
            _ => return None,
        };
        unobserved(outcome.status).then(|| self.m.const_float(outcome.value))
    }
}

const ROUNDINGS: [(&str, Round); 5] = [
    ("round.tonearest", Round::NearestTiesToEven),
    ("round.tonearestaway", Round::NearestTiesToAway),
    ("round.downward", Round::TowardNegative),
    ("round.upward", Round::TowardPositive),
    ("round.towardzero", Round::TowardZero),
];

fn saturate(x: Float, width: u32, sign: Sign) -> Int {
    x.to_int(width, sign).unwrap_or_else(|| match x.is_negative() {
        _ if x.is_nan() => Int::zero(width),
        true => sign.smallest(width),
        false => sign.largest(width),
    })
}

fn canonicalize(x: Float, mode: Mode) -> Option<Float> {
    match x.class() {
        FloatClass::Zero => Some(Float::zero(x.kind, x.is_negative())),
        _ if x.is_nan() || matches!(x.kind, FloatKind::X86Fp80 | FloatKind::PpcFp128) => None,
        _ if mode.input == Denormals::Kept => mode.output.apply(x),
        _ => mode.input.apply(x),
    }
}

/// The three pairs of minimum and maximum differ in what a NaN does. In all, -0 is below +0.
fn choose(m: &Module, name: &str, x: Float, y: Float) -> Option<Float> {
    let nan = [x, y].into_iter().find(|x| x.is_nan());
    Some(match (&name[3..], nan) {
        ("imum", Some(nan)) => nan.quiet(),
        ("num", _) if let Some(signalling) = [x, y].into_iter().find(|x| x.is_signaling()) => {
            return m.has(Feature::FoldsSignallingMinNum).then(|| signalling.quiet());
        }
        (_, Some(_)) if x.is_nan() => y.quiet(),
        (_, Some(_)) => x,
        _ => {
            let order = x.compare(y)?.then(y.is_negative().cmp(&x.is_negative()));
            if order.is_eq() || order.is_lt() == name.starts_with("min") { x } else { y }
        }
    })
}
