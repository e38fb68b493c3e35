//! What the screen shows at one step. A frame's size does not depend on the module's: tables only say how long
//! they are, and their rows are fetched by window.

use super::{Bookmark, Extent, Figure, FunctionEntry, Offer, Position, Subject, Text, Tone};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Frame {
    pub step: u32,
    /// What just happened, and why.
    pub sentence: Text,
    /// What a `;; at` comment in the source has to say here.
    pub note: Option<Text>,
    /// The index of the step's phase.
    pub phase: Option<u32>,
    /// What the step is about, and where that stands in the source.
    pub subject: Option<Subject>,
    pub extent: Option<Extent>,
    /// The function that the panels show.
    pub function: Option<FunctionEntry>,
    pub selection: Option<Selection>,
    /// The most important first.
    pub panels: Vec<Panel>,
    /// The cursor, to keep in a draft or to pass to the next run.
    pub bookmark: Bookmark,
}

impl Frame {
    pub fn panel(&self, id: PanelId) -> Option<&Panel> {
        self.panels.iter().find(|panel| panel.id == id)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Selection {
    pub subject: Subject,
    /// Like `%x`.
    pub name: String,
    pub extent: Option<Extent>,
    /// What the view knows of it at this step: `range [0, 10)`, `ID 14`.
    pub state: Option<(String, Tone)>,
    /// Its name and `file:line` in the program's source, or its demangled name.
    pub origin: Option<String>,
    /// The nearest steps that touch it.
    pub previous: Option<u32>,
    pub next: Option<u32>,
    pub offers: Vec<Offer>,
}

/// Names a panel within a view. It stays the same from step to step, so the page can keep scroll and search.
/// Links store it, so it must never be given to another panel.
pub type PanelId = u32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Panel {
    pub id: PanelId,
    pub title: String,
    pub slot: Slot,
    /// A line under the title. For an empty table, it says why it is empty.
    pub caption: Text,
    pub offers: Vec<Offer>,
    pub body: Body,
}

/// Where a panel belongs on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Slot {
    /// The large area. Several panels there are tabs.
    Main,
    /// Small and always in sight, such as a worklist.
    Side,
    /// About the selection.
    Detail,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Body {
    Table(Table),
    Figure(Figure),
    /// Paragraphs.
    Prose(Vec<Text>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: u32,
    /// The row to scroll to: the selection's, or else the step's.
    pub focus: Option<u32>,
    /// It shows one function. A search and an export take in the others too.
    pub per_function: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Column {
    pub title: String,
    pub width: Width,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Width {
    /// A few characters, set to the right.
    Number,
    /// A word or two.
    Short,
    /// As short, for a path and a line, of which the end matters most.
    Place,
    /// A share of what is left.
    Wide,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Rows {
    /// How many rows match the search.
    pub total: u32,
    pub start: u32,
    pub rows: Vec<Row>,
}

/// One line of a table, a tree or a diff.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Row {
    pub cells: Vec<Text>,
    pub tone: Tone,
    /// What a click selects.
    pub subject: Option<Subject>,
    /// The step that made the row.
    pub step: Option<u32>,
    /// How far to indent the first wide cell.
    pub depth: u8,
}

/// A note to show in the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Annotation {
    /// The note goes after this position: the end of an argument, or else of the line.
    pub position: Position,
    /// Empty where only the tone matters, as for an instruction in a dead block.
    pub text: String,
    pub tone: Tone,
    pub subject: Subject,
}
