//! Between byte offsets, which the IR keeps, and lines and UTF-16 columns, which editors count.

use crate::protocol::Position;
use std::cell::OnceCell;
use std::ops::Range;

/// A column is counted from the start of its line if that is within so many bytes, and else from a landmark.
const STRIDE: usize = 512;

/// Where each line of a text starts.
#[derive(Clone)]
pub(crate) struct Lines {
    starts: Vec<u32>,
    len: u32,
    landmarks: OnceCell<Vec<Landmark>>,
}

/// A place between two characters.
#[derive(Clone, Copy)]
struct Landmark {
    offset: usize,
    /// How many UTF-16 units the text has before it.
    units: usize,
}

impl Lines {
    pub(crate) fn new(text: &[u8]) -> Lines {
        let later = memchr::memchr_iter(b'\n', text).map(|newline| newline as u32 + 1);
        Lines { starts: std::iter::once(0).chain(later).collect(), len: text.len() as u32, landmarks: OnceCell::new() }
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
        let end = range.end.min(offset as usize);
        let column = if end - range.start <= STRIDE {
            units(&text[range.start..end])
        } else {
            self.units_before(text, end) - self.units_before(text, range.start)
        };
        Position { line, column: column as u32 }
    }

    fn landmarks(&self, text: &[u8]) -> &[Landmark] {
        self.landmarks.get_or_init(|| {
            let next = |last: &Landmark| {
                // A character has at most three bytes that continue it.
                let continuing = text.get(last.offset + STRIDE..)?.iter().take(3).take_while(|&byte| byte >> 6 == 0b10);
                let offset = last.offset + STRIDE + continuing.count();
                Some(Landmark { offset, units: last.units + units(&text[last.offset..offset]) })
            };
            std::iter::successors(Some(Landmark { offset: 0, units: 0 }), next).collect()
        })
    }

    fn units_before(&self, text: &[u8], offset: usize) -> usize {
        let landmarks = self.landmarks(text);
        let nearest = landmarks[landmarks.partition_point(|landmark| landmark.offset <= offset) - 1];
        nearest.units + units(&text[nearest.offset..offset])
    }

    /// The offset of a position, or of its line's end if it lies past that.
    pub(crate) fn offset(&self, text: &[u8], position: Position) -> u32 {
        let range = self.range(text, position.line);
        let (mut offset, mut column) = (range.start, 0);
        if position.column as usize > STRIDE && range.len() > STRIDE {
            let (landmarks, before) = (self.landmarks(text), self.units_before(text, range.start));
            let is_passed = |landmark: &Landmark| {
                landmark.offset <= range.end && landmark.units <= before + position.column as usize
            };
            let nearest = landmarks[landmarks.partition_point(is_passed) - 1];
            if nearest.offset > offset {
                (offset, column) = (nearest.offset, nearest.units - before);
            }
        }
        // No unit takes more than three bytes, and the last character must be whole.
        let reach = (position.column as usize - column).saturating_mul(3).saturating_add(4);
        let characters = text[offset..range.end.min(offset.saturating_add(reach))].utf8_chunks().flat_map(|chunk| {
            let valid = chunk.valid().chars().map(|char| (char.len_utf8(), char.len_utf16()));
            valid.chain(Some((chunk.invalid().len(), 1)).filter(|&(bytes, _)| bytes > 0))
        });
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

fn units(text: &[u8]) -> usize {
    if text.is_ascii() { text.len() } else { String::from_utf8_lossy(text).encode_utf16().count() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn landmarks_do_not_change_a_column() {
        let mut random = fastrand::Rng::with_seed(1);
        let parts: [&[u8]; 6] = [b"a", "é".as_bytes(), "😀".as_bytes(), b"\x80", b"\xf0\x9f", b"\xff"];
        let line: Vec<u8> = (0..3 * STRIDE).flat_map(|_| parts[random.usize(..parts.len())]).copied().collect();
        let text = [&line[..], b"\n", &line].concat();
        let lines = Lines::new(&text);
        for len in 0..=line.len() {
            let expected = Position { line: 2, column: units(&line[..len]) as u32 };
            assert_eq!(lines.position(&text, (line.len() + 1 + len) as u32), expected);
        }
        let mut offset = line.len() + 1;
        for chunk in line.utf8_chunks() {
            for len in chunk.valid().chars().map(char::len_utf8).chain([chunk.invalid().len()]) {
                offset += len;
                assert_eq!(lines.offset(&text, lines.position(&text, offset as u32)), offset as u32);
            }
        }
    }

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
