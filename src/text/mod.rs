//! The text format: from bytes as people bring them to a checked [`Module`], and back.

mod lex;
mod parse;
pub mod print;
mod producer;
mod repair;
mod token;

use self::repair::Paste;
pub use self::repair::dumps;
pub use self::token::unescape;
use crate::ir::{Diagnostic, Dialect, Module, ReleaseChoice, Span, limits, verify};
use crate::upgrade;

/// In the note on a dump that was chosen for the user.
pub const USUAL_DUMP: &str = "this is the one that IPSCCP meets";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoadOptions {
    /// `None` leaves it to the text.
    pub dialect: Option<Dialect>,
    /// Take only what `llvm-as` takes.
    pub strict: bool,
    /// Which of several pass dumps to read, counted from 1.
    pub dump: Option<usize>,
    /// Also take what DXC writes and LLVM does not.
    pub dxc: bool,
}

bitflags::bitflags! {
    /// Kinds of result.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Affects: u8 {
        /// IDs of values and metadata, and use-list order.
        const NUMBERING = 1;
        /// The solver's states, and rewrites.
        const LATTICE = 2;
        const BITCODE = 4;
    }
}

/// A part of the input that is missing or left out, and the results that it could have changed.
#[derive(Clone, Debug)]
pub struct Gap {
    pub span: Span,
    pub what: String,
    pub affects: Affects,
}

impl Gap {
    pub const SUMMARY: &str = "the ThinLTO summary is left out";
}

struct Loaded {
    module: Module,
    /// What was repaired or upgraded.
    warnings: Vec<Diagnostic>,
    gaps: Vec<Gap>,
}

/// One of several pieces of IR in the input: a pass dump, or a code block of Markdown.
#[derive(Clone, Debug)]
pub struct Dump {
    /// Such as `After SROAPass on main`.
    pub title: String,
    /// The IR itself.
    pub span: Span,
    /// It is the one that was read.
    pub is_chosen: bool,
}

impl Dump {
    /// Such as `SROAPass`.
    pub fn pass(&self) -> &str {
        let words = self.title.strip_prefix("After ").or(self.title.strip_prefix("Before ")).unwrap_or(&self.title);
        words.split(" on ").next().unwrap_or(words)
    }
}

/// What came of loading a text.
#[derive(Default)]
pub struct Load {
    /// The text that spans point into, where that is not the input: UTF-16 is turned into UTF-8.
    pub decoded: Option<Vec<u8>>,
    pub module: Option<Module>,
    /// The module's, or that of the errors.
    pub dialect: Dialect,
    /// Errors if there is no module, and warnings.
    pub diagnostics: Vec<Diagnostic>,
    pub gaps: Vec<Gap>,
    /// Empty unless there are several to choose from.
    pub dumps: Vec<Dump>,
    /// The dialect that would read this text, where the one asked for does not.
    pub other_dialect: Option<Dialect>,
}

impl Gap {
    /// To be shown with each result that the gap [`Affects`].
    pub fn warning(&self) -> Diagnostic {
        Diagnostic::warning(self.span, format!("may differ from LLVM: {}", self.what))
    }
}

/// Decodes, repairs, parses, upgrades and verifies.
pub fn load(bytes: &[u8], options: LoadOptions) -> Load {
    let mut load = Load::default();
    if bytes.len() > limits::INPUT_BYTES {
        load.diagnostics.push(Diagnostic::error(Span::NONE, limits::too_large(bytes.len())));
        return load;
    }
    load.decoded = repair::from_utf16(bytes);
    let mut paste = Paste { text: load.decoded.as_deref().unwrap_or(bytes).into(), warnings: Vec::new() };
    let outcome = if let Some(error) = repair::not_text(bytes) {
        Err(error.into())
    } else if options.strict && load.decoded.is_some() {
        Err(Diagnostic::error(Span::NONE, "the input is UTF-16, and LLVM reads only UTF-8").into())
    } else if options.strict {
        checked_module(bytes, options)
    } else {
        paste
            .warnings
            .extend(load.decoded.is_some().then(|| Diagnostic::warning(Span::NONE, "read the input as UTF-16")));
        repaired_module(&mut paste, &mut load.dumps, options)
    };
    if let Err(Failure { dialect, parsed: false, .. }) = outcome {
        load.other_dialect = other_dialect(&paste.text, dialect, options);
    }
    load.diagnostics = paste.warnings;
    match outcome {
        Ok(mut loaded) => {
            load.diagnostics.append(&mut loaded.warnings);
            load.dialect = loaded.module.dialect;
            (load.module, load.gaps) = (Some(loaded.module), loaded.gaps);
        }
        Err(mut failure) => {
            load.diagnostics.append(&mut failure.errors);
            load.dialect = options.dialect.unwrap_or(failure.dialect);
        }
    }
    load
}

