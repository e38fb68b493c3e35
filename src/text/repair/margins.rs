//! What a page, a mail or a terminal puts around IR: quote marks and line numbers beside it, and prose or a prompt above
//! and below it.

use std::ops::Range;

use memchr::memmem;

use super::lines;
use crate::text::parse::{Line, classify};

/// The `>` at the start of each line, if some of them quote IR.
pub(super) fn quote_marks(text: &[u8]) -> Vec<Range<usize>> {
    let (mut marks, mut quote_ir) = (Vec::new(), false);
    for (start, line) in lines(text) {
        let indentation = line.len() - line.trim_ascii_start().len();
        if line.get(indentation) == Some(&b'>') {
            let end = line.iter().take_while(|byte| b"> \t".contains(byte)).count();
            let rest = &line[end..];
            quote_ir =
                quote_ir || classify(&rest[Numbered::of(0, rest).map_or(0, |it| it.margin.end)..]) == Line::Entity;
            marks.push(start + indentation..start + end);
        }
    }
    if quote_ir { marks } else { Vec::new() }
}

/// A line that starts with a number, as from `cat -n`, `grep -n`, `bat` or FileCheck.
struct Numbered<'t> {
    number: u64,
    /// The number and the sign after it.
    margin: Range<usize>,
    has_sign: bool,
    rest: &'t [u8],
}

impl<'t> Numbered<'t> {
    fn of(start: usize, line: &'t [u8]) -> Option<Self> {
        let from_number = line.trim_ascii_start();
        let (digits, after) = from_number.split_at(from_number.iter().take_while(|it| it.is_ascii_digit()).count());
        let number = str::from_utf8(digits).ok()?.parse().ok()?;
        let mut signs = [":", ".", "|", "│"].into_iter();
        let after_sign = signs.find_map(|sign| after.trim_ascii_start().strip_prefix(sign.as_bytes()));
        let rest = after_sign.unwrap_or(after);
        let margin = start + line.len() - from_number.len()..start + line.len() - rest.len();
        Some(Numbered { number, margin, has_sign: after_sign.is_some(), rest })
    }
}

/// The numbers beside the lines, or on lines of their own between them. They count up, which labels such as `2:` do too,
/// so a number with a sign is one only if some stand before a definition.
pub(super) fn line_numbers(text: &[u8]) -> Vec<Range<usize>> {
    let mut all: Vec<_> = lines(text).filter_map(|(start, line)| Numbered::of(start, line)).collect();
    let before_entity = |line: &Numbered| classify(line.rest) == Line::Entity;
    if !all.iter().any(before_entity) {
        all.retain(|line| !line.has_sign && line.rest.trim_ascii().is_empty());
    }
    let counts_on =
        |index: usize| all.get(index + 1).is_some_and(|next| next.number.wrapping_sub(all[index].number) == 1);
    let is_margin =
        |&index: &usize| counts_on(index) || (index > 0 && counts_on(index - 1)) || before_entity(&all[index]);
    (0..all.len()).filter(is_margin).map(|index| all[index].margin.clone()).collect()
}

/// The text without the prose or the prompts before its first definition and after its last.
pub(super) fn without_prose(text: &[u8]) -> Range<usize> {
    let mut kept = 0..text.len();
    let Some((first, _)) = lines(text).find(|(_, line)| classify(line) == Line::Entity) else { return kept };
    if is_prose(&text[..first]) {
        kept.start = first;
    }
    let ends_ir = |line: &[u8]| classify(line) == Line::Entity || line.trim_ascii_start().starts_with(b"}");
    let from_end = || text.split_inclusive(|&byte| byte == b'\n').rev();
    if let Some(last) = from_end().find(|line| ends_ir(line)) {
        let end = text.len() - from_end().take_while(|line| !ends_ir(line)).map(<[u8]>::len).sum::<usize>();
        let after = &text[end..];
        // A definition may go on over several lines, unless it is closed or what follows is set apart.
        let last = last.trim_ascii();
        let is_closed = matches!(last, [.., b'}'] | [b'!', .., b')']);
        let next = lines(after).next().map_or(&[][..], |(_, line)| line.trim_ascii());
        let is_apart = next.first().is_none_or(u8::is_ascii_uppercase) || is_prompt(next);
        if (is_closed || is_apart) && !last.ends_with(b"{") && is_prose(after) {
            kept.end = end;
        }
    }
    kept
}

/// IR with a typing error must stay an error, so one line that may be IR is enough to say no.
fn is_prose(text: &[u8]) -> bool {
    let mut has_prose = false;
    for line in lines(text).map(|(_, line)| line.trim_ascii()).filter(|line| classify(line) != Line::Blank) {
        if is_prompt(line) {
            has_prose = true;
        } else if may_be_ir(line) {
            return false;
        } else if line[0].is_ascii_uppercase() || line.ends_with(b":") || words(line).count() > 1 {
            has_prose = true;
        }
    }
    has_prose
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// `$`, `me@host:~$`, `[me@host ir]$`, `host ir %`, `PS C:\ir>` and their like, with or without a command.
fn is_prompt(line: &[u8]) -> bool {
    let ends_prompt = |word: &[u8]| {
        let is_windows = word.ends_with(b">") && word.contains(&b'\\');
        word.ends_with(b"$")
            || matches!(word, [_, .., b'#'])
            || ["%", "❯", "➜"].iter().any(|it| word == it.as_bytes())
            || is_windows
    };
    !matches!(line, [b'%' | b'@' | b'!', b'!'..=b'~', ..]) && words(line).take(3).any(ends_prompt)
}

fn may_be_ir(line: &[u8]) -> bool {
    let is_type = |word: &[u8]| match word {
        b"void" | b"ptr" | b"float" | b"double" | b"half" | b"label" | [b'%', ..] | [.., b'*' | b'>' | b']' | b'}'] => {
            true
        }
        _ => word.len() > 1 && word[0] == b'i' && word[1..].iter().all(u8::is_ascii_digit),
    };
    let is_typed_name = |(before, word): (&[u8], &[u8])| is_type(before) && matches!(word, [b'@' | b'%', ..]);
    let starts_with_name = matches!(line, [b'%' | b'@' | b'!' | b'$' | b'^', ..]);
    let is_instruction = classify(line) == Line::Statement && words(line).any(is_type);
    (starts_with_name && (line.contains(&b'=') || words(line).any(is_type) || line.contains(&b'{')))
        || is_instruction
        || ["uselistorder", "attributes", "target ", "source_filename"]
            .iter()
            .any(|word| line.starts_with(word.as_bytes()))
        || [&b"= \""[..], b"= {"].iter().any(|mark| memmem::find(line, mark).is_some())
        || (!line[0].is_ascii_uppercase() && words(line).zip(words(line).skip(1)).any(is_typed_name))
}
