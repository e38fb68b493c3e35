//! A disassembly, cut into lines that can be compared whatever numbers the printer has given out.
//!
//! Each line becomes a shape, with a gap for each local value and each metadata node that it names, and those links.
//! Attribute groups are written out in place. Going by the text means that all that the printer knows is compared.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

/// Numbers texts, for both files at once.
#[derive(Default)]
pub struct Texts(FxHashMap<Box<[u8]>, u32>);

impl Texts {
    pub fn number(&mut self, text: &[u8]) -> u32 {
        if let Some(&number) = self.0.get(text) {
            return number;
        }
        let number = self.0.len() as u32;
        self.0.insert(text.into(), number);
        number
    }
}

/// The place of a [`Line`] in its listing.
pub type LineId = usize;

/// What is in a gap of a shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// The line that defines the value or block, and which of the arguments if that is the function's header.
    Local { line: LineId, position: u32 },
    /// The word before it, such as `scope:`, and the node's line.
    Node { label: u32, line: LineId },
}

/// A line of the text, with any that continue it.
pub struct Line {
    pub bytes: Range<usize>,
    pub shape: u32,
    /// What a changed line has in common with what it was: an opcode, or a kind of node.
    pub head: u32,
    /// The names that it gives to locals.
    pub names: u32,
    pub links: Vec<Link>,
    pub is_distinct: bool,
}

/// A line that the other file is searched for by name, such as a global, with its body if it is a function.
pub struct Definition {
    pub name: u32,
    pub lines: Range<LineId>,
}

pub struct Listing<'a> {
    text: &'a [u8],
    pub lines: Vec<Line>,
    pub definitions: Vec<Definition>,
    groups: FxHashMap<&'a [u8], &'a [u8]>,
}

/// Words, names with their sigils, quoted strings, and single bytes of anything else.
fn tokens(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let start = usize::from(matches!(rest.first()?, b'%' | b'@' | b'!' | b'#'));
        let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-$._\\".contains(byte);
        let quote = start + usize::from(rest.starts_with(b"$\""));
        let length = match rest.get(quote) {
            Some(b'"') => memchr::memchr(b'"', &rest[quote + 1..]).map_or(rest.len(), |end| quote + end + 2),
            _ => start + rest[start..].iter().take_while(is_word).count(),
        };
        rest.split_off(..length.max(1))
    })
}

fn is_numbered(token: &[u8], sigil: u8) -> bool {
    matches!(token, [first, digits @ ..] if *first == sigil && !digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
}

fn is_label(line: &[u8]) -> bool {
    tokens(line).nth(1) == Some(b":")
}

/// Each line that says something, without its comment, and joined with the lines that continue it.
fn logical_lines(text: &[u8]) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::<Range<usize>>::new(), 0);
    for line in text.split(|&byte| byte == b'\n') {
        let has_comment = line.contains(&b';');
        let length =
            if has_comment { tokens(line).take_while(|&it| it != b";").map(<[u8]>::len).sum() } else { line.len() };
        let said = line[..length].trim_ascii_end();
        let continues = said.starts_with(b"    ") && !said.starts_with(b"    #") || said.starts_with(b"  ]");
        match lines.last_mut() {
            Some(last) if continues => last.end = start + said.len(),
            _ if said.is_empty() || said == b"}" => {}
            _ => lines.push(start..start + said.len()),
        }
        start += line.len() + 1;
    }
    lines
}

/// What names mean while the lines are taken apart.
#[derive(Default)]
struct Names<'a> {
    types: FxHashSet<&'a [u8]>,
    nodes: FxHashMap<&'a [u8], LineId>,
    /// Of the current function, without their `%`.
    locals: FxHashMap<&'a [u8], Link>,
}

impl<'a> Listing<'a> {
    pub fn new(text: &'a [u8], texts: &mut Texts) -> Self {
        let mut listing = Listing { text, lines: Vec::new(), definitions: Vec::new(), groups: FxHashMap::default() };
        let (mut names, mut ranges) = (Names::default(), Vec::new());
        for range in logical_lines(text) {
            let line = &text[range.clone()];
            let first = tokens(line).next().unwrap_or_default();
            if let Some(group) = line.strip_prefix(b"attributes ") {
                let number = tokens(group).next().unwrap_or_default();
                listing.groups.insert(number, group[number.len()..].strip_prefix(b" = ").unwrap_or_default());
                continue;
            } else if is_numbered(first, b'!') {
                names.nodes.insert(first, ranges.len());
            } else if first.starts_with(b"%") {
                names.types.insert(first);
            }
            ranges.push(range);
        }
        let is_in_body = |range: &Range<usize>| text[range.start] == b' ' || is_label(&text[range.clone()]);
        for definition in ranges.chunk_by(|_, next| is_in_body(next)) {
            listing.add(definition, &mut names, texts);
        }
        listing
    }

