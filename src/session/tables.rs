//! Windows on tables, with search.

use super::frame::function_entry;
use super::timeline::Timeline;
use crate::protocol::*;
use crate::render::analysis::At;

/// The most rows in one answer.
const MAX_WINDOW: u32 = 2000;

/// The matches of the last search, so that scrolling through them does not search again.
#[derive(Default)]
pub(super) struct Search {
    query: Option<(At, PanelId, String)>,
    matches: Vec<u32>,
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
            Some((_, lengths)) => lengths.iter().find(|(id, _)| *id == panel).map_or(0, |&(_, len)| len),
            None => table(timeline, at, panel).map_or(0, |table| table.rows),
        };
        let row = |index| timeline.analysis.row(at, panel, index);
        let count = count.min(MAX_WINDOW) as usize;
        let needle = search.trim().to_lowercase();
        if needle.is_empty() {
            return Rows { total: len, start, rows: (start..len).take(count).map(row).collect() };
        }
        let query = Some((at, panel, needle.clone()));
        if self.query != query {
            let holds = |cell: &Text| cell.to_string().to_lowercase().contains(&needle);
            (self.query, self.matches) =
                (query, (0..len).filter(|&index| row(index).cells.iter().any(holds)).collect());
        }
        let window = self.matches.iter().copied().skip(start as usize).take(count);
        Rows { total: self.matches.len() as u32, start, rows: window.map(row).collect() }
    }
}

pub(super) fn functions(timeline: &Timeline, search: &str, start: u32, count: u32) -> Response {
    let document = timeline.document;
    let needle = search.trim().to_lowercase();
    let holds = |name: String| name.to_lowercase().contains(&needle);
    let mut matches = document.functions().to_vec();
    if !needle.is_empty() {
        matches.retain(|&function| holds(document.label(function)) || document.demangled(function).is_some_and(holds));
    }
    let window = matches.iter().skip(start as usize).take(count.min(MAX_WINDOW) as usize);
    let entries = window.map(|&function| function_entry(timeline, function)).collect();
    Response::Functions { total: matches.len() as u32, entries }
}
