//! The release of LLVM that a text names as its producer. It is looked for before parsing, which depends on it.

use memchr::memmem;

use crate::ir::leading_major;

/// The compilers whose version is LLVM's. rustc and Zig do not say which LLVM they hold.
const COMPILERS: [&[u8]; 2] = [b"clang", b"flang"];

/// The newest release in a string of `!llvm.ident`, or in the `producer` of a compile unit.
pub(super) fn release(text: &[u8]) -> Option<u32> {
    const VERSION: &[u8] = b"lang version ";
    /// How far before the compiler's name its string may start, for a vendor's name and a build's number.
    const LONGEST_VENDOR: usize = 100;
    let named_at = |at: usize| {
        let before = &text[at.saturating_sub(LONGEST_VENDOR)..at + b"lang".len()];
        let (opening, name) = before.split_at(memchr::memrchr(b'"', before)?);
        let is_metadata = opening.ends_with(b"!{!") || opening.ends_with(b"producer: ");
        // Apple numbers its own releases.
        let is_llvm = COMPILERS.iter().any(|compiler| name.ends_with(compiler)) && !name.starts_with(b"\"Apple");
        leading_major(&text[at + VERSION.len()..]).filter(|_| is_metadata && is_llvm)
    };
    memmem::find_iter(text, VERSION).filter_map(named_at).max()
}
