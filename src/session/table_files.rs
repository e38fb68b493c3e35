//! A table as a file: every row that matches the search, with every cell whole.

use super::tables::{self, Found};
use super::timeline::Timeline;
use crate::protocol::TableQuery;
use crate::render::analysis::At;
use serde::ser::{Serialize, Serializer};

/// The titles, and then the rows. A table that shows one function gains a last column, which names it.
fn lines(timeline: &Timeline, at: At, query: &TableQuery) -> Result<Vec<Vec<String>>, String> {
    let table = tables::table(timeline, at, query.panel).ok_or("This step has no such table.")?;
    let per_function = timeline.analysis.function_rows(at, query.panel).is_some();
    let mut titles: Vec<_> = table.columns.into_iter().map(|column| column.title).collect();
    if per_function {
        titles.push("Function".to_owned());
    }
    let mut lines = vec![titles];
    tables::scan(timeline, at, query, table.rows, |Found { function, .. }, mut cells| {
        if per_function {
            cells.resize(lines[0].len() - 1, String::new());
            cells.push(function.map(|function| timeline.document.label(function)).unwrap_or_default());
        }
        lines.push(cells);
    });
    Ok(lines)
}

pub(super) fn tsv(timeline: &Timeline, at: At, query: &TableQuery) -> Result<Vec<u8>, String> {
    let line = |cells: &Vec<String>| cells.iter().map(|cell| field(cell)).collect::<Vec<_>>().join("\t") + "\n";
    Ok(lines(timeline, at, query)?.iter().map(line).collect::<String>().into_bytes())
}

/// A cell that a spreadsheet reads as text. It takes quotes off a field, and then reads some signs as a formula's start.
fn field(cell: &str) -> String {
    let cell = cell.replace(['\t', '\n', '\r'], " ");
    let is_number = |rest: &str| rest.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    match cell.trim_start().split_at_checked(1) {
        Some(("\"", _)) => format!("\"{}\"", cell.replace('"', "\"\"")),
        Some(("+" | "-", rest)) if is_number(rest) => cell,
        Some(("=" | "+" | "-" | "@", _)) => format!("'{cell}"),
        _ => cell,
    }
}

pub(super) fn json(timeline: &Timeline, at: At, query: &TableQuery) -> Result<Vec<u8>, String> {
    let lines = lines(timeline, at, query)?;
    let records: Vec<_> = lines[1..].iter().map(|cells| Record { titles: &lines[0], cells }).collect();
    serde_json::to_vec_pretty(&records).map_err(|error| error.to_string())
}

/// A row as an object whose keys are in the order of the columns.
struct Record<'a> {
    titles: &'a [String],
    cells: &'a [String],
}

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.titles.iter().zip(self.cells))
    }
}
