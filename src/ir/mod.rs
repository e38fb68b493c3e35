//! The IR: arenas and 32-bit typed indices, all owned by one [`Module`].
//!
//! Instructions, blocks and arguments live in module-wide arenas, so an analysis keeps its results in one dense
//! `SecondaryMap`. Strings, types, constants and uniqued metadata are interned: equal handles mean equal things.
//! Operands stand in LLVM's operand order, and use-lists are kept as LLVM keeps them, because IDs and the solver's
//! visiting order follow from both.

#[macro_use]
mod macros;

pub mod attributes;
mod body;
mod clone;
mod constants;
pub mod debug_info;
mod diagnostic;
mod dialect;
pub mod dominators;
mod globals;
mod inst;
mod interner;
pub mod intrinsics;
mod layout;
pub mod limits;
mod metadata;
mod module;
mod names;
mod nesting;
mod opcodes;
mod records;
mod release;
mod symbol_table;
mod triple;
mod types;
pub mod typing;
mod uniquing;
mod uses;
mod value;
pub mod verify;

pub use attributes::{AttrList, AttrSet, Attributes};
pub use body::*;
pub use clone::*;
pub use constants::*;
pub use debug_info::DiKind;
pub use diagnostic::*;
pub use dialect::*;
pub use globals::*;
pub use inst::*;
pub use interner::*;
pub use layout::*;
pub use metadata::*;
pub use module::*;
pub use names::*;
pub use nesting::*;
pub use opcodes::*;
pub use records::*;
pub use release::*;
pub use symbol_table::*;
pub use triple::*;
pub use types::*;
pub use uses::*;
pub use value::*;
