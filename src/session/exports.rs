//! The files and links that the page hands out.

use super::link::Link;
use super::timeline::Timeline;
use super::{Input, NO_RUN, Session, alone, table_files};
use crate::document::Document;
use crate::explain::extract::extract;
use crate::ir::Global;
use crate::passes::mem2reg;
use crate::protocol::*;
use crate::render::analysis::At;
use crate::views;

const STALE: &str = "The input has errors, so nothing can be made of it until they are mended.";

pub(super) fn downloads(timeline: &Timeline) -> Vec<Download> {
    let rewrites = timeline.options.view.facts().rewrites;
    let whole = !timeline.document.has_errors();
    let modern = timeline.document.module.dialect.is_current();
    let has_function = !timeline.document.functions().is_empty();
    [
        (rewrites, "Module after the pass", "after.ll", Export::Rewritten),
        (whole && modern, "Bitcode", "module.bc", Export::Bitcode),
        (has_function && modern, "Reproducer", "reproducer.ll", Export::Reproducer),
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
            (Export::Source, ..) => Ok(self.input().to_vec()),
            (Export::Input, ..) => Ok(self.original.as_deref().unwrap_or(self.input()).to_vec()),
            // A table is on the screen, marked as stale. A module would pass for the input's.
            _ if self.stale && !matches!(export, Export::Tsv(_) | Export::Json(_)) => Err(STALE.to_owned()),
            (_, _, Some(run)) => run.with_dependent(|_, timeline| make(timeline, export, timeline.at(cursor))),
            (_, _, None) => Err(NO_RUN.to_owned()),
        }
    }

    /// A text with errors can be shared too, which is how one asks for help with it.
    pub(super) fn link(
        &self,
        cursor: Cursor,
        only_function: bool,
        hide_debug: bool,
        program: Option<Program>,
    ) -> Result<String, String> {
        let (mut options, mut bookmark) = self.asked.clone();
        let input = self.export(if only_function { &Export::Function } else { &Export::Input }, cursor)?;
        if let Some(run) = &self.run {
            run.with_dependent(|_, timeline| {
                bookmark = timeline.bookmark(cursor);
                if let Some(function) = timeline.at(cursor).function.filter(|_| only_function) {
                    options = alone::options(timeline, function);
                    // The entries of a bitcode file have other numbers there.
                    bookmark.selection.take_if(|key| Bookmark::entry_number(key).is_some());
                }
            });
        }
        bookmark.hide_debug = Some(hide_debug);
        let program = program.filter(|_| !only_function);
        // JSON takes two bytes for a line's end or a quote.
        if program.as_ref().is_some_and(|program| input.len() + 2 * program.text.len() > MAX_INPUT_MEGABYTES << 20) {
            return Err(format!(
                "The IR and its source file are too large for a link, which holds {MAX_INPUT_MEGABYTES} MB."
            ));
        }
        Ok(Link { input, options, bookmark, program }.to_fragment())
    }
}

fn make(timeline: &Timeline, export: &Export, at: At) -> Result<Vec<u8>, String> {
    let document = timeline.document;
    if let Some(file) = timeline.analysis.export(at, export) {
        return file;
    }
    match export {
        Export::Remedy(_) => Err("The selection has no such remedy.".to_owned()),
        Export::Tsv(query) => table_files::tsv(timeline, at, query),
        Export::Json(query) => table_files::json(timeline, at, query),
        Export::Rewritten => rewritten(timeline),
        Export::Promoted => {
            let mut module = document.input_module().clone();
            mem2reg::run(&mut module);
            Ok(document.printed(&module))
        }
        Export::Function | Export::Reproducer => {
            let function = at.function.ok_or("The module defines no function.")?;
            let command = (views::entry(timeline.options.view).llvm_command)(document, &timeline.options);
            let run = (*export == Export::Reproducer).then(|| format!("; RUN: {command}\n\n"));
            Ok([run.unwrap_or_default().into_bytes(), function_text(document, function)].concat())
        }
        Export::Bitcode => document.encode(&timeline.options).map_err(|error| error.to_string()),
        Export::Input => Ok(document.input().to_vec()),
        Export::Source => Ok(document.source.clone()),
    }
}

/// A function and what it needs, without the line that names the input.
pub(super) fn function_text(document: &Document, function: Global) -> Vec<u8> {
    let text = document.printed(&extract(document.input_module(), document.original(function)));
    let body = text.splitn(2, |&byte| byte == b'\n').last().filter(|_| text.starts_with(b"; ModuleID"));
    body.unwrap_or(&text).to_vec()
}

/// The pass rewrites every function, whichever is traced.
fn rewritten(timeline: &Timeline) -> Result<Vec<u8>, String> {
    let text = if timeline.options.function.is_some() {
        let options = Options { function: None, ..timeline.options.clone() };
        (views::entry(options.view).run)(timeline.document, &options).map_err(|error| error.message)?.rewritten()
    } else {
        timeline.analysis.rewritten()
    };
    text.map(String::into_bytes).ok_or("This view changes nothing.".into())
}
