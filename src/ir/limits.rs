//! The sizes past which input is refused, so that no algorithm runs out of stack or takes time out of proportion.

use super::{Diagnostic, Module, Type, Value};

/// Bytes of input. Offsets into it must fit 32 bits, and in a browser all memory must too.
pub const INPUT_BYTES: usize = if cfg!(target_family = "wasm") { 128 << 20 } else { 1 << 30 };

/// Levels of types, constants or inline metadata inside one another. References between numbered nodes do not count.
pub const NESTING: u32 = 256;

/// Bits in an integer that is computed with.
pub const INT_BITS: u32 = 1 << 16;

/// How many types a module may have that are wider than that. They can describe memory, and hold zero.
pub const WIDE_TYPES: usize = 16;

/// LLVM's own limit on the width of an integer type.
pub const LLVM_INT_BITS: u32 = 1 << 23;

/// Lanes in a vector type.
pub const VECTOR_LANES: u32 = 1 << 16;

pub fn too_large(bytes: usize) -> String {
    format!("unsupported: the input has {} MB, and the limit is {} MB", bytes.div_ceil(1 << 20), INPUT_BYTES >> 20)
}

pub fn too_deep() -> String {
    format!("unsupported: nesting deeper than {NESTING} levels")
}

pub fn too_wide() -> String {
    format!("unsupported: integers wider than {INT_BITS} bits")
}

pub fn too_many_lanes() -> String {
    format!("unsupported: vectors of more than {VECTOR_LANES} lanes")
}

/// The error for a module that computes with integers wider than [`INT_BITS`].
pub fn check_widths(module: &Module) -> Option<Diagnostic> {
    let is_wide = |ty: Type| module.types.int_width(module.types.scalar(ty)).is_some_and(|width| width > INT_BITS);
    module.types.iter().find(|&ty| is_wide(ty))?;
    let mut locals = module.definitions().flat_map(|function| {
        let args = module.function(function).args.iter().map(|&arg| Value::from(arg));
        args.chain(module.function_insts(function).map(Value::from))
    });
    let wide = locals
        .find(|&local| module.operands(local).iter().chain([&local]).any(|&value| is_wide(module.type_of(value))))?;
    Some(Diagnostic::error(module.span_of(wide), too_wide()))
}
