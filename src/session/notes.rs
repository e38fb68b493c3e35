//! Lesson notes: comments in the source that speak up at one step of one view, or ask about it beforehand.
//!
//! ```text
//! ;; ask sccp change @f:%x 2: What becomes of `%x`?
//! ;; at sccp change @f:%x 2: The range of `%x` grows,
//! ;;   and the solver counts that.
//! ```

use crate::ir::Span;
use crate::protocol::{Text, View};
use crate::render::compose::with_code;

pub(crate) struct Note {
    /// The view, or the word that stands in its place and names none.
    pub view: Result<View, String>,
    pub is_question: bool,
    pub anchor: String,
    pub text: Text,
    pub span: Span,
}

/// Whether a line starts a question or another note, and the rest of it.
fn opened(line: &str) -> Option<(bool, &str)> {
    let question = line.strip_prefix(";; ask ").map(|rest| (true, rest));
    question.or_else(|| Some((false, line.strip_prefix(";; at ")?)))
}

/// All notes, in source order.
pub(crate) fn find(source: &[u8]) -> impl Iterator<Item = Note> {
    memchr::memmem::find_iter(source, ";; a").filter_map(move |start| {
        let indentation = source[..start].iter().rev().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
        if source[..start - indentation].last().is_some_and(|&byte| byte != b'\n') {
            return None;
        }
        let mut lines = source[start..].split(|&byte| byte == b'\n').map_while(|line| str::from_utf8(line).ok());
        let first = lines.next()?.trim_end();
        let (is_question, rest) = opened(first)?;
        let (place, words) = rest.split_once(": ")?;
        let (view, anchor) = place.split_once(' ')?;
        let rest = lines.map(str::trim).map_while(|line| line.strip_prefix(";; ").filter(|_| opened(line).is_none()));
        let words = std::iter::once(words).chain(rest).map(str::trim).collect::<Vec<_>>().join(" ");
        Some(Note {
            view: View::from_name(view).ok_or_else(|| view.to_owned()),
            is_question,
            anchor: anchor.to_owned(),
            text: with_code(&words),
            span: Span::new(start, start + first.len()),
        })
    })
}

/// The view of the first note.
pub(crate) fn view(source: &[u8]) -> Option<View> {
    find(source).find_map(|note| note.view.ok())
}
