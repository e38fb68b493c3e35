//! A cursor over bytes, for text that is spaced just as LLVM prints it.
//!
//! The parser proper looks at a token and then decides what it means. Where the next bytes can be foreseen, comparing
//! them is several times quicker. Every method here either takes what the lexer would make the same tokens of, or gives
//! `None`; nothing here reports an error.

use super::{Name, Parser};
use crate::ir::{Md, Span};
use crate::text::lex::{leading_digits, name_len};

#[derive(Clone, Copy)]
pub(super) struct Scan<'s> {
    pub(super) rest: &'s [u8],
}

impl<'s> Scan<'s> {
    #[inline(always)]
    pub(super) fn eat<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        self.expect(bytes).is_some()
    }

    #[inline(always)]
    pub(super) fn expect<const N: usize>(&mut self, bytes: &[u8; N]) -> Option<()> {
        self.rest = self.rest.split_first_chunk().filter(|(first, _)| *first == bytes)?.1;
        Some(())
    }

    /// A number of up to seven digits, before a comma, a space, a parenthesis or the end of the line.
    #[inline]
    pub(super) fn number(&mut self) -> Option<u32> {
        let bytes = self.rest.first_chunk()?;
        let (count @ 1..8, number) = leading_digits(u64::from_le_bytes(*bytes)) else { return None };
        // Of the bytes that could go on a token, only `$` comes before `-`.
        if bytes[count] >= b'-' || bytes[count] == b'$' {
            return None;
        }
        self.rest = &self.rest[count..];
        Some(number)
    }

    /// A keyword, or a name that needs no quotes.
    #[inline]
    pub(super) fn word(&mut self) -> Option<&'s [u8]> {
        let word = self.rest.split_off(..name_len(self.rest))?;
        word.first().is_some_and(|first| !first.is_ascii_digit()).then_some(word)
    }
}

impl<'s> Parser<'s> {
    /// A cursor at a place in the source.
    #[inline(always)]
    pub(super) fn scan_from(&self, offset: u32) -> Scan<'s> {
        Scan { rest: &self.source[offset as usize..] }
    }

    #[inline(always)]
    pub(super) fn offset(&self, scan: Scan) -> usize {
        self.source.len() - scan.rest.len()
    }

    /// From a sigil to the end of its name, which `after` has just taken.
    #[inline(always)]
    pub(super) fn span_with_sigil(&self, before: Scan, after: Scan) -> Span {
        Span::new(self.offset(before) - 1, self.offset(after))
    }

    /// What follows a sigil.
    #[inline]
    pub(super) fn scan_name(&mut self, scan: &mut Scan) -> Option<Name> {
        match scan.number() {
            Some(number) => Some(Name::Number(number)),
            None => scan.word().map(|word| Name::Text(self.module.strings.intern(word))),
        }
    }

    /// `!7`
    #[inline(never)]
    pub(super) fn scan_node(&mut self, scan: &mut Scan) -> Option<Md> {
        scan.expect(b"!")?;
        let before = *scan;
        let number = scan.number()?;
        Some(
            self.nodes
                .get_small(number)
                .unwrap_or_else(|| self.node_numbered(number, self.span_with_sigil(before, *scan))),
        )
    }
}
