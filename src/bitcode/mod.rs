//! bitcode
