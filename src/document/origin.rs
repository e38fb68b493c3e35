//! Where a value comes from in the program that was compiled, as far as debug info and mangling tell.

use super::names::clipped;
use super::{Document, Entity};
use crate::ir::debug_info::{DiField, Fields};
use crate::ir::{Global, Inst, Md, MdKind, Module, NodeKind, ValueKind};
use std::fmt;

/// Where the sources of standard libraries and of other people's packages lie.
const LIBRARY_PATHS: &[&str] = &[
    "/rustc/",
    "/rust/deps/",
    "/rustlib/src/",
    "/.cargo/",
    "/usr/include/",
    "/usr/lib/",
    "/include/c++/",
    "/lib/clang/",
];

/// Inlining is followed this deep. Only a broken module has a cycle there.
const MAX_INLINING: usize = 256;

/// A line of the program that was compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SourceLocation<'m> {
    /// As the compiler was given it.
    pub file: &'m [u8],
    pub line: u32,
    pub is_library: bool,
}

impl SourceLocation<'_> {
    pub fn file_name(&self) -> String {
        String::from_utf8_lossy(self.file).into_owned()
    }
}

impl fmt::Display for SourceLocation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file_name(), self.line)
    }
}

impl Document {
    /// Like `count, main.c:12`.
    pub(crate) fn origin(&self, entity: impl Into<Entity>) -> Option<String> {
        let module = &self.module;
        let value = entity.into().value()?;
        let own = match value.kind() {
            ValueKind::Inst(inst) => module[inst].debug_loc,
            ValueKind::Block(block) => module.block_insts(block).find_map(|inst| module[inst].debug_loc),
            ValueKind::Global(global) => {
                let node = module[global].attachments.iter().find(|attachment| attachment.kind == MdKind::DBG);
                node.map(|attachment| operand(module, attachment.node, DiField::Var).unwrap_or(attachment.node))
            }
            _ => None,
        };
        let variable = self.variable(value).map(|variable| variable.node);
        let name = value.as_global().and_then(|global| self.demangled(global));
        let name = name.or_else(|| self.variable_name(value)).or_else(|| string(module, own?, DiField::Name));
        let place = [own, variable].into_iter().flatten().find_map(|node| own_frame(module, node));
        [name, place.map(|place| place.to_string())]
            .into_iter()
            .flatten()
            .reduce(|name, place| format!("{name}, {place}"))
    }

    /// The line of the user's own code that an instruction was compiled from, through any inlining.
    pub(crate) fn source_place(&self, inst: Inst) -> Option<SourceLocation<'_>> {
        own_frame(&self.module, self.module[inst].debug_loc?)
    }

    pub(crate) fn has_debug_info(&self) -> bool {
        self.module.find_named_metadata(b"llvm.dbg.cu").is_some()
    }

    /// The Rust or C++ name of a global.
    pub(crate) fn demangled(&self, global: Global) -> Option<String> {
        let name = str::from_utf8(self.module.global_name(global)).ok()?;
        if let Ok(rust) = rustc_demangle::try_demangle(name) {
            return Some(format!("{rust:#}"));
        }
        // Without this test, a C function called `f` would read as the type `float`.
        let cpp = name.starts_with("_Z").then(|| cpp_demangle::Symbol::new(name))?;
        cpp.ok()?.demangle().ok()
    }

    /// The same without the parameters of a C++ function, for a sentence.
    pub(crate) fn short_name(&self, global: Global) -> Option<String> {
        let name = str::from_utf8(self.module.global_name(global)).ok()?;
        if rustc_demangle::try_demangle(name).is_ok() || !name.starts_with("_Z") {
            return self.demangled(global).map(|name| clipped(&name));
        }
        let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
        Some(clipped(&cpp_demangle::Symbol::new(name).ok()?.demangle_with_options(&options).ok()?))
    }
}

pub(super) fn fields(module: &Module, md: Md) -> Option<Fields<'_>> {
    let node = module.metadata.as_node(md)?;
    let NodeKind::Di(kind) = node.kind else { return None };
    Some(Fields { schema: kind.schema(module.dialect), operands: node.operands, ints: node.ints })
}

pub(super) fn operand(module: &Module, md: Md, key: DiField) -> Option<Md> {
    fields(module, md)?.operand(key)
}

pub(crate) fn string(module: &Module, md: Md, key: DiField) -> Option<String> {
    Some(String::from_utf8_lossy(bytes(module, md, key)?).into_owned())
}

fn bytes(module: &Module, md: Md, key: DiField) -> Option<&[u8]> {
    Some(&module[module.metadata.as_string(operand(module, md, key)?)?])
}

/// The line of a location, a variable or a subprogram. Line 0 means that there is none.
fn place(module: &Module, md: Md) -> Option<SourceLocation<'_>> {
    let line = u32::try_from(fields(module, md)?.int(DiField::Line)).ok().filter(|&line| line != 0)?;
    let in_scope = || operand(module, operand(module, md, DiField::Scope)?, DiField::File);
    let node = operand(module, md, DiField::File).or_else(in_scope)?;
    Some(SourceLocation {
        file: bytes(module, node, DiField::Filename)?,
        line,
        is_library: is_library_file(module, node),
    })
}

pub(super) fn is_library_file(module: &Module, file: Md) -> bool {
    // A relative name may lie in a library's folder.
    let name = bytes(module, file, DiField::Filename).unwrap_or_default();
    let path = if name.starts_with(b"/") { name } else { bytes(module, file, DiField::Directory).unwrap_or(name) };
    str::from_utf8(path).is_ok_and(|path| LIBRARY_PATHS.iter().any(|it| path.contains(it)))
}

/// The lines of a location and of the calls that it was inlined at, the innermost first.
pub(crate) fn frames(module: &Module, location: Md) -> impl Iterator<Item = SourceLocation<'_>> {
    let chain = std::iter::successors(Some(location), |&location| operand(module, location, DiField::InlinedAt));
    chain.take(MAX_INLINING).filter_map(|location| place(module, location))
}

/// The innermost of them that is not a library's, or else the outermost.
pub(super) fn own_frame(module: &Module, location: Md) -> Option<SourceLocation<'_>> {
    frames(module, location).find(|frame| !frame.is_library).or_else(|| frames(module, location).last())
}
