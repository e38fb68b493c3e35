//! Tokens. Keywords and type names are all [`Token::Word`]s, which the parser tells apart by their text.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Word,
    /// `name:`, `7:` or `"name":`. Also the name of a field, as in `line: 3`.
    Label,
    /// `%name`, `%7` or `%"name"`.
    Local,
    Global,
    Comdat,
    /// `!dbg` or `!DILocation`.
    MdName,
    /// `!7`.
    MdNumber,
    /// `#7`.
    Group,
    /// `#dbg_value`.
    Record,
    /// `^7`.
    Summary,
    /// Decimal, or hexadecimal after `u0x` or `s0x`.
    Int,
    Float,
    String,
    Equal,
    Comma,
    Star,
    LBracket,
    RBracket,
    LBrace,
    RBrace,
    Less,
    Greater,
    LParen,
    RParen,
    Bang,
    Bar,
    Colon,
    Ellipsis,
    /// Bytes that are no token, or a string or a comment that is never closed.
    Invalid,
    End,
}

impl Token {
    /// The token that this byte is, whatever follows it.
    pub const fn punctuation(byte: u8) -> Option<Token> {
        Some(match byte {
            b'=' => Token::Equal,
            b',' => Token::Comma,
            b'*' => Token::Star,
            b'[' => Token::LBracket,
            b']' => Token::RBracket,
            b'{' => Token::LBrace,
            b'}' => Token::RBrace,
            b'<' => Token::Less,
            b'>' => Token::Greater,
            b'(' => Token::LParen,
            b')' => Token::RParen,
            b'|' => Token::Bar,
            b':' => Token::Colon,
            _ => return None,
        })
    }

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
    const ALWAYS_FITS: usize = 19;
    if digits.len() > ALWAYS_FITS {
        return str::from_utf8(digits).ok()?.parse().ok();
    }
    digits.iter().try_fold(0, |value, &digit| digit.is_ascii_digit().then(|| value * 10 + u64::from(digit - b'0')))
}
