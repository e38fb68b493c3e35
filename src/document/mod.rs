//! A loaded input: the module, and the text that its spans point into.

use crate::ir::{self, Dialect, Global, Module, Span, Value, ValueMap};
use crate::protocol::{Extent, Options, Profile, Release, Severity, View};
use crate::text::print::{self, Snippets};
use crate::text::{self, Affects, Dump, Gap, Load, LoadOptions};
pub mod clip;
mod clones;
mod diagnostic;
mod dumps;
mod entity;
mod fields;
mod file_ids;
pub mod later;
mod lines;
mod load;
pub mod members;
pub mod names;
pub mod origin;
mod outline;
pub mod program;
mod variables;

pub use self::diagnostic::{Diagnostic, Error, Place, Report};
pub(crate) use self::entity::Entity;
use self::lines::Lines;
use rustc_hash::FxHashMap;
use std::{
    cell::{OnceCell, RefCell},
    io,
};

/// What LLVM calls an input that has no file.
const UNNAMED: &str = "<stdin>";

/// A module of LLVM IR, parsed and checked.
#[derive(Clone)]
pub struct Document {
    pub(crate) module: Module,
    /// The decoded input, or the disassembly of bitcode. It need not be UTF-8.
    pub(crate) source: Vec<u8>,
    /// The input, where that is not `source`.
    original: Option<Vec<u8>>,
    pub(crate) file_name: String,
    pub(crate) snippets: Snippets,
    pub(crate) diagnostics: Vec<ir::Diagnostic>,
    gaps: Vec<Gap>,
    /// Set if the input is bitcode.
    pub(crate) reading: Option<load::Reading>,
    pub(crate) dumps: Vec<Dump>,
    /// The names of the modules in an archive or the like, where there are several.
    pub(crate) members: Vec<String>,
    /// The dialect that would read the input, if it has errors in this one.
    pub(crate) other_dialect: Option<Dialect>,
    clones: Option<Box<clones::Clones>>,
    /// A bitcode file that the bitcode view shows beside this one.
    pub(crate) second: Option<Box<Document>>,
    // Each is built on first use, which most commands never make.
    lines: OnceCell<Lines>,
    functions: OnceCell<Vec<Global>>,
    pub(crate) outline: OnceCell<Vec<Entity>>,
    pub(crate) numbers: OnceCell<ValueMap<u32>>,
    variables: OnceCell<FxHashMap<Value, variables::Variable>>,
    layouts: OnceCell<RefCell<Module>>,
    /// What LLVM writes for the module of a bitcode input, read again.
    pub(crate) reencoded: OnceCell<Option<Box<Document>>>,
}

impl Document {
    /// The size of the largest input.
    pub const MAX_INPUT_BYTES: usize = ir::limits::INPUT_BYTES;

    /// Reads text, bitcode or a file that holds bitcode, told apart by content. Of the options, `strict`, `dump`,
    /// `member`, `llvm` and `profile` matter here.
    ///
    /// For the bitcode view, bitcode that is no module loads too, with the error among its [`warnings`](Self::warnings).
    pub fn load(input: impl Into<Vec<u8>>, options: &Options) -> Result<Document, Error> {
        let document = Document::read(input.into(), options);
        if document.is_usable(options) { Ok(document) } else { Err(document.errors()) }
    }

    /// Records can be shown even of bitcode that is no module.
    pub(crate) fn is_usable(&self, options: &Options) -> bool {
        !self.has_errors() || (options.view == View::Bitcode && self.reading.is_some())
    }

    /// As [`load`](Self::load), but an input with errors gives a document too, with an empty module.
    pub(crate) fn read(input: Vec<u8>, options: &Options) -> Document {
        if let Some(load::Binary { load, reading, members }) = load::bitcode(&input, UNNAMED, options) {
            return Document { reading, members, ..Document::new(input, load) };
        }
        let dump = options.dump.map(|dump| dump as usize);
        let load = text::load(
            &input,
            LoadOptions { dialect: options.dialect(), strict: options.strict, dump, dxc: options.reads_dxc() },
        );
        Document::new(input, load)
    }

