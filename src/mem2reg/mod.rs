//! mem2reg
