//! The sizes past which input is refused, so that no algorithm runs out of stack or takes time out of proportion.

/// Bytes of input. Offsets into it must fit 32 bits, and in a browser all memory must too.
pub const INPUT_BYTES: usize = if cfg!(target_family = "wasm") { 128 << 20 } else { 1 << 30 };

/// Levels of types, constants or inline metadata inside one another. References between numbered nodes do not count.
pub const NESTING: u32 = 256;

/// Bits in an integer type.
pub const INT_BITS: u32 = 1 << 16;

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
