//! What each ID in one file stands for in a module. The reader and the writer both give these tables.

use crate::ir::{Comdat, Global, Inst, Md, Record, Type, Value};

#[derive(Clone, Default)]
pub struct Tables {
    pub types: Vec<Type>,
    /// The first has the ID 1.
    pub comdats: Vec<Comdat>,
    /// A constant that nothing uses is never built.
    pub values: Vec<Option<Value>>,
    pub metadata: Vec<Md>,
    /// In the order of the function blocks.
    pub bodies: Vec<Body>,
}

/// One function block. Its value and metadata IDs go on from the module's.
#[derive(Clone)]
pub struct Body {
    pub function: Global,
    pub values: Vec<Option<Value>>,
    pub metadata: Vec<Md>,
    pub insts: Vec<Inst>,
    pub records: Vec<Record>,
}
