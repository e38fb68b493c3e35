//! Tokens. Keywords and type names are all [`Token::Word`]s, which the parser tells apart by their text.

use std::borrow::Cow;

use logos::{FilterResult, Logos, Skip};

pub type Lexer<'s> = logos::Lexer<'s, Token>;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(skip br"[ \t\r\n\x00]+")]
#[logos(skip(b";", line_comment))]
pub enum Token {
    #[regex(br"[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    /// `name:`, `7:` or `"name":`. Also the name of a field, as in `line: 3`.
    #[regex(br"[-a-zA-Z$._0-9]+:")]
    Label,
    /// `%name`, `%7` or `%"name"`.
    #[regex(br"%([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+)")]
    #[token(b"%\"", quoted)]
    Local,
    #[regex(br"@([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+)")]
    #[token(b"@\"", quoted)]
    Global,
    #[regex(br"\$[-a-zA-Z$._][-a-zA-Z$._0-9]*")]
    #[token(b"$\"", quoted)]
    Comdat,
    /// `!dbg` or `!DILocation`.
    #[regex(br"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MdName,
    /// `!7`.
    #[regex(br"![0-9]+")]
    MdNumber,
    /// `#7`.
    #[regex(br"#[0-9]+")]
    Group,
    /// `#dbg_value`.
    #[regex(br"#dbg_[a-z_]+")]
    Record,
    /// `^7`.
    #[regex(br"\^[0-9]+")]
    Summary,
    /// Decimal, or hexadecimal after `u0x` or `s0x`.
    #[regex(br"-?[0-9]+")]
    #[regex(br"[us]0x[0-9a-fA-F]+")]
    Int,
    #[regex(br"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")]
    #[regex(br"0x[KLMHR]?[0-9a-fA-F]+")]
    Float,
    #[token(b"\"", string_or_label)]
    String,
    #[token(b"=")]
    Equal,
    #[token(b",")]
    Comma,
    #[token(b"*")]
    Star,
    #[token(b"[")]
    LBracket,
    #[token(b"]")]
    RBracket,
    #[token(b"{")]
    LBrace,
    #[token(b"}")]
    RBrace,
    #[token(b"<")]
    Less,
    #[token(b">")]
    Greater,
    #[token(b"(")]
    LParen,
    #[token(b")")]
    RParen,
    #[token(b"!")]
    Bang,
    #[token(b"|")]
    Bar,
    #[token(b":")]
    Colon,
    #[token(b"...")]
    Ellipsis,
    /// Bytes that are no token, or a string or a comment that is never closed.
    #[token(b"/*", block_comment)]
    Invalid,
    End,
}

impl Token {
    /// How an error names a token that was expected.
    pub fn description(self) -> &'static str {
        match self {
            Token::Word => "a keyword",
            Token::Label => "a label",
            Token::Local => "a local name such as `%x`",
            Token::Global => "a global name such as `@f`",
            Token::Comdat => "a comdat name such as `$c`",
            Token::MdName => "a metadata name such as `!dbg`",
            Token::MdNumber => "a metadata node such as `!0`",
            Token::Group => "an attribute group such as `#0`",
            Token::Record => "a debug record",
            Token::Summary => "a summary entry",
            Token::Int => "an integer",
            Token::Float => "a floating-point number",
            Token::String => "a string",
            Token::Equal => "`=`",
            Token::Comma => "`,`",
            Token::Star => "`*`",
            Token::LBracket => "`[`",
            Token::RBracket => "`]`",
            Token::LBrace => "`{`",
            Token::RBrace => "`}`",
            Token::Less => "`<`",
            Token::Greater => "`>`",
            Token::LParen => "`(`",
            Token::RParen => "`)`",
            Token::Bang => "`!`",
            Token::Bar => "`|`",
            Token::Colon => "`:`",
            Token::Ellipsis => "`...`",
            Token::Invalid => "text that is not IR",
            Token::End => "the end of the input",
        }
    }
}

fn line_comment(lexer: &mut Lexer) -> Skip {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
    Skip
}

fn block_comment(lexer: &mut Lexer) -> FilterResult<(), ()> {
    match memchr::memmem::find(lexer.remainder(), b"*/") {
        Some(at) => {
            lexer.bump(at + 2);
            FilterResult::Skip
        }
        None => FilterResult::Error(()),
    }
}

/// Goes on to the closing quote. A quote inside a string is always written `\22`.
fn quoted(lexer: &mut Lexer) -> bool {
    memchr::memchr(b'"', lexer.remainder()).map(|at| lexer.bump(at + 1)).is_some()
}

fn string_or_label(lexer: &mut Lexer) -> Token {
    if !quoted(lexer) {
        Token::Invalid
    } else if lexer.remainder().starts_with(b":") {
        lexer.bump(1);
        Token::Label
    } else {
        Token::String
    }
}

/// Decodes `\\` and `\XX`. Any other backslash stands for itself.
pub fn unescape(text: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\\', text).is_none() {
        return Cow::Borrowed(text);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((&first, tail)) = rest.split_first() {
        let (byte, taken) = match (first, tail) {
            (b'\\', [b'\\', ..]) => (b'\\', 1),
            (b'\\', &[high, low, ..]) => {
                digit(high).zip(digit(low)).map_or((first, 0), |(high, low)| (high << 4 | low, 2))
            }
            _ => (first, 0),
        };
        bytes.push(byte);
        rest = &tail[taken..];
    }
    Cow::Owned(bytes)
}

/// The value of decimal digits, if that is all they are and it fits.
#[inline]
pub fn decimal(digits: &[u8]) -> Option<u64> {
    digits.iter().try_fold(0u64, |value, &digit| {
        let digit = digit.wrapping_sub(b'0');
        value.checked_mul(10)?.checked_add(u64::from(digit)).filter(|_| digit < 10)
    })
}
