//! Calls to the C library's mathematical functions. LLVM knows one by its name and its type, if the target has it.

use super::Site;
use super::float::integral_rounding;
use crate::ir::{Dialect, Feature, Global, Module, Triple, Type, Value};
use crate::num::{Float, FloatClass, FloatKind, FloatOp, Int, Round, Status};
use std::cmp::Ordering;

const UNARY: &str = "acos asin atan ceil cos cosh erf exp exp2 fabs floor ilogb log log10 log1p log2 logb nearbyint rint \
                     round roundeven sin sinh sqrt tan tanh trunc";
const BINARY: &str = "atan2 fmod nextafter nexttoward pow remainder";
/// glibc once had these as `__NAME_finite` too.
const FINITE: &str = "acos asin atan2 cosh exp exp2 log log10 pow sinh";
/// What Microsoft's library lacks: for `float` on 32-bit x86, and altogether before its version 19.
const WINDOWS_DOUBLE_ONLY: &str =
    "acos asin atan atan2 ceil cos cosh exp floor fmod log log10 pow remainder sin sinh sqrt tan tanh";
const WINDOWS_C99: &str = "exp2 ilogb log1p log2 rint round trunc";

fn find(list: &'static str, name: &[u8]) -> Option<&'static str> {
    list.split(' ').find(|member| member.as_bytes() == name)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Precision {
    Float,
    Double,
    LongDouble,
}

#[derive(Clone, Copy)]
pub(super) struct Function {
    /// The name of the `double` form.
    base: &'static str,
    precision: Precision,
    finite: bool,
}

impl Function {
    pub fn named(name: &[u8]) -> Option<Function> {
        let inner = name.strip_prefix(b"__").and_then(|name| name.strip_suffix(b"_finite"));
        let name = Some(inner.unwrap_or(name)).filter(|name| name.len() <= "nexttowardf".len())?;
        let forms = [("", Precision::Double), ("f", Precision::Float), ("l", Precision::LongDouble)];
        forms.into_iter().find_map(|(suffix, precision)| {
            let base = name.strip_suffix(suffix.as_bytes()).filter(|base| suffix != "l" || *base == b"log")?;
            let base = if inner.is_some() { find(FINITE, base) } else { find(UNARY, base).or(find(BINARY, base)) }?;
            Some(Function { base, precision, finite: inner.is_some() })
        })
    }

    pub fn is_folded_in(self, dialect: Dialect) -> bool {
        !self.base.starts_with("next") || dialect.has(Feature::FoldsNextAfter)
    }

    fn is_in(self, list: &'static str) -> bool {
        find(list, self.base.as_bytes()).is_some()
    }

    /// Whether `callee` is declared with this function's type.
    fn fits(self, m: &Module, callee: Global) -> bool {
        let Some((ret, params @ [first, ..], false)) = m.types.signature(m[callee].value_type) else { return false };
        let has_precision = m.types.float_kind(*first).is_some_and(|kind| match self.precision {
            Precision::Float => kind == FloatKind::Float,
            Precision::Double => kind == FloatKind::Double,
            Precision::LongDouble => true,
        });
        let c_int = if matches!(Triple::new(&m.triple).arch, "avr" | "msp430") { Type::I16 } else { Type::I32 };
        has_precision
            && params.len() == 1 + usize::from(self.is_in(BINARY))
            && params.iter().all(|param| param == first || (self.base == "nexttoward" && m.types.is_float(*param)))
            && ret == if self.base == "ilogb" { c_int } else { *first }
    }

    fn is_on_target(self, triple: Triple<'_>) -> bool {
        if ["amdgcn", "r600", "nvptx", "dxil"].iter().any(|arch| triple.arch.starts_with(arch)) {
            return false;
        }
        if self.finite {
            return triple.is_gnu_linux();
        }
        if triple.is_playstation() || triple.os.starts_with("freebsd") {
            return self.base != "roundeven";
        }
        if !triple.has_microsoft_library() {
            return true;
        }
        let version =
            triple.environment.strip_prefix("msvc").and_then(|rest| rest.split(['.', '-']).next()?.parse().ok());
        let is_old = version.is_some_and(|version: u32| (1..19).contains(&version));
        let has_floats = triple.is_arm_or_aarch64() || triple.is_x86_64();
        match self.precision {
            _ if is_old && self.is_in(WINDOWS_C99) => false,
            Precision::Float if self.base == "fabs" => triple.is_arm_or_aarch64(),
            Precision::Float if self.base == "logb" => has_floats || !is_old,
            Precision::Float => has_floats || !self.is_in(WINDOWS_DOUBLE_ONLY),
            Precision::Double => true,
            Precision::LongDouble => false,
        }
    }

    /// Whether the target has the function, and the attributes of `asked` let LLVM treat `callee` as the library's.
    fn is_available(self, m: &Module, callee: Global, asked: Global) -> bool {
        let attrs = m.attributes.function(m.function(asked).attrs);
        let just_this = format!("no-builtin-{}", String::from_utf8_lossy(m.global_name(callee)));
        let is_barred =
            ["no-builtins", &just_this].iter().any(|name| m.attributes.string(attrs, name, &m.strings).is_some());
        !is_barred && self.is_on_target(Triple::new(&m.triple))
    }
}

impl Site<'_> {
    pub(super) fn library(&mut self, function: Function, asked: Global, args: &[Value]) -> Option<Value> {
        let callee = self.m.called_function(self.inst).filter(|&callee| function.fits(self.m, callee))?;
        let floats = args.iter().map(|&arg| self.m.as_float(arg)).collect::<Option<Vec<_>>>()?;
        let name = function.base;
        let exactly =
            |op, x: Float, y| Some(x.apply(op, y, Round::NearestTiesToEven)).filter(|x| x.status == Status::OK);
        let result = match (name, &floats[..]) {
            ("atan" | "log1p", &[x]) if x.is_zero() => x,
            _ if !function.is_available(self.m, callee, asked) => return None,
            (_, [x]) if x.kind == FloatKind::Fp128 => return self.quad_logarithm(),
            (_, [x]) if !x.is_finite() || function.precision == Precision::LongDouble => return None,
            ("ilogb" | "logb", [x]) if x.is_zero() => return None,
            ("sqrt", [x]) if x.is_negative() => return None,
            ("atan2", [y, x]) if y.is_zero() && x.is_zero() && !function.finite => return None,
            ("ilogb", [x]) => {
                let width = self.m.types.int_width(self.scalar_type())?;
                return Some(self.m.const_int(Int::from_i64(width, x.exponent().into())));
            }
            ("nextafter" | "nexttoward", &[x, y]) => next_toward(x, y)?,
            ("fabs", [x]) => x.with_sign(false),
            ("fmod", &[x, y]) => exactly(FloatOp::Mod, x, y)?.value,
            ("remainder", &[x, y]) => exactly(FloatOp::Remainder, x, y)?.value,
            (_, [x]) if let Some(round) = integral_rounding(name) => x.round_to_integral(round).value,
            _ => self.on_host(name, &floats)?,
        };
        Some(self.m.const_float(result))
    }
}

/// The neighbour of `x` on the side of `target`, unless the library would report an underflow.
fn next_toward(x: Float, target: Float) -> Option<Float> {
    if target.is_signaling() {
        return None;
    }
    let next = match x.convert(target.kind).compare(target) {
        None if !target.is_nan() => return Some(if x.is_signaling() { Float::nan(x.kind) } else { x }),
        None | Some(Ordering::Equal) => return Some(target.convert(x.kind)),
        Some(_) if x.is_zero() => return None,
        Some(order) if order.is_lt() == x.is_negative() => Float { bits: x.bits - 1, ..x },
        Some(_) => Float { bits: x.bits + 1, ..x },
    };
    (!next.is_zero() && next.class() != FloatClass::Subnormal).then_some(next)
}
