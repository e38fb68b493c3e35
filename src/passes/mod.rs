//! The passes that rewrite a module. None imports another.

pub mod bool_to_int;
pub mod mem2reg;
#[rustfmt::skip] // It has a rustfmt.toml of its own; see `./x fmt`.
pub mod sccp;
