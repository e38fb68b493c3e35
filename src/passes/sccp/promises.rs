//! What attributes and metadata promise about a value that the solver cannot work out itself.

use super::{Lattice, State};
use crate::fold;
use crate::ir::attributes::AttrKind;
use crate::ir::{Arg, AttrSet, Global, Inst, MdKind, Module, Type};
use crate::num::{Int, Range};

/// LLVM's `getArgAttributeVL`.
pub(super) fn arg_attribute_state(module: &mut Module, lattice: &mut Lattice, arg: Arg) -> State {
    let (ty, function) = (module[arg].ty, module[arg].function);
    let attrs =
        module.attributes.param(module.function(function).attrs, module[arg].position as usize);
    match range_attribute(module, attrs, ty) {
        Some(range) => lattice.of_range(range, false),
        None if is_non_null(module, attrs, ty, function) => {
            State::NotConstant(module.const_null(ty))
        }
        None => State::Overdefined,
    }
}

/// Whether [`arg_attribute_state`] says anything.
pub(crate) fn has_promise(module: &Module, arg: Arg) -> bool {
    let (ty, function) = (module[arg].ty, module[arg].function);
    let attrs =
        module.attributes.param(module.function(function).attrs, module[arg].position as usize);
    range_attribute(module, attrs, ty).is_some() || is_non_null(module, attrs, ty, function)
}

/// For a call in `function`.
pub(super) fn result_attribute_state(
    module: &mut Module,
    lattice: &mut Lattice,
    call: Inst,
    function: Global,
) -> State {
    let (ty, attributes) = (module[call].ty, &module.attributes);
    let on_call = module[call].op.call().map(|call| attributes.ret(call.attrs));
    let callee = module.called_function(call);
    let on_callee = callee.map(|callee| attributes.ret(module.function(callee).attrs));
    let sets = [on_call.unwrap_or_default(), on_callee.unwrap_or_default()];

    let ranges = sets.iter().filter_map(|&attrs| range_attribute(module, attrs, ty));
    if let Some(range) = ranges.reduce(|a, b| a.intersect(&b)) {
        return lattice.of_range(range, false);
    }
    if sets.iter().any(|&attrs| is_non_null(module, attrs, ty, function)) {
        return State::NotConstant(module.const_null(ty));
    }
    metadata_state(module, lattice, call)
}

/// For a load or a call.
pub(super) fn metadata_state(module: &mut Module, lattice: &mut Lattice, inst: Inst) -> State {
    let ty = module[inst].ty;
    if !module.types.is_ptr(ty) {
        let range = range_metadata(module, inst);
        range.map_or(State::Overdefined, |range| lattice.of_range(range, false))
    } else if module.attachment(inst, MdKind::NONNULL).is_some() {
        State::NotConstant(module.const_null(ty))
    } else {
        State::Overdefined
    }
}

/// The values that `llvm.vscale` can have in `function`.
pub(super) fn vscale(module: &Module, function: Global, width: u32) -> Range {
    let attrs = module.attributes.function(module.function(function).attrs);
    let packed = module.attributes.int(attrs, AttrKind::VScaleRange).unwrap_or(1 << 32);
    let (min, max) = (packed >> 32, packed & u64::from(u32::MAX));
    let fits = |bound: u64| u64::BITS - bound.leading_zeros() <= width;
    if !fits(min) {
        return Range::empty(width);
    }
    let end = if max != 0 && fits(max) { Int::new(width, max).inc() } else { Int::zero(width) };
    Range::non_empty(Int::new(width, min), end)
}

/// The `range` among the attributes of a value of type `ty`.
pub(super) fn range_attribute(module: &Module, attrs: AttrSet, ty: Type) -> Option<Range> {
    let (lower, upper) = module.attributes.range(attrs)?;
    bounded(module, lower, upper, ty)
}

fn range_metadata(module: &Module, inst: Inst) -> Option<Range> {
    let bounds = module.metadata.operands(module.attachment(inst, MdKind::RANGE)?);
    let int = |bound: Option<_>| module.as_int(module.metadata.as_value(bound?)?);
    let ranges = bounds
        .chunks_exact(2)
        .filter_map(|pair| bounded(module, int(pair[0])?, int(pair[1])?, module[inst].ty));
    ranges.reduce(|a, b| a.union(&b))
}

/// Ignores bounds that do not suit the type, which only a module that breaks the verifier's rules
/// has.
fn bounded(module: &Module, lower: &Int, upper: &Int, ty: Type) -> Option<Range> {
    let width = module.types.int_width(module.types.scalar(ty))?;
    if lower.width() != width || upper.width() != width {
        None
    } else if lower == upper && lower.is_zero() {
        Some(Range::empty(width))
    } else {
        Some(Range::non_empty(lower.clone(), upper.clone()))
    }
}

fn is_non_null(module: &Module, attrs: AttrSet, ty: Type, function: Global) -> bool {
    module.types.addr_space(ty).is_some_and(|space| {
        let dereferenceable =
            module.attributes.int(attrs, AttrKind::Dereferenceable).is_some_and(|bytes| bytes > 0);
        module.attributes.has(attrs, AttrKind::NonNull)
            || dereferenceable && !fold::null_is_defined(module, Some(function), space)
    })
}
