//! Reads `table.txt`, which `tools/intrinsics.py` generates from an installed LLVM.
//!
//! The file has five sections, with a blank line between them:
//!
//! 1. The names without `llvm.`, sorted, one on a line. The first character, counted from `!`, is how many bytes
//!    the name shares with the one before.
//! 2. For each name, its signature: `+` for the next one not yet used, or how far before the last such it is.
//! 3. The same for its attributes.
//! 4. The signatures, one on a line; see [`super::signature`].
//! 5. The attributes, one list on a line: those of the function, then after each comma a position (0 is the return
//!    value) and its attributes. A payload follows `=`.

use std::sync::LazyLock;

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

pub(super) static TABLE: LazyLock<Table> = LazyLock::new(|| Table::read(include_str!("table.txt")));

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
    fn read(text: &'static str) -> Self {
        let mut sections = text.split("\n\n");
        let mut section = || sections.next().expect("the table has five sections");
        let (lines, columns) = (section(), column(section()).zip(column(section())));
        let (mut names, mut rows, mut previous) = (String::new(), Vec::new(), 0);
        for (line, (signature, attributes)) in lines.lines().zip(columns) {
            let start = names.len();
            names.extend_from_within(previous..previous + usize::from(line.as_bytes()[0] - b'!'));
            names.push_str(&line[1..]);
            rows.push(Row { name: (start as u32, names.len() as u32), signature, attributes });
            previous = start;
        }
        Self { names, rows, signatures: section().lines().collect(), attributes: section().lines().collect() }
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
