//! How much of a long thing is written out.
//!
//! The screen gets the start of a constant, a type or a list, so that a step costs the same in any module. A search
//! and an export need all of it. They make the same rows by the same code, within [`whole`].

use std::cell::Cell;

/// Bitcode can share the parts of a type or a constant, whose text is then exponentially longer than the file.
const MOST: usize = 1 << 24;

thread_local! {
    static IS_WHOLE: Cell<bool> = const { Cell::new(false) };
}

/// How many bytes or items to write of something of which the screen gets `on_screen`.
pub(crate) fn limit(on_screen: usize) -> usize {
    if IS_WHOLE.get() { MOST } else { on_screen }
}

/// Makes text in which nothing is cut short for the screen's sake.
pub(crate) fn whole<T>(make: impl FnOnce() -> T) -> T {
    let before = IS_WHOLE.replace(true);
    let made = make();
    IS_WHOLE.set(before);
    made
}
