//! What the page and the engine say to each other.
//!
//! The page loads an input, asks for a [`Request::Run`], and from then on asks only for what is in sight: one
//! [`Frame`], a window of a table's rows, the notes on some lines. Each request carries its [`Cursor`], so the
//! engine keeps no position and answers may be dropped or reordered freely.
//!
//! This folder imports only `serde` and itself, so that none of the algorithms is linked into the page.

mod figure;
mod frame;
mod func_spec;
mod glossary;
mod options;
mod overview;
mod picture;
mod program;
mod release;
mod text;
mod views;

pub use self::{
    figure::*, frame::*, func_spec::*, glossary::*, options::*, overview::*, picture::*, program::*, release::*,
    text::*, views::*,
};
use serde::{Deserialize, Serialize};

/// The largest input of the page, whose memory is that of 32-bit WebAssembly.
pub const MAX_INPUT_MEGABYTES: usize = 64;

/// Something that can be selected: a value, block, edge, type, metadata node or record. The page only compares
/// subjects and hands them back. They last until the input changes; a [`Bookmark`] lasts longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Subject(pub u8, pub u32, pub u32);

/// What the user is looking at. None of it makes an algorithm run again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct Cursor {
    /// How many steps have happened: 0 is the start. Anything past the last step is the end.
    pub step: u32,
    /// The function to show, as a [`FunctionEntry::id`]. A selection in another function comes first, and `None`
    /// follows the step.
    pub function: Option<u32>,
    pub selection: Option<Subject>,
    /// The user last stepped rather than clicked: the function shown and the rows in focus follow the step, not
    /// the selection.
    pub follow_step: bool,
    /// Read integers as unsigned, where LLVM prints them as signed.
    pub unsigned: bool,
    pub front: Front,
    /// The step at which a lesson's question waits. The page goes no further, and frames tell nothing of what follows.
    pub question: Option<u32>,
}

/// Which of the main panels are in sight. One that is not, and that is much work, may be left empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Front {
    #[default]
    All,
    /// The page picks one by the step.
    Automatic,
    Chosen(PanelId),
}

/// A place in the source as an editor counts: lines from 1, columns from 0 in UTF-16 code units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Extent {
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Request {
    /// Runs a view on the loaded input, parsing it only if need be. Gives [`Response::Overview`].
    Run { options: Options, bookmark: Bookmark },
    /// Gives [`Response::Frame`].
    Frame { cursor: Cursor },
    /// Up to `count` of the rows that contain `search`, from the `start`-th on. Gives [`Response::Rows`].
    Rows { cursor: Cursor, panel: PanelId, search: String, start: u32, count: u32 },
    /// The notes on the lines `first..=last`. Gives [`Response::Annotations`].
    Annotations { cursor: Cursor, first: u32, last: u32 },
    /// The shape behind a [`GraphState`]. It does not change while stepping. Gives [`Response::Graph`].
    Graph { key: u32 },
    /// The name under a position, or else what its line defines. Gives [`Response::Subject`].
    SubjectAt { cursor: Cursor, position: Position },
    /// The nearest step after or before the cursor's that touches `subject`. Gives [`Response::Step`].
    Touching { cursor: Cursor, subject: Subject, forward: bool },
    /// Tries one more edit that may improve the cursor's selection. Gives [`Response::Remedies`].
    Remedies { cursor: Cursor },
    /// The next step that touches a line, going round at the end. Gives [`Response::Step`].
    RunToLine { cursor: Cursor, line: u32 },
    /// The defined functions whose name, mangled or not, contains `search`, the best match first. Gives
    /// [`Response::Functions`].
    Functions { search: String, start: u32, count: u32 },
    /// A permalink's fragment, without its `#`, for the input or for the cursor's function alone. Gives
    /// [`Response::Link`].
    Link { cursor: Cursor, only_function: bool, hide_debug: bool, program: Option<Program> },
    /// The checks of a line like `main.c:12`, or the variables whose name contains `search`. Gives
    /// [`Response::Matches`].
    Find { search: String },
    /// Which file of the debug info a source file is. Gives [`Response::ProgramMatch`].
    MatchProgram { name: String, text: String },
    /// The notes on the lines `first..=last` of the file with these [`ProgramMatch::paths`]. Gives
    /// [`Response::ProgramNotes`].
    ProgramNotes { cursor: Cursor, paths: Vec<String>, first: u32, last: u32 },
    /// What a word on a line of that file stands for, or else the line. Gives [`Response::Subject`].
    ProgramSubject { cursor: Cursor, paths: Vec<String>, line: u32, word: String },
    /// What ends differently in the cursor's function if it stands alone. Gives [`Response::Notice`].
    ChangesAlone { cursor: Cursor },
    /// Whether the view runs with these options. The present run stays. Gives [`Response::Accepted`].
    Try { options: Options },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Response {
    Overview(Box<Overview>),
    Frame(Box<Frame>),
    Rows(Rows),
    Annotations(Vec<Annotation>),
    Graph(Graph),
    Subject(Option<Selection>),
    Step(Option<u32>),
    Remedies(Option<Remedies>),
    Functions {
        total: u32,
        entries: Vec<FunctionEntry>,
    },
    Link(String),
    Matches(Matches),
    ProgramMatch(ProgramMatch),
    ProgramNotes(ProgramNotes),
    Notice(Notice),
    Accepted,
    /// The request cannot be served; the sentence says why.
    Refused(String),
}

/// The rows of a table that contain `search`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TableQuery {
    pub panel: PanelId,
    pub search: String,
}

/// A file that the engine can make. Files travel as bytes, beside the requests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Export {
    /// The input as it was loaded.
    Input,
    /// The text that positions refer to: the decoded input, or the disassembly of bitcode.
    Source,
    Tsv(TableQuery),
    Json(TableQuery),
    /// The module after the view's pass.
    Rewritten,
    Bitcode,
    /// The module with `optnone` dropped and its stack slots promoted to registers.
    Promoted,
    /// The cursor's function and what it needs.
    Function,
    /// A test for a bug report: the same with a `RUN:` line, or in the solver's views what the selection rests on.
    Reproducer,
    /// The module with one of the [`Remedies`] of the cursor's selection, by its index.
    Remedy(u32),
}