    fn add(&mut self, ranges: &[Range<usize>], names: &mut Names<'a>, texts: &mut Texts) {
        let (text, start) = (self.text, self.lines.len());
        let header = &text[ranges[0].clone()];
        let is_function = header.starts_with(b"define ");
        names.locals = FxHashMap::default();
        let mut given = vec![Vec::new(); ranges.len()];
        for (index, range) in ranges.iter().enumerate().filter(|_| is_function) {
            let line = text[range.clone()].trim_ascii_start();
            let is_local = |token: &&[u8]| token.starts_with(b"%") && !names.types.contains(token);
            let defined: Vec<&[u8]> = match index {
                0 => tokens(line).filter(is_local).map(|token| &token[1..]).collect(),
                _ if is_label(line) => tokens(line).take(1).collect(),
                _ => tokens(line).take(1).filter(is_local).map(|token| &token[1..]).collect(),
            };
            for (position, name) in (0..).zip(defined) {
                names.locals.insert(name, Link::Local { line: start + index, position });
                if !name.iter().all(u8::is_ascii_digit) {
                    given[index].extend([name, b","].concat());
                }
            }
        }
        for (range, given) in ranges.iter().zip(given) {
            let line = self.take_apart(range.clone(), is_function.then_some(start), names, texts);
            self.lines.push(Line { names: texts.number(&given), ..line });
        }
        let name = match tokens(header).next().unwrap_or_default() {
            b"define" | b"declare" => tokens(header).find(|token| token.starts_with(b"@")).unwrap_or_default(),
            b"target" => &header[..header.iter().position(|&byte| byte == b'=').unwrap_or(0)],
            first if is_numbered(first, b'!') => return,
            first => first,
        };
        self.definitions.push(Definition { name: texts.number(name), lines: start..self.lines.len() });
    }

    /// `header` is the first line of the function that the line is in.
    fn take_apart(&self, bytes: Range<usize>, header: Option<LineId>, names: &Names, texts: &mut Texts) -> Line {
        let text = self.text[bytes.clone()].trim_ascii_start();
        let (mut shape, mut links, mut label, mut head) = (Vec::new(), Vec::new(), &[][..], None);
        let is_label = header.is_some() && is_label(text);
        for (index, token) in tokens(text).enumerate() {
            if let Some(&line) = names.nodes.get(token) {
                shape.push(b'!');
                links.extend((index > 0).then(|| Link::Node { label: texts.number(label), line }));
            } else if let Some(line) = header.filter(|_| token.starts_with(b"%") && !names.types.contains(token)) {
                shape.push(b'%');
                // Only the entry block can go without a line.
                links.push(names.locals.get(&token[1..]).copied().unwrap_or(Link::Local { line, position: u32::MAX }));
            } else if !is_label {
                shape.extend_from_slice(self.groups.get(token).unwrap_or(&token));
                if token.len() > 1 && !matches!(token, b"distinct" | b"tail") {
                    (head, label) = (head.or(Some(token)), token);
                }
            }
        }
        let is_distinct = shape.starts_with(b"! = distinct ");
        let head =
            texts.number(head.filter(|head| !shape.starts_with(b"! = ") || head.starts_with(b"!DI")).unwrap_or(b""));
        Line { bytes, shape: texts.number(&shape), head, names: 0, links, is_distinct }
    }

    /// The line that has this byte of the text.
    pub fn line_at(&self, offset: usize) -> Option<LineId> {
        let line = self.lines.partition_point(|line| line.bytes.start <= offset).checked_sub(1)?;
        self.lines[line].bytes.contains(&offset).then_some(line)
    }

    /// A line for people, on one line and with its attributes in place.
    pub fn shown(&self, line: LineId) -> String {
        let mut shown = Vec::new();
        for token in tokens(self.text[self.lines[line].bytes.clone()].trim_ascii_start()) {
            match token {
                b"\n" | b" " if shown.ends_with(b" ") => {}
                b"\n" => shown.push(b' '),
                _ => shown.extend_from_slice(self.groups.get(token).unwrap_or(&token)),
            }
        }
        String::from_utf8_lossy(&shown).into_owned()
    }
}
