//! Drawings, as the facts to draw. Layout is the page's job.

use super::{Subject, Text, Tone};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Figure {
    /// A control-flow graph or a web of phis.
    Graph(GraphState),
    Picture(super::Picture),
    Shuffle(Shuffle),
    Lattice(LatticePath),
    /// A chain of causes, from the thing asked about down to the root.
    Causes(Vec<Cause>),
    Remedies(Remedies),
    Bytes(Bytes),
    /// Shares of a whole, largest first.
    Bars(Vec<Bar>),
}

/// The part of a graph that changes from step to step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GraphState {
    /// Fetch and lay out the [`Graph`] again only when this changes, or after a new run.
    pub key: u32,
    /// In the order of the graph's nodes and edges.
    #[serde(with = "packed")]
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    pub nodes: Vec<Tone>,
    #[serde(with = "packed")]
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    pub edges: Vec<Tone>,
    /// The node to keep in sight.
    pub focus: Option<u32>,
    pub notes: Vec<GraphNote>,
}

/// A state that stands beside a line of a node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GraphNote {
    pub node: u32,
    pub line: u32,
    pub text: String,
    pub tone: Tone,
}

/// Thousands of tones cross to the page at each step. As one string, with a letter for each, they cost next to nothing.
mod packed {
    use super::Tone;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(tones: &[Tone], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&tones.iter().map(|&tone| char::from(b'a' + tone as u8)).collect::<String>())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Tone>, D::Error> {
        let tone = |letter| Tone::ALL.into_iter().find(|&tone| b'a' + tone as u8 == letter).unwrap_or_default();
        Ok(String::deserialize(deserializer)?.bytes().map(tone).collect())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Graph {
    pub key: u32,
    /// In source order.
    pub nodes: Vec<GraphNode>,
    /// A node's edges are in the order of its successors, so `true` comes before `false`.
    pub edges: Vec<GraphEdge>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GraphNode {
    pub subject: Option<Subject>,
    pub title: String,
    /// A few short lines of IR.
    pub lines: Vec<String>,
    /// The least width in characters, which leaves room for notes.
    pub columns: u32,
    /// It says what passes along the edges that lead through it.
    pub is_label: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GraphEdge {
    pub subject: Option<Subject>,
    pub from: u32,
    pub to: u32,
    /// `true`, `false`, a case, or nothing.
    pub label: String,
}

/// One value's uses in two orders.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Shuffle {
    /// The uses that are drawn, in their order in memory.
    pub memory: Vec<Text>,
    /// The start of the list that a reader would build, as positions in memory. These are the numbers that are written.
    pub reader: Vec<u32>,
    /// How many more uses there are than are drawn.
    pub omitted: u32,
}

/// The states that a value has been in, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LatticePath {
    pub points: Vec<LatticePoint>,
    /// The labels at the two ends of the number line, for an integer.
    pub axis: Option<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LatticePoint {
    pub step: u32,
    pub level: Level,
    pub label: String,
    /// It lies after the cursor's step.
    pub future: bool,
    /// What it covers of the number line: two intervals for a range that wraps.
    pub intervals: Vec<Interval>,
}

/// The heights of the lattice, from the least known to the most general.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Level {
    Unknown,
    Undef,
    Constant,
    NotConstant,
    Range,
    Overdefined,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Interval {
    /// Its place on the number line, from 0 to 1. The scale need not be linear.
    pub from: f64,
    pub to: f64,
    /// Its first and last member.
    pub first: String,
    pub last: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cause {
    pub text: Text,
    pub subject: Option<Subject>,
    pub step: Option<u32>,
    pub line: Option<u32>,
    /// The name and `file:line` in the program's source.
    pub origin: Option<String>,
    /// The tighter result that holds here, and that LLVM does not find.
    pub loss: Option<Text>,
    /// A chain for each other input that matters.
    pub branches: Vec<Vec<Cause>>,
}

/// The edits that have been found to improve a subject. [`Export::Remedy`](super::Export::Remedy) makes one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Remedies {
    pub subject: Subject,
    pub found: Vec<Text>,
    /// If not, [`Request::Remedies`](super::Request::Remedies) goes on with the search.
    pub done: bool,
}

/// A window on a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Bytes {
    /// Where `bytes` starts in the file.
    pub offset: u32,
    pub bytes: Vec<u8>,
    pub fields: Vec<BitField>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BitField {
    /// In bits from the start of the window; the lowest bit of a byte comes first.
    pub start: u32,
    pub bits: u32,
    pub label: Text,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Bar {
    pub label: Text,
    /// From 0 to 1.
    pub share: f64,
    /// Like `1,204 bits`.
    pub amount: String,
}