    fn new(input: Vec<u8>, load: Load) -> Document {
        let Load { decoded, module, dialect, diagnostics, gaps, dumps, other_dialect } = load;
        let (source, original) = match decoded {
            Some(decoded) => (decoded, Some(input)),
            None => (input, None),
        };
        Document {
            module: module.unwrap_or_else(|| Module::new(dialect)),
            source,
            original,
            file_name: UNNAMED.to_owned(),
            snippets: Snippets::default(),
            diagnostics,
            gaps,
            reading: None,
            dumps,
            members: Vec::new(),
            other_dialect,
            clones: None,
            second: None,
            lines: OnceCell::new(),
            functions: OnceCell::new(),
            outline: OnceCell::new(),
            numbers: OnceCell::new(),
            variables: OnceCell::new(),
            layouts: OnceCell::new(),
            reencoded: OnceCell::new(),
        }
    }

    /// To be called when the module has changed.
    pub(crate) fn forget_derived(&mut self) {
        self.snippets = Snippets::default();
        self.functions.take();
        self.outline.take();
        self.numbers.take();
        self.variables.take();
        self.layouts.take();
    }

    /// The same input, read with other options. Its spans point into the same text.
    pub(crate) fn reload(&self, options: &Options) -> Result<Document, Error> {
        Document::load(self.input(), options)
    }

    /// Warnings about the missing parts of a pasted text that could change a kind of result.
    pub(crate) fn gaps(&self, result: Affects) -> impl Iterator<Item = ir::Diagnostic> {
        self.gaps.iter().filter(move |gap| gap.affects.intersects(result)).map(Gap::warning)
    }

    /// A result with its warnings, and those of [`gaps`](Self::gaps).
    pub(crate) fn report<T>(
        &self,
        value: T,
        result: Affects,
        warnings: impl IntoIterator<Item = ir::Diagnostic>,
    ) -> Report<T> {
        Report { value, warnings: self.gaps(result).chain(warnings).map(|warning| self.locate(&warning)).collect() }
    }

    /// Only the enumerator knows typed pointers and the rest of LLVM 3.9's IR.
    pub(crate) fn require_current_release(&self) -> Result<(), ir::Diagnostic> {
        if self.module.dialect.is_current() {
            return Ok(());
        }
        let error = ir::Diagnostic::error(Span::NONE, "this is unsupported on a module that was read as LLVM 3.9's IR");
        Err(error.with_help("load it with another profile"))
    }

    /// The function that the options keep to.
    pub(crate) fn chosen_function(&self, options: &Options) -> Result<Option<Global>, ir::Diagnostic> {
        let Some(name) = options.function.as_deref() else { return Ok(None) };
        let missing = || {
            let message = format!("the module defines no function @{}", name.strip_prefix('@').unwrap_or(name));
            ir::Diagnostic::error(Span::NONE, message).with_fix(ir::Fix::AllFunctions)
        };
        self.function_named(name).map(Some).ok_or_else(missing)
    }

    /// The module as bitcode.
    pub(crate) fn encode(&self, options: &Options) -> Result<Vec<u8>, Error> {
        if self.has_errors() {
            return Err(Error { diagnostics: self.warnings() });
        }
        if !self.module.dialect.is_current() {
            return Err(self.error(Span::NONE, "writing the bitcode of LLVM 3.9 is unsupported"));
        }
        Ok(crate::bitcode::write(self.input_module(), &self.file_name, options.use_list_order))
    }

    pub(crate) fn input(&self) -> &[u8] {
        self.original.as_ref().unwrap_or(&self.source)
    }

    /// The bitcode file that is the input or a member of it, readable or not.
    pub(crate) fn bitcode(&self) -> Option<&[u8]> {
        Some(&self.input()[self.reading.as_ref()?.member.file.clone()])
    }

    pub(crate) fn is_decoded(&self) -> bool {
        self.original.is_some()
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(ir::Diagnostic::is_error)
    }

    /// The errors, with the choices for which the page has a picker or a button.
    fn errors(&self) -> Error {
        let choices = (self.dumps.len() > 1).then(|| Diagnostic::general(Severity::Note, self.dump_choices()));
        let profile = self.other_dialect.map(|dialect| {
            let advice = match dialect {
                _ if !dialect.is_current() => {
                    "this reads as LLVM 3.9's IR: try `irscope ids --profile llvm3.9`".to_owned()
                }
                _ if self.module.dialect.is_current() => {
                    format!("this reads as {dialect}'s IR: try `--llvm {}`", dialect.major())
                }
                _ => {
                    let flags: Vec<_> =
                        profiles_on(dialect).map(|profile| format!("`--profile {}`", profile.name())).collect();
                    format!("this reads as {dialect}'s IR: try {}", flags.join(" or "))
                }
            };
            Diagnostic::general(Severity::Note, advice)
        });
        Error { diagnostics: self.warnings().into_iter().chain(choices).chain(profile).collect() }
    }

