//! What holds for a whole run: its problems, its length and its phases.

use super::{Cursor, Export, Extent, Options, Subject, Text};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Overview {
    /// The input has errors. The rest, and every later answer, is about the last run that had none, if any.
    pub stale: bool,
    /// There is a run to ask about.
    pub ready: bool,
    /// The input is not plain UTF-8 (bitcode, UTF-16): the editor should show [`Export::Source`] in its place.
    pub decoded: bool,
    /// The input is bitcode.
    pub bitcode: bool,
    /// The release whose results these are.
    pub llvm: super::Release,
    /// Errors and warnings about the input, then the view's own notices.
    pub notices: Vec<Notice>,
    /// The pass dumps, if the input holds several. [`Options::dump`] counts them from 1.
    pub dumps: Vec<DumpEntry>,
    /// The names of the modules, if the input holds several. [`Options::member`] counts them from 1.
    pub members: Vec<String>,
    /// In a view of IDs, the [`Options::use_list_order`] that comes closer to those of a bitcode input, if one does.
    pub file_use_list_order: Option<bool>,
    /// The last step.
    pub steps: u32,
    pub phases: Vec<Phase>,
    /// The steps that have a [`Frame::note`](super::Frame::note), in rising order.
    pub notes: Vec<u32>,
    /// Those of them whose note asks what the next step does.
    pub questions: Vec<u32>,
    /// The view that the source has notes for, or the first of them.
    pub lesson: Option<super::View>,
    /// How many functions the module defines.
    pub functions: u32,
    /// What there is to download besides tables.
    pub downloads: Vec<Download>,
    /// Where the request's bookmark points in this run.
    pub cursor: Cursor,
    /// The run has the very step that the bookmark names.
    pub step_found: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DumpEntry {
    pub title: String,
    pub line: u32,
    /// It is the one that was read, by choice or as the one that IPSCCP meets.
    pub is_chosen: bool,
}

/// How bad a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// There is no result.
    Error,
    /// The input was repaired, or the result may differ from LLVM's.
    Warning,
    /// Something worth knowing.
    Note,
}

impl Severity {
    /// `error`, `warning` or `note`.
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Notice {
    pub severity: Severity,
    pub text: Text,
    pub extent: Option<Extent>,
    pub offers: Vec<Offer>,
    /// It is about a lesson's notes, and so for the lesson's author alone.
    pub about_notes: bool,
}

/// A button.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Offer {
    pub label: String,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Action {
    /// Run again with these options.
    Configure(Options),
    /// Open this file as a new input, leaving a way back.
    Open(Export),
    /// Make this file the text, as an edit that can be undone.
    Apply(Export),
    Select(Subject),
    Download(Download),
    /// Put this file on the clipboard.
    Copy(Export),
    /// Ask for a constant or a range, and add `KEY=ANSWER` to [`Options::pins`]. It holds a key like `@f:%x`.
    Pin(String),
    /// Ask for a function, and set [`Options::function`].
    PickFunction,
    /// Ask for a second bitcode file, for the bitcode view to compare the input with.
    PickSecond,
    /// Forget that file.
    DropSecond,
    /// Put the text, which is no IR, into the source tab under this name.
    ToSourceTab(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Download {
    pub label: String,
    pub file_name: String,
    pub export: Export,
}

/// A stretch of the timeline. It lasts until the next one starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Phase {
    pub title: String,
    /// Its first step.
    pub start: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FunctionEntry {
    pub id: u32,
    /// Without its `@`.
    pub name: String,
    pub demangled: Option<String>,
    pub line: u32,
    pub blocks: u32,
    /// The first step that happens in it.
    pub step: Option<u32>,
}
