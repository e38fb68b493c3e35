//! Lesson notes: comments in the source that speak up at one step of one view.
//!
//! ```text
//! ;; at sccp change @f:%x 2: The range of `%x` grows,
//! ;;   and the solver counts that.
//! ```

use crate::ir::Span;
use crate::protocol::{Text, View};
use crate::render::compose::with_code;

const OPENER: &str = ";; at ";

pub(crate) struct Note {
    pub anchor: String,
    pub text: Text,
    pub span: Span,
}

/// The notes on `view`, in source order.
pub(crate) fn find(source: &[u8], view: View) -> impl Iterator<Item = Note> {
    memchr::memmem::find_iter(source, OPENER).filter_map(move |start| {
        let indentation = source[..start].iter().rev().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
        if source[..start - indentation].last().is_some_and(|&byte| byte != b'\n') {
            return None;
        }
        let mut lines = source[start..].split(|&byte| byte == b'\n').map_while(|line| str::from_utf8(line).ok());
        let first = lines.next()?.trim_end();
        let (anchor, words) = first[OPENER.len()..].strip_prefix(view.name())?.strip_prefix(' ')?.split_once(": ")?;
        let rest = lines.map_while(|line| line.trim().strip_prefix(";; ").filter(|rest| !rest.starts_with("at ")));
        let words = std::iter::once(words).chain(rest).map(str::trim).collect::<Vec<_>>().join(" ");
        let span = Span::new(start, start + first.len());
        Some(Note { anchor: anchor.to_owned(), text: with_code(&words), span })
    })
}