    /// The release that has read the input, and whose results every method gives. For the profile `llvm3.9`, the
    /// default one.
    pub fn llvm(&self) -> Release {
        release(self.module.dialect).unwrap_or_default()
    }

    /// For a text input, its bitcode as an input of the same name. `None` for one that is readable bitcode already.
    pub(crate) fn as_bitcode(&self) -> Result<Option<Document>, Error> {
        if self.bitcode().is_some() && !self.has_errors() {
            return Ok(None);
        }
        let options = Options { llvm: Some(self.llvm()), ..Options::default() };
        let encoded = Document::load(self.encode(&options)?, &options)?;
        Ok(Some(Document { file_name: self.file_name.clone(), ..encoded }))
    }

    /// What loading had to say, such as what it repaired.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.diagnostics.iter().map(|diagnostic| self.locate(diagnostic)).collect()
    }

    /// What is in the input but not in the module, and so not in its text or bitcode: a ThinLTO summary.
    pub fn omissions(&self) -> Vec<Diagnostic> {
        let in_bitcode = self.reading.as_ref().is_some_and(|reading| reading.summary.is_some());
        let is_dropped = in_bitcode || self.gaps.iter().any(|gap| gap.what == Gap::SUMMARY);
        let omission = Diagnostic::general(Severity::Warning, "the input's ThinLTO summary is dropped");
        let decodes = if in_bitcode { "; `irscope trace bitcode` decodes this one" } else { "" };
        let help = Some(format!("`opt -module-summary` makes a new one{decodes}"));
        is_dropped.then_some(Diagnostic { help, ..omission }).into_iter().collect()
    }

    /// Writes the module as LLVM prints it.
    pub fn print(&self, out: &mut dyn io::Write) -> io::Result<()> {
        print::write(&self.module, &self.file_name, out)
    }

    /// The text of this module, or of one that was made from it.
    pub(crate) fn printed(&self, module: &Module) -> Vec<u8> {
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
        self.line_at(self.span(entity))
    }

    pub(crate) fn line_at(&self, span: Span) -> Option<u32> {
        (!span.is_none()).then(|| self.lines().line_of(span.start))
    }

    pub(crate) fn extent(&self, span: Span) -> Option<Extent> {
        let position = |offset| self.lines().position(&self.source, offset);
        (!span.is_none()).then(|| Extent { start: position(span.start), end: position(span.end) })
    }

    pub(crate) fn span_of(&self, extent: Extent) -> Span {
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

    /// The public form of an error that keeps an algorithm from running.
    pub(crate) fn refusal(&self, error: &ir::Diagnostic) -> Error {
        Error { diagnostics: vec![self.locate(error)] }
    }

    pub(crate) fn error(&self, span: Span, message: impl ToString) -> Error {
        Error { diagnostics: vec![self.diagnostic(Severity::Error, span, message)] }
    }
}

impl Options {
    /// The dialect to read the input in; `None` leaves it to the input. A profile counts only in its own views.
    pub(crate) fn dialect(&self) -> Option<Dialect> {
        let dialect = |release: Release| Dialect::nearest(release.into());
        match self.profile != Profile::default() && self.view.has_profiles() {
            true => Some(self.profile.release().map_or(Dialect::Llvm39, dialect)),
            false => self.llvm.map(dialect),
        }
    }

    /// Whether the text may be as DXC writes it.
    pub(crate) fn reads_dxc(&self) -> bool {
        matches!(self.profile, Profile::Dxil | Profile::Llvm39) && self.view.has_profiles()
    }

    /// Whether a module of this dialect is what the options ask for.
    pub(crate) fn accepts(&self, dialect: Dialect) -> bool {
        self.dialect().map_or(dialect.is_current(), |wanted| wanted == dialect)
    }
}

/// The profiles that work on a dialect's IR.
pub(crate) fn profiles_on(dialect: Dialect) -> impl Iterator<Item = Profile> {
    Profile::ALL.iter().copied().filter(move |profile| profile.release() == release(dialect))
}

/// The public name of a current dialect.
pub(crate) fn release(dialect: Dialect) -> Option<Release> {
    Release::ALL.iter().copied().find(|&release| u32::from(release) == dialect.major())
}

pub(crate) fn severity(diagnostic: &ir::Diagnostic) -> Severity {
    match diagnostic.severity {
        ir::Severity::Error => Severity::Error,
        ir::Severity::Warning => Severity::Warning,
        ir::Severity::Note => Severity::Note,
    }
}
