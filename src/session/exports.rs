//! The files and links that the page hands out.

use super::link::Link;
use super::timeline::Timeline;
use super::{Input, NO_RUN, Session, tables};
use crate::explain::extract::extract;
use crate::passes::mem2reg;
use crate::protocol::*;
use crate::render::analysis::At;
use crate::views;
use serde::ser::{Serialize, Serializer};

pub(super) fn downloads(timeline: &Timeline) -> Vec<Download> {
    let rewrites = timeline.options.view.facts().rewrites;
    let whole = !timeline.document.has_errors();
    let modern = timeline.document.module.dialect.is_current();
    let has_function = !timeline.document.functions().is_empty();
    [
        (rewrites, "Module after the pass", "after.ll", Export::Rewritten),
        (whole && modern, "Bitcode", "module.bc", Export::Bitcode),
        (has_function && modern, "Reproducer for this function", "reproducer.ll", Export::Reproducer),
    ]
    .into_iter()
    .filter(|&(offered, ..)| offered)
    .map(|(_, label, file_name, export)| Download { label: label.to_owned(), file_name: file_name.to_owned(), export })
    .collect()
}

impl Session {
    /// Makes a file, or says in a sentence why it cannot.
    pub fn export(&self, export: &Export, cursor: Cursor) -> Result<Vec<u8>, String> {
        match (export, &self.input, &self.run) {
            (Export::Source, Input::Parsed(_, document), _) => Ok(document.source.clone()),
            (Export::Source | Export::Input, ..) => Ok(self.input().to_vec()),
            (_, _, Some(run)) => run.with_dependent(|_, timeline| make(timeline, export, timeline.at(cursor))),
            (_, _, None) => Err(NO_RUN.to_owned()),
        }
    }

    /// A text with errors can be shared too, which is how one asks for help with it.
    pub(super) fn link(&self, cursor: Cursor, only_function: bool) -> Result<String, String> {
        let (mut options, asked) = self.asked.clone();
        let bookmark =
            self.run.as_ref().map_or(asked, |run| run.with_dependent(|_, timeline| timeline.bookmark(cursor)));
        let input = self.export(if only_function { &Export::Function } else { &Export::Input }, cursor)?;
        if let Some(run) = self.run.as_ref().filter(|_| only_function) {
            // What names another function or dump would no longer hold.
            let kept = run.with_dependent(|document, timeline| {
                timeline.at(cursor).function.map(|kept| document.label(document.original(kept)))
            });
            let prefix = format!("{}:", kept.unwrap_or_default());
            options.pins.retain(|pin| pin.starts_with(&prefix));
            options.specialize_calls.clear();
            (options.dump, options.function) = (None, None);
        }
        Ok(Link { input, options, bookmark }.to_fragment())
    }
}

fn make(timeline: &Timeline, export: &Export, at: At) -> Result<Vec<u8>, String> {
    let document = timeline.document;
    match *export {
        Export::Tsv(panel) => {
            let line = |cells: Vec<String>| {
                cells.iter().map(|cell| cell.replace(['\t', '\n', '\r'], " ")).collect::<Vec<_>>().join("\t") + "\n"
            };
            let (titles, rows) = cells(timeline, at, panel)?;
            Ok(std::iter::once(titles).chain(rows).map(line).collect::<String>().into_bytes())
        }
        Export::Json(panel) => {
            let (titles, rows) = cells(timeline, at, panel)?;
            let records: Vec<_> = rows.map(|cells| Record(&titles, cells)).collect();
            serde_json::to_vec_pretty(&records).map_err(|error| error.to_string())
        }
        Export::Rewritten => {
            timeline.analysis.rewritten().map(String::into_bytes).ok_or("This view changes nothing.".into())
        }
        Export::Promoted => {
            let mut module = document.input_module().clone();
            mem2reg::run(&mut module);
            Ok(document.printed(&module))
        }
        Export::Function | Export::Reproducer => {
            let function = at.function.ok_or("The module defines no function.")?;
            let text = document.printed(&extract(document.input_module(), document.original(function)));
            let command = (views::entry(timeline.options.view).llvm_command)(document, &timeline.options);
            let run = (*export == Export::Reproducer).then(|| format!("; RUN: {command}\n\n"));
            let body = text.splitn(2, |&byte| byte == b'\n').last().filter(|_| text.starts_with(b"; ModuleID"));
            Ok([run.unwrap_or_default().as_bytes(), body.unwrap_or(&text)].concat())
        }
        Export::Bitcode => document.encode(&timeline.options).map_err(|error| error.to_string()),
        Export::Input => Ok(document.input().to_vec()),
        Export::Source => Ok(document.source.clone()),
    }
}

/// A table's titles and rows, as plain text.
fn cells(
    timeline: &Timeline,
    at: At,
    panel: PanelId,
) -> Result<(Vec<String>, impl Iterator<Item = Vec<String>>), String> {
    let table = tables::table(timeline, at, panel).ok_or("This step has no such table.")?;
    let row = move |index| timeline.analysis.row(at, panel, index).cells.iter().map(Text::to_string).collect();
    Ok((table.columns.into_iter().map(|column| column.title).collect(), (0..table.rows).map(row)))
}

/// A row as an object whose keys are in the order of the columns.
struct Record<'a>(&'a [String], Vec<String>);

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(&self.1))
    }
}
