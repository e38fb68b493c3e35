//! LLVM 23, and the choice between it and LLVM 22.

mod choice;
mod recorded;
#[path = "../support/mod.rs"]
mod support;
