//! The lexer. It is written by hand over a table of byte classes: that takes about a quarter less time on compiler
//! output than an automaton from `logos`, and needs no tail calls, which wasm lacks.

mod common;

pub use self::common::{Found, common_token, leading_digits};
use super::token::Token;
use crate::ir::Span;

/// Splits a text into tokens. As an iterator it stops before [`Token::End`].
#[derive(Clone)]
pub struct Lexer<'s> {
    source: &'s [u8],
    at: usize,
    number: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lexeme {
    pub token: Token,
    pub span: Span,
    /// The value of a short number without a sign, also after a sigil or as a label.
    pub number: u32,
}

impl Lexeme {
    pub const NO_NUMBER: u32 = u32::MAX;
}

const SPACE: u8 = 1;
const DIGIT: u8 = 2;
const HEX: u8 = 4;
/// In a keyword.
const WORD: u8 = 8;
/// In a name or a label.
const NAME: u8 = 16;
/// In the name of metadata.
const MD_NAME: u8 = 32;
const COLON: u8 = 64;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\r' | b'\n' | 0 => SPACE,
            b'0'..=b'9' => DIGIT | HEX | WORD | NAME | MD_NAME,
            b'a'..=b'f' | b'A'..=b'F' => HEX | WORD | NAME | MD_NAME,
            b'g'..=b'z' | b'G'..=b'Z' | b'_' => WORD | NAME | MD_NAME,
            b'-' | b'$' | b'.' => NAME | MD_NAME,
            b'\\' => MD_NAME,
            b':' => COLON,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// How many bytes at the start of `text` can be in a name without quotes.
