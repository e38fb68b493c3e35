//! The tokens that the parser reads. Those of a large text are made ahead of it, on a second thread.

use std::sync::mpsc::Receiver;

use super::lex::{Lexeme, Lexer};
use super::token::Token;
use crate::parallel;

/// Tokens cross between threads this many at a time, so that waking one costs little.
const BATCH: usize = 8192;
const BYTES_PER_LINE: usize = 40;

pub(super) struct Stream<'s> {
    batch: std::vec::IntoIter<Lexeme>,
    batches: Option<Receiver<Vec<Lexeme>>>,
    /// Takes over when there are no batches.
    lexer: Lexer<'s>,
}

impl<'s> Stream<'s> {
    pub(super) fn with<R>(source: &'s [u8], read: impl FnOnce(Self) -> R) -> R {
        let stream = |batches| Stream { batch: Default::default(), batches, lexer: Lexer::new(source) };
        if !parallel::pays(source.len() / BYTES_PER_LINE) {
            return read(stream(None));
        }
        let mut lexer = Lexer::new(source);
        // Past the end of the text every token is `End`.
        let batches = std::iter::repeat_with(move || (0..BATCH).map(|_| lexer.next_lexeme()).collect());
        parallel::ahead(batches, |batches| read(stream(batches)))
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Lexeme {
        if cfg!(target_family = "wasm") {
            return self.lexer.next_lexeme();
        }
        self.batch.next().unwrap_or_else(|| self.next_unbatched())
    }

    #[inline(never)]
    fn next_unbatched(&mut self) -> Lexeme {
        let Some(batches) = &self.batches else { return self.lexer.next_lexeme() };
        self.batch = batches.recv().expect("the lexer's thread runs while it is listened to").into_iter();
        self.next()
    }

    /// Goes on from the first token at or after `offset`, without the second thread.
    pub(super) fn seek(&mut self, offset: usize) {
        (self.batch, self.batches) = Default::default();
        self.lexer.seek(offset);
    }

    /// The first token at or after `offset`.
    pub(super) fn token_at(&self, offset: usize) -> Token {
        let mut lexer = self.lexer.clone();
        lexer.seek(offset);
        lexer.next().map_or(Token::End, |(token, _)| token)
    }
}
