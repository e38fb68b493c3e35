//! The passes that rewrite a module. None imports another.

pub mod bool_to_int;
pub mod mem2reg;
pub mod sccp;
