//! A loaded input: the module, and the text that its spans point into.

use super::{
    Diagnostic, Entity, Error, Place,
    lines::Lines,
    protocol::{Extent, Options, Profile, Severity, View},
};
use crate::ir::{self, Dialect, Global, Md, Module, Span, Value, ValueMap};
use crate::text::print::{self, Snippets};
use rustc_hash::FxHashMap;
use std::{cell::OnceCell, io};

/// A module of LLVM IR, parsed and checked.
pub struct Document {
    pub(crate) module: Module,
    /// The decoded input, or the disassembly of bitcode. It need not be UTF-8.
    pub(crate) source: Vec<u8>,
    /// The input, where that is not `source`.
    original: Option<Vec<u8>>,
    pub(crate) file_name: String,
    pub(crate) snippets: Snippets,
    pub(super) diagnostics: Vec<ir::Diagnostic>,
    /// The titles of the pass dumps, if there are several.
    pub(super) dumps: Vec<String>,
    // Each is built on first use, which most commands never make.
    lines: OnceCell<Lines>,
    functions: OnceCell<Vec<Global>>,
    pub(super) outline: OnceCell<Vec<Entity>>,
    pub(super) numbers: OnceCell<ValueMap<u32>>,
    pub(super) variables: OnceCell<FxHashMap<Value, Md>>,
}

impl Document {
    /// The size of the largest input.
    pub const MAX_INPUT_BYTES: usize = 1 << 30;

    /// Reads text or bitcode, told apart by content. Of the options, `strict`, `dump` and `profile` matter here.
    pub fn load(input: impl Into<Vec<u8>>, options: &Options) -> Result<Document, Error> {
        let document = Document::read(input.into(), options);
        if document.has_errors() { Err(Error { diagnostics: document.warnings() }) } else { Ok(document) }
    }

    /// As [`load`](Self::load), but an input with errors gives a document too, with an empty module.
    pub(super) fn read(input: Vec<u8>, _options: &Options) -> Document {
        let diagnostics = vec![ir::Diagnostic::error(Span::NONE, "parsing is unsupported")];
        Document::new(Module::new(Dialect::Llvm22), input, None, diagnostics, Vec::new())
    }

    fn new(
        module: Module,
        source: Vec<u8>,
        original: Option<Vec<u8>>,
        diagnostics: Vec<ir::Diagnostic>,
        dumps: Vec<String>,
    ) -> Document {
        Document {
            module,
            source,
            original,
            diagnostics,
            dumps,
            file_name: "<stdin>".to_owned(),
            snippets: Snippets::default(),
            lines: OnceCell::new(),
            functions: OnceCell::new(),
            outline: OnceCell::new(),
            numbers: OnceCell::new(),
            variables: OnceCell::new(),
        }
    }

    /// To be called when the module has changed.
    pub(super) fn forget_derived(&mut self) {
        self.snippets = Snippets::default();
        self.functions.take();
        self.outline.take();
        self.numbers.take();
        self.variables.take();
    }

    /// The same input, read with other options. Its spans point into the same text.
    pub(crate) fn reload(&self, options: &Options) -> Result<Document, Error> {
        Document::load(self.input(), options)
    }

    /// The profiles that can read a text which these options could not.
    pub(super) fn other_profiles(&self, options: &Options) -> &'static [Profile] {
        let others: &[_] = match options.dialect() {
            Dialect::Llvm39 => &[Profile::Llvm22, Profile::Dxil],
            // Without a typed pointer, a second parse on each keystroke would be for nothing.
            Dialect::Llvm22 if self.bitcode().is_none() && self.source.contains(&b'*') => &[Profile::Llvm39],
            Dialect::Llvm22 => return &[],
        };
        let other = Options { profile: others[0], view: View::Ids, ..options.clone() };
        if Document::read(self.input().to_vec(), &other).has_errors() { &[] } else { others }
    }

    pub(super) fn input(&self) -> &[u8] {
        self.original.as_ref().unwrap_or(&self.source)
    }

    /// The input, if it is bitcode, readable or not.
    pub(crate) fn bitcode(&self) -> Option<&[u8]> {
        self.original.as_deref().filter(|input| input.starts_with(b"BC"))
    }

    pub(super) fn is_decoded(&self) -> bool {
        self.original.is_some()
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(ir::Diagnostic::is_error)
    }

    /// What loading had to say, such as what it repaired.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.diagnostics.iter().map(|diagnostic| self.locate(diagnostic)).collect()
    }

    /// Writes the module as LLVM prints it.
    pub fn print(&self, out: &mut dyn io::Write) -> io::Result<()> {
        out.write_all(&self.printed(&self.module))
    }

    /// The text of this module, or of one that was made from it.
    pub(super) fn printed(&self, module: &Module) -> Vec<u8> {
        print::module(module, &self.file_name)
    }

    /// Sets the input's file name, which LLVM prints, and writes to bitcode, where there is no `source_filename`.
    pub fn set_file_name(&mut self, name: &str) {
        name.clone_into(&mut self.file_name);
    }

    /// The functions that have a body.
    pub(crate) fn functions(&self) -> &[Global] {
        self.functions.get_or_init(|| self.module.definitions().collect())
    }

    pub(crate) fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.source))
    }

    /// The line on which an entity is defined.
    pub(crate) fn line(&self, entity: impl Into<Entity>) -> Option<u32> {
        let span = self.span(entity);
        (!span.is_none()).then(|| self.lines().line_of(span.start))
    }

    pub(crate) fn extent(&self, span: Span) -> Option<Extent> {
        let position = |offset| self.lines().position(&self.source, offset);
        (!span.is_none()).then(|| Extent { start: position(span.start), end: position(span.end) })
    }

    pub(super) fn span_of(&self, extent: Extent) -> Span {
        let offset = |position| self.lines().offset(&self.source, position);
        Span { start: offset(extent.start), end: offset(extent.end) }
    }

    pub(crate) fn diagnostic(&self, severity: Severity, span: Span, message: impl ToString) -> Diagnostic {
        let place = (!span.is_none()).then(|| Place::new(&self.source, self.lines(), span.range()));
        Diagnostic { place, ..Diagnostic::general(severity, message) }
    }

    /// The public form of what an algorithm reports.
    pub(crate) fn locate(&self, diagnostic: &ir::Diagnostic) -> Diagnostic {
        let located = self.diagnostic(severity(diagnostic), diagnostic.span, &diagnostic.message);
        Diagnostic { help: diagnostic.help.clone(), ..located }
    }

    pub(crate) fn warning(&self, span: Span, message: impl ToString) -> Diagnostic {
        self.diagnostic(Severity::Warning, span, message)
    }

    pub(crate) fn error(&self, span: Span, message: impl ToString) -> Error {
        Error { diagnostics: vec![self.diagnostic(Severity::Error, span, message)] }
    }
}

impl Options {
    /// Only the enumerator's views can work on the IR of LLVM 3.9.
    pub(crate) fn dialect(&self) -> Dialect {
        if self.profile == Profile::Llvm39 && self.view.has_profiles() { Dialect::Llvm39 } else { Dialect::Llvm22 }
    }
}

pub(super) fn severity(diagnostic: &ir::Diagnostic) -> Severity {
    if diagnostic.is_error() { Severity::Error } else { Severity::Warning }
}
