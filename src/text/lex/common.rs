//! The tokens that make up nearly all of a compiler's output: short words, names and numbers, and punctuation.
//!
//! They are read from a window of fixed size, so that no byte needs a check against the end of the text. Anything else
//! is left to the [`Lexer`](super::Lexer), which defines what a token is.

use super::{CLASSES, COLON, Lexeme, MD_NAME, NAME, SPACE, WORD};
use crate::text::token::Token;

const WINDOW: usize = 32;
type Window = [u8; WINDOW];

/// A token with its text.
#[derive(Debug, PartialEq)]
pub struct Found<'s> {
    pub token: Token,
    pub start: usize,
    pub text: &'s [u8],
    /// As [`Lexeme::number`].
    pub number: u32,
}

/// The first token at or after `at`, if it is a common one. Otherwise, where to look for it.
///
/// Each token starts where the last one ends, so what counts is how soon that place is known. Tests of the bytes
/// themselves let the processor guess it; look-ups in tables would make it wait.
#[inline(always)]
pub fn common_token(source: &[u8], mut at: usize) -> Result<Found<'_>, usize> {
    loop {
        let window: &Window = source.get(at..at + WINDOW).and_then(<[u8]>::first_chunk).ok_or(at)?;
        let first = window[0];
        if first <= b' ' {
            if first == b' ' && window[1] != b' ' {
                at += 1;
            } else if window.starts_with(b"\n  ") && window[3] != b' ' {
                at += 3;
            } else if window.starts_with(&[b' '; 16]) {
                // The padding before the comment of a label.
                at += 16;
            } else if CLASSES[usize::from(first)] & SPACE != 0 {
                at += 1 + (eight(window, 1) ^ each(b' ')).trailing_zeros() as usize / 8;
            } else {
                return Err(at);
            }
            continue;
        }
        if first == b';' {
            at += memchr::memchr2(b'\n', b'\r', &source[at..]).ok_or(at)?;
            continue;
        }
        let found =
            move |token, len: usize, number| Ok(Found { token, start: at, text: window.get(..len).ok_or(at)?, number });
        // A word or a number, unless a colon makes it a label or it goes on as something else.
        let or_label = move |token, len: usize, number| match *window.get(len).ok_or(at)? {
            next if CLASSES[usize::from(next)] & (NAME | COLON) == 0 => found(token, len, number),
            b':' => found(Token::Label, len + 1, number),
            _ => Err(at),
        };
        let name = move |token, class| {
            found(token, end_of(window, class).filter(|&len| len > 1).ok_or(at)?, Lexeme::NO_NUMBER)
        };
        return if first == b',' {
            found(Token::Comma, 1, Lexeme::NO_NUMBER)
        } else if first <= b'%' {
            match (first, leading_digits(eight(window, 1))) {
                (b'%', (0, _)) => name(Token::Local, NAME),
                (b'%', (count @ ..8, number)) => found(Token::Local, 1 + count, number),
                (b'!', (0, _)) => name(Token::MdName, MD_NAME),
                (b'!', (count @ ..8, number)) => found(Token::MdNumber, 1 + count, number),
                (b'#', (count @ 1..8, number)) => found(Token::Group, 1 + count, number),
                _ => Err(at),
            }
        } else if (first | 0x20).is_ascii_lowercase() {
            // Integers and floats in hexadecimal start like `u0x`.
            let len = end_of(window, WORD).filter(|_| window[1] != b'0').ok_or(at)?;
            or_label(Token::Word, len, Lexeme::NO_NUMBER)
        } else if first.is_ascii_digit() {
            let (count, number) = leading_digits(eight(window, 0));
            or_label(Token::Int, count, number)
        } else if first == b'@' && !window[1].is_ascii_digit() {
            name(Token::Global, NAME)
        } else {
            found(Token::punctuation(first).ok_or(at)?, 1, Lexeme::NO_NUMBER)
        };
    }
}

/// Where the bytes of a class end that follow the window's first.
#[inline(always)]
fn end_of(window: &Window, class: u8) -> Option<usize> {
    (1..WINDOW).find(|&at| CLASSES[usize::from(window[at])] & class == 0)
}

/// Eight bytes in one word, with the first at its low end.
#[inline(always)]
fn eight(window: &Window, at: usize) -> u64 {
    window[at..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes))
}

const fn each(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// How many digits eight bytes start with, and their value. A loop would end at a branch that is hard to predict.
#[inline(always)]
pub fn leading_digits(bytes: u64) -> (usize, u32) {
    let values = bytes ^ each(b'0');
    let above_nine = (values.wrapping_add(each(0x80 - 10)) | values) & each(0x80);
    let count = above_nine.trailing_zeros() / 8;
    // With zeros in front there are eight digits. Each product joins neighbours: into pairs, fours, and the whole.
    let padded = values.wrapping_shl(64 - 8 * count);
    let pairs = (padded.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (count as usize, (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
}

#[cfg(test)]
mod tests {
    use super::super::{Lexeme, Lexer};
    use super::{Found, common_token};

    #[test]
    fn a_common_token_is_the_lexers_token() {
        let pieces: Vec<&str> =
            "%|@|!|#|0|7|12|9999|a|u0x|i32|_|.|-|$|\\|:|,|=|(|\"|;|/| |    |\n|\r|\t|\0|é|abcdefghijklmno"
                .split('|')
                .collect();
        let (mut random, mut common) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..50_000 {
            let text: String = (0..30).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let next = |at| Lexer::starting_at(text.as_bytes(), at).next_lexeme();
            match common_token(text.as_bytes(), 0) {
                Ok(found) => {
                    let Lexeme { token, span, number } = next(0);
                    let expected =
                        Found { token, start: span.start as usize, text: &text.as_bytes()[span.range()], number };
                    assert_eq!(found, expected, "{text:?}");
                    common += 1;
                }
                Err(at) => assert_eq!(next(at), next(0), "{text:?}"),
            }
        }
        assert!(common > 15_000);
    }
}
