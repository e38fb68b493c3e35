//! Inputs that hold IR among other things: the log of `-print-after-all`, and Markdown with code blocks.

use memchr::memmem;

use super::{line_around, lines};
use crate::ir::{Diagnostic, Span};
use crate::text::Dump;
use crate::text::parse::{Line, classify};

/// The sections of a pass log that have anything in them. There are none if there is no banner.
pub fn dumps(text: &[u8]) -> Vec<Dump> {
    let mut banners = Vec::new();
    let mut from = 0;
    while let Some(found) = memmem::find(&text[from..], b"*** IR ").map(|at| from + at) {
        let line = line_around(text, found);
        from = line.end;
        if text[line.start..found].iter().all(|byte| b" \t;#".contains(byte)) {
            let title = String::from_utf8_lossy(&text[found..line.end]);
            let title = title.trim_matches(['*', ':', ' ', '\r']);
            banners.push((title.strip_prefix("IR Dump ").unwrap_or(title).to_owned(), line));
        }
    }
    let ends = banners.iter().skip(1).map(|(_, line)| line.start).chain([text.len()]);
    let sections = banners.iter().zip(ends).map(|((title, line), end)| Dump {
        title: title.clone(),
        span: Span::new(line.end, end),
        is_chosen: false,
    });
    sections.filter(|dump| lines(&text[dump.span.range()]).any(|(_, line)| classify(line) != Line::Blank)).collect()
}

/// The code blocks of Markdown that hold IR, or else its first block. The last need not be closed.
pub(in crate::text) fn fenced_blocks(text: &[u8]) -> Vec<Dump> {
    let mut blocks = Vec::new();
    let mut open: Option<Dump> = None;
    for (number, (start, line)) in (1..).zip(lines(text)) {
        let line_text = line.trim_ascii_start();
        if !line_text.starts_with(b"```") && !line_text.starts_with(b"~~~") {
            continue;
        }
        match open.take() {
            Some(block) => blocks.push(Dump { span: Span::new(block.span.start as usize, start), ..block }),
            None => {
                open = Some(Dump {
                    title: format!("Code block on line {number}"),
                    span: Span::new(start + line.len(), text.len()),
                    is_chosen: false,
                })
            }
        }
    }
    blocks.extend(open);
    let holds_ir = |block: &Dump| lines(&text[block.span.range()]).any(|(_, line)| classify(line) == Line::Entity);
    if blocks.iter().any(holds_ir) {
        blocks.retain(holds_ir);
    } else {
        blocks.truncate(1);
    }
    blocks
}

/// The number of the dump that holds the module as IPSCCP first meets it: the one before that pass, or the whole module
/// after the pass before.
pub(in crate::text) fn before_ipsccp(text: &[u8], sections: &[Dump]) -> Option<usize> {
    let index = sections.iter().position(|dump| dump.pass() == "IPSCCPPass")?;
    let index = if sections[index].title.starts_with("Before") { index } else { index.checked_sub(1)? };
    text[sections[index].span.range()].trim_ascii_start().starts_with(b"; ModuleID").then_some(index + 1)
}

/// The index of the section to read: the only one, or the `wanted` one, counted from 1.
pub(in crate::text) fn choose(sections: &[Dump], wanted: Option<usize>) -> Result<usize, Diagnostic> {
    let count = sections.len();
    let message = match wanted.or((count == 1).then_some(1)) {
        Some(number @ 1..) if number <= count => return Ok(number - 1),
        Some(number) => format!("there is no dump {number}: the input has {count}"),
        None => format!("the input holds {count} dumps; choose one"),
    };
    let start = sections.first().map_or(0, |first| first.span.start);
    Err(Diagnostic::error(Span { start, end: start }, message))
}
