//! The intrinsics that were renamed, or whose arguments changed.

use Change::*;

use crate::ir::intrinsics::Intrinsic;
use crate::ir::{Dialect, Feature, Type};

/// What happens to each call of an old intrinsic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    /// Only the callee changes.
    Callee,
    /// A new call, which has none of the old one's attributes and attachments.
    Rebuilt,
    /// A new call, whose arguments are filled up to this many with zeros of this type.
    Padded(usize, Type),
    /// A new call without the alignment argument of a `memcpy`, `memmove` or `memset`, which becomes attributes.
    MemoryAlignment,
    /// A new call without the argument at this index, which becomes the alignment of the pointer before it.
    MaskedAlignment(usize),
    /// A new call without the size, and none at all unless the pointer is an `alloca`.
    Lifetime,
    /// A splice to the left or to the right, by the sign of the offset.
    Splice,
    /// The result was a named struct, which is now put together from a literal one.
    LiteralResult,
    /// Casts between a float and the bits of a `half`.
    HalfCasts,
    DebugRecord,
    Removed,
}

/// A number of parameters that stands for any.
const ANY: usize = usize::MAX;

/// The old name, its number of parameters, the new name (empty if it is the same), and the change. The first row that
/// fits applies. A name fits with any suffix of types.
const RULES: &[(&str, usize, &str, Change)] = &[
    ("dbg.addr", ANY, "", DebugRecord),
    ("dbg.assign", ANY, "", DebugRecord),
    ("dbg.declare", ANY, "", DebugRecord),
    ("dbg.label", ANY, "", DebugRecord),
    ("dbg.value", ANY, "", DebugRecord),
    ("convert.from.fp16", 1, "", HalfCasts),
    ("convert.to.fp16", 1, "", HalfCasts),
    ("stackprotectorcheck", ANY, "", Removed),
    ("lifetime.start", 2, "", Lifetime),
    ("lifetime.end", 2, "", Lifetime),
    ("memcpy", 5, "", MemoryAlignment),
    ("memmove", 5, "", MemoryAlignment),
    ("memset", 5, "", MemoryAlignment),
    ("masked.load", 4, "", MaskedAlignment(1)),
    ("masked.gather", 4, "", MaskedAlignment(1)),
    ("masked.store", 4, "", MaskedAlignment(2)),
    ("masked.scatter", 4, "", MaskedAlignment(2)),
    ("ctlz", 1, "", Padded(2, Type::I1)),
    ("cttz", 1, "", Padded(2, Type::I1)),
    ("coro.end", 2, "", Padded(3, Type::TOKEN)),
    ("objectsize", 2, "", Padded(4, Type::I1)),
    ("objectsize", 3, "", Padded(4, Type::I1)),
    ("ptr.annotation", 4, "", Padded(5, Type::PTR)),
    ("var.annotation", 4, "", Padded(5, Type::PTR)),
    ("vector.splice", 3, "", Splice),
    ("experimental.vector.splice", 3, "", Splice),
    ("experimental.vector.extract", 2, "vector.extract", Callee),
    ("experimental.vector.insert", 3, "vector.insert", Callee),
    ("experimental.vector.reverse", 1, "vector.reverse", Callee),
    ("experimental.vector.interleave2", 2, "vector.interleave2", Callee),
    ("experimental.vector.deinterleave2", 1, "vector.deinterleave2", Callee),
    ("experimental.vector.partial.reduce.add", 2, "vector.partial.reduce.add", Callee),
    ("experimental.vector.reduce.add", 1, "vector.reduce.add", Callee),
    ("experimental.vector.reduce.mul", 1, "vector.reduce.mul", Callee),
    ("experimental.vector.reduce.and", 1, "vector.reduce.and", Callee),
    ("experimental.vector.reduce.or", 1, "vector.reduce.or", Callee),
    ("experimental.vector.reduce.xor", 1, "vector.reduce.xor", Callee),
    ("experimental.vector.reduce.smax", 1, "vector.reduce.smax", Callee),
    ("experimental.vector.reduce.smin", 1, "vector.reduce.smin", Callee),
    ("experimental.vector.reduce.umax", 1, "vector.reduce.umax", Callee),
    ("experimental.vector.reduce.umin", 1, "vector.reduce.umin", Callee),
    ("experimental.vector.reduce.fmax", 1, "vector.reduce.fmax", Callee),
    ("experimental.vector.reduce.fmin", 1, "vector.reduce.fmin", Callee),
    ("experimental.vector.reduce.v2.fadd", 2, "vector.reduce.fadd", Callee),
    ("experimental.vector.reduce.v2.fmul", 2, "vector.reduce.fmul", Callee),
    ("experimental.stepvector", 0, "stepvector", Callee),
    ("flt.rounds", 0, "get.rounding", Callee),
    ("invariant.group.barrier", 1, "launder.invariant.group", Callee),
    ("thread.pointer", 0, "", Rebuilt),
    ("aarch64.thread.pointer", 0, "thread.pointer", Rebuilt),
    ("aarch64.rbit", 1, "bitreverse", Rebuilt),
    ("aarch64.neon.rbit", 1, "bitreverse", Rebuilt),
    ("aarch64.neon.frintn", 1, "roundeven", Callee),
    ("aarch64.neon.addp", 2, "aarch64.neon.faddp", Callee),
    ("amdgcn.alignbit", 3, "fshr", Callee),
    ("amdgcn.ldexp", 2, "ldexp", Callee),
    ("arm.thread.pointer", 0, "thread.pointer", Rebuilt),
    ("arm.rbit", 1, "bitreverse", Rebuilt),
    ("arm.neon.vclz", 1, "ctlz", Padded(2, Type::I1)),
    ("arm.neon.vcnt", 1, "ctpop", Rebuilt),
    ("arm.neon.vqadds", 2, "sadd.sat", Callee),
    ("arm.neon.vqaddu", 2, "uadd.sat", Callee),
    ("arm.neon.vqsubs", 2, "ssub.sat", Callee),
    ("arm.neon.vqsubu", 2, "usub.sat", Callee),
    ("wasm.fma", 3, "wasm.relaxed.madd", Callee),
    ("wasm.fms", 3, "wasm.relaxed.nmadd", Callee),
    ("wasm.laneselect", 3, "wasm.relaxed.laneselect", Callee),
    ("wasm.dot.i8x16.i7x16.signed", 2, "wasm.relaxed.dot.i8x16.i7x16.signed", Callee),
    ("wasm.dot.i8x16.i7x16.add.signed", 3, "wasm.relaxed.dot.i8x16.i7x16.add.signed", Callee),
];

