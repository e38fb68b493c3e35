//! Small drawings that the engine lays out itself, and the page only paints.

use super::{Subject, Tone};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Picture {
    /// The stem of the name of its SVG file.
    pub name: String,
    /// In pixels, at a size where a character is [`Picture::CHARACTER`] wide.
    pub width: i32,
    pub height: i32,
    /// All that it shows, in words, for those who cannot see it.
    pub description: String,
    pub parts: Vec<PicturePart>,
}

impl Picture {
    pub const CHARACTER: i32 = 7;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PicturePart {
    /// A part that keeps its key from one step to the next is seen to move.
    pub key: String,
    pub form: PartForm,
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    /// Where a part with a new key is seen to come from.
    pub from: Option<(i32, i32)>,
    pub text: String,
    pub tone: Tone,
    /// What a click selects.
    pub subject: Option<Subject>,
}

/// The kinds of parts, in the order in which they cover each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum PartForm {
    /// A background.
    Band,
    /// From one corner to the other, so `width` may be negative.
    Line,
    /// A stretch or an amount, filled with its tone.
    Bar,
    /// A frame with the text in its middle.
    #[default]
    Cell,
    /// An outline round something else.
    Ring,
    /// Text that starts at `x`, has its middle there, or ends there. `y` is its baseline.
    Start,
    Middle,
    End,
}

impl PicturePart {
    pub fn new(key: impl Into<String>, form: PartForm, (x, y): (i32, i32), (width, height): (i32, i32)) -> Self {
        PicturePart { key: key.into(), form, x, y, width, height, ..PicturePart::default() }
    }

    pub fn label(key: impl Into<String>, form: PartForm, place: (i32, i32), text: impl Into<String>) -> Self {
        PicturePart::new(key, form, place, (0, 0)).text(text)
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        PicturePart { text: text.into(), ..self }
    }

    pub fn tone(self, tone: Tone) -> Self {
        PicturePart { tone, ..self }
    }

    pub fn about(self, subject: impl Into<Subject>) -> Self {
        PicturePart { subject: Some(subject.into()), ..self }
    }

    /// Cuts the text short to fit so many pixels.
    pub fn within(mut self, pixels: i32) -> Self {
        let room = (pixels / Picture::CHARACTER).max(1) as usize;
        if self.text.chars().count() > room {
            self.text = self.text.chars().take(room - 1).chain(['…']).collect();
        }
        self
    }
}
