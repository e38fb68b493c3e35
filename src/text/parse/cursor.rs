//! The parser's view of the tokens: one is current, and each method takes it or fails at it.

use std::borrow::Cow;

use super::{Parsed, Parser};
use crate::ir::{Align, Diagnostic, Keyword, Span, Str, limits};
use crate::num::Int;
use crate::text::lex::{Found, Lexeme, Lexer, common_token};
use crate::text::token::{self, Token};

/// What follows a sigil.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name {
    Text(Str),
    Number(u32),
}

impl Name {
    pub(super) fn text(self) -> Option<Str> {
        match self {
            Name::Text(text) => Some(text),
            Name::Number(_) => None,
        }
    }
}

#[cold]
pub(super) fn fail<T>(span: Span, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Diagnostic::error(span, message)))
}

#[inline]
pub(super) fn ensure(holds: bool, span: Span, message: &str) -> Parsed<()> {
    if holds { Ok(()) } else { fail(span, message) }
}

impl<'s> Parser<'s> {
    #[inline(never)]
    pub(super) fn bump(&mut self) {
        self.last_end = self.span.end;
        match common_token(self.source, self.span.end as usize) {
            Ok(found) => self.set_token(found),
            Err(at) => self.lex_from(at),
        }
    }

    #[inline(never)]
    fn lex_from(&mut self, offset: usize) {
        let Lexeme { token, span, number } = Lexer::starting_at(self.source, offset).next_lexeme();
        self.set_token(Found { token, start: span.start as usize, text: &self.source[span.range()], number });
    }

    #[inline(always)]
    fn set_token(&mut self, Found { token, start, text, number }: Found<'s>) {
        (self.token, self.text, self.number) = (token, text, number);
        self.span = Span::new(start, start + text.len());
    }

    /// Goes on from the first token at or after `offset`.
    pub(super) fn seek(&mut self, offset: usize) {
        self.last_end = self.span.end;
        self.lex_from(offset);
    }

    /// The token after the current one.
    pub(super) fn peek(&self) -> Token {
        Lexer::starting_at(self.source, self.span.end as usize).next_lexeme().token
    }

    /// Takes all tokens up to `end`, where one of them ends.
    #[inline(always)]
    pub(super) fn bump_to(&mut self, end: usize) {
        self.span.end = end as u32;
        self.bump();
    }