/// The new name, without `llvm.` and types, and the change for a function called `llvm.` and `name`.
pub(super) fn find(name: &[u8], parameters: usize, dialect: Dialect) -> Option<(&'static str, Change)> {
    let is_named = |old: &str| matches!(name.strip_prefix(old.as_bytes()), Some([] | [b'.', ..]));
    if is_named("vector.splice.left") || is_named("vector.splice.right") {
        return None;
    }
    if !dialect.has(Feature::StrayLifetimeDeclarations) && matches!(name, b"lifetime.start.i64" | b"lifetime.end.i64") {
        return Some(("", Removed));
    }
    let &(old, _, new, change) =
        RULES.iter().find(|rule| (rule.1 == ANY || rule.1 == parameters) && is_named(rule.0))?;
    // These rows are for the releases that no longer have the intrinsic.
    if change == HalfCasts && Intrinsic::named(old, dialect).is_some() {
        return None;
    }
    // With a suffix, these two are current intrinsics.
    (!matches!(old, "thread.pointer" | "coro.end") || name == old.as_bytes())
        .then_some((if new.is_empty() { old } else { new }, change))
}

/// Whether LLVM rewrites calls of this intrinsic of a target even though its signature still fits.
pub(super) fn is_rewritten_though_valid(name: &[u8]) -> bool {
    let has_wide_lanes = memchr::memmem::find(name, b".v2i64").is_some();
    let is_arm_vector = name.starts_with(b"arm.mve.") || name.starts_with(b"arm.cde.");
    is_arm_vector && has_wide_lanes && name.ends_with(b".v4i1")
}
