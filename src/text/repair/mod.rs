//! Takes IR as people paste it. A repair only ever turns bytes into spaces, in a copy, so every place in the
//! repaired text is the same place in the user's.

mod causes;
mod margins;
mod sections;

use std::borrow::Cow;
use std::ops::Range;

pub(super) use self::causes::{explain, not_text, only_comments};
pub use self::sections::dumps;
pub(super) use self::sections::{before_ipsccp, choose, fenced_blocks};
use super::lex::Lexer;
use super::token::Token;
use crate::ir::{Diagnostic, Span};

/// A text under repair, and what has been said about it.
pub(super) struct Paste<'t> {
    pub(super) text: Cow<'t, [u8]>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Paste<'_> {
    /// Leaves only `kept`, and says so if anything but comments went.
    pub(super) fn keep_only(&mut self, kept: Range<usize>, message: &str) {
        let first_token = |range: Range<usize>| {
            let mut lexer = Lexer::new(&self.text[..range.end]);
            lexer.seek(range.start);
            lexer.next().map(|(_, span)| span)
        };
        if let Some(span) = first_token(0..kept.start).or_else(|| first_token(kept.end..self.text.len())) {
            self.warnings.push(Diagnostic::warning(span, message));
            let text = self.text.to_mut();
            text.truncate(kept.end);
            text[..kept.start].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
    }

    pub(super) fn blank_byte_order_mark(&mut self) {
        if self.text.starts_with("\u{feff}".as_bytes()) {
            self.warnings.push(Diagnostic::warning(Span::new(0, 3), "skipped a byte order mark"));
            self.text.to_mut()[..3].fill(b' ');
        }
    }

    /// Reads no-break spaces and their like as spaces, outside strings and comments.
    pub(super) fn blank_odd_spaces(&mut self) {
        let mut spaces: Vec<Range<usize>> = Vec::new();
        for token in Lexer::new(&self.text).filter(|(token, _)| *token == Token::Invalid).map(|(_, span)| span.range())
        {
            if spaces.last().is_none_or(|last| last.end <= token.start) {
                spaces.extend(odd_space(&self.text[token.start..]).map(|len| token.start..token.start + len));
            }
        }
        self.blank(spaces, "read no-break or invisible spaces as plain spaces");
    }

    /// A terminal's colour codes, such as `ESC[1;32m`.
    pub(super) fn blank_colours(&mut self) {
        let code = |start: usize| {
            let parameters = &self.text[start + 2..];
            let len = parameters.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b';'))?;
            matches!(parameters[len], b'm' | b'K').then_some(start..start + len + 3)
        };
        let codes = memchr::memmem::find_iter(&self.text, b"\x1b[").filter_map(code).collect();
        self.blank(codes, "skipped a terminal's colour codes");
    }

    pub(super) fn blank_margins(&mut self) {
        self.blank(margins::quote_marks(&self.text), "skipped the `>` that quotes each line");
        self.blank(margins::line_numbers(&self.text), "skipped the line numbers");
    }

    pub(super) fn blank_prose(&mut self) {
        if causes::other_language(&self.text).is_none() {
            self.keep_only(margins::without_prose(&self.text), "skipped the prose or shell prompt around the IR");
        }
    }

    fn blank(&mut self, parts: Vec<Range<usize>>, message: &str) {
        self.warnings
            .extend(parts.first().map(|first| Diagnostic::warning(Span::new(first.start, first.end), message)));
        parts.into_iter().for_each(|part| self.text.to_mut()[part].fill(b' '));
    }
}

/// The length of the space that `text` starts with.
fn odd_space(text: &[u8]) -> Option<usize> {
    const LATIN_1_NO_BREAK: u8 = 0xa0;
    let first = text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next();
    match first {
        Some(space) if space.is_whitespace() || matches!(space, '\u{200b}' | '\u{2060}' | '\u{feff}') => {
            Some(space.len_utf8())
        }
        None if text[0] == LATIN_1_NO_BREAK => Some(1),
        _ => None,
    }
}

/// UTF-16 as UTF-8. Without a byte order mark, it is known by the NUL beside each ASCII character.
pub(super) fn from_utf16(bytes: &[u8]) -> Option<Vec<u8>> {
    let (unit, bytes): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        [1..=0x7e, 0, 1..=0x7e, 0, ..] => (u16::from_le_bytes, bytes),
        [0, 1..=0x7e, 0, 1..=0x7e, ..] => (u16::from_be_bytes, bytes),
        _ => return None,
    };
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    Some(String::from_utf16_lossy(&units).into_bytes())
}

/// Each line with its line break, and where it starts.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut next = 0;
    text.split_inclusive(|&byte| byte == b'\n').map(move |line| {
        next += line.len();
        (next - line.len(), line)
    })
}

/// The line that `offset` is in, without its line break.
fn line_around(text: &[u8], offset: usize) -> Range<usize> {
    let start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |at| at + 1);
    start..memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |at| offset + at)
}
