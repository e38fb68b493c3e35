//! See how LLVM thinks. Everything public is in [`view`].

mod bitcode;
mod enumerate;
mod explain;
mod fold;
mod ir;
mod num;
mod parallel;
mod passes;
mod text;
mod trace;
mod upgrade;
mod uselist;
pub mod view;