/// A dialect that parses a text which `failed` does not.
fn other_dialect(text: &[u8], failed: Dialect, options: LoadOptions) -> Option<Dialect> {
    // Current text soon fails as 3.9, so this costs little while someone types.
    let was_tried =
        |dialect: Dialect| dialect == failed || (dialect.is_current() && options.dialect.is_none() && !options.strict);
    let mut others = Dialect::CURRENT.into_iter().chain([Dialect::Llvm39]).filter(|&dialect| !was_tried(dialect));
    others.find(|&dialect| parse::module(text, dialect, LoadOptions { dxc: !dialect.is_current(), ..options }).is_ok())
}

/// A clean text is read once. The repairs that must look at every byte wait until it has failed to parse.
fn repaired_module(paste: &mut Paste, dumps: &mut Vec<Dump>, options: LoadOptions) -> Result<Loaded, Failure> {
    paste.blank_byte_order_mark();
    if paste.text.trim_ascii().is_empty() {
        let error = Diagnostic::error(Span::NONE, "the input is empty");
        return Err(error.with_help("`clang -S -emit-llvm FILE.c` and `rustc --emit=llvm-ir FILE.rs` make IR").into());
    }
    match repair::only_comments(&paste.text) {
        Some(error) if error.is_error() => return Err(error.into()),
        warning => paste.warnings.extend(warning),
    }
    let mut keep_one_of = |paste: &mut Paste, sections: Vec<Dump>, message: &str| {
        let wanted = options.dump.filter(|_| sections.len() > 1);
        let usual = repair::before_ipsccp(&paste.text, &sections).filter(|_| wanted.is_none() && sections.len() > 1);
        let chosen = repair::choose(&sections, wanted.or(usual));
        if let Ok(index) = chosen {
            let Dump { title, span, .. } = &sections[index];
            paste.keep_only(span.range(), message);
            // That is no repair, but what the file is for.
            if let (Some(_), Some(last)) = (usual, paste.warnings.last_mut()) {
                let count = sections.len();
                *last = Diagnostic::note(Span::NONE, format!("the input holds {count} dumps; {USUAL_DUMP} ({title})"));
            }
        }
        if sections.len() > 1 {
            *dumps = sections;
            if let Ok(index) = chosen {
                dumps[index].is_chosen = true;
            }
        }
        chosen.map(drop)
    };
    let log = repair::dumps(&paste.text);
    if log.len() > 1 {
        keep_one_of(paste, log.clone(), "skipped all but the chosen pass dump")?;
    }
    let failure = match checked_module(&paste.text, options) {
        Ok(loaded) => return Ok(loaded),
        Err(failure) => failure,
    };
    let repairs_before = paste.warnings.len();
    paste.blank_colours();
    paste.blank_margins();
    let blocks = repair::fenced_blocks(&paste.text);
    if !blocks.is_empty() && log.len() <= 1 {
        keep_one_of(paste, blocks, "skipped the Markdown around the code block")?;
    }
    match repair::dumps(&paste.text) {
        log if log.len() > 1 => keep_one_of(paste, log, "skipped all but the chosen pass dump")?,
        log if log.len() == 1 => paste.keep_only(log[0].span.range(), "skipped the banner of a pass dump"),
        _ => {}
    }
    paste.blank_odd_spaces();
    paste.blank_prose();
    if paste.warnings.len() > repairs_before { checked_module(&paste.text, options) } else { Err(failure) }
}

/// Why a text is no module.
struct Failure {
    /// The dialect that it was tried in.
    dialect: Dialect,
    parsed: bool,
    errors: Vec<Diagnostic>,
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Failure { dialect: Dialect::default(), parsed: false, errors: vec![error] }
    }
}

/// The module in the release that is asked for, or else that the text names or needs.
fn checked_module(text: &[u8], options: LoadOptions) -> Result<Loaded, Failure> {
    let mut choice = ReleaseChoice { wanted: options.dialect, producer: producer::release(text) };
    if options.strict {
        // What one `llvm-as` refuses stays refused, though a later one would take it.
        choice.wanted = choice.candidates().next();
    }
    let progress = |failure: &Failure| (failure.parsed, failure.errors.first().map(|error| error.span.start));
    match choice.read(|dialect| module_in(text, dialect, options), progress) {
        (dialect, Ok(mut loaded)) => {
            loaded.warnings.extend(choice.note(dialect));
            Ok(loaded)
        }
        (_, Err(mut failure)) => {
            if !failure.parsed {
                repair::explain(text, &mut failure.errors);
            }
            for error in &mut failure.errors {
                choice.excuse(error);
            }
            Err(failure)
        }
    }
}

fn module_in(text: &[u8], dialect: Dialect, options: LoadOptions) -> Result<Loaded, Failure> {
    let mut loaded =
        parse::module(text, dialect, options).map_err(|errors| Failure { dialect, parsed: false, errors })?;
    upgrade::module(&mut loaded.module, &mut loaded.warnings);
    let mut errors = verify::module(&loaded.module);
    errors.extend(loaded.warnings.extract_if(.., |warning| warning.is_error()));
    if errors.is_empty() { Ok(loaded) } else { Err(Failure { dialect, parsed: true, errors }) }
}
