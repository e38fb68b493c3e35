//! The immediate arguments that LLVM explains in a comment, as in `/* kind=f16 */ i32 0`.

use super::Intrinsic;

/// The intrinsic, the argument's index, its name, and the names of its values from 0 on.
const NAMED_ARGUMENTS: &[(&str, usize, &str, &str)] = &[
    ("nvvm.tcgen05.mma.tensor", 5, "kind", "f16|tf32|f8f6f4|i8"),
    ("nvvm.tcgen05.mma.tensor", 6, "cta_group", ""),
    ("nvvm.tcgen05.mma.tensor", 7, "collector", "discard|lastuse|fill|use"),
    (
        "nvvm.tensormap.replace.elemtype",
        1,
        "elemtype",
        "u8|u16|u32|s32|u64|s64|f16|f32|f32.ftz|f64|bf16|tf32|tf32.ftz|b4x16|b4x16_p64|b6x16_p32",
    ),
    ("nvvm.tensormap.replace.fill.mode", 1, "fill_mode", "Zero fill|OOB-NaN fill"),
    ("nvvm.tensormap.replace.interleave.layout", 1, "interleave_layout", "No interleave|16B interleave|32B interleave"),
    ("nvvm.tensormap.replace.swizzle.atomicity", 1, "swizzle_atomicity", "16B|32B|32B + 8B flip|64B"),
    (
        "nvvm.tensormap.replace.swizzle.mode",
        1,
        "swizzle_mode",
        "No swizzling|32B swizzling|64B swizzling|128B swizzling|96B swizzling",
    ),
];

impl Intrinsic {
    /// As [`Self::find`], but quick to say no for a function whose arguments have no comments.
    #[inline]
    pub fn with_comments(name: &[u8]) -> Option<Self> {
        name.starts_with(b"llvm.nvvm.t").then(|| Self::find(name))?
    }

    /// The name of the argument at `index`, and that of its `value`.
    pub fn comment(self, index: usize, value: usize) -> Option<(&'static str, &'static str)> {
        let &(.., name, values) = NAMED_ARGUMENTS.iter().find(|row| row.0 == self.name() && row.1 == index)?;
        Some((name, values.split('|').nth(value).unwrap_or("")))
    }
}
