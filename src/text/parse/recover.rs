//! Finds a line to go on from after an error, so that one run reports several.

use super::{Lexer, Parser, Token};
use crate::ir::Span;

/// Past this many, errors are more often echoes of earlier ones than news.
pub(super) const MAX_ERRORS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::text) enum Line {
    /// A function, a global, a type, metadata or another thing of the top level starts here.
    Entity,
    /// A label, a debug record, an instruction or a body's closing brace.
    Statement,
    Blank,
    Other,
}

/// What a line starts with, judged by its first tokens alone.
pub(in crate::text) fn classify(line: &[u8]) -> Line {
    let mut lexer = Lexer::new(line);
    let [first, second, third] = [(); 3].map(|()| {
        let (token, span) = lexer.next().unwrap_or((Token::End, Span::new(0, 0)));
        (token, &line[span.range()])
    });
    use Token::*;
    match (first, second.0) {
        ((End, _), _) => Line::Blank,
        ((Local, _), Equal) if third.1 == b"type" => Line::Entity,
        ((Local, _), Equal) | ((Label | RBrace, _), End) | ((Record, _), LParen) => Line::Statement,
        ((Global | Comdat | MdNumber | MdName | Summary, _), Equal) => Line::Entity,
        ((Word, b"define" | b"declare"), _) | ((Word, b"attributes"), Group) => Line::Entity,
        ((Word, b"source_filename"), Equal) => Line::Entity,
        ((Word, b"target" | b"module"), Word) if matches!(second.1, b"triple" | b"datalayout" | b"asm") => Line::Entity,
        ((Word, word), _) if Parser::is_opcode(word) => Line::Statement,
        _ => Line::Other,
    }
}

impl Parser<'_> {
    pub(super) fn recover_at_top(&mut self, failed: Span) {
        self.skip_to(failed, |line| line == Line::Entity);
    }

    /// Returns whether the function goes on.
    pub(super) fn recover_in_body(&mut self, failed: Span) -> bool {
        self.skip_to(failed, |line| matches!(line, Line::Entity | Line::Statement)) == Some(Line::Statement)
    }

    /// Goes to the first wanted line that starts at the current token or after it, but never back to `failed`.
    fn skip_to(&mut self, failed: Span, wanted: impl Fn(Line) -> bool) -> Option<Line> {
        let ends_construct = matches!(self.token, Token::RBrace) || matches!(self.word(), b"define" | b"declare");
        let from = if self.span.start > failed.start { self.last_end.max(failed.end) } else { failed.end } as usize;
        let retry_here = ends_construct && self.function.is_some() && self.span.start == failed.start;
        let mut start = if retry_here { Some(failed.start as usize) } else { self.next_line(from) };
        while let Some(at) = start.filter(|_| self.errors.len() < MAX_ERRORS) {
            start = self.next_line(at);
            let line = classify(&self.source[at..start.unwrap_or(self.source.len())]);
            if wanted(line) {
                self.seek(at);
                return Some(line);
            }
        }
        self.seek(self.source.len());
        None
    }

    fn next_line(&self, from: usize) -> Option<usize> {
        memchr::memchr(b'\n', &self.source[from..]).map(|at| from + at + 1)
    }
}
