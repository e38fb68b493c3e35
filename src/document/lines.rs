//! Between byte offsets, which the IR keeps, and lines and UTF-16 columns, which editors count.

use crate::protocol::Position;
use std::ops::Range;

/// Where each line of a text starts.
#[derive(Clone)]
pub(crate) struct Lines {
    starts: Vec<u32>,
    len: u32,
}

impl Lines {
    pub(crate) fn new(text: &[u8]) -> Lines {
        let later = memchr::memchr_iter(b'\n', text).map(|newline| newline as u32 + 1);
        Lines { starts: std::iter::once(0).chain(later).collect(), len: text.len() as u32 }
    }

    /// The line that holds an offset, from 1.
    pub(crate) fn line_of(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    /// Where a line starts. Lines past the last start at the end.
    pub(crate) fn start(&self, line: u32) -> u32 {
        self.starts.get(line.saturating_sub(1) as usize).copied().unwrap_or(self.len)
    }

    /// A line's bytes, without its line break.
    pub(crate) fn range(&self, text: &[u8], line: u32) -> Range<usize> {
        let start = self.start(line) as usize;
        let whole = &text[start..self.start(line.saturating_add(1)) as usize];
        let bare = whole.strip_suffix(b"\n").unwrap_or(whole);
        start..start + bare.strip_suffix(b"\r").unwrap_or(bare).len()
    }

    pub(crate) fn position(&self, text: &[u8], offset: u32) -> Position {
        let line = self.line_of(offset);
        let range = self.range(text, line);
        let before = &text[range.start..range.end.min(offset as usize)];
        let column =
            if before.is_ascii() { before.len() } else { String::from_utf8_lossy(before).encode_utf16().count() };
        Position { line, column: column as u32 }
    }

    /// The offset of a position, or of its line's end if it lies past that.
    pub(crate) fn offset(&self, text: &[u8], position: Position) -> u32 {
        let range = self.range(text, position.line);
        let characters = text[range.clone()].utf8_chunks().flat_map(|chunk| {
            let valid = chunk.valid().chars().map(|char| (char.len_utf8(), char.len_utf16()));
            valid.chain(Some((chunk.invalid().len(), 1)).filter(|&(bytes, _)| bytes > 0))
        });
        let (mut offset, mut column) = (range.start, 0);
        for (bytes, units) in characters {
            column += units;
            if column > position.column as usize {
                break;
            }
            offset += bytes;
        }
        offset as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units() {
        let text = ["a\r\né😀".as_bytes(), b"\xffx"].concat();
        let lines = Lines::new(&text);
        for (offset, line, column) in [(0, 1, 0), (1, 1, 1), (3, 2, 0), (5, 2, 1), (9, 2, 3), (10, 2, 4), (11, 2, 5)] {
            assert_eq!(lines.position(&text, offset), Position { line, column });
            assert_eq!(lines.offset(&text, Position { line, column }), offset);
        }
        assert_eq!(lines.offset(&text, Position { line: 1, column: 9 }), 1);
        assert_eq!(lines.offset(&text, Position { line: u32::MAX, column: 0 }), 11);
    }
}
