//! Sentences and cells as data. No string here is ever markup.

use super::Subject;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Text(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Piece {
    pub text: String,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Role {
    Plain,
    /// IR, a number or a state, set in the code font.
    Code,
    /// Code that selects a subject when clicked.
    Name(Subject),
    /// A link to a step.
    Step(u32),
    /// A link to a line.
    Line(u32),
    /// A word that [`GLOSSARY`](super::GLOSSARY) explains, by its index.
    Term(u16),
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| f.write_str(&piece.text))
    }
}

/// How a row, note, node or edge stands. The page shows each tone by a shape or sign as well as a colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Tone {
    #[default]
    Plain,
    /// Not reached yet, or unknown.
    Pending,
    /// What this step is about.
    Current,
    /// Reached: executable, feasible, promotable.
    Live,
    /// Known exactly: a constant.
    Good,
    /// Known in part: a range, not-constant, undef.
    Partial,
    /// Given up on: overdefined, struck out.
    Bad,
    /// Never reached, or purged.
    Dead,
    Added,
    Removed,
    /// Moved, or different from the other side.
    Changed,
    /// May differ from LLVM.
    Warning,
    /// A row that heads those below it.
    Heading,
}

impl Tone {
    pub const ALL: [Tone; 13] = {
        use Tone::*;
        [Plain, Pending, Current, Live, Good, Partial, Bad, Dead, Added, Removed, Changed, Warning, Heading]
    };
}
