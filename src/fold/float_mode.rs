//! Float operators in a function's own mode: its attributes may ask for denormal inputs or results to be zeroed.

use super::constants::{is_expr, map_lanes, splat_value};
use super::target;
use crate::ir::attributes::AttrKind;
use crate::ir::attributes::packed::{DenormalEnv, DenormalMode};
use crate::ir::{AttrSet, BinaryOp, Feature, Inst, Module, Value};
use crate::num::{Float, FloatClass, FloatKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Denormals {
    Kept,
    ToSignedZero,
    ToPositiveZero,
    /// Decided when the program runs.
    Dynamic,
}

#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub input: Denormals,
    pub output: Denormals,
}

impl Mode {
    /// The mode at an instruction, for floats of `kind`.
    pub fn at(m: &Module, inst: Inst, kind: FloatKind) -> Mode {
        let attrs = m.function_of(inst).map(|function| m.attributes.function(m.function(function).attrs));
        let env = denormal_env(m, attrs.unwrap_or_default());
        let mode = if kind == FloatKind::Float { env.float } else { env.default };
        let [input, output] = [mode.input, mode.output].map(|index| Denormals::ALL[index as usize]);
        Mode { input, output }
    }
}

fn denormal_env(m: &Module, attrs: AttrSet) -> DenormalEnv {
    if !m.has(Feature::DenormalStrings) {
        return DenormalEnv::unpack(m.attributes.int(attrs, AttrKind::DenormalFpEnv).unwrap_or(0));
    }
    let mode = |name| DenormalMode::from_string(m.attributes.string(attrs, name, &m.strings)?);
    let default = mode("denormal-fp-math").unwrap_or_default();
    DenormalEnv { default, float: mode("denormal-fp-math-f32").unwrap_or(default) }
}

impl Denormals {
    /// In the order of [`DenormalMode::KINDS`].
    const ALL: [Self; 4] = [Self::Kept, Self::ToSignedZero, Self::ToPositiveZero, Self::Dynamic];

    pub fn apply(self, float: Float) -> Option<Float> {
        match self {
            _ if float.class() != FloatClass::Subnormal => Some(float),
            Denormals::Kept => Some(float),
            Denormals::ToSignedZero => Some(Float::zero(float.kind, float.is_negative())),
            Denormals::ToPositiveZero => Some(Float::zero(float.kind, false)),
            Denormals::Dynamic => None,
        }
    }
}

/// A constant as the hardware sees it. `None` if that cannot be told. An expression is left as it is.
pub(super) fn flush(m: &mut Module, value: Value, denormals: Denormals) -> Option<Value> {
    if is_expr(m, value) && splat_value(m, value).is_none() {
        return Some(value);
    }
    map_floats(m, value, &|float| denormals.apply(float))
}

pub(super) fn negate(m: &mut Module, value: Value) -> Option<Value> {
    map_floats(m, value, &|float| Some(float.neg()))
}

/// Maps a float, or each of a vector's. What is `undef` stays so.
fn map_floats(m: &mut Module, value: Value, map: &dyn Fn(Float) -> Option<Float>) -> Option<Value> {
    let ty = m.type_of(value);
    if m.is_undef(value) {
        Some(value)
    } else if m.types.is_vector(ty) {
        map_lanes(m, ty, &[value], |m, lane| map_floats(m, lane[0], map))
    } else {
        let mapped = map(m.as_float(value)?)?;
        Some(m.const_float(mapped))
    }
}

pub(super) fn binary(m: &mut Module, at: Inst, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let mode = Mode::at(m, at, m.types.float_kind(m.types.scalar(m.type_of(left)))?);
    let (left, right) = (flush(m, left, mode.input)?, flush(m, right, mode.input)?);
    let result = target::binary(m, op, left, right)?;
    flush(m, result, mode.output)
}
