//! The immediate arguments that LLVM explains in a comment, as in `/* kind=f16 */ i32 0`.

use super::Intrinsic;
use crate::ir::{Dialect, Feature};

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

/// What the printer says of an argument.
#[derive(Clone, Copy)]
pub enum Comment {
    /// `/* name=value */`
    Named { name: &'static str, value: &'static str },
    /// `/* (nan inf) */`: the classes of floats in the argument's mask.
    FloatClasses,
}

impl Intrinsic {
    /// As [`Self::find`], but quick to say no for a function whose arguments have no comments.
    #[inline]
    pub fn with_comments(name: &[u8], dialect: Dialect) -> Option<Self> {
        (name.starts_with(b"llvm.nvvm.") || name.starts_with(b"llvm.is.fpclass")).then(|| Self::find(name, dialect))?
    }

    /// The comment on the argument at `index`, which is `value`.
    pub fn comment(self, index: usize, value: usize) -> Option<Comment> {
        if (self.name(), index) == ("is.fpclass", 1) {
            return self.dialect.has(Feature::FloatClassComments).then_some(Comment::FloatClasses);
        }
        let &(.., name, values) = NAMED_ARGUMENTS.iter().find(|row| row.0 == self.name() && row.1 == index)?;
        Some(Comment::Named { name, value: values.split('|').nth(value).unwrap_or("") })
    }
}
