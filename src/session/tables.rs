//! Windows on tables, with search.

use super::frame::function_entry;
use super::timeline::Timeline;
use crate::document::clip;
use crate::ir::Global;
use crate::protocol::*;
use crate::render::analysis::At;
use crate::render::compose::text;
use crate::sort::SharedSort;
use std::ops::Range;

/// The most rows in one answer.
const MAX_WINDOW: u32 = 2000;

/// A row that matches.
#[derive(Clone, Copy)]
pub(super) struct Found {
    /// Whose row it is, in a table that shows one function.
    pub function: Option<Global>,
    pub index: u32,
}

/// A line of a search's result.
#[derive(Clone, Copy)]
enum Line {
    Row(Found),
    /// Stands above the rows of a function that is not the one shown.
    Heading(Global),
}

/// The matches of the last search, so that scrolling through them does not search again.
#[derive(Default)]
pub(super) struct Search {
    query: Option<(At, TableQuery)>,
    matches: Vec<Line>,
    /// The tables of the last frame and their lengths, which its rows are asked for next.
    lengths: Option<(At, Vec<(PanelId, u32)>)>,
}

/// A table's shape at a step, if the view shows it then.
pub(super) fn table(timeline: &Timeline, at: At, id: PanelId) -> Option<Table> {
    timeline.analysis.panels(at).into_iter().find(|panel| panel.id == id).and_then(|panel| match panel.body {
        Body::Table(table) => Some(table),
        _ => None,
    })
}

/// Where the row of a function is to be had.
fn within(at: At, function: Option<Global>) -> At {
    if function.is_some() { At { function, on_screen: at.function, ..at } } else { at }
}

/// Gives each row that matches, with its whole cells. Of a table that has `len` rows for one function, it goes through
/// those of every function that is traced.
pub(super) fn scan(
    timeline: &Timeline,
    at: At,
    query: &TableQuery,
    len: u32,
    mut take: impl FnMut(Found, Vec<String>),
) {
    let Timeline { document, analysis, options, .. } = timeline;
    let needle = query.search.trim().to_lowercase();
    let mut scan_rows = |function, rows: Range<u32>| {
        for index in rows {
            let row = clip::whole(|| analysis.row(within(at, function), query.panel, index));
            let cells: Vec<_> = row.cells.iter().map(Text::to_string).collect();
            if needle.is_empty() || cells.iter().any(|cell| cell.to_lowercase().contains(&needle)) {
                take(Found { function, index }, cells);
            }
        }
    };
    let Some(own) = analysis.function_rows(at, query.panel) else { return scan_rows(None, 0..len) };
    scan_rows(None, 0..own.start);
    let only = options.function.as_deref().and_then(|name| document.function_named(name));
    for function in document.functions().iter().copied().map(Some) {
        if only.is_none() || function == only || function == at.function {
            scan_rows(function, analysis.function_rows(within(at, function), query.panel).unwrap_or_default());
        }
    }
}

/// The matches in what is shown, and then those in other functions.
fn matches(timeline: &Timeline, at: At, query: &TableQuery, len: u32) -> Vec<Line> {
    let (mut here, mut elsewhere, mut last) = (Vec::new(), Vec::new(), None);
    scan(timeline, at, query, len, |found, _| match found.function.filter(|&function| Some(function) != at.function) {
        None => here.push(Line::Row(found)),
        Some(function) => {
            if last.replace(function) != Some(function) {
                elsewhere.push(Line::Heading(function));
            }
            elsewhere.push(Line::Row(found));
        }
    });
    here.append(&mut elsewhere);
    here
}

impl Search {
    pub(super) fn note_lengths(&mut self, at: At, panels: &[Panel]) {
        let length =
            |panel: &Panel| if let Body::Table(table) = &panel.body { Some((panel.id, table.rows)) } else { None };
        self.lengths = Some((at, panels.iter().filter_map(length).collect()));
    }

    pub(super) fn rows(
        &mut self,
        timeline: &Timeline,
        at: At,
        panel: PanelId,
        search: &str,
        start: u32,
        count: u32,
    ) -> Rows {
        let len = match self.lengths.as_ref().filter(|(known, _)| *known == at) {
            Some((_, lengths)) => lengths.iter().find(|(id, _)| *id == panel).map(|&(_, len)| len),
            None => table(timeline, at, panel).map(|table| table.rows),
        };
        let Some(len) = len else { return Rows { start, ..Rows::default() } };
        let count = count.min(MAX_WINDOW) as usize;
        if search.trim().is_empty() {
            let rows = (start..len).take(count).map(|index| timeline.analysis.row(at, panel, index));
            return Rows { total: len, start, rows: rows.collect() };
        }
        let query = (at, TableQuery { panel, search: search.to_owned() });
        if self.query.as_ref() != Some(&query) {
            self.matches = matches(timeline, at, &query.1, len);
            self.query = Some(query);
        }
        let row = |&line: &Line| match line {
            Line::Row(Found { function, index }) => timeline.analysis.row(within(at, function), panel, index),
            Line::Heading(function) => Row::new([text!["In ", timeline.document.name(function)]]).tone(Tone::Heading),
        };
        let rows = self.matches.iter().skip(start as usize).take(count).map(row).collect();
        Rows { total: self.matches.len() as u32, start, rows }
    }
}

/// How well a name matches a search, the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    ButForCase,
    Start,
    Part,
}

fn fit(name: &str, search: &str) -> Option<Fit> {
    // A demangled name is meant without its parameters too.
    let bare = name.split('(').next().unwrap_or(name);
    let (lower, needle) = (name.to_lowercase(), search.to_lowercase());
    if name == search || bare == search {
        Some(Fit::Exact)
    } else if lower == needle || bare.to_lowercase() == needle {
        Some(Fit::ButForCase)
    } else {
        lower.find(&needle).map(|start| if start == 0 { Fit::Start } else { Fit::Part })
    }
}

pub(super) fn functions(timeline: &Timeline, search: &str, start: u32, count: u32) -> Response {
    let document = timeline.document;
    let search = search.trim().trim_start_matches('@').trim_matches('"');
    let best_fit = |function| {
        if search.is_empty() {
            return Some(Fit::Part);
        }
        let names = [Some(document.function_name(function)), document.demangled(function)];
        names.into_iter().flatten().filter_map(|name| fit(name.trim_matches('"'), search)).min()
    };
    let mut matches: Vec<_> =
        document.functions().iter().filter_map(|&function| Some((best_fit(function)?, function))).collect();
    matches.shared_sort_by(|first, second| first.0.cmp(&second.0));
    let window = matches.iter().skip(start as usize).take(count.min(MAX_WINDOW) as usize);
    let entries = window.map(|&(_, function)| function_entry(timeline, function)).collect();
    Response::Functions { total: matches.len() as u32, entries }
}
