//! Reads `table.txt`, which `tools/intrinsics.py` generates from the library of each release.
//!
//! The file has seven sections, with a blank line between them:
//!
//! 1. The names without `llvm.`, sorted, one on a line. The first character, counted from `!`, is how many bytes
//!    the name shares with the one before. An intrinsic that has changed has a row for each of its forms.
//! 2. For each name, its signature: `+` for the next one not yet used, or how far before the last such it is.
//! 3. The same for its attributes.
//! 4. The same for its releases.
//! 5. The signatures, one on a line; see [`super::signature`].
//! 6. The attributes, one list on a line: those of the function, then after each comma a position (0 is the return
//!    value) and its attributes. A payload follows `=`.
//! 7. The releases, one list of major versions on a line.

use std::sync::OnceLock;

use crate::ir::Dialect;

/// The rows of one release.
pub(super) struct Table {
    /// Every name, end to end.
    names: String,
    rows: Vec<Row>,
    signatures: Vec<&'static str>,
    attributes: Vec<&'static str>,
}

struct Row {
    name: (u32, u32),
    signature: u16,
    attributes: u16,
}

fn column(section: &str) -> impl Iterator<Item = u16> {
    let mut used = 0;
    section.as_bytes().split(|&byte| byte == b' ').map(move |word| {
        if word == b"+" {
            used += 1;
            return used - 1;
        }
        used - 1 - word.iter().fold(0, |back, digit| back * 10 + u16::from(digit - b'0'))
    })
}

impl Table {
    pub fn of(dialect: Dialect) -> &'static Table {
        static TABLES: [OnceLock<Table>; Dialect::ALL.len()] = [const { OnceLock::new() }; Dialect::ALL.len()];
        let dialect = dialect.max(Dialect::CURRENT[0]);
        TABLES[dialect as usize].get_or_init(|| Table::read(include_str!("table.txt"), dialect.major()))
    }

    fn read(text: &'static str, major: u32) -> Self {
        let mut rest = text;
        let mut section = || {
            let end = memchr::memmem::find(rest.as_bytes(), b"\n\n").unwrap_or(rest.len());
            let section = &rest[..end];
            rest = &rest[rest.len().min(end + 2)..];
            section
        };
        let (lines, columns) = (section(), column(section()).zip(column(section())).zip(column(section())));
        let (signatures, attributes) = (section().lines().collect(), section().lines().collect());
        let has_release = |list: &str| list.split(' ').any(|release| release.parse() == Ok(major));
        let is_wanted: Vec<bool> = section().lines().map(has_release).collect();
        let (mut names, mut rows, mut previous) = (Vec::new(), Vec::new(), 0);
        for (line, ((signature, attributes), releases)) in lines.as_bytes().split(|&byte| byte == b'\n').zip(columns) {
            let start = names.len();
            names.extend_from_within(previous..previous + usize::from(line[0] - b'!'));
            names.extend_from_slice(&line[1..]);
            if is_wanted[usize::from(releases)] {
                rows.push(Row { name: (start as u32, names.len() as u32), signature, attributes });
            }
            previous = start;
        }
        Self { names: String::from_utf8(names).expect("the names are ASCII"), rows, signatures, attributes }
    }

    fn name_of(&self, row: &Row) -> &str {
        &self.names[row.name.0 as usize..row.name.1 as usize]
    }

    pub fn name(&self, row: usize) -> &str {
        self.name_of(&self.rows[row])
    }

    pub fn signature(&self, row: usize) -> &'static str {
        self.signatures[usize::from(self.rows[row].signature)]
    }

    pub fn attributes(&self, row: usize) -> &'static str {
        self.attributes[usize::from(self.rows[row].attributes)]
    }

    /// The first row whose name starts with `prefix`.
    pub fn first_with(&self, prefix: &[u8]) -> Option<usize> {
        let row = self.rows.partition_point(|row| self.name_of(row).as_bytes() < prefix);
        self.name_of(self.rows.get(row)?).as_bytes().starts_with(prefix).then_some(row)
    }
}
