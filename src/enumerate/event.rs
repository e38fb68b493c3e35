//! What the enumerator reports: each thing that it does, and why.

use crate::ir::{Comdat, Global, Md, MdKind, Module, Record, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Event {
    pub action: Action,
    pub cause: Cause,
    pub stage: Stage,
    /// The global, argument or instruction that the walk has come to.
    pub site: Option<Value>,
}

impl Event {
    /// The defined function that is being scanned or written.
    pub(crate) fn function(&self, module: &Module) -> Option<Global> {
        let site = self.site.filter(|_| matches!(self.stage, Stage::Bodies | Stage::Function))?;
        module
            .function_of(site)
            .or(site.as_global())
            .filter(|&function| !module[function].is_declaration())
    }
}

/// The parts of the walk, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Globals,
    Initializers,
    /// Named metadata, and that of global variables.
    ModuleMetadata,
    /// The scan of all functions for types, attributes and metadata.
    Bodies,
    Sort,
    /// From incorporating a function to purging it.
    Function,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Type(Type),
    /// A value or a block gets its ID.
    Value(Value),
    /// A constant that is yet to be sorted is met again.
    Count(Value),
    SortConstants,
    /// The list or the group with this ID is new.
    AttributeList(u32),
    AttributeGroup(u32),
    Comdat(Comdat),
    Incorporate(Global),
    Purge(Global),
    /// A node goes on the walk's stack.
    Enter(Md),
    /// A distinct node is set aside until the uniqued nodes above it are done.
    Delay(Md),
    /// A node that was set aside goes on the stack.
    Resume(Md),
    /// Metadata gets its place in the order of the walk; a node leaves the stack.
    Number(Md),
    /// Metadata moves from a function's group to the module's.
    Share(Md),
    SortMetadata,
    /// A wrapped argument or instruction, or a `DIArgList`, gets its ID.
    Local(Md),
}

/// How the walk came to a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// It is the site itself, or belongs to it.
    Site,
    /// It is an operand of the site: of an instruction, or a global's initializer, aliasee or
    /// resolver.
    Operand,
    /// It is an operand of this constant.
    PartOf(Value),
    TypeOf(Value),
    Subtype(Type),
    /// The type that this value names besides its own: what a global holds, an `alloca` reserves, a
    /// `getelementptr` steps through or a call expects.
    NamedBy(Value),
    /// The type of an attribute such as `byval`.
    Attribute,
    /// The `metadata` type, which every module has.
    MetadataType,
    /// DXIL's first type.
    LeadingPointer,
    /// DXIL's typed pointer to the site.
    TypedPointer,
    /// It is an operand of this node, or the constant that it wraps.
    Metadata(Md),
    /// It is listed in the named metadata with this index.
    Named(u32),
    Attachment(MdKind),
    Record(Record),
    /// It is an operand of the site's debug location.
    Location,
}
