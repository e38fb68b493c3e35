//! The file of C, C++, Rust or the like that the IR was compiled from, and what the engine has to say of its lines.

use super::{Annotation, Notice, Subject, Text};
use serde::{Deserialize, Serialize};

/// The largest source file that the page shows.
pub const MAX_PROGRAM_MEGABYTES: usize = 16;

/// What the source tab holds. Links and drafts store it as JSON: fields may be added, and none may be renamed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct Program {
    /// Without a folder. Its ending tells the language.
    pub name: String,
    pub text: String,
    /// For clang, like `-O2`.
    pub level: String,
    /// For clang, as on a command line.
    pub flags: String,
    /// The IR was not made from the text and the flags as they are now.
    pub changed: bool,
    /// A compile may overwrite the IR, since the user has neither typed nor opened it.
    pub replaceable: bool,
}

impl Default for Program {
    fn default() -> Self {
        let (name, level) = ("main.c".to_owned(), "-O2".to_owned());
        Program { name, text: String::new(), level, flags: String::new(), changed: false, replaceable: false }
    }
}

/// Which of the files in the module's debug info a [`Program`] is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProgramMatch {
    /// The paths under which it is recorded. Empty if it is not known to be any.
    pub paths: Vec<String>,
    /// Why there is none, or why its lines may be off.
    pub notice: Option<Notice>,
}

/// How a stretch of a [`Program`] stands at a step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProgramNotes {
    /// On variables, checks, branches and divisions. Each goes at the end of its line.
    pub notes: Vec<Annotation>,
    /// The lines that the step's subject and the selection come from.
    pub step: Option<u32>,
    pub selection: Option<u32>,
    /// The lines of IR in the selection's function that come from the same line as it does.
    pub related: Vec<u32>,
}

/// The checks of a source line, or the values of variables, that a search names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Matches {
    /// The best first.
    pub matches: Vec<Match>,
    /// How many more there are.
    pub more: u32,
    /// What comes near, if neither these nor any function matches.
    pub hint: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Match {
    pub title: String,
    pub detail: String,
    pub subject: Subject,
    /// The search is its whole name.
    pub exact: bool,
}