#[inline]
pub fn name_len(text: &[u8]) -> usize {
    text.iter().position(|&byte| CLASSES[usize::from(byte)] & NAME == 0).unwrap_or(text.len())
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s [u8]) -> Self {
        Self::starting_at(source, 0)
    }

    pub fn starting_at(source: &'s [u8], at: usize) -> Self {
        Lexer { source, at, number: Lexeme::NO_NUMBER }
    }

    pub fn seek(&mut self, offset: usize) {
        self.at = offset;
    }

    #[inline(never)]
    pub fn next_lexeme(&mut self) -> Lexeme {
        self.number = Lexeme::NO_NUMBER;
        let (token, span) = self.next_token();
        Lexeme { token, span, number: self.number }
    }

    #[inline(always)]
    fn next_token(&mut self) -> (Token, Span) {
        loop {
            self.skip(SPACE);
            let start = self.at;
            let Some(&first) = self.source.get(start) else { return (Token::End, Span::new(start, start)) };
            self.at += 1;
            let token = match first {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word(start),
                b'0'..=b'9' => self.unsigned(start),
                b'-' | b'+' => self.number(start),
                b'%' => self.name(Token::Local),
                b'@' => self.name(Token::Global),
                b'!' if self.digits() => Token::MdNumber,
                b'!' if self.skip(MD_NAME) => Token::MdName,
                b'!' => Token::Bang,
                b';' | b'/' if self.skip_comment(first) => continue,
                _ => Token::punctuation(first).unwrap_or_else(|| self.rare_token(first)),
            };
            return (token, Span::new(start, self.at));
        }
    }

    #[inline(never)]
    fn skip_comment(&mut self, first: u8) -> bool {
        if first == b'/' {
            return self.eat(b"*") && self.skip_past(b"*/");
        }
        self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
        true
    }

    #[inline(never)]
    fn rare_token(&mut self, first: u8) -> Token {
        match first {
            b'"' if self.skip_past(b"\"") => self.or_label(Token::String),
            b'#' if self.digits() => Token::Group,
            b'#' if self.eat(b"dbg_") && self.skip(WORD) => Token::Record,
            b'^' if self.skip(DIGIT) => Token::Summary,
            b'.' | b'$' if self.ends_label() => Token::Label,
            b'.' if self.eat(b"..") => Token::Ellipsis,
            b'$' if !self.is_at(DIGIT) => self.name(Token::Comdat),
            _ => Token::Invalid,
        }
    }

    #[inline(always)]
    fn word(&mut self, start: usize) -> Token {
        let may_be_hex = self.source.get(self.at) == Some(&b'0');
        self.skip(WORD);
        if may_be_hex || self.is_at(NAME) { self.rare_word(start) } else { self.or_label(Token::Word) }
    }

    #[inline(never)]
    fn rare_word(&mut self, start: usize) -> Token {
        if self.ends_label() {
            return Token::Label;
        }
        match &self.source[start..self.at] {
            [b'u' | b's', b'0', b'x', digits @ ..]
                if !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit) =>
            {
                Token::Int
            }
            [b'f', b'0', b'x', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit) => {
                Token::Float
            }
            _ => Token::Word,
        }
    }

    #[inline(always)]
    fn unsigned(&mut self, start: usize) -> Token {
        self.at = start;
        self.digits();
        if self.is_at(NAME) {
            self.number = Lexeme::NO_NUMBER;
            return self.number(start);
        }
        self.or_label(Token::Int)
    }

    #[inline(never)]
    fn number(&mut self, start: usize) -> Token {
        let first = self.source[start];
        let has_digits = self.skip(DIGIT) || first.is_ascii_digit();
        if first != b'+' && self.ends_label() {
            Token::Label
        } else if !has_digits {
            self.special_float()
        } else if self.is_at(NAME) {
            self.float(start)
        } else if first == b'+' {
            Token::Invalid
        } else {
            Token::Int
        }
    }

    /// What follows the sign of an infinity or a NaN.
    fn special_float(&mut self) -> Token {
        let has_payload = self.eat(b"nan(0x") || self.eat(b"snan(0x");
        let found = if has_payload { self.skip(HEX) && self.eat(b")") } else { self.eat(b"inf") || self.eat(b"qnan") };
        if found { Token::Float } else { Token::Invalid }
    }

    /// Takes the rest of a float such as `0x1.8p-3`, from its `x`, if that is what follows.
    fn hexadecimal_fraction(&mut self) -> bool {
        let resume = self.at;
        if self.eat(b"x") && self.skip(HEX) && self.eat(b".") {
            self.skip(HEX);
            let has_exponent = self.eat(b"p") || self.eat(b"P");
            let _sign = self.eat(b"+") || self.eat(b"-");
            if has_exponent && self.skip(DIGIT) {
                return true;
            }
        }
        self.at = resume;
        false
    }

    /// The rest of a number whose first digits have more after them.
    fn float(&mut self, start: usize) -> Token {
        if matches!(self.source[start..self.at], [b'0'] | [b'+' | b'-', b'0']) && self.hexadecimal_fraction() {
            return Token::Float;
        }
        let is_hex = self.at == start + 1 && self.source[start] == b'0';
        let (prefix, class, otherwise) = match self.rest() {
            [b'x', b'K' | b'L' | b'M' | b'H' | b'R', ..] if is_hex => (2, HEX, Token::Invalid),
            [b'x', ..] if is_hex => (1, HEX, Token::Invalid),
            [b'.', ..] => {
                self.at += 1;
                self.skip(DIGIT);
                match self.rest() {
                    [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => (2, DIGIT, Token::Float),
                    [b'e' | b'E', b'0'..=b'9', ..] => (1, DIGIT, Token::Float),
                    _ => return Token::Float,
                }
            }
            _ => return if self.source[start] == b'+' { Token::Invalid } else { Token::Int },
        };
        self.at += prefix;
        if self.skip(class) { Token::Float } else { otherwise }
    }

    /// What follows a sigil.
    #[inline(always)]
    fn name(&mut self, token: Token) -> Token {
        let found = self.digits() || self.skip(NAME) || (self.eat(b"\"") && self.skip_past(b"\""));
        if found { token } else { Token::Invalid }
    }

    /// Takes all digits, notes their value if they are few, and says whether there were any.
    #[inline(always)]
    fn digits(&mut self) -> bool {
        const ALWAYS_FITS: usize = 9;
        let (start, mut at, mut value) = (self.at, self.at, 0u32);
        while let Some(&digit @ b'0'..=b'9') = self.source.get(at) {
            value = value.wrapping_mul(10).wrapping_add(u32::from(digit - b'0'));
            at += 1;
        }
        self.at = at;
        self.number = if (1..=ALWAYS_FITS).contains(&(at - start)) { value } else { Lexeme::NO_NUMBER };
        at > start
    }

    /// Takes the rest of a name and its colon, if there is a colon.
    #[inline]
    fn ends_label(&mut self) -> bool {
        let resume = self.at;
        self.skip(NAME);
        let found = self.eat(b":");
        if !found {
            self.at = resume;
        }
        found
    }

    #[inline(always)]
    fn or_label(&mut self, token: Token) -> Token {
        if self.eat(b":") { Token::Label } else { token }
    }

    #[inline]
    fn rest(&self) -> &'s [u8] {
        &self.source[self.at..]
    }

    #[inline(always)]
    fn is_at(&self, class: u8) -> bool {
        self.source.get(self.at).is_some_and(|&byte| CLASSES[usize::from(byte)] & class != 0)
    }

    /// Takes all bytes of a class, and says whether there were any.
    #[inline(always)]
    fn skip(&mut self, class: u8) -> bool {
        let (start, mut at) = (self.at, self.at);
        while self.source.get(at).is_some_and(|&byte| CLASSES[usize::from(byte)] & class != 0) {
            at += 1;
        }
        self.at = at;
        at > start
    }

    #[inline(always)]
    fn eat<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        let found = self.source.get(self.at..).and_then(<[u8]>::first_chunk) == Some(bytes);
        if found {
            self.at += N;
        }
        found
    }

    /// Takes all up to and including `end`, or else the rest of the text.
    #[inline(never)]
    fn skip_past(&mut self, end: &[u8]) -> bool {
        let rest = self.rest();
        let found = memchr::memchr_iter(end[0], rest).find(|&at| rest[at..].starts_with(end));
        self.at += found.map_or(rest.len(), |at| at + end.len());
        found.is_some()
    }
}

impl Iterator for Lexer<'_> {
    type Item = (Token, Span);

    fn next(&mut self) -> Option<Self::Item> {
        let Lexeme { token, span, .. } = self.next_lexeme();
        (token != Token::End).then_some((token, span))
    }
}
