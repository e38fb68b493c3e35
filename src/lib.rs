//! See how LLVM thinks. Everything public is in [`view`].

mod bitcode;
mod bool_to_int;
mod enumerate;
mod extract;
mod fold;
mod ir;
mod mem2reg;
mod num;
mod parallel;
mod sccp;
mod text;
mod trace;
mod upgrade;
mod uselist;
pub mod view;
