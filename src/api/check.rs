//! `check`: will LLVM read this bitcode, and if not, where does it stop?

use std::fmt;

use serde::Serialize;

use crate::bitcode::{self, Checked, Contents, ErrorKind, schema};
use crate::document::members::{Member, Members};
use crate::document::{Diagnostic, Document, Error};
use crate::ir::{Dialect, ReleaseChoice, limits};
use crate::protocol::{Options, Severity};
use crate::render::compose::counted;
use crate::sort::SharedSort;

/// Once this many findings are listed, later modules are not checked.
const MOST_FINDINGS: usize = 2000;
/// How many warnings about one kind of record are printed.
const MOST_ALIKE: usize = 3;

/// What LLVM's reader makes of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// LLVM reads the file: there is no fault, and nothing is unsupported.
    pub ok: bool,
    /// Nothing was left unjudged, as the records are that depend on one with a fault.
    pub complete: bool,
    /// The modules that were checked.
    pub modules: Vec<CheckedModule>,
    /// Where LLVM's reader stops: with an error, or by an assertion or a crash where it trusts the file.
    pub faults: Vec<Finding>,
    /// What irscope cannot judge.
    pub unsupported: Vec<Finding>,
    /// What LLVM's reader takes and its verifier then rejects. `llvm-dis` prints such a module; `opt` and `llc` stop.
    pub invalid: Vec<Finding>,
    /// What LLVM passes over or changes, though the writer can hardly have meant it.
    pub warnings: Vec<Finding>,
}

/// One module of a checked input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CheckedModule {
    /// Its number for [`Options::member`].
    pub member: u32,
    /// Like `util.o, section .llvmbc`. Empty where the input is that module and nothing else.
    pub name: String,
    /// The byte of the input at which its bitcode starts. Bits count from there.
    pub offset: u64,
    /// As its identification block has it, like `LLVM22.1.8`.
    pub producer: String,
    /// The major version of the LLVM whose reader it was held against.
    pub llvm: u32,
    /// It has debug info, so LLVM's reader also runs the verifier, of which irscope knows only a part.
    pub verified: bool,
}

/// One thing that is wrong with a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The [`CheckedModule::member`] that it is in. What is wrong with a container is in none.
    pub member: Option<u32>,
    /// Where the entry starts.
    pub bit: Option<u64>,
    /// Like `FUNCTION_BLOCK`.
    pub block: Option<String>,
    /// Like `INST_BINOP`.
    pub record: Option<String>,
    /// Like `@main`, inside a function's block.
    pub function: Option<String>,
    /// What was expected. The wording may change between releases.
    pub message: String,
}

impl Document {
    /// Finds every fault for which LLVM would refuse bitcode. Of a container, it checks each module, unless
    /// [`Options::member`] chooses one.
    pub fn check_bitcode(input: &[u8], options: &Options) -> Check {
        if input.len() > limits::INPUT_BYTES {
            return Check::of_error(limits::too_large(input.len()));
        }
        let Some(members) = Members::of(input) else {
            return Check::of_error(
                "expected bitcode, which starts with the bytes 42 43 C0 DE, or a file that holds some",
            );
        };
        if let Err(error) = members.choose(options.member) {
            return Check::of_error(error.message);
        }
        let mut check = Check::empty();
        for error in &members.errors {
            check.add_general(error.clone());
        }
        let numbered: Vec<(u32, &Member)> = (1..).zip(&members.list).collect();
        for modules in numbered.chunk_by(|(_, one), (_, other)| one.file == other.file) {
            let file = &input[modules[0].1.file.clone()];
            let contents = Contents::of(file);
            let choice = ReleaseChoice {
                wanted: options.dialect().filter(|dialect| dialect.is_current()),
                producer: bitcode::producer_release(file),
            };
            for &(number, member) in modules.iter().filter(|it| options.member.is_none_or(|chosen| chosen == it.0)) {
                if check.faults.len() + check.unsupported.len() >= MOST_FINDINGS {
                    check.complete = false;
                    break;
                }
                let (dialect, checked) = check_module(file, &contents, member.index, choice);
                check.add_module(number, member, dialect, checked);
            }
        }
        check.ok = check.faults.is_empty() && check.unsupported.is_empty();
        check
    }

    /// Fails with every fault of the module that [`load`](Self::load) would read, not only with the first. Text passes.
    #[doc(hidden)]
    pub fn require_readable_bitcode(input: &[u8], options: &Options) -> Result<(), Error> {
        let check = Document::check_bitcode(input, &Options { member: options.member.or(Some(1)), ..options.clone() });
        let errors = check.faults.iter().chain(&check.unsupported).filter(|finding| finding.member.is_some());
        let error = |finding| Diagnostic::general(Severity::Error, format!("the bitcode cannot be read {finding}"));
        let diagnostics: Vec<Diagnostic> = errors.map(error).collect();
        if diagnostics.is_empty() { Ok(()) } else { Err(Error { diagnostics }) }
    }
}