    /// The current token's text.
    #[inline]
    pub(super) fn text(&self) -> &'s [u8] {
        self.text
    }

    /// The current keyword, or nothing.
    #[inline]
    pub(super) fn word(&self) -> &'s [u8] {
        if self.token == Token::Word { self.text() } else { b"" }
    }

    /// From the start of `first` to the end of the last token taken.
    #[inline]
    pub(super) fn since(&self, first: Span) -> Span {
        Span { start: first.start, end: self.last_end.max(first.start) }
    }

    #[inline]
    pub(super) fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.bump();
        }
        found
    }

    #[inline(always)]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.text == word.as_bytes();
        if found {
            self.bump();
        }
        found
    }

    #[inline]
    pub(super) fn eat_keyword<K: Keyword>(&mut self) -> Option<K> {
        let keyword = if self.token == Token::Word { K::from_name(self.text()) } else { None }?;
        self.bump();
        Some(keyword)
    }

    #[inline]
    pub(super) fn expect(&mut self, token: Token) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.expected_token(token) }
    }

    #[cold]
    fn expected_token(&self, token: Token) -> Parsed<()> {
        self.expected(token.description())
    }

    #[inline]
    pub(super) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected_word(word) }
    }

    #[cold]
    fn expected_word(&self, word: &str) -> Parsed<()> {
        self.expected(&format!("`{word}`"))
    }

    pub(super) fn keyword<K: Keyword>(&mut self, what: &str) -> Parsed<K> {
        self.eat_keyword().map_or_else(|| self.expected(what), Ok)
    }

    /// Fails with "expected `what`, found …" at the current token.
    #[cold]
    pub(super) fn expected<T>(&self, what: &str) -> Parsed<T> {
        let message = match (self.token, self.text()) {
            (Token::End, _) => format!("expected {what}, but the input ends here"),
            (Token::Invalid, [b'"', ..] | [_, b'"', ..]) => "this string has no closing quote".to_owned(),
            (Token::Invalid, [b'/', b'*', ..]) => "this comment has no closing `*/`".to_owned(),
            (Token::Invalid, [0x80..=0xff, ..]) => {
                let rest = &self.source[self.span.start as usize..];
                let found = String::from_utf8_lossy(&rest[..rest.len().min(4)]).chars().next().unwrap_or_default();
                format!("expected {what}, found the character U+{:04X}", u32::from(found))
            }
            _ => format!("expected {what}, found `{}`", self.quote(self.span)),
        };
        fail(self.span, message)
    }

    /// A piece of the input, cut to a length that suits a message.
    pub(super) fn quote(&self, span: Span) -> String {
        const LONGEST: usize = 80;
        let text = &self.source[span.range()];
        let shown = text[..text.len().min(LONGEST)].split(|&byte| byte == b'\n').next().unwrap_or_default();
        String::from_utf8_lossy(shown).into_owned() + if shown.len() < text.len() { "…" } else { "" }
    }

    /// Items with commas between them, up to and including `close`.
    #[inline]
    pub(super) fn list(&mut self, close: Token, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if self.token != close {
            item(self)?;
            while self.eat(Token::Comma) {
                item(self)?;
            }
        }
        if self.eat(close) { Ok(()) } else { self.expected(&format!("`,` or {}", close.description())) }
    }

    #[inline]
    pub(super) fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(Token::LParen)?;
        let value = inner(self)?;
        self.expect(Token::RParen)?;
        Ok(value)
    }

    /// Every recursion of the parser goes through here.
    #[inline]
    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= limits::NESTING {
            return fail(self.span, limits::too_deep());
        }
        self.depth += 1;
        let value = inner(self);
        self.depth -= 1;
        value
    }

    /// Takes a token of this kind if it holds a short number, as nearly all numbers are.
    #[inline(always)]
    pub(super) fn eat_short(&mut self, token: Token) -> Option<u32> {
        let number = Some(self.number).filter(|&number| self.token == token && number != Lexeme::NO_NUMBER)?;
        self.bump();
        Some(number)
    }

    /// An unsigned integer that fits `T`.
    #[inline]
    pub(super) fn uint<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        let is_short = self.token == Token::Int && self.number != Lexeme::NO_NUMBER;
        let value = if is_short { Some(self.number.into()) } else { self.long_uint()? };
        let Some(value) = value.and_then(|value| T::try_from(value).ok()) else { return self.too_long(size_of::<T>()) };
        self.bump();
        Ok(value)
    }

    #[cold]
    fn too_long<T>(&self, bytes: usize) -> Parsed<T> {
        fail(self.span, format!("this number does not fit in {} bits", 8 * bytes))
    }

    /// The current token's value, if it fits in 64 bits.
    #[inline(never)]
    fn long_uint(&self) -> Parsed<Option<u64>> {
        Ok(match (self.token, self.text()) {
            (Token::Int, [b'u', _, _, digits @ ..]) => {
                str::from_utf8(digits).ok().and_then(|digits| u64::from_str_radix(digits, 16).ok())
            }
            (Token::Int, digits @ [b'0'..=b'9', ..]) => token::decimal(digits),
            _ => return self.expected("an unsigned integer"),
        })
    }

    /// An integer of any size, wrapped to `width` bits.
    #[inline]
    pub(super) fn int(&mut self, width: u32) -> Parsed<Int> {
        let int = match (self.token, self.text()) {
            (Token::Int, text)
                if text.len() > limits::INT_BITS as usize || (width > limits::INT_BITS && text != b"0") =>
            {
                return fail(self.span, limits::too_wide());
            }
            (Token::Int, [b'u', _, _, digits @ ..]) => Int::from_digits(width, digits, 16, false),
            (Token::Int, [b's', _, _, digits @ ..]) => {
                // The highest bit that is set is the sign.
                let raw = Int::from_digits(4 * digits.len() as u32, digits, 16, false);
                let signed = raw.trunc(raw.active_bits().max(1));
                if signed.width() < width { signed.sext(width) } else { signed.trunc(width) }
            }
            (Token::Int, [b'-', digits @ ..]) => Int::from_digits(width, digits, 10, true),
            (Token::Int, digits) => Int::from_digits(width, digits, 10, false),
            _ => return self.expected("an integer"),
        };
        self.bump();
        Ok(int)
    }

    /// The number after `align`.
    #[inline]
    pub(super) fn alignment(&mut self) -> Parsed<Align> {
        let span = self.span;
        let bytes = if self.token == Token::LParen { self.parenthesized(Self::uint)? } else { self.uint()? };
        Align::from_bytes(bytes).map_or_else(|| fail(span, "an alignment must be a power of two, 2^32 at most"), Ok)
    }

    /// A string's bytes, with its escapes decoded.
    #[inline]
    pub(super) fn string_bytes(&mut self) -> Parsed<Cow<'s, [u8]>> {
        let text = self.text();
        self.expect(Token::String)?;
        Ok(token::unescape(&text[1..text.len() - 1]))
    }

    #[inline]
    pub(super) fn string(&mut self) -> Parsed<Str> {
        let bytes = self.string_bytes()?;
        Ok(self.module.strings.intern(&bytes))
    }

    /// Takes a token of this kind, which is a label or has a sigil, and gives the name in it.
    #[inline]
    pub(super) fn name(&mut self, token: Token) -> Parsed<Name> {
        match self.eat_short(token) {
            Some(number) => Ok(Name::Number(number)),
            None => self.other_name(token),
        }
    }

    #[inline(never)]
    fn other_name(&mut self, token: Token) -> Parsed<Name> {
        let (text, span) = (self.text(), self.span);
        self.expect(token)?;
        let text = if token == Token::Label { &text[..text.len() - 1] } else { &text[1..] };
        match token::decimal(text).map(u32::try_from) {
            Some(Ok(number)) => Ok(Name::Number(number)),
            _ => self.text_name(token, text, span).map(Name::Text),
        }
    }

    fn text_name(&mut self, token: Token, text: &[u8], span: Span) -> Parsed<Str> {
        let bytes = match text {
            [b'"', quoted @ .., b'"'] => {
                let bytes = token::unescape(quoted);
                ensure(!bytes.contains(&0), span, "a name cannot contain a NUL byte")?;
                bytes
            }
            _ if token == Token::MdName => token::unescape(text),
            _ if text.iter().all(u8::is_ascii_digit) => return fail(span, "this number does not fit in 32 bits"),
            _ => Cow::Borrowed(text),
        };
        Ok(self.module.strings.intern(&bytes))
    }

    /// The name in a definition, where `""` asks for the next number.
    #[inline]
    pub(super) fn defined_name(&mut self, token: Token) -> Parsed<Option<Name>> {
        match self.eat_short(token) {
            Some(number) => Ok(Some(Name::Number(number))),
            None => self.other_defined_name(token),
        }
    }

    #[inline(never)]
    fn other_defined_name(&mut self, token: Token) -> Parsed<Option<Name>> {
        let name = self.other_name(token)?;
        Ok(Some(name).filter(|name| name.text().is_none_or(|text| !self.module[text].is_empty())))
    }
}