/// A file that names its release is held against that one alone.
fn check_module(
    file: &[u8],
    contents: &Result<Contents, bitcode::Error>,
    index: usize,
    choice: ReleaseChoice,
) -> (Dialect, Checked) {
    let choice = ReleaseChoice { wanted: choice.wanted.or(choice.producer.map(Dialect::nearest)), ..choice };
    let first_stop = |checked: &Checked| {
        let stops = |error: &&bitcode::Error| matches!(error.kind, ErrorKind::Refused | ErrorKind::Unsupported);
        checked.findings.iter().map(|finding| &finding.error).find(stops).map(|error| error.bit)
    };
    let attempt = |dialect| {
        let checked = bitcode::check(file, contents, index, dialect);
        if first_stop(&checked).is_some() { Err(checked) } else { Ok(checked) }
    };
    let (dialect, Ok(checked) | Err(checked)) = choice.read(attempt, first_stop);
    (dialect, checked)
}

impl Check {
    fn empty() -> Check {
        let [faults, unsupported, invalid, warnings] = Default::default();
        Check { ok: false, complete: true, modules: Vec::new(), faults, unsupported, invalid, warnings }
    }

    /// The outcome for an input that could not be looked into, such as a file that is not there.
    pub fn of_error(message: impl Into<String>) -> Check {
        let mut check = Check { complete: false, ..Check::empty() };
        check.add_general(message.into());
        check
    }

    fn add_general(&mut self, message: String) {
        let list = if message.contains("unsupported") { &mut self.unsupported } else { &mut self.faults };
        list.push(Finding { message, ..Finding::default() });
    }

    fn add_module(&mut self, number: u32, member: &Member, dialect: Dialect, checked: Checked) {
        self.complete &= checked.is_complete;
        self.modules.push(CheckedModule {
            member: number,
            name: member.name.clone(),
            offset: member.file.start as u64,
            producer: checked.producer,
            llvm: dialect.major(),
            verified: checked.is_verified_on_reading,
        });
        for bitcode::Finding { error, function } in checked.findings {
            let list = match error.kind {
                ErrorKind::Refused => &mut self.faults,
                ErrorKind::Unsupported => &mut self.unsupported,
                ErrorKind::Invalid => &mut self.invalid,
                ErrorKind::Tolerated | ErrorKind::Consequence => &mut self.warnings,
            };
            if list.len() < MOST_FINDINGS {
                list.push(Finding {
                    member: Some(number),
                    bit: Some(error.bit).filter(|&bit| bit > 0 || error.kind == ErrorKind::Refused),
                    block: error.block.map(|block| schema::block_name(block).into_owned()),
                    record: error
                        .block
                        .zip(error.code)
                        .map(|(block, code)| schema::record_name(block, code).into_owned()),
                    function,
                    message: error.message,
                });
            }
        }
    }

    /// The answer in a sentence or two. The wording may change between releases.
    pub fn verdict(&self) -> String {
        let release = self.modules.iter().map(|module| module.llvm).max();
        let llvm = release.map_or("LLVM".to_owned(), |release| format!("LLVM {release}"));
        let what =
            if self.modules.len() > 1 { format!("these {} modules", self.modules.len()) } else { "this".to_owned() };
        if !self.faults.is_empty() {
            let more =
                if self.complete || self.modules.is_empty() { "" } else { " More may show once those are mended." };
            format!("{llvm} cannot read this: {}.{more}", counted(self.faults.len(), "fault"))
        } else if !self.unsupported.is_empty() {
            format!("irscope cannot tell whether {llvm} reads this: a part of it is unsupported.")
        } else if !self.invalid.is_empty() {
            format!("{llvm} reads {what}, but its verifier objects, so `opt`, `llc` and clang will stop.")
        } else if self.modules.iter().any(|module| module.verified) {
            format!("{llvm} reads {what}, unless its verifier objects by a rule that irscope does not know.")
        } else {
            format!("{llvm} reads {what}.")
        }
    }

    fn write_findings(&self, f: &mut fmt::Formatter<'_>, member: Option<u32>) -> fmt::Result {
        let of_member = |finding: &&Finding| finding.member == member;
        for (label, list) in [("fault: ", &self.faults), ("", &self.unsupported), ("invalid: ", &self.invalid)] {
            for finding in list.iter().filter(of_member) {
                writeln!(f, "{label}{finding}")?;
            }
        }
        let mut warnings: Vec<&Finding> = self.warnings.iter().filter(of_member).collect();
        warnings.shared_sort_by_key(|warning| (&warning.block, &warning.record));
        for alike in warnings.chunk_by(|one, other| (&one.block, &one.record) == (&other.block, &other.record)) {
            for warning in alike.iter().take(MOST_ALIKE) {
                writeln!(f, "warning: {warning}")?;
            }
            if alike.len() > MOST_ALIKE {
                writeln!(f, "warning: {} more about such records; `--json` lists them", alike.len() - MOST_ALIKE)?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(bit) = self.bit else { return f.write_str(&self.message) };
        write!(f, "at bit {bit}")?;
        for (word, part) in [(", record", &self.record), (" in", &self.block), (" of", &self.function)] {
            if let Some(part) = part {
                write!(f, "{word} {part}")?;
            }
        }
        write!(f, ": {}", self.message)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_findings(f, None)?;
        for CheckedModule { member, name, offset, .. } in &self.modules {
            if !name.is_empty() {
                writeln!(f, "member {member}: {name}, with bits counted from byte {offset}")?;
            }
            self.write_findings(f, Some(*member))?;
        }
        writeln!(f, "{}", self.verdict())
    }
}
